/* For games that index far beyond a constant buffer that is bound by address, where nothing stops a read from faulting.
 * Rows beyond the most that a constant buffer can have give 0, as they would through a descriptor. */
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const struct vsir_instruction load = *vsir_get(program, id);
    const vsir_id row = load.operands[1], zero = vsir_constant(program, vsir_type_scalar(load.type), 0);
    vsir_id in_range, loaded, words[4];

    if (lower_record(job, vsir_resource_of(program, load.operands[0])->record)->place != BINDING_ADDRESS)
        return;
    if (vsir_is_constant(program, row) && vsir_get(program, row)->bits < MAX_CBUFFER_ROWS)
        return;
    in_range = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, row, vsir_u32(program, MAX_CBUFFER_ROWS));
    load.operands[1] = vsir_build_select(b, in_range, row, vsir_u32(program, 0));
    loaded = vsir_clone(&job->cursor, id);
    for (uint32_t i = 0; i < 4; ++i)
        words[i] = vsir_build_select(b, in_range, vsir_build_extract(b, loaded, i), zero);
    vsir_replace(program, id, vsir_build_vector(b, words, 4));
}

const struct vsir_pass lower_guard_root_cbvs = {.name = "guard-root-cbvs",
        .quirks = QUIRK_GUARD_ROOT_CBVS,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_CBUFFER_LOAD)};
