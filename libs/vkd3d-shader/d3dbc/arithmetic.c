/* The instructions that compute, as Direct3D 9 defines them. */
#include "d3dbc/reader.h"

#define W 3
/* The largest exponent of "lit", in its 8.8 fixed-point format. */
#define MAX_LIT_POWER 127.9961f

static const struct vsir_instruction *definition(const struct d3dbc_reader *r, vsir_id value)
{
    return vsir_get(r->program, value);
}

/* Whether it comes straight from an operation that makes an infinity of zero. */
static bool may_be_infinite(const struct d3dbc_reader *r, vsir_id value)
{
    const struct vsir_instruction *source = definition(r, value);

    if (source->op == VSIR_OP_FNEG)
        source = definition(r, source->operands[0]);
    if (source->op == VSIR_OP_FABS)
        source = definition(r, source->operands[0]);
    return source->op == VSIR_OP_FDIV || source->op == VSIR_OP_RSQ || source->op == VSIR_OP_LOG2;
}

/* "value", or 0 where "factor" is. */
static vsir_id zero_with(struct d3dbc_reader *r, vsir_id value, vsir_id factor)
{
    const struct vsir_instruction *source = definition(r, factor);

    if (source->op == VSIR_OP_CONSTANT)
        return (uint32_t)(source->bits << 1) ? value : r->zero;
    return vsir_build_select(
            &r->b, ssa_build_cached(&r->ssa, VSIR_OP_FOEQ, VSIR_BOOL, 0, factor, r->zero), r->zero, value);
}

/* In Direct3D 9 zero times infinity is zero, and shaders count on it when they normalise, divide or raise to a power.
 */
static ALWAYS_INLINE vsir_id multiply(struct d3dbc_reader *r, vsir_id x, vsir_id y)
{
    const vsir_id left = may_be_infinite(r, x) ? zero_with(r, x, y) : x;
    const vsir_id right = may_be_infinite(r, y) ? zero_with(r, y, x) : y;

    return d3dbc_binary(r, VSIR_OP_FMUL, left, right);
}

static ALWAYS_INLINE vsir_id add(struct d3dbc_reader *r, vsir_id x, vsir_id y)
{
    if (definition(r, y)->op == VSIR_OP_FNEG)
        return d3dbc_binary(r, VSIR_OP_FSUB, x, definition(r, y)->operands[0]);
    if (definition(r, x)->op == VSIR_OP_FNEG)
        return d3dbc_binary(r, VSIR_OP_FSUB, y, definition(r, x)->operands[0]);
    return d3dbc_binary(r, VSIR_OP_FADD, x, y);
}

static vsir_id of_magnitude(struct d3dbc_reader *r, enum vsir_opcode op, vsir_id x)
{
    return d3dbc_unary(r, op, definition(r, x)->op == VSIR_OP_FABS ? x : d3dbc_unary(r, VSIR_OP_FABS, x));
}

static vsir_id power(struct d3dbc_reader *r, vsir_id base, vsir_id exponent)
{
    return d3dbc_unary(r, VSIR_OP_EXP2, multiply(r, of_magnitude(r, VSIR_OP_LOG2, base), exponent));
}

static vsir_id one_if(struct d3dbc_reader *r, enum vsir_opcode comparison, vsir_id x, vsir_id y)
{
    return vsir_build_select(&r->b, d3dbc_test(r, comparison, x, y), r->one, r->zero);
}

vsir_id d3dbc_dot(struct d3dbc_reader *r, const vsir_id *x, const vsir_id *y, uint32_t count)
{
    const vsir_id left = vsir_build_vector(&r->b, x, count);
    const vsir_id right = memcmp(x, y, count * sizeof(*x)) != 0 ? vsir_build_vector(&r->b, y, count) : left;

    return d3dbc_binary(r, VSIR_OP_DOT, left, right);
}

vsir_id d3dbc_compare(struct d3dbc_reader *r, vsir_id x, vsir_id y)
{
    const uint32_t comparison = d3dbc_get(r->instruction->token, D3DBC_OPCODE_CONTROL);

    switch (comparison)
    {
        case D3DBC_GREATER:
            return d3dbc_test(r, VSIR_OP_FOLT, y, x);
        case D3DBC_EQUAL:
            return d3dbc_test(r, VSIR_OP_FOEQ, x, y);
        case D3DBC_GREATER_EQUAL:
            return d3dbc_test(r, VSIR_OP_FOLE, y, x);
        case D3DBC_LESS:
            return d3dbc_test(r, VSIR_OP_FOLT, x, y);
        case D3DBC_NOT_EQUAL:
            return d3dbc_test(r, VSIR_OP_FUNE, x, y);
        case D3DBC_LESS_EQUAL:
            return d3dbc_test(r, VSIR_OP_FOLE, x, y);
        default:
            d3dbc_refuse(r, D3DBC_ERROR_BAD_INSTRUCTION, "Comparison %" PRIu32 " is unknown.", comparison);
    }
}

/* Up to ps_1_3, hardware takes the first choice when "cnd" is co-issued in the colour pipe. */
static bool ignores_condition(const struct d3dbc_reader *r)
{
    return r->instruction->token & D3DBC_COISSUED && d3dbc_has_stages(r) && r->instruction->destination.mask != 1u << W;
}

static ALWAYS_INLINE vsir_id compute(struct d3dbc_reader *r, enum d3dbc_opcode opcode, vsir_id x, vsir_id y, vsir_id z)
{
    switch (opcode)
    {
        case D3DBC_OP_ADD:
            return add(r, x, y);
        case D3DBC_OP_SUB:
            return d3dbc_binary(r, VSIR_OP_FSUB, x, y);
        case D3DBC_OP_MUL:
            return multiply(r, x, y);
        case D3DBC_OP_MAD:
            return add(r, multiply(r, x, y), z);
        case D3DBC_OP_LRP:
            return add(r, multiply(r, x, d3dbc_binary(r, VSIR_OP_FSUB, y, z)), z);
        case D3DBC_OP_MIN:
            return d3dbc_binary(r, VSIR_OP_FMIN, x, y);
        case D3DBC_OP_MAX:
            return d3dbc_binary(r, VSIR_OP_FMAX, x, y);
        case D3DBC_OP_SLT:
            return one_if(r, VSIR_OP_FOLT, x, y);
        case D3DBC_OP_SGE:
            return one_if(r, VSIR_OP_FOLE, y, x);
        case D3DBC_OP_SETP:
            return d3dbc_compare(r, x, y);
        case D3DBC_OP_CMP:
            return vsir_build_select(&r->b, ssa_build_cached(&r->ssa, VSIR_OP_FOLE, VSIR_BOOL, 0, r->zero, x), y, z);
        case D3DBC_OP_CND:
            if (ignores_condition(r))
                return y;
            return vsir_build_select(
                    &r->b, ssa_build_cached(&r->ssa, VSIR_OP_FOLT, VSIR_BOOL, 0, d3dbc_float(r, 0.5f), x), y, z);
        case D3DBC_OP_SGN:
            y = one_if(r, VSIR_OP_FOLT, r->zero, x);
            return d3dbc_binary(r, VSIR_OP_FSUB, y, one_if(r, VSIR_OP_FOLT, x, r->zero));
        case D3DBC_OP_ABS:
            return d3dbc_unary(r, VSIR_OP_FABS, x);
        case D3DBC_OP_FRC:
            return d3dbc_unary(r, VSIR_OP_FRACT, x);
        case D3DBC_OP_DSX:
        case D3DBC_OP_DSY:
            return d3dbc_unary(r, opcode == D3DBC_OP_DSX ? VSIR_OP_DDX_COARSE : VSIR_OP_DDY_COARSE, x);
        default:
            return x;
    }
}

static void translate_componentwise(struct d3dbc_reader *r, uint32_t source_count)
{
    const struct d3dbc_instruction *instruction = r->instruction;
    const uint32_t mask = instruction->destination.mask;
    vsir_id sources[3][4] = {{0}}, results[4] = {0};

    for (uint32_t i = 0; i < source_count; ++i)
        d3dbc_read_source(r, &instruction->sources[i], mask, sources[i]);
    FOR_EACH_COMPONENT (i, mask)
        results[i] = compute(r, instruction->opcode, sources[0][i], sources[1][i], sources[2][i]);
    d3dbc_write(r, results);
}

static vsir_id dot_sources(struct d3dbc_reader *r, uint32_t count)
{
    vsir_id x[4], y[4];

    d3dbc_read_source(r, &r->instruction->sources[0], (1u << count) - 1, x);
    d3dbc_read_source(r, &r->instruction->sources[1], (1u << count) - 1, y);
    return d3dbc_dot(r, x, y, count);
}

static void translate_matrix(struct d3dbc_reader *r, uint32_t columns)
{
    struct d3dbc_operand row = r->instruction->sources[1];
    vsir_id vector[4], values[4], results[4] = {0};

    d3dbc_read_source(r, &r->instruction->sources[0], (1u << columns) - 1, vector);
    FOR_EACH_COMPONENT (i, r->instruction->destination.mask)
    {
        row.index = (uint16_t)(r->instruction->sources[1].index + i);
        d3dbc_read_source(r, &row, (1u << columns) - 1, values);
        results[i] = d3dbc_dot(r, vector, values, columns);
    }
    d3dbc_write(r, results);
}

static void translate_cross_product(struct d3dbc_reader *r)
{
    vsir_id x[4], y[4], results[4] = {0};

    d3dbc_read_source(r, &r->instruction->sources[0], 0x7, x);
    d3dbc_read_source(r, &r->instruction->sources[1], 0x7, y);
    FOR_EACH_COMPONENT (i, r->instruction->destination.mask)
    {
        const vsir_id forwards = multiply(r, x[(i + 1) % 3], y[(i + 2) % 3]);

        results[i] = d3dbc_binary(r, VSIR_OP_FSUB, forwards, multiply(r, x[(i + 2) % 3], y[(i + 1) % 3]));
    }
    d3dbc_write(r, results);
}

/* A zero vector stays zero. */
static void translate_normalise(struct d3dbc_reader *r)
{
    const uint32_t mask = r->instruction->destination.mask;
    vsir_id values[4] = {0}, square, scale;

    d3dbc_read_source(r, &r->instruction->sources[0], mask | 0x7, values);
    square = d3dbc_dot(r, values, values, 3);
    scale = zero_with(r, d3dbc_unary(r, VSIR_OP_RSQ, square), square);
    FOR_EACH_COMPONENT (i, mask)
        values[i] = d3dbc_binary(r, VSIR_OP_FMUL, values[i], scale);
    d3dbc_write(r, values);
}

static void translate_lighting(struct d3dbc_reader *r)
{
    const vsir_id highest = d3dbc_float(r, MAX_LIT_POWER), lowest = d3dbc_float(r, -MAX_LIT_POWER);
    vsir_id in[4], results[4] = {r->one, 0, 0, r->one};

    d3dbc_read_source(r, &r->instruction->sources[0], 0xb, in);

    const vsir_id exponent = vsir_build(&r->b, VSIR_OP_FCLAMP, VSIR_F32, 0, WORDS(in[W], lowest, highest));
    const vsir_id specular = power(r, in[1], exponent);
    const vsir_id is_lit = d3dbc_test(r, VSIR_OP_FOLT, r->zero, d3dbc_binary(r, VSIR_OP_FMIN, in[0], in[1]));

    results[1] = d3dbc_binary(r, VSIR_OP_FMAX, in[0], r->zero);
    results[2] = vsir_build_select(&r->b, is_lit, specular, r->zero);
    d3dbc_write(r, results);
}

static void translate_distance(struct d3dbc_reader *r)
{
    vsir_id x[4], y[4];

    d3dbc_read_source(r, &r->instruction->sources[0], 0x6, x);
    d3dbc_read_source(r, &r->instruction->sources[1], 0xa, y);
    d3dbc_write(r, (vsir_id[]){r->one, multiply(r, x[1], y[1]), x[2], y[W]});
}

static void translate_sine_and_cosine(struct d3dbc_reader *r, vsir_id angle)
{
    vsir_id results[4] = {0};

    results[0] = d3dbc_unary(r, VSIR_OP_COS, angle);
    results[1] = d3dbc_unary(r, VSIR_OP_SIN, angle);
    d3dbc_write(r, results);
}

/* Model 1's "expp" also gives the two parts of the power. */
static void translate_split_exponential(struct d3dbc_reader *r, vsir_id x)
{
    vsir_id results[4] = {0, 0, 0, r->one};

    results[0] = d3dbc_unary(r, VSIR_OP_EXP2, d3dbc_unary(r, VSIR_OP_FLOOR, x));
    results[1] = d3dbc_unary(r, VSIR_OP_FRACT, x);
    results[2] = d3dbc_unary(r, VSIR_OP_EXP2, x);
    d3dbc_write(r, results);
}

/* A scalar source should have one component throughout its swizzle. One that has none gives its w. */
static void translate_scalar(struct d3dbc_reader *r)
{
    const enum d3dbc_opcode opcode = r->instruction->opcode;
    const vsir_id x = d3dbc_read_scalar(r, &r->instruction->sources[0], W);

    if (opcode == D3DBC_OP_RCP)
        d3dbc_write_scalar(r, d3dbc_binary(r, VSIR_OP_FDIV, r->one, x));
    else if (opcode == D3DBC_OP_RSQ)
        d3dbc_write_scalar(r, of_magnitude(r, VSIR_OP_RSQ, x));
    else if (opcode == D3DBC_OP_LOG || opcode == D3DBC_OP_LOGP)
        d3dbc_write_scalar(r, of_magnitude(r, VSIR_OP_LOG2, x));
    else if (opcode == D3DBC_OP_POW)
        d3dbc_write_scalar(r, power(r, x, d3dbc_read_scalar(r, &r->instruction->sources[1], W)));
    else if (opcode == D3DBC_OP_SINCOS)
        translate_sine_and_cosine(r, x);
    else if (opcode == D3DBC_OP_EXPP && d3dbc_is_before(r->shader, 2, 0))
        translate_split_exponential(r, x);
    else
        d3dbc_write_scalar(r, d3dbc_unary(r, VSIR_OP_EXP2, x));
}

static void translate_dot_and_add(struct d3dbc_reader *r)
{
    const vsir_id dot = dot_sources(r, 2);

    d3dbc_write_scalar(r, add(r, dot, d3dbc_read_scalar(r, &r->instruction->sources[2], W)));
}

void d3dbc_translate_arithmetic(struct d3dbc_reader *r)
{
    switch (r->instruction->opcode)
    {
        case D3DBC_OP_RCP:
        case D3DBC_OP_RSQ:
        case D3DBC_OP_EXP:
        case D3DBC_OP_EXPP:
        case D3DBC_OP_LOG:
        case D3DBC_OP_LOGP:
        case D3DBC_OP_POW:
        case D3DBC_OP_SINCOS:
            translate_scalar(r);
            break;
        case D3DBC_OP_DP2ADD:
            translate_dot_and_add(r);
            break;
        case D3DBC_OP_DP3:
            d3dbc_write_scalar(r, dot_sources(r, 3));
            break;
        case D3DBC_OP_DP4:
            d3dbc_write_scalar(r, dot_sources(r, 4));
            break;
        case D3DBC_OP_M4X4:
        case D3DBC_OP_M4X3:
            translate_matrix(r, 4);
            break;
        case D3DBC_OP_M3X4:
        case D3DBC_OP_M3X3:
        case D3DBC_OP_M3X2:
            translate_matrix(r, 3);
            break;
        case D3DBC_OP_CRS:
            translate_cross_product(r);
            break;
        case D3DBC_OP_NRM:
            translate_normalise(r);
            break;
        case D3DBC_OP_LIT:
            translate_lighting(r);
            break;
        case D3DBC_OP_DST:
            translate_distance(r);
            break;
        case D3DBC_OP_SGN:
            translate_componentwise(r, 1);
            break;
        default:
            translate_componentwise(r, r->instruction->source_count);
            break;
    }
}
