/* The intrinsics that treat each component alike. */
#include "hlsl/syntax/syntax.h"

#include <float.h>
#include <stdlib.h>

#define PI 3.14159265358979323846f
#define LOG2_E 1.44269504088896340736f
#define SIGN_BIT 0x80000000u
#define INFINITY_BITS 0x7f800000u

#define F(number) hlsl_float(c, number)
#define U(number) hlsl_uint(c, number)
#define SUBTRACT(x, y) OP2(ADD, x, OP1(NEG, y))

/* Most formulas need neither their base type nor a parameter. */
#define FORMULA(name) \
    static struct hlsl_value name(struct hlsl_compiler *c, const struct hlsl_value *x, \
            __attribute__((unused)) enum hlsl_base base, __attribute__((unused)) uint32_t parameter)

FORMULA(single_op)
{
    return hlsl_op1(c, parameter, x[0]);
}

FORMULA(same_bits)
{
    return hlsl_bitwise(c, x[0]);
}

FORMULA(absolute)
{
    if (base == HLSL_DOUBLE)
        return OP2(AND, x[0], hlsl_constant(c, WORDS(~0u, ~SIGN_BIT)));
    if (base == HLSL_INT)
        return OP2(IMAX, x[0], OP1(INEG, x[0]));
    return base == HLSL_FLOAT ? OP1(ABS, x[0]) : x[0];
}

FORMULA(clamp)
{
    const struct hlsl_value raised[] = {hlsl_apply_operator(c, x, base, HLSL_MAXIMUM), x[2]};

    return hlsl_apply_operator(c, raised, base, HLSL_MINIMUM);
}

FORMULA(saturate)
{
    if (base != HLSL_DOUBLE)
        return OP1(SATURATE, x[0]);
    return OP2(DMIN, OP2(DMAX, x[0], hlsl_double(c, 0.0)), hlsl_double(c, 1.0));
}

FORMULA(multiply_add)
{
    if (base == HLSL_DOUBLE)
        return parameter ? OP3(DFMA, x[0], x[1], x[2]) : OP2(DADD, OP2(DMUL, x[0], x[1]), x[2]);
    return hlsl_compute(c, base == HLSL_FLOAT ? HLSL_OP_MAD : HLSL_OP_IMAD, x, 3);
}

FORMULA(reciprocal)
{
    return base == HLSL_DOUBLE ? OP2(DDIV, hlsl_double(c, 1.0), x[0]) : OP1(RCP, x[0]);
}

FORMULA(sign)
{
    const struct hlsl_value operands[] = {x[0], base == HLSL_DOUBLE ? hlsl_double(c, 0.0) : U(0)};
    /* True is -1. */
    const struct hlsl_value one_if_positive = OP1(INEG, hlsl_apply_operator(c, operands, base, HLSL_GREATER));

    return OP2(IADD, hlsl_apply_operator(c, operands, base, HLSL_LESS), one_if_positive);
}

/* The parameter is the bits of a float. */
FORMULA(scale)
{
    return OP2(MUL, x[0], U(parameter));
}

FORMULA(degrees)
{
    return scale(c, x, base, float_bits(57.295776f));
}

FORMULA(radians)
{
    return scale(c, x, base, float_bits(0.017453292f));
}

FORMULA(exponential)
{
    return OP1(EXP2, OP2(MUL, x[0], F(LOG2_E)));
}

FORMULA(logarithm)
{
    return OP2(MUL, OP1(LOG2, x[0]), F(parameter == 10 ? 0.30102999566398120f : 0.69314718055994531f));
}

struct hlsl_value hlsl_power(struct hlsl_compiler *c, struct hlsl_value x, struct hlsl_value y)
{
    return OP1(EXP2, OP2(MUL, OP1(LOG2, x), y));
}

/* Shaders rely on fxc multiplying out a small literal exponent, which also works for a negative base. */
FORMULA(power)
{
    for (uint32_t exponent = 0; hlsl_is_constant(x[1]) && exponent <= 8; ++exponent)
    {
        struct hlsl_value product, square = x[0];
        bool matches = true;

        for (uint32_t i = 0; i < 4; ++i)
            matches &= hlsl_constant_lane(x[1], i) == float_bits((float)exponent);
        if (!matches)
            continue;
        for (product = F(1.0f); exponent; exponent >>= 1, square = OP2(MUL, square, square))
        {
            if (exponent & 1)
                product = OP2(MUL, product, square);
        }
        return product;
    }
    return hlsl_power(c, x[0], x[1]);
}

FORMULA(load_exponent)
{
    return OP2(MUL, x[0], OP1(EXP2, x[1]));
}

FORMULA(interpolate)
{
    return OP3(MAD, x[2], SUBTRACT(x[1], x[0]), x[0]);
}

FORMULA(step)
{
    return OP2(AND, OP2(GE, x[1], x[0]), F(1.0f));
}

FORMULA(smooth_step)
{
    const struct hlsl_value range = SUBTRACT(x[1], x[0]);
    const struct hlsl_value t = OP1(SATURATE, OP2(DIV, SUBTRACT(x[2], x[0]), range));
    const struct hlsl_value square = OP2(MUL, t, t);

    return OP2(MUL, square, OP3(MAD, t, F(-2.0f), F(3.0f)));
}

FORMULA(float_remainder)
{
    return OP2(REM, x[0], x[1]);
}

FORMULA(tangent)
{
    const struct hlsl_value sine = OP1(SIN, x[0]);

    return OP2(DIV, sine, OP1(COS, x[0]));
}

/* The parameter is 's', 'c' or 't'. */
FORMULA(hyperbolic)
{
    /* The tangent is 1 long before the exponential overflows. */
    const struct hlsl_value limited = parameter == 't' ? OP2(MIN, OP2(MAX, x[0], F(-40.0f)), F(40.0f)) : x[0];
    const struct hlsl_value exponent = OP2(MUL, limited, F(LOG2_E));
    const struct hlsl_value rising = OP1(EXP2, exponent), falling = OP1(EXP2, OP1(NEG, exponent));
    const struct hlsl_value sum = OP2(ADD, rising, falling), difference = SUBTRACT(rising, falling);

    return parameter == 't' ? OP2(DIV, difference, sum) : OP2(MUL, parameter == 's' ? difference : sum, F(0.5f));
}

static struct hlsl_value polynomial(struct hlsl_compiler *c, struct hlsl_value x, const float *terms, size_t count)
{
    struct hlsl_value sum = F(terms[--count]);

    while (count--)
        sum = OP3(MAD, sum, x, F(terms[count]));
    return sum;
}

/* The approximations of the inverse functions have the same error as fxc's, which shaders may have been tuned to. */
FORMULA(arc_cosine)
{
    static const float terms[] = {1.5707288f, -0.2121144f, 0.0742610f, -0.0187293f};
    const struct hlsl_value size = OP1(ABS, x[0]), root = OP1(SQRT, SUBTRACT(F(1.0f), size));
    const struct hlsl_value angle = OP2(MUL, polynomial(c, size, terms, ARRAY_SIZE(terms)), root);
    const struct hlsl_value mirrored = SUBTRACT(F(PI), angle);

    return OP3(SELECT, OP2(LT, x[0], F(0.0f)), mirrored, angle);
}

FORMULA(arc_sine)
{
    return SUBTRACT(F(PI / 2), arc_cosine(c, x, base, 0));
}

/* The parameter is the number of arguments. */
FORMULA(arc_tangent)
{
    static const float terms[] = {0.9998660f, -0.3302995f, 0.1801410f, -0.0851330f, 0.0208351f};
    const struct hlsl_value run = parameter == 2 ? x[1] : F(1.0f), height = OP1(ABS, x[0]), width = OP1(ABS, run);
    const struct hlsl_value smaller = OP2(MIN, height, width), ratio = OP2(DIV, smaller, OP2(MAX, height, width));
    struct hlsl_value angle = OP2(MUL, polynomial(c, OP2(MUL, ratio, ratio), terms, ARRAY_SIZE(terms)), ratio), other;

    other = SUBTRACT(F(PI / 2), angle);
    angle = OP3(SELECT, OP2(LT, width, height), other, angle);
    other = SUBTRACT(F(PI), angle);
    angle = OP3(SELECT, OP2(LT, run, F(0.0f)), other, angle);
    other = OP1(NEG, angle);
    return OP3(SELECT, OP2(LT, x[0], F(0.0f)), other, angle);
}

FORMULA(filter_width)
{
    const struct hlsl_value across = OP1(ABS, OP1(DDX, x[0]));

    return OP2(ADD, across, OP1(ABS, OP1(DDY, x[0])));
}

static struct hlsl_value classify_by_size(struct hlsl_compiler *c, struct hlsl_value size, enum hlsl_operator test)
{
    if (test == HLSL_LESS)
        return OP2(GE, F(FLT_MAX), size);
    if (test == HLSL_GREATER)
        return OP1(NOT, OP2(GE, size, F(0.0f)));
    /* Drivers fold away a comparison with infinity itself. */
    return OP2(GE, OP2(MUL, size, F(0.5f)), F(FLT_MAX));
}

/* The parameter compares the bits of infinity with those of the magnitude, so no driver can optimise it away. */
FORMULA(classify)
{
    struct hlsl_value operands[2];

    if (hlsl_is_d3dbc(c))
        return classify_by_size(c, OP1(ABS, x[0]), parameter);
    operands[0] = OP2(AND, x[0], U(~SIGN_BIT));
    operands[1] = U(INFINITY_BITS);
    return hlsl_apply_operator(c, operands, HLSL_UINT, parameter);
}

/* The instructions count from the top, and the intrinsic from the bottom. */
FORMULA(first_bit_high)
{
    const struct hlsl_value from_top = base == HLSL_INT ? OP1(FIRST_SIGNED, x[0]) : OP1(FIRST_HIGH, x[0]);
    const struct hlsl_value from_bottom = OP2(XOR, from_top, U(31));

    return OP3(SELECT, OP2(IEQ, from_top, U(~0u)), from_top, from_bottom);
}

/* What the arguments are converted to. */
enum domain
{
    /* Their common type, with int for bool. */
    NUMBERS,
    FLOATS,
    FLOATS_OR_DOUBLES,
    DOUBLES,
    INTEGERS,
    /* Any type of 32 bits, unchanged. */
    BITS,
};

#define SAME HLSL_BASE_COUNT

struct elementwise
{
    const char *name;
    hlsl_formula *formula;
    uint8_t argument_count, domain, result, parameter;
};

/* In the order of strcmp(). */
/* clang-format off */
static const struct elementwise intrinsics[] = {
    {"NonUniformResourceIndex", single_op, 1, INTEGERS,     SAME,       HLSL_OP_NON_UNIFORM},
    {"abs",          absolute,            1, NUMBERS,       SAME,       0},
    {"acos",         arc_cosine,          1, FLOATS,        SAME,       0},
    {"asfloat",      same_bits,           1, BITS,          HLSL_FLOAT, 0},
    {"asin",         arc_sine,            1, FLOATS,        SAME,       0},
    {"asint",        same_bits,           1, BITS,          HLSL_INT,   0},
    {"asuint",       same_bits,           1, BITS,          HLSL_UINT,  0},
    {"atan",         arc_tangent,         1, FLOATS,        SAME,       1},
    {"atan2",        arc_tangent,         2, FLOATS,        SAME,       2},
    {"ceil",         single_op,           1, FLOATS,        SAME,       HLSL_OP_CEIL},
    {"clamp",        clamp,               3, NUMBERS,       SAME,       0},
    {"cos",          single_op,           1, FLOATS,        SAME,       HLSL_OP_COS},
    {"cosh",         hyperbolic,          1, FLOATS,        SAME,       'c'},
    {"countbits",    single_op,           1, INTEGERS,      HLSL_UINT,  HLSL_OP_COUNT_BITS},
    {"ddx",          single_op,           1, FLOATS,        SAME,       HLSL_OP_DDX},
    {"ddx_coarse",   single_op,           1, FLOATS,        SAME,       HLSL_OP_DDX_COARSE},
    {"ddx_fine",     single_op,           1, FLOATS,        SAME,       HLSL_OP_DDX_FINE},
    {"ddy",          single_op,           1, FLOATS,        SAME,       HLSL_OP_DDY},
    {"ddy_coarse",   single_op,           1, FLOATS,        SAME,       HLSL_OP_DDY_COARSE},
    {"ddy_fine",     single_op,           1, FLOATS,        SAME,       HLSL_OP_DDY_FINE},
    {"degrees",      degrees,             1, FLOATS,        SAME,       0},
    {"exp",          exponential,         1, FLOATS,        SAME,       0},
    {"exp2",         single_op,           1, FLOATS,        SAME,       HLSL_OP_EXP2},
    {"f16tof32",     single_op,           1, INTEGERS,      HLSL_FLOAT, HLSL_OP_F16TOF32},
    {"f32tof16",     single_op,           1, FLOATS,        HLSL_UINT,  HLSL_OP_F32TOF16},
    {"firstbithigh", first_bit_high,      1, INTEGERS,      SAME,       0},
    {"firstbitlow",  single_op,           1, INTEGERS,      SAME,       HLSL_OP_FIRST_LOW},
    {"floor",        single_op,           1, FLOATS,        SAME,       HLSL_OP_FLOOR},
    {"fma",          multiply_add,        3, DOUBLES,       SAME,       true},
    {"fmod",         float_remainder,     2, FLOATS,        SAME,       0},
    {"frac",         single_op,           1, FLOATS,        SAME,       HLSL_OP_FRACTION},
    {"fwidth",       filter_width,        1, FLOATS,        SAME,       0},
    {"isfinite",     classify,            1, FLOATS,        HLSL_BOOL,  HLSL_LESS},
    {"isinf",        classify,            1, FLOATS,        HLSL_BOOL,  HLSL_EQUAL},
    {"isnan",        classify,            1, FLOATS,        HLSL_BOOL,  HLSL_GREATER},
    {"ldexp",        load_exponent,       2, FLOATS,        SAME,       0},
    {"lerp",         interpolate,         3, FLOATS,        SAME,       0},
    {"log",          logarithm,           1, FLOATS,        SAME,       0},
    {"log10",        logarithm,           1, FLOATS,        SAME,       10},
    {"log2",         single_op,           1, FLOATS,        SAME,       HLSL_OP_LOG2},
    {"mad",          multiply_add,        3, NUMBERS,       SAME,       false},
    {"max",          hlsl_apply_operator, 2, NUMBERS,       SAME,       HLSL_MAXIMUM},
    {"min",          hlsl_apply_operator, 2, NUMBERS,       SAME,       HLSL_MINIMUM},
    {"pow",          power,               2, FLOATS,        SAME,       0},
    {"radians",      radians,             1, FLOATS,        SAME,       0},
    {"rcp",          reciprocal,          1, FLOATS_OR_DOUBLES, SAME,   0},
    {"reversebits",  single_op,           1, INTEGERS,      HLSL_UINT,  HLSL_OP_REVERSE_BITS},
    {"round",        single_op,           1, FLOATS,        SAME,       HLSL_OP_ROUND},
    {"rsqrt",        single_op,           1, FLOATS,        SAME,       HLSL_OP_RSQ},
    {"saturate",     saturate,            1, FLOATS_OR_DOUBLES, SAME,   0},
    {"sign",         sign,                1, NUMBERS,       HLSL_INT,   0},
    {"sin",          single_op,           1, FLOATS,        SAME,       HLSL_OP_SIN},
    {"sinh",         hyperbolic,          1, FLOATS,        SAME,       's'},
    {"smoothstep",   smooth_step,         3, FLOATS,        SAME,       0},
    {"sqrt",         single_op,           1, FLOATS,        SAME,       HLSL_OP_SQRT},
    {"step",         step,                2, FLOATS,        SAME,       0},
    {"tan",          tangent,             1, FLOATS,        SAME,       0},
    {"tanh",         hyperbolic,          1, FLOATS,        SAME,       't'},
    {"trunc",        single_op,           1, FLOATS,        SAME,       HLSL_OP_TRUNCATE},
};
/* clang-format on */

static int compare_name(const void *name, const void *intrinsic)
{
    return strcmp(name, ((const struct elementwise *)intrinsic)->name);
}

const struct hlsl_type *hlsl_common_type(
        struct hlsl_compiler *c, struct hlsl_expression *const *operands, uint32_t count)
{
    const struct hlsl_expression *widest = operands[0];
    uint32_t classes = 0, rows = 4, columns = 4;
    enum hlsl_class class;
    bool is_single = true;

    for (uint32_t i = 0; i < count; ++i)
    {
        const struct hlsl_type *type = operands[i]->type;

        if (!hlsl_check_numeric(c, operands[i]))
            return NULL;
        if (hlsl_common_base(widest, operands[i]) != widest->type->base)
            widest = operands[i];
        classes |= 1u << type->class;
        if (hlsl_is_single(type))
            continue;
        is_single = false;
        rows = min_u32(rows, type->rows);
        columns = min_u32(columns, type->columns);
    }
    if (classes >> HLSL_VECTOR & classes >> HLSL_MATRIX & 1)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "The arguments mix vectors and matrices.");
        return NULL;
    }
    class = classes >> HLSL_MATRIX ? HLSL_MATRIX : classes >> HLSL_VECTOR ? HLSL_VECTOR : HLSL_SCALAR;
    return hlsl_numeric_type(c, class, widest->type->base, is_single ? 1 : rows, is_single ? 1 : columns);
}

static enum hlsl_base base_in_domain(enum hlsl_base base, enum domain domain)
{
    switch (domain)
    {
        case FLOATS:
            return hlsl_machine_base(base) == HLSL_FLOAT ? base : HLSL_FLOAT;
        case FLOATS_OR_DOUBLES:
            return hlsl_is_floating(base) ? base : HLSL_FLOAT;
        case DOUBLES:
            return HLSL_DOUBLE;
        case INTEGERS:
            return hlsl_is_floating(base) || base == HLSL_BOOL ? HLSL_UINT : base;
        default:
            return base == HLSL_BOOL ? HLSL_INT : base;
    }
}

struct hlsl_expression *hlsl_call_elementwise(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments)
{
    const struct elementwise *found = bsearch(name, intrinsics, ARRAY_SIZE(intrinsics), sizeof(*found), compare_name);
    const struct hlsl_type *type;
    enum hlsl_base base;

    /* With three arguments, asuint() splits a double. */
    if (!found || (found->domain == BITS && found->result == HLSL_UINT && arguments->count == 3))
        return NULL;
    if (!hlsl_check_argument_count(c, name, arguments->count, found->argument_count, found->argument_count)
            || !(type = hlsl_common_type(c, arguments->items, arguments->count)))
        return hlsl_error_expression(c);
    if (found->domain == BITS && (type->base == HLSL_BOOL || type->base == HLSL_DOUBLE))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "%s() cannot reinterpret %s.", name, hlsl_type_name(c, type));
        return hlsl_error_expression(c);
    }
    base = base_in_domain(type->base, found->domain);
    return hlsl_map(c, arguments->items, arguments->count, hlsl_with_base(c, type, base),
            found->result == SAME ? base : found->result, found->formula, found->parameter);
}
