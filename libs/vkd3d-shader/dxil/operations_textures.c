/* dx.op functions on textures. */
#include "dxil/operations.h"

#define SAMPLED_KINDS ((TEXTURE_KINDS & ~MULTISAMPLED_KINDS) | ONLY_SRV)
#define GATHERED_KINDS (KIND_BIT(TEXTURE_2D) | KIND_BIT(TEXTURE_2D_ARRAY) | CUBE_KINDS | ONLY_SRV)
#define F32X2 VSIR_VECTOR(VSIR_F32, 2)

/* Where a sample's or a gather's arguments are. */
enum
{
    ARGUMENT_COORDINATES = 2,
    ARGUMENT_OFFSETS = 6,
    ARGUMENT_GATHER_CHANNEL = 8,
    ARGUMENT_AFTER_OFFSETS = 9,
};

static const struct vsir_resource_shape *shape_of(const struct dxil_call *c, vsir_id handle)
{
    return &vsir_resource_shapes[vsir_resource_of(c->program, handle)->kind];
}

static vsir_type texel_type(const struct dxil_call *c, vsir_id handle)
{
    return VSIR_VECTOR(vsir_data_scalar(vsir_resource_of(c->program, handle)->data_type), 4);
}

static struct dxil_value texel_result(const struct dxil_call *c, vsir_id access)
{
    return (struct dxil_value){.kind = DXIL_VALUE_RESULT, .scalar = c->result, .id = access, .index = c->b->block};
}

struct dxil_value dxil_load_texel(const struct dxil_call *c, const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const vsir_type type = texel_type(c, operands[VSIR_IMAGE_RESOURCE]);
    const vsir_id access = vsir_build_image_op(c->b, VSIR_OP_IMAGE_LOAD, type, 0, operands);
    struct dxil_value result;
    vsir_id words;

    if (vsir_type_scalar(type) != VSIR_U64)
        return texel_result(c, access);

    /* DXIL sees a 64-bit texel as two words. */
    words = vsir_build_bitcast(c->b, VSIR_VECTOR(VSIR_U32, 2), vsir_build_extract(c->b, access, 0));
    result = dxil_new_aggregate(c->r, 5);
    for (uint32_t i = 0; i < 4; ++i)
        dxil_set_part(c->r, result, i, dxil_from_word(c->r, vsir_build_extract(c->b, words, i % 2), c->result));
    dxil_set_part(c->r, result, 4, (struct dxil_value){.kind = DXIL_VALUE_STATUS, .id = access, .index = c->b->block});
    return result;
}

void dxil_store_texel(const struct dxil_call *c, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT], uint32_t first)
{
    const enum vsir_data_type data_type = vsir_resource_of(c->program, operands[VSIR_IMAGE_RESOURCE])->data_type;
    vsir_id texel[4];

    for (uint32_t i = 0; i < 4; ++i)
        texel[i] = dxil_to_word(c->r, c->arguments[first + i], data_type);
    if (data_type >= VSIR_DATA_UINT64)
        texel[0] = texel[1] = texel[2] = texel[3] =
                vsir_build_bitcast(c->b, VSIR_U64, vsir_build_vector(c->b, texel, 2));
    operands[VSIR_IMAGE_VALUE] = vsir_build_vector(c->b, texel, 4);
    vsir_build_image_op(c->b, VSIR_OP_IMAGE_STORE, VSIR_VOID, 0, operands);
}

struct dxil_value dxil_op_texture_load(const struct dxil_call *c)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {dxil_handle_argument(c, 0, TEXTURE_KINDS & ~CUBE_KINDS)};
    const struct vsir_resource_shape *shape = shape_of(c, operands[0]);
    vsir_id coordinates[3] = {0};

    for (uint32_t i = 0; i < (uint32_t)shape->dimensions + shape->arrayed; ++i)
    {
        coordinates[i] = dxil_index_argument(c, 2 + i);
        if (i < shape->dimensions)
            coordinates[i] = vsir_build_u32_op(c->b, VSIR_OP_IADD, coordinates[i],
                    vsir_d3d_signed_bits(c->b, dxil_index_argument(c, 5 + i), VSIR_D3D_OFFSET_BITS));
    }
    operands[VSIR_IMAGE_COORDINATES] = vsir_build_vector(c->b, coordinates, shape->dimensions + shape->arrayed);
    if (shape->multisampled)
        operands[VSIR_IMAGE_SAMPLE_INDEX] = dxil_index_argument(c, 1);
    else if (vsir_resource_has_levels(vsir_resource_of(c->program, operands[0])))
        operands[VSIR_IMAGE_LEVEL] = dxil_index_argument(c, 1);
    return dxil_load_texel(c, operands);
}

struct dxil_value dxil_op_texture_store(const struct dxil_call *c)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {dxil_handle_argument(c, 0, TEXTURE_KINDS | ONLY_UAV)};
    const struct vsir_resource_shape *shape = shape_of(c, operands[0]);

    operands[VSIR_IMAGE_COORDINATES] = dxil_vector_argument(c, 1, shape->dimensions + shape->arrayed, VSIR_U32);
    if (shape->multisampled)
        operands[VSIR_IMAGE_SAMPLE_INDEX] = c->count > 9 ? dxil_index_argument(c, 9) : vsir_u32(c->program, 0);
    dxil_store_texel(c, operands, 4);
    return DXIL_NO_RESULT;
}

static bool is_zero_or_undef(const struct dxil_call *c, uint32_t index)
{
    return dxil_argument_is_undef(c, index)
            || ((c->arguments[index]->flags & DXIL_CONSTANT) && !c->arguments[index]->bits);
}

static const struct vsir_resource_shape *start_sample(
        const struct dxil_call *c, uint32_t allowed, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const struct vsir_resource_shape *shape;
    bool has_offset = false;

    operands[VSIR_IMAGE_RESOURCE] = dxil_handle_argument(c, 0, allowed);
    operands[VSIR_IMAGE_SAMPLER] = dxil_handle_argument(c, 1, KIND_BIT(SAMPLER));
    shape = shape_of(c, operands[VSIR_IMAGE_RESOURCE]);
    operands[VSIR_IMAGE_COORDINATES] =
            dxil_vector_argument(c, ARGUMENT_COORDINATES, shape->dimensions + shape->arrayed, VSIR_F32);
    for (uint32_t i = 0; i < shape->dimensions && !shape->cube; ++i)
        has_offset |= !is_zero_or_undef(c, ARGUMENT_OFFSETS + i);
    if (has_offset)
        operands[VSIR_IMAGE_OFFSET] = dxil_vector_argument(c, ARGUMENT_OFFSETS, shape->dimensions, VSIR_U32);
    return shape;
}

struct dxil_value dxil_op_sample(const struct dxil_call *c)
{
    const bool compares = c->data & SAMPLE_COMPARE;
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {0};
    const struct vsir_resource_shape *shape =
            start_sample(c, compares ? SAMPLED_KINDS & ~KIND_BIT(TEXTURE_3D) : SAMPLED_KINDS, operands);
    const vsir_type type = texel_type(c, operands[VSIR_IMAGE_RESOURCE]);
    uint32_t next = ARGUMENT_AFTER_OFFSETS;

    if (compares)
        operands[VSIR_IMAGE_VALUE] = dxil_argument(c, next++, VSIR_F32);
    if (c->data & SAMPLE_BIAS)
        operands[VSIR_IMAGE_BIAS] = dxil_argument(c, next, VSIR_F32);
    if (c->data & SAMPLE_LEVEL)
        operands[VSIR_IMAGE_LEVEL] = dxil_argument(c, next, VSIR_F32);
    if (c->data & SAMPLE_LEVEL_ZERO)
        operands[VSIR_IMAGE_LEVEL] = vsir_constant(c->program, VSIR_F32, 0);
    if (c->data & SAMPLE_GRADIENTS)
    {
        operands[VSIR_IMAGE_DDX] = dxil_vector_argument(c, next, shape->dimensions, VSIR_F32);
        operands[VSIR_IMAGE_DDY] = dxil_vector_argument(c, next + 3, shape->dimensions, VSIR_F32);
    }
    if ((c->data & SAMPLE_CLAMP) && !is_zero_or_undef(c, c->count - 1))
        operands[VSIR_IMAGE_MIN_LEVEL] = dxil_argument(c, c->count - 1, VSIR_F32);
    return texel_result(
            c, vsir_build_image_op(c->b, VSIR_OP_SAMPLE, compares ? vsir_type_scalar(type) : type, 0, operands));
}

static vsir_id gather(const struct dxil_call *c, uint32_t channel, vsir_id reference)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {[VSIR_IMAGE_VALUE] = reference};

    start_sample(c, GATHERED_KINDS, operands);
    return vsir_build_image_op(c->b, VSIR_OP_GATHER, texel_type(c, operands[VSIR_IMAGE_RESOURCE]), channel, operands);
}

struct dxil_value dxil_op_gather(const struct dxil_call *c)
{
    const uint32_t channel = dxil_constant_argument(c, ARGUMENT_GATHER_CHANNEL, 4);

    if (c->count > ARGUMENT_AFTER_OFFSETS)
        return texel_result(c, gather(c, 0, dxil_argument(c, ARGUMENT_AFTER_OFFSETS, VSIR_F32)));
    return texel_result(c, gather(c, channel, 0));
}

/* The view has an integer format of one channel, or of two for 64 bits. */
struct dxil_value dxil_op_gather_raw(const struct dxil_call *c)
{
    const vsir_id low = gather(c, 0, 0);
    struct dxil_value result;
    vsir_id high;

    if (c->result.type != VSIR_U64)
        return texel_result(c, low);
    high = gather(c, 1, 0);
    result = dxil_new_aggregate(c->r, 5);
    for (uint32_t i = 0; i < 4; ++i)
    {
        const vsir_id pair =
                vsir_build_vector(c->b, WORDS(vsir_build_extract(c->b, low, i), vsir_build_extract(c->b, high, i)));

        dxil_set_part(c->r, result, i, dxil_result(c, vsir_build_bitcast(c->b, VSIR_U64, pair)));
    }
    dxil_set_part(c->r, result, 4, (struct dxil_value){.kind = DXIL_VALUE_STATUS, .id = low, .index = c->b->block});
    return result;
}

struct dxil_value dxil_op_calculate_lod(const struct dxil_call *c)
{
    const vsir_id image = dxil_handle_argument(c, 0, SAMPLED_KINDS);
    const vsir_id sampler = dxil_handle_argument(c, 1, KIND_BIT(SAMPLER));
    const vsir_id coordinates = dxil_vector_argument(c, ARGUMENT_COORDINATES, shape_of(c, image)->dimensions, VSIR_F32);
    const vsir_id levels = vsir_build(c->b, VSIR_OP_QUERY_LOD, F32X2, 0, WORDS(image, sampler, coordinates));

    return dxil_result(c, vsir_build_extract(c->b, levels, !dxil_constant_argument(c, 5, 2)));
}

/* Of a texture, or with one argument of the render target. */
static vsir_id sample_count(const struct dxil_call *c)
{
    vsir_id image;

    if (c->count == 1)
        return vsir_build(c->b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_SAMPLE_COUNT, NULL, 0);
    image = dxil_handle_argument(c, 0, TEXTURE_KINDS);
    return shape_of(c, image)->multisampled ? vsir_build1(c->b, VSIR_OP_IMAGE_SAMPLES, VSIR_U32, image)
                                            : vsir_u32(c->program, 1);
}

struct dxil_value dxil_op_sample_position(const struct dxil_call *c)
{
    const vsir_id count = sample_count(c);
    const vsir_id position = vsir_d3d_sample_position(c->b, count, dxil_index_argument(c, c->count - 1));

    return dxil_aggregate_of(c->r, WORDS(vsir_build_extract(c->b, position, 0), vsir_build_extract(c->b, position, 1)));
}
