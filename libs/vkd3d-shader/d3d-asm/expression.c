/* The small programs that D3DX runs itself: preshaders, the expressions of states, and texture shaders. */
#include "d3d-asm/effect.h"

/* In a constant table: the header's count of constants, which their offset follows, and the size of each. */
#define TABLE_COUNT_OFFSET 12
#define CONSTANT_SIZE 20

struct expression
{
    /* The data of one that is absent is NULL. */
    struct fx_span constants, literals, code;
    bool has_doubles;
};

struct operation
{
    const char *name;
    uint16_t opcode;
    uint8_t scalar; /* enum fx_scalar */
    bool is_reduction;
};

static const struct operation operations[] = {
#define OP(number, identifier, text, scalar, is_reduction) {text, number, scalar, is_reduction},
        FX_OPCODES(OP)
#undef OP
};

/* Looks among the comments that follow the version token. */
static struct fx_span find_comment(struct fx_listing *l, struct fx_span stream, uint32_t tag)
{
    fx_word(l, &stream);
    for (uint32_t token;
            stream.size >= 4 && d3dbc_get(token = fx_word(l, &stream), D3DBC_OPCODE) == D3DBC_TOKEN_COMMENT;)
    {
        struct fx_span comment = fx_take(l, &stream, (uint64_t)d3dbc_get(token, D3DBC_COMMENT_LENGTH) * 4);

        if (comment.size && fx_word(l, &comment) == tag)
            return comment;
    }
    return (struct fx_span){.name = stream.name};
}

static struct fx_span find_section(const struct dxbc_container *container, uint32_t tag)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(container, tag);

    return (struct fx_span){section ? section->code : NULL, section ? section->size : 0, "expression"};
}

static struct expression find_parts(struct fx_listing *l, struct fx_span code)
{
    struct expression e = {.has_doubles = code.size < 4 || read_u32(code.data) != DXBC_TAG_DXBC};
    struct dxbc_container container;

    code.name = "expression";
    if (e.has_doubles)
    {
        e.constants = find_comment(l, code, FX_TAG_CONSTANTS);
        e.literals = find_comment(l, code, FX_TAG_DOUBLES);
        e.code = find_comment(l, code, FX_TAG_CODE);
        return e;
    }
    fx_spend(l, (uint64_t)code.size * sizeof(*container.sections) / 4);
    dxbc_parse(l->p.context, &(struct vkd3d_shader_code){code.data, code.size}, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM,
            &container);
    e.constants = find_section(&container, FX_TAG_CONSTANTS);
    e.literals = find_section(&container, FX_TAG_WORDS);
    e.code = find_section(&container, FX_TAG_CODE);
    return e;
}

/* A constant is its name's offset, then halfwords: its register set, first register and register count. */
static void put_constants(struct fx_listing *l, struct fx_span table)
{
    struct fx_span header = fx_from(l, table, TABLE_COUNT_OFFSET);
    const uint32_t count = fx_word(l, &header);
    struct fx_span constants = fx_from(l, table, fx_word(l, &header));

    for (uint32_t i = 0; i < count; ++i)
    {
        struct fx_span constant = fx_take(l, &constants, CONSTANT_SIZE);
        const struct fx_span name = fx_from(l, table, fx_word(l, &constant));
        const uint32_t first = fx_word(l, &constant) >> 16, registers = fx_word(l, &constant) & 0xffff;

        fx_new_line(l);
        asm_colour(&l->p, ASM_COMMENT);
        fx_print(l, "// c%" PRIu32, first);
        if (registers > 1)
            fx_print(l, " to c%" PRIu32, first + registers - 1);
        fx_put(l, ": ");
        fx_put_text(l, name);
        asm_colour(&l->p, ASM_PLAIN);
    }
}

static void put_literals(
        struct fx_listing *l, const struct expression *e, uint32_t place, uint32_t count, enum fx_scalar scalar)
{
    const uint32_t size = e->has_doubles ? 8 : 4;
    struct fx_span literals = e->literals;

    fx_word(l, &literals);
    fx_take(l, &literals, (uint64_t)place * size);
    fx_put(l, "(");
    for (uint32_t i = 0; i < count; ++i)
    {
        const char *literal = fx_take(l, &literals, size).data;

        fx_put(l, i ? ", " : "");
        if (e->has_doubles)
            asm_print_double(&l->p, (const uint32_t[]){read_u32(literal), read_u32(literal + 4)});
        else
            fx_put_number(l, scalar, read_u32(literal), NULL);
    }
    fx_put(l, ")");
}

static void put_register(struct fx_listing *l, uint32_t table, uint32_t place)
{
    static const char *const prefixes[FX_TABLE_LIMIT] = {NULL, "l", "c", "v", "oc", "ob", "oi", "r"};

    if (table >= FX_TABLE_LIMIT || !prefixes[table])
        fx_refuse(l, "An expression's register table", table);
    asm_colour(&l->p, ASM_REGISTER);
    fx_print(l, "%s%" PRIu32, prefixes[table], place / 4);
    asm_colour(&l->p, ASM_PLAIN);
}

static void put_components(struct fx_listing *l, uint32_t place, uint32_t count)
{
    if (count == 4 && place % 4 == 0)
        return;
    fx_put(l, ".");
    for (uint32_t i = 0; i < count; ++i)
        fx_print(l, "%c", "xyzw"[(place + i) % 4]);
}

struct operand
{
    uint32_t index_count, index_table, index_place, table, place;
};

static struct operand read_operand(struct fx_listing *l, struct fx_span *code)
{
    struct operand operand = {.index_count = fx_word(l, code)};

    if (operand.index_count > 1)
        fx_refuse(l, "An operand's count of indices", operand.index_count);
    if (operand.index_count)
    {
        operand.index_table = fx_word(l, code);
        operand.index_place = fx_word(l, code);
    }
    operand.table = fx_word(l, code);
    operand.place = fx_word(l, code);
    return operand;
}

static void put_operand(
        struct fx_listing *l, const struct expression *e, struct operand operand, uint32_t count, enum fx_scalar scalar)
{
    if (operand.table == FX_TABLE_LITERAL && !operand.index_count)
    {
        put_literals(l, e, operand.place, count, scalar);
        return;
    }
    put_register(l, operand.table, operand.place);
    if (operand.index_count)
    {
        fx_put(l, "[");
        put_register(l, operand.index_table, operand.index_place);
        put_components(l, operand.index_place, 1);
        fx_put(l, "]");
    }
    put_components(l, operand.place, count);
}

/* Microsoft does not list the opcodes, so one that is unknown is shown by its number. */
static struct operation put_opcode(struct fx_listing *l, uint32_t opcode)
{
    struct operation operation = {.scalar = FX_FLOAT};

    for (size_t i = 0; i < ARRAY_SIZE(operations); ++i)
    {
        if (operations[i].opcode == opcode)
            operation = operations[i];
    }
    asm_colour(&l->p, ASM_OPCODE);
    if (operation.name)
        fx_put(l, operation.name);
    else
        fx_print(l, "op_%#" PRIx32, opcode);
    asm_colour(&l->p, ASM_PLAIN);
    return operation;
}

static void put_instruction(struct fx_listing *l, const struct expression *e, struct fx_span *code)
{
    const uint32_t token = fx_word(l, code), components = token & FX_TOKEN_COMPONENTS, source_count = fx_word(l, code);
    struct fx_span sources = *code;
    struct operation operation;

    if (!components || components > 4)
        fx_refuse(l, "An instruction's count of components", components);
    for (uint32_t i = 0; i < source_count; ++i)
        read_operand(l, code);
    fx_new_line(l);
    operation = put_opcode(l, token >> FX_TOKEN_OPCODE_SHIFT & FX_TOKEN_OPCODE_MASK);
    fx_put(l, " ");
    put_operand(l, e, read_operand(l, code), operation.is_reduction ? 1 : components, operation.scalar);
    for (uint32_t i = 0; i < source_count; ++i)
    {
        const bool is_scalar = !i && token & FX_TOKEN_SCALAR;

        fx_put(l, ", ");
        put_operand(l, e, read_operand(l, &sources), is_scalar ? 1 : components, operation.scalar);
    }
}

static void put_program(struct fx_listing *l, struct fx_span stream)
{
    const struct expression e = find_parts(l, stream);
    struct fx_span code = e.code;

    if (!code.data)
        fail_invalid(l->p.context, FX_ERROR_BAD_VALUE, "An expression has no code (FXLC).");
    if (e.constants.data)
        put_constants(l, e.constants);
    for (uint32_t count = fx_word(l, &code); count; --count)
        put_instruction(l, &e, &code);
}

void fx_put_expression(struct fx_listing *l, struct fx_span code)
{
    fx_put(l, "eval");
    fx_open(l, "(");
    put_program(l, code);
    fx_close(l, ")");
}

void fx_put_preshader(struct fx_listing *l, struct fx_span shader)
{
    const struct fx_span preshader = find_comment(l, shader, FX_TAG_PRESHADER);

    if (!preshader.data)
        return;
    fx_new_line(l);
    fx_put(l, "preshader");
    ++l->depth;
    put_program(l, preshader);
    --l->depth;
}

void d3d_asm_write_texture_shader(struct shader_context *context, const struct vkd3d_shader_code *source,
        uint32_t formatting, struct string_buffer *text)
{
    const struct fx_span stream = {source->code, source->size, "texture shader"};
    struct fx_listing l = fx_begin(context, stream.size, formatting, text);
    const uint32_t version = fx_word(&l, &(struct fx_span){stream.data, stream.size, stream.name});

    if (d3dbc_get(version, D3DBC_VERSION_TYPE) != D3DBC_TYPE_TEXTURE)
        fail_invalid(context, FX_ERROR_BAD_HEADER,
                "The source is not a texture shader: it starts with %#010" PRIx32 ".", version);
    fx_print(&l, "tx_%" PRIu32 "_%" PRIu32, version >> 8 & 0xff, version & 0xff);
    put_program(&l, stream);
    fx_new_line(&l);
}
