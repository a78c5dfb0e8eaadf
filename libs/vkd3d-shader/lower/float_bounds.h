/* Bounds on a float, from the instructions that make it. They hold at any precision that a driver may use. */
#ifndef VKD3D_LOWER_FLOAT_BOUNDS_H
#define VKD3D_LOWER_FLOAT_BOUNDS_H

#include "vsir/program.h"

struct float_bounds
{
    /* Inclusive, and perhaps infinite. They say nothing of a NaN. */
    double low, high;
    bool may_be_nan;
};

/* Takes a fixed number of steps at most. The flag tells whether one of them was a conversion that may round. */
struct float_bounds float_bounds_of(const struct vsir_program *program, vsir_id value, bool *has_lossy_conversion);

#endif
