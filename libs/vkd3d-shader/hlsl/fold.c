/* Constant folding, with the results that Direct3D gives at run time. */
#include "hlsl/compiler.h"

#include <math.h>

/* Processors and C libraries differ in the NaN that they make. These are x86's. */
#define FLOAT_NAN 0xffc00000u
#define DOUBLE_NAN_HIGH 0xfff80000u

/* The x87 rounds a double twice, which can change its last bit. */
#ifdef __i386__
#ifdef __clang__
#define ROUNDS_ONCE __attribute__((noinline, target("sse2")))
#else
#define ROUNDS_ONCE __attribute__((noinline, target("sse2,fpmath=sse")))
#endif
#else
#define ROUNDS_ONCE
#endif

ROUNDS_ONCE double hlsl_double_arithmetic(enum hlsl_op op, double x, double y)
{
    return op == HLSL_OP_DADD ? x + y : op == HLSL_OP_DMUL ? x * y : x / y;
}

static float as_float(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof(value));
    return value;
}

static double as_double(struct hlsl_value value)
{
    const uint64_t bits = hlsl_constant_lane(value, 0) | (uint64_t)hlsl_constant_lane(value, 1) << 32;
    double number;

    memcpy(&number, &bits, sizeof(number));
    return number;
}

static uint32_t float_result(float x)
{
    return isnan(x) ? FLOAT_NAN : float_bits(x);
}

static struct hlsl_value double_result(struct hlsl_compiler *c, double x)
{
    return isnan(x) ? hlsl_constant(c, WORDS(0, DOUBLE_NAN_HIGH)) : hlsl_double(c, x);
}

/* C leaves open what fmin() and fmax() do with zeros of both signs, and with a signalling NaN. */
static double lesser(double x, double y)
{
    return isnan(y) || x < y || (x == y && signbit(x)) ? x : y;
}

static double greater(double x, double y)
{
    return -lesser(-x, -y);
}

/* As at run time, a quotient that rounds to a whole number leaves nothing. The assignment drops any extra precision. */
static float remainder_of(float x, float y)
{
    const float quotient = x / y;

    return quotient == truncf(quotient) ? 0.0f : fmodf(x, y);
}

static uint32_t truth(bool value)
{
    return value ? ~0u : 0;
}

static uint32_t to_int(double x)
{
    return isnan(x) ? 0 : (uint32_t)(int32_t)fmin(fmax(x, INT32_MIN), INT32_MAX);
}

static uint32_t to_uint(double x)
{
    return isnan(x) ? 0 : (uint32_t)fmin(fmax(x, 0), UINT32_MAX);
}

/* Rounds towards zero, so nothing finite becomes infinite. */
static uint32_t to_half(uint32_t bits)
{
    const uint32_t sign = bits >> 16 & 0x8000, magnitude = bits & 0x7fffffff;

    if (magnitude >= 0x7f800000)
        return sign | (magnitude > 0x7f800000 ? 0x7fff : 0x7c00);
    if (magnitude < 0x38800000)
        return sign | (uint32_t)(as_float(magnitude) * 0x1p24f);
    return sign | min_u32((magnitude - 0x38000000) >> 13, 0x7bff);
}

static uint32_t from_half(uint32_t bits)
{
    const uint32_t sign = (bits & 0x8000) << 16, magnitude = bits & 0x7fff;

    if (magnitude < 0x400)
        return sign | float_bits((float)magnitude * 0x1p-24f);
    return sign | ((magnitude << 13) + (magnitude >= 0x7c00 ? 0x70000000 : 0x38000000));
}

static uint32_t reverse_bits(uint32_t x)
{
    uint32_t reversed = 0;

    for (unsigned int i = 0; i < 32; ++i)
        reversed |= (x >> i & 1) << (31 - i);
    return reversed;
}

static uint32_t leading_zeros(uint32_t x)
{
    return x ? (uint32_t)__builtin_clz(x) : ~0u;
}

static uint32_t masked_differences(uint32_t reference, uint32_t source, uint32_t sum)
{
    for (; reference; reference >>= 8, source >>= 8)
    {
        const uint32_t a = reference & 0xff, b = source & 0xff;

        if (a)
            sum += max_u32(a, b) - min_u32(a, b);
    }
    return sum;
}

/* clang-format off */
static uint32_t fold_lane(enum hlsl_op op, uint32_t a, uint32_t b, uint32_t d)
{
    const float x = as_float(a), y = as_float(b);
    const int64_t i = (int32_t)a, j = (int32_t)b;

    switch (op)
    {
        case HLSL_OP_SELECT:       return a ? b : d;
        case HLSL_OP_NEG:          return a ^ 0x80000000;
        case HLSL_OP_ABS:          return a & 0x7fffffff;
        case HLSL_OP_SATURATE:     return float_result(x > 0.0f ? fminf(x, 1.0f) : 0.0f);
        case HLSL_OP_ADD:          return float_result(x + y);
        case HLSL_OP_MUL:          return float_result(x * y);
        case HLSL_OP_DIV:          return float_result(x / y);
        case HLSL_OP_REM:          return float_result(remainder_of(x, y));
        case HLSL_OP_MAD:          return float_result(fmaf(x, y, as_float(d)));
        case HLSL_OP_MIN:          return float_result((float)lesser(x, y));
        case HLSL_OP_MAX:          return float_result((float)greater(x, y));
        case HLSL_OP_RCP:          return float_result(1.0f / x);
        case HLSL_OP_RSQ:          return float_result((float)hlsl_double_arithmetic(HLSL_OP_DDIV, 1.0, sqrt((double)x)));
        case HLSL_OP_SQRT:         return float_result(sqrtf(x));
        case HLSL_OP_EXP2:         return float_result((float)exp2((double)x));
        case HLSL_OP_LOG2:         return float_result((float)log2((double)x));
        case HLSL_OP_SIN:          return float_result((float)sin((double)x));
        case HLSL_OP_COS:          return float_result((float)cos((double)x));
        case HLSL_OP_FRACTION:     return float_result(x - floorf(x));
        case HLSL_OP_ROUND:        return float_result(rintf(x));
        case HLSL_OP_FLOOR:        return float_result(floorf(x));
        case HLSL_OP_CEIL:         return float_result(ceilf(x));
        case HLSL_OP_TRUNCATE:     return float_result(truncf(x));
        case HLSL_OP_EQ:           return truth(x == y);
        case HLSL_OP_NE:           return truth(x != y);
        case HLSL_OP_LT:           return truth(x < y);
        case HLSL_OP_GE:           return truth(x >= y);
        case HLSL_OP_FTOI:         return to_int(x);
        case HLSL_OP_FTOU:         return to_uint(x);
        case HLSL_OP_ITOF:         return float_result((float)i);
        case HLSL_OP_UTOF:         return float_result((float)a);
        case HLSL_OP_F32TOF16:     return to_half(a);
        case HLSL_OP_F16TOF32:     return from_half(a);
        case HLSL_OP_INEG:         return 0 - a;
        case HLSL_OP_IADD:         return a + b;
        case HLSL_OP_IMUL:         return a * b;
        case HLSL_OP_IMAD:         return a * b + d;
        case HLSL_OP_IDIV:         return (uint32_t)(i / j);
        case HLSL_OP_IREM:         return (uint32_t)(i % j);
        case HLSL_OP_UDIV:         return a / b;
        case HLSL_OP_UREM:         return a % b;
        case HLSL_OP_IMIN:         return i < j ? a : b;
        case HLSL_OP_IMAX:         return i > j ? a : b;
        case HLSL_OP_UMIN:         return min_u32(a, b);
        case HLSL_OP_UMAX:         return max_u32(a, b);
        case HLSL_OP_IEQ:          return truth(a == b);
        case HLSL_OP_INE:          return truth(a != b);
        case HLSL_OP_ILT:          return truth(i < j);
        case HLSL_OP_IGE:          return truth(i >= j);
        case HLSL_OP_ULT:          return truth(a < b);
        case HLSL_OP_UGE:          return truth(a >= b);
        case HLSL_OP_NOT:          return ~a;
        case HLSL_OP_AND:          return a & b;
        case HLSL_OP_OR:           return a | b;
        case HLSL_OP_XOR:          return a ^ b;
        case HLSL_OP_SHL:          return a << (b & 31);
        case HLSL_OP_ISHR:         return (uint32_t)((uint64_t)i >> (b & 31));
        case HLSL_OP_USHR:         return a >> (b & 31);
        case HLSL_OP_COUNT_BITS:   return (uint32_t)__builtin_popcount(a);
        case HLSL_OP_REVERSE_BITS: return reverse_bits(a);
        case HLSL_OP_FIRST_LOW:    return leading_zeros(reverse_bits(a));
        case HLSL_OP_FIRST_HIGH:   return leading_zeros(a);
        case HLSL_OP_FIRST_SIGNED: return leading_zeros(i < 0 ? ~a : a);
        case HLSL_OP_MSAD:         return masked_differences(a, b, d);
        default:                   return a;
    }
}

static struct hlsl_value fold_double(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count)
{
    const double x = as_double(sources[0]), y = as_double(sources[count > 1]), z = as_double(sources[count - 1]);
    const uint32_t word = hlsl_constant_lane(sources[0], 0);

    switch (op)
    {
        case HLSL_OP_DADD:
        case HLSL_OP_DMUL:
        case HLSL_OP_DDIV: return double_result(c, hlsl_double_arithmetic(op, x, y));
        case HLSL_OP_DFMA: return double_result(c, fma(x, y, z));
        case HLSL_OP_DMIN: return double_result(c, lesser(x, y));
        case HLSL_OP_DMAX: return double_result(c, greater(x, y));
        case HLSL_OP_DEQ:  return hlsl_uint(c, truth(x == y));
        case HLSL_OP_DNE:  return hlsl_uint(c, truth(x != y));
        case HLSL_OP_DLT:  return hlsl_uint(c, truth(x < y));
        case HLSL_OP_DGE:  return hlsl_uint(c, truth(x >= y));
        case HLSL_OP_DTOF: return hlsl_uint(c, float_result((float)x));
        case HLSL_OP_DTOI: return hlsl_uint(c, to_int(x));
        case HLSL_OP_DTOU: return hlsl_uint(c, to_uint(x));
        case HLSL_OP_FTOD: return double_result(c, as_float(word));
        case HLSL_OP_ITOD: return double_result(c, (int32_t)word);
        default:           return double_result(c, word);
    }
}
/* clang-format on */

struct hlsl_value hlsl_fold_constants(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count, uint32_t width)
{
    uint32_t words[4];

    if (hlsl_ops[op].traits & HLSL_TRAIT_DOUBLES)
        return fold_double(c, op, sources, count);
    if (op >= HLSL_OP_DOT2 && op <= HLSL_OP_DOT4)
    {
        float sum = 0.0f;

        for (uint32_t i = 0; i < op - HLSL_OP_DOT2 + 2u; ++i)
        {
            /* A statement of its own, so that no compiler fuses it. */
            const float product =
                    as_float(hlsl_constant_lane(sources[0], i)) * as_float(hlsl_constant_lane(sources[1], i));

            sum += product;
        }
        return hlsl_uint(c, float_result(sum));
    }
    for (uint32_t i = 0; i < width; ++i)
    {
        words[i] = fold_lane(op, hlsl_constant_lane(sources[0], i), hlsl_constant_lane(sources[count > 1], i),
                hlsl_constant_lane(sources[count - 1], i));
    }
    return hlsl_constant(c, words, width);
}
