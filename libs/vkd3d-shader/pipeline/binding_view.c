/* Fills two tables of cells, which are then written either way, so that the text and the JSON cannot disagree. */
#include "pipeline/binding_view.h"
#include "vkd3d-common/table.h"
#include "vsir/names.h"
#include "vsir/spellings.h"

enum resource_column
{
    RESOURCE_NAME,
    RESOURCE_REGISTER,
    RESOURCE_SPACE,
    RESOURCE_COUNT,
    RESOURCE_KIND,
    RESOURCE_DESCRIPTOR,
    RESOURCE_SET,
    RESOURCE_BINDING,
    RESOURCE_ELEMENT,
    RESOURCE_BLOCK,
    RESOURCE_OFFSET,
    RESOURCE_COLUMN_COUNT,
};

static const char *const resource_headings[RESOURCE_COLUMN_COUNT] = {
        "name", "register", "space", "count", "kind", "descriptor", "set", "binding", "element", "block", "offset"};

enum varying_column
{
    VARYING_SIGNATURE,
    VARYING_NAME,
    VARYING_ROWS,
    VARYING_COLUMNS,
    VARYING_LOCATION,
    VARYING_COMPONENT,
    VARYING_BLEND_INDEX,
    VARYING_BUILT_IN,
    VARYING_COLUMN_COUNT,
};

static const char *const varying_headings[VARYING_COLUMN_COUNT] = {
        "signature", "name", "rows", "columns", "location", "component", "blend_index", "built_in"};

static const char *descriptor_name(enum vsir_descriptor descriptor)
{
    return vsir_word_for(vsir_descriptor_words, descriptor);
}

static void describe_source(const struct table *table, struct table_cell *row, const struct vsir_resource *resource)
{
    char name[VSIR_NAME_SIZE];

    vsir_resource_name(resource, name);
    row[RESOURCE_NAME] = table_text(table, "%s", name);
    if (resource->role == VSIR_ROLE_SUPPORT)
        return;
    row[RESOURCE_KIND] = table_text(
            table, "%s", resource->role == VSIR_ROLE_COUNTER ? "counter" : vsir_resource_kind_name(resource->kind));
    if (resource->flags & VSIR_RESOURCE_HEAP)
        return;
    row[RESOURCE_REGISTER] = table_text(table, "%c%" PRIu32, vsir_register_letter(resource), resource->first_register);
    row[RESOURCE_SPACE] = table_number(table, resource->space);
    row[RESOURCE_COUNT] =
            resource->count == VSIR_UNBOUNDED ? table_text(table, "unbounded") : table_number(table, resource->count);
}

static void describe_descriptor(const struct table *table, struct table_cell *row, const struct vsir_resource *resource)
{
    row[RESOURCE_DESCRIPTOR] = table_text(table, "%s", descriptor_name(resource->descriptor));
    if (resource->descriptor >= VSIR_DESCRIPTOR_PUSH_CONSTANTS)
        return;
    row[RESOURCE_SET] = table_number(table, resource->set);
    row[RESOURCE_BINDING] = table_number(table, resource->binding);
}

static void describe_place(const struct table *table, struct table_cell *row, const struct vsir_resource *resource,
        const struct layout *layout)
{
    const struct binding *record = &layout->bindings.items[resource->record];
    const struct binding *block = &layout->bindings.items[record->block];

    if (record->place == BINDING_WORDS)
        row[RESOURCE_DESCRIPTOR] = table_text(table, "constants");
    else
        describe_descriptor(table, row, resource);
    if (record->place == BINDING_ADDRESS_TABLE || (record->place == BINDING_DESCRIPTOR && record->length))
        row[RESOURCE_ELEMENT] = table_number(table, resource->first_register + record->index_offset);
    if (!record->block)
        return;
    row[RESOURCE_BLOCK] = table_text(table, "%s", descriptor_name(block->descriptor));
    row[RESOURCE_OFFSET] = table_number(table, block->byte_offset + 4 * record->word);
}

/* Lowering makes several views of some buffers, which share a record. */
static bool is_listed_already(struct arena *arena, struct hash_table *seen, const struct vsir_resource *resource)
{
    return resource->record && (*hash_table_slot(arena, seen, resource->record, resource->first_register))++;
}

static struct table list_resources(struct arena *arena, const struct vsir_program *program, const struct layout *layout)
{
    struct table table = {.arena = arena, .headings = resource_headings, .column_count = RESOURCE_COLUMN_COUNT};
    struct hash_table seen = {0};

    for (uint32_t i = 0; layout && i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];
        const bool is_used = (resource->flags & VSIR_RESOURCE_USED) && !layout_needs_only_counter(resource);
        struct table_cell *row;

        /* Nobody declared such a view; it only gave a chosen handle its type. */
        if ((resource->flags & VSIR_RESOURCE_HEAP) && !(resource->flags & VSIR_RESOURCE_USED))
            continue;
        if (is_listed_already(arena, &seen, resource))
            continue;
        row = table_add_row(&table);
        describe_source(&table, row, resource);
        if (resource->role == VSIR_ROLE_SUPPORT)
            describe_descriptor(&table, row, resource);
        else if (is_used && resource->record)
            describe_place(&table, row, resource, layout);
        else
            row[RESOURCE_DESCRIPTOR] = table_text(&table, is_used ? "combined" : "unused");
    }
    return table;
}

static void describe_varying(const struct table *table, struct table_cell *row, const struct vsir_element *element)
{
    /* Lowering drops a system value that it gives the shader in another way. */
    const bool is_replaced = (element->flags & VSIR_ELEMENT_DROPPED) && (element->flags & VSIR_ELEMENT_USED);
    char name[VSIR_NAME_SIZE];

    vsir_element_name(element, name);
    row[VARYING_NAME] = table_text(table, "%s", name);
    row[VARYING_ROWS] = table_number(table, element->rows);
    row[VARYING_COLUMNS] = table_number(table, element->columns);
    if ((element->flags & VSIR_ELEMENT_BUILT_IN) || (is_replaced && element->sysval))
        row[VARYING_BUILT_IN] = table_text(table, "%s", vsir_sysval_name(element->sysval));
    if (element->flags & (VSIR_ELEMENT_BUILT_IN | VSIR_ELEMENT_PRIVATE | VSIR_ELEMENT_DROPPED))
        return;
    row[VARYING_LOCATION] = table_number(table, element->location);
    row[VARYING_COMPONENT] = table_number(table, element->component);
    if (element->flags & (VSIR_ELEMENT_FIRST_SOURCE | VSIR_ELEMENT_SECOND_SOURCE))
        row[VARYING_BLEND_INDEX] = table_number(table, !!(element->flags & VSIR_ELEMENT_SECOND_SOURCE));
}

static struct table list_varyings(struct arena *arena, const struct vsir_program *program)
{
    const char *const signatures[VSIR_SIGNATURE_COUNT] = {
            "input", "output", program->stage == VSIR_STAGE_MESH ? "primitive" : "patch"};
    struct table table = {.arena = arena, .headings = varying_headings, .column_count = VARYING_COLUMN_COUNT};

    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        uint64_t dropped_sysvals = 0;

        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
        {
            const struct vsir_element *element = &program->signatures[signature].items[i];
            const bool is_dropped = element->flags & VSIR_ELEMENT_DROPPED;
            struct table_cell *row;

            /* Lowering packs distances and factors into an array of its own, which would only repeat them. */
            if (!is_dropped && (element->flags & VSIR_ELEMENT_BUILT_IN) && (dropped_sysvals >> element->sysval & 1))
                continue;
            if (is_dropped && (element->flags & VSIR_ELEMENT_BUILT_IN))
                dropped_sysvals |= 1ull << element->sysval;
            row = table_add_row(&table);
            row[VARYING_SIGNATURE] = table_text(&table, "%s", signatures[signature]);
            describe_varying(&table, row, element);
        }
    }
    return table;
}

void binding_view_write_table(
        struct string_buffer *buffer, const struct vsir_program *program, const struct layout *layout)
{
    const struct table resources = list_resources(buffer->arena, program, layout);
    const struct table varyings = list_varyings(buffer->arena, program);

    string_buffer_puts(buffer, resources.cells.count ? "" : "No resources.\n");
    table_write_text(buffer, &resources);
    string_buffer_puts(buffer, varyings.cells.count ? "\n" : "");
    table_write_text(buffer, &varyings);
}

void binding_view_write_json(
        struct string_buffer *buffer, const struct vsir_program *program, const struct layout *layout)
{
    const struct table resources = list_resources(buffer->arena, program, layout);
    const struct table varyings = list_varyings(buffer->arena, program);

    string_buffer_puts(buffer, "{\"source\": \"");
    printable_put_escaped(buffer, program->context->source_name);
    string_buffer_printf(buffer, "\", \"stage\": \"%s\", \"resources\": ", vsir_stage_name(program->stage));
    table_write_json(buffer, &resources);
    string_buffer_puts(buffer, ", \"varyings\": ");
    table_write_json(buffer, &varyings);
    string_buffer_puts(buffer, "}\n");
}
