/* The variables behind resources. Each is declared when it is first used. */
#ifndef VKD3D_SPIRV_DESCRIPTORS_H
#define VKD3D_SPIRV_DESCRIPTORS_H

#include "spirv/writer.h"

struct spirv_descriptor
{
    uint32_t variable;
    /* The type of one descriptor. */
    uint32_t type;
    SpvStorageClass storage;
    /* For a block: the constant that names the resource's member. */
    uint32_t member;
};

/* A pointer to the handle's descriptor. */
uint32_t spirv_descriptor_pointer(struct spirv_writer *w, vsir_id handle);
/* A pointer to an element of the handle's block. */
uint32_t spirv_element_pointer(struct spirv_writer *w, vsir_id handle, vsir_id index);
/* An image, sampler or acceleration structure. */
uint32_t spirv_load_descriptor(struct spirv_writer *w, vsir_id handle);
uint32_t spirv_load_sampled_image(struct spirv_writer *w, vsir_id image, vsir_id sampler);
/* Decorates "id" if the handle's index may differ between lanes. Returns "id". */
uint32_t spirv_mark_non_uniform(struct spirv_writer *w, vsir_id handle, uint32_t id);

/* resource_types.c */
/* Keys for interned things that are decorated, and so differ from plain ones with the same operands. */
enum spirv_decorated
{
    SPIRV_BLOCK_TYPE = 0x10000,
    SPIRV_MARKED_NON_UNIFORM,
    SPIRV_SPEC_CONSTANT,
};

enum spirv_block_flag
{
    /* A storage buffer before SPIR-V 1.3. */
    SPIRV_BLOCK_OLD_STORAGE = 0x1,
    /* It holds one element rather than an array. */
    SPIRV_BLOCK_LONE = 0x2,
    SPIRV_BLOCK_READ_ONLY = 0x4,
    SPIRV_BLOCK_COHERENT = 0x8,
};

/* A block that holds one array, which is a runtime array if its length is 0. */
uint32_t spirv_block_type(struct spirv_module *m, vsir_type element, uint32_t length, uint32_t offset, uint32_t flags);
uint32_t spirv_strided_array(struct spirv_module *m, vsir_type element, uint32_t length);
uint32_t spirv_image_type(struct spirv_module *m, const struct vsir_resource *resource);
/* The type that an image gives for a value of "type": signed if the resource is. */
uint32_t spirv_texel_type(struct spirv_module *m, const struct vsir_resource *resource, vsir_type type);

static inline bool spirv_is_storage_image(const struct vsir_resource *resource)
{
    return resource->descriptor == VSIR_DESCRIPTOR_STORAGE_IMAGE
            || resource->descriptor == VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER;
}

#endif
