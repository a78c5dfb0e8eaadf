/* Reads sources and writes destinations, with their modifiers. */
#include "d3dbc/reader.h"

#define SIGN_BIT 0x80000000u
/* Past every register, and well within an integer. */
#define ADDRESS_LIMIT 65536.0f

static vsir_id read_loop_counter(struct d3dbc_reader *r)
{
    for (uint32_t depth = r->loop_depth; depth--;)
    {
        if (r->loops[depth].has_counter)
            return ssa_as(&r->ssa, d3dbc_slots(r, D3DBC_ROW_FIRST_LOOP + depth)[1], VSIR_U32);
    }
    d3dbc_refuse(r, D3DBC_ERROR_BAD_FLOW, "aL is used outside any \"loop\".");
}

vsir_id d3dbc_read_index(struct d3dbc_reader *r, const struct d3dbc_operand *operand)
{
    const vsir_id address = operand->address == D3DBC_REGISTER_LOOP
            ? read_loop_counter(r)
            : ssa_as(&r->ssa, d3dbc_slots(r, D3DBC_ROW_ADDRESS)[operand->address_component], VSIR_U32);

    if (!operand->index)
        return address;
    return ssa_build_cached(&r->ssa, VSIR_OP_IADD, VSIR_U32, 0, address, ssa_u32(&r->ssa, operand->index));
}

static bool is_stage_register(const struct d3dbc_reader *r, const struct d3dbc_operand *operand)
{
    return operand->type == D3DBC_REGISTER_TEXTURE && d3dbc_has_stages(r) && operand->index < D3DBC_TEXTURE_STAGE_COUNT;
}

static vsir_id read_other(struct d3dbc_reader *r, const struct d3dbc_operand *operand, uint32_t component)
{
    if (operand->type == D3DBC_REGISTER_LOOP && !operand->address)
        return ssa_build_cached(&r->ssa, VSIR_OP_STOF, VSIR_F32, 0, read_loop_counter(r), 0);
    /* A stage that has not run gives its coordinates. */
    if (is_stage_register(r, operand) && d3dbc_slots(r, D3DBC_ROW_FIRST_STAGE + operand->index)[component])
        return ssa_as(&r->ssa, d3dbc_slots(r, D3DBC_ROW_FIRST_STAGE + operand->index)[component], VSIR_F32);
    return d3dbc_read_input(r, operand, component);
}

static ALWAYS_INLINE void read_register(
        struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t mask, vsir_id values[4])
{
    vsir_id components[4];
    uint32_t needed = 0;

    if (source->type == D3DBC_REGISTER_TEMP && !source->address)
    {
        const vsir_id *slots = d3dbc_slots(r, D3DBC_ROW_FIRST_TEMP + source->index);

        FOR_EACH_COMPONENT (i, mask)
            values[i] = ssa_as(&r->ssa, slots[d3dbc_swizzled(source, i)], VSIR_F32);
        return;
    }
    FOR_EACH_COMPONENT (i, mask)
        needed |= 1u << d3dbc_swizzled(source, i);
    if (source->type == D3DBC_REGISTER_CONSTANT)
    {
        d3dbc_read_floats(r, source, needed, components);
    }
    else
    {
        FOR_EACH_COMPONENT (i, needed)
            components[i] = read_other(r, source, i);
    }
    FOR_EACH_COMPONENT (i, mask)
        values[i] = components[d3dbc_swizzled(source, i)]; /* NOLINT(clang-analyzer-core.uninitialized.Assign) */
}

static vsir_id negate(struct d3dbc_reader *r, vsir_id value)
{
    if (vsir_is_constant(r->program, value))
        return vsir_constant(r->program, VSIR_F32, vsir_get(r->program, value)->bits ^ SIGN_BIT);
    return ssa_build_cached(&r->ssa, VSIR_OP_FNEG, VSIR_F32, 0, value, 0);
}

static vsir_id build_cached(struct d3dbc_reader *r, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    return ssa_build_cached(&r->ssa, op, VSIR_F32, 0, x, y);
}

/* A divisor of zero gives 1. */
static vsir_id project(struct d3dbc_reader *r, const struct d3dbc_operand *source, vsir_id value, uint32_t position)
{
    vsir_id divisors[4], quotient;

    read_register(r, source, 1u << position, divisors);
    quotient = d3dbc_binary(r, VSIR_OP_FDIV, value, divisors[position]);
    return vsir_build_select(&r->b, d3dbc_test(r, VSIR_OP_FOEQ, divisors[position], r->zero), r->one, quotient);
}

static vsir_id apply_modifier(struct d3dbc_reader *r, const struct d3dbc_operand *source, vsir_id value)
{
    switch (source->modifier)
    {
        case D3DBC_MODIFIER_NEGATE:
            return negate(r, value);
        case D3DBC_MODIFIER_BIAS:
            return build_cached(r, VSIR_OP_FSUB, value, d3dbc_float(r, 0.5f));
        case D3DBC_MODIFIER_BIAS_NEGATE:
            return build_cached(r, VSIR_OP_FSUB, d3dbc_float(r, 0.5f), value);
        case D3DBC_MODIFIER_SIGN:
            return build_cached(r, VSIR_OP_FSUB, build_cached(r, VSIR_OP_FADD, value, value), r->one);
        case D3DBC_MODIFIER_SIGN_NEGATE:
            return build_cached(r, VSIR_OP_FSUB, r->one, build_cached(r, VSIR_OP_FADD, value, value));
        case D3DBC_MODIFIER_COMPLEMENT:
            return build_cached(r, VSIR_OP_FSUB, r->one, value);
        case D3DBC_MODIFIER_TWICE:
            return build_cached(r, VSIR_OP_FADD, value, value);
        case D3DBC_MODIFIER_TWICE_NEGATE:
            return negate(r, build_cached(r, VSIR_OP_FADD, value, value));
        case D3DBC_MODIFIER_DIVIDE_BY_Z:
            return project(r, source, value, 2);
        case D3DBC_MODIFIER_DIVIDE_BY_W:
            return project(r, source, value, 3);
        case D3DBC_MODIFIER_ABS:
            return build_cached(r, VSIR_OP_FABS, value, 0);
        case D3DBC_MODIFIER_ABS_NEGATE:
            return negate(r, build_cached(r, VSIR_OP_FABS, value, 0));
        default:
            d3dbc_refuse_operand(r, source, "negated with \"!\"");
    }
}

void d3dbc_read_source(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t mask, vsir_id values[4])
{
    read_register(r, source, mask, values);
    if (!source->modifier)
        return;
    FOR_EACH_COMPONENT (i, mask)
        values[i] = apply_modifier(r, source, values[i]);
}

vsir_id d3dbc_read_scalar(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t position)
{
    vsir_id values[4] = {0};

    d3dbc_read_source(r, source, 1u << position, values);
    return values[position];
}

vsir_id d3dbc_read_condition(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t position)
{
    vsir_id condition;

    if ((source->type != D3DBC_REGISTER_BOOL && source->type != D3DBC_REGISTER_PREDICATE) || source->address
            || (source->modifier && source->modifier != D3DBC_MODIFIER_NOT))
        d3dbc_refuse_operand(r, source, "a condition");
    if (source->type == D3DBC_REGISTER_BOOL)
        condition = d3dbc_read_bool(r, source);
    else
        condition = ssa_as(&r->ssa, d3dbc_slots(r, D3DBC_ROW_PREDICATE)[d3dbc_swizzled(source, position)], VSIR_BOOL);
    return source->modifier ? ssa_not(&r->ssa, condition) : condition;
}

uint32_t d3dbc_row_of(const struct d3dbc_reader *r, const struct d3dbc_operand *destination)
{
    uint32_t number;

    if (destination->address)
        return D3DBC_NO_ROW;
    if (destination->type == D3DBC_REGISTER_TEMP)
        return D3DBC_ROW_FIRST_TEMP + destination->index;
    if ((number = d3dbc_output_register(r->shader, destination)) != D3DBC_NO_IO_REGISTER)
        return number;
    if (is_stage_register(r, destination))
        return D3DBC_ROW_FIRST_STAGE + destination->index;
    if (destination->index)
        return D3DBC_NO_ROW;
    if (destination->type == D3DBC_REGISTER_PREDICATE)
        return D3DBC_ROW_PREDICATE;
    if (r->shader->is_pixel)
        return destination->type == D3DBC_REGISTER_DEPTH ? D3DBC_ROW_DEPTH : D3DBC_NO_ROW;
    return destination->type == D3DBC_REGISTER_ADDRESS ? D3DBC_ROW_ADDRESS : D3DBC_NO_ROW;
}

static bool is_scalar_output(const struct d3dbc_operand *destination)
{
    return destination->type == D3DBC_REGISTER_DEPTH
            || (destination->type == D3DBC_REGISTER_RASTERISER_OUTPUT && destination->index != D3DBC_OUTPUT_POSITION);
}

uint32_t d3dbc_written_mask(const struct d3dbc_operand *destination)
{
    return is_scalar_output(destination) ? destination->mask != 0 : destination->mask;
}

/* "mova" rounds to nearest, and halves to even. Model 1's "mov" rounds down. */
static vsir_id to_address(struct d3dbc_reader *r, vsir_id value)
{
    const bool rounds_down = r->instruction->opcode != D3DBC_OP_MOVA && d3dbc_is_before(r->shader, 2, 0);
    const vsir_id highest = d3dbc_float(r, ADDRESS_LIMIT), lowest = negate(r, highest);

    value = vsir_build(&r->b, VSIR_OP_FCLAMP, VSIR_F32, 0, WORDS(value, lowest, highest));
    value = d3dbc_unary(r, rounds_down ? VSIR_OP_FLOOR : VSIR_OP_ROUND_EVEN, value);
    return vsir_build1(&r->b, VSIR_OP_FTOS, VSIR_U32, value);
}

static vsir_id modify_result(struct d3dbc_reader *r, const struct d3dbc_operand *destination, vsir_id value)
{
    if (destination->shift > 0)
        value = d3dbc_binary(r, VSIR_OP_FMUL, value, d3dbc_float(r, (float)(1u << destination->shift)));
    if (destination->shift < 0)
        value = d3dbc_binary(r, VSIR_OP_FMUL, value, d3dbc_float(r, 1.0f / (float)(1u << -destination->shift)));
    if (destination->modifier & D3DBC_SATURATE)
        value = vsir_build(&r->b, VSIR_OP_FCLAMP, VSIR_F32, 0, WORDS(value, r->zero, r->one));
    return value;
}

static void modify_results(struct d3dbc_reader *r, const struct d3dbc_operand *destination, vsir_id values[4])
{
    vsir_id last = 0, modified = 0;

    FOR_EACH_COMPONENT (i, destination->mask)
    {
        if (values[i] != last)
            modified = modify_result(r, destination, values[i]);
        last = values[i];
        values[i] = modified;
    }
}

static void store(struct d3dbc_reader *r, const struct d3dbc_instruction *instruction, uint32_t row, vsir_id values[4])
{
    const struct d3dbc_operand *destination = &instruction->destination;
    vsir_id *slots = d3dbc_slots(r, row);

    if (destination->mask && is_scalar_output(destination))
        values[0] = values[__builtin_ctz(destination->mask)];
    FOR_EACH_COMPONENT (i, instruction->token & D3DBC_PREDICATED ? d3dbc_written_mask(destination) : 0)
    {
        const vsir_id is_written = d3dbc_read_condition(r, &instruction->predicate, i);

        values[i] = ssa_select(&r->ssa, is_written, values[i], slots[i]);
    }
    FOR_EACH_COMPONENT (i, d3dbc_written_mask(destination))
        slots[i] = values[i];
}

static bool has_partner(const struct d3dbc_reader *r)
{
    const struct d3dbc_instruction *next = r->instruction + 1;

    return d3dbc_is_pixel_model_1(r) && next < r->shader->instructions + r->shader->instruction_count
            && next->token & D3DBC_COISSUED && d3dbc_opcodes[next->opcode].group == D3DBC_GROUP_ARITHMETIC;
}

void d3dbc_write(struct d3dbc_reader *r, vsir_id values[4])
{
    const struct d3dbc_operand *destination = &r->instruction->destination;
    const uint32_t row = d3dbc_row_of(r, destination);

    if ((row == D3DBC_ROW_PREDICATE) != (r->instruction->opcode == D3DBC_OP_SETP))
        d3dbc_refuse_operand(r, destination, "written so");
    if ((destination->shift || destination->modifier & D3DBC_SATURATE) && row != D3DBC_ROW_PREDICATE)
        modify_results(r, destination, values);
    if (row == D3DBC_NO_ROW)
    {
        d3dbc_write_relative_output(r, destination, values);
        return;
    }
    FOR_EACH_COMPONENT (i, row == D3DBC_ROW_ADDRESS ? destination->mask : 0)
        values[i] = to_address(r, values[i]);

    if (r->held)
        store(r, r->held, d3dbc_row_of(r, &r->held->destination), r->held_values);
    r->held = has_partner(r) ? r->instruction : NULL;
    if (r->held)
        memcpy(r->held_values, values, sizeof(r->held_values));
    else
        store(r, r->instruction, row, values);
}

void d3dbc_write_scalar(struct d3dbc_reader *r, vsir_id value)
{
    d3dbc_write(r, (vsir_id[]){value, value, value, value});
}
