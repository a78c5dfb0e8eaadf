/* Whether an instruction's value can differ between the lanes that run it together, by itself. */
#ifndef VKD3D_LOWER_LANE_VALUES_H
#define VKD3D_LOWER_LANE_VALUES_H

#include "vsir/program.h"

enum lane_value
{
    /* Equal operands give an equal result, whenever it runs. */
    LANE_VALUE_PLAIN,
    /* The same for all lanes at all times, whatever the operands. */
    LANE_VALUE_FIXED,
    LANE_VALUE_DIFFERS,
    /* The lanes agree, whatever the operands; but not with those of another iteration. */
    LANE_VALUE_OF_WAVE,
    /* Equal operands give an equal result, but not in another iteration. A read of shared memory is one. */
    LANE_VALUE_OF_MOMENT,
    /* That of a private variable, which depends on the stores to it as well. */
    LANE_VALUE_STORED,
    LANE_VALUE_PHI,
    /* Only in lane_values[]: it takes more than the operation to tell. */
    LANE_VALUE_DEPENDS,
};

extern const uint8_t lane_values[VSIR_OP_COUNT];

enum lane_value lane_value_by_case(const struct vsir_program *program, const struct vsir_instruction *instruction);

static inline enum lane_value lane_value_of(
        const struct vsir_program *program, const struct vsir_instruction *instruction)
{
    const enum lane_value value = lane_values[instruction->op];

    return value == LANE_VALUE_DEPENDS ? lane_value_by_case(program, instruction) : value;
}

#endif
