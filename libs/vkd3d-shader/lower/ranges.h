/* Bounds on a function's integers, worked out on demand. They last until the function changes. */
#ifndef VKD3D_LOWER_RANGES_H
#define VKD3D_LOWER_RANGES_H

#include "vsir/program.h"

struct ranges;

struct ranges *ranges_create(const struct vsir_program *program, const struct vsir_function *function);
/* Whether a u32 is certain to be less than "limit" wherever the block uses it. */
bool ranges_prove_below(struct ranges *ranges, vsir_id value, uint32_t block, uint32_t limit);

#endif
