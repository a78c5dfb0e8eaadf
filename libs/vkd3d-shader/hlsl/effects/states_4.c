/* Writes the state blocks and the shaders of fx_4_0 and later. */
#include "hlsl/effects/version_4.h"

#define RENDER_TARGET_COUNT 8

void fx_append_shader(struct fx_effect_4 *e, struct hlsl_words *to, const struct fx_shader *shader, bool has_streams)
{
    uint32_t words[FX_5_SHADER_WORDS] = {[FX_5_SHADER_STREAM_COUNT] = shader->stream_count,
            [FX_5_SHADER_RASTERISED_STREAM] = shader->rasterised_stream};

    if (shader->code.size)
        words[FX_5_SHADER_CODE] = fx_pool_sized(e->c, &e->w->pool, shader->code.code, shader->code.size);
    for (uint32_t i = 0; i < shader->stream_count; ++i)
        words[FX_5_SHADER_FIRST_STREAM + i] = fx_pool_string(e->c, &e->w->pool, shader->streams[i]);
    fx_append(e->c, to, words, e->w->version >= 50 ? FX_5_SHADER_WORDS : 1 + has_streams);
    ++e->header[FX_4_SHADER_COUNT];
}

static void append_constant(
        struct hlsl_compiler *c, struct hlsl_words *to, const struct fx_state *known, const struct fx_value *value)
{
    fx_append(c, to, &value->count, 1);
    for (uint32_t i = 0; i < value->count; ++i)
        fx_append(c, to, FX_WORDS(known->scalar, value->words[i]));
}

/* Adds the value to the pool, and sets its offset. */
static enum fx_4_assignment pool_value(
        struct fx_effect_4 *e, const struct fx_state *known, const struct fx_value *value, uint32_t *offset)
{
    static const uint8_t assignments[] = {[FX_VALUE_NULL] = FX_4_ASSIGN_CONSTANT,
            [FX_VALUE_CONSTANT] = FX_4_ASSIGN_CONSTANT,
            [FX_VALUE_LITERAL] = FX_4_ASSIGN_SHADER,
            [FX_VALUE_VARIABLE] = FX_4_ASSIGN_VARIABLE,
            [FX_VALUE_CONSTANT_INDEX] = FX_4_ASSIGN_CONSTANT_INDEX,
            [FX_VALUE_VARIABLE_INDEX] = FX_4_ASSIGN_VARIABLE_INDEX,
            [FX_VALUE_EXPRESSION_INDEX] = FX_4_ASSIGN_EXPRESSION_INDEX,
            [FX_VALUE_EXPRESSION] = FX_4_ASSIGN_EXPRESSION};
    struct hlsl_compiler *c = e->c;
    struct fx_pool *pool = &e->w->pool;
    const uint32_t name = value->variable ? fx_pool_string(c, pool, value->variable->name) : 0;
    uint32_t operand = value->index;
    struct hlsl_words words = {0};
    struct fx_shader shader;

    if (value->index_variable)
        operand = fx_pool_string(c, pool, value->index_variable->name);
    else if (value->expression.size)
        operand = fx_pool_sized(c, pool, value->expression.code, value->expression.size);
    switch (value->kind)
    {
        case FX_VALUE_VARIABLE:
            *offset = name;
            break;
        case FX_VALUE_EXPRESSION:
            *offset = operand;
            break;
        case FX_VALUE_NULL:
            fx_append(c, &words, FX_WORDS(1, FX_INT, 0));
            break;
        case FX_VALUE_CONSTANT:
            append_constant(c, &words, known, value);
            break;
        case FX_VALUE_LITERAL:
            shader = fx_compile_shader(e->w, value->literal, fx_object_of_state(known));
            fx_append_shader(e, &words, &shader, true);
            ++e->header[FX_4_INLINE_SHADER_COUNT];
            break;
        default:
            fx_append(c, &words, FX_WORDS(name, operand));
    }
    if (words.count)
        *offset = fx_pool_words(c, pool, words.items, words.count);
    return value->kind == FX_VALUE_LITERAL && e->w->version >= 50 ? FX_5_ASSIGN_SHADER : assignments[value->kind];
}

/* In fx_4_0 all render targets share their blend factors and operations, which are the states with named values. */
static bool has_elements(const struct fx_writer *w, const struct fx_state *known)
{
    return known->is_array && (w->version > 40 || known->scalar != FX_UINT || !known->values);
}

/* One bit for each element that is set. Without a subscript, a blend state is set for every render target. */
static uint32_t elements_of(const struct fx_writer *w, const struct hlsl_state *state, const struct fx_state *known)
{
    if (state->element == HLSL_NO_ELEMENT)
        return has_elements(w, known) && known->block == FX_BLOCK_BLEND ? (1u << RENDER_TARGET_COUNT) - 1 : 1;
    if (!has_elements(w, known))
        hlsl_error(w->c, HLSL_ERROR_INDEX, "State %s takes no subscript in %s.", known->name, w->c->profile->name);
    else if (state->element >= RENDER_TARGET_COUNT)
        hlsl_error(w->c, HLSL_ERROR_OUT_OF_BOUNDS, "State %s has only %u elements.", known->name, RENDER_TARGET_COUNT);
    hlsl_stop_on_error(w->c);
    return 1u << state->element;
}

struct hlsl_words fx_encode_states(struct fx_effect_4 *e, const struct hlsl_states *states, enum fx_block block)
{
    uint8_t *elements = HLSL_NEW(e->c, uint8_t, states->count), set_later[FX_4_STATE_COUNT] = {0};
    struct hlsl_words words = {0};

    /* The last assignment is the only one kept, since a loader applies those that vary after the constant ones. */
    for (uint32_t i = 0; i < states->count; ++i)
        elements[i] = elements_of(e->w, states->items[i], fx_check_state(e->w, states->items[i], block));
    for (uint32_t i = states->count; i--;)
    {
        uint8_t *set = &set_later[fx_check_state(e->w, states->items[i], block) - fx_4_states];

        elements[i] &= ~*set;
        *set |= elements[i];
    }
    for (uint32_t i = 0; i < states->count; ++i)
    {
        const struct hlsl_state *state = states->items[i];
        const struct fx_state *known = fx_check_state(e->w, state, block);
        const struct fx_value value = known->scalar ? fx_numeric_value(e->w, state, known)
                                                    : fx_object_value(e->w, state, fx_object_of_state(known));
        uint32_t offset = 0;
        const uint32_t assignment = elements[i] ? pool_value(e, known, &value, &offset) : 0;

        for (uint32_t element = 0; element < RENDER_TARGET_COUNT; ++element)
        {
            if (elements[i] >> element & 1)
                fx_append(e->c, &words, FX_WORDS((uint32_t)(known - fx_4_states), element, assignment, offset));
        }
    }
    return words;
}
