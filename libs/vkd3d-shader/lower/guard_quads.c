/* For games whose compute shaders read lanes of a quad that have branched away, and count on the 0 that NVIDIA's
 * devices give. That goes for a broadcast, and for a coarse derivative, which reads the quad's first lane and a
 * neighbour. */
#include "lower/support.h"

enum quad_lane
{
    QUAD_FIRST,
    QUAD_RIGHT,
    QUAD_BELOW,
};

static vsir_id is_active(struct vsir_job *job, vsir_id active_lanes, vsir_id lane_in_quad)
{
    struct vsir_builder *b = &job->cursor.b;
    vsir_id lane = lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX);

    lane = vsir_build_u32_op_constant(b, VSIR_OP_AND, lane, ~3u);
    lane = vsir_build_u32_op(b, VSIR_OP_OR, lane, lane_in_quad);
    return vsir_build2(b, VSIR_OP_BALLOT_BIT, VSIR_BOOL, active_lanes, lane);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct vsir_instruction read = *vsir_get(program, id);
    const vsir_id value = vsir_clone(&job->cursor, id);
    const vsir_id active_lanes = vsir_build1(b, VSIR_OP_WAVE_BALLOT, U32X4, vsir_constant(program, VSIR_BOOL, true));
    vsir_id is_defined;

    if (read.op == VSIR_OP_QUAD_BROADCAST)
    {
        is_defined = is_active(job, active_lanes, read.operands[1]);
    }
    else
    {
        const enum quad_lane neighbour = read.op == VSIR_OP_DDX_COARSE ? QUAD_RIGHT : QUAD_BELOW;
        const vsir_id has_first = is_active(job, active_lanes, vsir_u32(program, QUAD_FIRST));
        const vsir_id has_neighbour = is_active(job, active_lanes, vsir_u32(program, neighbour));

        is_defined = vsir_build2(b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, has_first, has_neighbour);
    }
    vsir_replace(program, id, vsir_build_select(b, is_defined, value, vsir_constant(program, read.type, 0)));
}

const struct vsir_pass lower_guard_quads = {.name = "guard-quads",
        .stages = GROUP_STAGES,
        .quirks = QUIRK_GUARD_QUADS,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_QUAD_BROADCAST, VSIR_OP_DDX_COARSE, VSIR_OP_DDY_COARSE)};
