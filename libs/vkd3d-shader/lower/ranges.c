/* A question is answered by following the value's operands, for a fixed number of steps and to a fixed depth. Masks,
 * shifts, thread ids and constant tables answer most. Only if they do not is the graph analysed, for the comparisons
 * that hold where the value is used, and for loops. */
#include "lower/range_search.h"

#define MAX_DEPTH 24

static struct interval narrow_by_sum(struct ranges *r, vsir_id id, const struct comparison *test, struct interval range)
{
    const struct vsir_instruction *sum = vsir_get(r->program, test->sum);
    const uint32_t bits = vsir_type_bits(sum->type);
    const struct place before = {test->from, VSIR_NO_BLOCK};
    const struct interval added = range_at(r, sum->operands[sum->operands[0] == id], before);
    struct interval total = interval_apply(VSIR_OP_IADD, range, added, bits);

    total = interval_narrow(total, test->op, range_at(r, test->other, before), test->is_swapped, bits);
    total = interval_apply(VSIR_OP_ISUB, total, added, bits);
    range = interval_narrow(range, VSIR_OP_SLE, total, false, bits);
    return interval_narrow(range, VSIR_OP_SLE, total, true, bits);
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
        if (test->sum)
            range = narrow_by_sum(r, id, test, range);
        else if (test->op == VSIR_OP_AND)
            range = interval_narrow_by_mask(range, test->other, bits);
        else
            range = interval_narrow(range, test->op, range_at(r, test->other, before), test->is_swapped, bits);
    }
    return range;
}

struct interval range_at(struct ranges *r, vsir_id id, struct place place)
{
    const struct vsir_instruction *instruction = vsir_get(r->program, id);
    struct answer *answer = &r->cache[(id + place.block * 17) % RANGE_CACHE_SIZE];
    struct interval range;

    if (instruction->op == VSIR_OP_CONSTANT)
        return (struct interval){(int64_t)instruction->bits, (int64_t)instruction->bits};
    if (id == r->iteration.counter)
        return (struct interval){r->iteration.value, r->iteration.value};
    if (answer->value == id && answer->block == place.block && place.to == VSIR_NO_BLOCK && !r->iteration.counter)
        return answer->range;
    if (--r->steps_left < 0 || r->depth == MAX_DEPTH)
        return interval_all(vsir_type_bits(instruction->type));

    ++r->depth;
    range = range_of_operation(r, id, place);
    if (place.block != VSIR_NO_BLOCK)
        range = narrow(r, id, place, range);
    --r->depth;
    if (!r->hypothesis && !r->iteration.counter && place.to == VSIR_NO_BLOCK && r->steps_left >= 0)
        *answer = (struct answer){id, place.block, range};
    return range;
}

struct interval ranges_anywhere(struct ranges *r, vsir_id value)
{
    r->steps_left = RANGE_MAX_STEPS;
    return range_at(r, value, anywhere);
}

bool range_is_below(struct ranges *r, vsir_id value, struct place place, uint32_t limit)
{
    r->steps_left = RANGE_MAX_STEPS;
    return interval_view(range_at(r, value, place), 32, false).high < limit;
}

bool ranges_prove_below(struct ranges *r, vsir_id value, vsir_id user, uint32_t limit)
{
    if (!r->flow)
    {
        if (range_is_below(r, value, anywhere, limit))
            return true;
        if (r->program->functions[r->function].blocks.count == 1)
            return false;
        r->flow = flow_of(r->job, r->function);
        comparisons_init(&r->comparisons, r->program, &r->program->functions[r->function], r->flow);
        memset(r->cache, 0, sizeof(r->cache));
    }
    if (r->flow->block_of[user] == VSIR_NO_BLOCK)
        return false;

    const struct place place = {r->flow->block_of[user], VSIR_NO_BLOCK};

    return range_is_below(r, value, place, limit) || range_is_below_by_counter(r, value, place, limit);
}

struct ranges *ranges_create(struct vsir_job *job, uint32_t function)
{
    struct ranges *r = ARENA_NEW(job->program->arena, struct ranges, 1);

    r->program = job->program;
    r->job = job;
    r->function = function;
    return r;
}
