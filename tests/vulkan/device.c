#include "vulkan/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VALIDATION_LAYER "VK_LAYER_KHRONOS_validation"
#define MAX_EXTENSIONS 32

/* Newer than the oldest Vulkan headers that we build with. */
#define STRUCTURE_TYPE_MAXIMAL_RECONVERGENCE_FEATURES ((VkStructureType)1000434000)
#define STRUCTURE_TYPE_MAINTENANCE_5_FEATURES ((VkStructureType)1000470000)
#define STRUCTURE_TYPE_MAINTENANCE_8_FEATURES ((VkStructureType)1000574000)

struct single_feature
{
    VkStructureType sType;
    void *pNext;
    VkBool32 is_present;
};

struct features
{
    VkPhysicalDeviceFeatures2 core;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceRobustness2FeaturesEXT robustness;
    VkPhysicalDeviceTransformFeedbackFeaturesEXT feedback;
    VkPhysicalDeviceFragmentShaderInterlockFeaturesEXT interlock;
    VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT image_int64;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDeviceAccelerationStructureFeaturesKHR acceleration;
    VkPhysicalDeviceRayQueryFeaturesKHR ray_query;
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR ray_pipeline;
    /* The KHR structure has the same layout and type. */
    VkPhysicalDeviceComputeShaderDerivativesFeaturesNV derivatives;
    struct single_feature reconvergence, maintenance_5, maintenance_8;

    VkExtensionProperties *available;
    uint32_t available_count;
    const char *enabled[MAX_EXTENSIONS];
    uint32_t enabled_count;
    bool stencil_export;
};

/* Drivers and layers leak, and are unloaded before LeakSanitizer can tell whose the memory was. */
__attribute__((visibility("default"))) const char *__lsan_default_options(void);
const char *__lsan_default_options(void)
{
    return "detect_leaks=0";
}

void vulkan_check(VkResult result, const char *call)
{
    if (result >= 0)
        return;
    printf("%s failed with VkResult %d.\n", call, result);
    exit(EXIT_FAILURE);
}

void *vulkan_calloc(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);

    if (!memory)
    {
        puts("Out of memory.");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static VKAPI_ATTR VkBool32 VKAPI_CALL report_validation_error(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
        VkDebugUtilsMessageTypeFlagsEXT types, const VkDebugUtilsMessengerCallbackDataEXT *data, void *context)
{
    struct vulkan_device *device = context;

    (void)severity;
    (void)types;
    if (!device->quiet)
        printf("Validation layer: %s\n", data->pMessage);
    ++device->validation_errors;
    return VK_FALSE;
}

static uint32_t find_validation_layer(void)
{
    uint32_t count = 0, version = 0;

    VULKAN_CHECK(vkEnumerateInstanceLayerProperties(&count, NULL));
    VkLayerProperties *layers = vulkan_calloc(count, sizeof(*layers));
    VULKAN_CHECK(vkEnumerateInstanceLayerProperties(&count, layers));
    for (uint32_t i = 0; i < count && !version; ++i)
    {
        if (!strcmp(layers[i].layerName, VALIDATION_LAYER))
            version = layers[i].specVersion;
    }
    free(layers);
    return version;
}

static bool create_instance(struct vulkan_device *device)
{
    device->validation_version = find_validation_layer();

    const VkInstanceCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
            .pApplicationInfo =
                    &(VkApplicationInfo){.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3},
            .enabledLayerCount = !!device->validation_version,
            .ppEnabledLayerNames = (const char *[]){VALIDATION_LAYER},
            .enabledExtensionCount = !!device->validation_version,
            .ppEnabledExtensionNames = (const char *[]){VK_EXT_DEBUG_UTILS_EXTENSION_NAME},
    };
    if (vkCreateInstance(&info, NULL, &device->instance) < 0)
        return false;
    if (!device->validation_version)
        return true;

    const VkDebugUtilsMessengerCreateInfoEXT messenger = {
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = report_validation_error,
            .pUserData = device,
    };
    PFN_vkCreateDebugUtilsMessengerEXT create = (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            device->instance, "vkCreateDebugUtilsMessengerEXT");
    VULKAN_CHECK(create(device->instance, &messenger, NULL, &device->messenger));
    return true;
}

/* Prefers a software device, since the tests' results are known there. */
static bool choose_physical_device(struct vulkan_device *device)
{
    VkPhysicalDevice candidates[16];
    uint32_t count = 16;

    if (vkEnumeratePhysicalDevices(device->instance, &count, candidates) < 0)
        return false;
    for (uint32_t i = 0; i < count; ++i)
    {
        VkPhysicalDeviceProperties properties;

        vkGetPhysicalDeviceProperties(candidates[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_3)
            continue;
        if (!device->physical || properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
        {
            device->physical = candidates[i];
            device->properties = properties;
        }
    }
    return device->physical;
}

static bool find_queue_family(const struct vulkan_device *device, uint32_t *family)
{
    const VkQueueFlags wanted = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[16];
    uint32_t count = 16;

    vkGetPhysicalDeviceQueueFamilyProperties(device->physical, &count, families);
    for (*family = 0; *family < count; ++*family)
    {
        if ((families[*family].queueFlags & wanted) == wanted)
            return true;
    }
    return false;
}

static void chain_features(struct features *features, void *structure, VkStructureType type)
{
    const VkBaseOutStructure header = {.sType = type, .pNext = features->core.pNext};

    memcpy(structure, &header, sizeof(header));
    features->core.pNext = structure;
}

static bool enable_extension(struct features *features, const char *name)
{
    for (uint32_t i = 0; i < features->available_count; ++i)
    {
        if (!strcmp(features->available[i].extensionName, name))
        {
            features->enabled[features->enabled_count++] = name;
            return true;
        }
    }
    return false;
}

/* The layer reports the use of any extension that is newer than itself as an error. */
static bool layer_is_at_least(const struct vulkan_device *device, uint32_t header_version)
{
    return !device->validation_version || VK_API_VERSION_PATCH(device->validation_version) >= header_version;
}

static void query_features(const struct vulkan_device *device, struct features *f)
{
    VULKAN_CHECK(vkEnumerateDeviceExtensionProperties(device->physical, NULL, &f->available_count, NULL));
    f->available = vulkan_calloc(f->available_count, sizeof(*f->available));
    VULKAN_CHECK(vkEnumerateDeviceExtensionProperties(device->physical, NULL, &f->available_count, f->available));

#define CHAIN(member, type) chain_features(f, &f->member, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type)
    f->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
    CHAIN(v11, VULKAN_1_1_FEATURES);
    CHAIN(v12, VULKAN_1_2_FEATURES);
    CHAIN(v13, VULKAN_1_3_FEATURES);
    if (enable_extension(f, "VK_EXT_robustness2"))
        CHAIN(robustness, ROBUSTNESS_2_FEATURES_EXT);
    if (enable_extension(f, "VK_EXT_transform_feedback"))
        CHAIN(feedback, TRANSFORM_FEEDBACK_FEATURES_EXT);
    if (enable_extension(f, "VK_EXT_fragment_shader_interlock"))
        CHAIN(interlock, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT);
    if (enable_extension(f, "VK_EXT_shader_image_atomic_int64"))
        CHAIN(image_int64, SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT);
    if (enable_extension(f, "VK_EXT_shader_atomic_float"))
        CHAIN(atomic_float, SHADER_ATOMIC_FLOAT_FEATURES_EXT);
    if (enable_extension(f, "VK_EXT_mesh_shader"))
        CHAIN(mesh, MESH_SHADER_FEATURES_EXT);
    if (enable_extension(f, "VK_KHR_deferred_host_operations") && enable_extension(f, "VK_KHR_acceleration_structure"))
        CHAIN(acceleration, ACCELERATION_STRUCTURE_FEATURES_KHR);
    if (enable_extension(f, "VK_KHR_ray_query"))
        CHAIN(ray_query, RAY_QUERY_FEATURES_KHR);
    if (enable_extension(f, "VK_KHR_ray_tracing_pipeline"))
        CHAIN(ray_pipeline, RAY_TRACING_PIPELINE_FEATURES_KHR);
    if (layer_is_at_least(device, 296) && enable_extension(f, "VK_KHR_compute_shader_derivatives"))
        CHAIN(derivatives, COMPUTE_SHADER_DERIVATIVES_FEATURES_NV);
#undef CHAIN
    if (layer_is_at_least(device, 280) && enable_extension(f, "VK_KHR_shader_maximal_reconvergence"))
        chain_features(f, &f->reconvergence, STRUCTURE_TYPE_MAXIMAL_RECONVERGENCE_FEATURES);
    if (device->is_for_proton && layer_is_at_least(device, 260) && enable_extension(f, "VK_KHR_maintenance5"))
        chain_features(f, &f->maintenance_5, STRUCTURE_TYPE_MAINTENANCE_5_FEATURES);
    if (device->is_for_proton && layer_is_at_least(device, 309) && enable_extension(f, "VK_KHR_maintenance8"))
        chain_features(f, &f->maintenance_8, STRUCTURE_TYPE_MAINTENANCE_8_FEATURES);
    f->stencil_export = enable_extension(f, "VK_EXT_shader_stencil_export");
    /* These are in Vulkan 1.3, but a module that names their SPIR-V extensions needs them by name. */
    enable_extension(f, "VK_EXT_shader_viewport_index_layer");
    enable_extension(f, "VK_EXT_shader_demote_to_helper_invocation");
    /* glslang names semantics with this. */
    enable_extension(f, "VK_GOOGLE_hlsl_functionality1");

    vkGetPhysicalDeviceFeatures2(device->physical, &f->core);
    /* Needs an extension that is not enabled. */
    f->mesh.primitiveFragmentShadingRateMeshShader = VK_FALSE;
}

static void note_capabilities(struct vulkan_device *device, const struct features *f)
{
    const VkSubgroupFeatureFlags wave_ops = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT
            | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT
            | VK_SUBGROUP_FEATURE_QUAD_BIT;
    VkPhysicalDeviceSubgroupProperties subgroup = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &device->driver};
    VkPhysicalDeviceProperties2 properties = {
            .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &device->float_controls};
    const VkPhysicalDeviceFeatures *core = &f->core.features;
    bool *has = device->capabilities;

    device->float_controls.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES;
    device->float_controls.pNext = &subgroup;
    device->driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
    device->ray_properties.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
    if (f->ray_pipeline.rayTracingPipeline)
        device->driver.pNext = &device->ray_properties;
    vkGetPhysicalDeviceProperties2(device->physical, &properties);
    device->float_controls.pNext = NULL;
    device->wave_size = subgroup.subgroupSize;
    device->has_addresses = f->v12.bufferDeviceAddress;
    device->reads_without_format = core->shaderStorageImageReadWithoutFormat;

    has[VULKAN_CLIP_PLANES] = core->shaderClipDistance;
    has[VULKAN_COMPUTE_DERIVATIVES] =
            f->derivatives.computeDerivativeGroupQuads && f->derivatives.computeDerivativeGroupLinear;
    has[VULKAN_CULL_DISTANCE] = core->shaderCullDistance;
    has[VULKAN_DEPTH_BOUNDS] = core->depthBounds;
    has[VULKAN_DESCRIPTOR_INDEXING] = f->v12.runtimeDescriptorArray && f->v12.descriptorBindingPartiallyBound;
    has[VULKAN_FLOAT64] = core->shaderFloat64;
    has[VULKAN_FLOAT_IMAGE_ATOMICS] = f->atomic_float.shaderImageFloat32Atomics;
    has[VULKAN_FOG] = true;
    has[VULKAN_GEOMETRY_SHADER] = core->geometryShader;
    has[VULKAN_INT64] = core->shaderInt64;
    has[VULKAN_INT64_ATOMICS] = f->v12.shaderBufferInt64Atomics && f->v12.shaderSharedInt64Atomics;
    has[VULKAN_INT64_IMAGE_ATOMICS] = f->image_int64.shaderImageInt64Atomics;
    has[VULKAN_MAXIMAL_RECONVERGENCE] = f->reconvergence.is_present;
    has[VULKAN_MESH_SHADER] = f->mesh.meshShader && f->mesh.taskShader;
    has[VULKAN_MIN_LOD] = core->shaderResourceMinLod;
    has[VULKAN_MULTIVIEW] = f->v11.multiview;
    has[VULKAN_NATIVE_16_BIT] = f->v12.shaderFloat16 && core->shaderInt16;
    has[VULKAN_POINT_SIZE] = core->largePoints;
    has[VULKAN_RAY_PIPELINE] = f->ray_pipeline.rayTracingPipeline;
    has[VULKAN_RAY_QUERY] = f->ray_query.rayQuery;
    has[VULKAN_ROV] = f->interlock.fragmentShaderPixelInterlock && f->interlock.fragmentShaderSampleInterlock;
    has[VULKAN_RT_VP_ARRAY_INDEX] = f->v12.shaderOutputLayer && f->v12.shaderOutputViewportIndex;
    has[VULKAN_SPARSE_FEEDBACK] = core->shaderResourceResidency;
    has[VULKAN_STENCIL_EXPORT] = f->stencil_export;
    has[VULKAN_STREAM_OUTPUT] = f->feedback.transformFeedback && f->feedback.geometryStreams;
    has[VULKAN_TESSELLATION_SHADER] = core->tessellationShader;
    has[VULKAN_WAVE_OPS] = (subgroup.supportedOperations & wave_ops) == wave_ops;
}

static void create_device(struct vulkan_device *device, uint32_t family)
{
    struct features features = {0};

    query_features(device, &features);
    note_capabilities(device, &features);

    const VkDeviceQueueCreateInfo queue = {
            .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
            .queueFamilyIndex = family,
            .queueCount = 1,
            .pQueuePriorities = &(float){1.0f},
    };
    const VkDeviceCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
            .pNext = &features.core,
            .queueCreateInfoCount = 1,
            .pQueueCreateInfos = &queue,
            .enabledExtensionCount = features.enabled_count,
            .ppEnabledExtensionNames = features.enabled,
    };
    VULKAN_CHECK(vkCreateDevice(device->physical, &info, NULL, &device->device));
    free(features.available);
    vkGetDeviceQueue(device->device, family, 0, &device->queue);

    const VkCommandPoolCreateInfo pool = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
            .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
            .queueFamilyIndex = family,
    };
    VULKAN_CHECK(vkCreateCommandPool(device->device, &pool, NULL, &device->command_pool));

    const VkCommandBufferAllocateInfo commands = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
            .commandPool = device->command_pool,
            .commandBufferCount = 1,
    };
    VULKAN_CHECK(vkAllocateCommandBuffers(device->device, &commands, &device->commands));
}

static const char *open_device(struct vulkan_device *device, bool is_for_proton)
{
    uint32_t family;

    *device = (struct vulkan_device){.is_for_proton = is_for_proton};
    if (!create_instance(device))
        return "no Vulkan driver could be loaded";
    if (!choose_physical_device(device) || !find_queue_family(device, &family))
    {
        vulkan_device_close(device);
        return "no device has Vulkan 1.3 and a graphics queue";
    }
    create_device(device, family);
    return NULL;
}

const char *vulkan_device_open(struct vulkan_device *device)
{
    return open_device(device, false);
}

const char *vulkan_device_open_for_proton(struct vulkan_device *device)
{
    return open_device(device, true);
}

void vulkan_device_close(struct vulkan_device *device)
{
    if (device->device)
    {
        vkDestroyCommandPool(device->device, device->command_pool, NULL);
        vkDestroyDevice(device->device, NULL);
    }
    if (device->messenger)
    {
        PFN_vkDestroyDebugUtilsMessengerEXT destroy = (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
                device->instance, "vkDestroyDebugUtilsMessengerEXT");
        destroy(device->instance, device->messenger, NULL);
    }
    vkDestroyInstance(device->instance, NULL);
}

static void record_full_barrier(VkCommandBuffer commands)
{
    const VkPipelineStageFlags stages = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT;
    const VkMemoryBarrier barrier = {
            .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
            .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
            .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };

    vkCmdPipelineBarrier(commands, stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

VkCommandBuffer vulkan_begin(const struct vulkan_device *device)
{
    const VkCommandBufferBeginInfo info = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
            .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };

    VULKAN_CHECK(vkBeginCommandBuffer(device->commands, &info));
    return device->commands;
}

void vulkan_submit(const struct vulkan_device *device)
{
    const VkSubmitInfo info = {
            .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &device->commands};

    record_full_barrier(device->commands);
    VULKAN_CHECK(vkEndCommandBuffer(device->commands));
    VULKAN_CHECK(vkQueueSubmit(device->queue, 1, &info, VK_NULL_HANDLE));
    VULKAN_CHECK(vkQueueWaitIdle(device->queue));
}
