/* For games that pass data through a UAV between the threads of a group, and wait with a barrier that covers only group
 * memory. Each barrier that waits is made to cover UAVs too: always, or if the shader has a fence for UAVs anywhere. */
#include "lower/support.h"
#include "vsir/usage.h"

static bool prepare(struct vsir_job *job)
{
    return target_has_quirk(job->target, QUIRK_UAV_BARRIERS) || vsir_has_uav_fence(job->program);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_instruction *barrier = vsir_get(job->program, id);

    if ((barrier->literal & VSIR_BARRIER_SYNC) && !(barrier->literal & VSIR_BARRIER_UAV))
        barrier->literal |= VSIR_BARRIER_UAV_GROUP;
}

const struct vsir_pass lower_widen_barriers = {.name = "widen-barriers",
        .quirks = QUIRK_UAV_BARRIERS | QUIRK_UAV_BARRIERS_IF_FENCED,
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_BARRIER)};
