/* What Direct3D 9 does round a shader: fog, linking by semantic, and textures that the shader does not describe. */
#include "shader_runner/runner.h"

#define LOG2_E 1.44269504f
#define SQRT_LOG2_E 1.20112241f

void set_fog(struct fixed_function *state, const struct command *command)
{
    const float *floats = command->floats;
    const uint32_t mode = command->integers[0];

    state->fog_mode = mode == FOG_FROM_VERTEX ? VKD3D_SHADER_FOG_FRAGMENT_LINEAR : mode;
    state->fog_source = mode == FOG_FROM_VERTEX ? VKD3D_SHADER_FOG_SOURCE_FOG_OR_SPECULAR_W : command->integers[1];
    if (mode == VKD3D_SHADER_FOG_FRAGMENT_LINEAR)
    {
        state->fog_end = floats[1];
        state->fog_scale = 1.0f / (floats[1] - floats[0]);
    }
    else if (mode == FOG_FROM_VERTEX)
    {
        /* For a vertex's own factor f, (0 - f) * -1 gives it back. */
        state->fog_end = 0.0f;
        state->fog_scale = -1.0f;
    }
    else
    {
        /* The library raises 2 to a power, where Direct3D raises e. */
        state->fog_scale = floats[0] * (mode == VKD3D_SHADER_FOG_FRAGMENT_EXP ? LOG2_E : SQRT_LOG2_E);
    }
}

/* The library adds a FOG input to pixel shaders that lack one, and a scan lists it only before model 4. */
static struct vkd3d_shader_signature with_fog(const struct runner *r, const struct vkd3d_shader_signature *signature)
{
    struct vkd3d_shader_signature_element fog = {.semantic_name = "FOG", .mask = 1, .used_mask = 1};
    const unsigned int count = signature->element_count;

    if (!r->fixed_function.fog_mode || vkd3d_shader_find_signature_element(signature, "FOG", 0, 0))
        return *signature;

    struct vkd3d_shader_signature_element *elements =
            ARENA_NEW(r->arena, struct vkd3d_shader_signature_element, count + 1);
    for (unsigned int i = 0; i < count; ++i)
    {
        elements[i] = signature->elements[i];
        if (elements[i].register_index != ~0u)
            fog.register_index = max_u32(fog.register_index, elements[i].register_index + 1);
    }
    elements[count] = fog;
    return (struct vkd3d_shader_signature){elements, count + 1};
}

bool map_varyings(struct runner *r, const struct vkd3d_shader_parameter_info *parameters,
        struct vkd3d_shader_varying_map_info *map)
{
    struct vkd3d_shader_scan_signature_info vertex = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};
    struct vkd3d_shader_scan_signature_info pixel = {.type = vertex.type, .next = parameters};

    if (!scan_shader(r, &r->shaders[STAGE_VERTEX], &vertex))
        return false;

    const bool scanned = scan_shader(r, &r->shaders[STAGE_PIXEL], &pixel);
    if (scanned)
    {
        const struct vkd3d_shader_signature inputs = with_fog(r, &pixel.input);
        struct vkd3d_shader_varying_map *varyings =
                ARENA_NEW(r->arena, struct vkd3d_shader_varying_map, inputs.element_count);

        *map = (struct vkd3d_shader_varying_map_info){
                .type = VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO, .varying_map = varyings};
        vkd3d_shader_build_varying_map(&vertex.output, &inputs, &map->varying_count, varyings);
        vkd3d_shader_free_scan_signature_info(&pixel);
    }
    vkd3d_shader_free_scan_signature_info(&vertex);
    return scanned;
}

struct vkd3d_shader_d3dbc_source_info describe_textures(const struct runner *r, const void *next)
{
    struct vkd3d_shader_d3dbc_source_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_D3DBC_SOURCE_INFO, .next = next};

    for (uint32_t i = 0; i < MAX_TEXTURE_STAGES; ++i)
    {
        const struct resource_desc *texture = r->resources[RESOURCE_SRV][i].desc;

        info.texture_dimensions[i] = VKD3D_SHADER_RESOURCE_TEXTURE_2D;
        if (texture && texture->image.view_type == VK_IMAGE_VIEW_TYPE_3D)
            info.texture_dimensions[i] = VKD3D_SHADER_RESOURCE_TEXTURE_3D;
        if (texture && texture->image.view_type == VK_IMAGE_VIEW_TYPE_CUBE)
            info.texture_dimensions[i] = VKD3D_SHADER_RESOURCE_TEXTURE_CUBE;
    }
    for (uint32_t i = 0; i < 32; ++i)
    {
        const struct resource_desc *sampler = r->resources[RESOURCE_SAMPLER][i].desc;

        if (sampler && sampler->sampler.compareEnable)
            info.shadow_samplers |= 1u << i;
    }
    return info;
}

struct vkd3d_shader_code default_d3dbc_vertex_shader(void)
{
    /* vs_2_0; dcl_position v0; mov oPos, v0 */
    static const uint32_t words[] = {
            0xfffe0200, 0x0200001f, 0x80000000, 0x900f0000, 0x02000001, 0xc00f0000, 0x90e40000, 0x0000ffff};

    return (struct vkd3d_shader_code){words, sizeof(words)};
}
