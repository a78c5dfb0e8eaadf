/* Shortens signed divisions by constants. A dividend that is known not to be negative needs no correction for its sign.
 * And for a power of two, Mesa would multiply by the sign, which is slower than to add a bias before the shift. */
#include "lower/ranges.h"
#include "lower/support.h"

/* A shift rounds down, so a negative dividend first gains one less than the divisor. */
static void divide_by_shift(struct vsir_builder *b, vsir_id id, vsir_id dividend, uint32_t shift)
{
    const vsir_id sign_place = vsir_u32(b->program, 31);
    const vsir_id signs = shift == 1 ? dividend : vsir_build2(b, VSIR_OP_SSHR, VSIR_U32, dividend, sign_place);
    const vsir_id bias = vsir_build_u32_op_constant(b, VSIR_OP_USHR, signs, 32 - shift);
    const vsir_id biased = vsir_build2(b, VSIR_OP_IADD, VSIR_U32, dividend, bias);

    vsir_rewrite(b->program, id, VSIR_OP_SSHR, 0, WORDS(biased, vsir_u32(b->program, shift)));
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const vsir_id dividend = vsir_get(program, id)->operands[0], constant = vsir_get(program, id)->operands[1];

    if (vsir_type_of(program, id) != VSIR_U32 || !vsir_is_constant(program, constant))
        return;

    const uint32_t divisor = (uint32_t)vsir_get(program, constant)->bits;

    if (divisor < 2 || divisor > INT32_MAX)
        return;
    if (interval_view(ranges_anywhere(job->state, dividend), 32, true).low >= 0)
        vsir_rewrite(program, id, VSIR_OP_UDIV, 0, WORDS(dividend, constant));
    else if (!(divisor & (divisor - 1)))
        divide_by_shift(&job->cursor.b, id, dividend, (uint32_t)__builtin_ctz(divisor));
}

static bool prepare(struct vsir_job *job)
{
    if (!job->program->has_op[VSIR_OP_SDIV])
        return false;
    job->state = ranges_create(job, VSIR_FUNCTION_MAIN);
    return true;
}

const struct vsir_pass lower_signed_divisions = {
        .name = "signed-divisions", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_SDIV)};
