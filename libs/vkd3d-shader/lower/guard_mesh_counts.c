/* For mesh shaders that ask for more vertices or primitives than they declare. Such a group draws nothing. */
#include "lower/support.h"

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    struct vsir_builder *b = &job->cursor.b;
    const uint32_t limits[2] = {program->properties.output_vertices, program->properties.output_primitives};
    vsir_id *counts = vsir_get(program, id)->operands;
    vsir_id fits[2], both_fit;

    for (uint32_t i = 0; i < 2; ++i)
        fits[i] = vsir_build2(b, VSIR_OP_ULE, VSIR_BOOL, counts[i], vsir_u32(program, limits[i]));
    both_fit = vsir_build2(b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, fits[0], fits[1]);
    for (uint32_t i = 0; i < 2; ++i)
        counts[i] = vsir_build_select(b, both_fit, counts[i], vsir_u32(program, 0));
}

const struct vsir_pass lower_guard_mesh_counts = {.name = "guard-mesh-counts",
        .quirks = QUIRK_GUARD_MESH_COUNTS,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_SET_MESH_COUNTS)};
