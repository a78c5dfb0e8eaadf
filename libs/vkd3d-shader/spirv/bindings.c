#include "spirv/bindings.h"

#define DEFAULT_HEAP_SET 1

void spirv_binder_init(
        struct spirv_binder *binder, const struct vsir_program *program, const struct spirv_target *target)
{
    uint32_t next = 0;

    *binder = (struct spirv_binder){program, target, NULL};
    if (spirv_gives_bindings(target))
        return;

    binder->default_bindings = ARENA_NEW_UNCLEARED(program->arena, uint32_t, program->resources.count);
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        binder->default_bindings[i] = next;
        if (!(resource->flags & VSIR_RESOURCE_HEAP) && !spirv_find_push_constants(binder, resource))
            next += resource->flags & VSIR_RESOURCE_COUNTER ? 2 : 1;
    }
}

static bool is_visible(const struct spirv_binder *binder, enum vkd3d_shader_visibility visibility)
{
    switch (binder->program->stage)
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

static struct spirv_binding place(const struct vkd3d_shader_descriptor_binding *binding, uint32_t first_register,
        const struct vkd3d_shader_descriptor_offset *offset)
{
    struct spirv_binding result = {binding->set, binding->binding, 0, -first_register, SPIRV_NO_DYNAMIC_OFFSET, 0};
    const uint32_t static_offset = offset ? offset->static_offset : 0;

    result.index_offset += static_offset;
    if (offset)
        result.dynamic_offset_index = offset->dynamic_offset_index;
    if (result.dynamic_offset_index != SPIRV_NO_DYNAMIC_OFFSET || binding->count > INT32_MAX
            || static_offset > INT32_MAX)
        result.length = VSIR_UNBOUNDED;
    else if (binding->count > 1 || static_offset)
        result.length = binding->count + static_offset;
    return result;
}

static struct spirv_binding default_binding(const struct spirv_binder *binder, uint32_t index, uint32_t skipped)
{
    const struct vsir_resource *resource = &binder->program->resources.items[index];
    const struct vkd3d_shader_descriptor_binding binding = {
            0, binder->default_bindings[index] + skipped, resource->count};

    return place(&binding, resource->first_register, NULL);
}

static struct spirv_binding heap_binding(const struct spirv_binder *binder, enum vkd3d_shader_ext_heap heap)
{
    static const char *const names[VKD3D_SHADER_EXT_HEAP_COUNT] = {"sampler", "sampled image", "storage image",
            "uniform texel buffer", "storage texel buffer", "uniform buffer", "storage buffer",
            "acceleration structure", "UAV counter"};
    const struct vkd3d_shader_ext_heap_info *info = binder->target->heaps;

    if (!info)
        return (struct spirv_binding){DEFAULT_HEAP_SET, heap, VSIR_UNBOUNDED, 0, SPIRV_NO_DYNAMIC_OFFSET, 0};
    for (unsigned int i = 0; i < info->binding_count; ++i)
    {
        const struct vkd3d_shader_ext_heap_binding *entry = &info->bindings[i];

        if (entry->heap == heap)
            return (struct spirv_binding){entry->set, entry->binding, VSIR_UNBOUNDED, 0, SPIRV_NO_DYNAMIC_OFFSET, 0};
    }
    fail_invalid(binder->program->context, SPIRV_ERROR_NO_BINDING, "No binding is given for the %s heap.", names[heap]);
}

static _Noreturn void fail_unbound(
        const struct spirv_binder *binder, const struct vsir_resource *resource, const char *what)
{
    fail_invalid(binder->program->context, SPIRV_ERROR_NO_BINDING,
            "No binding visible to the %s stage is given for %s%c%" PRIu32 " in space %" PRIu32 " (%s, %" PRId32
            " registers).",
            vsir_stage_name(binder->program->stage), what, "tubs"[resource->descriptor_type],
            resource -> first_register, resource -> space, vsir_resource_shapes[resource->kind].name,
            (int32_t)resource->count);
}

const struct vkd3d_shader_resource_binding *spirv_binding_entry(
        const struct spirv_binder *binder, const struct vsir_resource *resource)
{
    const struct vkd3d_shader_interface_info *info = binder->target->bindings;

    for (unsigned int i = 0; i < info->binding_count; ++i)
    {
        const struct vkd3d_shader_resource_binding *entry = &info->bindings[i];

        if (entry->type == resource->descriptor_type && entry->register_space == resource->space
                && covers(entry->register_index, entry->binding.count, resource)
                && is_visible(binder, entry->shader_visibility)
                && (resource->kind == VSIR_RESOURCE_SAMPLER || (entry->flags & binding_flag(resource))))
            return entry;
    }
    return NULL;
}

struct spirv_binding spirv_find_binding(
        const struct spirv_binder *binder, uint32_t index, enum vkd3d_shader_ext_heap heap)
{
    const struct vkd3d_shader_descriptor_offset_info *offsets = binder->target->offsets;
    const struct vsir_resource *resource = &binder->program->resources.items[index];
    const struct vkd3d_shader_resource_binding *entry;

    if (resource->flags & VSIR_RESOURCE_HEAP)
        return heap_binding(binder, heap);
    if (binder->default_bindings)
        return default_binding(binder, index, 0);
    if (!(entry = spirv_binding_entry(binder, resource)))
        fail_unbound(binder, resource, "");
    return place(&entry->binding, entry->register_index,
            offsets && offsets->binding_offsets ? &offsets->binding_offsets[entry - binder->target->bindings->bindings]
                                                : NULL);
}

struct spirv_binding spirv_find_counter_binding(const struct spirv_binder *binder, uint32_t index)
{
    const struct vkd3d_shader_descriptor_offset_info *offsets = binder->target->offsets;
    const struct vsir_resource *resource = &binder->program->resources.items[index];
    const struct vkd3d_shader_interface_info *info = binder->target->bindings;

    if (resource->flags & VSIR_RESOURCE_HEAP)
        return heap_binding(binder, VKD3D_SHADER_EXT_HEAP_UAV_COUNTER);

    for (unsigned int i = 0; info && i < info->uav_counter_count; ++i)
    {
        const struct vkd3d_shader_uav_counter_binding *entry = &info->uav_counters[i];
        struct spirv_binding result;

        if (entry->register_space != resource->space || !covers(entry->register_index, entry->binding.count, resource)
                || !is_visible(binder, entry->shader_visibility))
            continue;
        if (entry->offset && !binder->target->is_opengl)
            fail_invalid(binder->program->context, SPIRV_ERROR_BAD_BINDING,
                    "The counter of u%" PRIu32 " is bound at offset %u; Vulkan takes only 0.", resource->first_register,
                    entry->offset);
        result = place(&entry->binding, entry->register_index,
                offsets && offsets->uav_counter_offsets ? &offsets->uav_counter_offsets[i] : NULL);
        result.byte_offset = entry->offset;
        return result;
    }
    if (binder->default_bindings)
        return default_binding(binder, index, 1);
    fail_unbound(binder, resource, "the counter of ");
}

const struct vkd3d_shader_push_constant_buffer *spirv_find_push_constants(
        const struct spirv_binder *binder, const struct vsir_resource *resource)
{
    const struct vkd3d_shader_interface_info *info = binder->target->bindings;

    if (!info || resource->kind != VSIR_RESOURCE_CONSTANT_BUFFER || resource->count != 1
            || (resource->flags & VSIR_RESOURCE_HEAP))
        return NULL;
    for (unsigned int i = 0; i < info->push_constant_buffer_count; ++i)
    {
        const struct vkd3d_shader_push_constant_buffer *entry = &info->push_constant_buffers[i];

        if (entry->register_space == resource->space && entry->register_index == resource->first_register
                && is_visible(binder, entry->shader_visibility))
            return entry;
    }
    return NULL;
}

const struct vkd3d_shader_combined_resource_sampler *spirv_find_combined_sampler(
        const struct spirv_binder *binder, const struct vsir_resource *resource, const struct vsir_resource *sampler)
{
    const struct vkd3d_shader_interface_info *info = binder->target->bindings;
    const struct vkd3d_shader_combined_resource_sampler *found = NULL;

    if (!info || resource->descriptor_type != VKD3D_SHADER_DESCRIPTOR_TYPE_SRV || resource->count != 1
            || (resource->flags & VSIR_RESOURCE_HEAP))
        return NULL;
    for (unsigned int i = 0; i < info->combined_sampler_count; ++i)
    {
        const struct vkd3d_shader_combined_resource_sampler *entry = &info->combined_samplers[i];

        if (entry->resource_space != resource->space || entry->resource_index != resource->first_register
                || !(entry->flags & binding_flag(resource)) || !is_visible(binder, entry->shader_visibility))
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
