/* The types that declarations spell out: modifiers, templates, arrays and typedefs. */
#include "hlsl/syntax/syntax.h"

uint32_t hlsl_add_modifiers(struct hlsl_compiler *c, uint32_t modifiers, uint32_t added)
{
    if (modifiers & added)
        hlsl_error(c, HLSL_ERROR_MODIFIER, "A modifier is given twice.");
    return modifiers | added;
}

static bool has_several(uint32_t bits)
{
    return bits & (bits - 1);
}

struct hlsl_specifier hlsl_specify(struct hlsl_compiler *c, uint32_t modifiers, const struct hlsl_type *type)
{
    const uint32_t all = modifiers | type->modifiers;

    if (type->class == HLSL_ERROR)
        return (struct hlsl_specifier){type, modifiers};
    if ((modifiers & HLSL_MAJORITY) && type->class != HLSL_MATRIX)
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Only a matrix can be row_major or column_major.");
    else if (has_several(all & HLSL_MAJORITY))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "A matrix cannot be both row_major and column_major.");
    if ((modifiers & (HLSL_UNORM | HLSL_SNORM))
            && (!hlsl_is_numeric(type) || !hlsl_is_floating(type->base)
                    || has_several(all & (HLSL_UNORM | HLSL_SNORM))))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Only a floating type can be unorm or snorm, and not both.");
    if (has_several(modifiers & HLSL_PRIMITIVE))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Only one kind of primitive may be given.");
    if ((modifiers & HLSL_NOINTERPOLATION) && has_several(modifiers & HLSL_INTERPOLATION))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "\"nointerpolation\" excludes the other interpolation modifiers.");
    return (struct hlsl_specifier){hlsl_modified_type(c, type, modifiers & HLSL_TYPE_MODIFIERS), modifiers};
}

const struct hlsl_type *hlsl_unsigned_type(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    if (hlsl_is_numeric(type) && type->base == HLSL_INT)
        return hlsl_with_base(c, type, HLSL_UINT);
    hlsl_error(c, HLSL_ERROR_TYPE, "Type %s cannot be made unsigned.", hlsl_type_name(c, type));
    return &hlsl_error_type;
}

/* Gives 1 after an error. */
static uint32_t constant_size(struct hlsl_compiler *c, struct hlsl_expression *size, uint32_t least, uint32_t most)
{
    uint32_t value;

    if (!hlsl_constant_integer(c, size, &value))
        return 1;
    if (value >= least && value <= most)
        return value;
    hlsl_error(c, HLSL_ERROR_SIZE, "Size %d is not between %u and %u.", (int)value, least, most);
    return 1;
}

const struct hlsl_type *hlsl_numeric_template(struct hlsl_compiler *c, const struct hlsl_type *element,
        struct hlsl_expression *rows, struct hlsl_expression *columns)
{
    const uint32_t row_count = rows ? constant_size(c, rows, 1, 4) : 1, column_count = constant_size(c, columns, 1, 4);

    if (element->class != HLSL_SCALAR)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Components must be scalars, not %s.", hlsl_type_name(c, element));
        return &hlsl_error_type;
    }
    return hlsl_modified_type(c,
            hlsl_numeric_type(c, rows ? HLSL_MATRIX : HLSL_VECTOR, element->base, row_count, column_count),
            element->modifiers);
}

const struct hlsl_type *hlsl_settle_majority(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    return hlsl_modified_type(c, type, c->default_majority);
}

/* A matrix of integers is not for mul(), but a short array of rows. */
const struct hlsl_type *hlsl_settle_private_majority(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    return hlsl_modified_type(c, type, hlsl_is_floating(type->base) ? c->default_majority : HLSL_ROW_MAJOR);
}

/* InputPatch<>, ConstantBuffer<> and the like, which behave as what they hold. */
static const struct hlsl_type *wrapper_type(struct hlsl_compiler *c, const struct hlsl_keyword *keyword,
        const struct hlsl_type *element, struct hlsl_expression *count)
{
    struct hlsl_type *type;

    if (count)
    {
        element = hlsl_array_type(c, element, constant_size(c, count, 1, HLSL_MAX_ARRAY_LENGTH));
    }
    else if (element->class != HLSL_STRUCT)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "%s must hold a structure.", keyword->text);
        return &hlsl_error_type;
    }
    type = hlsl_copy_type(c, element);
    type->variant = keyword->variant;
    type->modifiers |= HLSL_CONST;
    return type;
}

static const struct hlsl_type *checked_element(
        struct hlsl_compiler *c, const struct hlsl_keyword *keyword, const struct hlsl_type *element)
{
    const bool is_typed = keyword->object != HLSL_NULL && keyword->shape <= HLSL_SHAPE_BUFFER;

    if (element->class == HLSL_ERROR)
        return NULL;
    if (element->has_objects || !element->size.words
            || (is_typed && (element->class == HLSL_ARRAY || element->size.words > 4)))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "%s cannot hold %s.", keyword->text, hlsl_type_name(c, element));
        return NULL;
    }
    return hlsl_settle_majority(c, element);
}

const struct hlsl_type *hlsl_object_template(struct hlsl_compiler *c, const struct hlsl_keyword *keyword,
        const struct hlsl_specifier *element, struct hlsl_expression *count)
{
    const bool is_patch = keyword->variant == HLSL_INPUT_PATCH || keyword->variant == HLSL_OUTPUT_PATCH;
    const bool is_multisampled = keyword->shape == HLSL_SHAPE_2DMS || keyword->shape == HLSL_SHAPE_2DMS_ARRAY;
    const bool is_resource = keyword->object == HLSL_SRV || keyword->object == HLSL_UAV;
    const bool needs_element = keyword->object == HLSL_NULL || keyword->shape > HLSL_SHAPE_RAW;
    struct hlsl_type *type = hlsl_object_type(c, keyword->text, keyword->object, keyword->shape);

    if ((needs_element && !element) || (count ? !is_patch && !is_multisampled : is_patch))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "%s has the wrong number of template arguments.", keyword->text);
        return &hlsl_error_type;
    }
    if (element && !(type->element = checked_element(c, keyword, element->type)))
        return &hlsl_error_type;
    if (keyword->object == HLSL_NULL)
        return wrapper_type(c, keyword, type->element, count);
    if (!element && is_resource && keyword->shape != HLSL_SHAPE_NONE && keyword->shape != HLSL_SHAPE_RAW)
        type->element = hlsl_vector_type(c, HLSL_FLOAT, 4);
    if (count)
        type->count = constant_size(c, count, 0, 127);
    type->variant = keyword->variant;
    type->effect_object = keyword->value;
    return type;
}

const struct hlsl_dimension *hlsl_add_dimension(
        struct hlsl_compiler *c, const struct hlsl_dimension *outer, struct hlsl_expression *length)
{
    struct hlsl_dimension *dimension = HLSL_NEW(c, struct hlsl_dimension, 1);

    dimension->outer = outer;
    dimension->length = length ? constant_size(c, length, 1, HLSL_MAX_ARRAY_LENGTH) : 0;
    return dimension;
}

const struct hlsl_type *hlsl_apply_dimensions(struct hlsl_compiler *c, const struct hlsl_type *type,
        const struct hlsl_dimension *dimensions, bool may_be_unsized)
{
    for (; dimensions; dimensions = dimensions->outer)
    {
        if (type->class == HLSL_VOID || (!dimensions->length && (!may_be_unsized || dimensions->outer)))
        {
            hlsl_error(c, HLSL_ERROR_SIZE, "This array needs a length, and elements that are not void.");
            return &hlsl_error_type;
        }
        type = hlsl_array_type(c, type, dimensions->length);
    }
    return type;
}

void hlsl_define_type(
        struct hlsl_compiler *c, struct hlsl_specifier specifier, const struct hlsl_declarator *declarator)
{
    const struct hlsl_symbol *old = hlsl_resolve(c, declarator->name)->symbol;
    struct hlsl_type *type = hlsl_copy_type(c, hlsl_settle_majority(c, specifier.type));

    c->location = declarator->location;
    if (specifier.modifiers & ~HLSL_TYPE_MODIFIERS)
        hlsl_error(c, HLSL_ERROR_MODIFIER, "A typedef cannot have storage modifiers.");
    /* As in "typedef struct s {...} s". */
    if (old && old->is_struct_tag && old->type == specifier.type && !declarator->dimensions)
        return;
    if (!declarator->dimensions && type->class != HLSL_ARRAY)
        type->name = declarator->name->text;

    const struct hlsl_type *const whole = hlsl_apply_dimensions(c, type, declarator->dimensions, false);

    hlsl_add_symbol(c, declarator->name)->type = whole;
}
