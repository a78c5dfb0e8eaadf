/* Rounds floats to halves towards zero. Vulkan may round either way, so a half steps back if its magnitude grew. That
 * also turns overflow into the largest half. A device's rounding mode spares that work, but holds for the whole
 * shader. */
#include "lower/halves.h"
#include "lower/support.h"
#include "vsir/d3d.h"

static vsir_id pack_and_step_back(struct vsir_builder *b, vsir_id low, vsir_id high)
{
    const vsir_id values[2] = {low, high ? high : vsir_constant(b->program, VSIR_F32, 0)};
    vsir_id word = vsir_build1(b, VSIR_OP_PACK_HALVES, VSIR_U32, vsir_build_vector(b, values, 2));
    const vsir_id halves = vsir_build1(b, VSIR_OP_UNPACK_HALVES, F32X2, word), zero = vsir_u32(b->program, 0);

    for (uint32_t i = 0; i < (high ? 2u : 1u); ++i)
    {
        const vsir_id rounded = vsir_build1(b, VSIR_OP_FABS, VSIR_F32, vsir_build_extract(b, halves, i));
        const vsir_id exact = vsir_build1(b, VSIR_OP_FABS, VSIR_F32, values[i]);
        const vsir_id grew = vsir_build2(b, VSIR_OP_FOLT, VSIR_BOOL, exact, rounded);
        const vsir_id step = vsir_u32(b->program, 1u << 16 * i);

        /* For the low half, this form is one subtraction with a borrow on AMD's chips. */
        word = vsir_build2(b, VSIR_OP_ISUB, VSIR_U32, word, vsir_build_select(b, grew, step, zero));
    }
    return word;
}

vsir_id lower_truncated_halves(struct vsir_builder *b, vsir_id low, vsir_id high)
{
    if (low != high)
        return pack_and_step_back(b, low, high);

    const vsir_id half = pack_and_step_back(b, low, 0);

    return vsir_build_u32_op(b, VSIR_OP_OR, vsir_build_u32_op_constant(b, VSIR_OP_SHL, half, 16), half);
}

static vsir_id as_float(struct vsir_builder *b, vsir_id value)
{
    return vsir_type_of(b->program, value) == VSIR_F16 ? vsir_build1(b, VSIR_OP_FCONVERT, VSIR_F32, value) : value;
}

/* Minimum precision that is widened holds more than a half. */
static bool is_true_half(const struct vsir_job *job, vsir_id value)
{
    const bool is_exact = job->program->properties.flags & VSIR_PROGRAM_NATIVE_16_BIT;

    return vsir_type_of(job->program, value) == VSIR_F16 && (is_exact || !lower_widens_16_bit(job));
}

/* The word of two halves. "high" may be 0. */
static vsir_id pack(struct vsir_builder *b, vsir_id low, vsir_id high)
{
    const vsir_id halves[2] = {low, high ? high : vsir_constant(b->program, VSIR_F16, 0)};

    return vsir_build_bitcast(b, VSIR_U32, vsir_build_vector(b, halves, 2));
}

static vsir_id as_half(struct vsir_builder *b, vsir_id value)
{
    return value ? vsir_build1(b, VSIR_OP_FCONVERT, VSIR_F16, value) : 0;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id low = vsir_get(program, id)->operands[0], high = vsir_operand(vsir_get(program, id), 1);

    if (is_true_half(job, low))
    {
        vsir_replace(program, id, pack(b, low, high));
    }
    else if (program->properties.flags & VSIR_PROGRAM_TRUNCATES_HALVES)
    {
        low = as_half(b, low);
        high = as_half(b, high);
        vsir_replace(program, id, pack(b, low, high));
    }
    else
    {
        low = as_float(b, low);
        high = as_float(b, high);
        vsir_replace(program, id, lower_truncated_halves(b, low, high));
    }
}

/* A device may have one mode for both. */
static bool has_halves_or_doubles(const struct vsir_program *program)
{
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const vsir_type type = vsir_type_scalar(vsir_type_of(program, id));

        if (type == VSIR_F16 || type == VSIR_F64)
            return true;
    }
    return false;
}

static bool prepare(struct vsir_job *job)
{
    const struct target *target = job->target;
    struct vsir_program *program = job->program;

    if (!target->can_truncate_halves || !target->native_minimum_precision || !target->preserves_16_bit_denormals)
        return true;
    /* A driver may inline one ray-tracing shader into another, and only one's mode would be left. */
    if (program->has_op[VSIR_OP_TRUNCATE_HALVES] && !vsir_stage_is(program, RAY_STAGES)
            && !has_halves_or_doubles(program))
        program->properties.flags |= VSIR_PROGRAM_TRUNCATES_HALVES;
    return true;
}

const struct vsir_pass lower_truncate_halves = {
        .name = "truncate-halves", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_TRUNCATE_HALVES)};
