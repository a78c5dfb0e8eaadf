/* Multiplies a row of floats by a matrix, with dot products or by adding up rows, whichever needs fewer moves. */
#include "hlsl/compiler.h"

static bool is_zero(struct hlsl_value scalar)
{
    return hlsl_is_constant(scalar) && !(hlsl_constant_lane(scalar, 0) << 1);
}

/* The instructions that it takes to use some components, "step" apart, as one operand. */
static uint32_t cost_of_vector(const struct hlsl_value *first, uint32_t step, uint32_t count)
{
    bool is_all_zero = is_zero(*first);
    uint32_t run_count = 1;

    for (uint32_t i = 1; i < count; ++i)
    {
        const struct hlsl_value scalar = first[i * step], previous = first[(i - 1) * step];

        run_count += scalar.node != previous.node && !(hlsl_is_constant(scalar) && hlsl_is_constant(previous));
        is_all_zero &= is_zero(scalar);
    }
    if (is_all_zero)
        return 0;
    return run_count == 1 ? 1 : 1 + run_count;
}

static struct hlsl_value gather_column(
        struct hlsl_compiler *c, const struct hlsl_value *first, uint32_t step, uint32_t count)
{
    struct hlsl_value scalars[4];

    for (uint32_t i = 0; i < count; ++i)
        scalars[i] = first[i * step];
    return hlsl_gather(c, scalars, count);
}

/* A matrix that was negated one way round may be wanted the other. Returns false unless all of it is a negation. */
static bool strip_negation(const struct hlsl_value *matrix, uint32_t count, struct hlsl_value *stripped)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        if (matrix[i].node->op != HLSL_OP_NEG)
            return false;
        stripped[i] = hlsl_origin(hlsl_swizzle(matrix[i].node->sources[0], matrix[i]));
    }
    return true;
}

struct hlsl_value hlsl_transform(
        struct hlsl_compiler *c, struct hlsl_value row, const struct hlsl_value *matrix, uint32_t width)
{
    struct hlsl_value stripped[16], lanes[4], sum;
    uint32_t cost_by_rows = 0, cost_by_columns = 0;
    const uint32_t depth = row.width;

    if (width > 1 && strip_negation(matrix, depth * width, stripped))
    {
        matrix = stripped;
        row = OP1(NEG, row);
    }
    for (uint32_t i = 0; width > 1 && i < depth; ++i)
        cost_by_rows += cost_of_vector(matrix + i * width, 1, width);
    for (uint32_t i = 0; width > 1 && i < width; ++i)
        cost_by_columns += cost_of_vector(matrix + i, width, depth);
    if (depth > 1 && cost_by_columns <= cost_by_rows)
    {
        for (uint32_t i = 0; i < width; ++i)
            lanes[i] = hlsl_op2(c, HLSL_OP_DOT2 + depth - 2, row, gather_column(c, matrix + i, width, depth));
        return hlsl_gather(c, lanes, width);
    }
    sum = OP2(MUL, hlsl_gather(c, matrix, width), hlsl_origin(hlsl_lane(row, 0)));
    for (uint32_t i = 1; i < depth; ++i)
        sum = OP3(MAD, hlsl_gather(c, matrix + i * width, width), hlsl_origin(hlsl_lane(row, i)), sum);
    return sum;
}
