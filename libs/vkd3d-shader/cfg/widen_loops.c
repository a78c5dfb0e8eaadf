/* In "if (c) { x = 1; break; }" the arm reaches no back edge, so it is outside the natural loop, and a second exit.
 * Putting it back spares a selector. It then runs once for each iteration in which lanes take it, not once for them
 * all, so it must be small, and do nothing by which lanes could tell. break_blocks.c has placed what they could. */
#include "cfg/explain.h"
#include "cfg/regions.h"
#include "cfg/sharing.h"
#include "cfg/thresholds.h"
#include "vsir/builder.h"

#define MIXED_REGIONS UINT32_MAX

struct loop_tally
{
    /* The edges that leave the loop, and those of them that lead straight to a return. */
    int32_t exits, returns;
};

struct entry_tally
{
    /* The forward edges to a block, and the region that they all come from. */
    int32_t count;
    uint32_t region;
    /* One is the other edge of a branch back to that region's header. */
    bool is_from_latch;
};

/* An exit's root and the blocks that it dominates, which move as one. */
struct exit_body
{
    uint32_t root;
    const uint32_t *blocks;
    uint32_t count;
    /* In instructions and blocks. */
    uint32_t size;
    uint32_t returns;
    /* The one block outside it that it leads to, or VSIR_NO_BLOCK. */
    uint32_t way_on;
    /* The first convergent instruction that was found, or 0. */
    vsir_id convergent;
    struct vsir_sharing sharing;
};

struct widener
{
    struct vsir_regions *regions;
    const struct vsir_analyses *analyses;
    struct loop_tally *loops;
    /* By loop; NULL until an exit shares memory. */
    struct vsir_sharing *sharing;
    uint32_t returns_left;
};

static bool only_returns(const struct vsir_block *block)
{
    return !block->first && block->terminator == VSIR_TERMINATOR_RETURN;
}

/* "step" is 1 to count a block's edges, and -1 to forget them. */
static void tally_edges(struct widener *w, uint32_t block_index, int32_t step)
{
    const struct vsir_regions *regions = w->regions;
    const struct vsir_block *blocks = regions->function->blocks.items, *block = &blocks[block_index];

    if (regions->home.items[block_index] == VSIR_NO_BLOCK)
        return;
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

/* Adds one of its blocks to what is known of an exit. */
static enum vsir_exit_obstacle survey_block(const struct widener *w, struct exit_body *body, uint32_t index)
{
    const struct vsir_regions *regions = w->regions;
    const struct vsir_block *block = &regions->function->blocks.items[index];
    const uint32_t home = regions->home.items[index];

    if (home == VSIR_NO_BLOCK)
        return VSIR_EXIT_MAY_MOVE;
    if (regions->items[home].header == index)
        return VSIR_EXIT_HAS_LOOP;
    VSIR_FOR_EACH_IN_BLOCK (id, regions->program, block)
    {
        const struct vsir_sharing sharing = vsir_sharing_of(regions->program, id);

        if (sharing.is_convergent)
        {
            body->convergent = id;
            return VSIR_EXIT_IS_CONVERGENT;
        }
        if (++body->size > VSIR_MAX_EXIT_SIZE)
            return VSIR_EXIT_IS_LARGE;
        vsir_add_sharing(&body->sharing, &sharing);
    }
    body->returns += block->terminator == VSIR_TERMINATOR_RETURN;
    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        if (vsir_dominates(&w->analyses->dominators, body->root, block->successors[i]))
            continue;
        /* With two ways on, it would add more exits than it removes. */
        if (body->way_on != VSIR_NO_BLOCK && body->way_on != block->successors[i])
            return VSIR_EXIT_FORKS;
        body->way_on = block->successors[i];
    }
    return VSIR_EXIT_MAY_MOVE;
}

static bool lanes_could_tell(struct widener *w, const struct exit_body *body, uint32_t loop)
{
    const struct vsir_regions *regions = w->regions;

    if (!body->sharing.reads && !body->sharing.writes)
        return false;
    if (!w->sharing)
        w->sharing = vsir_sharing_of_loops(regions->program, regions->function, w->analyses);
    while (regions->items[loop].parent != regions->home.items[body->root])
        loop = regions->items[loop].parent;
    return vsir_order_matters(&body->sharing, &w->sharing[loop], &body->sharing)
            || vsir_may_release(&body->sharing, &w->sharing[loop]);
}

static enum vsir_exit_obstacle find_obstacle(struct widener *w, struct exit_body *body, struct entry_tally entry)
{
    /* A loop's last exit is its natural end, and stays outside. */
    if (w->loops[entry.region].exits <= entry.count)
        return VSIR_EXIT_IS_LAST;
    if (only_returns(&w->regions->function->blocks.items[body->root]))
        return VSIR_EXIT_ONLY_RETURNS;
    /* So does the place where the latch meets other exits. Inside, it would come after the latch, whose continue would
     * then be deep in selections and ahead of a break; that costs a GPU more than a selector. */
    if (entry.count > 1 && entry.is_from_latch)
        return VSIR_EXIT_MEETS_LATCH;
    if (body->size > VSIR_MAX_EXIT_SIZE)
        return VSIR_EXIT_IS_LARGE;
    for (uint32_t i = 0; i < body->count; ++i)
    {
        const enum vsir_exit_obstacle obstacle = survey_block(w, body, body->blocks[i]);

        if (obstacle)
            return obstacle;
    }
    if (body->returns > w->returns_left)
        return VSIR_EXIT_RETURNS_TOO_OFTEN;
    return lanes_could_tell(w, body, entry.region) ? VSIR_EXIT_SHARES_MEMORY : VSIR_EXIT_MAY_MOVE;
}

static void move_into_loop(struct widener *w, const struct exit_body *body, struct entry_tally entry)
{
    struct vsir_regions *regions = w->regions;
    uint32_t *home = regions->home.items;

    w->returns_left -= body->returns;
    for (uint32_t left = entry.region; left != home[body->root]; left = regions->items[left].parent)
    {
        ASSERT(left);
        w->loops[left].exits -= entry.count;
        if (w->sharing)
            vsir_add_sharing(&w->sharing[left], &body->sharing);
    }
    for (uint32_t i = 0; i < body->count; ++i)
        tally_edges(w, body->blocks[i], -1);
    for (uint32_t i = 0; i < body->count; ++i)
    {
        if (home[body->blocks[i]] != VSIR_NO_BLOCK)
            home[body->blocks[i]] = entry.region;
    }
    for (uint32_t i = 0; i < body->count; ++i)
        tally_edges(w, body->blocks[i], 1);
}

static void consider_exit(struct widener *w, uint32_t root, struct entry_tally entry)
{
    const struct vsir_dominators *dominators = &w->analyses->dominators;
    struct exit_body body = {.root = root,
            .blocks = &dominators->tree_order[dominators->position[root]],
            .count = dominators->size[root],
            .size = dominators->size[root],
            .way_on = VSIR_NO_BLOCK};
    const enum vsir_exit_obstacle obstacle = find_obstacle(w, &body, entry);

    if (!obstacle)
        move_into_loop(w, &body, entry);
    else if (w->regions->program->explanation)
        vsir_note_obstacle(w->regions, root, obstacle, body.convergent);
}

static bool is_latch(const struct vsir_regions *regions, uint32_t index)
{
    const struct vsir_block *block = &regions->function->blocks.items[index];
    const uint32_t header = regions->items[regions->home.items[index]].header;

    return block->successor_count == 2 && (block->successors[0] == header || block->successors[1] == header);
}

static void take_in_exits(struct widener *w, const struct vsir_cfg *cfg)
{
    const struct vsir_regions *regions = w->regions;
    struct entry_tally *entries = ARENA_NEW(regions->program->scratch, struct entry_tally, cfg->block_count);
    const uint32_t *home = regions->home.items;

    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        if (home[cfg->order[i]])
            tally_edges(w, cfg->order[i], 1);
    }
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        const uint32_t index = cfg->order[i];
        const struct vsir_block *block = &regions->function->blocks.items[index];

        if (home[index] == VSIR_NO_BLOCK)
            continue;
        if (entries[index].region != MIXED_REGIONS && entries[index].region > home[index])
            consider_exit(w, index, entries[index]);

        for (uint32_t j = 0; j < block->successor_count; ++j)
        {
            struct entry_tally *next = &entries[block->successors[j]];

            next->region = !next->count || next->region == home[index] ? home[index] : MIXED_REGIONS;
            ++next->count;
            next->is_from_latch |= is_latch(regions, index);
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
            b.block = vsir_add_block(b.program, b.function);
            block.successors[j] = b.block;
            vsir_end_with_return(&b);
            vsir_adopt_new_blocks(regions, home);
        }
    }
}

void vsir_widen_loops(struct vsir_regions *regions, const struct vsir_analyses *analyses)
{
    struct widener w = {.regions = regions,
            .analyses = analyses,
            .loops = ARENA_NEW(regions->program->scratch, struct loop_tally, regions->count),
            .returns_left = VSIR_MAX_RETURNS_IN_LOOPS};

    if (regions->count > 1)
        take_in_exits(&w, &analyses->cfg);
    separate_returns(&w, &analyses->cfg);
}
