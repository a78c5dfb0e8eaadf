/* Direct3D 9's fog, for callers that ask for it: a vertex shader writes the FOG varying, and a pixel shader blends by
 * it. A shader that lacks the varying gets it in the register after its last. */
#include "dxbc/signature.h"
#include "spirv/io.h"

#define F32X4 VSIR_VECTOR(VSIR_F32, 4)

static uint32_t find_floats(
        const struct spirv_writer *w, enum vsir_signature_kind signature, const char *name, uint32_t semantic_index)
{
    for (uint32_t i = 0; i < w->program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[signature].items[i];

        if (element->semantic_index == semantic_index && element->data_type == VSIR_DATA_FLOAT
                && semantic_names_equal(element->semantic_name, name))
            return i;
    }
    return SPIRV_NO_ELEMENT;
}

static uint32_t find_or_add_fog(struct spirv_writer *w, enum vsir_signature_kind signature)
{
    const uint32_t found = find_floats(w, signature, "FOG", 0), count = w->program->signatures[signature].count;
    struct vsir_element fog = {.semantic_name = "FOG", .rows = 1, .columns = 1};

    if (found != SPIRV_NO_ELEMENT)
        return found;
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[signature].items[i];

        if (element->first_register != VSIR_NO_REGISTER)
            fog.first_register = (uint8_t)max_u32(fog.first_register, element->first_register + element->rows);
    }
    *VECTOR_PUSH(w->m.arena, &w->program->signatures[signature]) = fog;
    return count;
}

static uint32_t read_choice(struct spirv_writer *w, enum vkd3d_shader_parameter_name name, uint32_t last)
{
    const uint32_t value = spirv_immediate_parameter(w, name, 0);

    if (value > last)
        context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_PARAMETER,
                "%" PRIu32 " is not a fog mode or source.", value);
    return value;
}

static void declare_source(struct spirv_writer *w, struct spirv_fog *fog)
{
    const uint32_t source = read_choice(w, VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE, VKD3D_SHADER_FOG_SOURCE_W);

    if (source == VKD3D_SHADER_FOG_SOURCE_FOG)
        return;
    if (source != VKD3D_SHADER_FOG_SOURCE_FOG_OR_SPECULAR_W)
        fog->output = spirv_find_output(w, VSIR_SYSVAL_POSITION);
    else if (find_floats(w, VSIR_SIGNATURE_OUTPUT, "FOG", 0) == SPIRV_NO_ELEMENT)
        fog->output = find_floats(w, VSIR_SIGNATURE_OUTPUT, "COLOR", 1);
    fog->source_column = source == VKD3D_SHADER_FOG_SOURCE_Z ? 2 : 3;
    if (fog->output != SPIRV_NO_ELEMENT
            && fog->source_column < w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[fog->output].columns)
        fog->varying = find_or_add_fog(w, VSIR_SIGNATURE_OUTPUT);
}

static void declare_blend(struct spirv_writer *w, struct spirv_fog *fog)
{
    fog->mode = read_choice(w, VKD3D_SHADER_PARAMETER_NAME_FOG_FRAGMENT_MODE, VKD3D_SHADER_FOG_FRAGMENT_LINEAR);
    fog->output = spirv_find_output(w, VSIR_SYSVAL_TARGET);
    if (fog->mode != VKD3D_SHADER_FOG_FRAGMENT_NONE && fog->output != SPIRV_NO_ELEMENT
            && w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[fog->output].data_type == VSIR_DATA_FLOAT)
        fog->varying = find_or_add_fog(w, VSIR_SIGNATURE_INPUT);
}

void spirv_declare_fog(struct spirv_writer *w)
{
    w->io->fog = (struct spirv_fog){.varying = SPIRV_NO_ELEMENT, .output = SPIRV_NO_ELEMENT};
    if (w->program->stage == VSIR_STAGE_VERTEX)
        declare_source(w, &w->io->fog);
    else if (w->program->stage == VSIR_STAGE_PIXEL)
        declare_blend(w, &w->io->fog);
}

/* 1 leaves the shader's colour, and 0 gives that of the fog. */
static uint32_t blend_factor(struct spirv_writer *w, const struct spirv_fog *fog)
{
    const uint32_t one = float_bits(1.0f);
    const uint32_t scale = spirv_load_parameter(w, VKD3D_SHADER_PARAMETER_NAME_FOG_SCALE, VSIR_F32, one);
    uint32_t value = spirv_read_input(w, fog->varying, 0, 0), limits[2];
    struct spirv_module *m = &w->m;

    if (fog->mode == VKD3D_SHADER_FOG_FRAGMENT_LINEAR)
        value = spirv_op(m, SpvOpFSub, VSIR_F32,
                WORDS(spirv_load_parameter(w, VKD3D_SHADER_PARAMETER_NAME_FOG_END, VSIR_F32, one), value));
    value = spirv_op(m, SpvOpFMul, VSIR_F32, WORDS(value, scale));
    if (fog->mode == VKD3D_SHADER_FOG_FRAGMENT_EXP2)
        value = spirv_op(m, SpvOpFMul, VSIR_F32, WORDS(value, value));
    if (fog->mode != VKD3D_SHADER_FOG_FRAGMENT_LINEAR)
        value = spirv_glsl_op(m, GLSLstd450Exp2, VSIR_F32, WORDS(spirv_op(m, SpvOpFNegate, VSIR_F32, WORDS(value))));

    limits[0] = spirv_constant(m, VSIR_F32, 0);
    limits[1] = spirv_constant(m, VSIR_F32, one);
    return spirv_glsl_op(m, GLSLstd450NClamp, VSIR_F32, WORDS(value, limits[0], limits[1]));
}

static void write_blend(struct spirv_writer *w, const struct spirv_fog *fog)
{
    const uint32_t factor = blend_factor(w, fog);
    const uint32_t colour = spirv_load_parameter(w, VKD3D_SHADER_PARAMETER_NAME_FOG_COLOUR, F32X4, 0);
    const uint32_t columns = w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[fog->output].columns;

    for (uint32_t i = 0; i < columns; ++i)
    {
        const uint32_t fogged = spirv_op(&w->m, SpvOpCompositeExtract, VSIR_F32, WORDS(colour, i));
        const uint32_t shaded = spirv_read_output(w, fog->output, 0, i);

        spirv_write_output(
                w, fog->output, 0, i, spirv_glsl_op(&w->m, GLSLstd450FMix, VSIR_F32, WORDS(fogged, shaded, factor)));
    }
}

void spirv_write_fog(struct spirv_writer *w)
{
    const struct spirv_fog *fog = &w->io->fog;

    if (w->program->stage == VSIR_STAGE_PIXEL)
        write_blend(w, fog);
    else
        spirv_write_output(w, fog->varying, 0, 0, spirv_read_output(w, fog->output, 0, fog->source_column));
}
