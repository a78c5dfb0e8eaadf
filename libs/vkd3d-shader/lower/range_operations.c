/* The bounds of an instruction's result, from those of its operands. */
#include "lower/float_bounds.h"
#include "lower/range_search.h"
#include "vsir/usage.h"

#define MAX_TABLE_LENGTH 256
#define TABLE_ELEMENTS_PER_STEP 16
/* Direct3D's waves. Vulkan has none larger. */
#define MIN_LANES 4
#define MAX_LANES 128
/* In one dimension of a dispatch. Direct3D allows under 2^26, but some games pass that. */
#define MAX_THREADS (1u << 30)

static struct interval below(uint32_t count)
{
    return count ? (struct interval){0, count - 1} : interval_all(32);
}

static struct interval range_of_sysval(const struct vsir_program *program, enum vsir_sysval sysval, uint32_t component)
{
    const struct vsir_properties *properties = &program->properties;

    switch (sysval)
    {
        case VSIR_SYSVAL_THREAD_ID:
            return below(MAX_THREADS);
        case VSIR_SYSVAL_GROUP_THREAD_ID:
            return below(properties->group_size[component]);
        case VSIR_SYSVAL_GROUP_INDEX:
            return below(properties->group_size[0] * properties->group_size[1] * properties->group_size[2]);
        case VSIR_SYSVAL_CONTROL_POINT_ID:
            return below(properties->output_vertices);
        case VSIR_SYSVAL_GS_INSTANCE_ID:
            return below(properties->instances);
        case VSIR_SYSVAL_LANE_INDEX:
            return below(MAX_LANES);
        case VSIR_SYSVAL_LANE_COUNT:
            return (struct interval){MIN_LANES, MAX_LANES};
        default:
            return interval_all(32);
    }
}

/* Offsets into a tile often come from a table. A load that is out of range gives 0. */
static struct interval range_of_table(struct ranges *r, uint32_t index)
{
    const struct vsir_variable *table = &r->program->variables.items[index];
    struct interval range = {0, 0};

    if (!table->initialiser || table->type != VSIR_U32 || !table->length || table->length > MAX_TABLE_LENGTH)
        return interval_all(32);
    if (!r->is_written)
        r->is_written = vsir_find_written_variables(r->program);
    if (r->is_written[index])
        return interval_all(32);
    r->steps_left -= (int32_t)(table->length / TABLE_ELEMENTS_PER_STEP);
    for (uint32_t i = 0; i < table->length; ++i)
    {
        const int32_t element = (int32_t)vsir_get(r->program, table->initialiser[i])->bits;

        range.low = element < range.low ? element : range.low;
        range.high = element > range.high ? element : range.high;
    }
    return range;
}

static struct interval range_of_conversion(
        struct ranges *r, const struct vsir_instruction *conversion, struct place place)
{
    const vsir_type from = vsir_type_of(r->program, conversion->operands[0]);
    const uint32_t bits = vsir_type_bits(conversion->type);
    struct interval range;

    if (from == VSIR_U64)
        return interval_all(bits);
    range = range_at(r, conversion->operands[0], place);
    return interval_view(range, 16, conversion->op == VSIR_OP_SCONVERT);
}

/* A conversion saturates and takes NaN to 0, or its float is known to fit. */
static struct interval range_of_float(const struct ranges *r, const struct vsir_instruction *conversion)
{
    const uint32_t bits = vsir_type_bits(conversion->type);
    const bool is_signed = conversion->op == VSIR_OP_FTOS || conversion->op == VSIR_OP_FTOS_SAT;
    struct interval range = interval_view(interval_all(bits), bits, is_signed);
    bool follows_rounding;
    const struct float_bounds bounds = float_bounds_of(r->program, conversion->operands[0], &follows_rounding);

    if (bounds.low > (double)range.low)
        range.low = bounds.low < 0.0 ? (int64_t)bounds.low : 0;
    if (bounds.high < (double)range.high)
        range.high = bounds.high > 0.0 ? (int64_t)bounds.high : 0;
    return range;
}

/* Gives the other operand if "id" is the operation on "value" and something, in that order; otherwise 0. */
static vsir_id other_operand(const struct vsir_program *program, vsir_id id, enum vsir_opcode op, vsir_id value)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);

    return instruction->op == op && instruction->operands[0] == value ? instruction->operands[1] : 0;
}

/* The constant d, if "id" is x / d * d; otherwise 0. Both kinds of division are alike for what is not negative. */
static int64_t rounding_step(const struct vsir_program *program, vsir_id id, vsir_id x)
{
    const struct vsir_instruction *product = vsir_get(program, id);

    if (product->op != VSIR_OP_IMUL || !vsir_is_constant(program, product->operands[1]))
        return 0;
    if (other_operand(program, product->operands[0], VSIR_OP_UDIV, x) != product->operands[1]
            && other_operand(program, product->operands[0], VSIR_OP_SDIV, x) != product->operands[1])
        return 0;
    return (int64_t)vsir_get(program, product->operands[1])->bits;
}

/* To take a part of x from x gives the rest of it, which the bounds of the two alone do not show. */
static struct interval range_of_difference(
        struct ranges *r, const struct vsir_instruction *difference, struct place place)
{
    const uint32_t bits = vsir_type_bits(difference->type);
    const vsir_id whole = difference->operands[0], part = difference->operands[1];
    const vsir_id mask = other_operand(r->program, part, VSIR_OP_AND, whole);
    const int64_t step = rounding_step(r->program, part, whole);
    const struct interval x = range_at(r, whole, place);

    if (mask && vsir_is_constant(r->program, mask))
        return interval_without_bits(x, (int64_t)vsir_get(r->program, mask)->bits, bits);
    if (step && step < 1ll << (bits - 1) && interval_view(x, bits, true).low >= 0)
        return interval_apply(VSIR_OP_UREM, x, (struct interval){step, step}, bits);
    return interval_apply(VSIR_OP_ISUB, x, range_at(r, part, place), bits);
}

/* A mask loses the bits that a test has shown to be clear in the other operand. */
static struct interval range_of_common_bits(struct ranges *r, const struct vsir_instruction *masked, struct place place)
{
    const struct interval x = range_at(r, masked->operands[0], place);
    struct interval mask = range_at(r, masked->operands[1], place);
    uint32_t i = place.block == VSIR_NO_BLOCK ? 0 : r->comparisons.first[masked->operands[0]];

    for (; i && mask.low == mask.high && r->steps_left-- > 0; i = r->comparisons.all.items[i].next)
    {
        const struct comparison *test = &r->comparisons.all.items[i];

        if (test->op == VSIR_OP_AND && comparison_holds(test, r->flow, place.block, place.to))
            mask.low = mask.high &= ~(int64_t)test->other;
    }
    return interval_apply(VSIR_OP_AND, x, mask, vsir_type_bits(masked->type));
}

/* DXC writes abs(x) as max(x, 0 - x). */
static bool is_magnitude(const struct vsir_program *program, const struct vsir_instruction *instruction)
{
    const vsir_id zero = vsir_find_constant(program, instruction->type, 0);

    return instruction->op == VSIR_OP_SMAX
            && other_operand(program, instruction->operands[1], VSIR_OP_ISUB, zero) == instruction->operands[0];
}

/* For what may come from another lane or iteration. The comparisons that this lane has passed say nothing of that. */
static struct interval range_elsewhere(struct ranges *r, vsir_id id)
{
    const struct iteration iteration = r->iteration;
    struct interval range;

    r->iteration.counter = 0;
    range = range_at(r, id, anywhere);
    r->iteration = iteration;
    return range;
}

struct interval range_of_operation(struct ranges *r, vsir_id id, struct place place)
{
    const struct vsir_instruction *instruction = vsir_get(r->program, id);
    const uint32_t bits = vsir_type_bits(instruction->type);
    const vsir_id *operands = instruction->operands;
    const struct vsir_instruction *vector;
    struct interval x;

    switch (instruction->op)
    {
        case VSIR_OP_IADD:
        case VSIR_OP_IMUL:
        case VSIR_OP_UDIV:
        case VSIR_OP_SDIV:
        case VSIR_OP_UREM:
        case VSIR_OP_SHL:
        case VSIR_OP_USHR:
        case VSIR_OP_SSHR:
        case VSIR_OP_OR:
        case VSIR_OP_XOR:
        case VSIR_OP_UMIN:
        case VSIR_OP_UMAX:
        case VSIR_OP_SMIN:
        case VSIR_OP_SMAX:
            if (vsir_type_of(r->program, operands[1]) != instruction->type)
                return interval_all(bits);
            x = range_at(r, operands[0], place);
            if (is_magnitude(r->program, instruction))
                return interval_magnitude(x, bits);
            return interval_apply(instruction->op, x, range_at(r, operands[1], place), bits);
        case VSIR_OP_AND:
            return range_of_common_bits(r, instruction, place);
        case VSIR_OP_ISUB:
            return range_of_difference(r, instruction, place);
        case VSIR_OP_INEG:
            return interval_apply(VSIR_OP_ISUB, (struct interval){0, 0}, range_at(r, operands[0], place), bits);
        case VSIR_OP_SELECT:
            x = range_at(r, operands[1], place);
            return interval_union(x, range_at(r, operands[2], place), bits);
        case VSIR_OP_COPY:
            return range_at(r, operands[0], place);
        case VSIR_OP_UCONVERT:
        case VSIR_OP_SCONVERT:
            return range_of_conversion(r, instruction, place);
        case VSIR_OP_FTOU:
        case VSIR_OP_FTOS:
        case VSIR_OP_FTOU_SAT:
        case VSIR_OP_FTOS_SAT:
            return range_of_float(r, instruction);
        case VSIR_OP_UBFE:
            x = interval_view(range_at(r, operands[2], place), 32, false);
            return x.high < 32 ? below(1u << x.high) : interval_all(32);
        case VSIR_OP_BIT_COUNT:
            return below(33);
        case VSIR_OP_FIND_LSB:
        case VSIR_OP_FIND_UMSB:
            x = interval_view(range_at(r, operands[0], place), 32, false);
            return (struct interval){x.low ? 0 : -1, 31};
        case VSIR_OP_BALLOT_COUNT:
        case VSIR_OP_BALLOT_PREFIX:
            return below(MAX_LANES + 1);
        case VSIR_OP_WAVE_READ_FIRST:
            return range_elsewhere(r, operands[0]);
        case VSIR_OP_LOAD:
            return bits == 32 ? range_of_table(r, instruction->literal) : interval_all(bits);
        case VSIR_OP_LOAD_SYSVAL:
            return range_of_sysval(r->program, instruction->literal, 0);
        case VSIR_OP_EXTRACT:
            vector = vsir_get(r->program, operands[0]);
            if (vector->op != VSIR_OP_LOAD_SYSVAL)
                return interval_all(bits);
            return range_of_sysval(r->program, vector->literal, instruction->literal);
        case VSIR_OP_PHI:
            return place.block == VSIR_NO_BLOCK && !r->iteration.counter ? range_of_phi(r, id) : range_elsewhere(r, id);
        default:
            return interval_all(bits);
    }
}
