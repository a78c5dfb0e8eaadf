/* For games that go wrong at some wave sizes. The shader is told of another size than it runs at: a given one, or at
 * most 32 in a group of 32 threads. This comes before any pass that reads the true size. */
#include "lower/support.h"

#define SMALL_GROUP 32

static bool prepare(struct vsir_job *job)
{
    const uint32_t *size = job->program->properties.group_size;

    if (job->target->claimed_wave_size)
        return true;
    return target_has_quirk(job->target, QUIRK_CLAMP_WAVE_SIZE) && size[0] * size[1] * size[2] == SMALL_GROUP;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    vsir_id lanes;

    if (vsir_get(program, id)->literal != VSIR_SYSVAL_LANE_COUNT)
        return;
    if (job->target->claimed_wave_size)
    {
        vsir_replace(program, id, vsir_u32(program, job->target->claimed_wave_size));
        return;
    }
    lanes = vsir_clone(&job->cursor, id);
    vsir_rewrite(program, id, VSIR_OP_UMIN, 0, WORDS(lanes, vsir_u32(program, SMALL_GROUP)));
}

const struct vsir_pass lower_lane_count = {
        .name = "lane-count", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_LOAD_SYSVAL)};
