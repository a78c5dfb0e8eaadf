/* For games that write SV_ShadingRate on a device that has no rate for each primitive. The output goes nowhere. */
#include "lower/support.h"

static void drop_shading_rate(struct vsir_job *job)
{
    struct vsir_program *program = job->program;

    if (!target_has_quirk(job->target, QUIRK_DROP_SHADING_RATE))
        return;
    for (uint32_t signature = VSIR_SIGNATURE_OUTPUT; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
        {
            struct vsir_element *element = &program->signatures[signature].items[i];

            /* Where it is no built-in, it is a varying that the next stage reads. */
            if (element->sysval == VSIR_SYSVAL_SHADING_RATE && (element->flags & VSIR_ELEMENT_BUILT_IN))
                element->flags = (element->flags & (uint16_t)~VSIR_ELEMENT_BUILT_IN) | VSIR_ELEMENT_PRIVATE;
        }
    }
}

const struct vsir_pass lower_drop_shading_rate = {.name = "drop-shading-rate", .run = drop_shading_rate};
