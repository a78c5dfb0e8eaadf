/* From a program and a caller's description of its pipeline to SPIR-V. */
#ifndef VKD3D_API_TRANSLATE_H
#define VKD3D_API_TRANSLATE_H

#include "vsir/program.h"

/* The code is from malloc(). The program is used up. */
struct vkd3d_shader_code translate_to_spirv(struct vsir_program *program, const struct vkd3d_shader_compile_info *info);

#endif
