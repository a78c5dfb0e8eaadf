/* A descriptor index that follows a loop's counter is uniform inside the loop. After it, lanes have left with different
 * counts, and a driver needs a loop of its own over the values at each use. */
#ifndef VKD3D_CFG_LOOP_INDEX_H
#define VKD3D_CFG_LOOP_INDEX_H

#include "vsir/program.h"

bool vsir_has_descriptor_arrays(const struct vsir_program *program);
/* Whether an instruction is a non-uniform handle whose index is made only of constants and of what a loop carries
 * round. "header" is the loop's, and its phis are loads of temps. */
bool vsir_is_indexed_by_loop(const struct vsir_program *program, const struct vsir_block *header, vsir_id id);

#endif
