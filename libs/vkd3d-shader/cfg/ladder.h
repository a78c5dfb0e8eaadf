/* Turns one switch into a ladder of branches. */
#ifndef VKD3D_CFG_LADDER_H
#define VKD3D_CFG_LADDER_H

#include "vsir/program.h"

/* The ladder's other blocks are added at the end. Phis in the targets still name the switch's block. */
void vsir_build_ladder(struct vsir_program *program, struct vsir_function *function, uint32_t block);

#endif
