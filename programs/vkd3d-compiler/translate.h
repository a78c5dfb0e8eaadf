/* One shader through the library. Nothing is printed here, so several threads can do it at once. */
#ifndef VKD3D_COMPILER_TRANSLATE_H
#define VKD3D_COMPILER_TRANSLATE_H

#include "options.h"

struct translation
{
    struct vkd3d_shader_code output;
    bool is_binary;
    /* Lines for standard error, and the views or entry points that were asked for. NULL if there are none. */
    char *messages, *report;
};

/* "path" may name standard input. Call free_translation() whether or not this succeeds. */
bool translate(const struct options *options, const char *path, struct translation *translation);
void free_translation(struct translation *translation);

/* Whether the options say that the source is HLSL. */
bool expects_hlsl(const struct options *options);

#endif
