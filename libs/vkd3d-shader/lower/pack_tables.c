/* Declares a large constant table as rows of four. Mesa starts a variable with a store for each element, and takes
 * time that grows with the square of their number before it sees that the table is constant.
 *
 * A spare last row of zeros serves the indices that are out of range. */
#include "lower/rows.h"
#include "lower/support.h"
#include "vsir/usage.h"

/* Shorter tables cost the driver little, and the shader is a little faster with scalars. */
#define MIN_LENGTH 1024
#define ROW_WIDTH 4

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

/* A table of vectors is indexed by a row's start plus a constant. Gives that constant, and leaves the start in "index",
 * so that the driver loads the row once. Otherwise it gives ROW_WIDTH. */
static uint32_t split_column(const struct vsir_program *program, vsir_id *index)
{
    const struct row row = row_of(program, *index, 0);

    if (vsir_is_constant(program, *index))
        return vsir_get(program, *index)->bits % ROW_WIDTH;
    if (row.length % ROW_WIDTH || row.column >= ROW_WIDTH)
        return ROW_WIDTH;
    *index = row.start;
    return row.column;
}

static vsir_id choose_column(struct vsir_builder *b, vsir_id row, vsir_id index)
{
    const vsir_id column = vsir_build_u32_op_constant(b, VSIR_OP_AND, index, ROW_WIDTH - 1);
    vsir_id value = vsir_build_extract(b, row, 0);

    for (uint32_t i = 1; i < ROW_WIDTH; ++i)
    {
        const vsir_id is_chosen = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, column, vsir_u32(b->program, i));

        value = vsir_build_select(b, is_chosen, vsir_build_extract(b, row, i), value);
    }
    return value;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct vsir_instruction load = *vsir_get(program, id);
    const struct vsir_variable table = program->variables.items[load.literal];
    vsir_id index, place, row;
    uint32_t column;

    if (table.type == load.type)
        return;
    index = load.operands[0];
    column = split_column(program, &index);
    place = vsir_build_u32_op_constant(b, VSIR_OP_USHR, index, 2);
    if (vsir_is_constant(program, place))
        place = vsir_u32(program, min_u32((uint32_t)vsir_get(program, place)->bits, table.length - 1));
    else
        place = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, place, vsir_u32(program, table.length - 1));
    row = vsir_build(b, VSIR_OP_LOAD, table.type, load.literal, WORDS(place));
    vsir_replace(program, id, column < ROW_WIDTH ? vsir_build_extract(b, row, column) : choose_column(b, row, index));
}

const struct vsir_pass lower_pack_tables = {
        .name = "pack-tables", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_LOAD)};
