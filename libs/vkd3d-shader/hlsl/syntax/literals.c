/* Numbers as they are written, and arithmetic among them. */
#include "hlsl/syntax/syntax.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Enough to round any decimal to the nearest double. */
#define MAX_DIGITS 780

struct hlsl_expression *hlsl_literal(struct hlsl_compiler *c, enum hlsl_base base, double value)
{
    struct hlsl_expression *literal;
    struct hlsl_value constant;

    if (base == HLSL_DOUBLE)
        constant = hlsl_double(c, value);
    else if (hlsl_is_floating(base))
        constant = hlsl_float(c, (float)value);
    else
        constant = hlsl_uint(c, base == HLSL_BOOL ? 0u - (value != 0) : (uint32_t)(int64_t)value);
    literal = hlsl_wrap(c, hlsl_scalar_type(c, base), constant);
    literal->is_literal = base != HLSL_BOOL;
    literal->literal = value;
    return literal;
}

struct hlsl_expression *hlsl_scan_integer(struct hlsl_compiler *c, const char *text)
{
    char *suffix;
    const unsigned long long value = strtoull(text, &suffix, 0);

    if (*suffix == '8' || *suffix == '9')
        hlsl_error(c, HLSL_ERROR_SYNTAX, "\"%s\" is not an octal number.", text);
    if (value > UINT32_MAX)
    {
        /* Only a conversion to a floating type keeps the upper bits. */
        struct hlsl_expression *literal = hlsl_literal(c, HLSL_UINT, (uint32_t)value);

        literal->literal = (double)value;
        return literal;
    }
    if (strpbrk(suffix, "uU") || (value > INT32_MAX && text[0] == '0'))
        return hlsl_literal(c, HLSL_UINT, (uint32_t)value);
    /* As for fxc, a decimal number with no suffix wraps around. */
    return hlsl_literal(c, HLSL_INT, (int32_t)value);
}

/* strtod() wants the application's decimal point, so it gets only digits and an exponent. */
static double convert_decimal(const char *digits, size_t count, long exponent)
{
    static const double powers[] = {1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    char text[MAX_DIGITS + 32];

    if (count <= 15 && exponent <= 0 && -exponent < (long)ARRAY_SIZE(powers))
    {
        uint64_t whole = 0;

        /* Both numbers are exact, so the quotient is correctly rounded. */
        for (size_t i = 0; i < count; ++i)
            whole = whole * 10 + (uint64_t)(digits[i] - '0');
        return hlsl_double_arithmetic(HLSL_OP_DDIV, (double)whole, powers[-exponent]);
    }
    (void)snprintf(text, sizeof(text), "0%.*se%ld", (int)count, digits, exponent);
    return strtod(text, NULL);
}

struct hlsl_expression *hlsl_scan_real(struct hlsl_compiler *c, const char *text)
{
    enum hlsl_base base = HLSL_FLOAT;
    char digits[MAX_DIGITS], *end;
    bool in_fraction = false;
    long exponent = 0;
    struct hlsl_expression *literal;
    size_t count = 0;
    double value;

    for (; *text == '.' || (*text >= '0' && *text <= '9'); ++text)
    {
        if (*text == '.')
        {
            in_fraction = true;
            continue;
        }
        exponent -= in_fraction;
        if (count == MAX_DIGITS)
            ++exponent;
        else if (count || *text != '0')
            digits[count++] = *text;
    }
    if (*text == '#')
        return hlsl_literal(c, HLSL_FLOAT, INFINITY);
    if (*text == 'e' || *text == 'E')
    {
        const long written = strtol(text + 1, &end, 10);

        exponent += written > 99999 ? 99999 : written < -99999 ? -99999 : written;
        text = end;
    }
    if (*text == 'h' || *text == 'H')
        base = HLSL_HALF;
    else if ((*text == 'l' || *text == 'L') && !c->aliases_double)
        base = HLSL_DOUBLE;
    value = convert_decimal(digits, count, exponent);
    if (*text == 'f' || *text == 'F')
        value = (float)value;
    literal = hlsl_literal(c, base, value);
    literal->has_suffix = *text && base != HLSL_DOUBLE;
    return literal;
}

static struct hlsl_expression *fold_reals(
        struct hlsl_compiler *c, enum hlsl_operator operation, enum hlsl_base base, double x, double y)
{
    double result;

    switch (operation)
    {
        case HLSL_ADD:
        case HLSL_SUBTRACT:
            result = hlsl_double_arithmetic(HLSL_OP_DADD, x, operation == HLSL_ADD ? y : -y);
            break;
        case HLSL_MULTIPLY:
        case HLSL_DIVIDE:
            result = hlsl_double_arithmetic(operation == HLSL_DIVIDE ? HLSL_OP_DDIV : HLSL_OP_DMUL, x, y);
            break;
        case HLSL_MODULO:
            /* As at run time, a quotient that rounds to a whole number leaves nothing. */
            result = hlsl_double_arithmetic(HLSL_OP_DDIV, x, y);
            result = result == trunc(result) ? 0.0 : fmod(x, y);
            break;
        case HLSL_LESS:
        case HLSL_GREATER:
            return hlsl_literal(c, HLSL_BOOL, operation == HLSL_LESS ? x < y : x > y);
        case HLSL_LESS_EQUAL:
        case HLSL_GREATER_EQUAL:
            return hlsl_literal(c, HLSL_BOOL, operation == HLSL_LESS_EQUAL ? x <= y : x >= y);
        case HLSL_EQUAL:
        case HLSL_NOT_EQUAL:
            return hlsl_literal(c, HLSL_BOOL, (x == y) == (operation == HLSL_EQUAL));
        default:
            return NULL;
    }
    /* hlsl_fold() picks the bits of a NaN. */
    return isnan(result) ? NULL : hlsl_literal(c, base, result);
}

struct hlsl_expression *hlsl_fold_literals(struct hlsl_compiler *c, enum hlsl_operator operation, enum hlsl_base base,
        const struct hlsl_expression *a, const struct hlsl_expression *b)
{
    struct hlsl_value result;

    if (!a->is_literal || !b->is_literal || a->has_suffix || b->has_suffix)
        return NULL;
    if (hlsl_is_floating(base))
        return fold_reals(c, operation, base, a->literal, b->literal);
    if (operation >= HLSL_LESS || !hlsl_constant_lane(b->values[0], 0))
        return NULL;
    result = hlsl_apply_operator(c, (struct hlsl_value[]){a->values[0], b->values[0]}, base, operation);
    if (base == HLSL_INT)
        return hlsl_literal(c, base, (int32_t)hlsl_constant_lane(result, 0));
    return hlsl_literal(c, base, hlsl_constant_lane(result, 0));
}
