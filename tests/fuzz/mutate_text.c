#include "mutate_text.h"
#include "vkd3d-common/common.h"

#include <ctype.h>
#include <stdlib.h>

struct span
{
    const char *start, *end;
};

/* A word that is in one of these lists may be swapped for another of the same list. Digits may follow the word. */
static const char *const families[] = {
        "float int uint bool half double min16float min16int min16uint dword",
        "f32 u32 f16 u16 f64 u64",
        "static const uniform extern groupshared precise volatile row_major column_major unorm snorm globallycoherent",
        "in out inout uniform const precise nointerpolation centroid sample noperspective linear",
        "Texture1D Texture1DArray Texture2D Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube "
        "TextureCubeArray Buffer StructuredBuffer ConstantBuffer RWBuffer RWTexture1D RWTexture2D RWTexture2DArray "
        "RWTexture3D RWStructuredBuffer AppendStructuredBuffer ConsumeStructuredBuffer RasterizerOrderedTexture2D",
        "SV_Position SV_Target SV_Depth SV_DepthGreaterEqual SV_Coverage SV_InnerCoverage SV_StencilRef SV_IsFrontFace "
        "SV_SampleIndex SV_PrimitiveID SV_VertexID SV_InstanceID SV_ClipDistance SV_CullDistance SV_TessFactor "
        "SV_InsideTessFactor SV_DomainLocation SV_OutputControlPointID SV_GSInstanceID SV_RenderTargetArrayIndex "
        "SV_ViewportArrayIndex SV_GroupID SV_GroupIndex SV_GroupThreadID SV_DispatchThreadID TEXCOORD COLOR VPOS VFACE",
        "abs acos all any asfloat asint asuint atan ceil clip cos cosh countbits D3DCOLORtoUBYTE4 ddx ddy_fine degrees "
        "determinant exp f16tof32 f32tof16 firstbithigh firstbitlow frac fwidth isinf isnan length log normalize rcp "
        "reversebits round rsqrt saturate sign sqrt tanh transpose trunc EvaluateAttributeCentroid "
        "NonUniformResourceIndex",
        "asdouble atan2 cross distance dot dst fmod frexp ldexp max min modf mul pow reflect step",
        "clamp faceforward fma lerp lit mad msad4 refract sincos smoothstep",
        "break continue return discard",
        "unroll loop branch flatten",
        "+ - * / % & | ^ < > ! ~ ? , =",
        "x y z w xy zw yx xx xyz wzyx xxxx _m00 _m01_m10 _11_22_33",
};

static const char *const numbers[] = {"0", "1", "2", "3", "4", "5", "8", "16", "31", "32", "33", "64", "255", "256",
        "1024", "4096", "65535", "65536", "2147483647", "2147483648", "4294967295", "4294967296", "-1", "0.5", "1e38",
        "2.0L"};

static bool is_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* A token is a word, a line end or any other character that is not a space. It is empty at the end of the text. */
static struct span token_from(struct span text, const char *at)
{
    struct span token;

    while (at < text.end && *at == ' ')
        ++at;
    token = (struct span){at, at + (at < text.end)};
    while (token.end < text.end && is_word(*at) && is_word(*token.end))
        ++token.end;
    return token;
}

static struct span pick_token(struct span text, struct random *random)
{
    const char *at = text.start + random_below(random, (uint32_t)(text.end - text.start));

    while (at > text.start && is_word(*at) && is_word(at[-1]))
        --at;
    return token_from(text, at);
}

static size_t length_of(struct span span)
{
    return (size_t)(span.end - span.start);
}

static bool same_text(struct span a, struct span b)
{
    return length_of(a) == length_of(b) && !memcmp(a.start, b.start, length_of(a));
}

static struct span span_of(const char *text, size_t length)
{
    return (struct span){text, text + length};
}

static struct vkd3d_shader_code replace(struct span text, struct span removed, struct span added)
{
    const size_t before = (size_t)(removed.start - text.start), after = (size_t)(text.end - removed.end);
    const size_t size = before + length_of(added) + after;
    char *result = size && !same_text(removed, added) ? malloc(size) : NULL;

    if (!result)
        return (struct vkd3d_shader_code){0};
    memcpy(result, text.start, before);
    memcpy(result + before, added.start, length_of(added));
    memcpy(result + size - after, removed.end, after);
    return (struct vkd3d_shader_code){result, size};
}

static int depth_change(struct span token)
{
    const char c = *token.start;

    return (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
}

/* Returns the first token from "at" on that is outside any bracket opened since, and that is "wanted" or, without that,
 * comes after "skipped" others. It is empty if a closing bracket or the end comes first. */
static struct span find_end(struct span text, const char *at, const struct span *wanted, uint32_t skipped)
{
    int depth = 0;

    for (struct span token = token_from(text, at); length_of(token) && depth >= 0; token = token_from(text, token.end))
    {
        if (!depth && (wanted ? same_text(token, *wanted) : !skipped-- || depth_change(token) < 0))
            return token;
        depth += depth_change(token);
    }
    return span_of(at, 0);
}

struct vkd3d_shader_code splice_text(
        struct vkd3d_shader_code code, struct vkd3d_shader_code donor_code, struct random *random)
{
    const struct span text = span_of(code.code, code.size), donor = span_of(donor_code.code, donor_code.size);

    for (uint32_t tries = 0; code.size && donor_code.size && tries < 16; ++tries)
    {
        const struct span first = pick_token(text, random);
        const struct span last =
                find_end(text, first.end, NULL, random_below(random, random_below(random, 2) ? 3 : 12));
        struct span donor_first = pick_token(donor, random), donor_last;

        while (length_of(donor_first) && !same_text(donor_first, first))
            donor_first = token_from(donor, donor_first.end);
        if (!length_of(last) || !length_of(donor_first))
            continue;
        donor_last = find_end(donor, donor_first.end, &last, 0);
        if (length_of(donor_last))
            return replace(
                    text, (struct span){first.end, last.start}, (struct span){donor_first.end, donor_last.start});
    }
    return (struct vkd3d_shader_code){0};
}

static struct span pick_line(struct span text, struct random *random)
{
    struct span line = pick_token(text, random);

    while (line.start > text.start && line.start[-1] != '\n')
        --line.start;
    while (line.end < text.end && line.end[-1] != '\n')
        ++line.end;
    return line;
}

/* Returns an empty span if the token is in no family. Otherwise it cuts the token down to the word that was found. */
static struct span pick_relative(struct span *token, struct random *random)
{
    const uint32_t first = random_below(random, ARRAY_SIZE(families));

    for (uint32_t i = 0; i < ARRAY_SIZE(families); ++i)
    {
        const char *names = families[(first + i) % ARRAY_SIZE(families)];
        const struct span family = span_of(names, strlen(names));

        for (struct span word = token_from(family, names); length_of(word); word = token_from(family, word.end))
        {
            const size_t length = length_of(word);

            if (length > length_of(*token) || memcmp(word.start, token->start, length) != 0
                    || (length < length_of(*token) && !isdigit((unsigned char)token->start[length])))
                continue;
            token->end = token->start + length;
            return pick_token(family, random);
        }
    }
    return span_of(token->start, 0);
}

static struct vkd3d_shader_code mutate_token(struct span text, struct random *random)
{
    for (uint32_t tries = 0; tries < 16; ++tries)
    {
        const char *number = numbers[random_below(random, ARRAY_SIZE(numbers))];
        struct span token = pick_token(text, random), other;

        if (!length_of(token))
            continue;
        if (isdigit((unsigned char)*token.start))
            return replace(text, token, span_of(number, strlen(number)));
        /* The size of a vector, or the number of a register or a value. */
        if (isdigit((unsigned char)token.end[-1]) && random_below(random, 2))
            return replace(text, span_of(token.end - 1, 1),
                    span_of(&"01234"[random_below(random, 5)], random_below(random, 6) > 0));
        if (length_of(other = pick_relative(&token, random)))
            return replace(text, token, other);
        if (is_word(*token.start) && length_of(other = pick_token(text, random)) && is_word(*other.start))
            return replace(text, token, other);
    }
    return (struct vkd3d_shader_code){0};
}

struct vkd3d_shader_code mutate_text(struct vkd3d_shader_code code, struct random *random)
{
    const struct span text = span_of(code.code, code.size);
    struct span line;

    if (!code.size)
        return (struct vkd3d_shader_code){0};
    line = pick_line(text, random);
    switch (random_below(random, 8))
    {
        case 0:
            return replace(text, line, span_of(line.start, 0));
        case 1:
            return replace(text, span_of(line.start, 0), pick_line(text, random));
        case 2:
        case 3:
            return splice_text(code, code, random);
        default:
            return mutate_token(text, random);
    }
}
