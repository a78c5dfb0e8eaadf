#include "lower/lane_patterns.h"

static bool is_lane_index(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    return instruction->op == VSIR_OP_LOAD_SYSVAL && instruction->literal == VSIR_SYSVAL_LANE_INDEX;
}

static bool is_first_of_quad(const struct vsir_program *program, vsir_id lane)
{
    uint32_t mask = 0;

    return is_lane_index(program, vsir_split_constant(program, lane, VSIR_OP_AND, &mask)) && mask == ~LAST_OF_QUAD;
}

struct lane_pattern lane_pattern_of(const struct vsir_program *program, vsir_id lane)
{
    uint32_t constant = 0;
    vsir_id base;

    if (is_lane_index(program, vsir_split_constant(program, lane, VSIR_OP_XOR, &constant)))
        return (struct lane_pattern){LANE_BUTTERFLY, constant};
    if (is_first_of_quad(program, lane))
        return (struct lane_pattern){LANE_OF_QUAD, 0};
    base = vsir_split_constant(program, lane, VSIR_OP_OR, &constant);
    if (constant == LAST_OF_QUAD && is_lane_index(program, base))
        return (struct lane_pattern){LANE_OF_QUAD, constant};
    if (!base)
        base = vsir_split_constant(program, lane, VSIR_OP_IADD, &constant);
    if (constant <= LAST_OF_QUAD && is_first_of_quad(program, base))
        return (struct lane_pattern){LANE_OF_QUAD, constant};
    return (struct lane_pattern){LANE_UNRELATED, 0};
}
