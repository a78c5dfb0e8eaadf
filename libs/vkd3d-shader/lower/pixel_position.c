/* Gives a pixel's position its meaning in Direct3D.
 *
 * Vulkan gives the reciprocal of w, and ignores the interpolation mode: the position is the sample's in a shader that
 * runs for each sample, and otherwise the pixel's centre. Where Direct3D wants another point, x and y move there, and
 * z and 1/w follow by their derivatives, since both are linear on the screen. That is done once, at the very start,
 * where all of a quad's lanes run. */
#include "lower/support.h"
#include "vsir/d3d.h"

struct position
{
    uint32_t element;
    /* By column: the value at the right point, or 0 if Vulkan's is. */
    vsir_id moved[4];
    /* The instructions from here on are those that move it. */
    vsir_id first_new;
};

static vsir_id load_column(struct vsir_job *job, const struct position *position, uint32_t column)
{
    return lower_load_element(job, VSIR_SIGNATURE_INPUT, position->element, 0, column);
}

static void move_to_centre(struct vsir_job *job, struct position *position, vsir_id steps[2])
{
    const vsir_id half = vsir_float_constant(job->program, VSIR_F32, 0.5);
    struct vsir_builder *b = &job->cursor.b;

    for (uint32_t i = 0; i < 2; ++i)
    {
        const vsir_id at_sample = load_column(job, position, i);
        const vsir_id corner = vsir_build1(b, VSIR_OP_FLOOR, VSIR_F32, at_sample);

        position->moved[i] = vsir_build2(b, VSIR_OP_FADD, VSIR_F32, corner, half);
        steps[i] = vsir_build2(b, VSIR_OP_FSUB, VSIR_F32, position->moved[i], at_sample);
    }
}

/* The centroid is the centre if all samples or none are covered, and otherwise the first that is. */
static void move_to_centroid(struct vsir_job *job, struct position *position, vsir_id steps[2])
{
    const vsir_id count = lower_load_parameter(job, PARAMETER_SAMPLE_COUNT, VSIR_U32, 1);
    const vsir_id coverage = lower_load_sysval(job, VSIR_SYSVAL_COVERAGE);
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id covered = vsir_build1(b, VSIR_OP_BIT_COUNT, VSIR_U32, coverage);
    const vsir_id is_partial = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, covered, count);
    const vsir_id first = vsir_build1(b, VSIR_OP_FIND_LSB, VSIR_U32, coverage);
    /* A sample that does not exist is at the centre. */
    const vsir_id offset = vsir_d3d_sample_position(b, count, vsir_build_select(b, is_partial, first, count));

    for (uint32_t i = 0; i < 2; ++i)
    {
        steps[i] = vsir_build_extract(b, offset, i);
        position->moved[i] = vsir_build2(b, VSIR_OP_FADD, VSIR_F32, load_column(job, position, i), steps[i]);
    }
}

static vsir_id extrapolate(struct vsir_builder *b, vsir_id value, const vsir_id steps[2])
{
    vsir_id sum = value;

    for (uint32_t i = 0; i < 2; ++i)
    {
        const vsir_id slope = vsir_build1(b, i ? VSIR_OP_DDY_FINE : VSIR_OP_DDX_FINE, VSIR_F32, value);

        sum = vsir_build2(b, VSIR_OP_FADD, VSIR_F32, sum, vsir_build2(b, VSIR_OP_FMUL, VSIR_F32, slope, steps[i]));
    }
    return sum;
}

static bool is_position_load(const struct vsir_instruction *instruction, uint32_t element)
{
    return instruction->op == VSIR_OP_LOAD_IO && vsir_io_signature(instruction->literal) == VSIR_SIGNATURE_INPUT
            && vsir_io_element(instruction->literal) == element;
}

static uint32_t find_used_columns(const struct vsir_program *program, uint32_t element)
{
    const struct vsir_id_list accesses = vsir_all_accesses(program);
    uint32_t mask = 0;

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);

        if (is_position_load(access, element))
            mask |= 1u << vsir_io_column(access->literal);
    }
    return mask;
}

static void move(struct vsir_job *job, struct position *position, bool to_centroid)
{
    const uint32_t used = find_used_columns(job->program, position->element);
    struct vsir_block *entry = job->program->functions[VSIR_FUNCTION_MAIN].blocks.items;
    const vsir_id first = entry->first, last = entry->last;
    vsir_id steps[2];

    /* The built-in has four columns, however few the shader declares. */
    job->program->signatures[VSIR_SIGNATURE_INPUT].items[position->element].columns = 4;
    /* The builder appends, so the block's own instructions are set aside meanwhile. */
    entry->first = entry->last = 0;
    lower_go_to_entry(job);
    if (to_centroid)
        move_to_centroid(job, position, steps);
    else
        move_to_centre(job, position, steps);
    for (uint32_t column = 2; column < 4; ++column)
    {
        if (used >> column & 1)
            position->moved[column] = extrapolate(&job->cursor.b, load_column(job, position, column), steps);
    }
    vsir_get(job->program, entry->last)->next = first;
    if (last)
        entry->last = last;
}

static bool may_be_multisampled(const struct vsir_job *job)
{
    const struct target_parameter *count = &job->target->parameters[PARAMETER_SAMPLE_COUNT];

    return count->kind != PARAMETER_IMMEDIATE || count->words[0] > 1;
}

static void plan_position(struct vsir_job *job, struct position *position, const struct vsir_element *input)
{
    const bool is_centroid = input->interpolation == VSIR_INTERPOLATION_CENTROID
            || input->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID;

    /* Run for each sample, a shader cannot see the others' coverage. Its own sample is covered, and so serves. */
    if (vsir_runs_per_sample(job->program))
    {
        if (!is_centroid && !vsir_interpolates_at_sample(input))
            move(job, position, false);
    }
    else if (is_centroid && may_be_multisampled(job))
    {
        move(job, position, true);
    }
}

static bool prepare(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;

    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        const struct vsir_element *input = &program->signatures[VSIR_SIGNATURE_INPUT].items[i];
        struct position *position;

        if (input->sysval != VSIR_SYSVAL_POSITION || !(input->flags & VSIR_ELEMENT_USED)
                || input->data_type != VSIR_DATA_FLOAT)
            continue;
        job->state = position = ARENA_NEW(program->arena, struct position, 1);
        position->element = i;
        position->first_new = program->instructions.count;
        plan_position(job, position, input);
        return true;
    }
    return false;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct position *position = job->state;
    struct vsir_program *program = job->program;
    const uint32_t column = vsir_io_column(vsir_get(program, id)->literal);
    vsir_id value = position->moved[column];

    if (id >= position->first_new || !is_position_load(vsir_get(program, id), position->element))
        return;
    if (column == 3)
    {
        value = value ? value : vsir_clone(&job->cursor, id);
        vsir_rewrite(program, id, VSIR_OP_FDIV, 0, WORDS(vsir_float_constant(program, VSIR_F32, 1.0), value));
    }
    else if (value)
    {
        vsir_replace(program, id, value);
    }
}

const struct vsir_pass lower_pixel_position = {.name = "pixel-position",
        .stages = STAGE_BIT(PIXEL),
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD_IO)};
