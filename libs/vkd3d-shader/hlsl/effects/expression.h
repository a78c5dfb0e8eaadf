/* The expressions that a loader runs to compute a state from the effect's variables.
 *
 * Each instruction here computes one scalar. In fx_4_0 those are the IR's own words. fx_2_0 has only floats, so an
 * integer is the float of the same value there, and true is -1. */
#ifndef VKD3D_HLSL_EFFECTS_EXPRESSION_H
#define VKD3D_HLSL_EFFECTS_EXPRESSION_H

#include "hlsl/effects/writer.h"

struct fx_operand
{
    /* enum fx_table; 0 for none. */
    uint8_t table;
    /* Whether a literal's word is a float's. */
    bool is_float;
    /* Whether it is known to be false or true. */
    bool is_bool;
    /* The place in the table, or a literal's word. */
    uint32_t word;
};

struct fx_input
{
    const struct hlsl_variable *variable;
    uint32_t first_register, register_count;
};

struct fx_expression
{
    struct hlsl_compiler *c;
    bool has_only_floats;
    struct hlsl_words code, literals;
    uint32_t instruction_count, temp_count, register_count;
    VECTOR(struct fx_input) inputs;
    struct hash_table input_numbers, literal_places;
};

static inline struct fx_operand fx_float(float value)
{
    return (struct fx_operand){.table = FX_TABLE_LITERAL, .is_float = true, .word = float_bits(value)};
}

static inline struct fx_operand fx_integer(uint32_t value)
{
    return (struct fx_operand){.table = FX_TABLE_LITERAL, .is_bool = !value || value == ~0u, .word = value};
}

#define FX_OPERANDS(...) ((const struct fx_operand[3]){__VA_ARGS__})

/* expression.c */

/* Takes the compiler's current block, which computes the values. Gives a constant, or else an expression. */
struct fx_value fx_compute(struct fx_writer *w, const struct hlsl_value *values, uint32_t count, enum hlsl_base base);

/* operations.c */

/* Computes a pure operation of the IR from three operands, of which those that it lacks are ignored. */
struct fx_operand fx_apply(struct fx_expression *e, enum hlsl_op op, const struct fx_operand *x);

/* bytecode.c */

/* The sources end at the first that has no table. The result is a new temporary. */
struct fx_operand fx_emit(struct fx_expression *e, enum fx_opcode opcode, const struct fx_operand *sources);
void fx_emit_result(struct fx_expression *e, uint32_t component, struct fx_operand value);
/* One word of a uniform. */
struct fx_operand fx_input_operand(struct fx_expression *e, const struct hlsl_variable *variable, uint32_t word);
struct vkd3d_shader_code fx_finish_expression(struct fx_expression *e);

#endif
