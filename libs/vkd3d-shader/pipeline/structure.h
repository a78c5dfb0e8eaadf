/* The steps from a graph to a tree, as passes. */
#ifndef VKD3D_PIPELINE_STRUCTURE_H
#define VKD3D_PIPELINE_STRUCTURE_H

#include "vsir/pass.h"

extern const struct vsir_pass pipeline_lower_switches, pipeline_ssa_to_temps, pipeline_make_reducible,
        pipeline_tie_break_blocks, pipeline_structurize, pipeline_tidy, pipeline_anchor_break_blocks,
        pipeline_repair_values;

#endif
