#include "vsir/lines.h"
#include "vkd3d-common/printable.h"

void vsir_set_line(struct vsir_program *program, struct source_location location)
{
    const struct vsir_line_run run = {program->instructions.count, location};

    /* The first run covers what was built before. */
    if (!vsir_has_lines(program))
        *VECTOR_PUSH(program->arena, &program->line_runs) = (struct vsir_line_run){0};

    const struct source_location current = program->line_runs.items[program->line_runs.count - 1].location;

    if (!vsir_is_same_line(current, location) || current.column != location.column)
        *VECTOR_PUSH(program->arena, &program->line_runs) = run;
}

void vsir_end_block_on_line(const struct vsir_program *program, struct vsir_block *block)
{
    ASSERT(vsir_has_lines(program));
    block->line_run = program->line_runs.count - 1;
}

struct source_location vsir_line_of(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_line_run *runs = program->line_runs.items;
    uint32_t low = 0, high = program->line_runs.count;

    if (!vsir_has_lines(program))
        return (struct source_location){0};
    while (high - low > 1)
    {
        const uint32_t middle = low + (high - low) / 2;

        if (runs[middle].first <= id)
            low = middle;
        else
            high = middle;
    }
    return runs[low].location;
}

struct source_location vsir_terminator_line(const struct vsir_program *program, const struct vsir_block *block)
{
    return block->line_run ? program->line_runs.items[block->line_run].location : (struct source_location){0};
}

struct source_location vsir_first_line(const struct vsir_program *program, const struct vsir_block *block)
{
    VSIR_FOR_EACH_IN_BLOCK (id, program, block)
    {
        const struct source_location location = vsir_line_of(program, id);

        if (location.line)
            return location;
    }
    return vsir_terminator_line(program, block);
}

const char *vsir_file_of(struct source_location location)
{
    const char *file = location.name;

    for (const char *c = file; *c; ++c)
    {
        if (*c == '/' || *c == '\\')
            file = c + 1;
    }
    return file;
}

void vsir_put_line(struct string_buffer *buffer, struct source_location location)
{
    printable_put(buffer, vsir_file_of(location));
    string_buffer_printf(buffer, ":%" PRIu32, location.line);
}
