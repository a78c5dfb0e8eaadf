/* Direct3D 9's fog, for callers that ask for it: a vertex shader writes the FOG varying, and a pixel shader blends by
 * it. A shader that lacks the varying gets it in the register after its last. */
#include "lower/support.h"
#include "vsir/d3d.h"

static uint32_t find_or_add_fog(struct vsir_program *program, enum vsir_signature_kind signature)
{
    const uint32_t found = lower_find_floats(program, signature, "FOG", 0);
    struct vsir_element fog = {.semantic_name = "FOG", .rows = 1, .columns = 1};

    if (found != NO_ELEMENT)
        return found;
    fog.first_register = (uint8_t)vsir_register_count(program, signature, 0);
    if (fog.first_register >= VSIR_MAX_REGISTERS)
        lower_fail_element(program, &fog, "lies beyond the last register");
    return lower_add_element(program, signature, &fog);
}

static uint32_t read_choice(const struct vsir_job *job, enum target_parameter_name name, uint32_t last)
{
    const uint32_t value = lower_immediate_parameter(job, name, 0);

    if (value > last)
        fail_argument(
                job->program->context, TARGET_ERROR_BAD_PARAMETER, "%" PRIu32 " is not a fog mode or source.", value);
    return value;
}

static void write_varying(struct vsir_job *job)
{
    const uint32_t source = read_choice(job, PARAMETER_FOG_SOURCE, FOG_SOURCE_W);
    const uint32_t column = source == FOG_SOURCE_Z ? 2 : 3;
    struct vsir_program *program = job->program;
    uint32_t output = NO_ELEMENT, fog;

    if (source == FOG_SOURCE_Z || source == FOG_SOURCE_W)
        output = lower_find_output(program, VSIR_SYSVAL_POSITION);
    else if (source != FOG_SOURCE_FOG && lower_find_floats(program, VSIR_SIGNATURE_OUTPUT, "FOG", 0) == NO_ELEMENT)
        output = lower_find_floats(program, VSIR_SIGNATURE_OUTPUT, "COLOR", 1);
    if (output == NO_ELEMENT || column >= lower_output(job, output)->columns)
        return;

    fog = find_or_add_fog(program, VSIR_SIGNATURE_OUTPUT);
    lower_go_to_epilogue(job);
    lower_store_output(job, fog, 0, 0, lower_load_element(job, VSIR_SIGNATURE_OUTPUT, output, 0, column));
}

/* 1 leaves the shader's colour, and 0 gives that of the fog. */
static vsir_id blend_factor(struct vsir_job *job, enum target_fog_mode mode)
{
    const uint32_t fog = find_or_add_fog(job->program, VSIR_SIGNATURE_INPUT), one = float_bits(1.0f);
    const vsir_id scale = lower_load_parameter(job, PARAMETER_FOG_SCALE, VSIR_F32, one);
    vsir_id value = lower_load_element(job, VSIR_SIGNATURE_INPUT, fog, 0, 0);
    struct vsir_builder *b = &job->cursor.b;

    if (mode == FOG_MODE_LINEAR)
        value = vsir_build2(
                b, VSIR_OP_FSUB, VSIR_F32, lower_load_parameter(job, PARAMETER_FOG_END, VSIR_F32, one), value);
    value = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, value, scale);
    if (mode == FOG_MODE_EXP2)
        value = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, value, value);
    if (mode != FOG_MODE_LINEAR)
        value = vsir_build1(b, VSIR_OP_EXP2, VSIR_F32, vsir_build1(b, VSIR_OP_FNEG, VSIR_F32, value));
    return vsir_d3d_saturate(b, value);
}

static void blend_target(struct vsir_job *job)
{
    const enum target_fog_mode mode = read_choice(job, PARAMETER_FOG_MODE, FOG_MODE_LINEAR);
    const uint32_t target = lower_find_output(job->program, VSIR_SYSVAL_TARGET);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id factor, rest, colour;

    if (mode == FOG_MODE_NONE || target == NO_ELEMENT || lower_output(job, target)->data_type != VSIR_DATA_FLOAT)
        return;
    lower_go_to_epilogue(job);
    factor = blend_factor(job, mode);
    rest = vsir_build2(b, VSIR_OP_FSUB, VSIR_F32, vsir_float_constant(job->program, VSIR_F32, 1.0), factor);
    colour = lower_load_parameter(job, PARAMETER_FOG_COLOUR, F32X4, 0);
    for (uint32_t i = 0; i < lower_output(job, target)->columns; ++i)
    {
        const vsir_id fogged = vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, vsir_build_extract(b, colour, i), rest);
        const vsir_id shaded = lower_load_element(job, VSIR_SIGNATURE_OUTPUT, target, 0, i);

        lower_store_output(job, target, 0, i, vsir_build(b, VSIR_OP_FMA, VSIR_F32, 0, WORDS(shaded, factor, fogged)));
    }
}

static void add_fog(struct vsir_job *job)
{
    if (job->program->stage == VSIR_STAGE_VERTEX)
        write_varying(job);
    else
        blend_target(job);
}

const struct vsir_pass lower_fog = {.name = "fog", .stages = STAGE_BIT(VERTEX) | STAGE_BIT(PIXEL), .run = add_fog};
