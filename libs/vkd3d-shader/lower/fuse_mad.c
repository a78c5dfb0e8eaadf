/* For games that compute one position with "precise" in one shader and without it in another, and need the two to be
 * equal. A precise mad becomes the Fma that any other mad is. */
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction sum = *vsir_get(program, id);

    if (sum.op == VSIR_OP_FADD)
    {
        const struct vsir_instruction *product = vsir_get(program, sum.operands[0]);

        if (!(sum.flags & VSIR_FLAG_MAD) || product->op != VSIR_OP_FMUL)
            return;
        vsir_rewrite(program, id, VSIR_OP_FMA, 0, WORDS(product->operands[0], product->operands[1], sum.operands[1]));
    }
    /* Direct3D's fma of doubles is no mad: it is always fused. */
    if (sum.op == VSIR_OP_FADD || sum.type != VSIR_F64)
        vsir_get(program, id)->flags &= (uint8_t) ~(VSIR_FLAG_PRECISE | VSIR_FLAG_MAD);
}

const struct vsir_pass lower_fuse_mad = {.name = "fuse-mad",
        .quirks = QUIRK_FUSE_PRECISE_MAD,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_FADD, VSIR_OP_FMA)};
