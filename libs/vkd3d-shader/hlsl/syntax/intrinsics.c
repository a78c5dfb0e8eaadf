/* The intrinsics that mix components, have outputs, or act on the pipeline. */
#include "hlsl/syntax/syntax.h"

#include "dxbc/tpf_format.h"

#include <stdlib.h>

#define F(number) hlsl_float(c, number)
#define U(number) hlsl_uint(c, number)
#define SUBTRACT(x, y) OP2(ADD, x, OP1(NEG, y))

/* "x" are the arguments, and "v" those of them that the table asks for as float vectors. */
#define INTRINSIC(name) \
    static struct hlsl_expression *name(struct hlsl_compiler *c, \
            __attribute__((unused)) struct hlsl_expression *const *x, \
            __attribute__((unused)) const struct hlsl_value *v, __attribute__((unused)) uint32_t parameter)

static struct hlsl_expression *floats(struct hlsl_compiler *c, struct hlsl_value value)
{
    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_FLOAT, value.width), value);
}

static struct hlsl_expression *wrong_type(struct hlsl_compiler *c, const struct hlsl_expression *x, const char *wanted)
{
    hlsl_error(c, HLSL_ERROR_TYPE, "The argument must be %s, not %s.", wanted, hlsl_type_name(c, x->type));
    return hlsl_error_expression(c);
}

static struct hlsl_expression *elementwise(struct hlsl_compiler *c, const char *name, struct hlsl_expression *x)
{
    return hlsl_call_elementwise(c, name, &(struct hlsl_expressions){.items = &x, .count = 1});
}

static struct hlsl_expression *as_floats(struct hlsl_compiler *c, struct hlsl_expression *x)
{
    return hlsl_reshape(c, x, hlsl_with_base(c, x->type, HLSL_FLOAT));
}

static struct hlsl_value dot_floats(struct hlsl_compiler *c, struct hlsl_value a, struct hlsl_value b)
{
    return hlsl_op2(c, a.width == 1 ? HLSL_OP_MUL : HLSL_OP_DOT2 + a.width - 2, a, b);
}

/* "count" components, "step" apart. */
static struct hlsl_value gather_spaced(
        struct hlsl_compiler *c, const struct hlsl_value *first, uint32_t step, uint32_t count)
{
    struct hlsl_value scalars[4];

    for (uint32_t i = 0; i < count; ++i)
        scalars[i] = first[i * step];
    return count == 1 ? *first : hlsl_gather(c, scalars, count);
}

static bool share_node(const struct hlsl_value *first, uint32_t step, uint32_t count)
{
    for (uint32_t i = 1; i < count; ++i)
    {
        if (first[i * step].node != first->node)
            return false;
    }
    return true;
}

/* "sum" has no node at first. */
static struct hlsl_value add_product(
        struct hlsl_compiler *c, enum hlsl_base base, struct hlsl_value sum, struct hlsl_value a, struct hlsl_value b)
{
    if (!sum.node)
        return hlsl_apply_operator(c, (struct hlsl_value[]){a, b}, base, HLSL_MULTIPLY);
    if (base == HLSL_DOUBLE)
        return OP2(DADD, OP2(DMUL, a, b), sum);
    return base == HLSL_FLOAT ? OP3(MAD, a, b, sum) : OP3(IMAD, a, b, sum);
}

/* A matrix as a grid of components, which need not be stored in that order. */
struct grid
{
    const struct hlsl_value *values;
    uint32_t row_step, column_step;
};

static bool is_from_local(const struct hlsl_node *node)
{
    if (node->op == HLSL_OP_NEG)
        node = node->sources[0].node;
    return node->op == HLSL_OP_LOAD && node->address.variable->storage == HLSL_STORAGE_LOCAL;
}

static struct hlsl_value transform_floats(
        struct hlsl_compiler *c, struct grid row, struct grid matrix, uint32_t depth, uint32_t width)
{
    struct hlsl_value sources[17] = {gather_spaced(c, row.values, row.column_step, depth)};

    for (uint32_t i = 0; i < depth * width; ++i)
        sources[1 + i] = matrix.values[i / width * matrix.row_step + i % width * matrix.column_step];
    /* How a local matrix lies is known only once copies have been propagated. */
    if (width > 1 && is_from_local(matrix.values->node))
        return hlsl_value_of(hlsl_emit(c, HLSL_OP_TRANSFORM, width, sources, 1 + depth * width));
    return hlsl_transform(c, sources[0], sources + 1, width);
}

/* Multiplies a row by a matrix. */
static void multiply_row(struct hlsl_compiler *c, enum hlsl_base base, struct grid row, struct grid matrix,
        uint32_t depth, uint32_t width, struct hlsl_value *result, uint32_t result_step)
{
    const uint32_t lanes = base == HLSL_DOUBLE ? 1 : width;

    for (uint32_t j = 0; j < width; j += lanes)
    {
        struct hlsl_value sum =
                base == HLSL_FLOAT ? transform_floats(c, row, matrix, depth, width) : (struct hlsl_value){0};

        for (uint32_t k = 0; base != HLSL_FLOAT && k < depth; ++k)
        {
            const struct hlsl_value *first = matrix.values + k * matrix.row_step + j * matrix.column_step;

            sum = add_product(
                    c, base, sum, gather_spaced(c, first, matrix.column_step, lanes), row.values[k * row.column_step]);
        }
        for (uint32_t lane = 0; lane < lanes; ++lane)
            result[(j + lane) * result_step] = base == HLSL_DOUBLE ? sum : hlsl_origin(hlsl_lane(sum, lane));
    }
}

static enum hlsl_base product_base(struct hlsl_expression *const *x)
{
    return hlsl_common_base(x[0], x[1]) == HLSL_BOOL ? HLSL_INT : hlsl_common_base(x[0], x[1]);
}

INTRINSIC(multiply)
{
    const struct hlsl_type *a = x[0]->type, *b = x[1]->type;
    const uint32_t b_rows = b->class == HLSL_MATRIX ? b->rows : b->columns;
    const uint32_t b_columns = b->class == HLSL_MATRIX ? b->columns : 1, depth = min_u32(a->columns, b_rows);
    const enum hlsl_base base = product_base(x), machine_base = hlsl_machine_base(base);
    const struct hlsl_value *left, *right;
    struct hlsl_value *values;

    if (a->class == HLSL_SCALAR || b->class == HLSL_SCALAR)
        return hlsl_binary(c, HLSL_MULTIPLY, x[0], x[1]);
    left = hlsl_reshape(c, x[0], hlsl_with_base(c, a, base))->values;
    right = hlsl_reshape(c, x[1], hlsl_with_base(c, b, base))->values;
    values = hlsl_new_values(c, a->rows * b_columns);
    if (a->rows > 1 && (b_columns == 1 || !share_node(left, 1, depth)))
    {
        /* Each column of the result is a column of the right operand times the transposed left one. */
        for (uint32_t j = 0; j < b_columns; ++j)
        {
            multiply_row(c, machine_base, (struct grid){right + j, 0, b_columns}, (struct grid){left, 1, a->columns},
                    depth, a->rows, values + j, b_columns);
        }
    }
    else
    {
        for (uint32_t i = 0; i < a->rows; ++i)
        {
            multiply_row(c, machine_base, (struct grid){left + i * a->columns, 0, 1},
                    (struct grid){right, b_columns, 1}, depth, b_columns, values + i * b_columns, 1);
        }
    }
    if (a->class == HLSL_MATRIX && b->class == HLSL_MATRIX)
        return hlsl_new_expression(c, hlsl_numeric_type(c, HLSL_MATRIX, base, a->rows, b_columns), values);
    if (a->class == HLSL_VECTOR && b->class == HLSL_VECTOR)
        return hlsl_new_expression(c, hlsl_scalar_type(c, base), values);
    return hlsl_new_expression(c, hlsl_numeric_type(c, HLSL_VECTOR, base, 1, a->rows * b_columns), values);
}

INTRINSIC(dot)
{
    const struct hlsl_type *type;
    struct hlsl_expression *operands[2];

    if (x[0]->type->class == HLSL_MATRIX || x[1]->type->class == HLSL_MATRIX)
        return wrong_type(c, x[x[0]->type->class != HLSL_MATRIX], "a vector");
    type = hlsl_with_base(c, hlsl_common_type(c, x, 2), product_base(x));
    operands[0] = hlsl_reshape(c, x[0], type);
    operands[1] = hlsl_reshape(c, x[1], type);
    return multiply(c, operands, v, 0);
}

INTRINSIC(transpose)
{
    const struct hlsl_type *type = x[0]->type;
    const struct hlsl_value *from = hlsl_values(c, x[0]);
    struct hlsl_value *values = hlsl_new_values(c, type->size.components);

    if (type->class == HLSL_VECTOR)
        return wrong_type(c, x[0], "a matrix");
    for (uint32_t i = 0; i < type->size.components; ++i)
        values[i] = from[i % type->rows * type->columns + i / type->rows];
    return hlsl_new_expression(c, hlsl_numeric_type(c, type->class, type->base, type->columns, type->rows), values);
}

/* Expands along the first row, over the columns in the mask. */
static struct hlsl_value minor_of(
        struct hlsl_compiler *c, const struct hlsl_value *row, uint32_t step, uint32_t columns)
{
    struct hlsl_value sum = {0};
    bool negate = false;

    if (!(columns & (columns - 1)))
        return row[__builtin_ctz(columns)];
    for (uint32_t left = columns; left; left &= left - 1, negate = !negate)
    {
        const uint32_t column = __builtin_ctz(left);
        const struct hlsl_value minor = minor_of(c, row + step, step, columns & ~(1u << column));

        sum = add_product(c, HLSL_FLOAT, sum, negate ? OP1(NEG, row[column]) : row[column], minor);
    }
    return sum;
}

INTRINSIC(determinant)
{
    const struct hlsl_type *type = x[0]->type;

    if (type->class == HLSL_VECTOR)
        return wrong_type(c, x[0], "a matrix");
    return floats(
            c, minor_of(c, as_floats(c, x[0])->values, type->columns, (1u << min_u32(type->rows, type->columns)) - 1));
}

static struct hlsl_value reduce(struct hlsl_compiler *c, struct hlsl_expression *x, enum hlsl_op op)
{
    const struct hlsl_value *values = hlsl_reshape(c, x, hlsl_with_base(c, x->type, HLSL_BOOL))->values;
    struct hlsl_value result = values[0];

    for (uint32_t i = 1; i < x->type->size.components; ++i)
        result = hlsl_op2(c, op, result, values[i]);
    return result;
}

INTRINSIC(all_or_any)
{
    return hlsl_wrap(c, hlsl_scalar_type(c, HLSL_BOOL), reduce(c, x[0], parameter));
}

INTRINSIC(clip)
{
    hlsl_discard(c, reduce(c, hlsl_binary(c, HLSL_LESS, x[0], hlsl_literal(c, HLSL_FLOAT, 0.0)), HLSL_OP_OR));
    return hlsl_void_expression(c);
}

static struct hlsl_expression *length_of(struct hlsl_compiler *c, struct hlsl_value vector)
{
    return floats(c, vector.width == 1 ? OP1(ABS, vector) : OP1(SQRT, dot_floats(c, vector, vector)));
}

INTRINSIC(length)
{
    return length_of(c, v[0]);
}

INTRINSIC(distance)
{
    return length_of(c, SUBTRACT(v[0], v[1]));
}

INTRINSIC(normalize)
{
    return floats(c, OP2(MUL, v[0], OP1(RSQ, dot_floats(c, v[0], v[0]))));
}

static struct hlsl_value rotate(struct hlsl_value vector, uint8_t by)
{
    return hlsl_swizzle(
            vector, (struct hlsl_value){.lanes = {by, (by + 1) % 3, (by + 2) % 3, (by + 2) % 3}, .width = 3});
}

INTRINSIC(cross)
{
    const struct hlsl_value a = hlsl_vector(c, x[0], HLSL_FLOAT, 3), b = hlsl_vector(c, x[1], HLSL_FLOAT, 3);

    return floats(c, OP3(MAD, rotate(a, 1), rotate(b, 2), OP1(NEG, OP2(MUL, rotate(a, 2), rotate(b, 1)))));
}

INTRINSIC(reflect)
{
    const struct hlsl_value cosine = dot_floats(c, v[0], v[1]);

    return floats(c, OP3(MAD, v[1], OP1(NEG, OP2(ADD, cosine, cosine)), v[0]));
}

INTRINSIC(refract)
{
    struct hlsl_value ratio, cosine, k, along;

    if (x[2]->type->class == HLSL_MATRIX)
        return wrong_type(c, x[2], "a scalar");
    ratio = as_floats(c, x[2])->values[0];
    cosine = dot_floats(c, v[0], v[1]);
    k = OP3(MAD, OP1(NEG, cosine), cosine, F(1.0f));
    k = OP3(MAD, OP1(NEG, OP2(MUL, ratio, ratio)), k, F(1.0f));
    along = OP2(MUL, OP3(MAD, ratio, cosine, OP1(SQRT, k)), v[1]);
    along = OP3(MAD, ratio, v[0], OP1(NEG, along));
    return floats(c, OP2(AND, along, OP2(GE, k, F(0.0f))));
}

INTRINSIC(face_forward)
{
    const struct hlsl_value reversed = OP1(NEG, v[0]);

    return floats(c, OP3(SELECT, OP2(LT, dot_floats(c, v[1], v[2]), F(0.0f)), v[0], reversed));
}

INTRINSIC(distance_vector)
{
    struct hlsl_value a[2];

    for (unsigned int i = 0; i < 2; ++i)
    {
        if (x[i]->type->class != HLSL_SCALAR && (x[i]->type->class != HLSL_VECTOR || x[i]->type->columns != 4))
            return wrong_type(c, x[i], "a scalar or a vector of four");
        a[i] = hlsl_vector(c, x[i], HLSL_FLOAT, 4);
    }
    return floats(c,
            hlsl_gather(c,
                    HLSL_VALUES(F(1.0f), OP2(MUL, hlsl_lane(a[0], 1), hlsl_lane(a[1], 1)), hlsl_lane(a[0], 2),
                            hlsl_lane(a[1], 3))));
}

INTRINSIC(lighting)
{
    struct hlsl_value a[3], is_lit, diffuse, specular;

    for (unsigned int i = 0; i < 3; ++i)
    {
        if (!hlsl_is_single(x[i]->type))
            return wrong_type(c, x[i], "a scalar");
        a[i] = hlsl_vector(c, x[i], HLSL_FLOAT, 1);
    }
    diffuse = OP2(MAX, a[0], F(0.0f));
    is_lit = OP2(GE, OP2(MIN, a[0], a[1]), F(0.0f));
    specular = OP2(AND, hlsl_power(c, a[1], a[2]), is_lit);
    return floats(c, hlsl_gather(c, HLSL_VALUES(F(1.0f), diffuse, specular, F(1.0f))));
}

INTRINSIC(colour_to_bytes)
{
    const struct hlsl_value blue_first = {.lanes = {2, 1, 0, 3}, .width = 4};
    const struct hlsl_value colour = hlsl_swizzle(hlsl_vector(c, x[0], HLSL_FLOAT, 4), blue_first);

    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_INT, 4), OP1(FTOI, OP2(MUL, colour, F(255.001953f))));
}

INTRINSIC(sine_and_cosine)
{
    struct hlsl_expression *sine = elementwise(c, "sin", x[0]), *cosine = elementwise(c, "cos", x[0]);

    hlsl_assign(c, HLSL_ASSIGN, x[1], sine);
    hlsl_assign(c, HLSL_ASSIGN, x[2], cosine);
    return hlsl_void_expression(c);
}

INTRINSIC(split_whole_part)
{
    struct hlsl_expression *whole = elementwise(c, "trunc", x[0]);
    struct hlsl_expression *fraction = hlsl_binary(c, HLSL_SUBTRACT, as_floats(c, x[0]), whole);

    hlsl_assign(c, HLSL_ASSIGN, x[1], whole);
    return fraction;
}

/* The parameter picks the exponent over the mantissa. */
static struct hlsl_value float_part(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t parameter)
{
    const struct hlsl_value is_nonzero = OP2(NE, x[0], F(0.0f));

    (void)base;
    if (hlsl_is_d3dbc(c) && !hlsl_is_constant(x[0]))
    {
        const struct hlsl_value exponent = OP2(ADD, OP1(FLOOR, OP1(LOG2, OP1(ABS, x[0]))), F(1.0f));
        const struct hlsl_value safe = OP3(SELECT, is_nonzero, exponent, F(0.0f));

        return parameter ? safe : OP2(MUL, x[0], OP1(EXP2, OP1(NEG, safe)));
    }
    if (!parameter)
        return OP2(AND, OP2(OR, OP2(AND, x[0], U(0x807fffff)), F(0.5f)), is_nonzero);
    return OP1(ITOF, OP2(AND, OP2(IADD, OP2(USHR, OP2(AND, x[0], U(0x7f800000)), U(23)), U(-126)), is_nonzero));
}

INTRINSIC(split_exponent)
{
    const struct hlsl_type *type = hlsl_with_base(c, x[0]->type, HLSL_FLOAT);
    struct hlsl_expression *mantissa = hlsl_map(c, x, 1, type, HLSL_FLOAT, float_part, false);

    hlsl_assign(c, HLSL_ASSIGN, x[1], hlsl_map(c, x, 1, type, HLSL_FLOAT, float_part, true));
    return mantissa;
}

static struct hlsl_value join_halves(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t parameter)
{
    (void)base;
    (void)parameter;
    return hlsl_gather(c, x, 2);
}

static struct hlsl_value take_half(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t parameter)
{
    (void)c;
    (void)base;
    return hlsl_lane(x[0], parameter);
}

INTRINSIC(join_double)
{
    const struct hlsl_type *type = hlsl_common_type(c, x, 2);

    if (!type)
        return hlsl_error_expression(c);
    return hlsl_map(c, x, 2, hlsl_with_base(c, type, HLSL_UINT), HLSL_DOUBLE, join_halves, 0);
}

INTRINSIC(split_double)
{
    const struct hlsl_type *type = hlsl_with_base(c, x[0]->type, HLSL_DOUBLE);

    for (uint32_t half = 0; half < 2; ++half)
        hlsl_assign(c, HLSL_ASSIGN, x[1 + half], hlsl_map(c, x, 1, type, HLSL_UINT, take_half, half));
    return hlsl_void_expression(c);
}

INTRINSIC(masked_differences)
{
    const struct hlsl_value reference = hlsl_vector(c, x[0], HLSL_UINT, 1), source = hlsl_vector(c, x[1], HLSL_UINT, 2);
    const struct hlsl_value sums = hlsl_vector(c, x[2], HLSL_UINT, 4);
    const struct hlsl_value low = OP2(USHR, hlsl_lane(source, 0), hlsl_constant(c, WORDS(0, 8, 16, 24)));
    const struct hlsl_value high = OP2(IMUL, hlsl_lane(source, 1), hlsl_constant(c, WORDS(0, 1u << 24, 1u << 16, 256)));

    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_UINT, 4), OP3(MSAD, reference, OP2(OR, low, high), sums));
}

/* One component at a time, since they need not all come from the same input. */
INTRINSIC(evaluate_attribute)
{
    const struct hlsl_expression *inputs = as_floats(c, x[0]);
    struct hlsl_value *values = hlsl_new_values(c, inputs->type->size.components), sources[2];

    if (parameter != HLSL_OP_AT_CENTROID)
        sources[1] = hlsl_vector(c, x[1], HLSL_INT, parameter == HLSL_OP_AT_OFFSET ? 2 : 1);
    for (uint32_t i = 0; i < inputs->type->size.components; ++i)
    {
        sources[0] = inputs->values[i];
        values[i] = hlsl_is_constant(sources[0])
                ? sources[0]
                : hlsl_compute(c, parameter, sources, parameter == HLSL_OP_AT_CENTROID ? 1 : 2);
    }
    return hlsl_new_expression(c, inputs->type, values);
}

INTRINSIC(is_mapped)
{
    const struct hlsl_value status = hlsl_vector(c, x[0], HLSL_UINT, 1);

    return hlsl_wrap(c, hlsl_scalar_type(c, HLSL_BOOL), OP1(IS_MAPPED, status));
}

/* Each pair of components is one number, low word first. */
INTRINSIC(add_pairs)
{
    const uint32_t width = x[0]->type->size.components > 2 ? 4 : 2;
    const struct hlsl_value a = hlsl_vector(c, x[0], HLSL_UINT, width),
                            sum = OP2(IADD, a, hlsl_vector(c, x[1], HLSL_UINT, width));
    const struct hlsl_value carries =
            hlsl_swizzle(OP2(ULT, sum, a), (struct hlsl_value){.lanes = {0, 0, width - 2, width - 2}, .width = width});

    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_UINT, width),
            OP2(IADD, sum, OP2(AND, carries, hlsl_constant(c, (const uint32_t[]){0, 1, 0, 1}, width))));
}

INTRINSIC(target_samples)
{
    return hlsl_wrap(c, hlsl_numeric_type(c, HLSL_VECTOR, HLSL_UINT, 1, 1),
            hlsl_value_of(hlsl_emit(c, HLSL_OP_TARGET_SAMPLES, 1, NULL, 0)));
}

INTRINSIC(target_sample_position)
{
    const struct hlsl_value index = hlsl_vector(c, x[0], HLSL_INT, 1);

    return floats(c, hlsl_value_of(hlsl_emit(c, HLSL_OP_TARGET_SAMPLE_POSITION, 2, &index, 1)));
}

INTRINSIC(barrier)
{
    hlsl_emit(c, HLSL_OP_BARRIER, 0, NULL, 0)->immediate = parameter;
    return hlsl_void_expression(c);
}

INTRINSIC(noise)
{
    return floats(c, hlsl_value_of(hlsl_emit(c, HLSL_OP_UNAVAILABLE, 1, NULL, 0)));
}

struct intrinsic
{
    const char *name;
    struct hlsl_expression *(*function)(
            struct hlsl_compiler *c, struct hlsl_expression *const *x, const struct hlsl_value *v, uint32_t parameter);
    /* The first "vector_count" arguments become float vectors of one width. */
    uint8_t argument_count, vector_count;
    uint16_t parameter;
};

#define ALL_MEMORY (TPF_SYNC_UAV_GLOBAL | TPF_SYNC_GROUP_SHARED)

/* In the order of strcmp(). */
/* clang-format off */
static const struct intrinsic intrinsics[] = {
    {"AddUint64",                        add_pairs,              2, 0, 0},
    {"AllMemoryBarrier",                 barrier,                0, 0, ALL_MEMORY},
    {"AllMemoryBarrierWithGroupSync",    barrier,                0, 0, ALL_MEMORY | TPF_SYNC_THREADS},
    {"CheckAccessFullyMapped",           is_mapped,              1, 0, 0},
    {"D3DCOLORtoUBYTE4",                 colour_to_bytes,        1, 0, 0},
    {"DeviceMemoryBarrier",              barrier,                0, 0, TPF_SYNC_UAV_GLOBAL},
    {"DeviceMemoryBarrierWithGroupSync", barrier,                0, 0, TPF_SYNC_UAV_GLOBAL | TPF_SYNC_THREADS},
    {"EvaluateAttributeAtSample",        evaluate_attribute,     2, 0, HLSL_OP_AT_SAMPLE},
    {"EvaluateAttributeCentroid",        evaluate_attribute,     1, 0, HLSL_OP_AT_CENTROID},
    {"EvaluateAttributeSnapped",         evaluate_attribute,     2, 0, HLSL_OP_AT_OFFSET},
    {"GetRenderTargetSampleCount",       target_samples,         0, 0, 0},
    {"GetRenderTargetSamplePosition",    target_sample_position, 1, 0, 0},
    {"GroupMemoryBarrier",               barrier,                0, 0, TPF_SYNC_GROUP_SHARED},
    {"GroupMemoryBarrierWithGroupSync",  barrier,                0, 0, TPF_SYNC_GROUP_SHARED | TPF_SYNC_THREADS},
    {"all",                              all_or_any,             1, 0, HLSL_OP_AND},
    {"any",                              all_or_any,             1, 0, HLSL_OP_OR},
    {"asdouble",                         join_double,            2, 0, 0},
    {"asuint",                           split_double,           3, 0, 0},
    {"clip",                             clip,                   1, 0, 0},
    {"cross",                            cross,                  2, 0, 0},
    {"determinant",                      determinant,            1, 0, 0},
    {"distance",                         distance,               2, 2, 0},
    {"dot",                              dot,                    2, 0, 0},
    {"dst",                              distance_vector,        2, 0, 0},
    {"faceforward",                      face_forward,           3, 3, 0},
    {"frexp",                            split_exponent,         2, 0, 0},
    {"length",                           length,                 1, 1, 0},
    {"lit",                              lighting,               3, 0, 0},
    {"modf",                             split_whole_part,       2, 0, 0},
    {"msad4",                            masked_differences,     3, 0, 0},
    {"mul",                              multiply,               2, 0, 0},
    {"noise",                            noise,                  1, 1, 0},
    {"normalize",                        normalize,              1, 1, 0},
    {"reflect",                          reflect,                2, 2, 0},
    {"refract",                          refract,                3, 2, 0},
    {"sincos",                           sine_and_cosine,        3, 0, 0},
    {"transpose",                        transpose,              1, 0, 0},
};
/* clang-format on */

static int compare_name(const void *name, const void *intrinsic)
{
    return strcmp(name, ((const struct intrinsic *)intrinsic)->name);
}

/* Halves give a half, which matters to overloads. */
static struct hlsl_expression *keep_precision(
        struct hlsl_compiler *c, struct hlsl_expression *result, const struct hlsl_expressions *arguments)
{
    enum hlsl_base base = HLSL_BOOL;

    for (uint32_t i = 0; i < arguments->count; ++i)
        base = max_u32(base, arguments->items[i]->type->base);
    return hlsl_machine_base(base) == HLSL_FLOAT ? hlsl_reshape(c, result, hlsl_with_base(c, result->type, base))
                                                 : result;
}

struct hlsl_expression *hlsl_call_intrinsic(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments)
{
    const struct intrinsic *found = bsearch(name, intrinsics, ARRAY_SIZE(intrinsics), sizeof(*found), compare_name);
    struct hlsl_expression *result;
    struct hlsl_value vectors[3];

    if (!found)
        return strcmp(name, "ConstructGSWithSO") ? NULL : hlsl_stream_output_literal(c, arguments);
    if (!hlsl_check_argument_count(c, name, arguments->count, found->argument_count, found->argument_count))
        return hlsl_error_expression(c);
    for (uint32_t i = 0; i < arguments->count; ++i)
    {
        if (!hlsl_check_numeric(c, arguments->items[i]))
            return hlsl_error_expression(c);
        if (i < found->vector_count && arguments->items[i]->type->class == HLSL_MATRIX)
            return wrong_type(c, arguments->items[i], "a vector");
    }
    for (uint32_t i = 0; i < found->vector_count; ++i)
    {
        vectors[i] = hlsl_vector(c, arguments->items[i], HLSL_FLOAT,
                hlsl_common_type(c, arguments->items, found->vector_count)->columns);
    }
    result = found->function(c, arguments->items, vectors, found->parameter);
    return found->vector_count && !hlsl_is_error(result) ? keep_precision(c, result, arguments) : result;
}
