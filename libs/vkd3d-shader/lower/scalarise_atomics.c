/* Marks the atomics whose lanes must be served one storage buffer at a time. Mesa 25.0 overlooks NonUniform there, and
 * sends every lane to the first lane's buffer. The back end writes the loop: here its wave operation would keep the
 * release of a lock out of the lock's own loop. */
#include "lower/support.h"

#define PROMISED_WAVE_STAGES (STAGE_BIT(PIXEL) | GROUP_STAGES | RAY_STAGES)

static bool has_waves(const struct vsir_job *job)
{
    const struct target *target = job->target;

    if (!(target->features & TARGET_FEATURE_WAVE_OPS) || target->highest_version < SPIRV_VERSION(3))
        return false;
    return target->has_waves_in_all_stages || (PROMISED_WAVE_STAGES & (1u << job->program->stage));
}

static void mark_atomics(struct vsir_job *job)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_BLOCK_ATOMIC] = true};
    const struct vsir_program *program = job->program;
    struct vsir_id_list atomics;

    if (!program->has_op[VSIR_OP_BLOCK_ATOMIC] || !has_waves(job))
        return;
    atomics = vsir_find_accesses(program, wanted);
    for (uint32_t i = 0; i < atomics.count; ++i)
    {
        struct vsir_instruction *atomic = vsir_get(program, atomics.ids[i]);
        const struct vsir_instruction *handle = vsir_get(program, atomic->operands[0]);

        if ((handle->flags & VSIR_FLAG_NON_UNIFORM) && !vsir_is_constant(program, handle->operands[0]))
            atomic->flags |= VSIR_FLAG_SCALARISED;
    }
}

const struct vsir_pass lower_scalarise_atomics = {.name = "scalarise-atomics", .run = mark_atomics};
