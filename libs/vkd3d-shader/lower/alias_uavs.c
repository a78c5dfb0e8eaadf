/* Two UAVs may be the same memory, unless the shader says that none are, as only model 6.7 and later can. Vulkan
 * assumes the opposite, so all are marked if a write through one could be met through another. A buffer cannot meet
 * a texture: resources that share a heap's memory are not used together. */
#include "lower/support.h"

#define WRITES (VSIR_RESOURCE_WRITTEN | VSIR_RESOURCE_ATOMIC)

static bool is_accessed_uav(const struct vsir_resource *resource)
{
    return vsir_resource_is_uav(resource) && (resource->flags & (VSIR_RESOURCE_READ | WRITES));
}

static void mark_aliases(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    /* For buffers, and for textures. */
    uint32_t views[2] = {0}, usage[2] = {0};

    if (program->properties.flags & VSIR_PROGRAM_DISTINCT_UAVS)
        return;
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        if (!is_accessed_uav(resource))
            continue;
        views[vsir_resource_is_texture(resource)] += min_u32(resource->count, 2);
        usage[vsir_resource_is_texture(resource)] |= resource->flags;
    }
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        struct vsir_resource *resource = &program->resources.items[i];
        const bool is_texture = vsir_resource_is_texture(resource);

        if (is_accessed_uav(resource) && views[is_texture] > 1 && (usage[is_texture] & WRITES))
            resource->flags |= VSIR_RESOURCE_ALIASED;
    }
}

const struct vsir_pass lower_alias_uavs = {.name = "alias-uavs", .run = mark_aliases};
