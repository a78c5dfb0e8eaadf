/* Looks resources up in the tables of struct vkd3d_shader_interface_info. Each gives NULL if there is no entry. */
#ifndef VKD3D_API_BINDING_TABLES_H
#define VKD3D_API_BINDING_TABLES_H

#include "vsir/program.h"

struct binding_tables
{
    /* Never NULL. */
    const struct vkd3d_shader_interface_info *info;
    enum vsir_stage stage;
};

const struct vkd3d_shader_resource_binding *find_resource_entry(
        const struct binding_tables *tables, const struct vsir_resource *resource);
const struct vkd3d_shader_uav_counter_binding *find_counter_entry(
        const struct binding_tables *tables, const struct vsir_resource *uav);
const struct vkd3d_shader_push_constant_buffer *find_push_constant_entry(
        const struct binding_tables *tables, const struct vsir_resource *resource);
/* "sampler" is NULL for an access that needs none. */
const struct vkd3d_shader_combined_resource_sampler *find_combined_entry(
        const struct binding_tables *tables, const struct vsir_resource *resource, const struct vsir_resource *sampler);

#endif
