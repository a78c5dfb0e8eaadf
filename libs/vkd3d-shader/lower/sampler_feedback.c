/* Writes sampler feedback in the form that vkd3d-proton resolves. The map is an image of 64-bit integers, and the low
 * four bits of its width and height are log2 of a region's. A texel has four bits for each level: its own region was
 * read, and so was the one to the right, the one below, and the one diagonally beyond. Addressing is taken to wrap. */
#include "lower/support.h"

#define BITS_PER_LEVEL 4
/* The last four bits are the caller's. */
#define HIGHEST_LEVEL 14.0
#define REGION_SIZE_MASK 0xf
#define F32_EXPONENT_MASK 0x7f800000u
/* Hardware has eight bits for a fraction of a texel or of a level. Less than that reaches no further. */
#define TEXEL_TOLERANCE (1.0 / 256)
#define LEVEL_TOLERANCE (0.75 / 256)
/* Just under the 16 texels of the widest anisotropic filter. */
#define WIDEST_FILTER 15.5

enum
{
    OPERAND_MAP,
    OPERAND_COORDINATES,
    OPERAND_LEVEL,
    OPERAND_SIZE,
    OPERAND_EXTENT,
};

struct axis
{
    vsir_id position, size, extent, regions_per_texel;
};

static vsir_id number(struct vsir_builder *b, double value)
{
    return vsir_float_constant(b->program, VSIR_F32, value);
}

static vsir_id float_op(struct vsir_builder *b, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    return vsir_build2(b, op, VSIR_F32, x, y);
}

static vsir_id clamp(struct vsir_builder *b, vsir_id x, double least, double most)
{
    return vsir_build(b, VSIR_OP_FCLAMP, VSIR_F32, 0, WORDS(x, number(b, least), number(b, most)));
}

static struct axis read_axis(struct vsir_builder *b, const vsir_id *operands, vsir_id map_size, uint32_t i)
{
    const vsir_id shift =
            vsir_build_u32_op_constant(b, VSIR_OP_AND, vsir_build_extract(b, map_size, i), REGION_SIZE_MASK);
    const vsir_id region = vsir_build_u32_op(b, VSIR_OP_SHL, vsir_u32(b->program, 1), shift);
    const vsir_id texels_per_region = vsir_build1(b, VSIR_OP_UTOF, VSIR_F32, region);
    struct axis axis;

    axis.regions_per_texel = float_op(b, VSIR_OP_FDIV, number(b, 1), texels_per_region);
    axis.position = vsir_build1(b, VSIR_OP_FRACT, VSIR_F32, vsir_build_extract(b, operands[OPERAND_COORDINATES], i));
    axis.size = vsir_build_extract(b, operands[OPERAND_SIZE], i);
    axis.extent = vsir_build_extract(b, operands[OPERAND_EXTENT], i);
    return axis;
}

/* In texels: half the filter's width, once that is rounded up to a power of two. */
static vsir_id filter_radius(struct vsir_builder *b, vsir_id width)
{
    vsir_id bits;

    width = clamp(b, float_op(b, VSIR_OP_FSUB, width, number(b, TEXEL_TOLERANCE)), 0.5, WIDEST_FILTER);
    bits = vsir_build_u32_op_constant(b, VSIR_OP_AND, vsir_build_bitcast(b, VSIR_U32, width), F32_EXPONENT_MASK);
    return vsir_build_bitcast(b, VSIR_F32, bits);
}

/* Gives the first region that the filter touches, and whether it touches the next. */
static vsir_id find_region(struct vsir_builder *b, const struct axis *axis, vsir_id level, vsir_id *reaches_next)
{
    vsir_id size = vsir_build_u32_op(b, VSIR_OP_USHR, axis->size, level), centre, radius, first, last;

    size = vsir_build1(
            b, VSIR_OP_UTOF, VSIR_F32, vsir_build2(b, VSIR_OP_UMAX, VSIR_U32, size, vsir_u32(b->program, 1)));
    centre = float_op(b, VSIR_OP_FMUL, axis->position, float_op(b, VSIR_OP_FMUL, size, axis->regions_per_texel));
    radius = filter_radius(b, float_op(b, VSIR_OP_FMUL, axis->extent, size));
    radius = float_op(b, VSIR_OP_FMUL, radius, axis->regions_per_texel);
    radius = float_op(b, VSIR_OP_FMIN, radius, number(b, 0.5));
    first = float_op(b, VSIR_OP_FSUB, centre, radius);
    first = float_op(b, VSIR_OP_FMAX, first, number(b, 0));
    first = vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, first);
    last = vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, float_op(b, VSIR_OP_FADD, centre, radius));
    *reaches_next = vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, first, last);
    return first;
}

/* Neighbours mostly set the same bits, and then the wave's first lane does so for them all. */
static vsir_id differs_from_first(struct vsir_builder *b, const vsir_id *keys, uint32_t count)
{
    vsir_id differs = vsir_build(b, VSIR_OP_WAVE_ELECT, VSIR_BOOL, 0, NULL, 0);

    for (uint32_t i = 0; i < count; ++i)
    {
        vsir_id first;

        if (!keys[i] || vsir_is_constant(b->program, keys[i]))
            continue;
        first = vsir_build1(b, VSIR_OP_WAVE_READ_FIRST, VSIR_U32, keys[i]);
        differs = vsir_build2(
                b, VSIR_OP_LOGICAL_OR, VSIR_BOOL, differs, vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, keys[i], first));
    }
    return differs;
}

static void mark_level(struct vsir_job *job, vsir_id map, const struct axis axes[2], vsir_id layer, vsir_id level)
{
    /* Lanes of a ray tracing stage may have different shader records, and so different maps. */
    const bool shares_writes = !vsir_stage_is(job->program, RAY_STAGES);
    const vsir_id index = vsir_get(job->program, map)->operands[0];
    struct vsir_builder *b = &job->cursor.b;
    vsir_id texel[3] = {0, 0, layer}, reaches_right, reaches_down, bits, place;
    struct vsir_selection writers = {0};

    texel[0] = find_region(b, &axes[0], level, &reaches_right);
    texel[1] = find_region(b, &axes[1], level, &reaches_down);
    bits = vsir_u32(b->program, 1);
    bits = vsir_build_select(b, reaches_right, vsir_u32(b->program, 3), bits);
    /* The row below repeats the two bits of this one. */
    bits = vsir_build_select(b, reaches_down, vsir_build_u32_op_constant(b, VSIR_OP_IMUL, bits, 5), bits);

    if (shares_writes)
        writers = vsir_begin_if(
                &job->cursor, differs_from_first(b, WORDS(index, texel[0], texel[1], layer, level, bits)));
    bits = vsir_build1(b, VSIR_OP_UCONVERT, VSIR_U64, bits);
    bits = vsir_build2(
            b, VSIR_OP_SHL, VSIR_U64, bits, vsir_build_u32_op_constant(b, VSIR_OP_IMUL, level, BITS_PER_LEVEL));
    place = vsir_build_vector(b, texel, layer ? 3 : 2);
    vsir_build(b, VSIR_OP_IMAGE_ATOMIC, VSIR_U64, VSIR_ATOMIC_OR,
            WORDS(vsir_local_handle(&job->cursor, map), place, bits));
    if (shares_writes)
        vsir_end_if(&job->cursor, writers, 0, 0);
}

static void mark_levels(struct vsir_job *job, vsir_id map, const struct axis axes[2], vsir_id layer, vsir_id level)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id finer = vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, level);
    const vsir_id coarser =
            vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, float_op(b, VSIR_OP_FADD, level, number(b, 1 - LEVEL_TOLERANCE)));
    struct vsir_selection blends;

    mark_level(job, map, axes, layer, finer);
    blends = vsir_begin_if(&job->cursor, vsir_build2(b, VSIR_OP_INE, VSIR_BOOL, finer, coarser));
    mark_level(job, map, axes, layer, coarser);
    vsir_end_if(&job->cursor, blends, 0, 0);
}

static vsir_id layer_of(struct vsir_builder *b, vsir_id coordinates)
{
    const vsir_id layer = vsir_build1(b, VSIR_OP_ROUND_EVEN, VSIR_F32, vsir_build_extract(b, coordinates, 2));

    return vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, clamp(b, layer, 0, UINT16_MAX));
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const vsir_id *operands = vsir_get(job->program, id)->operands;
    const vsir_id map = operands[OPERAND_MAP];
    const uint32_t count = vsir_resource_coordinates(vsir_resource_of(job->program, map));
    struct vsir_builder *b = &job->cursor.b;
    const bool is_pixel = job->program->stage == VSIR_STAGE_PIXEL;
    struct vsir_selection real_lanes = {0};
    vsir_id map_size, level, layer;
    struct axis axes[2];

    if (!job->target->has_feedback_maps)
        fail_unsupported(job->program->context, TARGET_ERROR_INEXPRESSIBLE,
                "The shader writes sampler feedback, for which this interface has no form of map.");
    vsir_resource_of(job->program, map)->flags |= VSIR_RESOURCE_ATOMIC64 | VSIR_RESOURCE_MEASURED;
    map_size = vsir_build1(b, VSIR_OP_IMAGE_SIZE, VSIR_VECTOR(VSIR_U32, count), vsir_local_handle(&job->cursor, map));
    for (uint32_t i = 0; i < 2; ++i)
        axes[i] = read_axis(b, operands, map_size, i);
    layer = count > 2 ? layer_of(b, operands[OPERAND_COORDINATES]) : 0;
    level = clamp(b, operands[OPERAND_LEVEL], 0, HIGHEST_LEVEL);

    /* A helper lane writes nothing, so it must not be the first. */
    if (is_pixel)
    {
        const vsir_id is_helper = vsir_build(b, VSIR_OP_IS_HELPER, VSIR_BOOL, 0, NULL, 0);

        real_lanes = vsir_begin_if(&job->cursor, vsir_build1(b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, is_helper));
    }
    mark_levels(job, map, axes, layer, level);
    if (is_pixel)
        vsir_end_if(&job->cursor, real_lanes, 0, 0);
    vsir_remove(&job->cursor);
}

const struct vsir_pass lower_sampler_feedback = {
        .name = "sampler-feedback", .visit = visit, .ops = VSIR_OPS(VSIR_OP_WRITE_FEEDBACK)};
