/* The types of images and blocks. */
#include "spirv/descriptors.h"

uint32_t spirv_texel_type(struct spirv_module *m, const struct vsir_resource *resource, vsir_type type)
{
    if (resource->data_type == VSIR_DATA_INT || resource->data_type == VSIR_DATA_INT64)
        return spirv_signed_type(m, type);
    return spirv_type(m, type);
}

static SpvImageFormat storage_format(struct spirv_module *m, const struct vsir_resource *resource)
{
    static const uint8_t formats[] = {[VSIR_DATA_FLOAT] = SpvImageFormatR32f,
            [VSIR_DATA_UINT] = SpvImageFormatR32ui,
            [VSIR_DATA_INT] = SpvImageFormatR32i,
            [VSIR_DATA_UNORM] = SpvImageFormatR32f,
            [VSIR_DATA_SNORM] = SpvImageFormatR32f,
            [VSIR_DATA_UINT64] = SpvImageFormatR64ui,
            [VSIR_DATA_INT64] = SpvImageFormatR64i};

    if (resource->flags & VSIR_RESOURCE_HAS_FORMAT)
        return formats[resource->data_type];
    if (resource->flags & VSIR_RESOURCE_READ)
        spirv_need_capability(m, SpvCapabilityStorageImageReadWithoutFormat);
    if (resource->flags & VSIR_RESOURCE_WRITTEN)
        spirv_need_capability(m, SpvCapabilityStorageImageWriteWithoutFormat);
    return SpvImageFormatUnknown;
}

static SpvDim image_dimension(struct spirv_module *m, const struct vsir_resource *resource)
{
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    const bool storage = spirv_is_storage_image(resource);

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

uint32_t spirv_image_type(struct spirv_module *m, const struct vsir_resource *resource)
{
    const struct vsir_resource_shape *shape = &vsir_resource_shapes[resource->kind];
    const uint32_t texel = spirv_texel_type(m, resource, vsir_data_scalar(resource->data_type));
    const uint32_t format = spirv_is_storage_image(resource) ? storage_format(m, resource) : SpvImageFormatUnknown;
    const uint32_t dimension = image_dimension(m, resource), usage = spirv_is_storage_image(resource) ? 2 : 1;
    const uint64_t key = (uint64_t)texel << 32 | format << 16 | dimension << 8 | usage << 2
            | (uint32_t)shape->arrayed << 1 | shape->multisampled;
    uint32_t *slot = hash_table_slot(m->arena, &m->interned, SpvOpTypeImage, key);

    if (!*slot)
        *slot = spirv_new_type(
                m, SpvOpTypeImage, WORDS(texel, dimension, 0, shape->arrayed, shape->multisampled, usage, format));
    if (resource->data_type >= VSIR_DATA_UINT64)
    {
        spirv_need_extension(m, TARGET_IMAGE_INT64, "64-bit typed resources");
        spirv_need_capability(m, SpvCapabilityInt64ImageEXT);
    }
    return *slot;
}

uint32_t spirv_strided_array(struct spirv_module *m, vsir_type element, uint32_t length)
{
    const uint32_t element_id = spirv_type(m, element);
    const uint32_t array = length ? spirv_new_type(m, SpvOpTypeArray, WORDS(element_id, spirv_u32(m, length)))
                                  : spirv_new_type(m, SpvOpTypeRuntimeArray, WORDS(element_id));

    spirv_decorate(m, WORDS(array, SpvDecorationArrayStride, vsir_type_bytes(element)));
    return array;
}

uint32_t spirv_block_type(struct spirv_module *m, vsir_type element, uint32_t length, uint32_t offset, uint32_t flags)
{
    const uint64_t key = (uint64_t)offset << 32 | length << 16 | flags << 8 | element;
    uint32_t block = hash_table_get(&m->interned, SPIRV_BLOCK_TYPE, key);

    ASSERT(length <= UINT16_MAX);
    if (block)
        return block;
    if (vsir_type_bits(element) == 16)
    {
        spirv_need_extension(m, TARGET_16_BIT_STORAGE, "16-bit values in a buffer");
        spirv_need_capability(m, SpvCapabilityStorageBuffer16BitAccess);
    }
    block = flags & SPIRV_BLOCK_LONE ? spirv_type(m, element) : spirv_strided_array(m, element, length);
    block = spirv_new_type(m, SpvOpTypeStruct, WORDS(block));
    spirv_decorate(m, WORDS(block, flags & SPIRV_BLOCK_OLD_STORAGE ? SpvDecorationBufferBlock : SpvDecorationBlock));
    spirv_append(m, &m->decorations, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, offset));
    if (flags & SPIRV_BLOCK_READ_ONLY)
        spirv_append(m, &m->decorations, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationNonWritable));
    if (flags & SPIRV_BLOCK_COHERENT)
        spirv_append(m, &m->decorations, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationCoherent));
    return *hash_table_slot(m->arena, &m->interned, SPIRV_BLOCK_TYPE, key) = block;
}
