/* The listing of shader models 1 to 3. */
#include "d3d-asm/printer.h"
#include "dxbc/d3dbc_signature.h"

#define BROADCAST_X 0x00
#define BROADCAST_STEP 0x55

struct listing
{
    struct asm_printer p;
    const struct d3dbc_shader *shader;
    /* Empty unless names are wanted. */
    struct reflected_variables constants;
};

static void print_register(const struct listing *l, const struct d3dbc_operand *operand)
{
    asm_colour(&l->p, ASM_REGISTER);
    asm_put(&l->p, d3dbc_register_name(l->shader, operand).text);
    asm_colour(&l->p, ASM_PLAIN);
    if (operand->address == D3DBC_REGISTER_LOOP)
        asm_put(&l->p, "[aL]");
    else if (operand->address)
        string_buffer_printf(l->p.text, "[a0.%c]", "xyzw"[operand->address_component]);
}

static void print_destination(const struct listing *l, const struct d3dbc_operand *operand)
{
    print_register(l, operand);
    if (operand->mask != 0xf)
        asm_print_mask(&l->p, operand->mask);
}

static void print_swizzle(const struct listing *l, const struct d3dbc_operand *operand)
{
    const bool is_broadcast = operand->swizzle == BROADCAST_X + d3dbc_swizzled(operand, 0) * BROADCAST_STEP;

    if (operand->swizzle == D3DBC_NO_SWIZZLE)
        return;
    asm_put(&l->p, ".");
    for (uint32_t i = 0; i < (is_broadcast ? 1 : 4); ++i)
        string_buffer_append(l->p.text, &"xyzw"[d3dbc_swizzled(operand, i)], 1);
}

static void print_source(const struct listing *l, const struct d3dbc_operand *operand)
{
    static const struct
    {
        const char *prefix, *suffix;
    } modifiers[D3DBC_MODIFIER_COUNT] = {{"", ""}, {"-", ""}, {"", "_bias"}, {"-", "_bias"}, {"", "_bx2"},
            {"-", "_bx2"}, {"1-", ""}, {"", "_x2"}, {"-", "_x2"}, {"", "_dz"}, {"", "_dw"}, {"", "_abs"}, {"-", "_abs"},
            {"!", ""}};

    asm_put(&l->p, modifiers[operand->modifier].prefix);
    print_register(l, operand);
    asm_put(&l->p, modifiers[operand->modifier].suffix);
    print_swizzle(l, operand);
}

static void print_usage(const struct listing *l, const struct d3dbc_instruction *instruction)
{
    static const char *const texture_types[] = {"unknown", "1d", "2d", "cube", "volume"};
    const uint32_t token = instruction->words[0], usage = d3dbc_get(token, D3DBC_DCL_USAGE);
    const uint8_t type = instruction->destination.type;

    if (type == D3DBC_REGISTER_SAMPLER)
    {
        asm_put(&l->p, "_");
        ASM_PRINT_NAME(&l->p, texture_types, d3dbc_get(token, D3DBC_DCL_TEXTURE_TYPE));
        return;
    }
    if (type == D3DBC_REGISTER_SYSTEM_VALUE || (l->shader->is_pixel && d3dbc_is_before(l->shader, 3, 0)))
        return;
    asm_put(&l->p, "_");
    if (usage >= D3DBC_USAGE_COUNT)
        string_buffer_printf(l->p.text, "usage%" PRIu32 "_", usage);
    for (const char *c = usage < D3DBC_USAGE_COUNT ? d3dbc_semantics[usage] : ""; *c; ++c)
        string_buffer_printf(l->p.text, "%c", *c - 'A' + 'a');
    if (d3dbc_get(token, D3DBC_DCL_USAGE_INDEX))
        string_buffer_printf(l->p.text, "%" PRIu32, d3dbc_get(token, D3DBC_DCL_USAGE_INDEX));
}

static void print_opcode(const struct listing *l, const struct d3dbc_instruction *instruction)
{
    static const char *const comparisons[] = {NULL, "gt", "eq", "ge", "lt", "ne", "le"};
    static const char *const samplings[] = {"", "p", "b"};
    const uint32_t control = d3dbc_get(instruction->token, D3DBC_OPCODE_CONTROL);
    const enum d3dbc_opcode opcode = instruction->opcode;

    if (opcode == D3DBC_OP_TEXLD && !instruction->source_count)
        asm_put(&l->p, "tex");
    else if (opcode == D3DBC_OP_TEXCRD && !instruction->source_count)
        asm_put(&l->p, "texcoord");
    else
        asm_put(&l->p, d3dbc_opcodes[opcode].name);

    if (opcode == D3DBC_OP_DCL)
        print_usage(l, instruction);
    if (opcode == D3DBC_OP_TEXLD)
        ASM_PRINT_NAME(&l->p, samplings, control);
    if (opcode == D3DBC_OP_IFC || opcode == D3DBC_OP_BREAKC || opcode == D3DBC_OP_SETP)
    {
        asm_put(&l->p, "_");
        ASM_PRINT_NAME(&l->p, comparisons, control);
    }
}

static void print_result_modifiers(const struct listing *l, const struct d3dbc_operand *destination)
{
    if (destination->shift > 0)
        string_buffer_printf(l->p.text, "_x%u", 1u << destination->shift);
    if (destination->shift < 0)
        string_buffer_printf(l->p.text, "_d%u", 1u << -destination->shift);
    asm_put(&l->p, destination->modifier & D3DBC_SATURATE ? "_sat" : "");
    asm_put(&l->p, destination->modifier & D3DBC_PARTIAL_PRECISION ? "_pp" : "");
    asm_put(&l->p, destination->modifier & D3DBC_CENTROID ? "_centroid" : "");
}

static void print_values(const struct listing *l, const struct d3dbc_instruction *instruction)
{
    if (instruction->opcode == D3DBC_OP_DEFB)
        asm_put(&l->p, instruction->words[0] ? ", true" : ", false");
    if (instruction->opcode != D3DBC_OP_DEF && instruction->opcode != D3DBC_OP_DEFI)
        return;
    for (uint32_t i = 0; i < 4; ++i)
    {
        asm_put(&l->p, ", ");
        asm_print_word(&l->p, instruction->words[i], instruction->opcode == D3DBC_OP_DEF ? 'f' : 'i');
    }
}

static void add_name(const struct listing *l, struct asm_comment *comment, const struct d3dbc_operand *operand)
{
    /* In the order of enum reflected_set. */
    static const uint8_t types[] = {
            D3DBC_REGISTER_BOOL, D3DBC_REGISTER_INTEGER, D3DBC_REGISTER_CONSTANT, D3DBC_REGISTER_SAMPLER};
    const uint8_t *set = memchr(types, operand->type, sizeof(types));
    const struct reflected_variable *variable =
            set ? reflection_find_variable(l->constants, (uint32_t)(set - types), operand->index) : NULL;

    if (variable)
        asm_add_name(&l->p, comment, variable->name);
}

static void print_names(const struct listing *l, const struct d3dbc_instruction *instruction)
{
    struct asm_comment comment = {0};

    if (instruction->opcode == D3DBC_OP_DCL)
        add_name(l, &comment, &instruction->destination);
    for (uint32_t i = 0; i < instruction->source_count; ++i)
        add_name(l, &comment, &instruction->sources[i]);
}

static void print_instruction(const struct listing *l, const struct d3dbc_instruction *instruction)
{
    const bool has_destination = d3dbc_opcodes[instruction->opcode].destination_count;

    if (instruction->token & D3DBC_COISSUED)
        asm_put(&l->p, "+");
    if (instruction->token & D3DBC_PREDICATED)
    {
        asm_put(&l->p, "(");
        print_source(l, &instruction->predicate);
        asm_put(&l->p, ") ");
    }
    asm_colour(&l->p, ASM_OPCODE);
    print_opcode(l, instruction);
    print_result_modifiers(l, &instruction->destination);
    asm_colour(&l->p, ASM_PLAIN);
    if (has_destination)
    {
        asm_put(&l->p, " ");
        print_destination(l, &instruction->destination);
    }
    for (uint32_t i = 0; i < instruction->source_count; ++i)
    {
        asm_put(&l->p, i || has_destination ? ", " : " ");
        print_source(l, &instruction->sources[i]);
    }
    print_values(l, instruction);
    print_names(l, instruction);
    asm_put(&l->p, "\n");
}

static void print_version(const struct listing *l)
{
    const uint32_t major = l->shader->version >> 8, minor = l->shader->version & 0xff;

    asm_colour(&l->p, ASM_OPCODE);
    string_buffer_printf(l->p.text, "%cs_%" PRIu32 "_", l->shader->is_pixel ? 'p' : 'v', major);
    if (minor == D3DBC_MINOR_SOFTWARE)
        asm_put(&l->p, "sw");
    else if (l->shader->version == D3DBC_VERSION(2, 1))
        asm_put(&l->p, "x");
    else
        string_buffer_printf(l->p.text, "%" PRIu32, minor);
    asm_colour(&l->p, ASM_PLAIN);
    asm_put(&l->p, "\n");
}

static bool opens_construct(enum d3dbc_opcode opcode)
{
    return opcode == D3DBC_OP_IF || opcode == D3DBC_OP_IFC || opcode == D3DBC_OP_ELSE || opcode == D3DBC_OP_LOOP
            || opcode == D3DBC_OP_REP;
}

static bool closes_construct(enum d3dbc_opcode opcode)
{
    return opcode == D3DBC_OP_ELSE || opcode == D3DBC_OP_ENDIF || opcode == D3DBC_OP_ENDLOOP
            || opcode == D3DBC_OP_ENDREP;
}

void d3d_asm_write_d3dbc(struct shader_context *context, const struct d3dbc_shader *shader, uint32_t formatting,
        struct string_buffer *text)
{
    struct listing l = {.p = {.context = context, .text = text, .formatting = formatting}, .shader = shader};
    uint32_t depth = 0;

    if (formatting & D3D_ASM_NAMES)
        l.constants = reflection_read_constant_table(&context->arena, shader->constant_table);
    print_version(&l);
    if (formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES)
    {
        const struct d3dbc_signatures signatures = d3dbc_read_signatures(context, shader, false);

        asm_print_signatures(
                &l.p, (const struct vkd3d_shader_signature[VSIR_SIGNATURE_COUNT]){signatures.input, signatures.output});
    }
    for (uint32_t i = 0; i < shader->instruction_count; ++i)
    {
        const struct d3dbc_instruction *instruction = &shader->instructions[i];

        depth -= depth && closes_construct(instruction->opcode);
        asm_print_margin(&l.p, instruction->position, depth);
        print_instruction(&l, instruction);
        depth += opens_construct(instruction->opcode);
    }
}
