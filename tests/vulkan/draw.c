/* The graphics pipeline. */
#include "vulkan/pipeline.h"

/* What all the targets of a draw have room for. */
struct frame
{
    VkRect2D area;
    uint32_t layers, samples, target_count;
};

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static struct frame find_frame(const struct vulkan_draw *draw)
{
    struct frame frame = {.area.extent = {UINT32_MAX, UINT32_MAX}, .layers = UINT32_MAX};

    for (uint32_t i = 0; i <= VULKAN_MAX_TARGETS; ++i)
    {
        const struct vulkan_resource *target = i < VULKAN_MAX_TARGETS ? draw->targets[i] : draw->depth_target;

        if (!target)
            continue;
        frame.area.extent.width = smaller(frame.area.extent.width, target->desc.width);
        frame.area.extent.height = smaller(frame.area.extent.height, target->desc.height);
        frame.layers = smaller(frame.layers, target->desc.layers);
        frame.samples = target->desc.samples;
        if (i < VULKAN_MAX_TARGETS)
            frame.target_count = i + 1;
    }
    return frame;
}

uint32_t vulkan_draw_samples(const struct vulkan_draw *draw)
{
    return find_frame(draw).samples;
}

static bool has_stencil(const struct vulkan_draw *draw)
{
    return draw->depth_target && (vulkan_format_aspects(draw->depth_target->desc.format) & VK_IMAGE_ASPECT_STENCIL_BIT);
}

static VkPipelineViewportStateCreateInfo viewport_state(
        const struct vulkan_draw *draw, const struct frame *frame, VkViewport *viewports, VkRect2D *scissors)
{
    const VkViewport whole = {0, 0, (float)frame->area.extent.width, (float)frame->area.extent.height, 0, 1};
    const uint32_t count = draw->viewport_count ? draw->viewport_count : 1;
    const float shift = draw->whole_pixel_centres ? 0.5f : 0.0f;

    for (uint32_t i = 0; i < count; ++i)
    {
        viewports[i] = draw->viewports[i].width ? draw->viewports[i] : whole;
        viewports[i].x += shift;
        viewports[i].y += viewports[i].height + shift;
        viewports[i].height = -viewports[i].height;
        scissors[i] = frame->area;
    }
    return (VkPipelineViewportStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
            .viewportCount = count,
            .pViewports = viewports,
            .scissorCount = count,
            .pScissors = scissors,
    };
}

static VkPipelineVertexInputStateCreateInfo vertex_input_state(
        const struct vulkan_draw *draw, VkVertexInputBindingDescription *bindings)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < VULKAN_MAX_VERTEX_BUFFERS; ++i)
    {
        if (draw->vertex_buffers[i])
            bindings[count++] =
                    (VkVertexInputBindingDescription){i, draw->vertex_strides[i], VK_VERTEX_INPUT_RATE_VERTEX};
    }
    return (VkPipelineVertexInputStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = count,
            .pVertexBindingDescriptions = bindings,
            .vertexAttributeDescriptionCount = draw->attribute_count,
            .pVertexAttributeDescriptions = draw->attributes,
    };
}

static VkPipelineDepthStencilStateCreateInfo depth_stencil_state(const struct vulkan_draw *draw)
{
    const VkStencilOpState stencil = {
            .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff};

    return (VkPipelineDepthStencilStateCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = !!draw->depth_target,
            .depthWriteEnable = !!draw->depth_target,
            .depthCompareOp = draw->depth_compare,
            .depthBoundsTestEnable = draw->depth_bounds,
            .stencilTestEnable = has_stencil(draw),
            .front = stencil,
            .back = stencil,
            .minDepthBounds = draw->min_depth,
            .maxDepthBounds = draw->max_depth,
    };
}

static void create_pipeline(const struct vulkan_device *device, const struct vulkan_program *program,
        const struct vulkan_draw *draw, const struct frame *frame, struct vulkan_pipeline *pipeline)
{
    VkVertexInputBindingDescription vertex_bindings[VULKAN_MAX_VERTEX_BUFFERS];
    VkPipelineColorBlendAttachmentState blends[VULKAN_MAX_TARGETS];
    VkViewport viewports[VULKAN_MAX_VIEWPORTS];
    VkRect2D scissors[VULKAN_MAX_VIEWPORTS];
    VkFormat formats[VULKAN_MAX_TARGETS];

    for (uint32_t i = 0; i < frame->target_count; ++i)
    {
        formats[i] = draw->targets[i] ? draw->targets[i]->desc.format : VK_FORMAT_UNDEFINED;
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf};
        if (draw->multiplies_sources)
        {
            blends[i].blendEnable = VK_TRUE;
            blends[i].srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR;
            blends[i].srcAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA;
        }
    }

    const VkFormat depth_format = draw->depth_target ? draw->depth_target->desc.format : VK_FORMAT_UNDEFINED;
    const VkPipelineRenderingCreateInfo rendering = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .viewMask = draw->view_mask,
            .colorAttachmentCount = frame->target_count,
            .pColorAttachmentFormats = formats,
            .depthAttachmentFormat = depth_format,
            .stencilAttachmentFormat = has_stencil(draw) ? depth_format : VK_FORMAT_UNDEFINED,
    };
    const VkPipelineVertexInputStateCreateInfo vertex_input = vertex_input_state(draw, vertex_bindings);
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = draw->topology};
    const VkPipelineTessellationStateCreateInfo tessellation = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = draw->patch_size};
    const VkPipelineViewportStateCreateInfo viewport = viewport_state(draw, frame, viewports, scissors);
    const VkPipelineRasterizationStateCreateInfo rasterisation = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
            .frontFace = VK_FRONT_FACE_CLOCKWISE,
            .lineWidth = 1.0f,
    };
    const VkPipelineMultisampleStateCreateInfo multisample = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = (VkSampleCountFlagBits)frame->samples,
            .pSampleMask = &draw->sample_mask,
    };
    const VkPipelineDepthStencilStateCreateInfo depth_stencil = depth_stencil_state(draw);
    const VkPipelineColorBlendStateCreateInfo blend = {
            .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = frame->target_count,
            .pAttachments = blends,
    };
    const VkGraphicsPipelineCreateInfo info = {
            .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = &rendering,
            .stageCount = program->shader_count,
            .pStages = pipeline->stages,
            .pVertexInputState = draw->mesh_groups[0] ? NULL : &vertex_input,
            .pInputAssemblyState = draw->mesh_groups[0] ? NULL : &assembly,
            .pTessellationState = draw->patch_size ? &tessellation : NULL,
            .pViewportState = &viewport,
            .pRasterizationState = &rasterisation,
            .pMultisampleState = &multisample,
            .pDepthStencilState = &depth_stencil,
            .pColorBlendState = &blend,
            .layout = pipeline->layout,
    };

    vkCreateGraphicsPipelines(device->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline->pipeline);
}

static VkRenderingAttachmentInfo attachment(const struct vulkan_resource *target)
{
    return (VkRenderingAttachmentInfo){
            .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
            .imageView = target ? target->image_view : VK_NULL_HANDLE,
            .imageLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
}

static void begin_rendering(VkCommandBuffer commands, const struct vulkan_draw *draw, const struct frame *frame)
{
    const VkRenderingAttachmentInfo depth = attachment(draw->depth_target);
    VkRenderingAttachmentInfo targets[VULKAN_MAX_TARGETS];
    const VkRenderingInfo info = {
            .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
            .renderArea = frame->area,
            .layerCount = frame->layers,
            .viewMask = draw->view_mask,
            .colorAttachmentCount = frame->target_count,
            .pColorAttachments = targets,
            .pDepthAttachment = draw->depth_target ? &depth : NULL,
            .pStencilAttachment = has_stencil(draw) ? &depth : NULL,
    };

    for (uint32_t i = 0; i < frame->target_count; ++i)
        targets[i] = attachment(draw->targets[i]);
    vkCmdBeginRendering(commands, &info);
}

static void record_draw(const struct vulkan_device *device, VkCommandBuffer commands, const struct vulkan_draw *draw)
{
    const uint32_t *groups = draw->mesh_groups;
    const VkDeviceSize start = 0;
    bool streams = false;

    if (groups[0])
    {
        VULKAN_PROC(device, vkCmdDrawMeshTasksEXT)(commands, groups[0], groups[1], groups[2]);
        return;
    }
    for (uint32_t i = 0; i < VULKAN_MAX_VERTEX_BUFFERS; ++i)
    {
        if (draw->vertex_buffers[i])
            vkCmdBindVertexBuffers(commands, i, 1, &draw->vertex_buffers[i]->buffer, &start);
    }
    for (uint32_t i = 0; i < VULKAN_MAX_STREAM_BUFFERS; ++i)
    {
        const struct vulkan_resource *buffer = draw->stream_buffers[i];

        if (!buffer)
            continue;
        VULKAN_PROC(device, vkCmdBindTransformFeedbackBuffersEXT)(commands, i, 1, &buffer->buffer, &start, NULL);
        streams = true;
    }
    if (streams)
        VULKAN_PROC(device, vkCmdBeginTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
    vkCmdDraw(commands, draw->vertex_count, draw->instance_count, draw->first_vertex, draw->first_instance);
    if (streams)
        VULKAN_PROC(device, vkCmdEndTransformFeedbackEXT)(commands, 0, 0, NULL, NULL);
}

bool vulkan_draw(
        const struct vulkan_device *device, const struct vulkan_program *program, const struct vulkan_draw *draw)
{
    const struct frame frame = find_frame(draw);
    struct vulkan_pipeline pipeline;

    if (vulkan_pipeline_prepare(device, program, &pipeline))
        create_pipeline(device, program, draw, &frame, &pipeline);
    if (vulkan_pipeline_is_sound(device, &pipeline))
    {
        VkCommandBuffer commands = vulkan_pipeline_begin(device, &pipeline, VK_PIPELINE_BIND_POINT_GRAPHICS);

        begin_rendering(commands, draw, &frame);
        record_draw(device, commands, draw);
        vkCmdEndRendering(commands);
        vulkan_submit(device);
    }
    return vulkan_pipeline_finish(device, &pipeline);
}
