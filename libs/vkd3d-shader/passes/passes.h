/* The passes over vsir. Each file opens with its pass's contract, and pipeline/passes.c gives their order. */
#ifndef VKD3D_PASSES_H
#define VKD3D_PASSES_H

#include "vsir/pass.h"

/* Converts two floats that are packed into one word together. */
extern const struct vsir_pass vsir_pair_halves_pass;

/* Turns every instruction that has no effect on the shader's results into a NOP that is in no block. */
extern const struct vsir_pass vsir_dead_code_pass;

/* Turns every switch into a ladder of branches. */
void vsir_lower_switches(struct vsir_program *program, struct vsir_function *function);

/* Turns every phi into a load of a temp that its predecessors store. */
void vsir_ssa_to_temps(struct vsir_program *program, struct vsir_function *function);

/* In a structured function, carries a value in a temp to each use that its definition does not dominate. */
void vsir_repair_values(struct vsir_program *program, struct vsir_function *function);

/* In a structured function, replaces each temp with joins, unless those would be larger. */
extern const struct vsir_pass vsir_temps_to_joins_pass;

#endif
