/* In Direct3D a fence makes any UAV's writes visible within the group; in Vulkan, only a coherent one's. So if a shader
 * has a fence for UAVs and reads any, all are made coherent. */
#include "lower/support.h"

static bool prepare(struct vsir_job *job)
{
    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &job->program->resources.items[i];

        if (vsir_resource_is_uav(resource) && (resource->flags & (VSIR_RESOURCE_READ | VSIR_RESOURCE_ATOMIC)))
        {
            job->state = ARENA_NEW(job->program->arena, bool, 1);
            return true;
        }
    }
    return false;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    bool *is_done = job->state;

    if (*is_done || !(vsir_get(job->program, id)->literal & (VSIR_BARRIER_UAV_DEVICE | VSIR_BARRIER_UAV_GROUP)))
        return;
    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        if (vsir_resource_is_uav(&job->program->resources.items[i]))
            job->program->resources.items[i].flags |= VSIR_RESOURCE_COHERENT;
    }
    *is_done = true;
}

const struct vsir_pass lower_fence_uavs = {
        .name = "fence-uavs", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_BARRIER)};
