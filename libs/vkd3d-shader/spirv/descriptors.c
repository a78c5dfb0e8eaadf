#include "spirv/descriptors.h"

#define MAX_CBUFFER_ROWS 4096

/* Keys for interned types that are decorated, and so differ from plain ones with the same operands. */
enum decorated_type
{
    TYPE_CBUFFER = 0x10000,
    TYPE_STORAGE_BUFFER,
    /* Not a type: an id that has this decoration. */
    MARKED_NON_UNIFORM,
    /* Nor this: the variable of a combined sampler, by its entry and type. Two resources may share a register. */
    COMBINED_VARIABLE,
};

static bool is_uav(const struct vsir_resource *resource)
{
    return resource->descriptor_type == VKD3D_SHADER_DESCRIPTOR_TYPE_UAV;
}

bool spirv_is_typed_block(const struct spirv_writer *w, const struct vsir_resource *resource)
{
    return w->m.target.uav_storage_buffers && is_uav(resource) && resource->kind == VSIR_RESOURCE_TYPED_BUFFER
            && resource->data_type < VSIR_DATA_UINT64;
}

static bool is_storage_buffer(const struct spirv_writer *w, const struct vsir_resource *resource, enum spirv_view view)
{
    const struct spirv_target *target = &w->m.target;

    if (view == SPIRV_VIEW_COUNTER && target->is_opengl)
        return false;
    if (!vsir_resource_is_raw(resource) && view != SPIRV_VIEW_COUNTER)
        return spirv_is_typed_block(w, resource);
    if (target->raw_storage_buffers || (target->uav_storage_buffers && is_uav(resource)))
        return true;
    /* A texel buffer of 32-bit words cannot take 64-bit atomics. When we choose the bindings, we choose the type too.
     */
    return view != SPIRV_VIEW_COUNTER && (resource->flags & VSIR_RESOURCE_ATOMIC64)
            && (resource->flags & VSIR_RESOURCE_HEAP ? !target->heaps : !!w->descriptors->binder.default_bindings);
}

static enum vkd3d_shader_ext_heap descriptor_kind(
        const struct spirv_writer *w, const struct vsir_resource *resource, enum spirv_view view)
{
    if (is_storage_buffer(w, resource, view))
        return VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER;
    if (view == SPIRV_VIEW_COUNTER)
        return VKD3D_SHADER_EXT_HEAP_STORAGE_TEXEL_BUFFER;
    if (resource->kind == VSIR_RESOURCE_SAMPLER)
        return VKD3D_SHADER_EXT_HEAP_SAMPLER;
    if (resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER)
        return VKD3D_SHADER_EXT_HEAP_UNIFORM_BUFFER;
    if (resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE)
        return VKD3D_SHADER_EXT_HEAP_ACCELERATION_STRUCTURE;
    if (vsir_resource_is_texture(resource))
        return is_uav(resource) ? VKD3D_SHADER_EXT_HEAP_STORAGE_IMAGE : VKD3D_SHADER_EXT_HEAP_SAMPLED_IMAGE;
    return is_uav(resource) ? VKD3D_SHADER_EXT_HEAP_STORAGE_TEXEL_BUFFER : VKD3D_SHADER_EXT_HEAP_UNIFORM_TEXEL_BUFFER;
}

uint32_t spirv_texel_type(struct spirv_writer *w, const struct vsir_resource *resource, vsir_type type)
{
    if (resource->data_type == VSIR_DATA_INT || resource->data_type == VSIR_DATA_INT64)
        return spirv_signed_type(&w->m, type);
    return spirv_type(&w->m, type);
}

static SpvImageFormat storage_format(struct spirv_writer *w, const struct vsir_resource *resource)
{
    static const uint8_t formats[] = {SpvImageFormatR32f, SpvImageFormatR32ui, SpvImageFormatR32i, SpvImageFormatR32f,
            SpvImageFormatR32f, SpvImageFormatR64ui, SpvImageFormatR64i};
    const bool is_read = resource->flags & VSIR_RESOURCE_READ;

    if (resource->data_type >= VSIR_DATA_UINT64 || vsir_resource_is_raw(resource)
            || (resource->flags & VSIR_RESOURCE_ATOMIC) || (is_read && !w->m.target.formatless_reads))
        return formats[resource->data_type];
    if (is_read)
        spirv_need_capability(&w->m, SpvCapabilityStorageImageReadWithoutFormat);
    if (resource->flags & VSIR_RESOURCE_WRITTEN)
        spirv_need_capability(&w->m, SpvCapabilityStorageImageWriteWithoutFormat);
    return SpvImageFormatUnknown;
}

static SpvDim image_dimension(struct spirv_module *m, const struct vsir_resource *resource)
{
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    const bool storage = is_uav(resource);

    if (!vsir_resource_is_texture(resource))
    {
        spirv_need_capability(m, storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
        return SpvDimBuffer;
    }
    if (shape->dimensions == 1)
        spirv_need_capability(m, storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (shape->cube && shape->arrayed)
        spirv_need_capability(m, storage ? SpvCapabilityImageCubeArray : SpvCapabilitySampledCubeArray);
    if (storage && shape->multisampled)
        spirv_need_capability(m, SpvCapabilityStorageImageMultisample);
    if (storage && shape->multisampled && shape->arrayed)
        spirv_need_capability(m, SpvCapabilityImageMSArray);
    return shape->cube ? SpvDimCube : (SpvDim)(SpvDim1D + shape->dimensions - 1);
}

static uint32_t image_type(struct spirv_writer *w, const struct vsir_resource *resource)
{
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    struct spirv_module *m = &w->m;
    const uint32_t texel = spirv_texel_type(w, resource, vsir_data_scalar(resource->data_type));
    const uint32_t format = is_uav(resource) ? storage_format(w, resource) : SpvImageFormatUnknown;
    const uint32_t dimension = image_dimension(m, resource), usage = is_uav(resource) ? 2 : 1;
    const uint64_t key = (uint64_t)texel << 32 | format << 16 | dimension << 8 | usage << 2
            | (uint32_t)shape->arrayed << 1 | shape->multisampled;
    uint32_t *slot = hash_table_slot(m->arena, &m->interned, SpvOpTypeImage, key);

    if (!*slot)
        *slot = spirv_new_type(
                m, SpvOpTypeImage, WORDS(texel, dimension, 0, shape->arrayed, shape->multisampled, usage, format));
    if (resource->data_type >= VSIR_DATA_UINT64)
    {
        spirv_need_extension(m, SPIRV_IMAGE_INT64, "64-bit typed resources");
        spirv_need_capability(m, SpvCapabilityInt64ImageEXT);
    }
    return *slot;
}

static uint32_t strided_array(struct spirv_module *m, vsir_type element, uint32_t length)
{
    const uint32_t element_id = spirv_type(m, element);
    const uint32_t array = length ? spirv_new_type(m, SpvOpTypeArray, WORDS(element_id, spirv_u32(m, length)))
                                  : spirv_new_type(m, SpvOpTypeRuntimeArray, WORDS(element_id));

    spirv_decorate(
            m, WORDS(array, SpvDecorationArrayStride, vsir_type_bits(element) / 8 * vsir_type_components(element)));
    return array;
}

/* A block that holds one array. A length of 0 makes it a storage buffer. */
static uint32_t block_type(struct spirv_module *m, vsir_type element, uint32_t length, bool is_old_storage)
{
    const uint32_t tag = length ? TYPE_CBUFFER : TYPE_STORAGE_BUFFER;
    const uint64_t key = (uint64_t)length << 16 | (uint32_t)is_old_storage << 8 | element;
    uint32_t block = hash_table_get(&m->interned, tag, key);

    if (block)
        return block;
    block = spirv_new_type(m, SpvOpTypeStruct, WORDS(strided_array(m, element, length)));
    spirv_decorate(m, WORDS(block, is_old_storage ? SpvDecorationBufferBlock : SpvDecorationBlock));
    spirv_append(m, &m->decorations, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, 0));
    return *hash_table_slot(m->arena, &m->interned, tag, key) = block;
}

static void choose_type(
        struct spirv_writer *w, const struct vsir_resource *resource, enum spirv_view view, struct spirv_descriptor *d)
{
    static const struct vsir_resource counter = {.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
            .kind = VSIR_RESOURCE_RAW_BUFFER,
            .data_type = VSIR_DATA_UINT};
    struct spirv_module *m = &w->m;
    struct vsir_resource seen_as;
    uint32_t rows;

    if (view == SPIRV_VIEW_COUNTER && m->target.is_opengl)
    {
        spirv_need_capability(m, SpvCapabilityAtomicStorage);
        d->storage = SpvStorageClassAtomicCounter;
        d->type = spirv_type(m, VSIR_U32);
        return;
    }

    d->storage = SpvStorageClassUniformConstant;
    switch (d->kind)
    {
        case VKD3D_SHADER_EXT_HEAP_SAMPLER:
            d->type = spirv_shared_type(m, SpvOpTypeSampler, NULL, 0);
            break;
        case VKD3D_SHADER_EXT_HEAP_ACCELERATION_STRUCTURE:
            d->type = spirv_shared_type(m, SpvOpTypeAccelerationStructureKHR, NULL, 0);
            break;
        case VKD3D_SHADER_EXT_HEAP_UNIFORM_BUFFER:
            rows = resource->size / 16 + (resource->size % 16 != 0);
            d->storage = SpvStorageClassUniform;
            d->type = block_type(
                    m, VSIR_VECTOR(VSIR_F32, 4), rows && rows < MAX_CBUFFER_ROWS ? rows : MAX_CBUFFER_ROWS, false);
            break;
        case VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER:
            d->storage = m->version < SPIRV_VERSION(3) ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
            d->type = block_type(
                    m, view == SPIRV_VIEW_WIDE ? VSIR_U64 : VSIR_U32, 0, d->storage == SpvStorageClassUniform);
            break;
        default:
            seen_as = view == SPIRV_VIEW_COUNTER ? counter : *resource;
            if (view == SPIRV_VIEW_BITS)
                seen_as.data_type = VSIR_DATA_UINT;
            d->type = image_type(w, &seen_as);
            break;
    }
}

static uint32_t bind_variable(
        struct spirv_module *m, SpvStorageClass storage, uint32_t type, uint32_t set, uint32_t binding)
{
    const uint32_t variable = spirv_variable(m, storage, type, 0);

    spirv_decorate(m, WORDS(variable, SpvDecorationDescriptorSet, set));
    spirv_decorate(m, WORDS(variable, SpvDecorationBinding, binding));
    return variable;
}

static void decorate_access(
        struct spirv_module *m, const struct vsir_resource *resource, const struct spirv_descriptor *d)
{
    const bool is_block = d->kind == VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER;

    if (is_block && !(resource->flags & VSIR_RESOURCE_WRITTEN))
        spirv_decorate(m, WORDS(d->variable, SpvDecorationNonWritable));
    if (!is_uav(resource))
        return;
    if (!(resource->flags & VSIR_RESOURCE_READ))
        spirv_decorate(m, WORDS(d->variable, SpvDecorationNonReadable));
    if (resource->flags & (VSIR_RESOURCE_COHERENT | VSIR_RESOURCE_RASTERISER_ORDERED))
        spirv_decorate(m, WORDS(d->variable, SpvDecorationCoherent));
    if (is_block && (resource->flags & VSIR_RESOURCE_ATOMIC64))
        spirv_decorate(m, WORDS(d->variable, SpvDecorationAliased));
}

static void declare_descriptor(struct spirv_writer *w, uint32_t index, enum spirv_view view)
{
    const struct vsir_resource *resource = &w->program->resources.items[index];
    struct spirv_descriptor *d = &w->descriptors->views[index][view];
    const struct spirv_binder *binder = &w->descriptors->binder;
    struct spirv_module *m = &w->m;
    uint32_t type;

    d->kind = descriptor_kind(w, resource, view);
    if (view == SPIRV_VIEW_WIDE && d->kind != VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER)
        fail_unsupported(m->context, SPIRV_ERROR_FEATURE_OFF,
                "The shader uses 64-bit atomics on a raw or structured buffer, so such buffers must be storage "
                "buffers.");
    d->binding = view == SPIRV_VIEW_COUNTER ? spirv_find_counter_binding(binder, index)
                                            : spirv_find_binding(binder, index, d->kind);
    choose_type(w, resource, view, d);

    type = d->type;
    if (d->binding.length == VSIR_UNBOUNDED
            || (d->binding.length && !binder->default_bindings
                    && spirv_target_allows(&m->target, SPIRV_DESCRIPTOR_INDEXING)))
    {
        spirv_need_extension(m, SPIRV_DESCRIPTOR_INDEXING, "an unbounded array of descriptors");
        spirv_need_capability(m, SpvCapabilityRuntimeDescriptorArrayEXT);
        type = spirv_shared_type(m, SpvOpTypeRuntimeArray, WORDS(type));
    }
    else if (d->binding.length)
    {
        type = spirv_array_type(m, type, d->binding.length);
    }
    d->variable = bind_variable(m, d->storage, type, d->binding.set, d->binding.binding);
    if (view != SPIRV_VIEW_COUNTER)
        decorate_access(m, resource, d);
    else if (m->target.is_opengl)
        spirv_decorate(m, WORDS(d->variable, SpvDecorationOffset, d->binding.byte_offset));
}

const struct spirv_descriptor *spirv_descriptor(struct spirv_writer *w, vsir_id handle, enum spirv_view view)
{
    const uint32_t index = vsir_get(w->program, handle)->literal;

    if (UNLIKELY(!w->descriptors->views[index][view].variable))
        declare_descriptor(w, index, view);
    return &w->descriptors->views[index][view];
}

static bool is_non_uniform(const struct spirv_writer *w, vsir_id handle)
{
    const struct vsir_instruction *instruction = vsir_get(w->program, handle);

    return (instruction->flags & VSIR_FLAG_NON_UNIFORM) && !vsir_is_constant(w->program, instruction->operands[0])
            && vsir_resource_of(w->program, handle)->count != 1;
}

uint32_t spirv_mark_non_uniform(struct spirv_writer *w, vsir_id handle, uint32_t id)
{
    if (is_non_uniform(w, handle) && !hash_table_get(&w->m.interned, MARKED_NON_UNIFORM, id))
    {
        *hash_table_slot(w->m.arena, &w->m.interned, MARKED_NON_UNIFORM, id) = 1;
        spirv_need_extension(&w->m, SPIRV_DESCRIPTOR_INDEXING, "NonUniformResourceIndex");
        spirv_need_capability(&w->m, SpvCapabilityShaderNonUniformEXT);
        spirv_decorate(&w->m, WORDS(id, SpvDecorationNonUniformEXT));
    }
    return id;
}

static void allow_dynamic_index(struct spirv_writer *w, vsir_id handle, enum vkd3d_shader_ext_heap kind)
{
    /* For a uniform index, and for a non-uniform one. */
    static const uint16_t capabilities[][2] = {
            [VKD3D_SHADER_EXT_HEAP_SAMPLER] = {SpvCapabilitySampledImageArrayDynamicIndexing,
                    SpvCapabilitySampledImageArrayNonUniformIndexingEXT},
            [VKD3D_SHADER_EXT_HEAP_SAMPLED_IMAGE] = {SpvCapabilitySampledImageArrayDynamicIndexing,
                    SpvCapabilitySampledImageArrayNonUniformIndexingEXT},
            [VKD3D_SHADER_EXT_HEAP_STORAGE_IMAGE] = {SpvCapabilityStorageImageArrayDynamicIndexing,
                    SpvCapabilityStorageImageArrayNonUniformIndexingEXT},
            [VKD3D_SHADER_EXT_HEAP_UNIFORM_TEXEL_BUFFER] = {SpvCapabilityUniformTexelBufferArrayDynamicIndexingEXT,
                    SpvCapabilityUniformTexelBufferArrayNonUniformIndexingEXT},
            [VKD3D_SHADER_EXT_HEAP_STORAGE_TEXEL_BUFFER] = {SpvCapabilityStorageTexelBufferArrayDynamicIndexingEXT,
                    SpvCapabilityStorageTexelBufferArrayNonUniformIndexingEXT},
            [VKD3D_SHADER_EXT_HEAP_UNIFORM_BUFFER] = {SpvCapabilityUniformBufferArrayDynamicIndexing,
                    SpvCapabilityUniformBufferArrayNonUniformIndexingEXT},
            [VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER] = {SpvCapabilityStorageBufferArrayDynamicIndexing,
                    SpvCapabilityStorageBufferArrayNonUniformIndexingEXT},
    };
    uint32_t capability;

    if (kind >= ARRAY_SIZE(capabilities))
        return;
    capability = capabilities[kind][is_non_uniform(w, handle)];
    if (capability >= SpvCapabilityShaderNonUniformEXT)
        spirv_need_extension(&w->m, SPIRV_DESCRIPTOR_INDEXING, "this kind of dynamic descriptor indexing");
    spirv_need_capability(&w->m, capability);
}

static uint32_t array_index(struct spirv_writer *w, vsir_id handle, const struct spirv_descriptor *d)
{
    const struct vsir_resource *resource = vsir_resource_of(w->program, handle);
    const vsir_id register_id = vsir_get(w->program, handle)->operands[0];
    const struct vsir_instruction *number = vsir_get(w->program, register_id);
    const uint32_t pushed = d->binding.dynamic_offset_index;
    const bool is_constant = number->op == VSIR_OP_CONSTANT || resource->count == 1;
    struct spirv_module *m = &w->m;
    uint32_t index, offset = d->binding.index_offset;

    if (is_constant)
    {
        index = spirv_u32(m, (resource->count == 1 ? resource->first_register : (uint32_t)number->bits) + offset);
    }
    else
    {
        index = spirv_value(w, register_id);
        if (offset)
            index = spirv_op(m, SpvOpIAdd, VSIR_U32, WORDS(index, spirv_u32(m, offset)));
    }

    if (pushed != SPIRV_NO_DYNAMIC_OFFSET)
    {
        if (pushed >= w->descriptors->table_offsets.length)
            context_fail(m->context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_BINDING,
                    "Dynamic offset %" PRIu32 " is beyond the descriptor table count.", pushed);
        offset = spirv_load_pushed_word(w, &w->descriptors->table_offsets, spirv_u32(m, pushed));
        index = spirv_op(m, SpvOpIAdd, VSIR_U32, WORDS(index, offset));
    }
    if (!is_constant || pushed != SPIRV_NO_DYNAMIC_OFFSET)
        allow_dynamic_index(w, handle, d->kind);
    return index;
}

uint32_t spirv_descriptor_access(struct spirv_writer *w, vsir_id handle, enum spirv_view view, uint32_t pointee,
        const uint32_t *indices, uint32_t count)
{
    const struct spirv_descriptor *d = spirv_descriptor(w, handle, view);
    uint32_t operands[5] = {d->variable}, length = 1, pointer;

    /* A handle stays within its block, so the index that its first use works out serves the rest. */
    if (d->binding.length && view == SPIRV_VIEW_PLAIN && !w->ids[handle])
        w->ids[handle] = array_index(w, handle, d);
    if (d->binding.length)
        operands[length++] = view == SPIRV_VIEW_PLAIN ? w->ids[handle] : array_index(w, handle, d);
    for (uint32_t i = 0; i < count; ++i)
        operands[length++] = indices[i];
    pointer = spirv_access(&w->m, d->storage, count ? pointee : d->type, operands, length);
    return d->binding.length ? spirv_mark_non_uniform(w, handle, pointer) : pointer;
}

/* In Vulkan a texel buffer's descriptor never does; in OpenGL every texture unit has one. */
static bool can_hold_sampler(const struct spirv_writer *w, const struct vsir_resource *resource)
{
    return vsir_resource_is_texture(resource) || w->m.target.is_opengl;
}

/* Returns 0 if the caller pairs no sampler with the image. */
static uint32_t load_combined(struct spirv_writer *w, vsir_id image, vsir_id sampler)
{
    const struct vsir_resource *resource = vsir_resource_of(w->program, image);
    const struct vkd3d_shader_combined_resource_sampler *pair;
    struct spirv_module *m = &w->m;
    uint32_t type, variable;
    uint64_t key;

    if (!w->descriptors->has_combined_samplers || is_storage_buffer(w, resource, SPIRV_VIEW_PLAIN)
            || resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE
            || !(pair = spirv_find_combined_sampler(
                         &w->descriptors->binder, resource, sampler ? vsir_resource_of(w->program, sampler) : NULL)))
        return 0;

    type = image_type(w, resource);
    if (can_hold_sampler(w, resource))
        type = spirv_shared_type(m, SpvOpTypeSampledImage, WORDS(type));
    key = (uint64_t)(pair - m->target.bindings->combined_samplers) << 32 | type;
    if (!(variable = hash_table_get(&m->interned, COMBINED_VARIABLE, key)))
    {
        variable = bind_variable(m, SpvStorageClassUniformConstant, type, pair->binding.set, pair->binding.binding);
        *hash_table_slot(m->arena, &m->interned, COMBINED_VARIABLE, key) = variable;
    }
    return spirv_typed_op(m, SpvOpLoad, type, WORDS(variable));
}

uint32_t spirv_load_descriptor(struct spirv_writer *w, vsir_id handle)
{
    const struct vsir_resource *resource = vsir_resource_of(w->program, handle);
    uint32_t loaded = w->second_ids[handle];

    if (loaded)
        return loaded;
    if (!(loaded = load_combined(w, handle, 0)))
    {
        loaded = spirv_descriptor_access(w, handle, SPIRV_VIEW_PLAIN, 0, NULL, 0);
        loaded = spirv_typed_op(&w->m, SpvOpLoad, spirv_descriptor(w, handle, SPIRV_VIEW_PLAIN)->type, WORDS(loaded));
        spirv_mark_non_uniform(w, handle, loaded);
    }
    else if (can_hold_sampler(w, resource))
    {
        loaded = spirv_typed_op(&w->m, SpvOpImage, image_type(w, resource), WORDS(loaded));
    }
    return w->second_ids[handle] = loaded;
}

uint32_t spirv_load_sampled_image(struct spirv_writer *w, vsir_id image, vsir_id sampler)
{
    uint32_t result = load_combined(w, image, sampler), parts[2], type;

    if (result)
        return result;
    parts[0] = spirv_load_descriptor(w, image);
    parts[1] = spirv_load_descriptor(w, sampler);
    type = spirv_shared_type(&w->m, SpvOpTypeSampledImage, WORDS(spirv_descriptor(w, image, SPIRV_VIEW_PLAIN)->type));
    result = spirv_pure_op(&w->m, SpvOpSampledImage, type, parts, 2);
    return spirv_mark_non_uniform(w, is_non_uniform(w, image) ? image : sampler, result);
}

uint32_t spirv_load_pushed_word(struct spirv_writer *w, const struct spirv_push_member *array, uint32_t index)
{
    struct spirv_module *m = &w->m;
    const uint32_t word = spirv_type(m, VSIR_U32), member = spirv_u32(m, array->member);

    return spirv_op(m, SpvOpLoad, VSIR_U32,
            WORDS(spirv_access(
                    m, SpvStorageClassPushConstant, word, WORDS(w->descriptors->push_block, member, index))));
}

struct push_layout
{
    spirv_words types, offsets, ends;
};

static struct spirv_push_member add_push_member(
        struct spirv_module *m, struct push_layout *layout, uint32_t offset, uint32_t length)
{
    const uint64_t end = offset + 4ull * length;
    bool fits = offset % 4 == 0 && end <= UINT16_MAX;

    for (uint32_t i = 0; i < layout->types.count; ++i)
        fits &= end <= layout->offsets.items[i] || offset >= layout->ends.items[i];
    if (!fits)
        context_fail(m->context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_BINDING,
                "The push constants at offset %" PRIu32 " are misaligned, too large, or overlap others.", offset);
    *VECTOR_PUSH(m->arena, &layout->offsets) = offset;
    *VECTOR_PUSH(m->arena, &layout->ends) = (uint32_t)end;
    *VECTOR_PUSH(m->arena, &layout->types) = strided_array(m, VSIR_U32, length);
    return (struct spirv_push_member){layout->types.count - 1, length};
}

/* The members are arrays of words rather than of vectors, since root constants come in any number. */
static void declare_push_constants(struct spirv_writer *w)
{
    const struct vkd3d_shader_descriptor_offset_info *offsets = w->m.target.offsets;
    struct spirv_descriptors *descriptors = w->descriptors;
    struct push_layout layout = {0};
    struct spirv_module *m = &w->m;
    uint32_t block;

    for (uint32_t i = 0; i < w->program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &w->program->resources.items[i];
        const struct vkd3d_shader_push_constant_buffer *entry =
                spirv_find_push_constants(&descriptors->binder, resource);

        if (entry && entry->size >= 4 && (resource->flags & VSIR_RESOURCE_USED))
            descriptors->pushed[i] = add_push_member(m, &layout, entry->offset, entry->size / 4);
    }
    if (offsets && offsets->descriptor_table_count)
        descriptors->table_offsets =
                add_push_member(m, &layout, offsets->descriptor_table_offset, offsets->descriptor_table_count);
    if (!layout.types.count)
        return;

    block = spirv_new_type(m, SpvOpTypeStruct, layout.types.items, layout.types.count);
    spirv_decorate(m, WORDS(block, SpvDecorationBlock));
    for (uint32_t i = 0; i < layout.types.count; ++i)
        spirv_append(
                m, &m->decorations, SpvOpMemberDecorate, WORDS(block, i, SpvDecorationOffset, layout.offsets.items[i]));
    descriptors->push_block = spirv_variable(m, SpvStorageClassPushConstant, block, 0);
}

void spirv_prepare_descriptors(struct spirv_writer *w)
{
    const struct vkd3d_shader_interface_info *info = w->m.target.bindings;
    struct spirv_descriptors *descriptors = ARENA_NEW(w->m.arena, struct spirv_descriptors, 1);
    const uint32_t count = w->program->resources.count;

    w->descriptors = descriptors;
    spirv_binder_init(&descriptors->binder, w->program, &w->m.target);
    descriptors->views = arena_calloc(w->m.arena, count, sizeof(*descriptors->views));
    descriptors->pushed = ARENA_NEW(w->m.arena, struct spirv_push_member, count);
    descriptors->has_combined_samplers = info && info->combined_sampler_count;
    if (info)
        declare_push_constants(w);
}
