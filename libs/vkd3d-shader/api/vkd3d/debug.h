/* VKD3D_SHADER_CONFIG and VKD3D_SHADER_DUMP_PATH. */
#ifndef VKD3D_API_DEBUG_H
#define VKD3D_API_DEBUG_H

#include "vkd3d-common/common.h"
#include "vkd3d_shader.h"

enum debug_setting
{
    DEBUG_FORCE_VALIDATION = 0x1,
    DEBUG_DUMP = 0x2,
};

/* The environment is read at the first call. */
bool debug_setting(enum debug_setting setting);

/* Writes vkd3d-shader-<MD5 of the source>[-<profile>]-<role>.<extension>, if DEBUG_DUMP is set. */
void debug_dump(const struct vkd3d_shader_compile_info *info, const char *role, const char *extension,
        struct vkd3d_shader_code contents);

#endif
