/* Takes a program from a graph to a tree, without lowering it for any target. */
#ifndef TESTS_VSIR_PIPELINE_H
#define TESTS_VSIR_PIPELINE_H

#include "pipeline/pipeline.h"
#include "target/target.h"

static inline void vsir_run_pipeline_for(const struct target *target, struct vsir_program *program,
        const struct vkd3d_shader_ext_inspect_info *inspect, bool validate)
{
    struct pipeline pipeline;

    pipeline_init(&pipeline, program, inspect, validate);
    pipeline.job.target = target;
    pipeline_run(&pipeline, PIPELINE_PREPARE);
    pipeline_run(&pipeline, PIPELINE_STRUCTURE);
}

static inline void vsir_run_pipeline(
        struct vsir_program *program, const struct vkd3d_shader_ext_inspect_info *inspect, bool validate)
{
    static const struct target plain_target;

    vsir_run_pipeline_for(&plain_target, program, inspect, validate);
}

#endif
