/* A converter: what the caller has said so far, and what the last run gave. */
#ifndef VKD3D_DXIL_SPIRV_CONVERTER_H
#define VKD3D_DXIL_SPIRV_CONVERTER_H

#include "api/dxil-spirv/blob.h"
#include "lower/wave_size.h"
#include "spirv/spirv.h"
#include "target/layout.h"

/* No shader record is larger, and a root block is far smaller. */
#define MAX_BLOCK_WORDS 16384u

#define REMAPPER(name) \
    struct \
    { \
        dxil_spv_##name##_remapper_cb ask; \
        void *user; \
    }

struct remappers
{
    REMAPPER(srv) srv;
    REMAPPER(uav) uav;
    REMAPPER(cbv) cbv;
    REMAPPER(sampler) sampler;
    REMAPPER(vertex_input) vertex_input;
    REMAPPER(shader_stage_io) stage_input, stage_output;
    REMAPPER(stream_output) stream_output;
};

/* One thing in the shader record. */
struct local_parameter
{
    enum
    {
        LOCAL_CONSTANTS,
        LOCAL_ADDRESS,
        LOCAL_RANGE,
    } kind;
    dxil_spv_resource_class type;
    uint32_t space, first_register;
    /* Words of constants, or descriptors of a range. */
    uint32_t count;
    uint32_t word, heap_offset;
};

struct local_signature
{
    VECTOR(struct local_parameter) parameters;
    uint32_t word_count;
    /* Between the calls that begin and end a table, whose word is the last but one. */
    bool is_in_table;
};

struct meta_descriptor
{
    dxil_spv_meta_descriptor_kind kind;
    uint32_t set, binding;
};

/* The options that describe the layout. */
struct binding_model
{
    uint32_t root_addresses, root_words;
    bool root_is_uniform_buffer;
    uint32_t root_set, root_binding;
    bool heap_cbvs_are_storage, has_typed_offsets, clamps_heap_indices;
    uint32_t storage_alignment;
    uint32_t offset_stride, untyped_offset, typed_offset;
    uint32_t address_stride, address_first;
    uint32_t view_size_log2, sampler_size_log2;
    struct meta_descriptor heap_size, address_table;
    bool has_patch_location;
    uint32_t patch_location;
};

struct translation
{
    /* Its words are NULL unless the last run succeeded. */
    struct spirv_binary spirv;
    const struct dxil_entry *entry;
    struct vsir_properties properties;
    uint32_t patch_location;
    struct wave_size_guess assumed_wave_size;
    bool writes_layer, reads_lane_count;
};

struct dxil_spv_converter_s
{
    /* Holds the names and the local root signature. */
    struct shader_context context;
    dxil_spv_parsed_blob blob;
    const char *entry_point;
    /* The first failure of a function that cannot return one. */
    dxil_spv_result failure;

    struct target target;
    bool feeds_rasteriser, is_for_amd;
    dxil_spv_option_nvapi nvapi;
    /* For a compute shader that states none, or 0. */
    uint32_t required_wave_size;
    struct binding_model model;
    struct local_signature local;
    struct remappers remappers;

    struct translation result;
};

/* What one run works out for the passes. */
struct description
{
    dxil_spv_converter converter;
    struct vsir_program *program;
    struct layout layout;
};

/* converter.c. Runs "work" in the converter's context, for a function that returns nothing. */
void converter_call(dxil_spv_converter c, void (*work)(struct shader_context *context, void *data), void *data);

/* options.c */
void set_default_options(dxil_spv_converter c);

/* local_signature.c. May give NULL. */
const struct local_parameter *find_local_parameter(
        const struct local_signature *local, const struct vsir_resource *resource);

/* bindings.c and varyings.c */
void remap_resources(struct description *d);
void remap_varyings(struct description *d);

#endif
