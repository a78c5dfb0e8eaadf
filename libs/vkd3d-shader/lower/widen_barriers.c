/* For games that pass data through a UAV between the threads of a group, and wait with a barrier that covers only group
 * memory. Each barrier that waits is made to cover UAVs too: always, or if the shader has a fence for UAVs anywhere. */
#include "lower/support.h"

#define UAV_FENCES (VSIR_BARRIER_UAV_DEVICE | VSIR_BARRIER_UAV_GROUP)

static bool has_uav_fence(const struct vsir_program *program)
{
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        if (vsir_get(program, id)->op == VSIR_OP_BARRIER && (vsir_get(program, id)->literal & UAV_FENCES))
            return true;
    }
    return false;
}

static bool prepare(struct vsir_job *job)
{
    if (target_has_quirk(job->target, QUIRK_UAV_BARRIERS))
        return true;
    return target_has_quirk(job->target, QUIRK_UAV_BARRIERS_IF_FENCED) && has_uav_fence(job->program);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_instruction *barrier = vsir_get(job->program, id);

    if ((barrier->literal & VSIR_BARRIER_SYNC) && !(barrier->literal & UAV_FENCES))
        barrier->literal |= VSIR_BARRIER_UAV_GROUP;
}

const struct vsir_pass lower_widen_barriers = {
        .name = "widen-barriers", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_BARRIER)};
