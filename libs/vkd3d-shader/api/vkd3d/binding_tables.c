#include "api/vkd3d/binding_tables.h"

static bool is_visible(const struct binding_tables *tables, enum vkd3d_shader_visibility visibility)
{
    switch (tables->stage)
    {
        case VSIR_STAGE_VERTEX:
            return !visibility || visibility == VKD3D_SHADER_VISIBILITY_VERTEX;
        case VSIR_STAGE_HULL:
            return !visibility || visibility == VKD3D_SHADER_VISIBILITY_HULL;
        case VSIR_STAGE_DOMAIN:
            return !visibility || visibility == VKD3D_SHADER_VISIBILITY_DOMAIN;
        case VSIR_STAGE_GEOMETRY:
            return !visibility || visibility == VKD3D_SHADER_VISIBILITY_GEOMETRY;
        case VSIR_STAGE_PIXEL:
            return !visibility || visibility == VKD3D_SHADER_VISIBILITY_PIXEL;
        case VSIR_STAGE_COMPUTE:
            return !visibility || visibility == VKD3D_SHADER_VISIBILITY_COMPUTE;
        /* Direct3D 12's numbers for these, which a root signature passes through. */
        case VSIR_STAGE_AMPLIFICATION:
            return !visibility || (uint32_t)visibility == 6;
        case VSIR_STAGE_MESH:
            return !visibility || (uint32_t)visibility == 7;
        default:
            return !visibility;
    }
}

static uint32_t binding_flag(const struct vsir_resource *resource)
{
    return vsir_resource_is_texture(resource) ? VKD3D_SHADER_BINDING_FLAG_IMAGE : VKD3D_SHADER_BINDING_FLAG_BUFFER;
}

/* Any table that holds the start of an unbounded range serves it. */
static bool covers(uint32_t first_register, uint32_t count, const struct vsir_resource *resource)
{
    const uint32_t skipped = resource->first_register - first_register;

    if (resource->first_register < first_register || skipped >= count)
        return false;
    return resource->count == VSIR_UNBOUNDED || resource->count <= count - skipped;
}

const struct vkd3d_shader_resource_binding *find_resource_entry(
        const struct binding_tables *tables, const struct vsir_resource *resource)
{
    const struct vkd3d_shader_interface_info *info = tables->info;
    const struct vkd3d_shader_resource_binding *fallback = NULL;

    for (unsigned int i = 0; i < info->binding_count; ++i)
    {
        const struct vkd3d_shader_resource_binding *entry = &info->bindings[i];

        if (entry->type != resource->descriptor_type || entry->register_space != resource->space
                || !covers(entry->register_index, entry->binding.count, resource)
                || !is_visible(tables, entry->shader_visibility))
            continue;
        if (resource->kind == VSIR_RESOURCE_SAMPLER || (entry->flags & binding_flag(resource)))
            return entry;
        /* A scan calls an acceleration structure neither a buffer nor an image, so its caller may say either. */
        if (resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE && !fallback)
            fallback = entry;
    }
    return fallback;
}

const struct vkd3d_shader_uav_counter_binding *find_counter_entry(
        const struct binding_tables *tables, const struct vsir_resource *uav)
{
    for (unsigned int i = 0; i < tables->info->uav_counter_count; ++i)
    {
        const struct vkd3d_shader_uav_counter_binding *entry = &tables->info->uav_counters[i];

        if (entry->register_space == uav->space && covers(entry->register_index, entry->binding.count, uav)
                && is_visible(tables, entry->shader_visibility))
            return entry;
    }
    return NULL;
}

const struct vkd3d_shader_push_constant_buffer *find_push_constant_entry(
        const struct binding_tables *tables, const struct vsir_resource *resource)
{
    const struct vkd3d_shader_interface_info *info = tables->info;

    if (resource->kind != VSIR_RESOURCE_CONSTANT_BUFFER || resource->count != 1
            || (resource->flags & VSIR_RESOURCE_HEAP))
        return NULL;
    for (unsigned int i = 0; i < info->push_constant_buffer_count; ++i)
    {
        const struct vkd3d_shader_push_constant_buffer *entry = &info->push_constant_buffers[i];

        if (entry->register_space == resource->space && entry->register_index == resource->first_register
                && is_visible(tables, entry->shader_visibility))
            return entry;
    }
    return NULL;
}

const struct vkd3d_shader_combined_resource_sampler *find_combined_entry(
        const struct binding_tables *tables, const struct vsir_resource *resource, const struct vsir_resource *sampler)
{
    const struct vkd3d_shader_interface_info *info = tables->info;
    const struct vkd3d_shader_combined_resource_sampler *found = NULL;

    if (resource->descriptor_type != VKD3D_SHADER_DESCRIPTOR_TYPE_SRV || resource->count != 1
            || (resource->flags & VSIR_RESOURCE_HEAP))
        return NULL;
    for (unsigned int i = 0; i < info->combined_sampler_count; ++i)
    {
        const struct vkd3d_shader_combined_resource_sampler *entry = &info->combined_samplers[i];

        if (entry->resource_space != resource->space || entry->resource_index != resource->first_register
                || !(entry->flags & binding_flag(resource)) || !is_visible(tables, entry->shader_visibility))
            continue;
        if (sampler ? entry->sampler_space == sampler->space && entry->sampler_index == sampler->first_register
                    : entry->sampler_index == VKD3D_SHADER_DUMMY_SAMPLER_INDEX)
            return entry;
        /* An access without a sampler can take the image out of any pair. */
        if (!sampler && !found)
            found = entry;
    }
    return found;
}
