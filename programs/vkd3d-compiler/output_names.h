/* Gives each shader of a batch an output file of its own. */
#ifndef VKD3D_COMPILER_OUTPUT_NAMES_H
#define VKD3D_COMPILER_OUTPUT_NAMES_H

#include "plan.h"

/* Keeps the plan's order. A file that can have no name of its own gets a problem. */
void name_outputs(const struct options *options, struct plan *plan);

#endif
