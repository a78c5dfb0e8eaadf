/* Reads the fixtures that match a pattern. */
#ifndef TESTS_FUZZ_INPUTS_H
#define TESTS_FUZZ_INPUTS_H

#include "../api/support.h"

#include <glob.h>

/* Calls "visit" for each file under tests/ that matches, in order, and returns how many did. */
static inline size_t for_each_input(
        const char *pattern, void (*visit)(const char *path, struct vkd3d_shader_code contents, void *data), void *data)
{
    char full_pattern[1024];
    glob_t found;
    size_t count;

    snprintf(full_pattern, sizeof(full_pattern), "%s/tests/%s", source_directory(), pattern);
    if (glob(full_pattern, 0, NULL, &found))
        return 0;
    for (count = 0; count < found.gl_pathc; ++count)
    {
        const struct vkd3d_shader_code contents = read_file(found.gl_pathv[count]);

        visit(found.gl_pathv[count], contents, data);
        free_copy(contents);
    }
    globfree(&found);
    return count;
}

#endif
