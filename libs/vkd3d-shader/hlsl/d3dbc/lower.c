/* Replaces the operations that d3dbc, or the profile, lacks. Its constants are floats already. What has no
 * replacement is left for hlsl_check_d3dbc_code() to report, if it is live. */
#include "hlsl/d3dbc/backend.h"

#include <float.h>

#define PI 3.14159265358979323846f
#define F(number) hlsl_float(c, number)
#define TRUE_BITS 0xbf800000u
#define MAX_SEARCH_STEPS 24u

#define LOWERING(name) static struct hlsl_value name(struct hlsl_compiler *c, struct hlsl_node *node)

static bool is_all(struct hlsl_value value, uint32_t word)
{
    for (uint32_t i = 0; i < 4; ++i)
    {
        if (!hlsl_is_constant(value) || value.modifier || hlsl_constant_lane(value, i) != word)
            return false;
    }
    return true;
}

static struct hlsl_value subtract(struct hlsl_compiler *c, struct hlsl_value x, struct hlsl_value y)
{
    if (is_all(y, 0))
        return x;
    return is_all(x, 0) ? OP1(NEG, y) : OP2(ADD, x, OP1(NEG, y));
}

/* Inputs and uniforms are taken to be finite. It gives up, and says yes, once it has used its steps. */
static bool may_be_infinite(const struct hlsl_node *node, uint32_t *steps)
{
    if (node->op == HLSL_OP_CONSTANT)
    {
        for (uint32_t i = 0; i < node->width; ++i)
        {
            if ((node->constant[i] & INT32_MAX) > float_bits(FLT_MAX))
                return true;
        }
        return false;
    }
    if (node->op == HLSL_OP_LOAD)
        return node->address.variable->storage == HLSL_STORAGE_LOCAL;
    if (node->op == HLSL_OP_SLT || node->op == HLSL_OP_SGE || hlsl_is_sampling(node))
        return false;
    if (!*steps || (node->op >= HLSL_OP_RCP && node->op <= HLSL_OP_LOG2))
        return true;
    --*steps;
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        if (may_be_infinite(node->sources[i].node, steps))
            return true;
    }
    return false;
}

/* Multiplying is shortest, but an infinity or a NaN in the arm that is not chosen would spoil the result. So if there
 * may be one, that arm is pushed down to the least float. */
static struct hlsl_value choose_by_arithmetic(
        struct hlsl_compiler *c, struct hlsl_value condition, struct hlsl_value x, struct hlsl_value y)
{
    uint32_t steps = MAX_SEARCH_STEPS;
    struct hlsl_value ceiling;

    if (may_be_infinite(x.node, &steps) || may_be_infinite(y.node, &steps))
    {
        ceiling = OP2(MUL, OP3(MAD, condition, F(-2.0f), F(-1.0f)), F(FLT_MAX));
        x = OP2(MIN, x, ceiling);
        return OP2(MAX, x, OP2(MIN, y, OP1(NEG, ceiling)));
    }
    if (is_all(y, 0))
        return OP2(MUL, OP1(NEG, condition), x);
    y = OP3(MAD, condition, y, y);
    return is_all(x, 0) ? y : OP3(MAD, OP1(NEG, condition), x, y);
}

/* Only a pixel shader has an instruction that selects. */
static struct hlsl_value choose(
        struct hlsl_compiler *c, struct hlsl_value condition, struct hlsl_value x, struct hlsl_value y)
{
    const struct hlsl_node *test = condition.node;
    struct hlsl_value difference;

    if (c->stage == VSIR_STAGE_VERTEX)
        return choose_by_arithmetic(c, condition, x, y);
    if (test->op != HLSL_OP_CMP)
        return OP3(CMP, condition, y, x);
    difference = hlsl_swizzle(test->sources[0], condition);
    difference.modifier = test->sources[0].modifier;
    if (is_all(test->sources[1], TRUE_BITS) && is_all(test->sources[2], 0))
        return OP3(CMP, difference, x, y);
    if (is_all(test->sources[1], 0) && is_all(test->sources[2], TRUE_BITS))
        return OP3(CMP, difference, y, x);
    return OP3(CMP, condition, y, x);
}

/* "size", negated where "sign" is negative. */
static struct hlsl_value with_sign(struct hlsl_compiler *c, struct hlsl_value size, struct hlsl_value sign)
{
    if (c->stage == VSIR_STAGE_PIXEL)
        return OP3(CMP, sign, size, OP1(NEG, size));
    return OP2(MUL, size, OP3(MAD, OP2(SLT, sign, F(0.0f)), F(-2.0f), F(1.0f)));
}

static struct hlsl_value round_down(struct hlsl_compiler *c, struct hlsl_value x)
{
    return subtract(c, x, OP1(FRACTION, x));
}

static struct hlsl_value round_towards_zero(struct hlsl_compiler *c, struct hlsl_value x)
{
    return with_sign(c, round_down(c, OP1(ABS, x)), x);
}

LOWERING(lower_to_source)
{
    (void)c;
    return node->sources[0];
}

LOWERING(lower_integer_arithmetic)
{
    static const uint8_t ops[HLSL_OP_COUNT] = {[HLSL_OP_INEG] = HLSL_OP_NEG,
            [HLSL_OP_IADD] = HLSL_OP_ADD,
            [HLSL_OP_IMUL] = HLSL_OP_MUL,
            [HLSL_OP_IMAD] = HLSL_OP_MAD,
            [HLSL_OP_IMIN] = HLSL_OP_MIN,
            [HLSL_OP_UMIN] = HLSL_OP_MIN,
            [HLSL_OP_IMAX] = HLSL_OP_MAX,
            [HLSL_OP_UMAX] = HLSL_OP_MAX,
            [HLSL_OP_OR] = HLSL_OP_MIN};

    return hlsl_compute(c, ops[node->op], node->sources, node->source_count);
}

LOWERING(lower_integer_division)
{
    const struct hlsl_value x = node->sources[0], y = node->sources[1];
    struct hlsl_value dividend, quotient;

    if (node->flags & HLSL_NODE_DIVIDES_BY_ZERO)
        return hlsl_value_of(node);
    /* The half keeps an inexact reciprocal from taking a whole quotient below itself. */
    dividend = OP2(ADD, OP1(ABS, x), F(0.5f));
    quotient = round_down(c, OP2(MUL, dividend, OP1(RCP, OP1(ABS, y))));
    if (node->op == HLSL_OP_IDIV || node->op == HLSL_OP_IREM)
        quotient = with_sign(c, quotient, OP2(MUL, x, y));
    return node->op == HLSL_OP_IDIV || node->op == HLSL_OP_UDIV ? quotient : OP3(MAD, OP1(NEG, quotient), y, x);
}

LOWERING(lower_division)
{
    return OP2(MUL, node->sources[0], OP1(RCP, node->sources[1]));
}

LOWERING(lower_remainder)
{
    const struct hlsl_value x = node->sources[0], size = OP1(ABS, node->sources[1]);
    const struct hlsl_value reciprocal = OP1(RCP, size);

    return with_sign(c, OP2(MUL, OP1(FRACTION, OP2(MUL, OP1(ABS, x), reciprocal)), size), x);
}

LOWERING(lower_square_root)
{
    return OP1(RCP, OP1(RSQ, node->sources[0]));
}

LOWERING(lower_rounding)
{
    const struct hlsl_value x = node->sources[0];

    if (node->op == HLSL_OP_FLOOR)
        return round_down(c, x);
    if (node->op == HLSL_OP_CEIL)
        return OP2(ADD, x, OP1(FRACTION, OP1(NEG, x)));
    return node->op == HLSL_OP_ROUND ? round_down(c, OP2(ADD, x, F(0.5f))) : round_towards_zero(c, x);
}

/* Taylor's series, which is good to 0.00001 from -pi to pi. */
static struct hlsl_value cosine_series(struct hlsl_compiler *c, struct hlsl_value x)
{
    static const float terms[] = {1.0f / 479001600, -1.0f / 3628800, 1.0f / 40320, -1.0f / 720, 1.0f / 24, -0.5f, 1.0f};
    const struct hlsl_value square = OP2(MUL, x, x);
    struct hlsl_value sum = F(-1.0f / 87178291200.0f);

    for (size_t i = 0; i < ARRAY_SIZE(terms); ++i)
        sum = OP3(MAD, sum, square, F(terms[i]));
    return sum;
}

/* "sincos" wants an angle from -pi to pi. vs_1_1 lacks it. */
LOWERING(lower_sine_or_cosine)
{
    const float phase = c->model < 20 && node->op == HLSL_OP_SIN ? 0.25f : 0.5f;
    const struct hlsl_value turns = OP1(FRACTION, OP3(MAD, node->sources[0], F(0.5f / PI), F(phase)));
    const struct hlsl_value angle = OP3(MAD, turns, F(2.0f * PI), F(-PI));

    return c->model < 20 ? cosine_series(c, angle) : hlsl_op1(c, node->op, angle);
}

LOWERING(lower_dot2)
{
    const struct hlsl_value x = hlsl_lanes(node->sources[0], 0, 2), y = hlsl_lanes(node->sources[1], 0, 2);
    struct hlsl_value products;

    if (c->stage == VSIR_STAGE_PIXEL && c->model >= 20)
        return hlsl_value_of(node);
    products = OP2(MUL, x, y);
    return OP2(ADD, hlsl_lane(products, 0), hlsl_lane(products, 1));
}

LOWERING(lower_saturate)
{
    if (c->stage == VSIR_STAGE_PIXEL || c->model >= 30)
        return hlsl_lower_saturate(c, node);
    return OP2(MIN, OP2(MAX, node->sources[0], F(0.0f)), F(1.0f));
}

LOWERING(lower_ordering)
{
    const bool is_less = node->op == HLSL_OP_LT || node->op == HLSL_OP_ILT || node->op == HLSL_OP_ULT;
    const struct hlsl_value x = node->sources[0], y = node->sources[1];

    if (c->stage == VSIR_STAGE_VERTEX)
        return OP1(NEG, hlsl_op2(c, is_less ? HLSL_OP_SLT : HLSL_OP_SGE, x, y));
    return OP3(CMP, subtract(c, x, y), F(is_less ? 0.0f : -1.0f), F(is_less ? -1.0f : 0.0f));
}

LOWERING(lower_equality)
{
    const bool is_equal = node->op == HLSL_OP_EQ || node->op == HLSL_OP_IEQ;
    const struct hlsl_value difference = subtract(c, node->sources[0], node->sources[1]);
    /* As fxc does where there is no modifier for the absolute value, although tiny differences are lost. */
    const bool squares = c->stage == VSIR_STAGE_PIXEL && c->model >= 20 && c->model < 30;
    const struct hlsl_value gap = squares ? OP2(MUL, difference, difference) : OP1(ABS, difference);

    if (c->stage == VSIR_STAGE_VERTEX)
        return OP1(NEG, is_equal ? OP2(SGE, F(0.0f), gap) : OP2(SLT, F(0.0f), gap));
    return OP3(CMP, OP1(NEG, gap), F(is_equal ? -1.0f : 0.0f), F(is_equal ? 0.0f : -1.0f));
}

LOWERING(lower_select)
{
    return choose(c, node->sources[0], node->sources[1], node->sources[2]);
}

LOWERING(lower_and)
{
    const uint32_t mask = hlsl_mask_source(node);

    return choose(c, node->sources[mask], node->sources[!mask], F(0.0f));
}

LOWERING(lower_not)
{
    if (c->stage == VSIR_STAGE_PIXEL)
        return choose(c, node->sources[0], F(0.0f), F(-1.0f));
    return subtract(c, F(-1.0f), node->sources[0]);
}

LOWERING(lower_derivative)
{
    const bool is_across = node->op == HLSL_OP_DDX_COARSE || node->op == HLSL_OP_DDX;

    return hlsl_op1(c, is_across ? HLSL_OP_DDX : HLSL_OP_DDY, node->sources[0]);
}

/* The level or the bias is the fourth coordinate. */
LOWERING(lower_sample_with_level)
{
    const struct hlsl_value at = node->sources[0];

    node->sources[0] = hlsl_gather(
            c, HLSL_VALUES(hlsl_lane(at, 0), hlsl_lane(at, 1), hlsl_lane(at, 2), hlsl_lane(node->sources[3], 0)));
    node->sources[3] = c->undefined;
    return hlsl_value_of(node);
}

static void sum_subscripts(struct hlsl_compiler *c, struct hlsl_node *load)
{
    struct hlsl_value sum = {0};

    for (uint32_t i = 0; i < load->source_count; ++i)
    {
        const struct hlsl_value stride = F((float)hlsl_register_count(c, load->address.subscripts[i].element));

        sum = i ? OP3(MAD, load->sources[i], stride, sum) : OP2(MUL, load->sources[i], stride);
    }
    load->sources[0] = sum;
    load->source_count = 1;
    load->flags |= HLSL_NODE_HAS_OFFSET;
}

static struct hlsl_value copy_load(struct hlsl_compiler *c, const struct hlsl_node *load)
{
    return hlsl_value_of(hlsl_emit_load(c, &load->address, load->sources, load->width, load->flags));
}

LOWERING(lower_load)
{
    const struct hlsl_variable *variable = node->address.variable;

    if (node->source_count)
    {
        sum_subscripts(c, node);
    }
    else if (variable->storage == HLSL_STORAGE_UNIFORM && hlsl_register_set_of(c, variable) != HLSL_SET_FLOAT)
    {
        return OP1(FLOW_CONSTANT, copy_load(c, node));
    }
    else if (variable->storage == HLSL_STORAGE_INPUT && hlsl_element_of(node)->usage == D3DBC_USAGE_FACE)
    {
        /* Only the sign of the register is defined. */
        return OP3(CMP, hlsl_lane(copy_load(c, node), 0), F(1.0f),
                F(hlsl_is_floating(hlsl_element_of(node)->base) ? -1.0f : 0.0f));
    }
    return hlsl_value_of(node);
}

LOWERING(lower_store)
{
    if (node->address.variable->storage == HLSL_STORAGE_OUTPUT && hlsl_element_of(node)->base == HLSL_BOOL)
        node->sources[0] = OP1(ABS, node->sources[0]);
    return hlsl_value_of(node);
}

static hlsl_lowering *const lowerings[HLSL_OP_COUNT] = {
        [HLSL_OP_LOAD] = lower_load,
        [HLSL_OP_STORE] = lower_store,
        [HLSL_OP_NON_UNIFORM] = lower_to_source,
        [HLSL_OP_SELECT] = lower_select,
        [HLSL_OP_SATURATE] = lower_saturate,
        [HLSL_OP_DIV] = lower_division,
        [HLSL_OP_REM] = lower_remainder,
        [HLSL_OP_DOT2] = lower_dot2,
        [HLSL_OP_SQRT] = lower_square_root,
        [HLSL_OP_SIN] = lower_sine_or_cosine,
        [HLSL_OP_COS] = lower_sine_or_cosine,
        [HLSL_OP_ROUND] = lower_rounding,
        [HLSL_OP_FLOOR] = lower_rounding,
        [HLSL_OP_CEIL] = lower_rounding,
        [HLSL_OP_TRUNCATE] = lower_rounding,
        [HLSL_OP_FTOI] = lower_rounding,
        [HLSL_OP_FTOU] = lower_rounding,
        [HLSL_OP_EQ] = lower_equality,
        [HLSL_OP_NE] = lower_equality,
        [HLSL_OP_IEQ] = lower_equality,
        [HLSL_OP_INE] = lower_equality,
        [HLSL_OP_LT] = lower_ordering,
        [HLSL_OP_GE] = lower_ordering,
        [HLSL_OP_ILT] = lower_ordering,
        [HLSL_OP_IGE] = lower_ordering,
        [HLSL_OP_ULT] = lower_ordering,
        [HLSL_OP_UGE] = lower_ordering,
        [HLSL_OP_ITOF] = lower_to_source,
        [HLSL_OP_UTOF] = lower_to_source,
        [HLSL_OP_INEG] = lower_integer_arithmetic,
        [HLSL_OP_IADD] = lower_integer_arithmetic,
        [HLSL_OP_IMUL] = lower_integer_arithmetic,
        [HLSL_OP_IMAD] = lower_integer_arithmetic,
        [HLSL_OP_IMIN] = lower_integer_arithmetic,
        [HLSL_OP_IMAX] = lower_integer_arithmetic,
        [HLSL_OP_UMIN] = lower_integer_arithmetic,
        [HLSL_OP_UMAX] = lower_integer_arithmetic,
        [HLSL_OP_OR] = lower_integer_arithmetic,
        [HLSL_OP_IDIV] = lower_integer_division,
        [HLSL_OP_IREM] = lower_integer_division,
        [HLSL_OP_UDIV] = lower_integer_division,
        [HLSL_OP_UREM] = lower_integer_division,
        [HLSL_OP_NOT] = lower_not,
        [HLSL_OP_AND] = lower_and,
        [HLSL_OP_DDX_COARSE] = lower_derivative,
        [HLSL_OP_DDY_COARSE] = lower_derivative,
        [HLSL_OP_SAMPLE_BIAS] = lower_sample_with_level,
        [HLSL_OP_SAMPLE_LEVEL] = lower_sample_with_level,
};

static hlsl_lowering *find_lowering(const struct hlsl_node *node)
{
    return lowerings[node->op];
}

static bool is_output_store(const struct hlsl_node *node)
{
    return node->op == HLSL_OP_STORE && node->address.variable->storage == HLSL_STORAGE_OUTPUT;
}

/* A pixel shader must write each output once, and all of a colour. Such stores are only in the outermost block. */
static void join_stores(struct hlsl_compiler *c, struct hlsl_block *block, const struct hlsl_node *first)
{
    const struct hlsl_element *element = hlsl_element_of(first);
    const struct hlsl_varying_word *words = first->address.variable->varying->words;
    const uint32_t width = element->register_type == D3DBC_REGISTER_DEPTH ? 1 : 4;
    struct hlsl_value lanes[4] = {c->undefined, c->undefined, c->undefined, c->undefined};
    struct hlsl_address address = first->address;

    for (const struct hlsl_node *node = first; node; node = node->next)
    {
        if (!is_output_store(node) || hlsl_element_of(node) != element)
            continue;
        for (uint32_t i = 0; i < 4; ++i)
        {
            if (node->mask >> i & 1)
                lanes[words[node->address.word + i].lane] = hlsl_lane(node->sources[0], i);
        }
        hlsl_remove(block, node);
    }
    address.word -= words[address.word].lane;
    c->location = first->location;
    hlsl_emit_store(c, &address, NULL, hlsl_gather(c, lanes, width), (1u << width) - 1);
}

void hlsl_lower_for_d3dbc(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    hlsl_rewrite(c, &phase->code, find_lowering);
    for (struct hlsl_node *node = phase->code.first, *previous; c->stage == VSIR_STAGE_PIXEL && node;)
    {
        if (!is_output_store(node))
        {
            node = node->next;
            continue;
        }
        previous = node->previous;
        join_stores(c, &phase->code, node);
        node = previous ? previous->next : phase->code.first;
    }
    hlsl_concatenate(&phase->code, &c->code);
}
