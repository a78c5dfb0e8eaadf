/* Fills the heap, the root block and the shader record of proton.h from the runner's slots. */
#include "shader_runner/proton.h"

/* In texels. Anything that strays out of its window meets these. */
#define MARGIN 12u
#define MARGIN_BYTE 0x5a

#define WINDOW_TYPES \
    (1u << VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER | 1u << VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER \
            | 1u << VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)

/* Where shader model 6.6 indexes the heap, the slots of all kinds overlap. */
static struct slot slot_of(const struct runner *r, uint32_t index, VkDescriptorType type)
{
    const uint32_t place = index % MAX_SLOTS;

    if (index >= MAX_SLOTS)
        return (struct slot){index / MAX_SLOTS - 1, place};
    if (type == VK_DESCRIPTOR_TYPE_SAMPLER)
        return (struct slot){RESOURCE_SAMPLER, place};
    if (type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
        return (struct slot){RESOURCE_CBV, place};
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
        return (struct slot){RESOURCE_UAV, place};
    if (type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && !resource_in_slot(r, RESOURCE_SRV, place))
        return (struct slot){RESOURCE_UAV, place};
    return (struct slot){RESOURCE_SRV, place};
}

static const struct vulkan_resource *make_window(
        const struct runner *r, struct proton_pipeline *pipeline, uint32_t index, const struct resource *buffer)
{
    const bool is_typed = buffer->desc->shape == SHAPE_BUFFER;
    const uint32_t texel_size = is_typed ? buffer->desc->format->size : sizeof(uint32_t);
    const uint32_t size = (uint32_t)buffer->vulkan->size, start = MARGIN * texel_size;
    const uint32_t entries[] = {start, size, MARGIN, size / texel_size};
    struct window *window = &pipeline->windows[index];

    if (window->copy)
        return window->original == buffer->vulkan ? window->copy : NULL;
    *window = (struct window){buffer->vulkan,
            vulkan_create_buffer(
                    r->device, size + 2ull * start, is_typed ? buffer->desc->format->vulkan : VK_FORMAT_R32_UINT),
            texel_size};
    memset(window->copy->mapped, MARGIN_BYTE, window->copy->size);
    memcpy((char *)window->copy->mapped + start, buffer->vulkan->mapped, size);
    memcpy((char *)pipeline->offsets->mapped + index * sizeof(entries), entries, sizeof(entries));
    return window->copy;
}

static const struct vulkan_resource *descriptor_at(
        const struct runner *r, struct proton_pipeline *pipeline, uint32_t index, VkDescriptorType type)
{
    const struct slot slot = slot_of(r, index, type);
    const struct resource *resource = &r->resources[slot.kind][slot.index];

    if (!(pipeline->types[index] >> type & 1) || !resource->vulkan || !has_descriptor_type(resource->vulkan, type))
        return NULL;
    if (slot.kind != RESOURCE_CBV && (WINDOW_TYPES >> type & 1))
        return make_window(r, pipeline, index, resource);
    return resource->vulkan;
}

static struct vulkan_binding fill_heap(const struct runner *r, struct proton_pipeline *pipeline, VkDescriptorType type)
{
    const struct vulkan_resource **resources = ARENA_NEW(r->arena, const struct vulkan_resource *, (size_t)HEAP_SIZE);
    /* A layout may not have more descriptors than the device allows, bound or not. */
    uint32_t count = 1;

    for (uint32_t i = 0; i < HEAP_SIZE; ++i)
    {
        resources[i] = descriptor_at(r, pipeline, i, type);
        count = pipeline->types[i] >> type & 1 ? i + 1 : count;
    }
    return (struct vulkan_binding){0, type, type, resources, count};
}

static uint64_t address_of(const struct runner *r, enum resource_kind kind, uint32_t index)
{
    const struct vulkan_resource *resource = resource_in_slot(r, kind, index);

    return resource && resource->buffer ? vulkan_buffer_address(r->device, resource) : 0;
}

static void fill_addresses(const struct runner *r, uint64_t *entries)
{
    for (uint32_t i = 0; i < MAX_SLOTS; ++i)
    {
        const struct vulkan_resource *view = resource_in_slot(r, RESOURCE_SRV, i);
        const uint64_t scene = view && view->scene ? address_of(r, RESOURCE_SRV, i) : 0;
        const uint64_t counter = address_of(r, RESOURCE_COUNTER, i);

        entries[i * ENTRY_STRIDE + ADDRESS_ENTRY] = scene ? scene : counter;
        entries[(table_start(RESOURCE_SRV) + i) * ENTRY_STRIDE + ADDRESS_ENTRY] = scene;
        entries[(table_start(RESOURCE_UAV) + i) * ENTRY_STRIDE + ADDRESS_ENTRY] = counter;
    }
}

static void fill_blocks(const struct runner *r, struct vulkan_program *program)
{
    struct root_block *root = arena_calloc(r->arena, 1, VULKAN_PUSH_CONSTANT_BYTES);
    struct shader_record *record = arena_calloc(r->arena, 1, VULKAN_SHADER_RECORD_BYTES);
    const struct vulkan_resource *constants = resource_in_slot(r, RESOURCE_CBV, 0);

    for (uint32_t i = 0; i < ROOT_SLOTS; ++i)
    {
        root->addresses[i] = address_of(r, RESOURCE_SRV, i);
        root->addresses[ROOT_SLOTS + i] = address_of(r, RESOURCE_UAV, i);
    }
    record->cbv = root->addresses[ROOT_CBV] = address_of(r, RESOURCE_CBV, 0);
    memcpy(root->constants, constants->mapped, min_u32(sizeof(root->constants), (uint32_t)constants->size));
    memcpy(record->constants, root->constants, sizeof(record->constants));
    for (uint32_t kind = 0; kind < TABLE_COUNT; ++kind)
    {
        root->tables[kind] = table_start(kind) - TABLE_OFFSET;
        record->tables[kind] = (uint64_t)root->tables[kind] << (HANDLE_SIZE_LOG2 - (kind == RESOURCE_SAMPLER));
    }
    program->push_constants = root;
    program->shader_record = record;
}

static struct vulkan_binding bind_table(const struct runner *r, uint32_t binding, struct vulkan_resource **table)
{
    *table = vulkan_create_buffer(r->device, sizeof(uint64_t) * HEAP_SIZE * ENTRY_STRIDE, VK_FORMAT_UNDEFINED);
    return (struct vulkan_binding){
            0, binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, (const struct vulkan_resource *const *)table, 1};
}

bool bind_as_proton(struct runner *r, struct assembly *assembly)
{
    static const VkSpecializationMapEntry view_constants[] = {
            {FIRST_VIEW_CONSTANT, 0, 4}, {FIRST_VIEW_CONSTANT + 1, 4, 4}};
    VkSpecializationInfo *constants = ARENA_NEW(r->arena, VkSpecializationInfo, 1);
    struct proton_pipeline *pipeline = assembly->proton;
    VECTOR(struct vulkan_binding) bindings = {0};

    if (!r->device->has_addresses || !r->device->capabilities[VULKAN_DESCRIPTOR_INDEXING])
        return fail(r, "Binding as vkd3d-proton does needs buffer addresses and descriptor indexing.");
    *VECTOR_PUSH(r->arena, &bindings) = bind_table(r, BINDING_OFFSETS, &pipeline->offsets);
    *VECTOR_PUSH(r->arena, &bindings) = bind_table(r, BINDING_ADDRESSES, &pipeline->addresses);
    for (VkDescriptorType type = 0; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER; ++type)
        *VECTOR_PUSH(r->arena, &bindings) = fill_heap(r, pipeline, type);
    fill_addresses(r, pipeline->addresses->mapped);
    fill_blocks(r, &assembly->program);

    *constants = (VkSpecializationInfo){ARRAY_SIZE(view_constants), view_constants, sizeof(r->view_map), r->view_map};
    assembly->program.constants = constants;
    assembly->program.bindings = bindings.items;
    assembly->program.binding_count = bindings.count;
    return true;
}

static bool has_margins(const struct window *window)
{
    const uint8_t *bytes = window->copy->mapped;

    for (size_t i = 0; i < (size_t)MARGIN * window->texel_size; ++i)
    {
        if (bytes[i] != MARGIN_BYTE || bytes[window->copy->size - 1 - i] != MARGIN_BYTE)
            return false;
    }
    return true;
}

bool finish_as_proton(struct runner *r, const struct assembly *assembly)
{
    bool stayed_inside = true;

    for (uint32_t i = 0; i < HEAP_SIZE; ++i)
    {
        const struct window *window = &assembly->proton->windows[i];

        if (!window->copy)
            continue;
        stayed_inside &= has_margins(window);
        /* A buffer that is its own counter was written in place. */
        if (r->resources[RESOURCE_UAV][i % MAX_SLOTS].vulkan == window->original
                && r->resources[RESOURCE_UAV][i % MAX_SLOTS].desc->shape != SHAPE_COUNTER_BUFFER)
            memcpy(window->original->mapped, (char *)window->copy->mapped + (size_t)MARGIN * window->texel_size,
                    window->original->size);
        vulkan_destroy_resource(r->device, window->copy);
    }
    vulkan_destroy_resource(r->device, assembly->proton->offsets);
    vulkan_destroy_resource(r->device, assembly->proton->addresses);
    return stayed_inside || fail(r, "A shader wrote outside its view of a buffer.");
}
