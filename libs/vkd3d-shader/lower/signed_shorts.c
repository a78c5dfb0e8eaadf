/* Shifts and divides signed 16-bit integers in 32 bits. RADV 26.2 takes the result of such a shift never to be
 * negative, and its division by a constant has one. */
#include "lower/halves.h"
#include "lower/support.h"

static bool prepare(struct vsir_job *job)
{
    return (job->program->properties.flags & (VSIR_PROGRAM_NATIVE_16_BIT | VSIR_PROGRAM_MINIMUM_PRECISION))
            && !lower_widens_16_bit(job);
}

static vsir_id widened(struct vsir_builder *b, vsir_id value)
{
    if (vsir_is_constant(b->program, value))
        return vsir_u32(b->program, (uint32_t)(int16_t)vsir_get(b->program, value)->bits);
    return vsir_build1(b, VSIR_OP_SCONVERT, VSIR_U32, value);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction narrow = *vsir_get(job->program, id);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id x, y;

    if (narrow.type != VSIR_U16)
        return;
    x = widened(b, narrow.operands[0]);
    y = narrow.op == VSIR_OP_SDIV ? widened(b, narrow.operands[1]) : narrow.operands[1];
    vsir_rewrite(job->program, id, VSIR_OP_UCONVERT, 0, WORDS(vsir_build2(b, narrow.op, VSIR_U32, x, y)));
}

const struct vsir_pass lower_signed_shorts = {
        .name = "signed-shorts", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_SSHR, VSIR_OP_SDIV)};
