/* Random graphs whose blocks branch on their own phis must compute the same with junk for each constant that the pass
 * takes to be unused. */
#include "../check.h"
#include "graph.h"
#include "interpreter.h"

#include "lower/lower.h"
#include "pipeline/pipeline.h"
#include "vsir/builder.h"

#define GRAPHS 4000u
#define JUNK 0xbadbad

struct trial
{
    uint64_t seed;
    uint32_t changed_count;
};

/* A predecessor that is named twice must get the same value. */
static void add_constants(struct vsir_program *program, vsir_id id, uint64_t seed)
{
    const struct vsir_instruction phi = *vsir_get(program, id);

    for (uint32_t i = 0; i < phi.operand_count; ++i)
    {
        uint64_t state = seed << 40 | (uint64_t)id << 20 | vsir_phi_blocks(&phi)[i];

        if (next_random(&state, 4))
            phi.operands[i] = vsir_u32(program, next_random(&state, 2));
    }
}

static void branch_on_phis(struct vsir_program *program, uint64_t seed)
{
    struct vsir_builder b = {program, &program->functions[0], 0};

    for (; b.block < b.function->blocks.count; ++b.block)
    {
        struct vsir_block *block = vsir_current_block(&b);

        if (block->terminator != VSIR_TERMINATOR_BRANCH || vsir_get(program, block->first)->op != VSIR_OP_PHI)
            continue;
        /* No lane may come to "unreachable". */
        if (b.function->blocks.items[block->successors[1]].terminator == VSIR_TERMINATOR_UNREACHABLE)
            continue;
        VSIR_FOR_EACH_PHI (id, program, block)
            add_constants(program, id, seed);
        block->condition = vsir_build2(&b, VSIR_OP_IEQ, VSIR_BOOL, block->first, vsir_u32(program, b.block % 2));
    }
}

static void run_trial(struct shader_context *context, void *data)
{
    struct trial *trial = data;
    struct wave_history expected, actual;
    struct vsir_program *program;
    struct pipeline pipeline;
    struct graph graph;

    graph_random(&graph, trial->seed);
    program = graph_build(context, &graph);
    branch_on_phis(program, trial->seed);
    expected = interpret(program, graph.count * 2);

    pipeline_init(&pipeline, program, NULL, false);
    pipeline_run_pass(&pipeline, &lower_unused_constants);
    if (!program->has_op[VSIR_OP_UNDEF])
        return;
    ++trial->changed_count;
    *vsir_get(program, vsir_undef(program, VSIR_U32)) =
            (struct vsir_instruction){.op = VSIR_OP_CONSTANT, .type = VSIR_U32, .bits = JUNK};
    actual = interpret(program, graph.count * 2);
    CHECK_MSG(!memcmp(&actual, &expected, sizeof(actual)), "graph %" PRIu64 " computes something else", trial->seed);
}

int main(void)
{
    struct trial trial = {0};

    for (; trial.seed < GRAPHS; ++trial.seed)
    {
        struct shader_context context;

        context_init(&context, NULL, VKD3D_SHADER_LOG_NONE, 1 << 16);
        CHECK_EQ(context_run(&context, run_trial, &trial), VKD3D_OK);
        context_finish(&context, NULL);
    }
    CHECK_MSG(trial.changed_count > GRAPHS / 10, "only %u graphs have an unused constant", trial.changed_count);
    return check_finish();
}
