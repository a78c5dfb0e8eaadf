#include "hlsl/compiler.h"

#include "vkd3d-common/string_buffer.h"

#define OBJECT_TYPE(kind, text) \
    { \
        .class = HLSL_OBJECT, .object = (kind), .rows = 1, .columns = 1, .has_objects = true, \
        .size = {.components = 1, .words = 1}, .name = (text) \
    }

const struct hlsl_type hlsl_void_type = {.class = HLSL_VOID, .name = "void"};
const struct hlsl_type hlsl_error_type = {.class = HLSL_ERROR, .name = "<error>"};
const struct hlsl_type hlsl_null_type = OBJECT_TYPE(HLSL_NULL, "NULL");
const struct hlsl_type hlsl_string_type = OBJECT_TYPE(HLSL_STRING, "string");

const char *const hlsl_base_names[HLSL_BASE_COUNT] = {"bool", "min12int", "min16int", "min16uint", "int", "uint",
        "min10float", "min16float", "half", "float", "double"};

static void measure_numeric(struct hlsl_type *type)
{
    const uint32_t length = hlsl_vector_words(type);

    type->size.components = type->rows * type->columns;
    type->size.words = type->size.components * hlsl_component_words(type);
    type->size.packed = (type->size.words / length - 1) * hlsl_align4(length) + length;
}

const struct hlsl_type *hlsl_numeric_type(
        struct hlsl_compiler *c, enum hlsl_class class, enum hlsl_base base, uint32_t rows, uint32_t columns)
{
    const uint32_t shape = class == HLSL_SCALAR ? 0 : class == HLSL_VECTOR ? columns : rows * 4 + columns;
    struct hlsl_type *type;

    if (c->numeric_types[base][shape])
        return c->numeric_types[base][shape];
    type = HLSL_NEW(c, struct hlsl_type, 1);
    type->class = class;
    type->base = base;
    type->rows = rows;
    type->columns = columns;
    type->has_doubles = base == HLSL_DOUBLE;
    measure_numeric(type);
    return c->numeric_types[base][shape] = type;
}

const struct hlsl_type *hlsl_scalar_type(struct hlsl_compiler *c, enum hlsl_base base)
{
    return hlsl_numeric_type(c, HLSL_SCALAR, base, 1, 1);
}

const struct hlsl_type *hlsl_vector_type(struct hlsl_compiler *c, enum hlsl_base base, uint32_t width)
{
    return hlsl_numeric_type(c, width == 1 ? HLSL_SCALAR : HLSL_VECTOR, base, 1, width);
}

const struct hlsl_type *hlsl_with_base(struct hlsl_compiler *c, const struct hlsl_type *shape, enum hlsl_base base)
{
    return hlsl_numeric_type(c, shape->class, base, shape->rows, shape->columns);
}

struct hlsl_type *hlsl_copy_type(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    return memcpy(ARENA_NEW_UNCLEARED(c->arena, struct hlsl_type, 1), type, sizeof(*type));
}

struct hlsl_type *hlsl_object_type(
        struct hlsl_compiler *c, const char *name, enum hlsl_object object, enum hlsl_shape shape)
{
    struct hlsl_type *type = hlsl_copy_type(c, &hlsl_null_type);

    type->name = name;
    type->object = object;
    type->shape = shape;
    if (object < HLSL_BOUND_KINDS)
        type->size.objects[object] = 1;
    return type;
}

static bool check_limits(struct hlsl_compiler *c, uint64_t words, uint32_t depth)
{
    if (words > HLSL_MAX_TYPE_WORDS)
        hlsl_error(c, HLSL_ERROR_LIMIT, "A type may hold at most %u words.", HLSL_MAX_TYPE_WORDS);
    else if (depth > HLSL_MAX_TYPE_DEPTH)
        hlsl_error(c, HLSL_ERROR_LIMIT, "Types may nest at most %u deep.", HLSL_MAX_TYPE_DEPTH);
    else
        return true;
    return false;
}

/* An empty structure counts as a word here, so that no walk of a type outlasts the limit on its size. */
static uint64_t weight(const struct hlsl_type *type)
{
    return max_u32(type->size.words, 1);
}

static void add_extent(struct hlsl_extent *sum, const struct hlsl_extent *size, uint32_t times)
{
    sum->components += size->components * times;
    sum->words += size->words * times;
    for (unsigned int i = 0; i < HLSL_BOUND_KINDS; ++i)
        sum->objects[i] += size->objects[i] * times;
}

const struct hlsl_type *hlsl_array_type(struct hlsl_compiler *c, const struct hlsl_type *element, uint32_t count)
{
    const uint32_t stored = max_u32(count, 1);
    struct hlsl_type *type;

    if (element->class == HLSL_ERROR || !check_limits(c, weight(element) * stored, element->depth + 1))
        return &hlsl_error_type;
    type = HLSL_NEW(c, struct hlsl_type, 1);
    type->class = HLSL_ARRAY;
    type->element = element;
    type->count = count;
    type->depth = element->depth + 1;
    type->has_objects = element->has_objects;
    type->has_doubles = element->has_doubles;
    type->modifiers = element->modifiers & (HLSL_CONST | HLSL_PRECISE);
    add_extent(&type->size, &element->size, stored);
    type->size.packed = hlsl_align4(element->size.packed) * (stored - 1) + element->size.packed;
    return type;
}

uint32_t hlsl_pack_after(const struct hlsl_type *type, uint32_t offset)
{
    if (type->class == HLSL_OBJECT)
        return offset;
    if (type->has_doubles)
        offset += offset & 1;
    return !hlsl_is_numeric(type) || offset % 4 + type->size.packed > 4 ? hlsl_align4(offset) : offset;
}

const struct hlsl_type *hlsl_struct_type(
        struct hlsl_compiler *c, const char *name, struct hlsl_field *fields, uint32_t count)
{
    struct hlsl_type *type = HLSL_NEW(c, struct hlsl_type, 1);

    type->class = HLSL_STRUCT;
    type->name = name;
    /* The address is the structure's identity, so an empty one needs its own too. */
    type->fields = count ? fields : HLSL_NEW(c, struct hlsl_field, 1);
    type->count = count;
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct hlsl_type *member = fields[i].type;

        if (member->class == HLSL_ERROR || !check_limits(c, type->size.words + weight(member), member->depth + 1))
            return &hlsl_error_type;
        if (member->has_doubles)
            type->size.words += type->size.words & 1;
        type->size.packed = hlsl_pack_after(member, type->size.packed);
        fields[i].start = type->size;
        add_extent(&type->size, &member->size, 1);
        type->size.packed += member->size.packed;
        type->depth = max_u32(type->depth, member->depth + 1);
        type->has_objects |= member->has_objects;
        type->has_doubles |= member->has_doubles;
    }
    if (type->has_doubles)
        type->size.words += type->size.words & 1;
    return type;
}

const struct hlsl_type *hlsl_modified_type(struct hlsl_compiler *c, const struct hlsl_type *type, uint32_t modifiers)
{
    struct hlsl_type *copy;

    if (type->class != HLSL_MATRIX || (type->modifiers & HLSL_MAJORITY))
        modifiers &= ~HLSL_MAJORITY;
    if (!(modifiers & ~type->modifiers) || type->class == HLSL_ERROR)
        return type;
    copy = hlsl_copy_type(c, type);
    copy->modifiers |= modifiers;
    if (copy->class == HLSL_MATRIX)
        measure_numeric(copy);
    return copy;
}

static ALWAYS_INLINE uint32_t measure(const struct hlsl_extent *extent, bool by_word)
{
    return by_word ? extent->words : extent->components;
}

static ALWAYS_INLINE struct hlsl_leaf find_leaf(const struct hlsl_type *type, uint32_t position, bool by_word)
{
    struct hlsl_extent start = {0};

    while (type->class == HLSL_ARRAY || type->class == HLSL_STRUCT)
    {
        const uint32_t rest = position - measure(&start, by_word);

        if (type->class == HLSL_ARRAY)
        {
            const uint32_t index = rest / measure(&type->element->size, by_word);

            type = type->element;
            add_extent(&start, &type->size, index);
            start.packed += hlsl_align4(type->size.packed) * index;
        }
        else
        {
            uint32_t low = 0, high = type->count;

            while (high - low > 1)
            {
                const uint32_t middle = (low + high) / 2;

                if (measure(&type->fields[middle].start, by_word) <= rest)
                    low = middle;
                else
                    high = middle;
            }
            add_extent(&start, &type->fields[low].start, 1);
            start.packed += type->fields[low].start.packed;
            type = type->fields[low].type;
        }
    }
    return (struct hlsl_leaf){type, start};
}

struct hlsl_leaf hlsl_leaf_at_component(const struct hlsl_type *type, uint32_t component)
{
    return find_leaf(type, component, false);
}

struct hlsl_leaf hlsl_leaf_at_word(const struct hlsl_type *type, uint32_t word)
{
    return find_leaf(type, word, true);
}

uint32_t hlsl_word_of_component(const struct hlsl_type *leaf, uint32_t component)
{
    if (hlsl_is_column_major(leaf))
        component = component % leaf->columns * leaf->rows + component / leaf->columns;
    return component * hlsl_component_words(leaf);
}

uint32_t hlsl_packed_position(const struct hlsl_type *type, uint32_t word)
{
    const struct hlsl_leaf leaf = hlsl_leaf_at_word(type, word);
    const uint32_t length = hlsl_vector_words(leaf.type), rest = word - leaf.start.words;

    return leaf.start.packed + rest / length * hlsl_align4(length) + rest % length;
}

static bool compare_types(const struct hlsl_type *a, const struct hlsl_type *b, bool with_majority)
{
    if (a == b)
        return true;
    if (a->class != b->class || (a->count != b->count && a->class != HLSL_OBJECT))
        return false;
    switch (a->class)
    {
        case HLSL_ARRAY:
            return compare_types(a->element, b->element, with_majority);
        case HLSL_STRUCT:
            return a->fields == b->fields;
        case HLSL_OBJECT:
            if (a->object != b->object || a->shape != b->shape || a->variant != b->variant || a->tag != b->tag)
                return false;
            return a->element && b->element ? compare_types(a->element, b->element, true) : a->element == b->element;
        default:
            return a->base == b->base && a->rows == b->rows && a->columns == b->columns
                    && (!with_majority || hlsl_is_column_major(a) == hlsl_is_column_major(b));
    }
}

bool hlsl_types_equal(const struct hlsl_type *a, const struct hlsl_type *b)
{
    return compare_types(a, b, false);
}

bool hlsl_layouts_equal(const struct hlsl_type *a, const struct hlsl_type *b)
{
    return compare_types(a, b, true);
}

const char *hlsl_type_name(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    const struct hlsl_type *innermost = hlsl_innermost_element(type);
    struct string_buffer text = {.arena = c->arena};

    if (innermost->name)
        string_buffer_puts(&text, innermost->name);
    else if (innermost->class == HLSL_STRUCT)
        string_buffer_puts(&text, "<unnamed>");
    else if (innermost->class == HLSL_MATRIX)
        string_buffer_printf(&text, "%s%ux%u", hlsl_base_names[innermost->base], innermost->rows, innermost->columns);
    else if (innermost->class == HLSL_VECTOR)
        string_buffer_printf(&text, "%s%u", hlsl_base_names[innermost->base], innermost->columns);
    else
        string_buffer_puts(&text, hlsl_base_names[innermost->base]);
    for (; type->class == HLSL_ARRAY; type = type->element)
        string_buffer_printf(&text, "[%.0u]", type->count);
    return text.text;
}
