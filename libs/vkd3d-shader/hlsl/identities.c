/* Simplifies an operation as it is built, where some of its operands are constant. */
#include "hlsl/compiler.h"

#define ONE_FLOAT 0x3f800000u

static bool is_all(struct hlsl_value value, uint32_t word)
{
    if (!hlsl_is_constant(value))
        return false;
    for (uint32_t i = 0; i < value.width; ++i)
    {
        if (hlsl_constant_lane(value, i) != word)
            return false;
    }
    return true;
}

/* Returns the source that the operation yields unchanged, or -1. Each of these is exact. */
static int find_identity(enum hlsl_op op, const struct hlsl_value *sources)
{
    uint32_t neutral = 0;

    switch (op)
    {
        case HLSL_OP_SELECT:
            if (hlsl_same_value(sources[1], sources[2]))
                return 1;
            return is_all(sources[0], ~0u) ? 1 : is_all(sources[0], 0) ? 2 : -1;
        case HLSL_OP_SHL:
        case HLSL_OP_ISHR:
        case HLSL_OP_USHR:
            return is_all(sources[1], 0) ? 0 : -1;
        case HLSL_OP_DIV:
            return is_all(sources[1], ONE_FLOAT) ? 0 : -1;
        case HLSL_OP_MUL:
            neutral = ONE_FLOAT;
            break;
        case HLSL_OP_IMUL:
        case HLSL_OP_AND:
            if (is_all(sources[0], 0) || is_all(sources[1], 0))
                return is_all(sources[1], 0);
            neutral = op == HLSL_OP_AND ? ~0u : 1;
            break;
        case HLSL_OP_OR:
            if (is_all(sources[0], ~0u) || is_all(sources[1], ~0u))
                return is_all(sources[1], ~0u);
            break;
        case HLSL_OP_IADD:
        case HLSL_OP_XOR:
            break;
        default:
            return -1;
    }
    return is_all(sources[1], neutral) ? 0 : is_all(sources[0], neutral) ? 1 : -1;
}

static bool is_zero(struct hlsl_value value)
{
    return is_all(value, 0) || is_all(value, 0x80000000);
}

static bool is_uniform_constant(struct hlsl_value value)
{
    return hlsl_is_constant(value) && is_all(value, hlsl_constant_lane(value, 0));
}

/* "(x >> a & mask) << b" moves a field of bits, which takes one shift. */
static struct hlsl_value move_field(struct hlsl_compiler *c, const struct hlsl_value *x)
{
    const struct hlsl_node *masked = x[0].node, *lowered;
    uint32_t down, up, mask;
    struct hlsl_value whole;

    if (masked->op != HLSL_OP_AND || !is_uniform_constant(x[1]) || !is_uniform_constant(masked->sources[1]))
        return (struct hlsl_value){0};
    lowered = masked->sources[0].node;
    if ((lowered->op != HLSL_OP_ISHR && lowered->op != HLSL_OP_USHR) || !is_uniform_constant(lowered->sources[1]))
        return (struct hlsl_value){0};
    down = hlsl_constant_lane(lowered->sources[1], 0) & 31;
    up = hlsl_constant_lane(x[1], 0) & 31;
    mask = hlsl_constant_lane(masked->sources[1], 0);
    /* The field must not reach the bits that the first shift brings in. */
    if (mask > UINT32_MAX >> down)
        return (struct hlsl_value){0};
    whole = hlsl_swizzle(lowered->sources[0], hlsl_swizzle(masked->sources[0], x[0]));
    whole = up >= down ? OP2(SHL, whole, hlsl_uint(c, up - down)) : OP2(USHR, whole, hlsl_uint(c, down - up));
    return OP2(AND, whole, hlsl_uint(c, mask << up));
}

/* Those on floats lose a NaN or the sign of a zero. Returns a value with no node if none applies. */
static struct hlsl_value refactor(struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *x)
{
    if (op == HLSL_OP_SHL)
        return move_field(c, x);
    if (c->follows_ieee)
        return (struct hlsl_value){0};
    switch (op)
    {
        case HLSL_OP_ADD:
            if (is_zero(x[0]) || is_zero(x[1]))
                return x[is_zero(x[0])];
            break;
        case HLSL_OP_MUL:
        case HLSL_OP_DOT2:
        case HLSL_OP_DOT3:
        case HLSL_OP_DOT4:
            if (is_zero(x[0]) || is_zero(x[1]))
                return hlsl_uint(c, 0);
            break;
        case HLSL_OP_MAD:
            if (is_zero(x[0]) || is_zero(x[1]))
                return x[2];
            if (is_zero(x[2]))
                return OP2(MUL, x[0], x[1]);
            break;
        default:
            break;
    }
    return (struct hlsl_value){0};
}

/* Returns false if nothing is known of the largest value of a scalar. */
static bool find_upper_bound(struct hlsl_value value, bool is_signed, int64_t *bound)
{
    const struct hlsl_node *node = value.node;
    uint32_t limit;

    if (node->op != HLSL_OP_IMIN && node->op != HLSL_OP_UMIN && node->op != HLSL_OP_AND && node->op != HLSL_OP_UREM)
        return false;
    if (hlsl_is_constant(node->sources[1]))
        limit = hlsl_constant_lane(node->sources[1], value.lanes[0]);
    else if (hlsl_is_constant(node->sources[0]) && node->op != HLSL_OP_UREM)
        limit = hlsl_constant_lane(node->sources[0], value.lanes[0]);
    else
        return false;
    if (node->op == HLSL_OP_IMIN)
    {
        *bound = (int32_t)limit;
        return is_signed;
    }
    *bound = node->op == HLSL_OP_UREM ? limit - 1 : limit;
    return !is_signed || *bound <= INT32_MAX;
}

/* "4 < min(n, 4)" is false whatever n is, which ends the unrolling of a loop with such a bound. */
static bool fold_bounded_comparison(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, struct hlsl_value *result)
{
    const bool is_signed = op == HLSL_OP_ILT || op == HLSL_OP_IGE, is_less = op == HLSL_OP_ILT || op == HLSL_OP_ULT;
    const bool is_constant_first = hlsl_is_constant(sources[0]);
    const uint32_t word = hlsl_constant_lane(sources[!is_constant_first], 0);
    const int64_t number = is_signed ? (int64_t)(int32_t)word : (int64_t)word;
    int64_t bound;

    if (!find_upper_bound(sources[is_constant_first], is_signed, &bound)
            || (is_constant_first ? number < bound : number <= bound))
        return false;
    *result = hlsl_uint(c, is_less != is_constant_first ? ~0u : 0);
    return true;
}

/* Likewise for floats. The minimum of a NaN and a number is the number. */
static bool fold_comparison_with_minimum(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, struct hlsl_value *result)
{
    const bool is_less = op == HLSL_OP_LT;
    const struct hlsl_value number = sources[!is_less], least = sources[is_less];
    const struct hlsl_value *limits = least.node->sources;
    struct hlsl_value limit;

    if (least.node->op != HLSL_OP_MIN || !hlsl_is_constant(limits[!hlsl_is_constant(limits[0])]))
        return false;
    limit = hlsl_swizzle(limits[!hlsl_is_constant(limits[0])], least);
    *result = hlsl_uint(c, 0);
    if (is_less)
        return hlsl_constant_lane(hlsl_fold_constants(c, HLSL_OP_GE, HLSL_VALUES(number, limit), 1), 0);
    return hlsl_constant_lane(hlsl_fold_constants(c, HLSL_OP_LT, HLSL_VALUES(limit, number), 1), 0);
}

bool hlsl_fold(struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count,
        uint32_t width, struct hlsl_value *result)
{
    uint32_t constant_count = 0;
    int kept;

    for (uint32_t i = 0; i < count; ++i)
        constant_count += hlsl_is_constant(sources[i]);
    if (!constant_count && op != HLSL_OP_SELECT)
        return false;
    if ((kept = find_identity(op, sources)) >= 0)
        *result = hlsl_lanes(sources[kept], 0, width);
    else if (constant_count == count)
        *result = hlsl_fold_constants(c, op, sources, count, width);
    else if (c->may_refactor && (*result = refactor(c, op, sources)).node)
        *result = hlsl_lanes(*result, 0, width);
    else if (op == HLSL_OP_LT || op == HLSL_OP_GE)
        return width == 1 && fold_comparison_with_minimum(c, op, sources, result);
    else
        return width == 1 && op >= HLSL_OP_ILT && op <= HLSL_OP_UGE && fold_bounded_comparison(c, op, sources, result);
    return true;
}
