/* The names and operands of SPIR-V's instructions and enumerations. The tables hold indices and no pointers, so
 * loading the library does not touch them. */
#ifndef VKD3D_SPIRV_TEXT_GRAMMAR_H
#define VKD3D_SPIRV_TEXT_GRAMMAR_H

#include "vkd3d-common/common.h"

/* How the words of an operand are read. */
enum spirv_operand_form
{
    SPIRV_FORM_RESULT_TYPE,
    SPIRV_FORM_RESULT,
    SPIRV_FORM_ID,
    SPIRV_FORM_NUMBER,
    SPIRV_FORM_STRING,
    /* A literal of the instruction's result type. */
    SPIRV_FORM_TYPED_NUMBER,
    SPIRV_FORM_ENUM,
    SPIRV_FORM_MASK,
    SPIRV_FORM_OPCODE,
    SPIRV_FORM_EXTENDED_OPCODE,
    SPIRV_FORM_SWITCH_CASE,
    SPIRV_FORM_ID_AND_NUMBER,
};

/* The other kinds are reached only through operands. */
enum spirv_known_kind
{
    SPIRV_KIND_OPCODE,
    SPIRV_KIND_GLSL_OPCODE,
    SPIRV_KIND_STORAGE_CLASS,
    SPIRV_KIND_BUILT_IN,
};

struct spirv_grammar_kind
{
    uint8_t form;
    uint16_t first_entry, entry_count;
};

/* An instruction or an enumerant. */
struct spirv_grammar_entry
{
    uint32_t value;
    uint32_t name;
    uint16_t first_operand, operand_count;
};

/* Optional operands need no mark, since they are absent exactly when the instruction has ended. */
struct spirv_grammar_operand
{
    uint8_t kind;
    bool repeats;
};

enum spirv_operand_form spirv_grammar_form(uint32_t kind);
/* Returns NULL for a value that the grammar lacks. */
const struct spirv_grammar_entry *spirv_grammar_find(uint32_t kind, uint32_t value);
const char *spirv_grammar_name(const struct spirv_grammar_entry *entry);
const struct spirv_grammar_operand *spirv_grammar_operands(const struct spirv_grammar_entry *entry);

#endif
