/* The ray-tracing pipeline. */
#include "vulkan/pipeline.h"

#include <string.h>

#define MAX_RECURSION 4u

static void trace(const struct vulkan_device *device, const struct vulkan_pipeline *pipeline,
        const struct vulkan_rays *rays, const void *record, uint32_t group_count)
{
    const uint32_t counts[] = {1, rays->miss_count, rays->hit_count, rays->callable_count};
    const uint32_t handle_size = device->ray_properties.shaderGroupHandleSize;
    /* Every record is aligned well enough to start a table. */
    const VkDeviceSize alignment = device->ray_properties.shaderGroupBaseAlignment;
    const VkDeviceSize stride = (handle_size + VULKAN_SHADER_RECORD_BYTES + alignment - 1) / alignment * alignment;
    struct vulkan_resource *table = vulkan_create_buffer(device, (group_count + 1) * stride, VK_FORMAT_UNDEFINED);
    const VkDeviceAddress base = vulkan_buffer_address(device, table);
    VkDeviceSize offset = (alignment - base % alignment) % alignment;
    VkStridedDeviceAddressRegionKHR regions[4];

    for (uint32_t i = 0; i < group_count; ++i)
        VULKAN_CHECK(VULKAN_PROC(device, vkGetRayTracingShaderGroupHandlesKHR)(
                device->device, pipeline->pipeline, i, 1, handle_size, (char *)table->mapped + offset + i * stride));
    for (uint32_t i = 0; record && i < group_count; ++i)
        memcpy((char *)table->mapped + offset + i * stride + handle_size, record, VULKAN_SHADER_RECORD_BYTES);
    for (uint32_t i = 0; i < 4; offset += counts[i++] * stride)
        regions[i] = (VkStridedDeviceAddressRegionKHR){counts[i] ? base + offset : 0, stride, counts[i] * stride};

    VkCommandBuffer commands = vulkan_pipeline_begin(device, pipeline, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR);
    PFN_vkCmdTraceRaysKHR trace_rays = VULKAN_PROC(device, vkCmdTraceRaysKHR);

    trace_rays(
            commands, &regions[0], &regions[1], &regions[2], &regions[3], rays->size[0], rays->size[1], rays->size[2]);
    vulkan_submit(device);
    vulkan_destroy_resource(device, table);
}

bool vulkan_trace(
        const struct vulkan_device *device, const struct vulkan_program *program, const struct vulkan_rays *rays)
{
    const uint32_t group_count = 1 + rays->miss_count + rays->hit_count + rays->callable_count;
    const uint32_t deepest = device->ray_properties.maxRayRecursionDepth;
    struct vulkan_pipeline pipeline;

    if (vulkan_pipeline_prepare(device, program, &pipeline))
    {
        const VkRayTracingPipelineCreateInfoKHR info = {
                .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                .stageCount = program->shader_count,
                .pStages = pipeline.stages,
                .groupCount = group_count,
                .pGroups = rays->groups,
                .maxPipelineRayRecursionDepth = deepest < MAX_RECURSION ? deepest : MAX_RECURSION,
                .layout = pipeline.layout,
        };
        PFN_vkCreateRayTracingPipelinesKHR create = VULKAN_PROC(device, vkCreateRayTracingPipelinesKHR);

        create(device->device, VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &pipeline.pipeline);
    }
    if (vulkan_pipeline_is_sound(device, &pipeline))
        trace(device, &pipeline, rays, program->shader_record, group_count);
    return vulkan_pipeline_finish(device, &pipeline);
}
