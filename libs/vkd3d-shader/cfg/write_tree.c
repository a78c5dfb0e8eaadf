/* Writes a routed layout down as a tree of nodes, inner sites first, with the stores and tests of its selector. */
#include "cfg/deep_loops.h"
#include "cfg/explain.h"
#include "cfg/layout.h"
#include "cfg/selector.h"
#include "cfg/thresholds.h"

struct node_list
{
    uint32_t first, last;
};

struct site_output
{
    struct node_list code;
    /* The scope that ends at a follower. */
    uint32_t scope_node;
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
    /* By region. */
    uint32_t *loop_nodes;
    uint32_t selector;
};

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
    if (list->first)
        w->structure->nodes.items[list->last].next = more.first;
    else
        list->first = more.first;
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
    if (w->selector == VSIR_NO_SELECTOR)
        w->selector = vsir_add_temp(w->builder.program, w->builder.function, VSIR_U32);
    return w->selector;
}

/* The first follower that a jump comes to. */
static const struct vsir_site *arrival_of(const struct vsir_site *sites, const struct vsir_site *site, uint32_t way)
{
    return &sites[site->ways[way] == VSIR_WAY_FALL ? site->landing : site->inner_scope];
}

/* The value that a jump has to store, or 0 if it meets no test. */
static uint32_t rank_to_store(const struct vsir_site *sites, const struct vsir_site *site, uint32_t way)
{
    const struct vsir_site *arrival;

    if (site->ways[way] != VSIR_WAY_FALL && site->ways[way] != VSIR_WAY_BREAK_SCOPE)
        return 0;
    arrival = arrival_of(sites, site, way);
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
        if (site->body)
            output->store_block = vsir_add_block(w->builder.program, w->builder.function);
        w->builder.block = site->body ? output->store_block : site->block;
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
        const uint32_t loop = w->layout->sites[site->body].region;

        w->loop_nodes[loop] = add_node(w, VSIR_NODE_LOOP, 0);
        w->structure->nodes.items[w->loop_nodes[loop]].hints = regions->items[loop].hints;
    }
    store_selector(w, index);
}

static struct node_list write_way(struct writer *w, const struct vsir_site *site, uint32_t way)
{
    const uint32_t loop_node = w->loop_nodes[site->region];

    switch (site->kind == VSIR_SITE_BREAK ? VSIR_WAY_BREAK_LOOP : site->ways[way])
    {
        case VSIR_WAY_ARM:
            return w->outputs[site->targets[way]].code;
        case VSIR_WAY_BREAK_SCOPE:
            ASSERT(w->layout->sites[site->inner_scope].ends_scope);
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

    if (vsir_site_branches(site))
    {
        const struct vsir_block *block = &w->builder.function->blocks.items[site->block];
        const uint32_t node = add_node(w, VSIR_NODE_IF, block->condition);
        const struct node_list body = write_way(w, site, 0);

        w->structure->nodes.items[node].hints = block->hints & (VSIR_HINT_BRANCH | VSIR_HINT_FLATTEN);
        return nest(w, node, body, write_way(w, site, 1));
    }
    if (site->body)
        code = nest(w, w->loop_nodes[w->layout->sites[site->body].region], w->outputs[site->body].code, code);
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

/* Sends the lanes that are bound beyond the scope round a follower on out of that one. */
static struct node_list write_relay(struct writer *w, const struct vsir_site *follower)
{
    const struct node_list jump = lone_node(w, VSIR_NODE_BREAK, w->outputs[follower->outer_scope].scope_node);

    ASSERT(follower->ends_scope && follower->outer_scope);
    return write_test(w, VSIR_OP_ULE, w->layout->sites[follower->outer_scope].rank, jump);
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
            append(w, &code, write_relay(w, follower));
        if (follower->guarded)
            append(w, &code, write_test(w, VSIR_OP_IEQ, follower->rank, w->outputs[i].code));
        else
            append(w, &code, w->outputs[i].code);
    }
    if (site->kind == VSIR_SITE_BLOCK && w->builder.function->blocks.items[site->block].first)
        w->outputs[index].code = lone_node(w, VSIR_NODE_BLOCK, site->block);
    append(w, &w->outputs[index].code, code);
}

static void explain_jumps(const struct vsir_layout *layout)
{
    const struct vsir_site *sites = layout->sites;

    for (const struct vsir_site *site = sites + 1; site < sites + layout->site_count; ++site)
    {
        for (uint32_t way = 0; way < 2; ++way)
        {
            if (rank_to_store(sites, site, way) && arrival_of(sites, site, way) != &sites[site->targets[way]])
                vsir_explain_jump(layout, site, arrival_of(sites, site, way), &sites[site->targets[way]]);
        }
    }
}

void vsir_write_tree(const struct vsir_layout *layout)
{
    const struct vsir_regions *regions = layout->regions;
    struct arena *scratch = regions->program->scratch;
    struct writer w = {.layout = layout,
            .builder = {regions->program, regions->function, 0},
            .structure = vsir_create_structure(regions->program->arena, (size_t)layout->site_count * 4),
            .outputs = ARENA_NEW(scratch, struct site_output, layout->site_count),
            .loop_nodes = ARENA_NEW(scratch, uint32_t, regions->count),
            .selector = VSIR_NO_SELECTOR};

    if (regions->program->explanation)
        explain_jumps(layout);
    for (uint32_t i = 1; i < layout->site_count; ++i)
        prepare_site(&w, i);
    for (uint32_t i = layout->site_count - 1; i; --i)
        write_site(&w, i);
    w.structure->root = w.outputs[1].code.first;
    regions->function->structure = w.structure;
    if (regions->items[0].height > VSIR_SHALLOW_NEST)
        vsir_limit_tree_depth(regions, w.loop_nodes);
}
