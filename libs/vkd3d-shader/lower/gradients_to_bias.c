/* For drivers that miscompile samples with gradients. A pixel shader's sample whose gradients are multiples of its own
 * coordinates' derivatives becomes one with a bias:
 *
 *     SampleGrad(s, uv, ddx(uv) * a, ddy(uv) * b)  ->  SampleBias(s, uv, log2(min(|a|, |b|)))
 *
 * The derivatives must be in the sample's block, since lanes of the quad may have left before a later one. */
#include "lower/support.h"

static bool prepare(struct vsir_job *job)
{
    /* By instruction: for a derivative, its block plus one. */
    job->state = ARENA_NEW(job->program->arena, uint32_t, job->program->instructions.count);
    return true;
}

/* Gives 0 unless the vector is made of scalars. */
static vsir_id component_of(const struct vsir_program *program, vsir_id vector, uint32_t component)
{
    const struct vsir_instruction *instruction = vsir_get(program, vector);

    if (vsir_type_components(instruction->type) == 1)
        return vector;
    if (instruction->op != VSIR_OP_CONSTRUCT || instruction->operand_count != vsir_type_components(instruction->type))
        return 0;
    return instruction->operands[component];
}

static bool is_derivative(const struct vsir_job *job, vsir_id id, enum vsir_image_operand axis, vsir_id coordinate)
{
    const struct vsir_instruction *derivative = vsir_get(job->program, id);
    const bool is_along_x = derivative->op == VSIR_OP_DDX_COARSE || derivative->op == VSIR_OP_DDX_FINE;
    const uint32_t *blocks = job->state;

    return blocks[id] == job->cursor.b.block + 1 && is_along_x == (axis == VSIR_IMAGE_DDX)
            && derivative->operands[0] == coordinate;
}

/* What the coordinate's derivative is multiplied by to give the gradient, or 0. */
static vsir_id find_factor(
        const struct vsir_job *job, vsir_id gradient, enum vsir_image_operand axis, vsir_id coordinate)
{
    const struct vsir_instruction *product = vsir_get(job->program, gradient);

    if (product->op != VSIR_OP_FMUL)
        return 0;
    if (is_derivative(job, product->operands[0], axis, coordinate))
        return product->operands[1];
    return is_derivative(job, product->operands[1], axis, coordinate) ? product->operands[0] : 0;
}

/* The factor that all components of a gradient share, or 0. */
static vsir_id find_scale(const struct vsir_job *job, const vsir_id *operands, enum vsir_image_operand axis)
{
    const struct vsir_program *program = job->program;
    vsir_id scale = 0;

    for (uint32_t i = 0; i < vsir_type_components(vsir_type_of(program, operands[axis])); ++i)
    {
        const vsir_id coordinate = component_of(program, operands[VSIR_IMAGE_COORDINATES], i);
        const vsir_id factor = find_factor(job, component_of(program, operands[axis], i), axis, coordinate);

        if (i && factor != scale)
            return 0;
        scale = factor;
    }
    return scale;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const struct vsir_instruction instruction = *vsir_get(job->program, id);
    struct vsir_builder *b = &job->cursor.b;
    uint32_t *blocks = job->state;
    vsir_id x_scale, y_scale, scale;

    if (instruction.op != VSIR_OP_SAMPLE)
    {
        blocks[id] = b->block + 1;
        return;
    }
    if (!vsir_operand(&instruction, VSIR_IMAGE_DDX))
        return;
    x_scale = find_scale(job, instruction.operands, VSIR_IMAGE_DDX);
    y_scale = find_scale(job, instruction.operands, VSIR_IMAGE_DDY);
    if (!x_scale || !y_scale)
        return;

    scale = vsir_build1(b, VSIR_OP_FABS, VSIR_F32, x_scale);
    if (y_scale != x_scale)
        scale = vsir_build2(b, VSIR_OP_FMIN, VSIR_F32, scale, vsir_build1(b, VSIR_OP_FABS, VSIR_F32, y_scale));
    instruction.operands[VSIR_IMAGE_BIAS] = vsir_build1(b, VSIR_OP_LOG2, VSIR_F32, scale);
    instruction.operands[VSIR_IMAGE_DDX] = 0;
    instruction.operands[VSIR_IMAGE_DDY] = 0;
}

const struct vsir_pass lower_gradients_to_bias = {.name = "gradients-to-bias",
        .stages = STAGE_BIT(PIXEL),
        .quirks = QUIRK_GRADIENTS_TO_BIAS,
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_SAMPLE, VSIR_OP_DDX_COARSE, VSIR_OP_DDY_COARSE, VSIR_OP_DDX_FINE, VSIR_OP_DDY_FINE)};
