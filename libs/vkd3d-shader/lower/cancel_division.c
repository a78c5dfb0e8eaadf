/* Turns a / b * b into a, unless either operation is precise. Windows' drivers do, and games count on it: they divide a
 * colour by its alpha, multiply it again, and expect no NaN where alpha is 0. */
#include "lower/support.h"

/* Gives a, if the first two operands are a / b and b in either order; otherwise 0. */
static vsir_id cancelled_product(const struct vsir_program *program, const vsir_id *factors)
{
    for (uint32_t i = 0; i < 2; ++i)
    {
        const struct vsir_instruction *quotient = vsir_get(program, factors[i]);

        if (quotient->op == VSIR_OP_FDIV && quotient->operands[1] == factors[!i]
                && !(quotient->flags & VSIR_FLAG_PRECISE))
            return quotient->operands[0];
    }
    return 0;
}

static void cancel_divisions(struct vsir_job *job)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_FMUL] = true, [VSIR_OP_FMA] = true};
    struct vsir_program *program = job->program;
    struct vsir_id_list products;

    if (!program->has_op[VSIR_OP_FDIV])
        return;
    products = vsir_find_ops(program, wanted);
    for (uint32_t i = 0; i < products.count; ++i)
    {
        const vsir_id id = products.ids[i];
        const struct vsir_instruction *product = vsir_get(program, id);
        const vsir_id dividend = cancelled_product(program, product->operands);

        if (!dividend || (product->flags & VSIR_FLAG_PRECISE))
            continue;
        if (product->op == VSIR_OP_FMUL)
            vsir_replace(program, id, dividend);
        else
            vsir_rewrite(program, id, VSIR_OP_FADD, 0, WORDS(dividend, product->operands[2]));
    }
}

const struct vsir_pass lower_cancel_division = {.name = "cancel-division", .run = cancel_divisions};
