/* Which views the caller asks for, through struct vkd3d_shader_ext_inspect_info. */
#ifndef VKD3D_BASE_VIEWS_H
#define VKD3D_BASE_VIEWS_H

#include "vkd3d-common/common.h"
#include "vkd3d_shader_ext.h"

/* The HLSL compiler makes these two; pipeline/inspect.c lists the rest. */
#define VIEW_HLSL_INLINED "hlsl-inlined"
#define VIEW_HLSL "hlsl"

/* One name of a list that has commas between them. */
struct view_name
{
    const char *text;
    size_t length;
};

/* Moves the list past its first name. */
static inline struct view_name view_take_name(const char **list)
{
    const struct view_name name = {*list, strcspn(*list, ",")};

    *list += name.length + (name.text[name.length] == ',');
    return name;
}

static inline bool view_name_is(struct view_name name, const char *view)
{
    return strlen(view) == name.length && !memcmp(view, name.text, name.length);
}

/* "info" may be NULL. */
static inline bool view_is_asked_for(const struct vkd3d_shader_ext_inspect_info *info, const char *view)
{
    for (const char *list = info && info->report ? info->views : NULL; list && *list;)
    {
        if (view_name_is(view_take_name(&list), view))
            return true;
    }
    return false;
}

#endif
