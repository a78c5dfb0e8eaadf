/* Values as instructions see them: constants made on demand, aggregates, and conversions. */
#include "dxil/reader.h"

void dxil_fail_operands(struct dxil_reader *r)
{
    reader_fail(r, DXIL_ERROR_RECORD, "The instruction at value %" PRIu32 " has too few operands.", r->next_value);
}

void dxil_fail_scalar_type(struct dxil_reader *r, vsir_type found, const char *wanted)
{
    reader_fail(r, DXIL_ERROR_TYPE,
            "The instruction at value %" PRIu32 " has a %" PRIu32 "-bit %s where it needs one %s.", r->next_value,
            vsir_type_bits(found), vsir_type_is_float(found) ? "float" : "integer", wanted);
}

void dxil_spend(struct dxil_reader *r, uint64_t work)
{
    const uint32_t unpaid = r->program->instructions.count - r->paid_count;

    r->paid_count += unpaid;
    if (!budget_spend(&r->budget, work + unpaid))
        fail_unsupported(r->module.context, DXIL_ERROR_LIMIT,
                "With calls inlined and aggregates split, the shader has more than %" PRIu64 " values.",
                r->budget.limit);
}

vsir_id dxil_make_scalar(struct dxil_reader *r, struct dxil_value *value)
{
    if (value->kind != DXIL_VALUE_SCALAR)
        reader_fail(r, DXIL_ERROR_VALUE, "The instruction at value %" PRIu32 " has an operand that should be a scalar.",
                r->next_value);
    /* Games read what they never wrote, and count on zero. */
    return value->id = vsir_constant(r->program, value->scalar.type, value->flags & DXIL_UNDEF ? 0 : value->bits);
}

vsir_id dxil_extend(struct dxil_reader *r, vsir_id id, uint32_t bits, bool is_signed)
{
    if (!is_signed)
        return vsir_build_u32_op_constant(&r->b, VSIR_OP_AND, id, (1u << bits) - 1);
    return vsir_d3d_signed_bits(&r->b, id, bits);
}

vsir_id dxil_convert(struct dxil_reader *r, vsir_id id, vsir_type type, bool is_signed)
{
    const vsir_type from = vsir_type_of(r->program, id);

    if (from == VSIR_F16 && type == VSIR_F32 && vsir_is_constant(r->program, id))
        return vsir_constant(r->program, type, half_to_float_bits((uint16_t)vsir_get(r->program, id)->bits));
    if (from == VSIR_F32 && type == VSIR_F16)
        return vsir_d3d_narrow_to_half(&r->b, id);
    if (vsir_type_is_float(from) && vsir_type_is_float(type))
        return vsir_build1(&r->b, VSIR_OP_FCONVERT, type, id);
    if (!vsir_type_is_integer(from) || !vsir_type_is_integer(type))
        dxil_fail_scalar_type(r, from, "of another kind");
    if (vsir_is_constant(r->program, id))
    {
        const uint64_t sign = is_signed ? 1ull << (vsir_type_bits(from) - 1) : 0;

        return vsir_constant(r->program, type, (vsir_get(r->program, id)->bits ^ sign) - sign);
    }
    return vsir_build1(&r->b, is_signed ? VSIR_OP_SCONVERT : VSIR_OP_UCONVERT, type, id);
}

vsir_id dxil_as_stored(struct dxil_reader *r, vsir_id id)
{
    const vsir_type type = vsir_type_of(r->program, id), stored = dxil_stored_type(r, type);

    if (stored != type && stored == VSIR_U32 && !vsir_is_constant(r->program, id))
        return vsir_build1(&r->b, VSIR_OP_ANY_CONVERT, stored, id);
    return dxil_resize(r, id, stored, true);
}

static vsir_type word_type_for(struct dxil_reader *r, vsir_type type)
{
    if (vsir_type_bits(type) != 16 && vsir_type_bits(type) != 32)
        dxil_fail_scalar_type(r, type, "of 16 or 32 bits");
    return vsir_type_is_float(type) ? VSIR_F32 : VSIR_U32;
}

struct dxil_value dxil_from_word(struct dxil_reader *r, vsir_id word, struct dxil_scalar scalar)
{
    if (LIKELY(vsir_type_of(r->program, word) == scalar.type))
        return dxil_scalar_value(scalar, word);
    word = vsir_build_bitcast(&r->b, word_type_for(r, scalar.type), word);
    return dxil_scalar_value(scalar, dxil_resize(r, word, scalar.type, false));
}

vsir_id dxil_to_word(struct dxil_reader *r, struct dxil_value *value, enum vsir_data_type data_type)
{
    const vsir_type stored = data_type >= VSIR_DATA_UINT64 ? VSIR_U32 : vsir_data_scalar(data_type);
    const bool is_signed = data_type == VSIR_DATA_INT;
    vsir_id id;

    if (value->flags & DXIL_UNDEF)
        return vsir_constant(r->program, stored, 0);
    id = dxil_extended_id(r, value, is_signed);
    return vsir_build_bitcast(&r->b, stored, dxil_resize(r, id, word_type_for(r, value->scalar.type), is_signed));
}

struct dxil_value dxil_new_aggregate(struct dxil_reader *r, uint32_t count)
{
    const struct dxil_value aggregate = {.kind = DXIL_VALUE_AGGREGATE, .index = r->parts.count, .count = count};

    dxil_spend(r, count);
    VECTOR_RESERVE(r->module.arena, &r->parts, (size_t)r->parts.count + count + 1);
    memset(r->parts.items + r->parts.count, 0, count * sizeof(*r->parts.items));
    r->parts.count += count;
    return aggregate;
}

void dxil_set_part(struct dxil_reader *r, struct dxil_value aggregate, uint32_t index, struct dxil_value part)
{
    r->parts.items[aggregate.index + index] = part;
}

struct dxil_value dxil_aggregate_of(struct dxil_reader *r, const vsir_id *ids, uint32_t count)
{
    const struct dxil_value aggregate = dxil_new_aggregate(r, count);

    for (uint32_t i = 0; i < count; ++i)
        dxil_set_part(r, aggregate, i, dxil_plain_value(r, ids[i]));
    return aggregate;
}

/* HLSL only lets a status be tested, so we are free to make it 1 for resident and 0 for not. */
static struct dxil_value residency_status(struct dxil_reader *r, vsir_id access, uint32_t block)
{
    struct vsir_program *program = r->program;
    const vsir_id code = vsir_add_residency(program, &r->b.function->blocks.items[block], access);
    const vsir_id resident = vsir_build1(&r->b, VSIR_OP_IS_RESIDENT, VSIR_BOOL, code);
    const vsir_id one = vsir_u32(program, 1);

    return dxil_plain_value(r, vsir_build_select(&r->b, resident, one, vsir_u32(program, 0)));
}

/* DXC extracts a constant anew before each use. Extracting right after the load lets all uses share one. */
static ALWAYS_INLINE vsir_id row_member(struct dxil_reader *r, struct dxil_value row, uint32_t index)
{
    struct vsir_program *program = r->program;
    vsir_id id = vsir_get(program, row.id)->next;

    for (; vsir_get(program, id)->op == VSIR_OP_EXTRACT && vsir_get(program, id)->operands[0] == row.id;
            id = vsir_get(program, id)->next)
    {
        if (vsir_get(program, id)->literal == index)
            return id;
    }
    id = vsir_create(program, VSIR_OP_EXTRACT, vsir_type_scalar(vsir_type_of(program, row.id)), index, 1);
    vsir_get(program, id)->operands[0] = row.id;
    vsir_insert(program, &r->b.function->blocks.items[row.index], row.id, id);
    return id;
}

/* Windows' drivers read a minimum-precision float in a constant buffer as a half in a word of its own. */
static vsir_id constant_from_word(struct dxil_reader *r, vsir_id word, vsir_type type)
{
    if (LIKELY(vsir_type_bits(type) == 32))
        return word;
    if (type == VSIR_F16 && r->constants_are_floats)
        return dxil_resize(r, vsir_build_bitcast(&r->b, VSIR_F32, word), type, false);
    return vsir_build_bitcast(&r->b, type, dxil_resize(r, word, VSIR_U16, false));
}

static vsir_id packed_member(struct dxil_reader *r, struct dxil_value result, uint32_t index)
{
    const vsir_type type = result.scalar.type;
    vsir_id words[2];

    if (vsir_type_bits(type) == 16)
    {
        words[0] = vsir_build_bitcast(&r->b, VSIR_VECTOR(type, 2), vsir_build_extract(&r->b, result.id, index / 2));
        return vsir_build_extract(&r->b, words[0], index % 2);
    }
    words[0] = vsir_build_extract(&r->b, result.id, index * 2);
    words[1] = vsir_build_extract(&r->b, result.id, index * 2 + 1);
    return vsir_build_bitcast(&r->b, type, vsir_build_vector(&r->b, words, 2));
}

static NEVER_INLINE struct dxil_value any_part(struct dxil_reader *r, struct dxil_value aggregate, uint32_t index)
{
    if (aggregate.kind == DXIL_VALUE_RESULT && (aggregate.flags & DXIL_PACKED))
    {
        if (index < 128 / vsir_type_bits(aggregate.scalar.type))
            return dxil_scalar_value(aggregate.scalar, packed_member(r, aggregate, index));
    }
    else if (aggregate.kind == DXIL_VALUE_RESULT)
    {
        const uint32_t op = vsir_get(r->program, aggregate.id)->op;

        if (index < 4 && op == VSIR_OP_CBUFFER_LOAD)
            return dxil_scalar_value(
                    aggregate.scalar, constant_from_word(r, row_member(r, aggregate, index), aggregate.scalar.type));
        if (index < 4)
            return dxil_from_word(r, vsir_build_extract(&r->b, aggregate.id, index), aggregate.scalar);
        if (index == 4 && (op == VSIR_OP_IMAGE_LOAD || op == VSIR_OP_SAMPLE || op == VSIR_OP_GATHER))
            return residency_status(r, aggregate.id, aggregate.index);
    }
    else if (aggregate.kind == DXIL_VALUE_AGGREGATE && index < aggregate.count)
    {
        const struct dxil_value part = r->parts.items[aggregate.index + index];

        if (part.kind == DXIL_VALUE_STATUS)
            return residency_status(r, part.id, part.index);
        if (part.kind)
            return part;
    }
    reader_fail(r, DXIL_ERROR_VALUE,
            "The instruction at value %" PRIu32 " takes part %" PRIu32 " of a value that has none.", r->next_value,
            index);
}

static NEVER_INLINE struct dxil_value plain_component(struct dxil_reader *r, struct dxil_value result, uint32_t index)
{
    if (vsir_get(r->program, result.id)->op == VSIR_OP_CBUFFER_LOAD)
        return dxil_scalar_value(result.scalar, row_member(r, result, index));
    return dxil_scalar_value(result.scalar, vsir_build_extract(&r->b, result.id, index));
}

struct dxil_value dxil_part(struct dxil_reader *r, struct dxil_value aggregate, uint32_t index)
{
    if (aggregate.kind == DXIL_VALUE_AGGREGATE && index < aggregate.count
            && r->parts.items[aggregate.index + index].kind == DXIL_VALUE_SCALAR)
        return r->parts.items[aggregate.index + index];
    if (aggregate.kind == DXIL_VALUE_RESULT && index < 4
            && vsir_type_of(r->program, aggregate.id) == VSIR_VECTOR(aggregate.scalar.type, 4))
        return plain_component(r, aggregate, index);
    return any_part(r, aggregate, index);
}

/* Recursion from here on is bounded: types and constants nest at most DXIL_MAX_DEPTH deep. */
static struct dxil_value blank_value(struct dxil_reader *r, const struct dxil_type *type, bool is_undef)
{
    struct dxil_value value = dxil_scalar_constant(type->scalar, 0);
    uint32_t slot;

    if (!dxil_type_is_aggregate(type))
    {
        /* An undefined pointer or handle can only be passed through a phi or a select. */
        if (is_undef || type->kind != DXIL_TYPE_SCALAR)
            value.flags = DXIL_UNDEF;
        if (type->kind != DXIL_TYPE_SCALAR)
            value.scalar.type = VSIR_U32;
        return value;
    }
    value = dxil_new_aggregate(r, type->count);
    value.flags = is_undef ? DXIL_UNDEF : 0;
    for (uint32_t i = 0; i < type->count; ++i)
        dxil_set_part(r, value, i, blank_value(r, dxil_part_type(&r->module, type, i, &slot), is_undef));
    return value;
}

static struct dxil_value constant_address(struct dxil_reader *r, const struct dxil_expression *e, uint32_t depth)
{
    /* The type that is indexed, if the count is odd; then pairs of a type and a value. */
    const uint32_t first = e->count % 2;
    const struct dxil_type *type = dxil_pointee(&r->module, dxil_type_at(&r->module, e->operands[first]));
    struct dxil_value pointer = *dxil_resolve(r, e->operands[first + 1], depth);

    for (uint32_t i = first + 2; i < e->count; i += 2)
    {
        struct dxil_value *index = dxil_resolve(r, e->operands[i + 1], depth);

        if (!(index->flags & DXIL_CONSTANT))
            reader_fail(r, DXIL_ERROR_VALUE, "A constant address has an index that is not constant.");
        dxil_step_pointer(r, &pointer, &type, index, i == first + 2);
    }
    return pointer;
}

/* LLVM folds arithmetic on constants unless one is undefined, as when HLSL reads a variable that it never set. */
static bool has_undefined_operand(struct dxil_reader *r, const struct dxil_expression *e, uint32_t depth)
{
    uint32_t first, end;

    if (e->code == DXIL_CONSTANT_BINARY || e->code == DXIL_CONSTANT_COMPARE)
        first = 1;
    else if (e->code == DXIL_CONSTANT_CAST)
        first = 2;
    else if (e->code == DXIL_CONSTANT_SELECT)
        first = 0;
    else
        return false;
    end = min_u32(e->count, 3);
    for (uint32_t i = first; i < end; ++i)
    {
        if (dxil_resolve(r, e->operands[i], depth)->flags & DXIL_UNDEF)
            return true;
    }
    return false;
}

static struct dxil_value evaluate(struct dxil_reader *r, const struct dxil_expression *e, uint32_t depth)
{
    const struct dxil_type *type = &r->module.types.items[e->type];
    struct dxil_value value;

    if (e->code == DXIL_CONSTANT_NULL || e->code == DXIL_CONSTANT_UNDEF)
        return blank_value(r, type, e->code == DXIL_CONSTANT_UNDEF);
    if ((e->code == DXIL_CONSTANT_GEP || e->code == DXIL_CONSTANT_INBOUNDS_GEP) && e->count >= 2)
        return constant_address(r, e, depth);
    if (e->code == DXIL_CONSTANT_CAST && e->count >= 3 && type->kind == DXIL_TYPE_POINTER)
        return *dxil_resolve(r, e->operands[2], depth);
    if (type->kind == DXIL_TYPE_SCALAR && has_undefined_operand(r, e, depth))
        return blank_value(r, type, true);
    if (e->code != DXIL_CONSTANT_AGGREGATE && (e->code != DXIL_CONSTANT_DATA || !type->scalar.type))
        reader_refuse(r, "A constant expression of kind %" PRIu32 " is not supported.", e->code);

    value = dxil_new_aggregate(r, e->count);
    for (uint32_t i = 0; i < e->count; ++i)
        dxil_set_part(r, value, i,
                e->code == DXIL_CONSTANT_DATA ? dxil_scalar_constant(type->scalar, e->operands[i])
                                              : *dxil_resolve(r, e->operands[i], depth));
    return value;
}

struct dxil_value *dxil_resolve(struct dxil_reader *r, uint64_t number, uint32_t depth)
{
    struct dxil_value *value = number < r->value_count ? &r->values[number] : NULL;

    if (!value || !value->kind)
        reader_fail(r, DXIL_ERROR_VALUE, "Value %" PRIu64 " is used where it is not defined.", number);
    if (value->kind < DXIL_VALUE_GLOBAL)
        return value;
    if (depth > DXIL_MAX_DEPTH)
        reader_fail(r, DXIL_ERROR_VALUE, "Constant %" PRIu64 " contains itself, or nests more than %u deep.", number,
                DXIL_MAX_DEPTH);
    if (value->kind == DXIL_VALUE_GLOBAL)
        *value = dxil_global_pointer(r, value->index, depth + 1);
    else
        *value = evaluate(r, &r->module.expressions.items[value->index], depth + 1);
    return value;
}
