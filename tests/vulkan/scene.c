/* Builds acceleration structures. */
#include "vulkan/resource.h"

#include <stdlib.h>
#include <string.h>

/* The largest alignment that Vulkan lets a device ask of scratch memory. */
#define SCRATCH_ALIGNMENT 256u

static struct vulkan_resource *build(const struct vulkan_device *device, VkAccelerationStructureTypeKHR type,
        const VkAccelerationStructureGeometryKHR *geometries, const uint32_t *primitive_counts, uint32_t count)
{
    VkAccelerationStructureBuildGeometryInfoKHR info = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
            .type = type,
            .geometryCount = count,
            .pGeometries = geometries,
    };
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    VkAccelerationStructureBuildRangeInfoKHR *ranges = vulkan_calloc(count, sizeof(*ranges));

    VULKAN_PROC(device, vkGetAccelerationStructureBuildSizesKHR)
    (device->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, primitive_counts, &sizes);

    struct vulkan_resource *resource = vulkan_create_buffer(device, sizes.accelerationStructureSize, 0);
    struct vulkan_resource *scratch = vulkan_create_buffer(device, sizes.buildScratchSize + SCRATCH_ALIGNMENT, 0);
    const VkAccelerationStructureCreateInfoKHR create = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
            .buffer = resource->buffer,
            .size = resource->size,
            .type = type,
    };
    VULKAN_CHECK(
            VULKAN_PROC(device, vkCreateAccelerationStructureKHR)(device->device, &create, NULL, &resource->scene));

    info.dstAccelerationStructure = resource->scene;
    info.scratchData.deviceAddress =
            (vulkan_buffer_address(device, scratch) + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
    for (uint32_t i = 0; i < count; ++i)
        ranges[i].primitiveCount = primitive_counts[i];
    VULKAN_PROC(device, vkCmdBuildAccelerationStructuresKHR)
    (vulkan_begin(device), 1, &info, &(const VkAccelerationStructureBuildRangeInfoKHR *){ranges});
    vulkan_submit(device);

    vulkan_destroy_resource(device, scratch);
    free(ranges);
    return resource;
}

static VkAccelerationStructureGeometryKHR describe_geometry(
        const struct vulkan_geometry *geometry, VkDeviceAddress address)
{
    VkAccelerationStructureGeometryKHR info = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
            .geometryType = geometry->boxes ? VK_GEOMETRY_TYPE_AABBS_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
            .flags =
                    geometry->opaque ? VK_GEOMETRY_OPAQUE_BIT_KHR : VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR,
    };

    if (geometry->boxes)
        info.geometry.aabbs = (VkAccelerationStructureGeometryAabbsDataKHR){
                .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
                .data.deviceAddress = address,
                .stride = 6 * sizeof(float),
        };
    else
        info.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
                .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
                .vertexData.deviceAddress = address,
                .vertexStride = 3 * sizeof(float),
                .maxVertex = 3 * geometry->primitive_count - 1,
                .indexType = VK_INDEX_TYPE_NONE_KHR,
        };
    return info;
}

static struct vulkan_resource *build_bottom(const struct vulkan_device *device, const struct vulkan_instance *instance)
{
    VkAccelerationStructureGeometryKHR *geometries = vulkan_calloc(instance->geometry_count, sizeof(*geometries));
    uint32_t *counts = vulkan_calloc(instance->geometry_count, sizeof(*counts));
    struct vulkan_resource *inputs = NULL;

    for (uint32_t i = 0; i < instance->geometry_count; ++i)
    {
        const struct vulkan_geometry *geometry = &instance->geometries[i];
        const size_t size = sizeof(float) * geometry->primitive_count * (geometry->boxes ? 6 : 9);
        struct vulkan_resource *input = vulkan_create_buffer(device, size, 0);

        memcpy(input->mapped, geometry->values, size);
        input->parts = inputs;
        inputs = input;
        geometries[i] = describe_geometry(geometry, vulkan_buffer_address(device, input));
        counts[i] = geometry->primitive_count;
    }

    struct vulkan_resource *bottom = build(
            device, VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR, geometries, counts, instance->geometry_count);
    vulkan_destroy_resource(device, inputs);
    free(counts);
    free(geometries);
    return bottom;
}

struct vulkan_resource *vulkan_create_scene(
        const struct vulkan_device *device, const struct vulkan_instance *instances, uint32_t count)
{
    struct vulkan_resource *input = vulkan_create_buffer(device, count * sizeof(VkAccelerationStructureInstanceKHR), 0);
    VkAccelerationStructureInstanceKHR *records = input->mapped;
    struct vulkan_resource *bottoms = NULL;

    for (uint32_t i = 0; i < count; ++i)
    {
        struct vulkan_resource *bottom = build_bottom(device, &instances[i]);

        bottom->parts = bottoms;
        bottoms = bottom;
        records[i] = (VkAccelerationStructureInstanceKHR){
                .transform = instances[i].transform,
                .instanceCustomIndex = instances[i].id,
                .mask = instances[i].mask,
                .instanceShaderBindingTableRecordOffset = instances[i].hit_group,
                .accelerationStructureReference = vulkan_buffer_address(device, bottom),
        };
    }

    const VkAccelerationStructureGeometryKHR geometry = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
            .geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR,
            .geometry.instances.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
            .geometry.instances.data.deviceAddress = vulkan_buffer_address(device, input),
    };
    struct vulkan_resource *top = build(device, VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR, &geometry, &count, 1);

    top->parts = bottoms;
    vulkan_destroy_resource(device, input);
    return top;
}
