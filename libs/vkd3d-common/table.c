#include "vkd3d-common/table.h"
#include "vkd3d-common/printable.h"

#define GAP 2

struct table_cell *table_add_row(struct table *table)
{
    for (uint32_t i = 0; i < table->column_count; ++i)
        *VECTOR_PUSH(table->arena, &table->cells) = (struct table_cell){0};
    return &table->cells.items[table->cells.count - table->column_count];
}

struct table_cell table_text(const struct table *table, const char *format, ...)
{
    struct string_buffer text = {.arena = table->arena};
    va_list arguments;

    va_start(arguments, format);
    string_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    return (struct table_cell){text.text, false};
}

struct table_cell table_number(const struct table *table, uint32_t number)
{
    return (struct table_cell){table_text(table, "%" PRIu32, number).text, true};
}

static uint32_t count_characters(const char *text)
{
    uint32_t count = 0;

    for (; *text; ++text)
        count += (*text & 0xc0) != 0x80;
    return count;
}

/* A column that is left out has width 0. */
static const uint32_t *measure_columns(const struct table *table)
{
    uint32_t *widths = ARENA_NEW(table->arena, uint32_t, table->column_count);

    for (uint32_t i = 0; i < table->cells.count; ++i)
    {
        const uint32_t column = i % table->column_count;
        const char *text = table->cells.items[i].text;

        if (text)
            widths[column] =
                    max_u32(widths[column], max_u32(count_characters(text), count_characters(table->headings[column])));
    }
    return widths;
}

/* Without "cells", it writes the headings. */
static void write_line(
        struct string_buffer *buffer, const struct table *table, const uint32_t *widths, const struct table_cell *cells)
{
    uint32_t padding = 0;

    for (uint32_t column = 0; column < table->column_count; ++column)
    {
        const char *text = cells ? cells[column].text : table->headings[column];

        if (!widths[column])
            continue;
        if (!text)
            text = "-";
        string_buffer_printf(buffer, "%*s%s", (int)padding, "", text);
        padding = widths[column] - count_characters(text) + GAP;
    }
    string_buffer_puts(buffer, "\n");
}

void table_write_text(struct string_buffer *buffer, const struct table *table)
{
    const uint32_t *widths = measure_columns(table);

    if (table->cells.count)
        write_line(buffer, table, widths, NULL);
    for (uint32_t i = 0; i < table->cells.count; i += table->column_count)
        write_line(buffer, table, widths, &table->cells.items[i]);
}

static void write_json_value(struct string_buffer *buffer, struct table_cell cell)
{
    const char *quote = cell.text && !cell.is_number ? "\"" : "";

    string_buffer_puts(buffer, quote);
    printable_put_escaped(buffer, cell.text ? cell.text : "null");
    string_buffer_puts(buffer, quote);
}

void table_write_json(struct string_buffer *buffer, const struct table *table)
{
    string_buffer_puts(buffer, "[");
    for (uint32_t row = 0; row < table->cells.count; row += table->column_count)
    {
        string_buffer_puts(buffer, row ? ", {" : "{");
        for (uint32_t column = 0; column < table->column_count; ++column)
        {
            string_buffer_printf(buffer, "%s\"%s\": ", column ? ", " : "", table->headings[column]);
            write_json_value(buffer, table->cells.items[row + column]);
        }
        string_buffer_puts(buffer, "}");
    }
    string_buffer_puts(buffer, "]");
}
