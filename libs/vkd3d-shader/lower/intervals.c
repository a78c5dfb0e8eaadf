#include "lower/intervals.h"

static int64_t smaller(int64_t x, int64_t y)
{
    return x < y ? x : y;
}

static int64_t larger(int64_t x, int64_t y)
{
    return x > y ? x : y;
}

static int64_t width(struct interval x)
{
    return x.high - x.low;
}

/* Moves the interval by a multiple of 2^bits, so that it starts at "origin" or less than that much after it. */
static struct interval start_from(struct interval x, int64_t origin, uint32_t bits)
{
    const int64_t low = origin + (int64_t)((uint64_t)(x.low - origin) & ((1ull << bits) - 1));

    return (struct interval){low, low + width(x)};
}

static struct interval wrap(int64_t low, int64_t high, uint32_t bits)
{
    if (high - low >= interval_all(bits).high)
        return interval_all(bits);
    return start_from((struct interval){low, high}, -(1ll << (bits - 1)), bits);
}

struct interval interval_view(struct interval x, uint32_t bits, bool is_signed)
{
    const int64_t lowest = is_signed ? -(1ll << (bits - 1)) : 0, highest = lowest + interval_all(bits).high;

    x = start_from(x, lowest, bits);
    return x.high <= highest ? x : (struct interval){lowest, highest};
}

static struct interval multiply(struct interval x, struct interval y, uint32_t bits)
{
    /* Below this, products and their differences fit. */
    const int64_t limit = 1ll << 30;

    x = wrap(x.low, x.high, bits);
    y = wrap(y.low, y.high, bits);
    if (larger(-x.low, x.high) > limit || larger(-y.low, y.high) > limit)
        return interval_all(bits);

    const int64_t a = x.low * y.low, b = x.low * y.high, c = x.high * y.low, d = x.high * y.high;

    return wrap(smaller(smaller(a, b), smaller(c, d)), larger(larger(a, b), larger(c, d)), bits);
}

static int64_t ones_up_to(int64_t x)
{
    return (int64_t)(UINT64_MAX >> __builtin_clzll((uint64_t)x | 1));
}

/* Setting or flipping bits gives no more than adding them, and sets none above the highest. */
static int64_t highest_of_both(int64_t x, int64_t y)
{
    return smaller(x + y, ones_up_to(x | y));
}

/* More is known if the mask is one number. */
static struct interval common_bits(struct interval x, struct interval mask)
{
    if (width(mask))
        return (struct interval){0, smaller(x.high, mask.high)};
    if (width(x))
        return (struct interval){0, smaller(x.high, ones_up_to(x.high) & mask.low)};
    return (struct interval){x.low & mask.low, x.low & mask.low};
}

static struct interval apply_unsigned(enum vsir_opcode op, struct interval x, struct interval y, uint32_t bits)
{
    switch (op)
    {
        case VSIR_OP_AND:
            return width(y) ? common_bits(y, x) : common_bits(x, y);
        case VSIR_OP_OR:
            return (struct interval){larger(x.low, y.low), highest_of_both(x.high, y.high)};
        case VSIR_OP_XOR:
            return (struct interval){0, highest_of_both(x.high, y.high)};
        case VSIR_OP_UMIN:
            return (struct interval){smaller(x.low, y.low), smaller(x.high, y.high)};
        case VSIR_OP_UMAX:
            return (struct interval){larger(x.low, y.low), larger(x.high, y.high)};
        /* No divisor is zero when it is used, and no count is too large; see vsir/d3d.h. */
        case VSIR_OP_UDIV:
            return (struct interval){x.low / larger(y.high, 1), x.high / larger(y.low, 1)};
        case VSIR_OP_UREM:
            return (struct interval){0, smaller(x.high, larger(y.high, 1) - 1)};
        case VSIR_OP_USHR:
            return y.high < bits ? (struct interval){x.low >> y.high, x.high >> y.low} : interval_all(bits);
        case VSIR_OP_SHL:
            return y.high < bits ? multiply(x, (struct interval){1ll << y.low, 1ll << y.high}, bits)
                                 : interval_all(bits);
        default:
            return interval_all(bits);
    }
}

static struct interval apply_signed(enum vsir_opcode op, struct interval x, struct interval y, uint32_t bits)
{
    if (op == VSIR_OP_SMIN)
        return (struct interval){smaller(x.low, y.low), smaller(x.high, y.high)};
    if (op == VSIR_OP_SMAX)
        return (struct interval){larger(x.low, y.low), larger(x.high, y.high)};
    if (y.low < 0 || (op == VSIR_OP_SSHR && y.high >= bits))
        return interval_all(bits);

    /* Both bring a number nearer to zero. */
    const int64_t for_low = x.low < 0 ? y.low : y.high, for_high = x.high < 0 ? y.high : y.low;

    if (op == VSIR_OP_SSHR)
        return (struct interval){x.low >> for_low, x.high >> for_high};
    return (struct interval){x.low / larger(for_low, 1), x.high / larger(for_high, 1)};
}

struct interval interval_apply(enum vsir_opcode op, struct interval x, struct interval y, uint32_t bits)
{
    switch (op)
    {
        case VSIR_OP_IADD:
            return wrap(x.low + y.low, x.high + y.high, bits);
        case VSIR_OP_ISUB:
            return wrap(x.low - y.high, x.high - y.low, bits);
        case VSIR_OP_IMUL:
            return multiply(x, y, bits);
        case VSIR_OP_SMIN:
        case VSIR_OP_SMAX:
        case VSIR_OP_SSHR:
        case VSIR_OP_SDIV:
            return apply_signed(op, interval_view(x, bits, true), interval_view(y, bits, true), bits);
        default:
            return apply_unsigned(op, interval_view(x, bits, false), interval_view(y, bits, false), bits);
    }
}

struct interval interval_union(struct interval x, struct interval y, uint32_t bits)
{
    x = wrap(x.low, x.high, bits);
    y = wrap(y.low, y.high, bits);
    return wrap(smaller(x.low, y.low), larger(x.high, y.high), bits);
}

bool interval_is_disjoint(struct interval x, struct interval y, uint32_t bits)
{
    x = start_from(x, y.low, bits);
    return x.low > y.high && x.high < y.low + (1ll << bits);
}

/* Only an end of the interval can be taken away. */
static struct interval exclude(struct interval x, int64_t value, uint32_t bits)
{
    const struct interval point = start_from((struct interval){value, value}, x.low, bits);

    if (width(x) && point.low == x.low)
        return (struct interval){x.low + 1, x.high};
    if (width(x) && point.low == x.high)
        return (struct interval){x.low, x.high - 1};
    return x;
}

static struct interval intersect(struct interval x, struct interval y)
{
    return (struct interval){larger(x.low, y.low), smaller(x.high, y.high)};
}

struct interval interval_magnitude(struct interval x, uint32_t bits)
{
    x = interval_view(x, bits, true);
    return (struct interval){larger(0, larger(x.low, -x.high)), larger(-x.low, x.high)};
}

struct interval interval_without_bits(struct interval x, int64_t mask, uint32_t bits)
{
    const int64_t high = interval_view(x, bits, false).high;

    return (struct interval){0, smaller(high, ones_up_to(high) & ~mask)};
}

struct interval interval_narrow_by_mask(struct interval x, int64_t mask, uint32_t bits)
{
    const struct interval numbers = interval_view(x, bits, false);
    const struct interval left = {numbers.low, interval_without_bits(x, mask, bits).high};

    return width(left) >= 0 && width(left) < width(x) ? left : x;
}

struct interval interval_narrow(
        struct interval x, enum vsir_opcode op, struct interval y, bool is_swapped, uint32_t bits)
{
    const bool is_signed = op == VSIR_OP_SLT || op == VSIR_OP_SLE;
    const int64_t gap = op == VSIR_OP_ULT || op == VSIR_OP_SLT, modulus = 1ll << bits;
    struct interval allowed = interval_view(interval_all(bits), bits, is_signed), upper, lower;

    if (op == VSIR_OP_IEQ)
        return width(y) < width(x) ? y : x;
    if (op == VSIR_OP_INE)
        return width(y) ? x : exclude(x, y.low, bits);

    x = start_from(x, allowed.low, bits);
    y = interval_view(y, bits, is_signed);
    if (is_swapped)
        allowed.low = y.low + gap;
    else
        allowed.high = y.high - gap;
    /* If x wraps round, it is in two pieces. With neither left the code cannot run, and any answer is right. */
    upper = intersect(x, allowed);
    lower = intersect((struct interval){x.low - modulus, x.high - modulus}, allowed);
    if (width(lower) < 0)
        return width(upper) < 0 ? x : upper;
    if (width(upper) >= 0)
        lower.high = upper.high;
    return width(lower) <= width(x) ? lower : x;
}
