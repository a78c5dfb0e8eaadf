/* Two shaders that compute a position alike must get the same one, or a colour pass fails its test against a depth
 * pass. Vulkan promises that only of an Invariant output; otherwise a driver may fuse one sum and not the other. */
#include "lower/support.h"

static void mark_positions(struct vsir_job *job)
{
    if (job->target->position_may_vary)
        return;
    for (uint32_t i = 0; i < job->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        if (lower_output(job, i)->sysval == VSIR_SYSVAL_POSITION)
            lower_output(job, i)->flags |= VSIR_ELEMENT_INVARIANT;
    }
}

const struct vsir_pass lower_invariant_position = {.name = "invariant-position", .run = mark_positions};
