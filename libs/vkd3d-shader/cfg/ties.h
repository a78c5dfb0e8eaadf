/* A tie is a back edge that is never taken. It makes its block, and all that leads there, part of a natural loop. */
#ifndef VKD3D_CFG_TIES_H
#define VKD3D_CFG_TIES_H

#include "vsir/program.h"

/* Block "block" is cut after its first "length" instructions, and there gets an edge to "header". */
struct vsir_tie
{
    uint32_t block, length, header;
};

/* The function must have no phis. Sorts the ties. */
void vsir_make_ties(
        struct vsir_program *program, struct vsir_function *function, struct vsir_tie *ties, uint32_t count);

#endif
