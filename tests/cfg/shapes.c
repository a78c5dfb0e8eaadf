/* Checks that graphs come back as a person would have written them.
 *
 * In an outline, a number is a block of the graph, and "?" a test that the structurizer added. "if{A}{B}" has two arms,
 * and "out" breaks a scope. Followers that could come in either order are avoided, so each outline is the only right
 * one. */
#include "../check.h"
#include "graph.h"

#include "vsir/pipeline.h"
#include "vkd3d-common/string_buffer.h"
#include "vsir/structure.h"

struct outliner
{
    const struct vsir_node *nodes;
    struct string_buffer text;
    uint32_t block_count;
    vsir_id first_added;
    uint32_t depth, scopes, tests;
};

static void outline(struct outliner *o, uint32_t index, uint32_t depth)
{
    static const char *const names[] = {"", "if", "loop", "scope", "break", "continue", "return", "unreachable"};
    const char *space = "";

    o->depth = max_u32(o->depth, depth);
    for (; index; index = o->nodes[index].next)
    {
        const struct vsir_node *node = &o->nodes[index];
        const bool is_test = node->kind == VSIR_NODE_IF && node->value >= o->first_added;
        const bool is_out = node->kind == VSIR_NODE_BREAK && o->nodes[node->value].kind == VSIR_NODE_SCOPE;

        if (node->kind == VSIR_NODE_BLOCK && node->value >= o->block_count)
            continue;
        string_buffer_printf(&o->text, "%s%s", space, is_test ? "?" : is_out ? "out" : names[node->kind]);
        space = " ";
        o->tests += is_test;
        o->scopes += node->kind == VSIR_NODE_SCOPE;
        if (node->kind == VSIR_NODE_BLOCK)
            string_buffer_printf(&o->text, "%" PRIu32, node->value);
        for (int arm = 0; node->kind && node->kind < VSIR_NODE_BREAK && arm < 1 + !!node->otherwise; ++arm)
        {
            string_buffer_puts(&o->text, "{");
            outline(o, arm ? node->otherwise : node->body, depth + 1);
            string_buffer_puts(&o->text, "}");
        }
    }
}

struct job
{
    const struct graph *graph;
    struct outliner outliner;
};

static void run_job(struct shader_context *context, void *data)
{
    static const struct target target_without_anchors = {.extensions = TARGET_BIT(TARGET_MAXIMAL_RECONVERGENCE)};
    struct job *job = data;
    struct vsir_program *program = graph_build(context, job->graph);

    job->outliner = (struct outliner){.text = {.arena = program->arena},
            .block_count = job->graph->count,
            .first_added = program->instructions.count};
    vsir_run_pipeline_for(&target_without_anchors, program, NULL, true);
    job->outliner.nodes = program->functions[0].structure->nodes.items;
    outline(&job->outliner, program->functions[0].structure->root, 0);
}

/* "expected" may be NULL. Only the counts of the result are of use. */
static struct outliner check_outline(const char *name, const struct graph *graph, const char *expected)
{
    struct job job = {.graph = graph};
    struct shader_context context;

    context_init(&context, NULL, VKD3D_SHADER_LOG_NONE, 1 << 16);
    REQUIRE(context_run(&context, run_job, &job) == VKD3D_OK);
    if (expected)
        CHECK_MSG(!strcmp(job.outliner.text.text, expected), "%s: got\n  %s\nexpected\n  %s", name,
                job.outliner.text.text, expected);
    context_finish(&context, NULL);
    return job.outliner;
}

static void check_small_shapes(void)
{
    static const struct
    {
        const char *name, *graph, *outline;
    } shapes[] = {
            {"diamond", "1,2 3 3 -", "0 if{1}{2} 3"},
            {"one arm", "1,2 2 -", "0 if{1} 2"},
            {"do-while drops its trailing continue", "1 1,2 -", "0 loop{1 if{}{break}} 2"},
            {"while", "1 2,3 1 -", "0 loop{1 if{}{break} 2} 3"},
            {"a conditional continue becomes a selection", "1 2,4 1,3 1 -", "0 loop{1 if{}{break} 2 if{}{3}} 4"},
            {"a conditional return becomes a selection", "2,1 2 e-", "0 if{}{1}"},
            {"what follows a break's selection joins the other arm", "1,4 2,3 3 4 -", "0 if{1 if{2} 3} 4"},
            {"a break that ends both arms is hoisted", "1 2,5 3,4 6 6 1,6 -",
                    "0 loop{1 if{2 if{3}{4} break} 5 if{}{break}} 6"},
            {"an endless loop", "1 2,3 1 1", "0 loop{1 if{2}{3}}"},
            {"a break block stays in its loop", "1 2,3 4 1,4 -", "0 loop{1 if{2 break} 3 if{}{break}} 4"},
            {"but not with a wave operation", "1 2,3 w4 1,4 -", "0 loop{1 if{break} 3 if{}{break}} ?{2} 4"},
            {"unless dx.break ties it there", "1 2,3 wc4,3 1,4 -", "0 loop{1 if{2 break} 3 if{}{break}} 4"},
            {"a large break block stays outside", "1 2,3 l4 1,4 -", "0 loop{1 if{break} 3 if{}{break}} ?{2} 4"},
            {"but not if it may release a lock", "1 mo2,3 lm4 1,4 m-", "0 loop{1 if{2 break} 3 if{}{break}} 4"},
            {"nor if it holds a loop", "1 mo2,4 2,3 m5 1,5 -",
                    "0 loop{1 if{loop{2 if{}{break}} 3 break} 4 if{}{break}} 5"},
            {"a release after the only exit comes inside", "1 mo2,1 m3 -", "0 loop{1 if{2 break}} 3"},
            {"but not a write to another word than all poll", "1 mo2,1 3 m4 -", "0 loop{1 if{break}} 2 3 4"},
            {"nor what uses the loop's writes after its latch", "1 m4,2 1,3 m5 w5 -",
                    "0 loop{1 if{break} 2 if{}{break}} ?{4}{3} 5"},
            {"nor anything if the loop waits for nothing", "1 m2,1 m3 -", "0 loop{1 if{break}} 2 3"},
            {"where the latch meets another exit stays outside", "1 2,4 3,5 1,4 6 w6 -",
                    "0 loop{1 if{}{break} 2 if{}{break} 3 if{}{break}} ?{4}{5} 6"},
            {"two wave exits share one test", "1 3,2 1,4 w5 w5 -", "0 loop{1 if{break} 2 if{}{break}} ?{3}{4} 5"},
            {"a jump out of two loops is tested once", "1 2 5,3 2,4 w1,5 -",
                    "0 loop{1 loop{2 if{break} 3 if{}{break}} ?{}{break} 4 if{}{break}} 5"},
            {"a short circuit needs one guard", "2,1 2,3 w3 -", "0 if{}{1} ?{2} 3"},
            {"a jump past two joins gets a scope", "1,2 5,2 3,4 5,4 5 -", "0 scope{if{1 if{out}} 2 if{3 if{out}} 4} 5"},
            {"a loop's break passes through joins freely", "1 2,3 4,3 1,4 -",
                    "0 loop{1 if{2 if{break}} 3 if{}{break}} 4"},
            {"a return passes too", "1,2 3,2 w3 e-", "0 if{1 if{return}} 2"},
            {"an edge to unreachable is dropped", "u1 -", "0 1"},
            {"a dead block is left out", "2 2 -", "0 2"},
            {"two entries get one header", "1,2 2 1,3 -", "0 loop{?{1}{2 if{}{break}}} 3"},
    };

    for (size_t i = 0; i < ARRAY_SIZE(shapes); ++i)
    {
        struct graph graph;

        graph_from_text(&graph, shapes[i].graph);
        check_outline(shapes[i].name, &graph, shapes[i].outline);
    }
}

/* Each step may leave for the last block, or go on. */
static void check_rows_are_flat(void)
{
    for (uint32_t count = 20; count <= GRAPH_MAX_BLOCKS; count += 19)
    {
        struct graph graph = {.count = count};
        struct outliner result;

        for (uint32_t i = 0; i + 1 < count; ++i)
            graph.blocks[i] = (struct graph_block){GRAPH_PHIS, 2, {(uint16_t)(i + 1), (uint16_t)(count - 1)}};
        result = check_outline("row", &graph, NULL);
        /* A guard, a scope and a selection; the row's last piece may be too short to be worth a scope. */
        CHECK_MSG(result.depth <= (count <= 48 ? 2 : 12), "a row of %" PRIu32 " is %" PRIu32 " deep", count,
                result.depth);
        CHECK(result.scopes + result.tests <= 1 + count / 14);
    }
}

struct source_writer
{
    struct graph graph;
    uint64_t random;
};

/* Edges that wait for their target are lists, linked through the successors themselves. */
typedef uint16_t edge_list;

static void add_open_edge(struct source_writer *s, uint32_t from, edge_list *list)
{
    struct graph_block *block = &s->graph.blocks[from];

    block->successors[block->successor_count] = *list;
    *list = (edge_list)(from * 2 + ++block->successor_count);
}

static void close_edges(struct source_writer *s, edge_list list, uint32_t target)
{
    while (list)
    {
        uint16_t *successor = &s->graph.blocks[(list - 1) / 2].successors[(list - 1) % 2];

        list = *successor;
        *successor = (uint16_t)target;
    }
}

static uint32_t add_block(struct source_writer *s, edge_list incoming)
{
    close_edges(s, incoming, s->graph.count);
    s->graph.blocks[s->graph.count] = (struct graph_block){.flags = GRAPH_PHIS | GRAPH_WAVE};
    return s->graph.count++;
}

static uint32_t add_successor(struct source_writer *s, uint32_t from)
{
    edge_list edge = 0;

    add_open_edge(s, from, &edge);
    return add_block(s, edge);
}

/* Adds if, if-else, while, do-while and conditional break statements after "block", and returns the last block. */
static uint32_t write_statements(struct source_writer *s, uint32_t block, uint32_t depth, edge_list *breaks)
{
    while (s->graph.count < 150 && next_random(&s->random, 4 + depth) < 3)
    {
        const uint32_t kind = next_random(&s->random, breaks ? 7 : 5);
        edge_list after = 0, back = 0;

        if (kind < 3)
        {
            add_open_edge(s, write_statements(s, add_successor(s, block), depth + 1, breaks), &after);
            add_open_edge(s, kind ? write_statements(s, add_successor(s, block), depth + 1, breaks) : block, &after);
        }
        else if (kind < 5)
        {
            const uint32_t header = add_successor(s, block);
            const uint32_t latch = write_statements(s, add_successor(s, header), depth + 1, &after);

            add_open_edge(s, latch, &back);
            add_open_edge(s, kind == 3 ? header : latch, &after);
            close_edges(s, back, header);
        }
        else
        {
            /* With code before it, the break's block has no wave operation. */
            const uint32_t source = kind == 5 ? block : add_successor(s, block);

            s->graph.blocks[source].flags &= kind == 5 ? UINT16_MAX : GRAPH_PHIS;
            add_open_edge(s, source, breaks);
            add_open_edge(s, block, &after);
        }
        block = add_block(s, after);
    }
    return block;
}

static void check_plain_programs_need_nothing(void)
{
    for (uint64_t seed = 0; seed < 3000; ++seed)
    {
        struct source_writer s = {.random = seed};
        struct outliner result;

        write_statements(&s, add_block(&s, 0), 0, NULL);
        result = check_outline("plain", &s.graph, NULL);
        CHECK_MSG(!result.scopes && !result.tests,
                "plain program %" PRIu64 " has %" PRIu32 " scopes and %" PRIu32 " tests", seed, result.scopes,
                result.tests);
    }
}

int main(void)
{
    check_small_shapes();
    check_rows_are_flat();
    check_plain_programs_need_nothing();
    return check_finish();
}
