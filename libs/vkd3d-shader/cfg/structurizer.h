/* From a graph without switches or phis to a tree. docs/structurizer.md explains the algorithm. */
#ifndef VKD3D_CFG_STRUCTURIZER_H
#define VKD3D_CFG_STRUCTURIZER_H

#include "cfg/cfg.h"
#include "vsir/structure.h"

enum cfg_error
{
    CFG_ERROR_NESTED_TOO_DEEPLY = MESSAGE_BASE_CFG,
    CFG_ERROR_UNKNOWN_VIEW,
};

/* Gives each cycle that has several entries one header, which dispatches to them. Spoils the analyses. */
void vsir_make_reducible(struct vsir_program *program, struct vsir_function *function, const struct vsir_cfg *cfg);

/* Makes the code after a loop's exits part of the loop where lanes could tell the difference through memory. The graph
 * must be reducible. Returns whether it changed, which spoils the analyses. */
bool vsir_tie_break_blocks(
        struct vsir_program *program, struct vsir_function *function, const struct vsir_analyses *analyses);

/* Sets function->structure from a reducible graph. Spoils the analyses and the terminators.
 * Values may be left out of reach of their uses, for vsir_repair_values(). */
void vsir_structurize(struct vsir_program *program, struct vsir_function *function, struct vsir_analyses *analyses);
/* The same for a function whose entry has no successors, which needs no analysis. */
void vsir_structurize_lone_block(struct vsir_program *program, struct vsir_function *function);

/* Drops the jumps and scopes that change nothing, and takes code out of arms that need not hold it. */
void vsir_tidy_structure(struct vsir_program *program, struct vsir_function *function);

/* Gives the break blocks of a tidy structure a way to their loop's next iteration, which no lane takes. */
void vsir_anchor_break_blocks(struct vsir_program *program, struct vsir_function *function);

#endif
