#include "api/vkd3d/translate.h"
#include "api/vkd3d/debug.h"
#include "base/request.h"
#include "lower/lower.h"
#include "pipeline/pipeline.h"
#include "spirv/spirv.h"

const struct target *run_passes(struct vsir_program *program, const struct vkd3d_shader_compile_info *info)
{
    struct description *description = ARENA_NEW(program->arena, struct description, 1);
    const struct vkd3d_shader_ext_nvapi_info *nvapi =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_NVAPI_INFO);
    struct pipeline pipeline;

    if (nvapi)
        lower_name_nvapi_uav(program, nvapi->register_space, nvapi->register_index);
    pipeline_init(&pipeline, program, find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO),
            debug_setting(DEBUG_FORCE_VALIDATION));
    description->program = program;
    description->info = info;
    describe_target(description);
    description->target.strips_debug = debug_is_stripped(info);
    pipeline.job.target = &description->target;
    pipeline_run(&pipeline, PIPELINE_PREPARE);

    describe_bindings(description);
    describe_varyings(description);

    pipeline.job.layout = &description->layout;
    pipeline_run(&pipeline, PIPELINE_LOWER);
    pipeline_run(&pipeline, PIPELINE_STRUCTURE);
    return &description->target;
}

struct vkd3d_shader_code translate_to_spirv(struct vsir_program *program, const struct vkd3d_shader_compile_info *info)
{
    const struct spirv_binary binary = spirv_write(program, run_passes(program, info));

    return (struct vkd3d_shader_code){binary.words, binary.count * sizeof(*binary.words)};
}
