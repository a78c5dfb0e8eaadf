/* Writes the size of a point, which Vulkan has no default for: what a Direct3D 9 shader writes, or else what the
 * caller's parameters say, or else 1. */
#include "lower/support.h"

static bool may_draw_points(const struct vsir_job *job)
{
    const struct vsir_program *program = job->program;

    if (job->target->has_default_point_size)
        return false;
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

static vsir_id clamp_size(struct vsir_job *job, vsir_id size)
{
    size = limit(job, size, PARAMETER_POINT_SIZE_MIN, VSIR_OP_FMAX);
    return limit(job, size, PARAMETER_POINT_SIZE_MAX, VSIR_OP_FMIN);
}

static uint32_t find_own_size(const struct vsir_job *job)
{
    const uint32_t found = lower_find_floats(job->program, VSIR_SIGNATURE_OUTPUT, "PSIZE", 0);

    if (found == NO_ELEMENT || !(job->program->properties.flags & VSIR_PROGRAM_DIRECT3D_9))
        return NO_ELEMENT;
    return lower_output(job, found)->sysval == VSIR_SYSVAL_POINT_SIZE ? NO_ELEMENT : found;
}

static void write_size(struct vsir_job *job)
{
    const uint32_t own = find_own_size(job);
    vsir_id size = vsir_float_constant(job->program, VSIR_F32, 1.0);

    if (own != NO_ELEMENT)
    {
        lower_go_to_epilogue(job);
        size = clamp_size(job, lower_load_element(job, VSIR_SIGNATURE_OUTPUT, own, 0, 0));
    }
    else if (lower_has_parameter(job, PARAMETER_POINT_SIZE))
    {
        size = clamp_size(job, lower_load_parameter(job, PARAMETER_POINT_SIZE, VSIR_F32, float_bits(1.0f)));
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
