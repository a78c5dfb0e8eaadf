/* Declares a large constant table as rows of four. Mesa starts a variable with a store for each element, and takes
 * time that grows with the square of their number before it sees that the table is constant.
 *
 * A spare last row of zeros serves the indices that are out of range. */
#include "lower/rows.h"
#include "lower/support.h"
#include "vsir/usage.h"

/* Shorter tables cost the driver little, and the shader is a little faster with scalars. */
#define MIN_LENGTH 1024

static bool is_large_table(const struct vsir_variable *variable)
{
    return variable->length >= MIN_LENGTH && variable->initialiser
            && (variable->type == VSIR_U32 || variable->type == VSIR_F32);
}

static void pack(struct vsir_program *program, struct vsir_variable *table)
{
    const uint32_t rows = (table->length + ROW_WIDTH - 1) / ROW_WIDTH + 1;
    vsir_id *values = ARENA_NEW_UNCLEARED(program->arena, vsir_id, (size_t)rows * ROW_WIDTH);

    memcpy(values, table->initialiser, table->length * sizeof(*values));
    for (uint32_t i = table->length; i < rows * ROW_WIDTH; ++i)
        values[i] = vsir_constant(program, table->type, 0);
    table->type = VSIR_VECTOR(table->type, ROW_WIDTH);
    table->length = rows;
    table->initialiser = values;
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    const bool *is_written = NULL;

    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        if (!is_large_table(&program->variables.items[i]))
            continue;
        if (!is_written)
            is_written = vsir_find_written_variables(program);
        if (!is_written[i])
            pack(program, &program->variables.items[i]);
    }
    return is_written;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct vsir_instruction load = *vsir_get(program, id);
    const struct vsir_variable table = program->variables.items[load.literal];
    vsir_id place, row;
    uint32_t column;

    if (table.type == load.type)
        return;
    place = wide_row_of(b, load.operands[0], &column);
    if (vsir_is_constant(program, place))
        place = vsir_u32(program, min_u32((uint32_t)vsir_get(program, place)->bits, table.length - 1));
    else
        place = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, place, vsir_u32(program, table.length - 1));
    row = vsir_build(b, VSIR_OP_LOAD, table.type, load.literal, WORDS(place));
    vsir_replace(program, id, wide_row_element(b, row, load.operands[0], column));
}

const struct vsir_pass lower_pack_tables = {
        .name = "pack-tables", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_LOAD)};
