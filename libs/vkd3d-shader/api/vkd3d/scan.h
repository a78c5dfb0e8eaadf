/* The chained structures in which a scan or a compile describes the shader. */
#ifndef VKD3D_API_SCAN_H
#define VKD3D_API_SCAN_H

#include "dxbc/container.h"
#include "dxbc/d3dbc_signature.h"
#include "vsir/program.h"

/* Each is NULL unless the caller chained it. */
struct scan_outputs
{
    struct vkd3d_shader_scan_descriptor_info *descriptors;
    struct vkd3d_shader_scan_signature_info *signatures;
    struct vkd3d_shader_scan_combined_resource_sampler_info *combined_samplers;
    struct vkd3d_shader_scan_hull_shader_tessellation_info *tessellation;
    struct vkd3d_shader_scan_thread_group_size_info *group_size;
    struct vkd3d_shader_scan_denormal_mode_info *denormal_modes;
    struct vkd3d_shader_scan_global_flags_info *global_flags;
};

/* Finds the structures and empties them. */
struct scan_outputs scan_begin(const struct vkd3d_shader_compile_info *info);
void scan_program(const struct scan_outputs *outputs, const struct vkd3d_shader_compile_info *info,
        const struct vsir_program *program);
void scan_stored_signatures(
        const struct scan_outputs *outputs, const struct dxbc_container *container, const struct vsir_program *program);
void scan_d3dbc_signatures(
        struct shader_context *context, const struct scan_outputs *outputs, const struct d3dbc_signatures *signatures);
/* Frees what was filled in, for a call that fails afterwards. */
void scan_discard(const struct scan_outputs *outputs);

static inline bool scan_is_wanted(const struct scan_outputs *outputs)
{
    return outputs->descriptors || outputs->signatures || outputs->combined_samplers || outputs->tessellation
            || outputs->group_size || outputs->denormal_modes || outputs->global_flags;
}

#endif
