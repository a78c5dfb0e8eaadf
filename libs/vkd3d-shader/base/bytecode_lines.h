/* The source lines of bytecode that was compiled in this call. The formats have no place for them. */
#ifndef VKD3D_BASE_BYTECODE_LINES_H
#define VKD3D_BASE_BYTECODE_LINES_H

#include "base/context.h"

struct bytecode_line
{
    /* In words. The line holds from here to the next entry. */
    uint32_t position;
    struct source_location location;
};

/* In the order of their positions. */
struct bytecode_lines
{
    const struct bytecode_line *items;
    uint32_t count;
};

#endif
