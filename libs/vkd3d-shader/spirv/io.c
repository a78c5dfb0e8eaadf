/* Loads and stores of signature elements. */
#include "spirv/io.h"

static ALWAYS_INLINE const struct spirv_port *port_of(
        struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const enum vsir_signature_kind signature = vsir_io_signature(instruction->literal);
    const uint32_t element = vsir_io_element(instruction->literal);
    const struct spirv_port *port = &w->io->ports[signature][element];

    return LIKELY(port->variable) ? port : spirv_port(w, signature, element);
}

/* A constant index beyond an array is not valid SPIR-V. */
static uint32_t row_index(struct spirv_writer *w, const struct vsir_element *element, vsir_id row)
{
    if (vsir_is_constant(w->program, row) && vsir_get(w->program, row)->bits >= element->rows)
        return spirv_u32(&w->m, element->rows - 1u);
    return spirv_value(w, row);
}

static uint32_t component_pointer(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_element *element = vsir_element_of(w->program, instruction->literal);
    const struct spirv_port *port = port_of(w, instruction);
    const vsir_id vertex = vsir_operand(instruction, 1);
    uint32_t operands[4] = {port->variable}, count = 1;

    if (element->vertices)
        operands[count++] = vertex ? spirv_value(w, vertex) : spirv_u32(&w->m, 0);
    if (spirv_has_rows(element))
        operands[count++] = row_index(w, element, instruction->operands[0]);
    if (element->columns > 1)
        operands[count++] = spirv_u32(&w->m, vsir_io_column(instruction->literal));
    return spirv_access(&w->m, port->storage, port->scalar_type, operands, count);
}

uint32_t spirv_emit_load_io(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_element *element = vsir_element_of(w->program, instruction->literal);
    const uint32_t pointer = component_pointer(w, instruction);
    struct spirv_module *m = &w->m;
    const uint32_t value = spirv_typed_op(m, SpvOpLoad, port_of(w, instruction)->scalar_type, WORDS(pointer));
    uint32_t one;

    if (element->data_type == VSIR_DATA_INT)
        return spirv_op(m, SpvOpBitcast, VSIR_U32, WORDS(value));
    if (!spirv_is_bool(element))
        return value;
    one = spirv_u32(m, 1);
    return spirv_op(m, SpvOpSelect, VSIR_U32, WORDS(value, one, spirv_u32(m, 0)));
}

uint32_t spirv_emit_store_io(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    const struct vsir_element *element = vsir_element_of(w->program, instruction->literal);
    uint32_t value = spirv_value(w, instruction->operands[2]);
    struct spirv_module *m = &w->m;

    if (!vsir_signature_is_output(w->program, vsir_io_signature(instruction->literal)))
        fail_invalid(
                m->context, TARGET_ERROR_BAD_SIGNATURE, "The shader writes to its input %s.", element->semantic_name);
    if (spirv_is_bool(element))
        value = spirv_op(m, SpvOpINotEqual, VSIR_BOOL, WORDS(value, spirv_u32(m, 0)));
    else if (element->data_type == VSIR_DATA_INT)
        value = spirv_typed_op(m, SpvOpBitcast, port_of(w, instruction)->scalar_type, WORDS(value));
    spirv_statement(m, SpvOpStore, WORDS(component_pointer(w, instruction), value));
    return 0;
}

uint32_t spirv_emit_evaluate(struct spirv_writer *w, const struct vsir_instruction *instruction)
{
    struct spirv_module *m = &w->m;
    uint32_t pointer;

    spirv_need_stage(w, STAGE_BIT(PIXEL), "attribute evaluation");
    spirv_need_capability(m, SpvCapabilityInterpolationFunction);
    pointer = component_pointer(w, instruction);
    if (instruction->op == VSIR_OP_EVAL_CENTROID)
        return spirv_glsl_op(m, GLSLstd450InterpolateAtCentroid, VSIR_F32, WORDS(pointer));
    return spirv_glsl_op(m,
            instruction->op == VSIR_OP_EVAL_SAMPLE ? GLSLstd450InterpolateAtSample : GLSLstd450InterpolateAtOffset,
            VSIR_F32, WORDS(pointer, spirv_value(w, instruction->operands[2])));
}
