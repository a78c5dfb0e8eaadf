/* Keeps a driver from changing the result of precise arithmetic, where NoContraction alone does not.
 *
 * Whether SPIR-V's Fma is fused may vary from one use to the next, so a precise one becomes a product and a sum. That
 * of doubles stays, since Direct3D defines it as fused.
 *
 * Without the mode that preserves NaN, infinity and -0, drivers take x * 0 and x - x for 0, and x + 0 for x. There
 * these are computed on the bits of x. */
#include "lower/same_values.h"
#include "lower/support.h"

#define SIGN 0x80000000u
#define INFINITY_BITS 0x7f800000u
#define NAN_BITS 0x7fc00000u

static bool is_zero(const struct vsir_program *program, vsir_id id)
{
    return vsir_is_constant(program, id) && !(vsir_get(program, id)->bits & ~SIGN);
}

static bool is_negation(const struct vsir_program *program, vsir_id id, vsir_id of)
{
    return vsir_get(program, id)->op == VSIR_OP_FNEG
            && lower_are_same_value(program, vsir_get(program, id)->operands[0], of);
}

static bool cancels_itself(const struct vsir_program *program, const struct vsir_instruction *instruction)
{
    const vsir_id x = instruction->operands[0], y = instruction->operands[1];

    if (instruction->op == VSIR_OP_FSUB)
        return lower_are_same_value(program, x, y);
    return instruction->op == VSIR_OP_FADD && (is_negation(program, x, y) || is_negation(program, y, x));
}

static bool invites_folding(const struct vsir_job *job, const struct vsir_instruction *instruction)
{
    const struct vsir_program *program = job->program;

    if (job->target->preserves_special_floats || instruction->type != VSIR_F32)
        return false;
    if (instruction->op != VSIR_OP_FADD && instruction->op != VSIR_OP_FSUB && instruction->op != VSIR_OP_FMUL)
        return false;
    return is_zero(program, instruction->operands[0]) || is_zero(program, instruction->operands[1])
            || cancels_itself(program, instruction);
}

static bool is_splittable(const struct vsir_instruction *instruction)
{
    return instruction->op == VSIR_OP_FMA && instruction->type != VSIR_F64;
}

static bool prepare(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;

    /* A front end splits what is precise by itself. */
    if (job->target->preserves_special_floats)
        return (program->properties.flags & VSIR_PROGRAM_NO_REFACTORING) && program->has_op[VSIR_OP_FMA];
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        if (UNLIKELY(instruction->flags & VSIR_FLAG_PRECISE)
                && (is_splittable(instruction) || invites_folding(job, instruction)))
            return true;
    }
    return false;
}

static vsir_id has_exponent(struct vsir_builder *b, vsir_id bits, uint32_t exponent)
{
    const vsir_id field = vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, INFINITY_BITS);

    return vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, field, vsir_u32(b->program, exponent));
}

static vsir_id nan_unless_finite(struct vsir_builder *b, vsir_id bits, vsir_id result)
{
    const vsir_id is_special = has_exponent(b, bits, INFINITY_BITS);

    return vsir_build_select(b, is_special, vsir_u32(b->program, NAN_BITS), result);
}

/* Two zeros have a negative sum only if both are negative. A denormal counts as zero, unless they are preserved. */
static vsir_id add_zero(struct vsir_builder *b, vsir_id bits, uint32_t zero)
{
    const bool keeps_denormals = b->program->properties.flags & VSIR_PROGRAM_PRESERVE_DENORMS;
    const vsir_id vanishes = keeps_denormals ? vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, bits, vsir_u32(b->program, SIGN))
                                             : has_exponent(b, bits, 0);

    return vsir_build_select(b, vanishes, vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, zero), bits);
}

static void compute_on_bits(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction instruction = *vsir_get(program, id);
    const uint32_t zero_at = is_zero(program, instruction.operands[1]);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id bits = vsir_build_bitcast(b, VSIR_U32, instruction.operands[!zero_at]), result;

    if (cancels_itself(program, &instruction))
    {
        result = nan_unless_finite(b, bits, vsir_u32(program, 0));
    }
    else
    {
        uint32_t zero = (uint32_t)vsir_get(program, instruction.operands[zero_at])->bits;

        if (instruction.op == VSIR_OP_FSUB && zero_at)
            zero ^= SIGN;
        else if (instruction.op == VSIR_OP_FSUB)
            bits = vsir_build_u32_op_constant(b, VSIR_OP_XOR, bits, SIGN);
        if (instruction.op == VSIR_OP_FMUL)
        {
            const vsir_id sign = vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, SIGN);

            result = nan_unless_finite(b, bits, vsir_build_u32_op_constant(b, VSIR_OP_XOR, sign, zero));
        }
        else
        {
            result = add_zero(b, bits, zero);
        }
    }
    vsir_replace(program, id, vsir_build_bitcast(b, VSIR_F32, result));
}

static void protect(struct vsir_job *job, vsir_id id)
{
    if (invites_folding(job, vsir_get(job->program, id)))
        compute_on_bits(job, id);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction instruction = *vsir_get(program, id);

    if (!(instruction.flags & VSIR_FLAG_PRECISE))
        return;
    if (is_splittable(&instruction))
    {
        vsir_id product;

        vsir_rewrite(program, id, VSIR_OP_FMUL, 0, instruction.operands, 2);
        protect(job, id);
        product = vsir_clone(&job->cursor, id);
        vsir_get(program, id)->flags = VSIR_FLAG_PRECISE;
        vsir_rewrite(program, id, VSIR_OP_FADD, 0, WORDS(product, instruction.operands[2]));
    }
    protect(job, id);
}

const struct vsir_pass lower_precise = {.name = "precise",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_FMA, VSIR_OP_FADD, VSIR_OP_FSUB, VSIR_OP_FMUL)};
