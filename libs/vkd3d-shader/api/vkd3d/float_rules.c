#include "api/vkd3d/float_rules.h"
#include "api/vkd3d/call.h"
#include "base/request.h"

#define DENORMAL_MODE_COUNT 3

static const struct float_width
{
    enum vkd3d_shader_compile_option_name option;
    /* The program's flag for each enum vkd3d_shader_denormal_mode. */
    uint32_t flags[DENORMAL_MODE_COUNT];
} widths[] = {
        {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F16,
                {VSIR_PROGRAM_ANY_DENORMS_16, VSIR_PROGRAM_PRESERVE_DENORMS_16, VSIR_PROGRAM_FLUSH_DENORMS_16}},
        {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F32, {0, VSIR_PROGRAM_PRESERVE_DENORMS, VSIR_PROGRAM_FLUSH_DENORMS}},
        {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F64,
                {VSIR_PROGRAM_ANY_DENORMS_64, VSIR_PROGRAM_PRESERVE_DENORMS_64, VSIR_PROGRAM_FLUSH_DENORMS_64}},
};

/* Direct3D keeps the denormals of halves and doubles, which matters only to a shader that has some. */
static enum vkd3d_shader_denormal_mode fixed_denormal_mode(const struct vsir_program *program, vsir_type type)
{
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        if (vsir_type_of(program, id) == type)
            return VKD3D_SHADER_DENORMAL_MODE_PRESERVE;
    }
    return VKD3D_SHADER_DENORMAL_MODE_ANY;
}

void scan_denormal_modes(const struct vsir_program *program, struct vkd3d_shader_scan_denormal_mode_info *out)
{
    out->f16_denormal_mode = fixed_denormal_mode(program, VSIR_F16);
    out->f32_denormal_mode = program->properties.flags & VSIR_PROGRAM_PRESERVE_DENORMS
            ? VKD3D_SHADER_DENORMAL_MODE_PRESERVE
            : VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO;
    out->f64_denormal_mode = fixed_denormal_mode(program, VSIR_F64);
}

static uint32_t global_flags(const struct vsir_program *program)
{
    return program->properties.flags & VSIR_PROGRAM_NO_REFACTORING ? 0 : VKD3D_SHADER_GLOBAL_FLAGS0_REFACTORING_ALLOWED;
}

void scan_global_flags(const struct vsir_program *program, struct vkd3d_shader_scan_global_flags_info *out)
{
    out->flags0 = global_flags(program);
    out->flags1 = 0;
}

static uint32_t override_global_flags(const struct vkd3d_shader_compile_info *info, uint32_t flags)
{
    const uint32_t mask = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_GLOBAL_FLAGS0_OVERRIDE_MASK, 0);
    const uint32_t value = compile_option(info, VKD3D_SHADER_COMPILE_OPTION_GLOBAL_FLAGS0_OVERRIDE_VALUE, 0);

    return (flags & ~mask) | (value & mask);
}

bool overrides_allow_refactoring(const struct vkd3d_shader_compile_info *info)
{
    return override_global_flags(info, 0) & VKD3D_SHADER_GLOBAL_FLAGS0_REFACTORING_ALLOWED;
}

static void override_denormal_mode(
        struct vsir_program *program, const struct vkd3d_shader_compile_info *info, const struct float_width *width)
{
    const uint32_t absent = UINT32_MAX, mode = compile_option(info, width->option, absent);

    if (mode == absent)
        return;
    if (mode >= DENORMAL_MODE_COUNT)
        context_fail(program->context, VKD3D_ERROR_INVALID_ARGUMENT, API_ERROR_BAD_OPTION,
                "Option %u has the value %" PRIu32 ", which is not a denormal mode.", width->option, mode);
    for (uint32_t i = 0; i < DENORMAL_MODE_COUNT; ++i)
        program->properties.flags &= ~width->flags[i];
    program->properties.flags |= width->flags[mode];
}

void apply_float_overrides(struct vsir_program *program, const struct vkd3d_shader_compile_info *info)
{
    for (size_t i = 0; i < ARRAY_SIZE(widths); ++i)
        override_denormal_mode(program, info, &widths[i]);

    if (override_global_flags(info, global_flags(program)) & VKD3D_SHADER_GLOBAL_FLAGS0_REFACTORING_ALLOWED)
    {
        program->properties.flags &= ~(uint32_t)VSIR_PROGRAM_NO_REFACTORING;
        return;
    }
    vsir_make_precise(program);
}
