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

/* Sets function->structure from a reducible graph. Spoils the analyses and the terminators.
 * Values may be left out of reach of their uses, for vsir_repair_values(). */
void vsir_structurize(struct vsir_program *program, struct vsir_function *function, struct vsir_analyses *analyses);
/* The same for a function whose entry has no successors, which needs no analysis. */
void vsir_structurize_lone_block(struct vsir_program *program, struct vsir_function *function);

/* Drops the jumps and scopes that change nothing, and takes code out of arms that need not hold it. */
void vsir_tidy_structure(struct vsir_program *program, struct vsir_function *function);

static inline uint32_t vsir_add_node(
        struct arena *arena, struct vsir_structure *structure, enum vsir_node_kind kind, uint32_t value)
{
    *VECTOR_PUSH(arena, &structure->nodes) = (struct vsir_node){.kind = (uint8_t)kind, .value = value};
    return structure->nodes.count - 1;
}

static inline bool vsir_node_is_jump(const struct vsir_node *node)
{
    return node->kind >= VSIR_NODE_BREAK;
}

#endif
