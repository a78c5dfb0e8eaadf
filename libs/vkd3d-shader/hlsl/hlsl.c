#include "hlsl/hlsl.h"

#include "base/request.h"
#include "base/views.h"
#include "hlsl/program.h"

static void read_profile(struct hlsl_compiler *c, const char *name)
{
    c->profile = hlsl_find_profile(name);
    if (!strncmp(name, "tx_", 3) || !strncmp(name, "lib_", 4))
        fail_unsupported(c->context, HLSL_ERROR_PROFILE,
                "Profile \"%s\": texture shaders and libraries are not supported.", name);
    if (!c->profile)
        fail_unsupported(
                c->context, HLSL_ERROR_PROFILE, "Profile \"%s\" is unknown; ps_5_0 is an example of one.", name);
}

static void check_target(struct hlsl_compiler *c, enum vkd3d_shader_target_type target)
{
    static const struct
    {
        enum vkd3d_shader_target_type target;
        const char *name;
    } formats[] = {[HLSL_FORMAT_TPF] = {VKD3D_SHADER_TARGET_DXBC_TPF, "dxbc-tpf"},
            [HLSL_FORMAT_D3DBC] = {VKD3D_SHADER_TARGET_D3D_BYTECODE, "d3dbc"},
            [HLSL_FORMAT_EFFECT] = {VKD3D_SHADER_TARGET_FX, "fx"}};

    for (size_t i = 0; i < ARRAY_SIZE(formats); ++i)
    {
        if (formats[i].target == target && i != c->profile->format)
            fail_argument(c->context, HLSL_ERROR_PROFILE,
                    "Profile \"%s\" does not fit the target %s; it compiles to %s.", c->profile->name, formats[i].name,
                    formats[c->profile->format].name);
    }
}

static void read_options(struct hlsl_compiler *c, const struct vkd3d_shader_compile_info *info)
{
    const unsigned int order = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER, 0);
    const unsigned int compatibility = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY, 0);
    const unsigned int version =
            compile_option(info, VKD3D_SHADER_COMPILE_OPTION_API_VERSION, VKD3D_SHADER_API_VERSION_1_2);

    if (order & VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR)
        c->default_majority = HLSL_ROW_MAJOR;
    else if (order & VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR)
        c->default_majority = HLSL_COLUMN_MAJOR;
    c->maps_legacy_semantics = compatibility & VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES;
    c->aliases_double =
            (compatibility & VKD3D_SHADER_COMPILE_OPTION_DOUBLE_AS_FLOAT_ALIAS) && c->model < 40 && !c->modern;
    c->warns_of_truncation = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_WARN_IMPLICIT_TRUNCATION, true);
    c->has_const_uniforms = compatibility & VKD3D_SHADER_COMPILE_OPTION_CONST_GLOBAL_UNIFORMS;
    c->allows_overlap = compatibility & VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_PACKOFFSET_OVERLAP;
    c->widens_half_globals = compatibility & VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_HALF_GLOBALS;
    /* A caller that is older than an option cannot give it, so it gets what more sources rely on. */
    c->refuses_half_globals = version >= VKD3D_SHADER_API_VERSION_2_1 && !hlsl_is_effect(c) && !c->effect.entry;
    c->follows_ieee =
            compile_option(info, VKD3D_SHADER_COMPILE_OPTION_IEEE_754_FP, version >= VKD3D_SHADER_API_VERSION_2_2);
}

static void compile_phase(struct hlsl_compiler *c, struct hlsl_program *program, struct hlsl_phase *phase)
{
    hlsl_specialise(c, phase);
    hlsl_show_view(c, phase, VIEW_HLSL_INLINED);
    hlsl_lower(c, phase);
    hlsl_merge_expressions(c, phase);
    hlsl_dissolve_scopes(c, phase);
    hlsl_flag_far_jumps(c, phase);
    hlsl_remove_dead_code(c, phase);
    hlsl_fuse(phase);
    hlsl_show_view(c, phase, VIEW_HLSL);
    hlsl_check_code(c, program, phase);
    hlsl_stop_on_error(c);
    hlsl_allocate_registers(c, phase);
}

static struct vkd3d_shader_code compile_tpf(
        struct hlsl_compiler *c, struct hlsl_program *program, const char *entry_name)
{
    const enum vkd3d_shader_target_type target = c->info->target_type;

    hlsl_lay_out_buffers(c);
    hlsl_stop_on_error(c);
    for (uint32_t i = 0; i < program->phase_count; ++i)
        compile_phase(c, program, &program->phases[i]);
    hlsl_assign_bindings(c, program);
    hlsl_stop_on_error(c);
    if (c->profile->level_9_model && (target == VKD3D_SHADER_TARGET_DXBC_TPF || target == VKD3D_SHADER_TARGET_FX))
        program->level_9 = hlsl_compile_level_9(c, program, entry_name);
    return hlsl_write_container(c, program);
}

/* The memory that compiling has taken stays in use on the way to SPIR-V, so it leaves room for fewer instructions. */
static void check_translated_size(struct hlsl_compiler *c, const struct hlsl_program *program, size_t source_size)
{
    const size_t scaled = source_size / 3, taken = arena_size(c->arena) / HLSL_TRANSLATED_INSTRUCTION_BYTES;
    const size_t most = scaled > HLSL_MAX_TRANSLATED_INSTRUCTIONS ? scaled : HLSL_MAX_TRANSLATED_INSTRUCTIONS;
    const size_t count = program->instruction_count;

    if (count + taken > most)
    {
        fail_invalid(c->context, HLSL_ERROR_LIMIT,
                "The shader is too large for SPIR-V once its calls and loops are expanded: it has %zu instructions, "
                "and there is memory for %zu.",
                count, most > taken ? most - taken : 0);
    }
}

static void parse(struct hlsl_compiler *c)
{
    c->stage = c->profile->stage;
    /* An effect's source may use all that its shaders may, and each of those checks its own profile. */
    c->model = hlsl_is_effect(c) ? 50 : c->profile->model;
    read_options(c, c->info);
    c->undefined = hlsl_uint(c, 0);
    /* An earlier parse has given the warnings already. */
    c->is_quiet = c->effect.entry || c->modern;
    hlsl_parse(c);
    hlsl_stop_on_error(c);
    c->is_quiet = c->modern;
}

struct vkd3d_shader_code hlsl_compile_shader(
        struct hlsl_compiler *c, struct hlsl_program *program, const char *entry_name)
{
    parse(c);
    hlsl_build_entry(c, program, entry_name);
    return hlsl_is_d3dbc(c) ? hlsl_compile_d3dbc(c, program) : compile_tpf(c, program, entry_name);
}

enum hlsl_format hlsl_output_format(const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl_info =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);
    const struct hlsl_profile *profile = hlsl_info && hlsl_info->profile ? hlsl_find_profile(hlsl_info->profile) : NULL;

    return profile ? profile->format : HLSL_FORMAT_TPF;
}

struct vkd3d_shader_code hlsl_compile(struct shader_context *context, const struct vkd3d_shader_compile_info *info,
        struct preprocessed_text source, struct bytecode_lines *lines)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl_info =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);
    struct hlsl_compiler compiler = {.context = context, .arena = &context->arena, .info = info};
    struct hlsl_compiler *c = &compiler;
    struct hlsl_program program = {0};
    struct vkd3d_shader_code code;

    if (!hlsl_info || !hlsl_info->profile)
        context_fail(
                context, VKD3D_ERROR_INVALID_ARGUMENT, HLSL_ERROR_PROFILE, "HLSL needs a profile, such as ps_5_0.");
    if (source.length > INT32_MAX - 2)
        fail_invalid(context, HLSL_ERROR_LIMIT, "The preprocessed source exceeds 2 GiB.");
    read_profile(c, hlsl_info->profile);
    check_target(c, info->target_type);
    c->memory_limit = hlsl_memory_limit(source.source_size);
    c->text = source.text;
    c->text_length = (uint32_t)source.length;
    c->keeps_lines = lines;
    if (hlsl_is_effect(c))
    {
        parse(c);
        return hlsl_write_effect(c);
    }
    code = hlsl_compile_shader(c, &program, hlsl_info->entry_point ? hlsl_info->entry_point : "main");
    if (lines)
        *lines = hlsl_lines_of_origins(c, &program.origins);
    if (target_is_spirv(info))
        check_translated_size(c, &program, source.source_size);
    return code;
}
