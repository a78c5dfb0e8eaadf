#include "lower/lane_patterns.h"

static bool is_lane_index(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    return instruction->op == VSIR_OP_LOAD_SYSVAL && instruction->literal == VSIR_SYSVAL_LANE_INDEX;
}

/* Splits an operation that has one constant operand. Gives the other, or 0. */
static vsir_id split_constant(const struct vsir_program *program, vsir_id id, enum vsir_opcode op, uint32_t *constant)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    for (uint32_t i = 0; instruction->op == op && i < 2; ++i)
    {
        if (!vsir_is_constant(program, instruction->operands[i]))
            continue;
        *constant = (uint32_t)vsir_get(program, instruction->operands[i])->bits;
        return instruction->operands[!i];
    }
    return 0;
}

static bool is_first_of_quad(const struct vsir_program *program, vsir_id lane)
{
    uint32_t mask = 0;

    return is_lane_index(program, split_constant(program, lane, VSIR_OP_AND, &mask)) && mask == ~LAST_OF_QUAD;
}

struct lane_pattern lane_pattern_of(const struct vsir_program *program, vsir_id lane)
{
    uint32_t constant = 0;
    vsir_id base;

    if (is_lane_index(program, split_constant(program, lane, VSIR_OP_XOR, &constant)))
        return (struct lane_pattern){LANE_BUTTERFLY, constant};
    if (is_first_of_quad(program, lane))
        return (struct lane_pattern){LANE_OF_QUAD, 0};
    base = split_constant(program, lane, VSIR_OP_OR, &constant);
    if (constant == LAST_OF_QUAD && is_lane_index(program, base))
        return (struct lane_pattern){LANE_OF_QUAD, constant};
    if (!base)
        base = split_constant(program, lane, VSIR_OP_IADD, &constant);
    if (constant <= LAST_OF_QUAD && is_first_of_quad(program, base))
        return (struct lane_pattern){LANE_OF_QUAD, constant};
    return (struct lane_pattern){LANE_UNRELATED, 0};
}
