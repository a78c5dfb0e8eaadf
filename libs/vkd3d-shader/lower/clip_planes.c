/* Direct3D 9's user clip planes: a vertex shader ends by writing its position's distance from each that is on. */
#include "lower/support.h"

#define MAX_CLIP_PLANES 8

static void add_clip_planes(struct vsir_job *job)
{
    struct vsir_element distances = {.semantic_name = "SV_ClipDistance",
            .sysval = VSIR_SYSVAL_CLIP_DISTANCE,
            .first_register = VSIR_NO_REGISTER,
            .columns = 1};
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    uint32_t mask, source, output;
    vsir_id components[4], position;

    mask = lower_immediate_parameter(job, PARAMETER_CLIP_PLANE_MASK, 0) & ((1u << MAX_CLIP_PLANES) - 1);
    if (!mask)
        return;
    source = lower_find_output(program, VSIR_SYSVAL_POSITION);
    if (source == NO_ELEMENT || lower_find_output(program, VSIR_SYSVAL_CLIP_DISTANCE) != NO_ELEMENT
            || lower_output(job, source)->data_type != VSIR_DATA_FLOAT)
        fail_argument(program->context, TARGET_ERROR_BAD_PARAMETER,
                "Clip planes need a shader that writes a position and no clip distances.");

    distances.rows = (uint8_t)__builtin_popcount(mask);
    output = lower_add_element(program, VSIR_SIGNATURE_OUTPUT, &distances);
    lower_go_to_epilogue(job);
    for (uint32_t i = 0; i < 4; ++i)
        components[i] = i < lower_output(job, source)->columns
                ? lower_load_element(job, VSIR_SIGNATURE_OUTPUT, source, 0, i)
                : vsir_constant(program, VSIR_F32, 0);
    position = vsir_build_vector(b, components, 4);
    for (uint32_t row = 0; mask; mask &= mask - 1, ++row)
    {
        const vsir_id plane = lower_load_parameter(job, PARAMETER_CLIP_PLANE_0 + __builtin_ctz(mask), F32X4, 0);

        lower_store_output(job, output, row, 0, vsir_build2(b, VSIR_OP_DOT, VSIR_F32, position, plane));
    }
}

const struct vsir_pass lower_clip_planes = {.name = "clip-planes", .stages = STAGE_BIT(VERTEX), .run = add_clip_planes};
