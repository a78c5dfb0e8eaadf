/* What a lane does to its share of a matrix by itself. */
#include "lower/float8.h"
#include "lower/wave_matrix.h"
#include "vsir/d3d.h"

uint32_t matrix_element_bits(enum vsir_matrix_format format)
{
    if (format == VSIR_MATRIX_F32)
        return 32;
    return format == VSIR_MATRIX_F16 ? 16 : 8;
}

struct matrix_elements matrix_unpack(struct vsir_builder *b, enum vsir_matrix_format format, struct wave_matrix matrix)
{
    const uint32_t width = matrix_element_bits(format);
    struct matrix_elements elements;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
    {
        const vsir_id low = vsir_build_u32_op_constant(b, VSIR_OP_USHR, matrix.words[i * width / 32], i * width % 32);

        elements.bits[i] = vsir_build_u32_op_constant(b, VSIR_OP_AND, low, UINT32_MAX >> (32 - width));
    }
    return elements;
}

struct wave_matrix matrix_pack(struct vsir_builder *b, enum vsir_matrix_format format, struct matrix_elements elements)
{
    const uint32_t width = matrix_element_bits(format);
    struct wave_matrix matrix;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
        matrix.words[i] = vsir_u32(b->program, 0);
    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
    {
        const vsir_id placed = vsir_build_u32_op_constant(b, VSIR_OP_SHL, elements.bits[i], i * width % 32);
        vsir_id *word = &matrix.words[i * width / 32];

        *word = vsir_build_u32_op(b, VSIR_OP_OR, *word, placed);
    }
    return matrix;
}

static enum float8_format as_float8(enum vsir_matrix_format format)
{
    return format == VSIR_MATRIX_E4M3 ? FLOAT8_E4M3 : FLOAT8_E5M2;
}

vsir_id matrix_element_to_f32(struct vsir_builder *b, enum vsir_matrix_format format, vsir_id bits)
{
    if (format == VSIR_MATRIX_F32)
        return vsir_build_bitcast(b, VSIR_F32, bits);
    return format == VSIR_MATRIX_F16 ? vsir_d3d_f16_to_f32(b, bits) : float8_to_f32(b, as_float8(format), bits);
}

vsir_id matrix_element_from_f32(struct vsir_builder *b, enum vsir_matrix_format format, vsir_id value, bool saturates)
{
    const vsir_id zero = vsir_constant(b->program, VSIR_F32, 0);

    if (format == VSIR_MATRIX_F32)
        return vsir_build_bitcast(b, VSIR_U32, value);
    if (format != VSIR_MATRIX_F16)
        return float8_from_f32(
                b, as_float8(format), value, saturates ? FLOAT8_SATURATE_FINITE : FLOAT8_SATURATE_NOTHING);
    value = vsir_build_vector(b, WORDS(vsir_d3d_round_to_half(b, value), zero));
    return vsir_build1(b, VSIR_OP_PACK_HALVES, VSIR_U32, value);
}

struct wave_matrix matrix_combine(struct vsir_builder *b, enum vsir_matrix_format format, enum vsir_opcode op,
        struct wave_matrix x, struct wave_matrix y)
{
    const struct matrix_elements xs = matrix_unpack(b, format, x);
    const struct matrix_elements ys = matrix_unpack(b, format, y);
    struct matrix_elements results;

    for (uint32_t i = 0; i < MATRIX_SHARE; ++i)
    {
        const vsir_id left = matrix_element_to_f32(b, format, xs.bits[i]);
        const vsir_id right = matrix_element_to_f32(b, format, ys.bits[i]);
        const vsir_id result = vsir_build2(b, op, VSIR_F32, left, right);

        results.bits[i] = matrix_element_from_f32(b, format, result, false);
    }
    return matrix_pack(b, format, results);
}
