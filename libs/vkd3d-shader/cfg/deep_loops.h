/* Keeps a deep nest of loops to about one construct a loop. */
#ifndef VKD3D_CFG_DEEP_LOOPS_H
#define VKD3D_CFG_DEEP_LOOPS_H

#include "cfg/regions.h"

/* Takes the loops of deep nests out of every selection, and refuses a tree that is still too deep to be walked.
 * "loop_nodes" is by region. A selection's index must be higher than those of the ones inside it. */
void vsir_limit_tree_depth(const struct vsir_regions *regions, const uint32_t *loop_nodes);

#endif
