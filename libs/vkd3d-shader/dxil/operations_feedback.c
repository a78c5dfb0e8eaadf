/* dx.op functions that write sampler feedback. They work out which level a sample would read, and how widely. */
#include "dxil/operations.h"

#define PLANAR_KINDS (KIND_BIT(TEXTURE_2D) | KIND_BIT(TEXTURE_2D_ARRAY))
#define F32X2 VSIR_VECTOR(VSIR_F32, 2)

enum
{
    ARGUMENT_MAP,
    ARGUMENT_IMAGE,
    ARGUMENT_SAMPLER,
    ARGUMENT_COORDINATES,
    /* The bias, the level or the gradients. */
    ARGUMENT_DETAIL = 7,
    ARGUMENT_DDY = 10,
};

struct footprint
{
    vsir_id level, extent[2];
};

static vsir_id float_op(const struct dxil_call *c, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    return y ? vsir_build2(c->b, op, VSIR_F32, x, y) : vsir_build1(c->b, op, VSIR_F32, x);
}

/* A bias scales the derivatives. Scaling the coordinates instead lets the sampler's own limits and filter count, so
 * long as the whole quad scales alike. */
static struct footprint measure_by_derivatives(const struct dxil_call *c, vsir_id image)
{
    const vsir_id sampler = dxil_handle_argument(c, ARGUMENT_SAMPLER, KIND_BIT(SAMPLER));
    struct footprint footprint;
    vsir_id coordinates[2], scale = 0, levels;

    if (c->data & SAMPLE_BIAS)
    {
        scale = float_op(c, VSIR_OP_EXP2, dxil_argument(c, ARGUMENT_DETAIL, VSIR_F32), 0);
        scale = float_op(c, VSIR_OP_QUAD_BROADCAST, scale, vsir_u32(c->program, 0));
    }
    for (uint32_t i = 0; i < 2; ++i)
    {
        vsir_id across, down;

        coordinates[i] = dxil_argument(c, ARGUMENT_COORDINATES + i, VSIR_F32);
        if (scale)
            coordinates[i] = float_op(c, VSIR_OP_FMUL, coordinates[i], scale);
        across = float_op(c, VSIR_OP_FABS, float_op(c, VSIR_OP_DDX_COARSE, coordinates[i], 0), 0);
        down = float_op(c, VSIR_OP_FABS, float_op(c, VSIR_OP_DDY_COARSE, coordinates[i], 0), 0);
        footprint.extent[i] = float_op(c, VSIR_OP_FMAX, across, down);
    }
    levels = vsir_build(
            c->b, VSIR_OP_QUERY_LOD, F32X2, 0, WORDS(image, sampler, vsir_build_vector(c->b, coordinates, 2)));
    footprint.level = vsir_build_extract(c->b, levels, 0);
    return footprint;
}

static vsir_id squared_texels(const struct dxil_call *c, uint32_t gradient, const vsir_id size[2])
{
    vsir_id texels[2], vector;

    for (uint32_t i = 0; i < 2; ++i)
    {
        const vsir_id extent = vsir_build1(c->b, VSIR_OP_UTOF, VSIR_F32, size[i]);

        texels[i] = float_op(c, VSIR_OP_FMUL, dxil_argument(c, gradient + i, VSIR_F32), extent);
    }
    vector = vsir_build_vector(c->b, texels, 2);
    return float_op(c, VSIR_OP_DOT, vector, vector);
}

static vsir_id level_of_gradients(const struct dxil_call *c, const vsir_id size[2])
{
    const vsir_id across = squared_texels(c, ARGUMENT_DETAIL, size);
    const vsir_id longer = float_op(c, VSIR_OP_FMAX, across, squared_texels(c, ARGUMENT_DDY, size));
    const vsir_id doubled = float_op(c, VSIR_OP_LOG2, longer, 0);

    return float_op(c, VSIR_OP_FMUL, doubled, vsir_float_constant(c->program, VSIR_F32, 0.5));
}

/* Vulkan tells what a sampler does only for implicit derivatives, so these count as trilinear. */
static struct footprint measure_by_arguments(const struct dxil_call *c, vsir_id image, const vsir_id size[2])
{
    const vsir_id zero = vsir_float_constant(c->program, VSIR_F32, 0.0);
    const vsir_id level =
            c->data & SAMPLE_LEVEL ? dxil_argument(c, ARGUMENT_DETAIL, VSIR_F32) : level_of_gradients(c, size);
    vsir_id last = vsir_build1(c->b, VSIR_OP_IMAGE_LEVELS, VSIR_U32, image);

    last = vsir_build1(c->b, VSIR_OP_STOF, VSIR_F32, vsir_build_u32_op_constant(c->b, VSIR_OP_ISUB, last, 1));
    return (struct footprint){float_op(c, VSIR_OP_FMIN, float_op(c, VSIR_OP_FMAX, level, zero), last), {zero, zero}};
}

struct dxil_value dxil_op_feedback(const struct dxil_call *c)
{
    const vsir_id map = dxil_handle_argument(c, ARGUMENT_MAP, PLANAR_KINDS | ONLY_UAV);
    const vsir_id image = dxil_handle_argument(c, ARGUMENT_IMAGE, PLANAR_KINDS | ONLY_SRV);
    const uint32_t count = vsir_resource_coordinates(vsir_resource_of(c->program, map));
    const vsir_type size_type = VSIR_VECTOR(VSIR_U32, vsir_resource_coordinates(vsir_resource_of(c->program, image)));
    const vsir_id whole_size = vsir_build2(c->b, VSIR_OP_IMAGE_SIZE, size_type, image, vsir_u32(c->program, 0));
    vsir_id size[2], operands[5] = {map};
    struct footprint footprint;

    if (!(vsir_resource_of(c->program, map)->flags & VSIR_RESOURCE_FEEDBACK))
        dxil_fail_argument(c, ARGUMENT_MAP, "a feedback texture");
    for (uint32_t i = 0; i < 2; ++i)
        size[i] = vsir_build_extract(c->b, whole_size, i);
    footprint = c->data & (SAMPLE_LEVEL | SAMPLE_GRADIENTS) ? measure_by_arguments(c, image, size)
                                                            : measure_by_derivatives(c, image);
    if ((c->data & SAMPLE_CLAMP) && !dxil_argument_is_undef(c, c->count - 1))
        footprint.level = float_op(c, VSIR_OP_FMAX, footprint.level, dxil_argument(c, c->count - 1, VSIR_F32));

    operands[1] = dxil_vector_argument(c, ARGUMENT_COORDINATES, count, VSIR_F32);
    operands[2] = footprint.level;
    operands[3] = vsir_build_vector(c->b, size, 2);
    operands[4] = vsir_build_vector(c->b, footprint.extent, 2);
    vsir_build(c->b, VSIR_OP_WRITE_FEEDBACK, VSIR_VOID, 0, operands, ARRAY_SIZE(operands));
    return DXIL_NO_RESULT;
}
