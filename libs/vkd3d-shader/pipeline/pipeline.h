/* The passes between a front end and a back end, in order. */
#ifndef VKD3D_PIPELINE_H
#define VKD3D_PIPELINE_H

#include "vsir/program.h"
#include "vkd3d_shader_ext.h"

/* Leaves every function structured, as vsir/structure.h describes. "inspect" may be NULL.
 * With "validate", the program is checked before the first pass and after each. */
void vsir_run_pipeline(
        struct vsir_program *program, const struct vkd3d_shader_ext_inspect_info *inspect, bool validate);

#endif
