/* Checks a state, and finds the simplest form of its value. Effects 11 runs no expressions, so whatever can be a
 * constant, a variable or an element must be written as one. */
#include "hlsl/effects/expression.h"

static const enum hlsl_base bases[] = {
        [FX_FLOAT] = HLSL_FLOAT, [FX_INT] = HLSL_INT, [FX_UINT] = HLSL_UINT, [FX_BOOL] = HLSL_BOOL};

const struct fx_state *fx_check_state(struct fx_writer *w, const struct hlsl_state *state, enum fx_block block)
{
    const struct fx_state *known = hlsl_find_state(w->version, state->name);
    struct hlsl_compiler *c = w->c;

    c->location = state->location;
    if (!known || (w->version >= 40 && w->version < 50 && known >= fx_4_states + FX_4_0_STATE_COUNT))
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "%s has no state \"%s\".", c->profile->name, state->name);
    else if (known->block != block && (w->version >= 40 || block != FX_BLOCK_PASS))
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "State %s cannot be set in this kind of block.", known->name);
    else if (state->unknown_name)
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "\"%s\" is neither a variable nor a value of this state.",
                state->unknown_name);
    else if (state->element != HLSL_NO_ELEMENT && (!known->is_array || (w->version < 40 && block != FX_BLOCK_PASS)))
        hlsl_error(c, HLSL_ERROR_INDEX, "State %s takes no subscript here.", known->name);
    hlsl_stop_on_error(c);
    return known;
}

enum fx_4_object fx_object_of_state(const struct fx_state *known)
{
    static const struct
    {
        const char *state;
        enum fx_4_object object;
    } objects[] = {{"RasterizerState", FX_4_RASTERISER_STATE}, {"DepthStencilState", FX_4_DEPTH_STENCIL_STATE},
            {"BlendState", FX_4_BLEND_STATE}, {"RenderTargetView", FX_4_RENDER_TARGET_VIEW},
            {"DepthStencilView", FX_4_DEPTH_STENCIL_VIEW}, {"VertexShader", FX_4_VERTEX_SHADER},
            {"PixelShader", FX_4_PIXEL_SHADER}, {"GeometryShader", FX_4_GEOMETRY_SHADER},
            {"HullShader", FX_5_HULL_SHADER}, {"DomainShader", FX_5_DOMAIN_SHADER},
            {"ComputeShader", FX_5_COMPUTE_SHADER}, {"Sampler", FX_4_SAMPLER}};

    for (size_t i = 0; i < ARRAY_SIZE(objects); ++i)
    {
        if (!strcmp(known->name, objects[i].state))
            return objects[i].object;
    }
    return FX_4_TEXTURE;
}

static bool is_integer(enum hlsl_base base)
{
    return hlsl_machine_base(base) == HLSL_INT || hlsl_machine_base(base) == HLSL_UINT;
}

/* The place of an expression that is a uniform or one element of a uniform array; otherwise NULL. */
static const struct hlsl_place *uniform_element(const struct hlsl_expression *item)
{
    const struct hlsl_place *place = item->place;
    const struct hlsl_variable *variable = place ? place->address.variable : NULL;

    if (!variable || variable->storage != HLSL_STORAGE_UNIFORM || !place->is_regular
            || item->type != hlsl_innermost_element(variable->type))
        return NULL;
    return place;
}

/* The uniform that is an element's whole subscript, or NULL. */
static const struct hlsl_variable *index_variable(const struct hlsl_place *place)
{
    const struct hlsl_node *index = place->indices[0].node;

    if (place->address.variable->type->element->class == HLSL_ARRAY || index->op != HLSL_OP_LOAD)
        return NULL;
    if (index->address.variable->storage != HLSL_STORAGE_UNIFORM || index->address.variable->type->class != HLSL_SCALAR)
        return NULL;
    return is_integer(index->address.variable->type->base) ? index->address.variable : NULL;
}

static void check_index(struct hlsl_compiler *c, const struct hlsl_variable *array, uint32_t index, uint32_t count)
{
    if (index >= count)
        hlsl_error(c, HLSL_ERROR_OUT_OF_BOUNDS, "A subscript of \"%s\" is out of bounds.", array->name);
    hlsl_stop_on_error(c);
}

static struct fx_value computed_element(struct fx_writer *w, struct hlsl_expression *item)
{
    const struct hlsl_address *address = &item->place->address;
    struct hlsl_compiler *c = w->c;
    struct hlsl_value index = hlsl_uint(c, address->word);
    struct fx_value value;

    hlsl_evaluate(c, item);
    for (uint32_t i = 0; i < address->subscript_count; ++i)
    {
        const struct hlsl_value stride = hlsl_uint(c, address->subscripts[i].stride);

        index = OP2(IADD, OP2(IMUL, item->place->indices[i], stride), index);
    }
    value = fx_compute(w, &index, 1, HLSL_INT);
    value.variable = address->variable;
    if (value.kind == FX_VALUE_EXPRESSION)
    {
        value.kind = FX_VALUE_EXPRESSION_INDEX;
        return value;
    }
    value.kind = FX_VALUE_CONSTANT_INDEX;
    value.index = value.words[0];
    check_index(c, value.variable, value.index, fx_element_count(value.variable->type));
    return value;
}

/* For an item that uniform_element() accepts. Returns false if its subscript must be computed. */
static bool name_element(const struct fx_writer *w, const struct hlsl_place *place, struct fx_value *value)
{
    const struct hlsl_address *address = &place->address;
    const struct hlsl_type *type = address->variable->type;

    *value = (struct fx_value){.kind = FX_VALUE_VARIABLE, .variable = address->variable};
    if (type->class != HLSL_ARRAY)
        return true;
    if (!address->subscript_count)
    {
        value->kind = FX_VALUE_CONSTANT_INDEX;
        value->index = type->has_objects ? address->word : hlsl_packed_position(type, address->word);
        return true;
    }
    /* Wine's loader of fx_4_0 lacks this form, and runs an expression instead. */
    value->kind = FX_VALUE_VARIABLE_INDEX;
    value->index_variable = w->version >= 50 ? index_variable(place) : NULL;
    return value->index_variable;
}

static bool fits_state(const struct hlsl_type *type, enum fx_4_object object)
{
    return object == FX_4_TEXTURE ? hlsl_is_object(type, HLSL_SRV) : fx_object_of(type) == object;
}

struct fx_value fx_object_value(struct fx_writer *w, const struct hlsl_state *state, enum fx_4_object object)
{
    struct hlsl_expression *item = state->items[0];
    const bool is_constant = !item->place && item->type->size.components == 1 && hlsl_is_constant(item->values[0]);
    struct fx_value value = {.kind = FX_VALUE_NULL};

    if (state->item_count == 1 && uniform_element(item) && fits_state(item->type, object))
        return name_element(w, item->place, &value) ? value : computed_element(w, item);
    if (state->item_count == 1 && is_constant && !hlsl_constant_lane(item->values[0], 0))
        return value;
    if (state->item_count == 1 && is_constant && item->type->class == HLSL_OBJECT
            && fx_stage_of(object) != VSIR_STAGE_COUNT)
        return (struct fx_value){.kind = FX_VALUE_LITERAL, .literal = hlsl_literal_of(w->c, item->values[0])};
    hlsl_error(w->c, HLSL_ERROR_TYPE,
            "State %s takes NULL or a uniform variable of its own type, which this %s is not.", state->name,
            hlsl_type_name(w->c, item->type));
    hlsl_stop_on_error(w->c);
    return value;
}

static uint32_t count_numbers(struct hlsl_compiler *c, const struct hlsl_state *state)
{
    uint64_t count = 0;

    for (uint32_t i = 0; i < state->item_count; ++i)
    {
        const struct hlsl_type *type = state->items[i]->type;

        if (type->has_objects || !type->size.components)
            hlsl_error(c, HLSL_ERROR_TYPE, "State %s takes numbers, not %s.", state->name, hlsl_type_name(c, type));
        count += type->size.components;
    }
    if (count > HLSL_MAX_ARRAY_LENGTH)
        hlsl_error(c, HLSL_ERROR_LIMIT, "A state takes at most %u numbers.", HLSL_MAX_ARRAY_LENGTH);
    hlsl_stop_on_error(c);
    return (uint32_t)count;
}

static const struct hlsl_value *convert_numbers(
        struct hlsl_compiler *c, const struct hlsl_state *state, uint32_t count, enum hlsl_base base)
{
    const struct hlsl_expressions items = {state->items, state->item_count, state->item_count};

    return hlsl_flatten(c, &items, hlsl_array_type(c, hlsl_scalar_type(c, base), count))->values;
}

/* Direct3D 9's colours are words, but may be given as three or four floats. */
static bool is_colour(const struct fx_writer *w, const struct fx_state *known)
{
    static const char *const names[] = {
            "Ambient", "BlendFactor", "BorderColor", "Constant", "FogColor", "TextureFactor"};

    for (size_t i = 0; w->version < 40 && i < ARRAY_SIZE(names); ++i)
    {
        if (!strcmp(known->name, names[i]))
            return true;
    }
    return false;
}

static struct fx_value pack_colour(struct fx_writer *w, const struct hlsl_state *state, uint32_t count)
{
    static const uint8_t shifts[] = {16, 8, 0, 24};
    struct hlsl_compiler *c = w->c;
    const struct fx_value channels = fx_compute(w, convert_numbers(c, state, count, HLSL_FLOAT), count, HLSL_FLOAT);
    uint32_t *colour = HLSL_NEW(c, uint32_t, 1);

    if (channels.kind != FX_VALUE_CONSTANT)
        hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "A colour that varies must be an integer, not a vector.");
    hlsl_stop_on_error(c);
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct hlsl_value channel = OP1(SATURATE, hlsl_uint(c, channels.words[i]));
        const struct hlsl_value scaled = OP3(MAD, channel, hlsl_float(c, 255.0f), hlsl_float(c, 0.5f));

        *colour |= hlsl_constant_lane(OP1(FTOU, scaled), 0) << shifts[i];
    }
    return (struct fx_value){.kind = FX_VALUE_CONSTANT, .count = 1, .words = colour};
}

/* Lays a matrix, an array or a structure out as a shader's registers hold it. Updates the count. */
static const struct hlsl_value *spread_over_registers(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_value *values, uint32_t *count)
{
    const uint32_t size = fx_register_count(c, type) * 4;
    struct hlsl_value *registers = hlsl_new_values(c, size);

    for (uint32_t i = 0; i < size; ++i)
        registers[i] = c->undefined;
    for (uint32_t i = 0; i < *count; ++i)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);
        const uint32_t word = leaf.start.words + hlsl_word_of_component(leaf.type, i - leaf.start.components);

        registers[fx_register_position(c, type, word)] = values[i];
    }
    *count = size;
    return registers;
}

static struct fx_value shader_constants(
        struct fx_writer *w, const struct hlsl_state *state, const struct fx_state *known, uint32_t count)
{
    const struct hlsl_value *values = convert_numbers(w->c, state, count, bases[known->scalar]);
    const struct hlsl_type *type = state->items[0]->type;

    if (state->item_count == 1 && type->class > HLSL_VECTOR && known->scalar != FX_BOOL)
        values = spread_over_registers(w->c, type, values, &count);
    return fx_compute(w, values, known->components ? min_u32(count, known->components) : count, bases[known->scalar]);
}

/* Whether the loader can copy a variable into the state as it is. */
static bool has_state_type(const struct hlsl_type *type, const struct fx_state *known)
{
    const enum hlsl_base base = bases[known->scalar];

    if (type->class != (known->components == 1 ? HLSL_SCALAR : HLSL_VECTOR) || type->columns != known->components)
        return false;
    return hlsl_machine_base(type->base) == base || (is_integer(type->base) && is_integer(base));
}

struct fx_value fx_numeric_value(struct fx_writer *w, const struct hlsl_state *state, const struct fx_state *known)
{
    struct hlsl_compiler *c = w->c;
    const uint32_t count = count_numbers(c, state);
    const struct hlsl_place *place = state->item_count == 1 ? uniform_element(state->items[0]) : NULL;
    const struct hlsl_value *given;
    struct hlsl_value *values;
    struct fx_value value;

    /* The expressions of fx_2_0 compute in floats, which would lose the low bits of a colour. */
    if (place && (w->version >= 40 || is_colour(w, known)) && has_state_type(state->items[0]->type, known)
            && name_element(w, place, &value))
        return value;
    if (is_colour(w, known) && (count == 3 || count == 4))
        return pack_colour(w, state, count);
    if (fx_is_shader_constant(known))
        return shader_constants(w, state, known, count);
    if (count != 1 && (state->item_count == 1 ? count < known->components : count != known->components))
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "State %s takes %u number(s), not %u.", known->name, known->components,
                count);
    else if (count > known->components && c->warns_of_truncation)
        hlsl_warning(c, HLSL_WARNING_TRUNCATION, "State %s takes only %u number(s).", known->name, known->components);
    hlsl_stop_on_error(c);

    given = convert_numbers(c, state, count, bases[known->scalar]);
    values = hlsl_new_values(c, known->components);
    for (uint32_t i = 0; i < known->components; ++i)
        values[i] = given[count == 1 ? 0 : i];
    return fx_compute(w, values, known->components, bases[known->scalar]);
}
