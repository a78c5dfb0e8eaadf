/* For games that sample the last levels of a cube, which they never wrote. An explicit level stops at the one of 8x8.
 */
#include "lower/support.h"

/* In a full chain, those of 8x8, 4x4, 2x2 and 1x1. */
#define LEVELS_FROM_8X8 4

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction sample = *vsir_get(job->program, id);
    const vsir_id handle = sample.operands[VSIR_IMAGE_RESOURCE], level = vsir_operand(&sample, VSIR_IMAGE_LEVEL);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id last;

    if (!level || !vsir_resource_shapes[vsir_resource_of(job->program, handle)->kind].cube)
        return;
    last = vsir_build1(b, VSIR_OP_IMAGE_LEVELS, VSIR_U32, handle);
    last = vsir_build_u32_op_constant(b, VSIR_OP_ISUB, last, LEVELS_FROM_8X8);
    last = vsir_build1(b, VSIR_OP_STOF, VSIR_F32, last);
    sample.operands[VSIR_IMAGE_LEVEL] = vsir_build2(b, VSIR_OP_FMIN, VSIR_F32, level, last);
}

const struct vsir_pass lower_cube_levels = {
        .name = "cube-levels", .quirks = QUIRK_SKIP_SMALL_CUBE_LEVELS, .visit = visit, .ops = VSIR_OPS(VSIR_OP_SAMPLE)};
