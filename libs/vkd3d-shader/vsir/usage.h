#ifndef VKD3D_VSIR_USAGE_H
#define VKD3D_VSIR_USAGE_H

#include "vsir/program.h"

/* Sets each resource's flags to say what the instructions do with it. */
void vsir_find_usage(struct vsir_program *program);

#endif
