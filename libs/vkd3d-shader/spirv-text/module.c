#include "spirv-text/module.h"
#include "spirv-text/grammar.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>

#define SPIRV_TEXT_ERROR_MALFORMED (MESSAGE_BASE_SPIRV + 900)

uint32_t spirv_text_result(const uint32_t *instruction)
{
    const struct spirv_grammar_entry *entry = spirv_grammar_find(SPIRV_KIND_OPCODE, spirv_text_opcode(instruction));

    for (uint32_t i = 0; entry && i < 2 && i < entry->operand_count && i + 1 < spirv_text_length(instruction); ++i)
    {
        if (spirv_grammar_form(spirv_grammar_operands(entry)[i].kind) == SPIRV_FORM_RESULT)
            return instruction[i + 1];
    }
    return 0;
}

void spirv_text_index_module(
        struct shader_context *context, const uint32_t *words, size_t count, struct spirv_text_module *module)
{
    if (count < SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber)
        fail_invalid(context, SPIRV_TEXT_ERROR_MALFORMED, "The SPIR-V module has no header.");
    module->words = words;
    module->first = words + SPIRV_HEADER_WORDS;
    module->end = words + count;
    module->bound = words[3];
    module->definitions = ARENA_NEW(&context->arena, const uint32_t *, module->bound);

    for (const uint32_t *at = module->first; at < module->end; at += spirv_text_length(at))
    {
        uint32_t result;

        if (!spirv_text_length(at) || spirv_text_length(at) > (size_t)(module->end - at)
                || (result = spirv_text_result(at)) >= module->bound)
            fail_invalid(context, SPIRV_TEXT_ERROR_MALFORMED, "The SPIR-V instruction at word %zu is malformed.",
                    (size_t)(at - words));
        if (result)
            module->definitions[result] = at;
    }
}

const uint32_t *spirv_text_definition(
        const struct spirv_text_module *module, uint32_t id, uint32_t opcode, uint32_t min_length)
{
    const uint32_t *found = id < module->bound ? module->definitions[id] : NULL;

    return found && spirv_text_opcode(found) == opcode && spirv_text_length(found) >= min_length ? found : NULL;
}

size_t spirv_text_string_length(const uint32_t *string, const uint32_t *end)
{
    const size_t room = (size_t)(end - string) * sizeof(*string);
    const char *terminator = memchr(string, 0, room);

    return terminator ? (size_t)(terminator - (const char *)string) : room;
}

static void print_decimal(double value, int digits, struct string_buffer *out)
{
    char text[48];

    (void)snprintf(text, sizeof(text), "%.*g", digits, value);
    string_buffer_put_decimal(out, text);
}

/* Hexadecimal is the assembler's only notation for infinities and NaNs, and its only exact one for halves and
 * subnormals. */
static void print_float(uint64_t bits, uint32_t width, struct string_buffer *out)
{
    const int fraction_bits = width == 16 ? 10 : width == 32 ? 23 : 52;
    const int max_exponent = width == 16 ? 0x1f : width == 32 ? 0xff : 0x7ff;
    const uint64_t implicit_one = UINT64_C(1) << fraction_bits;
    const char *sign = bits >> (width - 1) & 1 ? "-" : "";
    int exponent = (int)(bits >> fraction_bits) & max_exponent, digits = (fraction_bits + 3) / 4;
    uint64_t fraction = bits & (implicit_one - 1);

    if (!exponent && !fraction)
    {
        string_buffer_printf(out, "%s0", sign);
        return;
    }
    if (width != 16 && exponent && exponent != max_exponent)
    {
        const uint32_t low = (uint32_t)bits;
        double wide;
        float narrow;

        memcpy(&wide, &bits, sizeof(wide));
        memcpy(&narrow, &low, sizeof(narrow));
        print_decimal(width == 32 ? narrow : wide, width == 32 ? 9 : 17, out);
        return;
    }

    if (!exponent)
    {
        for (exponent = 1; fraction < implicit_one; fraction <<= 1)
            --exponent;
        fraction -= implicit_one;
    }
    for (fraction <<= digits * 4 - fraction_bits; digits && !(fraction & 0xf); fraction >>= 4)
        --digits;
    string_buffer_printf(
            out, "%s0x1%s%.*" PRIx64 "p%+d", sign, digits ? "." : "", digits, fraction, exponent - max_exponent / 2);
}

const uint32_t *spirv_text_print_literal(const struct spirv_text_module *module, uint32_t type, const uint32_t *literal,
        const uint32_t *end, struct string_buffer *out)
{
    const uint32_t *as_float = spirv_text_definition(module, type, SpvOpTypeFloat, 3);
    const uint32_t *as_integer = spirv_text_definition(module, type, SpvOpTypeInt, 4);
    const uint32_t width = as_float ? as_float[2] : as_integer ? as_integer[2] : 32;
    uint64_t bits = *literal++;

    if (width > 32 && literal < end)
        bits |= (uint64_t)*literal++ << 32;
    if (as_float && (width == 16 || width == 32 || width == 64))
        print_float(bits, width, out);
    else if (as_integer && as_integer[3])
        string_buffer_printf(out, "%" PRId64, width > 32 ? (int64_t)bits : (int32_t)bits);
    else
        string_buffer_printf(out, "%" PRIu64, bits);
    return literal;
}
