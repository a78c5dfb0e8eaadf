/* An effect's view of the variables: their kinds, and their default values. */
#include "hlsl/effects/writer.h"

enum fx_4_object fx_object_of(const struct hlsl_type *type)
{
    static const uint8_t resources[HLSL_SHAPE_POINTS][2] = {
            [HLSL_SHAPE_NONE] = {FX_4_TEXTURE},
            [HLSL_SHAPE_1D] = {FX_4_TEXTURE_1D, FX_5_RW_TEXTURE_1D},
            [HLSL_SHAPE_1D_ARRAY] = {FX_4_TEXTURE_1D_ARRAY, FX_5_RW_TEXTURE_1D_ARRAY},
            [HLSL_SHAPE_2D] = {FX_4_TEXTURE_2D, FX_5_RW_TEXTURE_2D},
            [HLSL_SHAPE_2D_ARRAY] = {FX_4_TEXTURE_2D_ARRAY, FX_5_RW_TEXTURE_2D_ARRAY},
            [HLSL_SHAPE_3D] = {FX_4_TEXTURE_3D, FX_5_RW_TEXTURE_3D},
            [HLSL_SHAPE_CUBE] = {FX_4_TEXTURE_CUBE},
            [HLSL_SHAPE_CUBE_ARRAY] = {FX_4_TEXTURE_CUBE_ARRAY},
            [HLSL_SHAPE_2DMS] = {FX_4_TEXTURE_2DMS},
            [HLSL_SHAPE_2DMS_ARRAY] = {FX_4_TEXTURE_2DMS_ARRAY},
            [HLSL_SHAPE_BUFFER] = {FX_4_BUFFER, FX_5_RW_BUFFER},
            [HLSL_SHAPE_RAW] = {FX_5_BYTE_ADDRESS_BUFFER, FX_5_RW_BYTE_ADDRESS_BUFFER},
            [HLSL_SHAPE_STRUCTURED] = {FX_5_STRUCTURED_BUFFER, FX_5_RW_STRUCTURED_BUFFER},
            [HLSL_SHAPE_APPEND] = {0, FX_5_APPEND_STRUCTURED_BUFFER},
            [HLSL_SHAPE_CONSUME] = {0, FX_5_CONSUME_STRUCTURED_BUFFER},
    };

    type = hlsl_innermost_element(type);
    if (hlsl_is_object(type, HLSL_SRV) || hlsl_is_object(type, HLSL_UAV))
        return resources[type->shape][type->object == HLSL_UAV];
    if (hlsl_is_object(type, HLSL_SAMPLER))
        return FX_4_SAMPLER;
    return hlsl_is_object(type, HLSL_STRING) ? FX_4_STRING : type->effect_object;
}

void fx_check_variable(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    const struct hlsl_type *element = hlsl_innermost_element(variable->type);

    c->location = variable->location;
    if (hlsl_is_object(element, HLSL_INTERFACE))
        hlsl_error(
                c, HLSL_ERROR_NOT_IMPLEMENTED, "\"%s\" needs class linkage, which is not supported.", variable->name);
    else if (element->class == HLSL_STRUCT && element->has_objects)
        hlsl_error(c, HLSL_ERROR_TYPE, "In an effect, structure \"%s\" cannot hold objects.", variable->name);
    else if (variable->buffer->is_templated || element->variant == HLSL_RASTERISER_ORDERED)
        hlsl_error(c, HLSL_ERROR_TYPE, "Effects have no type for \"%s\".", variable->name);
}

uint32_t fx_element_count(const struct hlsl_type *type)
{
    uint32_t count = type->class == HLSL_ARRAY;

    for (; type->class == HLSL_ARRAY; type = type->element)
        count *= type->count;
    return count;
}

const uint32_t *fx_default_words(struct fx_writer *w, const struct hlsl_variable *variable)
{
    struct hlsl_compiler *c = w->c;
    const uint32_t count = variable->type->size.components;
    uint32_t *words;

    hlsl_spend(c, count);
    words = HLSL_NEW(c, uint32_t, count);
    for (uint32_t i = 0; variable->default_values && i < count; ++i)
    {
        const struct hlsl_type *leaf = hlsl_leaf_at_component(variable->type, i).type;
        const struct hlsl_value value = variable->default_values[i];

        words[i] = hlsl_constant_lane(leaf->has_doubles ? OP1(DTOF, value) : value, 0);
        if (leaf->base == HLSL_BOOL && w->version < 40)
            words[i] &= 1;
    }
    return words;
}

const struct hlsl_object_literal *fx_default_literal(
        const struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element)
{
    return variable->default_values ? hlsl_literal_of(c, variable->default_values[element]) : NULL;
}

/* Returns NULL if there is none, or if it is of the wrong kind, which is reported. */
static const struct hlsl_object_literal *default_of_kind(
        struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element, enum hlsl_literal_kind kind)
{
    const struct hlsl_object_literal *literal = fx_default_literal(c, variable, element);

    if (!literal || literal->kind == kind)
        return literal;
    c->location = literal->location;
    hlsl_error(c, HLSL_ERROR_TYPE, "\"%s\" cannot be initialised with this kind of object.", variable->name);
    return NULL;
}

const char *fx_default_string(struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element)
{
    const struct hlsl_object_literal *literal = default_of_kind(c, variable, element, HLSL_LITERAL_STRING);

    return literal ? hlsl_unescape(c, literal->string) : "";
}

struct hlsl_states fx_default_states(struct hlsl_compiler *c, const struct hlsl_variable *variable, uint32_t element)
{
    const struct hlsl_object_literal *literal = default_of_kind(c, variable, element, HLSL_LITERAL_STATES);

    return literal ? literal->states : (struct hlsl_states){0};
}
