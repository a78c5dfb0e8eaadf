#include "graph.h"
#include "cfg/cfg.h"
#include "cfg/thresholds.h"
#include "vsir/builder.h"
#include "wave.h"

#include <stdlib.h>

static void add_edge(struct graph *graph, uint32_t from, uint32_t to)
{
    struct graph_block *block = &graph->blocks[from];

    if (to && block->successor_count < GRAPH_MAX_SUCCESSORS)
        block->successors[block->successor_count++] = (uint16_t)to;
}

void graph_from_text(struct graph *graph, const char *text)
{
    static const char letters[] = "wpsecbumol";

    graph->count = 1;
    graph->blocks[0] = (struct graph_block){0};
    while (*text)
    {
        char *end = (char *)text + 1;

        if (*text == ' ')
            graph->blocks[graph->count++] = (struct graph_block){0};
        else if (strchr(letters, *text))
            graph->blocks[graph->count - 1].flags |= (uint16_t)(1u << (strchr(letters, *text) - letters));
        else if (*text != ',' && *text != '-')
            add_edge(graph, graph->count - 1, (uint32_t)strtoul(text, &end, 10));
        text = end;
    }
}

void graph_random_flags(struct graph *graph, uint64_t *state)
{
    const uint32_t waves = next_random(state, 5), phis = next_random(state, 5), oddities = next_random(state, 4);
    const uint32_t shares = next_random(state, 2) ? next_random(state, 5) : 0;

    for (uint32_t i = 0; i < graph->count; ++i)
    {
        uint32_t flags = next_random(state, 2) ? GRAPH_SWAPS : 0;

        flags |= next_random(state, 4) < waves ? GRAPH_WAVE : 0;
        flags |= next_random(state, 4) < phis ? GRAPH_PHIS : 0;
        flags |= next_random(state, 8) < oddities ? GRAPH_EMPTY : 0;
        flags |= next_random(state, graph->count + 20) < oddities ? GRAPH_CONSTANT : 0;
        flags |= next_random(state, 40) < oddities ? GRAPH_UNREACHABLE : 0;
        flags |= next_random(state, 4) < shares ? GRAPH_SHARES : 0;
        flags |= next_random(state, 2) ? GRAPH_POLLS : 0;
        graph->blocks[i].flags = (uint16_t)(flags | (graph->count > 30 ? GRAPH_BIASED : 0));
    }
}

/* Each block gets an edge from a recent one. Going up the chain of those mostly leads to a dominator. */
static void add_spanning_tree(struct graph *graph, uint64_t *state, uint16_t *parents)
{
    const uint32_t reach = 1 + next_random(state, 3);

    parents[0] = 0;
    for (uint32_t i = 1; i < graph->count; ++i)
    {
        parents[i] = (uint16_t)(i - 1 - next_random(state, min_u32(i, reach)));
        if (graph->blocks[parents[i]].successor_count > 1)
            parents[i] = (uint16_t)(i - 1);
        /* One block in fifty stays dead. */
        if (next_random(state, 50 * (1 + graph->count / 10)))
            add_edge(graph, parents[i], i);
    }
}

/* Loops within loops, each with its header in the first half and its latch in the second. Any block may skip ahead. */
static void make_deep_nest(struct graph *graph, uint64_t *state)
{
    const uint32_t count = graph->count = 36 + 2 * next_random(state, 12);

    memset(graph->blocks, 0, count * sizeof(*graph->blocks));
    for (uint32_t i = 0; i + 1 < count; ++i)
    {
        const uint32_t latch = count - 1 - i;

        add_edge(graph, i, i + 1);
        if (i >= count / 2)
            add_edge(graph, i, latch);
        else if (next_random(state, 4))
            add_edge(graph, i, min_u32(latch + next_random(state, 3), count - 1));
    }
    graph_random_flags(graph, state);
}

void graph_random(struct graph *graph, uint64_t seed)
{
    uint64_t state = seed * 0x2545f4914f6cdd1dull;
    const uint32_t count = next_random(&state, 40) ? 3 + next_random(&state, 26) : 60 + next_random(&state, 340);
    const uint32_t backwards = next_random(&state, 4), wild = next_random(&state, 3), far = next_random(&state, 9);
    const uint32_t span = 1 + next_random(&state, 8), switches = next_random(&state, 3);
    uint16_t parents[GRAPH_MAX_BLOCKS];

    if (!next_random(&state, 100))
    {
        make_deep_nest(graph, &state);
        return;
    }
    graph->count = count;
    memset(graph->blocks, 0, count * sizeof(*graph->blocks));
    add_spanning_tree(graph, &state, parents);
    for (uint32_t i = 0; i < count; ++i)
    {
        uint32_t wanted = next_random(&state, 16) ? 1 + (next_random(&state, 4) != 0) : 0;

        if (next_random(&state, 16) < switches)
            wanted = 3 + next_random(&state, next_random(&state, 4) ? 3 : GRAPH_MAX_SUCCESSORS - 2);
        for (uint32_t edge = graph->blocks[i].successor_count; edge < wanted; ++edge)
        {
            uint32_t target = i + 1 + next_random(&state, span + wanted);

            if (next_random(&state, 8) < far)
                target = count - 1 - next_random(&state, 3);
            if (target <= i || target >= count)
                target = i + 1 < count ? count - 1 : 0;
            if (next_random(&state, count > 30 ? 24 : 8) < backwards)
            {
                target = i;
                for (uint32_t steps = next_random(&state, next_random(&state, 8) ? 5 : count); steps && target; --steps)
                    target = wild == 2 ? target - 1 : parents[target];
            }
            add_edge(graph, i, target);
        }
    }
    graph_random_flags(graph, &state);
}

struct enumeration
{
    struct graph graph;
    uint32_t limit;
    void (*visit)(struct graph *graph, void *data);
    void *data;
};

/* Blocks are numbered as a breadth-first walk finds them, so that no graph comes twice. */
static void enumerate(struct enumeration *e, uint32_t index, uint32_t found)
{
    struct graph_block *block = &e->graph.blocks[index];

    if (index == found)
    {
        e->graph.count = found;
        e->visit(&e->graph, e->data);
        return;
    }
    block->successor_count = 0;
    enumerate(e, index + 1, found);
    for (uint32_t first = 1; first <= found && first < e->limit; ++first)
    {
        const uint32_t now_found = max_u32(found, first + 1);

        block->successors[0] = (uint16_t)first;
        block->successor_count = 1;
        enumerate(e, index + 1, now_found);
        block->successor_count = 2;
        for (uint32_t second = 1; second <= now_found && second < e->limit; ++second)
        {
            block->successors[1] = (uint16_t)second;
            enumerate(e, index + 1, max_u32(now_found, second + 1));
        }
    }
}

void graph_for_each(uint32_t block_count, void (*visit)(struct graph *graph, void *data), void *data)
{
    struct enumeration e = {.limit = block_count, .visit = visit, .data = data};

    enumerate(&e, 0, 1);
}

static void remove_edge(struct graph_block *block, uint32_t edge)
{
    memmove(&block->successors[edge], &block->successors[edge + 1],
            (--block->successor_count - edge) * sizeof(*block->successors));
}

/* Edges to the block go on to its successor "edge", if it has such. */
static void remove_block(struct graph *graph, uint32_t index, uint32_t edge)
{
    const struct graph_block gone = graph->blocks[index];
    const uint32_t next = edge < gone.successor_count ? gone.successors[edge] : index;

    memmove(&graph->blocks[index], &graph->blocks[index + 1], (--graph->count - index) * sizeof(gone));
    for (struct graph_block *block = graph->blocks; block < graph->blocks + graph->count; ++block)
    {
        for (uint32_t i = block->successor_count; i--;)
        {
            const uint32_t target = block->successors[i] == index ? next : block->successors[i];

            block->successors[i] = (uint16_t)(target - (target > index));
            if (target == index)
                remove_edge(block, i);
        }
    }
}

/* Makes one of a block's simplifications, and returns false if it does not apply. */
static bool simplify(struct graph *graph, uint32_t index, uint32_t choice)
{
    struct graph_block *block = &graph->blocks[index];
    const uint32_t which = choice / 3, flag = 1u << which;

    if (choice % 3 == 0 && index && which <= block->successor_count)
        remove_block(graph, index, which);
    else if (choice % 3 == 1 && which < block->successor_count)
        remove_edge(block, which);
    else if (choice % 3 == 2 && (block->flags & flag))
        block->flags ^= (uint16_t)flag;
    else
        return false;
    return true;
}

void graph_shrink(struct graph *graph, bool (*fails)(const struct graph *graph, void *data), void *data)
{
    for (bool progress = true; progress;)
    {
        progress = false;
        for (uint32_t index = graph->count; index--;)
        {
            for (uint32_t choice = 0; index < graph->count && choice < 3 * GRAPH_MAX_SUCCESSORS; ++choice)
            {
                struct graph smaller = *graph;

                if (!simplify(&smaller, index, choice) || !fails(&smaller, data))
                    continue;
                *graph = smaller;
                progress = true;
            }
        }
    }
}

/* What a block leaves for its successors and the blocks that it dominates. */
struct block_values
{
    vsir_id phis[2], outputs[2], hash, condition, selector;
};

static void add_terminator(struct vsir_builder *b, const struct graph_block *block, uint32_t dead_end)
{
    const uint32_t count = block->successor_count;
    const bool has_dead_end =
            count && count != 2 && (block->flags & GRAPH_UNREACHABLE) && !(block->flags & GRAPH_EMPTY);

    if (!count && (!(block->flags & GRAPH_UNREACHABLE) || (block->flags & GRAPH_EMPTY)))
    {
        vsir_end_with_return(b);
    }
    else if (count == 1 && !has_dead_end)
    {
        vsir_end_with_jump(b, block->successors[0]);
    }
    else if (count == 1 || count == 2)
    {
        vsir_end_with_branch(b, 0, block->successors[0], has_dead_end ? dead_end : block->successors[1]);
    }
    else if (count)
    {
        vsir_end_with_switch(b, 0, count - !has_dead_end);
        vsir_current_block(b)->successors[0] = dead_end;
        for (uint32_t i = 0; i < count; ++i)
            vsir_current_block(b)->successors[i + has_dead_end] = block->successors[i];
        /* With a dead end the cases cover the selector's values; otherwise they are scattered among 16. */
        for (uint32_t i = 0; i < count - !has_dead_end; ++i)
            vsir_current_block(b)->case_values[i] = has_dead_end ? i : (i * (b->block * 2 + 1) + b->block) & 15;
    }
}

static void add_code(struct vsir_builder *b, const struct graph_block *block, struct block_values *values, vsir_id old)
{
    struct vsir_program *program = b->program;
    const bool swaps = block->flags & GRAPH_SWAPS;
    vsir_id hash = vsir_build2(b, VSIR_OP_XOR, VSIR_U32, values->outputs[0], old);

    if (block->flags & GRAPH_WAVE)
        hash = vsir_build2(b, VSIR_OP_XOR, VSIR_U32, hash,
                vsir_build(b, VSIR_OP_WAVE_REDUCE, VSIR_U32, VSIR_WAVE_ADD, WORDS(hash)));
    for (uint32_t i = 0; (block->flags & GRAPH_LARGE) && i < VSIR_MAX_EXIT_SIZE; ++i)
        hash = vsir_build2(b, VSIR_OP_AND, VSIR_U32, hash, hash);
    hash = vsir_build_u32_op_constant(b, VSIR_OP_XOR, hash, b->block);
    vsir_build(b, VSIR_OP_STORE, VSIR_VOID, WAVE_HISTORY, WORDS(0, hash));
    hash = vsir_build(b, VSIR_OP_LOAD, VSIR_U32, WAVE_HISTORY, NULL, 0);
    if (block->flags & GRAPH_SHARES)
    {
        const vsir_id word = vsir_u32(program, b->block / 3 % 2), zero = vsir_u32(program, 0);
        const vsir_id old_word = vsir_build(
                b, VSIR_OP_ATOMIC, VSIR_U32, vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_ADD), WORDS(word, zero));

        if (block->flags & GRAPH_POLLS)
            hash = vsir_build2(b, VSIR_OP_XOR, VSIR_U32, hash, old_word);
    }
    values->outputs[0] = swaps ? values->outputs[1] : hash;
    values->outputs[1] = swaps ? hash : values->outputs[1];
    values->hash = hash;
    values->condition = vsir_build2(
            b, VSIR_OP_ULT, VSIR_BOOL, hash, vsir_u32(program, block->flags & GRAPH_BIASED ? 0xf4000000 : 0x80000000));
    values->selector = vsir_build2(b, VSIR_OP_AND, VSIR_U32, hash, vsir_u32(program, 15));
}

static void set_condition(
        struct vsir_builder *b, const struct graph_block *block, const struct block_values *values, uint32_t dead_end)
{
    struct vsir_block *built = vsir_current_block(b);

    if (built->terminator == VSIR_TERMINATOR_SWITCH && built->successors[0] == dead_end)
        built->condition =
                vsir_build2(b, VSIR_OP_UREM, VSIR_U32, values->hash, vsir_u32(b->program, block->successor_count));
    else if (built->terminator == VSIR_TERMINATOR_SWITCH)
        built->condition = values->selector;
    else if (built->terminator == VSIR_TERMINATOR_BRANCH && built->successors[1] == dead_end)
        built->condition = vsir_build2(b, VSIR_OP_IEQ, VSIR_BOOL, values->hash, values->hash);
    else if (built->terminator == VSIR_TERMINATOR_BRANCH)
        built->condition = block->flags & GRAPH_CONSTANT ? vsir_constant(b->program, VSIR_BOOL, 1) : values->condition;
}

static void fill_phis(struct vsir_program *program, const struct graph *graph, const struct block_values *values)
{
    for (uint32_t from = 0; from < graph->count; ++from)
    {
        for (uint32_t i = 0; i < graph->blocks[from].successor_count * 2u; ++i)
        {
            struct vsir_instruction *phi = vsir_get(program, values[graph->blocks[from].successors[i / 2]].phis[i % 2]);

            if (phi->op != VSIR_OP_PHI)
                continue;
            /* The literal counts the operands that are filled in. */
            phi->operands[phi->literal] = values[from].outputs[i % 2];
            vsir_phi_blocks(phi)[phi->literal++] = from;
        }
    }
}

struct vsir_program *graph_build(struct shader_context *context, const struct graph *graph)
{
    struct vsir_program *program = wave_create_program(context);
    struct vsir_builder b = {program, &program->functions[0], 0};
    struct block_values *values = ARENA_NEW(program->arena, struct block_values, graph->count);
    uint32_t *edge_counts = ARENA_NEW(program->arena, uint32_t, graph->count);
    struct vsir_dominators dominators;
    struct vsir_cfg cfg;

    for (uint32_t i = 0; i <= graph->count; ++i)
        vsir_add_block(program, b.function);
    for (b.block = 0; b.block < graph->count; ++b.block)
    {
        add_terminator(&b, &graph->blocks[b.block], graph->count);
        for (uint32_t i = 0; i < graph->blocks[b.block].successor_count; ++i)
            ++edge_counts[graph->blocks[b.block].successors[i]];
    }
    vsir_cfg_init(&cfg, program->arena, b.function);
    vsir_dominators_init(&dominators, program->arena, &cfg);

    b.block = 0;
    values[0].hash = values[0].outputs[0] = vsir_u32(program, 1);
    values[0].outputs[1] = vsir_build(&b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_LANE_INDEX, NULL, 0);
    /* Reachable blocks in order, then the dead ones, which use the entry's values. */
    for (uint32_t i = 0; i < cfg.reachable_count + graph->count; ++i)
    {
        const uint32_t index = i < cfg.reachable_count ? cfg.order[i] : i - cfg.reachable_count;
        const bool reachable = vsir_cfg_is_reachable(&cfg, index);
        const uint32_t above = index && reachable ? dominators.immediate[index] : 0;
        const struct graph_block *block = &graph->blocks[index];

        if (index == graph->count || reachable != (i < cfg.reachable_count))
            continue;
        b.block = index;
        values[index] = values[above];
        for (uint32_t j = 0; j < 2; ++j)
        {
            values[index].phis[j] = 0;
            if ((block->flags & (GRAPH_PHIS | GRAPH_EMPTY)) == GRAPH_PHIS && edge_counts[index])
                values[index].outputs[j] = values[index].phis[j] = vsir_build_phi(&b, VSIR_U32, edge_counts[index]);
        }
        if (!index || !(block->flags & GRAPH_EMPTY))
            add_code(&b, block, &values[index], values[above ? dominators.immediate[above] : 0].outputs[1]);
        set_condition(&b, block, &values[index], graph->count);
    }
    fill_phis(program, graph, values);
    return program;
}
