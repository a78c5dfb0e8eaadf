/* A shader's denormal modes and its leave to refactor: as a scan reports them, and as options replace them. */
#ifndef VKD3D_API_FLOAT_RULES_H
#define VKD3D_API_FLOAT_RULES_H

#include "vsir/program.h"

void scan_denormal_modes(const struct vsir_program *program, struct vkd3d_shader_scan_denormal_mode_info *out);
void scan_global_flags(const struct vsir_program *program, struct vkd3d_shader_scan_global_flags_info *out);

bool overrides_allow_refactoring(const struct vkd3d_shader_compile_info *info);
void apply_float_overrides(struct vsir_program *program, const struct vkd3d_shader_compile_info *info);

#endif
