/* The Process*TessFactors*() intrinsics. They depend on the entry point's [partitioning], which is read after the
 * parse, so they select by a variable that becomes a constant then. */
#include "hlsl/syntax/syntax.h"

#define F(number) hlsl_float(c, number)
#define U(number) hlsl_uint(c, number)
#define MANTISSA_BITS 0x007fffffu

enum reduction
{
    AVERAGE,
    MAXIMUM,
    MINIMUM,
};

struct patch_kind
{
    const char *stem;
    uint8_t edge_count, scale_count, inside_count;
};

static struct hlsl_value is_partitioning(struct hlsl_compiler *c, enum vkd3d_shader_tessellator_partitioning kind)
{
    if (!c->partitioning)
        c->partitioning = hlsl_new_variable(c, "<partitioning>", hlsl_scalar_type(c, HLSL_UINT));
    return OP2(IEQ, hlsl_values(c, hlsl_variable_expression(c, c->partitioning))[0], U(kind));
}

#define IS(kind) is_partitioning(c, VKD3D_SHADER_TESSELLATOR_PARTITIONING_##kind)

static struct hlsl_value clamp_factors(struct hlsl_compiler *c, struct hlsl_value factors)
{
    const struct hlsl_value least = OP3(SELECT, IS(FRACTIONAL_EVEN), F(2.0f), F(1.0f));
    const struct hlsl_value most = OP3(SELECT, IS(FRACTIONAL_ODD), F(63.0f), F(64.0f));

    return OP2(MIN, OP2(MAX, factors, least), most);
}

static struct hlsl_value round_factors(struct hlsl_compiler *c, struct hlsl_value factors)
{
    /* Any bit of the mantissa carries into the exponent. */
    const struct hlsl_value power_of_two = OP2(AND, OP2(IADD, factors, U(MANTISSA_BITS)), U(~MANTISSA_BITS));
    const struct hlsl_value whole = OP1(CEIL, factors);

    factors = OP3(SELECT, IS(POW2), power_of_two, factors);
    return OP3(SELECT, IS(INTEGER), whole, factors);
}

static struct hlsl_value combine(
        struct hlsl_compiler *c, enum reduction reduction, struct hlsl_value a, struct hlsl_value b)
{
    return hlsl_op2(c, reduction == AVERAGE ? HLSL_OP_ADD : reduction == MAXIMUM ? HLSL_OP_MAX : HLSL_OP_MIN, a, b);
}

static struct hlsl_value reduce(
        struct hlsl_compiler *c, const struct patch_kind *kind, enum reduction reduction, struct hlsl_value edges)
{
    struct hlsl_value result = hlsl_lane(edges, 0);
    uint32_t count = kind->edge_count;

    if (kind->scale_count == 2)
    {
        /* The edges along u are the second and the fourth. */
        const struct hlsl_value near = {.lanes = {1, 0, 0, 0}, .width = 2}, far = {.lanes = {3, 2, 2, 2}, .width = 2};

        result = combine(c, reduction, hlsl_swizzle(edges, near), hlsl_swizzle(edges, far));
        count = 2;
    }
    for (uint32_t i = 1; kind->scale_count == 1 && i < count; ++i)
        result = combine(c, reduction, result, hlsl_lane(edges, i));
    return reduction == AVERAGE ? OP2(DIV, result, F((float)count)) : result;
}

static void give(struct hlsl_compiler *c, struct hlsl_expression *argument, struct hlsl_value value, uint32_t width)
{
    hlsl_write_back(c, argument, hlsl_wrap(c, hlsl_vector_type(c, HLSL_FLOAT, width), value));
}

/* Below 3, an odd inside factor follows the edges unscaled, or the ring inside them would snap into place. It also
 * keeps up with the other axis. */
static struct hlsl_value raise_small_factors(struct hlsl_compiler *c, struct hlsl_value inside, struct hlsl_value edges)
{
    const struct hlsl_value ring = OP2(MIN, clamp_factors(c, edges), F(3.0f));
    const struct hlsl_value raised = OP3(SELECT, OP2(LT, inside, F(3.0f)), ring, inside);
    const struct hlsl_value larger = OP2(MAX, hlsl_lane(raised, 0), hlsl_lane(raised, 1));

    return OP2(MAX, raised, OP2(MIN, larger, F(3.0f)));
}

static void process_patch(struct hlsl_compiler *c, const struct patch_kind *kind, enum reduction reduction,
        struct hlsl_expression *const *x)
{
    const struct hlsl_value given = hlsl_vector(c, x[0], HLSL_FLOAT, kind->edge_count);
    const struct hlsl_value edges = OP2(MAX, given, F(1.0f));
    const struct hlsl_value scale = OP1(SATURATE, hlsl_vector(c, x[1], HLSL_FLOAT, kind->scale_count));
    const struct hlsl_value scaled = clamp_factors(c, OP2(MUL, reduce(c, kind, reduction, edges), scale));
    const struct hlsl_value odd =
            raise_small_factors(c, scaled, reduce(c, kind, reduction == MAXIMUM ? MAXIMUM : AVERAGE, edges));
    const struct hlsl_value inside = OP3(SELECT, IS(FRACTIONAL_ODD), odd, scaled);

    give(c, x[2], round_factors(c, clamp_factors(c, edges)), kind->edge_count);
    give(c, x[3], round_factors(c, inside), kind->inside_count);
    give(c, x[4], inside, kind->inside_count);
}

static void process_isoline(struct hlsl_compiler *c, struct hlsl_expression *const *x)
{
    struct hlsl_value factors[2];

    for (uint32_t i = 0; i < 2; ++i)
        factors[i] = round_factors(c, clamp_factors(c, hlsl_vector(c, x[i], HLSL_FLOAT, 1)));
    for (uint32_t i = 0; i < 2; ++i)
        give(c, x[2 + i], factors[i], 1);
}

struct hlsl_expression *hlsl_call_tessellation(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments)
{
    static const struct patch_kind kinds[] = {{"Process2DQuadTessFactors", 4, 2, 2},
            {"ProcessQuadTessFactors", 4, 1, 2}, {"ProcessTriTessFactors", 3, 1, 1}};
    static const char *const suffixes[] = {[AVERAGE] = "Avg", [MAXIMUM] = "Max", [MINIMUM] = "Min"};

    if (!strcmp(name, "ProcessIsolineTessFactors"))
    {
        if (hlsl_check_argument_count(c, name, arguments->count, 4, 4))
            process_isoline(c, arguments->items);
        return hlsl_void_expression(c);
    }
    for (const struct patch_kind *kind = kinds; name[0] == 'P' && kind < kinds + ARRAY_SIZE(kinds); ++kind)
    {
        const size_t length = strlen(kind->stem);

        for (enum reduction reduction = 0; !strncmp(name, kind->stem, length) && reduction <= MINIMUM; ++reduction)
        {
            if (strcmp(name + length, suffixes[reduction]))
                continue;
            if (hlsl_check_argument_count(c, name, arguments->count, 5, 5))
                process_patch(c, kind, reduction, arguments->items);
            return hlsl_void_expression(c);
        }
    }
    return NULL;
}
