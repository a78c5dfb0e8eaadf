/* Bounds on a function's integers, worked out on demand. They last until the function changes. */
#ifndef VKD3D_LOWER_RANGES_H
#define VKD3D_LOWER_RANGES_H

#include "lower/intervals.h"
#include "vsir/pass.h"

struct ranges;

struct ranges *ranges_create(struct vsir_job *job, uint32_t function);
/* What holds for a value of any function, wherever it is used. */
struct interval ranges_anywhere(struct ranges *ranges, vsir_id value);
/* Whether a u32 is certain to be less than "limit" where the instruction "user" is. If that is in another function, the
 * graph proves nothing. */
bool ranges_prove_below(struct ranges *ranges, vsir_id value, vsir_id user, uint32_t limit);

#endif
