/* Dumping shaders to VKD3D_SHADER_DUMP_PATH. */
#ifndef VKD3D_API_DEBUG_H
#define VKD3D_API_DEBUG_H

#include "base/debug_settings.h"
#include "vkd3d_shader.h"

/* Writes vkd3d-shader-<MD5 of the source>[-<profile>]-<role>.<extension>, if DEBUG_DUMP is set. */
void debug_dump(const struct vkd3d_shader_compile_info *info, const char *role, const char *extension,
        struct vkd3d_shader_code contents);

#endif
