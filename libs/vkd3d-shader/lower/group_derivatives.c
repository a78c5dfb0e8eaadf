/* Derivatives and quads in a group of threads, where the device cannot form them as Direct3D does.
 *
 * A group of even width and height has square quads; in any other, a quad is four threads in a row. If the device has
 * only rows, threads are renumbered so that each row of four stands for a square. If it has neither, or the group does
 * not divide by four, derivatives are differences within the wave's quads, and 0 in a quad that is incomplete.
 * Nothing then ties lanes to threads, and Intel's driver goes down the columns. So the device gets a single row. */
#include "lower/gradients.h"

enum quad_direction
{
    QUAD_ACROSS,
    QUAD_DOWN,
};

struct plan
{
    bool renumbers, emulates;
};

static uint32_t count_threads(const struct vsir_program *program)
{
    const uint32_t *size = program->properties.group_size;

    return size[0] * size[1] * size[2];
}

static bool has_square_quads(const struct vsir_program *program)
{
    return program->properties.group_size[0] % 2 == 0 && program->properties.group_size[1] % 2 == 0;
}

static bool has_derivative_groups(const struct vsir_job *job)
{
    return target_allows(job->target, TARGET_COMPUTE_DERIVATIVES)
            || (target_allows(job->target, TARGET_NV_COMPUTE_DERIVATIVES) && job->program->stage == VSIR_STAGE_COMPUTE);
}

static bool takes_derivatives(const struct vsir_program *program)
{
    static const bool wanted[VSIR_OP_COUNT] = {[VSIR_OP_DDX_COARSE] = true,
            [VSIR_OP_DDY_COARSE] = true,
            [VSIR_OP_DDX_FINE] = true,
            [VSIR_OP_DDY_FINE] = true,
            [VSIR_OP_QUERY_LOD] = true,
            [VSIR_OP_SAMPLE] = true};
    const bool *has_op = program->has_op;
    const bool has_derivatives = has_op[VSIR_OP_DDX_COARSE] || has_op[VSIR_OP_DDY_COARSE] || has_op[VSIR_OP_DDX_FINE]
            || has_op[VSIR_OP_DDY_FINE];
    const struct vsir_id_list found =
            has_derivatives ? vsir_find_ops(program, wanted) : vsir_find_accesses(program, wanted);

    for (uint32_t i = 0; i < found.count; ++i)
    {
        if (vsir_is_convergent(vsir_get(program, found.ids[i])))
            return true;
    }
    return false;
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    struct vsir_properties *properties = &program->properties;
    const bool has_rows = count_threads(program) != properties->group_size[0];
    struct plan plan;

    if (!count_threads(program))
        return false;
    plan.emulates = !has_derivative_groups(job) || count_threads(program) % 4;
    plan.renumbers = plan.emulates ? has_rows : has_square_quads(program) && job->target->only_linear_derivatives;
    if (!plan.emulates && !plan.renumbers)
        return false;
    if (!(properties->flags & VSIR_PROGRAM_NUMBERED_QUADS) && !takes_derivatives(program))
        return false;
    /* There is then nothing to emulate them with, and the back end names the extension that is missing. */
    if (count_threads(program) % 4 == 0 && plan.emulates && !(job->target->features & TARGET_FEATURE_WAVE_OPS))
        return false;

    if (plan.emulates)
        properties->flags &= ~(uint32_t)VSIR_PROGRAM_NUMBERED_QUADS;
    if (plan.renumbers)
        properties->flags |= plan.emulates ? VSIR_PROGRAM_FLAT_GROUP : VSIR_PROGRAM_LINEAR_QUADS;
    job->state = ARENA_NEW(program->arena, struct plan, 1);
    *(struct plan *)job->state = plan;
    return true;
}

static vsir_id with_constant(struct vsir_job *job, enum vsir_opcode op, vsir_id x, uint32_t y)
{
    return vsir_build2(&job->cursor.b, op, VSIR_U32, x, vsir_u32(job->program, y));
}

/* Twice the quad's place, plus the thread's within the quad. */
static vsir_id place_on_axis(struct vsir_job *job, vsir_id quad, vsir_id index, enum quad_direction direction)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id place = with_constant(job, VSIR_OP_UREM, quad, job->program->properties.group_size[direction] / 2);
    const vsir_id bit =
            with_constant(job, VSIR_OP_AND, vsir_build_u32_op_constant(b, VSIR_OP_USHR, index, direction), 1);

    return vsir_build_u32_op(b, VSIR_OP_OR, with_constant(job, VSIR_OP_SHL, place, 1), bit);
}

static void find_place_in_group(struct vsir_job *job, vsir_id place[3])
{
    const uint32_t *size = job->program->properties.group_size;
    const vsir_id index = lower_load_sysval(job, VSIR_SYSVAL_GROUP_INDEX);

    if (has_square_quads(job->program))
    {
        const vsir_id quad = with_constant(job, VSIR_OP_USHR, index, 2);

        place[0] = place_on_axis(job, quad, index, QUAD_ACROSS);
        place[1] = place_on_axis(job, with_constant(job, VSIR_OP_UDIV, quad, size[0] / 2), index, QUAD_DOWN);
    }
    else
    {
        place[0] = with_constant(job, VSIR_OP_UREM, index, size[0]);
        place[1] = with_constant(job, VSIR_OP_UREM, with_constant(job, VSIR_OP_UDIV, index, size[0]), size[1]);
    }
    place[2] = with_constant(job, VSIR_OP_UDIV, index, size[0] * size[1]);
}

static void renumber(struct vsir_job *job, vsir_id id, enum vsir_sysval sysval)
{
    const uint32_t *size = job->program->properties.group_size;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id place[3], group;

    find_place_in_group(job, place);
    if (sysval == VSIR_SYSVAL_GROUP_INDEX)
    {
        vsir_id row = with_constant(job, VSIR_OP_IMUL, place[2], size[1]);

        row = vsir_build_u32_op(b, VSIR_OP_IADD, row, place[1]);
        vsir_rewrite(
                job->program, id, VSIR_OP_IADD, 0, WORDS(with_constant(job, VSIR_OP_IMUL, row, size[0]), place[0]));
        return;
    }
    group = sysval == VSIR_SYSVAL_THREAD_ID ? lower_load_sysval(job, VSIR_SYSVAL_GROUP_ID) : 0;
    for (uint32_t i = 0; group && i < 3; ++i)
    {
        const vsir_id start = with_constant(job, VSIR_OP_IMUL, vsir_build_extract(b, group, i), size[i]);

        place[i] = vsir_build_u32_op(b, VSIR_OP_IADD, start, place[i]);
    }
    vsir_rewrite(job->program, id, VSIR_OP_CONSTRUCT, 0, place, 3);
}

static vsir_id read_in_quad(struct vsir_job *job, enum vsir_opcode op, vsir_id value, uint32_t lane)
{
    return vsir_build2(&job->cursor.b, op, VSIR_F32, value, vsir_u32(job->program, lane));
}

static vsir_id coarse_difference(struct vsir_job *job, vsir_id value, enum quad_direction direction)
{
    const vsir_id first = read_in_quad(job, VSIR_OP_QUAD_BROADCAST, value, 0);
    const vsir_id second = read_in_quad(job, VSIR_OP_QUAD_BROADCAST, value, 1u << direction);

    return vsir_build2(&job->cursor.b, VSIR_OP_FSUB, VSIR_F32, second, first);
}

static vsir_id fine_difference(struct vsir_job *job, vsir_id value, enum quad_direction direction)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id other = read_in_quad(job, VSIR_OP_QUAD_SWAP, value, direction);
    const vsir_id bit =
            with_constant(job, VSIR_OP_AND, lower_load_sysval(job, VSIR_SYSVAL_LANE_INDEX), 1u << direction);
    const vsir_id is_first = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, bit, vsir_u32(job->program, 0));
    const vsir_id forwards = vsir_build2(b, VSIR_OP_FSUB, VSIR_F32, other, value);

    return vsir_build_select(b, is_first, forwards, vsir_build2(b, VSIR_OP_FSUB, VSIR_F32, value, other));
}

static vsir_id differentiate(struct vsir_job *job, enum vsir_opcode op, vsir_id value)
{
    const enum quad_direction direction = op == VSIR_OP_DDX_COARSE || op == VSIR_OP_DDX_FINE ? QUAD_ACROSS : QUAD_DOWN;
    const uint32_t threads = count_threads(job->program), in_quads = threads - threads % 4;
    const vsir_id zero = vsir_constant(job->program, VSIR_F32, 0);
    vsir_id difference, index;

    if (!in_quads || !(job->target->features & TARGET_FEATURE_WAVE_OPS))
        return zero;
    difference = op == VSIR_OP_DDX_FINE || op == VSIR_OP_DDY_FINE ? fine_difference(job, value, direction)
                                                                  : coarse_difference(job, value, direction);
    if (in_quads == threads)
        return difference;
    index = lower_load_sysval(job, VSIR_SYSVAL_GROUP_INDEX);
    return vsir_build_select(&job->cursor.b,
            vsir_build2(&job->cursor.b, VSIR_OP_ULT, VSIR_BOOL, index, vsir_u32(job->program, in_quads)), difference,
            zero);
}

/* Scales a direction to reach a cube whose faces are 1 across. */
static vsir_id project_on_cube(struct vsir_builder *b, vsir_id direction)
{
    vsir_id components[3], major = 0;

    for (uint32_t i = 0; i < 3; ++i)
    {
        vsir_id length;

        components[i] = vsir_build_extract(b, direction, i);
        length = vsir_build1(b, VSIR_OP_FABS, VSIR_F32, components[i]);
        major = major ? vsir_build2(b, VSIR_OP_FMAX, VSIR_F32, major, length) : length;
    }
    major = vsir_build2(b, VSIR_OP_FADD, VSIR_F32, major, major);
    for (uint32_t i = 0; i < 3; ++i)
        components[i] = vsir_build2(b, VSIR_OP_FDIV, VSIR_F32, components[i], major);
    return vsir_build_vector(b, components, 3);
}

static void emulate_level_query(struct vsir_job *job, vsir_id id)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT], image, level;

    lower_image_operands(job->program, id, operands);
    image = operands[VSIR_IMAGE_RESOURCE];
    if (vsir_resource_shapes[vsir_resource_of(job->program, image)->kind].cube)
        operands[VSIR_IMAGE_COORDINATES] = project_on_cube(&job->cursor.b, operands[VSIR_IMAGE_COORDINATES]);
    lower_add_gradients(job, operands, differentiate);
    level = lower_level_of_gradients(job, operands);
    vsir_rewrite(job->program, id, VSIR_OP_CONSTRUCT, 0, WORDS(lower_clamp_level(job, image, level), level));
}

static void emulate_sample(struct vsir_job *job, vsir_id id)
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT];

    lower_image_operands(job->program, id, operands);
    lower_add_gradients(job, operands, differentiate);
    vsir_rewrite(job->program, id, VSIR_OP_SAMPLE, 0, operands, VSIR_IMAGE_OPERAND_COUNT);
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const uint64_t numbers =
            VSIR_SYSVAL_BIT(THREAD_ID) | VSIR_SYSVAL_BIT(GROUP_THREAD_ID) | VSIR_SYSVAL_BIT(GROUP_INDEX);
    const struct vsir_instruction instruction = *vsir_get(job->program, id);
    const struct plan *plan = job->state;

    if (instruction.op == VSIR_OP_LOAD_SYSVAL)
    {
        if (plan->renumbers && (numbers >> instruction.literal & 1))
            renumber(job, id, instruction.literal);
        return;
    }
    if (!plan->emulates || !vsir_is_convergent(&instruction))
        return;
    if (instruction.op == VSIR_OP_SAMPLE)
        emulate_sample(job, id);
    else if (instruction.op == VSIR_OP_QUERY_LOD)
        emulate_level_query(job, id);
    else
        vsir_replace(job->program, id, differentiate(job, instruction.op, instruction.operands[0]));
}

const struct vsir_pass lower_group_derivatives = {.name = "group-derivatives",
        .stages = GROUP_STAGES,
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD_SYSVAL, VSIR_OP_SAMPLE, VSIR_OP_QUERY_LOD, VSIR_OP_DDX_COARSE, VSIR_OP_DDY_COARSE,
                VSIR_OP_DDX_FINE, VSIR_OP_DDY_FINE)};
