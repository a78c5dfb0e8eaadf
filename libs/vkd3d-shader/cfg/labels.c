#include "cfg/labels.h"
#include "vkd3d-common/printable.h"
#include "vsir/lines.h"
#include "vsir/text.h"

/* Levels of a condition that are spelt out; more would make the picture too wide. */
#define CONDITION_DEPTH 2

static const char *const infix_signs[VSIR_OP_COUNT] = {
        [VSIR_OP_LOGICAL_AND] = "&&",
        [VSIR_OP_LOGICAL_OR] = "||",
        [VSIR_OP_LOGICAL_EQ] = "==",
        [VSIR_OP_LOGICAL_NE] = "!=",
        [VSIR_OP_IEQ] = "==",
        [VSIR_OP_INE] = "!=",
        [VSIR_OP_ULT] = "<",
        [VSIR_OP_ULE] = "<=",
        [VSIR_OP_SLT] = "<",
        [VSIR_OP_SLE] = "<=",
        [VSIR_OP_FOEQ] = "==",
        [VSIR_OP_FONE] = "!=",
        [VSIR_OP_FOLT] = "<",
        [VSIR_OP_FOLE] = "<=",
        [VSIR_OP_FUEQ] = "==",
        [VSIR_OP_FUNE] = "!=",
        [VSIR_OP_FULT] = "<",
        [VSIR_OP_FULE] = "<=",
};

static void put_expression(struct string_buffer *text, const struct vsir_program *program, vsir_id id, uint32_t depth)
{
    const struct vsir_instruction *value = vsir_get(program, id);
    const bool is_inner = depth < CONDITION_DEPTH;

    if (value->op == VSIR_OP_CONSTANT)
    {
        vsir_print_number(text, value->type, value->bits);
    }
    else if (depth && infix_signs[value->op] && value->operand_count == 2)
    {
        string_buffer_puts(text, is_inner ? "(" : "");
        put_expression(text, program, value->operands[0], depth - 1);
        string_buffer_printf(text, " %s ", infix_signs[value->op]);
        put_expression(text, program, value->operands[1], depth - 1);
        string_buffer_puts(text, is_inner ? ")" : "");
    }
    else if (depth && value->op == VSIR_OP_LOGICAL_NOT && value->operand_count)
    {
        string_buffer_puts(text, "!");
        put_expression(text, program, value->operands[0], depth - 1);
    }
    else
    {
        vsir_print_value(program, text, id);
        if (!is_inner && !vsir_is_global(program, id))
            string_buffer_printf(text, " (%s)", vsir_opcodes[value->op].name);
    }
}

static void put_source_line(struct string_buffer *buffer, struct source_location location)
{
    if (!location.line)
        return;
    string_buffer_puts(buffer, "  ");
    printable_put_escaped(buffer, vsir_file_of(location));
    string_buffer_printf(buffer, ":%" PRIu32, location.line);
}

static bool put_convergent_operations(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_block *block)
{
    bool is_listed[VSIR_OP_COUNT] = {0}, has_any = false;

    VSIR_FOR_EACH_IN_BLOCK (id, program, block)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        if (!vsir_is_convergent(instruction) || is_listed[instruction->op])
            continue;
        string_buffer_printf(buffer, "\\n%s", vsir_opcodes[instruction->op].name);
        is_listed[instruction->op] = true;
        has_any = true;
    }
    return has_any;
}

bool vsir_write_block_label(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, uint32_t index)
{
    const struct vsir_block *block = &function->blocks.items[index];
    const struct source_location first = vsir_first_line(program, block), last = vsir_terminator_line(program, block);
    bool is_convergent;

    string_buffer_printf(buffer, "b%" PRIu32, index);
    put_source_line(buffer, first);
    is_convergent = put_convergent_operations(buffer, program, block);
    if (block->terminator == VSIR_TERMINATOR_JUMP)
        return is_convergent;

    string_buffer_printf(buffer, "\\n%s",
            block->terminator == VSIR_TERMINATOR_BRANCH ? "if" : vsir_terminator_names[block->terminator]);
    if (block->terminator >= VSIR_TERMINATOR_BRANCH)
    {
        string_buffer_puts(buffer, " ");
        put_expression(buffer, program, block->condition, CONDITION_DEPTH);
    }
    if (last.line && last.name != first.name)
        put_source_line(buffer, last);
    else if (last.line && last.line != first.line)
        string_buffer_printf(buffer, "  line %" PRIu32, last.line);
    return is_convergent;
}
