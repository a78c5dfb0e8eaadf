/* Replaces the operations that TPF lacks, or that the shader model lacks. */
#include "hlsl/program.h"

#define SIGN_BIT 0x80000000u
#define F(number) hlsl_float(c, number)
#define U(number) hlsl_uint(c, number)

static struct hlsl_value lower_signed_division(struct hlsl_compiler *c, struct hlsl_node *node)
{
    const struct hlsl_value x = node->sources[0], y = node->sources[1];
    const struct hlsl_value dividend = OP2(IMAX, x, OP1(INEG, x)), divisor = OP2(IMAX, y, OP1(INEG, y));
    const bool is_quotient = node->op == HLSL_OP_IDIV;
    const struct hlsl_value size = is_quotient ? OP2(UDIV, dividend, divisor) : OP2(UREM, dividend, divisor);
    const struct hlsl_value is_negative = OP2(AND, is_quotient ? OP2(XOR, x, y) : x, U(SIGN_BIT));

    return OP3(SELECT, is_negative, OP1(INEG, size), size);
}

static struct hlsl_value lower_unsigned_division(struct hlsl_compiler *c, struct hlsl_node *node)
{
    uint32_t operands[4];

    for (uint32_t i = 0; i < 4; ++i)
    {
        const uint32_t divisor = hlsl_is_constant(node->sources[1]) ? hlsl_constant_lane(node->sources[1], i) : 0;

        if (!divisor || (divisor & (divisor - 1)))
            return hlsl_value_of(node);
        operands[i] = node->op == HLSL_OP_UDIV ? (uint32_t)__builtin_ctz(divisor) : divisor - 1;
    }
    return hlsl_op2(c, node->op == HLSL_OP_UDIV ? HLSL_OP_USHR : HLSL_OP_AND, node->sources[0],
            hlsl_constant(c, operands, node->width));
}

static struct hlsl_value lower_float_remainder(struct hlsl_compiler *c, struct hlsl_node *node)
{
    const struct hlsl_value x = node->sources[0], y = node->sources[1];
    const struct hlsl_value quotient = OP2(DIV, x, y), whole = OP1(TRUNCATE, quotient);
    const struct hlsl_value rest = OP3(MAD, OP1(NEG, whole), y, x);

    /* If the quotient was rounded up to a whole number, the rest would have the wrong sign. */
    return OP2(AND, rest, OP2(NE, whole, quotient));
}

static struct hlsl_value lower_reciprocal(struct hlsl_compiler *c, struct hlsl_node *node)
{
    return c->model >= 50 ? hlsl_value_of(node) : OP2(DIV, F(1.0f), node->sources[0]);
}

static struct hlsl_value lower_from_half(struct hlsl_compiler *c, struct hlsl_node *node)
{
    struct hlsl_value size, small, large;

    if (c->model >= 50)
        return hlsl_value_of(node);
    size = OP2(AND, node->sources[0], U(0x7fff));
    small = OP2(MUL, OP1(UTOF, size), F(0x1p-24f));
    large = OP3(IMAD, size, U(1 << 13), OP3(SELECT, OP2(UGE, size, U(0x7c00)), U(0x70000000), U(0x38000000)));
    size = OP3(SELECT, OP2(ULT, size, U(0x400)), small, large);
    return OP2(OR, size, OP2(AND, OP2(SHL, node->sources[0], U(16)), U(SIGN_BIT)));
}

static struct hlsl_value lower_to_half(struct hlsl_compiler *c, struct hlsl_node *node)
{
    struct hlsl_value size, small, half, special;

    if (c->model >= 50)
        return hlsl_value_of(node);
    size = OP2(AND, node->sources[0], U(~SIGN_BIT));
    small = OP1(FTOU, OP2(MUL, size, F(0x1p24f)));
    half = OP2(UMIN, OP2(USHR, OP2(IADD, size, U(-0x38000000)), U(13)), U(0x7bff));
    half = OP3(SELECT, OP2(ULT, size, U(0x38800000)), small, half);
    special = OP3(SELECT, OP2(IEQ, size, U(0x7f800000)), U(0x7c00), U(0x7fff));
    half = OP3(SELECT, OP2(ULT, size, U(0x7f800000)), half, special);
    return OP2(OR, half, OP2(AND, OP2(USHR, node->sources[0], U(16)), U(0x8000)));
}

static struct hlsl_value count_bits(struct hlsl_compiler *c, struct hlsl_value x)
{
    static const uint32_t masks[] = {0x55555555, 0x33333333, 0x0f0f0f0f};

    for (uint32_t i = 0; i < ARRAY_SIZE(masks); ++i)
    {
        const struct hlsl_value low = OP2(AND, x, U(masks[i]));

        x = OP2(IADD, low, OP2(AND, OP2(USHR, x, U(1u << i)), U(masks[i])));
    }
    return OP2(USHR, OP2(IMUL, x, U(0x01010101)), U(24));
}

static struct hlsl_value reverse_bits(struct hlsl_compiler *c, struct hlsl_value x)
{
    static const uint32_t masks[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};

    for (uint32_t i = 0; i < ARRAY_SIZE(masks); ++i)
    {
        const struct hlsl_value raised = OP2(SHL, OP2(AND, x, U(masks[i])), U(1u << i));

        x = OP2(OR, raised, OP2(AND, OP2(USHR, x, U(1u << i)), U(masks[i])));
    }
    return x;
}

static struct hlsl_value lower_bit_query(struct hlsl_compiler *c, struct hlsl_node *node)
{
    struct hlsl_value x = node->sources[0], below;

    if (c->model >= 50)
        return hlsl_value_of(node);
    if (node->op == HLSL_OP_COUNT_BITS)
        return count_bits(c, x);
    if (node->op == HLSL_OP_FIRST_SIGNED)
        x = OP2(XOR, x, OP2(ISHR, x, U(31)));
    if (node->op != HLSL_OP_FIRST_LOW)
        x = reverse_bits(c, x);
    if (node->op == HLSL_OP_REVERSE_BITS)
        return x;
    below = OP2(IADD, OP2(AND, x, OP1(INEG, x)), U(~0u));
    return OP3(SELECT, x, count_bits(c, below), U(~0u));
}

static struct hlsl_value lower_gather_offset(struct hlsl_compiler *c, struct hlsl_node *node)
{
    const struct hlsl_value *x = node->sources, offset = x[node->source_count - 1];
    struct hlsl_node *gather;

    if (c->model < 50 || hlsl_is_immediate_offset(offset))
        return hlsl_value_of(node);
    gather = hlsl_emit(c, node->op + (HLSL_OP_GATHER_AT - HLSL_OP_GATHER), node->width,
            (struct hlsl_value[]){x[0], offset, x[1], x[2], x[3]}, node->source_count);
    gather->immediate = node->immediate;
    return hlsl_value_of(gather);
}

/* An index must be in a temporary register. */
static struct hlsl_value in_register(struct hlsl_compiler *c, struct hlsl_value index)
{
    if (index.node->op != HLSL_OP_LOAD || index.node->address.variable->storage == HLSL_STORAGE_LOCAL)
        return index;
    return hlsl_value_of(hlsl_emit(c, HLSL_OP_MOV, 1, &index, 1));
}

static struct hlsl_value add_scaled(
        struct hlsl_compiler *c, struct hlsl_value sum, struct hlsl_value index, uint32_t scale)
{
    if (!sum.node)
        return OP2(IMUL, index, U(scale));
    return OP3(IMAD, index, U(scale), sum);
}

/* A tbuffer is a texture of uint4 rows. */
static struct hlsl_value load_from_texture(struct hlsl_compiler *c, const struct hlsl_node *node, struct hlsl_value row)
{
    struct hlsl_variable *variable = node->address.variable;
    const uint32_t position = variable->offset + hlsl_packed_position(variable->type, node->address.word);
    struct hlsl_node *handle = hlsl_emit(c, HLSL_OP_HANDLE, 1, NULL, 0), *texel;

    handle->address = (struct hlsl_address){.variable = variable};
    row = row.node ? OP2(IADD, row, U(position / 4)) : U(position / 4);
    texel = hlsl_emit(c, HLSL_OP_FETCH, 4, HLSL_VALUES(row, hlsl_value_of(handle), c->undefined));
    return hlsl_lanes(hlsl_value_of(texel), position % 4, node->width);
}

/* Sums the subscripts into at most two: one that picks a vertex or a descriptor, and one that counts registers. */
static struct hlsl_value lower_address(struct hlsl_compiler *c, struct hlsl_node *node)
{
    const struct hlsl_variable *variable = node->address.variable;
    const uint32_t first = node->op == HLSL_OP_STORE;
    struct hlsl_value offset = {0}, outer = {0};

    for (uint32_t i = 0; i < node->address.subscript_count; ++i)
    {
        const struct hlsl_type *element = node->address.subscripts[i].element;
        const struct hlsl_type *innermost = hlsl_innermost_element(element);
        const struct hlsl_value index = node->sources[first + i];

        if (index.node->op == HLSL_OP_NON_UNIFORM)
            node->flags |= HLSL_NODE_NON_UNIFORM;
        if (variable->storage == HLSL_STORAGE_INPUT)
            outer = index;
        else if (innermost->class == HLSL_OBJECT
                || (variable->storage == HLSL_STORAGE_UNIFORM && innermost->variant >= HLSL_CONSTANT_BUFFER))
            outer = add_scaled(c, outer, index, element->size.words / innermost->size.words);
        else
            offset = add_scaled(c, offset, index, hlsl_align4(element->size.packed) / 4);
    }
    if (node->op == HLSL_OP_LOAD && variable->buffer && variable->buffer->is_texture && !outer.node)
        return load_from_texture(c, node, offset);

    node->source_count = first;
    if (offset.node)
    {
        node->sources[node->source_count++] = in_register(c, offset);
        node->flags |= HLSL_NODE_HAS_OFFSET;
    }
    if (outer.node)
    {
        node->sources[node->source_count++] = in_register(c, outer);
        node->flags |= HLSL_NODE_HAS_OUTER;
    }
    return hlsl_value_of(node);
}

/* A double is read from xy or zw, which only some values are sure to be in. */
static struct hlsl_value lower_doubles(struct hlsl_compiler *c, struct hlsl_node *node)
{
    for (uint32_t i = 0; hlsl_source_letters(node->op)[i] == 'd'; ++i)
    {
        struct hlsl_value *source = &node->sources[i];

        if (hlsl_is_constant(*source)
                || ((source->node->flags & HLSL_NODE_PAIRED) && !source->lanes[0] && source->lanes[1]))
            continue;
        *source = hlsl_value_of(hlsl_emit(c, HLSL_OP_MOV, 2, source, 1));
        source->node->flags |= HLSL_NODE_PAIRED;
    }
    if (hlsl_ops[node->op].traits & HLSL_TRAIT_WIDE)
        node->flags |= HLSL_NODE_PAIRED;
    return hlsl_value_of(node);
}

static bool is_zero(struct hlsl_value value)
{
    return hlsl_is_constant(value)
            && !(hlsl_constant_lane(value, 0) | hlsl_constant_lane(value, 1) | hlsl_constant_lane(value, 2)
                    | hlsl_constant_lane(value, 3));
}

/* IF and SELECT compare with zero themselves. What they are given is 0 or all ones, so a NOT only swaps their arms. */
static struct hlsl_value lower_test(struct hlsl_compiler *c, struct hlsl_node *node)
{
    const struct hlsl_node *test = node->sources[0].node;
    const bool compares = (test->op == HLSL_OP_INE || test->op == HLSL_OP_IEQ)
            && (is_zero(test->sources[0]) || is_zero(test->sources[1]));

    (void)c;
    if (!compares && test->op != HLSL_OP_NOT)
        return hlsl_value_of(node);
    node->sources[0] = hlsl_swizzle(test->sources[compares && is_zero(test->sources[0])], node->sources[0]);
    if (test->op != HLSL_OP_INE && node->op == HLSL_OP_IF)
    {
        const struct hlsl_block first = node->flow.blocks[0];

        node->flow.blocks[0] = node->flow.blocks[1];
        node->flow.blocks[1] = first;
    }
    else if (test->op != HLSL_OP_INE)
    {
        const struct hlsl_value first = node->sources[1];

        node->sources[1] = node->sources[2];
        node->sources[2] = first;
    }
    return hlsl_value_of(node);
}

static hlsl_lowering *const lowerings[HLSL_OP_COUNT] = {
        [HLSL_OP_LOAD] = lower_address,
        [HLSL_OP_STORE] = lower_address,
        [HLSL_OP_HANDLE] = lower_address,
        [HLSL_OP_IF] = lower_test,
        [HLSL_OP_SELECT] = lower_test,
        [HLSL_OP_SATURATE] = hlsl_lower_saturate,
        [HLSL_OP_REM] = lower_float_remainder,
        [HLSL_OP_RCP] = lower_reciprocal,
        [HLSL_OP_F32TOF16] = lower_to_half,
        [HLSL_OP_F16TOF32] = lower_from_half,
        [HLSL_OP_IDIV] = lower_signed_division,
        [HLSL_OP_IREM] = lower_signed_division,
        [HLSL_OP_UDIV] = lower_unsigned_division,
        [HLSL_OP_UREM] = lower_unsigned_division,
        [HLSL_OP_COUNT_BITS] = lower_bit_query,
        [HLSL_OP_REVERSE_BITS] = lower_bit_query,
        [HLSL_OP_FIRST_LOW] = lower_bit_query,
        [HLSL_OP_FIRST_HIGH] = lower_bit_query,
        [HLSL_OP_FIRST_SIGNED] = lower_bit_query,
        [HLSL_OP_GATHER] = lower_gather_offset,
        [HLSL_OP_GATHER_CMP] = lower_gather_offset,
        [HLSL_OP_GATHER_STATUS] = lower_gather_offset,
        [HLSL_OP_GATHER_CMP_STATUS] = lower_gather_offset,
};

static hlsl_lowering *find_lowering(const struct hlsl_node *node)
{
    return hlsl_ops[node->op].traits & HLSL_TRAIT_DOUBLES ? lower_doubles : lowerings[node->op];
}

void hlsl_lower(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    hlsl_rewrite(c, &phase->code, find_lowering);
}
