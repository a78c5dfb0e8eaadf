#include "lower/alignment.h"

#define SEARCH_DEPTH 4

static uint32_t known_alignment(const struct vsir_program *program, vsir_id value, uint32_t depth)
{
    const struct vsir_instruction *instruction = vsir_get(program, value);
    const enum vsir_opcode op = instruction->op;
    uint32_t x, y;

    if (op == VSIR_OP_CONSTANT)
        return alignment_of_number(instruction->bits);
    if (!depth
            || (op != VSIR_OP_IADD && op != VSIR_OP_OR && op != VSIR_OP_AND && op != VSIR_OP_IMUL && op != VSIR_OP_SHL))
        return 1;
    x = known_alignment(program, instruction->operands[0], depth - 1);
    if (op != VSIR_OP_SHL)
        y = known_alignment(program, instruction->operands[1], depth - 1);
    else if (vsir_is_constant(program, instruction->operands[1]))
        y = alignment_of_number(1ull << (vsir_get(program, instruction->operands[1])->bits & 31));
    else
        y = 1;
    if (op == VSIR_OP_IMUL || op == VSIR_OP_SHL)
        return min_u32(x * y, MAX_KNOWN_ALIGNMENT);
    return op == VSIR_OP_AND ? max_u32(x, y) : min_u32(x, y);
}

uint32_t alignment_of_value(const struct vsir_program *program, vsir_id value)
{
    return known_alignment(program, value, SEARCH_DEPTH);
}

bool adds_low_bits(const struct vsir_program *program, const struct vsir_instruction *sum)
{
    return (sum->op == VSIR_OP_OR || sum->op == VSIR_OP_IADD) && vsir_is_constant(program, sum->operands[1])
            && vsir_get(program, sum->operands[1])->bits < alignment_of_value(program, sum->operands[0]);
}
