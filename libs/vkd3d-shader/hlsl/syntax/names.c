/* Interned names: keywords, built-in types, and what the scopes declare. */
#include "hlsl/syntax/parser.tab.h"

#include "dxbc/signature.h"
#include "vkd3d-common/hash_table.h"

#include <stdlib.h>

#define MAX_QUALIFIED_LENGTH 512

#define WORD(name) .token = TOKEN_##name
#define MODIFIER(bits) .token = TOKEN_MODIFIER, .value = (bits)
/* Shaders often name variables with these words. */
#define CONTEXTUAL(bits) .token = TOKEN_IDENTIFIER, .value = (bits)
#define OBJECT(kind, shape, variant) TOKEN_OBJECT, HLSL_##kind, HLSL_SHAPE_##shape, HLSL_##variant, 0
#define STATE(object) TOKEN_OBJECT, HLSL_STATE, HLSL_SHAPE_NONE, HLSL_PLAIN, object
#define TECHNIQUE(direct3d) .token = TOKEN_TECHNIQUE, .value = (direct3d)
#define TEMPLATE(kind, shape, variant) TOKEN_TEMPLATE, HLSL_##kind, HLSL_SHAPE_##shape, HLSL_##variant, 0

/* In the order of strcmp(). */
/* clang-format off */
static const struct hlsl_keyword keywords[] = {
    {"AppendStructuredBuffer", TEMPLATE(UAV, APPEND, PLAIN)},
    {"BlendState", STATE(FX_4_BLEND_STATE)},
    {"Buffer", TEMPLATE(SRV, BUFFER, PLAIN)},
    {"ByteAddressBuffer", OBJECT(SRV, RAW, PLAIN)},
    {"CompileShader", WORD(COMPILE_SHADER)},
    {"ComputeShader", STATE(FX_5_COMPUTE_SHADER)},
    {"ConstantBuffer", TEMPLATE(NULL, NONE, CONSTANT_BUFFER)},
    {"ConsumeStructuredBuffer", TEMPLATE(UAV, CONSUME, PLAIN)},
    {"DepthStencilState", STATE(FX_4_DEPTH_STENCIL_STATE)},
    {"DepthStencilView", STATE(FX_4_DEPTH_STENCIL_VIEW)},
    {"DomainShader", STATE(FX_5_DOMAIN_SHADER)},
    {"GeometryShader", STATE(FX_4_GEOMETRY_SHADER)},
    {"HullShader", STATE(FX_5_HULL_SHADER)},
    {"InputPatch", TEMPLATE(NULL, NONE, INPUT_PATCH)},
    {"LineStream", TEMPLATE(STREAM, LINES, PLAIN)},
    {"NULL", WORD(NULL)},
    {"OutputPatch", TEMPLATE(NULL, NONE, OUTPUT_PATCH)},
    {"PixelShader", STATE(FX_4_PIXEL_SHADER)},
    {"PointStream", TEMPLATE(STREAM, POINTS, PLAIN)},
    {"RWBuffer", TEMPLATE(UAV, BUFFER, PLAIN)},
    {"RWByteAddressBuffer", OBJECT(UAV, RAW, PLAIN)},
    {"RWStructuredBuffer", TEMPLATE(UAV, STRUCTURED, PLAIN)},
    {"RWTexture1D", TEMPLATE(UAV, 1D, PLAIN)},
    {"RWTexture1DArray", TEMPLATE(UAV, 1D_ARRAY, PLAIN)},
    {"RWTexture2D", TEMPLATE(UAV, 2D, PLAIN)},
    {"RWTexture2DArray", TEMPLATE(UAV, 2D_ARRAY, PLAIN)},
    {"RWTexture3D", TEMPLATE(UAV, 3D, PLAIN)},
    {"RasterizerOrderedBuffer", TEMPLATE(UAV, BUFFER, RASTERISER_ORDERED)},
    {"RasterizerOrderedByteAddressBuffer", OBJECT(UAV, RAW, RASTERISER_ORDERED)},
    {"RasterizerOrderedStructuredBuffer", TEMPLATE(UAV, STRUCTURED, RASTERISER_ORDERED)},
    {"RasterizerOrderedTexture1D", TEMPLATE(UAV, 1D, RASTERISER_ORDERED)},
    {"RasterizerOrderedTexture1DArray", TEMPLATE(UAV, 1D_ARRAY, RASTERISER_ORDERED)},
    {"RasterizerOrderedTexture2D", TEMPLATE(UAV, 2D, RASTERISER_ORDERED)},
    {"RasterizerOrderedTexture2DArray", TEMPLATE(UAV, 2D_ARRAY, RASTERISER_ORDERED)},
    {"RasterizerOrderedTexture3D", TEMPLATE(UAV, 3D, RASTERISER_ORDERED)},
    {"RasterizerState", STATE(FX_4_RASTERISER_STATE)},
    {"RenderTargetView", STATE(FX_4_RENDER_TARGET_VIEW)},
    {"SamplerComparisonState", OBJECT(SAMPLER, NONE, COMPARISON)},
    {"SamplerState", OBJECT(SAMPLER, NONE, PLAIN)},
    {"String", OBJECT(STRING, NONE, PLAIN)},
    {"StructuredBuffer", TEMPLATE(SRV, STRUCTURED, PLAIN)},
    {"Texture1D", TEMPLATE(SRV, 1D, PLAIN)},
    {"Texture1DArray", TEMPLATE(SRV, 1D_ARRAY, PLAIN)},
    {"Texture2D", TEMPLATE(SRV, 2D, PLAIN)},
    {"Texture2DArray", TEMPLATE(SRV, 2D_ARRAY, PLAIN)},
    {"Texture2DMS", TEMPLATE(SRV, 2DMS, PLAIN)},
    {"Texture2DMSArray", TEMPLATE(SRV, 2DMS_ARRAY, PLAIN)},
    {"Texture3D", TEMPLATE(SRV, 3D, PLAIN)},
    {"TextureBuffer", TEMPLATE(NULL, NONE, TEXTURE_BUFFER)},
    {"TextureCube", TEMPLATE(SRV, CUBE, PLAIN)},
    {"TextureCubeArray", TEMPLATE(SRV, CUBE_ARRAY, PLAIN)},
    {"TriangleStream", TEMPLATE(STREAM, TRIANGLES, PLAIN)},
    {"VertexShader", STATE(FX_4_VERTEX_SHADER)},
    {"break", WORD(BREAK)},
    {"case", WORD(CASE)},
    {"cbuffer", WORD(CBUFFER)},
    {"centroid", CONTEXTUAL(HLSL_CENTROID)},
    {"class", WORD(STRUCT)},
    {"column_major", MODIFIER(HLSL_COLUMN_MAJOR)},
    {"compile", WORD(COMPILE)},
    {"const", MODIFIER(HLSL_CONST)},
    {"continue", WORD(CONTINUE)},
    {"default", WORD(DEFAULT)},
    {"discard", WORD(DISCARD)},
    {"do", WORD(DO)},
    {"else", WORD(ELSE)},
    {"export", CONTEXTUAL(HLSL_EXPORT)},
    {"extern", MODIFIER(HLSL_EXTERN)},
    {"false", WORD(FALSE)},
    {"for", WORD(FOR)},
    {"fxgroup", WORD(FXGROUP)},
    {"globallycoherent", MODIFIER(HLSL_COHERENT)},
    {"groupshared", MODIFIER(HLSL_GROUPSHARED)},
    {"if", WORD(IF)},
    {"in", MODIFIER(HLSL_IN)},
    {"inline", MODIFIER(HLSL_INLINE)},
    {"inout", MODIFIER(HLSL_IN | HLSL_OUT)},
    {"interface", WORD(INTERFACE)},
    {"line", CONTEXTUAL(HLSL_LINE)},
    {"lineadj", CONTEXTUAL(HLSL_LINE_ADJACENT)},
    {"linear", CONTEXTUAL(HLSL_LINEAR)},
    {"matrix", WORD(MATRIX)},
    {"namespace", WORD(NAMESPACE)},
    {"nointerpolation", MODIFIER(HLSL_NOINTERPOLATION)},
    {"noperspective", CONTEXTUAL(HLSL_NOPERSPECTIVE)},
    {"out", MODIFIER(HLSL_OUT)},
    {"packoffset", WORD(PACKOFFSET)},
    {"pass", WORD(PASS)},
    {"pixelshader", STATE(FX_4_PIXEL_SHADER)},
    {"point", CONTEXTUAL(HLSL_POINT)},
    {"precise", CONTEXTUAL(HLSL_PRECISE)},
    {"register", WORD(REGISTER)},
    {"return", WORD(RETURN)},
    {"row_major", MODIFIER(HLSL_ROW_MAJOR)},
    {"sample", CONTEXTUAL(HLSL_SAMPLE)},
    {"sampler", OBJECT(SAMPLER, NONE, PLAIN)},
    {"sampler1D", OBJECT(SAMPLER, 1D, PLAIN)},
    {"sampler2D", OBJECT(SAMPLER, 2D, PLAIN)},
    {"sampler3D", OBJECT(SAMPLER, 3D, PLAIN)},
    {"samplerCUBE", OBJECT(SAMPLER, CUBE, PLAIN)},
    {"sampler_state", WORD(SAMPLER_STATE)},
    {"shared", CONTEXTUAL(HLSL_SHARED)},
    {"snorm", MODIFIER(HLSL_SNORM)},
    {"static", MODIFIER(HLSL_STATIC)},
    {"string", OBJECT(STRING, NONE, PLAIN)},
    {"struct", WORD(STRUCT)},
    {"switch", WORD(SWITCH)},
    {"tbuffer", WORD(TBUFFER)},
    {"technique", TECHNIQUE(9)},
    {"technique10", TECHNIQUE(10)},
    {"technique11", TECHNIQUE(11)},
    {"texture", OBJECT(SRV, NONE, PLAIN)},
    {"texture1D", TEMPLATE(SRV, 1D, PLAIN)},
    {"texture2D", TEMPLATE(SRV, 2D, PLAIN)},
    {"texture3D", TEMPLATE(SRV, 3D, PLAIN)},
    {"textureCUBE", TEMPLATE(SRV, CUBE, PLAIN)},
    {"triangle", CONTEXTUAL(HLSL_TRIANGLE)},
    {"triangleadj", CONTEXTUAL(HLSL_TRIANGLE_ADJACENT)},
    {"true", WORD(TRUE)},
    {"typedef", WORD(TYPEDEF)},
    {"uniform", MODIFIER(HLSL_UNIFORM)},
    {"unorm", MODIFIER(HLSL_UNORM)},
    {"unsigned", WORD(UNSIGNED)},
    {"vector", WORD(VECTOR)},
    {"vertexshader", STATE(FX_4_VERTEX_SHADER)},
    {"void", WORD(VOID)},
    {"volatile", MODIFIER(HLSL_VOLATILE)},
    {"while", WORD(WHILE)},
};
/* clang-format on */

static int compare_keyword(const void *text, const void *keyword)
{
    return strcmp(text, ((const struct hlsl_keyword *)keyword)->text);
}

/* Of all the keywords, only "technique" may be in any mixture of cases. */
static const struct hlsl_keyword *find_keyword(const char *text)
{
    if ((text[0] | 0x20) == 't' && semantic_names_equal(text, "technique"))
        text = "technique";
    return bsearch(text, keywords, ARRAY_SIZE(keywords), sizeof(*keywords), compare_keyword);
}

static const struct hlsl_type *keyword_type(struct hlsl_compiler *c, const char *text)
{
    return hlsl_object_template(c, find_keyword(text), NULL, NULL);
}

static bool is_dimension(char digit)
{
    return digit >= '1' && digit <= '4';
}

static const struct hlsl_type *parse_shape(struct hlsl_compiler *c, enum hlsl_base base, const char *text)
{
    if (base == HLSL_DOUBLE && c->aliases_double)
        base = HLSL_FLOAT;
    if (!text[0])
        return hlsl_scalar_type(c, base);
    if (is_dimension(text[0]) && !text[1])
        return hlsl_numeric_type(c, HLSL_VECTOR, base, 1, text[0] - '0');
    if (is_dimension(text[0]) && text[1] == 'x' && is_dimension(text[2]) && !text[3])
        return hlsl_numeric_type(c, HLSL_MATRIX, base, text[0] - '0', text[2] - '0');
    return NULL;
}

static const struct hlsl_type *parse_numeric_type(struct hlsl_compiler *c, const char *text)
{
    for (enum hlsl_base base = 0; base < HLSL_BASE_COUNT; ++base)
    {
        const char *stem = hlsl_base_names[base];

        if (stem[0] == text[0] && !strncmp(text, stem, strlen(stem)))
            return parse_shape(c, base, text + strlen(stem));
    }
    return text[0] == 'd' && !strncmp(text, "dword", 5) ? parse_shape(c, HLSL_UINT, text + 5) : NULL;
}

/* fxc knows a few types in any mixture of cases. */
static const struct hlsl_type *parse_caseless_type(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    const char *text = name->text;

    switch (name->length << 8 | (text[0] | 0x20))
    {
        case 5 << 8 | 'd':
            return semantic_names_equal(text, "dword") ? hlsl_scalar_type(c, HLSL_UINT) : NULL;
        case 5 << 8 | 'f':
            return semantic_names_equal(text, "float") ? hlsl_scalar_type(c, HLSL_FLOAT) : NULL;
        case 6 << 8 | 'v':
            return semantic_names_equal(text, "vector") ? hlsl_vector_type(c, HLSL_FLOAT, 4) : NULL;
        case 6 << 8 | 'm':
            return semantic_names_equal(text, "matrix") ? hlsl_numeric_type(c, HLSL_MATRIX, HLSL_FLOAT, 4, 4) : NULL;
        case 6 << 8 | 's':
            return semantic_names_equal(text, "string") ? &hlsl_string_type : NULL;
        case 7 << 8 | 't':
            return semantic_names_equal(text, "texture") ? hlsl_object_type(c, text, HLSL_SRV, HLSL_SHAPE_NONE) : NULL;
        case 11 << 8 | 'p':
            return semantic_names_equal(text, "pixelshader") ? keyword_type(c, "PixelShader") : NULL;
        case 12 << 8 | 'v':
            return semantic_names_equal(text, "vertexshader") ? keyword_type(c, "VertexShader") : NULL;
        default:
            return NULL;
    }
}

static void grow_names(struct hlsl_compiler *c)
{
    const uint32_t capacity = c->name_capacity ? c->name_capacity * 4 : 64;
    struct hlsl_name **buckets = HLSL_NEW(c, struct hlsl_name *, capacity);

    for (uint32_t i = 0; i < c->name_capacity; ++i)
    {
        for (struct hlsl_name *name = c->names[i], *next; name; name = next)
        {
            next = name->next;
            name->next = buckets[name->hash & (capacity - 1)];
            buckets[name->hash & (capacity - 1)] = name;
        }
    }
    c->names = buckets;
    c->name_capacity = capacity;
}

struct hlsl_name *hlsl_intern(struct hlsl_compiler *c, const char *text, size_t length)
{
    struct hlsl_name **bucket, *name;
    const uint32_t hash = (uint32_t)hash_string(text, length);
    const char *colon;

    if (c->name_count == c->name_capacity)
        grow_names(c);
    bucket = &c->names[hash & (c->name_capacity - 1)];
    for (name = *bucket; name; name = name->next)
    {
        if (name->hash == hash && name->length == length && !memcmp(name->text, text, length))
            return name;
    }

    name = HLSL_NEW(c, struct hlsl_name, 1);
    name->text = arena_strndup(c->arena, text, length);
    name->length = (uint32_t)length;
    name->hash = hash;
    name->next = *bucket;
    *bucket = name;
    ++c->name_count;
    if ((colon = strrchr(name->text, ':')) && colon > name->text)
    {
        /* Each qualifier has fewer parts, and the scanner and hlsl_qualify() limit those. */
        name->qualifier = hlsl_intern(c, text, colon - 1 - name->text);
    }
    if ((name->builtin_type = parse_numeric_type(c, name->text)))
        name->is_reserved = true;
    else if (!(name->keyword = find_keyword(name->text)))
        name->builtin_type = parse_caseless_type(c, name);
    return name;
}

struct hlsl_name *hlsl_qualify(struct hlsl_compiler *c, const struct hlsl_name *qualifier, const struct hlsl_name *name)
{
    char text[MAX_QUALIFIED_LENGTH];

    if (!qualifier)
        return (struct hlsl_name *)name;
    if ((size_t)qualifier->length + name->length + 2 > sizeof(text))
    {
        hlsl_error(c, HLSL_ERROR_LIMIT, "A qualified name may have at most %zu characters.", sizeof(text));
        hlsl_stop_on_error(c);
    }
    hlsl_spend(c, qualifier->length / 8);
    memcpy(text, qualifier->text, qualifier->length);
    text[qualifier->length] = text[qualifier->length + 1] = ':';
    memcpy(text + qualifier->length + 2, name->text, name->length);
    return hlsl_intern(c, text, qualifier->length + 2 + name->length);
}

static const struct hlsl_name *find_qualified(
        struct hlsl_compiler *c, const struct hlsl_name *qualifier, const struct hlsl_name *name)
{
    name = hlsl_qualify(c, qualifier, name);
    return name->symbol || name->functions ? name : NULL;
}

/* A structure's static members are visible in the rest of its body. */
static const struct hlsl_name *find_in_open_structures(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    const struct hlsl_name *found = NULL;

    for (const struct hlsl_fields *structure = c->structure; structure && !found; structure = structure->outer)
    {
        hlsl_spend(c, 1);
        if (structure->has_static_members)
            found = find_qualified(c, hlsl_qualify(c, c->namespace, structure->name), name);
        if (!found)
            found = hlsl_find_static_member(c, structure->base, name);
    }
    return found;
}

const struct hlsl_name *hlsl_resolve(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    const struct hlsl_name *found;

    if ((!c->namespace && !c->structure) || name->is_reserved || (name->symbol && name->symbol->depth))
        return name;
    if ((found = find_in_open_structures(c, name)) || !c->namespace)
        return found ? found : name;
    found = find_qualified(c, c->namespace, name);
    if (!found && c->namespace->symbol && c->namespace->symbol->is_struct_tag)
        found = hlsl_find_static_member(c, c->namespace->symbol->type->base_type, name);
    for (const struct hlsl_name *outer = (c->method_owner ? c->method_owner : c->namespace)->qualifier; outer && !found;
            outer = outer->qualifier)
        found = find_qualified(c, outer, name);
    return found ? found : name;
}

const struct hlsl_type *hlsl_named_type(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    name = hlsl_resolve(c, name);
    return name->symbol ? name->symbol->type : name->functions ? NULL : name->builtin_type;
}

int hlsl_token_of_name(struct hlsl_compiler *c, const struct hlsl_name *name, char following)
{
    const struct hlsl_keyword *keyword = name->keyword;

    if (keyword && keyword->variant >= HLSL_CONSTANT_BUFFER && c->model < 51 && following != '<')
        return TOKEN_IDENTIFIER;
    if (keyword && keyword->token != TOKEN_IDENTIFIER)
        return keyword->token;
    if (hlsl_named_type(c, name))
        return TOKEN_TYPE_NAME;
    if (keyword && (following == '_' || ((following | 0x20) >= 'a' && (following | 0x20) <= 'z')))
        return TOKEN_MODIFIER;
    return TOKEN_IDENTIFIER;
}

void hlsl_open_scope(struct hlsl_compiler *c)
{
    ++c->scope_depth;
}

void hlsl_close_scope(struct hlsl_compiler *c)
{
    for (; c->symbols && c->symbols->depth == c->scope_depth; c->symbols = c->symbols->previous)
        c->symbols->name->symbol = c->symbols->shadowed;
    --c->scope_depth;
}

struct hlsl_symbol *hlsl_add_symbol(struct hlsl_compiler *c, struct hlsl_name *name)
{
    struct hlsl_symbol *symbol = HLSL_NEW(c, struct hlsl_symbol, 1);
    bool is_taken;

    if (!c->scope_depth)
        name = hlsl_qualify(c, c->namespace, name);

    is_taken = name->symbol && name->symbol->depth == c->scope_depth;
    symbol->controls_loop = c->is_in_for_start;
    if (is_taken && (symbol->controls_loop || name->symbol->controls_loop))
    {
        hlsl_warning(c, HLSL_WARNING_SHADOWING,
                "\"%s\" is declared twice in the scope around a loop; the most recent declaration is used.",
                name->text);
    }
    else if (is_taken || (name->is_reserved && !c->scope_depth))
    {
        hlsl_error(c, HLSL_ERROR_REDEFINED, "\"%s\" is already declared in this scope.", name->text);
    }
    symbol->name = name;
    symbol->shadowed = name->symbol;
    symbol->previous = c->symbols;
    symbol->depth = c->scope_depth;
    return c->symbols = name->symbol = symbol;
}
