/* The caller's compile options. */
#ifndef VKD3D_API_OPTIONS_H
#define VKD3D_API_OPTIONS_H

#include "vkd3d_shader.h"

/* The last option of that name counts. */
static inline unsigned int compile_option(const struct vkd3d_shader_compile_info *info,
        enum vkd3d_shader_compile_option_name name, unsigned int if_absent)
{
    for (unsigned int i = info->option_count; i--;)
    {
        if (info->options[i].name == name)
            return info->options[i].value;
    }
    return if_absent;
}

#endif
