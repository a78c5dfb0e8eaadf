/* Finds which values can differ between the lanes of a wave, looking only at what those depend on. */
#ifndef VKD3D_LOWER_DIVERGENCE_H
#define VKD3D_LOWER_DIVERGENCE_H

#include "vsir/pass.h"

/* For each instruction: whether its operands can differ where it is. In case of doubt, they can. */
const bool *divergence_find(struct vsir_job *job, struct vsir_id_list instructions);

#endif
