#include "lower/float8.h"

#define F32_MANTISSA_BITS 23
#define F32_BIAS 127u
#define F32_MAGNITUDE 0x7fffffffu
#define F32_INFINITY 0x7f800000u
#define F32_NAN 0x7fc00000u
#define SIGN 0x80u
#define MAGNITUDE 0x7fu
#define SIGN_SHIFT 24
#define NAN_BITS 0xffu

static const struct float8_shape
{
    uint32_t mantissa_bits, bias;
    /* The code after this one is infinity, or else NaN. */
    uint32_t greatest;
    bool has_infinity;
} shapes[] = {[FLOAT8_E4M3] = {3, 7, 0x7e, false}, [FLOAT8_E5M2] = {2, 15, 0x7b, true}};

/* How many of the least denormal make 1. */
static double steps_in_one(const struct float8_shape *shape)
{
    return 1u << (shape->bias - 1 + shape->mantissa_bits);
}

static vsir_id is_below(struct vsir_builder *b, vsir_id value, uint32_t bound)
{
    return vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, value, vsir_u32(b->program, bound));
}

vsir_id float8_to_f32(struct vsir_builder *b, enum float8_format format, vsir_id bits)
{
    const struct float8_shape *shape = &shapes[format];
    const vsir_id step = vsir_float_constant(b->program, VSIR_F32, 1 / steps_in_one(shape));
    const vsir_id code = vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, MAGNITUDE);
    const vsir_id sign = vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, SIGN);
    vsir_id normal, denormal, special = vsir_u32(b->program, F32_NAN), result;

    normal = vsir_build_u32_op_constant(b, VSIR_OP_SHL, code, F32_MANTISSA_BITS - shape->mantissa_bits);
    normal = vsir_build_u32_op_constant(b, VSIR_OP_IADD, normal, (F32_BIAS - shape->bias) << F32_MANTISSA_BITS);
    denormal = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, vsir_build1(b, VSIR_OP_UTOF, VSIR_F32, code), step);
    denormal = vsir_build_bitcast(b, VSIR_U32, denormal);
    if (shape->has_infinity)
    {
        const vsir_id infinity = vsir_u32(b->program, F32_INFINITY);

        special = vsir_build_select(b, is_below(b, code, shape->greatest + 2), infinity, special);
    }

    result = vsir_build_select(b, is_below(b, code, 1u << shape->mantissa_bits), denormal, normal);
    result = vsir_build_select(b, is_below(b, code, shape->greatest + 1), result, special);
    result = vsir_build_u32_op(b, VSIR_OP_OR, result, vsir_build_u32_op_constant(b, VSIR_OP_SHL, sign, SIGN_SHIFT));
    return vsir_build_bitcast(b, VSIR_F32, result);
}

/* Just under a half is added, and the last place that is kept decides a tie. A carry raises the exponent. */
static vsir_id round_normal(struct vsir_builder *b, const struct float8_shape *shape, vsir_id magnitude)
{
    const uint32_t dropped = F32_MANTISSA_BITS - shape->mantissa_bits;
    const uint32_t rebias = (F32_BIAS - shape->bias) << F32_MANTISSA_BITS;
    const vsir_id kept = vsir_build_u32_op_constant(b, VSIR_OP_USHR, magnitude, dropped);
    const vsir_id is_odd = vsir_build_u32_op_constant(b, VSIR_OP_AND, kept, 1);
    const vsir_id sum = vsir_build_u32_op_constant(b, VSIR_OP_IADD, magnitude, (1u << (dropped - 1)) - 1 - rebias);

    return vsir_build_u32_op_constant(b, VSIR_OP_USHR, vsir_build_u32_op(b, VSIR_OP_IADD, sum, is_odd), dropped);
}

static vsir_id round_denormal(struct vsir_builder *b, const struct float8_shape *shape, vsir_id magnitude)
{
    const vsir_id scale = vsir_float_constant(b->program, VSIR_F32, steps_in_one(shape));
    const vsir_id steps = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, vsir_build_bitcast(b, VSIR_F32, magnitude), scale);

    return vsir_build1(b, VSIR_OP_FTOU, VSIR_U32, vsir_build1(b, VSIR_OP_ROUND_EVEN, VSIR_F32, steps));
}

vsir_id float8_from_f32(
        struct vsir_builder *b, enum float8_format format, vsir_id value, enum float8_saturation saturation)
{
    const struct float8_shape *shape = &shapes[format];
    const uint32_t least_normal = (F32_BIAS + 1 - shape->bias) << F32_MANTISSA_BITS;
    const vsir_id bits = vsir_build_bitcast(b, VSIR_U32, value);
    const vsir_id magnitude = vsir_build_u32_op_constant(b, VSIR_OP_AND, bits, F32_MAGNITUDE);
    const vsir_id normal = round_normal(b, shape, magnitude);
    const vsir_id denormal = round_denormal(b, shape, magnitude);
    const vsir_id nan = vsir_u32(b->program, NAN_BITS);
    vsir_id limit = vsir_u32(b->program, shape->greatest + (saturation != FLOAT8_SATURATE_ALL)), code, sign;

    if (saturation == FLOAT8_SATURATE_FINITE)
    {
        const vsir_id greatest = vsir_u32(b->program, shape->greatest);

        limit = vsir_build_select(b, is_below(b, magnitude, F32_INFINITY), greatest, limit);
    }
    code = vsir_build_select(b, is_below(b, magnitude, least_normal), denormal, normal);
    code = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, code, limit);
    sign = vsir_build_u32_op_constant(b, VSIR_OP_USHR, bits, SIGN_SHIFT);
    code = vsir_build_u32_op(b, VSIR_OP_OR, code, vsir_build_u32_op_constant(b, VSIR_OP_AND, sign, SIGN));
    return vsir_build_select(b, is_below(b, magnitude, F32_INFINITY + 1), code, nan);
}
