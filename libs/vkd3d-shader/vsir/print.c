#include "vsir/print.h"
#include "vsir/lines.h"
#include "vsir/names.h"
#include "vsir/text.h"

#include <math.h>
#include <stdio.h>

void vsir_print_type(struct string_buffer *buffer, vsir_type type)
{
    vsir_print_words(buffer, vsir_type_words, type);
}

void vsir_print_bits(struct string_buffer *buffer, uint32_t bits, const char *const *names)
{
    for (; *names; ++names, bits >>= 1)
    {
        if (bits & 1)
            string_buffer_printf(buffer, ".%s", *names);
    }
}

void vsir_print_indent(struct string_buffer *buffer, uint32_t level)
{
    string_buffer_printf(buffer, "%*s", (int)level * 4, "");
}

static double float_value(vsir_type type, uint64_t bits)
{
    const uint32_t low = (uint32_t)bits, exponent = low >> 10 & 31, mantissa = low & 1023;
    double value;
    float single;

    memcpy(&value, &bits, sizeof(value));
    memcpy(&single, &low, sizeof(single));
    if (type != VSIR_F16)
        return type == VSIR_F64 ? value : (double)single;
    if (exponent == 31)
        value = mantissa ? NAN : INFINITY;
    else
        value = exponent ? ldexp(mantissa + 1024, (int)exponent - 25) : ldexp(mantissa, -24);
    return low & 0x8000 ? -value : value;
}

static void print_real(struct string_buffer *buffer, double value)
{
    char digits[48];

    (void)snprintf(digits, sizeof(digits), "%g", value);
    if (isfinite(value))
        string_buffer_put_decimal(buffer, digits);
    else
        string_buffer_puts(buffer, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
}

void vsir_print_number(struct string_buffer *buffer, vsir_type type, uint64_t bits)
{
    if (vsir_type_is_float(type))
        print_real(buffer, float_value(type, bits));
    else
        string_buffer_printf(buffer, bits > 0xffff ? "0x%" PRIx64 : "%" PRIu64, bits);
}

/* A float's bits are what counts, since they keep every NaN. Its number is for people. */
static void print_constant(struct string_buffer *buffer, vsir_type type, uint64_t bits)
{
    string_buffer_puts(buffer, ":");
    if (vsir_type_is_float(type))
        string_buffer_printf(buffer, "0x%" PRIx64 "(", bits);
    vsir_print_number(buffer, type, bits);
    if (vsir_type_is_float(type))
        string_buffer_puts(buffer, ")");
}

static void print_scalar(const struct vsir_program *program, struct string_buffer *buffer, vsir_id id)
{
    const struct vsir_instruction *value = vsir_get(program, id);

    if (!id)
    {
        string_buffer_puts(buffer, "_");
    }
    else if (value->op != VSIR_OP_CONSTANT && value->op != VSIR_OP_UNDEF)
    {
        string_buffer_printf(buffer, "%%%" PRIu32, id);
    }
    else
    {
        vsir_print_type(buffer, value->type);
        if (value->op == VSIR_OP_UNDEF)
            string_buffer_puts(buffer, ":undef");
        else
            print_constant(buffer, value->type, value->bits);
    }
}

static void print_constant_list(
        const struct vsir_program *program, struct string_buffer *buffer, const vsir_id *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        string_buffer_puts(buffer, i ? ", " : "<");
        print_scalar(program, buffer, values[i]);
    }
    string_buffer_puts(buffer, ">");
}

void vsir_print_value(const struct vsir_program *program, struct string_buffer *buffer, vsir_id id)
{
    const struct vsir_instruction *value = vsir_get(program, id);

    if (value->op == VSIR_OP_CONSTANT_VECTOR)
        print_constant_list(program, buffer, value->operands, value->operand_count);
    else
        print_scalar(program, buffer, id);
}

static void print_literal(struct string_buffer *buffer, enum vsir_opcode op, uint32_t literal)
{
    string_buffer_puts(buffer, "[");
    if (op == VSIR_OP_ATOMIC)
    {
        string_buffer_printf(buffer, "%" PRIu32 ", ", vsir_atomic_variable(literal));
        vsir_print_words(buffer, vsir_atomic_words, vsir_atomic_operation(literal));
    }
    else if (vsir_has_io_literal(op) && vsir_io_signature(literal) < VSIR_SIGNATURE_COUNT)
    {
        string_buffer_printf(buffer, "%s %" PRIu32 ".%c", vsir_signature_names[vsir_io_signature(literal)],
                vsir_io_element(literal), "xyzw"[vsir_io_column(literal)]);
    }
    else
    {
        vsir_print_words(buffer, vsir_literal_words(op), literal);
    }
    string_buffer_puts(buffer, "]");
}

static void print_instruction(const struct vsir_program *program, struct string_buffer *buffer, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    if (instruction->type != VSIR_VOID)
        string_buffer_printf(buffer, "%%%" PRIu32 " = ", id);
    if (instruction->op == VSIR_OP_LOAD_TEMP || instruction->op == VSIR_OP_STORE_TEMP)
    {
        string_buffer_printf(buffer, "t%" PRIu32 "%s", instruction->literal, instruction->operand_count ? " =" : "");
    }
    else
    {
        string_buffer_puts(buffer, vsir_opcodes[instruction->op].name);
        vsir_print_bits(buffer, instruction->flags, vsir_flag_names);
        if (vsir_traits[instruction->op] & VSIR_TRAIT_LITERAL)
            print_literal(buffer, instruction->op, instruction->literal);
        if (instruction->type != VSIR_VOID)
        {
            string_buffer_puts(buffer, " ");
            vsir_print_type(buffer, instruction->type);
        }
    }
    for (uint32_t i = 0; i < instruction->operand_count; ++i)
    {
        string_buffer_puts(buffer, i ? ", " : " ");
        vsir_print_value(program, buffer, instruction->operands[i]);
        if (instruction->op == VSIR_OP_PHI)
            string_buffer_printf(buffer, " b%" PRIu32, vsir_phi_blocks(instruction)[i]);
    }
}

/* Names the resource or element that the literal stands for. The program need not be valid. */
static void print_subject(
        const struct vsir_program *program, struct string_buffer *buffer, const struct vsir_instruction *instruction)
{
    const uint32_t literal = instruction->literal;
    const enum vsir_signature_kind signature = vsir_io_signature(literal);
    char name[VSIR_NAME_SIZE];

    if (instruction->op == VSIR_OP_HANDLE && literal < program->resources.count)
        vsir_resource_name(&program->resources.items[literal], name);
    else if (vsir_has_io_literal(instruction->op) && signature < VSIR_SIGNATURE_COUNT
            && vsir_io_element(literal) < program->signatures[signature].count)
        vsir_element_name(vsir_element_of(program, literal), name);
    else
        return;
    string_buffer_printf(buffer, " ; %s", name);
}

static void end_line(struct string_buffer *buffer, struct source_location source)
{
    if (source.line)
    {
        string_buffer_puts(buffer, " ; ");
        vsir_put_line(buffer, source);
    }
    string_buffer_puts(buffer, "\n");
}

void vsir_print_block(const struct vsir_program *program, struct string_buffer *buffer,
        const struct vsir_function *function, uint32_t block, uint32_t level)
{
    string_buffer_printf(buffer, "%*sb%" PRIu32 ":\n", (int)level * 4 - 2, "", block);
    VSIR_FOR_EACH_IN_BLOCK (id, program, &function->blocks.items[block])
    {
        vsir_print_indent(buffer, level);
        print_instruction(program, buffer, id);
        print_subject(program, buffer, vsir_get(program, id));
        end_line(buffer, vsir_line_of(program, id));
    }
}

void vsir_print_temp(struct string_buffer *buffer, const struct vsir_function *function, uint32_t temp, uint32_t level)
{
    vsir_print_indent(buffer, level);
    string_buffer_printf(buffer, "temp t%" PRIu32 " ", temp);
    vsir_print_type(buffer, function->temps.items[temp]);
    string_buffer_puts(buffer, "\n");
}

static void print_terminator(
        const struct vsir_program *program, struct string_buffer *buffer, const struct vsir_block *block)
{
    string_buffer_printf(buffer, "    %s", vsir_terminator_names[block->terminator]);
    vsir_print_bits(buffer, block->hints, vsir_hint_names);
    if (block->terminator >= VSIR_TERMINATOR_BRANCH)
    {
        string_buffer_puts(buffer, " ");
        vsir_print_value(program, buffer, block->condition);
    }
    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        string_buffer_puts(buffer, block->terminator == VSIR_TERMINATOR_JUMP ? " " : ", ");
        if (i && block->terminator == VSIR_TERMINATOR_SWITCH)
            string_buffer_printf(buffer, "%" PRIu64 " ", block->case_values[i - 1]);
        string_buffer_printf(buffer, "b%" PRIu32, block->successors[i]);
    }
    end_line(buffer, vsir_terminator_line(program, block));
}

static void print_graph(
        const struct vsir_program *program, struct string_buffer *buffer, const struct vsir_function *function)
{
    for (uint32_t i = 0; i < function->temps.count; ++i)
        vsir_print_temp(buffer, function, i, 1);
    for (uint32_t i = 0; i < function->blocks.count; ++i)
    {
        vsir_print_block(program, buffer, function, i, 1);
        print_terminator(program, buffer, &function->blocks.items[i]);
    }
}

static void print_fields(struct string_buffer *buffer, const void *declaration, const struct vsir_text_field *field)
{
    for (; field->name; ++field)
    {
        uint32_t value = 0;

        memcpy(&value, (const char *)declaration + field->offset, field->size);
        if (!value)
            continue;
        string_buffer_printf(buffer, " %s=", field->name);
        vsir_print_words(buffer, field->words, value);
    }
}

static void print_string(struct string_buffer *buffer, const char *text)
{
    string_buffer_puts(buffer, " \"");
    for (const char *c = text; c && *c; ++c)
    {
        const unsigned char byte = (unsigned char)*c;

        string_buffer_printf(buffer, byte < ' ' || byte > '~' || byte == '"' || byte == '\\' ? "\\%02x" : "%c", byte);
    }
    string_buffer_puts(buffer, "\"");
}

static void print_element(struct string_buffer *buffer, uint32_t signature, const struct vsir_element *element)
{
    string_buffer_puts(buffer, vsir_signature_names[signature]);
    print_string(buffer, element->semantic_name);
    print_fields(buffer, element, vsir_element_fields);
}

static void print_resource(struct string_buffer *buffer, const struct vsir_resource *resource)
{
    char name[VSIR_NAME_SIZE];

    string_buffer_puts(buffer, "resource");
    if (resource->name && printable_copy(name, resource->name))
        print_string(buffer, name);
    print_fields(buffer, resource, vsir_resource_fields);
}

static void print_declarations(const struct vsir_program *program, struct string_buffer *buffer)
{
    string_buffer_printf(buffer, "stage %s", vsir_stage_name(program->stage));
    print_fields(buffer, &program->properties, vsir_property_fields);
    string_buffer_puts(buffer, "\n");
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
        {
            print_element(buffer, signature, &program->signatures[signature].items[i]);
            string_buffer_printf(buffer, " ; [%" PRIu32 "]\n", i);
        }
    }
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        print_resource(buffer, &program->resources.items[i]);
        string_buffer_printf(buffer, " ; [%" PRIu32 "]\n", i);
    }
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        const struct vsir_variable *variable = &program->variables.items[i];

        string_buffer_puts(buffer, "variable ");
        vsir_print_type(buffer, variable->type);
        print_fields(buffer, variable, vsir_variable_fields);
        if (variable->initialiser)
        {
            string_buffer_puts(buffer, " ");
            print_constant_list(program, buffer, variable->initialiser, vsir_variable_scalar_count(variable));
        }
        string_buffer_printf(buffer, " ; [%" PRIu32 "]\n", i);
    }
}

void vsir_print(const struct vsir_program *program, struct string_buffer *buffer)
{
    print_declarations(program, buffer);
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        const struct vsir_function *function = &program->functions[i];

        string_buffer_puts(buffer, function->structure ? "function structured\n" : "function\n");
        if (function->structure)
            vsir_print_structure(program, buffer, function);
        else
            print_graph(program, buffer, function);
    }
}
