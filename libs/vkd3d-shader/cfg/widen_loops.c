/* In "if (c) { x = 1; break; }" the arm reaches no back edge, so it is outside the natural loop, and a second exit.
 * Putting it back spares a selector. It then runs once for each iteration in which lanes take it, not once for them
 * all, so it must hold no convergent operation, and be small. */
#include "cfg/regions.h"
#include "vsir/builder.h"

/* Instructions and blocks. A divergent wave may repeat this much work in every iteration. */
#define MAX_EXIT_SIZE 100u
/* Drivers turn a return inside a loop into a selection round the rest of the function, and those nest. */
#define MAX_RETURNS_IN_LOOPS 12u
#define MIXED_REGIONS UINT32_MAX

struct loop_tally
{
    /* The edges that leave the loop, and those of them that lead straight to a return. */
    uint32_t exits, returns;
};

struct entry_tally
{
    /* The forward edges to a block, and the region that they all come from. */
    uint32_t count, region;
};

struct widener
{
    struct vsir_regions *regions;
    const struct vsir_dominators *dominators;
    struct loop_tally *loops;
    uint32_t returns_left;
};

static bool only_returns(const struct vsir_block *block)
{
    return !block->first && block->terminator == VSIR_TERMINATOR_RETURN;
}

static void tally_edges(struct widener *w, uint32_t block_index, uint32_t step)
{
    const struct vsir_regions *regions = w->regions;
    const struct vsir_block *blocks = regions->function->blocks.items, *block = &blocks[block_index];

    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        const uint32_t target = block->successors[i];

        for (uint32_t loop = regions->home.items[block_index]; loop && vsir_edge_leaves(regions, loop, target);
                loop = regions->items[loop].parent)
        {
            w->loops[loop].exits += step;
            w->loops[loop].returns += only_returns(&blocks[target]) ? step : 0;
        }
    }
}

/* Adds a block to the running size, or makes that too great if the block may not move. */
static uint32_t add_block_size(const struct vsir_program *program, const struct vsir_block *block, uint32_t size)
{
    VSIR_FOR_EACH_IN_BLOCK (id, program, block)
    {
        if (++size > MAX_EXIT_SIZE || vsir_is_convergent(vsir_get(program, id)))
            return MAX_EXIT_SIZE + 1;
    }
    return size;
}

/* The blocks that "root" dominates move as one. With two ways on, they would add more exits than they remove. */
static bool claim_exit(struct widener *w, uint32_t root)
{
    const struct vsir_regions *regions = w->regions;
    const uint32_t *members = &w->dominators->tree_order[w->dominators->position[root]];
    uint32_t size = w->dominators->size[root], way_on = VSIR_NO_BLOCK, returns = 0;

    for (uint32_t i = 0; i < w->dominators->size[root] && size <= MAX_EXIT_SIZE; ++i)
    {
        const struct vsir_block *block = &regions->function->blocks.items[members[i]];
        const uint32_t home = regions->home.items[members[i]];

        if (home == VSIR_NO_BLOCK)
            continue;
        if (regions->items[home].header == members[i])
            return false;
        size = add_block_size(regions->program, block, size);
        returns += block->terminator == VSIR_TERMINATOR_RETURN;
        for (uint32_t j = 0; j < block->successor_count; ++j)
        {
            if (vsir_dominates(w->dominators, root, block->successors[j]))
                continue;
            if (way_on != VSIR_NO_BLOCK && way_on != block->successors[j])
                return false;
            way_on = block->successors[j];
        }
    }
    if (size > MAX_EXIT_SIZE || returns > w->returns_left)
        return false;
    w->returns_left -= returns;
    return true;
}

static void move_into_loop(struct widener *w, uint32_t root, uint32_t loop, uint32_t edge_count)
{
    const uint32_t *members = &w->dominators->tree_order[w->dominators->position[root]];
    const uint32_t count = w->dominators->size[root];
    struct vsir_regions *regions = w->regions;
    uint32_t *home = regions->home.items;

    for (uint32_t left = loop; left != home[root]; left = regions->items[left].parent)
        w->loops[left].exits -= edge_count;
    for (uint32_t i = 0; i < count; ++i)
    {
        if (home[members[i]] != VSIR_NO_BLOCK)
            tally_edges(w, members[i], UINT32_MAX);
    }
    for (uint32_t i = count; i--;)
    {
        if (home[members[i]] != VSIR_NO_BLOCK)
            home[members[i]] = loop;
    }
    for (uint32_t i = 0; i < count; ++i)
    {
        if (home[members[i]] != VSIR_NO_BLOCK)
            tally_edges(w, members[i], 1);
    }
}

static void take_in_exits(struct widener *w, const struct vsir_cfg *cfg)
{
    const struct vsir_regions *regions = w->regions;
    struct entry_tally *entries = ARENA_NEW(regions->program->arena, struct entry_tally, cfg->block_count);
    const uint32_t *home = regions->home.items;

    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        if (home[cfg->order[i]] && home[cfg->order[i]] != VSIR_NO_BLOCK)
            tally_edges(w, cfg->order[i], 1);
    }
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        const uint32_t index = cfg->order[i];
        const struct vsir_block *block = &regions->function->blocks.items[index];
        const struct entry_tally entry = entries[index];

        if (home[index] == VSIR_NO_BLOCK)
            continue;
        /* A loop's last exit is its natural end, and stays outside. */
        if (entry.region != MIXED_REGIONS && entry.region > home[index] && w->loops[entry.region].exits > entry.count
                && !only_returns(block) && claim_exit(w, index))
            move_into_loop(w, index, entry.region, entry.count);

        for (uint32_t j = 0; j < block->successor_count; ++j)
        {
            struct entry_tally *next = &entries[block->successors[j]];

            next->region = !next->count++ || next->region == home[index] ? home[index] : MIXED_REGIONS;
        }
    }
}

static bool should_return_at_once(struct widener *w, uint32_t region)
{
    if (!region)
        return true;
    /* A plain break does as well if it has nowhere else to lead. */
    if (!w->returns_left || (!w->regions->items[region].parent && w->loops[region].exits == w->loops[region].returns))
        return false;
    --w->returns_left;
    return true;
}

/* A return needs no join, and may stand at any depth. */
static void separate_returns(struct widener *w, const struct vsir_cfg *cfg)
{
    struct vsir_regions *regions = w->regions;
    struct vsir_builder b = {regions->program, regions->function, 0};

    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        const struct vsir_block block = b.function->blocks.items[cfg->order[i]];
        const uint32_t home = regions->home.items[cfg->order[i]];

        for (uint32_t j = 0; home != VSIR_NO_BLOCK && j < block.successor_count; ++j)
        {
            if (!only_returns(&b.function->blocks.items[block.successors[j]]) || !should_return_at_once(w, home))
                continue;
            block.successors[j] = b.block = vsir_add_block(b.program, b.function);
            vsir_end_with_return(&b);
            vsir_adopt_new_blocks(regions, home);
        }
    }
}

void vsir_widen_loops(struct vsir_regions *regions, const struct vsir_analyses *analyses)
{
    struct widener w = {regions, &analyses->dominators,
            ARENA_NEW(regions->program->arena, struct loop_tally, regions->count), MAX_RETURNS_IN_LOOPS};

    if (regions->count > 1)
        take_in_exits(&w, &analyses->cfg);
    separate_returns(&w, &analyses->cfg);
}
