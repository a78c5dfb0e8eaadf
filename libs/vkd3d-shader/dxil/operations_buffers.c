/* dx.op functions on buffers, and those that any UAV has. */
#include "dxil/operations.h"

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
    const vsir_type type = VSIR_VECTOR(c->result.type == VSIR_F32 ? VSIR_F32 : VSIR_U32, 4);

    check_result_size(c, c->result.type);
    return (struct dxil_value){.kind = DXIL_VALUE_RESULT,
            .flags = vsir_type_bits(dxil_stored_type(c->r, c->result.type)) == 32 ? 0 : DXIL_PACKED,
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
    count = 128 / vsir_type_bits(dxil_stored_type(c->r, c->result.type));
    for (uint32_t i = 0; i < count; ++i)
        members[i] = dxil_part(c->r, row, i).id;
    index = u32_op(c, VSIR_OP_USHR, u32_op(c, VSIR_OP_AND, offset, 15), 4 - (uint32_t)__builtin_ctz(count));
    return dxil_scalar_value(c->result, dxil_choose(c, members, count, index));
}

/* Sets the handle, the element and the offset. Argument "first" is the element or the byte address, and the next is
 * the offset within a structure. */
static void find_place(const struct dxil_call *c, vsir_id handle, uint32_t first, vsir_id place[3])
{
    const bool is_structured = vsir_resource_of(c->program, handle)->kind == VSIR_RESOURCE_STRUCTURED_BUFFER;

    place[0] = handle;
    place[1] = is_structured ? dxil_index_argument(c, first) : 0;
    place[2] = dxil_index_argument(c, first + is_structured);
}

struct dxil_value dxil_op_buffer_load(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, BUFFER_KINDS);
    vsir_id place[3], components[4] = {0}, load;
    struct dxil_value result;
    uint32_t mask;

    if (!vsir_resource_is_raw(vsir_resource_of(c->program, handle)))
        return dxil_load_texel(c, (const vsir_id[VSIR_IMAGE_OPERAND_COUNT]){handle, 0, dxil_argument(c, 1, VSIR_U32)});

    /* The older form has no mask; what it loads in vain is removed as dead code. */
    mask = c->count > 3 ? dxil_constant_argument(c, 3, 16) | 1 : 15;
    mask = UINT32_MAX >> __builtin_clz(mask);
    check_result_size(c, c->result.type);
    find_place(c, handle, 1, place);
    load = vsir_build_buffer_load(c->b, dxil_stored_type(c->r, c->result.type), place, mask, components);
    result = dxil_new_aggregate(c->r, 5);
    for (uint32_t i = 0; i < 4; ++i)
    {
        struct dxil_value part = {.kind = DXIL_VALUE_SCALAR, .flags = DXIL_UNDEF, .scalar = c->result};

        if (components[i])
            part = dxil_scalar_value(c->result, dxil_resize(c->r, components[i], c->result.type, false));
        dxil_set_part(c->r, result, i, part);
    }
    dxil_set_part(c->r, result, 4, (struct dxil_value){.kind = DXIL_VALUE_STATUS, .id = load, .index = c->b->block});
    return result;
}

struct dxil_value dxil_op_buffer_store(const struct dxil_call *c)
{
    const vsir_id handle = dxil_handle_argument(c, 0, BUFFER_KINDS | ONLY_UAV);
    const uint32_t mask = dxil_constant_argument(c, 7, 16);
    const vsir_type type = c->arguments[3]->scalar.type;
    vsir_id place[3], components[4] = {0};

    if (!vsir_resource_is_raw(vsir_resource_of(c->program, handle)))
    {
        dxil_store_texel(c, (vsir_id[VSIR_IMAGE_OPERAND_COUNT]){handle, 0, dxil_argument(c, 1, VSIR_U32)}, 3);
        return DXIL_NO_RESULT;
    }

    check_result_size(c, type);
    find_place(c, handle, 1, place);
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (mask >> i & 1)
            components[i] = dxil_as_stored(c->r, dxil_argument(c, 3 + i, type));
    }
    vsir_build_buffer_store(c->b, place, components);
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
    sizes[0] = vsir_build1(c->b, VSIR_OP_BUFFER_SIZE, VSIR_U32, handle);
    if (resource->kind == VSIR_RESOURCE_STRUCTURED_BUFFER)
        sizes[0] = vsir_d3d_divide(c->b, VSIR_OP_UDIV, sizes[0], vsir_u32(c->program, resource->size));
    sizes[1] = sizes[2] = sizes[3] = vsir_u32(c->program, 0);
    return dxil_aggregate_of(c->r, sizes, 4);
}

/* Neither a heap's annotation nor a library's metadata says that the texels have 64 bits; only the atomic does. */
static vsir_id typed_atomic_handle(const struct dxil_call *c, vsir_id handle, vsir_type type, uint32_t op)
{
    const struct vsir_resource *resource = vsir_resource_of(c->program, handle);
    const vsir_type texel = vsir_data_scalar(resource->data_type);
    struct dxil_value wide = *c->arguments[0];

    if (type == VSIR_U64 && (resource->flags & VSIR_RESOURCE_HEAP))
    {
        wide.index = dxil_wide_heap_view(c->r, wide.index);
        return dxil_handle_id(c->r, &wide);
    }
    if (type == VSIR_U64 && texel == VSIR_U32)
        return handle;
    if (vsir_type_as_integer(texel) != type || (texel == VSIR_F32 && op < VSIR_ATOMIC_EXCHANGE))
        reader_refuse(c->r, "%s on a typed UAV with texels of another width or kind is not supported.", c->name);
    return handle;
}

/* The constant is 1 for a compare-exchange, which has no argument for the operation. */
struct dxil_value dxil_op_uav_atomic(const struct dxil_call *c)
{
    vsir_id operands[5] = {dxil_handle_argument(c, 0, (TEXTURE_KINDS & ~MULTISAMPLED_KINDS) | BUFFER_KINDS | ONLY_UAV)};
    const uint32_t op = c->data ? VSIR_ATOMIC_COMPARE_EXCHANGE : dxil_constant_argument(c, 1, VSIR_ATOMIC_EXCHANGE + 1);
    const struct vsir_resource resource = *vsir_resource_of(c->program, operands[0]);
    const vsir_type type = c->arguments[5]->scalar.type == VSIR_U64 ? VSIR_U64 : VSIR_U32;
    const uint32_t first = c->data ? 1 : 2;
    const bool is_raw = vsir_resource_is_raw(&resource);
    uint32_t count = is_raw ? 3 : 2;

    if (is_raw)
    {
        find_place(c, operands[0], first, operands);
    }
    else
    {
        operands[0] = typed_atomic_handle(c, operands[0], type, op);
        operands[1] = dxil_vector_argument(c, first, vsir_resource_coordinates(&resource), VSIR_U32);
    }
    operands[count++] = dxil_argument(c, 5, type);
    if (c->data)
        operands[count++] = dxil_argument(c, 4, type);
    return dxil_result(
            c, vsir_build(c->b, is_raw ? VSIR_OP_BUFFER_ATOMIC : VSIR_OP_IMAGE_ATOMIC, type, op, operands, count));
}
