/* Wave and quad dx.op functions. */
#include "dxil/operations.h"

static vsir_id logical(const struct dxil_call *c, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    return vsir_build2(c->b, op, VSIR_BOOL, x, y);
}

/* Direct3D leaves a pixel shader's helper lanes out of wave operations, unless the shader asks otherwise. */
static vsir_id without_helpers(const struct dxil_call *c, vsir_id operation)
{
    if (c->program->stage == VSIR_STAGE_PIXEL && !c->r->waves_include_helpers)
        vsir_get(c->program, operation)->flags |= VSIR_FLAG_NO_HELPERS;
    return operation;
}

static vsir_id ballot(const struct dxil_call *c, vsir_id condition)
{
    return without_helpers(c, vsir_build1(c->b, VSIR_OP_WAVE_BALLOT, DXIL_U32X4, condition));
}

static vsir_id read_first_active(const struct dxil_call *c, vsir_id value)
{
    return vsir_build1(c->b, VSIR_OP_WAVE_READ_FIRST, vsir_type_of(c->program, value), value);
}

struct dxil_value dxil_op_wave_is_first(const struct dxil_call *c)
{
    return dxil_result(c, without_helpers(c, vsir_build(c->b, VSIR_OP_WAVE_ELECT, VSIR_BOOL, 0, NULL, 0)));
}

struct dxil_value dxil_op_wave_vote(const struct dxil_call *c)
{
    return dxil_result(c, without_helpers(c, vsir_build1(c->b, c->data, VSIR_BOOL, dxil_argument(c, 0, VSIR_BOOL))));
}

struct dxil_value dxil_op_wave_all_equal(const struct dxil_call *c)
{
    const vsir_id value = dxil_extended_id(c->r, c->arguments[0], false);

    return dxil_result(c, without_helpers(c, vsir_build1(c->b, VSIR_OP_WAVE_ALL_EQUAL, VSIR_BOOL, value)));
}

static struct dxil_value mask_result(vsir_id mask)
{
    return (struct dxil_value){.kind = DXIL_VALUE_RESULT, .scalar = {VSIR_U32, 0}, .id = mask};
}

/* The constant is the operation that counts the bits, or 0 for the mask itself. */
struct dxil_value dxil_op_wave_ballot(const struct dxil_call *c)
{
    const vsir_id mask = ballot(c, dxil_argument(c, 0, VSIR_BOOL));

    return c->data ? dxil_result(c, vsir_build1(c->b, c->data, VSIR_U32, mask)) : mask_result(mask);
}

static struct dxil_value read_lane(const struct dxil_call *c, enum vsir_opcode op, vsir_id lane)
{
    const vsir_id value = dxil_scalar_id(c->r, c->arguments[0]);

    return dxil_result_like_argument(c, vsir_build2(c->b, op, vsir_type_of(c->program, value), value, lane));
}

struct dxil_value dxil_op_wave_read_lane(const struct dxil_call *c)
{
    const vsir_id lane = dxil_index_argument(c, 1);

    return read_lane(c, vsir_is_constant(c->program, lane) ? VSIR_OP_WAVE_BROADCAST : VSIR_OP_WAVE_SHUFFLE, lane);
}

struct dxil_value dxil_op_wave_read_first(const struct dxil_call *c)
{
    return dxil_result_like_argument(
            c, without_helpers(c, read_first_active(c, dxil_scalar_id(c->r, c->arguments[0]))));
}

static vsir_id wave_operand(const struct dxil_call *c, enum vsir_wave_op op)
{
    const vsir_id value = dxil_extended_id(c->r, c->arguments[0], op == VSIR_WAVE_SMIN || op == VSIR_WAVE_SMAX);
    const vsir_type type = c->arguments[0]->scalar.type;

    if (type == VSIR_BOOL || (vsir_type_is_float(type) && op >= VSIR_WAVE_AND))
        dxil_fail_argument(c, 0, "a number that suits the operation");
    return value;
}

static struct dxil_value combine(const struct dxil_call *c, enum vsir_opcode form, enum vsir_wave_op op)
{
    return dxil_result_like_argument(c,
            without_helpers(c, vsir_build(c->b, form, c->arguments[0]->scalar.type, op, WORDS(wave_operand(c, op)))));
}

struct dxil_value dxil_op_wave_arithmetic(const struct dxil_call *c)
{
    uint32_t op = dxil_constant_argument(c, 1, VSIR_WAVE_SMAX + 1);

    if (op >= VSIR_WAVE_SMIN && dxil_constant_argument(c, 2, 2) && !vsir_type_is_float(c->arguments[0]->scalar.type))
        op += VSIR_WAVE_UMIN - VSIR_WAVE_SMIN;
    return combine(c, c->data, op);
}

struct dxil_value dxil_op_wave_bitwise(const struct dxil_call *c)
{
    return combine(c, VSIR_OP_WAVE_REDUCE, VSIR_WAVE_AND + dxil_constant_argument(c, 1, 3));
}

/* Vulkan has no portable partitioned operations, so a loop serves one group of lanes at a time: those whose keys
 * equal the first active lane's. Starts the loop's one block, and gives whether this lane is in the group. */
static vsir_id begin_groups(const struct dxil_call *c, const vsir_id *keys, uint32_t count)
{
    const uint32_t loop = vsir_add_block(c->program, c->b->function);
    vsir_id in_group = 0;

    vsir_end_with_jump(c->b, loop);
    c->b->block = loop;
    for (uint32_t i = 0; i < count; ++i)
    {
        const vsir_id same =
                logical(c, vsir_type_of(c->program, keys[i]) == VSIR_BOOL ? VSIR_OP_LOGICAL_EQ : VSIR_OP_IEQ, keys[i],
                        read_first_active(c, keys[i]));

        in_group = i ? logical(c, VSIR_OP_LOGICAL_AND, in_group, same) : same;
    }
    return in_group;
}

static void end_groups(const struct dxil_call *c, vsir_id in_group)
{
    const uint32_t after = vsir_add_block(c->program, c->b->function);

    vsir_end_with_branch(c->b, in_group, after, c->b->block);
    c->b->block = after;
}

struct dxil_value dxil_op_wave_match(const struct dxil_call *c)
{
    const vsir_id value = dxil_extended_id(c->r, c->arguments[0], false);
    const vsir_id key = vsir_build_bitcast(c->b, vsir_type_as_integer(vsir_type_of(c->program, value)), value);
    const vsir_id in_group = begin_groups(c, &key, 1);
    const vsir_id mask = ballot(c, in_group);

    end_groups(c, in_group);
    return mask_result(mask);
}

/* Arguments 1 to 4 are a mask, of which only the bits that "lanes" has count. */
static void mask_arguments(const struct dxil_call *c, vsir_id lanes, vsir_id words[4])
{
    for (uint32_t i = 0; i < 4; ++i)
    {
        const vsir_id word = vsir_build_extract(c->b, lanes, i);

        words[i] = vsir_build_u32_op(c->b, VSIR_OP_AND, word, dxil_index_argument(c, 1 + i));
    }
}

struct dxil_value dxil_op_wave_multi_prefix(const struct dxil_call *c)
{
    static const uint8_t ops[] = {VSIR_WAVE_ADD, VSIR_WAVE_AND, VSIR_WAVE_OR, VSIR_WAVE_XOR, VSIR_WAVE_MUL};
    const enum vsir_wave_op op = ops[dxil_constant_argument(c, 5, ARRAY_SIZE(ops))];
    vsir_id value = wave_operand(c, op), keys[4], in_group;
    const vsir_type type = c->arguments[0]->scalar.type;

    mask_arguments(c, ballot(c, vsir_constant(c->program, VSIR_BOOL, true)), keys);
    in_group = begin_groups(c, keys, 4);
    value = vsir_build_select(c->b, in_group, value, vsir_d3d_wave_identity(c->program, op, type));
    value = without_helpers(c, vsir_build(c->b, VSIR_OP_WAVE_PREFIX, type, op, WORDS(value)));
    end_groups(c, in_group);
    return dxil_result_like_argument(c, value);
}

struct dxil_value dxil_op_wave_multi_count(const struct dxil_call *c)
{
    vsir_id words[4];

    mask_arguments(c, ballot(c, dxil_argument(c, 0, VSIR_BOOL)), words);
    return dxil_result(c, vsir_build1(c->b, VSIR_OP_BALLOT_PREFIX, VSIR_U32, vsir_build_vector(c->b, words, 4)));
}

/* From shader model 6.6, thread IDs decide the quads. Any device takes a single row in their order. */
static void note_quad_layout(const struct dxil_call *c)
{
    const uint32_t *size = c->program->properties.group_size;

    if (c->r->module.minor_version >= 6 && (size[1] > 1 || size[2] > 1))
        c->program->properties.flags |= VSIR_PROGRAM_NUMBERED_QUADS;
}

struct dxil_value dxil_op_quad_read_lane(const struct dxil_call *c)
{
    const vsir_id lane = vsir_build_u32_op_constant(c->b, VSIR_OP_AND, dxil_index_argument(c, 1), 3);
    vsir_id values[4];

    note_quad_layout(c);
    if (vsir_is_constant(c->program, lane))
        return read_lane(c, VSIR_OP_QUAD_BROADCAST, lane);
    for (uint32_t i = 0; i < 4; ++i)
        values[i] = read_lane(c, VSIR_OP_QUAD_BROADCAST, vsir_u32(c->program, i)).id;
    return dxil_result_like_argument(c, dxil_choose(c, values, 4, lane));
}

struct dxil_value dxil_op_quad_swap(const struct dxil_call *c)
{
    note_quad_layout(c);
    return read_lane(c, VSIR_OP_QUAD_SWAP, vsir_u32(c->program, dxil_constant_argument(c, 1, 3)));
}

struct dxil_value dxil_op_quad_vote(const struct dxil_call *c)
{
    const enum vsir_opcode op = dxil_constant_argument(c, 1, 2) ? VSIR_OP_LOGICAL_AND : VSIR_OP_LOGICAL_OR;
    vsir_id vote = dxil_argument(c, 0, VSIR_BOOL);

    note_quad_layout(c);
    for (uint32_t direction = 0; direction < 2; ++direction)
        vote = logical(c, op, vote, logical(c, VSIR_OP_QUAD_SWAP, vote, vsir_u32(c->program, direction)));
    return dxil_result(c, vote);
}
