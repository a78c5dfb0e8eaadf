/* Turns a / b * b and a * b / b into a, unless either operation is precise. Windows' drivers do, and games count on it:
 * they divide a colour by its alpha, multiply it again, and expect no NaN where alpha is 0. */
#include "lower/same_values.h"
#include "lower/support.h"

/* Gives a, if the first two operands are a / b and b in either order; otherwise 0. */
static vsir_id cancelled_product(const struct vsir_program *program, const vsir_id *factors)
{
    for (uint32_t i = 0; i < 2; ++i)
    {
        const struct vsir_instruction *quotient = vsir_get(program, factors[i]);

        if (quotient->op == VSIR_OP_FDIV && lower_are_same_value(program, quotient->operands[1], factors[!i])
                && !(quotient->flags & VSIR_FLAG_PRECISE))
            return quotient->operands[0];
    }
    return 0;
}

/* Gives a, if the operands are a * b, in either order, and b; otherwise 0. */
static vsir_id cancelled_quotient(const struct vsir_program *program, const vsir_id *operands)
{
    const struct vsir_instruction *product = vsir_get(program, operands[0]);

    if (product->op != VSIR_OP_FMUL || (product->flags & VSIR_FLAG_PRECISE))
        return 0;
    if (lower_are_same_value(program, product->operands[1], operands[1]))
        return product->operands[0];
    return lower_are_same_value(program, product->operands[0], operands[1]) ? product->operands[1] : 0;
}

static void cancel_divisions(struct vsir_job *job)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_FMUL] = true, [VSIR_OP_FMA] = true, [VSIR_OP_FDIV] = true};
    struct vsir_program *program = job->program;
    struct vsir_id_list candidates;

    if (!program->has_op[VSIR_OP_FDIV])
        return;
    candidates = vsir_find_ops(program, wanted);
    for (uint32_t i = 0; i < candidates.count; ++i)
    {
        const vsir_id id = candidates.ids[i];
        const struct vsir_instruction *outer = vsir_get(program, id);
        const vsir_id rest = outer->op == VSIR_OP_FDIV ? cancelled_quotient(program, outer->operands)
                                                       : cancelled_product(program, outer->operands);

        if (!rest || (outer->flags & VSIR_FLAG_PRECISE))
            continue;
        if (outer->op == VSIR_OP_FMA)
            vsir_rewrite(program, id, VSIR_OP_FADD, 0, WORDS(rest, outer->operands[2]));
        else
            vsir_replace(program, id, rest);
    }
}

const struct vsir_pass lower_cancel_division = {.name = "cancel-division", .run = cancel_divisions};
