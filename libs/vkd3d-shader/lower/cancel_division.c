/* Turns a / b * b into a, unless either operation is precise. Windows' drivers do, and games count on it: they divide a
 * colour by its alpha, multiply it again, and expect no NaN where alpha is 0. */
#include "lower/support.h"

static bool is_fast(const struct vsir_instruction *instruction, enum vsir_opcode op)
{
    return instruction->op == op && !(instruction->flags & VSIR_FLAG_PRECISE);
}

/* Gives a, if the first two operands are a / b and b in either order; otherwise 0. */
static vsir_id cancelled_product(const struct vsir_program *program, const vsir_id *factors)
{
    for (uint32_t i = 0; i < 2; ++i)
    {
        const struct vsir_instruction *quotient = vsir_get(program, factors[i]);

        if (is_fast(quotient, VSIR_OP_FDIV) && quotient->operands[1] == factors[!i])
            return quotient->operands[0];
    }
    return 0;
}

static void cancel_divisions(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction *instruction = program->instructions.items;
    const struct vsir_instruction *const end = instruction + program->instructions.count;

    if (!program->has_op[VSIR_OP_FDIV])
        return;
    /* A product is newer than its factors. */
    while (instruction < end && instruction->op != VSIR_OP_FDIV)
        ++instruction;
    for (; instruction < end; ++instruction)
    {
        vsir_id dividend, id;

        if (!is_fast(instruction, VSIR_OP_FMUL) && !is_fast(instruction, VSIR_OP_FMA))
            continue;
        if (!(dividend = cancelled_product(program, instruction->operands)))
            continue;
        id = (vsir_id)(instruction - program->instructions.items);
        if (instruction->op == VSIR_OP_FMUL)
            vsir_replace(program, id, dividend);
        else
            vsir_rewrite(program, id, VSIR_OP_FADD, 0, WORDS(dividend, instruction->operands[2]));
    }
}

const struct vsir_pass lower_cancel_division = {.name = "cancel-division", .run = cancel_divisions};
