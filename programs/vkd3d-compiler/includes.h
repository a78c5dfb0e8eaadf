/* Finds the files that HLSL includes. */
#ifndef VKD3D_COMPILER_INCLUDES_H
#define VKD3D_COMPILER_INCLUDES_H

#include "vkd3d_shader.h"

/* The context of the two callbacks, for one translation. */
struct include_search
{
    const char *main_path;
    const char *const *folders;
    size_t folder_count;
    struct included_file *opened;
    char *failures;
};

int open_include(const char *name, bool local, const char *parent_data, void *context, struct vkd3d_shader_code *out);
void close_include(const struct vkd3d_shader_code *code, void *context);
/* Adds where it looked for the files that it did not find. */
void end_include_search(struct include_search *search, char **messages);

#endif
