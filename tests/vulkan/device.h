/* A Vulkan 1.3 device for tests, with every useful feature on and the validation layer where it is installed.
 * Each operation is submitted and awaited on its own. A Vulkan call that no shader can make fail ends the process. */
#ifndef TESTS_VULKAN_DEVICE_H
#define TESTS_VULKAN_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

/* CAPABILITY(identifier, name in a test file) */
#define VULKAN_CAPABILITIES(CAPABILITY) \
    CAPABILITY(CLIP_PLANES, "clip-planes") \
    CAPABILITY(COMPUTE_DERIVATIVES, "compute-derivatives") \
    CAPABILITY(CULL_DISTANCE, "cull-distance") \
    CAPABILITY(DEPTH_BOUNDS, "depth-bounds") \
    CAPABILITY(DESCRIPTOR_INDEXING, "descriptor-indexing") \
    CAPABILITY(FLOAT64, "float64") \
    CAPABILITY(FLOAT_IMAGE_ATOMICS, "float-image-atomics") \
    CAPABILITY(FOG, "fog") \
    CAPABILITY(GEOMETRY_SHADER, "geometry-shader") \
    CAPABILITY(INT64, "int64") \
    CAPABILITY(INT64_ATOMICS, "int64-atomics") \
    CAPABILITY(INT64_IMAGE_ATOMICS, "int64-image-atomics") \
    CAPABILITY(MAXIMAL_RECONVERGENCE, "maximal-reconvergence") \
    CAPABILITY(MESH_SHADER, "mesh-shader") \
    CAPABILITY(MIN_LOD, "min-lod") \
    CAPABILITY(MULTIVIEW, "view-instancing") \
    CAPABILITY(NATIVE_16_BIT, "native-16-bit") \
    CAPABILITY(POINT_SIZE, "point-size") \
    CAPABILITY(RAY_PIPELINE, "ray-pipeline") \
    CAPABILITY(RAY_QUERY, "ray-query") \
    CAPABILITY(ROV, "rov") \
    CAPABILITY(RT_VP_ARRAY_INDEX, "rt-vp-array-index") \
    CAPABILITY(SPARSE_FEEDBACK, "sparse-feedback") \
    CAPABILITY(STENCIL_EXPORT, "stencil-export") \
    CAPABILITY(STREAM_OUTPUT, "stream-output") \
    CAPABILITY(TESSELLATION_SHADER, "tessellation-shader") \
    CAPABILITY(WAVE_OPS, "wave-ops")

enum vulkan_capability
{
#define CAPABILITY(identifier, name) VULKAN_##identifier,
    VULKAN_CAPABILITIES(CAPABILITY)
#undef CAPABILITY
    VULKAN_CAPABILITY_COUNT,
};

struct vulkan_device
{
    VkInstance instance;
    VkDebugUtilsMessengerEXT messenger;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;

    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceDriverProperties driver;
    VkPhysicalDeviceRayTracingPipelinePropertiesKHR ray_properties;
    VkPhysicalDeviceFloatControlsProperties float_controls;
    uint32_t wave_size;
    bool reads_without_format, has_addresses, is_for_proton;
    bool capabilities[VULKAN_CAPABILITY_COUNT];

    /* The layer's Vulkan version, or 0 if it is not installed. */
    uint32_t validation_version;
    /* Each error is also printed. */
    unsigned int validation_errors;
    /* If set, errors are counted but not printed. */
    bool quiet;
};

/* Returns NULL, or why there is no device. "device" must not move afterwards. */
const char *vulkan_device_open(struct vulkan_device *device);
/* The same, with maintenance5 and maintenance8 if it has them: a default point size, and computed texel offsets. */
const char *vulkan_device_open_for_proton(struct vulkan_device *device);
void vulkan_device_close(struct vulkan_device *device);

/* Commands recorded between these two see the results of all earlier ones, and the host sees theirs. */
VkCommandBuffer vulkan_begin(const struct vulkan_device *device);
void vulkan_submit(const struct vulkan_device *device);

void vulkan_check(VkResult result, const char *call);
#define VULKAN_CHECK(call) vulkan_check(call, #call)

/* An extension's function, which the loader does not export. */
#define VULKAN_PROC(owner, name) ((PFN_##name)vkGetDeviceProcAddr((owner)->device, #name))

/* calloc() that ends the process if it fails. */
void *vulkan_calloc(size_t count, size_t size);

#endif
