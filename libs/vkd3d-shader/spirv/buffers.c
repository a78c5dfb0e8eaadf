/* Constant buffers, raw and structured buffers, counters, and atomics on any UAV. */
#include "spirv/descriptors.h"

#define U32X4 VSIR_VECTOR(VSIR_U32, 4)
#define F32X4 VSIR_VECTOR(VSIR_F32, 4)

static uint32_t load_pushed_row(struct spirv_writer *w, const struct spirv_push_member *array, vsir_id row)
{
    const struct vsir_instruction *constant = vsir_is_constant(w->program, row) ? vsir_get(w->program, row) : NULL;
    struct spirv_module *m = &w->m;
    uint32_t words[4], first = 0;

    if (!constant)
        first = spirv_op(m, SpvOpShiftLeftLogical, VSIR_U32, WORDS(spirv_value(w, row), spirv_u32(m, 2)));
    for (uint32_t i = 0; i < 4; ++i)
    {
        uint32_t index;

        if (constant)
        {
            words[i] = constant->bits * 4 + i < array->length
                    ? spirv_load_pushed_word(w, array, spirv_u32(m, (uint32_t)constant->bits * 4 + i))
                    : spirv_u32(m, 0);
            continue;
        }
        /* Push constants have no robust access, and the last row may be short. */
        index = i ? spirv_op(m, SpvOpIAdd, VSIR_U32, WORDS(first, spirv_u32(m, i))) : first;
        index = spirv_glsl_op(m, GLSLstd450UMin, VSIR_U32, WORDS(index, spirv_u32(m, array->length - 1)));
        words[i] = spirv_load_pushed_word(w, array, index);
    }
    return spirv_op(m, SpvOpCompositeConstruct, U32X4, words, 4);
}

uint32_t spirv_emit_cbuffer_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id handle = instruction->operands[0], row = instruction->operands[1];
    const struct spirv_push_member *pushed = &w->descriptors->pushed[vsir_get(w->program, handle)->literal];
    const vsir_type type = pushed->length ? U32X4 : F32X4;
    struct spirv_module *m = &w->m;
    uint32_t value;

    if (pushed->length)
    {
        value = load_pushed_row(w, pushed, row);
    }
    else
    {
        const uint32_t indices[] = {spirv_u32(m, 0), spirv_value(w, row)};

        value = spirv_descriptor_access(w, handle, SPIRV_VIEW_PLAIN, spirv_type(m, F32X4), indices, 2);
        value = spirv_pure_op(m, SpvOpLoad, spirv_type(m, F32X4), WORDS(value));
    }
    return type == instruction->type ? value : spirv_op(m, SpvOpBitcast, instruction->type, WORDS(value));
}

static bool is_block(struct spirv_writer *w, vsir_id handle, enum spirv_view view)
{
    /* A combined sampler's entry may stand in for the binding, so look before declaring anything. */
    if (vsir_resource_of(w->program, handle)->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_SRV)
        return w->m.target.raw_storage_buffers;
    return spirv_descriptor(w, handle, view)->kind == VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER;
}

static uint32_t word_pointer(struct spirv_writer *w, vsir_id handle, enum spirv_view view, uint32_t index)
{
    const uint32_t type = spirv_type(&w->m, view == SPIRV_VIEW_WIDE ? VSIR_U64 : VSIR_U32);

    return spirv_descriptor_access(w, handle, view, type, WORDS(spirv_u32(&w->m, 0), index));
}

static uint32_t load_word(struct spirv_writer *w, const struct vsir_instruction *instruction, uint32_t index)
{
    if (instruction->flags & VSIR_FLAG_SPARSE)
        fail_unsupported(w->m.context, SPIRV_ERROR_INEXPRESSIBLE,
                "Vulkan gives no sparse residency feedback for storage buffers.");
    return spirv_op(
            &w->m, SpvOpLoad, VSIR_U32, WORDS(word_pointer(w, instruction->operands[0], SPIRV_VIEW_PLAIN, index)));
}

uint32_t spirv_emit_typed_block_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t word = load_word(w, instruction, spirv_value(w, instruction->operands[VSIR_IMAGE_COORDINATES]));
    struct spirv_module *m = &w->m;
    const uint32_t zero = spirv_u32(m, 0), one = spirv_u32(m, instruction->type == F32X4 ? float_bits(1.0f) : 1);
    const uint32_t texel = spirv_op(m, SpvOpCompositeConstruct, U32X4, WORDS(word, zero, zero, one));

    return instruction->type == F32X4 ? spirv_op(m, SpvOpBitcast, F32X4, WORDS(texel)) : texel;
}

uint32_t spirv_emit_typed_block_store(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t index = spirv_value(w, instruction->operands[VSIR_IMAGE_COORDINATES]);
    uint32_t value = spirv_value(w, instruction->operands[VSIR_IMAGE_VALUE]);
    struct spirv_module *m = &w->m;

    if (vsir_type_of(w->program, instruction->operands[VSIR_IMAGE_VALUE]) == F32X4)
        value = spirv_op(m, SpvOpBitcast, U32X4, WORDS(value));
    value = spirv_op(m, SpvOpCompositeExtract, VSIR_U32, WORDS(value, 0));
    spirv_statement(m, SpvOpStore, WORDS(word_pointer(w, instruction->operands[0], SPIRV_VIEW_PLAIN, index), value));
    return 0;
}

uint32_t spirv_emit_raw_load(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id handle = instruction->operands[0];
    const uint32_t index = spirv_value(w, instruction->operands[1]);
    const bool is_uav = vsir_resource_of(w->program, handle)->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
    uint32_t image, texel;

    if (is_block(w, handle, SPIRV_VIEW_PLAIN))
        return load_word(w, instruction, index);
    image = spirv_load_descriptor(w, handle);
    texel = spirv_read_texel(
            w, instruction, is_uav ? SpvOpImageRead : SpvOpImageFetch, spirv_type(&w->m, U32X4), WORDS(image, index));
    return spirv_op(&w->m, SpvOpCompositeExtract, VSIR_U32, WORDS(texel, 0));
}

uint32_t spirv_emit_raw_store(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t index = spirv_value(w, instruction->operands[1]), value = spirv_value(w, instruction->operands[2]);
    const vsir_id handle = instruction->operands[0];

    if (is_block(w, handle, SPIRV_VIEW_PLAIN))
        spirv_statement(&w->m, SpvOpStore, WORDS(word_pointer(w, handle, SPIRV_VIEW_PLAIN, index), value));
    else
        spirv_statement(&w->m, SpvOpImageWrite, WORDS(spirv_load_descriptor(w, handle), index, value));
    return 0;
}

uint32_t spirv_emit_raw_size(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id handle = instruction->operands[0];

    if (is_block(w, handle, SPIRV_VIEW_PLAIN))
        return spirv_op(&w->m, SpvOpArrayLength, VSIR_U32,
                WORDS(spirv_descriptor_access(w, handle, SPIRV_VIEW_PLAIN, 0, NULL, 0), 0));
    spirv_need_capability(&w->m, SpvCapabilityImageQuery);
    return spirv_op(&w->m, SpvOpImageQuerySize, VSIR_U32, WORDS(spirv_load_descriptor(w, handle)));
}

static uint32_t atomic_pointer(
        struct spirv_writer *w, vsir_id handle, enum spirv_view view, uint32_t type, uint32_t coordinates)
{
    struct spirv_module *m = &w->m;
    uint32_t image, pointer;

    if (is_block(w, handle, view))
        return word_pointer(w, handle, view, coordinates);
    image = spirv_descriptor_access(w, handle, view, 0, NULL, 0);
    pointer = spirv_pointer_type(m, SpvStorageClassImage, type);
    pointer = spirv_typed_op(m, SpvOpImageTexelPointer, pointer, WORDS(image, coordinates, spirv_u32(m, 0)));
    return spirv_mark_non_uniform(w, handle, pointer);
}

uint32_t spirv_emit_uav_atomic(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const vsir_id handle = instruction->operands[0];
    const struct vsir_resource *resource = vsir_resource_of(w->program, handle);
    const bool is_block_of_words = spirv_is_typed_block(w, resource);
    const bool is_float = !is_block_of_words && vsir_data_scalar(resource->data_type) == VSIR_F32;
    const bool as_bits = is_float && instruction->literal != VSIR_ATOMIC_EXCHANGE;
    const uint32_t type = is_block_of_words
            ? spirv_type(&w->m, instruction->type)
            : spirv_texel_type(w, resource, is_float && !as_bits ? VSIR_F32 : instruction->type);
    struct spirv_module *m = &w->m;
    const bool needs_cast = type != spirv_type(m, instruction->type);
    uint32_t coordinates = spirv_value(w, instruction->operands[1]), values[2] = {0}, result;
    enum spirv_view view = as_bits ? SPIRV_VIEW_BITS : SPIRV_VIEW_PLAIN;

    for (uint32_t i = 0; i < 2 && vsir_operand(instruction, 2 + i); ++i)
    {
        values[i] = spirv_value(w, instruction->operands[2 + i]);
        if (needs_cast)
            values[i] = spirv_typed_op(m, SpvOpBitcast, type, WORDS(values[i]));
    }
    if (instruction->type == VSIR_U64)
        spirv_need_capability(m, SpvCapabilityInt64Atomics);
    if (instruction->type == VSIR_U64 && vsir_resource_is_raw(resource))
    {
        view = SPIRV_VIEW_WIDE;
        coordinates = spirv_op(m, SpvOpShiftRightLogical, VSIR_U32, WORDS(coordinates, spirv_u32(m, 1)));
    }
    result = spirv_atomic(w, instruction->literal, type, atomic_pointer(w, handle, view, type, coordinates),
            SpvScopeDevice, values[0], values[1]);
    return needs_cast ? spirv_op(m, SpvOpBitcast, instruction->type, WORDS(result)) : result;
}

/* OpenGL's counters can only step by one, and Direct3D's do nothing else. */
static uint32_t step_atomic_counter(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t counter = spirv_descriptor_access(w, instruction->operands[0], SPIRV_VIEW_COUNTER, 0, NULL, 0);
    const uint32_t scope = spirv_u32(&w->m, SpvScopeDevice), relaxed = spirv_u32(&w->m, SpvMemorySemanticsMaskNone);
    const bool is_up = vsir_get(w->program, instruction->operands[1])->bits == 1;

    return spirv_op(
            &w->m, is_up ? SpvOpAtomicIIncrement : SpvOpAtomicIDecrement, VSIR_U32, WORDS(counter, scope, relaxed));
}

uint32_t spirv_emit_counter_add(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const uint32_t type = spirv_type(&w->m, VSIR_U32), amount = spirv_value(w, instruction->operands[1]);
    uint32_t pointer;

    if (w->m.target.is_opengl)
        return step_atomic_counter(w, instruction);
    pointer = atomic_pointer(w, instruction->operands[0], SPIRV_VIEW_COUNTER, type, spirv_u32(&w->m, 0));
    return spirv_atomic(w, VSIR_ATOMIC_ADD, type, pointer, SpvScopeDevice, amount, 0);
}
