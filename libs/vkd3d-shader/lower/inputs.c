/* Gives the inputs that Vulkan supplies in another form their meaning in Direct3D: those that are system values rather
 * than varyings, and the texture coordinates of a point sprite. */
#include "dxbc/signature.h"
#include "lower/support.h"

/* Whether Vulkan supplies it by itself, with no array of vertices. */
static bool is_generated(const struct vsir_program *program, const struct vsir_element *input)
{
    const enum vsir_sysval sysval = input->sysval;

    if (sysval == VSIR_SYSVAL_VERTEX_ID || sysval == VSIR_SYSVAL_INSTANCE_ID)
        return program->stage == VSIR_STAGE_VERTEX;
    if (sysval == VSIR_SYSVAL_IS_FRONT_FACE || sysval == VSIR_SYSVAL_SAMPLE_INDEX)
        return program->stage == VSIR_STAGE_PIXEL;
    return vsir_sysval_type(sysval) == VSIR_U32 || vsir_sysval_type(sysval) == VSIR_BOOL;
}

/* Such an input does not vary across the pixel, or cannot be interpolated anew. */
static bool ignores_evaluation(const struct vsir_element *input)
{
    return (input->flags & VSIR_ELEMENT_DROPPED) || input->sysval == VSIR_SYSVAL_POSITION
            || input->interpolation == VSIR_INTERPOLATION_CONSTANT
            || input->interpolation == VSIR_INTERPOLATION_PER_VERTEX;
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    const bool has_sprites =
            program->stage == VSIR_STAGE_PIXEL && lower_immediate_parameter(job, PARAMETER_POINT_SPRITE, 0);
    bool has_work = program->has_op[VSIR_OP_EVAL_CENTROID] || program->has_op[VSIR_OP_EVAL_SAMPLE]
            || program->has_op[VSIR_OP_EVAL_OFFSET];

    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        struct vsir_element *input = &program->signatures[VSIR_SIGNATURE_INPUT].items[i];
        const bool is_float = input->data_type == VSIR_DATA_FLOAT;

        if (!(input->flags & VSIR_ELEMENT_USED))
            continue;
        if (is_generated(program, input) && is_float)
            lower_fail_element(program, input, "has the wrong type for its system value");
        if (is_generated(program, input)
                || (has_sprites && is_float && semantic_names_equal(input->semantic_name, "TEXCOORD")))
            input->flags |= VSIR_ELEMENT_DROPPED;
        has_work |= input->flags & VSIR_ELEMENT_DROPPED;
    }

    /* Vulkan shades each sample only if the shader uses such an input. */
    if (vsir_runs_per_sample(program))
    {
        lower_go_to_entry(job);
        lower_load_sysval(job, VSIR_SYSVAL_SAMPLE_INDEX);
    }
    return has_work;
}

static vsir_id load_generated(struct vsir_job *job, enum vsir_sysval sysval)
{
    const vsir_id value = lower_load_sysval(job, sysval);
    vsir_id if_true;

    if (vsir_sysval_type(sysval) != VSIR_BOOL)
        return value;
    if_true = vsir_u32(job->program, sysval == VSIR_SYSVAL_IS_FRONT_FACE ? UINT32_MAX : 1);
    return vsir_build_select(&job->cursor.b, value, if_true, vsir_u32(job->program, 0));
}

static vsir_id load_point_coordinate(struct vsir_job *job, uint32_t column)
{
    if (column >= 2)
        return vsir_constant(job->program, VSIR_F32, 0);
    return vsir_build_extract(&job->cursor.b, lower_load_sysval(job, VSIR_SYSVAL_POINT_COORDINATE), column);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_instruction load = *vsir_get(program, id);
    const struct vsir_element *input = vsir_element_of(program, load.literal);

    if (vsir_io_signature(load.literal) != VSIR_SIGNATURE_INPUT)
        return;
    if (load.op != VSIR_OP_LOAD_IO)
    {
        if (program->stage != VSIR_STAGE_PIXEL || !ignores_evaluation(input))
            return;
        vsir_rewrite(program, id, VSIR_OP_LOAD_IO, load.literal, load.operands, 1);
    }

    if (!(input->flags & VSIR_ELEMENT_DROPPED))
        return;
    if (input->data_type == VSIR_DATA_FLOAT)
        vsir_replace(program, id, load_point_coordinate(job, vsir_io_column(load.literal)));
    else
        vsir_replace(program, id, load_generated(job, input->sysval));
}

const struct vsir_pass lower_inputs = {.name = "inputs",
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD_IO, VSIR_OP_EVAL_CENTROID, VSIR_OP_EVAL_SAMPLE, VSIR_OP_EVAL_OFFSET)};
