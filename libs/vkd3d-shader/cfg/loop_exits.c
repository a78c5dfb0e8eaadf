/* Gives every loop at most one exit.
 *
 * An edge's target belongs to the outermost loop that the edge leaves. To each loop inside that one, the edge is just
 * a way "onwards", to the exit of the loop round it. A loop that has several targets, or a target and a way onwards,
 * exits to a dispatch. An edge stores the selector only if it will pass one, and always does so then, which rules out
 * a stale value from an earlier iteration. */
#include "cfg/explain.h"
#include "cfg/regions.h"
#include "cfg/selector.h"

struct loop_exits
{
    VECTOR(uint32_t) targets;
    bool leads_onwards, dispatches;
    /* The selector's value for targets[0]. No two loops share a value. */
    uint32_t first_value;
};

struct exit_edge
{
    uint32_t block, successor;
    /* The outermost loop that it leaves, and its place among that loop's targets. */
    uint32_t loop, target;
};

struct unifier
{
    struct vsir_regions *regions;
    struct arena *arena;
    struct loop_exits *loops;
    /* In order of block. */
    VECTOR(struct exit_edge) edges;
    /* From a loop and a block to 1 + its place among the targets, for all but the first target. */
    struct hash_table places;
    uint32_t selector;
};

static uint32_t place_among_targets(struct unifier *u, uint32_t loop, uint32_t target)
{
    struct loop_exits *exits = &u->loops[loop];
    uint32_t *place;

    if (!exits->targets.count)
        *VECTOR_PUSH(u->arena, &exits->targets) = target;
    if (exits->targets.items[0] == target)
        return 0;
    place = hash_table_slot(u->arena, &u->places, loop, target);
    if (!*place)
    {
        *VECTOR_PUSH(u->arena, &exits->targets) = target;
        *place = exits->targets.count;
    }
    return *place - 1;
}

static void find_exit_edges(struct unifier *u, uint32_t block_index)
{
    const struct vsir_regions *regions = u->regions;
    const struct vsir_block *block = &regions->function->blocks.items[block_index];

    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        const uint32_t target = block->successors[i];
        uint32_t loop = regions->home.items[block_index];

        if (!vsir_edge_leaves(regions, loop, target))
            continue;
        while (vsir_edge_leaves(regions, regions->items[loop].parent, target))
        {
            u->loops[loop].leads_onwards = true;
            loop = regions->items[loop].parent;
        }
        *VECTOR_PUSH(u->arena, &u->edges) =
                (struct exit_edge){block_index, i, loop, place_among_targets(u, loop, target)};
    }
}

static void set_exits(struct unifier *u)
{
    struct vsir_regions *regions = u->regions;
    struct vsir_builder b = {regions->program, regions->function, 0};
    uint32_t value = 1;

    for (uint32_t loop = 1; loop < regions->count; ++loop)
    {
        struct vsir_region *region = &regions->items[loop];
        struct loop_exits *exits = &u->loops[loop];

        exits->first_value = value;
        value += exits->targets.count;
        ASSERT(!exits->leads_onwards || regions->items[region->parent].exit != VSIR_NO_BLOCK);
        if (exits->leads_onwards)
            *VECTOR_PUSH(u->arena, &exits->targets) = regions->items[region->parent].exit;
        if (exits->targets.count == 1)
            region->exit = exits->targets.items[0];
        if (exits->targets.count <= 1)
            continue;

        if (u->selector == VSIR_NO_SELECTOR)
            u->selector = vsir_add_temp(b.program, b.function, VSIR_U32);
        exits->dispatches = true;
        b.block = vsir_add_block(b.program, b.function);
        region->exit = b.block;
        vsir_end_with_dispatch(&b, u->selector, exits->first_value, exits->targets.items, exits->targets.count);
        vsir_adopt_new_blocks(regions, region->parent);
        if (b.program->explanation)
            vsir_note_dispatch(regions, loop);
    }
}

static uint32_t selector_value(const struct unifier *u, const struct exit_edge *edge)
{
    for (uint32_t loop = u->regions->home.items[edge->block]; loop >= edge->loop; loop = u->regions->items[loop].parent)
    {
        if (u->loops[loop].dispatches)
            return u->loops[edge->loop].first_value + edge->target;
    }
    return 0;
}

static void explain_dispatches(const struct unifier *u)
{
    const struct vsir_regions *regions = u->regions;
    struct string_buffer *exits = ARENA_NEW(u->arena, struct string_buffer, regions->count);

    for (const struct exit_edge *edge = u->edges.items; edge < u->edges.items + u->edges.count; ++edge)
    {
        const uint32_t target = u->loops[edge->loop].targets.items[edge->target];

        for (uint32_t loop = regions->home.items[edge->block]; loop >= edge->loop; loop = regions->items[loop].parent)
        {
            exits[loop].arena = u->arena;
            if (u->loops[loop].dispatches)
                vsir_describe_exit(&exits[loop], regions, edge->block, target, loop, edge->loop);
        }
    }
    for (uint32_t loop = 1; loop < regions->count; ++loop)
    {
        if (u->loops[loop].dispatches)
            vsir_explain_loop(regions, loop, u->loops[loop].targets.count, exits[loop].text);
    }
}

static void redirect_edges(const struct unifier *u)
{
    const struct vsir_regions *regions = u->regions;

    for (uint32_t i = 0; i < u->edges.count;)
    {
        struct vsir_builder b = {regions->program, regions->function, u->edges.items[i].block};
        struct vsir_block *block = vsir_current_block(&b);
        uint32_t values[2] = {0};

        for (; i < u->edges.count && u->edges.items[i].block == b.block; ++i)
        {
            values[u->edges.items[i].successor] = selector_value(u, &u->edges.items[i]);
            block->successors[u->edges.items[i].successor] = regions->items[regions->home.items[b.block]].exit;
        }
        vsir_store_selector(&b, u->selector, values);
    }
}

void vsir_unify_loop_exits(struct vsir_regions *regions)
{
    struct unifier u = {.regions = regions, .arena = regions->program->scratch, .selector = VSIR_NO_SELECTOR};

    if (regions->count == 1)
        return;
    u.loops = ARENA_NEW(u.arena, struct loop_exits, regions->count);
    for (uint32_t block = 0; block < regions->home.count; ++block)
    {
        if (regions->home.items[block] && regions->home.items[block] != VSIR_NO_BLOCK)
            find_exit_edges(&u, block);
    }
    set_exits(&u);
    if (u.selector == VSIR_NO_SELECTOR)
        return;
    if (regions->program->explanation)
        explain_dispatches(&u);
    redirect_edges(&u);
}
