/* Makes a sum again of each "or" that only adds a constant. A driver can fuse a sum with a product, and move its
 * constant into a memory access, which shows it the accesses that are neighbours. */
#include "lower/alignment.h"
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_instruction *instruction = vsir_get(job->program, id);

    if (instruction->type != VSIR_U32 || !adds_low_bits(job->program, instruction))
        return;
    instruction->op = VSIR_OP_IADD;
    job->program->has_op[VSIR_OP_IADD] = true;
}

const struct vsir_pass lower_restore_sums = {.name = "restore-sums", .visit = visit, .ops = VSIR_OPS(VSIR_OP_OR)};
