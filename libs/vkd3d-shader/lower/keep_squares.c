/* Keeps (a * b) * (a * b) in that order where it is a term under a square root.
 *
 * In sqrt(1 - c * c), games take a cosine c = a * b to be at most 1, and do not clamp. A driver that regroups the
 * square as (a * a) * (b * b) may pass 1, and the root is then NaN. A sum of squares, such as a length, cannot be
 * negative in any order, and is left for the driver to fuse. */
#include "lower/support.h"

#define MAX_SUM_DEPTH 4u

static vsir_id without_sign(const struct vsir_program *program, vsir_id value)
{
    return vsir_get(program, value)->op == VSIR_OP_FNEG ? vsir_get(program, value)->operands[0] : value;
}

/* "term" is a product, or the mad that has one. Gives whether it is such a square. */
static bool keep_factor(const struct vsir_program *program, const struct vsir_instruction *term)
{
    const vsir_id factor = without_sign(program, term->operands[0]);

    if (factor != without_sign(program, term->operands[1]) || vsir_get(program, factor)->op != VSIR_OP_FMUL)
        return false;
    vsir_get(program, factor)->flags |= VSIR_FLAG_IN_ORDER;
    return true;
}

static bool is_sum_of_squares(const struct vsir_program *program, vsir_id id, uint32_t depth)
{
    const struct vsir_instruction *value = vsir_get(program, id);
    const vsir_id *operands = value->operands;

    if (depth > MAX_SUM_DEPTH)
        return false;
    switch (value->op)
    {
        case VSIR_OP_CONSTANT:
            return !(value->bits >> (vsir_type_bits(value->type) - 1));
        case VSIR_OP_FMUL:
            return operands[0] == operands[1];
        case VSIR_OP_FMA:
            return operands[0] == operands[1] && is_sum_of_squares(program, operands[2], depth + 1);
        case VSIR_OP_FADD:
            return is_sum_of_squares(program, operands[0], depth + 1)
                    && is_sum_of_squares(program, operands[1], depth + 1);
        default:
            return false;
    }
}

static void keep_terms(const struct vsir_program *program, const struct vsir_instruction *sum)
{
    if (sum->op == VSIR_OP_FMA)
        keep_factor(program, sum);
    for (uint32_t i = 0; i < 2 && (sum->op == VSIR_OP_FADD || sum->op == VSIR_OP_FSUB); ++i)
    {
        struct vsir_instruction *term = vsir_get(program, without_sign(program, sum->operands[i]));

        if (term->op == VSIR_OP_FMUL && keep_factor(program, term))
            term->flags |= VSIR_FLAG_IN_ORDER;
    }
}

static void keep_squares(struct vsir_job *job)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_SQRT] = true, [VSIR_OP_RSQ] = true};
    const struct vsir_program *program = job->program;
    struct vsir_id_list roots;

    if (!program->has_op[VSIR_OP_SQRT] && !program->has_op[VSIR_OP_RSQ])
        return;
    roots = vsir_find_ops(program, wanted);
    for (uint32_t i = 0; i < roots.count; ++i)
    {
        const vsir_id sum = vsir_get(program, roots.ids[i])->operands[0];

        if (!is_sum_of_squares(program, sum, 0))
            keep_terms(program, vsir_get(program, sum));
    }
}

const struct vsir_pass lower_keep_squares = {.name = "keep-squares", .run = keep_squares};
