/* Runs the structurizer's steps, and writes the layout down as a tree of nodes. */
#include "cfg/deep_loops.h"
#include "cfg/layout.h"
#include "cfg/selector.h"

struct node_list
{
    uint32_t first, last;
};

struct site_output
{
    struct node_list code;
    /* The scope that ends at a follower, and the loop round the site of a header. */
    uint32_t scope_node, loop_node;
    /* What the selector is known to hold at the start of the site, or 0. */
    uint32_t known_rank;
    /* The block that stores the selector after a loop, or 0. */
    uint32_t store_block;
};

struct writer
{
    const struct vsir_layout *layout;
    struct vsir_builder builder;
    struct vsir_structure *structure;
    struct site_output *outputs;
    uint32_t selector;
};

static struct vsir_structure *create_structure(struct arena *arena, size_t expected_nodes)
{
    struct vsir_structure *structure = ARENA_NEW(arena, struct vsir_structure, 1);

    VECTOR_RESERVE(arena, &structure->nodes, expected_nodes + 1);
    vsir_add_node(arena, structure, VSIR_NODE_BLOCK, 0);
    return structure;
}

static uint32_t add_node(struct writer *w, enum vsir_node_kind kind, uint32_t value)
{
    return vsir_add_node(w->builder.program->arena, w->structure, kind, value);
}

static struct node_list lone_node(struct writer *w, enum vsir_node_kind kind, uint32_t value)
{
    const uint32_t node = add_node(w, kind, value);

    return (struct node_list){node, node};
}

static void append(const struct writer *w, struct node_list *list, struct node_list more)
{
    if (!more.first)
        return;
    *(list->first ? &w->structure->nodes.items[list->last].next : &list->first) = more.first;
    list->last = more.last;
}

static struct node_list nest(const struct writer *w, uint32_t node, struct node_list body, struct node_list otherwise)
{
    w->structure->nodes.items[node].body = body.first;
    w->structure->nodes.items[node].otherwise = otherwise.first;
    return (struct node_list){node, node};
}

static uint32_t selector_temp(struct writer *w)
{
    if (w->selector == UINT32_MAX)
        w->selector = vsir_add_temp(w->builder.program, w->builder.function, VSIR_U32);
    return w->selector;
}

/* The value that a jump has to store, or 0 if it meets no test. */
static uint32_t rank_to_store(const struct vsir_site *sites, const struct vsir_site *site, uint32_t way)
{
    const struct vsir_site *arrival;

    if (site->ways[way] != VSIR_WAY_FALL && site->ways[way] != VSIR_WAY_BREAK_SCOPE)
        return 0;
    arrival = &sites[site->ways[way] == VSIR_WAY_FALL ? site->landing : site->inner_scope];
    return arrival->guarded || arrival->relays_break ? sites[site->targets[way]].rank : 0;
}

static void store_selector(struct writer *w, uint32_t index)
{
    const struct vsir_site *sites = w->layout->sites, *site = &sites[index];
    const uint32_t ranks[2] = {rank_to_store(sites, site, 0), rank_to_store(sites, site, 1)};
    struct site_output *output = &w->outputs[index];
    uint32_t known = site->body ? 0 : output->known_rank;

    if ((ranks[0] && ranks[0] != known) || (ranks[1] && ranks[1] != known))
    {
        w->builder.block = site->block;
        if (site->body)
            w->builder.block = output->store_block = vsir_add_block(w->builder.program, w->builder.function);
        vsir_store_selector(&w->builder, selector_temp(w), ranks);
        /* An arm's own way stores nothing, so if there is an arm, one of these is 0. */
        known = ranks[0] | ranks[1];
    }
    for (uint32_t i = 0; i < 2; ++i)
    {
        if (site->ways[i] == VSIR_WAY_ARM)
            w->outputs[site->targets[i]].known_rank = known;
    }
}

/* Jumps name the construct that they leave, so these nodes are made ahead of their contents. */
static void prepare_site(struct writer *w, uint32_t index)
{
    const struct vsir_regions *regions = w->layout->regions;
    const struct vsir_site *site = &w->layout->sites[index];

    if (site->ends_scope)
        w->outputs[index].scope_node = add_node(w, VSIR_NODE_SCOPE, 0);
    if (site->body)
    {
        const uint32_t node = w->outputs[site->body].loop_node = add_node(w, VSIR_NODE_LOOP, 0);

        w->structure->nodes.items[node].hints = regions->items[regions->home.items[site->block]].hints;
    }
    store_selector(w, index);
}

static struct node_list write_way(struct writer *w, const struct vsir_site *site, uint32_t way)
{
    const uint32_t loop_node = w->outputs[w->layout->heads[site->region]].loop_node;

    switch (site->kind == VSIR_SITE_BREAK ? VSIR_WAY_BREAK_LOOP : site->ways[way])
    {
        case VSIR_WAY_ARM:
            return w->outputs[site->targets[way]].code;
        case VSIR_WAY_BREAK_SCOPE:
            return lone_node(w, VSIR_NODE_BREAK, w->outputs[site->inner_scope].scope_node);
        case VSIR_WAY_BREAK_LOOP:
            return lone_node(w, VSIR_NODE_BREAK, loop_node);
        case VSIR_WAY_CONTINUE:
            return lone_node(w, VSIR_NODE_CONTINUE, loop_node);
        case VSIR_WAY_RETURN:
            return lone_node(w, VSIR_NODE_RETURN, 0);
        case VSIR_WAY_UNREACHABLE:
            return lone_node(w, VSIR_NODE_UNREACHABLE, 0);
        default:
            return (struct node_list){0};
    }
}

/* Everything of a site between its block and its followers. */
static struct node_list write_ways(struct writer *w, uint32_t index)
{
    const struct vsir_site *site = &w->layout->sites[index];
    struct node_list code = {0};

    if (site->ways[1])
    {
        const struct vsir_block *block = &w->builder.function->blocks.items[site->block];
        const uint32_t node = add_node(w, VSIR_NODE_IF, block->condition);
        const struct node_list body = write_way(w, site, 0);

        w->structure->nodes.items[node].hints = block->hints & (VSIR_HINT_BRANCH | VSIR_HINT_FLATTEN);
        return nest(w, node, body, write_way(w, site, 1));
    }
    if (site->body)
        code = nest(w, w->outputs[site->body].loop_node, w->outputs[site->body].code, code);
    if (w->outputs[index].store_block)
        append(w, &code, lone_node(w, VSIR_NODE_BLOCK, w->outputs[index].store_block));
    append(w, &code, write_way(w, site, 0));
    return code;
}

/* Runs "body" in the lanes whose selector compares with "rank" as "op" says. */
static struct node_list write_test(struct writer *w, enum vsir_opcode op, uint32_t rank, struct node_list body)
{
    struct vsir_builder *b = &w->builder;
    struct node_list code;
    vsir_id value;

    b->block = vsir_add_block(b->program, b->function);
    value = vsir_build(b, VSIR_OP_LOAD_TEMP, VSIR_U32, selector_temp(w), NULL, 0);
    value = vsir_build2(b, op, VSIR_BOOL, value, vsir_u32(b->program, rank));
    code = lone_node(w, VSIR_NODE_BLOCK, b->block);
    append(w, &code, nest(w, add_node(w, VSIR_NODE_IF, value), body, (struct node_list){0}));
    return code;
}

static void write_site(struct writer *w, uint32_t index)
{
    const struct vsir_site *sites = w->layout->sites, *site = &sites[index];
    struct node_list code = write_ways(w, index);

    for (uint32_t i = site->landing; i != site->after; i = sites[i].after)
    {
        const struct vsir_site *follower = &sites[i];

        if (follower->ends_scope)
            code = nest(w, w->outputs[i].scope_node, code, (struct node_list){0});
        if (follower->relays_break)
            append(w, &code,
                    write_test(w, VSIR_OP_ULE, sites[follower->outer_scope].rank,
                            lone_node(w, VSIR_NODE_BREAK, w->outputs[follower->outer_scope].scope_node)));
        append(w, &code,
                follower->guarded ? write_test(w, VSIR_OP_IEQ, follower->rank, w->outputs[i].code)
                                  : w->outputs[i].code);
    }
    if (site->kind == VSIR_SITE_BLOCK && w->builder.function->blocks.items[site->block].first)
        w->outputs[index].code = lone_node(w, VSIR_NODE_BLOCK, site->block);
    append(w, &w->outputs[index].code, code);
}

static void limit_depth(const struct writer *w)
{
    const struct vsir_regions *regions = w->layout->regions;
    struct arena *arena = regions->program->arena;
    const struct vsir_deep_loops deep = {ARENA_NEW(arena, bool, w->structure->nodes.count), w->structure->nodes.count};
    uint32_t depth;

    for (uint32_t i = 1; i < regions->count; ++i)
    {
        if (w->layout->heads[i] && regions->items[i].depth + regions->items[i].height > VSIR_SHALLOW_NEST)
            deep.is_deep[w->outputs[w->layout->heads[i]].loop_node] = true;
    }
    vsir_lift_deep_loops(arena, w->structure, &deep);
    if ((depth = vsir_structure_depth(arena, w->structure)) > VSIR_MAX_NESTING)
        fail_unsupported(regions->program->context, CFG_ERROR_NESTED_TOO_DEEPLY,
                "Loops are nested %" PRIu32 " deep, or %" PRIu32 " with their selections, but SPIR-V's limit is %u.",
                regions->items[0].height, depth, VSIR_MAX_NESTING);
}

static void write_structure(
        struct vsir_program *program, struct vsir_function *function, const struct vsir_layout *layout)
{
    struct writer w = {layout, {program, function, 0}, create_structure(program->arena, (size_t)layout->site_count * 4),
            ARENA_NEW(program->arena, struct site_output, layout->site_count), UINT32_MAX};

    for (uint32_t i = 1; i < layout->site_count; ++i)
        prepare_site(&w, i);
    for (uint32_t i = layout->site_count - 1; i; --i)
        write_site(&w, i);
    w.structure->root = w.outputs[1].code.first;
    function->structure = w.structure;
    if (layout->regions->items[0].height > VSIR_SHALLOW_NEST)
        limit_depth(&w);
}

void vsir_structurize(struct vsir_program *program, struct vsir_function *function, struct vsir_analyses *analyses)
{
    struct vsir_regions regions = {.program = program, .function = function};
    struct vsir_layout layout;

    vsir_find_regions(&regions, analyses);
    vsir_widen_loops(&regions, analyses);
    vsir_unify_loop_exits(&regions);

    vsir_place_steps(&layout, &regions, false);
    if (!vsir_route_jumps(&layout))
    {
        vsir_place_steps(&layout, &regions, true);
        vsir_route_jumps(&layout);
    }
    write_structure(program, function, &layout);
}

void vsir_structurize_lone_block(struct vsir_program *program, struct vsir_function *function)
{
    struct vsir_structure *structure = create_structure(program->arena, 1);

    /* Returning is as good a thing as any to do at "unreachable". */
    structure->root = vsir_add_node(program->arena, structure, VSIR_NODE_BLOCK, 0);
    function->structure = structure;
}
