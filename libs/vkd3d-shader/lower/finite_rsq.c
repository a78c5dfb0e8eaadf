/* For games that normalise a vector of length 0. A reciprocal square root stops at the greatest float, so that the
 * product is 0 rather than NaN. A division by a square root counts as a product with its reciprocal. */
#include "lower/support.h"

#include <float.h>

#define HALF_MAX 65504.0

static vsir_id finite_rsq(struct vsir_builder *b, vsir_type type, vsir_id square)
{
    const vsir_id greatest = vsir_float_constant(b->program, type, type == VSIR_F16 ? HALF_MAX : FLT_MAX);

    return vsir_build2(b, VSIR_OP_FMIN, type, vsir_build1(b, VSIR_OP_RSQ, type, square), greatest);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction instruction = *vsir_get(program, id);
    const struct vsir_instruction *divisor;
    vsir_id reciprocal;

    if (instruction.op == VSIR_OP_RSQ)
    {
        vsir_replace(program, id, finite_rsq(&job->cursor.b, instruction.type, instruction.operands[0]));
        return;
    }
    divisor = vsir_get(program, instruction.operands[1]);
    if (divisor->op != VSIR_OP_SQRT)
        return;
    reciprocal = finite_rsq(&job->cursor.b, instruction.type, divisor->operands[0]);
    vsir_rewrite(program, id, VSIR_OP_FMUL, 0, WORDS(instruction.operands[0], reciprocal));
}

const struct vsir_pass lower_finite_rsq = {
        .name = "finite-rsq", .quirks = QUIRK_FINITE_RSQ, .visit = visit, .ops = VSIR_OPS(VSIR_OP_RSQ, VSIR_OP_FDIV)};
