/* Arithmetic dx.op functions. */
#include "dxil/operations.h"

#include <float.h>

static vsir_type float_type(const struct dxil_call *c, uint32_t index)
{
    if (UNLIKELY(!vsir_type_is_float(c->arguments[index]->scalar.type)))
        dxil_fail_argument(c, index, "a float");
    return c->arguments[index]->scalar.type;
}

static vsir_type integer_type(const struct dxil_call *c, uint32_t index)
{
    if (UNLIKELY(!vsir_type_is_integer(c->arguments[index]->scalar.type)))
        dxil_fail_argument(c, index, "an integer");
    return c->arguments[index]->scalar.type;
}

static vsir_id precise(const struct dxil_call *c, vsir_id id)
{
    vsir_get(c->program, id)->flags = c->is_precise ? VSIR_FLAG_PRECISE : 0;
    return id;
}

struct dxil_value dxil_op_float_op(const struct dxil_call *c)
{
    const vsir_type type = float_type(c, 0);
    vsir_id operands[3] = {0};

    if (type == VSIR_F64 && c->data >= VSIR_OP_EXP2)
        dxil_fail_argument(c, 0, "of at most 32 bits");
    for (uint32_t i = 0; i < c->count; ++i)
        operands[i] = dxil_argument(c, i, type);
    return dxil_result_like_argument(c, precise(c, vsir_build_inline(c->b, c->data, type, 0, operands, c->count)));
}

struct dxil_value dxil_op_saturate(const struct dxil_call *c)
{
    return dxil_result_like_argument(c, precise(c, vsir_d3d_saturate(c->b, dxil_argument(c, 0, float_type(c, 0)))));
}

/* The constant is 0 for NaN, 1 for infinite, 2 for finite and 3 for normal. */
struct dxil_value dxil_op_classify(const struct dxil_call *c)
{
    const vsir_type type = float_type(c, 0);
    const uint32_t mantissa_bits = type == VSIR_F16 ? 10 : type == VSIR_F32 ? FLT_MANT_DIG - 1 : DBL_MANT_DIG - 1;
    const uint64_t smallest_normal = 1ull << mantissa_bits;
    const uint64_t infinity = (1ull << (vsir_type_bits(type) - 1)) - smallest_normal;
    const vsir_type word = vsir_type_as_integer(type);
    vsir_id value = dxil_argument(c, 0, type), finite;

    if (c->data < 2)
        return dxil_result(c, vsir_build1(c->b, c->data ? VSIR_OP_IS_INF : VSIR_OP_IS_NAN, VSIR_BOOL, value));

    /* On the bits, since a driver may assume that a float is finite. */
    value = vsir_build_bitcast(c->b, word, value);
    value = vsir_build2(c->b, VSIR_OP_AND, word, value, vsir_constant(c->program, word, infinity));
    finite = vsir_build2(c->b, VSIR_OP_INE, VSIR_BOOL, value, vsir_constant(c->program, word, infinity));
    if (c->data == 2)
        return dxil_result(c, finite);
    value = vsir_build2(c->b, VSIR_OP_INE, VSIR_BOOL, value, vsir_constant(c->program, word, 0));
    return dxil_result(c, vsir_build2(c->b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, finite, value));
}

struct dxil_value dxil_op_float_mad(const struct dxil_call *c)
{
    const vsir_type type = float_type(c, 0);
    const vsir_id x = dxil_argument(c, 0, type), y = dxil_argument(c, 1, type), z = dxil_argument(c, 2, type);
    vsir_id product, sum;

    if (!c->is_precise)
        return dxil_result_like_argument(c, vsir_build_inline(c->b, VSIR_OP_FMA, type, 0, WORDS(x, y, z)));
    product = precise(c, vsir_build2(c->b, VSIR_OP_FMUL, type, x, y));
    sum = precise(c, vsir_build2(c->b, VSIR_OP_FADD, type, product, z));
    vsir_get(c->program, sum)->flags |= VSIR_FLAG_MAD;
    return dxil_result_like_argument(c, sum);
}

struct dxil_value dxil_op_dot(const struct dxil_call *c)
{
    const vsir_type type = float_type(c, 0);
    const vsir_id x = dxil_vector_argument(c, 0, c->count / 2, type);
    const bool is_square =
            !memcmp(c->arguments, c->arguments + c->count / 2, c->count / 2 * sizeof(struct dxil_value *));
    const vsir_id y = is_square ? x : dxil_vector_argument(c, c->count / 2, c->count / 2, type);

    return dxil_result_like_argument(c, precise(c, vsir_build2(c->b, VSIR_OP_DOT, type, x, y)));
}

static vsir_id as_f32(const struct dxil_call *c, uint32_t index)
{
    return dxil_resize(c->r, dxil_argument(c, index, float_type(c, index)), VSIR_F32, false);
}

/* The two products are summed first, so the last addition is kept from being regrouped. */
struct dxil_value dxil_op_dot2_add(const struct dxil_call *c)
{
    const vsir_id first = vsir_build(c->b, VSIR_OP_FMUL, VSIR_F32, 0, WORDS(as_f32(c, 1), as_f32(c, 3)));
    const vsir_id dot = vsir_build(c->b, VSIR_OP_FMA, VSIR_F32, 0, WORDS(as_f32(c, 2), as_f32(c, 4), first));
    const vsir_id sum = vsir_build2(c->b, VSIR_OP_FADD, VSIR_F32, dot, dxil_argument(c, 0, VSIR_F32));

    vsir_get(c->program, sum)->flags |= VSIR_FLAG_PRECISE;
    return dxil_result(c, sum);
}

/* Vulkan differentiates only 32-bit floats. */
struct dxil_value dxil_op_derivative(const struct dxil_call *c)
{
    const vsir_id derivative = vsir_build1(c->b, c->data, VSIR_F32, as_f32(c, 0));

    return dxil_result_like_argument(c, dxil_resize(c->r, derivative, float_type(c, 0), false));
}

struct dxil_value dxil_op_integer_extreme(const struct dxil_call *c)
{
    const bool is_signed = c->data == VSIR_OP_SMIN || c->data == VSIR_OP_SMAX;
    const vsir_type type = integer_type(c, 0);
    const vsir_id x = dxil_extended_id(c->r, c->arguments[0], is_signed);

    dxil_argument(c, 1, type);
    return dxil_result_like_argument(
            c, vsir_build2(c->b, c->data, type, x, dxil_extended_id(c->r, c->arguments[1], is_signed)));
}

struct dxil_value dxil_op_integer_mad(const struct dxil_call *c)
{
    const vsir_type type = integer_type(c, 0);
    const vsir_id x = dxil_argument(c, 0, type), y = dxil_argument(c, 1, type), z = dxil_argument(c, 2, type);

    return dxil_result_like_argument(
            c, vsir_build2(c->b, VSIR_OP_IADD, type, vsir_build2(c->b, VSIR_OP_IMUL, type, x, y), z));
}

struct dxil_value dxil_op_two_results(const struct dxil_call *c)
{
    const vsir_id x = dxil_argument(c, 0, VSIR_U32), y = dxil_argument(c, 1, VSIR_U32);
    vsir_id first, second;

    first = c->data == VSIR_OP_UDIV ? vsir_d3d_divide(c->b, VSIR_OP_UDIV, x, y)
                                    : vsir_build2(c->b, c->data, VSIR_U32, x, y);
    if (c->data == VSIR_OP_UDIV)
        second = vsir_d3d_divide(c->b, VSIR_OP_UREM, x, y);
    else if (c->data == VSIR_OP_IADD)
        second = vsir_build2(c->b, VSIR_OP_ULT, VSIR_BOOL, first, x);
    else if (c->data == VSIR_OP_ISUB)
        second = vsir_build2(c->b, VSIR_OP_ULT, VSIR_BOOL, x, y);
    else
        second = vsir_build2(c->b, VSIR_OP_IMUL, VSIR_U32, x, y);
    return dxil_aggregate_of(c->r, WORDS(first, second));
}

/* Vulkan's bit operations take only 32 bits. Gives one word, or the low and the high one. */
static bool split_words(const struct dxil_call *c, enum vsir_opcode op, vsir_id results[2])
{
    const bool is_wide = integer_type(c, 0) == VSIR_U64;
    vsir_id value = dxil_extended_id(c->r, c->arguments[0], false);

    value = is_wide ? vsir_build_bitcast(c->b, VSIR_VECTOR(VSIR_U32, 2), value)
                    : dxil_resize(c->r, value, VSIR_U32, false);
    for (uint32_t i = 0; i <= is_wide; ++i)
        results[i] = vsir_build1(c->b, op, VSIR_U32, vsir_build_extract(c->b, value, i));
    return is_wide;
}

struct dxil_value dxil_op_reverse_bits(const struct dxil_call *c)
{
    const struct dxil_scalar scalar = c->arguments[0]->scalar;
    vsir_id words[2];

    if (split_words(c, VSIR_OP_BIT_REVERSE, words))
        return dxil_result(c, vsir_build_bitcast(c->b, VSIR_U64, vsir_build_vector(c->b, WORDS(words[1], words[0]))));
    words[0] = vsir_build_u32_op_constant(
            c->b, VSIR_OP_USHR, words[0], 32 - (scalar.narrow_bits ? scalar.narrow_bits : vsir_type_bits(scalar.type)));
    return dxil_scalar_value(scalar, dxil_resize(c->r, words[0], scalar.type, false));
}

struct dxil_value dxil_op_scan_bits(const struct dxil_call *c)
{
    vsir_id words[2];

    if (!split_words(c, c->data, words))
        return dxil_result(c, words[0]);
    if (c->data == VSIR_OP_BIT_COUNT)
        return dxil_result(c, vsir_build2(c->b, VSIR_OP_IADD, VSIR_U32, words[0], words[1]));
    /* "None" is all ones, so it loses to any position. */
    words[1] = vsir_build_u32_op_constant(c->b, VSIR_OP_OR, words[1], 32);
    return dxil_result(c, vsir_build2(c->b, VSIR_OP_UMIN, VSIR_U32, words[0], words[1]));
}

/* The constant says whether the scan is signed. */
struct dxil_value dxil_op_first_bit_high(const struct dxil_call *c)
{
    const uint32_t narrow_bits = c->arguments[0]->scalar.narrow_bits;
    vsir_id position;

    integer_type(c, 0);
    position = vsir_d3d_first_bit_high(c->b, c->data, dxil_extended_id(c->r, c->arguments[0], c->data));
    if (!narrow_bits)
        return dxil_result(c, position);
    position = vsir_build_u32_op_constant(c->b, VSIR_OP_ISUB, position, 32 - narrow_bits);
    return dxil_result(c, vsir_build2(c->b, VSIR_OP_SMAX, VSIR_U32, position, vsir_u32(c->program, UINT32_MAX)));
}

struct dxil_value dxil_op_msad(const struct dxil_call *c)
{
    const vsir_id reference = dxil_argument(c, 0, VSIR_U32), source = dxil_argument(c, 1, VSIR_U32);

    return dxil_result(c, vsir_d3d_msad(c->b, reference, source, dxil_argument(c, 2, VSIR_U32)));
}

struct dxil_value dxil_op_bit_field(const struct dxil_call *c)
{
    const vsir_id width = dxil_argument(c, 0, VSIR_U32), offset = dxil_argument(c, 1, VSIR_U32);
    const vsir_id value = dxil_argument(c, 2, VSIR_U32);

    if (c->data == VSIR_OP_BFI)
        return dxil_result(c, vsir_d3d_bit_field_insert(c->b, width, offset, value, dxil_argument(c, 3, VSIR_U32)));
    return dxil_result(c, vsir_d3d_bit_field_extract(c->b, c->data, width, offset, value));
}

struct dxil_value dxil_op_make_double(const struct dxil_call *c)
{
    return dxil_result(c, vsir_build_bitcast(c->b, VSIR_F64, dxil_vector_argument(c, 0, 2, VSIR_U32)));
}

struct dxil_value dxil_op_split_double(const struct dxil_call *c)
{
    const vsir_id words = vsir_build_bitcast(c->b, VSIR_VECTOR(VSIR_U32, 2), dxil_argument(c, 0, VSIR_F64));

    return dxil_aggregate_of(c->r, WORDS(vsir_build_extract(c->b, words, 0), vsir_build_extract(c->b, words, 1)));
}

struct dxil_value dxil_op_from_double(const struct dxil_call *c)
{
    const vsir_id value = dxil_argument(c, 0, VSIR_F64);

    if (c->data == VSIR_OP_FCONVERT)
        return dxil_result(c, dxil_resize(c->r, value, VSIR_F32, false));
    return dxil_result(c, vsir_d3d_float_to_integer(c->b, VSIR_U32, c->data == VSIR_OP_FTOS, value));
}

struct dxil_value dxil_op_bitcast(const struct dxil_call *c)
{
    const vsir_id value = dxil_scalar_id(c->r, c->arguments[0]);

    if (vsir_type_bits(c->result.type) != vsir_type_bits(c->arguments[0]->scalar.type))
        dxil_fail_argument(c, 0, "as wide as the result");
    return dxil_scalar_value(c->result, vsir_build_bitcast(c->b, c->result.type, value));
}

struct dxil_value dxil_op_f32_to_f16(const struct dxil_call *c)
{
    return dxil_result(c, vsir_d3d_f32_to_f16(c->b, dxil_argument(c, 0, VSIR_F32)));
}

struct dxil_value dxil_op_f16_to_f32(const struct dxil_call *c)
{
    return dxil_result(c, vsir_d3d_f16_to_f32(c->b, dxil_argument(c, 0, VSIR_U32)));
}

static vsir_id byte_of(const struct dxil_call *c, enum vsir_opcode op, uint32_t argument, uint32_t byte)
{
    return vsir_build(c->b, op, VSIR_U32, 0,
            WORDS(dxil_argument(c, argument, VSIR_U32), vsir_u32(c->program, byte * 8), vsir_u32(c->program, 8)));
}

struct dxil_value dxil_op_dot4_add(const struct dxil_call *c)
{
    const vsir_id x = dxil_argument(c, 1, VSIR_U32), y = dxil_argument(c, 2, VSIR_U32);
    const vsir_id dot = vsir_build2(c->b, c->data, VSIR_U32, x, y);

    return dxil_result(c, vsir_build_u32_op(c->b, VSIR_OP_IADD, dxil_argument(c, 0, VSIR_U32), dot));
}

struct dxil_value dxil_op_unpack(const struct dxil_call *c)
{
    const enum vsir_opcode op = dxil_constant_argument(c, 0, 2) ? VSIR_OP_SBFE : VSIR_OP_UBFE;
    const struct dxil_value result = dxil_new_aggregate(c->r, 4);

    for (uint32_t i = 0; i < 4; ++i)
        dxil_set_part(c->r, result, i, dxil_from_word(c->r, byte_of(c, op, 1, i), c->result));
    return result;
}

/* The mode is 0 to truncate, 1 to clamp to unsigned bytes and 2 to signed ones. The inputs are signed either way. */
struct dxil_value dxil_op_pack(const struct dxil_call *c)
{
    const uint32_t mode = dxil_constant_argument(c, 0, 3), lowest = mode == 2 ? (uint32_t)INT8_MIN : 0;
    vsir_id packed = vsir_u32(c->program, 0);

    for (uint32_t i = 0; i < 4; ++i)
    {
        vsir_id byte = dxil_to_word(c->r, c->arguments[1 + i], VSIR_DATA_INT);

        if (mode)
        {
            byte = vsir_build2(c->b, VSIR_OP_SMAX, VSIR_U32, byte, vsir_u32(c->program, lowest));
            byte = vsir_build2(c->b, VSIR_OP_SMIN, VSIR_U32, byte, vsir_u32(c->program, lowest + UINT8_MAX));
        }
        packed = vsir_build(c->b, VSIR_OP_BFI, VSIR_U32, 0,
                WORDS(packed, byte, vsir_u32(c->program, i * 8), vsir_u32(c->program, 8)));
    }
    return dxil_result(c, packed);
}
