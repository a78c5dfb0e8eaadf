/* Encodes an expression: its instructions, its literals, and the table of the variables that it reads. */
#include "hlsl/effects/expression.h"

#include "dxbc/d3dbc_format.h"

#define MAX_HALFWORD 0xffffu
#define MAX_COMMENT_WORDS 0x7fffu

enum table_header
{
    TABLE_SIZE,
    TABLE_CREATOR,
    TABLE_VERSION,
    TABLE_CONSTANT_COUNT,
    TABLE_CONSTANTS,
    TABLE_FLAGS,
    TABLE_TARGET,
    TABLE_HEADER_WORDS,
};

static uint32_t literal_place(struct fx_expression *e, struct fx_operand literal)
{
    uint32_t *place = hash_table_slot(e->c->arena, &e->literal_places, literal.is_float, literal.word);
    uint64_t bits;
    float real;

    if (*place)
        return *place - 1;
    *place = e->literal_places.count;
    memcpy(&real, &literal.word, sizeof(real));
    bits = double_bits(literal.is_float ? (double)real : (double)(int32_t)literal.word);
    if (e->has_only_floats)
        fx_append(e->c, &e->literals, FX_WORDS((uint32_t)bits, (uint32_t)(bits >> 32)));
    else
        fx_append(e->c, &e->literals, &literal.word, 1);
    return *place - 1;
}

static void put_operand(struct fx_expression *e, struct fx_operand operand)
{
    const uint32_t place = operand.table == FX_TABLE_LITERAL ? literal_place(e, operand) : operand.word;

    fx_append(e->c, &e->code, FX_WORDS(0, operand.table, place));
}

static void put_instruction(
        struct fx_expression *e, enum fx_opcode opcode, const struct fx_operand *sources, struct fx_operand result)
{
    uint32_t count = 0;

    while (count < 3 && sources[count].table)
        ++count;
    fx_append(e->c, &e->code, FX_WORDS((uint32_t)opcode << FX_TOKEN_OPCODE_SHIFT | 1, count));
    for (uint32_t i = 0; i < count; ++i)
        put_operand(e, sources[i]);
    put_operand(e, result);
    ++e->instruction_count;
}

struct fx_operand fx_emit(struct fx_expression *e, enum fx_opcode opcode, const struct fx_operand *sources)
{
    const struct fx_operand result = {.table = FX_TABLE_TEMP, .word = e->temp_count++};

    put_instruction(e, opcode, sources, result);
    return result;
}

void fx_emit_result(struct fx_expression *e, uint32_t component, struct fx_operand value)
{
    put_instruction(e, FX_OP_MOV, FX_OPERANDS(value), (struct fx_operand){.table = FX_TABLE_RESULT, .word = component});
}

static void refuse_size(struct fx_expression *e)
{
    hlsl_error(e->c, HLSL_ERROR_LIMIT, "The value of this state is too large for the format of expressions.");
    hlsl_stop_on_error(e->c);
}

struct fx_operand fx_input_operand(struct fx_expression *e, const struct hlsl_variable *variable, uint32_t word)
{
    struct hlsl_compiler *c = e->c;
    const struct hlsl_type *type = variable->type;
    uint32_t *number = hash_table_slot(c->arena, &e->input_numbers, 0, (uintptr_t)variable);
    const uint32_t position =
            e->has_only_floats ? fx_register_position(c, type, word) : hlsl_packed_position(type, word);

    if (!*number)
    {
        const uint32_t count = e->has_only_floats ? fx_register_count(c, type) : hlsl_align4(type->size.packed) / 4;

        HLSL_PUSH(c, &e->inputs) = (struct fx_input){variable, e->register_count, count};
        *number = e->inputs.count;
        e->register_count += count;
        if (e->register_count > MAX_HALFWORD)
            refuse_size(e);
    }
    return (struct fx_operand){
            .table = FX_TABLE_CONSTANT, .word = e->inputs.items[*number - 1].first_register * 4 + position};
}

static uint32_t pair(struct fx_expression *e, uint32_t low, uint32_t high)
{
    if (low > MAX_HALFWORD || high > MAX_HALFWORD)
        refuse_size(e);
    return low | high << 16;
}

static uint32_t pool_type(struct fx_expression *e, struct fx_pool *table, const struct hlsl_type *type)
{
    const struct hlsl_type *element = hlsl_innermost_element(type);
    const uint32_t element_count = max_u32(fx_element_count(type), 1);
    struct hlsl_words members = {0};
    uint32_t words[4] = {0};

    for (uint32_t i = 0; element->class == HLSL_STRUCT && i < element->count; ++i)
    {
        const uint32_t name = fx_pool_string(e->c, table, element->fields[i].name->text);
        const uint32_t member = pool_type(e, table, element->fields[i].type);

        fx_append(e->c, &members, FX_WORDS(name, member));
    }
    words[0] = pair(
            e, hlsl_is_column_major(element) ? FX_2_MATRIX_COLUMNS : fx_2_class_of(element), fx_2_type_of(element));
    words[1] =
            hlsl_is_numeric(element) ? pair(e, element->rows, element->columns) : pair(e, 1, element->size.components);
    words[2] = pair(e, element_count, members.count / 2);
    if (members.count)
        words[3] = fx_pool_words(e->c, table, members.items, members.count);
    return fx_pool_words(e->c, table, words, ARRAY_SIZE(words));
}

static uint32_t version_of(const struct fx_expression *e)
{
    return e->has_only_floats ? FX_EXPRESSION_VERSION_2 : FX_EXPRESSION_VERSION_4;
}

static struct hlsl_words constant_table(struct fx_expression *e)
{
    uint32_t header[TABLE_HEADER_WORDS] = {
            [TABLE_SIZE] = sizeof(header), [TABLE_VERSION] = version_of(e), [TABLE_CONSTANT_COUNT] = e->inputs.count};
    struct hlsl_words constants = {0};
    struct hlsl_compiler *c = e->c;
    struct fx_pool table = {0};

    fx_append(c, &table.words, header, TABLE_HEADER_WORDS);
    for (uint32_t i = 0; i < e->inputs.count; ++i)
    {
        const struct fx_input *input = &e->inputs.items[i];
        const uint32_t name = fx_pool_string(c, &table, input->variable->name);
        const uint32_t type = pool_type(e, &table, input->variable->type);
        const uint32_t place = pair(e, FX_REGISTER_SET_FLOAT, input->first_register);

        fx_append(c, &constants, FX_WORDS(name, place, input->register_count, type, 0));
    }
    header[TABLE_CONSTANTS] = fx_pool_words(c, &table, constants.items, constants.count);
    header[TABLE_CREATOR] = fx_pool_string(c, &table, "vkd3d-shader");
    header[TABLE_TARGET] = fx_pool_string(c, &table, "tx");
    memcpy(table.words.items, header, sizeof(header));
    return table.words;
}

static struct vkd3d_shader_code code_of(struct hlsl_words words)
{
    return (struct vkd3d_shader_code){words.items, words.count * sizeof(*words.items)};
}

/* Loaders want whole registers of literals. */
static struct hlsl_words literal_table(struct fx_expression *e)
{
    const uint32_t count = hlsl_align4(e->literal_places.count), size = e->has_only_floats ? count * 2 : count;
    struct hlsl_words table = {0};

    fx_append(e->c, &table, &count, 1);
    fx_append(e->c, &table, e->literals.items, e->literals.count);
    while (table.count <= size)
        fx_append(e->c, &table, FX_WORDS(0));
    return table;
}

static struct hlsl_words program(struct fx_expression *e)
{
    struct hlsl_words words = {0};

    fx_append(e->c, &words, &e->instruction_count, 1);
    fx_append(e->c, &words, e->code.items, e->code.count);
    fx_append(e->c, &words, FX_WORDS(FX_CODE_END_FIRST, FX_CODE_END_SECOND));
    if (!e->has_only_floats)
        fx_append(e->c, &words, FX_WORDS(D3DBC_TOKEN_END));
    return words;
}

struct vkd3d_shader_code fx_finish_expression(struct fx_expression *e)
{
    struct vkd3d_shader_dxbc_section_desc parts[] = {{.tag = FX_TAG_CONSTANTS},
            {.tag = e->has_only_floats ? FX_TAG_DOUBLES : FX_TAG_WORDS}, {.tag = FX_TAG_CODE}};
    struct hlsl_words stream = {0};

    parts[0].data = code_of(constant_table(e));
    parts[1].data = code_of(literal_table(e));
    parts[2].data = code_of(program(e));
    if (!e->has_only_floats)
        return dxbc_serialise(e->c->context, parts, ARRAY_SIZE(parts));

    fx_append(e->c, &stream, FX_WORDS(version_of(e)));
    for (size_t i = 0; i < ARRAY_SIZE(parts); ++i)
    {
        const uint32_t length = (uint32_t)(parts[i].data.size / 4) + 1;

        if (length > MAX_COMMENT_WORDS)
            refuse_size(e);
        fx_append(e->c, &stream, FX_WORDS(D3DBC_TOKEN_COMMENT | d3dbc_put(D3DBC_COMMENT_LENGTH, length), parts[i].tag));
        fx_append_bytes(e->c, &stream, parts[i].data.code, parts[i].data.size);
    }
    fx_append(e->c, &stream, FX_WORDS(D3DBC_TOKEN_END));
    return code_of(stream);
}
