/* Turns a shuffle within the reader's quad into a quad operation, and a shuffle of a constant into that constant.
 * FidelityFX's downsampler has dozens of both, and Turnip makes a loop of each shuffle.
 *
 * Only in compute shaders: a pixel shader's quad operations keep helper lanes running, and other stages may lack them.
 */
#include "lower/lane_patterns.h"
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const vsir_id value = vsir_get(program, id)->operands[0];
    const struct lane_pattern lane = lane_pattern_of(program, vsir_get(program, id)->operands[1]);

    if (vsir_is_constant(program, value))
        vsir_replace(program, id, value);
    else if (lane.relation == LANE_OF_QUAD)
        vsir_rewrite(program, id, VSIR_OP_QUAD_BROADCAST, 0, WORDS(value, vsir_u32(program, lane.constant)));
    else if (lane.relation == LANE_BUTTERFLY && lane.constant && lane.constant <= LAST_OF_QUAD)
        vsir_rewrite(program, id, VSIR_OP_QUAD_SWAP, 0, WORDS(value, vsir_u32(program, lane.constant - 1)));
}

const struct vsir_pass lower_quad_shuffles = {
        .name = "quad-shuffles", .stages = STAGE_BIT(COMPUTE), .visit = visit, .ops = VSIR_OPS(VSIR_OP_WAVE_SHUFFLE)};
