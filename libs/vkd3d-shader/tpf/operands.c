/* Reads sources and writes destinations, a component at a time. */
#include "tpf/reader.h"

/* Immediate constants of this many rows stay one table, which lowering then declares as vectors. */
#define MIN_WHOLE_TABLE_ROWS 256

void tpf_check_index_count(const struct tpf_reader *r, const struct tpf_operand *operand, uint32_t count)
{
    if (operand->index_count != count)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "Register \"%s\" has %u indices, but needs %" PRIu32 ".",
                tpf_register_names[operand->type], (unsigned int)operand->index_count, count);
}

vsir_id tpf_read_index(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t index)
{
    const struct tpf_operand *relative = tpf_relative(operand, index);
    const uint32_t offset = operand->values[index];
    vsir_id value;

    if (!relative)
        return tpf_u32(r, offset);
    value = tpf_read_scalar(r, relative, 0, VSIR_U32);
    if (!offset || vsir_is_constant(r->program, value))
        return vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, value, offset);
    return ssa_build_cached(&r->ssa, VSIR_OP_IADD, VSIR_U32, 0, value, tpf_u32(r, offset));
}

uint32_t tpf_find_declared(const struct tpf_reader *r, const struct tpf_operand *operand, uint32_t phase)
{
    const uint32_t found = hash_table_get(&r->declared, operand->type, (uint64_t)phase << 32 | operand->values[0]);

    if (tpf_relative(operand, 0))
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "The number of register \"%s\" must be a constant.",
                tpf_register_names[operand->type]);
    if (!found)
        tpf_fail(r, TPF_ERROR_UNDECLARED, "%s%" PRIu32 " is not declared.", tpf_register_names[operand->type],
                operand->values[0]);
    return found - 1;
}

static vsir_id read_descriptor_register(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t index)
{
    const struct vsir_resource *resource = &r->program->resources.items[index];
    vsir_id number;

    if (!tpf_has_ranges(&r->shader))
        return tpf_u32(r, resource->first_register);
    number = tpf_read_index(r, operand, 1);
    if (!vsir_is_constant(r->program, number))
        return resource->count == 1 ? tpf_u32(r, resource->first_register) : number;
    if (tpf_value(r, number)->bits < resource->first_register
            || tpf_value(r, number)->bits - resource->first_register >= resource->count)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "Register %" PRIu64 " is outside range %s%" PRIu32 ".",
                tpf_value(r, number)->bits, tpf_register_names[operand->type], operand->values[0]);
    return number;
}

static vsir_id build_handle(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t resource, vsir_id number)
{
    const vsir_id handle = vsir_build_inline(&r->b, VSIR_OP_HANDLE, VSIR_HANDLE, resource, WORDS(number));

    if (operand->non_uniform && !vsir_is_constant(r->program, number))
        vsir_get(r->program, handle)->flags |= VSIR_FLAG_NON_UNIFORM;
    return handle;
}

vsir_id tpf_read_handle(struct tpf_reader *r, const struct tpf_operand *operand, enum tpf_register type)
{
    uint32_t resource;

    if (operand->type != type)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "An operand is a \"%s\" register, but must be \"%s\".",
                tpf_register_names[operand->type], tpf_register_names[type]);
    tpf_check_index_count(r, operand, 1 + tpf_has_ranges(&r->shader));
    resource = tpf_find_declared(r, operand, 0);
    return build_handle(r, operand, resource, read_descriptor_register(r, operand, resource));
}

/* Extracts all four components in a row, and returns the first; or 0 for a row that no buffer can have. */
static vsir_id load_constant_buffer_row(
        struct tpf_reader *r, const struct tpf_operand *operand, vsir_type type, vsir_id number, vsir_id row)
{
    const uint32_t index = tpf_find_declared(r, operand, 0);
    struct vsir_resource *resource = &r->program->resources.items[index];
    vsir_id handle, vector;

    if (vsir_is_constant(r->program, row))
    {
        if (tpf_value(r, row)->bits >= TPF_MAX_CONSTANT_BUFFER_ROWS)
            return 0;
        /* Direct3D reads the bound buffer, whatever size was declared. */
        resource->size = max_u32(resource->size, ((uint32_t)tpf_value(r, row)->bits + 1) * 16);
    }
    handle = build_handle(r, operand, index, number ? number : read_descriptor_register(r, operand, index));
    vector = vsir_build_inline(&r->b, VSIR_OP_CBUFFER_LOAD, VSIR_VECTOR(type, 4), 0, WORDS(handle, row));
    for (uint32_t i = 0; i < 4; ++i)
        vsir_build_inline(&r->b, VSIR_OP_EXTRACT, type, i, WORDS(vector));
    return vector + 1;
}

static vsir_id find_constant_buffer_row(struct tpf_reader *r, const struct tpf_operand *operand, vsir_type wanted)
{
    const vsir_type type = wanted == VSIR_U32 || wanted == VSIR_BOOL ? VSIR_U32 : VSIR_F32;
    const bool has_ranges = tpf_has_ranges(&r->shader);
    struct ssa_cached_value *entry;
    vsir_id number = 0, row = 0;
    uint32_t index;

    tpf_check_index_count(r, operand, 2 + has_ranges);
    if (!has_ranges && !operand->relative)
    {
        entry = ssa_look_up(&r->ssa, ssa_operation(VSIR_OP_NOP, type, 0), operand->values[0], operand->values[1]);
    }
    else
    {
        index = tpf_find_declared(r, operand, 0);
        number = read_descriptor_register(r, operand, index);
        row = tpf_read_index(r, operand, 1 + has_ranges);
        entry = ssa_look_up(&r->ssa, ssa_operation(VSIR_OP_CBUFFER_LOAD, type, index), number, row);
    }
    if (!entry->value)
        entry->value = load_constant_buffer_row(r, operand, type, number, row ? row : tpf_u32(r, operand->values[1]));
    return entry->value;
}

/* The first access chooses the type. */
static uint32_t array_variable(struct tpf_reader *r, struct tpf_array *array, uint32_t component, vsir_type wanted)
{
    const vsir_type type = wanted == VSIR_F32 ? VSIR_F32 : VSIR_U32;

    if (!array->variables[component])
        array->variables[component] =
                1 + vsir_add_variable(r->program, VSIR_STORAGE_PRIVATE, type, max_u32(array->length, 1));
    return array->variables[component] - 1;
}

static vsir_id load_variable(struct tpf_reader *r, uint32_t variable, vsir_id row)
{
    return vsir_build(&r->b, VSIR_OP_LOAD, r->program->variables.items[variable].type, variable, WORDS(row));
}

static struct tpf_array *find_indexable_temp(struct tpf_reader *r, const struct tpf_operand *operand)
{
    tpf_check_index_count(r, operand, 2);
    return &r->arrays.items[tpf_find_declared(r, operand, r->phase)];
}

static vsir_id read_indexable_temp(
        struct tpf_reader *r, const struct tpf_operand *operand, uint32_t component, vsir_type wanted)
{
    struct tpf_array *array = find_indexable_temp(r, operand);
    const vsir_id row = tpf_read_index(r, operand, 1);

    return load_variable(r, array_variable(r, array, component, wanted), row);
}

/* Makes a variable of "width" components from "first" on, row after row. The first access chooses the type. */
static uint32_t immediate_variable(struct tpf_reader *r, uint32_t first, uint32_t width, vsir_type wanted)
{
    struct tpf_array *array = &r->immediate_array;
    const uint32_t index = array_variable(r, array, first, wanted);
    struct vsir_variable *variable = &r->program->variables.items[index];
    vsir_id *values;

    if (variable->initialiser)
        return index;
    variable->length *= width;
    variable->initialiser = values = ARENA_NEW_UNCLEARED(r->arena, vsir_id, variable->length);
    for (uint32_t i = 0; i < variable->length; ++i)
    {
        const uint32_t word = tpf_word(r->immediate_constants, i / width * 4 + first + i % width);

        values[i] = vsir_constant(r->program, variable->type, word);
    }
    return index;
}

static vsir_id read_immediate_constant(
        struct tpf_reader *r, const struct tpf_operand *operand, uint32_t component, vsir_type wanted)
{
    const uint32_t length = r->immediate_array.length;
    vsir_id row, index;

    tpf_check_index_count(r, operand, 1);
    if (!r->immediate_constants)
        tpf_fail(r, TPF_ERROR_UNDECLARED, "The immediate constant buffer is not declared.");
    row = tpf_read_index(r, operand, 0);
    if (vsir_is_constant(r->program, row))
        return tpf_u32(r,
                tpf_word(r->immediate_constants, min_u32((uint32_t)tpf_value(r, row)->bits, length) * 4 + component));
    if (length < MIN_WHOLE_TABLE_ROWS)
        return load_variable(r, immediate_variable(r, component, 1, wanted), row);

    /* A row that is out of range must not wrap round to one that is not. */
    row = ssa_build_cached(&r->ssa, VSIR_OP_UMIN, VSIR_U32, 0, row, tpf_u32(r, length));
    index = ssa_build_cached(&r->ssa, VSIR_OP_IMUL, VSIR_U32, 0, row, tpf_u32(r, 4));
    index = vsir_build_u32_op_constant(&r->b, VSIR_OP_IADD, index, component);
    return load_variable(r, immediate_variable(r, 0, 4, wanted), index);
}

vsir_id tpf_read_other(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t component, vsir_type wanted)
{
    vsir_id row;

    switch (operand->type)
    {
        case TPF_REGISTER_IMMEDIATE32:
        case TPF_REGISTER_IMMEDIATE64:
            return vsir_constant(r->program, wanted == VSIR_F32 ? VSIR_F32 : VSIR_U32, operand->values[component]);
        case TPF_REGISTER_CONSTANT_BUFFER:
            row = find_constant_buffer_row(r, operand, wanted);
            return row ? row + component : 0;
        case TPF_REGISTER_INDEXABLE_TEMP:
            return read_indexable_temp(r, operand, component, wanted);
        case TPF_REGISTER_IMMEDIATE_CONSTANT_BUFFER:
            return read_immediate_constant(r, operand, component, wanted);
        default:
            return tpf_read_input(r, operand, component);
    }
}

vsir_id tpf_apply_modifier(struct tpf_reader *r, const struct tpf_operand *operand, vsir_id value, vsir_type type)
{
    if (type == VSIR_U32)
    {
        if (operand->modifier & TPF_MODIFIER_ABS)
            value = vsir_build2(
                    &r->b, VSIR_OP_SMAX, type, value, ssa_build_cached(&r->ssa, VSIR_OP_INEG, type, 0, value, 0));
        if (!(operand->modifier & TPF_MODIFIER_NEGATE))
            return value;
        if (vsir_is_constant(r->program, value))
            return tpf_u32(r, 0 - (uint32_t)tpf_value(r, value)->bits);
        return ssa_build_cached(&r->ssa, VSIR_OP_INEG, type, 0, value, 0);
    }
    if (vsir_is_constant(r->program, value))
    {
        const uint64_t sign = 1ull << (vsir_type_bits(type) - 1);
        const uint64_t bits = tpf_value(r, value)->bits & ~(operand->modifier & TPF_MODIFIER_ABS ? sign : 0);

        return vsir_constant(r->program, type, operand->modifier & TPF_MODIFIER_NEGATE ? bits ^ sign : bits);
    }
    if (operand->modifier & TPF_MODIFIER_ABS)
        value = ssa_build_cached(&r->ssa, VSIR_OP_FABS, type, 0, value, 0);
    return operand->modifier & TPF_MODIFIER_NEGATE ? ssa_build_cached(&r->ssa, VSIR_OP_FNEG, type, 0, value, 0) : value;
}

vsir_id tpf_read_scalar(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t position, vsir_type type)
{
    const vsir_id value = tpf_as(r, tpf_read_bits(r, operand, position, type), type);

    /* No integer modifier changes whether a value is zero. */
    return operand->modifier && type != VSIR_BOOL ? tpf_apply_modifier(r, operand, value, type) : value;
}

void tpf_read_components(
        struct tpf_reader *r, const struct tpf_operand *operand, uint32_t mask, vsir_type type, vsir_id values[4])
{
    if (operand->type == TPF_REGISTER_TEMP)
    {
        const vsir_id *slots = tpf_temp_slots(r, operand);

        FOR_EACH_COMPONENT (i, mask)
            values[i] = tpf_as(r, slots[tpf_swizzled(operand, i)], type);
    }
    else if (operand->type == TPF_REGISTER_CONSTANT_BUFFER)
    {
        const vsir_id row = find_constant_buffer_row(r, operand, type);

        FOR_EACH_COMPONENT (i, mask)
            values[i] = row ? row + tpf_swizzled(operand, i) : ssa_convert(&r->ssa, 0, type);
    }
    else
    {
        const bool is_immediate = operand->type == TPF_REGISTER_IMMEDIATE32;
        uint32_t last_key = 0;
        vsir_id value = 0;

        /* Neighbours are often the same. */
        FOR_EACH_COMPONENT (i, mask)
        {
            const uint32_t component = tpf_swizzled(operand, i),
                           key = is_immediate ? operand->values[component] : component;

            if (!value || key != last_key)
                value = is_immediate ? vsir_constant(r->program, type, key)
                                     : tpf_as(r, tpf_read_other(r, operand, component, type), type);
            values[i] = value;
            last_key = key;
        }
    }
    FOR_EACH_COMPONENT (i, operand->modifier ? mask : 0)
        values[i] = tpf_apply_modifier(r, operand, values[i], type);
}

vsir_id tpf_read_vector(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t count, vsir_type scalar)
{
    vsir_id components[4] = {0};

    tpf_read_components(r, operand, (1u << count) - 1, scalar, components);
    return vsir_build_vector(&r->b, components, count);
}

static void write_indexable_temp(struct tpf_reader *r, const struct tpf_operand *operand, const vsir_id values[4])
{
    struct tpf_array *array = find_indexable_temp(r, operand);
    const vsir_id row = tpf_read_index(r, operand, 1);

    FOR_EACH_COMPONENT (i, operand->mask)
    {
        const uint32_t variable = array_variable(r, array, i, ssa_natural_type(&r->ssa, values[i]));
        const vsir_id value = tpf_as(r, values[i], r->program->variables.items[variable].type);

        vsir_build(&r->b, VSIR_OP_STORE, VSIR_VOID, variable, WORDS(row, value));
    }
}

void tpf_write(struct tpf_reader *r, const struct tpf_operand *operand, const vsir_id values[4])
{
    if (operand->type == TPF_REGISTER_TEMP)
    {
        vsir_id *slots = tpf_temp_slots(r, operand);

        FOR_EACH_COMPONENT (i, operand->mask)
            slots[i] = values[i];
    }
    else if (operand->type == TPF_REGISTER_INDEXABLE_TEMP)
    {
        write_indexable_temp(r, operand, values);
    }
    else if (operand->type != TPF_REGISTER_NULL)
    {
        tpf_write_output(r, operand, values);
    }
}

void tpf_write_floats(struct tpf_reader *r, const struct tpf_operand *operand, vsir_id values[4])
{
    vsir_id last = 0, saturated = 0;

    FOR_EACH_COMPONENT (i, r->instruction->token & TPF_SATURATE ? tpf_write_mask(operand) : 0)
    {
        if (!saturated || values[i] != last)
            saturated = vsir_d3d_saturate(&r->b, tpf_as(r, values[i], VSIR_F32));
        last = values[i];
        values[i] = saturated;
    }
    tpf_write(r, operand, values);
}

void tpf_write_scalar(struct tpf_reader *r, const struct tpf_operand *operand, vsir_id value)
{
    tpf_write(r, operand, (const vsir_id[]){value, value, value, value});
}
