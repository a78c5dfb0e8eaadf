/* Phis and selects. vsir has them only for scalars, so aggregates are split, and for a pointer it is the offset that is
 * chosen. For a handle it is the index and the selector. */
#include "dxil/reader.h"

static bool is_reference(struct dxil_value value)
{
    return value.kind >= DXIL_VALUE_POINTER && value.kind <= DXIL_VALUE_HEAP_HANDLE;
}

static vsir_id position_of(struct dxil_reader *r, struct dxil_value reference, struct dxil_value model)
{
    const uint32_t offset = reference.kind == DXIL_VALUE_POINTER ? reference.offset : 0;

    if (reference.flags & DXIL_UNDEF)
        return vsir_u32(r->program, 0);
    if (dxil_is_handle(&model))
        return dxil_is_handle(&reference) ? reference.id : vsir_u32(r->program, 0);
    if (reference.kind != model.kind || reference.index != model.index)
        reader_refuse(r, "Choosing between pointers to different variables at run time is not supported.");
    if (!reference.id)
        return vsir_u32(r->program, offset);
    return vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, reference.id, offset);
}

/* Lanes may have come different ways, so the index is not uniform. */
static struct dxil_value at_position(struct dxil_value model, vsir_id position)
{
    return (struct dxil_value){.kind = model.kind, .flags = DXIL_NON_UNIFORM, .id = position, .index = model.index};
}

/* Recursion from here on is bounded: the depth is that of a type, or is checked. */
static struct dxil_value select_at_depth(
        struct dxil_reader *r, vsir_id condition, struct dxil_value a, struct dxil_value b, uint32_t depth)
{
    struct dxil_value result;
    vsir_id x, y;

    if (is_reference(a) || is_reference(b))
    {
        result = is_reference(a) ? a : b;
        x = position_of(r, a, result);
        y = position_of(r, b, result);
        result = at_position(result, vsir_build_select(&r->b, condition, x, y));
        if (dxil_is_handle(&result))
        {
            x = dxil_handle_selector(r, &a);
            result.selector = vsir_build_select(&r->b, condition, x, dxil_handle_selector(r, &b));
        }
        return result;
    }
    if (a.kind != DXIL_VALUE_AGGREGATE || depth > DXIL_MAX_DEPTH)
    {
        x = dxil_scalar_id(r, &a);
        y = dxil_typed_id(r, &b, a.scalar.type);
        return dxil_scalar_value(a.scalar, vsir_build_select(&r->b, condition, x, y));
    }

    result = dxil_new_aggregate(r, a.count);
    for (uint32_t i = 0; i < a.count; ++i)
    {
        const struct dxil_value part = dxil_part(r, a, i);

        dxil_set_part(r, result, i, select_at_depth(r, condition, part, dxil_part(r, b, i), depth + 1));
    }
    return result;
}

struct dxil_value dxil_select(struct dxil_reader *r, vsir_id condition, struct dxil_value a, struct dxil_value b)
{
    return select_at_depth(r, condition, a, b, 0);
}

struct dxil_value dxil_new_phi(
        struct dxil_reader *r, const struct dxil_type *type, struct dxil_value sample, uint32_t count)
{
    struct dxil_value phi;
    uint32_t slot;

    if (type->kind == DXIL_TYPE_SCALAR)
        return dxil_scalar_value(type->scalar, vsir_build_phi(&r->b, type->scalar.type, count));
    if (!is_reference(sample) && dxil_type_is_handle(&r->module, type))
        sample = (struct dxil_value){.kind = DXIL_VALUE_HEAP_HANDLE};
    if (is_reference(sample))
    {
        phi = at_position(sample, vsir_build_phi(&r->b, VSIR_U32, count));
        if (dxil_is_handle(&phi))
            phi.selector = vsir_build_phi(&r->b, VSIR_U32, count);
        return phi;
    }
    if (!dxil_type_is_aggregate(type))
        reader_refuse(r, "A phi of type %td is not supported.", type - r->module.types.items);

    dxil_spend(r, (uint64_t)type->count * count);
    phi = dxil_new_aggregate(r, type->count);
    for (uint32_t i = 0; i < type->count; ++i)
        dxil_set_part(
                r, phi, i, dxil_new_phi(r, dxil_part_type(&r->module, type, i, &slot), (struct dxil_value){0}, count));
    return phi;
}

/* Whatever it takes to get at the incoming value goes at the end of the block that it comes from. */
void dxil_set_incoming(
        struct dxil_reader *r, struct dxil_value phi, uint32_t index, struct dxil_value value, uint32_t block)
{
    const uint32_t current = r->b.block;

    r->b.block = block;
    if (phi.kind == DXIL_VALUE_AGGREGATE)
    {
        for (uint32_t i = 0; i < phi.count; ++i)
            dxil_set_incoming(r, r->parts.items[phi.index + i], index, dxil_part(r, value, i), block);
    }
    else
    {
        const vsir_id id = is_reference(phi) ? position_of(r, value, phi) : dxil_typed_id(r, &value, phi.scalar.type);

        vsir_set_incoming(vsir_get(r->program, phi.id), index, id, block);
        if (dxil_is_handle(&phi))
        {
            const vsir_id selector = dxil_handle_selector(r, &value);

            vsir_set_incoming(vsir_get(r->program, phi.selector), index, selector, block);
        }
    }
    r->b.block = current;
}
