#include "lower/same_values.h"

#define MAX_STEPS 32

static bool depends_only_on_operands(const struct vsir_program *program, const struct vsir_instruction *instruction)
{
    switch (instruction->op)
    {
        case VSIR_OP_LOAD_IO:
            return vsir_io_signature(instruction->literal) == VSIR_SIGNATURE_INPUT;
        case VSIR_OP_BUFFER_LOAD:
        case VSIR_OP_IMAGE_LOAD:
            return !vsir_resource_is_uav(vsir_resource_of(program, instruction->operands[0]));
        case VSIR_OP_HANDLE:
        case VSIR_OP_CBUFFER_LOAD:
        case VSIR_OP_EXTRACT:
        case VSIR_OP_CONSTRUCT:
        case VSIR_OP_BITCAST:
        case VSIR_OP_UTOF:
        case VSIR_OP_STOF:
        case VSIR_OP_IADD:
        case VSIR_OP_IMUL:
        case VSIR_OP_SHL:
        case VSIR_OP_FNEG:
        case VSIR_OP_FABS:
        case VSIR_OP_FADD:
        case VSIR_OP_FSUB:
        case VSIR_OP_FMUL:
        case VSIR_OP_FDIV:
        case VSIR_OP_FMA:
            return true;
        default:
            return false;
    }
}

/* The steps bound the recursion. */
static bool are_same(const struct vsir_program *program, vsir_id a, vsir_id b, int *steps_left)
{
    const struct vsir_instruction *first = vsir_get(program, a), *second = vsir_get(program, b);

    if (a == b)
        return true;
    if (first->op != second->op || first->type != second->type || !depends_only_on_operands(program, first))
        return false;
    if (first->literal != second->literal || first->operand_count != second->operand_count || --*steps_left < 0)
        return false;
    for (uint32_t i = 0; i < first->operand_count; ++i)
    {
        if (!are_same(program, first->operands[i], second->operands[i], steps_left))
            return false;
    }
    return true;
}

bool lower_are_same_value(const struct vsir_program *program, vsir_id a, vsir_id b)
{
    int steps_left = MAX_STEPS;

    return are_same(program, a, b, &steps_left);
}
