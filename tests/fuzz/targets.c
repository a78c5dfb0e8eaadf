#include "targets.h"
#include "mutate.h"
#include "translate.h"
#include "validator.h"
#include "vkd3d_shader_ext.h"
#include "vsir/parse.h"
#include "vsir/print.h"

#include <stdlib.h>

/* The copy has no spare byte, so that AddressSanitizer sees any overrun. */
static struct vkd3d_shader_code signed_copy(struct vkd3d_shader_code input)
{
    void *copy = malloc(input.size + !input.size);

    if (!copy)
        abort();
    sign_container(memcpy(copy, input.code, input.size), input.size);
    return (struct vkd3d_shader_code){copy, input.size};
}

/* The digest is overwritten anyway, so it can choose the settings. */
static uint64_t read_choices(struct vkd3d_shader_code container)
{
    const char *bytes = container.code;

    return container.size < 12 ? 0 : read_u32(bytes + 4) | (uint64_t)read_u32(bytes + 8) << 32;
}

static const char *run_bytecode(struct vkd3d_shader_code input)
{
    const struct vkd3d_shader_code container = signed_copy(input);
    const char *problem = translate_and_judge(container, read_choices(input));

    free((void *)container.code);
    return problem;
}

/* Tokens have no spare field, so a hash of them all chooses the settings. */
static const char *run_d3dbc(struct vkd3d_shader_code input)
{
    struct random random = {0};

    for (size_t i = 0; i < input.size; ++i)
        random = (struct random){random_bits(&random) + ((const uint8_t *)input.code)[i]};
    return translate_d3dbc_and_judge(input, random_bits(&random));
}

static const char *run_effect(struct vkd3d_shader_code input)
{
    const bool is_container = input.size >= 4 && !memcmp(input.code, "DXBC", 4);
    const struct vkd3d_shader_code source = is_container ? signed_copy(input) : input;
    const char *problem = list_and_judge(source, VKD3D_SHADER_SOURCE_FX);

    problem = problem ? problem : list_and_judge(source, VKD3D_SHADER_SOURCE_TX);
    if (is_container)
        free((void *)source.code);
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

/* A file that includes itself twice would otherwise spend the fuzzer's time reaching the library's limit. */
#define MAX_INCLUDES 20

struct includes
{
    struct vkd3d_shader_code input;
    uint32_t count;
};

/* A quoted name includes the second half of the input, and any other a fixed text. */
static int open_include(const char *name, bool local, const char *parent, void *context, struct vkd3d_shader_code *out)
{
    static const char fixed[] = "#pragma once\n#define TWICE(x) x x\n#if 1\nincluded\n#endif";
    struct includes *includes = context;
    const struct vkd3d_shader_code *input = &includes->input;

    (void)parent;
    if (*name == '?' || ++includes->count > MAX_INCLUDES)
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

/* Without callbacks, the library would open the machine's files. */
static struct vkd3d_shader_preprocess_info preprocess_info(struct includes *includes)
{
    static const struct vkd3d_shader_macro macro = {"GIVEN", "1 + GIVEN"};

    return (struct vkd3d_shader_preprocess_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .macros = &macro,
            .macro_count = 1,
            .pfn_open_include = open_include,
            .pfn_close_include = close_include,
            .include_context = includes,
    };
}

static enum vkd3d_shader_target_type target_of(const char *profile)
{
    if (!strncmp(profile, "fx", 2))
        return VKD3D_SHADER_TARGET_FX;
    return strlen(profile) > 3 && profile[3] < '4' ? VKD3D_SHADER_TARGET_D3D_BYTECODE : VKD3D_SHADER_TARGET_DXBC_TPF;
}

static int compile_hlsl(struct vkd3d_shader_code source, const char *profile, uint32_t compatibility,
        enum vkd3d_shader_target_type target, struct vkd3d_shader_code *out, char **messages)
{
    const struct vkd3d_shader_compile_option options[] = {
            {VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY, compatibility},
            {VKD3D_SHADER_COMPILE_OPTION_EXT_HLSL_LINES, target == VKD3D_SHADER_TARGET_SPIRV_BINARY},
    };
    const struct vkd3d_shader_preprocess_info preprocess = preprocess_info(&(struct includes){.input = source});
    const struct vkd3d_shader_hlsl_source_info hlsl = {.type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO,
            .next = &preprocess,
            .entry_point = "main",
            .profile = profile};
    const struct vkd3d_shader_compile_info info = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source = source,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = target,
            .options = options,
            .option_count = ARRAY_SIZE(options),
            .log_level = VKD3D_SHADER_LOG_INFO,
    };

    return vkd3d_shader_compile(&info, out, messages);
}

/* The input is text that defines the macro "main", or else an RTS0 section. */
static const char *run_root_signature(struct vkd3d_shader_code input)
{
    static const char *const profiles[] = {"rootsig_1_0", "rootsig_1_1", "rootsig_1_1", "rootsig_1_2"};
    const struct vkd3d_shader_dxbc_section_desc section = {read_u32("RTS0"), input};
    struct vkd3d_shader_versioned_root_signature_desc desc, converted;
    struct vkd3d_shader_code container;
    const char *problem = NULL;
    char *messages;
    int result;

    if (input.size && *(const char *)input.code == '#')
    {
        result = compile_hlsl(input, profiles[input.size % ARRAY_SIZE(profiles)], 0, VKD3D_SHADER_TARGET_DXBC_TPF,
                &container, &messages);
        problem = judge_result(result, messages);
        if (result < 0)
            return problem;
    }
    else if (vkd3d_shader_serialize_dxbc(1, &section, &container, NULL) < 0)
    {
        return "A section cannot be put in a container.";
    }
    result = vkd3d_shader_parse_root_signature(&container, &desc, &messages);
    problem = judge_result(result, messages) ? "A root signature was refused without a proper message." : problem;
    problem = problem ? problem : list_and_judge(container, VKD3D_SHADER_SOURCE_DXBC_TPF);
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

static const char *run_preprocessor(struct vkd3d_shader_code input)
{
    const struct vkd3d_shader_preprocess_info preprocess = preprocess_info(&(struct includes){.input = input});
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

static const char *judge_compiled(struct vkd3d_shader_code code, enum vkd3d_shader_target_type type)
{
    if (type == VKD3D_SHADER_TARGET_FX)
        return list_and_judge(code, VKD3D_SHADER_SOURCE_FX);
    return type == VKD3D_SHADER_TARGET_D3D_BYTECODE ? run_d3dbc(code) : translate_and_judge(code, read_choices(code));
}

static const char *judge_with_lines(struct vkd3d_shader_code source, const char *profile, uint32_t compatibility)
{
    struct vkd3d_shader_code spirv;
    char *messages;
    const int result =
            compile_hlsl(source, profile, compatibility, VKD3D_SHADER_TARGET_SPIRV_BINARY, &spirv, &messages);
    const char *problem = judge_result(result, messages);

    if (result < 0)
        return problem;
    problem = problem ? problem : validate_spirv(spirv, RULES_VULKAN);
    vkd3d_shader_free_shader_code(&spirv);
    return problem;
}

/* The input may start with "//" and a profile. A digit for the compatibility option may follow a short profile. */
static const char *run_hlsl(struct vkd3d_shader_code input)
{
    const size_t short_length = strlen("//ps_5_0");
    char header[sizeof("//ps_4_0_level_9_1")] = "//ps_5_0", *messages;
    struct vkd3d_shader_code bytecode;
    uint32_t compatibility = 0;
    const char *problem;
    int result;

    if (input.size >= sizeof(header) && !memcmp(input.code, header, 2))
        memcpy(header, input.code, sizeof(header) - 1);
    if (header[short_length] != '_')
    {
        compatibility = header[short_length] >= '0' ? (uint32_t)(header[short_length] - '0') : 0;
        header[short_length] = 0;
    }
    result = compile_hlsl(input, header + 2, compatibility, target_of(header + 2), &bytecode, &messages);
    problem = judge_result(result, messages);
    if (result < 0)
        return problem;
    problem = problem ? problem : judge_compiled(bytecode, target_of(header + 2));
    vkd3d_shader_free_shader_code(&bytecode);
    if (!problem && input.size % 4 == 0)
        problem = judge_with_lines(input, header + 2, compatibility);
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
        {"container", run_container, INPUT_BYTES},
        {"d3dbc", run_d3dbc, INPUT_BYTES},
        {"dxil", run_bytecode, INPUT_SHADER},
        {"effect", run_effect, INPUT_BYTES},
        {"hlsl", run_hlsl, INPUT_TEXT},
        {"preprocessor", run_preprocessor, INPUT_TEXT},
        {"root-signature", run_root_signature, INPUT_TEXT},
        {"tpf", run_bytecode, INPUT_SHADER},
        {"vsir", run_vsir, INPUT_TEXT},
        {0},
};

const struct fuzz_target *find_fuzz_target(const char *name)
{
    const struct fuzz_target *target = fuzz_targets;

    while (target->name && strcmp(target->name, name))
        ++target;
    return target->name ? target : NULL;
}
