#include "dxbc/tpf_decode.h"
#include "vkd3d-common/vector.h"
#include "vsir/declarations.h"

/* fxc never puts a relative index inside another. */
#define MAX_INDEX_DEPTH 3

/* An operand token without its selection and its extension bit, where all indices are constant. */
#define FORM(type, indices, components) \
    ((uint32_t)(indices) << 20 | TPF_REGISTER_##type << 12 | TPF_COMPONENTS_##components)
#define FORM_MASK 0x7ffff003u
#define PLAIN_OPERAND_BYTES 24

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

static ALWAYS_INLINE bool select_components(struct tpf_operand *operand, enum tpf_selection selection, uint32_t bits)
{
    switch (selection)
    {
        case TPF_SELECT_MASK:
            operand->mask = bits & 0xf;
            operand->swizzle = TPF_SWIZZLE_XYZW;
            return true;
        case TPF_SELECT_SWIZZLE:
            operand->mask = 0xf;
            operand->swizzle = (uint8_t)bits;
            return true;
        case TPF_SELECT_COMPONENT:
            operand->mask = (uint8_t)(1u << (bits & 3));
            operand->swizzle = (uint8_t)((bits & 3) * TPF_SWIZZLE(1, 1, 1, 1));
            return true;
        default:
            return false;
    }
}

static void decode_selection(struct decoder *decoder, struct tpf_operand *operand)
{
    const uint32_t token = operand->token, components = tpf_get(token, TPF_OPERAND_COMPONENTS);

    if (components < TPF_COMPONENTS_4)
        operand->mask = 1;
    else if (components > TPF_COMPONENTS_4
            || !select_components(operand, tpf_get(token, TPF_OPERAND_SELECTION), tpf_get(token, TPF_OPERAND_SWIZZLE)))
        fail_decoding(
                decoder, TPF_ERROR_BAD_OPERAND, "Operand %#" PRIx32 " selects components in no known way.", token);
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
    if (count == 2)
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

/* Nearly all operands have one of a few forms. Returns what follows such an operand, or NULL if it is another.
 * It may read PLAIN_OPERAND_BYTES ahead. */
static ALWAYS_INLINE const char *decode_plain_operand(
        const char *next, struct tpf_operand *operand, uint32_t *temp_count)
{
    const uint32_t token = read_u32(next), form = token & FORM_MASK, bits = tpf_get(token, TPF_OPERAND_SWIZZLE);

    *operand = (struct tpf_operand){.token = token, .type = (uint8_t)tpf_get(token, TPF_OPERAND_REGISTER)};
    next += 4;
    if (token & TPF_EXTENDED)
    {
        if ((read_u32(next) & ~tpf_put(TPF_EXTENSION_MODIFIER, 3)) != TPF_EXTEND_MODIFIER)
            return NULL;
        operand->modifier = tpf_get(read_u32(next), TPF_EXTENSION_MODIFIER);
        next += 4;
    }

    operand->values[0] = read_u32(next);
    if (form == FORM(TEMP, 1, 4) || form == FORM(INPUT, 1, 4) || form == FORM(OUTPUT, 1, 4))
    {
        if (operand->values[0] >= TPF_MAX_TEMPS)
            return NULL;
        if (form == FORM(TEMP, 1, 4))
            *temp_count = max_u32(*temp_count, operand->values[0] + 1);
        operand->index_count = 1;
        next += 4;
    }
    else if (form == FORM(CONSTANT_BUFFER, 2, 4))
    {
        operand->values[1] = read_u32(next + 4);
        operand->index_count = 2;
        next += 8;
    }
    else if (form == FORM(IMMEDIATE32, 0, 4))
    {
        memcpy(operand->values, next, 16);
        next += 16;
    }
    else if (form == FORM(IMMEDIATE32, 0, 1))
    {
        operand->values[1] = operand->values[2] = operand->values[3] = operand->values[0];
        operand->mask = 1;
        return next + 4;
    }
    else
    {
        return NULL;
    }
    return select_components(operand, tpf_get(token, TPF_OPERAND_SELECTION), bits) ? next : NULL;
}

static ALWAYS_INLINE void decode_operands(
        struct decoder *decoder, struct tpf_operand *operands, uint32_t count, const char *program_end)
{
    const char *next = decoder->next, *const end = decoder->end;
    uint32_t temp_count = 0;

    for (struct tpf_operand *operand = operands; operand < operands + count; ++operand)
    {
        const char *after =
                program_end - next >= PLAIN_OPERAND_BYTES ? decode_plain_operand(next, operand, &temp_count) : NULL;

        if (UNLIKELY(!after || after > end))
        {
            decoder->next = next;
            decode_operand(decoder, operand, 0);
            after = decoder->next;
        }
        next = after;
    }
    decoder->next = next;
    decoder->shader->temp_count = max_u32(decoder->shader->temp_count, temp_count);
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
    decode_operands(decoder, operands, operand_count, program_end);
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
