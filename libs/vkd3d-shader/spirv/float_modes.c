/* The execution modes for denormals, for rounding, and for NaN, infinity and the sign of zero. Each is declared for one
 * width. */
#include "spirv/writer.h"

static const struct float_width
{
    vsir_type type;
    uint32_t preserve, flush, any;
} widths[] = {
        {VSIR_F16, VSIR_PROGRAM_PRESERVE_DENORMS_16, VSIR_PROGRAM_FLUSH_DENORMS_16, VSIR_PROGRAM_ANY_DENORMS_16},
        {VSIR_F32, VSIR_PROGRAM_PRESERVE_DENORMS, VSIR_PROGRAM_FLUSH_DENORMS, 0},
        {VSIR_F64, VSIR_PROGRAM_PRESERVE_DENORMS_64, VSIR_PROGRAM_FLUSH_DENORMS_64, VSIR_PROGRAM_ANY_DENORMS_64},
};

static void declare_mode(struct spirv_module *m, SpvCapability capability, SpvExecutionMode mode, vsir_type type)
{
    spirv_need_extension(m, TARGET_FLOAT_CONTROLS, "a denormal mode");
    spirv_need_capability(m, capability);
    spirv_execution_mode(m, WORDS(mode, vsir_type_bits(type)));
}

/* Direct3D's halves and doubles always do, and its floats only on request. */
static bool keeps_denormals(const struct target *target, vsir_type type)
{
    if (type == VSIR_F16)
        return target->preserves_16_bit_denormals;
    return type == VSIR_F64 && target->preserves_64_bit_denormals;
}

void spirv_declare_float_modes(struct spirv_writer *w)
{
    const uint32_t flags = w->program->properties.flags;
    struct spirv_module *m = &w->m;

    if (flags & VSIR_PROGRAM_TRUNCATES_HALVES)
        declare_mode(m, SpvCapabilityRoundingModeRTZ, SpvExecutionModeRoundingModeRTZ, VSIR_F16);
    for (const struct float_width *width = widths; width < widths + ARRAY_SIZE(widths); ++width)
    {
        const bool is_used = m->value_types[width->type];
        const bool is_precise = (flags & VSIR_PROGRAM_NO_REFACTORING) || (w->precise_types >> width->type & 1);

        if (flags & width->flush)
            declare_mode(m, SpvCapabilityDenormFlushToZero, SpvExecutionModeDenormFlushToZero, width->type);
        else if ((flags & width->preserve)
                || (is_used && !(flags & width->any) && keeps_denormals(m->target, width->type)))
            declare_mode(m, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve, width->type);
        if (is_used && is_precise && m->target->preserves_special_floats)
            declare_mode(
                    m, SpvCapabilitySignedZeroInfNanPreserve, SpvExecutionModeSignedZeroInfNanPreserve, width->type);
    }
}
