/*
 * Additions to the vkd3d 2.2 interface that only this implementation has.
 *
 * SPDX-License-Identifier: LGPL-2.1-or-later
 *
 * Everything here is optional. Structures join the "next" chain of struct vkd3d_shader_compile_info, and options
 * its "options" array. The numbers are clear of vkd3d's, which ignores what it does not know.
 */
#ifndef VKD3D_SHADER_EXT_H
#define VKD3D_SHADER_EXT_H

#include <vkd3d_shader.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The "type" of each structure in this header. */
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO ((enum vkd3d_shader_structure_type)0x45580000)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_HEAP_INFO ((enum vkd3d_shader_structure_type)0x45580001)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_ENTRY_POINT_INFO ((enum vkd3d_shader_structure_type)0x45580002)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_INSPECT_INFO ((enum vkd3d_shader_structure_type)0x45580003)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_MESH_INFO ((enum vkd3d_shader_structure_type)0x45580004)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_PDB_INFO ((enum vkd3d_shader_structure_type)0x45580005)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_QUIRK_INFO ((enum vkd3d_shader_structure_type)0x45580010)
#define VKD3D_SHADER_STRUCTURE_TYPE_EXT_NVAPI_INFO ((enum vkd3d_shader_structure_type)0x45580011)

/** If non-zero, raw and structured buffers, SRVs and UAVs alike, and UAV counters are storage buffers. */
#define VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS ((enum vkd3d_shader_compile_option_name)0x45580000)

/** If non-zero, SPIR-V that is compiled from HLSL has its source lines, unless STRIP_DEBUG is given. */
#define VKD3D_SHADER_COMPILE_OPTION_EXT_HLSL_LINES ((enum vkd3d_shader_compile_option_name)0x45580001)

/** What a scan adds to the flags of struct vkd3d_shader_descriptor_info. */
enum vkd3d_shader_ext_descriptor_flag
{
    /** Its resource type is NONE. Its binding may have any flags; of several, one for buffers is taken. */
    VKD3D_SHADER_EXT_DESCRIPTOR_ACCELERATION_STRUCTURE = 0x10000,
    /** A raw or structured UAV with 64-bit atomics, which one of the options must make a storage buffer. */
    VKD3D_SHADER_EXT_DESCRIPTOR_NEEDS_STORAGE_BUFFER = 0x20000,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_EXT_DESCRIPTOR_FLAG),
};

/** SPIR-V extensions beyond those of enum vkd3d_shader_spirv_extension, as bits. */
enum vkd3d_shader_ext_extension
{
    /** Never needed, so used only when it is listed. */
    VKD3D_SHADER_EXT_KHR_MAXIMAL_RECONVERGENCE = 0x0001,
    /**
     * When it is listed, halves and doubles keep their denormals, and precise arithmetic keeps NaN, infinity and -0.
     * For a width whose denormals the device cannot keep, set its DENORMAL_MODE option to ANY.
     */
    VKD3D_SHADER_EXT_KHR_FLOAT_CONTROLS = 0x0002,
    VKD3D_SHADER_EXT_KHR_MULTIVIEW = 0x0004,
    VKD3D_SHADER_EXT_KHR_FRAGMENT_SHADER_BARYCENTRIC = 0x0008,
    VKD3D_SHADER_EXT_KHR_FRAGMENT_SHADING_RATE = 0x0010,
    /** Needs computeDerivativeGroupLinear alone. */
    VKD3D_SHADER_EXT_KHR_COMPUTE_SHADER_DERIVATIVES = 0x0020,
    VKD3D_SHADER_EXT_KHR_RAY_QUERY = 0x0040,
    VKD3D_SHADER_EXT_KHR_RAY_TRACING = 0x0080,
    VKD3D_SHADER_EXT_EXT_MESH_SHADER = 0x0100,
    VKD3D_SHADER_EXT_EXT_SHADER_IMAGE_INT64 = 0x0200,
    VKD3D_SHADER_EXT_EXT_FRAGMENT_FULLY_COVERED = 0x0400,
    /** These three are for NVAPI's hit objects, cluster ids and timer. The last needs shaderDeviceClock. */
    VKD3D_SHADER_EXT_NV_SHADER_INVOCATION_REORDER = 0x1000,
    VKD3D_SHADER_EXT_NV_CLUSTER_ACCELERATION_STRUCTURE = 0x2000,
    VKD3D_SHADER_EXT_KHR_SHADER_CLOCK = 0x4000,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_EXT_EXTENSION),
};

/** For "vulkan_minor_version": a shader gets the lowest SPIR-V version that it needs. */
#define VKD3D_SHADER_EXT_VULKAN_AS_NEEDED (~0u)

/**
 * States what the device takes; a shader that needs more is refused by name. A shader that uses 16-bit types, 64-bit
 * atomics, wave operations on such types or atomics on images of floats gets them, so the device must have those
 * features.
 *
 * Without this structure, a caller that gives struct vkd3d_shader_spirv_target_info gets only what that lists. For one
 * that gives neither, a shader gets the extensions and the lowest SPIR-V version that it needs.
 */
struct vkd3d_shader_ext_target_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The x of Vulkan 1.x. It allows SPIR-V 1.0, 1.3, 1.5 and 1.6 for 0, 1, 2 and 3 or more. */
    unsigned int vulkan_minor_version;
    /** Bits of enum vkd3d_shader_ext_extension. */
    uint32_t extensions;
};

/** The Vulkan descriptor types that an entry of ResourceDescriptorHeap or SamplerDescriptorHeap can have. */
enum vkd3d_shader_ext_heap
{
    VKD3D_SHADER_EXT_HEAP_SAMPLER,
    VKD3D_SHADER_EXT_HEAP_SAMPLED_IMAGE,
    VKD3D_SHADER_EXT_HEAP_STORAGE_IMAGE,
    VKD3D_SHADER_EXT_HEAP_UNIFORM_TEXEL_BUFFER,
    VKD3D_SHADER_EXT_HEAP_STORAGE_TEXEL_BUFFER,
    VKD3D_SHADER_EXT_HEAP_UNIFORM_BUFFER,
    VKD3D_SHADER_EXT_HEAP_STORAGE_BUFFER,
    VKD3D_SHADER_EXT_HEAP_ACCELERATION_STRUCTURE,
    /** Entry i is the counter of the UAV at index i. */
    VKD3D_SHADER_EXT_HEAP_UAV_COUNTER,
    VKD3D_SHADER_EXT_HEAP_COUNT,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_EXT_HEAP),
};

struct vkd3d_shader_ext_heap_binding
{
    enum vkd3d_shader_ext_heap heap;
    unsigned int set;
    unsigned int binding;
};

/**
 * Binds the descriptor heaps of shader model 6.6. Each heap is a runtime array that the shader's index selects
 * from. With mutable descriptors, several may share a binding. A heap that is used but not listed is an error.
 * Without this structure, heap h is binding h of set 1.
 */
struct vkd3d_shader_ext_heap_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    const struct vkd3d_shader_ext_heap_binding *bindings;
    unsigned int binding_count;
};

/**
 * Lists and chooses the entry points of a DXIL library. Without a name, the first is chosen.
 */
struct vkd3d_shader_ext_entry_point_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The entry point, as HLSL names it or as DXIL mangles it. May be NULL. */
    const char *name;
    /**
     * May be NULL. Called for each entry point before one is chosen. "stage" is the word that HLSL's [shader]
     * attribute takes. The strings last until it returns.
     */
    void (*report)(void *context, const char *name, const char *stage);
    void *context;
};

/**
 * Says that a pixel shader follows a mesh shader, whose outputs it then finds by semantic. Other stages ignore it.
 * Without this structure, inputs are placed by register, which cannot reach attributes of primitives.
 */
struct vkd3d_shader_ext_mesh_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The mesh shader's "output" and "patch_constant", as struct vkd3d_shader_scan_signature_info gives them. */
    struct vkd3d_shader_signature vertex_outputs;
    struct vkd3d_shader_signature primitive_outputs;
};

/** Workarounds for faults of single games and drivers, as bits. */
enum vkd3d_shader_ext_quirk
{
    /** As the next, but only in a shader that has a fence for UAVs somewhere. */
    VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS_IF_FENCED = 0x0001,
    /** Each barrier that waits for the group also orders accesses to UAVs. */
    VKD3D_SHADER_EXT_QUIRK_UAV_BARRIERS = 0x0002,
    /** The lanes of a wave see one another's accesses to group memory in order, without a barrier. */
    VKD3D_SHADER_EXT_QUIRK_WAVE_BARRIERS = 0x0004,
    /** An explicit level of a cube stops three before the last, which is 8x8 in a full chain. */
    VKD3D_SHADER_EXT_QUIRK_SKIP_SMALL_CUBE_LEVELS = 0x0008,
    /** Gradients that are multiples of the coordinates' derivatives become a bias. */
    VKD3D_SHADER_EXT_QUIRK_GRADIENTS_TO_BIAS = 0x0010,
    /** rsqrt(0) is the greatest float, and x / sqrt(y) is x * rsqrt(y). */
    VKD3D_SHADER_EXT_QUIRK_FINITE_RSQ = 0x0020,
    /** A precise mad is translated as any other. */
    VKD3D_SHADER_EXT_QUIRK_FUSE_PRECISE_MAD = 0x0040,
    /** All float arithmetic is precise. */
    VKD3D_SHADER_EXT_QUIRK_ALL_PRECISE = 0x0080,
    /** Each computed descriptor index is NonUniform. */
    VKD3D_SHADER_EXT_QUIRK_ALL_NON_UNIFORM = 0x0100,
    /** WaveGetLaneCount() is at most 32 in a group of 32 threads. */
    VKD3D_SHADER_EXT_QUIRK_CLAMP_WAVE_SIZE = 0x0200,
    /** In a group of threads, a quad broadcast or a coarse derivative that reads an inactive lane gives 0. */
    VKD3D_SHADER_EXT_QUIRK_GUARD_QUADS = 0x0400,
    /** A mesh shader that asks for more vertices or primitives than it declares draws nothing. */
    VKD3D_SHADER_EXT_QUIRK_GUARD_MESH_COUNTS = 0x0800,
    /** SV_ShadingRate does not reach the rasteriser, and a pixel shader reads 0. */
    VKD3D_SHADER_EXT_QUIRK_DROP_SHADING_RATE = 0x1000,
    /** WaveGetLaneCount() is 1, so that a shader takes its path without wave operations. */
    VKD3D_SHADER_EXT_QUIRK_ONE_LANE = 0x2000,
    /** The driver is told to unroll no loop. */
    VKD3D_SHADER_EXT_QUIRK_KEEP_LOOPS = 0x4000,
    /** A constant buffer that is bound by address gives 0 beyond 64 KiB. */
    VKD3D_SHADER_EXT_QUIRK_GUARD_ROOT_CBVS = 0x8000,

    VKD3D_FORCE_32_BIT_ENUM(VKD3D_SHADER_EXT_QUIRK),
};

/** Asks for workarounds. They depart from Direct3D's rules or cost time, so use them only for shaders that need them.
 */
struct vkd3d_shader_ext_quirk_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** Bits of enum vkd3d_shader_ext_quirk. An unknown bit is an error. */
    uint32_t quirks;
    /** A limit on tessellation factors below the shader's own, or 0. */
    unsigned int max_tess_factor;
};

/**
 * Names the UAV through which shaders spell NVAPI's intrinsics, as a game does with
 * NvAPI_D3D12_SetNvShaderExtnSlotSpace(). It then needs no binding. Without this structure it is a UAV like any other.
 */
struct vkd3d_shader_ext_nvapi_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    unsigned int register_space;
    unsigned int register_index;
};

/**
 * Says where DXC's -Fd put the names and source lines of a DXIL shader. It takes the place of VKD3D_SHADER_PDB_PATH.
 * A PDB that is missing, unreadable or another shader's gives a warning, and the shader is translated without it.
 */
struct vkd3d_shader_ext_pdb_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** The PDB, or a folder that holds it. With NULL, none is read. */
    const char *path;
};

/** Shows the steps of a translation to SPIR-V. The views are for people, and may change, except "bindings-json". */
struct vkd3d_shader_ext_inspect_info
{
    enum vkd3d_shader_structure_type type;
    const void *next;

    /** Names of views, separated by commas. An unknown name is an error whose message lists the known ones. */
    const char *views;
    /** Called for each view as it is made, even if the translation fails later. The strings last until it returns.
     */
    void (*report)(void *context, const char *view, const char *text);
    void *context;
};

#ifdef __cplusplus
}
#endif

#endif
