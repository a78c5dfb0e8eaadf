/* Floats of 8 bits, in integer arithmetic, with the results of AMD's RDNA 4. */
#ifndef VKD3D_LOWER_FLOAT8_H
#define VKD3D_LOWER_FLOAT8_H

#include "vsir/builder.h"

/* Named for the bits of their exponent and mantissa. The first has no infinity. */
enum float8_format
{
    FLOAT8_E4M3,
    FLOAT8_E5M2,
};

/* What gives the greatest number, rather than infinity or NaN. */
enum float8_saturation
{
    FLOAT8_SATURATE_NOTHING,
    FLOAT8_SATURATE_FINITE,
    FLOAT8_SATURATE_ALL,
};

/* From the low byte of a u32. */
vsir_id float8_to_f32(struct vsir_builder *b, enum float8_format format, vsir_id bits);
/* Rounds to the nearest, or to the even one of two. */
vsir_id float8_from_f32(
        struct vsir_builder *b, enum float8_format format, vsir_id value, enum float8_saturation saturation);

#endif
