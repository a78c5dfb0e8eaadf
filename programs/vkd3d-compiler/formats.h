/* Source and target types: their names on the command line, and how to tell a source from its bytes. */
#ifndef VKD3D_COMPILER_FORMATS_H
#define VKD3D_COMPILER_FORMATS_H

#include "vkd3d_shader.h"

struct target_format
{
    const char *name, *description;
    enum vkd3d_shader_target_type type;
    /* For the files of a batch. */
    const char *extension;
    bool is_binary;
};

struct source_format
{
    const char *name, *description;
    enum vkd3d_shader_source_type type;
    const char *default_target;
};

/* These know upstream's targets that the library lacks too, so that those are refused by name. NULL if unknown. */
const struct source_format *find_source_format(const char *name);
const struct target_format *find_target_format(const char *name);

bool is_target_supported(const struct source_format *source, const struct target_format *target);

bool is_library(const struct vkd3d_shader_code *code);
bool is_d3dbc_version(uint32_t token);
/* Returns NULL, and sets "problem", for data that is clearly no shader source. */
const struct source_format *detect_source_format(const struct vkd3d_shader_code *code, const char **problem);

void print_source_formats(void);
void print_target_formats(const struct source_format *source);

#endif
