/* Lists an effect of fx_2_0. Its strings, shaders and expressions come last, so a first walk only finds them. */
#include "d3d-asm/effect.h"
#include "vkd3d-common/hash_table.h"
#include "vkd3d-common/vector.h"

#define IN_SAMPLER UINT32_MAX
#define NO_ELEMENT UINT32_MAX

enum key_kind
{
    KEY_OBJECT,
    KEY_OWNER,
    /* Then one for each owner. */
    KEY_FIRST_STATE,
};

struct type
{
    uint32_t base, class, element_count, rows, columns, member_count;
    struct fx_span name, semantic, members;
};

struct late_data
{
    uint32_t kind; /* enum fx_2_assignment */
    struct fx_span data;
};

/* Whose states are being listed: a pass of a technique, or an element of a sampler parameter. */
struct owner
{
    uint32_t technique, index, element;
};

struct effect
{
    struct fx_listing *l;
    struct fx_span records;
    /* To an index in "late" plus one, or to the number of an owner. */
    struct hash_table found;
    VECTOR(struct late_data) late;
    struct owner owner;
    uint32_t type_depth;
};

static const char *const type_names[FX_2_TYPE_COUNT] = {"void", "bool", "int", "float", "string", "texture",
        "texture1D", "texture2D", "texture3D", "textureCUBE", "sampler", "sampler1D", "sampler2D", "sampler3D",
        "samplerCUBE", "PixelShader", "VertexShader"};

static void put_states(struct effect *e, struct fx_span *states, uint32_t count);

static struct fx_span at_offset(struct effect *e, struct fx_span *span)
{
    return fx_from(e->l, e->l->pool, fx_word(e->l, span));
}

static struct fx_span read_name(struct effect *e, struct fx_span *span)
{
    struct fx_span name = at_offset(e, span);

    return fx_data(e->l, &name);
}

static struct fx_span read_padded(struct effect *e, struct fx_span *span)
{
    const struct fx_span data = fx_data(e->l, span);

    fx_take(e->l, span, (0 - data.size) % 4);
    return data;
}

static void enter_type(struct effect *e)
{
    if (++e->type_depth > FX_MAX_TYPE_DEPTH)
        fail_invalid(e->l->p.context, FX_ERROR_LIMIT, "Types or samplers nest more than %u deep.", FX_MAX_TYPE_DEPTH);
}

static void read_dimensions(struct effect *e, struct fx_span *span, struct type *type)
{
    const uint32_t first = fx_word(e->l, span), second = fx_word(e->l, span);

    if (type->base < FX_2_BOOL || type->base > FX_2_FLOAT)
        fx_refuse(e->l, "A number's type", type->base);
    /* A state's value may be a longer vector than HLSL has. */
    if (first > UINT16_MAX || second > UINT16_MAX)
        fx_refuse(e->l, "A number's count of rows or columns", max_u32(first, second));
    type->rows = type->class == FX_2_VECTOR ? second : first;
    type->columns = type->class == FX_2_VECTOR ? first : second;
}

/* Moves past the members too. */
static struct type read_type(struct effect *e, struct fx_span *span)
{
    struct type type = {.base = fx_word(e->l, span)};

    type.class = fx_word(e->l, span);
    type.name = read_name(e, span);
    type.semantic = read_name(e, span);
    type.element_count = fx_word(e->l, span);
    if (type.class > FX_2_STRUCTURE)
        fx_refuse(e->l, "A type's class", type.class);
    if (type.class == FX_2_OBJECT && (type.base < FX_2_STRING || type.base >= FX_2_TYPE_COUNT))
        fx_refuse(e->l, "An object's type", type.base);
    if (type.class < FX_2_OBJECT)
        read_dimensions(e, span, &type);
    if (type.class != FX_2_STRUCTURE)
        return type;

    type.member_count = fx_word(e->l, span);
    type.members = *span;
    enter_type(e);
    for (uint32_t i = 0; i < type.member_count; ++i)
        read_type(e, span);
    --e->type_depth;
    return type;
}

static struct type read_type_at_offset(struct effect *e, struct fx_span *span)
{
    struct fx_span type = at_offset(e, span);

    return read_type(e, &type);
}

static void put_declaration(struct effect *e, const struct type *type)
{
    struct fx_span members = type->members;
    struct fx_listing *l = e->l;

    if (type->class == FX_2_STRUCTURE)
    {
        fx_put(l, "struct");
        fx_open(l, "{");
        for (uint32_t i = 0; i < type->member_count; ++i)
        {
            const struct type member = read_type(e, &members);

            fx_new_line(l);
            put_declaration(e, &member);
            fx_put(l, ";");
        }
        fx_close(l, "}");
    }
    else
    {
        fx_print(l, "%s%s", type->class == FX_2_MATRIX_COLUMNS ? "column_major " : "", type_names[type->base]);
    }
    if (type->class == FX_2_MATRIX_ROWS || type->class == FX_2_MATRIX_COLUMNS)
        fx_print(l, "%" PRIu32 "x%" PRIu32, type->rows, type->columns);
    if (type->class == FX_2_VECTOR)
        fx_print(l, "%" PRIu32, type->columns);
    fx_put(l, " ");
    fx_put_text(l, type->name);
    if (type->element_count)
        fx_print(l, "[%" PRIu32 "]", type->element_count);
    fx_put(l, type->semantic.size ? " : " : "");
    fx_put_text(l, type->semantic);
}

static const struct late_data *find_late(const struct effect *e, uint32_t kind, uint64_t key)
{
    const uint32_t found = hash_table_get(&e->found, kind, key);

    return found ? &e->late.items[found - 1] : NULL;
}

static void put_object(struct effect *e, const struct type *type, struct fx_span *value)
{
    const uint32_t word = fx_word(e->l, value);
    const struct late_data *object = find_late(e, KEY_OBJECT, word);
    const struct fx_span data = object ? object->data : (struct fx_span){0};

    if (type->base >= FX_2_SAMPLER && type->base <= FX_2_SAMPLER_CUBE)
    {
        fx_put(e->l, "sampler_state");
        enter_type(e);
        put_states(e, value, word);
        --e->type_depth;
    }
    else if (type->base == FX_2_STRING)
    {
        fx_put_string(e->l, data);
    }
    else if (type->base >= FX_2_PIXEL_SHADER)
    {
        fx_put_shader(e->l, data);
    }
    else
    {
        fx_put(e->l, "NULL");
    }
}

static void put_value(struct effect *e, const struct type *type, struct fx_span *value, const struct fx_state *state);

static void put_element(struct effect *e, const struct type *type, struct fx_span *value, const struct fx_state *state)
{
    static const uint8_t scalars[] = {[FX_2_BOOL] = FX_BOOL, [FX_2_INT] = FX_INT, [FX_2_FLOAT] = FX_FLOAT};
    struct fx_span members = type->members;

    if (type->class == FX_2_OBJECT)
    {
        put_object(e, type, value);
        return;
    }
    if (type->class != FX_2_STRUCTURE)
    {
        fx_put_numbers(e->l, value, scalars[type->base], type->rows * type->columns, state);
        return;
    }
    fx_put(e->l, "{");
    enter_type(e);
    for (uint32_t i = 0; i < type->member_count; ++i)
    {
        const struct type member = read_type(e, &members);

        fx_put(e->l, i ? ", " : "");
        put_value(e, &member, value, NULL);
    }
    --e->type_depth;
    fx_put(e->l, "}");
}

static void put_value(struct effect *e, const struct type *type, struct fx_span *value, const struct fx_state *state)
{
    fx_put(e->l, type->element_count ? "{" : "");
    for (uint32_t i = 0; i < max_u32(type->element_count, 1); ++i)
    {
        if (e->owner.technique == IN_SAMPLER && !e->type_depth)
            e->owner.element = i;
        fx_put(e->l, i ? ", " : "");
        put_element(e, type, value, state);
    }
    fx_put(e->l, type->element_count ? "}" : "");
}

static uint64_t owner_key(struct owner owner)
{
    return (uint64_t)owner.technique << 32 | owner.index;
}

static uint64_t state_key(struct owner owner, uint32_t state)
{
    return (uint64_t)(owner.technique == IN_SAMPLER && owner.element != NO_ELEMENT ? owner.element : 0) << 32 | state;
}

static void put_assignment(struct effect *e, const struct type *type, const struct late_data *assignment)
{
    struct fx_span data = assignment->data;

    if (assignment->kind == FX_2_ASSIGN_PARAMETER)
    {
        fx_put(e->l, "<");
        fx_put_text(e->l, data);
        fx_put(e->l, ">");
    }
    else if (assignment->kind == FX_2_ASSIGN_ELEMENT)
    {
        fx_put_text(e->l, fx_data(e->l, &data));
        fx_put(e->l, "[");
        fx_put_expression(e->l, data);
        fx_put(e->l, "]");
    }
    else if (type->class == FX_2_OBJECT && type->base >= FX_2_PIXEL_SHADER)
    {
        fx_put_shader(e->l, data);
    }
    else
    {
        fx_put_expression(e->l, data);
    }
}

static void put_state(struct effect *e, struct fx_span *states, uint32_t position, struct owner owner)
{
    const uint32_t number = fx_word(e->l, states), element = fx_word(e->l, states);
    const struct type type = read_type_at_offset(e, states);
    const uint32_t owner_number = hash_table_get(&e->found, KEY_OWNER, owner_key(owner));
    const struct late_data *assignment =
            owner_number ? find_late(e, KEY_FIRST_STATE + owner_number, state_key(owner, position)) : NULL;
    struct fx_span value = at_offset(e, states);

    if (number >= FX_2_STATE_COUNT)
        fx_refuse(e->l, "A state's number", number);
    fx_new_line(e->l);
    fx_put(e->l, fx_2_states[number].name);
    if (fx_2_states[number].is_array && owner.technique != IN_SAMPLER)
        fx_print(e->l, "[%" PRIu32 "]", element);
    fx_put(e->l, " = ");
    if (assignment)
        put_assignment(e, &type, assignment);
    else
        put_value(e, &type, &value, &fx_2_states[number]);
    fx_put(e->l, ";");
}

static void put_states(struct effect *e, struct fx_span *states, uint32_t count)
{
    fx_open(e->l, "{");
    for (uint32_t i = 0; i < count; ++i)
        put_state(e, states, i, e->owner);
    fx_close(e->l, "}");
}

static void put_annotations(struct effect *e, uint32_t count)
{
    if (!count)
        return;
    fx_open(e->l, "<");
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct type type = read_type_at_offset(e, &e->records);
        struct fx_span value = at_offset(e, &e->records);

        fx_new_line(e->l);
        put_declaration(e, &type);
        fx_put(e->l, " = ");
        put_value(e, &type, &value, NULL);
        fx_put(e->l, ";");
    }
    fx_close(e->l, ">");
}

static void put_parameter(struct effect *e, uint32_t index)
{
    const struct type type = read_type_at_offset(e, &e->records);
    struct fx_span value = at_offset(e, &e->records);
    const uint32_t flags = fx_word(e->l, &e->records);

    e->owner = (struct owner){IN_SAMPLER, index, 0};
    fx_new_line(e->l);
    fx_put(e->l, flags & FX_2_PARAMETER_SHARED ? "shared " : "");
    put_declaration(e, &type);
    put_annotations(e, fx_word(e->l, &e->records));
    if (type.class != FX_2_OBJECT || type.base < FX_2_TEXTURE || type.base > FX_2_TEXTURE_CUBE)
    {
        fx_put(e->l, " = ");
        put_value(e, &type, &value, NULL);
    }
    fx_put(e->l, ";");
}

/* Returns how many passes or states follow. */
static uint32_t put_heading(struct effect *e, const char *keyword)
{
    const struct fx_span name = read_name(e, &e->records);
    const uint32_t annotation_count = fx_word(e->l, &e->records), count = fx_word(e->l, &e->records);

    fx_new_line(e->l);
    fx_print(e->l, "%s%s", keyword, name.size ? " " : "");
    fx_put_text(e->l, name);
    put_annotations(e, annotation_count);
    return count;
}

static void put_technique(struct effect *e, uint32_t technique)
{
    uint32_t pass_count;

    fx_put(e->l, "\n");
    pass_count = put_heading(e, "technique");
    fx_open(e->l, "{");
    for (uint32_t pass = 0; pass < pass_count; ++pass)
    {
        e->owner = (struct owner){technique, pass, 0};
        put_states(e, &e->records, put_heading(e, "pass"));
    }
    fx_close(e->l, "}");
}

static void put_records(struct effect *e)
{
    const uint32_t parameter_count = fx_word(e->l, &e->records), technique_count = fx_word(e->l, &e->records);

    /* The counts of shaders and objects. */
    fx_take(e->l, &e->records, 8);
    fx_put(e->l, "// fx_2_0");
    for (uint32_t i = 0; i < parameter_count; ++i)
        put_parameter(e, i);
    for (uint32_t i = 0; i < technique_count; ++i)
        put_technique(e, i);
}

static void add_late(struct effect *e, uint32_t key_kind, uint64_t key, uint32_t kind)
{
    struct arena *arena = &e->l->p.context->arena;
    const struct late_data late = {kind, read_padded(e, &e->records)};

    *VECTOR_PUSH(arena, &e->late) = late;
    *hash_table_slot(arena, &e->found, key_kind, key) = e->late.count;
}

static void read_assignment(struct effect *e)
{
    struct owner owner = {.technique = fx_word(e->l, &e->records)};
    uint32_t state, kind, *number;

    owner.index = fx_word(e->l, &e->records);
    owner.element = fx_word(e->l, &e->records);
    state = fx_word(e->l, &e->records);
    if ((kind = fx_word(e->l, &e->records)) > FX_2_ASSIGN_ELEMENT)
        fx_refuse(e->l, "An assignment's kind", kind);
    number = hash_table_slot(&e->l->p.context->arena, &e->found, KEY_OWNER, owner_key(owner));
    if (!*number)
        *number = e->late.count + 1;
    add_late(e, KEY_FIRST_STATE + *number, state_key(owner, state), kind);
}

static void read_late_data(struct effect *e)
{
    const uint32_t object_count = fx_word(e->l, &e->records), assignment_count = fx_word(e->l, &e->records);

    for (uint32_t i = 0; i < object_count; ++i)
        add_late(e, KEY_OBJECT, fx_word(e->l, &e->records), FX_2_ASSIGN_CODE);
    for (uint32_t i = 0; i < assignment_count; ++i)
        read_assignment(e);
}

void fx_list_effect_2(struct fx_listing *l, struct fx_span effect)
{
    const uint32_t start = l->p.text->length;
    struct effect e = {.l = l};

    fx_word(l, &effect);
    l->pool = fx_data(l, &effect);
    l->pool.name = "effect's pool";
    e.records = effect;
    put_records(&e);
    read_late_data(&e);

    l->p.text->length = start;
    e.records = effect;
    put_records(&e);
}
