#include "targets.h"
#include "mutate.h"
#include "validator.h"
#include "vkd3d_shader_ext.h"
#include "vsir/parse.h"
#include "vsir/print.h"

#include <stdio.h>
#include <stdlib.h>

unsigned long fuzz_translation_count;

/* Frees the messages. */
static const char *judge_result(int result, char *messages)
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

/* The copy has no spare byte, so that AddressSanitizer sees any overrun. */
static struct vkd3d_shader_code signed_copy(struct vkd3d_shader_code input)
{
    void *copy = malloc(input.size + !input.size);

    if (!copy)
        abort();
    sign_container(memcpy(copy, input.code, input.size), input.size);
    return (struct vkd3d_shader_code){copy, input.size};
}

static const char *compile_and_judge(const struct vkd3d_shader_compile_info *info)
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
        problem = problem ? problem : validate_spirv(out);
    }
    else if (memchr(out.code, '\x1b', out.size) || memchr(out.code, 0, out.size))
    {
        problem = "A listing holds a control character.";
    }
    vkd3d_shader_free_shader_code(&out);
    return problem;
}

static const char *scan_and_judge(struct vkd3d_shader_compile_info info)
{
    struct vkd3d_shader_scan_hull_shader_tessellation_info tessellation = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_HULL_SHADER_TESSELLATION_INFO};
    struct vkd3d_shader_scan_combined_resource_sampler_info samplers = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO, .next = &tessellation};
    struct vkd3d_shader_scan_signature_info signatures = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &samplers};
    struct vkd3d_shader_scan_descriptor_info descriptors = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO, .next = &signatures};
    char *messages;
    int result;

    info.next = &descriptors;
    if ((result = vkd3d_shader_scan(&info, &messages)) >= 0)
    {
        vkd3d_shader_free_scan_combined_resource_sampler_info(&samplers);
        vkd3d_shader_free_scan_signature_info(&signatures);
        vkd3d_shader_free_scan_descriptor_info(&descriptors);
    }
    return judge_result(result, messages);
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
            .views = "input,cfg,post-dominator-tree,structure,stats",
            .report = judge_view,
            .context = &has_escape};
    const char *problem;

    info.next = &inspect;
    info.target_type = VKD3D_SHADER_TARGET_SPIRV_TEXT;
    problem = compile_and_judge(&info);
    return has_escape ? "A view holds an escape character." : problem;
}

/* Each bit of "choices" picks one of two settings. */
static const char *translate(struct vkd3d_shader_code container, uint32_t choices)
{
    static const enum vkd3d_shader_spirv_extension extensions[] = {1, 2, 3, 4, 5};
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_FEATURE, choices & 1 ? 0xf : 0x7},
            {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV, choices >> 1 & 1},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS, choices >> 2 & 1},
            {VKD3D_SHADER_COMPILE_OPTION_FORMATTING, VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES},
    };
    const struct vkd3d_shader_ext_target_info device = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO, .vulkan_minor_version = 3, .extensions = ~0u};
    const struct vkd3d_shader_spirv_target_info target = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .next = choices >> 3 & 1 ? &device : NULL,
            .extensions = extensions,
            .extension_count = ARRAY_SIZE(extensions),
    };
    struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &target,
            .source = container,
            .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .options = options,
            .option_count = ARRAY_SIZE(options),
            .log_level = VKD3D_SHADER_LOG_INFO,
    };
    const char *problem = compile_and_judge(&info);

    if (problem || choices >> 4 & 1)
        return problem;
    if (choices >> 5 & 1)
        return scan_and_judge(info);
    if (!(choices >> 6 & 3))
        return inspect_and_judge(info);
    info.target_type = VKD3D_SHADER_TARGET_D3D_ASM;
    return compile_and_judge(&info);
}

/* The digest is overwritten anyway, so its first byte can choose the settings. */
static const char *run_bytecode(struct vkd3d_shader_code input)
{
    const struct vkd3d_shader_code container = signed_copy(input);
    const char *problem = translate(container, input.size > 4 ? ((const uint8_t *)input.code)[4] : 0);

    free((void *)container.code);
    return problem;
}

static bool same_code(struct vkd3d_shader_code a, struct vkd3d_shader_code b)
{
    return a.size == b.size && (!a.size || !memcmp(a.code, b.code, a.size));
}

static const char *rewrite_container(const struct vkd3d_shader_dxbc_desc *desc)
{
    struct vkd3d_shader_dxbc_desc again;
    struct vkd3d_shader_code rewritten;
    bool same = false;

    if (vkd3d_shader_serialize_dxbc(desc->section_count, desc->sections, &rewritten, NULL) < 0)
        return "A container that was read cannot be written.";
    if (vkd3d_shader_parse_dxbc(&rewritten, 0, &again, NULL) >= 0)
    {
        same = again.section_count == desc->section_count;
        for (size_t i = 0; same && i < desc->section_count; ++i)
            same = again.sections[i].tag == desc->sections[i].tag
                    && same_code(again.sections[i].data, desc->sections[i].data);
        vkd3d_shader_free_dxbc(&again);
    }
    vkd3d_shader_free_shader_code(&rewritten);
    return same ? NULL : "A container changed when it was written and read again.";
}

static const char *run_container(struct vkd3d_shader_code input)
{
    const struct vkd3d_shader_code container = signed_copy(input);
    struct vkd3d_shader_signature signature;
    struct vkd3d_shader_dxbc_desc desc;
    char *messages;
    int result = vkd3d_shader_parse_dxbc(&container, 0, &desc, &messages);
    const char *problem = judge_result(result, messages);

    if (result >= 0)
    {
        problem = problem ? problem : rewrite_container(&desc);
        vkd3d_shader_free_dxbc(&desc);
    }
    if (!problem)
    {
        result = vkd3d_shader_parse_input_signature(&container, &signature, &messages);
        problem = judge_result(result, messages);
        if (result >= 0)
        {
            const struct vkd3d_shader_signature_element *last =
                    signature.element_count ? &signature.elements[signature.element_count - 1] : NULL;

            if (last
                    && !vkd3d_shader_find_signature_element(
                            &signature, last->semantic_name, last->semantic_index, last->stream_index))
                problem = "An element of a signature cannot be found by its own name.";
            vkd3d_shader_free_shader_signature(&signature);
        }
    }
    free((void *)container.code);
    return problem;
}

static const char *rewrite_root_signature(const struct vkd3d_shader_versioned_root_signature_desc *desc)
{
    struct vkd3d_shader_versioned_root_signature_desc again;
    struct vkd3d_shader_code first, second;
    char *messages;
    bool same = false;
    const int result = vkd3d_shader_serialize_root_signature(desc, &first, &messages);
    const char *problem = judge_result(result, messages);

    if (result < 0)
        return problem;
    if (vkd3d_shader_parse_root_signature(&first, &again, NULL) >= 0)
    {
        if (vkd3d_shader_serialize_root_signature(&again, &second, NULL) >= 0)
        {
            same = same_code(first, second);
            vkd3d_shader_free_shader_code(&second);
        }
        vkd3d_shader_free_root_signature(&again);
    }
    vkd3d_shader_free_shader_code(&first);
    return same ? problem : "A root signature changed when it was written and read again.";
}

/* The input is the RTS0 section alone. */
static const char *run_root_signature(struct vkd3d_shader_code input)
{
    const struct vkd3d_shader_dxbc_section_desc section = {read_u32("RTS0"), input};
    struct vkd3d_shader_versioned_root_signature_desc desc, converted;
    struct vkd3d_shader_code container;
    const char *problem;
    char *messages;
    int result;

    if (vkd3d_shader_serialize_dxbc(1, &section, &container, NULL) < 0)
        return "A section cannot be put in a container.";
    result = vkd3d_shader_parse_root_signature(&container, &desc, &messages);
    problem = judge_result(result, messages);
    if (result >= 0)
    {
        problem = problem ? problem : rewrite_root_signature(&desc);
        if (vkd3d_shader_convert_root_signature(&converted, desc.version == 1 ? 2 : 1, &desc) >= 0)
        {
            problem = problem ? problem : rewrite_root_signature(&converted);
            vkd3d_shader_free_root_signature(&converted);
        }
        vkd3d_shader_free_root_signature(&desc);
    }
    vkd3d_shader_free_shader_code(&container);
    return problem;
}

/* A quoted name includes the second half of the input, and any other a fixed text. */
static int open_include(const char *name, bool local, const char *parent, void *context, struct vkd3d_shader_code *out)
{
    static const char fixed[] = "#pragma once\n#define TWICE(x) x x\n#if 1\nincluded\n#endif";
    const struct vkd3d_shader_code *input = context;

    (void)parent;
    if (*name == '?')
        return VKD3D_ERROR;
    *out = signed_copy(local ? (struct vkd3d_shader_code){(const char *)input->code + input->size / 2, input->size / 2}
                             : (struct vkd3d_shader_code){fixed, sizeof(fixed) - 1});
    return VKD3D_OK;
}

static void close_include(const struct vkd3d_shader_code *code, void *context)
{
    (void)context;
    free((void *)code->code);
}

static const char *run_preprocessor(struct vkd3d_shader_code input)
{
    const struct vkd3d_shader_preprocess_info preprocess = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .macros = &(struct vkd3d_shader_macro){"GIVEN", "1 + GIVEN"},
            .macro_count = 1,
            .pfn_open_include = open_include,
            .pfn_close_include = close_include,
            .include_context = &input,
    };
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &preprocess,
            .source = input,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .log_level = VKD3D_SHADER_LOG_INFO,
    };
    struct vkd3d_shader_code out;
    char *messages;
    const int result = vkd3d_shader_preprocess(&info, &out, &messages);

    if (result >= 0)
        vkd3d_shader_free_shader_code(&out);
    return judge_result(result, messages);
}

/* The first line may be "//" and a profile. */
static void read_profile(struct vkd3d_shader_code hlsl, char profile[static 7])
{
    memcpy(profile, hlsl.size >= 8 && !memcmp(hlsl.code, "//", 2) ? (const char *)hlsl.code + 2 : "ps_5_0", 6);
    profile[6] = 0;
}

static const char *run_hlsl(struct vkd3d_shader_code input)
{
    char profile[7], *messages;
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = profile};
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = input,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = VKD3D_SHADER_TARGET_DXBC_TPF,
            .log_level = VKD3D_SHADER_LOG_INFO,
    };
    struct vkd3d_shader_code bytecode;
    const char *problem;
    int result;

    read_profile(input, profile);
    result = vkd3d_shader_compile(&info, &bytecode, &messages);
    problem = judge_result(result, messages);
    if (result < 0)
        return problem;
    problem = problem ? problem : translate(bytecode, (uint32_t)input.size);
    vkd3d_shader_free_shader_code(&bytecode);
    return problem;
}

struct vsir_trial
{
    struct vkd3d_shader_code input;
    const char *problem;
};

static void try_vsir(struct shader_context *context, void *data)
{
    struct string_buffer first = {.arena = &context->arena}, second = first;
    struct vsir_trial *trial = data;

    vsir_print(vsir_parse(context, trial->input.code, trial->input.size), &first);
    trial->problem = "A program that was printed does not parse back to itself.";
    vsir_print(vsir_parse(context, first.text, first.length), &second);
    if (!strcmp(first.text, second.text))
        trial->problem = NULL;
}

static const char *run_vsir(struct vkd3d_shader_code input)
{
    struct vsir_trial trial = {.input = input};
    struct shader_context context;
    const char *problem;
    char *messages;
    int result;

    context_init(&context, NULL, VKD3D_SHADER_LOG_INFO, 0);
    result = context_run(&context, try_vsir, &trial);
    context_finish(&context, &messages);
    problem = judge_result(result, messages);
    return problem ? problem : trial.problem;
}

const struct fuzz_target fuzz_targets[] = {
        {"container", run_container, false},
        {"dxil", run_bytecode, true},
        {"hlsl", run_hlsl, false},
        {"preprocessor", run_preprocessor, false},
        {"root-signature", run_root_signature, false},
        {"tpf", run_bytecode, true},
        {"vsir", run_vsir, false},
        {0},
};

const struct fuzz_target *find_fuzz_target(const char *name)
{
    const struct fuzz_target *target = fuzz_targets;

    while (target->name && strcmp(target->name, name))
        ++target;
    return target->name ? target : NULL;
}
