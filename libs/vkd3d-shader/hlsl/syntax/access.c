/* Names, members, swizzles and subscripts. */
#include "hlsl/syntax/syntax.h"

struct hlsl_expression *hlsl_identifier(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    struct hlsl_expression *object = name->symbol && name->symbol->depth ? NULL : hlsl_this(c);

    for (uint32_t i = 0; object && i < object->type->count; ++i)
    {
        if (object->type->fields[i].name == name)
        {
            hlsl_note_named_variable(c, object->place->address.variable);
            return hlsl_member(c, object, name);
        }
    }
    name = hlsl_resolve(c, name);
    if (name->symbol && name->symbol->variable)
    {
        hlsl_note_named_variable(c, name->symbol->variable);
        return hlsl_variable_expression(c, name->symbol->variable);
    }
    if (c->effect.state)
        return hlsl_undeclared_state_value(c, name);
    hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Variable \"%s\" is not defined.", name->text);
    return hlsl_error_expression(c);
}

/* A field or an element, at a known position. */
static struct hlsl_expression *part_of(struct hlsl_compiler *c, const struct hlsl_expression *whole,
        const struct hlsl_type *type, uint32_t component, uint32_t word)
{
    struct hlsl_place place;

    if (!whole->place)
        return hlsl_new_expression(c, type, whole->values + component);
    place = *whole->place;
    place.address.word += word;
    place.is_read_only |= !!(type->modifiers & HLSL_CONST);
    hlsl_lay_out(&place, type);
    return hlsl_place_expression(c, type, &place);
}

/* These return the number of components, or 0 if the text is no swizzle of the type. */
static uint32_t parse_vector_swizzle(const char *text, const struct hlsl_type *type, uint8_t *components)
{
    const char *letters = text[0] >= 'w' ? "xyzw" : "rgba";
    uint32_t count = 0;

    for (; *text; ++text)
    {
        const char *letter = strchr(letters, *text);

        if (count == 4 || !letter || letter - letters >= type->columns)
            return 0;
        components[count++] = letter - letters;
    }
    return count;
}

static uint32_t parse_matrix_swizzle(const char *text, const struct hlsl_type *type, uint8_t *components)
{
    const bool from_zero = text[1] == 'm';
    const uint32_t origin = from_zero ? '0' : '1';
    uint32_t count = 0;

    for (; *text; text += 2)
    {
        if (count == 4 || *text++ != '_' || (from_zero && *text++ != 'm'))
            return 0;
        if (text[0] - origin >= type->rows || text[1] - origin >= type->columns)
            return 0;
        components[count++] = (text[0] - origin) * type->columns + text[1] - origin;
    }
    return count;
}

static struct hlsl_expression *texture_member(
        struct hlsl_compiler *c, struct hlsl_expression *texture, const char *name)
{
    const struct hlsl_type *type = texture->type;
    const bool has_levels = type->object == HLSL_SRV && type->shape <= HLSL_SHAPE_3D;
    struct hlsl_expression *result;

    if (!type->element || type->shape > HLSL_SHAPE_STRUCTURED || type->shape == HLSL_SHAPE_CUBE
            || type->shape == HLSL_SHAPE_CUBE_ARRAY)
        return NULL;
    if (!strcmp(name, "Length") && !hlsl_is_d3dbc(c))
        return hlsl_texture_length(c, texture);
    if (!(has_levels && !strcmp(name, "mips")) && !(hlsl_is_multisampled(type) && !strcmp(name, "sample")))
        return NULL;
    result = hlsl_new_expression(c, type, hlsl_values(c, texture));
    result->wants_level = true;
    return result;
}

struct hlsl_expression *hlsl_member(
        struct hlsl_compiler *c, struct hlsl_expression *whole, const struct hlsl_name *name)
{
    const struct hlsl_type *type = hlsl_evaluate(c, whole)->type;
    const struct hlsl_name *qualified;
    struct hlsl_expression *member;
    uint8_t components[4];
    uint32_t count;

    switch (type->class)
    {
        case HLSL_ERROR:
            return whole;
        case HLSL_STRUCT:
            /* From the end, since a field hides one of the same name in the base type. */
            for (uint32_t i = type->count; i--;)
            {
                const struct hlsl_field *field = &type->fields[i];

                if (field->name == name)
                    return part_of(c, whole, field->type, field->start.components, field->start.words);
            }
            if ((qualified = hlsl_find_static_member(c, type, name)))
                return hlsl_identifier(c, qualified);
            break;
        case HLSL_ARRAY:
            if (!strcmp(name->text, "Length") && type->count)
                return hlsl_literal(c, HLSL_UINT, type->count);
            break;
        case HLSL_OBJECT:
            if ((member = texture_member(c, whole, name->text)))
                return member;
            break;
        case HLSL_VOID:
            break;
        default:
            count = (type->class == HLSL_MATRIX ? parse_matrix_swizzle : parse_vector_swizzle)(
                    name->text, type, components);
            if (count)
                return hlsl_pick(c, whole, hlsl_vector_type(c, type->base, count), components);
    }
    hlsl_error(c, hlsl_is_numeric(type) ? HLSL_ERROR_SWIZZLE : HLSL_ERROR_NOT_DEFINED, "Type %s has no member \"%s\".",
            hlsl_type_name(c, type), name->text);
    return hlsl_error_expression(c);
}

static struct hlsl_expression *subscript_resource(
        struct hlsl_compiler *c, struct hlsl_expression *resource, struct hlsl_expression *index)
{
    const struct hlsl_type *type = resource->type;
    const struct hlsl_value handle = hlsl_values(c, resource)[0];
    const uint32_t count = hlsl_coordinate_count(type->shape);
    struct hlsl_value coordinates;

    if (resource->wants_level)
    {
        resource->wants_level = false;
        resource->level = hlsl_vector(c, index, HLSL_UINT, 1);
        return resource;
    }
    if (index->type->class > HLSL_VECTOR || (index->type->columns != count && index->type->columns != 1))
    {
        hlsl_error(c, HLSL_ERROR_INDEX, "A subscript of %s must have %u component(s).", type->name, count);
        return hlsl_error_expression(c);
    }
    coordinates = hlsl_vector(c, index, HLSL_UINT, count);
    if (!resource->level.node)
        return hlsl_element_of(c, type, handle, coordinates);
    return hlsl_texel_expression(
            c, type->element, hlsl_fetch(c, type, handle, coordinates, resource->level, c->undefined));
}

static bool has_elements(const struct hlsl_type *type)
{
    return type->class == HLSL_OBJECT && type->element && type->shape != HLSL_SHAPE_NONE
            && type->shape <= HLSL_SHAPE_STRUCTURED && type->shape != HLSL_SHAPE_CUBE
            && type->shape != HLSL_SHAPE_CUBE_ARRAY;
}

/* Puts a value where any subscript can reach it. */
static struct hlsl_expression *spill(struct hlsl_compiler *c, struct hlsl_expression *value)
{
    struct hlsl_variable *variable = hlsl_new_variable(c, "<temporary>", value->type);
    struct hlsl_place place;

    hlsl_initialise(c, variable, value);
    place = *hlsl_variable_expression(c, variable)->place;
    place.is_read_only = true;
    return hlsl_place_expression(c, value->type, &place);
}

static struct hlsl_expression *subscript_at_run_time(struct hlsl_compiler *c, struct hlsl_expression *whole,
        const struct hlsl_type *part, uint32_t length, struct hlsl_value index)
{
    const bool is_array = whole->type->class == HLSL_ARRAY;
    struct hlsl_subscript *subscripts;
    struct hlsl_value *indices;
    struct hlsl_place place;
    uint32_t count;

    if (!whole->place || whole->place->kind == HLSL_PLACE_TEXEL || (!is_array && !whole->place->is_regular))
        whole = spill(c, whole);
    place = *whole->place;
    count = place.address.subscript_count++;
    subscripts = HLSL_NEW(c, struct hlsl_subscript, count + 1);
    indices = hlsl_new_values(c, count + 1);
    for (uint32_t i = 0; i < count; ++i)
    {
        subscripts[i] = place.address.subscripts[i];
        indices[i] = place.indices[i];
    }
    indices[count] = index;
    subscripts[count].count = length;
    if (is_array)
    {
        subscripts[count].element = part;
        subscripts[count].stride = part->size.words;
        place.is_read_only |= !!(part->modifiers & HLSL_CONST);
        hlsl_lay_out(&place, part);
    }
    else if (length > 1)
    {
        /* The first row or component keeps the first of the words. */
        subscripts[count].stride = place.words[part->size.components] - place.words[0];
    }
    place.address.subscripts = subscripts;
    place.indices = indices;
    return hlsl_place_expression(c, part, &place);
}

static struct hlsl_expression *subscript_numeric(
        struct hlsl_compiler *c, struct hlsl_expression *whole, const struct hlsl_type *part, uint32_t index)
{
    struct hlsl_expression *result;
    uint8_t components[4];

    for (uint32_t i = 0; i < part->size.components; ++i)
        components[i] = index * part->size.components + i;
    result = hlsl_pick(c, whole, part, components);
    if (result->place)
        result->place->is_regular = whole->place->is_regular;
    return result;
}

struct hlsl_expression *hlsl_subscript(
        struct hlsl_compiler *c, struct hlsl_expression *whole, struct hlsl_expression *index)
{
    const struct hlsl_type *type = whole->type, *part = type->element;
    uint32_t length = type->count, position;
    struct hlsl_value value;

    /* fxc, too, evaluates the subscript first. */
    hlsl_values(c, index);
    hlsl_evaluate(c, whole);
    if (hlsl_is_error(whole) || hlsl_is_error(index))
        return hlsl_error_expression(c);
    if (has_elements(type))
        return subscript_resource(c, whole, index);
    if (type->class == HLSL_VECTOR)
    {
        part = hlsl_scalar_type(c, type->base);
        length = type->columns;
    }
    else if (type->class == HLSL_MATRIX)
    {
        part = hlsl_numeric_type(c, HLSL_VECTOR, type->base, 1, type->columns);
        length = type->rows;
    }
    else if (type->class != HLSL_ARRAY)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Type %s cannot take a subscript.", hlsl_type_name(c, type));
        return hlsl_error_expression(c);
    }
    if (index->type->class != HLSL_SCALAR && (type->class != HLSL_ARRAY || !hlsl_is_single(index->type)))
    {
        hlsl_error(c, HLSL_ERROR_INDEX, "A subscript must be a scalar, not %s.", hlsl_type_name(c, index->type));
        return hlsl_error_expression(c);
    }

    value = hlsl_vector(c, index, HLSL_UINT, 1);
    position = hlsl_is_constant(value) ? hlsl_constant_lane(value, 0) : UINT32_MAX;
    /* For an array variable it is an error only if the code turns out to be used. */
    if (hlsl_is_constant(value) && length && position >= length
            && (type->class != HLSL_ARRAY || !whole->place || whole->place->kind != HLSL_PLACE_VARIABLE))
    {
        hlsl_error(c, HLSL_ERROR_OUT_OF_BOUNDS, "Subscript %d is outside %s.", (int)position, hlsl_type_name(c, type));
        return hlsl_error_expression(c);
    }
    if (position >= length)
        return subscript_at_run_time(c, whole, part, length, value);
    if (type->class != HLSL_ARRAY)
        return subscript_numeric(c, whole, part, position);
    return part_of(c, whole, part, position * part->size.components, position * part->size.words);
}
