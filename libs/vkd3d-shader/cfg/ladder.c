/* A switch's cases and the gaps between them divide the selector's values into ranges. A run of ranges with few targets
 * becomes a ladder with one test for each target but the last. A longer run is halved by a comparison, so depth and
 * run time grow with the logarithm. A target that is reached from both halves is a join, so its lanes still meet. */
#include "cfg/ladder.h"
#include "vsir/builder.h"

#include <stdlib.h>

#define MAX_LADDER_TARGETS 9u
#define MAX_LADDER_RANGES 48u

struct range
{
    uint64_t low, high;
    uint32_t target;
};

/* Ranges that "block" has yet to choose between. */
struct run
{
    const struct range *ranges;
    uint32_t count, block;
};

struct lowering
{
    struct vsir_builder builder;
    vsir_id selector;
    vsir_type type;
    uint8_t hints;
    uint32_t default_target;
};

static int compare_ranges(const void *a, const void *b)
{
    const uint64_t x = ((const struct range *)a)->low, y = ((const struct range *)b)->low;

    return (x > y) - (x < y);
}

static void add_range(struct range *ranges, uint32_t *count, struct range range)
{
    if (*count && ranges[*count - 1].target == range.target)
        ranges[*count - 1].high = range.high;
    else
        ranges[(*count)++] = range;
}

static struct run find_ranges(struct arena *arena, const struct vsir_block *block, vsir_type type)
{
    const uint64_t highest = UINT64_MAX >> (64 - vsir_type_bits(type));
    const uint32_t case_count = block->successor_count - 1;
    struct range *cases = ARENA_NEW_UNCLEARED(arena, struct range, case_count);
    struct range *ranges = ARENA_NEW_UNCLEARED(arena, struct range, (size_t)case_count * 2 + 1);
    uint32_t count = 0;
    bool sorted = true;
    uint64_t next = 0;

    for (uint32_t i = 0; i < case_count; ++i)
    {
        const uint64_t value = block->case_values[i] & highest;

        cases[i] = (struct range){value, value, block->successors[i + 1]};
        sorted &= !i || cases[i - 1].low < value;
    }
    if (!sorted)
        qsort(cases, case_count, sizeof(*cases), compare_ranges);

    for (uint32_t i = 0; i < case_count; ++i)
    {
        if (cases[i].low > next)
            add_range(ranges, &count, (struct range){next, cases[i].low - 1, block->successors[0]});
        add_range(ranges, &count, cases[i]);
        next = cases[i].low + 1;
    }
    if (!count || ranges[count - 1].high < highest)
        add_range(ranges, &count, (struct range){next, highest, block->successors[0]});
    return (struct run){ranges, count, 0};
}

static vsir_id constant(const struct lowering *l, uint64_t value)
{
    return vsir_constant(l->builder.program, l->type, value);
}

static uint32_t add_rung(struct lowering *l)
{
    const uint32_t block = vsir_add_block(l->builder.program, l->builder.function);

    l->builder.function->blocks.items[block].hints = l->hints;
    return block;
}

/* The selector is known to lie within the run, so a range at either end needs one bound only. */
static vsir_id test_range(struct lowering *l, const struct run *run, uint32_t index)
{
    const struct range *range = &run->ranges[index];
    struct vsir_builder *b = &l->builder;
    vsir_id offset;

    if (range->low == range->high)
        return vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, l->selector, constant(l, range->low));
    if (!index)
        return vsir_build2(b, VSIR_OP_ULE, VSIR_BOOL, l->selector, constant(l, range->high));
    if (index == run->count - 1)
        return vsir_build2(b, VSIR_OP_ULE, VSIR_BOOL, constant(l, range->low), l->selector);
    offset = vsir_build2(b, VSIR_OP_ISUB, l->type, l->selector, constant(l, range->low));
    return vsir_build2(b, VSIR_OP_ULE, VSIR_BOOL, offset, constant(l, range->high - range->low));
}

/* Lists the run's targets with the default last, and returns their count; or 0 if they are too many for a ladder. */
static uint32_t list_targets(const struct lowering *l, const struct run *run, uint32_t targets[MAX_LADDER_TARGETS + 1])
{
    bool has_default = false;
    uint32_t count = 0;

    if (run->count > MAX_LADDER_RANGES)
        return 0;
    for (uint32_t i = 0; i < run->count; ++i)
    {
        uint32_t known = 0;

        targets[count] = run->ranges[i].target;
        while (targets[known] != targets[count])
            ++known;
        if (targets[count] == l->default_target)
            has_default = true;
        else if (known == count)
            ++count;
        if (count == MAX_LADDER_TARGETS)
            return 0;
    }
    targets[count] = l->default_target;
    return count + has_default;
}

static void build_rungs(struct lowering *l, const struct run *run, const uint32_t *targets, uint32_t count)
{
    struct vsir_builder *b = &l->builder;

    if (count == 1)
        vsir_end_with_jump(b, targets[0]);
    for (uint32_t i = 0; i + 1 < count; ++i)
    {
        const uint32_t next = i + 2 < count ? add_rung(l) : targets[i + 1];
        vsir_id condition = 0;

        for (uint32_t j = 0; j < run->count; ++j)
        {
            if (run->ranges[j].target == targets[i])
            {
                const vsir_id test = test_range(l, run, j);

                condition = condition ? vsir_build2(b, VSIR_OP_LOGICAL_OR, VSIR_BOOL, condition, test) : test;
            }
        }
        vsir_end_with_branch(b, condition, targets[i], next);
        b->block = next;
    }
}

void vsir_build_ladder(struct vsir_program *program, struct vsir_function *function, uint32_t block_index)
{
    const struct vsir_block *block = &function->blocks.items[block_index];
    struct lowering l = {{program, function, block_index}, block->condition, vsir_type_of(program, block->condition),
            block->hints, block->successors[0]};
    /* Each level of halving leaves one run behind. */
    struct run stack[34];
    uint32_t height = 1;

    stack[0] = find_ranges(program->scratch, block, l.type);
    stack[0].block = block_index;
    while (height)
    {
        const struct run run = stack[--height];
        const uint32_t half = run.count / 2;
        uint32_t targets[MAX_LADDER_TARGETS + 1], count;
        vsir_id is_low;

        l.builder.block = run.block;
        count = list_targets(&l, &run, targets);
        if (count)
        {
            build_rungs(&l, &run, targets, count);
            continue;
        }
        stack[height] = (struct run){run.ranges + half, run.count - half, add_rung(&l)};
        stack[height + 1] = (struct run){run.ranges, half, add_rung(&l)};
        is_low = vsir_build2(&l.builder, VSIR_OP_ULT, VSIR_BOOL, l.selector, constant(&l, run.ranges[half].low));
        vsir_end_with_branch(&l.builder, is_low, stack[height + 1].block, stack[height].block);
        height += 2;
    }
}
