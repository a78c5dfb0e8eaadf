/* Values that the caller supplies: as immediates, specialisation constants or fields of a uniform buffer. */
#include "lower/support.h"

static const char *name_of(enum target_parameter_name name)
{
    static const char *const names[PARAMETER_COUNT] = {
            [PARAMETER_SAMPLE_COUNT] = "the sample count",
            [PARAMETER_ALPHA_TEST] = "the alpha test",
            [PARAMETER_ALPHA_REFERENCE] = "the alpha reference",
            [PARAMETER_CLIP_PLANE_MASK] = "the mask of clip planes",
            [PARAMETER_POINT_SIZE] = "the point size",
            [PARAMETER_POINT_SIZE_MIN] = "the least point size",
            [PARAMETER_POINT_SIZE_MAX] = "the greatest point size",
            [PARAMETER_POINT_SPRITE] = "point sprites",
            [PARAMETER_FOG_MODE] = "the fog mode",
            [PARAMETER_FOG_COLOUR] = "the fog's colour",
            [PARAMETER_FOG_END] = "the fog's end",
            [PARAMETER_FOG_SCALE] = "the fog's scale",
            [PARAMETER_FOG_SOURCE] = "the fog's source",
    };

    if (name >= PARAMETER_BUMP_MATRIX_0)
        return name < PARAMETER_BUMP_SCALE_0 ? "a bump matrix" : "a bump map's luminance";
    return names[name] ? names[name] : "a clip plane";
}

static void check_parameter(const struct vsir_job *job, enum target_parameter_name name, vsir_type type)
{
    const struct target_parameter *parameter = &job->target->parameters[name];

    if (parameter->type != type)
        fail_argument(job->program->context, TARGET_ERROR_BAD_PARAMETER,
                "The parameter for %s has the wrong data type; it must be %s.", name_of(name),
                type == VSIR_U32 ? "an integer" : (type == VSIR_F32 ? "a float" : "four floats"));
    if (parameter->kind == PARAMETER_MALFORMED)
        fail_argument(job->program->context, TARGET_ERROR_BAD_PARAMETER,
                "The parameter for %s has an unknown type, or a buffer offset that is not a multiple of its size.",
                name_of(name));
}

uint32_t lower_immediate_parameter(const struct vsir_job *job, enum target_parameter_name name, uint32_t fallback)
{
    const struct target_parameter *parameter = &job->target->parameters[name];

    if (parameter->kind == PARAMETER_ABSENT)
        return fallback;
    if (parameter->kind != PARAMETER_IMMEDIATE)
        fail_unsupported(job->program->context, TARGET_ERROR_BAD_PARAMETER,
                "The parameter for %s must be an immediate constant.", name_of(name));
    check_parameter(job, name, VSIR_U32);
    return parameter->words[0];
}

/* The table has, plus one, how many ids came before each parameter's, and under PARAMETER_COUNT how many are taken. */
static uint32_t id_for_absent(struct vsir_job *job, enum target_parameter_name name, uint32_t count)
{
    uint32_t before = hash_table_get(&job->made, MADE_SPECIALISATION_ID, name);

    if (!before)
    {
        before = max_u32(hash_table_get(&job->made, MADE_SPECIALISATION_ID, PARAMETER_COUNT), 1);
        *hash_table_slot(job->program->arena, &job->made, MADE_SPECIALISATION_ID, name) = before;
        *hash_table_slot(job->program->arena, &job->made, MADE_SPECIALISATION_ID, PARAMETER_COUNT) = before + count;
    }
    return job->target->free_specialisation_id + before - 1;
}

vsir_id lower_load_parameter(struct vsir_job *job, enum target_parameter_name name, vsir_type type, uint32_t fallback)
{
    const struct target_parameter *parameter = &job->target->parameters[name];
    const uint32_t count = vsir_type_components(type);
    const vsir_type scalar = vsir_type_scalar(type);
    struct vsir_builder *b = &job->cursor.b;
    uint32_t first = parameter->words[0];
    vsir_id components[4] = {0};

    if (parameter->kind == PARAMETER_ABSENT)
        first = id_for_absent(job, name, count);
    else
        check_parameter(job, name, type);
    for (uint32_t i = 0; i < count; ++i)
    {
        if (parameter->kind == PARAMETER_IMMEDIATE)
            components[i] = vsir_constant(job->program, scalar, parameter->words[i]);
        else if (parameter->kind == PARAMETER_IN_BUFFER)
            components[i] = vsir_build_bitcast(b, scalar, lower_load_word(job, first, i, 0));
        else
            components[i] = vsir_build(
                    b, VSIR_OP_SPEC_CONSTANT, scalar, first + i, WORDS(vsir_constant(job->program, scalar, fallback)));
    }
    return vsir_build_vector(b, components, count);
}

static bool prepare(struct vsir_job *job)
{
    return job->program->properties.flags & VSIR_PROGRAM_DIRECT3D_9;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const enum target_parameter_name name = vsir_get(job->program, id)->literal;
    const vsir_type type = vsir_type_of(job->program, id);
    const vsir_id zero = vsir_constant(job->program, vsir_type_scalar(type), 0);

    if (name < PARAMETER_COUNT && lower_has_parameter(job, name))
        vsir_replace(job->program, id, lower_load_parameter(job, name, type, 0));
    else
        vsir_replace(job->program, id,
                vsir_build_vector(
                        &job->cursor.b, (const vsir_id[]){zero, zero, zero, zero}, vsir_type_components(type)));
}

const struct vsir_pass lower_parameters = {
        .name = "parameters", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_LOAD_PARAMETER)};
