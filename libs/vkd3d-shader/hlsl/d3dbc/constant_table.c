/* Writes the CTAB comment, from which D3DX learns the names, types and registers of the uniforms. Its structures are
 * the D3DXSHADER_* ones of d3dx9shader.h, and its offsets count bytes from the end of the tag. */
#include "hlsl/d3dbc/backend.h"

#include "dxbc/container.h"

#include <stdlib.h>

#define HEADER_WORDS 7u
#define ENTRY_WORDS 5u
#define MAX_COMMENT_WORDS 0x7fffu

enum parameter_class
{
    CLASS_SCALAR,
    CLASS_VECTOR,
    CLASS_MATRIX_ROWS,
    CLASS_MATRIX_COLUMNS,
    CLASS_OBJECT,
    CLASS_STRUCT,
};

enum parameter_type
{
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_STRING,
    /* Each of these two is followed by its 1D, 2D, 3D and cube forms. */
    TYPE_TEXTURE,
    TYPE_SAMPLER = 10,
};

struct table
{
    struct hlsl_compiler *c;
    struct hlsl_words words;
};

/* Returns the index of the first of the cleared words. */
static uint32_t add_words(struct table *t, uint32_t count)
{
    const uint32_t first = t->words.count;

    if (count >= MAX_COMMENT_WORDS - first)
    {
        hlsl_error(t->c, HLSL_ERROR_LIMIT, "The constant table exceeds %u bytes.", MAX_COMMENT_WORDS * 4);
        hlsl_stop_on_error(t->c);
    }
    for (uint32_t i = 0; i < count; ++i)
        HLSL_PUSH(t->c, &t->words) = 0;
    return first;
}

static void set_words(struct table *t, uint32_t at, const uint32_t *words, uint32_t count)
{
    memcpy(t->words.items + at, words, count * sizeof(*words));
}

static uint32_t add_string(struct table *t, const char *text)
{
    const size_t size = strlen(text) + 1;
    const uint32_t at = add_words(t, (uint32_t)(size + 3) / 4);

    memcpy(t->words.items + at, text, size);
    return at * 4;
}

static enum parameter_class class_of(const struct hlsl_type *type)
{
    if (type->class == HLSL_MATRIX)
        return hlsl_is_column_major(type) ? CLASS_MATRIX_COLUMNS : CLASS_MATRIX_ROWS;
    if (type->class == HLSL_OBJECT || type->class == HLSL_STRUCT)
        return type->class == HLSL_OBJECT ? CLASS_OBJECT : CLASS_STRUCT;
    return type->class == HLSL_VECTOR ? CLASS_VECTOR : CLASS_SCALAR;
}

/* "used_shape" is for a sampler that was declared with none. */
static enum parameter_type type_of(const struct hlsl_type *type, enum hlsl_shape used_shape)
{
    static const uint8_t forms[UINT8_MAX + 1] = {
            [HLSL_SHAPE_1D] = 1, [HLSL_SHAPE_2D] = 2, [HLSL_SHAPE_3D] = 3, [HLSL_SHAPE_CUBE] = 4};

    if (hlsl_is_numeric(type))
        return hlsl_is_floating(type->base) ? TYPE_FLOAT : type->base == HLSL_BOOL ? TYPE_BOOL : TYPE_INT;
    if (hlsl_is_object(type, HLSL_SAMPLER))
        return TYPE_SAMPLER + forms[type->shape ? type->shape : used_shape];
    if (hlsl_is_object(type, HLSL_SRV))
        return TYPE_TEXTURE + forms[type->shape];
    return hlsl_is_object(type, HLSL_STRING) ? TYPE_STRING : TYPE_VOID;
}

static uint32_t add_type(struct table *t, const struct hlsl_type *whole, enum hlsl_shape used_shape)
{
    const struct hlsl_type *type = hlsl_innermost_element(whole);
    const bool is_struct = type->class == HLSL_STRUCT;
    const uint32_t field_count = is_struct ? type->count : 0, fields = add_words(t, field_count * 2);
    const uint32_t at = add_words(t, 4), rows = is_struct ? 1 : type->rows;
    uint32_t columns = is_struct ? type->size.components : type->columns, element_count = 1;

    if (hlsl_is_object(type, HLSL_SRV) && type->element)
        columns = type->element->columns;
    for (; whole != type; whole = whole->element)
        element_count *= whole->count;
    set_words(t, at,
            WORDS(class_of(type) | type_of(type, used_shape) << 16, rows | columns << 16,
                    min_u32(element_count, UINT16_MAX) | field_count << 16, field_count ? fields * 4 : 0));
    for (uint32_t i = 0; i < field_count; ++i)
    {
        const uint32_t name = add_string(t, type->fields[i].name->text);
        const uint32_t field_type = add_type(t, type->fields[i].type, HLSL_SHAPE_NONE);

        set_words(t, fields + i * 2, WORDS(name, field_type));
    }
    return at * 4;
}

/* The values are laid out as in the registers. */
static uint32_t add_default_values(struct table *t, const struct hlsl_d3dbc_uniform *entry)
{
    const struct hlsl_type *type = entry->variable->type;
    const uint32_t register_words = entry->set == HLSL_SET_BOOL ? 1 : 4;
    uint32_t at;

    if (!entry->variable->default_values || entry->set == HLSL_SET_SAMPLER)
        return 0;
    at = add_words(t, hlsl_register_count(t->c, type) * register_words);
    for (uint32_t i = 0; i < type->size.components; ++i)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);
        uint32_t word, value, position;

        if (!hlsl_is_numeric(leaf.type) || leaf.type->has_doubles)
            continue;
        word = leaf.start.words + hlsl_word_of_component(leaf.type, i - leaf.start.components);
        value = hlsl_constant_lane(entry->variable->default_values[i], 0);
        if (leaf.type->base == HLSL_BOOL)
            value = !!value;
        position = at + hlsl_register_position(t->c, type, word) * register_words / 4;
        t->words.items[position] = entry->set == HLSL_SET_FLOAT ? hlsl_as_float_word(value, leaf.type->base) : value;
        /* The step of a loop. */
        if (entry->set == HLSL_SET_INTEGER)
            t->words.items[position + 2] = 1;
    }
    return at * 4;
}

static void add_entry(struct table *t, uint32_t at, const struct hlsl_d3dbc_uniform *entry)
{
    const enum hlsl_shape shape = entry->set == HLSL_SET_SAMPLER ? entry->shapes[entry->count - 1] : HLSL_SHAPE_NONE;
    const uint32_t name = add_string(t, entry->name), type = add_type(t, entry->variable->type, shape);
    const uint32_t default_values = add_default_values(t, entry);

    set_words(t, at, WORDS(name, entry->set | entry->index << 16, entry->count, type, default_values));
}

static int compare_names(const void *left, const void *right)
{
    const struct hlsl_d3dbc_uniform *x = *(struct hlsl_d3dbc_uniform *const *)left;
    const struct hlsl_d3dbc_uniform *y = *(struct hlsl_d3dbc_uniform *const *)right;
    const int order = strcmp(x->name, y->name);

    if (order)
        return order;
    return x->set != y->set ? (int)x->set - (int)y->set : (int)x->index - (int)y->index;
}

void hlsl_write_constant_table(struct hlsl_d3dbc *b, struct hlsl_words *words)
{
    const uint32_t count = b->uniforms.count, version = words->items[0];
    struct table table = {.c = b->c}, *t = &table;
    uint32_t creator, target;

    if (count)
        qsort(b->uniforms.items, count, sizeof(*b->uniforms.items), compare_names);
    add_words(t, HEADER_WORDS + count * ENTRY_WORDS);
    for (uint32_t i = 0; i < count; ++i)
        add_entry(t, HEADER_WORDS + i * ENTRY_WORDS, b->uniforms.items[i]);
    target = add_string(t, b->c->profile->name);
    creator = add_string(t, HLSL_CREATOR);
    set_words(t, 0, WORDS(HEADER_WORDS * 4, creator, version, count, count ? HEADER_WORDS * 4 : 0, 0, target));

    HLSL_PUSH(b->c, words) = D3DBC_TOKEN_COMMENT | d3dbc_put(D3DBC_COMMENT_LENGTH, t->words.count + 1);
    HLSL_PUSH(b->c, words) = DXBC_TAG('C', 'T', 'A', 'B');
    hlsl_append_words(b->c, words, t->words.items, t->words.count);
}
