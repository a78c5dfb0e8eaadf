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

/* What messages call a source, for the caller to free. "entry_point" may be NULL. */
char *name_source(const char *path, const char *entry_point);

/* "path" may name standard input. An "entry_point" takes the place of the options' own.
 * Call free_translation() whether or not this succeeds. */
bool translate(
        const struct options *options, const char *path, const char *entry_point, struct translation *translation);
void free_translation(struct translation *translation);

struct entry_points
{
    char **names;
    size_t count;
};

/* Gives none unless the file is a DXIL library. The caller frees the names and their array. */
struct entry_points list_entry_points(const char *path);

/* Whether the options say that the source is HLSL. */
bool expects_hlsl(const struct options *options);

#endif
