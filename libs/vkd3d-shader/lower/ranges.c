/* A question is answered by following the value's operands, for a fixed number of steps and to a fixed depth. Masks,
 * shifts, thread ids and constant tables answer most. Only if they do not is the graph analysed, for two more sources
 * of bounds:
 *
 * - The comparisons that hold where the value is used.
 * - Induction over a loop's phi: if the phi is within some bounds whenever a back edge is taken from within those
 *   bounds, and starts within them, it never leaves them. */
#include "lower/ranges.h"
#include "lower/comparisons.h"
#include "lower/float_bounds.h"
#include "vsir/usage.h"

#define MAX_STEPS 256
#define MAX_DEPTH 24
#define MAX_TABLE_LENGTH 256
#define TABLE_ELEMENTS_PER_STEP 16
#define CACHE_SIZE 64
/* Direct3D's waves. Vulkan has none larger. */
#define MIN_LANES 4
#define MAX_LANES 128
/* In one dimension of a dispatch. Direct3D allows under 2^26, but some games pass that. */
#define MAX_THREADS (1u << 30)

/* A block, or the edge from it to "to". With VSIR_NO_BLOCK for the block, it is anywhere. */
struct place
{
    uint32_t block, to;
};

static const struct place anywhere = {VSIR_NO_BLOCK, VSIR_NO_BLOCK};

struct hypothesis
{
    vsir_id phi;
    struct interval range;
    const struct hypothesis *outer;
};

struct answer
{
    vsir_id value;
    uint32_t block;
    struct interval range;
};

struct ranges
{
    const struct vsir_program *program;
    struct vsir_job *job;
    uint32_t function;
    /* NULL until it is needed. */
    struct flow *flow;
    struct comparisons comparisons;
    /* By variable; NULL until it is needed. */
    const bool *is_written;

    int32_t steps_left;
    uint32_t depth;
    const struct hypothesis *hypothesis;
    /* Recent answers that rest on no hypothesis. Neighbouring accesses mostly share the better part of an index. */
    struct answer cache[CACHE_SIZE];
};

static struct interval range_at(struct ranges *r, vsir_id id, struct place place);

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

/* By how much "next" exceeds the phi, if that is a constant; otherwise 0. */
static int64_t step_of(const struct vsir_program *program, vsir_id phi, vsir_id next)
{
    const struct vsir_instruction *sum = vsir_get(program, next);
    uint64_t bits;

    if (sum->op != VSIR_OP_IADD || sum->operands[0] != phi || !vsir_is_constant(program, sum->operands[1]))
        return 0;
    bits = vsir_get(program, sum->operands[1])->bits;
    return sum->type == VSIR_U16 ? (int16_t)bits : (int32_t)bits;
}

static bool is_invariant(const struct ranges *r, vsir_id value, uint32_t header)
{
    const uint32_t block = r->flow->block_of[value];

    return vsir_is_constant(r->program, value)
            || (block != VSIR_NO_BLOCK && block != header && vsir_dominates(&r->flow->dominators, block, header));
}

/* LLVM ends a counted loop with "next != limit". That bounds a counter which starts short of the limit and cannot step
 * over it. */
static bool counts_to_limit(struct ranges *r, vsir_id phi, vsir_id next, struct place edge, struct interval *range)
{
    const int64_t step = step_of(r->program, phi, next);
    const uint32_t bits = vsir_type_bits(vsir_type_of(r->program, phi));

    for (uint32_t i = r->comparisons.first[next]; step && i && r->steps_left-- > 0;
            i = r->comparisons.all.items[i].next)
    {
        const struct comparison *test = &r->comparisons.all.items[i];
        struct interval limit;

        if (test->op != VSIR_OP_INE || !comparison_holds(test, r->flow, edge.block, edge.to)
                || !is_invariant(r, test->other, edge.to))
            continue;
        limit = interval_view(range_at(r, test->other, (struct place){edge.to, VSIR_NO_BLOCK}), bits, true);
        if (step != 1 && step != -1
                && (range->low != range->high || limit.low != limit.high || (limit.low - range->low) % step))
            continue;
        if (step > 0 ? range->high >= limit.low : range->low <= limit.high)
            continue;
        *(step > 0 ? &range->high : &range->low) = (step > 0 ? limit.high : limit.low) - step;
        return true;
    }
    return false;
}

static bool is_back_edge(const struct ranges *r, struct place edge)
{
    return vsir_dominates(&r->flow->dominators, edge.to, edge.block);
}

/* Adds what the back edges bring, or what the others do. Without "*is_set", the range starts empty. */
static void add_incoming(struct ranges *r, vsir_id id, bool from_back_edges, struct interval *range, bool *is_set)
{
    const struct vsir_instruction *phi = vsir_get(r->program, id);

    for (uint32_t i = 0; i < phi->operand_count; ++i)
    {
        const struct place edge = {vsir_phi_blocks(phi)[i], r->flow->block_of[id]};
        struct interval incoming;

        if (!vsir_cfg_is_reachable(&r->flow->cfg, edge.block) || is_back_edge(r, edge) != from_back_edges)
            continue;
        incoming = range_at(r, phi->operands[i], edge);
        *range = *is_set ? interval_union(*range, incoming, vsir_type_bits(phi->type)) : incoming;
        *is_set = true;
    }
}

static bool holds_by_induction(struct ranges *r, vsir_id phi, struct interval guess, struct interval *range)
{
    const struct hypothesis hypothesis = {phi, guess, r->hypothesis};
    struct interval found = *range;
    bool is_set = true;

    /* A guess that leaves out the start is wrong, and may not even be an interval. */
    if (found.low < guess.low || found.high > guess.high)
        return false;
    r->hypothesis = &hypothesis;
    add_incoming(r, phi, true, &found, &is_set);
    r->hypothesis = hypothesis.outer;
    found = interval_view(found, vsir_type_bits(vsir_type_of(r->program, phi)), true);
    if (found.low < guess.low || found.high > guess.high)
        return false;
    *range = found;
    return true;
}

/* A constant step from a constant start passes over the values in between. */
static struct interval round_to_steps(struct interval range, struct interval start, int64_t step)
{
    if (start.low == start.high && step > 0 && range.low == start.low)
        range.high -= (range.high - start.low) % step;
    return range;
}

static struct interval range_of_phi(struct ranges *r, vsir_id id)
{
    const struct vsir_instruction *phi = vsir_get(r->program, id);
    const uint32_t bits = vsir_type_bits(phi->type);
    /* Far enough for any array, and near enough that a step or a doubling from there does not change the sign. */
    const int64_t far = (1ll << (bits - 2)) - 1;
    uint32_t back_edge_count = 0;
    struct interval start, range;
    struct place latch = anywhere;
    bool is_set = false;
    vsir_id next = 0;

    for (const struct hypothesis *hypothesis = r->hypothesis; hypothesis; hypothesis = hypothesis->outer)
    {
        if (hypothesis->phi == id)
            return hypothesis->range;
    }
    r->steps_left -= (int32_t)min_u32(phi->operand_count, MAX_STEPS);
    if (!r->flow || r->flow->block_of[id] == VSIR_NO_BLOCK || r->steps_left < 0)
        return interval_all(bits);
    for (uint32_t i = 0; i < phi->operand_count; ++i)
    {
        const struct place edge = {vsir_phi_blocks(phi)[i], r->flow->block_of[id]};

        if (!vsir_cfg_is_reachable(&r->flow->cfg, edge.block) || !is_back_edge(r, edge))
            continue;
        ++back_edge_count;
        latch = edge;
        next = phi->operands[i];
    }

    start = interval_all(bits);
    add_incoming(r, id, false, &start, &is_set);
    if (!back_edge_count)
        return start;
    range = start = interval_view(start, bits, true);
    if (start.low < -far || start.high > far)
        return interval_all(bits);
    if (back_edge_count == 1 && counts_to_limit(r, id, next, latch, &range))
        return range;
    if (holds_by_induction(r, id, (struct interval){start.low, far}, &range))
        return round_to_steps(range, start, back_edge_count == 1 ? step_of(r->program, id, next) : 0);
    if (holds_by_induction(r, id, (struct interval){0, start.high}, &range)
            || holds_by_induction(r, id, (struct interval){-far, start.high}, &range))
        return range;
    return interval_all(bits);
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

/* DXC writes abs(x) as max(x, 0 - x). */
static bool is_magnitude(const struct vsir_program *program, const struct vsir_instruction *instruction)
{
    const vsir_id zero = vsir_find_constant(program, instruction->type, 0);

    return instruction->op == VSIR_OP_SMAX
            && other_operand(program, instruction->operands[1], VSIR_OP_ISUB, zero) == instruction->operands[0];
}

static struct interval range_of_operation(struct ranges *r, vsir_id id, struct place place)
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
        case VSIR_OP_AND:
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
        /* The comparisons that this lane has passed say nothing of another. */
        case VSIR_OP_WAVE_READ_FIRST:
            return range_at(r, operands[0], anywhere);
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
            return place.block == VSIR_NO_BLOCK ? range_of_phi(r, id) : range_at(r, id, anywhere);
        default:
            return interval_all(bits);
    }
}

static struct interval narrow(struct ranges *r, vsir_id id, struct place place, struct interval range)
{
    const uint32_t bits = vsir_type_bits(vsir_type_of(r->program, id));

    for (uint32_t i = r->comparisons.first[id]; i && r->steps_left-- > 0; i = r->comparisons.all.items[i].next)
    {
        const struct comparison *test = &r->comparisons.all.items[i];
        /* Before the branch, so that the same comparison is not tried the other way round. */
        const struct place before = {test->from, VSIR_NO_BLOCK};

        if (!comparison_holds(test, r->flow, place.block, place.to))
            continue;
        if (test->op == VSIR_OP_AND)
            range = interval_narrow_by_mask(range, test->other, bits);
        else
            range = interval_narrow(range, test->op, range_at(r, test->other, before), test->is_swapped, bits);
    }
    return range;
}

static struct interval range_at(struct ranges *r, vsir_id id, struct place place)
{
    const struct vsir_instruction *instruction = vsir_get(r->program, id);
    struct answer *answer = &r->cache[(id + place.block * 17) % CACHE_SIZE];
    struct interval range;

    if (instruction->op == VSIR_OP_CONSTANT)
        return (struct interval){(int64_t)instruction->bits, (int64_t)instruction->bits};
    if (answer->value == id && answer->block == place.block && place.to == VSIR_NO_BLOCK)
        return answer->range;
    if (--r->steps_left < 0 || r->depth == MAX_DEPTH)
        return interval_all(vsir_type_bits(instruction->type));

    ++r->depth;
    range = range_of_operation(r, id, place);
    if (place.block != VSIR_NO_BLOCK)
        range = narrow(r, id, place, range);
    --r->depth;
    if (!r->hypothesis && place.to == VSIR_NO_BLOCK && r->steps_left >= 0)
        *answer = (struct answer){id, place.block, range};
    return range;
}

struct interval ranges_anywhere(struct ranges *r, vsir_id value)
{
    r->steps_left = MAX_STEPS;
    return range_at(r, value, anywhere);
}

static bool is_below(struct ranges *r, vsir_id value, struct place place, uint32_t limit)
{
    r->steps_left = MAX_STEPS;
    return interval_view(range_at(r, value, place), 32, false).high < limit;
}

bool ranges_prove_below(struct ranges *r, vsir_id value, vsir_id user, uint32_t limit)
{
    if (!r->flow)
    {
        if (is_below(r, value, anywhere, limit))
            return true;
        if (r->program->functions[r->function].blocks.count == 1)
            return false;
        r->flow = flow_of(r->job, r->function);
        comparisons_init(&r->comparisons, r->program, &r->program->functions[r->function], r->flow);
        memset(r->cache, 0, sizeof(r->cache));
    }
    if (r->flow->block_of[user] == VSIR_NO_BLOCK)
        return false;
    return is_below(r, value, (struct place){r->flow->block_of[user], VSIR_NO_BLOCK}, limit);
}

struct ranges *ranges_create(struct vsir_job *job, uint32_t function)
{
    struct ranges *r = ARENA_NEW(job->program->arena, struct ranges, 1);

    r->program = job->program;
    r->job = job;
    r->function = function;
    return r;
}
