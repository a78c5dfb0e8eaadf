/* Rows of named columns, to be written for people or as JSON. */
#ifndef VKD3D_TABLE_H
#define VKD3D_TABLE_H

#include "vkd3d-common/string_buffer.h"
#include "vkd3d-common/vector.h"

struct table_cell
{
    /* Printable UTF-8, or NULL where the column does not apply. */
    const char *text;
    bool is_number;
};

struct table
{
    struct arena *arena;
    const char *const *headings;
    uint32_t column_count;
    VECTOR(struct table_cell) cells;
};

/* The row's cells are empty, and move when the next row is added. */
struct table_cell *table_add_row(struct table *table);
struct table_cell table_text(const struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
struct table_cell table_number(const struct table *table, uint32_t number);

/* Aligns the columns, and leaves out those that no row fills. An empty cell is "-". */
void table_write_text(struct string_buffer *buffer, const struct table *table);
/* An array with an object for each row. An empty cell is null. */
void table_write_json(struct string_buffer *buffer, const struct table *table);

#endif
