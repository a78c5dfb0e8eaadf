/* Direct3D leaves a pixel shader's helper lanes out of wave operations, and Vulkan may let them in, so a helper
 * contributes a neutral value. When only helpers are active they take part after all: otherwise a loop that runs
 * until a lane's value is the wave's first or least would never end for them. */
#include "lower/support.h"
#include "vsir/d3d.h"

/* Whether the lane counts, which holds until the block ends or a lane is discarded. */
struct participation
{
    const struct vsir_function *function;
    uint32_t block;
    vsir_id value;
};

static vsir_id takes_part(struct vsir_job *job)
{
    struct participation *known = job->state;
    struct vsir_builder *b = &job->cursor.b;

    if (!known->value || known->function != b->function || known->block != b->block)
    {
        const vsir_id helper = vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0);
        const vsir_id only_helpers = vsir_build1(b, VSIR_OP_WAVE_ALL, VSIR_BOOL, helper);
        const vsir_id counts = vsir_build2(b, VSIR_OP_LOGICAL_EQ, VSIR_BOOL, helper, only_helpers);

        *known = (struct participation){b->function, b->block, counts};
    }
    return known->value;
}

static vsir_id first_lane(struct vsir_job *job)
{
    const vsir_id lanes = vsir_build1(&job->cursor.b, VSIR_OP_WAVE_BALLOT, U32X4, takes_part(job));

    return vsir_build1(&job->cursor.b, VSIR_OP_BALLOT_FIRST, VSIR_U32, lanes);
}

static vsir_id value_of_first_lane(struct vsir_job *job, vsir_id value)
{
    return vsir_build2(&job->cursor.b, VSIR_OP_WAVE_SHUFFLE, vsir_type_of(job->program, value), value, first_lane(job));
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
    vsir_id counts, first;

    if (operation.op == VSIR_OP_DISCARD)
        ((struct participation *)job->state)->value = 0;
    if (!(operation.flags & VSIR_FLAG_NO_HELPERS))
        return;
    vsir_get(job->program, id)->flags &= (uint8_t)~VSIR_FLAG_NO_HELPERS;

    switch (operation.op)
    {
        case VSIR_OP_WAVE_ELECT:
            first = first_lane(job);
            vsir_rewrite(
                    job->program, id, VSIR_OP_IEQ, 0, WORDS(first, lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX)));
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
    job->state = ARENA_NEW(job->program->arena, struct participation, 1);
    return has_wave_ops && job->program->stage == VSIR_STAGE_PIXEL;
}

const struct vsir_pass lower_helper_lanes = {.name = "helper-lanes",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_DISCARD, VSIR_OP_WAVE_ELECT, VSIR_OP_WAVE_ANY, VSIR_OP_WAVE_ALL, VSIR_OP_WAVE_ALL_EQUAL,
                VSIR_OP_WAVE_BALLOT, VSIR_OP_WAVE_READ_FIRST, VSIR_OP_WAVE_REDUCE, VSIR_OP_WAVE_PREFIX)};
