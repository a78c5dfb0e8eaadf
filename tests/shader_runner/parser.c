#include "shader_runner/parser.h"
#include "vkd3d-common/string_buffer.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static const struct format formats[] = {
        {"r32g32b32a32-float", VK_FORMAT_R32G32B32A32_SFLOAT, 16, VALUE_F32},
        {"r32g32b32a32-sint", VK_FORMAT_R32G32B32A32_SINT, 16, VALUE_I32},
        {"r32g32b32a32-uint", VK_FORMAT_R32G32B32A32_UINT, 16, VALUE_U32},
        {"r32g32b32-float", VK_FORMAT_R32G32B32_SFLOAT, 12, VALUE_F32},
        {"r32g32b32-sint", VK_FORMAT_R32G32B32_SINT, 12, VALUE_I32},
        {"r32g32b32-uint", VK_FORMAT_R32G32B32_UINT, 12, VALUE_U32},
        {"r32g32-float", VK_FORMAT_R32G32_SFLOAT, 8, VALUE_F32},
        {"r32g32-sint", VK_FORMAT_R32G32_SINT, 8, VALUE_I32},
        {"r32g32-uint", VK_FORMAT_R32G32_UINT, 8, VALUE_U32},
        {"r32-float", VK_FORMAT_R32_SFLOAT, 4, VALUE_F32},
        {"r32-sint", VK_FORMAT_R32_SINT, 4, VALUE_I32},
        {"r32-uint", VK_FORMAT_R32_UINT, 4, VALUE_U32},
        {"r32-typeless", VK_FORMAT_R32_UINT, 4, VALUE_U32},
        {"r32-float-shadow", VK_FORMAT_D32_SFLOAT, 4, VALUE_F32},
        {"r64-uint", VK_FORMAT_R64_UINT, 8, VALUE_U64},
        {"r16g16b16a16-float", VK_FORMAT_R16G16B16A16_SFLOAT, 8, VALUE_U32},
        {"r8g8b8a8-unorm", VK_FORMAT_R8G8B8A8_UNORM, 4, VALUE_U32},
        {"r8g8b8a8-snorm", VK_FORMAT_R8G8B8A8_SNORM, 4, VALUE_U32},
        {"d32-float", VK_FORMAT_D32_SFLOAT, 4, VALUE_F32},
        {"d32-float-s8-uint", VK_FORMAT_D32_SFLOAT_S8_UINT, 4, VALUE_F32},
};

const struct format *const default_format = &formats[0];

const char *const resource_kind_names[RESOURCE_KIND_COUNT] = {
        [RESOURCE_SRV] = "srv",
        [RESOURCE_UAV] = "uav",
        [RESOURCE_CBV] = "cbv",
        [RESOURCE_SAMPLER] = "sampler",
        [RESOURCE_COUNTER] = "counter",
        [RESOURCE_RTV] = "rtv",
        [RESOURCE_DSV] = "dsv",
        [RESOURCE_VB] = "vb",
        [RESOURCE_SO] = "so",
};

void parser_fail(struct parser *p, const char *format, ...)
{
    va_list arguments;

    printf("%s:%u: ", p->path, p->line);
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    longjmp(p->failure, 1);
}

void parser_fail_expecting(struct parser *p, const char *wanted)
{
    if (at_end(p))
        parser_fail(p, "Expected %s, but the line ends.", wanted);
    parser_fail(p, "Expected %s, but found \"%.40s\".", wanted, p->cursor);
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

bool at_end(struct parser *p)
{
    p->cursor = after_blanks(p->cursor);
    return !*p->cursor || *p->cursor == '%' || *p->cursor == '#';
}

void expect_end(struct parser *p)
{
    take(p, ";");
    if (!at_end(p))
        parser_fail_expecting(p, "the end of the line");
}

bool take(struct parser *p, const char *words)
{
    const char *text = after_blanks(p->cursor);

    for (const char *w = words; *w; ++w)
    {
        if (*w == ' ' && isblank((unsigned char)*text))
            text = after_blanks(text);
        else if (*text++ != *w)
            return false;
    }
    if (is_name_character(text[-1]) && is_name_character(*text))
        return false;
    p->cursor = text;
    return true;
}

void expect(struct parser *p, const char *words)
{
    struct string_buffer quoted = {.arena = p->arena};

    if (take(p, words))
        return;
    string_buffer_printf(&quoted, "\"%s\"", words);
    parser_fail_expecting(p, quoted.text);
}

const char *expect_name(struct parser *p, const char *what)
{
    const char *start = after_blanks(p->cursor);

    if (at_end(p))
        parser_fail_expecting(p, what);
    p->cursor = start + strcspn(start, " \t");
    return arena_strndup(p->arena, start, p->cursor - start);
}

bool take_keyword(struct parser *p, const struct keyword *keywords, uint32_t *value)
{
    for (; keywords->name; ++keywords)
    {
        if (take(p, keywords->name))
        {
            *value = keywords->value;
            return true;
        }
    }
    return false;
}

uint32_t expect_keyword(struct parser *p, const struct keyword *keywords)
{
    struct string_buffer choices = {.arena = p->arena};
    uint32_t value;

    if (take_keyword(p, keywords, &value))
        return value;
    for (const struct keyword *k = keywords; k->name; ++k)
        string_buffer_printf(&choices, "%s%s", k == keywords ? "one of " : ", ", k->name);
    parser_fail_expecting(p, choices.text);
}

bool at_number(struct parser *p)
{
    char *end;

    (void)strtod(p->cursor, &end);
    return end != p->cursor;
}

static void finish_number(struct parser *p, const char *end, const char *what)
{
    if (end == p->cursor || isalnum((unsigned char)*end) || *end == '.')
        parser_fail_expecting(p, what);
    p->cursor = end;
}

/* A negative number gives its two's complement. */
static uint64_t expect_integer(struct parser *p, bool wide)
{
    const char *start = after_blanks(p->cursor);
    const bool negative = *start == '-', hex = !strncmp(start + negative, "0x", 2);
    char *end;

    errno = 0;
    const uint64_t value = strtoull(start, &end, hex ? 16 : 10);
    if (errno || (!wide && (negative ? -value > 0x80000000u : value > UINT32_MAX)))
        parser_fail(p, "%.*s does not fit in %u bits.", (int)(end - start), start, wide ? 64 : 32);
    p->cursor = start;
    finish_number(p, end, "an integer");
    return value;
}

uint32_t expect_uint(struct parser *p, uint32_t min, uint32_t max)
{
    const int64_t value = (int64_t)expect_integer(p, false);

    if (value < min || value > max)
        parser_fail(p, "Expected a number from %u to %u, but found %" PRId64 ".", min, max, value);
    return (uint32_t)value;
}

float expect_float(struct parser *p)
{
    char *end;
    const float value = strtof(p->cursor, &end);

    finish_number(p, end + (end != p->cursor && *end == 'f'), "a number");
    return value;
}

void expect_value(struct parser *p, enum value_type type, word_vector *words)
{
    uint64_t bits;

    if (type == VALUE_F32)
    {
        bits = float_bits(expect_float(p));
    }
    else if (type == VALUE_F64)
    {
        char *end;

        bits = double_bits(strtod(p->cursor, &end));
        finish_number(p, end, "a number");
    }
    else
    {
        bits = expect_integer(p, value_words(type) == 2);
    }
    *VECTOR_PUSH(p->arena, words) = (uint32_t)bits;
    if (value_words(type) == 2)
        *VECTOR_PUSH(p->arena, words) = (uint32_t)(bits >> 32);
}

const struct format *expect_format(struct parser *p)
{
    struct keyword names[ARRAY_SIZE(formats) + 1] = {0};

    for (uint32_t i = 0; i < ARRAY_SIZE(formats); ++i)
        names[i] = (struct keyword){formats[i].name, i};
    return &formats[expect_keyword(p, names)];
}

VkCompareOp expect_comparison(struct parser *p)
{
    static const struct keyword comparisons[] = {
            {"never", VK_COMPARE_OP_NEVER},
            {"less equal", VK_COMPARE_OP_LESS_OR_EQUAL},
            {"less", VK_COMPARE_OP_LESS},
            {"equal", VK_COMPARE_OP_EQUAL},
            {"not equal", VK_COMPARE_OP_NOT_EQUAL},
            {"greater equal", VK_COMPARE_OP_GREATER_OR_EQUAL},
            {"greater", VK_COMPARE_OP_GREATER},
            {"always", VK_COMPARE_OP_ALWAYS},
            {0},
    };

    return (VkCompareOp)expect_keyword(p, comparisons);
}

bool take_slot(struct parser *p, struct slot *slot)
{
    for (enum resource_kind kind = 0; kind < RESOURCE_KIND_COUNT; ++kind)
    {
        const uint32_t limit = kind == RESOURCE_RTV ? VULKAN_MAX_TARGETS
                : kind == RESOURCE_VB               ? VULKAN_MAX_VERTEX_BUFFERS
                : kind == RESOURCE_SO               ? VULKAN_MAX_STREAM_BUFFERS
                                                    : MAX_SLOTS;

        if (take(p, resource_kind_names[kind]))
        {
            *slot = (struct slot){kind, kind == RESOURCE_DSV ? 0 : expect_uint(p, 0, limit - 1)};
            return true;
        }
    }
    return false;
}

bool take_mark(struct parser *p, const char *name, const char **condition)
{
    if (!take(p, name))
        return false;
    *condition = "";
    if (take(p, "("))
    {
        const size_t length = strcspn(p->cursor, ")");

        *condition = arena_strndup(p->arena, p->cursor, length);
        p->cursor += length;
        expect(p, ")");
        if (!length || !condition_is_valid(*condition))
            parser_fail(p, "\"%s\" is not a condition, such as \"sm>=6 & !llvmpipe\".", *condition);
    }
    return true;
}

bool next_line(struct parser *p)
{
    while (p->line < p->lines.count && *after_blanks(p->lines.items[p->line]) != '[')
    {
        p->cursor = p->lines.items[p->line++];
        if (!at_end(p))
            return true;
    }
    return false;
}
