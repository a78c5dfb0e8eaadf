/* The largest power of two that is known to divide an integer. */
#ifndef VKD3D_LOWER_ALIGNMENT_H
#define VKD3D_LOWER_ALIGNMENT_H

#include "vsir/program.h"

#define MAX_KNOWN_ALIGNMENT (1u << 15)

static inline uint32_t alignment_of_number(uint64_t number)
{
    number |= MAX_KNOWN_ALIGNMENT;
    return (uint32_t)(number & -number);
}

uint32_t alignment_of_value(const struct vsir_program *program, vsir_id value);
/* Whether the instruction adds a constant that has no bit in common with the other operand. LLVM mostly writes such a
 * sum as an "or". */
bool adds_low_bits(const struct vsir_program *program, const struct vsir_instruction *sum);

#endif
