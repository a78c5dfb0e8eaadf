#include "lower/gradients.h"

#include <float.h>

static const struct vsir_resource_shape *shape_of(const struct vsir_job *job, vsir_id image)
{
    return &vsir_resource_shapes[vsir_resource_of(job->program, image)->kind];
}

vsir_id lower_derivative(struct vsir_job *job, enum vsir_opcode op, vsir_id value)
{
    return vsir_build1(&job->cursor.b, op, VSIR_F32, value);
}

void lower_image_operands(const struct vsir_program *program, vsir_id id, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    for (uint32_t i = 0; i < VSIR_IMAGE_OPERAND_COUNT; ++i)
        operands[i] = vsir_operand(vsir_get(program, id), i);
}

void lower_add_gradients(
        struct vsir_job *job, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT], lower_differentiator *differentiate)
{
    const uint32_t dimensions = shape_of(job, operands[VSIR_IMAGE_RESOURCE])->dimensions;
    const vsir_id bias = operands[VSIR_IMAGE_BIAS];
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id scale = bias ? vsir_build1(b, VSIR_OP_EXP2, VSIR_F32, bias) : 0;
    vsir_id gradients[2][3] = {{0}};

    for (uint32_t i = 0; i < dimensions; ++i)
    {
        const vsir_id coordinate = vsir_build_extract(b, operands[VSIR_IMAGE_COORDINATES], i);

        for (uint32_t axis = 0; axis < 2; ++axis)
        {
            const vsir_id slope = differentiate(job, axis ? VSIR_OP_DDY_COARSE : VSIR_OP_DDX_COARSE, coordinate);

            gradients[axis][i] = scale ? vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, slope, scale) : slope;
        }
    }
    operands[VSIR_IMAGE_DDX] = vsir_build_vector(b, gradients[0], dimensions);
    operands[VSIR_IMAGE_DDY] = vsir_build_vector(b, gradients[1], dimensions);
    operands[VSIR_IMAGE_BIAS] = 0;
}

vsir_id lower_image_size(struct vsir_job *job, vsir_id image, vsir_id level)
{
    const uint32_t count = vsir_resource_size_components(vsir_resource_of(job->program, image));

    return vsir_build2(&job->cursor.b, VSIR_OP_IMAGE_SIZE, VSIR_VECTOR(VSIR_U32, count), image, level);
}

static vsir_id squared_length(struct vsir_builder *b, vsir_id gradient, const vsir_id *extents, uint32_t dimensions)
{
    vsir_id sum = 0;

    for (uint32_t i = 0; i < dimensions; ++i)
    {
        const vsir_id texels = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, vsir_build_extract(b, gradient, i), extents[i]);
        const vsir_id square = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, texels, texels);

        sum = sum ? vsir_build2(b, VSIR_OP_FADD, VSIR_F32, sum, square) : square;
    }
    return sum;
}

vsir_id lower_level_of_gradients(struct vsir_job *job, const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const struct vsir_resource_shape *shape = shape_of(job, operands[VSIR_IMAGE_RESOURCE]);
    const vsir_id size = lower_image_size(job, operands[VSIR_IMAGE_RESOURCE], vsir_u32(job->program, 0));
    struct vsir_builder *b = &job->cursor.b;
    vsir_id extents[3] = {0}, across, down, longest;

    for (uint32_t i = 0; i < shape->dimensions; ++i)
        extents[i] = vsir_build1(b, VSIR_OP_UTOF, VSIR_F32, vsir_build_extract(b, size, shape->cube ? 0 : i));
    across = squared_length(b, operands[VSIR_IMAGE_DDX], extents, shape->dimensions);
    down = squared_length(b, operands[VSIR_IMAGE_DDY], extents, shape->dimensions);
    longest = vsir_build2(b, VSIR_OP_FMAX, VSIR_F32, across, down);
    /* The logarithm of 0 is undefined. */
    longest = vsir_build2(b, VSIR_OP_FMAX, VSIR_F32, longest, vsir_float_constant(job->program, VSIR_F32, FLT_MIN));
    longest = vsir_build1(b, VSIR_OP_LOG2, VSIR_F32, longest);
    return vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, longest, vsir_float_constant(job->program, VSIR_F32, 0.5));
}

vsir_id lower_clamp_level(struct vsir_job *job, vsir_id image, vsir_id level)
{
    struct vsir_builder *b = &job->cursor.b;
    vsir_id last = vsir_build1(b, VSIR_OP_IMAGE_LEVELS, VSIR_U32, image);

    last = vsir_build1(b, VSIR_OP_UTOF, VSIR_F32, vsir_build_u32_op_constant(b, VSIR_OP_ISUB, last, 1));
    return vsir_build(b, VSIR_OP_FCLAMP, VSIR_F32, 0, WORDS(level, vsir_constant(job->program, VSIR_F32, 0), last));
}
