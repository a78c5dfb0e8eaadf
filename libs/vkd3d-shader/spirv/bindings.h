/* Finds where the caller has put each Direct3D resource. This part knows nothing of SPIR-V's encoding. */
#ifndef VKD3D_SPIRV_BINDINGS_H
#define VKD3D_SPIRV_BINDINGS_H

#include "spirv/target.h"
#include "vsir/program.h"

#define SPIRV_NO_DYNAMIC_OFFSET UINT32_MAX

struct spirv_binding
{
    uint32_t set, binding;
    /* 0 for a lone descriptor; otherwise the array's length, or VSIR_UNBOUNDED. */
    uint32_t length;
    /* The array index is the register plus this (modulo 2^32), plus the pushed word, if there is one. */
    uint32_t index_offset, dynamic_offset_index;
    /* OpenGL only: where a counter is in its buffer. */
    uint32_t byte_offset;
};

struct spirv_binder
{
    const struct vsir_program *program;
    const struct spirv_target *target;
    /* By resource; NULL if the caller gave bindings. */
    uint32_t *default_bindings;
};

static inline bool spirv_gives_bindings(const struct spirv_target *target)
{
    return target->bindings && (target->bindings->binding_count || target->bindings->combined_sampler_count);
}

/* Comes before vsir_find_usage(). */
void spirv_split_ranges(struct vsir_program *program, const struct spirv_target *target);

void spirv_binder_init(
        struct spirv_binder *binder, const struct vsir_program *program, const struct spirv_target *target);

/* These two fail if there is none. "heap" is the kind of descriptor, for a resource that comes from a heap. */
struct spirv_binding spirv_find_binding(
        const struct spirv_binder *binder, uint32_t index, enum vkd3d_shader_ext_heap heap);
struct spirv_binding spirv_find_counter_binding(const struct spirv_binder *binder, uint32_t index);

/* These three return NULL if there is none. "sampler" is NULL for an access that needs none. */
const struct vkd3d_shader_resource_binding *spirv_binding_entry(
        const struct spirv_binder *binder, const struct vsir_resource *resource);
const struct vkd3d_shader_push_constant_buffer *spirv_find_push_constants(
        const struct spirv_binder *binder, const struct vsir_resource *resource);
const struct vkd3d_shader_combined_resource_sampler *spirv_find_combined_sampler(
        const struct spirv_binder *binder, const struct vsir_resource *resource, const struct vsir_resource *sampler);

#endif
