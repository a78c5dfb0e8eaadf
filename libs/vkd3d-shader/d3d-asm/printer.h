/* What the parts of the disassembler share. */
#ifndef VKD3D_D3D_ASM_PRINTER_H
#define VKD3D_D3D_ASM_PRINTER_H

#include "d3d-asm/d3d_asm.h"
#include "dxbc/reflection.h"
#include "dxbc/tpf_decode.h"
#include "vsir/declarations.h"

enum asm_colour
{
    ASM_PLAIN,
    ASM_OPCODE,
    ASM_REGISTER,
    ASM_LITERAL,
    ASM_COMMENT,
};

struct asm_printer
{
    struct shader_context *context;
    struct string_buffer *text;
    uint32_t formatting;
    /* Empty unless the source is TPF. */
    struct tpf_shader shader;
};

static inline void asm_put(const struct asm_printer *p, const char *text)
{
    string_buffer_puts(p->text, text);
}

/* d3d_asm.c. "position" is in words. */
void asm_print_margin(const struct asm_printer *p, uint32_t position, uint32_t depth);

/* operands.c */
void asm_colour(const struct asm_printer *p, enum asm_colour colour);
/* A value without a name is printed as a number. */
void asm_print_name(const struct asm_printer *p, const char *const *names, size_t count, uint32_t value);
#define ASM_PRINT_NAME(p, names, value) asm_print_name(p, names, ARRAY_SIZE(names), value)
void asm_print_mask(const struct asm_printer *p, uint32_t mask);
/* "type" is a letter of dxbc/tpf_opcodes.def. */
void asm_print_word(const struct asm_printer *p, uint32_t bits, char type);
void asm_print_double(const struct asm_printer *p, const uint32_t words[2]);
void asm_print_operand(const struct asm_printer *p, const struct tpf_operand *operand, char type);
void asm_print_dimension(const struct asm_printer *p, uint32_t dimension);
void asm_print_return_types(const struct asm_printer *p, uint32_t types);

/* declarations.c */
void asm_print_declaration(const struct asm_printer *p, const struct tpf_instruction *instruction);

/* names.c */

/* The names on one line so far. */
struct asm_comment
{
    const char *names[16];
    uint32_t count;
};

void asm_add_name(const struct asm_printer *p, struct asm_comment *comment, const char *name);
const struct asm_names *asm_read_names(
        struct arena *arena, const struct dxbc_container *container, const struct tpf_shader *shader);
void asm_print_names(
        const struct asm_printer *p, const struct asm_names *names, const struct tpf_instruction *instruction);

/* signatures.c */
void asm_print_signatures(
        const struct asm_printer *p, const struct vkd3d_shader_signature signatures[VSIR_SIGNATURE_COUNT]);

#endif
