/* The DXIL front end. */
#ifndef VKD3D_DXIL_DXIL_H
#define VKD3D_DXIL_DXIL_H

#include "vkd3d_shader_ext.h"
#include "vsir/program.h"

/* Reads one entry point from a container's DXIL section. "choice" may be NULL. */
struct vsir_program *dxil_read(struct shader_context *context, const void *section, size_t size,
        const struct vkd3d_shader_ext_entry_point_info *choice);

#endif
