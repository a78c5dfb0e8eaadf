/* Lane indices that have a fixed relation to the reader's own, and so mean the same at any wave size. */
#ifndef VKD3D_LOWER_LANE_PATTERNS_H
#define VKD3D_LOWER_LANE_PATTERNS_H

#include "vsir/program.h"

#define LAST_OF_QUAD 3u

enum lane_relation
{
    LANE_UNRELATED,
    /* The reader's index, with the bits of the constant flipped. */
    LANE_BUTTERFLY,
    /* The lane of the reader's quad that has the constant for its number. */
    LANE_OF_QUAD,
};

struct lane_pattern
{
    enum lane_relation relation;
    uint32_t constant;
};

struct lane_pattern lane_pattern_of(const struct vsir_program *program, vsir_id lane);

#endif
