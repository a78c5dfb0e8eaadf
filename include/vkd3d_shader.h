/* libvkd3d-shader: translates Direct3D shaders. Source- and binary-compatible with the vkd3d 2.2 interface.
 *
 * The parts, in order: basics, compile options, the request, HLSL, bindings, parameters, the SPIR-V target,
 * signatures, scanning, shader models 1 to 3, containers, root signatures, functions. vkd3d_shader_ext.h adds what
 * 2.2 has no switch for.
 *
 * Every function may be called from many threads at once. The library keeps no pointer to what it is given, except
 * where a comment says so. What it allocates is released by the matching vkd3d_shader_free_*() function.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later */

/* The guard is upstream's, so that a program which finds both copies of this header sees only one. */
#ifndef __VKD3D_SHADER_H
#define __VKD3D_SHADER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <vkd3d_types.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Basics
 */

/** A run of bytes: bytecode or text. Text need not end in a null character. */
struct vkd3d_shader_code
{
    const void *code;
    size_t size;
};

/** Extensible structures start with one of these and a pointer to the next structure, or NULL. The order of a chain
 * does not matter, and structures that a call has no use for are skipped. */
enum vkd3d_shader_structure_type
{
    VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO = 0,
    VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO = 1,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO = 2,
    VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_DOMAIN_SHADER_TARGET_INFO = 3,
    VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO = 4,
    VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO = 5,
    VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO = 6,
    VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO = 7,
    VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO = 8,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO = 9,
    VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO = 10,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO = 11,
    VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO = 12,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_HULL_SHADER_TESSELLATION_INFO = 13,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_THREAD_GROUP_SIZE_INFO = 14,
    VKD3D_SHADER_STRUCTURE_TYPE_D3DBC_SOURCE_INFO = 15,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DENORMAL_MODE_INFO = 16,
    VKD3D_SHADER_STRUCTURE_TYPE_SCAN_GLOBAL_FLAGS_INFO = 17,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_STRUCTURE_TYPE),
};

/** The stages that an entry applies to. The graphics values are those of D3D12_SHADER_VISIBILITY. */
enum vkd3d_shader_visibility
{
    VKD3D_SHADER_VISIBILITY_ALL = 0,
    VKD3D_SHADER_VISIBILITY_VERTEX = 1,
    VKD3D_SHADER_VISIBILITY_HULL = 2,
    VKD3D_SHADER_VISIBILITY_DOMAIN = 3,
    VKD3D_SHADER_VISIBILITY_GEOMETRY = 4,
    VKD3D_SHADER_VISIBILITY_PIXEL = 5,
    VKD3D_SHADER_VISIBILITY_COMPUTE = 1000000000,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_VISIBILITY),
};

/** The four classes of register. The values are those of D3D12_DESCRIPTOR_RANGE_TYPE. */
enum vkd3d_shader_descriptor_type
{
    /** t registers. */
    VKD3D_SHADER_DESCRIPTOR_TYPE_SRV = 0,
    /** u registers. */
    VKD3D_SHADER_DESCRIPTOR_TYPE_UAV = 1,
    /** b registers. */
    VKD3D_SHADER_DESCRIPTOR_TYPE_CBV = 2,
    /** s registers. */
    VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_DESCRIPTOR_TYPE),
};

/** The values are those of D3D12_COMPARISON_FUNC. */
enum vkd3d_shader_comparison_func
{
    VKD3D_SHADER_COMPARISON_FUNC_NEVER = 1,
    VKD3D_SHADER_COMPARISON_FUNC_LESS = 2,
    VKD3D_SHADER_COMPARISON_FUNC_EQUAL = 3,
    VKD3D_SHADER_COMPARISON_FUNC_LESS_EQUAL = 4,
    VKD3D_SHADER_COMPARISON_FUNC_GREATER = 5,
    VKD3D_SHADER_COMPARISON_FUNC_NOT_EQUAL = 6,
    VKD3D_SHADER_COMPARISON_FUNC_GREATER_EQUAL = 7,
    VKD3D_SHADER_COMPARISON_FUNC_ALWAYS = 8,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPARISON_FUNC),
};

/** What the tessellator produces. */
enum vkd3d_shader_tessellator_output_primitive
{
    VKD3D_SHADER_TESSELLATOR_OUTPUT_POINT = 1,
    VKD3D_SHADER_TESSELLATOR_OUTPUT_LINE = 2,
    VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CW = 3,
    VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CCW = 4,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_TESSELLATOR_OUTPUT_PRIMITIVE),
};

/** How the tessellator divides an edge. */
enum vkd3d_shader_tessellator_partitioning
{
    VKD3D_SHADER_TESSELLATOR_PARTITIONING_INTEGER = 1,
    VKD3D_SHADER_TESSELLATOR_PARTITIONING_POW2 = 2,
    VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_ODD = 3,
    VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_EVEN = 4,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_TESSELLATOR_PARTITIONING),
};

/*
 * Compile options
 */

/** Each says what the value of a vkd3d_shader_compile_option means. Unknown names are ignored. */
enum vkd3d_shader_compile_option_name
{
    /** Nonzero leaves names and other debug information out of the output. */
    VKD3D_SHADER_COMPILE_OPTION_STRIP_DEBUG = 1,
    /** A vkd3d_shader_compile_option_buffer_uav. */
    VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV = 2,
    /** A mask of vkd3d_shader_compile_option_formatting_flags. The default is INDENT and HEADER. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING = 3,
    /** The vkd3d_shader_api_version that the caller was written for. The default is 1.2. */
    VKD3D_SHADER_COMPILE_OPTION_API_VERSION = 4,
    /** A vkd3d_shader_compile_option_typed_uav. */
    VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV = 5,
    /** Zero keeps tessellation and geometry shaders from writing PointSize, which needs a Vulkan feature. */
    VKD3D_SHADER_COMPILE_OPTION_WRITE_TESS_GEOM_POINT_SIZE = 6,
    /** HLSL: a vkd3d_shader_compile_option_pack_matrix_order, for matrices that state no order. */
    VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER = 7,
    /** HLSL: a mask of vkd3d_shader_compile_option_backward_compatibility. */
    VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY = 8,
    /** A vkd3d_shader_compile_option_fragment_coordinate_origin. */
    VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN = 9,
    /** A mask of vkd3d_shader_compile_option_feature_flags: what the device can do. */
    VKD3D_SHADER_COMPILE_OPTION_FEATURE = 10,
    /** fx_4_0 and fx_4_1: what is "shared" is only described, and comes from the effect's pool. */
    VKD3D_SHADER_COMPILE_OPTION_CHILD_EFFECT = 11,
    /** HLSL: zero silences the warning about dropped vector or matrix components. */
    VKD3D_SHADER_COMPILE_OPTION_WARN_IMPLICIT_TRUNCATION = 12,
    /** fx_4_0 and fx_4_1: buffers with no variables are kept. */
    VKD3D_SHADER_COMPILE_OPTION_INCLUDE_EMPTY_BUFFERS_IN_EFFECTS = 13,
    /** Like the next two, a vkd3d_shader_denormal_mode that replaces the shader's for floats of that width. */
    VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F16 = 14,
    VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F32 = 15,
    VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F64 = 16,
    /** The vkd3d_shader_global_flags0 that are taken from the next option, and not from the shader. */
    VKD3D_SHADER_COMPILE_OPTION_GLOBAL_FLAGS0_OVERRIDE_MASK = 17,
    VKD3D_SHADER_COMPILE_OPTION_GLOBAL_FLAGS0_OVERRIDE_VALUE = 18,
    /** HLSL: zero permits simplifications that are wrong for NaN or infinity, such as 0 for 0 * x. The default is 1
     * from API version 2.2 on, and before that 0, as in fxc. */
    VKD3D_SHADER_COMPILE_OPTION_IEEE_754_FP = 19,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_NAME),
};

struct vkd3d_shader_compile_option
{
    enum vkd3d_shader_compile_option_name name;
    unsigned int value;
};

/** Up to 1.10, FEATURE_FLOAT64 is implied. Up to 1.15, a scan gives samplers the data type UINT instead of NONE. See
 * also IEEE_754_FP and ALLOW_HALF_GLOBALS. */
enum vkd3d_shader_api_version
{
    VKD3D_SHADER_API_VERSION_1_0 = 0,
    VKD3D_SHADER_API_VERSION_1_1 = 1,
    VKD3D_SHADER_API_VERSION_1_2 = 2,
    VKD3D_SHADER_API_VERSION_1_3 = 3,
    VKD3D_SHADER_API_VERSION_1_4 = 4,
    VKD3D_SHADER_API_VERSION_1_5 = 5,
    VKD3D_SHADER_API_VERSION_1_6 = 6,
    VKD3D_SHADER_API_VERSION_1_7 = 7,
    VKD3D_SHADER_API_VERSION_1_8 = 8,
    VKD3D_SHADER_API_VERSION_1_9 = 9,
    VKD3D_SHADER_API_VERSION_1_10 = 10,
    VKD3D_SHADER_API_VERSION_1_11 = 11,
    VKD3D_SHADER_API_VERSION_1_12 = 12,
    VKD3D_SHADER_API_VERSION_1_13 = 13,
    VKD3D_SHADER_API_VERSION_1_14 = 14,
    VKD3D_SHADER_API_VERSION_1_15 = 15,
    VKD3D_SHADER_API_VERSION_1_16 = 16,
    VKD3D_SHADER_API_VERSION_1_17 = 17,
    VKD3D_SHADER_API_VERSION_1_18 = 18,
    VKD3D_SHADER_API_VERSION_1_19 = 19,
    VKD3D_SHADER_API_VERSION_2_0 = 20,
    VKD3D_SHADER_API_VERSION_2_1 = 21,
    VKD3D_SHADER_API_VERSION_2_2 = 22,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_API_VERSION),
};

/** The Vulkan descriptor type of buffer UAVs and their counters. */
enum vkd3d_shader_compile_option_buffer_uav
{
    /** The default. */
    VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_TEXEL_BUFFER = 0,
    VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER = 1,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV),
};

/** The image format declared for a typed UAV that the shader reads. */
enum vkd3d_shader_compile_option_typed_uav
{
    /** One 32-bit channel of the shader's type. The default, unless the shader needs another format. */
    VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_R32 = 0,
    /** None; the device needs shaderStorageImageReadWithoutFormat. */
    VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN = 1,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV),
};

/** The look of text output. */
enum vkd3d_shader_compile_option_formatting_flags
{
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_NONE = 0x00,
    /** Terminal escape sequences. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_COLOUR = 0x01,
    /** Aligned columns and nested control flow. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT = 0x02,
    /** The byte offset of each instruction. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_OFFSETS = 0x04,
    /** A comment that describes the module. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER = 0x08,
    /** Numbers in place of names. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_RAW_IDS = 0x10,
    /** Direct3D assembly: the input, output and patch constant signatures. */
    VKD3D_SHADER_COMPILE_OPTION_FORMATTING_IO_SIGNATURES = 0x20,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_FORMATTING_FLAGS),
};

enum vkd3d_shader_compile_option_pack_matrix_order
{
    VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ROW_MAJOR = 1,
    /** The default. */
    VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_COLUMN_MAJOR = 2,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_PACK_MATRIX_ORDER),
};

enum vkd3d_shader_compile_option_backward_compatibility
{
    /** Reads Direct3D 9 semantics such as POSITION, COLOR and DEPTH as their SV_ counterparts. */
    VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_MAP_SEMANTIC_NAMES = 0x1,
    /** Reads "double" as "float", in shader models 1 to 3 only. */
    VKD3D_SHADER_COMPILE_OPTION_DOUBLE_AS_FLOAT_ALIAS = 0x2,
    /** Makes it an error to assign to a global that is not static. */
    VKD3D_SHADER_COMPILE_OPTION_CONST_GLOBAL_UNIFORMS = 0x4,
    /** Reads a "half" global as "float". From API version 2.1 on, such a global is otherwise an error. */
    VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_HALF_GLOBALS = 0x8,
    /** Lets "packoffset" put several variables in one place. */
    VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_PACKOFFSET_OVERLAP = 0x10,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY),
};

/** Where FragCoord (0, 0) lies. Vulkan allows only the upper left, which is the default. */
enum vkd3d_shader_compile_option_fragment_coordinate_origin
{
    VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_UPPER_LEFT = 0,
    VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_LOWER_LEFT = 1,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN),
};

/** A shader that needs a feature which the mask lacks is refused. */
enum vkd3d_shader_compile_option_feature_flags
{
    VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 = 0x1,
    VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64 = 0x2,
    /** Subgroup operations, quad operations among them. */
    VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS = 0x4,
    /** Workgroup variables may have a null initialiser. */
    VKD3D_SHADER_COMPILE_OPTION_FEATURE_ZERO_INITIALIZE_WORKGROUP_MEMORY = 0x8,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLAGS),
};

/** What arithmetic does with denormal numbers. */
enum vkd3d_shader_denormal_mode
{
    /** The driver chooses. */
    VKD3D_SHADER_DENORMAL_MODE_ANY = 0,
    VKD3D_SHADER_DENORMAL_MODE_PRESERVE = 1,
    VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO = 2,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_DENORMAL_MODE),
};

/** Properties of a whole shader. */
enum vkd3d_shader_global_flags0
{
    /** Float arithmetic that is not marked precise may be fused and reassociated. */
    VKD3D_SHADER_GLOBAL_FLAGS0_REFACTORING_ALLOWED = 0x1,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_GLOBAL_FLAGS0),
};

/*
 * The request
 */

/** vkd3d_shader_get_supported_source_types() lists those that this library reads. */
enum vkd3d_shader_source_type
{
    VKD3D_SHADER_SOURCE_NONE = 0,
    /** Shader model 4 and 5 bytecode in its container, as fxc writes it. */
    VKD3D_SHADER_SOURCE_DXBC_TPF = 1,
    /** Source text. The chain needs a vkd3d_shader_hlsl_source_info. */
    VKD3D_SHADER_SOURCE_HLSL = 2,
    /** Shader model 1 to 3 bytecode. */
    VKD3D_SHADER_SOURCE_D3D_BYTECODE = 3,
    /** Shader model 6 bitcode in its container, as DXC writes it. */
    VKD3D_SHADER_SOURCE_DXBC_DXIL = 4,
    /** A compiled effect. */
    VKD3D_SHADER_SOURCE_FX = 5,
    /** A D3DX texture shader. */
    VKD3D_SHADER_SOURCE_TX = 6,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_SOURCE_TYPE),
};

/** vkd3d_shader_get_supported_target_types() lists those that this library writes. */
enum vkd3d_shader_target_type
{
    VKD3D_SHADER_TARGET_NONE = 0,
    VKD3D_SHADER_TARGET_SPIRV_BINARY = 1,
    /** SPIR-V assembly, in the syntax that spirv-as reads. */
    VKD3D_SHADER_TARGET_SPIRV_TEXT = 2,
    /** An assembly listing of the Direct3D shader. */
    VKD3D_SHADER_TARGET_D3D_ASM = 3,
    VKD3D_SHADER_TARGET_D3D_BYTECODE = 4,
    VKD3D_SHADER_TARGET_DXBC_TPF = 5,
    VKD3D_SHADER_TARGET_GLSL = 6,
    VKD3D_SHADER_TARGET_FX = 7,
    VKD3D_SHADER_TARGET_MSL = 8,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_TARGET_TYPE),
};

/** The least severe kind of message that a call returns. */
enum vkd3d_shader_log_level
{
    VKD3D_SHADER_LOG_NONE = 0,
    VKD3D_SHADER_LOG_ERROR = 1,
    VKD3D_SHADER_LOG_WARNING = 2,
    VKD3D_SHADER_LOG_INFO = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_LOG_LEVEL),
};

/** The head of the chain for vkd3d_shader_compile(), vkd3d_shader_scan() and vkd3d_shader_preprocess(). */
struct vkd3d_shader_compile_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    struct vkd3d_shader_code source;
    enum vkd3d_shader_source_type source_type;
    enum vkd3d_shader_target_type target_type;
    const struct vkd3d_shader_compile_option *options;
    unsigned int option_count;
    enum vkd3d_shader_log_level log_level;
    /** What messages call the source. May be NULL. */
    const char *source_name;
};

/*
 * HLSL
 */

struct vkd3d_shader_hlsl_source_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The function to compile. NULL means "main". */
    const char *entry_point;
    /** D3DCompile2()'s secondary data. Unused. */
    struct vkd3d_shader_code secondary_code;
    /** Stage and shader model, such as "ps_5_0". Required. */
    const char *profile;
};

/** Acts as "#define name value" before the first line. */
struct vkd3d_shader_macro
{
    const char *name;
    const char *value;
};

/** Supplies the text of an #include, and returns VKD3D_OK or an error. "local" is true for quotes and false for angle
 * brackets. "parent_data" is the text that an earlier call gave for the including file; it is NULL in the main one. */
typedef int (*PFN_vkd3d_shader_open_include)(
        const char *filename, bool local, const char *parent_data, void *context, struct vkd3d_shader_code *out);

/** Called once for each include that was opened, when the library has no more use for its text. */
typedef void (*PFN_vkd3d_shader_close_include)(const struct vkd3d_shader_code *code, void *context);

struct vkd3d_shader_preprocess_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    const struct vkd3d_shader_macro *macros;
    unsigned int macro_count;
    /** Give both callbacks or neither. */
    PFN_vkd3d_shader_open_include pfn_open_include;
    PFN_vkd3d_shader_close_include pfn_close_include;
    /** Handed to both callbacks. */
    void *include_context;
};

/*
 * Bindings
 */

/** A place in the target's descriptor sets. */
struct vkd3d_shader_descriptor_binding
{
    unsigned int set;
    unsigned int binding;
    /** How many consecutive registers it serves; ~0u for no limit. Above 1, the binding is an array. */
    unsigned int count;
};

/** Vulkan keeps buffers and images in different descriptor types, so one register may have an entry for each.
 * Constant buffers count as buffers. */
enum vkd3d_shader_binding_flag
{
    VKD3D_SHADER_BINDING_FLAG_BUFFER = 0x1,
    VKD3D_SHADER_BINDING_FLAG_IMAGE = 0x2,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_BINDING_FLAG),
};

/** Maps the registers from register_index on to a binding. It must cover all of a range that the shader declares. */
struct vkd3d_shader_resource_binding
{
    enum vkd3d_shader_descriptor_type type;
    unsigned int register_space;
    unsigned int register_index;
    enum vkd3d_shader_visibility shader_visibility;
    /** A mask of vkd3d_shader_binding_flag. */
    unsigned int flags;
    struct vkd3d_shader_descriptor_binding binding;
};

/** The sampler_index for accesses that use no sampler, such as loads and size queries. */
#define VKD3D_SHADER_DUMMY_SAMPLER_INDEX ~0u

/** Maps a texture and a sampler that are used together to one combined image sampler, as OpenGL needs. */
struct vkd3d_shader_combined_resource_sampler
{
    unsigned int resource_space;
    unsigned int resource_index;
    unsigned int sampler_space;
    unsigned int sampler_index;
    enum vkd3d_shader_visibility shader_visibility;
    /** A mask of vkd3d_shader_binding_flag. */
    unsigned int flags;
    struct vkd3d_shader_descriptor_binding binding;
};

/** Gives the hidden counter of a UAV a buffer of its own, whose first word holds the count. */
struct vkd3d_shader_uav_counter_binding
{
    unsigned int register_space;
    unsigned int register_index;
    enum vkd3d_shader_visibility shader_visibility;
    struct vkd3d_shader_descriptor_binding binding;
    /** Zero for Vulkan. */
    unsigned int offset;
};

/** Puts a constant buffer in the push constants. It wins over a binding for the same register. */
struct vkd3d_shader_push_constant_buffer
{
    unsigned int register_space;
    unsigned int register_index;
    enum vkd3d_shader_visibility shader_visibility;
    /** Both in bytes. */
    unsigned int offset;
    unsigned int size;
};

/** Says where the shader's resources live. With no bindings at all, resources go to set 0 and are numbered from 0 in
 * the order of their declarations. With any, a resource that none matches is an error. */
struct vkd3d_shader_interface_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    const struct vkd3d_shader_resource_binding *bindings;
    unsigned int binding_count;
    const struct vkd3d_shader_push_constant_buffer *push_constant_buffers;
    unsigned int push_constant_buffer_count;
    const struct vkd3d_shader_combined_resource_sampler *combined_samplers;
    unsigned int combined_sampler_count;
    const struct vkd3d_shader_uav_counter_binding *uav_counters;
    unsigned int uav_counter_count;
};

/** Shifts a binding's registers within its descriptor array. The element used is
 * register - register_index + static_offset + table[dynamic_offset_index]. */
struct vkd3d_shader_descriptor_offset
{
    unsigned int static_offset;
    /** ~0u leaves the last term out. */
    unsigned int dynamic_offset_index;
};

/** Lets many descriptor tables share one large array, with their starts chosen at draw time. */
struct vkd3d_shader_descriptor_offset_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The table of dynamic offsets: its byte offset in the push constants, and its length in 32-bit words. */
    unsigned int descriptor_table_offset;
    unsigned int descriptor_table_count;
    /** Parallel to the bindings and the uav_counters of vkd3d_shader_interface_info. Either may be NULL. */
    const struct vkd3d_shader_descriptor_offset *binding_offsets;
    const struct vkd3d_shader_descriptor_offset *uav_counter_offsets;
};

/** The register_index under which a shader model 1 to 3 constant file appears as a constant buffer. */
enum vkd3d_shader_d3dbc_constant_register
{
    VKD3D_SHADER_D3DBC_FLOAT_CONSTANT_REGISTER = 0,
    VKD3D_SHADER_D3DBC_INT_CONSTANT_REGISTER = 1,
    VKD3D_SHADER_D3DBC_BOOL_CONSTANT_REGISTER = 2,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_D3DBC_CONSTANT_REGISTER),
};

/*
 * Parameters: pipeline state that Direct3D applies outside the shader, and the target inside it
 */

enum vkd3d_shader_parameter_name
{
    VKD3D_SHADER_PARAMETER_NAME_UNKNOWN = 0,
    /** uint: what GetRenderTargetSampleCount() returns. */
    VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT = 1,
    /** uint: a vkd3d_shader_comparison_func. A pixel survives if its alpha passes against ALPHA_TEST_REF. */
    VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_FUNC = 2,
    /** uint or float. */
    VKD3D_SHADER_PARAMETER_NAME_ALPHA_TEST_REF = 3,
    /** uint: nonzero makes COLOR inputs flat. */
    VKD3D_SHADER_PARAMETER_NAME_FLAT_INTERPOLATION = 4,
    /** uint: bit n turns CLIP_PLANE_n on. */
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_MASK = 5,
    /** vec4, like the next seven: a clip distance is its dot product with the position. */
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_0 = 6,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_1 = 7,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_2 = 8,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_3 = 9,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_4 = 10,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_5 = 11,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_6 = 12,
    VKD3D_SHADER_PARAMETER_NAME_CLIP_PLANE_7 = 13,
    /** float: the size of points when the shader writes none. */
    VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE = 14,
    /** float, like the next: the range that the point size is clamped to. */
    VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MIN = 15,
    VKD3D_SHADER_PARAMETER_NAME_POINT_SIZE_MAX = 16,
    /** uint: nonzero replaces TEXCOORD inputs by the position within the point. */
    VKD3D_SHADER_PARAMETER_NAME_POINT_SPRITE = 17,
    /** uint: a vkd3d_shader_fog_fragment_mode. */
    VKD3D_SHADER_PARAMETER_NAME_FOG_FRAGMENT_MODE = 18,
    /** vec4. */
    VKD3D_SHADER_PARAMETER_NAME_FOG_COLOUR = 19,
    /** float: the fog coordinate at which linear fog is complete. */
    VKD3D_SHADER_PARAMETER_NAME_FOG_END = 20,
    /** float: density * log2(e) for EXP fog, density * sqrt(log2(e)) for EXP2, or 1 / (end - start) for linear. */
    VKD3D_SHADER_PARAMETER_NAME_FOG_SCALE = 21,
    /** uint: a vkd3d_shader_fog_source. */
    VKD3D_SHADER_PARAMETER_NAME_FOG_SOURCE = 22,
    /** vec4, for each texture stage of ps_1_x: D3DTSS_BUMPENVMAT00, 01, 10 and 11. The default is zero. */
    VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_0 = 23,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_1 = 24,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_2 = 25,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_3 = 26,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_4 = 27,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_MATRIX_5 = 28,
    /** float, likewise: D3DTSS_BUMPENVLSCALE. */
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_0 = 29,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_1 = 30,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_2 = 31,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_3 = 32,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_4 = 33,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_SCALE_5 = 34,
    /** float, likewise: D3DTSS_BUMPENVLOFFSET. */
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_0 = 35,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_1 = 36,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_2 = 37,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_3 = 38,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_4 = 39,
    VKD3D_SHADER_PARAMETER_NAME_BUMP_LUMINANCE_OFFSET_5 = 40,
    /** uint: bit n divides the coordinates of texture n by their w, in ps_1_0 to ps_1_3. */
    VKD3D_SHADER_PARAMETER_NAME_PROJECTED_TEXTURE_MASK = 41,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_PARAMETER_NAME),
};

/** The share of a pixel's own colour that remains at fog coordinate c. */
enum vkd3d_shader_fog_fragment_mode
{
    /** All of it. */
    VKD3D_SHADER_FOG_FRAGMENT_NONE = 0,
    /** exp(-scale * c) */
    VKD3D_SHADER_FOG_FRAGMENT_EXP = 1,
    /** exp(-(scale * c)^2) */
    VKD3D_SHADER_FOG_FRAGMENT_EXP2 = 2,
    /** (end - c) * scale */
    VKD3D_SHADER_FOG_FRAGMENT_LINEAR = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_FOG_FRAGMENT_MODE),
};

/** The vertex output that serves as the fog coordinate. */
enum vkd3d_shader_fog_source
{
    VKD3D_SHADER_FOG_SOURCE_FOG = 0,
    /** FOG if the shader writes it, otherwise the w of COLOR1. */
    VKD3D_SHADER_FOG_SOURCE_FOG_OR_SPECULAR_W = 1,
    /** This and the next are components of the position. */
    VKD3D_SHADER_FOG_SOURCE_Z = 2,
    VKD3D_SHADER_FOG_SOURCE_W = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_FOG_SOURCE),
};

/** Where a parameter's value comes from, and so which member of its union is read. */
enum vkd3d_shader_parameter_type
{
    VKD3D_SHADER_PARAMETER_TYPE_UNKNOWN = 0,
    VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT = 1,
    VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT = 2,
    VKD3D_SHADER_PARAMETER_TYPE_BUFFER = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_PARAMETER_TYPE),
};

enum vkd3d_shader_parameter_data_type
{
    VKD3D_SHADER_PARAMETER_DATA_TYPE_UNKNOWN = 0,
    VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32 = 1,
    VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32 = 2,
    VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4 = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_PARAMETER_DATA_TYPE),
};

struct vkd3d_shader_parameter_immediate_constant
{
    union
    {
        uint32_t u32;
        float f32;
    } u;
};

struct vkd3d_shader_parameter_immediate_constant1
{
    union
    {
        uint32_t u32;
        float f32;
        float f32_vec4[4];
        /** These two only fix the alignment and the size. */
        void *_pointer_pad;
        uint32_t _pad[4];
    } u;
};

struct vkd3d_shader_parameter_specialization_constant
{
    /** A vec4 takes this id and the next three. */
    uint32_t id;
};

/** A field of a uniform buffer. */
struct vkd3d_shader_parameter_buffer
{
    unsigned int set;
    unsigned int binding;
    /** In bytes. */
    uint32_t offset;
};

/** The form that vkd3d_shader_spirv_target_info takes: scalars only, and no buffers. */
struct vkd3d_shader_parameter
{
    enum vkd3d_shader_parameter_name name;
    enum vkd3d_shader_parameter_type type;
    enum vkd3d_shader_parameter_data_type data_type;
    union
    {
        struct vkd3d_shader_parameter_immediate_constant immediate_constant;
        struct vkd3d_shader_parameter_specialization_constant specialization_constant;
    } u;
};

/** The form that vkd3d_shader_parameter_info takes. */
struct vkd3d_shader_parameter1
{
    enum vkd3d_shader_parameter_name name;
    enum vkd3d_shader_parameter_type type;
    enum vkd3d_shader_parameter_data_type data_type;
    union
    {
        struct vkd3d_shader_parameter_immediate_constant1 immediate_constant;
        struct vkd3d_shader_parameter_specialization_constant specialization_constant;
        struct vkd3d_shader_parameter_buffer buffer;
        /** These two only fix the alignment and the size. */
        void *_pointer_pad;
        uint32_t _pad[4];
    } u;
};

/** Replaces the parameters of vkd3d_shader_spirv_target_info. */
struct vkd3d_shader_parameter_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    const struct vkd3d_shader_parameter1 *parameters;
    unsigned int parameter_count;
};

/*
 * The SPIR-V target
 */

/** The API that will load the module. */
enum vkd3d_shader_spirv_environment
{
    VKD3D_SHADER_SPIRV_ENVIRONMENT_NONE = 0,
    VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5 = 1,
    /** SPIR-V 1.0. */
    VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0 = 2,
    /** SPIR-V 1.3, which has wave operations. */
    VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1 = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_SPIRV_ENVIRONMENT),
};

/** SPIR-V extensions that the device supports. */
enum vkd3d_shader_spirv_extension
{
    VKD3D_SHADER_SPIRV_EXTENSION_NONE = 0,
    /** Keeps derivatives defined after a discard. Without it, a discard becomes OpKill. */
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION = 1,
    /** Unbounded descriptor arrays and non-uniform indices. */
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING = 2,
    /** SV_StencilRef. */
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT = 3,
    /** SV_ViewportArrayIndex and SV_RenderTargetArrayIndex from vertex and domain shaders. */
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER = 4,
    /** Rasteriser-ordered views. */
    VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK = 5,
    /** Denormal modes. */
    VKD3D_SHADER_SPIRV_EXTENSION_KHR_FLOAT_CONTROLS = 6,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_SPIRV_EXTENSION),
};

enum vkd3d_shader_swizzle_component
{
    VKD3D_SHADER_SWIZZLE_X = 0,
    VKD3D_SHADER_SWIZZLE_Y = 1,
    VKD3D_SHADER_SWIZZLE_Z = 2,
    VKD3D_SHADER_SWIZZLE_W = 3,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_SWIZZLE_COMPONENT),
};

/** A swizzle has one byte for each component of the result, lowest first, that names the component to read. */
#define VKD3D_SHADER_SWIZZLE_MASK (0xffu)
#define VKD3D_SHADER_SWIZZLE_SHIFT(idx) (8u * (idx))

/** A constant swizzle from four letters: VKD3D_SHADER_SWIZZLE(Z, Y, X, W). */
#define VKD3D_SHADER_SWIZZLE(x, y, z, w) \
    (VKD3D_SHADER_SWIZZLE_##x | VKD3D_SHADER_SWIZZLE_##y << 8 | VKD3D_SHADER_SWIZZLE_##z << 16 \
            | VKD3D_SHADER_SWIZZLE_##w << 24)
#define VKD3D_SHADER_NO_SWIZZLE VKD3D_SHADER_SWIZZLE(X, Y, Z, W)

/** A swizzle from components that are known only at run time. */
static inline uint32_t vkd3d_shader_create_swizzle(enum vkd3d_shader_swizzle_component x,
        enum vkd3d_shader_swizzle_component y, enum vkd3d_shader_swizzle_component z,
        enum vkd3d_shader_swizzle_component w)
{
    return (x & 0xffu) | (y & 0xffu) << 8 | (z & 0xffu) << 16 | (w & 0xffu) << 24;
}

struct vkd3d_shader_spirv_target_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The name of the entry point in the output. NULL means "main". */
    const char *entry_point;
    enum vkd3d_shader_spirv_environment environment;
    const enum vkd3d_shader_spirv_extension *extensions;
    unsigned int extension_count;
    const struct vkd3d_shader_parameter *parameters;
    unsigned int parameter_count;
    /** Sends SV_Target0 and SV_Target1 to indices 0 and 1 of location 0. */
    bool dual_source_blending;
    /** One swizzle for each render target, applied as the pixel shader writes it. */
    const unsigned int *output_swizzles;
    unsigned int output_swizzle_count;
};

/** Direct3D states these in the hull shader; OpenGL wants them in the domain shader. */
struct vkd3d_shader_spirv_domain_shader_target_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_DOMAIN_SHADER_TARGET_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    enum vkd3d_shader_tessellator_output_primitive output_primitive;
    enum vkd3d_shader_tessellator_partitioning partitioning;
};

/** One captured output, laid out as D3D12_SO_DECLARATION_ENTRY. Elements of one slot follow each other in it. */
struct vkd3d_shader_transform_feedback_element
{
    unsigned int stream_index;
    /** NULL leaves a gap of component_count words. */
    const char *semantic_name;
    unsigned int semantic_index;
    uint8_t component_index;
    uint8_t component_count;
    uint8_t output_slot;
};

/** Stream output, for the last stage before the rasteriser. */
struct vkd3d_shader_transform_feedback_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    const struct vkd3d_shader_transform_feedback_element *elements;
    unsigned int element_count;
    /** In bytes, by slot. A slot that has none is packed tightly. */
    const unsigned int *buffer_strides;
    unsigned int buffer_stride_count;
};

/** Routes one output of this stage to one input of the next. */
struct vkd3d_shader_varying_map
{
    /** An index into this stage's output signature. One that is out of range means that nothing feeds the input. */
    unsigned int output_signature_index;
    unsigned int input_register_index;
    unsigned int input_mask;
};

/** Moves outputs to the locations at which the next stage reads them. See vkd3d_shader_build_varying_map(). */
struct vkd3d_shader_varying_map_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    const struct vkd3d_shader_varying_map *varying_map;
    unsigned int varying_count;
};

/*
 * Signatures
 */

/** The values up to FLOAT are those of D3D_REGISTER_COMPONENT_TYPE. */
enum vkd3d_shader_component_type
{
    VKD3D_SHADER_COMPONENT_VOID = 0,
    VKD3D_SHADER_COMPONENT_UINT = 1,
    VKD3D_SHADER_COMPONENT_INT = 2,
    VKD3D_SHADER_COMPONENT_FLOAT = 3,
    VKD3D_SHADER_COMPONENT_BOOL = 4,
    VKD3D_SHADER_COMPONENT_DOUBLE = 5,
    VKD3D_SHADER_COMPONENT_UINT64 = 6,
    VKD3D_SHADER_COMPONENT_INT64 = 7,
    VKD3D_SHADER_COMPONENT_FLOAT16 = 8,
    VKD3D_SHADER_COMPONENT_UINT16 = 9,
    VKD3D_SHADER_COMPONENT_INT16 = 10,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_COMPONENT_TYPE),
};

/** The system value that an element carries. The values are those of D3D_NAME. */
enum vkd3d_shader_sysval_semantic
{
    VKD3D_SHADER_SV_NONE = 0,
    VKD3D_SHADER_SV_POSITION = 1,
    VKD3D_SHADER_SV_CLIP_DISTANCE = 2,
    VKD3D_SHADER_SV_CULL_DISTANCE = 3,
    VKD3D_SHADER_SV_RENDER_TARGET_ARRAY_INDEX = 4,
    VKD3D_SHADER_SV_VIEWPORT_ARRAY_INDEX = 5,
    VKD3D_SHADER_SV_VERTEX_ID = 6,
    VKD3D_SHADER_SV_PRIMITIVE_ID = 7,
    VKD3D_SHADER_SV_INSTANCE_ID = 8,
    VKD3D_SHADER_SV_IS_FRONT_FACE = 9,
    VKD3D_SHADER_SV_SAMPLE_INDEX = 10,
    VKD3D_SHADER_SV_TESS_FACTOR_QUADEDGE = 11,
    VKD3D_SHADER_SV_TESS_FACTOR_QUADINT = 12,
    VKD3D_SHADER_SV_TESS_FACTOR_TRIEDGE = 13,
    VKD3D_SHADER_SV_TESS_FACTOR_TRIINT = 14,
    VKD3D_SHADER_SV_TESS_FACTOR_LINEDET = 15,
    VKD3D_SHADER_SV_TESS_FACTOR_LINEDEN = 16,
    VKD3D_SHADER_SV_TARGET = 64,
    VKD3D_SHADER_SV_DEPTH = 65,
    VKD3D_SHADER_SV_COVERAGE = 66,
    VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL = 67,
    VKD3D_SHADER_SV_DEPTH_LESS_EQUAL = 68,
    VKD3D_SHADER_SV_STENCIL_REF = 69,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_SYSVAL_SEMANTIC),
};

/** HLSL's min16float, min10float, min16int and min16uint. The values are those of D3D_MIN_PRECISION. */
enum vkd3d_shader_minimum_precision
{
    VKD3D_SHADER_MINIMUM_PRECISION_NONE = 0,
    VKD3D_SHADER_MINIMUM_PRECISION_FLOAT_16 = 1,
    VKD3D_SHADER_MINIMUM_PRECISION_FIXED_8_2 = 2,
    VKD3D_SHADER_MINIMUM_PRECISION_INT_16 = 4,
    VKD3D_SHADER_MINIMUM_PRECISION_UINT_16 = 5,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_MINIMUM_PRECISION),
};

/** One input or output of a stage. In SPIR-V its Location is register_index. */
struct vkd3d_shader_signature_element
{
    /** "TEXCOORD" and 3 for TEXCOORD3. */
    const char *semantic_name;
    unsigned int semantic_index;
    /** Zero except in geometry shader outputs. */
    unsigned int stream_index;
    enum vkd3d_shader_sysval_semantic sysval_semantic;
    enum vkd3d_shader_component_type component_type;
    unsigned int register_index;
    /** The components of the register that it occupies, x in bit 0, and those that the shader uses. */
    unsigned int mask;
    unsigned int used_mask;
    enum vkd3d_shader_minimum_precision min_precision;
};

struct vkd3d_shader_signature
{
    struct vkd3d_shader_signature_element *elements;
    unsigned int element_count;
};

/*
 * Scanning: structures that the library fills in, in vkd3d_shader_scan() and vkd3d_shader_compile() alike
 */

/** The shape of a resource. Constant buffers are BUFFER, and samplers NONE. */
enum vkd3d_shader_resource_type
{
    VKD3D_SHADER_RESOURCE_NONE = 0,
    VKD3D_SHADER_RESOURCE_BUFFER = 1,
    VKD3D_SHADER_RESOURCE_TEXTURE_1D = 2,
    VKD3D_SHADER_RESOURCE_TEXTURE_2D = 3,
    VKD3D_SHADER_RESOURCE_TEXTURE_2DMS = 4,
    VKD3D_SHADER_RESOURCE_TEXTURE_3D = 5,
    VKD3D_SHADER_RESOURCE_TEXTURE_CUBE = 6,
    VKD3D_SHADER_RESOURCE_TEXTURE_1DARRAY = 7,
    VKD3D_SHADER_RESOURCE_TEXTURE_2DARRAY = 8,
    VKD3D_SHADER_RESOURCE_TEXTURE_2DMSARRAY = 9,
    VKD3D_SHADER_RESOURCE_TEXTURE_CUBEARRAY = 10,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_RESOURCE_TYPE),
};

/** The type of a resource's elements. The values are those of D3D_RESOURCE_RETURN_TYPE. */
enum vkd3d_shader_resource_data_type
{
    VKD3D_SHADER_RESOURCE_DATA_NONE = 0,
    VKD3D_SHADER_RESOURCE_DATA_UNORM = 1,
    VKD3D_SHADER_RESOURCE_DATA_SNORM = 2,
    VKD3D_SHADER_RESOURCE_DATA_INT = 3,
    VKD3D_SHADER_RESOURCE_DATA_UINT = 4,
    VKD3D_SHADER_RESOURCE_DATA_FLOAT = 5,
    VKD3D_SHADER_RESOURCE_DATA_MIXED = 6,
    VKD3D_SHADER_RESOURCE_DATA_DOUBLE = 7,
    VKD3D_SHADER_RESOURCE_DATA_CONTINUED = 8,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_RESOURCE_DATA_TYPE),
};

/** How the shader uses a descriptor. */
enum vkd3d_shader_descriptor_info_flag
{
    VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER = 0x01,
    VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_READ = 0x02,
    VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_SAMPLER_COMPARISON_MODE = 0x04,
    VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_ATOMICS = 0x08,
    VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_RAW_BUFFER = 0x10,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_DESCRIPTOR_INFO_FLAG),
};

/** A range of registers that the shader declares. */
struct vkd3d_shader_descriptor_info
{
    enum vkd3d_shader_descriptor_type type;
    unsigned int register_space;
    unsigned int register_index;
    enum vkd3d_shader_resource_type resource_type;
    enum vkd3d_shader_resource_data_type resource_data_type;
    /** A mask of vkd3d_shader_descriptor_info_flag. */
    unsigned int flags;
    /** ~0u for an unbounded range. */
    unsigned int count;
};

/** Release it with vkd3d_shader_free_scan_descriptor_info(). */
struct vkd3d_shader_scan_descriptor_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    struct vkd3d_shader_descriptor_info *descriptors;
    unsigned int descriptor_count;
};

/** A texture and a sampler that the shader uses together. sampler_index may be VKD3D_SHADER_DUMMY_SAMPLER_INDEX. */
struct vkd3d_shader_combined_resource_sampler_info
{
    unsigned int resource_space;
    unsigned int resource_index;
    unsigned int sampler_space;
    unsigned int sampler_index;
};

/** Release it with vkd3d_shader_free_scan_combined_resource_sampler_info(). */
struct vkd3d_shader_scan_combined_resource_sampler_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    struct vkd3d_shader_combined_resource_sampler_info *combined_samplers;
    unsigned int combined_sampler_count;
};

/** Release it with vkd3d_shader_free_scan_signature_info(). */
struct vkd3d_shader_scan_signature_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    struct vkd3d_shader_signature input;
    struct vkd3d_shader_signature output;
    /** Empty except in hull and domain shaders. */
    struct vkd3d_shader_signature patch_constant;
};

/** What a hull shader asks of the tessellator, for a vkd3d_shader_spirv_domain_shader_target_info. */
struct vkd3d_shader_scan_hull_shader_tessellation_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_HULL_SHADER_TESSELLATION_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    enum vkd3d_shader_tessellator_output_primitive output_primitive;
    enum vkd3d_shader_tessellator_partitioning partitioning;
};

/** The [numthreads] of a compute, mesh or amplification shader. Other stages give zeros. */
struct vkd3d_shader_scan_thread_group_size_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_THREAD_GROUP_SIZE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    unsigned int x, y, z;
};

/** The modes that Direct3D gives the shader, whatever the options that replace them say: FLUSH_TO_ZERO for floats
 * unless it asks to preserve them, and PRESERVE for halves and doubles if it has any. */
struct vkd3d_shader_scan_denormal_mode_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DENORMAL_MODE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    enum vkd3d_shader_denormal_mode f16_denormal_mode;
    enum vkd3d_shader_denormal_mode f32_denormal_mode;
    enum vkd3d_shader_denormal_mode f64_denormal_mode;
};

/** The flags that the shader itself has, whatever the options that replace them say. */
struct vkd3d_shader_scan_global_flags_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_SCAN_GLOBAL_FLAGS_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** A mask of vkd3d_shader_global_flags0. */
    uint32_t flags0;
    /** Zero; it has no flags yet. */
    uint32_t flags1;
};

/*
 * Shader models 1 to 3
 */

/** What Direct3D 9 learns from the bound textures, and SPIR-V must state. */
struct vkd3d_shader_d3dbc_source_info
{
    /** VKD3D_SHADER_STRUCTURE_TYPE_D3DBC_SOURCE_INFO */
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** For ps_1_x, which declares no samplers: 2D, 3D or cube. Without this structure all are 2D. */
    enum vkd3d_shader_resource_type texture_dimensions[6];
    /** Bit n makes sampler n compare depths. */
    uint32_t shadow_samplers;
};

/*
 * Containers
 */

enum vkd3d_shader_parse_dxbc_flags
{
    VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM = 0x1,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_PARSE_DXBC_FLAGS),
};

struct vkd3d_shader_dxbc_section_desc
{
    /** Four characters such as "DXIL", the first in the lowest byte. */
    uint32_t tag;
    struct vkd3d_shader_code data;
};

struct vkd3d_shader_dxbc_desc
{
    /** "DXBC". */
    uint32_t tag;
    uint32_t checksum[4];
    unsigned int version;
    /** Of the whole container, in bytes. */
    size_t size;
    size_t section_count;
    struct vkd3d_shader_dxbc_section_desc *sections;
};

/*
 * Root signatures: each type has the layout and the values of the D3D12 type that its comment names
 */

/** D3D12_FILTER */
enum vkd3d_shader_filter
{
    VKD3D_SHADER_FILTER_MIN_MAG_MIP_POINT = 0x000,
    VKD3D_SHADER_FILTER_MIN_MAG_POINT_MIP_LINEAR = 0x001,
    VKD3D_SHADER_FILTER_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x004,
    VKD3D_SHADER_FILTER_MIN_POINT_MAG_MIP_LINEAR = 0x005,
    VKD3D_SHADER_FILTER_MIN_LINEAR_MAG_MIP_POINT = 0x010,
    VKD3D_SHADER_FILTER_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x011,
    VKD3D_SHADER_FILTER_MIN_MAG_LINEAR_MIP_POINT = 0x014,
    VKD3D_SHADER_FILTER_MIN_MAG_MIP_LINEAR = 0x015,
    VKD3D_SHADER_FILTER_ANISOTROPIC = 0x055,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_MAG_MIP_POINT = 0x080,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_MAG_POINT_MIP_LINEAR = 0x081,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x084,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_POINT_MAG_MIP_LINEAR = 0x085,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_LINEAR_MAG_MIP_POINT = 0x090,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x091,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_MAG_LINEAR_MIP_POINT = 0x094,
    VKD3D_SHADER_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR = 0x095,
    VKD3D_SHADER_FILTER_COMPARISON_ANISOTROPIC = 0x0d5,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_MAG_MIP_POINT = 0x100,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_MAG_POINT_MIP_LINEAR = 0x101,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x104,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_POINT_MAG_MIP_LINEAR = 0x105,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_LINEAR_MAG_MIP_POINT = 0x110,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x111,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_MAG_LINEAR_MIP_POINT = 0x114,
    VKD3D_SHADER_FILTER_MINIMUM_MIN_MAG_MIP_LINEAR = 0x115,
    VKD3D_SHADER_FILTER_MINIMUM_ANISOTROPIC = 0x155,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_MAG_MIP_POINT = 0x180,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_MAG_POINT_MIP_LINEAR = 0x181,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_POINT_MAG_LINEAR_MIP_POINT = 0x184,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_POINT_MAG_MIP_LINEAR = 0x185,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_LINEAR_MAG_MIP_POINT = 0x190,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_LINEAR_MAG_POINT_MIP_LINEAR = 0x191,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_MAG_LINEAR_MIP_POINT = 0x194,
    VKD3D_SHADER_FILTER_MAXIMUM_MIN_MAG_MIP_LINEAR = 0x195,
    VKD3D_SHADER_FILTER_MAXIMUM_ANISOTROPIC = 0x1d5,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_FILTER),
};

/** D3D12_TEXTURE_ADDRESS_MODE */
enum vkd3d_shader_texture_address_mode
{
    VKD3D_SHADER_TEXTURE_ADDRESS_MODE_WRAP = 1,
    VKD3D_SHADER_TEXTURE_ADDRESS_MODE_MIRROR = 2,
    VKD3D_SHADER_TEXTURE_ADDRESS_MODE_CLAMP = 3,
    VKD3D_SHADER_TEXTURE_ADDRESS_MODE_BORDER = 4,
    VKD3D_SHADER_TEXTURE_ADDRESS_MODE_MIRROR_ONCE = 5,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_TEXTURE_ADDRESS_MODE),
};

/** D3D12_STATIC_BORDER_COLOR */
enum vkd3d_shader_static_border_colour
{
    VKD3D_SHADER_STATIC_BORDER_COLOUR_TRANSPARENT_BLACK = 0,
    VKD3D_SHADER_STATIC_BORDER_COLOUR_OPAQUE_BLACK = 1,
    VKD3D_SHADER_STATIC_BORDER_COLOUR_OPAQUE_WHITE = 2,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_STATIC_BORDER_COLOUR),
};

/** D3D12_STATIC_SAMPLER_DESC */
struct vkd3d_shader_static_sampler_desc
{
    enum vkd3d_shader_filter filter;
    enum vkd3d_shader_texture_address_mode address_u;
    enum vkd3d_shader_texture_address_mode address_v;
    enum vkd3d_shader_texture_address_mode address_w;
    float mip_lod_bias;
    unsigned int max_anisotropy;
    enum vkd3d_shader_comparison_func comparison_func;
    enum vkd3d_shader_static_border_colour border_colour;
    float min_lod;
    float max_lod;
    unsigned int shader_register;
    unsigned int register_space;
    enum vkd3d_shader_visibility shader_visibility;
};

/** D3D12_DESCRIPTOR_RANGE_FLAGS */
enum vkd3d_shader_descriptor_range_flags
{
    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_NONE = 0x0,
    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_VOLATILE = 0x1,
    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DATA_VOLATILE = 0x2,
    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4,
    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DATA_STATIC = 0x8,
    VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS = 0x10000,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_DESCRIPTOR_RANGE_FLAGS),
};

/** D3D12_DESCRIPTOR_RANGE */
struct vkd3d_shader_descriptor_range
{
    enum vkd3d_shader_descriptor_type range_type;
    /** ~0u for an unbounded range. */
    unsigned int descriptor_count;
    unsigned int base_shader_register;
    unsigned int register_space;
    /** In descriptors. ~0u places the range right after the one before it. */
    unsigned int descriptor_table_offset;
};

/** D3D12_DESCRIPTOR_RANGE1 */
struct vkd3d_shader_descriptor_range1
{
    enum vkd3d_shader_descriptor_type range_type;
    unsigned int descriptor_count;
    unsigned int base_shader_register;
    unsigned int register_space;
    enum vkd3d_shader_descriptor_range_flags flags;
    unsigned int descriptor_table_offset;
};

/** D3D12_ROOT_DESCRIPTOR_TABLE */
struct vkd3d_shader_root_descriptor_table
{
    unsigned int descriptor_range_count;
    const struct vkd3d_shader_descriptor_range *descriptor_ranges;
};

/** D3D12_ROOT_DESCRIPTOR_TABLE1 */
struct vkd3d_shader_root_descriptor_table1
{
    unsigned int descriptor_range_count;
    const struct vkd3d_shader_descriptor_range1 *descriptor_ranges;
};

/** D3D12_ROOT_CONSTANTS */
struct vkd3d_shader_root_constants
{
    unsigned int shader_register;
    unsigned int register_space;
    /** In 32-bit words. */
    unsigned int value_count;
};

/** D3D12_ROOT_DESCRIPTOR_FLAGS */
enum vkd3d_shader_root_descriptor_flags
{
    VKD3D_SHADER_ROOT_DESCRIPTOR_FLAG_NONE = 0x0,
    VKD3D_SHADER_ROOT_DESCRIPTOR_FLAG_DATA_VOLATILE = 0x2,
    VKD3D_SHADER_ROOT_DESCRIPTOR_FLAG_DATA_STATIC_WHILE_SET_AT_EXECUTE = 0x4,
    VKD3D_SHADER_ROOT_DESCRIPTOR_FLAG_DATA_STATIC = 0x8,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_ROOT_DESCRIPTOR_FLAGS),
};

/** D3D12_ROOT_DESCRIPTOR */
struct vkd3d_shader_root_descriptor
{
    unsigned int shader_register;
    unsigned int register_space;
};

/** D3D12_ROOT_DESCRIPTOR1 */
struct vkd3d_shader_root_descriptor1
{
    unsigned int shader_register;
    unsigned int register_space;
    enum vkd3d_shader_root_descriptor_flags flags;
};

/** D3D12_ROOT_PARAMETER_TYPE. CBV, SRV and UAV all select the "descriptor" member of a parameter. */
enum vkd3d_shader_root_parameter_type
{
    VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE = 0,
    VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS = 1,
    VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV = 2,
    VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV = 3,
    VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV = 4,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_ROOT_PARAMETER_TYPE),
};

/** D3D12_ROOT_PARAMETER */
struct vkd3d_shader_root_parameter
{
    enum vkd3d_shader_root_parameter_type parameter_type;
    union
    {
        struct vkd3d_shader_root_descriptor_table descriptor_table;
        struct vkd3d_shader_root_constants constants;
        struct vkd3d_shader_root_descriptor descriptor;
    } u;
    enum vkd3d_shader_visibility shader_visibility;
};

/** D3D12_ROOT_PARAMETER1 */
struct vkd3d_shader_root_parameter1
{
    enum vkd3d_shader_root_parameter_type parameter_type;
    union
    {
        struct vkd3d_shader_root_descriptor_table1 descriptor_table;
        struct vkd3d_shader_root_constants constants;
        struct vkd3d_shader_root_descriptor1 descriptor;
    } u;
    enum vkd3d_shader_visibility shader_visibility;
};

/** D3D12_ROOT_SIGNATURE_FLAGS */
enum vkd3d_shader_root_signature_flags
{
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_NONE = 0x00,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT = 0x01,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_DENY_VERTEX_SHADER_ROOT_ACCESS = 0x02,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_DENY_HULL_SHADER_ROOT_ACCESS = 0x04,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_DENY_DOMAIN_SHADER_ROOT_ACCESS = 0x08,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_DENY_GEOMETRY_SHADER_ROOT_ACCESS = 0x10,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_DENY_PIXEL_SHADER_ROOT_ACCESS = 0x20,
    VKD3D_SHADER_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT = 0x40,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_ROOT_SIGNATURE_FLAGS),
};

/** D3D12_ROOT_SIGNATURE_DESC */
struct vkd3d_shader_root_signature_desc
{
    unsigned int parameter_count;
    const struct vkd3d_shader_root_parameter *parameters;
    unsigned int static_sampler_count;
    const struct vkd3d_shader_static_sampler_desc *static_samplers;
    enum vkd3d_shader_root_signature_flags flags;
};

/** D3D12_ROOT_SIGNATURE_DESC1 */
struct vkd3d_shader_root_signature_desc1
{
    unsigned int parameter_count;
    const struct vkd3d_shader_root_parameter1 *parameters;
    unsigned int static_sampler_count;
    const struct vkd3d_shader_static_sampler_desc *static_samplers;
    enum vkd3d_shader_root_signature_flags flags;
};

/** D3D_ROOT_SIGNATURE_VERSION */
enum vkd3d_shader_root_signature_version
{
    VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 = 1,
    VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1 = 2,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_ROOT_SIGNATURE_VERSION),
};

/** D3D12_VERSIONED_ROOT_SIGNATURE_DESC */
struct vkd3d_shader_versioned_root_signature_desc
{
    enum vkd3d_shader_root_signature_version version;
    union
    {
        struct vkd3d_shader_root_signature_desc v_1_0;
        struct vkd3d_shader_root_signature_desc1 v_1_1;
    } u;
};

/*
 * Functions
 */

/* Those that return int return a vkd3d_result. Where there is a "messages" argument it may be NULL. Otherwise it
 * receives, after success and failure alike, NULL or a string for vkd3d_shader_free_messages(). An error in it reads
 * "name:line:column: Ennnn: text". */

#ifdef LIBVKD3D_SHADER_SOURCE
#define VKD3D_SHADER_API VKD3D_EXPORT
#else
#define VKD3D_SHADER_API VKD3D_IMPORT
#endif

/* A program that loads the library at run time defines this, and uses the pointer types further down. */
#ifndef VKD3D_SHADER_NO_PROTOTYPES

/** Returns a static description of the library, and the interface version through whichever pointer is not NULL. */
VKD3D_SHADER_API const char *vkd3d_shader_get_version(unsigned int *major, unsigned int *minor);

/** Returns a static array of "count" entries. */
VKD3D_SHADER_API const enum vkd3d_shader_source_type *vkd3d_shader_get_supported_source_types(unsigned int *count);

/** Returns a static array of the "count" targets that a source type can be compiled to. */
VKD3D_SHADER_API const enum vkd3d_shader_target_type *vkd3d_shader_get_supported_target_types(
        enum vkd3d_shader_source_type source_type, unsigned int *count);

/** Sends the output that VKD3D_SHADER_DEBUG asks for to a callback, or to standard error again if that is NULL. */
VKD3D_SHADER_API void vkd3d_shader_set_log_callback(PFN_vkd3d_log callback);

/** Translates a shader, and fills any scan structures in the chain. Release "out" with
 * vkd3d_shader_free_shader_code(); after a failure there is nothing to release. */
VKD3D_SHADER_API int vkd3d_shader_compile(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages);

/** Runs only the HLSL preprocessor. Release "out" with vkd3d_shader_free_shader_code(). */
VKD3D_SHADER_API int vkd3d_shader_preprocess(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages);

/** Fills the scan structures in the chain without producing code. The target type is ignored. */
VKD3D_SHADER_API int vkd3d_shader_scan(const struct vkd3d_shader_compile_info *compile_info, char **messages);

/** Reads the input signature of a container. Keep "dxbc" alive while the names are in use, and release the result
 * with vkd3d_shader_free_shader_signature(). */
VKD3D_SHADER_API int vkd3d_shader_parse_input_signature(
        const struct vkd3d_shader_code *dxbc, struct vkd3d_shader_signature *signature, char **messages);

/** Returns the matching element, or NULL. Names are compared without regard to case. */
VKD3D_SHADER_API struct vkd3d_shader_signature_element *vkd3d_shader_find_signature_element(
        const struct vkd3d_shader_signature *signature, const char *semantic_name, unsigned int semantic_index,
        unsigned int stream_index);

/** Matches one stage's outputs to the next one's inputs by semantic. "varyings" needs room for an entry for each
 * input; "count" receives the number written. A FOG input that no output matches gets an index which is out of range,
 * but which takes the fog coordinate if FOG_SOURCE adds one. */
VKD3D_SHADER_API void vkd3d_shader_build_varying_map(const struct vkd3d_shader_signature *output_signature,
        const struct vkd3d_shader_signature *input_signature, unsigned int *count,
        struct vkd3d_shader_varying_map *varyings);

/** Lists the sections of a container, whose data points into "dxbc". "flags" is a mask of
 * vkd3d_shader_parse_dxbc_flags. Release the result with vkd3d_shader_free_dxbc(). */
VKD3D_SHADER_API int vkd3d_shader_parse_dxbc(
        const struct vkd3d_shader_code *dxbc, uint32_t flags, struct vkd3d_shader_dxbc_desc *desc, char **messages);

/** Builds a container, checksum included. Release it with vkd3d_shader_free_shader_code(). */
VKD3D_SHADER_API int vkd3d_shader_serialize_dxbc(size_t section_count,
        const struct vkd3d_shader_dxbc_section_desc *sections, struct vkd3d_shader_code *dxbc, char **messages);

/** Reads the root signature in a container. Release it with vkd3d_shader_free_root_signature(). */
VKD3D_SHADER_API int vkd3d_shader_parse_root_signature(const struct vkd3d_shader_code *dxbc,
        struct vkd3d_shader_versioned_root_signature_desc *root_signature, char **messages);

/** Checks a root signature and puts it in a container. Release that with vkd3d_shader_free_shader_code(). */
VKD3D_SHADER_API int vkd3d_shader_serialize_root_signature(
        const struct vkd3d_shader_versioned_root_signature_desc *root_signature, struct vkd3d_shader_code *dxbc,
        char **messages);

/** Copies a root signature into the other version: going to 1.0 drops the flags, and going to 1.1 marks everything
 * volatile. Release "dst" with vkd3d_shader_free_root_signature(). */
VKD3D_SHADER_API int vkd3d_shader_convert_root_signature(struct vkd3d_shader_versioned_root_signature_desc *dst,
        enum vkd3d_shader_root_signature_version version, const struct vkd3d_shader_versioned_root_signature_desc *src);

/* Each of these but the first releases what a structure points to, and not the structure itself. */
VKD3D_SHADER_API void vkd3d_shader_free_messages(char *messages);
VKD3D_SHADER_API void vkd3d_shader_free_shader_code(struct vkd3d_shader_code *code);
VKD3D_SHADER_API void vkd3d_shader_free_shader_signature(struct vkd3d_shader_signature *signature);
VKD3D_SHADER_API void vkd3d_shader_free_dxbc(struct vkd3d_shader_dxbc_desc *dxbc);
VKD3D_SHADER_API void vkd3d_shader_free_root_signature(
        struct vkd3d_shader_versioned_root_signature_desc *root_signature);
VKD3D_SHADER_API void vkd3d_shader_free_scan_descriptor_info(
        struct vkd3d_shader_scan_descriptor_info *scan_descriptor_info);
VKD3D_SHADER_API void vkd3d_shader_free_scan_signature_info(struct vkd3d_shader_scan_signature_info *info);
VKD3D_SHADER_API void vkd3d_shader_free_scan_combined_resource_sampler_info(
        struct vkd3d_shader_scan_combined_resource_sampler_info *info);

#endif

typedef const char *(*PFN_vkd3d_shader_get_version)(unsigned int *major, unsigned int *minor);
typedef const enum vkd3d_shader_source_type *(*PFN_vkd3d_shader_get_supported_source_types)(unsigned int *count);
typedef const enum vkd3d_shader_target_type *(*PFN_vkd3d_shader_get_supported_target_types)(
        enum vkd3d_shader_source_type source_type, unsigned int *count);
typedef void (*PFN_vkd3d_shader_set_log_callback)(PFN_vkd3d_log callback);
typedef int (*PFN_vkd3d_shader_compile)(
        const struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages);
typedef int (*PFN_vkd3d_shader_scan)(const struct vkd3d_shader_compile_info *compile_info, char **messages);
typedef int (*PFN_vkd3d_shader_parse_input_signature)(
        const struct vkd3d_shader_code *dxbc, struct vkd3d_shader_signature *signature, char **messages);
typedef struct vkd3d_shader_signature_element *(*PFN_vkd3d_shader_find_signature_element)(
        const struct vkd3d_shader_signature *signature, const char *semantic_name, unsigned int semantic_index,
        unsigned int stream_index);
typedef void (*PFN_vkd3d_shader_build_varying_map)(const struct vkd3d_shader_signature *output_signature,
        const struct vkd3d_shader_signature *input_signature, unsigned int *count,
        struct vkd3d_shader_varying_map *varyings);
typedef int (*PFN_vkd3d_shader_parse_dxbc)(
        const struct vkd3d_shader_code *dxbc, uint32_t flags, struct vkd3d_shader_dxbc_desc *desc, char **messages);
typedef int (*PFN_vkd3d_shader_serialize_dxbc)(size_t section_count,
        const struct vkd3d_shader_dxbc_section_desc *sections, struct vkd3d_shader_code *dxbc, char **messages);
typedef int (*PFN_vkd3d_shader_parse_root_signature)(const struct vkd3d_shader_code *dxbc,
        struct vkd3d_shader_versioned_root_signature_desc *root_signature, char **messages);
typedef int (*PFN_vkd3d_shader_serialize_root_signature)(
        const struct vkd3d_shader_versioned_root_signature_desc *root_signature, struct vkd3d_shader_code *dxbc,
        char **messages);
typedef int (*PFN_vkd3d_shader_convert_root_signature)(struct vkd3d_shader_versioned_root_signature_desc *dst,
        enum vkd3d_shader_root_signature_version version, const struct vkd3d_shader_versioned_root_signature_desc *src);
typedef void (*PFN_vkd3d_shader_free_messages)(char *messages);
typedef void (*PFN_vkd3d_shader_free_shader_code)(struct vkd3d_shader_code *code);
typedef void (*PFN_vkd3d_shader_free_shader_signature)(struct vkd3d_shader_signature *signature);
typedef void (*PFN_vkd3d_shader_free_dxbc)(struct vkd3d_shader_dxbc_desc *dxbc);
typedef void (*PFN_vkd3d_shader_free_root_signature)(struct vkd3d_shader_versioned_root_signature_desc *root_signature);
typedef void (*PFN_vkd3d_shader_free_scan_descriptor_info)(
        struct vkd3d_shader_scan_descriptor_info *scan_descriptor_info);
typedef void (*PFN_vkd3d_shader_free_scan_signature_info)(struct vkd3d_shader_scan_signature_info *info);
typedef void (*PFN_vkd3d_shader_free_scan_combined_resource_sampler_info)(
        struct vkd3d_shader_scan_combined_resource_sampler_info *info);
/** Upstream's type differs from the function's, in the result and the const; it is kept so that sources compile. */
typedef void (*PFN_vkd3d_shader_preprocess)(
        struct vkd3d_shader_compile_info *compile_info, struct vkd3d_shader_code *out, char **messages);

#ifdef __cplusplus
}
#endif

#endif
