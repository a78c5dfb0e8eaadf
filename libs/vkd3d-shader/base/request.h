/* Reading a caller's compile info: its options and its chain of structures. */
#ifndef VKD3D_BASE_REQUEST_H
#define VKD3D_BASE_REQUEST_H

#include "vkd3d-common/common.h"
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

static inline bool target_is_spirv(const struct vkd3d_shader_compile_info *info)
{
    return info->target_type == VKD3D_SHADER_TARGET_SPIRV_BINARY || info->target_type == VKD3D_SHADER_TARGET_SPIRV_TEXT;
}

/* Returns the first structure of that type in a caller's chain, or NULL. */
static inline const void *find_chained(const void *chain, uint32_t type)
{
    struct link
    {
        uint32_t type;
        const void *next;
    } link;

    for (; chain; chain = link.next)
    {
        memcpy(&link, chain, sizeof(link));
        if (link.type == type)
            break;
    }
    return chain;
}

#endif
