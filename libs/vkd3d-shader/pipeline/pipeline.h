/* Runs the passes between a front end and a back end. */
#ifndef VKD3D_PIPELINE_H
#define VKD3D_PIPELINE_H

#include "pipeline/passes.h"
#include "vkd3d_shader_ext.h"

struct pipeline
{
    /* The interface sets its target before any phase, and its layout before PIPELINE_LOWER. */
    struct vsir_job job;
    /* NULL unless something is to be shown or validated. */
    struct inspector *inspector;
    /* By function, as it was before the structurizer. */
    bool has_edges[VSIR_MAX_FUNCTIONS];
};

/* "inspect" may be NULL. With "validate", the program is checked before the first pass and after each. */
void pipeline_init(struct pipeline *pipeline, struct vsir_program *program,
        const struct vkd3d_shader_ext_inspect_info *inspect, bool validate);
/* Call it for each phase, in order. The last leaves every function structured, as vsir/structure.h describes. */
void pipeline_run(struct pipeline *pipeline, enum pipeline_phase phase);
/* Runs one pass by itself. */
void pipeline_run_pass(struct pipeline *pipeline, const struct vsir_pass *pass);
/* For a scan, which runs no other pass: afterwards each access names the resource that it uses. */
void pipeline_settle_handles(struct vsir_program *program);

#endif
