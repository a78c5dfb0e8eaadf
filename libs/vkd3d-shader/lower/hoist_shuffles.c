/* Moves a shuffle out of a small arm, so that it can read the lanes that do not take that arm.
 *
 * In "i >= n ? WaveReadLaneAt(x, i - n) : 0", HLSL 2021 makes a branch, and the read is then of an inactive lane.
 * DirectStorage's decompressor counts on the value all the same. What an active lane gave does not change. */
#include "lower/support.h"

/* These have no effect and cannot fault, whichever lanes run them. */
static const bool is_harmless[VSIR_OP_COUNT] = {[VSIR_OP_WAVE_SHUFFLE] = true,
        [VSIR_OP_WAVE_BROADCAST] = true,
        [VSIR_OP_COPY] = true,
        [VSIR_OP_SELECT] = true,
        [VSIR_OP_BITCAST] = true,
        [VSIR_OP_IADD] = true,
        [VSIR_OP_ISUB] = true,
        [VSIR_OP_IMUL] = true,
        [VSIR_OP_SHL] = true,
        [VSIR_OP_USHR] = true,
        [VSIR_OP_AND] = true,
        [VSIR_OP_OR] = true,
        [VSIR_OP_XOR] = true,
        [VSIR_OP_NOT] = true,
        [VSIR_OP_UMIN] = true,
        [VSIR_OP_UMAX] = true};

/* The last shuffle that has only harmless instructions before it, or 0. */
static vsir_id find_last_shuffle(const struct vsir_program *program, const struct vsir_block *arm)
{
    vsir_id last = 0;

    VSIR_FOR_EACH_IN_BLOCK (id, program, arm)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);
        const bool is_lane = instruction->op == VSIR_OP_LOAD_SYSVAL && instruction->literal == VSIR_SYSVAL_LANE_INDEX;

        if (!is_harmless[instruction->op] && !is_lane)
            break;
        if (instruction->op == VSIR_OP_WAVE_SHUFFLE || instruction->op == VSIR_OP_WAVE_BROADCAST)
            last = id;
    }
    return last;
}

static void hoist(struct vsir_program *program, struct vsir_block *header, struct vsir_block *arm)
{
    const vsir_id last = find_last_shuffle(program, arm);
    vsir_id id = 0;

    while (id != last)
    {
        id = arm->first;
        arm->first = vsir_get(program, id)->next;
        vsir_insert(program, header, header->last, id);
    }
    if (!arm->first)
        arm->last = 0;
}

static uint32_t *count_entries(const struct vsir_program *program, const struct vsir_function *function)
{
    uint32_t *counts = ARENA_NEW(program->scratch, uint32_t, function->blocks.count);

    for (uint32_t block = 0; block < function->blocks.count; ++block)
    {
        for (uint32_t i = 0; i < function->blocks.items[block].successor_count; ++i)
            ++counts[function->blocks.items[block].successors[i]];
    }
    return counts;
}

/* Where a block that has one way in and one way out leads; otherwise the block itself. */
static uint32_t skip_arm(const struct vsir_function *function, const uint32_t *entries, uint32_t block)
{
    const struct vsir_block *arm = &function->blocks.items[block];

    return entries[block] == 1 && arm->terminator == VSIR_TERMINATOR_JUMP ? arm->successors[0] : block;
}

/* Both ways must meet at once. The block after a loop, where lanes of different iterations gather, is no such arm. */
static void hoist_shuffles(struct vsir_job *job, uint32_t index)
{
    struct vsir_program *program = job->program;
    const struct vsir_function *function = &program->functions[index];
    const uint32_t *entries;

    if (!program->has_op[VSIR_OP_WAVE_SHUFFLE] && !program->has_op[VSIR_OP_WAVE_BROADCAST])
        return;
    entries = count_entries(program, function);
    for (uint32_t block = 0; block < function->blocks.count; ++block)
    {
        struct vsir_block *header = &function->blocks.items[block];
        uint32_t merge;

        if (header->terminator != VSIR_TERMINATOR_BRANCH)
            continue;
        merge = skip_arm(function, entries, header->successors[0]);
        if (merge != skip_arm(function, entries, header->successors[1]))
            continue;
        for (uint32_t i = 0; i < 2; ++i)
        {
            if (header->successors[i] != merge)
                hoist(program, header, &function->blocks.items[header->successors[i]]);
        }
    }
}

const struct vsir_pass lower_hoist_shuffles = {
        .name = "hoist-shuffles", .run_function = hoist_shuffles, .needs_edges = true};
