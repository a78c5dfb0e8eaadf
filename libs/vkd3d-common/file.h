/* Reads a file into an arena. */
#ifndef VKD3D_FILE_H
#define VKD3D_FILE_H

#include "vkd3d-common/arena.h"

/* Gives at most "limit" bytes and their count, or NULL. Anything but a regular file is refused, since a pipe or a
 * terminal could keep the caller waiting for ever. */
const void *file_read(struct arena *arena, const char *path, size_t limit, size_t *size);

#endif
