/* Works out the system values that Vulkan has no built-in for. */
#include "lower/support.h"

#define COMPUTED (VSIR_SYSVAL_BIT(VERTEX_ID) | VSIR_SYSVAL_BIT(INSTANCE_ID) | VSIR_SYSVAL_BIT(SAMPLE_COUNT))

static bool prepare(struct vsir_job *job)
{
    return job->program->used_sysvals & COMPUTED;
}

/* Direct3D counts from the start of the draw. OpenGL has built-ins of its own for these. */
static void count_from_start(struct vsir_job *job, vsir_id id, enum vsir_sysval index, enum vsir_sysval start)
{
    vsir_id operands[2];

    if (job->target->is_opengl || job->program->stage != VSIR_STAGE_VERTEX)
        return;
    operands[0] = lower_load_sysval(job, index);
    operands[1] = lower_load_sysval(job, start);
    vsir_rewrite(job->program, id, VSIR_OP_ISUB, 0, operands, 2);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    switch (vsir_get(job->program, id)->literal)
    {
        case VSIR_SYSVAL_VERTEX_ID:
            count_from_start(job, id, VSIR_SYSVAL_VERTEX_INDEX, VSIR_SYSVAL_START_VERTEX);
            break;
        case VSIR_SYSVAL_INSTANCE_ID:
            count_from_start(job, id, VSIR_SYSVAL_INSTANCE_INDEX, VSIR_SYSVAL_START_INSTANCE);
            break;
        case VSIR_SYSVAL_SAMPLE_COUNT:
            vsir_replace(job->program, id, lower_load_parameter(job, PARAMETER_SAMPLE_COUNT, VSIR_U32, 1));
            break;
        default:
            break;
    }
}

const struct vsir_pass lower_system_values = {
        .name = "system-values", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_LOAD_SYSVAL)};
