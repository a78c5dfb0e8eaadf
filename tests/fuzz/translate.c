#define _GNU_SOURCE
#include "translate.h"
#include "mutate.h"
#include "pipeline.h"
#include "proton.h"
#include "targets.h"
#include "validator.h"
#include "vkd3d-common/common.h"

#include <stdio.h>

unsigned long fuzz_translation_count;

const char *judge_result(int result, char *messages)
{
    static char text[1024];
    const char *problem = NULL;

    if (result == VKD3D_ERROR_OUT_OF_MEMORY)
        problem = "A small input ran out of memory";
    else if (result < 0 && (!messages || !strstr(messages, ": E")))
        problem = "A refusal has no error message";
    else if (messages && strchr(messages, '\x1b'))
        problem = "A message holds an escape character";
    if (problem)
        snprintf(text, sizeof(text), "%s: %s", problem, messages ? messages : "");
    vkd3d_shader_free_messages(messages);
    return problem ? text : NULL;
}

static const char *compile_and_judge(const struct vkd3d_shader_compile_info *info, bool for_opengl)
{
    struct vkd3d_shader_code out;
    char *messages;
    const int result = vkd3d_shader_compile(info, &out, &messages);
    const char *problem = judge_result(result, messages);

    if (result < 0)
        return problem;
    if (info->target_type == VKD3D_SHADER_TARGET_SPIRV_BINARY)
    {
        ++fuzz_translation_count;
        problem = problem ? problem : validate_spirv(out, for_opengl ? RULES_OPENGL : RULES_VULKAN);
    }
    else if (memchr(out.code, '\x1b', out.size) || memchr(out.code, 0, out.size))
    {
        problem = "A listing holds a control character.";
    }
    vkd3d_shader_free_shader_code(&out);
    return problem;
}

/* Scans the shader, as a caller does to learn what it needs, and translates it for a pipeline that has that. */
static const char *compile_for_pipeline(
        struct vkd3d_shader_compile_info info, struct vkd3d_shader_spirv_target_info target, struct random random)
{
    struct vkd3d_shader_scan_hull_shader_tessellation_info tessellation = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_HULL_SHADER_TESSELLATION_INFO, .next = info.next};
    struct vkd3d_shader_scan_combined_resource_sampler_info samplers = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO, .next = &tessellation};
    struct vkd3d_shader_scan_signature_info signatures = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &samplers};
    struct vkd3d_shader_scan_descriptor_info descriptors = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = &signatures};
    const char *problem;
    struct arena arena;
    char *messages;
    int result;

    info.next = &descriptors;
    result = vkd3d_shader_scan(&info, &messages);
    problem = judge_result(result, messages);
    if (result < 0)
        return problem;

    init_test_arena(&arena, 0);
    info.next = describe_pipeline(&arena, &random, &descriptors, &signatures, &target, &target);
    problem = problem ? problem
                      : compile_and_judge(&info, target.environment == VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5);
    arena_free(&arena);
    vkd3d_shader_free_scan_combined_resource_sampler_info(&samplers);
    vkd3d_shader_free_scan_signature_info(&signatures);
    vkd3d_shader_free_scan_descriptor_info(&descriptors);
    return problem;
}

static void judge_view(void *has_escape, const char *view, const char *text)
{
    (void)view;
    *(bool *)has_escape |= strchr(text, '\x1b') != NULL;
}

static const char *inspect_and_judge(struct vkd3d_shader_compile_info info)
{
    bool has_escape = false;
    const struct vkd3d_shader_ext_inspect_info inspect = {.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO,
            .next = info.next,
            .views = "input,cfg,post-dominator-tree,selectors,structure,stats,bindings,bindings-json",
            .report = judge_view,
            .context = &has_escape};
    const char *problem;

    info.next = &inspect;
    info.target_type = VKD3D_SHADER_TARGET_SPIRV_TEXT;
    problem = compile_and_judge(&info, false);
    return has_escape ? "A view holds an escape character." : problem;
}

struct entry_point_choice
{
    struct random random;
    uint32_t count;
    char name[256];
};

static void consider_entry_point(void *context, const char *name, const char *stage)
{
    struct entry_point_choice *choice = context;

    (void)stage;
    if (!random_below(&choice->random, ++choice->count))
        snprintf(choice->name, sizeof(choice->name), "%s", name);
}

/* Leaves the name empty unless the container is a library. */
static void choose_entry_point(struct vkd3d_shader_code container, struct entry_point_choice *choice)
{
    const struct vkd3d_shader_ext_entry_point_info list = {.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO,
            .name = "",
            .report = consider_entry_point,
            .context = choice};
    const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &list,
            .source = container,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL};

    /* Only a library has this section. */
    if (memmem(container.code, container.size, "RDAT", 4))
        vkd3d_shader_scan(&info, NULL);
}

static const char *translate_as(
        enum vkd3d_shader_source_type type, struct vkd3d_shader_code container, uint64_t choices)
{
    static const enum vkd3d_shader_spirv_extension extensions[] = {1, 2, 3, 4, 5};
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_FEATURE, choices & 1 ? 0xf : 0x7},
            {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, choices >> 1 & 1},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS, choices >> 2 & 1},
            {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV, choices >> 9 & 1},
            {VKD3D_SHADER_COMPILE_OPTION_WRITE_TESS_GEOM_POINT_SIZE, choices >> 10 & 1},
            {VKD3D_SHADER_COMPILE_OPTION_FORMATTING, VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES},
    };
    struct entry_point_choice choice = {.random = {choices}};
    struct vkd3d_shader_ext_entry_point_info entry_point = {.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO};
    const struct vkd3d_shader_ext_target_info device = {.type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO,
            .next = &entry_point,
            .vulkan_minor_version = choices >> 11 & 1 ? 3 : choices >> 12 & 3,
            .extensions = ~0u};
    const struct vkd3d_shader_spirv_target_info target = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .next = choices >> 3 & 1 ? (const void *)&device : &entry_point,
            .extensions = extensions,
            .extension_count = ARRAY_SIZE(extensions),
    };
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &target,
            .source = container,
            .source_type = type,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .options = options,
            .option_count = ARRAY_SIZE(options),
            .log_level = VKD3D_SHADER_LOG_INFO,
    };

    choose_entry_point(container, &choice);
    entry_point.name = *choice.name ? choice.name : NULL;
    switch (choices >> 4 & 15)
    {
        case 0:
            return inspect_and_judge(info);
        case 2:
            info.target_type = VKD3D_SHADER_TARGET_D3D_ASM;
            return compile_and_judge(&info, false);
        default:
            return choices >> 8 & 1 ? compile_for_pipeline(info, target, (struct random){choices})
                                    : compile_and_judge(&info, false);
    }
}

const char *translate_and_judge(struct vkd3d_shader_code container, uint64_t choices)
{
    if ((choices >> 4 & 15) >= 11)
        return convert_and_judge(container, (struct random){choices});
    return translate_as(VKD3D_SHADER_SOURCE_DXBC_DXIL, container, choices);
}

const char *translate_d3dbc_and_judge(struct vkd3d_shader_code tokens, uint64_t choices)
{
    return translate_as(VKD3D_SHADER_SOURCE_D3D_BYTECODE, tokens, choices);
}

const char *list_and_judge(struct vkd3d_shader_code source, enum vkd3d_shader_source_type type)
{
    const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .source = source,
            .source_type = type,
            .target_type = VKD3D_SHADER_TARGET_D3D_ASM,
            .log_level = VKD3D_SHADER_LOG_INFO};

    return compile_and_judge(&info, false);
}
