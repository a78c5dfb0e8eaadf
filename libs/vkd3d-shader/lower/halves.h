/* What truncate_halves.c and widen_16_bit.c ask of each other. */
#ifndef VKD3D_LOWER_HALVES_H
#define VKD3D_LOWER_HALVES_H

#include "vsir/pass.h"

/* What TRUNCATE_HALVES of f32s becomes. "high" may be 0. */
vsir_id lower_truncated_halves(struct vsir_builder *b, vsir_id low, vsir_id high);
/* Whether the program's 16-bit values are going to be computed in 32 bits. */
bool lower_widens_16_bit(const struct vsir_job *job);

#endif
