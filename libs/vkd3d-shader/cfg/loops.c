/* The forest of natural loops. Inner loops are found first, and each then stands in for all its blocks, so that no
 * block is walked twice. */
#include "cfg/cfg.h"

struct loop_finder
{
    const struct vsir_cfg *cfg;
    struct vsir_loop_forest *forest;
    /* By block: a disjoint-set link towards the header of the outermost loop found round it so far. */
    uint32_t *outer;
    uint32_t *stack, height;
};

static uint32_t outermost_header(uint32_t *outer, uint32_t block)
{
    while (outer[block] != block)
    {
        outer[block] = outer[outer[block]];
        block = outer[block];
    }
    return block;
}

static void add_to_loop(struct loop_finder *finder, uint32_t loop, uint32_t block)
{
    struct vsir_loop_forest *forest = finder->forest;
    const uint32_t header = forest->loops[loop].header;

    block = outermost_header(finder->outer, block);
    if (block == header)
        return;
    finder->outer[block] = header;
    if (forest->innermost[block])
        forest->loops[forest->innermost[block]].parent = loop;
    else
        forest->innermost[block] = loop;
    finder->stack[finder->height++] = block;
}

static void gather_loop(struct loop_finder *finder, const struct vsir_dominators *dominators, uint32_t loop)
{
    const struct vsir_edges *predecessors = &finder->cfg->predecessors;
    const uint32_t header = finder->forest->loops[loop].header;

    finder->forest->innermost[header] = loop;
    for (uint32_t edge = predecessors->start[header]; edge < predecessors->start[header + 1]; ++edge)
    {
        if (vsir_dominates(dominators, header, predecessors->blocks[edge]))
            add_to_loop(finder, loop, predecessors->blocks[edge]);
    }
    while (finder->height)
    {
        const uint32_t block = finder->stack[--finder->height];

        for (uint32_t edge = predecessors->start[block]; edge < predecessors->start[block + 1]; ++edge)
            add_to_loop(finder, loop, predecessors->blocks[edge]);
    }
}

static void find_headers(
        struct vsir_loop_forest *forest, const struct vsir_cfg *cfg, const struct vsir_dominators *dominators)
{
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        const uint32_t block = cfg->order[i];
        bool is_header = false;

        for (uint32_t edge = cfg->predecessors.start[block]; edge < cfg->predecessors.start[block + 1]; ++edge)
        {
            const uint32_t source = cfg->predecessors.blocks[edge];

            if (!vsir_cfg_is_back_edge(cfg, source, block))
                continue;
            if (vsir_dominates(dominators, block, source))
                is_header = true;
            else
                forest->irreducible = true;
        }
        if (is_header)
            forest->loops[forest->count++] = (struct vsir_loop){.header = block};
    }
}

void vsir_loop_forest_init(struct vsir_loop_forest *forest, struct arena *arena, const struct vsir_cfg *cfg,
        const struct vsir_dominators *dominators)
{
    struct loop_finder finder = {.cfg = cfg, .forest = forest};

    forest->loops = ARENA_NEW_UNCLEARED(arena, struct vsir_loop, cfg->has_cycles ? cfg->reachable_count + 1u : 1u);
    forest->loops[0] = (struct vsir_loop){.header = VSIR_NO_BLOCK};
    forest->count = 1;
    forest->innermost = ARENA_NEW(arena, uint32_t, cfg->block_count);
    forest->irreducible = false;
    if (!cfg->has_cycles)
        return;

    find_headers(forest, cfg, dominators);
    finder.stack = ARENA_NEW_UNCLEARED(arena, uint32_t, cfg->block_count);
    finder.outer = ARENA_NEW_UNCLEARED(arena, uint32_t, cfg->block_count);
    for (uint32_t block = 0; block < cfg->block_count; ++block)
        finder.outer[block] = block;
    for (uint32_t loop = forest->count - 1; loop; --loop)
        gather_loop(&finder, dominators, loop);
    for (uint32_t loop = 1; loop < forest->count; ++loop)
        forest->loops[loop].depth = forest->loops[forest->loops[loop].parent].depth + 1;
}
