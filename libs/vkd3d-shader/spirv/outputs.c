/* What is written beside the shader's own outputs: point size, mirrors, and stand-ins for fixed-function state. */
#include "spirv/io.h"

#define MAX_CLIP_PLANES 8
#define F32X4 VSIR_VECTOR(VSIR_F32, 4)

uint32_t spirv_find_output(const struct spirv_writer *w, enum vsir_sysval sysval)
{
    for (uint32_t i = 0; i < w->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[i];

        if (element->sysval == sysval && !element->stream && (sysval != VSIR_SYSVAL_TARGET || !element->first_register))
            return i;
    }
    return SPIRV_NO_ELEMENT;
}

static bool has_parameter(const struct spirv_writer *w, enum vkd3d_shader_parameter_name name)
{
    struct vkd3d_shader_parameter1 parameter;

    return spirv_find_parameter(w, name, &parameter);
}

static void declare_alpha_test(struct spirv_writer *w)
{
    const uint32_t target = spirv_find_output(w, VSIR_SYSVAL_TARGET);
    const struct vsir_element *elements = w->program->signatures[VSIR_SIGNATURE_OUTPUT].items;
    const uint32_t function = spirv_immediate_parameter(
            w, VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_FUNC, VKD3D_SHADER_COMPARISON_FUNC_ALWAYS);

    if (function < VKD3D_SHADER_COMPARISON_FUNC_NEVER || function > VKD3D_SHADER_COMPARISON_FUNC_ALWAYS)
        context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_PARAMETER,
                "%" PRIu32 " is not an alpha test function.", function);
    if (function != VKD3D_SHADER_COMPARISON_FUNC_ALWAYS && target != SPIRV_NO_ELEMENT && elements[target].columns == 4)
        w->io->alpha_function = function;
}

static void declare_clip_planes(struct spirv_writer *w)
{
    const uint32_t mask = spirv_immediate_parameter(w, VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_MASK, 0)
            & ((1u << MAX_CLIP_PLANES) - 1);
    uint32_t type;

    if (!mask)
        return;
    if (spirv_find_output(w, VSIR_SYSVAL_CLIP_DISTANCE) != SPIRV_NO_ELEMENT
            || spirv_find_output(w, VSIR_SYSVAL_POSITION) == SPIRV_NO_ELEMENT)
        context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_PARAMETER,
                "Clip planes need a shader that writes a position and no clip distances.");
    type = spirv_array_type(&w->m, spirv_type(&w->m, VSIR_F32), (uint32_t)__builtin_popcount(mask));
    w->io->clip_plane_mask = mask;
    w->io->clip_distances = spirv_builtin_variable(w, SpvBuiltInClipDistance, SpvStorageClassOutput, type);
}

/* Vulkan has no default point size; Direct3D's is 1. */
static void declare_point_size(struct spirv_writer *w)
{
    const enum vsir_stage stage = w->program->stage;

    if (stage != VSIR_STAGE_VERTEX)
    {
        const bool may_draw_points = stage == VSIR_STAGE_DOMAIN
                || (stage == VSIR_STAGE_GEOMETRY && w->program->properties.output_primitive == VSIR_PRIMITIVE_POINT);

        if (!may_draw_points || !w->m.target.tess_geom_point_size)
            return;
        spirv_need_capability(&w->m,
                stage == VSIR_STAGE_DOMAIN ? SpvCapabilityTessellationPointSize : SpvCapabilityGeometryPointSize);
    }
    w->io->point_size =
            spirv_builtin_variable(w, SpvBuiltInPointSize, SpvStorageClassOutput, spirv_type(&w->m, VSIR_F32));
}

void spirv_declare_fixed_function(struct spirv_writer *w)
{
    if (w->program->stage == VSIR_STAGE_PIXEL)
    {
        declare_alpha_test(w);
        w->io->has_point_sprites = spirv_immediate_parameter(w, VKD3D_SHADER_PARAMETER_NAME_POINT_SPRITE, 0);
    }
    if (w->program->stage == VSIR_STAGE_VERTEX)
        declare_clip_planes(w);
    declare_point_size(w);
}

static void write_point_size(struct spirv_writer *w)
{
    static const struct
    {
        enum vkd3d_shader_parameter_name name;
        uint32_t op;
    } limits[] = {
            {VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MIN, GLSLstd450NMax},
            {VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MAX, GLSLstd450NMin},
    };
    uint32_t size = spirv_constant(&w->m, VSIR_F32, float_bits(1.0f));

    if (has_parameter(w, VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE))
    {
        size = spirv_load_parameter(w, VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE, VSIR_F32, float_bits(1.0f));
        for (size_t i = 0; i < ARRAY_SIZE(limits); ++i)
        {
            if (has_parameter(w, limits[i].name))
                size = spirv_glsl_op(&w->m, limits[i].op, VSIR_F32,
                        WORDS(size, spirv_load_parameter(w, limits[i].name, VSIR_F32, float_bits(1.0f))));
        }
    }
    spirv_statement(&w->m, SpvOpStore, WORDS(w->io->point_size, size));
}

void spirv_start_outputs(struct spirv_writer *w)
{
    if (w->io->point_size && w->program->stage != VSIR_STAGE_GEOMETRY)
        write_point_size(w);
    /* Direct3D shades each sample if such an input is declared at all; Vulkan only if one is used. */
    if (spirv_runs_per_sample(w))
        spirv_load_sysval(w, VSIR_SYSVAL_SAMPLE_INDEX, 0);
}

bool spirv_outputs_need_finishing(const struct spirv_writer *w)
{
    return w->io->mirrors.count || w->io->alpha_function || w->io->clip_plane_mask
            || w->io->fog.varying != SPIRV_NO_ELEMENT;
}

static void write_mirror(struct spirv_writer *w, const struct spirv_mirror *mirror)
{
    const struct vsir_element *element;
    uint32_t parts[4] = {0};

    if (mirror->element == SPIRV_NO_ELEMENT)
    {
        spirv_statement(
                &w->m, SpvOpStore, WORDS(mirror->variable, spirv_blank(&w->m, SpvOpConstantNull, mirror->type)));
        return;
    }
    element = &w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[mirror->element];
    for (uint32_t i = 0; i < mirror->count; ++i)
        parts[i] = mirror->column + i < element->columns
                ? spirv_read_output(w, mirror->element, mirror->row, mirror->column + i)
                : spirv_blank(
                        &w->m, SpvOpConstantNull, spirv_port(w, VSIR_SIGNATURE_OUTPUT, mirror->element)->scalar_type);
    if (mirror->count > 1)
        parts[0] = spirv_typed_op(&w->m, SpvOpCompositeConstruct, mirror->type, parts, mirror->count);
    spirv_statement(&w->m, SpvOpStore, WORDS(mirror->variable, parts[0]));
}

static void write_clip_distances(struct spirv_writer *w)
{
    const struct spirv_port *port = spirv_port(w, VSIR_SIGNATURE_OUTPUT, spirv_find_output(w, VSIR_SYSVAL_POSITION));
    struct spirv_module *m = &w->m;
    const uint32_t position = spirv_op(m, SpvOpLoad, F32X4, WORDS(port->variable));

    for (uint32_t i = 0, written = 0; i < MAX_CLIP_PLANES; ++i)
    {
        uint32_t plane, distance, pointer;

        if (!(w->io->clip_plane_mask >> i & 1))
            continue;
        plane = spirv_load_parameter(w, VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_0 + i, F32X4, 0);
        distance = spirv_op(m, SpvOpDot, VSIR_F32, WORDS(position, plane));
        pointer = spirv_access(
                m, SpvStorageClassOutput, port->scalar_type, WORDS(w->io->clip_distances, spirv_u32(m, written)));
        spirv_statement(m, SpvOpStore, WORDS(pointer, distance));
        ++written;
    }
}

static void write_alpha_test(struct spirv_writer *w)
{
    /* The comparison that is true when the test fails. */
    static const uint16_t failures[] = {
            [VKD3D_SHADER_COMPARISON_FUNC_LESS] = SpvOpFUnordGreaterThanEqual,
            [VKD3D_SHADER_COMPARISON_FUNC_EQUAL] = SpvOpFUnordNotEqual,
            [VKD3D_SHADER_COMPARISON_FUNC_LESS_EQUAL] = SpvOpFUnordGreaterThan,
            [VKD3D_SHADER_COMPARISON_FUNC_GREATER] = SpvOpFUnordLessThanEqual,
            [VKD3D_SHADER_COMPARISON_FUNC_NOT_EQUAL] = SpvOpFOrdEqual,
            [VKD3D_SHADER_COMPARISON_FUNC_GREATER_EQUAL] = SpvOpFUnordLessThan,
    };
    const uint32_t target = spirv_find_output(w, VSIR_SYSVAL_TARGET);
    const uint8_t data_type = w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[target].data_type;
    struct vkd3d_shader_parameter1 parameter;
    struct spirv_module *m = &w->m;
    uint32_t alpha, reference;

    if (w->io->alpha_function == VKD3D_SHADER_COMPARISON_FUNC_NEVER)
    {
        spirv_discard_if(w, spirv_constant(m, VSIR_BOOL, true));
        return;
    }
    alpha = spirv_read_output(w, target, 0, 3);
    if (data_type != VSIR_DATA_FLOAT)
        alpha = spirv_op(m, data_type == VSIR_DATA_INT ? SpvOpConvertSToF : SpvOpConvertUToF, VSIR_F32, WORDS(alpha));
    if (spirv_find_parameter(w, VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_REF, &parameter)
            && parameter.data_type == VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32)
        reference =
                spirv_op(m, SpvOpConvertUToF, VSIR_F32, WORDS(spirv_load_parameter(w, parameter.name, VSIR_U32, 0)));
    else
        reference = spirv_load_parameter(w, VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_REF, VSIR_F32, 0);
    spirv_discard_if(w, spirv_op(m, failures[w->io->alpha_function], VSIR_BOOL, WORDS(alpha, reference)));
}

void spirv_finish_outputs(struct spirv_writer *w)
{
    if (w->io->point_size && w->program->stage == VSIR_STAGE_GEOMETRY)
        write_point_size(w);
    if (w->io->fog.varying != SPIRV_NO_ELEMENT)
        spirv_write_fog(w);
    for (uint32_t i = 0; i < w->io->mirrors.count; ++i)
        write_mirror(w, &w->io->mirrors.items[i]);
    if (w->io->clip_plane_mask)
        write_clip_distances(w);
    if (w->io->alpha_function)
        write_alpha_test(w);
}
