/* Where in the source a program's instructions come from.
 *
 * Ids are given out in order, so a run of them shares an entry, and building an instruction costs nothing more.
 * A program without debug information has no runs, and nothing is noted for it. */
#ifndef VKD3D_VSIR_LINES_H
#define VKD3D_VSIR_LINES_H

#include "vkd3d-common/string_buffer.h"
#include "vsir/program.h"

static inline bool vsir_has_lines(const struct vsir_program *program)
{
    return program->line_runs.count;
}

/* What is built from now on comes from there. Line 0 is unknown. Equal names must be one pointer. */
void vsir_set_line(struct vsir_program *program, struct source_location location);
/* Makes the block's terminator come from the line that was set last. */
void vsir_end_block_on_line(const struct vsir_program *program, struct vsir_block *block);

/* These give line 0 for what has no line. */
struct source_location vsir_line_of(const struct vsir_program *program, vsir_id id);
struct source_location vsir_terminator_line(const struct vsir_program *program, const struct vsir_block *block);
/* That of the first instruction which has one, or else the terminator's. */
struct source_location vsir_first_line(const struct vsir_program *program, const struct vsir_block *block);

static inline bool vsir_is_same_line(struct source_location a, struct source_location b)
{
    return a.line == b.line && a.name == b.name;
}

/* For a known line: its file without the folder, and text such as "water.hlsl:31". */
const char *vsir_file_of(struct source_location location);
void vsir_put_line(struct string_buffer *buffer, struct source_location location);

#endif
