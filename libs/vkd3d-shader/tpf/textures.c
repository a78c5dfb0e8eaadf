/* Loads, stores, samples and queries of textures and typed buffers. */
#include "tpf/reader.h"

/* Each letter names what the source in its place is:
 *   c coordinates   t resource   s sampler   o offset   v value to compare with   l level   b bias
 *   x y gradients   m least level */
static const struct sampling
{
    uint8_t op; /* enum vsir_opcode */
    char sources[TPF_MAX_SOURCES + 1];
} samplings[TPF_OP_COUNT] = {
        [TPF_OP_SAMPLE] = {VSIR_OP_SAMPLE, "cts"},
        [TPF_OP_SAMPLE_B] = {VSIR_OP_SAMPLE, "ctsb"},
        [TPF_OP_SAMPLE_C] = {VSIR_OP_SAMPLE, "ctsv"},
        [TPF_OP_SAMPLE_C_LZ] = {VSIR_OP_SAMPLE, "ctsv"},
        [TPF_OP_SAMPLE_D] = {VSIR_OP_SAMPLE, "ctsxy"},
        [TPF_OP_SAMPLE_L] = {VSIR_OP_SAMPLE, "ctsl"},
        [TPF_OP_SAMPLE_CLAMP_FEEDBACK] = {VSIR_OP_SAMPLE, "ctsm"},
        [TPF_OP_SAMPLE_B_CLAMP_FEEDBACK] = {VSIR_OP_SAMPLE, "ctsbm"},
        [TPF_OP_SAMPLE_C_CLAMP_FEEDBACK] = {VSIR_OP_SAMPLE, "ctsvm"},
        [TPF_OP_SAMPLE_C_LZ_FEEDBACK] = {VSIR_OP_SAMPLE, "ctsv"},
        [TPF_OP_SAMPLE_D_CLAMP_FEEDBACK] = {VSIR_OP_SAMPLE, "ctsxym"},
        [TPF_OP_SAMPLE_L_FEEDBACK] = {VSIR_OP_SAMPLE, "ctsl"},
        [TPF_OP_GATHER4] = {VSIR_OP_GATHER, "cts"},
        [TPF_OP_GATHER4_C] = {VSIR_OP_GATHER, "ctsv"},
        [TPF_OP_GATHER4_PO] = {VSIR_OP_GATHER, "cots"},
        [TPF_OP_GATHER4_PO_C] = {VSIR_OP_GATHER, "cotsv"},
        [TPF_OP_GATHER4_FEEDBACK] = {VSIR_OP_GATHER, "cts"},
        [TPF_OP_GATHER4_C_FEEDBACK] = {VSIR_OP_GATHER, "ctsv"},
        [TPF_OP_GATHER4_PO_FEEDBACK] = {VSIR_OP_GATHER, "cots"},
        [TPF_OP_GATHER4_PO_C_FEEDBACK] = {VSIR_OP_GATHER, "cotsv"},
};

void tpf_require_resource(const struct tpf_reader *r, const struct vsir_resource *resource, bool is_suitable)
{
    if (!is_suitable)
        tpf_fail(r, TPF_ERROR_WRONG_RESOURCE, "It cannot be used on this %s of %s.",
                vsir_resource_kind_name(resource->kind),
                vsir_data_scalar(resource->data_type) == VSIR_F32 ? "floats" : "integers");
}

static vsir_type texel_type(const struct vsir_resource *resource)
{
    return VSIR_VECTOR(vsir_data_scalar(resource->data_type), 4);
}

static bool wants_status(const struct tpf_reader *r)
{
    return tpf_opcodes[r->instruction->opcode].destination_count == 2 && tpf_write_mask(&r->instruction->operands[1]);
}

/* The resource's swizzle chooses from the result. A scalar stands for all four components. */
static void write_texel(struct tpf_reader *r, const struct tpf_operand *resource, vsir_id texel)
{
    const struct tpf_operand *destination = r->instruction->operands;
    const vsir_id status = wants_status(r) ? vsir_add_residency(r->program, vsir_current_block(&r->b), texel) : 0;
    vsir_id components[4] = {0}, results[4] = {0};

    FOR_EACH_COMPONENT (i, tpf_write_mask(destination))
    {
        const uint32_t component = tpf_swizzled(resource, i);

        if (!components[component])
            components[component] = vsir_build_extract(&r->b, texel, component);
        results[i] = components[component];
    }
    tpf_write_floats(r, destination, results);
    if (status)
        tpf_write_scalar(r, destination + 1, status);
}

static void write_swizzled(struct tpf_reader *r, const struct tpf_operand *resource, const vsir_id components[4])
{
    vsir_id results[4];

    for (uint32_t i = 0; i < 4; ++i)
        results[i] = components[tpf_swizzled(resource, i)];
    tpf_write(r, r->instruction->operands, results);
}

static vsir_id immediate_offset(struct tpf_reader *r, uint32_t dimensions)
{
    vsir_id components[3] = {0};

    for (uint32_t i = 0; i < dimensions; ++i)
        components[i] = tpf_u32(r, (uint32_t)tpf_texel_offset(r->instruction, i));
    return vsir_build_vector(&r->b, components, dimensions);
}

static void read_sampling_source(struct tpf_reader *r, char role, const struct tpf_operand *source,
        const struct vsir_resource *resource, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const uint32_t dimensions = vsir_resource_shapes[resource->kind].dimensions;
    vsir_id value;

    switch (role)
    {
        case 'c':
            operands[VSIR_IMAGE_COORDINATES] =
                    tpf_read_vector(r, source, vsir_resource_coordinates(resource), VSIR_F32);
            break;
        case 's':
            operands[VSIR_IMAGE_SAMPLER] = tpf_read_handle(r, source, TPF_REGISTER_SAMPLER);
            break;
        case 'o':
            tpf_require_resource(r, resource, dimensions == 2);
            operands[VSIR_IMAGE_OFFSET] = tpf_read_vector(r, source, 2, VSIR_U32);
            break;
        case 'v':
            tpf_require_resource(r, resource,
                    resource->kind != VSIR_RESOURCE_TEXTURE_3D && vsir_data_scalar(resource->data_type) == VSIR_F32);
            operands[VSIR_IMAGE_VALUE] = tpf_read_scalar(r, source, 0, VSIR_F32);
            break;
        case 'l':
        case 'b':
            operands[role == 'l' ? VSIR_IMAGE_LEVEL : VSIR_IMAGE_BIAS] = tpf_read_scalar(r, source, 0, VSIR_F32);
            break;
        case 'x':
        case 'y':
            operands[role == 'x' ? VSIR_IMAGE_DDX : VSIR_IMAGE_DDY] = tpf_read_vector(r, source, dimensions, VSIR_F32);
            break;
        case 'm':
            /* fxc writes 0 for a call without a clamp, which must not need the device's feature. */
            value = tpf_read_scalar(r, source, 0, VSIR_F32);
            operands[VSIR_IMAGE_MIN_LEVEL] =
                    vsir_is_constant(r->program, value) && !tpf_value(r, value)->bits ? 0 : value;
            break;
        default:
            break;
    }
}

static void translate_sampling(struct tpf_reader *r)
{
    const enum tpf_opcode opcode = r->instruction->opcode;
    const struct sampling *sampling = &samplings[opcode];
    const struct tpf_operand *sources = tpf_sources(r->instruction);
    const struct tpf_operand *texture = &sources[sampling->sources[1] == 't' ? 1 : 2], *sampler = texture + 1;
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {tpf_read_handle(r, texture, TPF_REGISTER_RESOURCE)};
    const struct vsir_resource *resource = vsir_resource_of(r->program, operands[VSIR_IMAGE_RESOURCE]);
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    vsir_type type = texel_type(resource);
    uint32_t channel = 0;

    tpf_require_resource(r, resource, vsir_resource_has_levels(resource));
    if (r->instruction->offsets && !shape->cube)
        operands[VSIR_IMAGE_OFFSET] = immediate_offset(r, shape->dimensions);
    for (uint32_t i = 0; sampling->sources[i]; ++i)
        read_sampling_source(r, sampling->sources[i], &sources[i], resource, operands);
    if (opcode == TPF_OP_SAMPLE_C_LZ || opcode == TPF_OP_SAMPLE_C_LZ_FEEDBACK)
        operands[VSIR_IMAGE_LEVEL] = vsir_constant(r->program, VSIR_F32, 0);

    if (sampling->op == VSIR_OP_GATHER)
    {
        tpf_require_resource(r, resource, shape->dimensions == 2 || shape->cube);
        if (tpf_get(sampler->token, TPF_OPERAND_COMPONENTS) == TPF_COMPONENTS_4)
            channel = tpf_swizzled(sampler, 0);
    }
    else
    {
        if (operands[VSIR_IMAGE_VALUE])
            type = VSIR_F32;
        if (!operands[VSIR_IMAGE_LEVEL] && !operands[VSIR_IMAGE_DDX])
            tpf_need_derivatives(r);
    }
    write_texel(r, texture, vsir_build_image_op(&r->b, sampling->op, type, channel, operands));
}

static const struct vsir_resource *read_texel_address(struct tpf_reader *r, const struct tpf_operand *descriptor,
        enum tpf_register type, const struct tpf_operand *address, vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    const vsir_id handle = tpf_read_handle(r, descriptor, type);
    const struct vsir_resource *resource = vsir_resource_of(r->program, handle);
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    const uint32_t count = vsir_resource_coordinates(resource);
    vsir_id coordinates[4] = {0};

    tpf_require_resource(r, resource, shape->dimensions && !shape->cube);
    for (uint32_t i = 0; i < count; ++i)
    {
        const int32_t offset = i < shape->dimensions ? tpf_texel_offset(r->instruction, i) : 0;

        coordinates[i] = vsir_build_u32_op_constant(
                &r->b, VSIR_OP_IADD, tpf_read_scalar(r, address, i, VSIR_U32), (uint32_t)offset);
    }
    operands[VSIR_IMAGE_RESOURCE] = handle;
    operands[VSIR_IMAGE_COORDINATES] = vsir_build_vector(&r->b, coordinates, count);
    return resource;
}

static void translate_load(struct tpf_reader *r, enum tpf_register type)
{
    const struct tpf_operand *sources = tpf_sources(r->instruction);
    const bool has_sample = tpf_opcodes[r->instruction->opcode].source_count == 3;
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {0};
    const struct vsir_resource *resource = read_texel_address(r, &sources[1], type, &sources[0], operands);

    if (vsir_resource_has_levels(resource))
        operands[VSIR_IMAGE_LEVEL] = has_sample ? tpf_u32(r, 0) : tpf_read_scalar(r, &sources[0], 3, VSIR_U32);
    if (vsir_resource_shapes[resource->kind].multisampled)
        operands[VSIR_IMAGE_SAMPLE_INDEX] = has_sample ? tpf_read_scalar(r, &sources[2], 0, VSIR_U32) : tpf_u32(r, 0);
    write_texel(r, &sources[1], vsir_build_image_op(&r->b, VSIR_OP_IMAGE_LOAD, texel_type(resource), 0, operands));
}

static void translate_store(struct tpf_reader *r)
{
    const struct tpf_operand *in = r->instruction->operands;
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {0};
    const struct vsir_resource *resource = read_texel_address(r, &in[0], TPF_REGISTER_UAV, &in[1], operands);

    operands[VSIR_IMAGE_VALUE] = tpf_read_vector(r, &in[2], 4, vsir_data_scalar(resource->data_type));
    vsir_build_image_op(&r->b, VSIR_OP_IMAGE_STORE, VSIR_VOID, 0, operands);
}

static void translate_size_query(struct tpf_reader *r)
{
    const struct tpf_operand *sources = tpf_sources(r->instruction);
    const uint32_t result_type = tpf_get(r->instruction->token, TPF_OPCODE_RESINFO_TYPE);
    const vsir_id level = tpf_read_scalar(r, &sources[0], 0, VSIR_U32), handle = tpf_read_view(r, &sources[1]);
    const struct vsir_resource *resource = vsir_resource_of(r->program, handle);
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    vsir_id sizes[4];

    tpf_require_resource(r, resource, vsir_resource_is_texture(resource));
    if (result_type > TPF_RESINFO_UINT)
        tpf_fail(r, TPF_ERROR_BAD_INSTRUCTION, "Return type %" PRIu32 " is unknown.", result_type);
    vsir_d3d_image_size(&r->b, handle, level, sizes);
    if (!vsir_resource_has_levels(resource))
        sizes[3] = tpf_u32(r, 1);
    for (uint32_t i = 0; i < 4 && result_type != TPF_RESINFO_UINT; ++i)
    {
        sizes[i] = vsir_build1(&r->b, VSIR_OP_UTOF, VSIR_F32, sizes[i]);
        if (result_type == TPF_RESINFO_RECIPROCAL && i + shape->cube < shape->dimensions)
            sizes[i] =
                    vsir_build2(&r->b, VSIR_OP_FDIV, VSIR_F32, vsir_float_constant(r->program, VSIR_F32, 1), sizes[i]);
    }
    write_swizzled(r, &sources[1], sizes);
}

static void write_pair(struct tpf_reader *r, const struct tpf_operand *resource, vsir_id pair)
{
    const vsir_id x = vsir_build_extract(&r->b, pair, 0), y = vsir_build_extract(&r->b, pair, 1);

    write_swizzled(r, resource, (const vsir_id[]){x, y, 0, 0});
}

static void translate_level_query(struct tpf_reader *r)
{
    const struct tpf_operand *sources = tpf_sources(r->instruction);
    const vsir_id texture = tpf_read_handle(r, &sources[1], TPF_REGISTER_RESOURCE);
    const vsir_id sampler = tpf_read_handle(r, &sources[2], TPF_REGISTER_SAMPLER);
    const struct vsir_resource *resource = vsir_resource_of(r->program, texture);
    vsir_id coordinates;

    tpf_need_derivatives(r);
    tpf_require_resource(r, resource, vsir_resource_has_levels(resource));
    coordinates = tpf_read_vector(r, &sources[0], vsir_resource_shapes[resource->kind].dimensions, VSIR_F32);
    write_pair(r, &sources[1],
            vsir_build(&r->b, VSIR_OP_QUERY_LOD, VSIR_VECTOR(VSIR_F32, 2), 0, WORDS(texture, sampler, coordinates)));
}

static vsir_id read_sample_count(struct tpf_reader *r, const struct tpf_operand *operand)
{
    vsir_id handle;

    if (operand->type == TPF_REGISTER_RASTERISER)
    {
        tpf_require_stage(r, VSIR_STAGE_PIXEL, "The rasteriser's sample count");
        return ssa_build_cached(&r->ssa, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_SAMPLE_COUNT, 0, 0);
    }
    handle = tpf_read_handle(r, operand, TPF_REGISTER_RESOURCE);
    if (!vsir_resource_shapes[vsir_resource_of(r->program, handle)->kind].multisampled)
        return tpf_u32(r, 1);
    return vsir_build1(&r->b, VSIR_OP_IMAGE_SAMPLES, VSIR_U32, handle);
}

static void translate_sample_query(struct tpf_reader *r)
{
    const struct tpf_operand *sources = tpf_sources(r->instruction);
    vsir_id count = read_sample_count(r, &sources[0]);

    if (r->instruction->opcode == TPF_OP_SAMPLE_POS)
    {
        write_pair(
                r, &sources[0], vsir_d3d_sample_position(&r->b, count, tpf_read_scalar(r, &sources[1], 0, VSIR_U32)));
        return;
    }
    if (!(r->instruction->token & TPF_SAMPLE_INFO_UINT))
        count = vsir_build1(&r->b, VSIR_OP_UTOF, VSIR_F32, count);
    write_swizzled(r, &sources[0], (const vsir_id[]){count, 0, 0, 0});
}

void tpf_translate_texture(struct tpf_reader *r)
{
    switch (r->instruction->opcode)
    {
        case TPF_OP_LD:
        case TPF_OP_LD_MS:
        case TPF_OP_LD_FEEDBACK:
        case TPF_OP_LD_MS_FEEDBACK:
            translate_load(r, TPF_REGISTER_RESOURCE);
            break;
        case TPF_OP_LD_UAV_TYPED:
        case TPF_OP_LD_UAV_TYPED_FEEDBACK:
            translate_load(r, TPF_REGISTER_UAV);
            break;
        case TPF_OP_STORE_UAV_TYPED:
            translate_store(r);
            break;
        case TPF_OP_RESINFO:
            translate_size_query(r);
            break;
        case TPF_OP_LOD:
            translate_level_query(r);
            break;
        case TPF_OP_SAMPLE_INFO:
        case TPF_OP_SAMPLE_POS:
            translate_sample_query(r);
            break;
        default:
            translate_sampling(r);
    }
}
