/* Runs SPIR-V once: each call makes a pipeline, executes it and destroys it.
 * A call returns false if the driver refuses the pipeline or the validation layer finds an error. */
#ifndef TESTS_VULKAN_PIPELINE_H
#define TESTS_VULKAN_PIPELINE_H

#include "vulkan/resource.h"

#define VULKAN_MAX_SETS 2
#define VULKAN_MAX_SHADERS 32
#define VULKAN_MAX_TARGETS 8
#define VULKAN_MAX_VIEWPORTS 16
#define VULKAN_MAX_VERTEX_BUFFERS 16
#define VULKAN_MAX_ATTRIBUTES 32
#define VULKAN_MAX_STREAM_BUFFERS 4
#define VULKAN_PUSH_CONSTANT_BYTES 128
#define VULKAN_SHADER_RECORD_BYTES 128

/* The entry point is "main". */
struct vulkan_shader
{
    VkShaderStageFlagBits stage;
    const uint32_t *words;
    size_t size;
};

struct vulkan_binding
{
    uint32_t set, binding;
    VkDescriptorType type;
    /* With descriptor indexing, entries may be NULL. */
    const struct vulkan_resource *const *resources;
    uint32_t count;
};

struct vulkan_program
{
    struct vulkan_shader shaders[VULKAN_MAX_SHADERS];
    uint32_t shader_count;
    const struct vulkan_binding *bindings;
    uint32_t binding_count;
    /* Each may be NULL. All stages get the same, and every shader record too. */
    const VkSpecializationInfo *constants;
    const void *push_constants, *shader_record;
};

/* The conventions are Direct3D's: y points up in clip space, and clockwise is the front. Nothing is culled. */
struct vulkan_draw
{
    VkPrimitiveTopology topology;
    uint32_t patch_size;
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
    /* If not 0, these are the group counts of a mesh draw. */
    uint32_t mesh_groups[3];

    const struct vulkan_resource *vertex_buffers[VULKAN_MAX_VERTEX_BUFFERS];
    uint32_t vertex_strides[VULKAN_MAX_VERTEX_BUFFERS];
    VkVertexInputAttributeDescription attributes[VULKAN_MAX_ATTRIBUTES];
    uint32_t attribute_count;
    const struct vulkan_resource *stream_buffers[VULKAN_MAX_STREAM_BUFFERS];

    /* Any may be NULL, but not all. */
    const struct vulkan_resource *targets[VULKAN_MAX_TARGETS], *depth_target;
    /* With none, one covers the targets. */
    VkViewport viewports[VULKAN_MAX_VIEWPORTS];
    uint32_t viewport_count;
    /* As in Direct3D 9, pixel centres lie at whole coordinates. */
    bool whole_pixel_centres;
    uint32_t sample_mask, view_mask;
    /* The first target gets the product of the pixel shader's two colours, by dual-source blending. */
    bool multiplies_sources;
    /* Where the format has stencil, each fragment that passes writes its reference. */
    VkCompareOp depth_compare;
    bool depth_bounds;
    float min_depth, max_depth;
};

/* The groups are in the order of the binding table: ray generation, then the misses, hits and callables. */
struct vulkan_rays
{
    VkRayTracingShaderGroupCreateInfoKHR groups[VULKAN_MAX_SHADERS];
    uint32_t miss_count, hit_count, callable_count;
    uint32_t size[3];
};

bool vulkan_dispatch(
        const struct vulkan_device *device, const struct vulkan_program *program, const uint32_t groups[3]);
bool vulkan_draw(
        const struct vulkan_device *device, const struct vulkan_program *program, const struct vulkan_draw *draw);
bool vulkan_trace(
        const struct vulkan_device *device, const struct vulkan_program *program, const struct vulkan_rays *rays);

/* Asks the validation layer, without printing or counting its errors. */
bool vulkan_accepts_shader(struct vulkan_device *device, const struct vulkan_shader *shader);

/* The sample count of a draw's targets. */
uint32_t vulkan_draw_samples(const struct vulkan_draw *draw);

/* What the three kinds of pipeline share. */
struct vulkan_pipeline
{
    VkPipelineShaderStageCreateInfo stages[VULKAN_MAX_SHADERS];
    VkDescriptorSetLayout set_layouts[VULKAN_MAX_SETS];
    VkDescriptorSet sets[VULKAN_MAX_SETS];
    VkDescriptorPool pool;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    const void *push_constants;
    unsigned int earlier_errors;
};

/* Makes all but the VkPipeline. Returns false if a module is invalid; vulkan_pipeline_finish() is due either way. */
bool vulkan_pipeline_prepare(
        const struct vulkan_device *device, const struct vulkan_program *program, struct vulkan_pipeline *pipeline);
/* Whether the VkPipeline was made, with no validation error so far. */
bool vulkan_pipeline_is_sound(const struct vulkan_device *device, const struct vulkan_pipeline *pipeline);
/* Starts recording, with the pipeline and its descriptors bound. */
VkCommandBuffer vulkan_pipeline_begin(
        const struct vulkan_device *device, const struct vulkan_pipeline *pipeline, VkPipelineBindPoint bind_point);
/* Destroys the pipeline, and returns whether it stayed sound. */
bool vulkan_pipeline_finish(const struct vulkan_device *device, const struct vulkan_pipeline *pipeline);

#endif
