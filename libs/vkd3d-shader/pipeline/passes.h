/* The table of passes. */
#ifndef VKD3D_PIPELINE_PASSES_H
#define VKD3D_PIPELINE_PASSES_H

#include "vsir/pass.h"

enum pipeline_phase
{
    /* Leaves what the shader really uses, for the interface to bind. */
    PIPELINE_PREPARE,
    /* From Direct3D's operations to the target's. */
    PIPELINE_LOWER,
    /* From a graph to a tree. */
    PIPELINE_STRUCTURE,
};

struct pipeline_row
{
    const struct vsir_pass *pass;
    enum pipeline_phase phase;
    /* The pass need not see what the one above builds, so one walk may serve both. */
    bool shares_walk;
};

#define PIPELINE_MAX_ROWS 128

extern const struct pipeline_row pipeline_rows[];
extern const uint32_t pipeline_row_count;

#endif
