#include "lower/buffer_access.h"
#include "lower/alignment.h"

#define MAX_ALIGNMENT 16u

/* With the constant taken out, drivers can see that two accesses are neighbours. A sum that may wrap stays. */
static void split_offset(const struct vsir_program *program, struct buffer_access *access)
{
    const struct vsir_instruction *offset = vsir_get(program, access->offset);

    if (offset->op == VSIR_OP_CONSTANT)
    {
        access->bytes = (uint32_t)offset->bits;
        access->offset = 0;
    }
    else if (adds_low_bits(program, offset))
    {
        access->bytes = (uint32_t)vsir_get(program, offset->operands[1])->bits;
        access->offset = offset->operands[0];
    }
}

static enum buffer_form form_of(const struct vsir_resource *buffer)
{
    if (buffer->descriptor == VSIR_DESCRIPTOR_ADDRESS)
        return BUFFER_ADDRESS;
    return buffer->descriptor == VSIR_DESCRIPTOR_STORAGE_BUFFER ? BUFFER_BLOCK : BUFFER_TEXELS;
}

struct buffer_access buffer_access_of(struct vsir_job *job, const vsir_id place[3], uint32_t alignment)
{
    const struct vsir_resource *buffer = vsir_resource_of(job->program, place[0]);
    struct buffer_access access = {.job = job,
            .handle = place[0],
            .form = form_of(buffer),
            .element = place[1],
            .offset = place[2],
            .stride = place[1] ? buffer->size : 0};

    split_offset(job->program, &access);
    access.alignment = alignment_of_number(access.stride | MAX_ALIGNMENT);
    if (access.offset)
    {
        const uint32_t known = alignment_of_value(job->program, access.offset);

        access.alignment = min_u32(access.alignment, max_u32(known, alignment));
    }
    return access;
}

static bool is_aligned(const struct buffer_access *access, uint32_t at, uint32_t size)
{
    return access->alignment >= size && (access->bytes + at) % size == 0;
}

/* A raw buffer is bounded word by word, and a structured one by whole elements. */
bool buffer_takes_words(const struct buffer_access *access, uint32_t at, uint32_t count)
{
    if (count == 1 || access->form != BUFFER_BLOCK)
        return count == 1 || access->form == BUFFER_ADDRESS;
    if (count == 3 || !is_aligned(access, at, count * 4))
        return false;
    return access->element
            || ((access->job->target->features & TARGET_FEATURE_ROBUST_COMPONENTS)
                    && !vsir_operand(vsir_get(access->job->program, access->handle), 1));
}

bool buffer_takes_halves(const struct buffer_access *access)
{
    return access->form != BUFFER_TEXELS && target_allows(access->job->target, TARGET_16_BIT_STORAGE);
}

/* Without the constant bytes, in steps that the alignment allows. */
static vsir_id start_in_steps(struct buffer_access *access, uint32_t step)
{
    const uint32_t shift = (uint32_t)__builtin_ctz(step);
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id start, rest;

    ASSERT(step <= access->alignment);
    if (access->starts[shift])
        return access->starts[shift];
    start = access->element ? vsir_build_u32_op_constant(b, VSIR_OP_IMUL, access->element, access->stride >> shift)
                            : vsir_u32(b->program, 0);
    if (access->offset)
    {
        rest = vsir_build_u32_op_constant(b, VSIR_OP_USHR, access->offset, shift);
        start = vsir_build_u32_op(b, VSIR_OP_IADD, start, rest);
    }
    return access->starts[shift] = start;
}

static vsir_id index_at(struct buffer_access *access, uint32_t at, uint32_t step)
{
    const uint32_t fine = min_u32(step, access->alignment);
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id index = start_in_steps(access, fine);

    index = vsir_build_u32_op_constant(
            b, VSIR_OP_IADD, index, access->bytes / fine + (access->bytes % fine + at) / fine);
    index = vsir_build_u32_op_constant(b, VSIR_OP_USHR, index, (uint32_t)__builtin_ctz(step / fine));
    return lower_index_in_window(access->job, access->handle, index, access->form == BUFFER_TEXELS ? 1 : step);
}

vsir_id buffer_half_shift(struct buffer_access *access, uint32_t at)
{
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id place;

    if (access->alignment >= 4)
        return vsir_u32(b->program, ((access->bytes + at) & 2) * 8);
    place = vsir_build_u32_op_constant(b, VSIR_OP_IADD, start_in_steps(access, 1), access->bytes + at);
    return vsir_build_u32_op_constant(b, VSIR_OP_SHL, vsir_build_u32_op_constant(b, VSIR_OP_AND, place, 2), 3);
}

/* The first type to be asked for is the resource's own; others are further variables at the same binding. */
static vsir_id block_of(struct vsir_job *job, vsir_id handle, vsir_type element)
{
    struct vsir_resource *buffer = vsir_resource_of(job->program, handle), view;

    if (!buffer->element)
        buffer->element = element;
    if (buffer->element == element)
        return vsir_local_handle(&job->cursor, handle);
    if (buffer->flags & (VSIR_RESOURCE_WRITTEN | VSIR_RESOURCE_ATOMIC))
        buffer->flags |= VSIR_RESOURCE_ALIASED;
    view = *buffer;
    view.element = element;
    return lower_view_handle(job, handle, MADE_ELEMENT_VIEW, element, &view);
}

/* Sets the first two operands of an access to a block or an address, and returns its literal. */
static uint32_t locate(struct buffer_access *access, uint32_t at, vsir_type type, vsir_id operands[2])
{
    const struct vsir_program *program = access->job->program;
    const uint32_t flags = vsir_resource_of(program, access->handle)->flags;
    const bool is_uav = vsir_resource_is_uav(vsir_resource_of(program, access->handle));
    uint32_t step = vsir_type_bytes(type);

    if (access->form == BUFFER_BLOCK)
    {
        operands[1] = index_at(access, at, step);
        operands[0] = block_of(access->job, access->handle, type);
        return 0;
    }
    /* The caller's address is aligned to a word, and no further for certain. */
    step = vsir_type_bits(type) / 8;
    operands[0] = vsir_get(program, access->handle)->operands[0];
    operands[1] = index_at(access, at, step);
    if (!is_uav)
        return step | VSIR_ADDRESS_READ_ONLY;
    return step | (flags & (VSIR_RESOURCE_COHERENT | VSIR_RESOURCE_RASTERISER_ORDERED) ? VSIR_ADDRESS_COHERENT : 0);
}

static vsir_id access_texel(struct buffer_access *access, uint32_t at, enum vsir_opcode op, vsir_id value)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {[VSIR_IMAGE_VALUE] = value};

    operands[VSIR_IMAGE_COORDINATES] = index_at(access, at, 4);
    operands[VSIR_IMAGE_RESOURCE] = vsir_local_handle(&access->job->cursor, access->handle);
    return vsir_build_image_op(&access->job->cursor.b, op, value ? VSIR_VOID : U32X4, 0, operands);
}

vsir_id buffer_load(struct buffer_access *access, uint32_t at, vsir_type type, vsir_id *residency)
{
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id operands[2], texel;
    uint32_t literal;

    if (access->form == BUFFER_TEXELS)
    {
        texel = access_texel(access, at, VSIR_OP_IMAGE_LOAD, 0);
        if (residency)
        {
            vsir_get(b->program, texel)->flags = VSIR_FLAG_SPARSE;
            *residency = vsir_build1(b, VSIR_OP_RESIDENCY, VSIR_U32, texel);
        }
        return vsir_build_extract(b, texel, 0);
    }
    if (residency)
        fail_unsupported(b->program->context, TARGET_ERROR_INEXPRESSIBLE,
                "Vulkan gives no sparse residency feedback for storage buffers.");
    literal = locate(access, at, type, operands);
    return vsir_build(
            b, access->form == BUFFER_BLOCK ? VSIR_OP_BLOCK_LOAD : VSIR_OP_ADDRESS_LOAD, type, literal, operands, 2);
}

void buffer_store(struct buffer_access *access, uint32_t at, vsir_id value)
{
    struct vsir_builder *b = &access->job->cursor.b;
    vsir_id operands[3] = {0, 0, value};
    uint32_t literal;

    if (access->form == BUFFER_TEXELS)
    {
        access_texel(access, at, VSIR_OP_IMAGE_STORE, value);
        return;
    }
    literal = locate(access, at, vsir_type_of(b->program, value), operands);
    vsir_build(b, access->form == BUFFER_BLOCK ? VSIR_OP_BLOCK_STORE : VSIR_OP_ADDRESS_STORE, VSIR_VOID, literal,
            operands, 3);
}

vsir_id buffer_atomic(
        struct buffer_access *access, uint32_t at, enum vsir_atomic_op op, vsir_id value, vsir_id comparand)
{
    static const uint8_t ops[] = {[BUFFER_TEXELS] = VSIR_OP_IMAGE_ATOMIC,
            [BUFFER_BLOCK] = VSIR_OP_BLOCK_ATOMIC,
            [BUFFER_ADDRESS] = VSIR_OP_ADDRESS_ATOMIC};
    struct vsir_builder *b = &access->job->cursor.b;
    const vsir_type type = vsir_type_of(b->program, value);
    vsir_id operands[4] = {0, 0, value, comparand};

    if (access->form != BUFFER_TEXELS)
    {
        locate(access, at, type, operands);
    }
    else if (type == VSIR_U32)
    {
        operands[1] = index_at(access, at, 4);
        operands[0] = vsir_local_handle(&access->job->cursor, access->handle);
    }
    else
    {
        fail_unsupported(b->program->context, TARGET_ERROR_FEATURE_OFF,
                "The shader uses 64-bit atomics on a raw or structured buffer, so such buffers must be storage "
                "buffers.");
    }
    return vsir_build(b, ops[access->form], type, op, operands, comparand ? 4 : 3);
}

vsir_id buffer_size_in_bytes(struct vsir_job *job, vsir_id handle)
{
    const struct vsir_resource buffer = *vsir_resource_of(job->program, handle);
    const vsir_id window = vsir_operand(vsir_get(job->program, handle), 1);
    struct vsir_builder *b = &job->cursor.b;
    vsir_type element = VSIR_U32;
    vsir_id count;

    /* An address has no size, and Direct3D leaves the answer open. */
    if (form_of(&buffer) == BUFFER_ADDRESS)
        return vsir_u32(job->program, 0);
    if (form_of(&buffer) == BUFFER_TEXELS)
    {
        count = window ? vsir_build_extract(b, window, 1) : vsir_build1(b, VSIR_OP_IMAGE_SIZE, VSIR_U32, handle);
        return vsir_build_u32_op_constant(b, VSIR_OP_SHL, count, 2);
    }
    if (window)
        return vsir_build_extract(b, window, 1);
    if (buffer.size % 4 && target_allows(job->target, TARGET_16_BIT_STORAGE))
        element = VSIR_U16;
    count = vsir_build1(b, VSIR_OP_BLOCK_SIZE, VSIR_U32, block_of(job, handle, element));
    return vsir_build_u32_op_constant(b, VSIR_OP_SHL, count, element == VSIR_U16 ? 1 : 2);
}
