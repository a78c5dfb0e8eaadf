/* Whether two values are sure to be equal. DXC reads a constant or an input anew after a store, and in an unoptimised
 * build for each use, and a driver then merges the two. */
#ifndef VKD3D_LOWER_SAME_VALUES_H
#define VKD3D_LOWER_SAME_VALUES_H

#include "vsir/program.h"

/* Both must be available at one place. It gives up after a few steps. */
bool lower_are_same_value(const struct vsir_program *program, vsir_id a, vsir_id b);

#endif
