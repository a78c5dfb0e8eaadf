/* Reads the constant buffers that are not descriptors: those that are words of a block, and those at an address. */
#include "lower/support.h"

static bool prepare(struct vsir_job *job)
{
    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &job->program->resources.items[i];

        if (resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER && resource->record
                && lower_record(job, resource->record)->place != BINDING_DESCRIPTOR)
            return true;
    }
    return false;
}

/* Such words have no robust access, and the last row may be short. A constant index beyond them gives 0, and a computed
 * one the last row that has the component. */
static vsir_id load_word(struct vsir_job *job, const struct binding *binding, vsir_id row, uint32_t column)
{
    struct vsir_program *program = job->program;
    uint32_t last_row;

    if (column >= binding->word_count)
        return vsir_u32(program, 0);
    last_row = (binding->word_count - 1 - column) / 4;
    if (vsir_is_constant(program, row))
    {
        const uint32_t number = (uint32_t)vsir_get(program, row)->bits;

        return number > last_row ? vsir_u32(program, 0)
                                 : lower_load_word(job, binding->block, binding->word + number * 4 + column, 0);
    }
    row = last_row ? vsir_build2(&job->cursor.b, VSIR_OP_UMIN, VSIR_U32, row, vsir_u32(program, last_row)) : 0;
    return lower_load_word(job, binding->block, binding->word + column, row);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction load = *vsir_get(program, id);
    const struct binding *binding = lower_record(job, vsir_resource_of(program, load.operands[0])->record);
    vsir_id words[4], row;

    if (binding->place == BINDING_ADDRESS)
        vsir_rewrite(program, id, VSIR_OP_ADDRESS_LOAD, vsir_type_bytes(load.type) | VSIR_ADDRESS_READ_ONLY,
                WORDS(vsir_get(program, load.operands[0])->operands[0], load.operands[1]));
    if (binding->place != BINDING_WORDS)
        return;
    for (uint32_t i = 0; i < 4; ++i)
        words[i] = load_word(job, binding, load.operands[1], i);
    row = vsir_build_vector(&job->cursor.b, words, 4);
    vsir_rewrite(program, id, load.type == U32X4 ? VSIR_OP_COPY : VSIR_OP_BITCAST, 0, WORDS(row));
}

const struct vsir_pass lower_constant_buffers = {
        .name = "constant-buffers", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_CBUFFER_LOAD)};
