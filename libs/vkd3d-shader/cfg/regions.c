/* Turns the loop forest into regions, and drops the edges and blocks that would only add structure.
 * The forest was found with every edge in place, so a block that dx.break ties to a loop stays in it. */
#include "cfg/regions.h"

static bool is_dead_end(const struct vsir_block *block)
{
    return !block->first && block->terminator == VSIR_TERMINATOR_UNREACHABLE;
}

static void fold_branch(const struct vsir_program *program, const struct vsir_block *blocks, struct vsir_block *block)
{
    const struct vsir_instruction *condition = vsir_get(program, block->condition);

    if (condition->op == VSIR_OP_CONSTANT)
        vsir_keep_only_successor(block, !condition->bits);
    else if (block->successors[0] == block->successors[1] || is_dead_end(&blocks[block->successors[1]]))
        vsir_keep_only_successor(block, 0);
    else if (is_dead_end(&blocks[block->successors[0]]))
        vsir_keep_only_successor(block, 1);
}

/* In postorder, a successor that is no header has been simplified already, so one step past it is enough. */
static void simplify_edges(struct vsir_regions *regions, const struct vsir_analyses *analyses)
{
    struct vsir_block *blocks = regions->function->blocks.items;
    const struct vsir_cfg *cfg = &analyses->cfg;

    for (uint32_t i = cfg->reachable_count; i--;)
    {
        struct vsir_block *block = &blocks[cfg->order[i]];

        for (uint32_t j = 0; j < block->successor_count; ++j)
        {
            const uint32_t target = block->successors[j];
            struct vsir_region *region = &regions->items[analyses->forest.innermost[target]];

            if (region->header != target)
            {
                if (!blocks[target].first && blocks[target].terminator == VSIR_TERMINATOR_JUMP)
                    block->successors[j] = blocks[target].successors[0];
            }
            else if (cfg->order_index[target] <= i)
            {
                region->hints |= block->hints & (VSIR_HINT_LOOP | VSIR_HINT_UNROLL);
            }
        }
        if (block->terminator == VSIR_TERMINATOR_BRANCH)
            fold_branch(regions->program, blocks, block);
    }
}

static void find_homes(struct vsir_regions *regions, const struct vsir_analyses *analyses)
{
    const struct vsir_cfg *cfg = &analyses->cfg;
    uint32_t *home = vsir_new_block_map(regions->program->scratch, cfg->block_count);

    home[0] = 0;
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        const struct vsir_block *block = &regions->function->blocks.items[cfg->order[i]];

        if (home[cfg->order[i]] == VSIR_NO_BLOCK)
            continue;
        for (uint32_t j = 0; j < block->successor_count; ++j)
            home[block->successors[j]] = analyses->forest.innermost[block->successors[j]];
    }
    regions->home.items = home;
    regions->home.count = regions->home.capacity = cfg->block_count;
}

void vsir_find_regions(struct vsir_regions *regions, const struct vsir_analyses *analyses)
{
    const struct vsir_loop_forest *forest = &analyses->forest;
    struct vsir_region *items = ARENA_NEW(regions->program->scratch, struct vsir_region, forest->count);

    for (uint32_t i = forest->count; i--;)
    {
        const struct vsir_loop *loop = &forest->loops[i];

        ASSERT(!i || loop->parent < i);
        items[i].header = loop->header;
        items[i].exit = VSIR_NO_BLOCK;
        items[i].parent = loop->parent;
        items[i].depth = loop->depth;
        if (i)
            items[loop->parent].height = max_u32(items[loop->parent].height, items[i].height + 1);
    }
    if (items[0].height > VSIR_MAX_NESTING)
        fail_unsupported(regions->program->context, CFG_ERROR_NESTED_TOO_DEEPLY,
                "Loops are nested %" PRIu32 " deep, but SPIR-V's limit is %u.", items[0].height, VSIR_MAX_NESTING);
    regions->items = items;
    regions->count = forest->count;
    simplify_edges(regions, analyses);
    find_homes(regions, analyses);
}
