/* For drivers that miscompile a game's loops or branches. The caller's hints take the place of the shader's. */
#include "lower/support.h"

#define BRANCH_HINTS (VSIR_HINT_BRANCH | VSIR_HINT_FLATTEN)
#define LOOP_HINTS (VSIR_HINT_LOOP | VSIR_HINT_UNROLL)

static void force_hints(struct vsir_job *job, uint32_t index)
{
    const struct vsir_function *function = &job->program->functions[index];
    const uint8_t forced = job->target->forced_hints;
    const uint8_t replaced = (forced & BRANCH_HINTS ? BRANCH_HINTS : 0) | (forced & LOOP_HINTS ? LOOP_HINTS : 0);

    /* A hint counts only on a block of its kind, so all may have it. */
    for (uint32_t i = 0; forced && i < function->blocks.count; ++i)
        function->blocks.items[i].hints = (function->blocks.items[i].hints & (uint8_t)~replaced) | forced;
}

const struct vsir_pass lower_force_hints = {.name = "force-hints", .run_function = force_hints, .needs_edges = true};
