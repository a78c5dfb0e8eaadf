/* Files and paths, on POSIX and Windows. Functions that return int give 0 or an errno value. */
#ifndef VKD3D_COMPILER_FILES_H
#define VKD3D_COMPILER_FILES_H

#include "vkd3d_shader.h"

#include <stdio.h>

/* Makes the standard streams carry bytes unchanged, and file size limits an error instead of a signal. */
void prepare_streams(void);
bool is_terminal(FILE *stream);

/* The caller frees the code, which is never NULL after a success. */
int read_stream(FILE *stream, struct vkd3d_shader_code *contents);
int read_file(const char *path, struct vkd3d_shader_code *contents);
int write_stream(FILE *stream, const void *data, size_t size);
/* After a failure a regular file is as it was, or still absent. Devices and pipes are written in place. */
int replace_file(const char *path, const void *data, size_t size);
int make_parent_folders(const char *path);

bool is_folder(const char *path);
bool is_regular_file(const char *path);
bool is_link(const char *path);
bool is_same_file(const char *a, const char *b);

/* The full path, for the caller to free, or NULL. */
char *resolve_path(const char *path);
bool is_separator(char c);
bool is_absolute(const char *path);
const char *base_name(const char *path);
/* From the last dot of the base name, or the end of the string. */
const char *extension_of(const char *path);
/* An empty folder is the current one. The caller frees the result. */
char *join_path(const char *folder, const char *name);

#endif
