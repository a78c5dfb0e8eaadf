/* Writes fx_2_0. Objects have numbers, and their data follows the techniques. So does whatever a state is set to,
 * unless that is a constant. */
#include "hlsl/effects/writer.h"

#include "vkd3d-common/string_buffer.h"

/* What fxc gives as the element of a sampler's own states. */
#define OWN_SAMPLER 0x100u

struct effect
{
    struct fx_writer *w;
    struct hlsl_compiler *c;
    struct hlsl_words objects, assignments;
    uint32_t parameter_count, shader_count, last_object, object_count, assignment_count;
};

/* Where a state is: in a sampler, or in a pass. */
struct owner
{
    enum fx_block block;
    uint32_t technique, index, element;
};

static void begin_assignment(struct effect *e, const struct owner *owner, uint32_t state, enum fx_2_assignment kind)
{
    fx_append(e->c, &e->assignments, FX_WORDS(owner->technique, owner->index, owner->element, state, kind));
    ++e->assignment_count;
}

static void assign(struct effect *e, const struct owner *owner, uint32_t state, const struct fx_value *value)
{
    struct string_buffer name = {.arena = e->c->arena};
    struct hlsl_words data = {0};

    if (value->variable)
        string_buffer_puts(&name, value->variable->name);
    if (value->kind == FX_VALUE_CONSTANT_INDEX)
        string_buffer_printf(&name, "[%u]", value->variable->type->has_objects ? value->index : value->index / 4);

    if (value->kind == FX_VALUE_EXPRESSION_INDEX)
    {
        /* Here the size includes the padding. */
        fx_append(e->c, &data, FX_WORDS(hlsl_align4(name.length + 1)));
        fx_append_bytes(e->c, &data, name.text, name.length + 1);
        fx_append_bytes(e->c, &data, value->expression.code, value->expression.size);
        begin_assignment(e, owner, state, FX_2_ASSIGN_ELEMENT);
        fx_append_sized(e->c, &e->assignments, data.items, data.count * sizeof(*data.items));
    }
    else if (value->variable)
    {
        begin_assignment(e, owner, state, FX_2_ASSIGN_PARAMETER);
        fx_append_sized(e->c, &e->assignments, name.text, name.length + 1);
    }
    else if (value->kind == FX_VALUE_EXPRESSION || value->kind == FX_VALUE_LITERAL)
    {
        begin_assignment(e, owner, state, FX_2_ASSIGN_CODE);
        fx_append_sized(e->c, &e->assignments, value->expression.code, value->expression.size);
    }
}

/* These two append the offsets of a state's type and value. */
static void put_numbers(
        struct effect *e, struct hlsl_words *to, const struct fx_state *known, const struct fx_value *value)
{
    const bool is_for_shader = fx_is_shader_constant(known), is_matrix = !is_for_shader && value->count == 16;
    const uint32_t count = max_u32(value->count, 1), columns = is_matrix ? 4 : 1;
    const uint32_t *words = value->words ? value->words : HLSL_NEW(e->c, uint32_t, count);
    const enum fx_2_class class = is_for_shader ? FX_2_MATRIX_COLUMNS : FX_2_MATRIX_ROWS;
    enum fx_2_type type = known->scalar == FX_FLOAT ? FX_2_FLOAT : FX_2_INT;
    uint32_t offsets[2];

    if (is_for_shader && known->scalar == FX_BOOL)
        type = FX_2_BOOL;
    offsets[0] = fx_pool_words(e->c, &e->w->pool, FX_WORDS(type, class, 0, 0, 0, count / columns, columns));
    offsets[1] = fx_pool_words(e->c, &e->w->pool, words, count);
    fx_append(e->c, to, offsets, 2);
}

static void put_object(struct effect *e, struct hlsl_words *to, enum fx_4_object object)
{
    enum fx_2_type type = object == FX_4_SAMPLER ? FX_2_SAMPLER : FX_2_TEXTURE;
    /* A sampler has no number; its value is a count of states. */
    const uint32_t value = object == FX_4_SAMPLER ? 0 : ++e->last_object;
    uint32_t offsets[2];

    if (fx_stage_of(object) != VSIR_STAGE_COUNT)
    {
        type = object == FX_4_PIXEL_SHADER ? FX_2_PIXEL_SHADER : FX_2_VERTEX_SHADER;
        ++e->shader_count;
    }
    offsets[0] = fx_pool_words(e->c, &e->w->pool, FX_WORDS(type, FX_2_OBJECT, 0, 0, 0));
    offsets[1] = fx_pool_words(e->c, &e->w->pool, &value, 1);
    fx_append(e->c, to, offsets, 2);
}

static void put_states(
        struct effect *e, struct hlsl_words *to, const struct owner *owner, const struct hlsl_states *states)
{
    for (uint32_t i = 0; i < states->count; ++i)
    {
        const struct hlsl_state *state = states->items[i];
        const struct fx_state *known = fx_check_state(e->w, state, owner->block);
        const enum fx_4_object object = known->scalar ? 0 : fx_object_of_state(known);
        const uint32_t element = state->element == HLSL_NO_ELEMENT ? 0 : state->element;
        struct fx_value value = object ? fx_object_value(e->w, state, object) : fx_numeric_value(e->w, state, known);

        if (value.kind == FX_VALUE_LITERAL)
            value.expression = fx_compile_shader(e->w, value.literal, object).code;
        fx_append(e->c, to,
                FX_WORDS((uint32_t)(known - fx_2_states), owner->block == FX_BLOCK_SAMPLER ? OWN_SAMPLER : element));
        if (object && (value.kind != FX_VALUE_NULL || object == FX_4_SAMPLER))
            put_object(e, to, object);
        else
            put_numbers(e, to, known, &value);
        assign(e, owner, i, &value);
    }
}

static void put_sampler(struct effect *e, struct hlsl_words *to, const struct hlsl_variable *variable, uint32_t element)
{
    const struct hlsl_states states = fx_default_states(e->c, variable, element);
    const struct owner owner = {FX_BLOCK_SAMPLER, UINT32_MAX, e->parameter_count, element};

    fx_append(e->c, to, &states.count, 1);
    put_states(e, to, &owner, &states);
    ++e->shader_count;
}

static void put_element(struct effect *e, struct hlsl_words *to, const struct hlsl_variable *variable, uint32_t element)
{
    const enum fx_4_object object = fx_object_of(variable->type);
    struct vkd3d_shader_code data = {0};

    if (object == FX_4_STRING)
    {
        data.code = fx_default_string(e->c, variable, element);
        data.size = strlen(data.code) + 1;
    }
    else if (fx_stage_of(object) != VSIR_STAGE_COUNT)
    {
        data = fx_compile_shader(e->w, fx_default_literal(e->c, variable, element), object).code;
        ++e->shader_count;
    }
    ++e->last_object;
    ++e->object_count;
    fx_append(e->c, to, &e->last_object, 1);
    fx_append(e->c, &e->objects, &e->last_object, 1);
    fx_append_sized(e->c, &e->objects, data.code, data.size);
}

/* Records the offsets of its type and its value. */
static void put_variable(struct effect *e, const struct hlsl_variable *variable)
{
    const struct hlsl_type *type = variable->type;
    struct hlsl_words description = {0}, value = {0};
    uint32_t offsets[2];

    fx_append_type_2(e->w, &description, type, variable->name, variable->semantic.spelling);
    if (!type->has_objects)
        fx_append(e->c, &value, fx_default_words(e->w, variable), type->size.components);
    for (uint32_t i = 0; type->has_objects && i < type->size.components; ++i)
    {
        if (fx_object_of(type) == FX_4_SAMPLER)
            put_sampler(e, &value, variable, i);
        else
            put_element(e, &value, variable, i);
    }
    offsets[0] = fx_pool_words(e->c, &e->w->pool, description.items, description.count);
    offsets[1] = fx_pool_words(e->c, &e->w->pool, value.items, value.count);
    fx_append(e->c, &e->w->records, offsets, 2);
}

static void put_annotations(struct effect *e, const struct hlsl_annotations *annotations)
{
    for (uint32_t i = 0; i < annotations->count; ++i)
        put_variable(e, annotations->items[i]);
}

static void put_parameter(struct effect *e, const struct hlsl_variable *variable)
{
    const struct hlsl_annotations annotations = fx_annotations_of(variable->annotations);

    put_variable(e, variable);
    fx_append(e->c, &e->w->records,
            FX_WORDS(variable->modifiers & HLSL_SHARED ? FX_2_PARAMETER_SHARED : 0, annotations.count));
    put_annotations(e, &annotations);
    ++e->parameter_count;
}

static void put_technique(struct effect *e, const struct hlsl_technique *technique, uint32_t number)
{
    struct hlsl_words *records = &e->w->records;
    uint32_t name = fx_pool_name_2(e->w, technique->name);

    fx_append(e->c, records, FX_WORDS(name, technique->annotations.count, technique->passes.count));
    put_annotations(e, &technique->annotations);
    for (uint32_t i = 0; i < technique->passes.count; ++i)
    {
        const struct hlsl_pass *pass = &technique->passes.items[i];
        const struct owner owner = {FX_BLOCK_PASS, number, i, UINT32_MAX};

        name = fx_pool_name_2(e->w, pass->name);
        fx_append(e->c, records, FX_WORDS(name, pass->annotations.count, pass->states.count));
        put_annotations(e, &pass->annotations);
        put_states(e, records, &owner, &pass->states);
        ++e->shader_count;
    }
}

struct vkd3d_shader_code fx_write_version_2(struct fx_writer *w)
{
    struct hlsl_compiler *c = w->c;
    const struct hlsl_group *group = &c->effect.ungrouped;
    struct effect e = {.w = w, .c = c};
    uint32_t counts[4] = {0};

    c->location = HLSL_NOWHERE;
    if (!group->techniques.count)
        hlsl_error(c, HLSL_ERROR_ENTRY_POINT, "An fx_2_0 effect needs a \"technique\".");
    fx_append(c, &w->records, counts, ARRAY_SIZE(counts));
    for (uint32_t i = 0; i < c->uniforms.count; ++i)
    {
        const struct hlsl_variable *variable = c->uniforms.items[i];

        /* The objects of later versions are left out. */
        if (!variable->type->has_objects || fx_2_type_of(variable->type))
            put_parameter(&e, variable);
    }
    for (uint32_t i = 0; i < group->techniques.count; ++i)
        put_technique(&e, group->techniques.items[i], i);
    fx_append(c, &w->records, FX_WORDS(e.object_count, e.assignment_count));
    fx_append(c, &w->records, e.objects.items, e.objects.count);
    fx_append(c, &w->records, e.assignments.items, e.assignments.count);

    /* Object 0 is the one that the loader reads expressions into. */
    memcpy(w->records.items,
            (uint32_t[]){e.parameter_count, group->techniques.count, e.shader_count, e.last_object + 1},
            sizeof(counts));
    return fx_join(w, FX_WORDS(FX_VERSION_2_0, w->pool.words.count * 4));
}
