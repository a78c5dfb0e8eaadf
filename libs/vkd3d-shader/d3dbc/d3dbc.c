/* The order of a translation: signatures, declarations, then the code. */
#include "d3dbc/reader.h"

/* The last rows of a matrix may lie past the highest temp that is named. */
#define MATRIX_SLACK 3

void d3dbc_refuse_operand(const struct d3dbc_reader *r, const struct d3dbc_operand *operand, const char *role)
{
    d3dbc_refuse(r, D3DBC_ERROR_BAD_OPERAND, "%s%s cannot be %s in this shader.",
            d3dbc_register_name(r->shader, operand).text, operand->address ? ", with an address," : "", role);
}

static void refuse_growth(const void *reader)
{
    const struct d3dbc_reader *r = reader;

    d3dbc_refuse(r, D3DBC_ERROR_LIMIT,
            "The shader grows too large as its calls, addresses and joins are expanded; the limit is %" PRIu64
            " values.",
            r->ssa.budget.limit / SSA_STEPS_PER_VALUE);
}

/* A bit for each enum d3dbc_home that the shader is part of. */
static uint32_t find_homes(const struct d3dbc_reader *r)
{
    uint32_t homes = 1u << D3DBC_HOME_ANY | 1u << (r->shader->is_pixel ? D3DBC_HOME_PIXEL : D3DBC_HOME_VERTEX);

    if (d3dbc_is_pixel_model_1(r))
        homes |= 1u << D3DBC_HOME_PIXEL_1_X;
    if (d3dbc_has_stages(r))
        homes |= 1u << D3DBC_HOME_PIXEL_1_3;
    return homes;
}

static void declare(struct d3dbc_reader *r)
{
    static const char *const home_names[] = {
            "any shader", "vertex shaders", "pixel shaders", "ps_1_0 to ps_1_4", "ps_1_0 to ps_1_3"};
    const uint32_t homes = find_homes(r);

    for (uint32_t i = 0; i < r->shader->instruction_count; ++i)
    {
        const struct d3dbc_instruction *instruction = &r->shader->instructions[i];
        const struct d3dbc_opcode_info *info = &d3dbc_opcodes[instruction->opcode];

        r->instruction = instruction;
        if (!(homes >> info->home & 1))
            d3dbc_refuse(r, D3DBC_ERROR_WRONG_STAGE, "It belongs in %s.", home_names[info->home]);
        if (info->group != D3DBC_GROUP_DECLARATION)
            continue;
        if (instruction->opcode == D3DBC_OP_LABEL)
            d3dbc_declare_label(r);
        else if (instruction->opcode != D3DBC_OP_DCL)
            d3dbc_define_constant(r);
        else if (instruction->destination.type == D3DBC_REGISTER_SAMPLER)
            d3dbc_declare_sampler(r);
    }
    r->instruction = NULL;
}

struct vsir_program *d3dbc_read(struct shader_context *context, const struct d3dbc_shader *shader,
        const struct d3dbc_signatures *signatures, const struct d3dbc_state *state, struct bytecode_lines lines)
{
    struct d3dbc_reader r = {.context = context, .arena = &context->arena, .shader = shader, .state = state};

    r.program = vsir_program_create(context, shader->is_pixel ? VSIR_STAGE_PIXEL : VSIR_STAGE_VERTEX);
    r.program->properties.flags |= VSIR_PROGRAM_DIRECT3D_9;
    r.b.program = r.program;
    VECTOR_RESERVE(r.arena, &r.program->instructions, (size_t)shader->instruction_count * 8 + 32);
    ssa_init(&r.ssa, &r.b, D3DBC_ROW_FIRST_TEMP + shader->temp_count + MATRIX_SLACK, shader->instruction_count,
            shader->size / 4);
    r.ssa.refuse_growth = refuse_growth;
    r.ssa.reader = &r;
    r.ssa.lines = lines;
    r.zero = d3dbc_float(&r, 0.0f);
    r.one = d3dbc_float(&r, 1.0f);

    d3dbc_declare_io(&r, signatures);
    declare(&r);
    ssa_begin_function(&r.ssa, VSIR_FUNCTION_MAIN);
    d3dbc_translate_main_routine(&r);
    ssa_end_function(&r.ssa);
    return r.program;
}
