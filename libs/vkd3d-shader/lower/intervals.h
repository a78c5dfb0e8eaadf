/* Arithmetic on sets of integers of 16 or 32 bits. */
#ifndef VKD3D_LOWER_INTERVALS_H
#define VKD3D_LOWER_INTERVALS_H

#include "vsir/program.h"

/* A value is in the interval if it equals one of its integers modulo 2^bits. So sums and products may wrap round, and
 * a sign matters only to the operations that have one. The bounds stay within 2^(bits + 1) of zero. */
struct interval
{
    int64_t low, high;
};

static inline struct interval interval_all(uint32_t bits)
{
    return (struct interval){0, (1ll << bits) - 1};
}

/* The same values, or more, as an interval of the type's own signed or unsigned numbers. */
struct interval interval_view(struct interval x, uint32_t bits, bool is_signed);
/* The result of an integer operation of two operands; everything, if it is not one that is known. */
struct interval interval_apply(enum vsir_opcode op, struct interval x, struct interval y, uint32_t bits);
struct interval interval_union(struct interval x, struct interval y, uint32_t bits);
bool interval_is_disjoint(struct interval x, struct interval y, uint32_t bits);
/* What is left of x if "x op y" holds, or with "is_swapped" if "y op x" does. "op" compares integers. */
struct interval interval_narrow(
        struct interval x, enum vsir_opcode op, struct interval y, bool is_swapped, uint32_t bits);
/* What is left of x if it has no bit of "mask". */
struct interval interval_narrow_by_mask(struct interval x, int64_t mask, uint32_t bits);
/* That of the most negative number is itself. */
struct interval interval_magnitude(struct interval x, uint32_t bits);
/* What is left of x when the bits of "mask" are cleared. */
struct interval interval_without_bits(struct interval x, int64_t mask, uint32_t bits);

#endif
