#include "tpf/decode.h"
#include "vkd3d-common/vector.h"
#include "vsir/declarations.h"

/* fxc never puts a relative index inside another. */
#define MAX_INDEX_DEPTH 3
/* The fields for the number of components and the forms of the indices, and the most that is read ahead. */
#define PLAIN_OPERAND_MASK 0x7fc00003u
#define PLAIN_OPERAND_BYTES 16

struct decoder
{
    struct shader_context *context;
    struct tpf_shader *shader;
    const char *start, *next;
    /* Of the current instruction. */
    const char *end;
    const char *name;
    uint32_t position;
};

#define fail_decoding(decoder, number, format, ...) \
    fail_invalid((decoder)->context, number, "Word %" PRIu32 " (%s): " format, (decoder)->position, (decoder)->name, \
            __VA_ARGS__)

static ALWAYS_INLINE uint32_t take_word(struct decoder *decoder)
{
    if (UNLIKELY(decoder->next == decoder->end))
        fail_decoding(decoder, TPF_ERROR_BAD_INSTRUCTION, "%s", "The instruction is cut short.");
    decoder->next += 4;
    return read_u32(decoder->next - 4);
}

static void decode_selection(struct decoder *decoder, struct tpf_operand *operand)
{
    const uint32_t token = operand->token, components = tpf_get(token, TPF_OPERAND_COMPONENTS);
    const uint32_t selection = tpf_get(token, TPF_OPERAND_SELECTION);

    operand->mask = 0xf;
    operand->swizzle = TPF_SWIZZLE_XYZW;
    if (components < TPF_COMPONENTS_4)
    {
        operand->mask = 1;
        operand->swizzle = 0;
    }
    else if (components > TPF_COMPONENTS_4 || selection > TPF_SELECT_COMPONENT)
    {
        fail_decoding(
                decoder, TPF_ERROR_BAD_OPERAND, "Operand %#" PRIx32 " selects components in no known way.", token);
    }
    else if (selection == TPF_SELECT_MASK)
    {
        operand->mask = (uint8_t)tpf_get(token, TPF_OPERAND_MASK);
    }
    else if (selection == TPF_SELECT_SWIZZLE)
    {
        operand->swizzle = (uint8_t)tpf_get(token, TPF_OPERAND_SWIZZLE);
    }
    else
    {
        operand->mask = (uint8_t)(1u << tpf_get(token, TPF_OPERAND_COMPONENT));
        operand->swizzle = (uint8_t)(tpf_get(token, TPF_OPERAND_COMPONENT) * TPF_SWIZZLE(1, 1, 1, 1));
    }
}

static void decode_operand_extensions(struct decoder *decoder, struct tpf_operand *operand)
{
    for (uint32_t token = operand->token; token & TPF_EXTENDED;)
    {
        token = take_word(decoder);
        if (tpf_get(token, TPF_EXTENSION_TYPE) == TPF_EXTEND_NOTHING)
            continue;
        if (tpf_get(token, TPF_EXTENSION_TYPE) != TPF_EXTEND_MODIFIER || tpf_get(token, TPF_EXTENSION_MODIFIER) > 3)
            fail_decoding(decoder, TPF_ERROR_BAD_OPERAND, "Operand extension %#" PRIx32 " is unknown.", token);
        operand->modifier = tpf_get(token, TPF_EXTENSION_MODIFIER);
        operand->precision = tpf_get(token, TPF_EXTENSION_MIN_PRECISION);
        operand->non_uniform = tpf_get(token, TPF_EXTENSION_NON_UNIFORM);
    }
}

/* Four "components" of 64 bits are two doubles. */
static void decode_immediate(struct decoder *decoder, struct tpf_operand *operand)
{
    uint32_t count = operand->type == TPF_REGISTER_IMMEDIATE64 ? 2 : 1;

    if (tpf_get(operand->token, TPF_OPERAND_COMPONENTS) == TPF_COMPONENTS_4)
        count = 4;
    for (uint32_t i = 0; i < 4; ++i)
        operand->values[i] = i < count ? take_word(decoder) : operand->values[i - count];
    if (count < 4)
        operand->swizzle = TPF_SWIZZLE_XYZW;
}

static void decode_operand(struct decoder *decoder, struct tpf_operand *operand, uint32_t depth);

static NEVER_INLINE void decode_variable_index(
        struct decoder *decoder, struct tpf_operand *operand, uint32_t index, uint32_t depth)
{
    const uint32_t form = tpf_get(operand->token, TPF_OPERAND_INDEX_FORM(index));
    struct tpf_operand *relative = (struct tpf_operand *)operand->relative;

    if (form != TPF_INDEX_RELATIVE && form != TPF_INDEX_IMMEDIATE_PLUS_RELATIVE)
        fail_decoding(decoder, TPF_ERROR_BAD_OPERAND, "Index form %" PRIu32 " is in no shader model.", form);
    if (depth == MAX_INDEX_DEPTH)
        fail_decoding(decoder, TPF_ERROR_LIMIT, "Indices nest more than %u deep.", MAX_INDEX_DEPTH);
    if (form == TPF_INDEX_IMMEDIATE_PLUS_RELATIVE)
        operand->values[index] = take_word(decoder);
    if (!relative)
    {
        operand->relative = relative = ARENA_NEW(&decoder->context->arena, struct tpf_operand, TPF_MAX_INDICES);
        for (uint32_t i = 0; i < TPF_MAX_INDICES; ++i)
            relative[i].type = TPF_REGISTER_NULL;
    }
    decode_operand(decoder, &relative[index], depth + 1);
}

static void decode_operand(struct decoder *decoder, struct tpf_operand *operand, uint32_t depth)
{
    const uint32_t token = take_word(decoder), type = tpf_get(token, TPF_OPERAND_REGISTER);
    const uint32_t index_count = tpf_get(token, TPF_OPERAND_INDEX_COUNT);

    if (type >= TPF_REGISTER_COUNT)
        fail_decoding(decoder, TPF_ERROR_BAD_OPERAND, "Register type %" PRIu32 " is unknown.", type);
    *operand = (struct tpf_operand){.token = token, .type = (uint8_t)type, .index_count = index_count};
    decode_selection(decoder, operand);
    decode_operand_extensions(decoder, operand);
    for (uint32_t i = 0; i < index_count; ++i)
    {
        if (tpf_get(token, TPF_OPERAND_INDEX_FORM(i)) == TPF_INDEX_IMMEDIATE)
            operand->values[i] = take_word(decoder);
        else
            decode_variable_index(decoder, operand, i, depth);
    }

    if (type == TPF_REGISTER_TEMP)
    {
        if (index_count != 1 || operand->relative || operand->values[0] >= TPF_MAX_TEMPS)
            fail_decoding(decoder, TPF_ERROR_BAD_OPERAND, "Temp r%" PRIu32 " needs one constant index below %u.",
                    operand->values[0], TPF_MAX_TEMPS);
        decoder->shader->temp_count = max_u32(decoder->shader->temp_count, operand->values[0] + 1);
    }
    else if (type == TPF_REGISTER_IMMEDIATE32 || type == TPF_REGISTER_IMMEDIATE64)
    {
        decode_immediate(decoder, operand);
    }
}

/* Most operands are a register of four components with one or two constant indices, and perhaps a modifier. This
 * takes those with few branches, and returns false for any other. */
static ALWAYS_INLINE bool decode_plain_operand(struct decoder *decoder, struct tpf_operand *operand)
{
    const char *next = decoder->next;
    const uint32_t token = read_u32(next), extended = token >> 31;
    const uint32_t type = tpf_get(token, TPF_OPERAND_REGISTER), selection = tpf_get(token, TPF_OPERAND_SELECTION);
    const uint32_t index_count = tpf_get(token, TPF_OPERAND_INDEX_COUNT), bits = tpf_get(token, TPF_OPERAND_SWIZZLE);
    const uint32_t modifier = extended ? read_u32(next + 4) : TPF_EXTEND_MODIFIER;
    const char *indices = next + 4 + extended * 4;
    const uint32_t number = read_u32(indices), temp_count = type == TPF_REGISTER_TEMP ? number + 1 : 0;
    const bool has_row = type == TPF_REGISTER_CONSTANT_BUFFER;

    if ((token & PLAIN_OPERAND_MASK) != TPF_COMPONENTS_4 || (type > TPF_REGISTER_OUTPUT && !has_row)
            || index_count != 1u + has_row || selection > TPF_SELECT_COMPONENT
            || (modifier & ~tpf_put(TPF_EXTENSION_MODIFIER, 3)) != TPF_EXTEND_MODIFIER || number >= TPF_MAX_TEMPS
            || indices + index_count * 4 > decoder->end)
        return false;

    *operand = (struct tpf_operand){.token = token,
            .type = (uint8_t)type,
            .mask = 0xf,
            .swizzle = (uint8_t)bits,
            .modifier = tpf_get(modifier, TPF_EXTENSION_MODIFIER),
            .index_count = index_count,
            .values = {number, read_u32(indices + 4) & (0u - has_row)}};
    if (selection == TPF_SELECT_MASK)
    {
        operand->mask = bits & 0xf;
        operand->swizzle = TPF_SWIZZLE_XYZW;
    }
    else if (selection == TPF_SELECT_COMPONENT)
    {
        operand->mask = (uint8_t)(1u << (bits & 3));
        operand->swizzle = (uint8_t)((bits & 3) * TPF_SWIZZLE(1, 1, 1, 1));
    }
    decoder->shader->temp_count = max_u32(decoder->shader->temp_count, temp_count);
    decoder->next = indices + index_count * 4;
    return true;
}

static void decode_opcode_extensions(struct decoder *decoder, struct tpf_instruction *instruction)
{
    for (uint32_t token = instruction->token; token & TPF_EXTENDED;)
    {
        token = take_word(decoder);
        switch (tpf_get(token, TPF_EXTENSION_TYPE))
        {
            case TPF_EXTEND_NOTHING:
                break;
            case TPF_EXTEND_OFFSETS:
                instruction->offsets = (uint16_t)tpf_get(token, TPF_EXTENSION_OFFSETS);
                break;
            case TPF_EXTEND_DIMENSION:
                instruction->dimension = (uint8_t)tpf_get(token, TPF_EXTENSION_DIMENSION);
                instruction->stride = (uint16_t)tpf_get(token, TPF_EXTENSION_STRIDE);
                break;
            case TPF_EXTEND_RETURN_TYPES:
                instruction->return_types = (uint16_t)tpf_get(token, TPF_EXTENSION_RETURN_TYPES);
                break;
            default:
                fail_decoding(decoder, TPF_ERROR_BAD_INSTRUCTION, "Opcode extension %#" PRIx32 " is unknown.", token);
        }
    }
}

static uint32_t required_words(const struct tpf_shader *shader, enum tpf_opcode opcode)
{
    const uint32_t space = tpf_has_ranges(shader);

    switch (opcode)
    {
        case TPF_OP_DCL_CONSTANT_BUFFER:
            return 2 * space;
        case TPF_OP_DCL_SAMPLER:
        case TPF_OP_DCL_RESOURCE_RAW:
        case TPF_OP_DCL_UAV_RAW:
            return space;
        case TPF_OP_DCL_RESOURCE:
        case TPF_OP_DCL_RESOURCE_STRUCTURED:
        case TPF_OP_DCL_UAV_TYPED:
        case TPF_OP_DCL_UAV_STRUCTURED:
            return 1 + space;
        case TPF_OP_DCL_INDEX_RANGE:
        case TPF_OP_DCL_MAX_OUTPUT_VERTEX_COUNT:
        case TPF_OP_DCL_INPUT_SGV:
        case TPF_OP_DCL_INPUT_SIV:
        case TPF_OP_DCL_INPUT_PS_SGV:
        case TPF_OP_DCL_INPUT_PS_SIV:
        case TPF_OP_DCL_OUTPUT_SGV:
        case TPF_OP_DCL_OUTPUT_SIV:
        case TPF_OP_DCL_TEMPS:
        case TPF_OP_DCL_FUNCTION_BODY:
        case TPF_OP_DCL_HS_MAX_TESSFACTOR:
        case TPF_OP_DCL_HS_FORK_PHASE_INSTANCE_COUNT:
        case TPF_OP_DCL_HS_JOIN_PHASE_INSTANCE_COUNT:
        case TPF_OP_DCL_GS_INSTANCE_COUNT:
        case TPF_OP_DCL_TGSM_RAW:
            return 1;
        case TPF_OP_DCL_FUNCTION_TABLE:
        case TPF_OP_DCL_TGSM_STRUCTURED:
            return 2;
        case TPF_OP_DCL_INDEXABLE_TEMP:
        case TPF_OP_DCL_INTERFACE:
        case TPF_OP_DCL_THREAD_GROUP:
            return 3;
        default:
            return 0;
    }
}

/* These may be too long for the opcode token's field. */
static bool has_length_word(uint32_t token, enum tpf_opcode opcode)
{
    if (opcode == TPF_OP_CUSTOM_DATA)
        return true;
    return token & TPF_EXTENDED
            && (opcode == TPF_OP_INTERFACE_CALL
                    || (opcode >= TPF_OP_DCL_FUNCTION_BODY && opcode <= TPF_OP_DCL_INTERFACE));
}

static void decode_instruction(struct decoder *decoder, struct tpf_instruction *instruction, const char *program_end)
{
    const char *const start = decoder->next;
    const uint32_t token = read_u32(start), opcode = tpf_get(token, TPF_OPCODE);
    const struct tpf_opcode_info *info = opcode < TPF_OP_COUNT ? &tpf_opcodes[opcode] : NULL;
    uint32_t length = tpf_get(token, TPF_OPCODE_LENGTH), operand_count;
    struct tpf_operand *operands;

    decoder->position = (uint32_t)((start - decoder->start) / 4);
    if (!info || !info->name)
        fail_invalid(decoder->context, TPF_ERROR_BAD_INSTRUCTION, "Word %" PRIu32 ": Opcode %" PRIu32 " is unknown.",
                decoder->position, opcode);
    decoder->name = info->name;
    decoder->next += 4;
    decoder->end = program_end;
    *instruction = (struct tpf_instruction){.token = token, .opcode = (uint16_t)opcode, .position = decoder->position};
    if (has_length_word(token, opcode))
        length = take_word(decoder);
    if (length > (size_t)(program_end - start) / 4 || start + (size_t)length * 4 < decoder->next)
        fail_decoding(decoder, TPF_ERROR_BAD_INSTRUCTION, "A length of %" PRIu32 " words does not fit.", length);
    decoder->end = start + (size_t)length * 4;
    if (!has_length_word(token, opcode))
        decode_opcode_extensions(decoder, instruction);

    /* Its one plain word is in front of its operand. */
    if (opcode == TPF_OP_INTERFACE_CALL)
        take_word(decoder);
    instruction->words = decoder->next - 4;
    instruction->word_count = 1;

    operand_count = (uint32_t)info->destination_count + info->source_count;
    instruction->operands = operands = ARENA_NEW_UNCLEARED(&decoder->context->arena, struct tpf_operand, operand_count);
    for (uint32_t i = 0; i < operand_count; ++i)
    {
        if (program_end - decoder->next < PLAIN_OPERAND_BYTES || !decode_plain_operand(decoder, &operands[i]))
            decode_operand(decoder, &operands[i], 0);
    }
    if (opcode != TPF_OP_INTERFACE_CALL)
    {
        instruction->words = decoder->next;
        instruction->word_count = (uint32_t)((decoder->end - decoder->next) / 4);
    }
    if (info->group == TPF_GROUP_DECLARATION && instruction->word_count < required_words(decoder->shader, opcode))
        fail_decoding(decoder, TPF_ERROR_BAD_INSTRUCTION, "%s", "The instruction is cut short.");
    decoder->next = decoder->end;
}

struct tpf_shader tpf_decode(struct shader_context *context, const struct vkd3d_shader_code *section)
{
    struct tpf_shader shader = {0};
    struct decoder decoder = {.context = context, .shader = &shader, .start = section->code};
    VECTOR(struct tpf_instruction) instructions = {0};
    uint32_t version, length;
    const char *end;

    if (section->size < 8)
        fail_invalid(context, TPF_ERROR_BAD_HEADER, "The shader section has only %zu bytes.", section->size);
    version = read_u32(decoder.start);
    length = read_u32(decoder.start + 4);
    if (length < 2 || length > section->size / 4)
        fail_invalid(context, TPF_ERROR_BAD_HEADER, "The shader claims %" PRIu32 " words, in a section of %zu bytes.",
                length, section->size);
    shader.stage = tpf_get(version, TPF_VERSION_STAGE);
    shader.major = tpf_get(version, TPF_VERSION_MAJOR);
    shader.minor = tpf_get(version, TPF_VERSION_MINOR);
    if (shader.stage > VSIR_STAGE_COMPUTE)
        fail_unsupported(context, TPF_ERROR_BAD_HEADER, "Program type %#" PRIx32 " is not a stage.", shader.stage);
    if (shader.major < 4 || shader.major > 5 || shader.minor > 1)
        fail_invalid(context, TPF_ERROR_BAD_HEADER, "Shader model %" PRIu32 ".%" PRIu32 " is not one of 4.0 to 5.1.",
                shader.major, shader.minor);

    end = decoder.start + (size_t)length * 4;
    VECTOR_RESERVE(&context->arena, &instructions, length / 6 + 8);
    for (decoder.next = decoder.start + 8; decoder.next < end;)
        decode_instruction(&decoder, VECTOR_PUSH(&context->arena, &instructions), end);
    shader.instructions = instructions.items;
    shader.instruction_count = instructions.count;
    return shader;
}
