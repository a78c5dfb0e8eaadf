/* Keeps tessellation factors at or below the shader's declared limit, and the target's. A NaN stays, since it culls
 * the patch. */
#include "lower/support.h"

/* The tessellator itself stops here, and DXC declares this when the source has no limit. */
#define HIGHEST_FACTOR 64u

/* As a float's bits, which for positive numbers have the same order. */
static uint32_t factor_limit(const struct vsir_job *job)
{
    const uint32_t declared = job->program->properties.max_tess_factor, wanted = job->target->max_tess_factor;
    uint32_t limit = float_bits(HIGHEST_FACTOR);

    if (declared)
        limit = min_u32(limit, declared);
    if (wanted)
        limit = min_u32(limit, float_bits((float)wanted));
    return limit;
}

static bool prepare(struct vsir_job *job)
{
    return factor_limit(job) < float_bits(HIGHEST_FACTOR);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction store = *vsir_get(job->program, id);
    const struct vsir_element *output = vsir_element_of(job->program, store.literal);
    vsir_id limit, is_above;

    if ((output->sysval != VSIR_SYSVAL_TESS_FACTOR && output->sysval != VSIR_SYSVAL_INSIDE_TESS_FACTOR)
            || output->data_type != VSIR_DATA_FLOAT)
        return;
    limit = vsir_constant(job->program, VSIR_F32, factor_limit(job));
    is_above = vsir_build2(&job->cursor.b, VSIR_OP_FOLT, VSIR_BOOL, limit, store.operands[2]);
    store.operands[2] = vsir_build_select(&job->cursor.b, is_above, limit, store.operands[2]);
}

const struct vsir_pass lower_limit_factors = {.name = "limit-factors",
        .stages = STAGE_BIT(HULL),
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_STORE_IO)};
