/* A SPIR-V module indexed by result id, and the text of its literals. */
#ifndef VKD3D_SPIRV_TEXT_MODULE_H
#define VKD3D_SPIRV_TEXT_MODULE_H

#include "base/context.h"
#include "vkd3d-common/string_buffer.h"

#define SPIRV_HEADER_WORDS 5

struct spirv_text_module
{
    const uint32_t *words, *first, *end;
    uint32_t bound;
    /* By id: its instruction, or NULL. */
    const uint32_t **definitions;
};

static inline uint32_t spirv_text_opcode(const uint32_t *instruction)
{
    return *instruction & 0xffff;
}

static inline uint32_t spirv_text_length(const uint32_t *instruction)
{
    return *instruction >> 16;
}

/* Fails unless the instructions fill the words exactly, and results are within the bound. */
void spirv_text_index_module(
        struct shader_context *context, const uint32_t *words, size_t count, struct spirv_text_module *module);
/* Returns 0 if the instruction has none. */
uint32_t spirv_text_result(const uint32_t *instruction);
/* Returns the instruction that defines "id" if it has that opcode and at least that many words, or NULL. */
const uint32_t *spirv_text_definition(
        const struct spirv_text_module *module, uint32_t id, uint32_t opcode, uint32_t min_length);
/* The length in bytes of a string operand, which stops at "end" if it is not terminated. */
size_t spirv_text_string_length(const uint32_t *string, const uint32_t *end);
/* Appends a literal of a scalar type, such that an assembler gives the same bits back. Returns the word after it. */
const uint32_t *spirv_text_print_literal(const struct spirv_text_module *module, uint32_t type, const uint32_t *literal,
        const uint32_t *end, struct string_buffer *out);

#endif
