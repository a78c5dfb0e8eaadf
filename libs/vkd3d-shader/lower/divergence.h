/* Finds which values can differ between the lanes of a wave, looking only at what those depend on. */
#ifndef VKD3D_LOWER_DIVERGENCE_H
#define VKD3D_LOWER_DIVERGENCE_H

#include "vsir/pass.h"

/* Sets differs[i] to whether the operands of instructions[i] can differ where it is; in case of doubt, they can. For an
 * instruction of another function, the graph is not looked at. */
void divergence_find(
        struct vsir_job *job, uint32_t function, const vsir_id *instructions, uint32_t count, bool *differs);

#endif
