/* Lists an effect of fx_4_0, fx_4_1 or fx_5_0. */
#include "d3d-asm/effect.h"

#define NO_REGISTER UINT32_MAX
#define MEMBER_SIZE 16

struct type
{
    struct fx_span name, members;
    uint32_t class, element_count;
    /* The numeric fields, an enum fx_4_object, or the count of members. */
    uint32_t detail;
};

struct effect
{
    struct fx_listing *l;
    struct fx_span records;
    uint32_t header[FX_5_HEADER_WORDS];
    uint32_t type_depth;
};

static struct fx_span in_pool(const struct effect *e, uint32_t offset)
{
    return fx_from(e->l, e->l->pool, offset);
}

static struct fx_span at_offset(const struct effect *e, struct fx_span *span)
{
    return in_pool(e, fx_word(e->l, span));
}

static struct fx_span code_at(const struct effect *e, uint32_t offset)
{
    struct fx_span code = in_pool(e, offset);

    return fx_data(e->l, &code);
}

static bool is_empty(struct fx_span text)
{
    return !text.size || !*text.data;
}

static struct type read_type(const struct effect *e, struct fx_span *holder)
{
    struct fx_span span = at_offset(e, holder);
    struct type type = {.name = at_offset(e, &span)};

    type.class = fx_word(e->l, &span);
    type.element_count = fx_word(e->l, &span);
    /* The size, the stride and the packed size. */
    fx_take(e->l, &span, 12);
    if (type.class < FX_4_NUMERIC || type.class > FX_4_INTERFACE)
        fx_refuse(e->l, "A type's class", type.class);
    if (type.class != FX_4_INTERFACE)
        type.detail = fx_word(e->l, &span);
    if (type.class == FX_4_STRUCTURE)
        type.members = fx_take(e->l, &span, (uint64_t)type.detail * MEMBER_SIZE);
    return type;
}

static void enter_type(struct effect *e)
{
    if (++e->type_depth > FX_MAX_TYPE_DEPTH)
        fail_invalid(e->l->p.context, FX_ERROR_LIMIT, "Types nest more than %u deep.", FX_MAX_TYPE_DEPTH);
}

static void put_semantic(struct effect *e, struct fx_span semantic)
{
    fx_put(e->l, is_empty(semantic) ? "" : " : ");
    fx_put_text(e->l, semantic);
}

static void put_declaration(struct effect *e, const struct type *type, struct fx_span name);

static void put_members(struct effect *e, struct fx_span members)
{
    enter_type(e);
    fx_open(e->l, "{");
    while (members.size)
    {
        const struct fx_span name = at_offset(e, &members), semantic = at_offset(e, &members);
        const uint32_t place = fx_word(e->l, &members);
        const struct type type = read_type(e, &members);

        fx_new_line(e->l);
        put_declaration(e, &type, name);
        put_semantic(e, semantic);
        fx_print(e->l, "; // at %" PRIu32, place);
    }
    fx_close(e->l, "}");
    --e->type_depth;
}

static void put_declaration(struct effect *e, const struct type *type, struct fx_span name)
{
    const bool is_matrix = type->class == FX_4_NUMERIC && (type->detail & 7) == FX_4_LAYOUT_MATRIX;

    fx_put(e->l, is_matrix && !(type->detail >> FX_4_NUMERIC_COLUMN_MAJOR & 1) ? "row_major " : "");
    fx_put(e->l, type->class == FX_4_STRUCTURE ? "struct " : "");
    fx_put_text(e->l, type->name);
    if (type->class == FX_4_STRUCTURE)
        put_members(e, type->members);
    fx_put(e->l, " ");
    fx_put_text(e->l, name);
    if (type->element_count)
        fx_print(e->l, "[%" PRIu32 "]", type->element_count);
}

/* Prints the name and type that every variable starts with, and returns the type. */
static struct type put_head(struct effect *e, const char *prefix)
{
    const struct fx_span name = at_offset(e, &e->records);
    const struct type type = read_type(e, &e->records);

    fx_new_line(e->l);
    fx_put(e->l, prefix);
    put_declaration(e, &type, name);
    return type;
}

static bool is_state_object(uint32_t object)
{
    return (object >= FX_4_BLEND_STATE && object <= FX_4_RASTERISER_STATE) || object == FX_4_SAMPLER;
}

typedef void element_printer(struct effect *e, const struct type *type, struct fx_span *value);

static void put_elements(struct effect *e, const struct type *type, struct fx_span *value, element_printer *put_element)
{
    const bool are_blocks = type->class == FX_4_OBJECT && is_state_object(type->detail);

    fx_put(e->l, type->element_count ? "{" : "");
    for (uint32_t i = 0; i < max_u32(type->element_count, 1); ++i)
    {
        fx_put(e->l, !i ? "" : are_blocks ? "," : ", ");
        put_element(e, type, value);
    }
    fx_put(e->l, type->element_count ? "}" : "");
}

static enum fx_scalar check_scalar(const struct effect *e, uint32_t scalar)
{
    if (scalar < FX_FLOAT || scalar > FX_BOOL)
        fx_refuse(e->l, "A number's type", scalar);
    return scalar;
}

static void put_numeric_element(struct effect *e, const struct type *type, struct fx_span *value)
{
    const uint32_t rows = type->detail >> FX_4_NUMERIC_ROWS & 7, columns = type->detail >> FX_4_NUMERIC_COLUMNS & 7;
    struct fx_span members = type->members;

    if (type->class == FX_4_NUMERIC)
    {
        fx_put_numbers(e->l, value, check_scalar(e, type->detail >> FX_4_NUMERIC_SCALAR & 31), rows * columns, NULL);
        return;
    }
    if (type->class != FX_4_STRUCTURE)
        fx_refuse(e->l, "The class of a numeric value", type->class);
    enter_type(e);
    fx_put(e->l, "{");
    while (members.size)
    {
        struct type member;

        fx_take(e->l, &members, MEMBER_SIZE - 4);
        member = read_type(e, &members);
        put_elements(e, &member, value, put_numeric_element);
        fx_put(e->l, members.size ? ", " : "");
    }
    fx_put(e->l, "}");
    --e->type_depth;
}

static void put_string_element(struct effect *e, const struct type *type, struct fx_span *value)
{
    (void)type;
    fx_put_string(e->l, at_offset(e, value));
}

static void put_instance(struct effect *e, const struct type *type, struct fx_span *value)
{
    (void)type;
    fx_put_text(e->l, at_offset(e, value));
    fx_print(e->l, "[%" PRIu32 "]", fx_word(e->l, value));
}

static void put_annotations(struct effect *e)
{
    const uint32_t count = fx_word(e->l, &e->records);

    if (!count)
        return;
    fx_open(e->l, "<");
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct type type = put_head(e, "");

        fx_put(e->l, " = ");
        if (type.class == FX_4_OBJECT && type.detail == FX_4_STRING)
        {
            put_elements(e, &type, &e->records, put_string_element);
        }
        else
        {
            struct fx_span value = at_offset(e, &e->records);

            put_elements(e, &type, &value, put_numeric_element);
        }
        fx_put(e->l, ";");
    }
    fx_close(e->l, ">");
}

static void put_shader_with_stream(struct effect *e, struct fx_span *value)
{
    const struct fx_span code = code_at(e, fx_word(e->l, value));
    const uint32_t declaration = fx_word(e->l, value);

    fx_put(e->l, declaration ? "ConstructGSWithSO(" : "");
    fx_put_shader(e->l, code);
    if (!declaration)
        return;
    fx_put(e->l, ", ");
    fx_put_string(e->l, in_pool(e, declaration));
    fx_put(e->l, ")");
}

static void put_shader_5(struct effect *e, struct fx_span *value)
{
    uint32_t words[FX_5_SHADER_WORDS];
    struct fx_span bindings;

    memcpy(words, fx_take(e->l, value, sizeof(words)).data, sizeof(words));
    if (words[FX_5_SHADER_STREAM_COUNT] > FX_5_STREAM_COUNT)
        fx_refuse(e->l, "A shader's count of streams", words[FX_5_SHADER_STREAM_COUNT]);
    fx_put(e->l, words[FX_5_SHADER_BINDING_COUNT] ? "BindInterfaces(" : "");
    fx_put(e->l, words[FX_5_SHADER_STREAM_COUNT] ? "ConstructGSWithSO(" : "");
    fx_put_shader(e->l, code_at(e, words[FX_5_SHADER_CODE]));
    for (uint32_t i = 0; i < words[FX_5_SHADER_STREAM_COUNT]; ++i)
    {
        fx_put(e->l, ", ");
        fx_put_string(e->l, in_pool(e, words[FX_5_SHADER_FIRST_STREAM + i]));
    }
    if (words[FX_5_SHADER_STREAM_COUNT])
        fx_print(e->l, ", %" PRId32 ")", (int32_t)words[FX_5_SHADER_RASTERISED_STREAM]);
    bindings = in_pool(e, words[FX_5_SHADER_BINDING_COUNT] ? words[FX_5_SHADER_BINDINGS] : 0);
    for (uint32_t i = 0; i < words[FX_5_SHADER_BINDING_COUNT]; ++i)
    {
        fx_put(e->l, ", ");
        put_instance(e, NULL, &bindings);
    }
    fx_put(e->l, words[FX_5_SHADER_BINDING_COUNT] ? ")" : "");
}

static void put_constants(struct effect *e, const struct fx_state *state, struct fx_span value)
{
    const uint32_t count = fx_word(e->l, &value);

    fx_put(e->l, count == 1 ? "" : "{");
    for (uint32_t i = 0; i < count; ++i)
    {
        const enum fx_scalar scalar = check_scalar(e, fx_word(e->l, &value));
        const uint32_t bits = fx_word(e->l, &value);

        fx_put(e->l, i ? ", " : "");
        if (state->scalar == FX_NOT_A_NUMBER && !bits)
            fx_put(e->l, "NULL");
        else
            fx_put_number(e->l, scalar, bits, state);
    }
    fx_put(e->l, count == 1 ? "" : "}");
}

static void put_indexed(struct effect *e, enum fx_4_assignment kind, struct fx_span value)
{
    uint32_t index;

    fx_put_text(e->l, at_offset(e, &value));
    fx_put(e->l, "[");
    index = fx_word(e->l, &value);
    if (kind == FX_4_ASSIGN_CONSTANT_INDEX)
        fx_print(e->l, "%" PRIu32, index);
    else if (kind == FX_4_ASSIGN_VARIABLE_INDEX)
        fx_put_text(e->l, in_pool(e, index));
    else
        fx_put_expression(e->l, code_at(e, index));
    fx_put(e->l, "]");
}

static void put_assignment(struct effect *e, const struct fx_state *state, uint32_t kind, struct fx_span value)
{
    switch (kind)
    {
        case FX_4_ASSIGN_CONSTANT:
            put_constants(e, state, value);
            break;
        case FX_4_ASSIGN_VARIABLE:
            fx_put_text(e->l, value);
            break;
        case FX_4_ASSIGN_CONSTANT_INDEX:
        case FX_4_ASSIGN_VARIABLE_INDEX:
        case FX_4_ASSIGN_EXPRESSION_INDEX:
            put_indexed(e, kind, value);
            break;
        case FX_4_ASSIGN_EXPRESSION:
            fx_put_expression(e->l, fx_data(e->l, &value));
            break;
        case FX_4_ASSIGN_SHADER:
            put_shader_with_stream(e, &value);
            break;
        case FX_5_ASSIGN_SHADER:
            put_shader_5(e, &value);
            break;
        default:
            fx_refuse(e->l, "An assignment's kind", kind);
    }
}

static void put_states(struct effect *e, struct fx_span *states, uint32_t count)
{
    fx_open(e->l, "{");
    for (uint32_t i = 0; i < count; ++i)
    {
        const uint32_t number = fx_word(e->l, states), element = fx_word(e->l, states), kind = fx_word(e->l, states);

        if (number >= FX_4_STATE_COUNT)
            fx_refuse(e->l, "A state's number", number);
        fx_new_line(e->l);
        fx_put(e->l, fx_4_states[number].name);
        if (fx_4_states[number].is_array || element)
            fx_print(e->l, "[%" PRIu32 "]", element);
        fx_put(e->l, " = ");
        put_assignment(e, &fx_4_states[number], kind, at_offset(e, states));
        fx_put(e->l, ";");
    }
    fx_close(e->l, "}");
}

static bool has_value(uint32_t object)
{
    return object < FX_4_TEXTURE || object == FX_4_SAMPLER
            || (object >= FX_5_PIXEL_SHADER && object <= FX_5_DOMAIN_SHADER);
}

static void put_object_element(struct effect *e, const struct type *type, struct fx_span *value)
{
    if (is_state_object(type->detail))
        put_states(e, value, fx_word(e->l, value));
    else if (type->detail == FX_4_STRING)
        put_string_element(e, type, value);
    else if (type->detail == FX_4_GEOMETRY_SHADER_WITH_STREAM_OUTPUT)
        put_shader_with_stream(e, value);
    else if (type->detail >= FX_5_PIXEL_SHADER)
        put_shader_5(e, value);
    else
        fx_put_shader(e->l, code_at(e, fx_word(e->l, value)));
}

static void put_object(struct effect *e, bool is_shared)
{
    const struct type type = put_head(e, is_shared ? "shared " : "");
    uint32_t slot;

    if (type.class != FX_4_OBJECT)
        fx_refuse(e->l, "An object's class", type.class);
    if (!type.detail || type.detail >= FX_4_OBJECT_LIMIT)
        fx_refuse(e->l, "An object's type", type.detail);
    put_semantic(e, at_offset(e, &e->records));
    if ((slot = fx_word(e->l, &e->records)) != NO_REGISTER)
        fx_print(e->l, " : register(%" PRIu32 ")", slot);
    if (!is_shared && has_value(type.detail))
    {
        fx_put(e->l, is_state_object(type.detail) && !type.element_count ? "" : " = ");
        put_elements(e, &type, &e->records, put_object_element);
    }
    if (!is_shared)
        put_annotations(e);
    fx_put(e->l, ";");
}

static void put_variable(struct effect *e, bool is_shared)
{
    const struct type type = put_head(e, "");
    const struct fx_span semantic = at_offset(e, &e->records);
    const uint32_t place = fx_word(e->l, &e->records), value_offset = fx_word(e->l, &e->records);
    struct fx_span value = in_pool(e, value_offset);

    put_semantic(e, semantic);
    if (fx_word(e->l, &e->records) & FX_4_EXPLICIT_PLACE)
        fx_print(e->l, " : packoffset(c%" PRIu32 ".%c)", place / 16, "xyzw"[place / 4 % 4]);
    if (!is_shared)
        put_annotations(e);
    if (value_offset)
    {
        fx_put(e->l, " = ");
        put_elements(e, &type, &value, put_numeric_element);
    }
    fx_print(e->l, "; // at %" PRIu32, place);
}

static void put_buffer(struct effect *e, bool is_shared)
{
    const struct fx_span name = at_offset(e, &e->records);
    const uint32_t size = fx_word(e->l, &e->records), flags = fx_word(e->l, &e->records);
    const uint32_t count = fx_word(e->l, &e->records), slot = fx_word(e->l, &e->records);
    const bool is_texture = flags & FX_4_TEXTURE_BUFFER;

    fx_new_line(e->l);
    fx_print(e->l, "%s%s%cbuffer ", is_shared ? "shared " : "", flags & FX_4_SINGLE ? "single " : "",
            is_texture ? 't' : 'c');
    fx_put_text(e->l, name);
    if (slot != NO_REGISTER)
        fx_print(e->l, " : register(%c%" PRIu32 ")", is_texture ? 't' : 'b', slot);
    fx_print(e->l, " // %" PRIu32 " bytes", size);
    if (!is_shared)
        put_annotations(e);
    fx_open(e->l, "{");
    for (uint32_t i = 0; i < count; ++i)
        put_variable(e, is_shared);
    fx_close(e->l, "}");
}

static void put_interface(struct effect *e)
{
    const struct type type = put_head(e, "");
    const uint32_t value_offset = fx_word(e->l, &e->records);
    struct fx_span value = in_pool(e, value_offset);

    /* The flags. */
    fx_word(e->l, &e->records);
    put_annotations(e);
    if (value_offset)
    {
        fx_put(e->l, " = ");
        put_elements(e, &type, &value, put_instance);
    }
    fx_put(e->l, ";");
}

/* Returns how many techniques, passes or states follow. */
static uint32_t put_heading(struct effect *e, const char *keyword)
{
    const struct fx_span name = at_offset(e, &e->records);
    const uint32_t count = fx_word(e->l, &e->records);

    fx_new_line(e->l);
    fx_print(e->l, "%s%s", keyword, is_empty(name) ? "" : " ");
    fx_put_text(e->l, name);
    put_annotations(e);
    return count;
}

static void put_technique(struct effect *e, const char *keyword)
{
    uint32_t count = put_heading(e, keyword);

    fx_open(e->l, "{");
    for (; count; --count)
        put_states(e, &e->records, put_heading(e, "pass"));
    fx_close(e->l, "}");
}

static void put_group(struct effect *e)
{
    uint32_t count = put_heading(e, "fxgroup");

    fx_open(e->l, "{");
    for (; count; --count)
        put_technique(e, "technique11");
    fx_close(e->l, "}");
}

static void put_variables(struct effect *e, uint32_t buffer_count, uint32_t object_count, bool is_shared)
{
    for (uint32_t i = 0; i < buffer_count; ++i)
        put_buffer(e, is_shared);
    for (uint32_t i = 0; i < object_count; ++i)
        put_object(e, is_shared);
}

void fx_list_effect_4(struct fx_listing *l, struct fx_span effect)
{
    const uint32_t version = read_u32(effect.data);
    const size_t header_size = sizeof(uint32_t) * (version == FX_VERSION_5_0 ? FX_5_HEADER_WORDS : FX_4_HEADER_WORDS);
    struct effect e = {.l = l};

    memcpy(e.header, fx_take(l, &effect, header_size).data, header_size);
    l->pool = fx_take(l, &effect, e.header[FX_4_POOL_SIZE]);
    l->pool.name = "effect's pool";
    e.records = effect;

    fx_print(l, "// fx_%s", version == FX_VERSION_5_0 ? "5_0" : version == FX_VERSION_4_1 ? "4_1" : "4_0");
    put_variables(&e, e.header[FX_4_BUFFER_COUNT], e.header[FX_4_OBJECT_COUNT], false);
    put_variables(&e, e.header[FX_4_SHARED_BUFFER_COUNT], e.header[FX_4_SHARED_OBJECT_COUNT], true);
    for (uint32_t i = 0; i < e.header[FX_5_INTERFACE_COUNT]; ++i)
        put_interface(&e);
    for (uint32_t i = 0; i < e.header[version == FX_VERSION_5_0 ? FX_5_GROUP_COUNT : FX_4_TECHNIQUE_COUNT]; ++i)
    {
        fx_put(l, "\n");
        if (version == FX_VERSION_5_0)
            put_group(&e);
        else
            put_technique(&e, "technique10");
    }
}
