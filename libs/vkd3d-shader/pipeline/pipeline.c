#include "pipeline/pipeline.h"
#include "pipeline/inspect.h"
#include "cfg/structurizer.h"
#include "passes/passes.h"

struct function_job
{
    struct vsir_program *program;
    struct vsir_function *function;
    /* Many shaders are one block, and need few of the passes. */
    bool has_edges;
    struct vsir_analyses analyses;
};

static void run_step(struct function_job *job, enum pipeline_step step)
{
    struct vsir_program *program = job->program;
    struct vsir_function *function = job->function;

    switch (step)
    {
        case STEP_LOWER_SWITCHES:
            vsir_lower_switches(program, function);
            break;

        case STEP_SSA_TO_TEMPS:
            vsir_ssa_to_temps(program, function);
            break;

        case STEP_MAKE_REDUCIBLE:
            /* vsir_cfg, dominators and loops. */
            vsir_analyse(&job->analyses, program->arena, function);
            if (job->analyses.forest.irreducible)
            {
                vsir_make_reducible(program, function, &job->analyses.cfg);
                vsir_analyse(&job->analyses, program->arena, function);
            }
            break;

        case STEP_STRUCTURIZE:
            if (job->has_edges)
                vsir_structurize(program, function, &job->analyses);
            else
                vsir_structurize_lone_block(program, function);
            break;

        case STEP_TIDY:
            vsir_tidy_structure(program, function);
            break;

        default:
            vsir_repair_values(program, function);
            break;
    }
}

void vsir_run_pipeline(struct vsir_program *program, const struct vkd3d_shader_ext_inspect_info *inspect, bool validate)
{
    struct function_job jobs[VSIR_MAX_FUNCTIONS];
    const uint32_t count = program->function_count;
    struct inspector inspector;
    const bool inspects = inspector_init(&inspector, program, inspect, validate);

    if (inspects)
        inspect_step(&inspector, STEP_INPUT);
    vsir_remove_dead_code(program);
    if (inspects)
        inspect_step(&inspector, STEP_DEAD_CODE);

    for (uint32_t i = 0; i < count; ++i)
    {
        jobs[i].program = program;
        jobs[i].function = &program->functions[i];
        jobs[i].has_edges = program->functions[i].blocks.items[0].successor_count;
    }
    for (enum pipeline_step step = STEP_LOWER_SWITCHES; step < STEP_COUNT; ++step)
    {
        for (uint32_t i = 0; i < count; ++i)
        {
            if (jobs[i].has_edges || step == STEP_STRUCTURIZE || step == STEP_REPAIR_VALUES)
                run_step(&jobs[i], step);
        }
        if (inspects)
            inspect_step(&inspector, step);
    }
}
