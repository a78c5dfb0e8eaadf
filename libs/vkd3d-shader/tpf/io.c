/* Reads inputs and system values, writes outputs, and translates what only pixel or geometry shaders have.
 *
 * Outputs live in slots until the shader returns or emits. An index range may span elements of different kinds, so a
 * variable register number chooses among the range's registers with selects. */
#include "tpf/reader.h"

#define STAGE(name) (1u << VSIR_STAGE_##name)

static const struct
{
    uint8_t sysval, stages;
} system_registers[TPF_REGISTER_COUNT] = {
        [TPF_REGISTER_PRIMITIVE_ID] = {VSIR_SYSVAL_PRIMITIVE_ID,
                STAGE(GEOMETRY) | STAGE(HULL) | STAGE(DOMAIN) | STAGE(PIXEL)},
        [TPF_REGISTER_CONTROL_POINT_ID] = {VSIR_SYSVAL_CONTROL_POINT_ID, STAGE(HULL)},
        [TPF_REGISTER_DOMAIN_POINT] = {VSIR_SYSVAL_DOMAIN_LOCATION, STAGE(DOMAIN)},
        [TPF_REGISTER_THREAD_ID] = {VSIR_SYSVAL_THREAD_ID, STAGE(COMPUTE)},
        [TPF_REGISTER_GROUP_ID] = {VSIR_SYSVAL_GROUP_ID, STAGE(COMPUTE)},
        [TPF_REGISTER_GROUP_THREAD_ID] = {VSIR_SYSVAL_GROUP_THREAD_ID, STAGE(COMPUTE)},
        [TPF_REGISTER_GROUP_INDEX] = {VSIR_SYSVAL_GROUP_INDEX, STAGE(COMPUTE)},
        [TPF_REGISTER_INPUT_COVERAGE] = {VSIR_SYSVAL_COVERAGE, STAGE(PIXEL)},
        [TPF_REGISTER_INNER_COVERAGE] = {VSIR_SYSVAL_INNER_COVERAGE, STAGE(PIXEL)},
        [TPF_REGISTER_GS_INSTANCE_ID] = {VSIR_SYSVAL_GS_INSTANCE_ID, STAGE(GEOMETRY)},
};

/* A load or an evaluation of one component, from whichever register. */
struct access
{
    enum vsir_signature_kind kind;
    enum vsir_opcode op;
    uint32_t component;
    vsir_id vertex, argument;
};

static vsir_id load_system_value(struct tpf_reader *r, enum vsir_sysval sysval, uint32_t component)
{
    const vsir_type type = vsir_sysval_type(sysval);
    const vsir_id value = ssa_build_cached(&r->ssa, VSIR_OP_LOAD_SYSVAL, type, sysval, 0, 0);

    /* Only its lowest bit is set. */
    if (sysval == VSIR_SYSVAL_INNER_COVERAGE)
        return ssa_select(&r->ssa, value, tpf_u32(r, 1), 0);
    if (vsir_type_components(type) == 1)
        return value;
    if (component >= vsir_type_components(type))
        return 0;
    return ssa_build_cached(&r->ssa, VSIR_OP_EXTRACT, vsir_type_scalar(type), component, value, 0);
}

static vsir_id access_register(struct tpf_reader *r, const struct access *access, uint32_t row)
{
    const uint32_t index = r->maps[access->kind]->elements[row][access->component];
    const struct vsir_element *element;
    uint32_t literal;
    vsir_type type;

    if (!index)
        return 0;
    /* A join phase reads what the fork phases wrote. */
    if (access->kind == VSIR_SIGNATURE_PATCH && r->program->stage == VSIR_STAGE_HULL)
        return r->ssa.slots[row * 4 + access->component];
    element = &r->program->signatures[access->kind].items[index - 1];
    if (element->sysval && vsir_sysval_type(element->sysval))
        return load_system_value(r, element->sysval, 0);

    type = vsir_data_scalar(element->data_type);
    literal = vsir_io_literal(access->kind, index - 1, access->component - element->first_component);
    if (access->op == VSIR_OP_LOAD_IO || type != VSIR_F32 || element->sysval
            || element->interpolation == VSIR_INTERPOLATION_CONSTANT)
        return ssa_build_cached(&r->ssa, VSIR_OP_LOAD_IO, type, literal, tpf_u32(r, 0), access->vertex);
    if (access->op == VSIR_OP_EVAL_CENTROID)
        return vsir_build(&r->b, access->op, type, literal, WORDS(tpf_u32(r, 0)));
    return vsir_build(&r->b, access->op, type, literal, WORDS(tpf_u32(r, 0), 0, access->argument));
}

static uint32_t indexable_registers(const struct tpf_reader *r, enum vsir_signature_kind kind)
{
    if (!r->indexable[kind])
        tpf_fail(r, TPF_ERROR_UNDECLARED, "A register's number is a variable, but no index range is declared.");
    return r->indexable[kind];
}

static vsir_id is_register(struct tpf_reader *r, vsir_id number, uint32_t row)
{
    return ssa_build_cached(&r->ssa, VSIR_OP_IEQ, VSIR_BOOL, 0, number, tpf_u32(r, row));
}

/* Gives VSIR_MAX_REGISTERS for a constant that was only computed to be out of bounds. */
static uint32_t constant_register(const struct tpf_reader *r, const struct tpf_operand *operand, uint64_t number)
{
    if (number >= VSIR_MAX_REGISTERS && !tpf_relative(operand, operand->index_count - 1u))
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "Register %s%" PRIu64 " does not exist.", tpf_register_names[operand->type],
                number);
    return min_u32((uint32_t)number, VSIR_MAX_REGISTERS);
}

/* Returns 0 and sets "row" if the register's number is a constant. */
static vsir_id read_register_number(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t *row)
{
    const uint32_t last = operand->index_count - 1u;
    const vsir_id number = tpf_relative(operand, last) ? tpf_read_index(r, operand, last) : 0;

    if (number && !vsir_is_constant(r->program, number))
        return number;
    *row = constant_register(r, operand, number ? tpf_value(r, number)->bits : operand->values[last]);
    return 0;
}

static vsir_id access_operand(struct tpf_reader *r, const struct tpf_operand *operand, struct access *access)
{
    const uint32_t vertices = vsir_signature_array_length(r->program, access->kind);
    vsir_id number, value = 0;
    uint32_t row = 0;

    tpf_check_index_count(r, operand, vertices ? 2 : 1);
    if (vertices)
        access->vertex = tpf_read_index(r, operand, 0);
    if (!(number = read_register_number(r, operand, &row)))
        return row < VSIR_MAX_REGISTERS ? access_register(r, access, row) : 0;

    FOR_EACH_COMPONENT (candidate, indexable_registers(r, access->kind))
    {
        const vsir_id loaded = access_register(r, access, candidate);

        ssa_spend(&r->ssa, 4);
        if (loaded)
            value = value ? ssa_select(&r->ssa, is_register(r, number, candidate), loaded, value) : loaded;
    }
    return value;
}

static _Noreturn void fail_register(const struct tpf_reader *r, const struct tpf_operand *operand, const char *use)
{
    if (operand->type == TPF_REGISTER_CYCLE_COUNTER)
        tpf_fail(r, TPF_ERROR_UNSUPPORTED, "The cycle counter is not supported.");
    tpf_fail(r, TPF_ERROR_BAD_OPERAND, "Register \"%s\" cannot be %s here in a %s shader.",
            tpf_register_names[operand->type], use, vsir_stage_name(r->program->stage));
}

vsir_id tpf_read_input(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t component)
{
    struct access access = {VSIR_SIGNATURE_INPUT, VSIR_OP_LOAD_IO, component, 0, 0};

    /* The usual case: an attribute of a vertex or a pixel. */
    if (operand->type == TPF_REGISTER_INPUT && r->program->stage <= VSIR_STAGE_VERTEX && operand->index_count == 1
            && !operand->relative && operand->values[0] < VSIR_MAX_REGISTERS)
        return access_register(r, &access, operand->values[0]);
    access.kind = tpf_signature_of(r, operand);
    if (access.kind != VSIR_SIGNATURE_COUNT && operand->type != TPF_REGISTER_OUTPUT && !tpf_special_output(operand))
        return access_operand(r, operand, &access);
    if (system_registers[operand->type].stages >> r->program->stage & 1)
        return load_system_value(r, system_registers[operand->type].sysval, component);
    if ((operand->type == TPF_REGISTER_FORK_INSTANCE_ID && r->phase_opcode == TPF_OP_HS_FORK_PHASE)
            || (operand->type == TPF_REGISTER_JOIN_INSTANCE_ID && r->phase_opcode == TPF_OP_HS_JOIN_PHASE))
        return tpf_u32(r, r->instance);
    fail_register(r, operand, "read");
}

void tpf_write_output(struct tpf_reader *r, const struct tpf_operand *operand, const vsir_id values[4])
{
    const enum vsir_signature_kind kind = tpf_signature_of(r, operand);
    uint32_t row = tpf_special_output(operand);
    vsir_id number = 0;

    if (kind == VSIR_SIGNATURE_COUNT || (!row && operand->type != TPF_REGISTER_OUTPUT))
        fail_register(r, operand, "written");
    if (!row)
    {
        tpf_check_index_count(r, operand, 1);
        if (!(number = read_register_number(r, operand, &row)) && row == VSIR_MAX_REGISTERS)
            return;
    }
    for (uint32_t i = 0; i < 4; ++i)
    {
        /* To an output's slot, 0 means that there is nothing to store. */
        const vsir_id value = operand->mask >> i & 1 ? (values[i] ? values[i] : tpf_u32(r, 0)) : 0;

        if (value && !number)
            r->ssa.slots[row * 4 + i] = value;
        FOR_EACH_COMPONENT (candidate, value && number ? indexable_registers(r, kind) : 0)
        {
            vsir_id *slot = &r->ssa.slots[candidate * 4 + i];

            ssa_spend(&r->ssa, 4);
            *slot = ssa_select(&r->ssa, is_register(r, number, candidate), value, *slot);
        }
    }
}

void tpf_store_outputs(struct tpf_reader *r, enum vsir_signature_kind kind, uint32_t stream)
{
    const struct vsir_program *program = r->program;
    vsir_id vertex = 0;

    if (vsir_signature_array_length(program, kind))
        vertex = load_system_value(r, VSIR_SYSVAL_CONTROL_POINT_ID, 0);
    ssa_spend(&r->ssa, program->signatures[kind].count * 8);
    for (uint32_t index = 0; index < program->signatures[kind].count; ++index)
    {
        const struct vsir_element *element = &program->signatures[kind].items[index];
        const vsir_id *slots = &r->ssa.slots[tpf_slot_register(element) * 4 + element->first_component];

        for (uint32_t column = 0; column < element->columns && element->stream == stream; ++column)
        {
            const vsir_id value = slots[column] ? tpf_as(r, slots[column], vsir_data_scalar(element->data_type)) : 0;

            if (value)
                vsir_build_inline(&r->b, VSIR_OP_STORE_IO, VSIR_VOID, vsir_io_literal(kind, index, column),
                        WORDS(tpf_u32(r, 0), vertex, value));
        }
    }
}

void tpf_pass_control_point_through(struct tpf_reader *r)
{
    const struct vsir_properties *properties = &r->program->properties;
    struct access access = {.kind = VSIR_SIGNATURE_INPUT, .op = VSIR_OP_LOAD_IO};

    access.vertex = load_system_value(r, VSIR_SYSVAL_CONTROL_POINT_ID, 0);
    if (properties->output_vertices > properties->input_vertices)
        access.vertex =
                vsir_build2(&r->b, VSIR_OP_UMIN, VSIR_U32, access.vertex, tpf_u32(r, properties->input_vertices - 1));
    for (uint32_t slot = 0; slot < VSIR_MAX_REGISTERS * 4; ++slot)
    {
        access.component = slot % 4;
        r->ssa.slots[slot] = access_register(r, &access, slot / 4);
    }
}

uint32_t tpf_read_stream(const struct tpf_reader *r, const struct tpf_operand *operand)
{
    if (operand->type != TPF_REGISTER_STREAM || operand->relative || operand->values[0] >= TPF_MAX_STREAMS)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "%s%" PRIu32 " is not one of the streams m0 to m3.",
                tpf_register_names[operand->type], operand->values[0]);
    return operand->values[0];
}

static void translate_emit_or_cut(struct tpf_reader *r)
{
    const enum tpf_opcode opcode = r->instruction->opcode;
    const uint32_t stream = tpf_opcodes[opcode].source_count ? tpf_read_stream(r, r->instruction->operands) : 0;

    tpf_require_stage(r, VSIR_STAGE_GEOMETRY, "It");
    if (opcode != TPF_OP_CUT && opcode != TPF_OP_CUT_STREAM)
    {
        tpf_store_outputs(r, VSIR_SIGNATURE_OUTPUT, stream);
        vsir_build(&r->b, VSIR_OP_EMIT_VERTEX, VSIR_VOID, stream, NULL, 0);
    }
    if (opcode != TPF_OP_EMIT && opcode != TPF_OP_EMIT_STREAM)
        vsir_build(&r->b, VSIR_OP_CUT_STRIP, VSIR_VOID, stream, NULL, 0);
}

static void translate_discard(struct tpf_reader *r)
{
    vsir_id condition = tpf_read_scalar(r, &r->instruction->operands[0], 0, VSIR_BOOL);

    tpf_require_stage(r, VSIR_STAGE_PIXEL, "It");
    if (!(r->instruction->token & TPF_TEST_NONZERO))
        condition = ssa_not(&r->ssa, condition);
    vsir_build1(&r->b, VSIR_OP_DISCARD, VSIR_VOID, condition);
}

static void translate_evaluation(struct tpf_reader *r, enum vsir_opcode op)
{
    const struct tpf_operand *destination = &r->instruction->operands[0], *input = destination + 1;
    struct access access = {.kind = VSIR_SIGNATURE_INPUT, .op = op};
    vsir_id values[4] = {0};

    tpf_require_stage(r, VSIR_STAGE_PIXEL, "It");
    if (input->type != TPF_REGISTER_INPUT)
        fail_register(r, input, "interpolated");
    if (op == VSIR_OP_EVAL_SAMPLE)
        access.argument = tpf_read_scalar(r, input + 1, 0, VSIR_U32);
    if (op == VSIR_OP_EVAL_OFFSET)
    {
        const vsir_id x = tpf_read_scalar(r, input + 1, 0, VSIR_U32), y = tpf_read_scalar(r, input + 1, 1, VSIR_U32);

        access.argument = vsir_d3d_snapped_offset(&r->b, x, y);
    }
    FOR_EACH_COMPONENT (i, tpf_write_mask(destination))
    {
        access.component = tpf_swizzled(input, i);
        values[i] = access_operand(r, input, &access);
        if (input->modifier)
            values[i] = tpf_apply_modifier(r, input, tpf_as(r, values[i], VSIR_F32), VSIR_F32);
    }
    tpf_write_floats(r, destination, values);
}

void tpf_translate_stage_instruction(struct tpf_reader *r)
{
    switch (r->instruction->opcode)
    {
        case TPF_OP_DISCARD:
            translate_discard(r);
            break;
        case TPF_OP_EVAL_CENTROID:
            translate_evaluation(r, VSIR_OP_EVAL_CENTROID);
            break;
        case TPF_OP_EVAL_SAMPLE_INDEX:
            translate_evaluation(r, VSIR_OP_EVAL_SAMPLE);
            break;
        case TPF_OP_EVAL_SNAPPED:
            translate_evaluation(r, VSIR_OP_EVAL_OFFSET);
            break;
        default:
            translate_emit_or_cut(r);
    }
}
