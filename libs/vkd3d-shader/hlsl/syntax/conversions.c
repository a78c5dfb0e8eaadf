/* Implicit conversions, casts, constructors and initializer lists. */
#include "hlsl/syntax/syntax.h"

static bool objects_convert(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (from->class != HLSL_OBJECT || to->class != HLSL_OBJECT)
        return false;
    if (from->object == HLSL_NULL)
        return true;
    if (from->object != to->object || from->variant != to->variant)
        return false;
    if (from->object == HLSL_SAMPLER)
        return from->shape == to->shape || !from->shape || !to->shape;
    return hlsl_types_equal(from, to);
}

static bool numerics_convert(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (hlsl_is_single(from) || hlsl_is_single(to))
        return true;
    if (from->class == to->class)
        return from->rows >= to->rows && from->columns >= to->columns;
    if (from->size.components == to->size.components)
        return true;
    return from->size.components > to->size.components && to->rows == 1 && (from->rows == 1 || from->columns == 1);
}

/* Compares the leading components, as many as "to" has. */
static bool components_convert(const struct hlsl_type *from, const struct hlsl_type *to, bool exactly)
{
    for (uint32_t i = 0; i < to->size.components;)
    {
        const struct hlsl_leaf a = hlsl_leaf_at_component(from, i), b = hlsl_leaf_at_component(to, i);

        if (hlsl_is_numeric(a.type) && hlsl_is_numeric(b.type) ? exactly && a.type->base != b.type->base
                                                               : !objects_convert(a.type, b.type))
            return false;
        i = min_u32(a.start.components + a.type->size.components, b.start.components + b.type->size.components);
    }
    return true;
}

bool hlsl_converts_implicitly(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (hlsl_implements(from, to))
        return true;
    if (from->class >= HLSL_VOID || to->class >= HLSL_VOID || hlsl_is_numeric(from) != hlsl_is_numeric(to))
        return false;
    if (hlsl_is_numeric(from))
        return numerics_convert(from, to);
    return hlsl_types_equal(from, to)
            || (from->size.components == to->size.components && components_convert(from, to, true));
}

static bool converts_explicitly(const struct hlsl_type *from, const struct hlsl_type *to)
{
    if (hlsl_implements(from, to))
        return true;
    if (from->class >= HLSL_VOID || to->class >= HLSL_VOID)
        return false;
    if (hlsl_is_numeric(from) && hlsl_is_numeric(to))
        return numerics_convert(from, to);
    if (hlsl_is_single(from))
        return !to->has_objects;
    if (from->size.components != to->size.components)
    {
        if (from->size.components < to->size.components || (to->class == HLSL_MATRIX && to->rows > 1)
                || (from->class == HLSL_MATRIX && from->rows > 1 && from->columns > 1))
            return false;
    }
    return components_convert(from, to, false);
}

static struct hlsl_value convert_value(
        struct hlsl_compiler *c, struct hlsl_value value, enum hlsl_base from, enum hlsl_base to)
{
    const struct hlsl_value zero = c->undefined;

    if (from == HLSL_BOOL)
    {
        value = OP2(AND, value, hlsl_is_floating(to) ? hlsl_float(c, 1.0f) : hlsl_uint(c, 1));
        return to == HLSL_DOUBLE ? OP1(FTOD, value) : value;
    }
    switch (to)
    {
        case HLSL_BOOL:
            if (from == HLSL_DOUBLE)
                return OP2(DNE, value, hlsl_double(c, 0.0));
            return from == HLSL_FLOAT ? OP2(NE, value, zero) : OP2(INE, value, zero);
        case HLSL_INT:
            return from == HLSL_DOUBLE ? OP1(DTOI, value) : OP1(FTOI, value);
        case HLSL_UINT:
            return from == HLSL_DOUBLE ? OP1(DTOU, value) : OP1(FTOU, value);
        case HLSL_FLOAT:
            return from == HLSL_DOUBLE ? OP1(DTOF, value) : from == HLSL_INT ? OP1(ITOF, value) : OP1(UTOF, value);
        default:
            return from == HLSL_FLOAT ? OP1(FTOD, value) : from == HLSL_INT ? OP1(ITOD, value) : OP1(UTOD, value);
    }
}

static bool is_integer(enum hlsl_base base)
{
    return base == HLSL_INT || base == HLSL_UINT;
}

static bool keeps_bits(enum hlsl_base from, enum hlsl_base to)
{
    from = hlsl_machine_base(from);
    to = hlsl_machine_base(to);
    return from == to || (is_integer(from) && is_integer(to));
}

/* Converts in place. Neighbours that come from one node share an instruction. */
static void convert_values(
        struct hlsl_compiler *c, struct hlsl_value *values, uint32_t count, enum hlsl_base from, enum hlsl_base to)
{
    if (keeps_bits(from, to))
        return;
    from = hlsl_machine_base(from);
    to = hlsl_machine_base(to);
    for (uint32_t i = 0, width; i < count; i += width)
    {
        struct hlsl_value converted;

        width = 1;
        if (from == HLSL_DOUBLE || to == HLSL_DOUBLE)
        {
            values[i] = convert_value(c, values[i], from, to);
            continue;
        }
        while (width < 4 && i + width < count && values[i + width].node == values[i].node)
            ++width;
        converted = convert_value(c, hlsl_gather(c, values + i, width), from, to);
        for (uint32_t j = 0; j < width; ++j)
            values[i + j] = hlsl_lane(converted, j);
    }
}

static struct hlsl_value convert_single(struct hlsl_compiler *c, struct hlsl_expression *from, enum hlsl_base to)
{
    struct hlsl_value value = hlsl_values(c, from)[0];

    if (from->is_literal && to == HLSL_DOUBLE)
        return hlsl_double(c, from->literal);
    if (from->is_literal && hlsl_is_floating(to) && !hlsl_is_floating(from->type->base))
        return hlsl_float(c, (float)from->literal);
    if (from->is_literal && hlsl_is_floating(from->type->base) && !hlsl_is_floating(to))
        return convert_value(c, hlsl_double(c, from->literal), HLSL_DOUBLE, hlsl_machine_base(to));
    convert_values(c, &value, 1, from->type->base, to);
    return value;
}

/* Which component of "from" each of "to" takes. A matrix keeps its top left corner. */
static uint32_t source_component(const struct hlsl_type *from, const struct hlsl_type *to, uint32_t component)
{
    if (from->class == HLSL_MATRIX && to->class == HLSL_MATRIX)
        return component / to->columns * from->columns + component % to->columns;
    return component;
}

struct hlsl_expression *hlsl_reshape(struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to)
{
    const struct hlsl_type *type = from->type;
    const uint32_t count = to->size.components;
    struct hlsl_value *values;

    hlsl_values(c, from);
    if (type == to)
        return from;
    if (type->base == to->base && type->rows == to->rows && type->columns == to->columns)
        return hlsl_new_expression(c, to, from->values);
    values = hlsl_new_values(c, count);
    if (hlsl_is_single(type))
    {
        values[0] = convert_single(c, from, to->base);
        for (uint32_t i = 1; i < count; ++i)
            values[i] = values[0];
    }
    else
    {
        for (uint32_t i = 0; i < count; ++i)
            values[i] = from->values[source_component(type, to, i)];
        convert_values(c, values, count, type->base, to->base);
    }
    return hlsl_new_expression(c, to, values);
}

/* Converts the first "count" components of "from" to those of "to" from "position" on. */
static void convert_components(struct hlsl_compiler *c, struct hlsl_expression *from, uint32_t count,
        const struct hlsl_type *to, uint32_t position, struct hlsl_value *values)
{
    hlsl_values(c, from);
    for (uint32_t i = 0, length; i < count; i += length)
    {
        const struct hlsl_leaf a = hlsl_leaf_at_component(from->type, i), b = hlsl_leaf_at_component(to, position + i);

        length = min_u32(a.start.components + a.type->size.components - i,
                b.start.components + b.type->size.components - position - i);
        length = min_u32(length, count - i);
        if (!hlsl_is_numeric(a.type) || !hlsl_is_numeric(b.type))
        {
            length = 1;
            values[position + i] = from->values[i];
            if (objects_convert(a.type, b.type))
                continue;
            hlsl_error(c, HLSL_ERROR_TYPE, "Cannot convert from %s to %s.", hlsl_type_name(c, a.type),
                    hlsl_type_name(c, b.type));
            values[position + i] = c->undefined;
        }
        else if (from->is_literal)
        {
            values[position] = convert_single(c, from, b.type->base);
        }
        else
        {
            memcpy(values + position + i, from->values + i, length * sizeof(*values));
            convert_values(c, values + position + i, length, a.type->base, b.type->base);
        }
    }
}

static struct hlsl_expression *convert_aggregate(
        struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to)
{
    const uint32_t count = to->size.components;
    struct hlsl_value *values;

    if (hlsl_types_equal(from->type, to))
        return hlsl_evaluate(c, from);
    if (hlsl_implements(from->type, to))
        return hlsl_box(c, from, to);
    values = hlsl_new_values(c, count);
    if (!hlsl_is_single(from->type))
        convert_components(c, from, count, to, 0, values);
    for (uint32_t i = 0; hlsl_is_single(from->type) && i < count;)
    {
        const struct hlsl_type *leaf = hlsl_leaf_at_component(to, i).type;
        const struct hlsl_value value = convert_single(c, from, leaf->base);

        for (uint32_t j = 0; j < leaf->size.components; ++j)
            values[i++] = value;
    }
    return hlsl_new_expression(c, to, values);
}

static struct hlsl_expression *refuse_conversion(
        struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to, const char *verb)
{
    hlsl_evaluate(c, from);
    if (!hlsl_is_error(from) && to->class != HLSL_ERROR)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Cannot %s from %s to %s.", verb, hlsl_type_name(c, from->type),
                hlsl_type_name(c, to));
    }
    return hlsl_error_expression(c);
}

struct hlsl_expression *hlsl_convert(struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to)
{
    if (!hlsl_converts_implicitly(from->type, to))
        return refuse_conversion(c, from, to, "implicitly convert");
    if (!hlsl_is_numeric(to))
        return convert_aggregate(c, from, to);
    if (from->type->size.components > to->size.components && c->warns_of_truncation)
    {
        hlsl_warning(c, HLSL_WARNING_TRUNCATION, "Implicit truncation of %s to %s.", hlsl_type_name(c, from->type),
                hlsl_type_name(c, to));
    }
    return hlsl_reshape(c, from, to);
}

/* Whether "part" is laid out just as the start of "whole" is, as a base type is in a derived one. */
static bool is_prefix(const struct hlsl_type *whole, const struct hlsl_type *part)
{
    for (uint32_t i = 0; i < part->size.components;)
    {
        const struct hlsl_leaf a = hlsl_leaf_at_component(whole, i), b = hlsl_leaf_at_component(part, i);

        if (!hlsl_layouts_equal(a.type, b.type) || a.start.words != b.start.words || a.start.packed != b.start.packed)
            return false;
        i += b.type->size.components;
    }
    return true;
}

static struct hlsl_expression *pick_leading(
        struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to)
{
    uint8_t components[16];

    for (uint32_t i = 0; i < to->size.components; ++i)
        components[i] = source_component(from->type, to, i);
    return hlsl_pick(c, from, to, components);
}

struct hlsl_expression *hlsl_cast(struct hlsl_compiler *c, struct hlsl_expression *from, const struct hlsl_type *to)
{
    const struct hlsl_type *type = from->type;
    struct hlsl_expression *result;

    if (to->class == HLSL_VOID)
    {
        hlsl_evaluate(c, from);
        return hlsl_void_expression(c);
    }
    if (!converts_explicitly(type, to))
        return refuse_conversion(c, from, to, "cast");
    if (from->place && from->place->kind == HLSL_PLACE_VARIABLE
            && from->place->address.variable->storage == HLSL_STORAGE_LOCAL && type->class > HLSL_OBJECT
            && to->class > HLSL_OBJECT && !type->has_objects && is_prefix(type, to))
        return hlsl_place_expression(c, to, hlsl_evaluate(c, from)->place);
    if (!hlsl_is_numeric(type) || !hlsl_is_numeric(to))
        return convert_aggregate(c, from, to);
    if (type->base == to->base && type->size.components >= to->size.components)
        return pick_leading(c, from, to);
    result = hlsl_reshape(c, from, to);
    if (from->place && type->size.components == to->size.components)
        result->uncast = from;
    if (hlsl_is_d3dbc(c) && (from->place || from->uncast) && type->size.components >= to->size.components)
    {
        struct hlsl_expression *inner = from->place ? from : from->uncast;

        result->uncast = pick_leading(c, inner, hlsl_with_base(c, to, inner->type->base));
    }
    return result;
}

struct hlsl_value hlsl_vector(
        struct hlsl_compiler *c, struct hlsl_expression *from, enum hlsl_base base, uint32_t width)
{
    struct hlsl_expression *vector = hlsl_convert(c, from, hlsl_vector_type(c, base, width));

    return hlsl_is_error(vector) ? hlsl_lanes(c->undefined, 0, width) : hlsl_gather(c, vector->values, width);
}

/* An object that is listed where an interface belongs counts as one component. */
static void box_items(struct hlsl_compiler *c, const struct hlsl_expressions *items, const struct hlsl_type *type)
{
    for (uint32_t i = 0, position = 0; type->has_objects && i < items->count && position < type->size.components; ++i)
    {
        const struct hlsl_type *leaf = hlsl_leaf_at_component(type, position).type;

        if (hlsl_implements(items->items[i]->type, leaf))
            items->items[i] = hlsl_box(c, items->items[i], leaf);
        position += items->items[i]->type->size.components;
    }
}

struct hlsl_expression *hlsl_flatten(
        struct hlsl_compiler *c, const struct hlsl_expressions *items, const struct hlsl_type *type)
{
    struct hlsl_value *values;
    uint64_t count = 0;

    if (!hlsl_evaluate_arguments(c, items) || type->class == HLSL_ERROR)
        return hlsl_error_expression(c);
    box_items(c, items, type);
    for (uint32_t i = 0; i < items->count; ++i)
        count += items->items[i]->type->size.components;
    if (count != type->size.components)
    {
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "Type %s has %u component(s), but %" PRIu64 " are given.",
                hlsl_type_name(c, type), type->size.components, count);
        return hlsl_error_expression(c);
    }
    values = hlsl_new_values(c, type->size.components);
    for (uint32_t i = 0, position = 0; i < items->count; ++i)
    {
        convert_components(c, items->items[i], items->items[i]->type->size.components, type, position, values);
        position += items->items[i]->type->size.components;
    }
    return hlsl_new_expression(c, type, values);
}

struct hlsl_expression *hlsl_construct(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_expressions *arguments)
{
    if (hlsl_is_numeric(type) || type->class == HLSL_ERROR)
        return hlsl_flatten(c, arguments, type);
    hlsl_error(c, HLSL_ERROR_TYPE, "Type %s is not numeric, so it has no constructor.", hlsl_type_name(c, type));
    return hlsl_error_expression(c);
}

bool hlsl_constant_integer(struct hlsl_compiler *c, struct hlsl_expression *expression, uint32_t *value)
{
    const struct hlsl_block outer = hlsl_take_code(c);
    struct hlsl_value scalar = {0};
    bool is_constant;

    if (hlsl_is_single(expression->type))
        scalar = convert_single(c, expression, HLSL_INT);
    is_constant = scalar.node && hlsl_is_constant(scalar) && !c->code.has_effects;
    c->code = outer;
    if (is_constant)
        *value = hlsl_constant_lane(scalar, 0);
    else if (!hlsl_is_error(expression))
        hlsl_error(c, HLSL_ERROR_NOT_CONSTANT, "A constant scalar is needed here.");
    return is_constant;
}
