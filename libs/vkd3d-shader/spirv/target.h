/* What the caller asked of the SPIR-V, gathered from its options and chained structures. */
#ifndef VKD3D_SPIRV_TARGET_H
#define VKD3D_SPIRV_TARGET_H

#include "base/context.h"
#include "vkd3d_shader_ext.h"

enum spirv_error
{
    SPIRV_ERROR_NO_BINDING = MESSAGE_BASE_SPIRV + 1,
    SPIRV_ERROR_BAD_BINDING,
    SPIRV_ERROR_BAD_PARAMETER,
    SPIRV_ERROR_BAD_STREAM_OUTPUT,
    SPIRV_ERROR_BAD_SIGNATURE,
    SPIRV_ERROR_WRONG_STAGE,
    SPIRV_ERROR_FEATURE_OFF,
    SPIRV_ERROR_INEXPRESSIBLE,
    SPIRV_ERROR_LIMIT,
};

#define SPIRV_VERSION(minor) (0x10000u | (uint32_t)(minor) << 8)

/* The first eleven are in the order of the bits of enum vkd3d_shader_ext_extension, and the next five in that of
 * enum vkd3d_shader_spirv_extension. */
enum spirv_extension
{
    SPIRV_MAXIMAL_RECONVERGENCE,
    SPIRV_FLOAT_CONTROLS,
    SPIRV_MULTIVIEW,
    SPIRV_BARYCENTRIC,
    SPIRV_SHADING_RATE,
    SPIRV_COMPUTE_DERIVATIVES,
    SPIRV_RAY_QUERY,
    SPIRV_RAY_TRACING,
    SPIRV_MESH_SHADER,
    SPIRV_IMAGE_INT64,
    SPIRV_FULLY_COVERED,
    SPIRV_DEMOTE,
    SPIRV_DESCRIPTOR_INDEXING,
    SPIRV_STENCIL_EXPORT,
    SPIRV_VIEWPORT_INDEX_LAYER,
    SPIRV_INTERLOCK,
    SPIRV_DRAW_PARAMETERS,
    SPIRV_EXTENSION_COUNT,
};

struct spirv_target
{
    const char *entry_point;
    uint32_t lowest_version, highest_version;
    /* A bit for each allowed enum spirv_extension. */
    uint32_t extensions;
    /* enum vkd3d_shader_compile_option_feature_flags */
    uint32_t features;
    bool uav_storage_buffers, raw_storage_buffers;
    bool formatless_reads, tess_geom_point_size, origin_lower_left, is_opengl;

    /* Never NULL. */
    const struct vkd3d_shader_spirv_target_info *spirv;
    /* NULL if not given. */
    const struct vkd3d_shader_interface_info *bindings;
    const struct vkd3d_shader_descriptor_offset_info *offsets;
    const struct vkd3d_shader_ext_heap_info *heaps;
    const struct vkd3d_shader_ext_mesh_info *mesh;
    const struct vkd3d_shader_transform_feedback_info *stream_output;
    const struct vkd3d_shader_spirv_domain_shader_target_info *domain;
    const struct vkd3d_shader_parameter_info *parameters;
    const struct vkd3d_shader_varying_map_info *varyings;
};

void spirv_read_target(const struct vkd3d_shader_compile_info *info, struct spirv_target *target);

static inline bool spirv_target_allows(const struct spirv_target *target, enum spirv_extension extension)
{
    return target->extensions >> extension & 1;
}

#endif
