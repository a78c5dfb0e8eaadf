/* dx.op functions on buffers, and those that any UAV has. */
#include "dxil/operations.h"

/* A place in a raw or structured buffer: "word" words and "bytes" bytes in. Where the alignment is not known,
 * "bytes" is 0 and "address" has the whole offset in bytes. */
struct place
{
    vsir_id handle, word, address;
    uint32_t bytes;
};

static vsir_id u32_op(const struct dxil_call *c, enum vsir_opcode op, vsir_id x, uint32_t y)
{
    return vsir_build_u32_op_constant(c->b, op, x, y);
}

static void check_result_size(const struct dxil_call *c, vsir_type type)
{
    if (vsir_type_bits(type) < 16)
        reader_fail(c->r, DXIL_ERROR_OPERATION, "%s is not defined for a type of under 16 bits.", c->name);
}

struct dxil_value dxil_op_cbuffer_load(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, KIND_BIT(CONSTANT_BUFFER));
    const vsir_type type = VSIR_VECTOR(c->result.type == VSIR_F32 && !c->result.narrow_bits ? VSIR_F32 : VSIR_U32, 4);

    check_result_size(c, c->result.type);
    return (struct dxil_value){.kind = DXIL_VALUE_RESULT,
            .flags = vsir_type_bits(c->result.type) == 32 ? 0 : DXIL_PACKED,
            .scalar = c->result,
            .id = vsir_build2(c->b, VSIR_OP_CBUFFER_LOAD, type, handle, dxil_argument(c, 1, VSIR_U32)),
            .index = c->b->block};
}

struct dxil_value dxil_op_cbuffer_load_bytes(const struct dxil_call *c)
{
    const vsir_id offset = dxil_argument(c, 1, VSIR_U32);
    struct dxil_value row_index = dxil_result(c, u32_op(c, VSIR_OP_USHR, offset, 4)), row;
    struct dxil_call by_row = *c;
    vsir_id members[8], index;
    uint32_t count;

    by_row.arguments[1] = &row_index;
    row = dxil_op_cbuffer_load(&by_row);
    count = 128 / vsir_type_bits(c->result.type);
    for (uint32_t i = 0; i < count; ++i)
        members[i] = dxil_part(c->r, row, i).id;
    index = u32_op(c, VSIR_OP_USHR, u32_op(c, VSIR_OP_AND, offset, 15), 4 - (uint32_t)__builtin_ctz(count));
    return dxil_scalar_value(c->result, dxil_choose(c, members, count, index));
}

/* Argument "first" is the element or the byte address, and the next is the offset within a structure. */
static struct place find_place(const struct dxil_call *c, vsir_id handle, uint32_t first, bool may_be_unaligned)
{
    const struct vsir_resource *resource = vsir_resource_of(c->program, handle);
    const bool is_structured = resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER;
    const uint32_t stride = is_structured ? resource->size : 0;
    const vsir_id offset = dxil_index_argument(c, first + is_structured);
    const vsir_id element = is_structured ? dxil_index_argument(c, first) : vsir_u32(c->program, 0);
    struct place place = {.handle = handle};

    if (stride % 4 || (may_be_unaligned && !vsir_is_constant(c->program, offset)))
    {
        place.address = vsir_build_u32_op(c->b, VSIR_OP_IADD, u32_op(c, VSIR_OP_IMUL, element, stride), offset);
        place.word = u32_op(c, VSIR_OP_USHR, place.address, 2);
        return place;
    }
    place.word = u32_op(c, VSIR_OP_IMUL, element, stride / 4);
    if (vsir_is_constant(c->program, offset))
        place.bytes = (uint32_t)vsir_get(c->program, offset)->bits;
    else
        place.word = vsir_build_u32_op(c->b, VSIR_OP_IADD, place.word, u32_op(c, VSIR_OP_USHR, offset, 2));
    return place;
}

static vsir_id word_at(const struct dxil_call *c, const struct place *place, uint32_t bytes)
{
    if (place->address && bytes % 4)
        return u32_op(c, VSIR_OP_USHR, u32_op(c, VSIR_OP_IADD, place->address, bytes), 2);
    return u32_op(c, VSIR_OP_IADD, place->word, (place->bytes + bytes) / 4);
}

/* 0 or 16: where a half lies in its word. */
static vsir_id half_shift(const struct dxil_call *c, const struct place *place, uint32_t bytes)
{
    if (!place->address)
        return vsir_u32(c->program, ((place->bytes + bytes) & 2) * 8);
    return u32_op(c, VSIR_OP_SHL, u32_op(c, VSIR_OP_AND, u32_op(c, VSIR_OP_IADD, place->address, bytes), 2), 3);
}

/* "access" is set to the last load that was made. */
static vsir_id load_scalar(const struct dxil_call *c, const struct place *place, uint32_t component, vsir_id *access)
{
    const vsir_type type = c->result.type;
    const uint32_t bytes = component * vsir_type_bits(type) / 8;
    const bool shares_word = !place->address && *access && (place->bytes + bytes) % 4 && vsir_type_bits(type) == 16;
    vsir_id value;

    if (!shares_word)
        *access = vsir_build2(c->b, VSIR_OP_RAW_LOAD, VSIR_U32, place->handle, word_at(c, place, bytes));
    value = *access;
    if (vsir_type_bits(type) == 64)
    {
        *access = vsir_build2(c->b, VSIR_OP_RAW_LOAD, VSIR_U32, place->handle, word_at(c, place, bytes + 4));
        value = vsir_build_vector(c->b, WORDS(value, *access));
    }
    else if (vsir_type_bits(type) == 16)
    {
        value = dxil_resize(
                c->r, vsir_build_u32_op(c->b, VSIR_OP_USHR, value, half_shift(c, place, bytes)), VSIR_U16, false);
    }
    return vsir_build_bitcast(c->b, type, value);
}

struct dxil_value dxil_op_buffer_load(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, BUFFER_KINDS);
    vsir_id access = 0, first_access = 0;
    struct dxil_value result;
    struct place place;
    uint32_t mask;

    if (!vsir_resource_is_raw(vsir_resource_of(c->program, handle)))
        return dxil_load_texel(c, (const vsir_id[VSIR_IMAGE_OPERAND_COUNT]){handle, 0, dxil_argument(c, 1, VSIR_U32)});

    /* The older form has no mask; what it loads in vain is removed as dead code. */
    mask = c->count > 3 ? dxil_constant_argument(c, 3, 16) | 1 : 15;
    check_result_size(c, c->result.type);
    place = find_place(c, handle, 1, vsir_type_bits(c->result.type) == 16);
    result = dxil_new_aggregate(c->r, 5);
    for (uint32_t i = 0; i < 4; ++i)
    {
        struct dxil_value part = {.kind = DXIL_VALUE_SCALAR, .flags = DXIL_UNDEF, .scalar = c->result};

        if (mask >> i)
            part = dxil_scalar_value(c->result, load_scalar(c, &place, i, &access));
        dxil_set_part(c->r, result, i, part);
        first_access = i ? first_access : access;
    }
    dxil_set_part(
            c->r, result, 4, (struct dxil_value){.kind = DXIL_VALUE_STATUS, .id = first_access, .index = c->b->block});
    return result;
}

static void store_word(const struct dxil_call *c, const struct place *place, uint32_t bytes, vsir_id value)
{
    vsir_build(c->b, VSIR_OP_RAW_STORE, VSIR_VOID, 0, WORDS(place->handle, word_at(c, place, bytes), value));
}

/* Another lane may be writing the word's other half. */
static void store_half(const struct dxil_call *c, const struct place *place, uint32_t bytes, vsir_id half)
{
    const vsir_id word = word_at(c, place, bytes), shift = half_shift(c, place, bytes);
    const vsir_id kept = vsir_build_u32_op(c->b, VSIR_OP_SHL, vsir_u32(c->program, 0xffff), shift);

    half = dxil_resize(c->r, vsir_build_bitcast(c->b, VSIR_U16, half), VSIR_U32, false);
    vsir_build(c->b, VSIR_OP_UAV_ATOMIC, VSIR_U32, VSIR_ATOMIC_AND,
            WORDS(place->handle, word, u32_op(c, VSIR_OP_XOR, kept, UINT32_MAX)));
    vsir_build(c->b, VSIR_OP_UAV_ATOMIC, VSIR_U32, VSIR_ATOMIC_OR,
            WORDS(place->handle, word, vsir_build_u32_op(c->b, VSIR_OP_SHL, half, shift)));
}

struct dxil_value dxil_op_buffer_store(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, BUFFER_KINDS | ONLY_UAV);
    const uint32_t mask = dxil_constant_argument(c, 7, 16);
    const vsir_type type = c->arguments[3]->scalar.type;
    const uint32_t size = vsir_type_bits(type) / 8;
    struct place place;

    if (!vsir_resource_is_raw(vsir_resource_of(c->program, handle)))
    {
        dxil_store_texel(c, (vsir_id[VSIR_IMAGE_OPERAND_COUNT]){handle, 0, dxil_argument(c, 1, VSIR_U32)}, 3);
        return DXIL_NO_RESULT;
    }

    check_result_size(c, type);
    place = find_place(c, handle, 1, size == 2);
    for (uint32_t i = 0; i < 4; ++i)
    {
        vsir_id value;

        if (!(mask >> i & 1))
            continue;
        value = dxil_argument(c, 3 + i, type);
        if (size == 2 && !place.address && (place.bytes + i * 2) % 4 == 0 && (mask >> i & 2))
        {
            store_word(c, &place, i * 2, vsir_build_bitcast(c->b, VSIR_U32, dxil_vector_argument(c, 3 + i, 2, type)));
            ++i;
        }
        else if (size == 2)
        {
            store_half(c, &place, i * 2, value);
        }
        else
        {
            value = vsir_build_bitcast(c->b, VSIR_VECTOR(VSIR_U32, size / 4), value);
            for (uint32_t j = 0; j < size / 4; ++j)
                store_word(c, &place, i * size + j * 4, vsir_build_extract(c->b, value, j));
        }
    }
    return DXIL_NO_RESULT;
}

/* An increment gives the old count, a decrement the new one. */
struct dxil_value dxil_op_update_counter(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, BUFFER_KINDS | ONLY_UAV);
    const bool increments = (c->arguments[1]->flags & DXIL_CONSTANT) && c->arguments[1]->bits == 1;
    const vsir_id old =
            vsir_build2(c->b, VSIR_OP_COUNTER_ADD, VSIR_U32, handle, vsir_u32(c->program, increments ? 1 : UINT32_MAX));

    return dxil_result(c, u32_op(c, VSIR_OP_ISUB, old, !increments));
}

struct dxil_value dxil_op_check_access(const struct dxil_call *c)
{
    const vsir_id status = dxil_argument(c, 0, VSIR_U32);

    return dxil_result(c, vsir_build2(c->b, VSIR_OP_INE, VSIR_BOOL, status, vsir_u32(c->program, 0)));
}

struct dxil_value dxil_op_get_dimensions(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, TEXTURE_KINDS | BUFFER_KINDS);
    const struct vsir_resource *resource = vsir_resource_of(c->program, handle);
    vsir_id sizes[4];

    if (!vsir_resource_is_raw(resource))
    {
        vsir_d3d_image_size(c->b, handle, dxil_index_argument(c, 1), sizes);
        return dxil_aggregate_of(c->r, sizes, 4);
    }
    sizes[0] = u32_op(c, VSIR_OP_SHL, vsir_build1(c->b, VSIR_OP_RAW_SIZE, VSIR_U32, handle), 2);
    if (resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER)
        sizes[0] = vsir_d3d_divide(c->b, VSIR_OP_UDIV, sizes[0], vsir_u32(c->program, resource->size));
    sizes[1] = sizes[2] = sizes[3] = vsir_u32(c->program, 0);
    return dxil_aggregate_of(c->r, sizes, 4);
}

/* A heap's annotation does not say that the texels have 64 bits; only the atomic does. */
static vsir_id typed_atomic_handle(const struct dxil_call *c, vsir_id handle, vsir_type type, uint32_t op)
{
    const struct vsir_resource *resource = vsir_resource_of(c->program, handle);
    struct dxil_value wide = *c->arguments[0];

    if (type == VSIR_U64 && (resource->flags & VSIR_RESOURCE_HEAP))
    {
        wide.index = dxil_wide_heap_view(c->r, wide.index);
        return dxil_handle_id(c->r, &wide);
    }
    if (vsir_type_as_integer(vsir_data_scalar(resource->data_type)) != type
            || (vsir_data_scalar(resource->data_type) == VSIR_F32 && op < VSIR_ATOMIC_EXCHANGE))
        reader_refuse(c->r, "%s on a typed UAV with texels of another width or kind is not supported.", c->name);
    return handle;
}

/* The constant is 1 for a compare-exchange, which has no argument for the operation. */
struct dxil_value dxil_op_uav_atomic(const struct dxil_call *c)
{
    vsir_id operands[4] = {dxil_handle_argument(c, 0, (TEXTURE_KINDS & ~MULTISAMPLED_KINDS) | BUFFER_KINDS | ONLY_UAV)};
    const uint32_t op = c->data ? VSIR_ATOMIC_COMPARE_EXCHANGE : dxil_constant_argument(c, 1, VSIR_ATOMIC_EXCHANGE + 1);
    const struct vsir_resource resource = *vsir_resource_of(c->program, operands[0]);
    const vsir_type type = c->arguments[5]->scalar.type == VSIR_U64 ? VSIR_U64 : VSIR_U32;
    const uint32_t first = c->data ? 1 : 2;

    if (vsir_resource_is_raw(&resource))
    {
        const struct place place = find_place(c, operands[0], first, false);

        operands[1] = word_at(c, &place, 0);
    }
    else
    {
        operands[0] = typed_atomic_handle(c, operands[0], type, op);
        operands[1] = dxil_vector_argument(c, first, vsir_resource_coordinates(&resource), VSIR_U32);
    }
    operands[2] = dxil_argument(c, 5, type);
    if (c->data)
        operands[3] = dxil_argument(c, 4, type);
    return dxil_result(c, vsir_build(c->b, VSIR_OP_UAV_ATOMIC, type, op, operands, 3 + c->data));
}
