/* Points each access at the combined image and sampler that the layout has for it, if there is one. That handle then
 * stands for the sampler too.
 *
 * Earlier passes ask for the size or the levels of images that the shader only samples. The caller has then bound no
 * image by itself, so any of its pairs serves. */
#include "lower/support.h"

#define COMBINED_WITH_ANY (COMBINED_WITH_NONE - 1)

static bool prepare(struct vsir_job *job)
{
    struct hash_table *records;

    if (!job->layout->combined_samplers.count)
        return false;
    job->state = records = ARENA_NEW(job->program->arena, struct hash_table, 1);
    for (uint32_t i = 0; i < job->layout->combined_samplers.count; ++i)
    {
        const struct combined_sampler *pair = &job->layout->combined_samplers.items[i];

        *hash_table_slot(job->program->arena, records, pair->image, pair->sampler) = pair->record;
        *hash_table_slot(job->program->arena, records, pair->image, COMBINED_WITH_ANY) = pair->record;
    }
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_program *program = job->program;
    const struct vsir_instruction access = *vsir_get(program, id);
    const vsir_id sampler = vsir_sampler_of(&access);
    const uint32_t image = vsir_get(program, access.operands[0])->literal;
    struct vsir_resource view = program->resources.items[image];
    const bool is_bound_alone = view.record;

    view.record = hash_table_get(job->state, image, sampler ? vsir_get(program, sampler)->literal : COMBINED_WITH_NONE);
    if (!view.record && !sampler && !is_bound_alone)
        view.record = hash_table_get(job->state, image, COMBINED_WITH_ANY);
    if (!view.record)
        return;
    access.operands[0] = lower_view_handle(job, access.operands[0], MADE_COMBINED_VIEW, view.record, &view);
    if (sampler)
        access.operands[VSIR_IMAGE_SAMPLER] = access.operands[0];
}

const struct vsir_pass lower_combine_samplers = {.name = "combine-samplers",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_SAMPLE, VSIR_OP_GATHER, VSIR_OP_QUERY_LOD, VSIR_OP_IMAGE_LOAD, VSIR_OP_IMAGE_SIZE,
                VSIR_OP_IMAGE_LEVELS, VSIR_OP_IMAGE_SAMPLES, VSIR_OP_BUFFER_LOAD, VSIR_OP_BUFFER_SIZE)};
