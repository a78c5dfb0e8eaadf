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
    if (c->info->target_type == VKD3D_SHADER_TARGET_FX
                    ? !hlsl_is_effect(c)
                    : hlsl_is_effect(c) && c->info->target_type == VKD3D_SHADER_TARGET_DXBC_TPF)
        fail_argument(c->context, HLSL_ERROR_PROFILE,
                "Profile \"%s\" does not fit the target; fx is for the profiles of effects.", name);
    if (c->profile->format == HLSL_FORMAT_D3DBC)
        fail_unsupported(
                c->context, HLSL_ERROR_PROFILE, "Profile \"%s\": shader models 1 to 3 are not supported.", name);
}

static void read_options(struct hlsl_compiler *c, const struct vkd3d_shader_compile_info *info)
{
    const unsigned int order = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER, 0);
    const unsigned int compatibility = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY, 0);

    if (order & VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR)
        c->default_majority = HLSL_ROW_MAJOR;
    else if (order & VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR)
        c->default_majority = HLSL_COLUMN_MAJOR;
    c->maps_legacy_semantics = compatibility & VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES;
    c->aliases_double = (compatibility & VKD3D_SHADER_COMPILE_OPTION_DOUBLE_AS_FLOAT_ALIAS) && c->model < 40;
    c->warns_of_truncation = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_WARN_IMPLICIT_TRUNCATION, true);
}

static void compile_phase(struct hlsl_compiler *c, struct hlsl_program *program, struct hlsl_phase *phase)
{
    hlsl_specialise(c, phase);
    hlsl_show_view(c, phase, VIEW_HLSL_INLINED);
    hlsl_lower(c, phase);
    hlsl_merge_expressions(c, phase);
    hlsl_lower_jumps(c, phase);
    hlsl_remove_dead_code(c, phase);
    hlsl_fuse(phase);
    hlsl_show_view(c, phase, VIEW_HLSL);
    hlsl_check_code(c, program, phase);
    hlsl_stop_on_error(c);
    hlsl_allocate_registers(c, phase);
}

/* The memory that compiling has taken stays in use on the way to SPIR-V, so it leaves room for fewer instructions. */
static void check_translated_size(struct hlsl_compiler *c, const struct hlsl_program *program, size_t source_size)
{
    const size_t scaled = source_size / 3, taken = arena_size(c->arena) / HLSL_TRANSLATED_INSTRUCTION_BYTES;
    const size_t most = scaled > HLSL_MAX_TRANSLATED_INSTRUCTIONS ? scaled : HLSL_MAX_TRANSLATED_INSTRUCTIONS;
    size_t count = 0;

    for (size_t i = 0; i < ARRAY_SIZE(program->opcode_counts); ++i)
        count += program->opcode_counts[i];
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
    /* The effect has given the parser's warnings already. */
    c->is_quiet = c->effect.entry;
    hlsl_parse(c);
    hlsl_stop_on_error(c);
    c->is_quiet = false;
}

struct vkd3d_shader_code hlsl_compile_shader(
        struct hlsl_compiler *c, struct hlsl_program *program, const char *entry_name)
{
    parse(c);
    hlsl_build_entry(c, program, entry_name);
    hlsl_lay_out_buffers(c);
    hlsl_stop_on_error(c);
    for (uint32_t i = 0; i < program->phase_count; ++i)
        compile_phase(c, program, &program->phases[i]);
    hlsl_assign_bindings(c, program);
    hlsl_stop_on_error(c);
    return hlsl_write_container(c, program);
}

bool hlsl_wants_effect(const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl_info =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);
    const struct hlsl_profile *profile = hlsl_info && hlsl_info->profile ? hlsl_find_profile(hlsl_info->profile) : NULL;

    return profile && profile->format == HLSL_FORMAT_EFFECT;
}

struct vkd3d_shader_code hlsl_compile(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, struct preprocessed_text source)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl_info =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);
    struct hlsl_compiler compiler = {.context = context, .arena = &context->arena, .info = info};
    struct hlsl_compiler *c = &compiler;
    struct hlsl_program program = {0};
    struct vkd3d_shader_code container;

    if (!hlsl_info || !hlsl_info->profile)
        context_fail(
                context, VKD3D_ERROR_INVALID_ARGUMENT, HLSL_ERROR_PROFILE, "HLSL needs a profile, such as ps_5_0.");
    if (source.length > INT32_MAX - 2)
        fail_invalid(context, HLSL_ERROR_LIMIT, "The preprocessed source exceeds 2 GiB.");
    read_profile(c, hlsl_info->profile);
    c->memory_limit = hlsl_memory_limit(source.source_size);
    c->text = source.text;
    c->text_length = (uint32_t)source.length;
    if (hlsl_is_effect(c))
    {
        parse(c);
        return hlsl_write_effect(c);
    }
    container = hlsl_compile_shader(c, &program, hlsl_info->entry_point ? hlsl_info->entry_point : "main");
    if (info->target_type == VKD3D_SHADER_TARGET_SPIRV_BINARY || info->target_type == VKD3D_SHADER_TARGET_SPIRV_TEXT)
        check_translated_size(c, &program, source.source_size);
    return container;
}
