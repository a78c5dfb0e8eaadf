/* The resources in a runner's slots. */
#include "shader_runner/runner.h"

static void replace(
        struct runner *r, struct slot slot, const struct resource_desc *desc, struct vulkan_resource *vulkan)
{
    struct resource *resource = &r->resources[slot.kind][slot.index];

    forget_probed_image(r);
    vulkan_destroy_resource(r->device, resource->vulkan);
    *resource = (struct resource){desc, vulkan};
}

static struct vulkan_resource *create_buffer(const struct runner *r, const struct resource_desc *desc)
{
    const VkFormat format = desc->shape == SHAPE_BUFFER ? desc->format->vulkan : VK_FORMAT_R32_UINT;
    struct vulkan_resource *buffer = vulkan_create_buffer(r->device, desc->size, format);
    const size_t data_size = desc->data.count * sizeof(uint32_t);

    if (data_size)
        memcpy(buffer->mapped, desc->data.items, data_size < desc->size ? data_size : desc->size);
    return buffer;
}

static void replace_counter(struct runner *r, const struct resource_desc *uav)
{
    static const struct resource_desc counter = {.shape = SHAPE_RAW_BUFFER, .size = sizeof(uint32_t)};
    const struct slot slot = {RESOURCE_COUNTER, uav->slot.index};

    replace(r, slot, NULL, NULL);
    if (uav->shape != SHAPE_RAW_BUFFER)
        return;
    replace(r, slot, &counter, create_buffer(r, &counter));
    memcpy(r->resources[slot.kind][slot.index].vulkan->mapped, &uav->counter, sizeof(uav->counter));
}

bool create_resource(struct runner *r, const struct resource_desc *desc)
{
    const struct vulkan_device *device = r->device;
    struct vulkan_resource *created;

    replace(r, desc->slot, NULL, NULL);
    switch (desc->shape)
    {
        case SHAPE_IMAGE:
            if (!vulkan_supports_image(device, &desc->image))
                return fail(r, "The device has no %s texture of this size and use.", desc->format->name);
            created = vulkan_create_image(device, &desc->image, desc->data.items, desc->data.count * sizeof(uint32_t));
            break;
        case SHAPE_SAMPLER:
            created = vulkan_create_sampler(device, &desc->sampler);
            break;
        case SHAPE_SCENE:
            if (!device->capabilities[VULKAN_RAY_QUERY] && !device->capabilities[VULKAN_RAY_PIPELINE])
                return fail(r, "The device cannot trace rays; require ray-query or ray-pipeline.");
            created = vulkan_create_scene(device, desc->instances.items, desc->instances.count);
            break;
        default:
            created = create_buffer(r, desc);
            break;
    }
    replace(r, desc->slot, desc, created);
    if (desc->slot.kind == RESOURCE_UAV)
        replace_counter(r, desc);
    return true;
}

void create_uniform_buffer(struct runner *r)
{
    static const struct resource_desc uniforms = {
            .slot = {RESOURCE_CBV, 0}, .shape = SHAPE_RAW_BUFFER, .size = MAX_UNIFORM_WORDS * sizeof(uint32_t)};

    create_resource(r, &uniforms);
}

static void create_default_target(struct runner *r)
{
    struct resource_desc *desc = ARENA_NEW(r->arena, struct resource_desc, 1);

    desc->slot.kind = RESOURCE_RTV;
    desc->shape = SHAPE_IMAGE;
    desc->format = default_format;
    desc->image = (struct vulkan_image_desc){
            .view_type = VK_IMAGE_VIEW_TYPE_2D,
            .format = default_format->vulkan,
            .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
            .texel_size = default_format->size,
            .width = 640,
            .height = 480,
            .depth = 1,
            .layers = 1,
            .levels = 1,
            .samples = 1,
    };
    create_resource(r, desc);
}

const struct resource *find_resource(struct runner *r, struct slot slot)
{
    const struct resource *resource = &r->resources[slot.kind][slot.index];

    if (!resource->desc && slot.kind == RESOURCE_RTV && !slot.index)
        create_default_target(r);
    if (resource->desc)
        return resource;
    fail(r, "There is no %s %u.", resource_kind_names[slot.kind], slot.index);
    return NULL;
}

void destroy_resources(struct runner *r)
{
    for (enum resource_kind kind = 0; kind < RESOURCE_KIND_COUNT; ++kind)
    {
        for (uint32_t i = 0; i < MAX_SLOTS; ++i)
            replace(r, (struct slot){kind, i}, NULL, NULL);
    }
}

bool clear_resource(struct runner *r, struct slot slot, const float values[4])
{
    const struct resource *resource = find_resource(r, slot);
    VkClearValue value = {.depthStencil.depth = values[0]};

    if (!resource)
        return false;
    if (resource->desc->shape != SHAPE_IMAGE)
        return fail(r, "Only a texture can be cleared.");

    const char *format = resource->desc->format->name;
    for (uint32_t i = 0; i < 4 && slot.kind != RESOURCE_DSV; ++i)
    {
        if (strstr(format, "int"))
            value.color.uint32[i] = (uint32_t)(int64_t)values[i];
        else
            value.color.float32[i] = values[i];
    }
    vulkan_clear_image(r->device, resource->vulkan, value);
    return true;
}

static bool images_match(const struct vulkan_image_desc *a, const struct vulkan_image_desc *b)
{
    return a->texel_size == b->texel_size && a->width == b->width && a->height == b->height && a->depth == b->depth
            && a->layers == b->layers && a->samples == b->samples;
}

bool copy_resource(struct runner *r, struct slot from_slot, struct slot to_slot)
{
    const struct resource *from = find_resource(r, from_slot), *to = find_resource(r, to_slot);

    if (!from || !to)
        return false;
    if (from->vulkan->image && to->vulkan->image && images_match(&from->vulkan->desc, &to->vulkan->desc))
        vulkan_copy_image(r->device, from->vulkan, to->vulkan);
    else if (from->vulkan->mapped && to->vulkan->mapped && from->vulkan->size == to->vulkan->size)
        memmove(to->vulkan->mapped, from->vulkan->mapped, from->vulkan->size);
    else
        return fail(r, "The two resources differ in kind or size.");
    return true;
}
