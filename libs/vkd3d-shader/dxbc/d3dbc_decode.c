#include "dxbc/d3dbc_decode.h"
#include "vkd3d-common/vector.h"

#include <stdio.h>

/* A guess at the number of instructions is no larger than this, since the size may be unknown. */
#define MAX_RESERVED 1024

struct decoder
{
    struct shader_context *context;
    const char *code;
    /* In words. */
    uint32_t position, end;
    struct d3dbc_shader shader;
};

void d3dbc_fail(struct shader_context *context, const struct d3dbc_instruction *instruction, enum d3dbc_message number,
        const char *format, ...)
{
    va_list arguments;
    char text[256];

    va_start(arguments, format);
    (void)vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    if (!instruction)
        fail_invalid(context, number, "%s", text);
    fail_invalid(context, number, "Word %" PRIu32 " (%s): %s", instruction->position,
            d3dbc_opcodes[instruction->opcode].name, text);
}

static const char *special_name(const struct d3dbc_operand *operand)
{
    static const char *const outputs[] = {"oPos", "oFog", "oPts"}, *const inputs[] = {"vPos", "vFace"};

    if (operand->type == D3DBC_REGISTER_RASTERISER_OUTPUT && operand->index < ARRAY_SIZE(outputs))
        return outputs[operand->index];
    if (operand->type == D3DBC_REGISTER_SYSTEM_VALUE && operand->index < ARRAY_SIZE(inputs))
        return inputs[operand->index];
    if (operand->type == D3DBC_REGISTER_DEPTH && !operand->index)
        return "oDepth";
    return operand->type == D3DBC_REGISTER_LOOP && !operand->index ? "aL" : NULL;
}

struct d3dbc_name d3dbc_register_name(const struct d3dbc_shader *shader, const struct d3dbc_operand *operand)
{
    static const char *const prefixes[D3DBC_REGISTER_COUNT] = {"r", "v", "c", "a", "oRast", "oD", "o", "i", "oC",
            "oDepth", "s", "c", "c", "c", "b", "aL", "half", "vMisc", "l", "p"};
    const char *special = special_name(operand), *prefix = prefixes[operand->type];
    struct d3dbc_name name;

    if (operand->type == D3DBC_REGISTER_TEXTURE && shader->is_pixel)
        prefix = "t";
    else if (operand->type == D3DBC_REGISTER_OUTPUT && d3dbc_is_before(shader, 3, 0))
        prefix = "oT";
    if (special)
        (void)snprintf(name.text, sizeof(name.text), "%s", special);
    else
        (void)snprintf(name.text, sizeof(name.text), "%s%u", prefix, operand->index);
    return name;
}

static ALWAYS_INLINE uint32_t next_token(struct decoder *d, const struct d3dbc_instruction *instruction)
{
    if (UNLIKELY(d->position >= d->end))
        d3dbc_fail(d->context, instruction, D3DBC_ERROR_BAD_INSTRUCTION,
                "The shader is cut off after %" PRIu32 " words, before its end token.", d->end);
    return read_u32(d->code + (size_t)d->position++ * 4);
}

static uint32_t register_type(uint32_t token)
{
    return d3dbc_get(token, D3DBC_OPERAND_TYPE_LOW) | d3dbc_get(token, D3DBC_OPERAND_TYPE_HIGH) << 3;
}

static void read_address(struct decoder *d, const struct d3dbc_instruction *instruction, struct d3dbc_operand *operand)
{
    /* Model 1 can only add a0.x, and has no token to say so. */
    const uint32_t token = d3dbc_is_before(&d->shader, 2, 0) ? d3dbc_register_token(D3DBC_REGISTER_ADDRESS, 0)
                                                             : next_token(d, instruction);
    const uint32_t type = register_type(token);

    if (type != D3DBC_REGISTER_LOOP && (type != D3DBC_REGISTER_ADDRESS || d->shader.is_pixel))
        d3dbc_fail(d->context, instruction, D3DBC_ERROR_BAD_OPERAND,
                "Only aL, or a0 in a vertex shader, can be added to an index.");
    operand->address = (uint8_t)type;
    operand->address_component = d3dbc_get(token, D3DBC_SOURCE_SWIZZLE) & 3;
}

static ALWAYS_INLINE uint32_t read_register(
        struct decoder *d, const struct d3dbc_instruction *instruction, struct d3dbc_operand *operand)
{
    const uint32_t token = next_token(d, instruction);
    uint32_t type = register_type(token), index = d3dbc_get(token, D3DBC_OPERAND_INDEX);

    if (type == D3DBC_REGISTER_TEMP)
    {
        d->shader.temp_count = max_u32(d->shader.temp_count, index + 1);
    }
    else if (type >= D3DBC_REGISTER_CONSTANT_2 && type <= D3DBC_REGISTER_CONSTANT_4)
    {
        index += (type - D3DBC_REGISTER_CONSTANT_2 + 1) * D3DBC_REGISTERS_PER_TYPE;
        type = D3DBC_REGISTER_CONSTANT;
    }
    else if (type >= D3DBC_REGISTER_COUNT)
    {
        d3dbc_fail(d->context, instruction, D3DBC_ERROR_BAD_OPERAND, "Register type %" PRIu32 " is unknown.", type);
    }
    *operand = (struct d3dbc_operand){.type = (uint8_t)type, .index = (uint16_t)index};
    if (token & D3DBC_OPERAND_RELATIVE)
        read_address(d, instruction, operand);
    return token;
}

/* The components that an opcode has a result for. A mask that has more leaves those alone. */
static uint32_t result_mask(enum d3dbc_opcode opcode)
{
    if (d3dbc_matrix_rows(opcode) > 1)
        return (1u << d3dbc_matrix_rows(opcode)) - 1;
    if (opcode == D3DBC_OP_SINCOS || opcode == D3DBC_OP_BEM)
        return 0x3;
    return opcode == D3DBC_OP_CRS ? 0x7 : 0xf;
}

static void read_destination(struct decoder *d, struct d3dbc_instruction *instruction)
{
    struct d3dbc_operand *operand = &instruction->destination;
    const uint32_t token = read_register(d, instruction, operand);

    operand->mask = (uint8_t)(d3dbc_get(token, D3DBC_DESTINATION_MASK) & result_mask(instruction->opcode));
    operand->modifier = (uint8_t)d3dbc_get(token, D3DBC_DESTINATION_MODIFIERS);
    operand->shift = (int8_t)((int)(d3dbc_get(token, D3DBC_DESTINATION_SHIFT) ^ 8) - 8);
}

static void read_source(struct decoder *d, const struct d3dbc_instruction *instruction, struct d3dbc_operand *operand)
{
    const uint32_t token = read_register(d, instruction, operand);

    operand->swizzle = (uint8_t)d3dbc_get(token, D3DBC_SOURCE_SWIZZLE);
    operand->modifier = (uint8_t)d3dbc_get(token, D3DBC_SOURCE_MODIFIER);
    if (operand->modifier >= D3DBC_MODIFIER_COUNT)
        d3dbc_fail(
                d->context, instruction, D3DBC_ERROR_BAD_OPERAND, "Source modifier %u is unknown.", operand->modifier);
}

static enum d3dbc_opcode find_opcode(const struct decoder *d, uint32_t token)
{
    const uint32_t number = d3dbc_get(token, D3DBC_OPCODE);

    if (number == D3DBC_TOKEN_PHASE)
        return D3DBC_OP_PHASE;
    if (number >= D3DBC_OP_PHASE || !d3dbc_opcodes[number].name)
        d3dbc_fail(d->context, NULL, D3DBC_ERROR_BAD_INSTRUCTION, "Word %" PRIu32 ": Opcode %" PRIu32 " is unknown.",
                d->position - 1, number);
    return number;
}

static uint32_t value_count(enum d3dbc_opcode opcode)
{
    if (opcode == D3DBC_OP_DEF || opcode == D3DBC_OP_DEFI)
        return 4;
    return opcode == D3DBC_OP_DEFB;
}

static void skip_to_stated_end(struct decoder *d, const struct d3dbc_instruction *instruction)
{
    const uint32_t stated = d3dbc_get(instruction->token, D3DBC_OPCODE_LENGTH);
    const uint32_t actual = d->position - instruction->position - 1;

    if (stated < actual)
        d3dbc_fail(d->context, instruction, D3DBC_ERROR_BAD_INSTRUCTION,
                "It states a length of %" PRIu32 ", but its operands take %" PRIu32 " words.", stated, actual);
    d->position += stated - actual;
}

static void read_instruction(struct decoder *d, uint32_t token, struct d3dbc_instruction *instruction)
{
    const enum d3dbc_opcode opcode = find_opcode(d, token);
    const bool has_length = !d3dbc_is_before(&d->shader, 2, 0);
    uint32_t source_count = d3dbc_source_count(opcode, d->shader.version);

    /* Some compilers leave out the two sources that "sgn" has only as scratch space. */
    if (opcode == D3DBC_OP_SGN && has_length && d3dbc_get(token, D3DBC_OPCODE_LENGTH) < 4)
        source_count = 1;
    *instruction = (struct d3dbc_instruction){.token = token,
            .position = d->position - 1,
            .opcode = (uint8_t)opcode,
            .source_count = (uint8_t)source_count};

    if (opcode == D3DBC_OP_DCL)
        instruction->words[0] = next_token(d, instruction);
    if (d3dbc_opcodes[opcode].destination_count)
        read_destination(d, instruction);
    if (token & D3DBC_PREDICATED)
        read_source(d, instruction, &instruction->predicate);
    for (uint32_t i = 0; i < source_count; ++i)
        read_source(d, instruction, &instruction->sources[i]);
    for (uint32_t i = 0; i < value_count(opcode); ++i)
        instruction->words[i] = next_token(d, instruction);
    if (has_length)
        skip_to_stated_end(d, instruction);
}

static void read_version(struct decoder *d)
{
    const uint32_t token = next_token(d, NULL), type = d3dbc_get(token, D3DBC_VERSION_TYPE);

    if (type != D3DBC_TYPE_VERTEX && type != D3DBC_TYPE_PIXEL)
        d3dbc_fail(d->context, NULL, D3DBC_ERROR_BAD_HEADER,
                "The source is not a shader of model 1 to 3: it starts with %#010" PRIx32 ".", token);
    d->shader.is_pixel = type == D3DBC_TYPE_PIXEL;
    d->shader.version = d3dbc_get(token, D3DBC_VERSION_NUMBER);
    if (!d3dbc_is_before(&d->shader, 3, 1) && d->shader.version != D3DBC_VERSION(3, D3DBC_MINOR_SOFTWARE))
        d3dbc_fail(d->context, NULL, D3DBC_ERROR_BAD_HEADER,
                "The version token names model %" PRIu32 ".%" PRIu32 ", but this format ends at 3.0.",
                d->shader.version >> 8, d->shader.version & 0xff);
}

/* A comment that runs past the end fails at the next token. */
static void pass_comment(struct decoder *d, uint32_t length)
{
    const char *comment = d->code + (size_t)d->position * 4;

    if (length && length <= d->end - d->position && !memcmp(comment, "CTAB", 4))
        d->shader.constant_table = (struct vkd3d_shader_code){comment + 4, ((size_t)length - 1) * 4};
    d->position += length;
}

struct d3dbc_shader d3dbc_decode(struct shader_context *context, const struct vkd3d_shader_code *code)
{
    struct decoder d = {
            context, code->code, .end = code->size / 4 < INT32_MAX ? (uint32_t)(code->size / 4) : INT32_MAX};
    VECTOR(struct d3dbc_instruction) instructions = {0};

    read_version(&d);
    VECTOR_RESERVE(&context->arena, &instructions, min_u32(d.end / 3 + 1, MAX_RESERVED));
    for (uint32_t token; (token = next_token(&d, NULL)) != D3DBC_TOKEN_END;)
    {
        if (d3dbc_get(token, D3DBC_OPCODE) == D3DBC_TOKEN_COMMENT)
        {
            pass_comment(&d, d3dbc_get(token, D3DBC_COMMENT_LENGTH));
            continue;
        }
        if (instructions.count == D3DBC_MAX_INSTRUCTIONS)
            d3dbc_fail(context, NULL, D3DBC_ERROR_LIMIT, "The shader has more than %u instructions.",
                    D3DBC_MAX_INSTRUCTIONS);
        read_instruction(&d, token, VECTOR_PUSH(&context->arena, &instructions));
    }
    d.shader.instructions = instructions.items;
    d.shader.instruction_count = instructions.count;
    d.shader.size = (size_t)d.position * 4;
    return d.shader;
}
