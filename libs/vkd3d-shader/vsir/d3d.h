/* Direct3D's meaning of the operations that SPIR-V leaves undefined in places or lacks, for both front ends. */
#ifndef VKD3D_VSIR_D3D_H
#define VKD3D_VSIR_D3D_H

#include "vsir/builder.h"

/* SHL, USHR or SSHR. Only the low bits of the count matter. */
vsir_id vsir_d3d_shift(struct vsir_builder *b, enum vsir_opcode op, vsir_id value, vsir_id count);
/* UDIV, UREM or SDIV. Division by zero gives all ones. */
vsir_id vsir_d3d_divide(struct vsir_builder *b, enum vsir_opcode op, vsir_id dividend, vsir_id divisor);
/* Has the sign of the dividend. */
vsir_id vsir_d3d_signed_remainder(struct vsir_builder *b, vsir_id dividend, vsir_id divisor);
/* NaN gives 0, and what is out of range gives the nearest integer of the type. */
vsir_id vsir_d3d_float_to_integer(struct vsir_builder *b, vsir_type type, bool is_signed, vsir_id value);
/* NaN gives 0. */
vsir_id vsir_d3d_saturate(struct vsir_builder *b, vsir_id value);
/* UBFE or SBFE, and BFI. Width and offset are taken modulo 32, and the field is cut off at bit 31. */
vsir_id vsir_d3d_bit_field_extract(
        struct vsir_builder *b, enum vsir_opcode op, vsir_id width, vsir_id offset, vsir_id value);
vsir_id vsir_d3d_bit_field_insert(struct vsir_builder *b, vsir_id width, vsir_id offset, vsir_id field, vsir_id base);
/* The low bits of a u32, as a signed number. So many count in the texel offset of a sample or a load. */
#define VSIR_D3D_OFFSET_BITS 4
vsir_id vsir_d3d_signed_bits(struct vsir_builder *b, vsir_id value, uint32_t count);
/* The highest bit that is set, or that differs from the sign, counted from the top; ~0 if there is none. Any integer
 * type; gives a u32. */
vsir_id vsir_d3d_first_bit_high(struct vsir_builder *b, bool is_signed, vsir_id value);
/* The half is in the low bits of a u32. Rounds towards zero. */
vsir_id vsir_d3d_f32_to_f16(struct vsir_builder *b, vsir_id value);
vsir_id vsir_d3d_f16_to_f32(struct vsir_builder *b, vsir_id value);
/* The half that is nearest to an f32, as an f32. Of two, it takes the even one. */
vsir_id vsir_d3d_round_to_half(struct vsir_builder *b, vsir_id value);
/* FCONVERT to f16, which folds if the float is from vsir_d3d_f16_to_f32(). */
vsir_id vsir_d3d_narrow_to_half(struct vsir_builder *b, vsir_id value);
/* The masked sum of absolute byte differences. */
vsir_id vsir_d3d_msad(struct vsir_builder *b, vsir_id reference, vsir_id source, vsir_id accumulator);
/* The f32x2 offset of a sample in the standard pattern; zero if the index is out of range. */
vsir_id vsir_d3d_sample_position(struct vsir_builder *b, vsir_id sample_count, vsir_id index);
/* The f32x2 offset for EVAL_OFFSET, from two signed 4-bit counts of sixteenths. */
vsir_id vsir_d3d_snapped_offset(struct vsir_builder *b, vsir_id x, vsir_id y);
/* Fills in width, height, depth or layers as the resource has them, then zeros; sizes[3] is the count of levels
 * or samples. A level past the last has size 0. "level" is ignored where there are no levels. */
void vsir_d3d_image_size(struct vsir_builder *b, vsir_id handle, vsir_id level, vsir_id sizes[4]);
/* The operand that leaves the result of a wave operation as it is. */
vsir_id vsir_d3d_wave_identity(struct vsir_program *program, enum vsir_wave_op op, vsir_type type);

#endif
