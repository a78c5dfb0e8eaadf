/* Whether the uses of an integer would notice another value in its place. */
#ifndef VKD3D_LOWER_TOLERANCE_H
#define VKD3D_LOWER_TOLERANCE_H

#include "lower/intervals.h"
#include "vsir/pass.h"

struct tolerance;

/* It knows the uses that there are at the first question. */
struct tolerance *tolerance_create(struct vsir_job *job);
/* Whether the shader is certain to do the same for all the values in "alike" that the u32 "value" may have. */
bool tolerance_covers(struct tolerance *tolerance, vsir_id value, struct interval alike);

#endif
