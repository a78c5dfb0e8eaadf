/* Edge lists, and the depth-first walk that orders the blocks. */
#include "cfg/cfg.h"

static void walk(struct vsir_cfg *cfg, struct arena *arena)
{
    const uint32_t *start = cfg->successors.start;
    const uint32_t count = cfg->block_count;
    uint32_t *cursor = ARENA_NEW_UNCLEARED(arena, uint32_t, count);
    uint32_t *order = ARENA_NEW_UNCLEARED(arena, uint32_t, count) + count;
    uint32_t block = cfg->entry, seen = 1;

    cfg->preorder = ARENA_NEW_UNCLEARED(arena, uint32_t, count);
    cfg->preorder_index = vsir_new_block_map(arena, count);
    cfg->order_index = vsir_new_block_map(arena, count);
    cfg->walk_parent = vsir_new_block_map(arena, count);
    cfg->has_cycles = false;

    cfg->preorder[0] = block;
    cfg->preorder_index[block] = 0;
    cursor[block] = start[block + 1];
    /* The chain of parents serves as the stack. */
    while (block != VSIR_NO_BLOCK)
    {
        uint32_t next;

        if (cursor[block] == start[block])
        {
            *--order = block;
            cfg->order_index[block] = 0;
            block = cfg->walk_parent[block];
            continue;
        }
        next = cfg->successors.blocks[--cursor[block]];
        if (cfg->preorder_index[next] != VSIR_NO_BLOCK)
        {
            cfg->has_cycles |= cfg->order_index[next] == VSIR_NO_BLOCK;
            continue;
        }
        cfg->preorder_index[next] = seen;
        cfg->preorder[seen++] = next;
        cfg->walk_parent[next] = block;
        cursor[next] = start[next + 1];
        block = next;
    }

    cfg->order = order;
    cfg->reachable_count = seen;
    for (uint32_t i = 0; i < seen; ++i)
        cfg->order_index[order[i]] = i;
}

static void find_predecessors(struct vsir_cfg *cfg, struct arena *arena)
{
    const struct vsir_edges *successors = &cfg->successors;
    uint32_t *blocks = ARENA_NEW_UNCLEARED(arena, uint32_t, successors->start[cfg->block_count]);
    uint32_t *start = ARENA_NEW(arena, uint32_t, (size_t)cfg->block_count + 1);

    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
    {
        for (uint32_t edge = successors->start[cfg->order[i]]; edge < successors->start[cfg->order[i] + 1]; ++edge)
            ++start[successors->blocks[edge]];
    }
    for (uint32_t block = 0; block < cfg->block_count; ++block)
        start[block + 1] += start[block];
    /* Each list is filled from its end, which leaves "start" at its beginning. */
    for (uint32_t i = cfg->reachable_count; i--;)
    {
        for (uint32_t edge = successors->start[cfg->order[i]]; edge < successors->start[cfg->order[i] + 1]; ++edge)
            blocks[--start[successors->blocks[edge]]] = cfg->order[i];
    }
    cfg->predecessors = (struct vsir_edges){start, blocks};
}

void vsir_cfg_init(struct vsir_cfg *cfg, struct arena *arena, const struct vsir_function *function)
{
    const struct vsir_block *blocks = function->blocks.items;
    const uint32_t count = function->blocks.count;
    uint32_t *start = ARENA_NEW_UNCLEARED(arena, uint32_t, (size_t)count + 1);
    uint32_t *targets;

    start[0] = 0;
    for (uint32_t block = 0; block < count; ++block)
        start[block + 1] = start[block] + blocks[block].successor_count;
    targets = ARENA_NEW_UNCLEARED(arena, uint32_t, start[count]);
    for (uint32_t block = 0; block < count; ++block)
    {
        for (uint32_t i = 0; i < blocks[block].successor_count; ++i)
            targets[start[block] + i] = blocks[block].successors[i];
    }

    cfg->block_count = count;
    cfg->entry = 0;
    cfg->successors = (struct vsir_edges){start, targets};
    walk(cfg, arena);
    find_predecessors(cfg, arena);
}

bool vsir_cfg_is_current(const struct vsir_cfg *cfg, const struct vsir_function *function)
{
    const uint32_t *start = cfg->successors.start;

    if (cfg->block_count != function->blocks.count)
        return false;
    for (uint32_t index = 0; index < cfg->block_count; ++index)
    {
        const struct vsir_block *block = &function->blocks.items[index];

        if (block->successor_count != start[index + 1] - start[index])
            return false;
        for (uint32_t i = 0; i < block->successor_count; ++i)
        {
            if (block->successors[i] != cfg->successors.blocks[start[index] + i])
                return false;
        }
    }
    return true;
}

static void mark_blocks_that_reach(const struct vsir_cfg *cfg, uint32_t target, bool *marked, uint32_t *stack)
{
    uint32_t height = 1;

    stack[0] = target;
    marked[target] = true;
    while (height)
    {
        const uint32_t block = stack[--height];

        for (uint32_t edge = cfg->predecessors.start[block]; edge < cfg->predecessors.start[block + 1]; ++edge)
        {
            const uint32_t source = cfg->predecessors.blocks[edge];

            if (!marked[source])
                stack[height++] = source;
            marked[source] = true;
        }
    }
}

void vsir_cfg_init_reversed(struct vsir_cfg *reversed, struct arena *arena, const struct vsir_cfg *cfg)
{
    const uint32_t count = cfg->block_count;
    uint32_t edge_count = cfg->predecessors.start[count];
    uint32_t *start = ARENA_NEW_UNCLEARED(arena, uint32_t, (size_t)count + 2);
    uint32_t *targets = ARENA_NEW_UNCLEARED(arena, uint32_t, (size_t)edge_count + count);
    uint32_t *stack = ARENA_NEW_UNCLEARED(arena, uint32_t, count);
    bool *has_way_out = ARENA_NEW(arena, bool, count);

    memcpy(start, cfg->predecessors.start, ((size_t)count + 1) * sizeof(*start));
    memcpy(targets, cfg->predecessors.blocks, edge_count * sizeof(*targets));
    for (int endless = 0; endless < 2; ++endless)
    {
        for (uint32_t i = cfg->reachable_count; i--;)
        {
            const uint32_t block = cfg->order[i];

            if (has_way_out[block] || (!endless && cfg->successors.start[block] != cfg->successors.start[block + 1]))
                continue;
            targets[edge_count++] = block;
            mark_blocks_that_reach(cfg, block, has_way_out, stack);
        }
    }
    start[count + 1] = edge_count;

    reversed->block_count = count + 1;
    reversed->entry = count;
    reversed->successors = (struct vsir_edges){start, targets};
    walk(reversed, arena);
    find_predecessors(reversed, arena);
}
