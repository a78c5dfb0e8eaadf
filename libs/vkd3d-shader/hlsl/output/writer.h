/* Writes TPF tokens. */
#ifndef VKD3D_HLSL_WRITER_H
#define VKD3D_HLSL_WRITER_H

#include "hlsl/program.h"

/* A register, before a mask or a swizzle is chosen. */
struct hlsl_operand
{
    uint8_t type, index_count;
    /* enum tpf_components */
    uint8_t size;
    bool is_non_uniform;
    /* The component that holds each lane. */
    uint8_t components[4];
    uint32_t indices[3];
    /* Added to the indices; each may be NULL. */
    const struct hlsl_value *relative[3];
};

/* An input or output that the current phase touches, and so must declare. */
struct hlsl_port_use
{
    const struct hlsl_element *element;
    const struct hlsl_varying *varying;
    uint8_t mask;
};

struct hlsl_writer
{
    struct hlsl_compiler *c;
    struct hlsl_program *program;
    struct hlsl_words words;
    /* Where the open instruction starts. */
    uint32_t start;
    VECTOR(struct hlsl_port_use) uses;
    /* That of the node which is being written. */
    hlsl_location location;
    hlsl_origins origins;
};

static inline void hlsl_put(struct hlsl_writer *w, uint32_t word)
{
    HLSL_PUSH(w->c, &w->words) = word;
}

void hlsl_begin_instruction(struct hlsl_writer *w, enum tpf_opcode opcode, uint32_t controls);
void hlsl_end_instruction(struct hlsl_writer *w);
/* An instruction with no operands, only plain words. */
void hlsl_write_plain(
        struct hlsl_writer *w, enum tpf_opcode opcode, uint32_t controls, const uint32_t *words, uint32_t count);
/* "selection" is the operand token's selection mode with its mask, swizzle or component. */
void hlsl_write_operand(
        struct hlsl_writer *w, const struct hlsl_operand *operand, uint32_t selection, uint32_t modifier);
struct hlsl_operand hlsl_element_operand(const struct hlsl_element *element, const struct hlsl_varying *varying);
enum tpf_return_type hlsl_return_type(const struct hlsl_type *element);
enum tpf_dimension hlsl_dimension(enum hlsl_shape shape);
void hlsl_write_block(struct hlsl_writer *w, const struct hlsl_block *block);

static inline uint32_t hlsl_select_mask(uint32_t mask)
{
    return tpf_put(TPF_OPERAND_SELECTION, TPF_SELECT_MASK) | tpf_put(TPF_OPERAND_MASK, mask);
}

static inline uint32_t hlsl_select_swizzle(uint32_t swizzle)
{
    return tpf_put(TPF_OPERAND_SELECTION, TPF_SELECT_SWIZZLE) | tpf_put(TPF_OPERAND_SWIZZLE, swizzle);
}

static inline uint32_t hlsl_select_component(uint32_t component)
{
    return tpf_put(TPF_OPERAND_SELECTION, TPF_SELECT_COMPONENT) | tpf_put(TPF_OPERAND_COMPONENT, component);
}

#endif
