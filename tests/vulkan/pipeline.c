/* Modules, layouts and descriptors, and the compute pipeline. */
#include "vulkan/pipeline.h"

#include <stdlib.h>

static VkDescriptorSetLayout create_set_layout(
        const struct vulkan_device *device, const struct vulkan_program *program, uint32_t set)
{
    VkDescriptorSetLayoutBinding *bindings = vulkan_calloc(program->binding_count, sizeof(*bindings));
    VkDescriptorBindingFlags *flags = vulkan_calloc(program->binding_count, sizeof(*flags));
    VkShaderStageFlags stages = 0;
    VkDescriptorSetLayout layout;
    uint32_t count = 0;

    for (uint32_t i = 0; i < program->shader_count; ++i)
        stages |= program->shaders[i].stage;
    for (uint32_t i = 0; i < program->binding_count; ++i)
    {
        const struct vulkan_binding *binding = &program->bindings[i];

        if (binding->set != set)
            continue;
        for (uint32_t j = 0; j < binding->count; ++j)
        {
            if (!binding->resources[j])
                flags[count] = VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
        }
        bindings[count++] =
                (VkDescriptorSetLayoutBinding){binding->binding, binding->type, binding->count, stages, NULL};
    }

    const VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
            .bindingCount = count,
            .pBindingFlags = flags,
    };
    const VkDescriptorSetLayoutCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
            .pNext = &flags_info,
            .bindingCount = count,
            .pBindings = bindings,
    };
    VULKAN_CHECK(vkCreateDescriptorSetLayout(device->device, &info, NULL, &layout));
    free(flags);
    free(bindings);
    return layout;
}

static void allocate_sets(
        const struct vulkan_device *device, const struct vulkan_program *program, struct vulkan_pipeline *pipeline)
{
    VkDescriptorPoolSize *sizes = vulkan_calloc(program->binding_count + 1, sizeof(*sizes));
    const VkDescriptorPoolCreateInfo pool = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
            .maxSets = VULKAN_MAX_SETS,
            .poolSizeCount = program->binding_count + 1,
            .pPoolSizes = sizes,
    };

    /* A pool may not be empty. */
    sizes[0] = (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_SAMPLER, 1};
    for (uint32_t i = 0; i < program->binding_count; ++i)
        sizes[i + 1] = (VkDescriptorPoolSize){program->bindings[i].type, program->bindings[i].count};
    VULKAN_CHECK(vkCreateDescriptorPool(device->device, &pool, NULL, &pipeline->pool));
    free(sizes);

    const VkDescriptorSetAllocateInfo info = {
            .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
            .descriptorPool = pipeline->pool,
            .descriptorSetCount = VULKAN_MAX_SETS,
            .pSetLayouts = pipeline->set_layouts,
    };
    VULKAN_CHECK(vkAllocateDescriptorSets(device->device, &info, pipeline->sets));
}

static void write_descriptor(
        const struct vulkan_device *device, VkDescriptorSet set, const struct vulkan_binding *binding, uint32_t index)
{
    const struct vulkan_resource *resource = binding->resources[index];
    const VkWriteDescriptorSetAccelerationStructureKHR scene = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR,
            .accelerationStructureCount = 1,
            .pAccelerationStructures = &resource->scene,
    };
    /* Vulkan reads only the member that the type calls for. */
    const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .pNext = resource->scene ? &scene : NULL,
            .dstSet = set,
            .dstBinding = binding->binding,
            .dstArrayElement = index,
            .descriptorCount = 1,
            .descriptorType = binding->type,
            .pImageInfo = &(VkDescriptorImageInfo){resource->sampler, resource->image_view, VK_IMAGE_LAYOUT_GENERAL},
            .pBufferInfo = &(VkDescriptorBufferInfo){resource->buffer, 0, VK_WHOLE_SIZE},
            .pTexelBufferView = &resource->buffer_view,
    };

    vkUpdateDescriptorSets(device->device, 1, &write, 0, NULL);
}

static VkShaderModule create_module(const struct vulkan_device *device, const struct vulkan_shader *shader)
{
    const VkShaderModuleCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader->size, .pCode = shader->words};
    VkShaderModule module;

    return vkCreateShaderModule(device->device, &info, NULL, &module) < 0 ? VK_NULL_HANDLE : module;
}

bool vulkan_accepts_shader(struct vulkan_device *device, const struct vulkan_shader *shader)
{
    const unsigned int earlier_errors = device->validation_errors;

    device->quiet = true;
    VkShaderModule module = create_module(device, shader);
    const bool accepted = module && device->validation_errors == earlier_errors;
    vkDestroyShaderModule(device->device, module, NULL);
    device->validation_errors = earlier_errors;
    device->quiet = false;
    return accepted;
}

bool vulkan_pipeline_prepare(
        const struct vulkan_device *device, const struct vulkan_program *program, struct vulkan_pipeline *pipeline)
{
    *pipeline = (struct vulkan_pipeline){
            .push_constants = program->push_constants, .earlier_errors = device->validation_errors};
    for (uint32_t i = 0; i < program->shader_count; ++i)
    {
        pipeline->stages[i] = (VkPipelineShaderStageCreateInfo){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = program->shaders[i].stage,
                .module = create_module(device, &program->shaders[i]),
                .pName = "main",
                .pSpecializationInfo = program->constants,
        };
        if (!pipeline->stages[i].module)
            return false;
    }

    for (uint32_t set = 0; set < VULKAN_MAX_SETS; ++set)
        pipeline->set_layouts[set] = create_set_layout(device, program, set);

    const VkPipelineLayoutCreateInfo layout = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
            .setLayoutCount = VULKAN_MAX_SETS,
            .pSetLayouts = pipeline->set_layouts,
            .pushConstantRangeCount = !!program->push_constants,
            .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, VULKAN_PUSH_CONSTANT_BYTES},
    };
    VULKAN_CHECK(vkCreatePipelineLayout(device->device, &layout, NULL, &pipeline->layout));

    allocate_sets(device, program, pipeline);
    for (uint32_t i = 0; i < program->binding_count; ++i)
    {
        const struct vulkan_binding *binding = &program->bindings[i];

        for (uint32_t j = 0; j < binding->count; ++j)
        {
            if (binding->resources[j])
                write_descriptor(device, pipeline->sets[binding->set], binding, j);
        }
    }
    return device->validation_errors == pipeline->earlier_errors;
}

bool vulkan_pipeline_is_sound(const struct vulkan_device *device, const struct vulkan_pipeline *pipeline)
{
    return pipeline->pipeline && device->validation_errors == pipeline->earlier_errors;
}

VkCommandBuffer vulkan_pipeline_begin(
        const struct vulkan_device *device, const struct vulkan_pipeline *pipeline, VkPipelineBindPoint bind_point)
{
    VkCommandBuffer commands = vulkan_begin(device);

    vkCmdBindPipeline(commands, bind_point, pipeline->pipeline);
    vkCmdBindDescriptorSets(commands, bind_point, pipeline->layout, 0, VULKAN_MAX_SETS, pipeline->sets, 0, NULL);
    if (pipeline->push_constants)
        vkCmdPushConstants(commands, pipeline->layout, VK_SHADER_STAGE_ALL, 0, VULKAN_PUSH_CONSTANT_BYTES,
                pipeline->push_constants);
    return commands;
}

bool vulkan_pipeline_finish(const struct vulkan_device *device, const struct vulkan_pipeline *pipeline)
{
    const bool sound = vulkan_pipeline_is_sound(device, pipeline);

    vkDestroyPipeline(device->device, pipeline->pipeline, NULL);
    vkDestroyDescriptorPool(device->device, pipeline->pool, NULL);
    vkDestroyPipelineLayout(device->device, pipeline->layout, NULL);
    for (uint32_t set = 0; set < VULKAN_MAX_SETS; ++set)
        vkDestroyDescriptorSetLayout(device->device, pipeline->set_layouts[set], NULL);
    for (uint32_t i = 0; i < VULKAN_MAX_SHADERS; ++i)
        vkDestroyShaderModule(device->device, pipeline->stages[i].module, NULL);
    return sound;
}

bool vulkan_dispatch(const struct vulkan_device *device, const struct vulkan_program *program, const uint32_t groups[3])
{
    struct vulkan_pipeline pipeline;

    if (vulkan_pipeline_prepare(device, program, &pipeline))
    {
        const VkComputePipelineCreateInfo info = {
                .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                .stage = pipeline.stages[0],
                .layout = pipeline.layout,
        };
        vkCreateComputePipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline.pipeline);
    }
    if (vulkan_pipeline_is_sound(device, &pipeline))
    {
        vkCmdDispatch(vulkan_pipeline_begin(device, &pipeline, VK_PIPELINE_BIND_POINT_COMPUTE), groups[0], groups[1],
                groups[2]);
        vulkan_submit(device);
    }
    return vulkan_pipeline_finish(device, &pipeline);
}
