/* Files and lines for many locations at once: those of a view's nodes, or of the instructions that were written. */
#ifndef VKD3D_HLSL_LINES_H
#define VKD3D_HLSL_LINES_H

#include "base/bytecode_lines.h"
#include "hlsl/compiler.h"

/* Add the locations in any order, resolve it, and then look them up. */
struct hlsl_line_table
{
    VECTOR(hlsl_location) locations;
    struct source_location *lines;
};

void hlsl_resolve_lines(struct hlsl_compiler *c, struct hlsl_line_table *table);
/* Equal names of files are one pointer. */
struct source_location hlsl_line_in(const struct hlsl_line_table *table, hlsl_location location);

/* Where the bytecode from a word on comes from. */
struct hlsl_origin
{
    uint32_t position;
    hlsl_location location;
};

typedef VECTOR(struct hlsl_origin) hlsl_origins;

static inline void hlsl_note_origin(struct hlsl_compiler *c, hlsl_origins *origins, struct hlsl_origin origin)
{
    if (c->keeps_lines && (!origins->count || origins->items[origins->count - 1].location != origin.location))
        HLSL_PUSH(c, origins) = origin;
}

/* For a part of the code that was written by itself, and starts at word "start" of the whole. */
void hlsl_append_origins(struct hlsl_compiler *c, hlsl_origins *whole, const hlsl_origins *part, uint32_t start);
struct bytecode_lines hlsl_lines_of_origins(struct hlsl_compiler *c, const hlsl_origins *origins);

#endif
