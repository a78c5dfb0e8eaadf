#include "vulkan/resource.h"

#include <stdlib.h>
#include <string.h>

static bool traces_rays(const struct vulkan_device *device)
{
    return device->capabilities[VULKAN_RAY_QUERY] || device->capabilities[VULKAN_RAY_PIPELINE];
}

static VkDeviceMemory allocate(
        const struct vulkan_device *device, const VkMemoryRequirements *requirements, VkMemoryPropertyFlags wanted)
{
    const VkMemoryAllocateFlagsInfo flags = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
            .pNext = device->has_addresses ? &flags : NULL,
            .allocationSize = requirements->size,
    };
    VkPhysicalDeviceMemoryProperties properties;
    VkDeviceMemory memory;

    /* Vulkan promises a coherent type for every buffer. */
    vkGetPhysicalDeviceMemoryProperties(device->physical, &properties);
    while (!(requirements->memoryTypeBits >> info.memoryTypeIndex & 1)
            || (properties.memoryTypes[info.memoryTypeIndex].propertyFlags & wanted) != wanted)
        ++info.memoryTypeIndex;
    VULKAN_CHECK(vkAllocateMemory(device->device, &info, NULL, &memory));
    return memory;
}

static VkBufferUsageFlags buffer_usage(const struct vulkan_device *device, VkFormat view_format)
{
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT
            | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
            | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT;

    if (view_format)
    {
        VkFormatProperties properties;

        vkGetPhysicalDeviceFormatProperties(device->physical, view_format, &properties);
        if (properties.bufferFeatures & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)
            usage |= VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;
        if (properties.bufferFeatures & VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT)
            usage |= VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT;
    }
    if (device->capabilities[VULKAN_STREAM_OUTPUT])
        usage |= VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT;
    if (device->has_addresses)
        usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (traces_rays(device))
        usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR
                | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    if (device->capabilities[VULKAN_RAY_PIPELINE])
        usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
    return usage;
}

static VkBufferView create_buffer_view(const struct vulkan_device *device, VkBuffer buffer, VkFormat format)
{
    const VkBufferViewCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
            .buffer = buffer,
            .format = format,
            .range = VK_WHOLE_SIZE,
    };
    VkBufferView view;

    VULKAN_CHECK(vkCreateBufferView(device->device, &info, NULL, &view));
    return view;
}

struct vulkan_resource *vulkan_create_buffer(const struct vulkan_device *device, size_t size, VkFormat view_format)
{
    const VkBufferCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = buffer_usage(device, view_format)};
    struct vulkan_resource *resource = vulkan_calloc(1, sizeof(*resource));
    VkMemoryRequirements requirements;

    resource->size = size;
    VULKAN_CHECK(vkCreateBuffer(device->device, &info, NULL, &resource->buffer));
    vkGetBufferMemoryRequirements(device->device, resource->buffer, &requirements);
    resource->memory =
            allocate(device, &requirements, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    VULKAN_CHECK(vkBindBufferMemory(device->device, resource->buffer, resource->memory, 0));
    VULKAN_CHECK(vkMapMemory(device->device, resource->memory, 0, VK_WHOLE_SIZE, 0, &resource->mapped));
    memset(resource->mapped, 0, size);

    if (info.usage & (VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT))
        resource->buffer_view = create_buffer_view(device, resource->buffer, view_format);
    return resource;
}

const struct vulkan_resource *vulkan_view_buffer(
        const struct vulkan_device *device, struct vulkan_resource *buffer, VkFormat format)
{
    struct vulkan_resource *view = vulkan_calloc(1, sizeof(*view));

    view->buffer_view = create_buffer_view(device, buffer->buffer, format);
    view->parts = buffer->parts;
    buffer->parts = view;
    return view;
}

VkDeviceAddress vulkan_buffer_address(const struct vulkan_device *device, const struct vulkan_resource *buffer)
{
    const VkBufferDeviceAddressInfo info = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer->buffer};
    const VkAccelerationStructureDeviceAddressInfoKHR scene = {
            .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
            .accelerationStructure = buffer->scene};

    if (buffer->scene)
        return VULKAN_PROC(device, vkGetAccelerationStructureDeviceAddressKHR)(device->device, &scene);
    return vkGetBufferDeviceAddress(device->device, &info);
}

VkImageAspectFlags vulkan_format_aspects(VkFormat format)
{
    if (format == VK_FORMAT_D32_SFLOAT_S8_UINT)
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
}

static VkImageSubresourceRange whole_image(const struct vulkan_image_desc *desc)
{
    return (VkImageSubresourceRange){vulkan_format_aspects(desc->format), 0, desc->levels, 0, desc->layers};
}

static VkExtent3D level_extent(const struct vulkan_image_desc *desc, uint32_t level)
{
    const uint32_t width = desc->width >> level, height = desc->height >> level, depth = desc->depth >> level;

    return (VkExtent3D){width ? width : 1, height ? height : 1, depth ? depth : 1};
}

static size_t level_size(const struct vulkan_image_desc *desc, uint32_t level)
{
    const VkExtent3D extent = level_extent(desc, level);

    return (size_t)extent.width * extent.height * extent.depth * desc->layers * desc->texel_size;
}

size_t vulkan_image_size(const struct vulkan_image_desc *desc)
{
    size_t size = 0;

    for (uint32_t level = 0; level < desc->levels; ++level)
        size += level_size(desc, level);
    return size;
}

static VkImageCreateInfo image_info(const struct vulkan_image_desc *desc)
{
    VkImageCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
            .imageType = VK_IMAGE_TYPE_2D,
            .format = desc->format,
            .extent = level_extent(desc, 0),
            .mipLevels = desc->levels,
            .arrayLayers = desc->layers,
            .samples = (VkSampleCountFlagBits)desc->samples,
            .usage = desc->usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT,
    };

    if (desc->view_type == VK_IMAGE_VIEW_TYPE_1D || desc->view_type == VK_IMAGE_VIEW_TYPE_1D_ARRAY)
        info.imageType = VK_IMAGE_TYPE_1D;
    else if (desc->view_type == VK_IMAGE_VIEW_TYPE_3D)
        info.imageType = VK_IMAGE_TYPE_3D;
    else if (desc->view_type == VK_IMAGE_VIEW_TYPE_CUBE || desc->view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY)
        info.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT;
    return info;
}

bool vulkan_supports_image(const struct vulkan_device *device, const struct vulkan_image_desc *desc)
{
    const VkImageCreateInfo info = image_info(desc);
    VkImageFormatProperties limits;

    if (vkGetPhysicalDeviceImageFormatProperties(
                device->physical, info.format, info.imageType, info.tiling, info.usage, info.flags, &limits)
            < 0)
        return false;
    return (limits.sampleCounts & desc->samples) && desc->width <= limits.maxExtent.width
            && desc->height <= limits.maxExtent.height && desc->depth <= limits.maxExtent.depth
            && desc->layers <= limits.maxArrayLayers;
}

static void enter_general_layout(const struct vulkan_device *device, const struct vulkan_resource *image)
{
    const VkImageMemoryBarrier barrier = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
            .newLayout = VK_IMAGE_LAYOUT_GENERAL,
            .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
            .image = image->image,
            .subresourceRange = whole_image(&image->desc),
    };

    vkCmdPipelineBarrier(vulkan_begin(device), VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0,
            0, NULL, 0, NULL, 1, &barrier);
    vulkan_submit(device);
}

static void upload(
        const struct vulkan_device *device, const struct vulkan_resource *image, const void *data, size_t size)
{
    const struct vulkan_image_desc *desc = &image->desc;
    struct vulkan_resource *staging = vulkan_create_buffer(device, vulkan_image_size(desc), VK_FORMAT_UNDEFINED);
    VkCommandBuffer commands = vulkan_begin(device);
    size_t offset = 0;

    memcpy(staging->mapped, data, size < staging->size ? size : staging->size);
    for (uint32_t level = 0; level < desc->levels; offset += level_size(desc, level++))
    {
        const VkBufferImageCopy region = {
                .bufferOffset = offset,
                .imageSubresource = {vulkan_format_aspects(desc->format) & ~VK_IMAGE_ASPECT_STENCIL_BIT, level, 0,
                        desc->layers},
                .imageExtent = level_extent(desc, level),
        };
        vkCmdCopyBufferToImage(commands, staging->buffer, image->image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    vulkan_submit(device);
    vulkan_destroy_resource(device, staging);
}

struct vulkan_resource *vulkan_create_image(
        const struct vulkan_device *device, const struct vulkan_image_desc *desc, const void *data, size_t size)
{
    struct vulkan_resource *resource = vulkan_calloc(1, sizeof(*resource));
    const VkImageCreateInfo info = image_info(desc);
    VkMemoryRequirements requirements;

    resource->desc = *desc;
    VULKAN_CHECK(vkCreateImage(device->device, &info, NULL, &resource->image));
    vkGetImageMemoryRequirements(device->device, resource->image, &requirements);
    resource->memory = allocate(device, &requirements, 0);
    VULKAN_CHECK(vkBindImageMemory(device->device, resource->image, resource->memory, 0));

    const VkImageViewCreateInfo view = {
            .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
            .image = resource->image,
            .viewType = desc->view_type,
            .format = desc->format,
            .subresourceRange = whole_image(desc),
    };
    VULKAN_CHECK(vkCreateImageView(device->device, &view, NULL, &resource->image_view));

    enter_general_layout(device, resource);
    if (size)
        upload(device, resource, data, size);
    else
        vulkan_clear_image(device, resource, (VkClearValue){.color.uint32 = {0}});
    return resource;
}

void vulkan_clear_image(const struct vulkan_device *device, const struct vulkan_resource *image, VkClearValue value)
{
    const VkImageSubresourceRange range = whole_image(&image->desc);
    VkCommandBuffer commands = vulkan_begin(device);

    if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
        vkCmdClearColorImage(commands, image->image, VK_IMAGE_LAYOUT_GENERAL, &value.color, 1, &range);
    else
        vkCmdClearDepthStencilImage(commands, image->image, VK_IMAGE_LAYOUT_GENERAL, &value.depthStencil, 1, &range);
    vulkan_submit(device);
}

void vulkan_copy_image(
        const struct vulkan_device *device, const struct vulkan_resource *from, const struct vulkan_resource *to)
{
    const VkImageSubresourceLayers layers = {vulkan_format_aspects(from->desc.format), 0, 0, from->desc.layers};
    const VkImageCopy region = {
            .srcSubresource = layers, .dstSubresource = layers, .extent = level_extent(&from->desc, 0)};

    vkCmdCopyImage(
            vulkan_begin(device), from->image, VK_IMAGE_LAYOUT_GENERAL, to->image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    vulkan_submit(device);
}

static struct vulkan_resource *resolve(const struct vulkan_device *device, const struct vulkan_resource *image)
{
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, image->desc.layers};
    const VkImageResolve region = {
            .srcSubresource = layers, .dstSubresource = layers, .extent = level_extent(&image->desc, 0)};
    struct vulkan_image_desc desc = image->desc;

    desc.samples = 1;
    struct vulkan_resource *resolved = vulkan_create_image(device, &desc, NULL, 0);
    vkCmdResolveImage(vulkan_begin(device), image->image, VK_IMAGE_LAYOUT_GENERAL, resolved->image,
            VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    vulkan_submit(device);
    return resolved;
}

struct vulkan_resource *vulkan_download_image(
        const struct vulkan_device *device, const struct vulkan_resource *image, VkImageAspectFlags aspect)
{
    struct vulkan_resource *copy = vulkan_create_buffer(device, level_size(&image->desc, 0), VK_FORMAT_UNDEFINED);
    struct vulkan_resource *resolved = image->desc.samples > 1 ? resolve(device, image) : NULL;
    const VkBufferImageCopy region = {
            .imageSubresource = {aspect, 0, 0, image->desc.layers}, .imageExtent = level_extent(&image->desc, 0)};

    vkCmdCopyImageToBuffer(vulkan_begin(device), resolved ? resolved->image : image->image, VK_IMAGE_LAYOUT_GENERAL,
            copy->buffer, 1, &region);
    vulkan_submit(device);
    vulkan_destroy_resource(device, resolved);
    return copy;
}

struct vulkan_resource *vulkan_create_sampler(const struct vulkan_device *device, const VkSamplerCreateInfo *info)
{
    struct vulkan_resource *resource = vulkan_calloc(1, sizeof(*resource));

    VULKAN_CHECK(vkCreateSampler(device->device, info, NULL, &resource->sampler));
    return resource;
}

void vulkan_destroy_resource(const struct vulkan_device *device, struct vulkan_resource *resource)
{
    while (resource)
    {
        struct vulkan_resource *next = resource->parts;

        if (resource->scene)
            VULKAN_PROC(device, vkDestroyAccelerationStructureKHR)(device->device, resource->scene, NULL);
        vkDestroySampler(device->device, resource->sampler, NULL);
        vkDestroyImageView(device->device, resource->image_view, NULL);
        vkDestroyImage(device->device, resource->image, NULL);
        vkDestroyBufferView(device->device, resource->buffer_view, NULL);
        vkDestroyBuffer(device->device, resource->buffer, NULL);
        vkFreeMemory(device->device, resource->memory, NULL);
        free(resource);
        resource = next;
    }
}
