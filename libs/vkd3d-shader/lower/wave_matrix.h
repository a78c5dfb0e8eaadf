/* Matrices of 16 by 16 that 32 lanes hold between them, as AMD's RDNA 4 does, since shaders count on that.
 *
 * Lane l has elements 8 * (l / 16) to 8 * (l / 16) + 7 of line l % 16. A line is a row of a left factor, and a column
 * of any other matrix. The elements are packed in words, the first lowest. So a matrix is a few plain values, which
 * phis and arrays carry like any others. */
#ifndef VKD3D_LOWER_WAVE_MATRIX_H
#define VKD3D_LOWER_WAVE_MATRIX_H

#include "lower/support.h"

#define MATRIX_SIDE 16u
#define MATRIX_LANES 32u
#define MATRIX_SHARE 8u

struct matrix_type
{
    enum vsir_matrix_format format;
    bool is_left_factor;
    /* In memory. */
    bool is_column_major;
};

/* A lane's share, as u32s. Those that it does not fill are the constant 0. */
struct wave_matrix
{
    vsir_id words[MATRIX_SHARE];
};

/* The same with one element in the low bits of each u32. */
struct matrix_elements
{
    vsir_id bits[MATRIX_SHARE];
};

struct matrix_place
{
    /* Of a raw buffer; or 0, and a groupshared array of words. */
    vsir_id handle;
    uint32_t variable;
    /* In bytes, and multiples of 4. */
    vsir_id offset, stride;
};

struct matrix_builder
{
    struct vsir_job *job;
    /* The device multiplies matrices that are laid out so. */
    bool is_native;
    /* The groupshared array through which lanes trade elements, plus one; 0 until it is needed. */
    uint32_t exchange;
};

/* matrix_elements.c */
uint32_t matrix_element_bits(enum vsir_matrix_format format);
struct matrix_elements matrix_unpack(struct vsir_builder *b, enum vsir_matrix_format format, struct wave_matrix matrix);
struct wave_matrix matrix_pack(struct vsir_builder *b, enum vsir_matrix_format format, struct matrix_elements elements);
vsir_id matrix_element_to_f32(struct vsir_builder *b, enum vsir_matrix_format format, vsir_id bits);
vsir_id matrix_element_from_f32(struct vsir_builder *b, enum vsir_matrix_format format, vsir_id value, bool saturates);
/* "op" takes two floats. */
struct wave_matrix matrix_combine(struct vsir_builder *b, enum vsir_matrix_format format, enum vsir_opcode op,
        struct wave_matrix x, struct wave_matrix y);

/* wave_matrix.c */
struct matrix_builder matrix_builder_for(struct vsir_job *job);
struct wave_matrix matrix_load(struct matrix_builder *m, struct matrix_type type, struct matrix_place place);
void matrix_store(
        struct matrix_builder *m, struct matrix_type type, struct matrix_place place, struct wave_matrix matrix);
struct wave_matrix matrix_convert(struct matrix_builder *m, struct matrix_type from, struct matrix_type to,
        struct wave_matrix matrix, bool saturates);
/* Gives matrices[0] * matrices[1] + matrices[2], in the format of the last. The factors have at most 16 bits. */
struct wave_matrix matrix_multiply(
        struct matrix_builder *m, const enum vsir_matrix_format formats[3], const struct wave_matrix matrices[3]);

#endif
