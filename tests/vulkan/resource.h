/* Buffers, images, samplers and ray-tracing scenes: whatever a descriptor can refer to.
 * Buffers stay mapped, and images stay in the general layout. */
#ifndef TESTS_VULKAN_RESOURCE_H
#define TESTS_VULKAN_RESOURCE_H

#include "vulkan/device.h"

struct vulkan_image_desc
{
    VkImageViewType view_type;
    VkFormat format;
    VkImageUsageFlags usage;
    /* In bytes, as uploaded and downloaded. */
    uint32_t texel_size;
    /* All at least 1. A cube has six layers. */
    uint32_t width, height, depth, layers, levels, samples;
};

struct vulkan_resource
{
    VkDeviceMemory memory;

    VkBuffer buffer;
    VkBufferView buffer_view;
    void *mapped;
    size_t size;

    VkImage image;
    VkImageView image_view;
    struct vulkan_image_desc desc;

    VkSampler sampler;
    VkAccelerationStructureKHR scene;

    /* A list of resources that this one owns. */
    struct vulkan_resource *parts;
};

/* Zeroed. It has a texel view unless "view_format" is VK_FORMAT_UNDEFINED. */
struct vulkan_resource *vulkan_create_buffer(const struct vulkan_device *device, size_t size, VkFormat view_format);
/* Gives another texel view of a buffer, which owns it. */
const struct vulkan_resource *vulkan_view_buffer(
        const struct vulkan_device *device, struct vulkan_resource *buffer, VkFormat format);
/* Of a buffer or of a scene. */
VkDeviceAddress vulkan_buffer_address(const struct vulkan_device *device, const struct vulkan_resource *buffer);

bool vulkan_supports_image(const struct vulkan_device *device, const struct vulkan_image_desc *desc);
/* Level 0 with all its layers, then level 1, and so on. */
size_t vulkan_image_size(const struct vulkan_image_desc *desc);
/* What "data" does not cover is zeroed. A multisampled image takes no data. */
struct vulkan_resource *vulkan_create_image(
        const struct vulkan_device *device, const struct vulkan_image_desc *desc, const void *data, size_t size);
VkImageAspectFlags vulkan_format_aspects(VkFormat format);
void vulkan_clear_image(const struct vulkan_device *device, const struct vulkan_resource *image, VkClearValue value);
/* The images have the same size, format and sample count. */
void vulkan_copy_image(
        const struct vulkan_device *device, const struct vulkan_resource *from, const struct vulkan_resource *to);
/* Gives a new buffer with level 0 of every layer, resolved if it is multisampled. Stencil takes a byte a texel. */
struct vulkan_resource *vulkan_download_image(
        const struct vulkan_device *device, const struct vulkan_resource *image, VkImageAspectFlags aspect);

struct vulkan_resource *vulkan_create_sampler(const struct vulkan_device *device, const VkSamplerCreateInfo *info);

struct vulkan_geometry
{
    /* Triangles of nine floats, or boxes of six. */
    bool boxes, opaque;
    const float *values;
    uint32_t primitive_count;
};

struct vulkan_instance
{
    const struct vulkan_geometry *geometries;
    uint32_t geometry_count;
    uint32_t id, mask, hit_group;
    VkTransformMatrixKHR transform;
};

struct vulkan_resource *vulkan_create_scene(
        const struct vulkan_device *device, const struct vulkan_instance *instances, uint32_t count);

/* "resource" may be NULL. */
void vulkan_destroy_resource(const struct vulkan_device *device, struct vulkan_resource *resource);

#endif
