/* Cuts texel offsets to the bits that count in Direct3D: four in a sample, and six in a gather.
 *
 * Unless the target takes a computed offset in a sample, that moves the coordinates instead, by texels of the nearest
 * level. That is exact when one level is sampled. */
#include "lower/gradients.h"
#include "vsir/d3d.h"

#define GATHER_OFFSET_BITS 6

static vsir_id cut_offset(struct vsir_job *job, vsir_id offset, uint32_t bits)
{
    const uint32_t count = vsir_type_components(vsir_type_of(job->program, offset));
    struct vsir_builder *b = &job->cursor.b;
    vsir_id components[3] = {0};
    bool is_changed = false;

    for (uint32_t i = 0; i < count; ++i)
    {
        const vsir_id component = vsir_build_extract(b, offset, i);

        components[i] = vsir_d3d_signed_bits(b, component, bits);
        is_changed |= components[i] != component;
    }
    return is_changed ? vsir_build_vector(b, components, count) : offset;
}

static vsir_id implicit_level(struct vsir_job *job, const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const vsir_id image = operands[VSIR_IMAGE_RESOURCE], bias = operands[VSIR_IMAGE_BIAS];
    const uint32_t dimensions = vsir_resource_shapes[vsir_resource_of(job->program, image)->kind].dimensions;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id coordinates[3] = {0}, place, levels;

    for (uint32_t i = 0; i < dimensions; ++i)
        coordinates[i] = vsir_build_extract(b, operands[VSIR_IMAGE_COORDINATES], i);
    place = vsir_build_vector(b, coordinates, dimensions);
    levels = vsir_build(b, VSIR_OP_QUERY_LOD, F32X2, 0, WORDS(image, operands[VSIR_IMAGE_SAMPLER], place));
    if (!bias)
        return vsir_build_extract(b, levels, 0);
    /* A bias is added before the level is clamped. */
    return vsir_build2(b, VSIR_OP_FADD, VSIR_F32, vsir_build_extract(b, levels, 1), bias);
}

static vsir_id nearest_level(struct vsir_job *job, const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    struct vsir_builder *b = &job->cursor.b;
    vsir_id level = operands[VSIR_IMAGE_LEVEL];

    if (!level)
        level = operands[VSIR_IMAGE_DDX] ? lower_level_of_gradients(job, operands) : implicit_level(job, operands);
    if (operands[VSIR_IMAGE_MIN_LEVEL])
        level = vsir_build2(b, VSIR_OP_FMAX, VSIR_F32, level, operands[VSIR_IMAGE_MIN_LEVEL]);
    level = lower_clamp_level(job, operands[VSIR_IMAGE_RESOURCE], level);
    return vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, vsir_build1(b, VSIR_OP_ROUND_EVEN, VSIR_F32, level));
}

static void move_coordinates(struct vsir_job *job, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const vsir_id image = operands[VSIR_IMAGE_RESOURCE];
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[vsir_resource_of(job->program, image)->kind];
    const uint32_t count = (uint32_t)shape->dimensions + shape->arrayed;
    const vsir_id size = lower_image_size(job, image, nearest_level(job, operands));
    struct vsir_builder *b = &job->cursor.b;
    vsir_id coordinates[4] = {0};

    /* The lanes of a quad may move by different amounts, which must not change the level. */
    if (!operands[VSIR_IMAGE_LEVEL] && !operands[VSIR_IMAGE_DDX])
        lower_add_gradients(job, operands, lower_derivative);
    for (uint32_t i = 0; i < count; ++i)
        coordinates[i] = vsir_build_extract(b, operands[VSIR_IMAGE_COORDINATES], i);
    for (uint32_t i = 0; i < shape->dimensions; ++i)
    {
        const vsir_id offset = vsir_build_extract(b, operands[VSIR_IMAGE_OFFSET], i);
        const vsir_id texels = vsir_build1(b, VSIR_OP_STOF, VSIR_F32, offset);
        const vsir_id extent = vsir_build1(b, VSIR_OP_UTOF, VSIR_F32, vsir_build_extract(b, size, i));
        const vsir_id step = vsir_build2(b, VSIR_OP_FDIV, VSIR_F32, texels, extent);

        coordinates[i] = vsir_build2(b, VSIR_OP_FADD, VSIR_F32, coordinates[i], step);
    }
    operands[VSIR_IMAGE_COORDINATES] = vsir_build_vector(b, coordinates, count);
    operands[VSIR_IMAGE_OFFSET] = 0;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction access = *vsir_get(job->program, id);
    const uint32_t bits = access.op == VSIR_OP_GATHER ? GATHER_OFFSET_BITS : VSIR_D3D_OFFSET_BITS;
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT];

    if (!vsir_operand(&access, VSIR_IMAGE_OFFSET))
        return;
    access.operands[VSIR_IMAGE_OFFSET] = cut_offset(job, access.operands[VSIR_IMAGE_OFFSET], bits);
    if (access.op == VSIR_OP_GATHER || vsir_is_global(job->program, access.operands[VSIR_IMAGE_OFFSET]))
        return;
    if (job->target->takes_computed_offsets)
        return;
    lower_image_operands(job->program, id, operands);
    move_coordinates(job, operands);
    vsir_rewrite(job->program, id, VSIR_OP_SAMPLE, 0, operands, VSIR_IMAGE_OPERAND_COUNT);
}

static bool prepare(struct vsir_job *job)
{
    return job->program->properties.flags & VSIR_PROGRAM_TEXEL_OFFSETS;
}

const struct vsir_pass lower_texel_offsets = {
        .name = "texel-offsets", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_SAMPLE, VSIR_OP_GATHER)};
