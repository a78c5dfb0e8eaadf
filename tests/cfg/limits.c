/* Large and deeply nested functions, on a 256 KB stack. */
#include "../check.h"
#include "interpreter.h"
#include "sanitized.h"
#include "spirv_interpreter.h"

#include "vsir/pipeline.h"
#include "passes/passes.h"
#include "vsir/builder.h"
#include "vsir/structure.h"

#include <pthread.h>

#ifdef __OPTIMIZE__
#define FRAMES_ARE_LARGE IS_SANITIZED
#else
#define FRAMES_ARE_LARGE 1
#endif
#define STACK_SIZE ((size_t)(FRAMES_ARE_LARGE ? 4096 : 64) << 10)

/* Gives the successors of block i of n, other than the first and last. Equal successors make a jump. */
typedef void (*family)(uint32_t i, uint32_t n, uint32_t successors[2]);

static void exits(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 1;
    successors[1] = n - 1;
}

/* Every block is a join, and the first dominates them all. */
static void joins(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 1;
    successors[1] = min_u32(i + 2, n - 1);
}

static void nested_selections(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 1;
    successors[1] = i < n / 2 ? n - 1 - i : i + 1;
}

static void breaks(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 2 < n ? i + 1 : 1;
    successors[1] = i % 2 ? n - 1 : 1;
}

static void many_entries(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 1;
    successors[1] = i < n / 2 ? i + n / 2 - 1 : n / 2;
}

static void nested_loops(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 1;
    successors[1] = i < n / 2 ? i + 1 : n - 1 - i;
}

/* Each header may skip the loop inside it, as a "for" loop's first test does. */
static void guarded_loops(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i + 1;
    successors[1] = n - 1 - i;
}

/* Each header may leave its loop, and its latch always goes back. */
static void while_loops(uint32_t i, uint32_t n, uint32_t successors[2])
{
    successors[0] = i < n / 2 ? i + 1 : n - 1 - i;
    successors[1] = i < n / 2 ? n - i : n - 1 - i;
}

struct job
{
    /* NULL for one switch to all the other blocks. */
    family successors;
    uint32_t block_count;
    enum vkd3d_result result;
    /* Of the tree, and of the SPIR-V. */
    uint32_t depth, written_depth;
    uint32_t blocks_in_tree;
    char *messages;
};

static void measure(struct job *job, const struct vsir_node *nodes, uint32_t index, uint32_t depth)
{
    job->depth = max_u32(job->depth, depth);
    for (; index; index = nodes[index].next)
    {
        job->blocks_in_tree += nodes[index].kind == VSIR_NODE_BLOCK && nodes[index].value < job->block_count;
        if (!vsir_node_is_construct(&nodes[index]))
            continue;
        measure(job, nodes, nodes[index].body, depth + 1);
        measure(job, nodes, nodes[index].otherwise, depth + 1);
    }
}

static void translate(struct shader_context *context, void *data)
{
    struct job *job = data;
    struct vsir_program *program = wave_create_program(context);
    struct vsir_builder b = {program, &program->functions[0], 0};
    const uint32_t count = job->block_count;

    for (; b.block < count; ++b.block)
    {
        uint32_t successors[2] = {b.block + 1, b.block + 1};
        vsir_id value;

        vsir_add_block(program, b.function);
        value = vsir_build(&b, VSIR_OP_LOAD, VSIR_U32, WAVE_HISTORY, NULL, 0);
        vsir_build(&b, VSIR_OP_STORE, VSIR_VOID, WAVE_HISTORY, WORDS(0, value));
        if (b.block && job->successors)
            job->successors(b.block, count, successors);
        if (b.block == count - 1)
            vsir_end_with_return(&b);
        else if (!b.block && !job->successors)
            vsir_end_with_switch(&b, value, count - 2);
        else if (successors[0] == successors[1])
            vsir_end_with_jump(&b, job->successors ? successors[0] : count - 1);
        else
            vsir_end_with_branch(
                    &b, vsir_build2(&b, VSIR_OP_IEQ, VSIR_BOOL, value, value), successors[0], successors[1]);
    }
    for (uint32_t i = 0; !job->successors && i < count - 1; ++i)
    {
        b.function->blocks.items[0].successors[i] = i + 1;
        if (i)
            b.function->blocks.items[0].case_values[i - 1] = (uint32_t)(i * 0x9e3779b1u);
    }
    vsir_run_pipeline(program, NULL, true);
    measure(job, b.function->structure->nodes.items, b.function->structure->root, 0);
    job->written_depth = spirv_depth(program->arena, write_spirv(program));
}

/* Every gap between cases leads to the last block, whose phis would be quadratic with a value for each. */
static void switch_to_phis(struct shader_context *context, void *instruction_count)
{
    struct vsir_program *program = vsir_program_create(context, VSIR_STAGE_COMPUTE);
    struct vsir_builder b = {program, &program->functions[0], 0};
    const uint32_t count = 1000, join = count + 1, last = count + 2;

    vsir_add_variable(program, VSIR_STORAGE_GROUP_SHARED, VSIR_U32, 0);
    for (uint32_t i = 0; i <= last; ++i)
        vsir_add_block(program, b.function);
    vsir_end_with_switch(&b, vsir_build(&b, VSIR_OP_ATOMIC, VSIR_U32, 0, WORDS(0, vsir_u32(program, 1))), count);
    b.function->blocks.items[0].successors[0] = last;
    for (b.block = 1; b.block <= count; ++b.block)
    {
        b.function->blocks.items[0].successors[b.block] = b.block;
        b.function->blocks.items[0].case_values[b.block - 1] = b.block * 2ull;
        vsir_end_with_jump(&b, join);
    }
    vsir_end_with_jump(&b, last);

    b.block = last;
    for (uint32_t i = 0; i < count; ++i)
    {
        const vsir_id values[] = {vsir_u32(program, i), vsir_u32(program, i + 1)};
        const struct vsir_instruction *phi = vsir_get(program, vsir_build_phi(&b, VSIR_U32, 2));

        memcpy(phi->operands, values, sizeof(values));
        vsir_phi_blocks(phi)[0] = 0;
        vsir_phi_blocks(phi)[1] = join;
    }
    vsir_end_with_return(&b);
    vsir_lower_switches(program, b.function);
    vsir_ssa_to_temps(program, b.function);
    *(uint32_t *)instruction_count = program->instructions.count;
}

static void test_switch_to_phis(void)
{
    struct shader_context context;
    uint32_t instruction_count = 0;

    context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 1 << 20);
    CHECK_EQ(context_run(&context, switch_to_phis, &instruction_count), VKD3D_OK);
    context_finish(&context, NULL);
    CHECK_MSG(instruction_count < 10000, "%" PRIu32 " instructions for 1000 cases and phis", instruction_count);
}

struct discard_job
{
    uint32_t loop_count, written_depth;
};

/* The back end writes a selection round a discard, which is in no tree. */
static void discard_in_nest(struct shader_context *context, void *data)
{
    struct discard_job *job = data;
    struct vsir_program *program = wave_create_program(context);
    struct vsir_builder b = {program, &program->functions[0], 0};
    const uint32_t count = 2 + 2 * job->loop_count;

    program->stage = VSIR_STAGE_PIXEL;
    for (; b.block < count; ++b.block)
    {
        vsir_id value, condition;

        vsir_add_block(program, b.function);
        value = vsir_build(&b, VSIR_OP_LOAD, VSIR_U32, WAVE_HISTORY, NULL, 0);
        condition = vsir_build2(&b, VSIR_OP_IEQ, VSIR_BOOL, value, value);
        vsir_build(&b, VSIR_OP_DISCARD, VSIR_VOID, 0, WORDS(condition));
        if (b.block == count - 1)
            vsir_end_with_return(&b);
        else if (b.block < count / 2)
            vsir_end_with_jump(&b, b.block + 1);
        else
            vsir_end_with_branch(&b, condition, b.block + 1, count - 1 - b.block);
    }
    vsir_run_pipeline(program, NULL, true);
    job->written_depth = spirv_depth(program->arena, write_spirv(program));
}

static void test_depth_of_discard(void)
{
    for (uint32_t count = VSIR_MAX_NESTING - 1; count <= VSIR_MAX_NESTING; ++count)
    {
        const bool fits = count < VSIR_MAX_NESTING;
        struct discard_job job = {.loop_count = count};
        struct shader_context context;
        char *messages;

        context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 1 << 20);
        CHECK_EQ(context_run(&context, discard_in_nest, &job), fits ? VKD3D_OK : VKD3D_ERROR_NOT_IMPLEMENTED);
        context_finish(&context, &messages);
        if (fits)
            CHECK_EQ(job.written_depth, VSIR_MAX_NESTING);
        else
            CHECK_CONTAINS(messages, "nested more than 1023 deep");
        free(messages);
    }
}

/* Each loop retries an atomic on its own word, or on one word that it then releases. None belongs inside another. */
static void run_row_of_waits(struct shader_context *context, void *data)
{
    const uint32_t literal = vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_COMPARE_EXCHANGE);
    struct vsir_program *program = wave_create_program(context);
    struct vsir_builder b = {program, &program->functions[0], vsir_add_block(program, &program->functions[0])};
    const vsir_id zero = vsir_u32(program, 0), one = vsir_u32(program, 1);
    const bool releases = *(const bool *)data;

    for (uint32_t i = 0; i < 10000; ++i)
    {
        const uint32_t header = vsir_add_block(program, b.function), after = vsir_add_block(program, b.function);
        const vsir_id word = releases ? zero : vsir_u32(program, i);
        vsir_id old;

        vsir_end_with_jump(&b, header);
        b.block = header;
        old = vsir_build(&b, VSIR_OP_ATOMIC, VSIR_U32, literal, WORDS(word, one, zero));
        vsir_end_with_branch(&b, vsir_build2(&b, VSIR_OP_IEQ, VSIR_BOOL, old, zero), after, header);
        b.block = after;
        if (releases)
            vsir_build(&b, VSIR_OP_STORE, VSIR_VOID, WAVE_SHARED, WORDS(word, zero));
    }
    vsir_end_with_return(&b);
    vsir_run_pipeline(program, NULL, true);
    CHECK_EQ(spirv_depth(program->arena, write_spirv(program)), releases ? 2 : 1);
}

static void test_row_of_waits(bool releases)
{
    struct shader_context context;

    context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 1 << 20);
    CHECK_EQ(context_run(&context, run_row_of_waits, &releases), VKD3D_OK);
    context_finish(&context, NULL);
}

/* A module of over a million words is put together in place. */
static void run_large_module(struct shader_context *context, void *data)
{
    struct vsir_program *program = wave_create_program(context);
    struct vsir_builder b = {program, &program->functions[0], vsir_add_block(program, &program->functions[0])};
    vsir_id value = vsir_build(&b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_LANE_INDEX, NULL, 0);
    struct wave_history expected;
    struct spirv_words words;
    struct spirv_run actual;

    (void)data;
    for (uint32_t i = 0; i < 220000; ++i)
        value = vsir_build_u32_op_constant(&b, i % 2 ? VSIR_OP_IADD : VSIR_OP_XOR, value, 1 + i % 1000);
    vsir_build(&b, VSIR_OP_STORE, VSIR_VOID, WAVE_HISTORY, WORDS(0, value));
    vsir_end_with_return(&b);
    expected = interpret(program, 2);
    vsir_run_pipeline(program, NULL, false);
    words = write_spirv(program);
    actual = interpret_spirv(program->arena, words, 2);
    CHECK(words.count > 1u << 20);
    CHECK(!actual.fault && !memcmp(&actual.history, &expected, sizeof(expected)));
}

static void test_large_module(void)
{
    struct shader_context context;

    context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 1 << 20);
    CHECK_EQ(context_run(&context, run_large_module, NULL), VKD3D_OK);
    context_finish(&context, NULL);
}

static void *run_thread(void *data)
{
    struct shader_context context;
    struct job *job = data;

    context_init(&context, NULL, VKD3D_SHADER_LOG_ERROR, 1 << 20);
    job->result = context_run(&context, translate, job);
    context_finish(&context, &job->messages);
    return NULL;
}

static struct job run(family successors, uint32_t block_count)
{
    struct job job = {.successors = successors, .block_count = block_count};
    pthread_attr_t attributes;
    pthread_t thread;

    REQUIRE(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, STACK_SIZE));
    REQUIRE(!pthread_create(&thread, &attributes, run_thread, &job) && !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
    return job;
}

int main(void)
{
    static const family shallow[] = {exits, joins, nested_selections, breaks, many_entries, NULL};
    struct job job;

    for (size_t i = 0; i < ARRAY_SIZE(shallow); ++i)
    {
        job = run(shallow[i], 30000);
        CHECK_MSG(job.result == VKD3D_OK, "family %zu: %s", i, job.messages);
        CHECK_MSG(job.depth <= 48, "family %zu is %" PRIu32 " deep", i, job.depth);
        CHECK_EQ(job.blocks_in_tree, 30000);
        free(job.messages);
    }

    for (int i = 0; i < 2; ++i)
    {
        job = run(i ? guarded_loops : while_loops, 2 + 2 * 1020);
        CHECK_MSG(job.result == VKD3D_OK, "%s", job.messages);
        CHECK_EQ(job.blocks_in_tree, 2 + 2 * 1020);
        free(job.messages);
    }
    /* The innermost loop's test is a conditional break, and so no construct. */
    job = run(nested_loops, 2 + 2 * VSIR_MAX_NESTING);
    CHECK_MSG(job.result == VKD3D_OK, "%s", job.messages);
    CHECK_EQ(job.written_depth, VSIR_MAX_NESTING);
    free(job.messages);
    job = run(nested_loops, 2 + 2 * (VSIR_MAX_NESTING + 1));
    CHECK_EQ(job.result, VKD3D_ERROR_NOT_IMPLEMENTED);
    CHECK_CONTAINS(job.messages, "Loops are nested 1024 deep");
    free(job.messages);
    test_depth_of_discard();
    test_switch_to_phis();
    test_row_of_waits(false);
    test_row_of_waits(true);
    test_large_module();
    return check_finish();
}
