/* Bounds that come from loops, in two ways:
 *
 * - Induction over a loop's phi: if the phi is within some bounds whenever a back edge is taken from within those
 *   bounds, and starts within them, it never leaves them.
 * - Each value of a short loop's counter in turn. In a reduction the stride grows as fewer threads take part, which the
 *   bounds of the two alone do not show. */
#include "lower/range_search.h"

#define MAX_ITERATIONS 16
#define MAX_COUNTER_SEARCH 32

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

struct interval range_of_phi(struct ranges *r, vsir_id id)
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
    r->steps_left -= (int32_t)min_u32(phi->operand_count, RANGE_MAX_STEPS);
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

/* Gives how many values the counter takes, or 0 if they are too many, or one does not follow from the last alone. */
static uint32_t list_values(struct ranges *r, vsir_id counter, int64_t values[MAX_ITERATIONS])
{
    const struct vsir_instruction *phi = vsir_get(r->program, counter);
    const uint32_t start = !vsir_is_constant(r->program, phi->operands[0]);
    const struct interval all = interval_view(ranges_anywhere(r, counter), 32, true);
    int64_t current = (int32_t)vsir_get(r->program, phi->operands[start])->bits;

    for (uint32_t i = 0; i < MAX_ITERATIONS; ++i)
    {
        struct interval next;

        values[i] = current;
        r->iteration = (struct iteration){counter, current};
        next = interval_view(ranges_anywhere(r, phi->operands[!start]), 32, true);
        r->iteration.counter = 0;
        if (next.low != next.high)
            return 0;
        if (next.low == current || next.low < all.low || next.low > all.high)
            return i + 1;
        current = next.low;
    }
    return 0;
}

static bool is_below_in_each_iteration(
        struct ranges *r, vsir_id counter, vsir_id value, struct place place, uint32_t limit)
{
    int64_t values[MAX_ITERATIONS];
    const uint32_t count = list_values(r, counter, values);
    bool is_below = count;

    for (uint32_t i = 0; i < count && is_below; ++i)
    {
        r->iteration = (struct iteration){counter, values[i]};
        is_below = range_is_below(r, value, place, limit);
    }
    r->iteration.counter = 0;
    return is_below;
}

static bool is_counter(const struct ranges *r, vsir_id id)
{
    const struct vsir_instruction *phi = vsir_get(r->program, id);

    if (phi->type != VSIR_U32 || phi->operand_count != 2 || r->flow->block_of[id] == VSIR_NO_BLOCK)
        return false;

    const uint32_t start = !vsir_is_constant(r->program, phi->operands[0]);
    const struct place latch = {vsir_phi_blocks(phi)[!start], r->flow->block_of[id]};

    return vsir_is_constant(r->program, phi->operands[start]) && vsir_cfg_is_reachable(&r->flow->cfg, latch.block)
            && is_back_edge(r, latch);
}

static bool is_among(const vsir_id *ids, uint32_t count, vsir_id id)
{
    while (count && ids[count - 1] != id)
        --count;
    return count;
}

/* Tries the counters that the value's arithmetic comes from. */
bool range_is_below_by_counter(struct ranges *r, vsir_id value, struct place place, uint32_t limit)
{
    vsir_id parts[MAX_COUNTER_SEARCH] = {value};
    uint32_t count = 1;

    for (uint32_t i = 0; i < count; ++i)
    {
        const struct vsir_instruction *part = vsir_get(r->program, parts[i]);
        const bool is_arithmetic = part->op >= VSIR_OP_IADD && part->op <= VSIR_OP_SMAX;

        if (part->op == VSIR_OP_PHI && is_counter(r, parts[i])
                && is_below_in_each_iteration(r, parts[i], value, place, limit))
            return true;
        for (uint32_t j = 0; is_arithmetic && j < part->operand_count && count < MAX_COUNTER_SEARCH; ++j)
        {
            if (!vsir_is_constant(r->program, part->operands[j]) && !is_among(parts, count, part->operands[j]))
                parts[count++] = part->operands[j];
        }
    }
    return false;
}
