#include "spirv/descriptors.h"

static void choose_block_type(struct spirv_module *m, const struct vsir_resource *resource, struct spirv_descriptor *d)
{
    const uint32_t element_size = vsir_type_bytes(resource->element);
    uint32_t length = 0, flags = 0;

    d->storage = SpvStorageClassUniform;
    if (resource->descriptor == VSIR_DESCRIPTOR_UNIFORM_BUFFER)
        length = (resource->size + element_size - 1) / element_size;
    else if (m->version < SPIRV_VERSION(3))
        flags = SPIRV_BLOCK_OLD_STORAGE;
    else
        d->storage = SpvStorageClassStorageBuffer;
    if (resource->flags & VSIR_RESOURCE_LONE_ELEMENT)
        flags |= SPIRV_BLOCK_LONE;
    d->type = spirv_block_type(m, resource->element, length, resource->byte_offset, flags);
    d->member = spirv_u32(m, 0);
}

static void choose_type(struct spirv_module *m, const struct vsir_resource *resource, struct spirv_descriptor *d)
{
    d->storage = SpvStorageClassUniformConstant;
    switch (resource->descriptor)
    {
        case VSIR_DESCRIPTOR_SAMPLER:
            d->type = spirv_shared_type(m, SpvOpTypeSampler, NULL, 0);
            break;
        case VSIR_DESCRIPTOR_ACCELERATION_STRUCTURE:
            d->type = spirv_shared_type(m, SpvOpTypeAccelerationStructureKHR, NULL, 0);
            break;
        case VSIR_DESCRIPTOR_UNIFORM_BUFFER:
        case VSIR_DESCRIPTOR_STORAGE_BUFFER:
            choose_block_type(m, resource, d);
            break;
        case VSIR_DESCRIPTOR_ATOMIC_COUNTER:
            spirv_need_capability(m, SpvCapabilityAtomicStorage);
            d->storage = SpvStorageClassAtomicCounter;
            d->type = spirv_type(m, VSIR_U32);
            break;
        case VSIR_DESCRIPTOR_COMBINED_IMAGE:
            d->type = spirv_shared_type(m, SpvOpTypeSampledImage, WORDS(spirv_image_type(m, resource)));
            break;
        default:
            d->type = spirv_image_type(m, resource);
            break;
    }
}

static void decorate_access(struct spirv_module *m, const struct vsir_resource *resource, uint32_t variable)
{
    const bool is_block = resource->descriptor == VSIR_DESCRIPTOR_STORAGE_BUFFER;

    if (resource->descriptor == VSIR_DESCRIPTOR_ATOMIC_COUNTER)
    {
        spirv_decorate(m, WORDS(variable, SpvDecorationOffset, resource->byte_offset));
        return;
    }
    /* Mesa takes memory that is not writable to be constant, even if it is aliased. */
    if (is_block && !(resource->flags & (VSIR_RESOURCE_WRITTEN | VSIR_RESOURCE_ATOMIC | VSIR_RESOURCE_ALIASED)))
        spirv_decorate(m, WORDS(variable, SpvDecorationNonWritable));
    if (!vsir_resource_is_uav(resource))
        return;
    if (!(resource->flags & (VSIR_RESOURCE_READ | VSIR_RESOURCE_ATOMIC)))
        spirv_decorate(m, WORDS(variable, SpvDecorationNonReadable));
    if (resource->flags & (VSIR_RESOURCE_COHERENT | VSIR_RESOURCE_RASTERISER_ORDERED))
        spirv_decorate(m, WORDS(variable, SpvDecorationCoherent));
    if (resource->flags & VSIR_RESOURCE_ALIASED)
        spirv_decorate(m, WORDS(variable, SpvDecorationAliased));
}

static void declare_descriptor(struct spirv_module *m, const struct vsir_resource *resource, struct spirv_descriptor *d)
{
    uint32_t type;

    ASSERT(resource->descriptor != VSIR_DESCRIPTOR_NONE && resource->descriptor != VSIR_DESCRIPTOR_ADDRESS);
    choose_type(m, resource, d);
    type = d->type;
    if (resource->array_length == VSIR_UNBOUNDED)
    {
        spirv_need_extension(m, TARGET_DESCRIPTOR_INDEXING, "an unbounded array of descriptors");
        spirv_need_capability(m, SpvCapabilityRuntimeDescriptorArrayEXT);
        type = spirv_shared_type(m, SpvOpTypeRuntimeArray, WORDS(type));
    }
    else if (resource->array_length)
    {
        type = spirv_array_type(m, type, resource->array_length);
    }
    d->variable = spirv_variable(m, d->storage, type, 0);
    spirv_decorate(m, WORDS(d->variable, SpvDecorationDescriptorSet, resource->set));
    spirv_decorate(m, WORDS(d->variable, SpvDecorationBinding, resource->binding));
    decorate_access(m, resource, d->variable);
}

/* An entry point has one block of push constants, and one shader record. Each resource there is a member. */
static void declare_shared_block(struct spirv_writer *w, enum vsir_descriptor kind, SpvStorageClass storage)
{
    const struct vsir_resource *resources = w->program->resources.items;
    spirv_words members = {0}, types = {0};
    struct spirv_module *m = &w->m;
    uint32_t block, variable;

    for (uint32_t i = 0; i < w->program->resources.count; ++i)
    {
        if (resources[i].descriptor != kind)
            continue;
        *VECTOR_PUSH(m->arena, &members) = i;
        *VECTOR_PUSH(m->arena, &types) = spirv_strided_array(m, resources[i].element, resources[i].size / 4);
    }
    block = spirv_new_type(m, SpvOpTypeStruct, types.items, types.count);
    spirv_decorate(m, WORDS(block, SpvDecorationBlock));
    variable = spirv_variable(m, storage, block, 0);
    for (uint32_t i = 0; i < members.count; ++i)
    {
        spirv_append(m, &m->decorations, SpvOpMemberDecorate,
                WORDS(block, i, SpvDecorationOffset, resources[members.items[i]].byte_offset));
        w->descriptors[members.items[i]] = (struct spirv_descriptor){variable, block, storage, spirv_u32(m, i)};
    }
}

static NEVER_INLINE void declare_resource(struct spirv_writer *w, uint32_t index)
{
    const struct vsir_resource *resource = &w->program->resources.items[index];

    if (resource->descriptor == VSIR_DESCRIPTOR_PUSH_CONSTANTS)
        declare_shared_block(w, resource->descriptor, SpvStorageClassPushConstant);
    else if (resource->descriptor == VSIR_DESCRIPTOR_SHADER_RECORD)
        declare_shared_block(w, resource->descriptor, SpvStorageClassShaderRecordBufferKHR);
    else
        declare_descriptor(&w->m, resource, &w->descriptors[index]);
}

static ALWAYS_INLINE const struct spirv_descriptor *descriptor_of(struct spirv_writer *w, vsir_id handle)
{
    const uint32_t index = vsir_get(w->program, handle)->literal;

    if (UNLIKELY(!w->descriptors[index].variable))
        declare_resource(w, index);
    return &w->descriptors[index];
}

static bool is_non_uniform(const struct spirv_writer *w, vsir_id handle)
{
    const struct vsir_instruction *instruction = vsir_get(w->program, handle);

    return (instruction->flags & VSIR_FLAG_NON_UNIFORM) && !vsir_is_constant(w->program, instruction->operands[0])
            && vsir_resource_of(w->program, handle)->array_length;
}

uint32_t spirv_mark_non_uniform(struct spirv_writer *w, vsir_id handle, uint32_t id)
{
    if (is_non_uniform(w, handle) && !hash_table_get(&w->m.interned, SPIRV_MARKED_NON_UNIFORM, id))
    {
        *hash_table_slot(w->m.arena, &w->m.interned, SPIRV_MARKED_NON_UNIFORM, id) = 1;
        spirv_need_extension(&w->m, TARGET_DESCRIPTOR_INDEXING, "NonUniformResourceIndex");
        spirv_need_capability(&w->m, SpvCapabilityShaderNonUniformEXT);
        spirv_decorate(&w->m, WORDS(id, SpvDecorationNonUniformEXT));
    }
    return id;
}

static void allow_dynamic_index(struct spirv_writer *w, vsir_id handle)
{
    /* For a uniform index, and for a non-uniform one. */
    static const uint16_t capabilities[VSIR_DESCRIPTOR_COUNT][2] = {
            [VSIR_DESCRIPTOR_SAMPLER] = {SpvCapabilitySampledImageArrayDynamicIndexing,
                    SpvCapabilitySampledImageArrayNonUniformIndexingEXT},
            [VSIR_DESCRIPTOR_SAMPLED_IMAGE] = {SpvCapabilitySampledImageArrayDynamicIndexing,
                    SpvCapabilitySampledImageArrayNonUniformIndexingEXT},
            [VSIR_DESCRIPTOR_STORAGE_IMAGE] = {SpvCapabilityStorageImageArrayDynamicIndexing,
                    SpvCapabilityStorageImageArrayNonUniformIndexingEXT},
            [VSIR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = {SpvCapabilityUniformTexelBufferArrayDynamicIndexingEXT,
                    SpvCapabilityUniformTexelBufferArrayNonUniformIndexingEXT},
            [VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = {SpvCapabilityStorageTexelBufferArrayDynamicIndexingEXT,
                    SpvCapabilityStorageTexelBufferArrayNonUniformIndexingEXT},
            [VSIR_DESCRIPTOR_UNIFORM_BUFFER] = {SpvCapabilityUniformBufferArrayDynamicIndexing,
                    SpvCapabilityUniformBufferArrayNonUniformIndexingEXT},
            [VSIR_DESCRIPTOR_STORAGE_BUFFER] = {SpvCapabilityStorageBufferArrayDynamicIndexing,
                    SpvCapabilityStorageBufferArrayNonUniformIndexingEXT},
    };
    const uint32_t capability =
            capabilities[vsir_resource_of(w->program, handle)->descriptor][is_non_uniform(w, handle)];

    if (capability >= SpvCapabilityShaderNonUniformEXT)
        spirv_need_extension(&w->m, TARGET_DESCRIPTOR_INDEXING, "this kind of dynamic descriptor indexing");
    if (capability)
        spirv_need_capability(&w->m, capability);
}

/* "indices" lead on from the descriptor to a part of its block. */
static uint32_t access_descriptor(
        struct spirv_writer *w, vsir_id handle, uint32_t pointee, const uint32_t *indices, uint32_t count)
{
    const struct spirv_descriptor *d = descriptor_of(w, handle);
    const vsir_id index = vsir_get(w->program, handle)->operands[0];
    uint32_t operands[4] = {d->variable}, length = 1;

    if (vsir_resource_of(w->program, handle)->array_length)
    {
        if (!vsir_is_constant(w->program, index))
            allow_dynamic_index(w, handle);
        operands[length++] = spirv_value(w, index);
    }
    for (uint32_t i = 0; i < count; ++i)
        operands[length++] = indices[i];
    return spirv_mark_non_uniform(w, handle, spirv_access(&w->m, d->storage, pointee, operands, length));
}

uint32_t spirv_descriptor_pointer(struct spirv_writer *w, vsir_id handle)
{
    return access_descriptor(w, handle, descriptor_of(w, handle)->type, NULL, 0);
}

uint32_t spirv_element_pointer(struct spirv_writer *w, vsir_id handle, vsir_id index)
{
    const struct vsir_resource *block = vsir_resource_of(w->program, handle);
    uint32_t indices[2] = {descriptor_of(w, handle)->member}, count = 1;

    if (!(block->flags & VSIR_RESOURCE_LONE_ELEMENT))
        indices[count++] = spirv_value(w, index);
    return access_descriptor(w, handle, spirv_type(&w->m, block->element), indices, count);
}

static uint32_t load_whole(struct spirv_writer *w, vsir_id handle)
{
    const uint32_t pointer = spirv_descriptor_pointer(w, handle);

    return spirv_mark_non_uniform(
            w, handle, spirv_typed_op(&w->m, SpvOpLoad, descriptor_of(w, handle)->type, WORDS(pointer)));
}

static uint32_t structure_at_address(struct spirv_writer *w, vsir_id address)
{
    const uint32_t type = spirv_shared_type(&w->m, SpvOpTypeAccelerationStructureKHR, NULL, 0);

    return spirv_typed_op(&w->m, SpvOpConvertUToAccelerationStructureKHR, type, WORDS(spirv_value(w, address)));
}

uint32_t spirv_load_descriptor(struct spirv_writer *w, vsir_id handle)
{
    const struct vsir_resource *resource = vsir_resource_of(w->program, handle);
    uint32_t loaded = w->ids[handle];

    if (loaded)
        return loaded;
    if (resource->descriptor == VSIR_DESCRIPTOR_ADDRESS)
        loaded = structure_at_address(w, vsir_get(w->program, handle)->operands[0]);
    else
        loaded = load_whole(w, handle);
    if (resource->descriptor == VSIR_DESCRIPTOR_COMBINED_IMAGE)
        loaded = spirv_typed_op(&w->m, SpvOpImage, spirv_image_type(&w->m, resource), WORDS(loaded));
    return w->ids[handle] = loaded;
}

uint32_t spirv_load_sampled_image(struct spirv_writer *w, vsir_id image, vsir_id sampler)
{
    uint32_t parts[2], type, result;

    if (vsir_resource_of(w->program, image)->descriptor == VSIR_DESCRIPTOR_COMBINED_IMAGE)
        return load_whole(w, image);
    parts[0] = spirv_load_descriptor(w, image);
    parts[1] = spirv_load_descriptor(w, sampler);
    type = spirv_shared_type(&w->m, SpvOpTypeSampledImage, WORDS(descriptor_of(w, image)->type));
    result = spirv_pure_op(&w->m, SpvOpSampledImage, type, parts, 2);
    return spirv_mark_non_uniform(w, is_non_uniform(w, image) ? image : sampler, result);
}
