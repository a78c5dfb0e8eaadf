/* The interface through which vkd3d-proton translates DXIL and DXBC to SPIR-V.
 *
 * It has the names, numbers and layouts of dxil-spirv's C interface 2.68, so a caller of that links to this unchanged.
 * Parse a blob, make a converter of it, describe the device and the bindings, run it, and read the results.
 * Any thread may call any function. A converter belongs to one thread at a time; a blob may serve several at once.
 * docs/quirks.md says what each option does here. */
#ifndef DXIL_SPV_C_API_H
#define DXIL_SPV_C_API_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DXIL_SPV_API_VERSION_MAJOR 2
#define DXIL_SPV_API_VERSION_MINOR 68
#define DXIL_SPV_API_VERSION_PATCH 0
/* For the "version" fields of the two debugging options. */
#define DXIL_SPV_DESCRIPTOR_QA_INTERFACE_VERSION 2
#define DXIL_SPV_INSTRUCTION_INSTRUMENTATION_INTERFACE_VERSION 2

#if defined(DXIL_SPV_EXPORT_SYMBOLS) && defined(_WIN32)
#define DXIL_SPV_PUBLIC_API __declspec(dllexport)
#elif defined(DXIL_SPV_EXPORT_SYMBOLS)
#define DXIL_SPV_PUBLIC_API __attribute__((visibility("default")))
#elif !defined(DXIL_SPV_PUBLIC_API)
#define DXIL_SPV_PUBLIC_API
#endif

#define DXIL_SPV_STRUCT(name, ...) \
    typedef struct name \
    { \
        __VA_ARGS__ \
    } name
/* The last enumerator makes the type 32 bits wide. */
#define DXIL_SPV_ENUM(name, last, ...) \
    typedef enum name \
    { \
        __VA_ARGS__, \
        last = 0x7fffffff \
    } name

/* clang-format off */

typedef unsigned char dxil_spv_bool;
#define DXIL_SPV_FALSE ((dxil_spv_bool)0)
#define DXIL_SPV_TRUE ((dxil_spv_bool)1)

/* A failure's cause goes to the log, except for NO_DATA, which only says that there is nothing of the kind. */
DXIL_SPV_ENUM(dxil_spv_result, DXIL_SPV_RESULT_INT_MAX,
    DXIL_SPV_ERROR_NO_DATA = -7,
    DXIL_SPV_ERROR_INVALID_ARGUMENT,
    DXIL_SPV_ERROR_FAILED_VALIDATION,
    DXIL_SPV_ERROR_PARSER,
    DXIL_SPV_ERROR_UNSUPPORTED_FEATURE,
    DXIL_SPV_ERROR_GENERIC,
    DXIL_SPV_ERROR_OUT_OF_MEMORY,
    DXIL_SPV_SUCCESS);

DXIL_SPV_PUBLIC_API void dxil_spv_get_version(unsigned *major, unsigned *minor, unsigned *patch);

/* ---- Threads ---- */

DXIL_SPV_ENUM(dxil_spv_log_level, DXIL_SPV_LOG_LEVEL_INT_MAX,
    DXIL_SPV_LOG_LEVEL_DEBUG, DXIL_SPV_LOG_LEVEL_WARN, DXIL_SPV_LOG_LEVEL_ERROR);

/* Each message is one line, with its newline. Without a callback, warnings and errors go to standard error. */
typedef void (*dxil_spv_log_cb)(void *user, dxil_spv_log_level level, const char *line);
DXIL_SPV_PUBLIC_API void dxil_spv_set_thread_log_callback(dxil_spv_log_cb log, void *user);

/* These have nothing to do: each object owns its memory, and any thread may free it. */
DXIL_SPV_PUBLIC_API void dxil_spv_begin_thread_allocator_context(void);
DXIL_SPV_PUBLIC_API void dxil_spv_reset_thread_allocator_context(void);
DXIL_SPV_PUBLIC_API void dxil_spv_end_thread_allocator_context(void);

/* ---- Blobs ---- */

typedef struct dxil_spv_parsed_blob_s *dxil_spv_parsed_blob;

DXIL_SPV_ENUM(dxil_spv_shader_stage, DXIL_SPV_STAGE_INT_MAX,
    DXIL_SPV_STAGE_UNKNOWN,
    DXIL_SPV_STAGE_VERTEX, DXIL_SPV_STAGE_HULL, DXIL_SPV_STAGE_DOMAIN, DXIL_SPV_STAGE_GEOMETRY, DXIL_SPV_STAGE_PIXEL,
    DXIL_SPV_STAGE_COMPUTE,
    DXIL_SPV_STAGE_INTERSECTION, DXIL_SPV_STAGE_CLOSEST_HIT, DXIL_SPV_STAGE_MISS, DXIL_SPV_STAGE_ANY_HIT,
    DXIL_SPV_STAGE_RAY_GENERATION, DXIL_SPV_STAGE_CALLABLE,
    DXIL_SPV_STAGE_AMPLIFICATION, DXIL_SPV_STAGE_MESH);

/* Takes a container of DXIL or of shader model 4 or 5, whose checksum is not verified. The bytes may be freed
 * afterwards, unless a subobject's payload is read. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parse_dxil_blob(const void *bytes, size_t size, dxil_spv_parsed_blob *out);
/* Takes NULL. Its converters must have run by then. */
DXIL_SPV_PUBLIC_API void dxil_spv_parsed_blob_free(dxil_spv_parsed_blob parsed);

/* An entry point goes by its plain or its mangled name. DXBC has one, "main". Names live as long as the blob. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_num_entry_points(
        dxil_spv_parsed_blob parsed, unsigned *out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_entry_point_name(
        dxil_spv_parsed_blob parsed, unsigned entry, const char **out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_entry_point_demangled_name(
        dxil_spv_parsed_blob parsed, unsigned entry, const char **out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_entry_index_by_name(
        dxil_spv_parsed_blob parsed, const char *name, unsigned *out);
/* Of the first entry point, and of the named one. */
DXIL_SPV_PUBLIC_API dxil_spv_shader_stage dxil_spv_parsed_blob_get_shader_stage(dxil_spv_parsed_blob parsed);
DXIL_SPV_PUBLIC_API dxil_spv_shader_stage dxil_spv_parsed_blob_get_shader_stage_for_entry(
        dxil_spv_parsed_blob parsed, const char *name);

DXIL_SPV_ENUM(dxil_spv_rdat_subobject_kind, DXIL_SPV_RDAT_SUBOBJECT_TYPE_INT_MAX,
    DXIL_SPV_RDAT_SUBOBJECT_KIND_STATE_OBJECT_CONFIG,   /* args: flags */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_GLOBAL_ROOT_SIGNATURE, /* payload */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_LOCAL_ROOT_SIGNATURE,  /* payload */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_SUBOBJECT_TO_EXPORTS_ASSOCIATION = 8, /* exports: the subobject, then shaders */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_RAYTRACING_SHADER_CONFIG,   /* args: bytes of payload and of attributes */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_RAYTRACING_PIPELINE_CONFIG, /* args: depth of recursion */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_HIT_GROUP, /* exports: any hit, closest hit and intersection, each perhaps "" */
    DXIL_SPV_RDAT_SUBOBJECT_KIND_RAYTRACING_PIPELINE_CONFIG1 /* args: depth of recursion, and flags */);

DXIL_SPV_ENUM(dxil_spv_hit_group_type, DXIL_SPV_HIT_GROUP_TYPE_INT_MAX,
    DXIL_SPV_HIT_GROUP_TYPE_TRIANGLE, DXIL_SPV_HIT_GROUP_TYPE_PROCEDURAL);

/* A part of a ray tracing pipeline that a library declares. The payload points into the bytes that were parsed. */
DXIL_SPV_STRUCT(dxil_spv_rdat_subobject,
    dxil_spv_rdat_subobject_kind kind;
    const char *subobject_name;
    dxil_spv_hit_group_type hit_group_type;
    const char *const *exports;
    unsigned num_exports, args[2];
    const void *payload;
    size_t payload_size;);

DXIL_SPV_PUBLIC_API unsigned dxil_spv_parsed_blob_get_num_rdat_subobjects(dxil_spv_parsed_blob parsed);
DXIL_SPV_PUBLIC_API void dxil_spv_parsed_blob_get_rdat_subobject(
        dxil_spv_parsed_blob parsed, unsigned number, dxil_spv_rdat_subobject *out);

/* ---- Work graphs ----
 * They are not translated. These give UNSUPPORTED_FEATURE for a node, and NO_DATA for any other entry point. */

DXIL_SPV_ENUM(dxil_spv_node_launch_type, DXIL_SPV_NODE_LAUNCH_TYPE_INT_MAX,
    DXIL_SPV_NODE_LAUNCH_TYPE_INVALID, DXIL_SPV_NODE_LAUNCH_TYPE_BROADCASTING, DXIL_SPV_NODE_LAUNCH_TYPE_COALESCING,
    DXIL_SPV_NODE_LAUNCH_TYPE_THREAD);

DXIL_SPV_STRUCT(dxil_spv_node_input_data,
    const char *node_id;
    unsigned payload_stride;
    dxil_spv_node_launch_type launch_type;
    unsigned node_array_index, dispatch_grid_offset, dispatch_grid_type_bits, dispatch_grid_components;
    unsigned broadcast_grid[3], thread_group_size_spec_id[3], max_broadcast_grid_spec_id[3];
    unsigned recursion_factor, coalesce_factor;
    const char *node_share_input_id;
    unsigned node_share_input_array_index, local_root_arguments_table_index;
    unsigned is_indirect_bda_stride_program_entry_spec_id, is_entry_point_spec_id;
    unsigned dispatch_grid_is_upper_bound_spec_id, is_static_broadcast_node_spec_id;
    dxil_spv_bool dispatch_grid_is_upper_bound, node_track_rw_input_sharing, is_program_entry;);

DXIL_SPV_STRUCT(dxil_spv_node_output_data,
    const char *node_id;
    unsigned node_array_index, node_array_size, node_index_spec_constant_id, max_records;
    dxil_spv_bool sparse_array;);

DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_entry_point_node_input(
        dxil_spv_parsed_blob parsed, unsigned entry, dxil_spv_node_input_data *out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_entry_point_num_node_outputs(
        dxil_spv_parsed_blob parsed, unsigned entry, unsigned *out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_parsed_blob_get_entry_point_node_output(
        dxil_spv_parsed_blob parsed, unsigned entry, unsigned output, dxil_spv_node_output_data *out);

/* ---- Converters ----
 * If a function that returns nothing fails, it logs the cause, and the run fails. */

typedef struct dxil_spv_converter_s *dxil_spv_converter;

DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_create_converter(dxil_spv_parsed_blob parsed, dxil_spv_converter *out);
/* Takes NULL. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_free(dxil_spv_converter c);
/* The default is the first. The name is copied. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_entry_point(dxil_spv_converter c, const char *name);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_run(dxil_spv_converter c);

/* ---- Results ----
 * These give GENERIC unless the last run succeeded. What they point to lasts until the next run. */

/* The size is in bytes, and the module's entry point is "main". */
DXIL_SPV_STRUCT(dxil_spv_compiled_spirv, const void *data; size_t size;);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compiled_spirv(
        dxil_spv_converter c, dxil_spv_compiled_spirv *out);
/* The plain name that the source gave it. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compiled_entry_point(dxil_spv_converter c, const char **out);

/* What does not apply to the stage, or is not stated, is 0. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compute_workgroup_dimensions(
        dxil_spv_converter c, unsigned *width, unsigned *height, unsigned *depth);
/* From [WaveSize]. One size alone is "least". The second function gives the preferred size, or else the least. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compute_wave_size_range(
        dxil_spv_converter c, unsigned *least, unsigned *most, unsigned *preferred);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compute_required_wave_size(
        dxil_spv_converter c, unsigned *out);
/* The wave size that the code seems to take for granted. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compute_heuristic_min_wave_size(
        dxil_spv_converter c, unsigned *out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_compute_heuristic_max_wave_size(
        dxil_spv_converter c, unsigned *out);
/* A hull shader's input control points, and the location of its first patch constant. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_patch_vertex_count(dxil_spv_converter c, unsigned *out);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_get_patch_location_offset(dxil_spv_converter c, unsigned *out);
/* False if the last stage before rasterisation writes the layer, which multiview forbids. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_is_multiview_compatible(
        dxil_spv_converter c, dxil_spv_bool *out);
/* Whether the shader reads its lane count. */
DXIL_SPV_PUBLIC_API dxil_spv_bool dxil_spv_converter_uses_subgroup_size(dxil_spv_converter c);

/* ---- Resources ----
 * A remapper is asked once for each range that the entry point uses, and returns false to refuse it. An unbounded
 * range is then asked for again with a size of 1; any other refusal fails the run.
 * Without a remapper, the set is the space and the binding the register, and raw buffers are texel buffers. */

DXIL_SPV_ENUM(dxil_spv_resource_class, DXIL_SPV_RESOURCE_CLASS_INT_MAX,
    DXIL_SPV_RESOURCE_CLASS_SRV, DXIL_SPV_RESOURCE_CLASS_UAV, DXIL_SPV_RESOURCE_CLASS_CBV,
    DXIL_SPV_RESOURCE_CLASS_SAMPLER);

/* DXIL's numbers. A tbuffer is reported as a typed buffer. */
DXIL_SPV_ENUM(dxil_spv_resource_kind, DXIL_SPV_RESOURCE_KIND_INT_MAX,
    DXIL_SPV_RESOURCE_KIND_INVALID,
    DXIL_SPV_RESOURCE_KIND_TEXTURE_1D, DXIL_SPV_RESOURCE_KIND_TEXTURE_2D, DXIL_SPV_RESOURCE_KIND_TEXTURE_2DMS,
    DXIL_SPV_RESOURCE_KIND_TEXTURE_3D, DXIL_SPV_RESOURCE_KIND_TEXTURE_CUBE,
    DXIL_SPV_RESOURCE_KIND_TEXTURE_1D_ARRAY, DXIL_SPV_RESOURCE_KIND_TEXTURE_2D_ARRAY,
    DXIL_SPV_RESOURCE_KIND_TEXTURE_2D_MS_ARRAY, DXIL_SPV_RESOURCE_KIND_TEXTURE_CUBE_ARRAY,
    DXIL_SPV_RESOURCE_KIND_TYPED_BUFFER, DXIL_SPV_RESOURCE_KIND_RAW_BUFFER, DXIL_SPV_RESOURCE_KIND_STRUCTURED_BUFFER,
    DXIL_SPV_RESOURCE_KIND_CONSTANT_BUFFER, DXIL_SPV_RESOURCE_KIND_SAMPLER, DXIL_SPV_RESOURCE_KIND_TBUFFER,
    DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE,
    DXIL_SPV_RESOURCE_KIND_FEEDBACK_TEXTURE_2D, DXIL_SPV_RESOURCE_KIND_FEEDBACK_TEXTURE_2D_ARRAY);

/* The question. A heap of shader model 6.6 has UINT32_MAX for its space, register and size. */
DXIL_SPV_STRUCT(dxil_spv_d3d_binding,
    dxil_spv_shader_stage stage;
    dxil_spv_resource_kind kind;
    /* Its place among the declared ranges of its class. */
    unsigned resource_index;
    unsigned register_space, register_index, range_size;
    /* 16 for a raw buffer, the lowest set bit of a structured buffer's stride, and otherwise 0. */
    unsigned alignment;);

DXIL_SPV_STRUCT(dxil_spv_uav_d3d_binding, dxil_spv_d3d_binding d3d_binding; dxil_spv_bool has_counter;);

DXIL_SPV_ENUM(dxil_spv_vulkan_descriptor_type, DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_INT_MAX,
    /* The natural one. With addresses allowed, a counter in a heap is an entry of the address table. */
    DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_IDENTITY,
    /* For an acceleration structure in a heap, this means an entry of the address table. */
    DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO,
    DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_TEXEL_BUFFER,
    /* Address number root_constant_index of the root block. */
    DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_BUFFER_DEVICE_ADDRESS,
    DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_UBO,
    /* Refused. */
    DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_INPUT_ATTACHMENT);

/* The answer. With use_heap, the variable is a runtime array, and its index is the place in the range, plus
 * heap_root_offset, plus word root_constant_index of the root block unless that is UINT32_MAX. */
DXIL_SPV_STRUCT(dxil_spv_vulkan_binding,
    unsigned set, binding;
    union { unsigned root_constant_index, input_attachment_index; };
    struct { unsigned heap_root_offset; dxil_spv_bool use_heap; } bindless;
    dxil_spv_vulkan_descriptor_type descriptor_type;);

/* offset_binding is a storage buffer of pairs of words: where each view of a heap starts, and its size. */
DXIL_SPV_STRUCT(dxil_spv_srv_vulkan_binding, dxil_spv_vulkan_binding buffer_binding, offset_binding;);
DXIL_SPV_STRUCT(dxil_spv_uav_vulkan_binding, dxil_spv_vulkan_binding buffer_binding, counter_binding, offset_binding;);

/* With push_constant, the buffer is the root block's words from offset_in_words on. */
DXIL_SPV_STRUCT(dxil_spv_push_constant_mapping, unsigned offset_in_words;);
DXIL_SPV_STRUCT(dxil_spv_cbv_vulkan_binding,
    union { dxil_spv_vulkan_binding uniform_binding; dxil_spv_push_constant_mapping push_constant; } vulkan;
    dxil_spv_bool push_constant;);

#define DXIL_SPV_REMAPPER(name, question_type, answer_type) \
    typedef dxil_spv_bool (*dxil_spv_##name##_remapper_cb)( \
            void *user, const dxil_spv_##question_type *question, dxil_spv_##answer_type *answer)

DXIL_SPV_REMAPPER(srv, d3d_binding, srv_vulkan_binding);
DXIL_SPV_REMAPPER(uav, uav_d3d_binding, uav_vulkan_binding);
DXIL_SPV_REMAPPER(cbv, d3d_binding, cbv_vulkan_binding);
DXIL_SPV_REMAPPER(sampler, d3d_binding, vulkan_binding);

DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_srv_remapper(
        dxil_spv_converter c, dxil_spv_srv_remapper_cb ask, void *user);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_uav_remapper(
        dxil_spv_converter c, dxil_spv_uav_remapper_cb ask, void *user);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_cbv_remapper(
        dxil_spv_converter c, dxil_spv_cbv_remapper_cb ask, void *user);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_sampler_remapper(
        dxil_spv_converter c, dxil_spv_sampler_remapper_cb ask, void *user);

/* The root block is the push constants, or a uniform buffer by option. It has addresses of 8 bytes, then words, which
 * are numbered from there. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_root_descriptor_count(dxil_spv_converter c, unsigned addresses);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_root_constant_word_count(dxil_spv_converter c, unsigned words);

/* A local root signature is the shader record, in the order of these calls. Descriptors and tables take 8 aligned
 * bytes. What it covers is found there first; only a table's set and binding come from the remappers. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_add_local_root_constants(
        dxil_spv_converter c, unsigned space, unsigned first_register, unsigned words);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_add_local_root_descriptor(
        dxil_spv_converter c, dxil_spv_resource_class type, unsigned space, unsigned first_register);
/* One range, which is a table by itself unless it comes between the next two calls. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_add_local_root_descriptor_table(dxil_spv_converter c,
        dxil_spv_resource_class type, unsigned space, unsigned first_register, unsigned count, unsigned heap_offset);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_begin_local_root_descriptor_table(dxil_spv_converter c);
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_end_local_root_descriptor_table(dxil_spv_converter c);

/* What the caller binds for the translation's own use. */
DXIL_SPV_ENUM(dxil_spv_meta_descriptor, DXIL_SPV_META_DESCRIPTOR_INT_MAX,
    DXIL_SPV_META_DESCRIPTOR_RESOURCE_DESCRIPTOR_HEAP_SIZE, /* UBO_CONTAINING_CONSTANT */
    DXIL_SPV_META_DESCRIPTOR_RAW_DESCRIPTOR_HEAP_VIEW,      /* The address table: READONLY_SSBO or UBO_CONTAINING_BDA */
    /* These two are never read, since views are Vulkan's. */
    DXIL_SPV_META_DESCRIPTOR_DYNAMIC_VIEW_INSTANCING_OFFSETS, DXIL_SPV_META_DESCRIPTOR_DYNAMIC_VIEW_INSTANCING_MASK);

DXIL_SPV_ENUM(dxil_spv_meta_descriptor_kind, DXIL_SPV_META_DESCRIPTOR_KIND_INT_MAX,
    DXIL_SPV_META_DESCRIPTOR_KIND_INVALID,
    DXIL_SPV_META_DESCRIPTOR_KIND_PUSH_CONSTANT, DXIL_SPV_META_DESCRIPTOR_KIND_PUSH_BDA,
    DXIL_SPV_META_DESCRIPTOR_KIND_UBO_CONTAINING_CONSTANT, DXIL_SPV_META_DESCRIPTOR_KIND_UBO_CONTAINING_BDA,
    DXIL_SPV_META_DESCRIPTOR_KIND_READONLY_SSBO);

DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_set_meta_descriptor(dxil_spv_converter c,
        dxil_spv_meta_descriptor which, dxil_spv_meta_descriptor_kind kind, unsigned set, unsigned binding);

/* Notes for a debugger. They are declined with a warning, like the option that they go with. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_add_root_parameter_mapping(
        dxil_spv_converter c, unsigned parameter, unsigned byte_offset);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_add_root_descriptor_mapping(
        dxil_spv_converter c, unsigned parameter, unsigned set, unsigned binding);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_add_non_semantic_debug_info(
        dxil_spv_converter c, const char *name, const void *bytes, size_t size);

/* ---- Inputs and outputs ----
 * Each answer comes filled in with the default, which follows the register. A refusal fails the run. */

DXIL_SPV_STRUCT(dxil_spv_d3d_vertex_input, const char *semantic; unsigned semantic_index, start_row, rows;);
DXIL_SPV_STRUCT(dxil_spv_vulkan_vertex_input, unsigned location;);
DXIL_SPV_REMAPPER(vertex_input, d3d_vertex_input, vulkan_vertex_input);

/* Asked for what is no system value, such as between a mesh shader and its pixel shader. */
enum dxil_spv_vulkan_shader_stage_io_flags { DXIL_SPV_SHADER_STAGE_IO_NONE, DXIL_SPV_SHADER_STAGE_IO_PER_PRIMITIVE };
DXIL_SPV_STRUCT(dxil_spv_d3d_shader_stage_io, const char *semantic; unsigned semantic_index, start_row, rows;);
DXIL_SPV_STRUCT(dxil_spv_vulkan_shader_stage_io, unsigned location, component, flags;);
DXIL_SPV_REMAPPER(shader_stage_io, d3d_shader_stage_io, vulkan_shader_stage_io);

/* Asked for each row of each output. It is captured up to the next one in its buffer, or to the stride. */
DXIL_SPV_STRUCT(dxil_spv_d3d_stream_output, const char *semantic; unsigned semantic_index;);
DXIL_SPV_STRUCT(dxil_spv_vulkan_stream_output, unsigned offset, stride, buffer_index; dxil_spv_bool enable;);
DXIL_SPV_REMAPPER(stream_output, d3d_stream_output, vulkan_stream_output);

DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_vertex_input_remapper(
        dxil_spv_converter c, dxil_spv_vertex_input_remapper_cb ask, void *user);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_stage_input_remapper(
        dxil_spv_converter c, dxil_spv_shader_stage_io_remapper_cb ask, void *user);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_stage_output_remapper(
        dxil_spv_converter c, dxil_spv_shader_stage_io_remapper_cb ask, void *user);
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_stream_output_remapper(
        dxil_spv_converter c, dxil_spv_stream_output_remapper_cb ask, void *user);
/* For a domain shader: what its hull shader reported. */
DXIL_SPV_PUBLIC_API void dxil_spv_converter_set_patch_location_offset(dxil_spv_converter c, unsigned location);

/* ---- Options ---- */

DXIL_SPV_ENUM(dxil_spv_option, DXIL_SPV_OPTION_INT_MAX,
    DXIL_SPV_OPTION_INVALID,
    DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER, DXIL_SPV_OPTION_DUAL_SOURCE_BLENDING, DXIL_SPV_OPTION_OUTPUT_SWIZZLE,
    DXIL_SPV_OPTION_RASTERIZER_SAMPLE_COUNT,
    /* 5 */
    DXIL_SPV_OPTION_ROOT_CONSTANT_INLINE_UNIFORM_BLOCK, DXIL_SPV_OPTION_BINDLESS_CBV_SSBO_EMULATION,
    DXIL_SPV_OPTION_PHYSICAL_STORAGE_BUFFER, DXIL_SPV_OPTION_SBT_DESCRIPTOR_SIZE_LOG2, DXIL_SPV_OPTION_SSBO_ALIGNMENT,
    /* 10 */
    DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT, DXIL_SPV_OPTION_SHADER_SOURCE_FILE,
    DXIL_SPV_OPTION_BINDLESS_TYPED_BUFFER_OFFSETS, DXIL_SPV_OPTION_BINDLESS_OFFSET_BUFFER_LAYOUT,
    DXIL_SPV_OPTION_STORAGE_INPUT_OUTPUT_16BIT,
    /* 15 */
    DXIL_SPV_OPTION_DESCRIPTOR_QA, DXIL_SPV_OPTION_MIN_PRECISION_NATIVE_16BIT, DXIL_SPV_OPTION_SHADER_I8_DOT,
    DXIL_SPV_OPTION_SHADER_RAY_TRACING_PRIMITIVE_CULLING, DXIL_SPV_OPTION_INVARIANT_POSITION,
    /* 20 */
    DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT, DXIL_SPV_OPTION_BARYCENTRIC_KHR, DXIL_SPV_OPTION_ROBUST_PHYSICAL_CBV_LOAD,
    DXIL_SPV_OPTION_ARITHMETIC_RELAXED_PRECISION, DXIL_SPV_OPTION_PHYSICAL_ADDRESS_DESCRIPTOR_INDEXING,
    /* 25 */
    DXIL_SPV_OPTION_FORCE_SUBGROUP_SIZE, DXIL_SPV_OPTION_DENORM_PRESERVE_SUPPORT,
    DXIL_SPV_OPTION_STRICT_HELPER_LANE_WAVE_OPS, DXIL_SPV_OPTION_SUBGROUP_PARTITIONED_NV,
    DXIL_SPV_OPTION_DEAD_CODE_ELIMINATE,
    /* 30 */
    DXIL_SPV_OPTION_PRECISE_CONTROL, DXIL_SPV_OPTION_SAMPLE_GRAD_OPTIMIZATION_CONTROL,
    /* 32 is an older form of 53, which has only its first field. */
    DXIL_SPV_OPTION_BRANCH_CONTROL = 33, DXIL_SPV_OPTION_SUBGROUP_PROPERTIES,
    /* 35 */
    DXIL_SPV_OPTION_DESCRIPTOR_HEAP_ROBUSTNESS, DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES_NV,
    DXIL_SPV_OPTION_QUAD_CONTROL_RECONVERGENCE, DXIL_SPV_OPTION_RAW_ACCESS_CHAINS_NV, DXIL_SPV_OPTION_DRIVER_VERSION,
    /* 40 */
    DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES, DXIL_SPV_OPTION_INSTRUCTION_INSTRUMENTATION,
    DXIL_SPV_OPTION_SHADER_QUIRK, DXIL_SPV_OPTION_EXTENDED_ROBUSTNESS, DXIL_SPV_OPTION_MAX_TESS_FACTOR,
    /* 45 */
    DXIL_SPV_OPTION_VULKAN_MEMORY_MODEL, DXIL_SPV_OPTION_FLOAT8_SUPPORT, DXIL_SPV_OPTION_NVAPI,
    DXIL_SPV_OPTION_EXTENDED_NON_SEMANTIC, DXIL_SPV_OPTION_VIEW_INSTANCING,
    /* 50 */
    DXIL_SPV_OPTION_MIXED_FLOAT_DOT_PRODUCT, DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES_QUAD,
    DXIL_SPV_OPTION_SSBO_ADDRESSING_BEHAVIOR, DXIL_SPV_OPTION_OPACITY_MICROMAP, DXIL_SPV_OPTION_FLOAT_CONTROLS_2);

DXIL_SPV_STRUCT(dxil_spv_option_base, dxil_spv_option type;);

/* What an option points to is copied. A later option of one type replaces an earlier, but quirks add up. */
DXIL_SPV_PUBLIC_API dxil_spv_result dxil_spv_converter_add_option(
        dxil_spv_converter c, const dxil_spv_option_base *option);
DXIL_SPV_PUBLIC_API dxil_spv_bool dxil_spv_converter_supports_option(dxil_spv_option type);

#define DXIL_SPV_OPTION(name, ...) DXIL_SPV_STRUCT(dxil_spv_option_##name, dxil_spv_option_base base; __VA_ARGS__)

/* The layout. */
DXIL_SPV_OPTION(root_constant_inline_uniform_block, unsigned desc_set, binding; dxil_spv_bool enable;);
DXIL_SPV_OPTION(bindless_cbv_ssbo_emulation, dxil_spv_bool enable;);
DXIL_SPV_OPTION(physical_storage_buffer, dxil_spv_bool enable;);
/* A table of a local root signature holds its heap index shifted left by this much. */
DXIL_SPV_OPTION(sbt_descriptor_size_log2, unsigned size_log2_srv_uav_cbv, size_log2_sampler;);
/* A storage buffer in a heap goes through the offset buffer unless its own alignment is a multiple of this. */
DXIL_SPV_OPTION(ssbo_alignment, unsigned alignment;);
DXIL_SPV_OPTION(bindless_typed_buffer_offsets, dxil_spv_bool enable;);
/* Heap index i has entry i * stride + offset: in bytes for a storage buffer, and in texels for a texel buffer. */
DXIL_SPV_OPTION(bindless_offset_buffer_layout, unsigned untyped_offset, typed_offset, stride;);
/* The same for the address table. */
DXIL_SPV_OPTION(physical_address_descriptor_indexing, unsigned element_stride, element_offset;);

/* The pipeline. */
DXIL_SPV_OPTION(dual_source_blending, dxil_spv_bool enabled;);
/* For each render target, two bits a channel from red up, which name the shader's component. */
DXIL_SPV_OPTION(output_swizzle, const unsigned *swizzles; unsigned swizzle_count;);
/* With spec_constant, sample_count is the id of the constant. */
DXIL_SPV_OPTION(rasterizer_sample_count, unsigned sample_count; dxil_spv_bool spec_constant;);
/* The first constant has a view ID of 2 bits for each Vulkan view. The second, or UINT32_MAX, has 8 bits for each view
 * ID, which are added to the viewport. */
DXIL_SPV_OPTION(view_instancing,
    dxil_spv_bool enabled, last_pre_rasterization_stage;
    unsigned view_index_to_view_instance_spec_id, view_instance_to_viewport_spec_id;);
DXIL_SPV_OPTION(nvapi, dxil_spv_bool enabled; unsigned register_index, register_space;);
/* Names the shader in messages. */
DXIL_SPV_OPTION(shader_source_file, const char *name;);

/* The device. */
DXIL_SPV_OPTION(shader_demote_to_helper, dxil_spv_bool supported;);
DXIL_SPV_OPTION(typed_uav_read_without_format, dxil_spv_bool supported;);
DXIL_SPV_OPTION(storage_input_output_16bit, dxil_spv_bool supported;);
DXIL_SPV_OPTION(min_precision_native_16bit, dxil_spv_bool enabled;);
DXIL_SPV_OPTION(arithmetic_relaxed_precision, dxil_spv_bool enabled;);
DXIL_SPV_OPTION(denorm_preserve_support,
    dxil_spv_bool supports_float16_denorm_preserve, supports_float64_denorm_preserve;);
DXIL_SPV_STRUCT(dxil_spv_options_float_controls_2, dxil_spv_option_base base; dxil_spv_bool supported;);
DXIL_SPV_OPTION(float8_support, dxil_spv_bool wmma_fp8, nv_cooperative_matrix2_conversions;);
DXIL_SPV_OPTION(shader_i8_dot, dxil_spv_bool supported;);
DXIL_SPV_OPTION(mixed_float_dot_product, dxil_spv_bool fp16_fp16_fp32, reserved[4];);
DXIL_SPV_OPTION(scalar_block_layout, dxil_spv_bool supported, supports_per_component_robustness;);
DXIL_SPV_OPTION(raw_access_chains_nv, dxil_spv_bool supported;);
/* Whether the device wraps a byte offset at 32 bits by itself. */
DXIL_SPV_OPTION(ssbo_addressing_behavior, dxil_spv_bool ssbo_wraps_32bit, raw_access_chain_wraps_32bit;);
DXIL_SPV_OPTION(vulkan_memory_model, dxil_spv_bool enabled;);
DXIL_SPV_OPTION(barycentric_khr, dxil_spv_bool supported;);
DXIL_SPV_OPTION(subgroup_properties, unsigned minimum_size, maximum_size;);
DXIL_SPV_OPTION(subgroup_partitioned_nv, dxil_spv_bool supported;);
DXIL_SPV_OPTION(quad_control_reconvergence,
    dxil_spv_bool supports_quad_control, supports_maximal_reconvergence, force_maximal_reconvergence;);
DXIL_SPV_OPTION(compute_shader_derivatives_nv, dxil_spv_bool supported;);
DXIL_SPV_OPTION(compute_shader_derivatives, dxil_spv_bool supports_nv, supports_khr;);
DXIL_SPV_OPTION(compute_shader_derivatives_quad, dxil_spv_bool supports_quad;);
DXIL_SPV_OPTION(shader_ray_tracing_primitive_culling, dxil_spv_bool supported;);
DXIL_SPV_OPTION(opacity_micromap, dxil_spv_bool trace_ray_enabled, ray_query_force_omm_execution_mode_in_legacy_sm;);
DXIL_SPV_OPTION(driver_version, unsigned driver_id, driver_version;);

/* What a game needs beyond Direct3D's rules. */
DXIL_SPV_OPTION(invariant_position, dxil_spv_bool enabled;);
DXIL_SPV_OPTION(precise_control, dxil_spv_bool force_precise, propagate_precise;);
DXIL_SPV_OPTION(force_subgroup_size, unsigned forced_value; dxil_spv_bool wave_size_enable;);
DXIL_SPV_OPTION(strict_helper_lane_wave_ops, dxil_spv_bool enable;);
DXIL_SPV_OPTION(sample_grad_optimization_control, dxil_spv_bool enabled, assume_uniform_scale;);
DXIL_SPV_OPTION(branch_control,
    dxil_spv_bool use_shader_metadata, force_unroll, force_loop, force_flatten, force_branch;);
DXIL_SPV_OPTION(descriptor_heap_robustness, dxil_spv_bool enabled;);
DXIL_SPV_OPTION(robust_physical_cbv_load, dxil_spv_bool enabled;);
DXIL_SPV_OPTION(extended_robustness, dxil_spv_bool robust_group_shared, robust_alloca, robust_constant_lut;);
DXIL_SPV_OPTION(max_tess_factor, unsigned max_tess_factor;);
DXIL_SPV_OPTION(dead_code_eliminate, dxil_spv_bool enabled;);

DXIL_SPV_ENUM(dxil_spv_shader_quirk, DXIL_SPV_SHADER_QUIRK_INT_MAX,
    DXIL_SPV_SHADER_QUIRK_NONE,
    DXIL_SPV_SHADER_QUIRK_FORCE_DEVICE_MEMORY_BARRIERS_THREAD_GROUP_COHERENCE,
    DXIL_SPV_SHADER_QUIRK_ASSUME_BROKEN_SUB_8x8_CUBE_MIPS, DXIL_SPV_SHADER_QUIRK_ROBUST_PHYSICAL_CBV_FORWARDING,
    DXIL_SPV_SHADER_QUIRK_MESH_OUTPUTS_ROBUSTNESS,
    /* 5 */
    DXIL_SPV_SHADER_QUIRK_AGGRESSIVE_NONUNIFORM, DXIL_SPV_SHADER_QUIRK_ROBUST_PHYSICAL_CBV,
    DXIL_SPV_SHADER_QUIRK_PROMOTE_GROUP_TO_DEVICE_MEMORY_BARRIER, DXIL_SPV_SHADER_QUIRK_GROUP_SHARED_AUTO_BARRIER,
    DXIL_SPV_SHADER_QUIRK_FIXUP_LOOP_HEADER_UNDEF_PHIS,
    /* 10 */
    DXIL_SPV_SHADER_QUIRK_FIXUP_RSQRT_INF_NAN, DXIL_SPV_SHADER_QUIRK_IGNORE_PRIMITIVE_SHADING_RATE,
    DXIL_SPV_SHADER_QUIRK_ROBUST_COMPUTE_QUAD_BROADCAST, DXIL_SPV_SHADER_QUIRK_PRECISE_FMA,
    DXIL_SPV_SHADER_QUIRK_CLAMP_WAVE_SIZE_TO_THREAD_GROUP_32,
    /* 15 */
    DXIL_SPV_SHADER_QUIRK_NON_SEMANTIC_SIGNAL_CONCURRENT_WORKGROUP, DXIL_SPV_SHADER_QUIRK_FORCE_NONUNIFORM);
DXIL_SPV_OPTION(shader_quirk, dxil_spv_shader_quirk quirk;);

/* Debugging. The first two are refused when enabled. The last changes no result, and is declined with a warning. */
DXIL_SPV_OPTION(descriptor_qa,
    dxil_spv_bool enabled;
    unsigned version, global_desc_set, global_binding, heap_desc_set, heap_binding;
    unsigned long long shader_hash;);
DXIL_SPV_ENUM(dxil_spv_instruction_instrumentation_type, DXIL_SPV_INSTRUCTION_INSTRUMENTATION_INT_MAX,
    DXIL_SPV_INSTRUCTION_INSTRUMENTATION_TYPE_FULL_NAN_INF,
    DXIL_SPV_INSTRUCTION_INSTRUMENTATION_TYPE_EXTERNALLY_VISIBLE_WRITE_NAN_INF,
    DXIL_SPV_INSTRUCTION_INSTRUMENTATION_TYPE_FLUSH_NAN_TO_ZERO, DXIL_SPV_INSTRUCTION_INSTRUMENTATION_TYPE_EXPECT_ASSUME,
    DXIL_SPV_INSTRUCTION_INSTRUMENTATION_TYPE_BUFFER_SYNCHRONIZATION_VALIDATION);
DXIL_SPV_OPTION(instruction_instrumentation,
    dxil_spv_bool enabled;
    unsigned version, control_desc_set, control_binding, payload_desc_set, payload_binding;
    unsigned long long shader_hash;
    dxil_spv_instruction_instrumentation_type type;);
DXIL_SPV_OPTION(extended_non_semantic, dxil_spv_bool enabled;);

/* clang-format on */

#undef DXIL_SPV_OPTION
#undef DXIL_SPV_REMAPPER
#undef DXIL_SPV_ENUM
#undef DXIL_SPV_STRUCT

#ifdef __cplusplus
}
#endif

#endif
