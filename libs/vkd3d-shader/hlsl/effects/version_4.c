/* Writes the records of fx_4_0, fx_4_1 and fx_5_0. The caller, not the library, puts the first two in a container. */
#include "hlsl/effects/version_4.h"

#include "base/request.h"

static void put(struct fx_effect_4 *e, uint32_t word)
{
    fx_append(e->c, &e->w->records, &word, 1);
}

static void put_string(struct fx_effect_4 *e, const char *text)
{
    put(e, fx_pool_string(e->c, &e->w->pool, text));
}

static void put_head(struct fx_effect_4 *e, const struct hlsl_variable *variable, enum fx_4_object object)
{
    e->c->location = variable->location;
    put_string(e, variable->name);
    put(e, fx_pool_type_4(e->w, variable->type, object));
}

static uint32_t pool_default(struct fx_effect_4 *e, const struct hlsl_variable *variable)
{
    return fx_pool_words(e->c, &e->w->pool, fx_default_words(e->w, variable), variable->type->size.components);
}

static void put_annotations(struct fx_effect_4 *e, struct hlsl_annotations annotations)
{
    put(e, annotations.count);
    for (uint32_t i = 0; i < annotations.count; ++i)
    {
        const struct hlsl_variable *annotation = annotations.items[i];
        const struct hlsl_type *type = annotation->type;

        put_head(e, annotation, fx_object_of(type));
        if (!type->has_objects)
            put(e, pool_default(e, annotation));
        for (uint32_t j = 0; type->has_objects && j < type->size.components; ++j)
            put_string(e, fx_default_string(e->c, annotation, j));
    }
}

static uint32_t register_of(struct fx_effect_4 *e, const struct hlsl_reservation *reservations, char letter)
{
    const struct hlsl_reservation *reservation = hlsl_find_reservation(e->c, reservations, letter);

    return reservation ? reservation->index : UINT32_MAX;
}

static void put_number(struct fx_effect_4 *e, const struct hlsl_variable *variable, bool is_shared)
{
    put_head(e, variable, 0);
    if (e->is_child && !is_shared && (variable->modifiers & HLSL_SHARED))
        hlsl_error(e->c, HLSL_ERROR_MODIFIER, "\"%s\" can be shared only as part of a shared cbuffer.", variable->name);
    put_string(e, variable->semantic.spelling);
    put(e, variable->offset * 4);
    put(e, variable->default_values && !is_shared ? pool_default(e, variable) : 0);
    put(e, hlsl_find_reservation(e->c, variable->reservations, 'p') ? FX_4_EXPLICIT_PLACE : 0);
    if (!is_shared)
        put_annotations(e, fx_annotations_of(variable->annotations));
}

static void put_buffer(struct fx_effect_4 *e, const struct hlsl_buffer *buffer, bool is_shared)
{
    const bool is_single = buffer->is_single && e->w->version >= 50;
    uint32_t count = 0;

    for (uint32_t i = 0; i < buffer->variables.count; ++i)
        count += !buffer->variables.items[i]->type->has_objects;
    if (!count && !e->keeps_empty_buffers)
        return;
    put_string(e, buffer->name);
    put(e, hlsl_align4(buffer->size) * 4);
    put(e, (buffer->is_texture ? FX_4_TEXTURE_BUFFER : 0) | (is_single ? FX_4_SINGLE : 0));
    put(e, count);
    put(e, register_of(e, buffer->reservations, buffer->is_texture ? 't' : 'b'));
    if (!is_shared)
        put_annotations(e, buffer->annotations);
    for (uint32_t i = 0; i < buffer->variables.count; ++i)
    {
        if (!buffer->variables.items[i]->type->has_objects)
            put_number(e, buffer->variables.items[i], is_shared);
    }
    ++e->header[is_shared ? FX_4_SHARED_BUFFER_COUNT : FX_4_BUFFER_COUNT];
    e->header[is_shared ? FX_4_SHARED_VARIABLE_COUNT : FX_4_VARIABLE_COUNT] += count;
}

static bool has_stream_output(const struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    for (uint32_t i = 0; i < variable->type->size.components; ++i)
    {
        const struct hlsl_object_literal *literal = fx_default_literal(c, variable, i);

        if (literal && literal->kind == HLSL_LITERAL_STREAM_OUTPUT)
            return true;
    }
    return false;
}

/* The type of a shader also says how its value is stored. */
static enum fx_4_object stored_object(const struct fx_effect_4 *e, const struct hlsl_variable *variable)
{
    const enum fx_4_object object = fx_object_of(variable->type);

    if (object < FX_4_PIXEL_SHADER || object > FX_4_GEOMETRY_SHADER)
        return object;
    if (e->w->version >= 50)
        return object - FX_4_PIXEL_SHADER + FX_5_PIXEL_SHADER;
    return has_stream_output(e->c, variable) ? FX_4_GEOMETRY_SHADER_WITH_STREAM_OUTPUT : object;
}

static void put_state_object(
        struct fx_effect_4 *e, const struct hlsl_variable *variable, uint32_t element, enum fx_block block)
{
    const struct hlsl_states states = fx_default_states(e->c, variable, element);
    const struct hlsl_words words = fx_encode_states(e, &states, block);

    put(e, words.count / FX_STATE_WORDS);
    fx_append(e->c, &e->w->records, words.items, words.count);
}

/* Writes the value of an object that is no shader, and returns the word of the header that counts it. */
static enum fx_4_header put_element(struct fx_effect_4 *e, const struct hlsl_variable *variable, uint32_t element)
{
    hlsl_spend(e->c, 1);
    switch (fx_object_of(variable->type))
    {
        case FX_4_STRING:
            put_string(e, fx_default_string(e->c, variable, element));
            return FX_4_STRING_COUNT;
        case FX_4_BLEND_STATE:
            put_state_object(e, variable, element, FX_BLOCK_BLEND);
            return FX_4_BLEND_STATE_COUNT;
        case FX_4_DEPTH_STENCIL_STATE:
            put_state_object(e, variable, element, FX_BLOCK_DEPTH_STENCIL);
            return FX_4_DEPTH_STENCIL_STATE_COUNT;
        case FX_4_RASTERISER_STATE:
            put_state_object(e, variable, element, FX_BLOCK_RASTERISER);
            return FX_4_RASTERISER_STATE_COUNT;
        case FX_4_SAMPLER:
            put_state_object(e, variable, element, FX_BLOCK_SAMPLER);
            return FX_4_SAMPLER_COUNT;
        case FX_4_RENDER_TARGET_VIEW:
            return FX_4_RENDER_TARGET_VIEW_COUNT;
        case FX_4_DEPTH_STENCIL_VIEW:
            return FX_4_DEPTH_STENCIL_VIEW_COUNT;
        default:
            return hlsl_innermost_element(variable->type)->object == HLSL_UAV ? FX_5_UAV_COUNT : FX_4_RESOURCE_COUNT;
    }
}

static void put_object(struct fx_effect_4 *e, const struct hlsl_variable *variable, bool is_shared)
{
    const enum fx_4_object object = fx_object_of(variable->type), stored = stored_object(e, variable);
    const enum hlsl_object kind = hlsl_innermost_element(variable->type)->object;

    put_head(e, variable, stored);
    if (stored >= FX_5_PIXEL_SHADER && e->w->version < 50)
        hlsl_error(e->c, HLSL_ERROR_PROFILE, "The type of \"%s\" needs fx_5_0.", variable->name);
    put_string(e, variable->semantic.spelling);
    put(e, kind < HLSL_BOUND_KINDS ? register_of(e, variable->reservations, "stu"[kind]) : UINT32_MAX);
    ++e->header[is_shared ? FX_4_SHARED_OBJECT_COUNT : FX_4_OBJECT_COUNT];
    if (is_shared)
        return;
    for (uint32_t i = 0; i < variable->type->size.components; ++i)
    {
        struct fx_shader shader;

        if (fx_stage_of(object) == VSIR_STAGE_COUNT)
        {
            ++e->header[put_element(e, variable, i)];
            continue;
        }
        shader = fx_compile_shader(e->w, fx_default_literal(e->c, variable, i), object);
        fx_append_shader(e, &e->w->records, &shader, stored == FX_4_GEOMETRY_SHADER_WITH_STREAM_OUTPUT);
    }
    put_annotations(e, fx_annotations_of(variable->annotations));
}

/* Writes either the effect's own variables or its pool's. */
static void put_variables(struct fx_effect_4 *e, bool is_shared)
{
    const struct hlsl_compiler *c = e->c;

    for (uint32_t i = 0; i < c->buffers.count; ++i)
    {
        /* The second buffer is $Params, which an effect does not have. */
        if (i != 1 && (e->is_child && c->buffers.items[i]->is_shared) == is_shared)
            put_buffer(e, c->buffers.items[i], is_shared);
    }
    for (uint32_t i = 0; i < c->uniforms.count; ++i)
    {
        const struct hlsl_variable *variable = c->uniforms.items[i];

        if (variable->type->has_objects && (e->is_child && (variable->modifiers & HLSL_SHARED)) == is_shared)
            put_object(e, variable, is_shared);
    }
}

static void put_technique(struct fx_effect_4 *e, const struct hlsl_technique *technique)
{
    put_string(e, technique->name);
    put(e, technique->passes.count);
    put_annotations(e, technique->annotations);
    for (uint32_t i = 0; i < technique->passes.count; ++i)
    {
        const struct hlsl_pass *pass = &technique->passes.items[i];
        const struct hlsl_words states = fx_encode_states(e, &pass->states, FX_BLOCK_PASS);

        put_string(e, pass->name);
        put(e, states.count / FX_STATE_WORDS);
        put_annotations(e, pass->annotations);
        fx_append(e->c, &e->w->records, states.items, states.count);
    }
    ++e->header[FX_4_TECHNIQUE_COUNT];
}

static void put_group(struct fx_effect_4 *e, const struct hlsl_group *group)
{
    if (e->w->version >= 50 && group->techniques.count)
    {
        put_string(e, group->name);
        put(e, group->techniques.count);
        put_annotations(e, group->annotations);
        ++e->header[FX_5_GROUP_COUNT];
    }
    for (uint32_t i = 0; i < group->techniques.count; ++i)
        put_technique(e, group->techniques.items[i]);
}

struct vkd3d_shader_code fx_write_version_4(struct fx_writer *w)
{
    struct hlsl_compiler *c = w->c;
    struct fx_effect_4 e = {.w = w, .c = c, .header = {FX_VERSION_5_0}};

    if (w->version < 50)
    {
        e.header[FX_4_VERSION] = w->version == 40 ? FX_VERSION_4_0 : FX_VERSION_4_1;
        e.is_child = compile_option(c->info, VKD3D_SHADER_COMPILE_OPTION_CHILD_EFFECT, false);
        e.keeps_empty_buffers =
                compile_option(c->info, VKD3D_SHADER_COMPILE_OPTION_INCLUDE_EMPTY_BUFFERS_IN_EFFECTS, false);
    }
    hlsl_lay_out_buffers(c);
    hlsl_stop_on_error(c);
    put_variables(&e, false);
    put_variables(&e, true);
    put_group(&e, &c->effect.ungrouped);
    for (uint32_t i = 0; i < c->effect.groups.count; ++i)
        put_group(&e, c->effect.groups.items[i]);
    e.header[FX_4_POOL_SIZE] = w->pool.words.count * 4;
    return fx_join(w, e.header, w->version >= 50 ? FX_5_HEADER_WORDS : FX_4_HEADER_WORDS);
}
