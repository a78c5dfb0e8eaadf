/* A selector is a temp in which a lane notes where it is bound, for a later test to send it there. */
#ifndef VKD3D_CFG_SELECTOR_H
#define VKD3D_CFG_SELECTOR_H

#include "base/invariant.h"
#include "vsir/builder.h"

/* Stands for a temp that has not been needed yet. */
#define VSIR_NO_SELECTOR UINT32_MAX

/* Ends the current block's code with a store of values[i] for the lanes that will take its edge i. 0 means that the
 * edge's lanes reach no test before the next store. No lane in a block is bound anywhere yet, so they may as well
 * store the other edge's value, and no edge has to be split. */
void vsir_store_selector(struct vsir_builder *b, uint32_t temp, const uint32_t values[2]);

/* Makes the current block go to targets[i] if the selector holds first_value + i. The last target takes all other
 * values too. Adds the blocks of a ladder. */
void vsir_end_with_dispatch(
        struct vsir_builder *b, uint32_t temp, uint32_t first_value, const uint32_t *targets, uint32_t count);

#endif
