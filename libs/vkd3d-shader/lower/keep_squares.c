/* Keeps (a * b) * (a * b) in that order where it is a term under a square root.
 *
 * In sqrt(1 - c * c), games take a cosine c = a * b to be at most 1, and do not clamp. A driver that regroups the
 * square as (a * a) * (b * b) may pass 1, and the root is then NaN. */
#include "lower/support.h"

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
        keep_terms(program, vsir_get(program, vsir_get(program, roots.ids[i])->operands[0]));
}

const struct vsir_pass lower_keep_squares = {.name = "keep-squares", .run = keep_squares};
