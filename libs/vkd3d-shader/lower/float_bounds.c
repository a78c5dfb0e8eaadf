#include "lower/float_bounds.h"

#include <math.h>

#define MAX_STEPS 24
/* Of a result's operands. It covers rounding to a half, fused operations and flushed denormals. */
#define RELATIVE_ERROR (1.0 / 256)
#define SMALLEST_FACTOR 0x1p-14
#define HALF_MAX 65504.0
#define FLOAT_LIMIT 1e38
/* Every integer up to these has a float of its own. */
#define HALF_EXACT_LIMIT 0x1p11
#define FLOAT_EXACT_LIMIT 0x1p24
/* Beyond any viewport. */
#define POSITION_LIMIT 0x1p24
/* Beyond any texture, of which Direct3D allows 2^14 texels a side. */
#define TEXTURE_SIZE_LIMIT 0x1p20

struct search
{
    const struct vsir_program *program;
    int32_t steps_left;
    bool has_lossy_conversion;
};

static const struct float_bounds anything = {-INFINITY, INFINITY, true};

static double least(double x, double y)
{
    return x < y ? x : y;
}

static double greatest(double x, double y)
{
    return x > y ? x : y;
}

static double magnitude(struct float_bounds x)
{
    return greatest(-x.low, x.high);
}

static bool may_be_infinite(struct float_bounds x)
{
    return magnitude(x) == INFINITY;
}

static bool may_be_zero(struct float_bounds x)
{
    return x.low < SMALLEST_FACTOR && x.high > -SMALLEST_FACTOR;
}

static struct float_bounds negated(struct float_bounds x)
{
    return (struct float_bounds){-x.high, -x.low, x.may_be_nan};
}

static struct float_bounds either(struct float_bounds x, struct float_bounds y)
{
    return (struct float_bounds){least(x.low, y.low), greatest(x.high, y.high), x.may_be_nan || y.may_be_nan};
}

/* Moves both bounds outwards, but neither across zero: no rounding changes a sign. */
static struct float_bounds loosened(struct float_bounds x, double error)
{
    x.low = x.low >= 0.0 ? greatest(x.low - error, 0.0) : x.low - error;
    x.high = x.high <= 0.0 ? least(x.high + error, 0.0) : x.high + error;
    return x;
}

/* "scale" is the magnitude that errors are relative to. Both bounds stay on their own side of infinity. */
static struct float_bounds rounded(struct float_bounds x, double scale, vsir_type type)
{
    const double limit = type == VSIR_F16 ? HALF_MAX : FLOAT_LIMIT;

    x = loosened(x, scale * RELATIVE_ERROR + SMALLEST_FACTOR);
    x.low = x.low < -limit ? -INFINITY : least(x.low, limit);
    x.high = x.high > limit ? INFINITY : greatest(x.high, -limit);
    return x;
}

static struct float_bounds converted(struct float_bounds x, vsir_type type)
{
    return rounded(x, magnitude(x), type);
}

/* Rounding to a whole number is exact and keeps the order, but a denormal may be taken for 0 first. */
static struct float_bounds whole(struct float_bounds x, enum vsir_opcode op)
{
    x = loosened(x, SMALLEST_FACTOR);
    if (op == VSIR_OP_FLOOR)
        return (struct float_bounds){floor(x.low), floor(x.high), x.may_be_nan};
    if (op == VSIR_OP_CEIL)
        return (struct float_bounds){ceil(x.low), ceil(x.high), x.may_be_nan};
    if (op == VSIR_OP_TRUNC)
        return (struct float_bounds){trunc(x.low), trunc(x.high), x.may_be_nan};
    return (struct float_bounds){ceil(x.low - 0.5), floor(x.high + 0.5), x.may_be_nan};
}

static struct float_bounds sum(struct float_bounds x, struct float_bounds y, vsir_type type)
{
    const bool may_cancel = may_be_infinite(x) && may_be_infinite(y);
    const struct float_bounds exact = {x.low + y.low, x.high + y.high, x.may_be_nan || y.may_be_nan || may_cancel};

    return rounded(exact, magnitude(x) + magnitude(y), type);
}

static double times(double x, double y)
{
    return x == 0.0 || y == 0.0 ? 0.0 : x * y;
}

static struct float_bounds product(struct float_bounds x, struct float_bounds y, vsir_type type)
{
    const double a = times(x.low, y.low), b = times(x.low, y.high), c = times(x.high, y.low), d = times(x.high, y.high);
    const bool makes_nan = (may_be_infinite(x) && may_be_zero(y)) || (may_be_infinite(y) && may_be_zero(x));
    const struct float_bounds exact = {least(least(a, b), least(c, d)), greatest(greatest(a, b), greatest(c, d)),
            x.may_be_nan || y.may_be_nan || makes_nan};

    return converted(exact, type);
}

/* A number is preferred to NaN. */
static struct float_bounds minimum(struct float_bounds x, struct float_bounds y)
{
    struct float_bounds result = {least(x.low, y.low), least(x.high, y.high), x.may_be_nan && y.may_be_nan};

    if (x.may_be_nan)
        result.high = greatest(result.high, y.high);
    if (y.may_be_nan)
        result.high = greatest(result.high, x.high);
    return result;
}

static struct float_bounds maximum(struct float_bounds x, struct float_bounds y)
{
    return negated(minimum(negated(x), negated(y)));
}

static struct float_bounds bounds_of_constant(const struct vsir_instruction *constant)
{
    const uint32_t bits =
            constant->type == VSIR_F16 ? half_to_float_bits((uint16_t)constant->bits) : (uint32_t)constant->bits;
    float value;

    memcpy(&value, &bits, sizeof(value));
    if (constant->type == VSIR_F64 || (bits & 0x7f800000) == 0x7f800000)
        return anything;
    return (struct float_bounds){value, value, false};
}

static bool is_texture_size(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *size = vsir_get(program, id);

    /* The size of a level that does not exist is 0. */
    if (size->op == VSIR_OP_SELECT && size->operands[2] == vsir_find_constant(program, VSIR_U32, 0))
        size = vsir_get(program, size->operands[1]);
    if (size->op == VSIR_OP_EXTRACT)
        size = vsir_get(program, size->operands[0]);
    return size->op == VSIR_OP_IMAGE_SIZE && vsir_resource_is_texture(vsir_resource_of(program, size->operands[0]));
}

/* MAX_STEPS bounds the recursion from here on. */
static struct float_bounds find(struct search *s, vsir_id id);

/* An integer's own instruction often masks or shifts it. */
static double highest_unsigned(struct search *s, vsir_id id)
{
    const struct vsir_instruction *integer = vsir_get(s->program, id);
    const vsir_id last = integer->operand_count ? integer->operands[integer->operand_count - 1] : 0;
    const uint32_t constant = (uint32_t)vsir_get(s->program, last)->bits;

    if (integer->type != VSIR_U32)
        return INFINITY;
    if (is_texture_size(s->program, id))
        return TEXTURE_SIZE_LIMIT;
    /* This one has no guards, so its float is known to fit. */
    if (integer->op == VSIR_OP_FTOU)
        return find(s, last).high;
    if (!vsir_is_constant(s->program, last))
        return INFINITY;
    if (integer->op == VSIR_OP_AND || integer->op == VSIR_OP_UMIN)
        return constant;
    if (integer->op == VSIR_OP_USHR && constant < 32)
        return UINT32_MAX >> constant;
    return integer->op == VSIR_OP_UBFE && constant < 32 ? 1u << constant : INFINITY;
}

static struct float_bounds bounds_of_integer(struct search *s, vsir_id id, bool is_signed)
{
    /* One of minimum precision may come to have 32 bits. */
    const double count = vsir_type_of(s->program, id) == VSIR_U64 ? 0x1p64 : 0x1p32;
    const double high = least(highest_unsigned(s, id), count);

    if (is_signed && high >= count / 2)
        return (struct float_bounds){-count / 2, count / 2, false};
    return (struct float_bounds){0.0, high, false};
}

static bool is_pixel_coordinate(const struct vsir_program *program, uint32_t literal)
{
    return program->stage == VSIR_STAGE_PIXEL && vsir_io_signature(literal) == VSIR_SIGNATURE_INPUT
            && vsir_element_of(program, literal)->sysval == VSIR_SYSVAL_POSITION
            && !vsir_element_of(program, literal)->first_component && vsir_io_column(literal) < 2;
}

static struct float_bounds find(struct search *s, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(s->program, id);
    const vsir_id *operands = instruction->operands;
    const vsir_type type = instruction->type;
    struct float_bounds x;

    if (instruction->op == VSIR_OP_CONSTANT)
        return bounds_of_constant(instruction);
    if (--s->steps_left < 0)
        return anything;
    switch (instruction->op)
    {
        case VSIR_OP_UTOF:
        case VSIR_OP_STOF:
            x = bounds_of_integer(s, operands[0], instruction->op == VSIR_OP_STOF);
            s->has_lossy_conversion |= magnitude(x) > (type == VSIR_F16 ? HALF_EXACT_LIMIT : FLOAT_EXACT_LIMIT);
            return converted(x, type);
        case VSIR_OP_FCONVERT:
            s->has_lossy_conversion |= vsir_type_bits(type) < vsir_type_bits(vsir_type_of(s->program, operands[0]));
            return converted(find(s, operands[0]), type);
        case VSIR_OP_COPY:
            return find(s, operands[0]);
        case VSIR_OP_FNEG:
            return negated(find(s, operands[0]));
        case VSIR_OP_FABS:
            x = find(s, operands[0]);
            return (struct float_bounds){0.0, magnitude(x), x.may_be_nan};
        case VSIR_OP_ROUND_EVEN:
        case VSIR_OP_FLOOR:
        case VSIR_OP_CEIL:
        case VSIR_OP_TRUNC:
            return whole(find(s, operands[0]), instruction->op);
        case VSIR_OP_FRACT:
            x = find(s, operands[0]);
            return (struct float_bounds){0.0, 1.0, x.may_be_nan || may_be_infinite(x)};
        case VSIR_OP_FADD:
            x = find(s, operands[0]);
            return sum(x, find(s, operands[1]), type);
        case VSIR_OP_FSUB:
            x = find(s, operands[0]);
            return sum(x, negated(find(s, operands[1])), type);
        case VSIR_OP_FMUL:
        case VSIR_OP_FMA:
            x = find(s, operands[0]);
            x = product(x, find(s, operands[1]), type);
            return instruction->op == VSIR_OP_FMA ? sum(x, find(s, operands[2]), type) : x;
        case VSIR_OP_FMIN:
            x = find(s, operands[0]);
            return minimum(x, find(s, operands[1]));
        case VSIR_OP_FMAX:
            x = find(s, operands[0]);
            return maximum(x, find(s, operands[1]));
        case VSIR_OP_FCLAMP:
            x = maximum(anything, find(s, operands[1]));
            return minimum(x, find(s, operands[2]));
        case VSIR_OP_SELECT:
            x = find(s, operands[1]);
            return either(x, find(s, operands[2]));
        case VSIR_OP_LOAD_IO:
            if (is_pixel_coordinate(s->program, instruction->literal))
                return (struct float_bounds){0.0, POSITION_LIMIT, false};
            return anything;
        default:
            return anything;
    }
}

struct float_bounds float_bounds_of(const struct vsir_program *program, vsir_id value, bool *has_lossy_conversion)
{
    struct search search = {program, MAX_STEPS, false};
    const struct float_bounds bounds = find(&search, value);

    *has_lossy_conversion = search.has_lossy_conversion;
    return bounds;
}
