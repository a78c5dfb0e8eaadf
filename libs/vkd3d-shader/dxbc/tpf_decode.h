/* Splits TPF's tokens into instructions and operands. It checks the encoding, but not what the program means. */
#ifndef VKD3D_TPF_DECODE_H
#define VKD3D_TPF_DECODE_H

#include "base/context.h"
#include "dxbc/tpf_format.h"

enum tpf_message
{
    TPF_ERROR_BAD_HEADER = MESSAGE_BASE_TPF,
    TPF_ERROR_BAD_INSTRUCTION,
    TPF_ERROR_BAD_OPERAND,
    TPF_ERROR_BAD_DECLARATION,
    TPF_ERROR_BAD_SIGNATURE,
    TPF_ERROR_BAD_FLOW,
    TPF_ERROR_UNDECLARED,
    TPF_ERROR_WRONG_RESOURCE,
    TPF_ERROR_WRONG_STAGE,
    TPF_ERROR_LIMIT,
    TPF_ERROR_UNSUPPORTED,
};

#define TPF_MAX_INDICES 3

struct tpf_operand
{
    uint32_t token;
    uint8_t type; /* enum tpf_register */
    /* Every operand has both, however its token selects components. */
    uint8_t mask, swizzle;
    uint8_t modifier : 2, precision : 3, non_uniform : 1, index_count : 2;
    /* The constant part of each index, then zeros; or an immediate's words, repeated to fill four. */
    uint32_t values[4];
    /* NULL, or one for each index: its variable part, which is of type NULL if it has none. */
    const struct tpf_operand *relative;
};

struct tpf_instruction
{
    uint32_t token;
    uint16_t opcode; /* enum tpf_opcode */
    /* From the extended tokens; 0 where absent. */
    uint16_t offsets, return_types, stride;
    uint8_t dimension;
    /* In words, from the version token. */
    uint32_t position;
    /* The words after the operands; see tpf_word(). */
    uint32_t word_count;
    const char *words;
    /* Destinations, then sources. */
    const struct tpf_operand *operands;
};

struct tpf_shader
{
    uint32_t stage; /* enum vsir_stage */
    uint32_t major, minor;
    const struct tpf_instruction *instructions;
    uint32_t instruction_count;
    /* One more than the highest temp that any operand names. */
    uint32_t temp_count;
};

struct tpf_shader tpf_decode(struct shader_context *context, const struct vkd3d_shader_code *section);

static inline bool tpf_has_ranges(const struct tpf_shader *shader)
{
    return shader->major == 5 && shader->minor;
}

/* Decoding has made sure of the words that a declaration must have; an optional one that is absent gives 0. */
static inline uint32_t tpf_word(const struct tpf_instruction *instruction, uint32_t index)
{
    return index < instruction->word_count ? read_u32(instruction->words + (size_t)index * 4) : 0;
}

static inline const struct tpf_operand *tpf_sources(const struct tpf_instruction *instruction)
{
    return instruction->operands + tpf_opcodes[instruction->opcode].destination_count;
}

static inline const struct tpf_operand *tpf_relative(const struct tpf_operand *operand, uint32_t index)
{
    return operand->relative && operand->relative[index].type != TPF_REGISTER_NULL ? &operand->relative[index] : NULL;
}

static inline uint32_t tpf_swizzled(const struct tpf_operand *operand, uint32_t component)
{
    return operand->swizzle >> component * 2 & 3;
}

static inline int32_t tpf_texel_offset(const struct tpf_instruction *instruction, uint32_t axis)
{
    return ((instruction->offsets >> axis * 4 & 0xf) ^ 8) - 8;
}

#endif
