/* Finds which values can differ between the lanes of a wave, looking only at what those depend on. */
#ifndef VKD3D_LOWER_DIVERGENCE_H
#define VKD3D_LOWER_DIVERGENCE_H

#include "vsir/program.h"

/* Sets differs[i] to whether the operands of instructions[i], which is in the function, can differ where it is. The
 * answer is true in case of doubt. */
void divergence_find(const struct vsir_program *program, const struct vsir_function *function,
        const vsir_id *instructions, uint32_t count, bool *differs);

#endif
