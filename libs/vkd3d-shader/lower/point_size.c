/* Writes the size of a point, which Vulkan has no default for: 1 as in Direct3D, or what the caller's parameters say.
 */
#include "lower/support.h"

static bool may_draw_points(const struct vsir_job *job)
{
    const struct vsir_program *program = job->program;

    if (program->stage == VSIR_STAGE_VERTEX)
        return true;
    if (!(job->target->features & TARGET_FEATURE_LATE_POINT_SIZE))
        return false;
    return program->stage == VSIR_STAGE_DOMAIN
            || (program->stage == VSIR_STAGE_GEOMETRY && program->properties.output_primitive == VSIR_PRIMITIVE_POINT);
}

static vsir_id limit(struct vsir_job *job, vsir_id size, enum target_parameter_name name, enum vsir_opcode op)
{
    if (!lower_has_parameter(job, name))
        return size;
    return vsir_build2(&job->cursor.b, op, VSIR_F32, size, lower_load_parameter(job, name, VSIR_F32, float_bits(1.0f)));
}

static void write_size(struct vsir_job *job)
{
    vsir_id size = vsir_float_constant(job->program, VSIR_F32, 1.0);

    if (lower_has_parameter(job, PARAMETER_POINT_SIZE))
    {
        size = lower_load_parameter(job, PARAMETER_POINT_SIZE, VSIR_F32, float_bits(1.0f));
        size = limit(job, size, PARAMETER_POINT_SIZE_MIN, VSIR_OP_FMAX);
        size = limit(job, size, PARAMETER_POINT_SIZE_MAX, VSIR_OP_FMIN);
    }
    lower_store_output(job, lower_find_output(job->program, VSIR_SYSVAL_POINT_SIZE), 0, 0, size);
}

static bool prepare(struct vsir_job *job)
{
    static const struct vsir_element size = {.semantic_name = "PSIZE",
            .sysval = VSIR_SYSVAL_POINT_SIZE,
            .first_register = VSIR_NO_REGISTER,
            .rows = 1,
            .columns = 1};

    if (!may_draw_points(job))
        return false;
    lower_add_element(job->program, VSIR_SIGNATURE_OUTPUT, &size);
    if (job->program->stage == VSIR_STAGE_GEOMETRY)
        return true;
    lower_go_to_entry(job);
    write_size(job);
    return false;
}

/* Emitting a vertex leaves the outputs undefined. */
static void visit(struct vsir_job *job, vsir_id id)
{
    (void)id;
    write_size(job);
}

const struct vsir_pass lower_point_size = {
        .name = "point-size", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_EMIT_VERTEX)};
