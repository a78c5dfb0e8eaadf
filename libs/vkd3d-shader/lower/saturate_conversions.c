/* Gives conversions from floats to integers Direct3D's results: 0 for NaN, and the nearest integer out of range.
 *
 * In SPIR-V, to convert what does not fit is undefined behaviour, even if the result is not used. So the float is
 * clamped, and two selections mend what the clamp gets wrong: NaN, and the largest integer, which a float cannot hold.
 * Each of the three is left out if the float's bounds show it to be needless. The last is also left out if no use can
 * tell the largest integer from those just below it, as a texel's coordinate cannot. */
#include "lower/float_bounds.h"
#include "lower/support.h"

#include <float.h>

/* Far above any texture's size, and far below the integers in question. */
#define MODERATE_LIMIT (1u << 29)

/* How an operation may fail to tell the largest integer from its neighbours. */
enum leniency
{
    LENIENT_NEVER,
    LENIENT_COORDINATES,
    /* These two compare it with a constant. */
    LENIENT_UNSIGNED,
    LENIENT_SIGNED,
};

static const uint8_t leniencies[VSIR_OP_COUNT] = {
        [VSIR_OP_IMAGE_LOAD] = LENIENT_COORDINATES,
        [VSIR_OP_IMAGE_STORE] = LENIENT_COORDINATES,
        [VSIR_OP_IMAGE_ATOMIC] = LENIENT_COORDINATES,
        [VSIR_OP_IEQ] = LENIENT_UNSIGNED,
        [VSIR_OP_INE] = LENIENT_UNSIGNED,
        [VSIR_OP_ULT] = LENIENT_UNSIGNED,
        [VSIR_OP_ULE] = LENIENT_UNSIGNED,
        [VSIR_OP_UMIN] = LENIENT_UNSIGNED,
        [VSIR_OP_SLT] = LENIENT_SIGNED,
        [VSIR_OP_SLE] = LENIENT_SIGNED,
        [VSIR_OP_SMIN] = LENIENT_SIGNED,
};

struct uses
{
    /* By value: how many uses may tell the largest integer from its neighbours. NULL until it is needed. */
    uint32_t *exact;
    uint32_t count;
};

static bool is_moderate(const struct vsir_program *program, vsir_id value, bool may_be_negative)
{
    const struct vsir_instruction *constant = vsir_get(program, value);

    return constant->op == VSIR_OP_CONSTANT && constant->type == VSIR_U32
            && ((uint32_t)constant->bits < MODERATE_LIMIT
                    || (may_be_negative && -(uint32_t)constant->bits < MODERATE_LIMIT));
}

static bool is_signed_conversion(const struct vsir_program *program, vsir_id value)
{
    return vsir_get(program, value)->op == VSIR_OP_FTOS_SAT;
}

/* Discounts a use that takes all unsigned values from 2^30 on alike. The recursion goes from a vector to a sum to a
 * conversion, and no further. */
static void discount(const struct vsir_program *program, uint32_t *exact, vsir_id value)
{
    const struct vsir_instruction *instruction = vsir_get(program, value);

    if (--exact[value])
        return;
    for (uint32_t i = 0; instruction->op == VSIR_OP_CONSTRUCT && i < instruction->operand_count; ++i)
        discount(program, exact, instruction->operands[i]);
    /* An offset would take the largest unsigned integer round to a small one. */
    if (instruction->op == VSIR_OP_IADD && is_signed_conversion(program, instruction->operands[0])
            && is_moderate(program, instruction->operands[1], true))
        discount(program, exact, instruction->operands[0]);
}

static void discount_comparison(
        const struct vsir_program *program, uint32_t *exact, const vsir_id operands[2], bool is_signed)
{
    for (uint32_t i = 0; i < 2; ++i)
    {
        if (is_moderate(program, operands[1 - i], is_signed)
                && (!is_signed || is_signed_conversion(program, operands[i])))
            discount(program, exact, operands[i]);
    }
}

static void discount_operands(const struct vsir_program *program, uint32_t *exact, const struct vsir_instruction *user)
{
    if (leniencies[user->op] != LENIENT_COORDINATES)
        discount_comparison(program, exact, user->operands, leniencies[user->op] == LENIENT_SIGNED);
    else if (vsir_resource_is_texture(vsir_resource_of(program, user->operands[0])))
        discount(program, exact, user->operands[user->op == VSIR_OP_IMAGE_ATOMIC ? 1 : VSIR_IMAGE_COORDINATES]);
}

static void count_uses(const struct vsir_program *program, struct uses *uses)
{
    const struct vsir_instruction *const instructions = program->instructions.items;
    uint32_t *exact = ARENA_NEW(program->arena, uint32_t, program->instructions.count);
    vsir_id *const lenient = ARENA_NEW_UNCLEARED(program->arena, vsir_id, program->instructions.count);
    size_t lenient_count = 0;

    *uses = (struct uses){exact, program->instructions.count};
    for (size_t id = 1, end = program->instructions.count; id < end; ++id)
    {
        const struct vsir_instruction *user = &instructions[id];
        const vsir_id *operands = user->operands;

        lenient[lenient_count] = (vsir_id)id;
        lenient_count += leniencies[user->op] != LENIENT_NEVER;
        for (size_t i = user->operand_count; i; --i)
            ++exact[operands[i - 1]];
    }
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        for (uint32_t block = 0; block < program->functions[i].blocks.count; ++block)
            ++exact[program->functions[i].blocks.items[block].condition];
    }
    for (size_t i = 0; i < lenient_count; ++i)
        discount_operands(program, exact, &instructions[lenient[i]]);
}

static bool is_used_exactly(struct vsir_job *job, vsir_id id)
{
    struct uses *uses = job->state;

    if (!uses->exact)
        count_uses(job->program, uses);
    return vsir_type_of(job->program, id) != VSIR_U32 || id >= uses->count || uses->exact[id];
}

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

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct vsir_instruction conversion = *vsir_get(program, id);
    const bool is_signed = conversion.op == VSIR_OP_FTOS_SAT;
    const enum vsir_opcode convert = is_signed ? VSIR_OP_FTOS : VSIR_OP_FTOU;
    const uint32_t magnitude_bits = vsir_type_bits(conversion.type) - is_signed;
    const double limit = 2.0 * (double)(1ull << (magnitude_bits - 1));
    vsir_id value = conversion.operands[0], result, bound, highest;
    bool follows_rounding;
    const struct float_bounds bounds = float_bounds_of(program, value, &follows_rounding);
    /* The clamp takes NaN to this. */
    const double lowest = is_signed && bounds.low < 0.0 ? -limit : 0.0;
    vsir_type from;

    if (!bounds.may_be_nan && bounds.low >= lowest && bounds.high < limit)
    {
        vsir_get(program, id)->op = (uint16_t)convert;
        program->has_op[convert] = true;
        if (follows_rounding)
            keep_rounding(b, id);
        return;
    }

    /* A half cannot hold the limits. */
    if (vsir_type_of(program, value) == VSIR_F16)
        value = vsir_build1(b, VSIR_OP_FCONVERT, VSIR_F32, value);
    from = vsir_type_of(program, value);
    bound = vsir_float_constant(program, from, limit);
    highest = vsir_constant(program, from, vsir_get(program, bound)->bits - 1);
    result = vsir_build(b, VSIR_OP_FCLAMP, from, 0, WORDS(value, vsir_float_constant(program, from, lowest), highest));
    /* On the float, this stays in the vector unit of AMD's chips even where the value is uniform. */
    if (bounds.may_be_nan && lowest < 0.0)
    {
        const vsir_id is_nan = vsir_build1(b, VSIR_OP_IS_NAN, VSIR_BOOL, value);

        result = vsir_build_select(b, is_nan, vsir_constant(program, from, 0), result);
    }
    result = vsir_build1(b, convert, conversion.type, result);

    /* The float below the limit gives the largest integer only if floats are dense enough there. */
    if (bounds.high >= limit && magnitude_bits > (from == VSIR_F32 ? FLT_MANT_DIG : DBL_MANT_DIG)
            && is_used_exactly(job, id))
    {
        const vsir_id too_large = vsir_build2(b, VSIR_OP_FOLE, VSIR_BOOL, bound, value);
        const vsir_id largest = vsir_constant(program, conversion.type, UINT64_MAX >> (64 - magnitude_bits));

        result = vsir_build_select(b, too_large, largest, result);
    }
    vsir_replace(program, id, result);
}

static bool prepare(struct vsir_job *job)
{
    job->state = ARENA_NEW(job->program->arena, struct uses, 1);
    return true;
}

const struct vsir_pass lower_saturate_conversions = {.name = "saturate-conversions",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_FTOU_SAT, VSIR_OP_FTOS_SAT)};
