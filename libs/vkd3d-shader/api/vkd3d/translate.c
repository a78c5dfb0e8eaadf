#include "api/vkd3d/translate.h"
#include "api/vkd3d/debug.h"
#include "base/request.h"
#include "pipeline/pipeline.h"
#include "spirv/spirv.h"

struct vkd3d_shader_code translate_to_spirv(struct vsir_program *program, const struct vkd3d_shader_compile_info *info)
{
    struct vkd3d_shader_code code;
    struct pipeline pipeline;

    pipeline_init(&pipeline, program, find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO),
            debug_setting(DEBUG_FORCE_VALIDATION));
    pipeline_run(&pipeline, PIPELINE_PREPARE);
    pipeline_run(&pipeline, PIPELINE_STRUCTURE);
    spirv_write(program, info, &code);
    return code;
}
