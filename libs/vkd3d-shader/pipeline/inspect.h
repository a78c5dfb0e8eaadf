/* Makes the views of a translation that the caller, or the trace log, asks for. */
#ifndef VKD3D_PIPELINE_INSPECT_H
#define VKD3D_PIPELINE_INSPECT_H

#include "vsir/program.h"
#include "vkd3d_shader_ext.h"

/* The points of the pipeline, each named for what comes just before it. */
enum pipeline_step
{
    STEP_INPUT,
    STEP_DEAD_CODE,
    STEP_LOWER_SWITCHES,
    STEP_SSA_TO_TEMPS,
    STEP_MAKE_REDUCIBLE,
    STEP_STRUCTURIZE,
    STEP_TIDY,
    STEP_REPAIR_VALUES,
    STEP_COUNT,
};

struct program_size
{
    uint32_t blocks, instructions, temps;
};

struct inspector
{
    const struct vsir_program *program;
    const struct vkd3d_shader_ext_inspect_info *info;
    bool validates;
    /* A bit for each view. */
    uint32_t reported, logged;
    struct program_size sizes[STEP_COUNT];
};

/* "info" may be NULL. Returns false if there is nothing to do at any step. */
bool inspector_init(struct inspector *inspector, const struct vsir_program *program,
        const struct vkd3d_shader_ext_inspect_info *info, bool validate);
/* Call it at every step, in order. */
void inspect_step(struct inspector *inspector, enum pipeline_step step);

#endif
