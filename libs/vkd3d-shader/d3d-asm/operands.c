/* Prints operands and the other small parts of an instruction. */
#include "d3d-asm/printer.h"

#include <stdio.h>
#include <stdlib.h>

/* Integers beyond this are more likely masks or bit patterns than counts. */
#define MAX_DECIMAL 65535

void asm_colour(const struct asm_printer *p, enum asm_colour colour)
{
    static const char *const escapes[] = {
            [ASM_PLAIN] = "\x1b[m",
            [ASM_OPCODE] = "\x1b[1;36m",
            [ASM_REGISTER] = "\x1b[33m",
            [ASM_LITERAL] = "\x1b[35m",
            [ASM_COMMENT] = "\x1b[90m",
    };

    if (p->formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_COLOUR)
        asm_put(p, escapes[colour]);
}

void asm_print_name(const struct asm_printer *p, const char *const *names, size_t count, uint32_t value)
{
    if (value < count && names[value])
        asm_put(p, names[value]);
    else
        string_buffer_printf(p->text, "%" PRIu32, value);
}

void asm_print_mask(const struct asm_printer *p, uint32_t mask)
{
    if (mask & 0xf)
        asm_put(p, ".");
    for (uint32_t i = 0; i < 4; ++i)
        string_buffer_append(p->text, &"xyzw"[i], mask >> i & 1);
}

/* Six decimals, as fxc prints, unless that would lose bits. */
static void print_real(const struct asm_printer *p, double value, bool is_double)
{
    char digits[48];

    (void)snprintf(digits, sizeof(digits), "%f", value);
    if (value > 1e15 || value < -1e15 || (is_double ? strtod(digits, NULL) : strtof(digits, NULL)) != value)
        (void)snprintf(digits, sizeof(digits), "%#.*g", is_double ? 17 : 9, value);
    string_buffer_put_decimal(p->text, digits);
}

void asm_print_word(const struct asm_printer *p, uint32_t bits, char type)
{
    const uint32_t exponent = bits >> 23 & 0xff;
    const bool is_number = exponent != 0xff && (exponent || !(bits << 1));
    float value;

    memcpy(&value, &bits, sizeof(value));
    asm_colour(p, ASM_LITERAL);
    if (type == 'f' ? is_number : type == 'x' && exponent > 127 - 40 && exponent < 127 + 40)
        print_real(p, value, false);
    else if (type != 'f' && bits + MAX_DECIMAL <= 2 * MAX_DECIMAL)
        string_buffer_printf(p->text, "%" PRId32, (int32_t)bits);
    else
        string_buffer_printf(p->text, "0x%08" PRIx32, bits);
    asm_colour(p, ASM_PLAIN);
}

void asm_print_double(const struct asm_printer *p, const uint32_t words[2])
{
    double value;

    memcpy(&value, words, sizeof(value));
    asm_colour(p, ASM_LITERAL);
    if ((words[1] >> 20 & 0x7ff) == 0x7ff)
    {
        string_buffer_printf(p->text, "0x%08" PRIx32 "%08" PRIx32, words[1], words[0]);
    }
    else
    {
        print_real(p, value, true);
        asm_put(p, "l");
    }
    asm_colour(p, ASM_PLAIN);
}

static void print_immediate(const struct asm_printer *p, const struct tpf_operand *operand, char type)
{
    const bool is_double = operand->type == TPF_REGISTER_IMMEDIATE64;
    const uint32_t count = tpf_get(operand->token, TPF_OPERAND_COMPONENTS) == TPF_COMPONENTS_4 ? 4 : 1;

    asm_put(p, is_double ? "d(" : "l(");
    for (uint32_t i = 0; i < count; i += 1 + is_double)
    {
        asm_put(p, i ? ", " : "");
        if (is_double)
            asm_print_double(p, &operand->values[i]);
        else
            asm_print_word(p, operand->values[i], type);
    }
    asm_put(p, ")");
}

/* Whether a constant first index is written as part of the name, as in "r0". */
static bool is_numbered(const struct tpf_operand *operand)
{
    switch (operand->type)
    {
        case TPF_REGISTER_INPUT:
        case TPF_REGISTER_INPUT_CONTROL_POINT:
        case TPF_REGISTER_OUTPUT_CONTROL_POINT:
            return operand->index_count == 1;
        case TPF_REGISTER_IMMEDIATE_CONSTANT_BUFFER:
        case TPF_REGISTER_THIS:
            return false;
        default:
            return operand->index_count;
    }
}

static void print_register(const struct asm_printer *p, const struct tpf_operand *operand)
{
    const bool has_number = is_numbered(operand) && !tpf_relative(operand, 0);

    asm_colour(p, ASM_REGISTER);
    asm_put(p, tpf_register_names[operand->type]);
    if (has_number)
        string_buffer_printf(p->text, "%" PRIu32, operand->values[0]);
    asm_colour(p, ASM_PLAIN);
    for (uint32_t i = has_number; i < operand->index_count; ++i)
    {
        asm_put(p, "[");
        if (tpf_relative(operand, i))
        {
            asm_print_operand(p, tpf_relative(operand, i), 'i');
            asm_put(p, " + ");
        }
        string_buffer_printf(p->text, "%" PRId32 "]", (int32_t)operand->values[i]);
    }

    if (tpf_get(operand->token, TPF_OPERAND_COMPONENTS) != TPF_COMPONENTS_4)
        return;
    if (tpf_get(operand->token, TPF_OPERAND_SELECTION) != TPF_SELECT_SWIZZLE)
    {
        asm_print_mask(p, operand->mask);
        return;
    }
    asm_put(p, ".");
    for (uint32_t i = 0; i < 4; ++i)
        string_buffer_append(p->text, &"xyzw"[tpf_swizzled(operand, i)], 1);
}

void asm_print_operand(const struct asm_printer *p, const struct tpf_operand *operand, char type)
{
    static const char *const precisions[] = {NULL, "min16f", "min2_8f", NULL, "min16i", "min16u"};
    const char *bar = operand->modifier & TPF_MODIFIER_ABS ? "|" : "";

    asm_put(p, operand->modifier & TPF_MODIFIER_NEGATE ? "-" : "");
    asm_put(p, bar);
    if (operand->type == TPF_REGISTER_IMMEDIATE32 || operand->type == TPF_REGISTER_IMMEDIATE64)
        print_immediate(p, operand, type);
    else
        print_register(p, operand);
    asm_put(p, bar);
    if (operand->precision)
    {
        asm_put(p, " {");
        ASM_PRINT_NAME(p, precisions, operand->precision);
        asm_put(p, "}");
    }
    asm_put(p, operand->non_uniform ? " {nonuniform}" : "");
}

void asm_print_dimension(const struct asm_printer *p, uint32_t dimension)
{
    static const char *const names[TPF_DIMENSION_COUNT] = {"unknown", "buffer", "texture1d", "texture2d", "texture2dms",
            "texture3d", "texturecube", "texture1darray", "texture2darray", "texture2dmsarray", "texturecubearray",
            "raw_buffer", "structured_buffer"};

    ASM_PRINT_NAME(p, names, dimension);
}

void asm_print_return_types(const struct asm_printer *p, uint32_t types)
{
    static const char *const names[TPF_RETURN_COUNT] = {
            NULL, "unorm", "snorm", "sint", "uint", "float", "mixed", "double", "<continued>", "<unused>"};

    for (uint32_t i = 0; i < 4; ++i)
    {
        asm_put(p, i ? "," : "(");
        ASM_PRINT_NAME(p, names, types >> i * 4 & 0xf);
    }
    asm_put(p, ")");
}
