/* For games whose passes agree on a result only if no driver contracts it. All float arithmetic becomes precise. */
#include "lower/support.h"

static void make_all_precise(struct vsir_job *job)
{
    if (!target_has_quirk(job->target, QUIRK_ALL_PRECISE))
        return;
    job->program->properties.flags |= VSIR_PROGRAM_NO_REFACTORING;
    vsir_make_precise(job->program);
}

const struct vsir_pass lower_all_precise = {.name = "all-precise", .run = make_all_precise};
