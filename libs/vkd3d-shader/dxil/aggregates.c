/* Instructions that take structures and vectors apart, put them together, or choose between values. */
#include "dxil/reader.h"

static NEVER_INLINE struct dxil_value extract_any_value(
        struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value value = *dxil_take_typed_value(r, &operands);

    while (operands.next < operands.end)
        value = dxil_part(r, value, *operands.next++);
    return value;
}

struct dxil_value dxil_translate_extract_value(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    if (UNLIKELY(instruction->count != 2 || !dxil_refers_back(r, instruction->operands[0])))
        return extract_any_value(r, instruction);

    const struct dxil_value *whole = &r->values[r->next_value - instruction->operands[0]];

    if (UNLIKELY(whole->kind != DXIL_VALUE_RESULT && whole->kind != DXIL_VALUE_AGGREGATE))
        return extract_any_value(r, instruction);
    return dxil_part(r, *whole, instruction->operands[1]);
}

/* Part "changed" must exist. */
static struct dxil_value copy_aggregate(struct dxil_reader *r, struct dxil_value aggregate, uint32_t changed)
{
    struct dxil_value copy;

    if (aggregate.kind != DXIL_VALUE_AGGREGATE || changed >= aggregate.count)
        reader_fail(r, DXIL_ERROR_VALUE,
                "The instruction at value %" PRIu32 " sets part %" PRIu32 " of a value that has none.", r->next_value,
                changed);
    copy = dxil_new_aggregate(r, aggregate.count);
    memcpy(&r->parts.items[copy.index], &r->parts.items[aggregate.index], copy.count * sizeof(*r->parts.items));
    return copy;
}

struct dxil_value dxil_translate_insert_value(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    const struct dxil_value whole = *dxil_take_typed_value(r, &operands), part = *dxil_take_typed_value(r, &operands);
    uint32_t index = dxil_take_word(r, &operands);
    const struct dxil_value result = copy_aggregate(r, whole, index);
    struct dxil_value parent = result;

    for (; operands.next < operands.end; index = *operands.next++)
    {
        const struct dxil_value child = copy_aggregate(r, dxil_part(r, parent, index), *operands.next);

        dxil_set_part(r, parent, index, child);
        parent = child;
    }
    dxil_set_part(r, parent, index, part);
    return result;
}

static vsir_id index_is(struct dxil_reader *r, struct dxil_value *index, uint32_t number)
{
    const vsir_id id = dxil_resize(r, dxil_extended_id(r, index, false), VSIR_U32, false);

    if (vsir_is_constant(r->program, id))
        return vsir_constant(r->program, VSIR_BOOL, vsir_get(r->program, id)->bits == number);
    return vsir_build2(&r->b, VSIR_OP_IEQ, VSIR_BOOL, id, vsir_u32(r->program, number));
}

struct dxil_value dxil_translate_extract_element(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    const struct dxil_value vector = *dxil_take_typed_value(r, &operands);
    struct dxil_value *index = dxil_take_typed_value(r, &operands), result = dxil_part(r, vector, 0);

    for (uint32_t i = 1; vector.kind == DXIL_VALUE_AGGREGATE && i < vector.count; ++i)
    {
        const vsir_id chosen = index_is(r, index, i);

        dxil_spend(r, 1);
        result = dxil_select(r, chosen, dxil_part(r, vector, i), result);
    }
    return result;
}

struct dxil_value dxil_translate_insert_element(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    const struct dxil_value vector = copy_aggregate(r, *dxil_take_typed_value(r, &operands), 0);
    const struct dxil_value element = *dxil_take_value(r, &operands);
    struct dxil_value *index = dxil_take_typed_value(r, &operands);

    for (uint32_t i = 0; i < vector.count; ++i)
    {
        const vsir_id chosen = index_is(r, index, i);

        dxil_set_part(r, vector, i, dxil_select(r, chosen, element, dxil_part(r, vector, i)));
    }
    return vector;
}

struct dxil_value dxil_translate_shuffle(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    const struct dxil_value first = *dxil_take_typed_value(r, &operands), second = *dxil_take_value(r, &operands);
    const struct dxil_value result = copy_aggregate(r, *dxil_take_value(r, &operands), 0);

    /* The result starts as the mask. An undefined entry has no bits set, and so picks the first element. */
    for (uint32_t i = 0; i < result.count; ++i)
    {
        const uint32_t index = (uint32_t)dxil_part(r, result, i).bits;

        dxil_set_part(r, result, i,
                index < first.count ? dxil_part(r, first, index) : dxil_part(r, second, index - first.count));
    }
    return result;
}

struct dxil_value dxil_translate_select(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value *a = dxil_take_typed_value(r, &operands), *b = dxil_take_value(r, &operands);
    struct dxil_value *condition = dxil_take_typed_value(r, &operands), result;

    if (LIKELY(a->kind == DXIL_VALUE_SCALAR && b->kind == DXIL_VALUE_SCALAR))
    {
        const vsir_id x = dxil_scalar_id(r, a), y = dxil_typed_id(r, b, a->scalar.type);

        return dxil_scalar_value(a->scalar, vsir_build_select(&r->b, dxil_typed_id(r, condition, VSIR_BOOL), x, y));
    }
    if (condition->kind != DXIL_VALUE_AGGREGATE)
        return dxil_select(r, dxil_typed_id(r, condition, VSIR_BOOL), *a, *b);

    result = dxil_new_aggregate(r, condition->count);
    for (uint32_t i = 0; i < result.count; ++i)
    {
        struct dxil_value test = dxil_part(r, *condition, i);
        const struct dxil_value x = dxil_part(r, *a, i), y = dxil_part(r, *b, i);

        dxil_set_part(r, result, i, dxil_select(r, dxil_typed_id(r, &test, VSIR_BOOL), x, y));
    }
    return result;
}
