/* HLSL's types as fx_4_0 and later describe them. */
#include "hlsl/effects/version_4.h"

/* A type has its usual name however the source spells it. */
static const char *const object_names[FX_4_OBJECT_LIMIT] = {
        [FX_4_STRING] = "String",
        [FX_4_PIXEL_SHADER] = "PixelShader",
        [FX_4_VERTEX_SHADER] = "VertexShader",
        [FX_4_TEXTURE] = "texture",
        [FX_4_TEXTURE_1D] = "Texture1D",
        [FX_4_TEXTURE_2D] = "Texture2D",
        [FX_4_TEXTURE_3D] = "Texture3D",
        [FX_4_TEXTURE_CUBE] = "TextureCube",
        [FX_4_SAMPLER] = "SamplerState",
};

static uint32_t numeric_word(const struct hlsl_type *type)
{
    static const uint8_t scalars[] = {
            [HLSL_BOOL] = FX_BOOL, [HLSL_INT] = FX_INT, [HLSL_UINT] = FX_UINT, [HLSL_FLOAT] = FX_FLOAT};
    const uint32_t layout = type->class == HLSL_MATRIX ? FX_4_LAYOUT_MATRIX : type->class == HLSL_VECTOR ? 2 : 1;

    return layout << FX_4_NUMERIC_LAYOUT | scalars[hlsl_machine_base(type->base)] << FX_4_NUMERIC_SCALAR
            | type->rows << FX_4_NUMERIC_ROWS | type->columns << FX_4_NUMERIC_COLUMNS
            | hlsl_is_column_major(type) << FX_4_NUMERIC_COLUMN_MAJOR;
}

static void append_members(struct fx_writer *w, struct hlsl_words *to, const struct hlsl_type *type)
{
    fx_append(w->c, to, &type->count, 1);
    for (uint32_t i = 0; i < type->count; ++i)
    {
        const struct hlsl_field *field = &type->fields[i];
        const uint32_t name = fx_pool_string(w->c, &w->pool, field->name->text);
        const uint32_t semantic = fx_pool_string(w->c, &w->pool, field->semantic.spelling);
        const uint32_t member = fx_pool_type_4(w, field->type, 0);

        fx_append(w->c, to, FX_WORDS(name, semantic, field->start.packed * 4, member));
    }
    /* A base class and interfaces matter only to class linkage. */
    if (w->version >= 50)
        fx_append(w->c, to, FX_WORDS(0, 0));
}

uint32_t fx_pool_type_4(struct fx_writer *w, const struct hlsl_type *type, enum fx_4_object object)
{
    const struct hlsl_type *element = hlsl_innermost_element(type);
    const enum fx_4_class class = object ? FX_4_OBJECT : hlsl_is_numeric(element) ? FX_4_NUMERIC : FX_4_STRUCTURE;
    const uint32_t stride = hlsl_align4(element->size.packed), tight = object ? 0 : type->size.words;
    const char *name = object_names[fx_object_of(type)];
    struct hlsl_words words = {0};
    struct hlsl_compiler *c = w->c;
    uint32_t name_offset;

    if (type->has_doubles)
        hlsl_error(c, HLSL_ERROR_TYPE, "The variables of an effect cannot hold doubles.");
    hlsl_stop_on_error(c);
    name_offset = fx_pool_string(c, &w->pool, name ? name : hlsl_type_name(c, element));
    fx_append(c, &words,
            FX_WORDS(name_offset, class, fx_element_count(type), type->size.packed * 4, stride * 4, tight * 4));
    if (class == FX_4_STRUCTURE)
        append_members(w, &words, element);
    else
        HLSL_PUSH(c, &words) = object ? object : numeric_word(element);
    return fx_pool_words(c, &w->pool, words.items, words.count);
}
