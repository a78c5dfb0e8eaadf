/* The SPIR-V back end. */
#ifndef VKD3D_SPIRV_SPIRV_H
#define VKD3D_SPIRV_SPIRV_H

#include "vsir/program.h"

/* Writes a program whose functions are structured. Options and bindings come from "info".
 * The last thing it does is to set out->code to memory from malloc(). */
void spirv_write(
        struct vsir_program *program, const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code *out);

#endif
