/* Resource declarations, from the metadata and from the annotations on heap handles. */
#include "dxil/reader.h"

enum resource_field
{
    FIELD_ID,
    FIELD_VARIABLE,
    FIELD_SPACE = 3,
    FIELD_FIRST_REGISTER,
    FIELD_COUNT,
    /* The kind of an SRV or UAV, a constant buffer's size, or a sampler's mode. */
    FIELD_SHAPE,
    FIELD_SRV_SAMPLES,
    FIELD_UAV_COHERENT = FIELD_SRV_SAMPLES,
    FIELD_SRV_TAGS,
    FIELD_UAV_ORDERED,
    FIELD_UAV_TAGS,
};

enum resource_tag
{
    TAG_COMPONENT_TYPE,
    TAG_STRIDE,
    TAG_ATOMIC64 = 3,
};

enum
{
    KIND_TBUFFER = 15,
    KIND_FEEDBACK_TEXTURE = 17,
    KIND_FEEDBACK_TEXTURE_ARRAY,
};

/* Tags of the table of resource indices; the first two have the class added. */
enum resource_key
{
    KEY_ID = 0,
    KEY_REGISTER = DXIL_CLASS_COUNT,
    KEY_HEAP = 2 * DXIL_CLASS_COUNT,
};

/* Bits of the first word of an annotation, above the kind. */
enum annotation_flag
{
    ANNOTATION_UAV = 0x1000,
    ANNOTATION_ORDERED = 0x2000,
    ANNOTATION_COHERENT = 0x4000,
    ANNOTATION_COMPARISON = 0x8000,
};

/* 64-bit texels are stored as pairs of words. */
enum vsir_data_type dxil_data_type(uint32_t component_type)
{
    static const uint8_t types[] = {[1] = VSIR_DATA_UINT,
            VSIR_DATA_INT,
            VSIR_DATA_UINT,
            VSIR_DATA_INT,
            VSIR_DATA_UINT,
            VSIR_DATA_UINT,
            VSIR_DATA_UINT,
            VSIR_DATA_FLOAT,
            VSIR_DATA_FLOAT,
            VSIR_DATA_UINT,
            VSIR_DATA_SNORM,
            VSIR_DATA_UNORM,
            VSIR_DATA_SNORM,
            VSIR_DATA_UNORM};

    return component_type && component_type < ARRAY_SIZE(types) ? types[component_type] : VSIR_DATA_UINT;
}

static void set_view_kind(
        struct dxil_reader *r, struct vsir_resource *resource, uint32_t kind, uint32_t component_type, uint32_t samples)
{
    const bool is_uav = resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;

    if (kind == KIND_FEEDBACK_TEXTURE || kind == KIND_FEEDBACK_TEXTURE_ARRAY)
    {
        if (!is_uav)
            reader_fail(r, DXIL_ERROR_RESOURCE, "A feedback texture must be a UAV.");
        resource->kind = kind == KIND_FEEDBACK_TEXTURE ? VSIR_RESOURCE_TEXTURE_2D : VSIR_RESOURCE_TEXTURE_2D_ARRAY;
        resource->data_type = VSIR_DATA_UINT64;
        resource->flags |= VSIR_RESOURCE_FEEDBACK;
        return;
    }
    if (kind == KIND_TBUFFER)
    {
        kind = VSIR_RESOURCE_TYPED_BUFFER;
        component_type = 0;
    }
    if (!kind || (kind > VSIR_RESOURCE_STRUCTURED_BUFFER && (kind != VSIR_RESOURCE_ACCELERATION_STRUCTURE || is_uav))
            || (is_uav && vsir_resource_shapes[kind].cube))
        reader_fail(r, DXIL_ERROR_RESOURCE, "%s cannot be of kind %" PRIu32 ".", is_uav ? "A UAV" : "An SRV", kind);
    /* To Vulkan, an image with one sample is not multisampled. */
    if (vsir_resource_shapes[kind].multisampled && samples == 1)
        kind = vsir_resource_shapes[kind].arrayed ? VSIR_RESOURCE_TEXTURE_2D_ARRAY : VSIR_RESOURCE_TEXTURE_2D;
    resource->kind = (uint8_t)kind;
    resource->data_type =
            (uint8_t)(kind <= VSIR_RESOURCE_TYPED_BUFFER ? dxil_data_type(component_type) : VSIR_DATA_UINT);
}

static uint32_t tag_value(const struct dxil_module *module, const struct dxil_metadata *tags, enum resource_tag tag)
{
    const uint32_t index = dxil_metadata_find_tag(module, tags, tag);

    return index ? dxil_metadata_u32(module, tags, index) : 0;
}

static void read_view(struct dxil_reader *r, const struct dxil_metadata *node, struct vsir_resource *resource)
{
    const bool is_uav = resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
    const struct dxil_module *module = &r->module;
    const struct dxil_metadata *tags = dxil_metadata_node(module, node, is_uav ? FIELD_UAV_TAGS : FIELD_SRV_TAGS);
    const uint32_t kind = dxil_metadata_u32(module, node, FIELD_SHAPE);

    set_view_kind(r, resource, kind, tag_value(module, tags, TAG_COMPONENT_TYPE),
            is_uav ? 0 : dxil_metadata_u32(module, node, FIELD_SRV_SAMPLES));
    resource->size = tag_value(module, tags, TAG_STRIDE);
    if (!is_uav)
        return;
    if (dxil_metadata_u32(module, node, FIELD_UAV_COHERENT))
        resource->flags |= VSIR_RESOURCE_COHERENT;
    if (dxil_metadata_u32(module, node, FIELD_UAV_ORDERED))
        resource->flags |= VSIR_RESOURCE_RASTERISER_ORDERED;
    if (kind <= VSIR_RESOURCE_TYPED_BUFFER && tag_value(module, tags, TAG_ATOMIC64))
        resource->data_type = VSIR_DATA_UINT64;
}

/* A library reaches a resource through a global variable, which the metadata may name through a cast. */
static void link_global(struct dxil_module *module, const struct dxil_value *value, uint32_t resource)
{
    if (value && value->kind == DXIL_VALUE_EXPRESSION)
    {
        const struct dxil_expression *cast = &module->expressions.items[value->index];

        if (cast->code == DXIL_CONSTANT_CAST && cast->count >= 3 && cast->operands[2] < module->values.count)
            value = &module->values.items[cast->operands[2]];
    }
    if (value && value->kind == DXIL_VALUE_GLOBAL)
        module->globals.items[value->index].resource = resource + 1;
}

static uint32_t add_resource(struct dxil_reader *r, const struct vsir_resource *resource)
{
    *VECTOR_PUSH(r->module.arena, &r->handles) = (struct dxil_handle_cache){0};
    *VECTOR_PUSH(r->module.arena, &r->program->resources) = *resource;
    return r->program->resources.count - 1;
}

static void read_resource(struct dxil_reader *r, const struct dxil_metadata *node, enum dxil_resource_class class)
{
    struct dxil_module *module = &r->module;
    struct vsir_resource resource = {.descriptor_type = (uint8_t) class, .data_type = VSIR_DATA_UINT};
    uint32_t index;

    resource.space = dxil_metadata_u32(module, node, FIELD_SPACE);
    resource.first_register = dxil_metadata_u32(module, node, FIELD_FIRST_REGISTER);
    resource.count = dxil_metadata_u32(module, node, FIELD_COUNT);
    if (!resource.count)
        reader_fail(r, DXIL_ERROR_RESOURCE, "The range at register %" PRIu32 " is empty.", resource.first_register);
    if (class == DXIL_CLASS_CBV)
    {
        resource.kind = VSIR_RESOURCE_CONSTANT_BUFFER;
        resource.size = dxil_metadata_u32(module, node, FIELD_SHAPE);
    }
    else if (class == DXIL_CLASS_SAMPLER)
    {
        resource.kind = VSIR_RESOURCE_SAMPLER;
        resource.flags = dxil_metadata_u32(module, node, FIELD_SHAPE) == 1 ? VSIR_RESOURCE_COMPARISON : 0;
    }
    else
    {
        read_view(r, node, &resource);
    }

    index = add_resource(r, &resource);
    link_global(module, dxil_metadata_value(module, node, FIELD_VARIABLE), index);
    *hash_table_slot(module->arena, &r->resource_indices, KEY_ID + class, dxil_metadata_u32(module, node, FIELD_ID)) =
            index + 1;
    if (module->minor_version >= 6)
        *hash_table_slot(module->arena, &r->resource_indices, KEY_REGISTER + class,
                (uint64_t)resource.space << 32 | resource.first_register) = index + 1;
}

void dxil_read_resources(struct dxil_reader *r)
{
    const struct dxil_metadata *lists = dxil_metadata_node(&r->module, &r->module.resources, 0);

    for (uint32_t class = 0; class < DXIL_CLASS_COUNT; ++class)
    {
        const struct dxil_metadata *list = dxil_metadata_node(&r->module, lists, class);

        for (uint32_t i = 0; i < list->count; ++i)
            read_resource(r, dxil_metadata_node(&r->module, list, i), class);
    }
}

uint32_t dxil_resource_by_id(struct dxil_reader *r, uint32_t class, uint32_t id)
{
    const uint32_t found = class < DXIL_CLASS_COUNT ? hash_table_get(&r->resource_indices, KEY_ID + class, id) : 0;

    if (!found)
        reader_fail(r, DXIL_ERROR_RESOURCE, "Resource %" PRIu32 " of class %" PRIu32 " is not declared.", id, class);
    return found - 1;
}

uint32_t dxil_resource_by_register(struct dxil_reader *r, uint32_t class, uint32_t space, uint32_t first_register)
{
    const uint64_t key = (uint64_t)space << 32 | first_register;
    const uint32_t found =
            class < DXIL_CLASS_COUNT ? hash_table_get(&r->resource_indices, KEY_REGISTER + class, key) : 0;

    if (!found)
        reader_fail(r, DXIL_ERROR_RESOURCE,
                "No resource of class %" PRIu32 " is declared at register %" PRIu32 " in space %" PRIu32 ".", class,
                first_register, space);
    return found - 1;
}

static uint32_t intern_view(struct dxil_reader *r, const struct vsir_resource *view)
{
    const uint32_t form = (uint32_t)view->descriptor_type << 24 | (uint32_t)view->kind << 16
            | (uint32_t)view->data_type << 8 | view->flags;
    uint32_t *slot =
            hash_table_slot(r->module.arena, &r->resource_indices, KEY_HEAP, (uint64_t)view->size << 32 | form);

    if (!*slot)
        *slot = add_resource(r, view) + 1;
    return *slot - 1;
}

uint32_t dxil_heap_view(struct dxil_reader *r, uint32_t basics, uint32_t details)
{
    struct vsir_resource view = {
            .kind = (uint8_t)basics, .data_type = VSIR_DATA_UINT, .flags = VSIR_RESOURCE_HEAP, .count = VSIR_UNBOUNDED};

    if (view.kind == VSIR_RESOURCE_SAMPLER)
    {
        view.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER;
        view.flags |= basics & ANNOTATION_COMPARISON ? VSIR_RESOURCE_COMPARISON : 0;
    }
    else if (view.kind == VSIR_RESOURCE_CONSTANT_BUFFER)
    {
        view.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV;
        view.size = details;
    }
    else
    {
        view.descriptor_type =
                basics & ANNOTATION_UAV ? VKD3D_SHADER_DESCRIPTOR_TYPE_UAV : VKD3D_SHADER_DESCRIPTOR_TYPE_SRV;
        view.flags |= basics & ANNOTATION_COHERENT ? VSIR_RESOURCE_COHERENT : 0;
        view.flags |= basics & ANNOTATION_ORDERED ? VSIR_RESOURCE_RASTERISER_ORDERED : 0;
        set_view_kind(r, &view, view.kind, details & 0xff, basics & ANNOTATION_UAV ? 0 : details >> 16 & 0xff);
        view.size = view.kind == VSIR_RESOURCE_STRUCTURED_BUFFER ? details : 0;
    }
    return intern_view(r, &view);
}

uint32_t dxil_heap_view_like(struct dxil_reader *r, uint32_t resource)
{
    struct vsir_resource view = r->program->resources.items[resource];

    if (view.flags & VSIR_RESOURCE_HEAP)
        return resource;
    view.flags = (view.flags & ~(uint32_t)VSIR_RESOURCE_CHOSEN) | VSIR_RESOURCE_HEAP;
    view.space = view.first_register = 0;
    view.count = VSIR_UNBOUNDED;
    return intern_view(r, &view);
}

uint32_t dxil_wide_heap_view(struct dxil_reader *r, uint32_t view)
{
    struct vsir_resource wide = r->program->resources.items[view];

    wide.data_type = VSIR_DATA_UINT64;
    return intern_view(r, &wide);
}

vsir_id dxil_handle_id(struct dxil_reader *r, const struct dxil_value *handle)
{
    const uint8_t flags = handle->flags & DXIL_NON_UNIFORM ? VSIR_FLAG_NON_UNIFORM : 0;
    struct dxil_handle_cache *cache = &r->handles.items[handle->index];
    const struct vsir_instruction *last = vsir_get(r->program, cache->handle);

    if (UNLIKELY(handle->selector))
    {
        const vsir_id chosen = vsir_build(
                &r->b, VSIR_OP_CHOSEN_HANDLE, VSIR_HANDLE, handle->index, WORDS(handle->id, handle->selector));

        vsir_get(r->program, chosen)->flags = flags;
        return chosen;
    }
    if (cache->handle && cache->block == r->b.block && last->operands[0] == handle->id && last->flags == flags)
        return cache->handle;
    cache->block = r->b.block;
    cache->handle = vsir_build(&r->b, VSIR_OP_HANDLE, VSIR_HANDLE, handle->index, WORDS(handle->id));
    vsir_get(r->program, cache->handle)->flags = flags;
    return cache->handle;
}
