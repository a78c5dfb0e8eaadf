/* Times what the driver does with one compute shader, in processor time, and prints two figures in microseconds:
 * making the pipeline (with its first dispatch, where lavapipe compiles), and the least of several later dispatches.
 *
 *     driver FILE.spv
 *
 * A shader's only resource holds hashed words. If it has several, they hold zeros, so that its loops end. */
#define _XOPEN_SOURCE 700
#include "fuzz/inputs.h"
#include "vulkan/reflect.h"

#include <time.h>

#define BUFFER_SIZE 65536
#define GROUPS 256
#define ROUNDS 12

static struct vulkan_device device;

static double microseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static struct vulkan_resource *create_resource(const struct vulkan_variable *variable)
{
    const bool is_storage = variable->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    const bool is_cube =
            variable->view_type == VK_IMAGE_VIEW_TYPE_CUBE || variable->view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    const struct vulkan_image_desc image = {variable->view_type, VK_FORMAT_R32_SFLOAT,
            is_storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT, 4, 1, 1, 1, is_cube ? 6 : 1, 1, 1};

    if (variable->type == VK_DESCRIPTOR_TYPE_SAMPLER)
        return vulkan_create_sampler(&device, &(VkSamplerCreateInfo){.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO});
    if (is_storage || variable->type == VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE)
        return vulkan_create_image(&device, &image, NULL, 0);
    return vulkan_create_buffer(&device, BUFFER_SIZE, VK_FORMAT_R32_UINT);
}

static void bind_resources(struct vulkan_program *program)
{
    uint32_t count;
    struct vulkan_variable *variables = vulkan_reflect(&program->shaders[0], &count);
    struct vulkan_binding *bindings = vulkan_calloc(count + 1, sizeof(*bindings));

    for (uint32_t i = 0; i < count; ++i)
    {
        const struct vulkan_variable *v = &variables[i];
        const uint32_t length = v->count ? v->count : 1;
        const struct vulkan_resource **resources;

        if (!v->is_descriptor)
            continue;
        resources = vulkan_calloc(length, sizeof(*resources));
        for (uint32_t j = 0; j < length; ++j)
            resources[j] = j ? resources[0] : create_resource(v);
        bindings[program->binding_count++] = (struct vulkan_binding){v->set, v->binding, v->type, resources, length};
    }
    program->bindings = bindings;
    free(variables);
}

static void dispatch(const struct vulkan_program *program, const struct vulkan_pipeline *pipeline, uint32_t groups)
{
    uint32_t *words = program->binding_count == 1 ? program->bindings[0].resources[0]->mapped : NULL;

    for (uint32_t i = 0; words && i < 256; ++i)
        words[i] = (i + 1) * 2654435761u ^ i << 13;
    vkCmdDispatch(vulkan_pipeline_begin(&device, pipeline, VK_PIPELINE_BIND_POINT_COMPUTE), groups, 1, 1);
    vulkan_submit(&device);
}

int main(int argc, char **argv)
{
    struct vulkan_program program = {.shader_count = 1};
    double start, creation, least = 1e30;
    struct vulkan_pipeline pipeline;
    struct vkd3d_shader_code module;

    REQUIRE(argc == 2);
    /* No validation layer, no cache, and one thread, so that groups which share a buffer run in order. */
    setenv("VK_LAYER_PATH", "", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    setenv("LP_NATIVE_VECTOR_WIDTH", "256", 1);
    setenv("LP_NUM_THREADS", "0", 1);
    REQUIRE(!vulkan_device_open(&device));
    module = read_file(argv[1]);
    program.shaders[0] = (struct vulkan_shader){VK_SHADER_STAGE_COMPUTE_BIT, module.code, module.size};
    bind_resources(&program);

    start = microseconds();
    REQUIRE(vulkan_pipeline_prepare(&device, &program, &pipeline));
    VULKAN_CHECK(vkCreateComputePipelines(device.device, VK_NULL_HANDLE, 1,
            &(VkComputePipelineCreateInfo){.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                    .stage = pipeline.stages[0],
                    .layout = pipeline.layout},
            NULL, &pipeline.pipeline));
    dispatch(&program, &pipeline, 1);
    creation = microseconds() - start;

    for (uint32_t i = 0; i < ROUNDS; ++i)
    {
        double elapsed;

        start = microseconds();
        dispatch(&program, &pipeline, GROUPS);
        elapsed = microseconds() - start;
        least = elapsed < least ? elapsed : least;
    }
    printf("%.0f %.0f\n", creation, least);
    return 0;
}
