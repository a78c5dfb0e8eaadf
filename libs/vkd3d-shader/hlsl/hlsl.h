/* The HLSL compiler for shader models 1 to 5.1. docs/hlsl.md describes its stages and its limits. */
#ifndef VKD3D_HLSL_H
#define VKD3D_HLSL_H

#include "base/bytecode_lines.h"
#include "hlsl/preprocessor/preprocess.h"
#include "hlsl/profile.h"

/* A container, unless the request names a profile that has another format. */
enum hlsl_format hlsl_output_format(const struct vkd3d_shader_compile_info *info);
/* Returns d3dbc, a signed DXBC container or an effect, in the arena. If there are errors it reports them, then unwinds.
 * "lines" may be NULL, and must be unless the target is SPIR-V. */
struct vkd3d_shader_code hlsl_compile(struct shader_context *context, const struct vkd3d_shader_compile_info *info,
        struct preprocessed_text source, struct bytecode_lines *lines);

#endif
