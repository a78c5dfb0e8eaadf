/* Gathers the assignments in state blocks. They are checked only if an effect is written, since a source often holds
 * the states of several versions of Direct3D. */
#include "hlsl/syntax/syntax.h"

#include "dxbc/signature.h"

#define MAX_RENDER_TARGETS 8

const struct fx_state *hlsl_find_state(uint32_t version, const char *name)
{
    const struct fx_state *states = version < 40 ? fx_2_states : fx_4_states;
    const uint32_t count = version < 40 ? FX_2_STATE_COUNT : FX_4_STATE_COUNT;

    for (uint32_t i = 0; i < count; ++i)
    {
        if ((states[i].name[0] | 0x20) == (name[0] | 0x20) && semantic_names_equal(states[i].name, name))
            return &states[i];
    }
    return NULL;
}

static struct hlsl_state *open_state(struct hlsl_compiler *c, const char *name)
{
    struct hlsl_state *state = HLSL_NEW(c, struct hlsl_state, 1);

    hlsl_spend(c, 8);
    state->name = name;
    state->location = c->location;
    state->element = HLSL_NO_ELEMENT;
    state->outer = c->effect.state;
    return c->effect.state = state;
}

void hlsl_begin_state(
        struct hlsl_compiler *c, const struct hlsl_name *name, struct hlsl_expression *element, hlsl_location equals)
{
    const struct fx_state *known = hlsl_is_effect(c) ? hlsl_find_state(c->profile->model, name->text) : NULL;
    struct hlsl_state *state = open_state(c, name->text);
    const char *value = c->text + equals + 1;

    /* Even a state that is dropped must parse, and one of Direct3D 9's values, TEXTURE, is otherwise a type. */
    if (!known)
        known = hlsl_find_state(20, name->text);
    state->named_values = known ? known->values : NULL;
    value += strspn(value, " \t\n");
    state->is_in_brackets = *value == '(' || *value == '<';
    if (element && hlsl_constant_integer(c, element, &state->element))
        state->element = min_u32(state->element, HLSL_NO_ELEMENT - 1);
}

void hlsl_end_state(struct hlsl_compiler *c, struct hlsl_states *states, const struct hlsl_expressions *items)
{
    struct hlsl_state *state = c->effect.state;

    state->items = items->items;
    state->item_count = items->count;
    HLSL_PUSH(c, states) = state;
    c->effect.state = state->outer;
}

void hlsl_begin_state_call(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    open_state(c, name->text);
}

/* Adds the assignment that one argument of the current call stands for. */
static struct hlsl_state *add_argument(
        struct hlsl_compiler *c, struct hlsl_states *states, const char *name, struct hlsl_expression **argument)
{
    struct hlsl_state *state = HLSL_NEW(c, struct hlsl_state, 1);

    *state = *c->effect.state;
    state->name = name;
    state->items = argument;
    state->item_count = 1;
    return HLSL_PUSH(c, states) = state;
}

static void set_render_targets(
        struct hlsl_compiler *c, struct hlsl_states *states, const struct hlsl_expressions *arguments)
{
    if (!hlsl_check_argument_count(c, c->effect.state->name, arguments->count, 2, MAX_RENDER_TARGETS + 1))
        return;
    for (uint32_t i = 0; i < arguments->count - 1; ++i)
        add_argument(c, states, "RenderTargetView", &arguments->items[i])->element = i;
    add_argument(c, states, "DepthStencilView", &arguments->items[arguments->count - 1]);
}

static void expand_call(struct hlsl_compiler *c, struct hlsl_states *states, const struct hlsl_expressions *arguments)
{
    static const struct call
    {
        const char *name;
        uint32_t count;
        const char *states[3];
    } calls[] = {
            {"SetBlendState", 3, {"BlendState", "AB_BlendFactor", "AB_SampleMask"}},
            {"SetDepthStencilState", 2, {"DepthStencilState", "DS_StencilRef"}},
            {"SetRasterizerState", 1, {"RasterizerState"}},
            {"SetVertexShader", 1, {"VertexShader"}},
            {"SetHullShader", 1, {"HullShader"}},
            {"SetDomainShader", 1, {"DomainShader"}},
            {"SetGeometryShader", 1, {"GeometryShader"}},
            {"SetPixelShader", 1, {"PixelShader"}},
            {"SetComputeShader", 1, {"ComputeShader"}},
    };
    const char *name = c->effect.state->name;
    const struct call *call = calls;

    while (call < calls + ARRAY_SIZE(calls) && strcmp(call->name, name))
        ++call;
    if (call == calls + ARRAY_SIZE(calls))
    {
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "\"%s\" sets no state.", name);
        return;
    }
    if (!hlsl_check_argument_count(c, name, arguments->count, call->count, call->count))
        return;
    /* fxc sets the object last. */
    for (uint32_t i = 1; i < call->count; ++i)
        add_argument(c, states, call->states[i], &arguments->items[i]);
    add_argument(c, states, call->states[0], &arguments->items[0]);
}

void hlsl_end_state_call(struct hlsl_compiler *c, struct hlsl_states *states, const struct hlsl_expressions *arguments)
{
    c->location = c->effect.state->location;
    if (!strcmp(c->effect.state->name, "OMSetRenderTargets"))
        set_render_targets(c, states, arguments);
    else
        expand_call(c, states, arguments);
    c->effect.state = c->effect.state->outer;
}

struct hlsl_expression *hlsl_named_state_value(struct hlsl_compiler *c, const struct hlsl_name *word)
{
    const struct hlsl_state *state = c->effect.state;

    if (state->is_in_brackets && hlsl_resolve(c, word)->symbol)
        return NULL;
    for (const struct fx_named_value *named = state->named_values; named && named->name; ++named)
    {
        if (semantic_names_equal(named->name, word->text))
            return hlsl_literal(c, HLSL_UINT, named->value);
    }
    return NULL;
}

struct hlsl_expression *hlsl_undeclared_state_value(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    if (semantic_names_equal(name->text, "false") || semantic_names_equal(name->text, "null"))
        return hlsl_literal(c, HLSL_INT, 0);
    if (!semantic_names_equal(name->text, "true") && !c->effect.state->unknown_name)
        c->effect.state->unknown_name = name->text;
    return hlsl_literal(c, HLSL_INT, 1);
}
