#ifndef VKD3D_VSIR_USAGE_H
#define VKD3D_VSIR_USAGE_H

#include "vsir/program.h"

/* Notes afresh how a program that is not yet lowered uses its resources, signature elements and system values. */
void vsir_find_usage(struct vsir_program *program);
/* By variable: whether anything stores to it. */
const bool *vsir_find_written_variables(const struct vsir_program *program);
bool vsir_has_uav_fence(const struct vsir_program *program);

#endif
