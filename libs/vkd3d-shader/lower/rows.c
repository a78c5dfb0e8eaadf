#include "lower/rows.h"

/* Splits an operation into a constant and its other operand. Gives 0 if it has no constant. */
static vsir_id split_constant(const struct vsir_program *program, vsir_id id, uint32_t *constant)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);
    const uint32_t place = instruction->op == VSIR_OP_SHL || !vsir_is_constant(program, instruction->operands[0]);

    if (!vsir_is_constant(program, instruction->operands[place]))
        return 0;
    *constant = (uint32_t)vsir_get(program, instruction->operands[place])->bits;
    return instruction->operands[!place];
}

struct row row_of(const struct vsir_program *program, vsir_id index, uint32_t array_length)
{
    const enum vsir_opcode outer = vsir_get(program, index)->op;
    const struct row lone = {.number = index, .start = index, .length = 1};
    struct row row = lone;

    if (outer == VSIR_OP_IADD || outer == VSIR_OP_OR)
        row.start = split_constant(program, index, &row.column);

    const enum vsir_opcode inner = vsir_get(program, row.start)->op;

    if (inner != VSIR_OP_IMUL && inner != VSIR_OP_SHL)
        return lone;
    row.number = split_constant(program, row.start, &row.length);
    if (inner == VSIR_OP_SHL)
        row.length = 1u << (row.length & 31);
    if (!row.number || row.column >= row.length || row.length > MAX_ROW_LENGTH || array_length % row.length)
        return lone;
    /* An "or" is a sum only if the start has none of the column's bits. */
    return outer == VSIR_OP_OR && row.column >= (row.length & -row.length) ? lone : row;
}

/* An array of vectors or matrices is indexed by a start plus a constant. Dividing the start alone gives the parts of a
 * vector the same number, so that the driver loads their row once. */
vsir_id wide_row_of(struct vsir_builder *b, vsir_id index, uint32_t *column)
{
    const struct row row = row_of(b->program, index, 0);

    *column = ROW_WIDTH;
    if (vsir_is_constant(b->program, index))
    {
        *column = vsir_get(b->program, index)->bits % ROW_WIDTH;
    }
    else if (row.length % ROW_WIDTH == 0)
    {
        *column = row.column % ROW_WIDTH;
        index = vsir_build_u32_op_constant(b, VSIR_OP_IADD, row.start, row.column - *column);
    }
    return vsir_build_u32_op_constant(b, VSIR_OP_USHR, index, 2);
}

vsir_id wide_row_element(struct vsir_builder *b, vsir_id row, vsir_id index, uint32_t column)
{
    vsir_id computed_column, value;

    if (column < ROW_WIDTH)
        return vsir_build_extract(b, row, column);
    computed_column = vsir_build_u32_op_constant(b, VSIR_OP_AND, index, ROW_WIDTH - 1);
    value = vsir_build_extract(b, row, 0);
    for (uint32_t i = 1; i < ROW_WIDTH; ++i)
    {
        const vsir_id is_chosen = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, computed_column, vsir_u32(b->program, i));

        value = vsir_build_select(b, is_chosen, vsir_build_extract(b, row, i), value);
    }
    return value;
}
