#include "spirv-text/disassemble.h"
#include "spirv-text/grammar.h"
#include "spirv-text/names.h"

#include <spirv/unified1/spirv.h>
#include <stdio.h>

#define OPCODE_COLUMN 15

#define COLOUR_COMMENT "\x1b[90m"
#define COLOUR_ID "\x1b[33m"
#define COLOUR_NUMBER "\x1b[31m"
#define COLOUR_RESULT "\x1b[34m"
#define COLOUR_STRING "\x1b[32m"
#define COLOUR_RESET "\x1b[0m"

struct disassembler
{
    struct spirv_text_module module;
    /* NULL for raw ids. */
    const char *const *names;
    uint32_t flags;
    struct string_buffer *out;

    /* The current instruction, and its words that are not yet printed. */
    const uint32_t *instruction, *next, *end;
};

static void set_colour(const struct disassembler *d, const char *colour)
{
    if (d->flags & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_COLOUR)
        string_buffer_puts(d->out, colour);
}

static void begin_operand(const struct disassembler *d, const char *colour)
{
    string_buffer_puts(d->out, " ");
    set_colour(d, colour);
}

static const char *id_text(const struct disassembler *d, uint32_t id, char number[static 11])
{
    if (d->names && id < d->module.bound && d->names[id])
        return d->names[id];
    (void)snprintf(number, 11, "%" PRIu32, id);
    return number;
}

static void print_id(struct disassembler *d)
{
    char number[11];

    if (d->next == d->end)
        return;
    begin_operand(d, COLOUR_ID);
    string_buffer_puts(d->out, "%");
    string_buffer_puts(d->out, id_text(d, *d->next++, number));
    set_colour(d, COLOUR_RESET);
}

/* Type 0 stands for an unsigned word. */
static void print_number(struct disassembler *d, uint32_t type)
{
    if (d->next == d->end)
        return;
    begin_operand(d, COLOUR_NUMBER);
    d->next = spirv_text_print_literal(&d->module, type, d->next, d->end, d->out);
    set_colour(d, COLOUR_RESET);
}

static void print_string(struct disassembler *d)
{
    const size_t length = spirv_text_string_length(d->next, d->end);
    const char *text = (const char *)d->next;

    begin_operand(d, COLOUR_STRING);
    string_buffer_puts(d->out, "\"");
    for (const char *c = text; c < text + length; ++c)
    {
        if (*c == '"' || *c == '\\')
            string_buffer_puts(d->out, "\\");
        string_buffer_append(d->out, (unsigned char)*c < ' ' || *c == 0x7f ? "?" : c, 1);
    }
    string_buffer_puts(d->out, "\"");
    set_colour(d, COLOUR_RESET);
    d->next += length / 4;
    d->next += d->next < d->end;
}

static void print_rest_raw(struct disassembler *d)
{
    while (d->next < d->end)
        string_buffer_printf(d->out, " !%" PRIu32, *d->next++);
}

static void print_operands(struct disassembler *d, const struct spirv_grammar_entry *entry, uint32_t first);

/* "skip" drops the start of the name. Returns NULL, with the instruction finished, for an unknown value. */
static const struct spirv_grammar_entry *print_enumerant(struct disassembler *d, uint32_t kind, size_t skip)
{
    const struct spirv_grammar_entry *entry = spirv_grammar_find(kind, *d->next);

    if (!entry)
    {
        print_rest_raw(d);
        return NULL;
    }
    string_buffer_printf(d->out, " %s", spirv_grammar_name(entry) + skip);
    ++d->next;
    return entry;
}

static void print_mask(struct disassembler *d, uint32_t kind)
{
    const struct spirv_grammar_entry *entries[32];
    uint32_t count = 0;

    if (!*d->next)
    {
        print_enumerant(d, kind, 0);
        return;
    }
    for (uint32_t bits = *d->next; bits; bits &= bits - 1)
    {
        if (!(entries[count++] = spirv_grammar_find(kind, bits & -bits)))
        {
            print_rest_raw(d);
            return;
        }
    }
    ++d->next;
    for (uint32_t i = 0; i < count; ++i)
        string_buffer_printf(d->out, "%c%s", i ? '|' : ' ', spirv_grammar_name(entries[i]));
    for (uint32_t i = 0; i < count; ++i)
        print_operands(d, entries[i], 0);
}

static bool is_glsl_set(const struct disassembler *d, uint32_t id)
{
    const uint32_t *import = spirv_text_definition(&d->module, id, SpvOpExtInstImport, 6);

    return import && !memcmp(&import[2], "GLSL.std.450", sizeof("GLSL.std.450"));
}

static uint32_t type_of(const struct disassembler *d, uint32_t id)
{
    const uint32_t *definition = id < d->module.bound ? d->module.definitions[id] : NULL;

    return definition ? definition[1] : 0;
}

static void print_operand(struct disassembler *d, uint32_t kind)
{
    switch (spirv_grammar_form(kind))
    {
        case SPIRV_FORM_RESULT:
            ++d->next;
            break;
        case SPIRV_FORM_RESULT_TYPE:
        case SPIRV_FORM_ID:
            print_id(d);
            break;
        case SPIRV_FORM_NUMBER:
            print_number(d, 0);
            break;
        case SPIRV_FORM_STRING:
            print_string(d);
            break;
        case SPIRV_FORM_TYPED_NUMBER:
            print_number(d, d->instruction[1]);
            break;
        case SPIRV_FORM_ENUM:
            print_operands(d, print_enumerant(d, kind, 0), 0);
            break;
        case SPIRV_FORM_MASK:
            print_mask(d, kind);
            break;
        case SPIRV_FORM_OPCODE:
            /* OpSpecConstantOp has already given the result and its type. */
            print_operands(d, print_enumerant(d, SPIRV_KIND_OPCODE, strlen("Op")), 2);
            break;
        case SPIRV_FORM_EXTENDED_OPCODE:
            if (is_glsl_set(d, d->next[-1]))
                print_enumerant(d, SPIRV_KIND_GLSL_OPCODE, 0);
            else
                print_number(d, 0);
            break;
        case SPIRV_FORM_SWITCH_CASE:
            print_number(d, type_of(d, d->instruction[1]));
            print_id(d);
            break;
        case SPIRV_FORM_ID_AND_NUMBER:
            print_id(d);
            print_number(d, 0);
            break;
    }
}

/* Recurses only as deeply as the grammar nests. */
static void print_operands(struct disassembler *d, const struct spirv_grammar_entry *entry, uint32_t first)
{
    for (uint32_t i = first; entry && i < entry->operand_count && d->next < d->end;)
    {
        const struct spirv_grammar_operand *operand = &spirv_grammar_operands(entry)[i];

        print_operand(d, operand->kind);
        i += !operand->repeats;
    }
}

static void print_result(const struct disassembler *d, uint32_t result)
{
    char number[11];
    const char *name = result ? id_text(d, result, number) : "";
    const size_t width = result ? strlen(name) + strlen("% = ") : 0;

    if (d->flags & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT && width < OPCODE_COLUMN)
        string_buffer_printf(d->out, "%*s", (int)(OPCODE_COLUMN - width), "");
    if (!result)
        return;
    set_colour(d, COLOUR_RESULT);
    string_buffer_printf(d->out, "%%%s", name);
    set_colour(d, COLOUR_RESET);
    string_buffer_puts(d->out, " = ");
}

static void print_instruction(struct disassembler *d, const uint32_t *instruction)
{
    const struct spirv_grammar_entry *entry = spirv_grammar_find(SPIRV_KIND_OPCODE, spirv_text_opcode(instruction));

    d->instruction = instruction;
    d->next = instruction + 1;
    d->end = instruction + spirv_text_length(instruction);

    print_result(d, spirv_text_result(instruction));
    if (entry)
        string_buffer_puts(d->out, spirv_grammar_name(entry));
    else
        string_buffer_printf(d->out, "!%#" PRIx32, *instruction);
    print_operands(d, entry, 0);
    print_rest_raw(d);

    if (d->flags & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_OFFSETS)
    {
        begin_operand(d, COLOUR_COMMENT);
        string_buffer_printf(d->out, "; 0x%08zx", (size_t)(instruction - d->module.words) * sizeof(*instruction));
        set_colour(d, COLOUR_RESET);
    }
    string_buffer_puts(d->out, "\n");
}

static void print_header(const struct disassembler *d)
{
    const uint32_t *header = d->module.words;

    set_colour(d, COLOUR_COMMENT);
    string_buffer_printf(d->out,
            "; SPIR-V\n; Version: %" PRIu32 ".%" PRIu32 "\n; Generator: %" PRIu32 "; %" PRIu32 "\n; Bound: %" PRIu32
            "\n; Schema: %" PRIu32,
            header[1] >> 16 & 0xff, header[1] >> 8 & 0xff, header[2] >> 16, header[2] & 0xffff, header[3], header[4]);
    set_colour(d, COLOUR_RESET);
    string_buffer_puts(d->out, "\n");
}

void spirv_disassemble(struct shader_context *context, const uint32_t *words, size_t count, uint32_t formatting_flags,
        struct string_buffer *out)
{
    struct disassembler d = {.flags = formatting_flags, .out = out};

    spirv_text_index_module(context, words, count, &d.module);
    if (!(formatting_flags & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_RAW_IDS))
        d.names = spirv_text_choose_names(&context->arena, &d.module);
    if (formatting_flags & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_HEADER)
        print_header(&d);
    for (const uint32_t *at = d.module.first; at < d.module.end; at += spirv_text_length(at))
        print_instruction(&d, at);
}
