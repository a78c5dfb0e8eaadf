/* Marks every handle with a computed index as non-uniform, whatever can be proved of it. */
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_instruction *handle = vsir_get(job->program, id);

    if (!vsir_is_constant(job->program, handle->operands[0]))
        handle->flags |= VSIR_FLAG_NON_UNIFORM;
}

const struct vsir_pass lower_all_non_uniform = {
        .name = "all-non-uniform", .quirks = QUIRK_ALL_NON_UNIFORM, .visit = visit, .ops = VSIR_OPS(VSIR_OP_HANDLE)};
