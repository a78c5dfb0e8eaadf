/* In Direct3D a fence makes any UAV's writes visible within the group; in Vulkan, only a coherent one's. So if a shader
 * has a fence for UAVs and reads any, all are made coherent. */
#include "lower/support.h"
#include "vsir/usage.h"

static bool reads_uav(const struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        if (vsir_resource_is_uav(resource) && (resource->flags & (VSIR_RESOURCE_READ | VSIR_RESOURCE_ATOMIC)))
            return true;
    }
    return false;
}

static void fence_uavs(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;

    if (!program->has_op[VSIR_OP_BARRIER] || !reads_uav(program) || !vsir_has_uav_fence(program))
        return;
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if (vsir_resource_is_uav(&program->resources.items[i]))
            program->resources.items[i].flags |= VSIR_RESOURCE_COHERENT;
    }
}

const struct vsir_pass lower_fence_uavs = {.name = "fence-uavs", .run = fence_uavs};
