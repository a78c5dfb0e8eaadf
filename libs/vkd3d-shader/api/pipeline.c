#include "api/pipeline.h"
#include "cfg/structurizer.h"
#include "passes/passes.h"

void vsir_run_pipeline(struct vsir_program *program, const struct vkd3d_shader_ext_inspect_info *inspect, bool validate)
{
    (void)inspect;
    (void)validate;
    vsir_remove_dead_code(program);
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        struct vsir_function *function = &program->functions[i];
        struct vsir_analyses analyses;

        if (!function->blocks.items[0].successor_count)
        {
            vsir_structurize_lone_block(program, function);
            vsir_repair_values(program, function);
            continue;
        }
        vsir_lower_switches(program, function);
        vsir_phis_to_temps(program, function);
        vsir_analyse(&analyses, program->arena, function);
        if (analyses.forest.irreducible)
        {
            vsir_make_reducible(program, function, &analyses.cfg);
            vsir_analyse(&analyses, program->arena, function);
        }
        vsir_structurize(program, function, &analyses);
        vsir_tidy_structure(program, function);
        vsir_repair_values(program, function);
    }
}
