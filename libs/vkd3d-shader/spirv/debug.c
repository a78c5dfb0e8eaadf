/* OpName and OpLine. They change nothing else in the module, not even an id. */
#include "spirv/descriptors.h"
#include "spirv/io.h"
#include "vsir/lines.h"
#include "vsir/names.h"

#define NAME_WORDS (VSIR_NAME_SIZE / 4 + 1)
#define LINE_FILE_WORD 1

/* Gives the room for the text of an instruction that has one id before it. */
static char *begin_text(struct spirv_module *m, spirv_words *section)
{
    VECTOR_RESERVE(m->arena, section, (size_t)section->count + 2 + NAME_WORDS);
    return (char *)(section->items + section->count + 2);
}

static void end_text(spirv_words *section, SpvOp op, uint32_t id, uint32_t length)
{
    const uint32_t count = 2 + length / 4 + 1;
    uint32_t *words = section->items + section->count;

    memset((char *)(words + 2) + length, 0, 4);
    words[0] = count << 16 | op;
    words[1] = id;
    section->count += count;
}

static void name_resources(struct spirv_writer *w)
{
    struct spirv_module *m = &w->m;
    uint32_t named_blocks = 0;

    for (uint32_t i = 0; i < w->program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &w->program->resources.items[i];
        const uint32_t variable = w->descriptors[i].variable, kind = 1u << resource->descriptor;

        if (!variable || (named_blocks & kind))
            continue;
        /* These have one variable for all their members. */
        if (resource->descriptor >= VSIR_DESCRIPTOR_PUSH_CONSTANTS)
            named_blocks |= kind;
        end_text(&m->names, SpvOpName, variable, vsir_resource_name(resource, begin_text(m, &m->names)));
    }
}

/* Several elements may share a built-in variable, which takes the name of the first. */
static bool is_first_user(const struct spirv_port *ports, uint32_t index)
{
    for (uint32_t i = 0; i < index; ++i)
    {
        if (ports[i].variable == ports[index].variable)
            return false;
    }
    return true;
}

static void name_elements(struct spirv_writer *w, enum vsir_signature_kind signature)
{
    const struct spirv_port *ports = w->io->ports[signature];
    struct spirv_module *m = &w->m;

    for (uint32_t i = 0; i < w->program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[signature].items[i];

        if (!ports[i].variable || ((element->flags & VSIR_ELEMENT_BUILT_IN) && !is_first_user(ports, i)))
            continue;
        end_text(&m->names, SpvOpName, ports[i].variable, vsir_element_name(element, begin_text(m, &m->names)));
    }
}

void spirv_name_variables(struct spirv_writer *w)
{
    VECTOR_RESERVE(w->m.arena, &w->m.names, 4 * NAME_WORDS);
    name_resources(w);
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
        name_elements(w, signature);
}

static uint32_t file_id(struct spirv_module *m, struct hash_table *files, const char *name)
{
    uint32_t *id = hash_table_slot(m->arena, files, 0, (uintptr_t)name);

    if (!*id)
    {
        *id = spirv_new_id(m);
        end_text(&m->strings, SpvOpString, *id, printable_copy(begin_text(m, &m->strings), name));
    }
    return *id;
}

void spirv_name_files(struct spirv_writer *w)
{
    struct hash_table files = {0};

    for (uint32_t i = 0; i < w->lines.written.count; ++i)
    {
        const struct spirv_line *line = &w->lines.written.items[i];

        if (line->location.line)
            w->m.code.items[line->start + LINE_FILE_WORD] = file_id(&w->m, &files, line->location.name);
    }
}

/* A line holds until the end of its block. */
static void move_to_line(struct spirv_writer *w, struct source_location location)
{
    struct spirv_module *m = &w->m;
    struct spirv_lines *lines = &w->lines;
    const struct source_location current = lines->written.count && lines->label == m->label
            ? lines->written.items[lines->written.count - 1].location
            : (struct source_location){0};

    if (vsir_is_same_line(current, location) && current.column == location.column)
        return;
    /* Some instructions have no words, and then the last line was not needed. */
    if (lines->end == m->code.count)
        m->code.count = lines->written.items[--lines->written.count].start;
    *VECTOR_PUSH(m->arena, &lines->written) = (struct spirv_line){location, m->code.count};
    if (location.line)
        spirv_statement(m, SpvOpLine, WORDS(0, location.line, location.column));
    else
        spirv_statement(m, SpvOpNoLine, NULL, 0);
    lines->end = m->code.count;
    lines->label = m->label;
}

void spirv_write_block_with_lines(struct spirv_writer *w, const struct vsir_block *block)
{
    const struct source_location ending = vsir_terminator_line(w->program, block);

    VSIR_FOR_EACH_IN_BLOCK (id, w->program, block)
    {
        move_to_line(w, vsir_line_of(w->program, id));
        spirv_write_instructions(w, id, vsir_get(w->program, id)->next);
    }
    if (w->m.label && ending.line)
        move_to_line(w, ending);
}
