#include "vsir/scanner.h"
#include "vsir/validate.h"

void vsir_scan_fail(const struct vsir_scanner *s, const char *format, ...)
{
    const struct source_location location = {NULL, s->line, (uint32_t)(s->next - s->line_start) + 1};
    va_list arguments;

    va_start(arguments, format);
    context_vreport(s->context, VKD3D_SHADER_LOG_ERROR, &location, VSIR_ERROR_SYNTAX, format, arguments);
    va_end(arguments);
    context_unwind(s->context, VKD3D_ERROR_INVALID_SHADER);
}

static char char_at(const struct vsir_scanner *s, size_t offset)
{
    return offset < (size_t)(s->end - s->next) ? s->next[offset] : '\n';
}

/* 16 or more if it is no digit. */
static uint32_t digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return (uint32_t)(c - '0');
    return c >= 'a' && c <= 'z' ? (uint32_t)(c - 'a' + 10) : UINT32_MAX;
}

char vsir_scan_peek(struct vsir_scanner *s)
{
    while (char_at(s, 0) == ' ' || char_at(s, 0) == '\t' || char_at(s, 0) == '\r')
        ++s->next;
    return char_at(s, 0) == ';' ? '\n' : char_at(s, 0);
}

bool vsir_scan_start_line(struct vsir_scanner *s)
{
    while (vsir_scan_peek(s) == '\n')
    {
        while (char_at(s, 0) != '\n')
            ++s->next;
        if (s->next == s->end)
            return false;
        s->line_start = ++s->next;
        ++s->line;
    }
    return true;
}

void vsir_scan_end_line(struct vsir_scanner *s)
{
    if (vsir_scan_peek(s) != '\n')
        vsir_scan_fail(s, "Expected the end of the line.");
}

bool vsir_scan_sign(struct vsir_scanner *s, char sign)
{
    if (vsir_scan_peek(s) != sign)
        return false;
    ++s->next;
    return true;
}

bool vsir_scan_word(struct vsir_scanner *s, const char *word)
{
    size_t length = 0;

    vsir_scan_peek(s);
    while (word[length] && word[length] == char_at(s, length))
        ++length;
    if (word[length] || char_at(s, length) == '_' || digit_value(char_at(s, length)) != UINT32_MAX)
        return false;
    s->next += length;
    return true;
}

int vsir_scan_one_of(struct vsir_scanner *s, const char *const *words)
{
    for (int i = 0; words[i]; ++i)
    {
        if (vsir_scan_word(s, words[i]))
            return i;
    }
    return -1;
}

bool vsir_scan_prefix(struct vsir_scanner *s, char prefix)
{
    return vsir_scan_peek(s) == prefix && digit_value(char_at(s, 1)) < 10 && vsir_scan_sign(s, prefix);
}

void vsir_scan_expect(struct vsir_scanner *s, char sign)
{
    if (!vsir_scan_sign(s, sign))
        vsir_scan_fail(s, "Expected \"%c\".", sign);
}

uint64_t vsir_scan_number(struct vsir_scanner *s, uint64_t highest)
{
    const uint32_t base = vsir_scan_peek(s) == '0' && char_at(s, 1) == 'x' ? 16 : 10;
    uint64_t value = 0;

    if (base == 16)
        s->next += 2;
    if (digit_value(char_at(s, 0)) >= base)
        vsir_scan_fail(s, "Expected a number.");
    for (; digit_value(char_at(s, 0)) < base; ++s->next)
    {
        if (__builtin_mul_overflow(value, base, &value) || __builtin_add_overflow(value, digit_value(*s->next), &value)
                || value > highest)
            vsir_scan_fail(s, "The number is more than %" PRIu64 ".", highest);
    }
    return value;
}

const char *vsir_scan_string(struct vsir_scanner *s)
{
    size_t length = 0;
    char *text;

    vsir_scan_expect(s, '"');
    for (; char_at(s, length) != '"'; ++length)
    {
        if (char_at(s, length) == '\n')
            vsir_scan_fail(s, "The string has no end.");
    }
    text = ARENA_NEW(&s->context->arena, char, length + 1);
    for (char *to = text; *s->next != '"'; ++to, ++s->next)
    {
        if ((*to = *s->next) != '\\')
            continue;
        if (digit_value(char_at(s, 1)) >= 16 || digit_value(char_at(s, 2)) >= 16)
            vsir_scan_fail(s, "Expected two hexadecimal digits after the backslash.");
        *to = (char)(digit_value(s->next[1]) << 4 | digit_value(s->next[2]));
        s->next += 2;
    }
    ++s->next;
    return text;
}
