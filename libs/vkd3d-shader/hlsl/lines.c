#include "hlsl/lines.h"
#include "vkd3d-common/hash_table.h"

#include <stdlib.h>

static int compare_locations(const void *first, const void *second)
{
    const hlsl_location a = *(const hlsl_location *)first, b = *(const hlsl_location *)second;

    return (a > b) - (a < b);
}

/* "files" leads from the hash of a name to the first line that has it, plus one. */
static void share_name(struct hlsl_compiler *c, struct hash_table *files, struct source_location *lines, uint32_t index)
{
    const char *name = lines[index].name ? lines[index].name : c->context->source_name;
    uint32_t *first = hash_table_slot(c->arena, files, 0, hash_string(name, strlen(name)));

    if (!*first)
        *first = index + 1;
    else if (!strcmp(lines[*first - 1].name, name))
        name = lines[*first - 1].name;
    lines[index].name = name;
}

static bool are_on_one_line(const struct hlsl_compiler *c, hlsl_location first, hlsl_location second)
{
    return second <= c->text_length && !memchr(c->text + first, '\n', second - first);
}

/* Inlined code jumps about in the source. In order, its lines take one reading of that. */
void hlsl_resolve_lines(struct hlsl_compiler *c, struct hlsl_line_table *table)
{
    const hlsl_location current = c->location, *locations = table->locations.items;
    struct hash_table files = {0};

    if (table->locations.count)
        qsort(table->locations.items, table->locations.count, sizeof(*locations), compare_locations);
    table->lines = HLSL_NEW(c, struct source_location, table->locations.count);
    for (uint32_t i = 0; i < table->locations.count; ++i)
    {
        if (i && are_on_one_line(c, locations[i - 1], locations[i]))
        {
            table->lines[i] = table->lines[i - 1];
            table->lines[i].column += locations[i] - locations[i - 1];
            continue;
        }
        c->location = locations[i];
        table->lines[i] = hlsl_locate(c);
        if (table->lines[i].line)
            share_name(c, &files, table->lines, i);
    }
    c->location = current;
}

struct source_location hlsl_line_in(const struct hlsl_line_table *table, hlsl_location location)
{
    const hlsl_location *found =
            bsearch(&location, table->locations.items, table->locations.count, sizeof(*found), compare_locations);

    return table->lines[found - table->locations.items];
}

void hlsl_append_origins(struct hlsl_compiler *c, hlsl_origins *whole, const hlsl_origins *part, uint32_t start)
{
    for (uint32_t i = 0; i < part->count; ++i)
        HLSL_PUSH(c, whole) = (struct hlsl_origin){start + part->items[i].position, part->items[i].location};
}

struct bytecode_lines hlsl_lines_of_origins(struct hlsl_compiler *c, const hlsl_origins *origins)
{
    struct bytecode_line *lines = HLSL_NEW(c, struct bytecode_line, origins->count);
    struct hlsl_line_table table = {0};

    for (uint32_t i = 0; i < origins->count; ++i)
        HLSL_PUSH(c, &table.locations) = origins->items[i].location;
    hlsl_resolve_lines(c, &table);
    for (uint32_t i = 0; i < origins->count; ++i)
        lines[i] = (struct bytecode_line){origins->items[i].position, hlsl_line_in(&table, origins->items[i].location)};
    return (struct bytecode_lines){lines, origins->count};
}
