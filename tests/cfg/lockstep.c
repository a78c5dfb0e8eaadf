/* Runs a wave through each graph, through its structure and through its SPIR-V, and compares every value and the lanes
 * at every wave operation. The validator runs after each pass. Where lanes share memory, the graph does not say which
 * of them access it together; but the size of blocks must not change that, and programs with locks must work.
 *
 * Usage: lockstep [RANDOM_GRAPHS [BLOCKS [FIRST_SEED]]], where every graph of up to BLOCKS blocks is tried too. */
#include "../check.h"
#include "graph.h"
#include "interpreter.h"
#include "locks.h"
#include "sanitized.h"
#include "spirv_interpreter.h"

#include "vsir/pipeline.h"
#include "cfg/thresholds.h"
#include "passes/passes.h"
#include "vsir/print.h"
#include "vsir/structure.h"

/* lavapipe is right up to here. */
#define DRIVER_DEPTH 79u
/* Routing counts the levels round a block; the deepest may still branch to a jump. */
#define UNCOUNTED_LEVELS 1u
/* Larger graphs take too long once every block is large. */
#define MAX_PADDED_BLOCKS 12u
#define MAX_SEEDS_TO_CATCH 5000u

enum verdict
{
    AGREES,
    WRONG_VALUES,
    WRONG_LANES,
    SIZE_MATTERS,
    WRONG_SPIRV,
    TOO_DEEP,
    REFUSED,
};

static const char *const verdict_names[] = {
        "agrees", "wrong values", "wrong lanes", "size matters", "wrong SPIR-V", "too deep", "refused"};

struct trial
{
    void (*structurize)(struct vsir_program *program);
    /* NULL for the program with locks of that seed. */
    const struct graph *graph;
    uint64_t seed;
    enum verdict verdict;
    bool prints, stops_at_tree;
};

static void structurize(struct vsir_program *program)
{
    vsir_run_pipeline(program, NULL, true);
}

/* For those who change the tree afterwards, which joins would not survive. */
static void structurize_with_temps(struct vsir_program *program)
{
    static const struct target plain_target;
    struct pipeline pipeline;

    pipeline_init(&pipeline, program, NULL, false);
    pipeline.job.target = &plain_target;
    for (const struct pipeline_row *row = pipeline_rows; row->pass != &vsir_temps_to_joins_pass; ++row)
    {
        if (row->phase != PIPELINE_LOWER)
            pipeline_run_pass(&pipeline, row->pass);
    }
}

static void print_program(const struct vsir_program *program)
{
    struct string_buffer text = {.arena = program->arena};

    vsir_print(program, &text);
    puts(text.text);
}

static bool differ(const struct lanes *a, const struct lanes *b)
{
    return memcmp(a, b, sizeof(*a)) != 0;
}

static struct wave_history run_structure(const struct trial *trial, struct vsir_program *program, uint32_t fuel)
{
    if (trial->prints)
        print_program(program);
    trial->structurize(program);
    if (trial->prints)
        print_program(program);
    return interpret(program, fuel);
}

static enum verdict judge_spirv(
        const struct trial *trial, struct vsir_program *program, uint32_t fuel, const struct wave_history *expected)
{
    const struct spirv_run run = interpret_spirv(program->arena, write_spirv(program), fuel);

    if (run.fault && trial->prints)
        printf("In the SPIR-V, %s.\n", run.fault);
    if (run.fault || memcmp(&run.history, expected, sizeof(*expected)) != 0)
        return WRONG_SPIRV;
    if (run.loop_depth <= VSIR_SHALLOW_NEST)
        return run.driver_depth > VSIR_TRUSTED_DEPTH + UNCOUNTED_LEVELS ? TOO_DEEP : AGREES;
    return run.driver_depth > DRIVER_DEPTH && run.loop_depth < 30 ? TOO_DEEP : AGREES;
}

static bool size_matters(
        struct shader_context *context, const struct trial *trial, uint32_t fuel, const struct wave_history *expected)
{
    struct graph large = *trial->graph;
    struct wave_history actual;
    uint32_t flags = 0;

    for (uint32_t i = 0; i < large.count; ++i)
    {
        flags |= large.blocks[i].flags;
        large.blocks[i].flags |= GRAPH_LARGE;
    }
    if (!(flags & GRAPH_SHARES) || large.count > MAX_PADDED_BLOCKS)
        return false;
    actual = run_structure(trial, graph_build(context, &large), fuel);
    return memcmp(&actual, expected, sizeof(actual)) != 0;
}

static enum verdict judge_graph(struct shader_context *context, const struct trial *trial)
{
    struct vsir_program *program = graph_build(context, trial->graph);
    const uint32_t fuel = trial->graph->count + min_u32(trial->graph->count, 12);
    const struct wave_history expected = interpret(program, fuel), actual = run_structure(trial, program, fuel);

    if (differ(&expected.companies, &actual.companies))
        return WRONG_LANES;
    if (differ(&expected.values, &actual.values))
        return WRONG_VALUES;
    if (size_matters(context, trial, fuel, &actual))
        return SIZE_MATTERS;
    return trial->stops_at_tree ? AGREES : judge_spirv(trial, program, fuel, &actual);
}

static enum verdict judge_locks(struct shader_context *context, const struct trial *trial)
{
    uint32_t expected[SHARED_WORDS];
    struct vsir_program *program = locks_build(context, trial->seed, expected);
    const struct wave_history actual = run_structure(trial, program, LOCKS_FUEL);

    if (memcmp(expected, actual.memory, sizeof(expected)) != 0)
        return WRONG_VALUES;
    return judge_spirv(trial, program, LOCKS_FUEL, &actual);
}

static void run_trial(struct shader_context *context, void *data)
{
    struct trial *trial = data;

    trial->verdict = trial->graph ? judge_graph(context, trial) : judge_locks(context, trial);
}

static bool fails(const struct graph *graph, void *data)
{
    struct trial *trial = data;
    struct shader_context context;
    char *messages;

    trial->graph = graph;
    trial->verdict = REFUSED;
    context_init(&context, NULL, VKD3D_SHADER_LOG_INFO, 1 << 16);
    context_run(&context, run_trial, trial);
    context_finish(&context, &messages);
    if (messages && trial->prints)
        puts(messages);
    free(messages);
    return trial->verdict != AGREES;
}

static void check_graph(const struct graph *graph, const char *kind, uint64_t number)
{
    struct trial trial = {.structurize = structurize};
    struct graph small;

    if (CHECK_MSG(!fails(graph, &trial), "%s graph %" PRIu64 " fails", kind, number))
        return;
    small = *graph;
    graph_shrink(&small, fails, &trial);
    trial.prints = true;
    fails(&small, &trial);
    printf("Verdict on the shrunk graph above: %s.\n", verdict_names[trial.verdict]);
    exit(EXIT_FAILURE);
}

static void check_locks(uint64_t seed)
{
    struct trial trial = {.structurize = structurize, .seed = seed};

    if (CHECK_MSG(!fails(NULL, &trial), "program %" PRIu64 " with locks fails", seed))
        return;
    trial.prints = true;
    fails(NULL, &trial);
    printf("Verdict on the program above: %s.\n", verdict_names[trial.verdict]);
    exit(EXIT_FAILURE);
}

/* Once with a wave operation in every block, which pins them all, and once with blocks of every kind. */
static void check_small_graph(struct graph *graph, void *data)
{
    uint64_t *count = data, state = ++*count;

    for (uint32_t i = 0; i < graph->count; ++i)
        graph->blocks[i].flags = GRAPH_WAVE | GRAPH_PHIS | (i & 1 ? GRAPH_SWAPS : 0);
    check_graph(graph, "small", *count);
    graph_random_flags(graph, &state);
    check_graph(graph, "small", *count);
}

/* Each level lies in a guarded join that also comes after a return, which makes two levels for a driver. */
static void check_nests_of_guards(void)
{
    for (uint16_t levels = 10; levels <= 60; ++levels)
    {
        const uint16_t innermost = (uint16_t)(levels * 5);
        struct graph graph = {.count = innermost + 1u};

        for (uint16_t head = 0; head < innermost; head += 5)
        {
            const uint16_t left = head + 1, right = head + 2, leave = head + 3, end = head + 4, inner = head + 5;

            graph.blocks[head] = (struct graph_block){GRAPH_WAVE, 2, {left, right}};
            graph.blocks[left] = (struct graph_block){GRAPH_BIASED, 2, {inner, leave}};
            graph.blocks[right] = (struct graph_block){GRAPH_BIASED, 2, {inner, end}};
            graph.blocks[end] = (struct graph_block){GRAPH_WAVE, head != 0, {head ? head - 1 : 0}};
        }
        graph.blocks[innermost] = (struct graph_block){GRAPH_WAVE, 1, {innermost - 1}};
        check_graph(&graph, "nested", levels);
    }
}

static void replace_opcode(struct vsir_program *program, enum vsir_opcode from, enum vsir_opcode to)
{
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        if (vsir_get(program, id)->op == from)
            vsir_get(program, id)->op = (uint16_t)to;
    }
}

static void take_wave_exits_into_loops(struct vsir_program *program)
{
    replace_opcode(program, VSIR_OP_WAVE_REDUCE, VSIR_OP_NOT);
    structurize(program);
    replace_opcode(program, VSIR_OP_NOT, VSIR_OP_WAVE_REDUCE);
}

static void fold_before_finding_loops(struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->functions[0].blocks.count; ++i)
    {
        struct vsir_block *block = &program->functions[0].blocks.items[i];

        if (block->terminator == VSIR_TERMINATOR_BRANCH && vsir_is_constant(program, block->condition))
            block->successors[1] = block->successors[0];
    }
    structurize(program);
}

/* Runs the block after each selection in both of its arms instead. Each lane still runs the same code. */
static void copy_joins(struct vsir_program *program)
{
    struct vsir_structure *structure;

    structurize_with_temps(program);
    structure = program->functions[0].structure;
    VECTOR_RESERVE(program->arena, &structure->nodes, (size_t)structure->nodes.count * 3);
    for (uint32_t i = 1, count = structure->nodes.count; i < count; ++i)
    {
        struct vsir_node *nodes = structure->nodes.items;
        const struct vsir_node join = nodes[nodes[i].next];

        if (nodes[i].kind != VSIR_NODE_IF || !nodes[i].next || join.kind != VSIR_NODE_BLOCK)
            continue;
        nodes[i].next = join.next;
        for (int arm = 0; arm < 2; ++arm)
        {
            uint32_t *link = arm ? &nodes[i].body : &nodes[i].otherwise;

            while (*link)
                link = &nodes[*link].next;
            nodes[ *link = structure->nodes.count++] = (struct vsir_node){.kind = VSIR_NODE_BLOCK, .value = join.value};
        }
    }
}

/* Sends the last store of a constant to a temp that nothing reads. Most such stores are a selector's. */
static void leave_selector_stale(struct vsir_program *program)
{
    structurize_with_temps(program);
    for (vsir_id id = program->instructions.count - 1; id; --id)
    {
        struct vsir_instruction *store = vsir_get(program, id);

        if (store->op != VSIR_OP_STORE_TEMP || !vsir_is_constant(program, store->operands[0]))
            continue;
        store->literal = program->functions[0].temps.count;
        *VECTOR_PUSH(program->arena, &program->functions[0].temps) = VSIR_U32;
        return;
    }
}

static void break_scopes_too_far(struct vsir_program *program)
{
    struct vsir_structure *structure;

    structurize_with_temps(program);
    structure = program->functions[0].structure;
    for (struct vsir_node *node = structure->nodes.items; node < structure->nodes.items + structure->nodes.count;
            ++node)
    {
        if (node->kind == VSIR_NODE_BREAK && structure->nodes.items[node->value].kind == VSIR_NODE_SCOPE)
            node->kind = VSIR_NODE_RETURN;
    }
}

static void swap_joined_values(struct vsir_program *program)
{
    structurize(program);
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *join = vsir_get(program, id);

        if (join->op == VSIR_OP_JOIN)
            memcpy(join->operands, (vsir_id[]){join->operands[1], join->operands[0]}, 2 * sizeof(vsir_id));
    }
}

static void leave_break_blocks_outside(struct vsir_program *program)
{
    program->properties.flags |= VSIR_PROGRAM_EXACT_LOOPS;
    structurize(program);
}

static void move_break_blocks_by_size(struct vsir_program *program)
{
    program->variables.items[WAVE_SHARED].storage = VSIR_STORAGE_PRIVATE;
    structurize(program);
    program->variables.items[WAVE_SHARED].storage = VSIR_STORAGE_GROUP_SHARED;
}

static void check_broken_locks(void)
{
    struct trial trial = {.structurize = leave_break_blocks_outside, .seed = 1};

    CHECK(fails(NULL, &trial));
    CHECK_EQ(trial.verdict, WRONG_VALUES);
}

/* Each broken structurizer must be caught soon, for the right reason, and on a graph that shrinks to a few blocks. */
static void check_broken_structurizers(void)
{
    static const struct
    {
        const char *name;
        void (*structurize)(struct vsir_program *program);
        enum verdict verdict;
    } broken[] = {
            {"takes exits with wave operations into loops", take_wave_exits_into_loops, WRONG_LANES},
            {"folds dx.break before finding loops", fold_before_finding_loops, WRONG_LANES},
            {"copies joins", copy_joins, WRONG_LANES},
            {"leaves a selector stale", leave_selector_stale, WRONG_VALUES},
            {"breaks out of scopes too far", break_scopes_too_far, WRONG_VALUES},
            {"swaps the values of joins", swap_joined_values, WRONG_VALUES},
            {"moves break blocks by their size", move_break_blocks_by_size, SIZE_MATTERS},
    };

    for (size_t i = 0; i < ARRAY_SIZE(broken); ++i)
    {
        struct trial trial = {.structurize = broken[i].structurize, .stops_at_tree = true};
        struct graph graph;
        uint64_t seed = 0;

        do
            graph_random(&graph, ++seed);
        while (seed < MAX_SEEDS_TO_CATCH && (graph.count > 30 || !fails(&graph, &trial)));
        if (!CHECK_MSG(seed < MAX_SEEDS_TO_CATCH, "a structurizer that %s is not caught", broken[i].name))
            continue;
        graph_shrink(&graph, fails, &trial);
        fails(&graph, &trial);
        printf("A structurizer that %s: %s at seed %" PRIu64 ", shrunk to %" PRIu32 " blocks.\n", broken[i].name,
                verdict_names[trial.verdict], seed, graph.count);
        CHECK_EQ(trial.verdict, broken[i].verdict);
        CHECK(graph.count <= 10);
    }
}

int main(int argc, char **argv)
{
    const uint64_t random_count = argc > 1 ? strtoull(argv[1], NULL, 10) : IS_SANITIZED ? 4000 : 10000;
    const uint32_t block_count = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : IS_SANITIZED ? 4 : 5;
    const uint64_t first_seed = argc > 3 ? strtoull(argv[3], NULL, 10) : 1;
    uint64_t small_count = 0;
    struct graph graph;

    REQUIRE(block_count && block_count < GRAPH_MAX_BLOCKS);
    graph_for_each(block_count, check_small_graph, &small_count);
    printf("All %" PRIu64 " graphs of up to %" PRIu32 " blocks agree.\n", small_count, block_count);
    check_nests_of_guards();
    for (uint64_t seed = first_seed; seed < first_seed + random_count; ++seed)
    {
        graph_random(&graph, seed);
        check_graph(&graph, "random", seed);
    }
    printf("%" PRIu64 " random graphs agree.\n", random_count);
    for (uint64_t seed = first_seed; seed < first_seed + random_count / 10; ++seed)
        check_locks(seed);
    printf("%" PRIu64 " programs with locks work.\n", random_count / 10);
    check_broken_structurizers();
    check_broken_locks();
    return check_finish();
}
