/* HLSL to bytecode, or to glslang's SPIR-V. */
#include "shader_runner/runner.h"

#include <stdlib.h>

bool library_converts(enum vkd3d_shader_source_type source, enum vkd3d_shader_target_type target)
{
    unsigned int count;
    const enum vkd3d_shader_target_type *targets = vkd3d_shader_get_supported_target_types(source, &count);

    for (unsigned int i = 0; i < count; ++i)
    {
        if (targets[i] == target)
            return true;
    }
    return false;
}

bool call_library(struct runner *r,
        int (*function)(const struct vkd3d_shader_compile_info *, struct vkd3d_shader_code *, char **),
        const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *output)
{
    struct vkd3d_shader_code code = {0};
    char *messages = NULL;
    const int result = function(info, &code, &messages);

    r->library_result = result;
    if (result < 0)
    {
        fail(r, "The library refused %s with result %d.\n%s", info->source_name, result, messages ? messages : "");
    }
    else
    {
        *output = (struct vkd3d_shader_code){arena_strndup(r->arena, code.size ? code.code : "", code.size), code.size};
        vkd3d_shader_free_shader_code(&code);
    }
    vkd3d_shader_free_messages(messages);
    return result >= 0;
}

/* The nearest model that the stage has a profile for. */
static uint32_t profile_model(enum stage stage, uint32_t model)
{
    if (stage == STAGE_EFFECT)
        return model < MODEL_TPF ? 20 : min_u32(model, 50);
    return stage == STAGE_HULL || stage == STAGE_DOMAIN ? max_u32(model, 50) : model;
}

static bool compile_with_library(struct runner *r, const struct shader_source *source, struct shader *shader)
{
    const uint32_t model = profile_model(source->stage, r->environment.model), options = r->requirements->options;
    const bool is_effect = source->stage == STAGE_EFFECT, is_old = model < MODEL_TPF;
    const enum vkd3d_shader_target_type bytecode =
            is_old ? VKD3D_SHADER_TARGET_D3D_BYTECODE : VKD3D_SHADER_TARGET_DXBC_TPF;
    const struct vkd3d_shader_compile_option compile_options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_1_17},
            {VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER,
                    (options & OPTION_ROW_MAJOR ? VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR : 0)
                            | (options & OPTION_COLUMN_MAJOR ? VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR
                                                             : 0)},
            {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY,
                    options & OPTION_BACKCOMPAT ? VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES : 0},
    };
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .entry_point = "main",
            .profile = format_text(r->arena, "%s_%u_%u", stage_infos[source->stage].profile, model / 10, model % 10),
    };
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = source->code,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = is_effect ? VKD3D_SHADER_TARGET_FX : bytecode,
            .options = compile_options,
            .option_count = ARRAY_SIZE(compile_options),
            .log_level = VKD3D_SHADER_LOG_WARNING,
            .source_name = stage_infos[source->stage].section,
    };

    shader->type = is_old ? VKD3D_SHADER_SOURCE_D3D_BYTECODE : VKD3D_SHADER_SOURCE_DXBC_TPF;
    return call_library(r, vkd3d_shader_compile, &info, &shader->code);
}

static enum compiler_status compile_with_glslang(
        struct runner *r, const struct shader_source *source, struct shader *shader)
{
    const char *program = getenv("GLSLANG"), *stage = stage_infos[source->stage].glslang, *messages;

    if (!stage || r->requirements->options & (OPTION_ROW_MAJOR | OPTION_BACKCOMPAT))
    {
        fail(r, "glslang has no such stage or option.");
        return COMPILER_REFUSED;
    }

#define SHIFT(option, kind) option, format_text(r->arena, "%u", GLSLANG_BINDING(kind))
    const char *arguments[] = {program ? program : "glslangValidator", "-D", "-V", "-e", "main", "-S", stage, "--quiet",
            "--target-env", "vulkan1.1", "-fhlsl_functionality1", "--hlsl-iomap", "--auto-map-bindings",
            SHIFT("--shift-texture-binding", RESOURCE_SRV), SHIFT("--shift-uav-binding", RESOURCE_UAV),
            SHIFT("--shift-UBO-binding", RESOURCE_CBV), SHIFT("--shift-sampler-binding", RESOURCE_SAMPLER),
            r->requirements->capabilities[VULKAN_NATIVE_16_BIT] ? "--hlsl-enable-16bit-types" : "--quiet", "-o"};
#undef SHIFT
    const enum compiler_status status =
            run_compiler(r->arena, arguments, ARRAY_SIZE(arguments), source->code, &shader->code, &messages);

    if (status == COMPILER_DID_NOT_RUN)
        fail(r, "glslang did not run (%s). Put glslangValidator on PATH, or name it in GLSLANG.", messages);
    else if (status == COMPILER_REFUSED)
        fail(r, "glslang cannot compile this shader.");
    if (status != COMPILER_SUCCEEDED || !r->device
            || vulkan_accepts_shader(
                    r->device, &(struct vulkan_shader){.words = shader->code.code, .size = shader->code.size}))
        return status;
    fail(r, "glslang makes invalid SPIR-V of this shader.");
    return COMPILER_REFUSED;
}

enum compiler_status compile_shader(struct runner *r, const struct shader_source *source, struct shader *shader)
{
    enum compiler_status status = COMPILER_SUCCEEDED;

    *shader = (struct shader){.stage = source->stage, .line = r->line, .type = source->type, .code = source->code};
    if (r->environment.glslang)
    {
        status = compile_with_glslang(r, source, shader);
    }
    else if (source->type == VKD3D_SHADER_SOURCE_HLSL && r->environment.model >= MODEL_DXIL)
    {
        shader->type = VKD3D_SHADER_SOURCE_DXBC_DXIL;
        status = find_dxil(r, source, &shader->code);
    }
    else if (source->type == VKD3D_SHADER_SOURCE_HLSL && !compile_with_library(r, source, shader))
    {
        status = COMPILER_REFUSED;
    }
    shader->state = status == COMPILER_SUCCEEDED ? SHADER_READY : SHADER_BROKEN;
    return status;
}

bool check_preprocessor(struct runner *r, const struct shader_source *source)
{
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = source->code,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .log_level = VKD3D_SHADER_LOG_WARNING,
            .source_name = "preproc",
    };
    struct vkd3d_shader_code output = {0};
    const bool accepted = call_library(r, vkd3d_shader_preprocess, &info, &output);

    if (condition_holds(source->marks.fail, &r->environment))
        return !accepted || fail(r, "Expected the preprocessor to refuse this text.");
    if (accepted && (!strstr(output.code, "pass") || strstr(output.code, "fail")))
        return fail(r, "Expected output with \"pass\" and without \"fail\", but got:\n%s", (const char *)output.code);
    return accepted;
}
