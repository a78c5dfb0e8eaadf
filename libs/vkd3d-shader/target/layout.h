/* Where one shader's resources, inputs and outputs are, whichever interface the caller uses.
 *
 * The interface resolves each used resource once, to a record here, and stores the record's number in the resource.
 * Record 0 is none. The passes of lower/ turn the records into declarations and arithmetic. */
#ifndef VKD3D_TARGET_LAYOUT_H
#define VKD3D_TARGET_LAYOUT_H

#include "vsir/program.h"

enum binding_place
{
    /* A descriptor, or one of an array. */
    BINDING_DESCRIPTOR,
    /* A constant buffer that is "word_count" words of the block "block", from "word" on. */
    BINDING_WORDS,
    /* A buffer or an acceleration structure whose address is at "word" of the block "block". */
    BINDING_ADDRESS,
    /* The same, but the address is an entry of the layout's table, indexed as a descriptor would be. It may be 0. */
    BINDING_ADDRESS_TABLE,
};

/* A record also describes what the caller has for the shader's own use: a block of words (push constants, the shader
 * record or a uniform buffer), the address table, or the offset buffer. */
struct binding
{
    uint8_t place;      /* enum binding_place */
    uint8_t descriptor; /* enum vsir_descriptor */
    uint32_t set, binding;
    /* 0 for a lone descriptor; otherwise the length of their array, or VSIR_UNBOUNDED. */
    uint32_t length;

    /* The index is the register, plus this (modulo 2^32), plus word "word" of the record "block" shifted right. */
    uint32_t index_offset;
    uint32_t block, word;
    uint8_t shift;
    /* That word may differ between lanes. */
    bool is_non_uniform;
    /* A computed index is kept at or below a limit: this constant, or if it is 0 the layout's heap size. */
    bool is_clamped;
    uint32_t highest_index;

    /* The size of a block or of BINDING_WORDS, and where a block or an OpenGL counter starts. */
    uint32_t word_count, byte_offset;
    /* The record of an offset buffer, if the view is only a part of the descriptor. Entry index * stride + first has
     * its start and size: in bytes for a storage buffer, otherwise in texels. */
    uint32_t offset_buffer, offset_stride, offset_first;
    /* The record of a UAV's counter. */
    uint32_t counter;
};

/* An image and a sampler that the caller binds as one. */
struct combined_sampler
{
    /* Resources; the sampler is COMBINED_WITH_NONE for the accesses that need none. */
    uint32_t image, sampler;
    uint32_t record;
};

#define COMBINED_WITH_NONE UINT32_MAX

/* A varying that is not where its register says. */
struct placement
{
    uint8_t signature; /* enum vsir_signature_kind */
    bool is_per_primitive;
    uint32_t element, location, component;
};

/* A source row that stands for the fog coordinate, which only the fog parameters may add to the outputs. */
#define VARYING_ADDED_FOG (UINT32_MAX - 1)

/* A place at which the next stage reads an output. */
struct mapped_varying
{
    /* Counts the rows of all output elements. One beyond them stands for zeros. */
    uint32_t source_row;
    uint32_t location, component, count;
};

/* Components of one row of an output that stream output wants. */
struct captured_output
{
    uint32_t element, row, column, count;
    struct vsir_capture capture;
};

struct layout
{
    VECTOR(struct binding) bindings;
    VECTOR(struct combined_sampler) combined_samplers;
    /* The record of an array of addresses, where heap index i has entry i * stride + first. */
    uint32_t address_table, address_stride, address_first;
    /* The record of a block whose one word is the heap's size. Without it, the address table's length serves. */
    uint32_t heap_size;

    VECTOR(struct placement) placements;
    /* Where patch constants start; without it, after the last register of the control points. */
    bool has_patch_location;
    uint32_t patch_location;
    /* With a map, the next stage gets only the varyings that it lists. */
    bool has_varying_map;
    VECTOR(struct mapped_varying) varying_map;
    bool has_stream_output;
    VECTOR(struct captured_output) captures;
};

/* Returns the record's number. */
static inline uint32_t layout_add(struct layout *layout, struct arena *arena, struct binding binding)
{
    if (!layout->bindings.count)
        *VECTOR_PUSH(arena, &layout->bindings) = (struct binding){0};
    *VECTOR_PUSH(arena, &layout->bindings) = binding;
    return layout->bindings.count - 1;
}

/* The descriptor that a resource has unless the caller chooses otherwise: raw buffers are texel buffers. */
static inline enum vsir_descriptor layout_natural_descriptor(const struct vsir_resource *resource)
{
    const bool is_uav = vsir_resource_is_uav(resource);

    if (resource->kind == VSIR_RESOURCE_SAMPLER)
        return VSIR_DESCRIPTOR_SAMPLER;
    if (resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER)
        return VSIR_DESCRIPTOR_UNIFORM_BUFFER;
    if (resource->kind == VSIR_RESOURCE_ACCELERATION_STRUCTURE)
        return VSIR_DESCRIPTOR_ACCELERATION_STRUCTURE;
    if (vsir_resource_is_texture(resource))
        return is_uav ? VSIR_DESCRIPTOR_STORAGE_IMAGE : VSIR_DESCRIPTOR_SAMPLED_IMAGE;
    return is_uav ? VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER : VSIR_DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
}

/* A UAV of which only the counter is used needs no binding of its own. */
static inline bool layout_needs_only_counter(const struct vsir_resource *resource)
{
    return (resource->flags & VSIR_RESOURCE_USAGE) == (VSIR_RESOURCE_USED | VSIR_RESOURCE_COUNTER);
}

/* Whether a pixel shader's input comes from the stage before it by location. These two are no system values there. */
static inline bool layout_is_pixel_varying(const struct vsir_element *input)
{
    return input->sysval == VSIR_SYSVAL_NONE || input->sysval == VSIR_SYSVAL_VERTEX_ID
            || input->sysval == VSIR_SYSVAL_INSTANCE_ID;
}

/* Where register 0 is. Each Direct3D stream has registers of its own, but Vulkan's streams share the locations. */
static inline uint32_t layout_first_location(const struct layout *layout, const struct vsir_program *program,
        enum vsir_signature_kind signature, uint32_t stream)
{
    uint32_t location = 0;

    if (signature == VSIR_SIGNATURE_PATCH && layout->has_patch_location)
        return layout->patch_location;
    if (signature == VSIR_SIGNATURE_PATCH)
        return vsir_register_count(
                program, program->stage == VSIR_STAGE_DOMAIN ? VSIR_SIGNATURE_INPUT : VSIR_SIGNATURE_OUTPUT, 0);
    while (stream)
        location += vsir_register_count(program, signature, --stream);
    return location;
}

#endif
