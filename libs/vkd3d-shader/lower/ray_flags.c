/* Drops the flag that forces opacity micromaps to two states, where rays meet no micromaps. It means nothing there,
 * but SPIR-V allows it only with a capability that the device may lack. */
#include "lower/support.h"

#define FORCE_TWO_STATE_MICROMAPS 0x400u

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction ray = *vsir_get(job->program, id);
    const struct target *target = job->target;
    /* They follow the scene, which follows any query or hit object. */
    vsir_id *flags = &ray.operands[ray.op == VSIR_OP_TRACE_RAY ? 1 : 2];

    if (ray.op == VSIR_OP_QUERY_START ? target->queries_meet_micromaps : target->rays_meet_micromaps)
        return;
    *flags = vsir_build_u32_op_constant(&job->cursor.b, VSIR_OP_AND, *flags, ~FORCE_TWO_STATE_MICROMAPS);
}

const struct vsir_pass lower_ray_flags = {.name = "ray-flags",
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_TRACE_RAY, VSIR_OP_QUERY_START, VSIR_OP_HIT_TRACE)};
