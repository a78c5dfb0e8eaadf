/* A shader of model 1 to 3, with what the caller says of the device's state. */
#ifndef VKD3D_API_D3DBC_SOURCE_H
#define VKD3D_API_D3DBC_SOURCE_H

#include "d3dbc/d3dbc.h"

/* Also gives the signatures, which the caller's fog mode may add to. */
struct vsir_program *read_d3dbc_program(struct shader_context *context, const struct vkd3d_shader_compile_info *info,
        const struct d3dbc_shader *shader, struct bytecode_lines lines, struct d3dbc_signatures *signatures);

#endif
