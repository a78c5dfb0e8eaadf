/* Finding, adding, loading and storing signature elements. */
#include "dxbc/signature.h"
#include "lower/support.h"

uint32_t lower_find_output(const struct vsir_program *program, enum vsir_sysval sysval)
{
    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[VSIR_SIGNATURE_OUTPUT].items[i];

        if (element->sysval == sysval && !element->stream && (sysval != VSIR_SYSVAL_TARGET || !element->first_register))
            return i;
    }
    return NO_ELEMENT;
}

uint32_t lower_find_floats(
        const struct vsir_program *program, enum vsir_signature_kind signature, const char *name, uint32_t index)
{
    for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[signature].items[i];

        if (element->semantic_index == index && element->data_type == VSIR_DATA_FLOAT
                && !(element->flags & VSIR_ELEMENT_DROPPED) && semantic_names_equal(element->semantic_name, name))
            return i;
    }
    return NO_ELEMENT;
}

uint32_t lower_add_element(
        struct vsir_program *program, enum vsir_signature_kind signature, const struct vsir_element *element)
{
    const struct vsir_element copy = *element;

    *VECTOR_PUSH(program->arena, &program->signatures[signature]) = copy;
    return program->signatures[signature].count - 1;
}

void lower_fail_element(const struct vsir_program *program, const struct vsir_element *element, const char *fault)
{
    fail_invalid(program->context, TARGET_ERROR_BAD_SIGNATURE, "Signature element %s%" PRIu32 " of this %s shader %s.",
            element->semantic_name, element->semantic_index, vsir_stage_name(program->stage), fault);
}

vsir_id lower_load_element(
        struct vsir_job *job, enum vsir_signature_kind signature, uint32_t element, uint32_t row, uint32_t column)
{
    struct vsir_element *loaded = &job->program->signatures[signature].items[element];

    loaded->flags |= VSIR_ELEMENT_USED;
    return vsir_build(&job->cursor.b, VSIR_OP_LOAD_IO, vsir_data_scalar(loaded->data_type),
            vsir_io_literal(signature, element, column), WORDS(vsir_u32(job->program, row)));
}

void lower_store_output(struct vsir_job *job, uint32_t element, uint32_t row, uint32_t column, vsir_id value)
{
    vsir_build(&job->cursor.b, VSIR_OP_STORE_IO, VSIR_VOID, vsir_io_literal(VSIR_SIGNATURE_OUTPUT, element, column),
            WORDS(vsir_u32(job->program, row), 0, value));
}

vsir_id lower_load_sysval(struct vsir_job *job, enum vsir_sysval sysval)
{
    job->program->used_sysvals |= 1ull << sysval;
    return vsir_build(&job->cursor.b, VSIR_OP_LOAD_SYSVAL, vsir_sysval_type(sysval), sysval, NULL, 0);
}

void lower_go_to_entry(struct vsir_job *job)
{
    job->cursor = (struct vsir_cursor){.b = {job->program, &job->program->functions[VSIR_FUNCTION_MAIN], 0}};
}

void lower_go_to_epilogue(struct vsir_job *job)
{
    struct vsir_program *program = job->program;

    ASSERT(program->stage != VSIR_STAGE_HULL);
    job->cursor = (struct vsir_cursor){.b = {program, &program->functions[VSIR_FUNCTION_EPILOGUE], 0}};
    if (program->function_count <= VSIR_FUNCTION_EPILOGUE)
    {
        program->function_count = VSIR_FUNCTION_EPILOGUE + 1;
        vsir_add_block(program, job->cursor.b.function);
        vsir_end_with_return(&job->cursor.b);
    }
    ASSERT(job->cursor.b.function->blocks.count == 1);
}
