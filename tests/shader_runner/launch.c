/* Draws and dispatches. */
#include "shader_runner/runner.h"

#define STAGE_BIT(stage) (1u << STAGE_##stage)

void compile_default_vertex_shader(struct runner *r)
{
    static const char text[] = "float4 main(float4 position : POSITION) : SV_Position\n{\n    return position;\n}\n";
    static const struct shader_source source = {
            .stage = STAGE_VERTEX, .type = VKD3D_SHADER_SOURCE_HLSL, .code = {text, sizeof(text) - 1}};
    static const struct requirements plain = {0};
    const struct requirements *requirements = r->requirements;
    const uint32_t model = r->environment.model;

    if (model < MODEL_TPF)
    {
        r->shaders[STAGE_VERTEX] = (struct shader){
                SHADER_READY, STAGE_VERTEX, r->line, VKD3D_SHADER_SOURCE_D3D_BYTECODE, default_d3dbc_vertex_shader()};
        return;
    }
    /* With the same arguments each time, all files share one stored container. */
    r->requirements = &plain;
    r->environment.model = model < MODEL_DXIL ? MODEL_TPF : MODEL_DXIL;
    compile_shader(r, &source, &r->shaders[STAGE_VERTEX]);
    r->environment.model = model;
    r->requirements = requirements;
}

/* The stages that a command must have; "optional" gets those that it uses if the file gave them. */
static uint32_t needed_stages(const struct command *command, uint32_t *optional)
{
    *optional = 0;
    switch (command->kind)
    {
        case COMMAND_DISPATCH:
            return STAGE_BIT(COMPUTE);
        case COMMAND_DISPATCH_RAYS:
            return STAGE_BIT(LIBRARY);
        case COMMAND_DISPATCH_MESH:
            *optional = STAGE_BIT(AMPLIFICATION) | STAGE_BIT(PIXEL);
            return STAGE_BIT(MESH);
        default:
            *optional = STAGE_BIT(GEOMETRY) | STAGE_BIT(PIXEL);
            return STAGE_BIT(VERTEX) | (command->patch_size ? STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) : 0);
    }
}

static enum launch_result choose_stages(struct runner *r, const struct command *command, uint32_t *stages)
{
    uint32_t optional;

    *stages = needed_stages(command, &optional);
    for (enum stage stage = 0; stage < STAGE_COUNT; ++stage)
    {
        const struct shader *shader = &r->shaders[stage];

        if (shader->state != SHADER_ABSENT)
            *stages |= optional & 1u << stage;
        if (!(*stages >> stage & 1) || shader->state == SHADER_READY)
            continue;
        if (shader->state == SHADER_SKIPPED)
            return LAUNCH_SKIPPED;
        if (shader->state == SHADER_ABSENT)
            fail(r, "There is no [%s].", stage_infos[stage].section);
        else
            fail(r, "The %s of line %u did not compile.", stage_infos[stage].section, shader->line);
        return LAUNCH_FAILED;
    }
    return LAUNCH_DONE;
}

static bool translate_stages(struct runner *r, struct assembly *assembly, uint32_t stages)
{
    /* The pixel shader comes last, since a mesh shader may say where its inputs are. */
    for (uint32_t i = 0; i <= STAGE_COUNT; ++i)
    {
        const enum stage stage = i < STAGE_COUNT ? i : STAGE_PIXEL;

        if (i == STAGE_PIXEL)
            continue;
        assembly->feeds_rasteriser = (stages & (STAGE_BIT(PIXEL) - 1)) >> stage == 1;
        if (stages >> stage & 1 && !translate_shader(r, assembly, &r->shaders[stage], stage_infos[stage].vulkan))
            return false;
    }
    return bind_resources(r, assembly);
}

static bool pipeline_failed(struct runner *r)
{
    return fail(r, "The driver or the validation layer refused the pipeline.");
}

static bool add_attributes(
        struct runner *r, struct vulkan_draw *draw, const struct input_element *elements, uint32_t count)
{
    if (count > VULKAN_MAX_ATTRIBUTES)
        return fail(r, "An input layout may have at most %u elements.", VULKAN_MAX_ATTRIBUTES);
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct input_element *element = &elements[i];
        const uint32_t offset = draw->vertex_strides[element->buffer];
        uint32_t location;

        draw->vertex_strides[element->buffer] += element->format->size;
        if (!find_vertex_input(r, &r->shaders[STAGE_VERTEX], element, &location))
            continue;

        const struct resource *buffer = find_resource(r, (struct slot){RESOURCE_VB, element->buffer});
        if (!buffer)
            return false;
        draw->vertex_buffers[element->buffer] = buffer->vulkan;
        draw->attributes[draw->attribute_count++] =
                (VkVertexInputAttributeDescription){location, element->buffer, element->format->vulkan, offset};
    }
    return true;
}

/* Like any other state, the quad's vertices and layout last until they are replaced. */
static void use_quad_vertices(struct runner *r)
{
    static const float corners[] = {-2, -2, -2, 4, 4, -2};
    static const struct format format = {"r32g32-float", VK_FORMAT_R32G32_SFLOAT, 8, VALUE_F32};
    static const struct resource_desc buffer = {
            .slot = {RESOURCE_VB, 0}, .shape = SHAPE_RAW_BUFFER, .size = sizeof(corners)};
    static struct input_element position = {.format = &format, .semantic = "POSITION"};
    static const struct section layout = {.kind = SECTION_INPUT_LAYOUT, .inputs = {&position, 1, 1}};

    create_resource(r, &buffer);
    memcpy(r->resources[RESOURCE_VB][0].vulkan->mapped, corners, sizeof(corners));
    r->input_layout = &layout;
}

static bool add_stream_output(struct runner *r, struct assembly *assembly, struct vulkan_draw *draw)
{
    const struct section *section = r->stream_output;
    unsigned int *strides = ARENA_NEW(r->arena, unsigned int, VULKAN_MAX_STREAM_BUFFERS);

    if (!section || !section->stream_elements.count)
        return true;
    if (!r->device->capabilities[VULKAN_STREAM_OUTPUT] || r->environment.glslang)
        return fail(r, "Stream output needs the stream-output capability, and cannot use glslang.");
    for (uint32_t i = 0; i < section->stream_elements.count; ++i)
    {
        const struct vkd3d_shader_transform_feedback_element *element = &section->stream_elements.items[i];
        const struct resource *buffer = find_resource(r, (struct slot){RESOURCE_SO, element->output_slot});

        if (!buffer)
            return false;
        draw->stream_buffers[element->output_slot] = buffer->vulkan;
        strides[element->output_slot] += element->component_count * (unsigned int)sizeof(uint32_t);
    }
    assembly->feedback = ARENA_NEW(r->arena, struct vkd3d_shader_transform_feedback_info, 1);
    *assembly->feedback = (struct vkd3d_shader_transform_feedback_info){
            .type = VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO,
            .elements = section->stream_elements.items,
            .element_count = section->stream_elements.count,
            .buffer_strides = strides,
            .buffer_stride_count = VULKAN_MAX_STREAM_BUFFERS,
    };
    return true;
}

static bool add_vertices(struct runner *r, const struct command *command, struct vulkan_draw *draw)
{
    if (command->kind == COMMAND_DRAW_QUAD)
    {
        use_quad_vertices(r);
        draw->topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
        draw->vertex_count = 3;
        draw->instance_count = 1;
    }
    else
    {
        draw->topology = command->topology;
        draw->patch_size = command->patch_size;
        draw->vertex_count = command->integers[0];
        draw->instance_count = command->integers[1];
        draw->first_vertex = command->integers[2];
        draw->first_instance = command->integers[3];
    }
    return !r->input_layout || add_attributes(r, draw, r->input_layout->inputs.items, r->input_layout->inputs.count);
}

static bool translate_mesh_stages(struct runner *r, struct assembly *assembly, uint32_t stages)
{
    struct vkd3d_shader_scan_signature_info signatures = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};

    if (!scan_shader(r, &r->shaders[STAGE_MESH], &signatures))
        return false;
    assembly->mesh_signatures = &signatures;

    const bool translated = translate_stages(r, assembly, stages);
    assembly->mesh_signatures = NULL;
    vkd3d_shader_free_scan_signature_info(&signatures);
    return translated;
}

static bool launch_draw(struct runner *r, struct assembly *assembly, const struct command *command, uint32_t stages)
{
    struct vulkan_draw draw = r->draw;

    if (!find_resource(r, (struct slot){RESOURCE_RTV, 0}))
        return false;
    for (uint32_t i = 0; i < VULKAN_MAX_TARGETS; ++i)
        draw.targets[i] = r->resources[RESOURCE_RTV][i].vulkan;
    draw.depth_target = r->resources[RESOURCE_DSV][0].vulkan;
    draw.whole_pixel_centres = r->fixed_function.fog_mode || r->environment.model < MODEL_TPF;
    assembly->samples = vulkan_draw_samples(&draw);

    if (command->kind == COMMAND_DISPATCH_MESH)
    {
        memcpy(draw.mesh_groups, command->integers, sizeof(draw.mesh_groups));
        if (!translate_mesh_stages(r, assembly, stages))
            return false;
    }
    else if (!add_vertices(r, command, &draw) || !add_stream_output(r, assembly, &draw)
            || !translate_stages(r, assembly, stages))
    {
        return false;
    }
    return vulkan_draw(r->device, &assembly->program, &draw) || pipeline_failed(r);
}

static bool launch_compute(struct runner *r, struct assembly *assembly, const struct command *command)
{
    return translate_stages(r, assembly, STAGE_BIT(COMPUTE))
            && (vulkan_dispatch(r->device, &assembly->program, command->integers) || pipeline_failed(r));
}

static bool add_ray_group(struct runner *r, struct assembly *assembly, const struct ray_group *group,
        VkRayTracingShaderGroupCreateInfoKHR *info)
{
    const VkShaderStageFlagBits stages[] = {
            group->stage, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, VK_SHADER_STAGE_INTERSECTION_BIT_KHR};
    const bool is_hit = group->stage == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    uint32_t shaders[ARRAY_SIZE(stages)];

    for (size_t i = 0; i < ARRAY_SIZE(stages); ++i)
    {
        shaders[i] = group->names[i] ? assembly->program.shader_count : VK_SHADER_UNUSED_KHR;
        assembly->entry_point = group->names[i];
        if (group->names[i] && !translate_shader(r, assembly, &r->shaders[STAGE_LIBRARY], stages[i]))
            return false;
    }
    *info = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .type = !is_hit           ? VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR
                    : group->names[2] ? VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR
                                      : VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
            .generalShader = is_hit ? VK_SHADER_UNUSED_KHR : shaders[0],
            .closestHitShader = is_hit ? shaders[0] : VK_SHADER_UNUSED_KHR,
            .anyHitShader = shaders[1],
            .intersectionShader = shaders[2],
    };
    return true;
}

static bool launch_rays(struct runner *r, struct assembly *assembly, const struct command *command)
{
    static const VkShaderStageFlagBits order[] = {VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,
            VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, VK_SHADER_STAGE_CALLABLE_BIT_KHR};
    const struct section *section = r->ray_pipeline;
    uint32_t counts[ARRAY_SIZE(order)] = {0}, total = 0;
    struct vulkan_rays rays = {0};

    if (!section || section->ray_groups.count > VULKAN_MAX_SHADERS)
        return fail(r, "Rays need a [ray pipeline] of at most %u lines.", VULKAN_MAX_SHADERS);
    for (size_t kind = 0; kind < ARRAY_SIZE(order); ++kind)
    {
        for (uint32_t i = 0; i < section->ray_groups.count; ++i)
        {
            const struct ray_group *group = &section->ray_groups.items[i];

            if (group->stage != order[kind])
                continue;
            if (!add_ray_group(r, assembly, group, &rays.groups[total++]))
                return false;
            ++counts[kind];
        }
    }
    if (counts[0] != 1)
        return fail(r, "A [ray pipeline] needs one raygen line, not %u.", counts[0]);
    rays.miss_count = counts[1];
    rays.hit_count = counts[2];
    rays.callable_count = counts[3];
    memcpy(rays.size, command->integers, sizeof(rays.size));
    return bind_resources(r, assembly) && (vulkan_trace(r->device, &assembly->program, &rays) || pipeline_failed(r));
}

/* Direct3D 12 has none of this. */
static bool uses_fixed_function(const struct fixed_function *state)
{
    return state->alpha_compare != VK_COMPARE_OP_ALWAYS || state->clip_plane_mask || state->has_point_size
            || state->point_sprite || state->flat_shading || state->fog_mode;
}

enum launch_result launch(struct runner *r, const struct command *command)
{
    uint32_t stages;
    const enum launch_result result = choose_stages(r, command, &stages);
    struct assembly assembly = {0};
    bool done;

    if (result != LAUNCH_DONE)
        return result;
    if (r->environment.proton && uses_fixed_function(&r->fixed_function))
        return LAUNCH_SKIPPED;
    if (command->kind == COMMAND_DISPATCH)
        done = launch_compute(r, &assembly, command);
    else if (command->kind == COMMAND_DISPATCH_RAYS)
        done = launch_rays(r, &assembly, command);
    else
        done = launch_draw(r, &assembly, command, stages);
    if (assembly.proton)
        done &= finish_as_proton(r, &assembly);
    return done ? LAUNCH_DONE : LAUNCH_FAILED;
}
