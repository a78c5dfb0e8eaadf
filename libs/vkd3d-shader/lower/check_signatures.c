/* Refuses signatures that no pipeline could have, so that later passes need not. It changes nothing. */
#include "lower/support.h"

#define STAGES_WITH_OUTPUTS \
    (STAGE_BIT(VERTEX) | STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY) | STAGE_BIT(MESH) | STAGE_BIT(PIXEL))

static bool signature_applies(const struct vsir_program *program, enum vsir_signature_kind signature)
{
    if (signature == VSIR_SIGNATURE_PATCH)
        return vsir_stage_is(program, STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) | STAGE_BIT(MESH));
    return vsir_stage_is(program, STAGES_WITH_OUTPUTS)
            && (signature == VSIR_SIGNATURE_OUTPUT || program->stage != VSIR_STAGE_MESH);
}

static void check_signature(const struct vsir_program *program, enum vsir_signature_kind signature)
{
    const bool has_streams = signature == VSIR_SIGNATURE_OUTPUT && program->stage == VSIR_STAGE_GEOMETRY;
    const uint32_t stream_count = has_streams ? VSIR_MAX_STREAMS : 1;
    uint8_t taken[VSIR_MAX_STREAMS][VSIR_MAX_REGISTERS];

    memset(taken, 0, stream_count * sizeof(*taken));
    for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[signature].items[i];
        const uint32_t end = element->first_register + element->rows;

        if (!signature_applies(program, signature))
            lower_fail_element(program, element, "is in a signature that the stage does not have");
        if (!element->rows || !element->columns || element->first_component + element->columns > 4
                || element->stream >= stream_count)
            lower_fail_element(program, element, "has an impossible shape or stream");
        if (element->first_register == VSIR_NO_REGISTER)
            continue;
        if (end > VSIR_MAX_REGISTERS)
            lower_fail_element(program, element, "lies beyond the last register");
        for (uint32_t row = element->first_register; row < end; ++row)
        {
            const uint32_t mask = ((1u << element->columns) - 1) << element->first_component;

            if (taken[element->stream][row] & mask)
                lower_fail_element(program, element, "overlaps another");
            taken[element->stream][row] |= (uint8_t)mask;
        }
    }
}

static void check_signatures(struct vsir_job *job)
{
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
        check_signature(job->program, signature);
}

const struct vsir_pass lower_check_signatures = {.name = "check-signatures", .run = check_signatures};
