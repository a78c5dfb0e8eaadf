/* For games whose passes agree on a result only if no driver contracts it. All float arithmetic becomes precise. */
#include "lower/support.h"

static void make_all_precise(struct vsir_job *job)
{
    job->program->properties.flags |= VSIR_PROGRAM_NO_REFACTORING;
    vsir_make_precise(job->program);
}

const struct vsir_pass lower_all_precise = {
        .name = "all-precise", .quirks = QUIRK_ALL_PRECISE, .run = make_all_precise};
