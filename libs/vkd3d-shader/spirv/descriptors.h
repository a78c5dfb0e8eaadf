/* The variables behind resources. Each is declared when it is first used. */
#ifndef VKD3D_SPIRV_DESCRIPTORS_H
#define VKD3D_SPIRV_DESCRIPTORS_H

#include "spirv/bindings.h"
#include "spirv/writer.h"

/* One resource may need several variables. */
enum spirv_view
{
    SPIRV_VIEW_PLAIN,
    SPIRV_VIEW_COUNTER,
    /* A storage buffer seen as 64-bit words, for atomics. */
    SPIRV_VIEW_WIDE,
    /* An image of floats seen as integers, since SPIR-V cannot compare and exchange floats. */
    SPIRV_VIEW_BITS,
    SPIRV_VIEW_COUNT,
};

struct spirv_descriptor
{
    uint32_t variable;
    /* The type of one descriptor. */
    uint32_t type;
    SpvStorageClass storage;
    enum vkd3d_shader_ext_heap kind;
    struct spirv_binding binding;
};

/* An array of words in the push constant block. */
struct spirv_push_member
{
    uint32_t member, length;
};

struct spirv_descriptors
{
    struct spirv_binder binder;
    struct spirv_descriptor (*views)[SPIRV_VIEW_COUNT];
    bool has_combined_samplers;

    uint32_t push_block;
    /* By resource; length 0 for one that is not pushed. */
    struct spirv_push_member *pushed;
    struct spirv_push_member table_offsets;
};

void spirv_prepare_descriptors(struct spirv_writer *w);
const struct spirv_descriptor *spirv_descriptor(struct spirv_writer *w, vsir_id handle, enum spirv_view view);

/* A pointer to the handle's descriptor or, with indices, to a part of its block. */
uint32_t spirv_descriptor_access(struct spirv_writer *w, vsir_id handle, enum spirv_view view, uint32_t pointee,
        const uint32_t *indices, uint32_t count);
/* An image, sampler or acceleration structure. */
uint32_t spirv_load_descriptor(struct spirv_writer *w, vsir_id handle);
uint32_t spirv_load_sampled_image(struct spirv_writer *w, vsir_id image, vsir_id sampler);
/* Decorates "id" if the handle's index may differ between lanes. Returns "id". */
uint32_t spirv_mark_non_uniform(struct spirv_writer *w, vsir_id handle, uint32_t id);

/* Whether it is a typed UAV buffer that the caller binds as a storage buffer. That has no format, so R32 is assumed. */
bool spirv_is_typed_block(const struct spirv_writer *w, const struct vsir_resource *resource);

uint32_t spirv_load_pushed_word(struct spirv_writer *w, const struct spirv_push_member *array, uint32_t index);
/* The type that an image gives for a value of "type": signed if the resource is. */
uint32_t spirv_texel_type(struct spirv_writer *w, const struct vsir_resource *resource, vsir_type type);

#endif
