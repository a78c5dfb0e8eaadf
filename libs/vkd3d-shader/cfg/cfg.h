/* A function's control-flow graph and its analyses. None recurses, and none is worse than n log n.
 * Blocks keep their indices. A block that the entry does not reach has no predecessors, and is in no order or tree. */
#ifndef VKD3D_CFG_H
#define VKD3D_CFG_H

#include "base/invariant.h"
#include "vsir/program.h"

#define VSIR_NO_BLOCK UINT32_MAX

/* Block b's neighbours are blocks[start[b]] up to blocks[start[b + 1]]. One may be listed twice. */
struct vsir_edges
{
    uint32_t *start, *blocks;
};

struct vsir_cfg
{
    uint32_t block_count, entry;
    struct vsir_edges successors, predecessors;

    /* From one depth-first walk, which takes a block's last successor first. "order" is the reverse postorder. */
    uint32_t reachable_count;
    uint32_t *preorder, *order;
    /* By block; VSIR_NO_BLOCK where there is none. */
    uint32_t *preorder_index, *order_index, *walk_parent;
    bool has_cycles;
};

void vsir_cfg_init(struct vsir_cfg *cfg, struct arena *arena, const struct vsir_function *function);
/* Whether the function still has just the edges that the graph was made from. */
bool vsir_cfg_is_current(const struct vsir_cfg *cfg, const struct vsir_function *function);
/* Reverses every edge, for post-dominators. The entry is a pseudo-exit, block cfg->block_count. It leads to each block
 * without successors, and then to each block, in postorder, that still has no way out: so to every endless loop. */
void vsir_cfg_init_reversed(struct vsir_cfg *reversed, struct arena *arena, const struct vsir_cfg *cfg);

static inline bool vsir_cfg_is_reachable(const struct vsir_cfg *cfg, uint32_t block)
{
    return cfg->order_index[block] != VSIR_NO_BLOCK;
}

/* Whether an edge from a reachable block leads to an ancestor in the walk. */
static inline bool vsir_cfg_is_back_edge(const struct vsir_cfg *cfg, uint32_t from, uint32_t to)
{
    return cfg->order_index[to] <= cfg->order_index[from];
}

struct vsir_dominators
{
    /* By block; VSIR_NO_BLOCK for the entry. */
    uint32_t *immediate;
    /* The tree in preorder: block b dominates the size[b] blocks from tree_order[position[b]] on. */
    uint32_t *tree_order, *position, *size;
};

void vsir_dominators_init(struct vsir_dominators *dominators, struct arena *arena, const struct vsir_cfg *cfg);
/* The nearest block that dominates both, which must be reachable. Takes a step for each level that it climbs. */
uint32_t vsir_common_dominator(const struct vsir_dominators *dominators, uint32_t a, uint32_t b);

static inline bool vsir_dominates(const struct vsir_dominators *dominators, uint32_t a, uint32_t b)
{
    return dominators->position[b] - dominators->position[a] < dominators->size[a];
}

/* A natural loop: its header, and the blocks that reach an edge back to the header without passing through it. */
struct vsir_loop
{
    uint32_t header, parent, depth;
};

struct vsir_loop_forest
{
    /* Loop 0 stands for the function, and is counted. A loop comes after its parent. */
    struct vsir_loop *loops;
    uint32_t count;
    /* By block. */
    uint32_t *innermost;
    /* Some cycle has more than one entry, and so is no natural loop. */
    bool irreducible;
};

/* "dominators" is not read if the graph has no cycles. */
void vsir_loop_forest_init(struct vsir_loop_forest *forest, struct arena *arena, const struct vsir_cfg *cfg,
        const struct vsir_dominators *dominators);

/* What the structurizer needs to know. It has no use for the dominators of a graph without cycles. */
struct vsir_analyses
{
    struct vsir_cfg cfg;
    struct vsir_dominators dominators;
    struct vsir_loop_forest forest;
};

static inline void vsir_analyse(
        struct vsir_analyses *analyses, struct arena *arena, const struct vsir_function *function)
{
    vsir_cfg_init(&analyses->cfg, arena, function);
    if (analyses->cfg.has_cycles)
        vsir_dominators_init(&analyses->dominators, arena, &analyses->cfg);
    vsir_loop_forest_init(&analyses->forest, arena, &analyses->cfg, &analyses->dominators);
}

/* An array that is filled with VSIR_NO_BLOCK. */
static inline uint32_t *vsir_new_block_map(struct arena *arena, uint32_t count)
{
    return memset(ARENA_NEW_UNCLEARED(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

#endif
