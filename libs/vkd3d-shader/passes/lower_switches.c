/* Turns switches into ladders of branches.
 *
 * The cases and the gaps between them divide the selector's values into ranges. A run of ranges with few targets
 * becomes a ladder with one test for each target but the last. A longer run is halved by a comparison, so depth and
 * run time grow with the logarithm. A target that is reached from both halves is a join, so its lanes still meet. */
#include "passes/passes.h"
#include "vsir/builder.h"

#include <stdlib.h>

#define MAX_LADDER_TARGETS 9u
#define MAX_LADDER_RANGES 48u
/* Each rung that leads to a block adds a value to each of its phis. Beyond these, that costs more than a join. */
#define MANY_CASES 64u
#define MANY_PHIS 8u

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

    for (uint32_t i = 0; i < case_count; next = cases[i++].low + 1)
    {
        if (cases[i].low > next)
            add_range(ranges, &count, (struct range){next, cases[i].low - 1, block->successors[0]});
        add_range(ranges, &count, cases[i]);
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
        else if (known == count && ++count == MAX_LADDER_TARGETS)
            return 0;
    }
    targets[count] = l->default_target;
    return count + has_default;
}

static void build_ladder(struct lowering *l, const struct run *run, const uint32_t *targets, uint32_t count)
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

void vsir_lower_switch(struct vsir_program *program, struct vsir_function *function, uint32_t block_index)
{
    const struct vsir_block *block = &function->blocks.items[block_index];
    struct lowering l = {{program, function, block_index}, block->condition, vsir_type_of(program, block->condition),
            block->hints, block->successors[0]};
    /* Each level of halving leaves one run behind. */
    struct run stack[34];
    uint32_t height = 1;

    stack[0] = find_ranges(program->arena, block, l.type);
    stack[0].block = block_index;
    while (height)
    {
        const struct run run = stack[--height];
        const uint32_t half = run.count / 2;
        uint32_t targets[MAX_LADDER_TARGETS + 1], count;
        vsir_id is_low;

        l.builder.block = run.block;
        if ((count = list_targets(&l, &run, targets)))
        {
            build_ladder(&l, &run, targets, count);
            continue;
        }
        stack[height] = (struct run){run.ranges + half, run.count - half, add_rung(&l)};
        stack[height + 1] = (struct run){run.ranges, half, add_rung(&l)};
        is_low = vsir_build2(&l.builder, VSIR_OP_ULT, VSIR_BOOL, l.selector, constant(&l, run.ranges[half].low));
        vsir_end_with_branch(&l.builder, is_low, stack[height + 1].block, stack[height].block);
        height += 2;
    }
}

/* A rung that leads to a block, and the switch that the rung comes from. */
struct rung_edge
{
    uint32_t rung, origin, next;
};

struct phi_fixer
{
    struct vsir_program *program;
    VECTOR(struct rung_edge) edges;
    /* By original block: its list of edges from rungs, as 1 + the index of the first; whether it was a switch. */
    uint32_t *first_edge;
    bool *was_switch;
    /* By switch: the value that the phi in hand takes from it. */
    vsir_id *values;
    /* By original block: the latest block that gathers a switch's edges to it. */
    uint32_t *gatherers;
};

static bool has_many_phis(const struct vsir_program *program, const struct vsir_block *block)
{
    uint32_t count = 0;

    for (vsir_id id = block->first; count < MANY_PHIS && vsir_get(program, id)->op == VSIR_OP_PHI;
            id = vsir_get(program, id)->next)
        ++count;
    return count == MANY_PHIS;
}

/* Leads all of a switch's edges to a target with many phis through one new block, so that the phis do not grow. */
static void gather_edges(const struct phi_fixer *f, struct vsir_function *function, uint32_t origin)
{
    const uint32_t count = function->blocks.items[origin].successor_count, first_new = function->blocks.count;
    uint32_t *successors = function->blocks.items[origin].successors;

    for (uint32_t i = 0; count > MANY_CASES && i < count; ++i)
    {
        const uint32_t target = successors[i];

        if (!has_many_phis(f->program, &function->blocks.items[target]))
            continue;
        if (f->gatherers[target] < first_new)
        {
            f->gatherers[target] = vsir_add_block(f->program, function);
            vsir_end_with_jump(&(struct vsir_builder){f->program, function, f->gatherers[target]}, target);
        }
        successors[i] = f->gatherers[target];
    }
}

static void note_rung(struct phi_fixer *f, const struct vsir_function *function, uint32_t rung, uint32_t origin)
{
    const struct vsir_block *block = &function->blocks.items[rung];

    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        const uint32_t target = block->successors[i];

        if (vsir_get(f->program, function->blocks.items[target].first)->op != VSIR_OP_PHI)
            continue;
        *VECTOR_PUSH(f->program->arena, &f->edges) = (struct rung_edge){rung, origin, f->first_edge[target]};
        f->first_edge[target] = f->edges.count;
    }
}

/* Replaces the switches that a phi names with their rungs. */
static void fix_phi(const struct phi_fixer *f, struct vsir_instruction *phi, uint32_t first_edge)
{
    const struct vsir_instruction old = *phi;
    uint32_t count = 0;

    for (uint32_t i = 0; i < old.operand_count; ++i)
    {
        f->values[vsir_phi_blocks(&old)[i]] = old.operands[i];
        count += !f->was_switch[vsir_phi_blocks(&old)[i]];
    }
    for (uint32_t edge = first_edge; edge; edge = f->edges.items[edge - 1].next)
        ++count;
    phi->operands = ARENA_NEW_UNCLEARED(f->program->arena, vsir_id, (size_t)count * 2);
    phi->operand_count = count;

    for (uint32_t edge = first_edge; edge; edge = f->edges.items[edge - 1].next)
    {
        phi->operands[--count] = f->values[f->edges.items[edge - 1].origin];
        vsir_phi_blocks(phi)[count] = f->edges.items[edge - 1].rung;
    }
    for (uint32_t i = old.operand_count; i--;)
    {
        if (f->was_switch[vsir_phi_blocks(&old)[i]])
            continue;
        phi->operands[--count] = old.operands[i];
        vsir_phi_blocks(phi)[count] = vsir_phi_blocks(&old)[i];
    }
}

void vsir_lower_switches(struct vsir_program *program, struct vsir_function *function)
{
    const uint32_t count = function->blocks.count;
    struct phi_fixer f = {.program = program};
    uint32_t block = 0;

    while (block < count && function->blocks.items[block].terminator != VSIR_TERMINATOR_SWITCH)
        ++block;
    if (block == count)
        return;

    f.first_edge = ARENA_NEW(program->arena, uint32_t, count);
    f.was_switch = ARENA_NEW(program->arena, bool, count);
    f.values = ARENA_NEW(program->arena, vsir_id, count);
    f.gatherers = ARENA_NEW(program->arena, uint32_t, count);
    for (; block < count; ++block)
    {
        uint32_t rung = function->blocks.count;

        if (!(f.was_switch[block] = function->blocks.items[block].terminator == VSIR_TERMINATOR_SWITCH))
            continue;
        gather_edges(&f, function, block);
        vsir_lower_switch(program, function, block);
        note_rung(&f, function, block, block);
        for (; rung < function->blocks.count; ++rung)
            note_rung(&f, function, rung, block);
    }
    for (block = 0; block < count; ++block)
    {
        for (vsir_id id = function->blocks.items[block].first;
                f.first_edge[block] && vsir_get(program, id)->op == VSIR_OP_PHI; id = vsir_get(program, id)->next)
            fix_phi(&f, vsir_get(program, id), f.first_edge[block]);
    }
}
