/* For games that use SV_ShadingRate on a device that has no such rates. An output goes nowhere, and a pixel shader
 * reads 0, which is a rate of one pixel. */
#include "lower/support.h"

/* Where it is no built-in, it is a varying that the next stage reads. */
static bool is_rate(const struct vsir_element *element)
{
    return element->sysval == VSIR_SYSVAL_SHADING_RATE && (element->flags & VSIR_ELEMENT_BUILT_IN);
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;

    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        const uint16_t fate = signature == VSIR_SIGNATURE_INPUT ? VSIR_ELEMENT_DROPPED : VSIR_ELEMENT_PRIVATE;

        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
        {
            struct vsir_element *element = &program->signatures[signature].items[i];

            if (is_rate(element))
                element->flags = (element->flags & (uint16_t)~VSIR_ELEMENT_BUILT_IN) | fate;
        }
    }
    return program->stage == VSIR_STAGE_PIXEL;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;

    if (vsir_element_of(program, vsir_get(program, id)->literal)->sysval == VSIR_SYSVAL_SHADING_RATE)
        vsir_replace(program, id, vsir_constant(program, vsir_type_of(program, id), 0));
}

const struct vsir_pass lower_drop_shading_rate = {.name = "drop-shading-rate",
        .quirks = QUIRK_DROP_SHADING_RATE,
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD_IO)};
