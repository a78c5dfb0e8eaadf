/* The modules say which descriptors they have, and of what types; the register ranges say which slots fill them. */
#include "shader_runner/runner.h"
#include "vkd3d_shader_ext.h"
#include "vulkan/reflect.h"

#include <stdlib.h>

/* Where the library puts descriptor heaps by default. */
#define HEAP_SET 1u

bool has_descriptor_type(const struct vulkan_resource *resource, VkDescriptorType type)
{
    switch (type)
    {
        case VK_DESCRIPTOR_TYPE_SAMPLER:
            return resource->sampler;
        case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
            return resource->desc.usage & VK_IMAGE_USAGE_SAMPLED_BIT;
        case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
            return resource->desc.usage & VK_IMAGE_USAGE_STORAGE_BIT;
        case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
        case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
            return resource->buffer_view;
        case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
        case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
            return resource->buffer && !resource->scene;
        case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
            return resource->scene;
        default:
            return false;
    }
}

static bool suits(const struct vulkan_resource *resource, const struct vulkan_variable *variable)
{
    if (!has_descriptor_type(resource, variable->type))
        return false;
    return !resource->image
            || (resource->desc.view_type == variable->view_type
                    && (resource->desc.samples > 1) == variable->multisampled);
}

const struct vulkan_resource *resource_in_slot(const struct runner *r, enum resource_kind kind, uint32_t index)
{
    const struct resource_desc *uav = r->resources[RESOURCE_UAV][index].desc;

    if (kind == RESOURCE_COUNTER && uav && uav->shape == SHAPE_COUNTER_BUFFER)
        kind = RESOURCE_UAV;
    return r->resources[kind][index].vulkan;
}

static const struct vulkan_resource *in_heap(const struct runner *r, uint32_t heap, uint32_t index)
{
    switch (heap)
    {
        case VKD3D_SHADER_EXT_HEAP_SAMPLER:
            return resource_in_slot(r, RESOURCE_SAMPLER, index);
        case VKD3D_SHADER_EXT_HEAP_UNIFORM_BUFFER:
            return resource_in_slot(r, RESOURCE_CBV, index);
        case VKD3D_SHADER_EXT_HEAP_UAV_COUNTER:
            return resource_in_slot(r, RESOURCE_COUNTER, index);
        case VKD3D_SHADER_EXT_HEAP_STORAGE_IMAGE:
        case VKD3D_SHADER_EXT_HEAP_STORAGE_TEXEL_BUFFER:
            return resource_in_slot(r, RESOURCE_UAV, index);
        case VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER:
            return resource_in_slot(r, resource_in_slot(r, RESOURCE_SRV, index) ? RESOURCE_SRV : RESOURCE_UAV, index);
        default:
            return resource_in_slot(r, RESOURCE_SRV, index);
    }
}

static bool find_range(const struct runner *r, const struct assembly *assembly, const struct vulkan_variable *variable,
        struct register_range *range)
{
    if (variable->set)
        return false;
    if (r->environment.glslang)
    {
        const struct slot first = {(enum resource_kind)(variable->binding / MAX_SLOTS), variable->binding % MAX_SLOTS};

        *range = (struct register_range){variable->binding, first, variable->count ? variable->count : UINT32_MAX,
                VKD3D_SHADER_RESOURCE_DATA_NONE};
        return first.kind <= RESOURCE_SAMPLER;
    }
    if (variable->binding >= assembly->ranges.count)
        return false;
    *range = assembly->ranges.items[variable->binding];
    return true;
}

/* Some of vkd3d's files give a signed buffer to a shader that declares it unsigned, which Vulkan forbids. */
static const struct vulkan_resource *match_signedness(
        const struct runner *r, const struct register_range *range, uint32_t index)
{
    const struct resource *resource = &r->resources[range->first.kind][index];

    if (range->data_type != VKD3D_SHADER_RESOURCE_DATA_UINT || !resource->desc || resource->desc->shape != SHAPE_BUFFER
            || resource->desc->format->type != VALUE_I32)
        return resource_in_slot(r, range->first.kind, index);
    /* Each unsigned format comes just before its signed one. */
    return vulkan_view_buffer(r->device, resource->vulkan, (VkFormat)(resource->desc->format->vulkan - 1));
}

static bool fill_binding(struct runner *r, const struct assembly *assembly, const struct vulkan_variable *variable,
        struct vulkan_binding *binding)
{
    const struct vulkan_resource **resources = ARENA_NEW(r->arena, const struct vulkan_resource *, MAX_SLOTS);
    struct register_range range;

    *binding = (struct vulkan_binding){variable->set, variable->binding, variable->type, resources, MAX_SLOTS};
    if (variable->set == HEAP_SET && !r->environment.glslang)
    {
        for (uint32_t i = 0; i < MAX_SLOTS; ++i)
        {
            const struct vulkan_resource *resource = in_heap(r, variable->binding, i);

            resources[i] = resource && has_descriptor_type(resource, variable->type) ? resource : NULL;
        }
        return true;
    }

    if (!find_range(r, assembly, variable, &range))
        return fail(r, "A shader uses binding %u of set %u, which no register has.", variable->binding, variable->set);
    const char *kind = resource_kind_names[range.first.kind];
    if (range.first.index >= MAX_SLOTS)
        return fail(r, "A shader uses %s %u, but the last slot is %u.", kind, range.first.index, MAX_SLOTS - 1);

    const bool may_have_gaps = range.count > 1 && r->device->capabilities[VULKAN_DESCRIPTOR_INDEXING];
    binding->count = min_u32(range.count, MAX_SLOTS - range.first.index);
    for (uint32_t i = 0; i < binding->count; ++i)
    {
        const uint32_t index = range.first.index + i;
        const struct vulkan_resource *resource = match_signedness(r, &range, index);

        if (resource && suits(resource, variable))
            resources[i] = resource;
        else if (!may_have_gaps && resource)
            return fail(r, "A shader declares %s %u as another kind of resource than the file gives.", kind, index);
        else if (!may_have_gaps)
            return fail(r, "A shader uses %s %u, which the file does not give.", kind, index);
    }
    return true;
}

static bool is_bound(const struct vulkan_program *program, const struct vulkan_variable *variable)
{
    for (uint32_t i = 0; i < program->binding_count; ++i)
    {
        if (program->bindings[i].set == variable->set && program->bindings[i].binding == variable->binding)
            return true;
    }
    return false;
}

bool bind_resources(struct runner *r, struct assembly *assembly)
{
    struct vulkan_program *program = &assembly->program;
    VECTOR(struct vulkan_binding) bindings = {0};
    bool filled = true;

    if (r->environment.proton)
        return bind_as_proton(r, assembly);
    for (uint32_t i = 0; i < program->shader_count && filled; ++i)
    {
        uint32_t count;
        struct vulkan_variable *variables = vulkan_reflect(&program->shaders[i], &count);

        for (uint32_t j = 0; j < count && filled; ++j)
        {
            if (!variables[j].is_descriptor || is_bound(program, &variables[j]))
                continue;
            filled = fill_binding(r, assembly, &variables[j], VECTOR_PUSH(r->arena, &bindings));
            program->bindings = bindings.items;
            program->binding_count = bindings.count;
        }
        free(variables);
    }
    return filled;
}
