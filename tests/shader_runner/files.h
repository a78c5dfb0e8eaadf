/* Files and child processes. A function that returns false leaves the cause in errno. */
#ifndef SHADER_RUNNER_FILES_H
#define SHADER_RUNNER_FILES_H

#include "vkd3d-common/arena.h"
#include "vkd3d_shader.h"

/* A null byte follows the contents. */
bool read_file(struct arena *arena, const char *path, struct vkd3d_shader_code *contents);
/* Makes the last folder of the path if it is missing. Readers see the whole file or none. */
bool write_file(struct arena *arena, const char *path, const void *data, size_t size);

char *format_text(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

enum compiler_status
{
    COMPILER_SUCCEEDED,
    COMPILER_REFUSED,
    /* It is not installed, or it was killed. */
    COMPILER_DID_NOT_RUN,
};

/* Runs a compiler on "source". "arguments" ends with the option that names the output, and is followed by the
 * output's and input's paths. "messages" gets what it printed, or why it did not run. */
enum compiler_status run_compiler(struct arena *arena, const char *const *arguments, size_t argument_count,
        struct vkd3d_shader_code source, struct vkd3d_shader_code *output, const char **messages);

#endif
