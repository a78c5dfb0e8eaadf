/* From a program and a caller's description of its pipeline to SPIR-V. */
#ifndef VKD3D_API_TRANSLATE_H
#define VKD3D_API_TRANSLATE_H

#include "target/layout.h"
#include "target/target.h"

/* The code is from malloc(). The program is used up. */
struct vkd3d_shader_code translate_to_spirv(struct vsir_program *program, const struct vkd3d_shader_compile_info *info);
/* The first half of that: leaves the program ready for the back end, and gives the target that it is for. */
const struct target *run_passes(struct vsir_program *program, const struct vkd3d_shader_compile_info *info);

/* A request on its way to plain data. */
struct description
{
    struct vsir_program *program;
    const struct vkd3d_shader_compile_info *info;
    struct target target;
    struct layout layout;
};

/* The first comes first. The others need a program without dead code. */
void describe_target(struct description *description);
void describe_bindings(struct description *description);
void describe_varyings(struct description *description);

#endif
