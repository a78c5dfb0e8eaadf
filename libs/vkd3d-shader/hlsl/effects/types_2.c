/* HLSL's types as D3DX 9 describes them and lays them out. */
#include "hlsl/effects/writer.h"

static enum fx_2_type with_shape(enum fx_2_type generic, enum hlsl_shape shape)
{
    static const uint8_t steps[HLSL_SHAPE_POINTS] = {
            [HLSL_SHAPE_1D] = 1, [HLSL_SHAPE_2D] = 2, [HLSL_SHAPE_3D] = 3, [HLSL_SHAPE_CUBE] = 4};

    return shape == HLSL_SHAPE_NONE || steps[shape] ? generic + steps[shape] : FX_2_VOID;
}

enum fx_2_type fx_2_type_of(const struct hlsl_type *type)
{
    type = hlsl_innermost_element(type);
    if (hlsl_is_numeric(type))
        return hlsl_is_floating(type->base) ? FX_2_FLOAT : type->base == HLSL_BOOL ? FX_2_BOOL : FX_2_INT;
    if (hlsl_is_object(type, HLSL_SRV))
        return with_shape(FX_2_TEXTURE, type->shape);
    switch (fx_object_of(type))
    {
        case FX_4_SAMPLER:
            return with_shape(FX_2_SAMPLER, type->shape);
        case FX_4_STRING:
            return FX_2_STRING;
        case FX_4_PIXEL_SHADER:
            return FX_2_PIXEL_SHADER;
        case FX_4_VERTEX_SHADER:
            return FX_2_VERTEX_SHADER;
        default:
            return FX_2_VOID;
    }
}

enum fx_2_class fx_2_class_of(const struct hlsl_type *type)
{
    static const uint8_t classes[] = {[HLSL_SCALAR] = FX_2_SCALAR,
            [HLSL_VECTOR] = FX_2_VECTOR,
            [HLSL_MATRIX] = FX_2_MATRIX_ROWS,
            [HLSL_OBJECT] = FX_2_OBJECT,
            [HLSL_STRUCT] = FX_2_STRUCTURE};

    return classes[hlsl_innermost_element(type)->class];
}

uint32_t fx_pool_name_2(struct fx_writer *w, const char *name)
{
    return name ? fx_pool_sized(w->c, &w->pool, name, strlen(name) + 1) : 0;
}

void fx_append_type_2(struct fx_writer *w, struct hlsl_words *to, const struct hlsl_type *type, const char *name,
        const char *semantic)
{
    const struct hlsl_type *element = hlsl_innermost_element(type);
    const uint32_t name_offset = fx_pool_name_2(w, name), semantic_offset = fx_pool_name_2(w, semantic);

    fx_append(w->c, to,
            FX_WORDS(fx_2_type_of(type), fx_2_class_of(type), name_offset, semantic_offset, fx_element_count(type)));
    if (element->class == HLSL_VECTOR)
        fx_append(w->c, to, FX_WORDS(element->columns, element->rows));
    else if (hlsl_is_numeric(element))
        fx_append(w->c, to, FX_WORDS(element->rows, element->columns));
    else if (element->class == HLSL_STRUCT)
        fx_append(w->c, to, &element->count, 1);
    for (uint32_t i = 0; element->class == HLSL_STRUCT && i < element->count; ++i)
    {
        const struct hlsl_field *field = &element->fields[i];

        fx_append_type_2(w, to, field->type, field->name->text, field->semantic.spelling);
    }
}

uint32_t fx_register_count(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    uint32_t count = 0;

    hlsl_spend(c, 1);
    if (type->class == HLSL_ARRAY)
        return type->count * fx_register_count(c, type->element);
    if (type->class != HLSL_STRUCT)
        return hlsl_is_column_major(type) ? type->columns : type->rows;
    for (uint32_t i = 0; i < type->count; ++i)
        count += fx_register_count(c, type->fields[i].type);
    return count;
}

uint32_t fx_register_position(struct hlsl_compiler *c, const struct hlsl_type *type, uint32_t word)
{
    uint32_t first = 0;

    while (type->class == HLSL_ARRAY || type->class == HLSL_STRUCT)
    {
        const struct hlsl_field *field = type->fields;

        if (type->class == HLSL_ARRAY)
        {
            type = type->element;
            first += word / type->size.words * fx_register_count(c, type);
            word %= type->size.words;
            continue;
        }
        for (; word >= field->start.words + field->type->size.words; ++field)
            first += fx_register_count(c, field->type);
        word -= field->start.words;
        type = field->type;
    }
    return (first + word / hlsl_vector_words(type)) * 4 + word % hlsl_vector_words(type) / hlsl_component_words(type);
}
