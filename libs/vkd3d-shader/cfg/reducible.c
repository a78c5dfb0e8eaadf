/* Makes a graph reducible without copying a block.
 *
 * A loop is a strongly connected component, and its entries are the blocks with an edge from outside. Without the
 * entries, what remains connected are the loops inside it (Steensgaard, 1993). Where a loop has several entries,
 * every edge to one of them goes to a new header instead, which dispatches on a selector. The cost is one walk of a
 * loop for each loop round it, and only irreducible graphs pay it. */
#include "cfg/explain.h"
#include "cfg/selector.h"
#include "cfg/structurizer.h"

/* The blocks members[first] up to members[first + count], within "depth" loops. */
struct block_set
{
    uint32_t first, count, depth;
};

struct reducer
{
    struct vsir_builder builder;
    const struct vsir_cfg *cfg;
    uint32_t selector;
    VECTOR(struct block_set) unsplit;
    uint32_t *members, *finished, *stack, *cursor;
    /* By block: a number that it shares with just the other blocks of its set. Each step draws a new one. */
    uint32_t *label, label_count;
    /* By entry: its new header, and its value of the selector or 0. */
    uint32_t *header, *value;
};

/* Lists in postorder the blocks of a set, and moves them to a new label. */
static void walk_forwards(struct reducer *r, const struct block_set *set, uint32_t from_label, uint32_t to_label)
{
    const struct vsir_edges *successors = &r->cfg->successors;
    uint32_t finished = 0, height = 0;

    for (uint32_t i = 0; i < set->count; ++i)
    {
        uint32_t next = r->members[set->first + i];

        do
        {
            uint32_t top;

            if (r->label[next] == from_label)
            {
                r->label[next] = to_label;
                r->cursor[next] = successors->start[next];
                r->stack[height++] = next;
            }
            if (!height)
                break;
            top = r->stack[height - 1];
            if (r->cursor[top] < successors->start[top + 1])
                next = successors->blocks[r->cursor[top]++];
            else
                r->finished[finished++] = r->stack[--height];
        } while (height);
    }
}

/* Lists the blocks of "from_label" that reach "root", under a new label, and returns their count. */
static uint32_t walk_backwards(struct reducer *r, uint32_t root, uint32_t from_label, uint32_t *list)
{
    const struct vsir_edges *predecessors = &r->cfg->predecessors;
    uint32_t count = 1;

    list[0] = root;
    r->label[root] = ++r->label_count;
    for (uint32_t i = 0; i < count; ++i)
    {
        for (uint32_t edge = predecessors->start[list[i]]; edge < predecessors->start[list[i] + 1]; ++edge)
        {
            const uint32_t source = predecessors->blocks[edge];

            if (r->label[source] == from_label)
            {
                r->label[source] = r->label_count;
                list[count++] = source;
            }
        }
    }
    return count;
}

static bool is_entry(const struct reducer *r, uint32_t block)
{
    const struct vsir_edges *predecessors = &r->cfg->predecessors;

    for (uint32_t edge = predecessors->start[block]; edge < predecessors->start[block + 1]; ++edge)
    {
        if (r->label[predecessors->blocks[edge]] != r->label[block])
            return true;
    }
    return false;
}

static void reduce_loop(struct reducer *r, struct block_set loop)
{
    struct vsir_builder *b = &r->builder;
    uint32_t *members = r->members + loop.first;
    uint32_t entry_count = 0;

    if (loop.depth > VSIR_MAX_NESTING)
        fail_unsupported(b->program->context, CFG_ERROR_NESTED_TOO_DEEPLY,
                "Loops are nested more than %u deep, which is SPIR-V's limit.", VSIR_MAX_NESTING);

    for (uint32_t i = 0; i < loop.count; ++i)
    {
        const uint32_t block = members[i];

        if (!is_entry(r, block))
            continue;
        members[i] = members[entry_count];
        members[entry_count++] = block;
    }
    for (uint32_t i = 0; i < entry_count; ++i)
        r->label[members[i]] = VSIR_NO_BLOCK;
    ASSERT(entry_count);
    if (loop.count > entry_count)
        *VECTOR_PUSH(b->program->scratch, &r->unsplit) =
                (struct block_set){loop.first + entry_count, loop.count - entry_count, loop.depth};
    if (entry_count == 1)
        return;

    b->block = vsir_add_block(b->program, b->function);
    for (uint32_t i = 0; i < entry_count; ++i)
    {
        r->header[members[i]] = b->block;
        r->value[members[i]] = i + 1;
    }
    if (b->program->explanation)
        vsir_explain_entries(b->program, b->function, b->block, members, entry_count);
    vsir_end_with_dispatch(b, r->selector, 1, members, entry_count);
}

/* Finds the strongly connected components as Kosaraju does. */
static void split_into_loops(struct reducer *r, struct block_set set)
{
    const uint32_t walked = ++r->label_count;
    uint32_t first = set.first;

    walk_forwards(r, &set, r->label[r->members[first]], walked);
    for (uint32_t i = set.count; i--;)
    {
        uint32_t count;

        if (r->label[r->finished[i]] != walked)
            continue;
        count = walk_backwards(r, r->finished[i], walked, r->members + first);
        if (count > 1)
            reduce_loop(r, (struct block_set){first, count, set.depth + 1});
        first += count;
    }
}

static void redirect_edges(struct reducer *r, uint32_t block_index)
{
    const struct vsir_block *block = &r->builder.function->blocks.items[block_index];
    uint32_t values[2] = {0};

    ASSERT(block->successor_count <= 2);
    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        values[i] = r->value[block->successors[i]];
        if (values[i])
            block->successors[i] = r->header[block->successors[i]];
    }
    r->builder.block = block_index;
    vsir_store_selector(&r->builder, r->selector, values);
}

void vsir_make_reducible(struct vsir_program *program, struct vsir_function *function, const struct vsir_cfg *cfg)
{
    struct reducer r = {.builder = {program, function, 0}, .cfg = cfg};
    struct arena *arena = program->scratch;
    uint32_t **const arrays[] = {&r.members, &r.finished, &r.stack, &r.cursor, &r.label, &r.header, &r.value};

    for (size_t i = 0; i < ARRAY_SIZE(arrays); ++i)
        *arrays[i] = ARENA_NEW(arena, uint32_t, cfg->block_count);
    r.selector = vsir_add_temp(program, function, VSIR_U32);
    memcpy(r.members, cfg->order, cfg->reachable_count * sizeof(*r.members));

    split_into_loops(&r, (struct block_set){0, cfg->reachable_count, 0});
    while (r.unsplit.count)
        split_into_loops(&r, r.unsplit.items[--r.unsplit.count]);
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
        redirect_edges(&r, cfg->order[i]);
}
