/* Compares the CFG analyses with their textbook definitions, worked out by brute force. */
#include "../check.h"
#include "graph.h"

#include "cfg/cfg.h"

#define MAX_BLOCKS 62
#define BIT(block) (1ull << (block))

/* Sets of blocks are bit masks. */
struct naive
{
    uint32_t count, entry;
    uint64_t successors[MAX_BLOCKS + 2], dominated[MAX_BLOCKS + 2], reachable;
};

static uint64_t reach(const struct naive *n, uint32_t from, uint64_t avoided)
{
    uint64_t reached = BIT(from) & ~avoided;

    for (uint64_t done = 0; reached != done;)
    {
        const uint32_t block = (uint32_t)__builtin_ctzll(reached & ~done);

        done |= BIT(block);
        reached |= n->successors[block] & ~avoided;
    }
    return reached;
}

/* A block dominates those that cannot be reached without it. */
static void find_dominance(struct naive *n)
{
    n->reachable = reach(n, n->entry, 0);
    for (uint32_t block = 0; block < n->count; ++block)
        n->dominated[block] = n->reachable & ~reach(n, n->entry, BIT(block));
}

static uint32_t nearest_dominator(const struct naive *n, uint64_t blocks, uint32_t except)
{
    uint32_t best = VSIR_NO_BLOCK;

    for (uint32_t block = 0; block < n->count; ++block)
    {
        if (block != except && (n->dominated[block] & blocks) == blocks
                && (best == VSIR_NO_BLOCK || (n->dominated[best] & BIT(block))))
            best = block;
    }
    return best;
}

static void check_dominators(struct arena *arena, const struct vsir_cfg *cfg, const struct naive *n)
{
    struct vsir_dominators dominators;

    vsir_dominators_init(&dominators, arena, cfg);
    for (uint32_t a = 0; a < n->count; ++a)
    {
        const uint32_t other = cfg->order[a * 7 % cfg->reachable_count];
        uint64_t dominated = 0;

        for (uint32_t b = 0; b < n->count; ++b)
            dominated |= (uint64_t)vsir_dominates(&dominators, a, b) << b;
        CHECK_EQ(dominated, n->dominated[a]);
        CHECK_EQ(dominators.immediate[a], nearest_dominator(n, BIT(a), a));
        if (!(n->reachable & BIT(a)))
            continue;
        CHECK_EQ(dominators.tree_order[dominators.position[a]], a);
        CHECK_EQ(
                vsir_common_dominator(&dominators, a, other), nearest_dominator(n, BIT(a) | BIT(other), VSIR_NO_BLOCK));
    }
}

struct naive_walk
{
    const struct vsir_function *function;
    const struct vsir_cfg *cfg;
    uint64_t seen, open;
    uint32_t started, finished;
    bool found_cycle;
};

static void check_walk(struct naive_walk *w, uint32_t index)
{
    const struct vsir_block *block = &w->function->blocks.items[index];

    CHECK_EQ(w->cfg->preorder[w->started], index);
    CHECK_EQ(w->cfg->preorder_index[index], w->started++);
    w->seen |= BIT(index);
    w->open |= BIT(index);
    for (uint32_t i = block->successor_count; i--;)
    {
        const uint32_t next = block->successors[i];

        CHECK_EQ(vsir_cfg_is_back_edge(w->cfg, index, next), !!(w->open & BIT(next)));
        w->found_cycle |= !!(w->open & BIT(next));
        if (w->seen & BIT(next))
            continue;
        CHECK_EQ(w->cfg->walk_parent[next], index);
        check_walk(w, next);
    }
    w->open &= ~BIT(index);
    CHECK_EQ(w->cfg->order[w->cfg->reachable_count - ++w->finished], index);
}

static uint64_t natural_loop(const struct naive *n, uint32_t header)
{
    uint64_t latches = 0, loop = 0;

    for (uint32_t block = 0; block < n->count; ++block)
        latches |= n->successors[block] & BIT(header) ? n->dominated[header] & BIT(block) : 0;
    for (uint32_t block = 0; latches && block < n->count; ++block)
        loop |= block == header || (reach(n, block, BIT(header)) & latches) ? BIT(block) : 0;
    return loop & n->reachable;
}

/* A graph is reducible if it has no cycle without its edges to dominators. */
static bool is_irreducible(struct naive n)
{
    for (uint32_t from = 0; from < n.count; ++from)
    {
        for (uint32_t to = 0; to < n.count; ++to)
            n.successors[from] &= n.dominated[to] & BIT(from) ? ~BIT(to) : UINT64_MAX;
    }
    for (uint32_t from = 0; from < n.count; ++from)
    {
        for (uint32_t to = 0; (n.reachable & BIT(from)) && to < n.count; ++to)
        {
            if ((n.successors[from] & BIT(to)) && (reach(&n, to, 0) & BIT(from)))
                return true;
        }
    }
    return false;
}

static void check_loops(const struct vsir_loop_forest *forest, const struct naive *n)
{
    uint64_t members[MAX_BLOCKS + 2] = {0};

    for (uint32_t block = 0; block < n->count; ++block)
    {
        uint32_t depth = 0;

        for (uint32_t loop = forest->innermost[block]; loop; loop = forest->loops[loop].parent, ++depth)
        {
            REQUIRE(forest->loops[loop].parent < loop);
            members[forest->loops[loop].header] |= BIT(block);
        }
        CHECK_EQ(forest->loops[forest->innermost[block]].depth, depth);
    }
    for (uint32_t header = 0; header < n->count; ++header)
        CHECK_EQ(members[header], natural_loop(n, header));
    for (uint32_t loop = 1; loop < forest->count; ++loop)
        CHECK_EQ(forest->innermost[forest->loops[loop].header], loop);
    CHECK_EQ(forest->irreducible, is_irreducible(*n));
}

static void check_post_dominators(struct arena *arena, const struct vsir_cfg *cfg, const struct naive *forward)
{
    struct naive n = {.count = forward->count + 1, .entry = forward->count};
    struct vsir_cfg reversed;

    for (uint32_t from = 0; from < forward->count; ++from)
    {
        for (uint32_t to = 0; (forward->reachable & BIT(from)) && to < forward->count; ++to)
            n.successors[to] |= forward->successors[from] & BIT(to) ? BIT(from) : 0;
        n.successors[n.entry] |= forward->successors[from] ? 0 : forward->reachable & BIT(from);
    }
    for (uint32_t i = cfg->reachable_count; i--;)
        n.successors[n.entry] |= reach(forward, cfg->order[i], 0) & n.successors[n.entry] ? 0 : BIT(cfg->order[i]);
    find_dominance(&n);
    CHECK_EQ(n.reachable, forward->reachable | BIT(n.entry));
    vsir_cfg_init_reversed(&reversed, arena, cfg);
    check_dominators(arena, &reversed, &n);
}

static void check_function(struct shader_context *context, void *graph)
{
    const struct vsir_function *function = &graph_build(context, graph)->functions[0];
    struct naive n = {.count = function->blocks.count};
    struct vsir_analyses analyses;
    struct naive_walk walk = {.function = function, .cfg = &analyses.cfg};
    const struct vsir_edges *predecessors = &analyses.cfg.predecessors;

    for (uint32_t block = 0; block < n.count; ++block)
    {
        for (uint32_t i = 0; i < function->blocks.items[block].successor_count; ++i)
            n.successors[block] |= BIT(function->blocks.items[block].successors[i]);
    }
    find_dominance(&n);
    vsir_analyse(&analyses, &context->arena, function);

    REQUIRE(analyses.cfg.reachable_count == (uint32_t)__builtin_popcountll(n.reachable));
    check_walk(&walk, 0);
    CHECK_EQ(analyses.cfg.has_cycles, walk.found_cycle);
    for (uint32_t block = 0; block < n.count; ++block)
    {
        uint64_t listed = 0, expected = 0;

        for (uint32_t edge = predecessors->start[block]; edge < predecessors->start[block + 1]; ++edge)
            listed |= BIT(predecessors->blocks[edge]);
        for (uint32_t from = 0; from < n.count; ++from)
            expected |= n.successors[from] & BIT(block) ? BIT(from) : 0;
        CHECK_EQ(listed, expected & n.reachable);
    }
    check_dominators(&context->arena, &analyses.cfg, &n);
    check_loops(&analyses.forest, &n);
    check_post_dominators(&context->arena, &analyses.cfg, &n);
}

static void check_graph(struct graph *graph, void *data)
{
    struct shader_context context;

    (void)data;
    context_init(&context, NULL, VKD3D_SHADER_LOG_NONE, 1 << 16);
    CHECK_EQ(context_run(&context, check_function, graph), VKD3D_OK);
    context_finish(&context, NULL);
    REQUIRE(!check_failure_count);
}

int main(void)
{
    struct graph graph;

    graph_for_each(4, check_graph, NULL);
    for (uint64_t seed = 0; seed < 4000; ++seed)
    {
        graph_random(&graph, seed);
        if (graph.count <= MAX_BLOCKS)
            check_graph(&graph, NULL);
    }
    return check_finish();
}
