/* Spells out the dot products of packed bytes, for a device that has no instruction for them. */
#include "lower/support.h"

static bool prepare(struct vsir_job *job)
{
    return !target_allows(job->target, TARGET_INTEGER_DOT);
}

static vsir_id byte_of(struct vsir_builder *b, enum vsir_opcode extract, vsir_id word, uint32_t byte)
{
    return vsir_build(b, extract, VSIR_U32, 0, WORDS(word, vsir_u32(b->program, byte * 8), vsir_u32(b->program, 8)));
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction dot = *vsir_get(job->program, id);
    const enum vsir_opcode extract = dot.op == VSIR_OP_SDOT_BYTES ? VSIR_OP_SBFE : VSIR_OP_UBFE;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id sum = vsir_u32(job->program, 0);

    for (uint32_t i = 0; i < 4; ++i)
    {
        const vsir_id x = byte_of(b, extract, dot.operands[0], i), y = byte_of(b, extract, dot.operands[1], i);

        sum = vsir_build_u32_op(b, VSIR_OP_IADD, sum, vsir_build2(b, VSIR_OP_IMUL, VSIR_U32, x, y));
    }
    vsir_replace(job->program, id, sum);
}

const struct vsir_pass lower_packed_dots = {.name = "packed-dots",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_SDOT_BYTES, VSIR_OP_UDOT_BYTES)};
