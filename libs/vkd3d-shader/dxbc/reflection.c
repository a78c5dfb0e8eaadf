/* Records are rows of words, and refer to one another and to names by their offset in bytes. */
#include "dxbc/reflection.h"
#include "vkd3d-common/printable.h"

#include <stdlib.h>

/* In each header, a table's offset follows its count. */
enum header_word
{
    RDEF_BUFFER_COUNT = 0,
    RDEF_BINDING_COUNT = 2,
    RDEF_VERSION = 4,
    BUFFER_VARIABLE_COUNT = 1,
    CONSTANT_TABLE_COUNT = 3,
};

enum binding_word
{
    BINDING_INPUT_TYPE = 1,
    BINDING_FIRST_REGISTER = 5,
    BINDING_COUNT,
    BINDING_SPACE = 8,
};

enum record_words
{
    BINDING_WORDS_5_0 = 8,
    BINDING_WORDS_5_1 = 10,
    BUFFER_WORDS = 6,
    VARIABLE_WORDS_4 = 6,
    VARIABLE_WORDS_5 = 10,
    CONSTANT_WORDS = 5,
};

#define MODEL_5_0 0x500
#define MODEL_5_1 0x501

struct record_table
{
    const char *records;
    uint32_t count, words;
};

/* Gives 0 beyond the end. */
static uint32_t word_at(struct vkd3d_shader_code data, uint64_t offset)
{
    return offset + 4 <= data.size ? read_u32((const char *)data.code + offset) : 0;
}

static struct record_table find_table(
        struct vkd3d_shader_code data, uint64_t header, uint32_t count_word, uint32_t words)
{
    const uint32_t count = min_u32(word_at(data, header + count_word * 4ull), REFLECTION_MAX_RECORDS);
    const uint64_t offset = word_at(data, header + count_word * 4ull + 4);

    if (!count || offset + (uint64_t)count * words * 4 > data.size)
        return (struct record_table){0};
    return (struct record_table){(const char *)data.code + offset, count, words};
}

static const char *record_at(struct record_table table, uint32_t index)
{
    return table.records + (size_t)index * table.words * 4;
}

static uint32_t field(struct record_table table, uint32_t index, uint32_t word)
{
    return word < table.words ? read_u32(record_at(table, index) + (size_t)word * 4) : 0;
}

/* Every record starts with its name. Gives NULL if that is empty, or if the data end in the part that is printed. */
static const char *name_of(struct vkd3d_shader_code data, struct record_table table, uint32_t index)
{
    const size_t offset = field(table, index, 0), longest_read = PRINTABLE_MAX_LENGTH + 4;
    const char *name;

    if (offset >= data.size)
        return NULL;
    name = (const char *)data.code + offset;
    return *name && (data.size - offset > longest_read || memchr(name, 0, data.size - offset)) ? name : NULL;
}

static uint32_t model_of(struct vkd3d_shader_code data)
{
    return word_at(data, RDEF_VERSION * 4ull) & 0xffff;
}

static struct vkd3d_shader_code find_data(const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(container, DXBC_TAG_RDEF);

    return section ? *section : (struct vkd3d_shader_code){0};
}

struct reflected_bindings reflection_read_bindings(struct arena *arena, const struct dxbc_container *container)
{
    /* The letter of each D3D_SHADER_INPUT_TYPE, and of each descriptor type. */
    static const char input_letters[] = "bttsututuuuu", type_letters[] = "tubs";
    const struct vkd3d_shader_code data = find_data(container);
    const bool has_ranges = model_of(data) >= MODEL_5_1;
    const struct record_table table =
            find_table(data, 0, RDEF_BINDING_COUNT, has_ranges ? BINDING_WORDS_5_1 : BINDING_WORDS_5_0);
    struct reflected_binding *items = ARENA_NEW_UNCLEARED(arena, struct reflected_binding, table.count);
    uint32_t count = 0;

    for (uint32_t i = 0; i < table.count; ++i)
    {
        const uint32_t input_type = field(table, i, BINDING_INPUT_TYPE);
        const char *name = name_of(data, table, i);

        if (!name || input_type >= strlen(input_letters))
            continue;
        items[count++] = (struct reflected_binding){.name = name,
                .type = (uint32_t)(strchr(type_letters, input_letters[input_type]) - type_letters),
                .space = field(table, i, BINDING_SPACE),
                .first_register = field(table, i, BINDING_FIRST_REGISTER),
                .count = field(table, i, BINDING_COUNT)};
    }
    return (struct reflected_bindings){items, count};
}

const struct reflected_binding *reflection_find_binding(
        struct reflected_bindings bindings, enum vkd3d_shader_descriptor_type type, uint32_t space, uint32_t number)
{
    for (uint32_t i = 0; i < bindings.count; ++i)
    {
        const struct reflected_binding *binding = &bindings.items[i];

        if (binding->type == type && binding->space == space && number >= binding->first_register
                && (!binding->count || number - binding->first_register < binding->count))
            return binding;
    }
    return NULL;
}

static uint64_t place_key(uint32_t set, uint32_t place)
{
    return (uint64_t)set << 32 | place;
}

/* Ties go by the place of the name, so that every C library gives one order. */
static int compare_variables(const void *first, const void *second)
{
    const struct reflected_variable *a = first, *b = second;
    const uint64_t a_key = place_key(a->set, a->start), b_key = place_key(b->set, b->start);

    if (a_key != b_key)
        return a_key < b_key ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return (a->name > b->name) - (a->name < b->name);
}

static struct reflected_variables sorted(struct reflected_variable *items, uint32_t count)
{
    if (count)
        qsort(items, count, sizeof(*items), compare_variables);
    return (struct reflected_variables){items, count};
}

struct reflected_variables reflection_read_buffer(
        struct arena *arena, const struct dxbc_container *container, const struct reflected_binding *buffer)
{
    const struct vkd3d_shader_code data = find_data(container);
    const struct record_table buffers = find_table(data, 0, RDEF_BUFFER_COUNT, BUFFER_WORDS);
    struct reflected_variable *items;
    struct record_table table = {0};
    uint32_t count = 0;

    for (uint32_t i = 0; i < buffers.count && !table.count; ++i)
    {
        const char *name = name_of(data, buffers, i);

        if (name && !strncmp(name, buffer->name, PRINTABLE_MAX_LENGTH))
            table = find_table(data, (uint64_t)(record_at(buffers, i) - (const char *)data.code), BUFFER_VARIABLE_COUNT,
                    model_of(data) >= MODEL_5_0 ? VARIABLE_WORDS_5 : VARIABLE_WORDS_4);
    }
    items = ARENA_NEW_UNCLEARED(arena, struct reflected_variable, table.count);
    for (uint32_t i = 0; i < table.count; ++i)
    {
        const char *name = name_of(data, table, i);

        if (name)
            items[count++] =
                    (struct reflected_variable){.name = name, .start = field(table, i, 1), .size = field(table, i, 2)};
    }
    return sorted(items, count);
}

struct reflected_variables reflection_read_constant_table(struct arena *arena, struct vkd3d_shader_code data)
{
    const struct record_table table = find_table(data, 0, CONSTANT_TABLE_COUNT, CONSTANT_WORDS);
    struct reflected_variable *items = ARENA_NEW_UNCLEARED(arena, struct reflected_variable, table.count);
    uint32_t count = 0;

    for (uint32_t i = 0; i < table.count; ++i)
    {
        const char *name = name_of(data, table, i);
        const uint32_t set_and_start = field(table, i, 1);

        if (name)
            items[count++] = (struct reflected_variable){
                    name, set_and_start & 0xffff, set_and_start >> 16, field(table, i, 2) & 0xffff};
    }
    return sorted(items, count);
}

const struct reflected_variable *reflection_find_variable(
        struct reflected_variables variables, uint32_t set, uint32_t place)
{
    const struct reflected_variable *last = NULL;

    for (uint32_t low = 0, high = variables.count; low < high;)
    {
        const uint32_t middle = low + (high - low) / 2;

        if (place_key(variables.items[middle].set, variables.items[middle].start) > place_key(set, place))
        {
            high = middle;
            continue;
        }
        last = &variables.items[middle];
        low = middle + 1;
    }
    return last && last->set == set && place - last->start < last->size ? last : NULL;
}
