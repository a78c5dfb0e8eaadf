/* Splits d3dbc's tokens into instructions and operands. It checks the encoding, but not what the program means. */
#ifndef VKD3D_D3DBC_DECODE_H
#define VKD3D_D3DBC_DECODE_H

#include "base/context.h"
#include "dxbc/d3dbc_format.h"

enum d3dbc_message
{
    D3DBC_ERROR_BAD_HEADER = MESSAGE_BASE_D3DBC,
    D3DBC_ERROR_BAD_INSTRUCTION,
    D3DBC_ERROR_BAD_OPERAND,
    D3DBC_ERROR_BAD_DECLARATION,
    D3DBC_ERROR_BAD_FLOW,
    D3DBC_ERROR_UNDECLARED,
    D3DBC_ERROR_WRONG_STAGE,
    D3DBC_ERROR_LIMIT,
    D3DBC_ERROR_BAD_SOURCE_INFO,
};

/* Direct3D 9's hardware takes 32,768 at most. */
#define D3DBC_MAX_INSTRUCTIONS (1u << 18)

struct d3dbc_operand
{
    /* Constants of all four types are D3DBC_REGISTER_CONSTANT, with indices up to 8,191. */
    uint8_t type; /* enum d3dbc_register */
    union
    {
        uint8_t mask;
        uint8_t swizzle;
    };
    /* A source's enum d3dbc_source_modifier, or a destination's enum d3dbc_result_modifier. */
    uint8_t modifier;
    int8_t shift;
    uint16_t index;
    /* What is added to the index: D3DBC_REGISTER_ADDRESS or _LOOP, or 0 for nothing. */
    uint8_t address, address_component;
};

struct d3dbc_instruction
{
    uint32_t token;
    /* In words, from the version token. */
    uint32_t position;
    uint8_t opcode; /* enum d3dbc_opcode */
    uint8_t source_count;
    struct d3dbc_operand destination, predicate;
    union
    {
        struct d3dbc_operand sources[D3DBC_MAX_SOURCES];
        /* The values of "def", or the usage token of "dcl". */
        uint32_t words[4];
    };
};

struct d3dbc_shader
{
    bool is_pixel;
    uint32_t version; /* D3DBC_VERSION() */
    const struct d3dbc_instruction *instructions;
    uint32_t instruction_count;
    /* One more than the highest temp that any operand names. */
    uint32_t temp_count;
    /* The comment that starts with "CTAB", without that; or empty. */
    struct vkd3d_shader_code constant_table;
    /* In bytes, to the end of the end token. */
    size_t size;
};

/* Nothing after the end token is read, so a caller that does not know the size may give SIZE_MAX. */
struct d3dbc_shader d3dbc_decode(struct shader_context *context, const struct vkd3d_shader_code *code);

/* The message names the instruction, unless that is NULL. */
_Noreturn void d3dbc_fail(struct shader_context *context, const struct d3dbc_instruction *instruction,
        enum d3dbc_message number, const char *format, ...) PRINTF_LIKE(4, 5) __attribute__((cold));

struct d3dbc_name
{
    char text[16];
};

/* Such as "r3" or "oPos". */
struct d3dbc_name d3dbc_register_name(const struct d3dbc_shader *shader, const struct d3dbc_operand *operand);

static inline uint32_t d3dbc_swizzled(const struct d3dbc_operand *source, uint32_t position)
{
    return source->swizzle >> position * 2 & 3;
}

static inline bool d3dbc_is_before(const struct d3dbc_shader *shader, uint32_t major, uint32_t minor)
{
    return shader->version < D3DBC_VERSION(major, minor);
}

/* How many registers in a row the second source of "m4x4" and its like stands for; 1 for any other opcode. */
static inline uint32_t d3dbc_matrix_rows(enum d3dbc_opcode opcode)
{
    static const uint8_t rows[] = {4, 3, 4, 3, 2};

    return opcode >= D3DBC_OP_M4X4 && opcode <= D3DBC_OP_M3X2 ? rows[opcode - D3DBC_OP_M4X4] : 1;
}

#endif
