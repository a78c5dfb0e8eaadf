/* The passes over vsir. Each file opens with its pass's contract, and api/pipeline.c gives their order. */
#ifndef VKD3D_PASSES_H
#define VKD3D_PASSES_H

#include "vsir/program.h"

/* Turns every instruction that has no effect on the shader's results into a NOP that is in no block. */
void vsir_remove_dead_code(struct vsir_program *program);

#endif
