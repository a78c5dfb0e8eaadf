#include "vkd3d-common/file.h"

#include <stdio.h>
#include <sys/stat.h>

const void *file_read(struct arena *arena, const char *path, size_t limit, size_t *size)
{
    struct stat status;
    FILE *stream;
    void *bytes;
    bool failed;

    if (stat(path, &status) || !S_ISREG(status.st_mode))
        return NULL;
    *size = (uint64_t)status.st_size < limit ? (size_t)status.st_size : limit;
    /* Running out of memory unwinds, so this comes before the file is open. */
    bytes = arena_alloc(arena, *size + 1, 1);
    if (!(stream = fopen(path, "rb")))
        return NULL;
    *size = fread(bytes, 1, *size, stream);
    failed = ferror(stream);
    (void)fclose(stream);
    return failed ? NULL : bytes;
}
