/* What the device allows, and the pipeline state that moves into the shader. An interface fills it in once. */
#ifndef VKD3D_TARGET_H
#define VKD3D_TARGET_H

#include "base/context.h"
#include "target/quirks.h"
#include "vsir/declarations.h"

enum target_error
{
    TARGET_ERROR_NO_BINDING = MESSAGE_BASE_SPIRV + 1,
    TARGET_ERROR_BAD_BINDING,
    TARGET_ERROR_BAD_PARAMETER,
    TARGET_ERROR_BAD_STREAM_OUTPUT,
    TARGET_ERROR_BAD_SIGNATURE,
    TARGET_ERROR_WRONG_STAGE,
    TARGET_ERROR_FEATURE_OFF,
    TARGET_ERROR_INEXPRESSIBLE,
    TARGET_ERROR_LIMIT,
};

#define SPIRV_VERSION(minor) (0x10000u | (uint32_t)(minor) << 8)

/* SPIR-V's extensions. */
enum target_extension
{
    TARGET_MAXIMAL_RECONVERGENCE,
    TARGET_FLOAT_CONTROLS,
    TARGET_MULTIVIEW,
    TARGET_BARYCENTRIC,
    TARGET_SHADING_RATE,
    TARGET_COMPUTE_DERIVATIVES,
    TARGET_RAY_QUERY,
    TARGET_RAY_TRACING,
    TARGET_MESH_SHADER,
    TARGET_IMAGE_INT64,
    TARGET_FULLY_COVERED,
    TARGET_DEMOTE,
    TARGET_DESCRIPTOR_INDEXING,
    TARGET_STENCIL_EXPORT,
    TARGET_VIEWPORT_INDEX_LAYER,
    TARGET_INTERLOCK,
    TARGET_DRAW_PARAMETERS,
    TARGET_BUFFER_ADDRESS,
    TARGET_16_BIT_STORAGE,
    TARGET_NV_COMPUTE_DERIVATIVES,
    /* Only Vulkan has a name for this one: shaderImageFloat32Atomics. */
    TARGET_FLOAT_IMAGE_ATOMICS,
    TARGET_INTEGER_DOT,
    TARGET_OPACITY_MICROMAP,
    /* Vendors' intrinsics need these. */
    TARGET_HIT_OBJECTS,
    TARGET_CLUSTERS,
    TARGET_CLOCK,
    TARGET_COOPERATIVE_MATRIX,
    TARGET_FLOAT8,
    TARGET_MEMORY_MODEL,
    TARGET_EXTENSION_COUNT,
};

#define TARGET_BIT(extension) (1ull << (extension))
#define TARGET_NVAPI_EXTENSIONS \
    (TARGET_BIT(TARGET_HIT_OBJECTS) | TARGET_BIT(TARGET_CLUSTERS) | TARGET_BIT(TARGET_CLOCK))

/* What the device has, beside extensions. */
enum target_feature
{
    TARGET_FEATURE_INT64 = 0x1,
    TARGET_FEATURE_FLOAT64 = 0x2,
    TARGET_FEATURE_WAVE_OPS = 0x4,
    TARGET_FEATURE_ZEROED_GROUP_MEMORY = 0x8,
    /* Arithmetic on 16-bit floats and integers. */
    TARGET_FEATURE_16_BIT = 0x10,
    TARGET_FEATURE_FORMATLESS_READS = 0x20,
    /* Geometry and domain shaders may write the size of a point. */
    TARGET_FEATURE_LATE_POINT_SIZE = 0x40,
    /* A vector that lies partly beyond a storage buffer keeps the components that lie within. */
    TARGET_FEATURE_ROBUST_COMPONENTS = 0x80,
};

/* These have the numbers of vkd3d's names. */
enum target_parameter_name
{
    PARAMETER_SAMPLE_COUNT = 1,
    /* enum target_comparison */
    PARAMETER_ALPHA_TEST,
    PARAMETER_ALPHA_REFERENCE,
    PARAMETER_CLIP_PLANE_MASK = 5,
    PARAMETER_CLIP_PLANE_0,
    PARAMETER_POINT_SIZE = PARAMETER_CLIP_PLANE_0 + 8,
    PARAMETER_POINT_SIZE_MIN,
    PARAMETER_POINT_SIZE_MAX,
    PARAMETER_POINT_SPRITE,
    /* enum target_fog_mode */
    PARAMETER_FOG_MODE,
    PARAMETER_FOG_COLOUR,
    PARAMETER_FOG_END,
    PARAMETER_FOG_SCALE,
    /* enum target_fog_source */
    PARAMETER_FOG_SOURCE,
    /* These three have one for each texture stage of ps_1_x. */
    PARAMETER_BUMP_MATRIX_0,
    PARAMETER_BUMP_SCALE_0 = PARAMETER_BUMP_MATRIX_0 + 6,
    PARAMETER_BUMP_OFFSET_0 = PARAMETER_BUMP_SCALE_0 + 6,
    PARAMETER_COUNT = PARAMETER_BUMP_OFFSET_0 + 6,
};

/* These three have vkd3d's numbers too. */
enum target_comparison
{
    COMPARISON_NEVER = 1,
    COMPARISON_LESS,
    COMPARISON_EQUAL,
    COMPARISON_LESS_EQUAL,
    COMPARISON_GREATER,
    COMPARISON_NOT_EQUAL,
    COMPARISON_GREATER_EQUAL,
    COMPARISON_ALWAYS,
};

enum target_fog_mode
{
    FOG_MODE_NONE,
    FOG_MODE_EXP,
    FOG_MODE_EXP2,
    FOG_MODE_LINEAR,
};

enum target_fog_source
{
    FOG_SOURCE_FOG,
    FOG_SOURCE_FOG_OR_SPECULAR_W,
    FOG_SOURCE_Z,
    FOG_SOURCE_W,
};

enum target_parameter_kind
{
    PARAMETER_ABSENT,
    PARAMETER_IMMEDIATE,
    PARAMETER_SPECIALISATION,
    PARAMETER_IN_BUFFER,
    /* The caller's description of it makes no sense, which matters only if it is needed. */
    PARAMETER_MALFORMED,
};

struct target_parameter
{
    uint8_t kind; /* enum target_parameter_kind */
    /* u32, f32 or f32x4. */
    vsir_type type;
    /* The value; or in words[0] the first specialisation id, or the layout's record of the block that holds it. */
    uint32_t words[4];
};

enum target_views
{
    /* SV_ViewID is Vulkan's view index. */
    VIEWS_NATIVE,
    /* It is 0. */
    VIEWS_NONE,
    /* A specialisation constant has 2 bits of it for each view index. */
    VIEWS_MAPPED,
};

struct target_view_instancing
{
    uint8_t kind; /* enum target_views */
    /* The shader feeds the rasteriser, and a constant has 8 bits for each view ID that are added to the viewport. */
    bool offsets_viewport;
    /* The ids of the two constants. */
    uint32_t view_constant, viewport_constant;
};

#define TARGET_MAX_RENDER_TARGETS 8

struct target
{
    const char *entry_point;
    uint32_t lowest_version, highest_version;
    /* TARGET_BIT() of each that is allowed. */
    uint64_t extensions;
    uint32_t features;
    bool is_opengl, origin_lower_left;
    /* The module has no names and no source lines. */
    bool strips_debug;
    /* Minimum-precision values are computed in 16 bits rather than 32. */
    bool native_minimum_precision;
    /* The device has none of the features that came after Vulkan 1.1: 64-bit atomics, and wave operations on 64-bit
     * integers. */
    bool lacks_later_features;
    /* The modes of TARGET_FLOAT_CONTROLS that it has. Special floats are NaN, infinity and -0, at any width. */
    bool preserves_16_bit_denormals, preserves_64_bit_denormals, preserves_special_floats;
    /* If it computes in halves at all, it has the mode that rounds them towards zero. */
    bool can_truncate_halves;
    /* Positions are not Invariant. */
    bool position_may_vary;

    /* Derivatives outside pixel shaders work on rows of four threads, but not on squares. */
    bool only_linear_derivatives;
    /* Wave operations work before the rasteriser too, which the wave feature does not promise. */
    bool has_waves_in_all_stages;
    /* The caller has not said whether reads may have no format, so they may where the shader needs that. */
    bool trusts_uav_reads;
    /* The caller knows that its drivers let an image of integers be declared for a view of floats. */
    bool retypes_images;
    /* A further limit on tessellation factors, or 0. */
    uint32_t max_tess_factor;
    struct target_view_instancing views;
    /* A point whose size is not written is 1 wide, as in Direct3D 10 and later. */
    bool has_default_point_size;
    /* Maps of sampler feedback have the form that lower/sampler_feedback.c describes. */
    bool has_feedback_maps;
    /* A sample's offset need not be constant, as with maintenance8. */
    bool takes_computed_offsets;

    bool dual_source_blending;
    /* A bit for each render target that has a swizzle. swizzles[t][c] is the shader's component for channel c. */
    uint8_t swizzled_targets;
    uint8_t swizzles[TARGET_MAX_RENDER_TARGETS][4];

    struct target_parameter parameters[PARAMETER_COUNT];
    /* A parameter that is needed but absent becomes a specialisation constant, from this id on. */
    uint32_t free_specialisation_id;

    /* Ray flags that are computed never skip triangles or boxes, since the device cannot. */
    bool lacks_primitive_culling;
    /* The scenes of TraceRay(), and those of ray queries, may have opacity micromaps. */
    bool rays_meet_micromaps, queries_meet_micromaps;

    /* Cooperative matrices of halves and of 8-bit floats are laid out as lower/wave_matrix.h has them. */
    bool has_rdna4_matrices;

    /* enum target_quirk */
    uint32_t quirks;
    /* What the shader is told that its waves have, or 0 for the truth. */
    uint32_t claimed_wave_size;
    /* enum vsir_hint: for all loops or all branches, whatever the shader says. */
    uint8_t forced_hints;
};

static inline bool target_allows(const struct target *target, enum target_extension extension)
{
    return target->extensions & TARGET_BIT(extension);
}

/* Tracing a ray or calling a shader may regroup the lanes, so Vulkan forbids the mode where that can happen. */
static inline bool target_reconverges_maximally(const struct target *target, enum vsir_stage stage)
{
    return target_allows(target, TARGET_MAXIMAL_RECONVERGENCE) && !(RAY_STAGES >> stage & 1);
}

static inline bool target_has_quirk(const struct target *target, enum target_quirk quirk)
{
    return target->quirks & quirk;
}

#endif
