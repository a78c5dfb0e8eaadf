/* Direct3D leaves a pixel shader's helper lanes out of wave operations, and Vulkan may let them in, so a helper
 * contributes a neutral value. In a loop they take part after all when only helpers are active: otherwise one that
 * runs until a lane's value is the wave's first or least would never end for them. */
#include "lower/flow.h"
#include "lower/support.h"
#include "vsir/d3d.h"

/* Whether the lane counts, which holds until the block ends or a lane is discarded. */
struct participation
{
    uint32_t block;
    vsir_id value;
    const struct vsir_loop_forest *forest;
};

static bool may_be_in_loop(const struct vsir_job *job)
{
    const struct vsir_loop_forest *forest = ((const struct participation *)job->state)->forest;

    return forest->irreducible || forest->innermost[job->cursor.first_piece];
}

static vsir_id takes_part(struct vsir_job *job)
{
    struct participation *known = job->state;
    struct vsir_builder *b = &job->cursor.b;

    if (!known->value || known->block != b->block)
    {
        const vsir_id helper = vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0);

        known->block = b->block;
        if (may_be_in_loop(job))
            known->value = vsir_build2(
                    b, VSIR_OP_LOGICAL_EQ, VSIR_BOOL, helper, vsir_build1(b, VSIR_OP_WAVE_ALL, VSIR_BOOL, helper));
        else
            known->value = vsir_build1(b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, helper);
    }
    return known->value;
}

static vsir_id first_lane(struct vsir_job *job)
{
    const vsir_id lanes = vsir_build1(&job->cursor.b, VSIR_OP_WAVE_BALLOT, U32X4, takes_part(job));

    return vsir_build1(&job->cursor.b, VSIR_OP_BALLOT_FIRST, VSIR_U32, lanes);
}

/* Zero if no lane takes part. */
static vsir_id value_of_first_lane(struct vsir_job *job, vsir_id value)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_type type = vsir_type_of(job->program, value);
    const vsir_id first = vsir_build2(b, VSIR_OP_WAVE_SHUFFLE, type, value, first_lane(job));
    vsir_id has_first;

    if (may_be_in_loop(job))
        return first;
    has_first = vsir_build1(b, VSIR_OP_WAVE_ANY, VSIR_BOOL, takes_part(job));
    return vsir_build_select(b, has_first, first, vsir_constant(job->program, type, 0));
}

static void elect(struct vsir_job *job, vsir_id id)
{
    const vsir_id first = first_lane(job);
    const vsir_id lane = lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX);
    const vsir_id is_first = vsir_build2(&job->cursor.b, VSIR_OP_IEQ, VSIR_BOOL, first, lane);

    vsir_rewrite(job->program, id, VSIR_OP_LOGICAL_AND, 0, WORDS(is_first, takes_part(job)));
}

static vsir_id neutral_operand(struct vsir_job *job, const struct vsir_instruction *operation)
{
    const vsir_type type = vsir_type_of(job->program, operation->operands[0]);

    if (operation->op == VSIR_OP_WAVE_ALL_EQUAL)
        return vsir_build1(
                &job->cursor.b, VSIR_OP_WAVE_READ_FIRST, type, value_of_first_lane(job, operation->operands[0]));
    if (operation->op == VSIR_OP_WAVE_REDUCE || operation->op == VSIR_OP_WAVE_PREFIX)
        return vsir_d3d_wave_identity(job->program, operation->literal, type);
    return vsir_constant(job->program, VSIR_BOOL, operation->op == VSIR_OP_WAVE_ALL);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction operation = *vsir_get(job->program, id);
    vsir_id counts;

    if (operation.op == VSIR_OP_DISCARD)
        ((struct participation *)job->state)->value = 0;
    if (!(operation.flags & VSIR_FLAG_NO_HELPERS))
        return;
    vsir_get(job->program, id)->flags &= (uint8_t)~VSIR_FLAG_NO_HELPERS;

    switch (operation.op)
    {
        case VSIR_OP_WAVE_ELECT:
            elect(job, id);
            break;
        case VSIR_OP_WAVE_READ_FIRST:
            /* The broadcast stays, to tell the driver that the result is uniform. */
            operation.operands[0] = value_of_first_lane(job, operation.operands[0]);
            break;
        default:
            counts = takes_part(job);
            operation.operands[0] =
                    vsir_build_select(&job->cursor.b, counts, operation.operands[0], neutral_operand(job, &operation));
            break;
    }
}

static bool prepare(struct vsir_job *job)
{
    const bool *has_op = job->program->has_op;
    bool has_wave_ops = false;

    for (const uint8_t *op = lower_helper_lanes.ops; *op; ++op)
        has_wave_ops |= *op != VSIR_OP_DISCARD && has_op[*op];
    if (!has_wave_ops)
        return false;

    struct participation *state = ARENA_NEW(job->program->arena, struct participation, 1);

    ASSERT(job->program->function_count == 1);
    state->forest = &flow_graph_of(job, 0)->forest;
    job->state = state;
    return true;
}

const struct vsir_pass lower_helper_lanes = {.name = "helper-lanes",
        .stages = STAGE_BIT(PIXEL),
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_DISCARD, VSIR_OP_WAVE_ELECT, VSIR_OP_WAVE_ANY, VSIR_OP_WAVE_ALL, VSIR_OP_WAVE_ALL_EQUAL,
                VSIR_OP_WAVE_BALLOT, VSIR_OP_WAVE_READ_FIRST, VSIR_OP_WAVE_REDUCE, VSIR_OP_WAVE_PREFIX)};
