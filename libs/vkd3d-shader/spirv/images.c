/* Textures and typed buffers. */
#include "spirv/descriptors.h"

/* The image, the coordinates, one more operand, the mask, and the optional operands. */
struct image_operands
{
    uint32_t words[12];
    uint32_t count;
};

static void push(struct image_operands *operands, uint32_t word)
{
    operands->words[operands->count++] = word;
}

static uint32_t signed_offset(struct spirv_writer *w, const struct vsir_instruction *offset)
{
    uint32_t parts[4];

    if (offset->op == VSIR_OP_CONSTANT)
        return spirv_signed_constant(&w->m, (uint32_t)offset->bits);
    for (uint32_t i = 0; i < offset->operand_count; ++i)
        parts[i] = spirv_signed_constant(&w->m, (uint32_t)vsir_get(w->program, offset->operands[i])->bits);
    return spirv_composite_constant(&w->m, spirv_signed_type(&w->m, offset->type), parts, offset->operand_count);
}

static uint32_t push_offset(
        struct spirv_writer *w, const struct vsir_instruction *instruction, vsir_id id, struct image_operands *operands)
{
    const struct vsir_instruction *offset = vsir_get(w->program, id);

    if (offset->op == VSIR_OP_CONSTANT || offset->op == VSIR_OP_CONSTANT_VECTOR)
    {
        push(operands, signed_offset(w, offset));
        return SpvImageOperandsConstOffsetMask;
    }
    if (instruction->op != VSIR_OP_GATHER && !w->m.target->takes_computed_offsets)
        fail_unsupported(
                w->m.context, TARGET_ERROR_INEXPRESSIBLE, "Vulkan allows a computed texel offset only in a gather.");
    spirv_need_capability(&w->m, SpvCapabilityImageGatherExtended);
    push(operands, spirv_value(w, id));
    return SpvImageOperandsOffsetMask;
}

static void push_optional_operands(
        struct spirv_writer *w, const struct vsir_instruction *instruction, struct image_operands *operands)
{
    /* In the order that SPIR-V wants. */
    static const struct
    {
        uint8_t slot, mask;
    } order[] = {
            {VSIR_IMAGE_BIAS, SpvImageOperandsBiasMask},
            {VSIR_IMAGE_LEVEL, SpvImageOperandsLodMask},
            {VSIR_IMAGE_DDX, SpvImageOperandsGradMask},
            {VSIR_IMAGE_DDY, SpvImageOperandsGradMask},
            {VSIR_IMAGE_OFFSET, 0},
            {VSIR_IMAGE_SAMPLE_INDEX, SpvImageOperandsSampleMask},
            {VSIR_IMAGE_MIN_LEVEL, SpvImageOperandsMinLodMask},
    };
    const uint32_t mask_index = operands->count++;
    uint32_t mask = 0;

    for (size_t i = 0; i < ARRAY_SIZE(order); ++i)
    {
        const vsir_id id = vsir_operand(instruction, order[i].slot);

        if (!id)
            continue;
        if (order[i].slot == VSIR_IMAGE_OFFSET)
            mask |= push_offset(w, instruction, id, operands);
        else
            push(operands, spirv_value(w, id));
        mask |= order[i].mask;
    }
    if (mask & SpvImageOperandsMinLodMask)
        spirv_need_capability(&w->m, SpvCapabilityMinLod);
    operands->words[mask_index] = mask;
    operands->count -= !mask;
}

static struct image_operands start_operands(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id image = instruction->operands[VSIR_IMAGE_RESOURCE],
                  sampler = instruction->operands[VSIR_IMAGE_SAMPLER];
    struct image_operands operands = {.count = 0};

    push(&operands, sampler ? spirv_load_sampled_image(w, image, sampler) : spirv_load_descriptor(w, image));
    push(&operands, spirv_value(w, instruction->operands[VSIR_IMAGE_COORDINATES]));
    return operands;
}

static SpvOp sparse_form(SpvOp op)
{
    switch (op)
    {
        case SpvOpImageFetch:
            return SpvOpImageSparseFetch;
        case SpvOpImageRead:
            return SpvOpImageSparseRead;
        case SpvOpImageGather:
            return SpvOpImageSparseGather;
        case SpvOpImageDrefGather:
            return SpvOpImageSparseDrefGather;
        default:
            return op - SpvOpImageSampleImplicitLod + SpvOpImageSparseSampleImplicitLod;
    }
}

static uint32_t read_texel(struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op,
        uint32_t type_id, const uint32_t *operands, uint32_t count)
{
    struct spirv_module *m = &w->m;
    uint32_t pair;

    if (!(instruction->flags & VSIR_FLAG_SPARSE))
        return spirv_typed_op(m, op, type_id, operands, count);

    spirv_need_capability(m, SpvCapabilitySparseResidency);
    pair = spirv_shared_type(m, SpvOpTypeStruct, WORDS(spirv_type(m, VSIR_U32), type_id));
    pair = spirv_typed_op(m, sparse_form(op), pair, operands, count);
    w->residency_code = spirv_op(m, SpvOpCompositeExtract, VSIR_U32, WORDS(pair, 0));
    return spirv_typed_op(m, SpvOpCompositeExtract, type_id, WORDS(pair, 1));
}

static uint32_t finish_read(
        struct spirv_writer *w, const struct vsir_instruction *instruction, SpvOp op, struct image_operands *operands)
{
    const uint32_t type =
            spirv_texel_type(&w->m, vsir_resource_of(w->program, instruction->operands[0]), instruction->type);
    uint32_t texel;

    push_optional_operands(w, instruction, operands);
    texel = read_texel(w, instruction, op, type, operands->words, operands->count);
    if (type == spirv_type(&w->m, instruction->type))
        return texel;
    return spirv_op(&w->m, SpvOpBitcast, instruction->type, WORDS(texel));
}

uint32_t spirv_emit_image_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_resource *resource = vsir_resource_of(w->program, instruction->operands[0]);
    struct image_operands operands = start_operands(w, instruction);

    return finish_read(w, instruction, spirv_is_storage_image(resource) ? SpvOpImageRead : SpvOpImageFetch, &operands);
}

uint32_t spirv_emit_image_store(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_type type = vsir_type_of(w->program, instruction->operands[VSIR_IMAGE_VALUE]);
    const struct vsir_resource *resource = vsir_resource_of(w->program, instruction->operands[0]);
    const uint32_t stored_type = spirv_texel_type(&w->m, resource, type);
    uint32_t texel = spirv_value(w, instruction->operands[VSIR_IMAGE_VALUE]);
    struct image_operands operands = start_operands(w, instruction);

    if (stored_type != spirv_type(&w->m, type))
        texel = spirv_typed_op(&w->m, SpvOpBitcast, stored_type, WORDS(texel));
    push(&operands, texel);
    push_optional_operands(w, instruction, &operands);
    spirv_statement(&w->m, SpvOpImageWrite, operands.words, operands.count);
    return 0;
}

uint32_t spirv_emit_image_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id handle = instruction->operands[0];
    const struct vsir_resource *resource = vsir_resource_of(w->program, handle);
    struct spirv_module *m = &w->m;
    const uint32_t type = spirv_texel_type(m, resource, vsir_data_scalar(resource->data_type));
    const bool needs_cast = type != spirv_type(m, instruction->type);
    const uint32_t image = spirv_descriptor_pointer(w, handle), coordinates = spirv_value(w, instruction->operands[1]);
    uint32_t pointer = spirv_pointer_type(m, SpvStorageClassImage, type), values[2] = {0}, result;

    for (uint32_t i = 0; i < 2 && vsir_operand(instruction, 2 + i); ++i)
    {
        values[i] = spirv_value(w, instruction->operands[2 + i]);
        if (needs_cast)
            values[i] = spirv_typed_op(m, SpvOpBitcast, type, WORDS(values[i]));
    }
    if (instruction->type == VSIR_U64)
        spirv_need_int64_atomics(m, "shaderImageInt64Atomics");
    pointer = spirv_typed_op(m, SpvOpImageTexelPointer, pointer, WORDS(image, coordinates, spirv_u32(m, 0)));
    spirv_mark_non_uniform(w, handle, pointer);
    result = spirv_atomic(w, instruction->literal, type, pointer, SpvScopeDevice, values[0], values[1]);
    return needs_cast ? spirv_op(m, SpvOpBitcast, instruction->type, WORDS(result)) : result;
}

uint32_t spirv_emit_sample(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id reference = vsir_operand(instruction, VSIR_IMAGE_VALUE);
    struct image_operands operands = start_operands(w, instruction);
    const bool implicit = vsir_is_convergent(instruction);

    if (implicit)
        spirv_need_derivatives(w);
    if (!reference)
        return finish_read(
                w, instruction, implicit ? SpvOpImageSampleImplicitLod : SpvOpImageSampleExplicitLod, &operands);
    push(&operands, spirv_value(w, reference));
    return finish_read(
            w, instruction, implicit ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleDrefExplicitLod, &operands);
}

uint32_t spirv_emit_gather(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id reference = vsir_operand(instruction, VSIR_IMAGE_VALUE);
    struct image_operands operands = start_operands(w, instruction);

    push(&operands, reference ? spirv_value(w, reference) : spirv_u32(&w->m, instruction->literal));
    return finish_read(w, instruction, reference ? SpvOpImageDrefGather : SpvOpImageGather, &operands);
}

uint32_t spirv_emit_query_lod(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct image_operands operands = start_operands(w, instruction);

    spirv_need_derivatives(w);
    spirv_need_capability(&w->m, SpvCapabilityImageQuery);
    return spirv_op(&w->m, SpvOpImageQueryLod, instruction->type, operands.words, 2);
}

uint32_t spirv_emit_image_query(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id level = vsir_operand(instruction, 1);
    const uint32_t image = spirv_load_descriptor(w, instruction->operands[0]);

    spirv_need_capability(&w->m, SpvCapabilityImageQuery);
    if (instruction->op != VSIR_OP_IMAGE_SIZE)
        return spirv_op(&w->m, instruction->op == VSIR_OP_IMAGE_LEVELS ? SpvOpImageQueryLevels : SpvOpImageQuerySamples,
                VSIR_U32, WORDS(image));
    if (level)
        return spirv_op(&w->m, SpvOpImageQuerySizeLod, instruction->type, WORDS(image, spirv_value(w, level)));
    return spirv_op(&w->m, SpvOpImageQuerySize, instruction->type, WORDS(image));
}

uint32_t spirv_emit_residency(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    (void)instruction;
    return w->residency_code;
}

uint32_t spirv_emit_is_resident(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    spirv_need_capability(&w->m, SpvCapabilitySparseResidency);
    return spirv_op(&w->m, SpvOpImageSparseTexelsResident, VSIR_BOOL, WORDS(spirv_value(w, instruction->operands[0])));
}
