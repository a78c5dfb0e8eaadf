/* Makes f32tof16(a) | f32tof16(b) << 16 one operation, so that one conversion serves both. Dead code goes afterwards.
 */
#include "passes/passes.h"

/* The first operand, if the instruction has this operation and this constant as its second; otherwise 0. */
static vsir_id operand_beside(const struct vsir_program *program, vsir_id id, enum vsir_opcode op, uint32_t constant)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    if (instruction->op != op || !vsir_is_constant(program, instruction->operands[1]))
        return 0;
    return vsir_get(program, instruction->operands[1])->bits == constant ? instruction->operands[0] : 0;
}

/* The float whose half is in the low bits of the word, with none above; or 0. */
static vsir_id low_float(const struct vsir_program *program, vsir_id word)
{
    const vsir_id unmasked = operand_beside(program, word, VSIR_OP_AND, UINT16_MAX);
    const struct vsir_instruction *half = vsir_get(program, unmasked ? unmasked : word);

    return half->op == VSIR_OP_TRUNCATE_HALVES && !vsir_operand(half, 1) ? half->operands[0] : 0;
}

static vsir_id high_float(const struct vsir_program *program, vsir_id word)
{
    const vsir_id shifted = operand_beside(program, word, VSIR_OP_SHL, 16);

    return low_float(program, shifted ? shifted : operand_beside(program, word, VSIR_OP_IMUL, 1u << 16));
}

static void pair_halves(struct vsir_job *job)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_OR] = true, [VSIR_OP_IADD] = true};
    struct vsir_program *program = job->program;
    struct vsir_id_list sums;

    if (!program->has_op[VSIR_OP_TRUNCATE_HALVES])
        return;
    sums = vsir_find_ops(program, wanted);
    for (uint32_t i = 0; i < sums.count; ++i)
    {
        const vsir_id *operands = vsir_get(program, sums.ids[i])->operands;
        const uint32_t low_place = !low_float(program, operands[0]);
        const vsir_id low = low_float(program, operands[low_place]);
        const vsir_id high = low ? high_float(program, operands[!low_place]) : 0;

        if (high && vsir_type_of(program, high) == vsir_type_of(program, low))
            vsir_rewrite(program, sums.ids[i], VSIR_OP_TRUNCATE_HALVES, 0, WORDS(low, high));
    }
}

const struct vsir_pass vsir_pair_halves_pass = {.name = "pair-halves", .run = pair_halves};
