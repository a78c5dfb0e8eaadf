/* Dumping shaders to VKD3D_SHADER_DUMP_PATH, and whether they keep their names. */
#ifndef VKD3D_API_DEBUG_H
#define VKD3D_API_DEBUG_H

#include "base/debug_settings.h"
#include "base/request.h"

static inline bool debug_is_stripped(const struct vkd3d_shader_compile_info *info)
{
    return compile_option(info, VKD3D_SHADER_COMPILE_OPTION_STRIP_DEBUG, 0) || debug_setting(DEBUG_STRIP);
}

/* Writes vkd3d-shader-<MD5 of the source>[-<profile>]-<role>.<extension>, if DEBUG_DUMP is set. */
void debug_dump(const struct vkd3d_shader_compile_info *info, const char *role, const char *extension,
        struct vkd3d_shader_code contents);

#endif
