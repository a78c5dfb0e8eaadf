#include "api/vkd3d/d3dbc_source.h"
#include "api/vkd3d/call.h"
#include "base/request.h"

static uint32_t immediate_value(struct shader_context *context, const struct vkd3d_shader_parameter1 *parameter)
{
    if (parameter->type != VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT)
        fail_unsupported(context, API_ERROR_BAD_OPTION, "Parameter %u must be an immediate constant.", parameter->name);
    if (parameter->data_type != VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32)
        context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, API_ERROR_BAD_OPTION,
                "Parameter %u has data type %u, but must have %u.", parameter->name, parameter->data_type,
                VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32);
    return parameter->u.immediate_constant.u.u32;
}

/* Gives 0 for one that is absent. The newer structure replaces the older one's list. */
static uint32_t immediate_parameter(
        struct shader_context *context, const void *chain, enum vkd3d_shader_parameter_name name)
{
    const struct vkd3d_shader_parameter_info *newer = find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO);
    const struct vkd3d_shader_spirv_target_info *older =
            newer ? NULL : find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO);

    for (unsigned int i = 0; newer && i < newer->parameter_count; ++i)
    {
        if (newer->parameters[i].name == name)
            return immediate_value(context, &newer->parameters[i]);
    }
    for (unsigned int i = 0; older && i < older->parameter_count; ++i)
    {
        const struct vkd3d_shader_parameter *old = &older->parameters[i];

        if (old->name == name)
            return immediate_value(context,
                    &(struct vkd3d_shader_parameter1){
                            name, old->type, old->data_type, {{{old->u.immediate_constant.u.u32}}}});
    }
    return 0;
}

static enum d3dbc_texture_type texture_type(enum vkd3d_shader_resource_type dimension)
{
    switch (dimension)
    {
        case VKD3D_SHADER_RESOURCE_NONE:
        case VKD3D_SHADER_RESOURCE_TEXTURE_2D:
            return D3DBC_TEXTURE_2D;
        case VKD3D_SHADER_RESOURCE_TEXTURE_3D:
            return D3DBC_TEXTURE_VOLUME;
        case VKD3D_SHADER_RESOURCE_TEXTURE_CUBE:
            return D3DBC_TEXTURE_CUBE;
        default:
            return D3DBC_TEXTURE_UNKNOWN;
    }
}

struct vsir_program *read_d3dbc_program(struct shader_context *context, const struct vkd3d_shader_compile_info *info,
        const struct d3dbc_shader *shader, struct bytecode_lines lines, struct d3dbc_signatures *signatures)
{
    static const struct vkd3d_shader_d3dbc_source_info defaults = {0};
    const struct vkd3d_shader_d3dbc_source_info *given =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_D3DBC_SOURCE_INFO);
    const struct vkd3d_shader_d3dbc_source_info *textures = given ? given : &defaults;
    struct d3dbc_state state = {.shadow_samplers = textures->shadow_samplers};
    bool has_fog = false;

    for (uint32_t i = 0; i < D3DBC_TEXTURE_STAGE_COUNT; ++i)
        state.texture_types[i] = texture_type(textures->texture_dimensions[i]);
    if (shader->is_pixel)
    {
        state.projected_textures =
                immediate_parameter(context, info->next, VKD3D_SHADER_PARAMETER_NAME_PROJECTED_TEXTURE_MASK);
        state.has_flat_colours =
                immediate_parameter(context, info->next, VKD3D_SHADER_PARAMETER_NAME_FLAT_INTERPOLATION);
        has_fog = immediate_parameter(context, info->next, VKD3D_SHADER_PARAMETER_NAME_FOG_FRAGMENT_MODE);
    }
    *signatures = d3dbc_read_signatures(context, shader, has_fog);
    return d3dbc_read(context, shader, signatures, &state, lines);
}
