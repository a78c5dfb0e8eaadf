/* The structurizer's first half: it divides a function into regions that have no cycles.
 *
 * A region is the function's top level or the body of a loop, and holds each loop inside it as a single step.
 * Every edge that leaves a loop leads to the loop's one exit. So an edge from a block or a step of a region goes to
 * the region's header (a continue), to its exit (a break), or forwards within the region. */
#ifndef VKD3D_CFG_REGIONS_H
#define VKD3D_CFG_REGIONS_H

#include "cfg/structurizer.h"

/* Regions are numbered as the loop forest's loops are. */
struct vsir_region
{
    /* Either may be VSIR_NO_BLOCK. */
    uint32_t header, exit;
    uint32_t parent;
    /* The loops round its body, and the most that are nested inside it. */
    uint32_t depth, height;
    uint8_t hints; /* enum vsir_hint */
};

struct vsir_regions
{
    struct vsir_program *program;
    struct vsir_function *function;
    struct vsir_region *items;
    uint32_t count;
    /* By block: its innermost region, or VSIR_NO_BLOCK if it never runs. */
    VECTOR(uint32_t) home;
};

/* Folds the branches that can go only one way, and leads edges past empty blocks. Exits may still be many. */
void vsir_find_regions(struct vsir_regions *regions, const struct vsir_analyses *analyses);
/* Takes small, harmless exits into their loops, where that spares a selector, and gives each return its own block. */
void vsir_widen_loops(struct vsir_regions *regions, const struct vsir_analyses *analyses);
/* Sets each loop's exit. Where there were several, it is a new block that dispatches to them. */
void vsir_unify_loop_exits(struct vsir_regions *regions);

/* The region that holds a block as a step; for a header, that is the one round its loop. */
static inline uint32_t vsir_region_around(const struct vsir_regions *regions, uint32_t block)
{
    const uint32_t home = regions->home.items[block];

    return regions->items[home].header == block ? regions->items[home].parent : home;
}

/* Whether an edge from inside "region", at any depth, leaves it. A region comes after those round it, and an edge
 * from inside can enter no other region of a higher number except at its header. */
static inline bool vsir_edge_leaves(const struct vsir_regions *regions, uint32_t region, uint32_t target)
{
    return regions->items[region].header != target && vsir_region_around(regions, target) < region;
}

/* Gives the blocks that were added to the function since the last call a home. */
static inline void vsir_adopt_new_blocks(struct vsir_regions *regions, uint32_t region)
{
    while (regions->home.count < regions->function->blocks.count)
        *VECTOR_PUSH(regions->program->scratch, &regions->home) = region;
}

static inline void vsir_keep_only_successor(struct vsir_block *block, uint32_t index)
{
    block->terminator = VSIR_TERMINATOR_JUMP;
    block->successors[0] = block->successors[index];
    block->successor_count = 1;
    block->condition = 0;
}

#endif
