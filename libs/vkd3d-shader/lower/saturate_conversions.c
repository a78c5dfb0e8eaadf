/* Gives conversions from floats to integers Direct3D's results: 0 for NaN, and the nearest integer out of range.
 *
 * In SPIR-V, to convert what does not fit is undefined behaviour, even if the result is not used. So the float is
 * clamped, and what the clamp gets wrong is mended: NaN, and the largest integer, which a float cannot hold. Each of
 * the three is left out if the float's bounds show it to be needless, or if no use of the result can tell. */
#include "lower/float_bounds.h"
#include "lower/support.h"
#include "lower/tolerance.h"

#include <float.h>

/* No f32 lies between the limit of a 32-bit integer and this far from it. */
#define SIGNED_GAP 128
#define UNSIGNED_GAP 256

struct conversion
{
    struct vsir_builder *b;
    struct tolerance *tolerance;
    vsir_id id, value;
    vsir_type from, to;
    bool is_signed;
    /* FTOU or FTOS. */
    enum vsir_opcode op;
    uint32_t magnitude_bits;
    /* One more than the largest integer. */
    double limit;
    struct float_bounds bounds;
};

/* With no clamp between them, a driver may cancel two conversions, and lose the first one's rounding. RADV 26.2 widens
 * a half on its way to a 64-bit integer, and cancels that step too unless it is spelt out. */
static void keep_rounding(struct vsir_builder *b, vsir_id conversion)
{
    vsir_id value = vsir_get(b->program, conversion)->operands[0];

    if (vsir_type_of(b->program, value) == VSIR_F16)
        value = vsir_build1(b, VSIR_OP_FCONVERT, VSIR_F32, value);
    vsir_get(b->program, conversion)->operands[0] = value;
    vsir_get(b->program, conversion)->flags |= VSIR_FLAG_IN_ORDER;
}

static bool is_tolerated(const struct conversion *c, int64_t low, int64_t high)
{
    return c->to == VSIR_U32 && tolerance_covers(c->tolerance, c->id, (struct interval){low, high});
}

static bool needs_negatives(const struct conversion *c)
{
    return c->is_signed && c->bounds.low < 0.0 && !is_tolerated(c, INT32_MIN, 0);
}

static bool needs_smallest(const struct conversion *c)
{
    return c->bounds.low <= -c->limit && !is_tolerated(c, INT32_MIN, INT32_MIN + SIGNED_GAP);
}

/* The float below the limit gives the largest integer only if floats are dense enough there. */
static bool needs_largest(const struct conversion *c)
{
    if (c->bounds.high < c->limit || c->magnitude_bits <= (c->from == VSIR_F32 ? FLT_MANT_DIG : DBL_MANT_DIG))
        return false;
    if (c->is_signed)
        return !is_tolerated(c, INT32_MAX - SIGNED_GAP + 1, INT32_MAX);
    return !is_tolerated(c, UINT32_MAX - UNSIGNED_GAP + 1, UINT32_MAX);
}

/* NaN becomes "lowest". */
static vsir_id clamp(const struct conversion *c, vsir_id value, double lowest)
{
    struct vsir_program *program = c->b->program;
    const vsir_id limit = vsir_float_constant(program, c->from, c->limit);
    const vsir_id highest = vsir_constant(program, c->from, vsir_get(program, limit)->bits - 1);

    return vsir_build(
            c->b, VSIR_OP_FCLAMP, c->from, 0, WORDS(value, vsir_float_constant(program, c->from, lowest), highest));
}

/* The clamp's two ends are 2^31 - 1 apart as bits, or 2^63 - 1, so one subtraction gives both 0 for NaN and the largest
 * integer for what is too large. */
static vsir_id convert_with_one_selection(const struct conversion *c)
{
    struct vsir_builder *b = c->b;
    const vsir_id clamped = clamp(c, c->value, -c->limit);
    const vsir_id converted = vsir_build1(b, c->op, c->to, clamped);
    const vsir_id lowest = vsir_build_bitcast(b, c->to, vsir_get(b->program, clamped)->operands[1]);
    const vsir_id mended = vsir_build2(b, VSIR_OP_ISUB, c->to, vsir_build_bitcast(b, c->to, clamped), lowest);
    const vsir_id limit = vsir_float_constant(b->program, c->from, c->limit);

    return vsir_build_select(b, vsir_build2(b, VSIR_OP_FOLT, VSIR_BOOL, c->value, limit), converted, mended);
}

/* To clamp the magnitude takes NaN to 0, but reaches neither the smallest integer nor the largest. */
static vsir_id convert_magnitude(const struct conversion *c)
{
    struct vsir_builder *b = c->b;
    const vsir_id clamped = clamp(c, vsir_build1(b, VSIR_OP_FABS, c->from, c->value), 0.0);
    const vsir_id magnitude = vsir_build_bitcast(b, VSIR_U32, clamped);
    const vsir_id sign = vsir_build_bitcast(b, VSIR_U32, c->value);
    const vsir_id offset = vsir_u32(b->program, 0), count = vsir_u32(b->program, 31);
    const vsir_id bits = vsir_build(b, VSIR_OP_BFI, VSIR_U32, 0, WORDS(sign, magnitude, offset, count));

    return vsir_build1(b, c->op, c->to, vsir_build_bitcast(b, c->from, bits));
}

static vsir_id mend_nan(const struct conversion *c, vsir_id clamped)
{
    const vsir_id is_nan = vsir_build1(c->b, VSIR_OP_IS_NAN, VSIR_BOOL, c->value);

    return vsir_build_select(c->b, is_nan, vsir_constant(c->b->program, c->from, 0), clamped);
}

static vsir_id mend_largest(const struct conversion *c, vsir_id converted)
{
    const vsir_id limit = vsir_float_constant(c->b->program, c->from, c->limit);
    const vsir_id too_large = vsir_build2(c->b, VSIR_OP_FOLE, VSIR_BOOL, limit, c->value);
    const vsir_id largest = vsir_constant(c->b->program, c->to, UINT64_MAX >> (64 - c->magnitude_bits));

    return vsir_build_select(c->b, too_large, largest, converted);
}

static vsir_id convert_with_guards(const struct conversion *c)
{
    const bool has_negatives = needs_negatives(c), has_largest = needs_largest(c);
    const bool has_nan = has_negatives && c->bounds.may_be_nan;
    const bool has_one_width = vsir_type_bits(c->from) == vsir_type_bits(c->to);
    vsir_id result;

    if (has_nan && has_largest && has_one_width)
        return convert_with_one_selection(c);
    if (has_nan && !has_largest && has_one_width && c->to == VSIR_U32 && !needs_smallest(c))
        return convert_magnitude(c);
    result = clamp(c, c->value, has_negatives ? -c->limit : 0.0);
    if (has_nan)
        result = mend_nan(c, result);
    result = vsir_build1(c->b, c->op, c->to, result);
    return has_largest ? mend_largest(c, result) : result;
}

static void saturate(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct conversion c = {.b = &job->cursor.b, .tolerance = job->state, .id = id};
    bool follows_rounding;

    c.value = vsir_get(program, id)->operands[0];
    c.to = vsir_type_of(program, id);
    c.is_signed = vsir_get(program, id)->op == VSIR_OP_FTOS_SAT;
    c.op = c.is_signed ? VSIR_OP_FTOS : VSIR_OP_FTOU;
    c.magnitude_bits = vsir_type_bits(c.to) - c.is_signed;
    c.limit = 2.0 * (double)(1ull << (c.magnitude_bits - 1));
    c.bounds = float_bounds_of(program, c.value, &follows_rounding);

    if (!c.bounds.may_be_nan && c.bounds.low >= (c.is_signed ? -c.limit : 0.0) && c.bounds.high < c.limit)
    {
        vsir_get(program, id)->op = (uint16_t)c.op;
        program->has_op[c.op] = true;
        if (follows_rounding)
            keep_rounding(c.b, id);
        return;
    }

    /* A half cannot hold the limits. */
    if (vsir_type_of(program, c.value) == VSIR_F16)
        c.value = vsir_build1(c.b, VSIR_OP_FCONVERT, VSIR_F32, c.value);
    c.from = vsir_type_of(program, c.value);
    vsir_replace(program, id, convert_with_guards(&c));
}

/* The back end keeps a driver from making a truncation of a conversion and its inverse, since that may give -0. What
 * fits and is not negative can be spared the two. */
static void shorten_round_trip(struct vsir_builder *b, vsir_id id)
{
    const struct vsir_instruction back = *vsir_get(b->program, id);
    const struct vsir_instruction there = *vsir_get(b->program, back.operands[0]);
    bool follows_rounding;

    if (there.op != (back.op == VSIR_OP_STOF ? VSIR_OP_FTOS : VSIR_OP_FTOU) || there.flags & VSIR_FLAG_IN_ORDER)
        return;
    if (back.type != VSIR_F32 || vsir_type_of(b->program, there.operands[0]) != VSIR_F32)
        return;
    if (float_bounds_of(b->program, there.operands[0], &follows_rounding).low < 0.0)
        return;

    const vsir_id magnitude = vsir_build1(b, VSIR_OP_FABS, VSIR_F32, there.operands[0]);

    vsir_rewrite(b->program, id, VSIR_OP_TRUNC, 0, WORDS(magnitude));
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const enum vsir_opcode op = vsir_get(job->program, id)->op;

    if (op == VSIR_OP_UTOF || op == VSIR_OP_STOF)
        shorten_round_trip(&job->cursor.b, id);
    else
        saturate(job, id);
}

static bool prepare(struct vsir_job *job)
{
    if (!job->program->has_op[VSIR_OP_FTOU_SAT] && !job->program->has_op[VSIR_OP_FTOS_SAT])
        return false;
    job->state = tolerance_create(job);
    return true;
}

const struct vsir_pass lower_saturate_conversions = {.name = "saturate-conversions",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_FTOU_SAT, VSIR_OP_FTOS_SAT, VSIR_OP_UTOF, VSIR_OP_STOF)};
