#include "interpreter.h"
#include "vsir/structure.h"

struct runner
{
    struct wave wave;
    const struct vsir_program *program;
    const struct vsir_function *function;
    struct lanes *values, *temps;
    /* In a structure, by node: for a jump, its place among the ways to its target. For a construct, the same for the
     * ends of its lists. */
    uint32_t (*ways)[2];
    /* The way that each lane took last. */
    struct lanes came_by;
};

/* Returns the lanes that go on. */
static uint32_t run_instruction(struct runner *w, vsir_id id, uint32_t lanes)
{
    const struct vsir_instruction *instruction = vsir_get(w->program, id);
    const struct lanes *operands[3];

    if (instruction->op == VSIR_OP_PHI || instruction->op == VSIR_OP_JOIN)
        return lanes;
    for (uint32_t i = 0; i < 3; ++i)
        operands[i] = &w->values[vsir_operand(instruction, i)];
    if (instruction->op == VSIR_OP_STORE_TEMP)
        return wave_execute(&w->wave, VSIR_OP_COPY, 0, &w->temps[instruction->literal], operands, lanes);
    if (instruction->op != VSIR_OP_LOAD_TEMP)
        return wave_execute(&w->wave, instruction->op, instruction->literal, &w->values[id], operands, lanes);
    operands[0] = &w->temps[instruction->literal];
    return wave_execute(&w->wave, VSIR_OP_COPY, 0, &w->values[id], operands, lanes);
}

static uint32_t run_block(struct runner *w, uint32_t block, uint32_t lanes)
{
    VSIR_FOR_EACH_IN_BLOCK (id, w->program, &w->function->blocks.items[block])
    {
        lanes = run_instruction(w, id, lanes);
    }
    return lanes;
}

/* "waiting" holds, for each loop and scope, the lanes that have left it and those that wait for its next iteration. */
struct construct_lanes
{
    uint32_t left, continuing;
};

/* "continues" and "breaks" are by construct. Returns whether control can come to the list's end. */
static bool number_ways(struct runner *w, uint32_t *continues, uint32_t *breaks, uint32_t index)
{
    for (; index; index = w->function->structure->nodes.items[index].next)
    {
        const struct vsir_node *node = &w->function->structure->nodes.items[index];
        uint32_t *onwards = node->kind == VSIR_NODE_LOOP ? &continues[index] : &breaks[index];

        if (node->kind == VSIR_NODE_BREAK || node->kind == VSIR_NODE_CONTINUE)
            w->ways[index][0] = (node->kind == VSIR_NODE_BREAK ? breaks : continues)[node->value]++;
        if (vsir_node_is_jump(node))
            return false;
        if (node->kind == VSIR_NODE_BLOCK)
            continue;
        /* Way 0 to the head of a loop is its entry. */
        continues[index] = 1;
        if (number_ways(w, continues, breaks, node->body))
            w->ways[index][0] = (*onwards)++;
        if (node->kind == VSIR_NODE_IF && number_ways(w, continues, breaks, node->otherwise))
            w->ways[index][1] = (*onwards)++;
        if (!breaks[index])
            return false;
    }
    return true;
}

static uint32_t take_way(struct runner *w, uint32_t way, uint32_t lanes)
{
    FOR_EACH_LANE(lane, lanes)
    {
        w->came_by.of[lane] = way;
    }
    return lanes;
}

/* All read before any is written. */
static void run_joins(struct runner *w, vsir_id id, uint32_t lanes)
{
    const struct vsir_instruction *join = vsir_get(w->program, id);
    struct lanes values = w->values[id];

    if (join->op != VSIR_OP_JOIN)
        return;
    FOR_EACH_LANE(lane, lanes)
    {
        values.of[lane] = w->values[join->operands[w->came_by.of[lane]]].of[lane];
    }
    run_joins(w, join->next, lanes);
    w->values[id] = values;
}

/* Returns the lanes that come to the list's end. */
static uint32_t run_list(struct runner *w, struct construct_lanes *waiting, uint32_t index, uint32_t lanes)
{
    for (; index && lanes; index = w->function->structure->nodes.items[index].next)
    {
        const struct vsir_node *node = &w->function->structure->nodes.items[index];
        uint32_t taken = 0;

        switch (node->kind)
        {
            case VSIR_NODE_BLOCK:
                run_joins(w, w->function->blocks.items[node->value].first, lanes);
                lanes = run_block(w, node->value, lanes);
                break;
            case VSIR_NODE_IF:
                taken = lanes_where(&w->values[node->value], lanes);
                lanes = take_way(w, w->ways[index][1], run_list(w, waiting, node->otherwise, lanes & ~taken));
                lanes |= take_way(w, w->ways[index][0], run_list(w, waiting, node->body, taken));
                break;
            case VSIR_NODE_LOOP:
                take_way(w, 0, lanes);
                for (waiting[index].left = 0; lanes;
                        lanes = wave_start_iteration(&w->wave, lanes | waiting[index].continuing))
                {
                    waiting[index].continuing = 0;
                    lanes = take_way(w, w->ways[index][0], run_list(w, waiting, node->body, lanes));
                }
                lanes = waiting[index].left;
                break;
            case VSIR_NODE_SCOPE:
                waiting[index].left = 0;
                lanes = take_way(w, w->ways[index][0], run_list(w, waiting, node->body, lanes));
                lanes |= waiting[index].left;
                break;
            case VSIR_NODE_BREAK:
                waiting[node->value].left |= take_way(w, w->ways[index][0], lanes);
                return 0;
            case VSIR_NODE_CONTINUE:
                waiting[node->value].continuing |= take_way(w, w->ways[index][0], lanes);
                return 0;
            default:
                return 0;
        }
    }
    return lanes;
}

/* A strongly connected component: a lone block, or a loop. The parts of a loop are the components that remain without
 * the edges to its entries. Lists are in topological order. */
struct component
{
    uint32_t block;
    struct component *parts, *next;
    uint32_t *entries, entry_count;
};

struct graph_block_state
{
    /* For Tarjan's algorithm, which looks only at the blocks of one set. */
    uint32_t set, index, low;
    bool on_stack, is_entry;
    /* The lanes that will run it in this iteration, and in the next. */
    uint32_t arrived, deferred;
    bool defers;
};

struct graph_runner
{
    struct runner *runner;
    const struct vsir_block *blocks;
    uint32_t block_count;
    struct graph_block_state *states;
    uint32_t *stack, height, counter;
    struct lanes came_from;
};

static void mark_reachable(struct graph_runner *g, uint32_t block)
{
    g->states[block].set = 1;
    for (uint32_t i = 0; i < g->blocks[block].successor_count; ++i)
    {
        if (!g->states[g->blocks[block].successors[i]].set)
            mark_reachable(g, g->blocks[block].successors[i]);
    }
}

/* Until find_loops() looks into it, a component lists all its blocks as entries. */
static void connect(struct graph_runner *g, uint32_t block, uint32_t set, struct component **list)
{
    struct graph_block_state *state = &g->states[block];
    struct arena *arena = g->runner->program->arena;
    const uint32_t base = g->height;
    struct component *component;
    bool loops = false;

    state->index = state->low = ++g->counter;
    state->on_stack = true;
    g->stack[g->height++] = block;
    for (uint32_t i = 0; i < g->blocks[block].successor_count; ++i)
    {
        const struct graph_block_state *next = &g->states[g->blocks[block].successors[i]];

        if (next->set != set || next->is_entry)
            continue;
        if (!next->index)
            connect(g, g->blocks[block].successors[i], set, list);
        if (next->on_stack)
            state->low = min_u32(state->low, next->low);
        loops |= next->on_stack;
    }
    if (state->low != state->index)
        return;

    component = ARENA_NEW(arena, struct component, 1);
    *component = (struct component){.block = block, .next = *list, .entry_count = loops ? g->height - base : 0};
    component->entries = ARENA_NEW(arena, uint32_t, g->height - base);
    for (; g->height > base; --g->height)
    {
        component->entries[g->height - 1 - base] = g->stack[g->height - 1];
        g->states[g->stack[g->height - 1]].on_stack = false;
    }
    *list = component;
}

static void find_loops(struct graph_runner *g, struct component *loop)
{
    for (; loop; loop = loop->next)
    {
        const uint32_t set = ++g->counter, size = loop->entry_count;

        for (uint32_t i = 0; i < size; ++i)
            g->states[loop->entries[i]] = (struct graph_block_state){.set = set};
        for (uint32_t from = 0; size && from < g->block_count; ++from)
        {
            for (uint32_t i = 0;
                    g->states[from].set && g->states[from].set != set && i < g->blocks[from].successor_count; ++i)
                g->states[g->blocks[from].successors[i]].is_entry |=
                        g->states[g->blocks[from].successors[i]].set == set;
        }
        loop->entry_count = 0;
        for (uint32_t i = 0; i < size; ++i)
        {
            if (g->states[loop->entries[i]].is_entry)
                loop->entries[loop->entry_count++] = loop->entries[i];
        }
        for (uint32_t i = 0; i < loop->entry_count; ++i)
            connect(g, loop->entries[i], set, &loop->parts);
        find_loops(g, loop->parts);
    }
}

static void run_phis(struct graph_runner *g, const struct vsir_block *block, uint32_t lanes)
{
    const struct vsir_program *program = g->runner->program;

    FOR_EACH_LANE(lane, lanes)
    {
        uint32_t incoming[8], count = 0;
        vsir_id id;

        for (id = block->first; vsir_get(program, id)->op == VSIR_OP_PHI; id = vsir_get(program, id)->next)
        {
            uint32_t i = 0;

            while (vsir_phi_blocks(vsir_get(program, id))[i] != g->came_from.of[lane])
                ++i;
            incoming[count++] = g->runner->values[vsir_get(program, id)->operands[i]].of[lane];
        }
        id = block->first;
        for (uint32_t i = 0; i < count; ++i, id = vsir_get(program, id)->next)
            g->runner->values[id].of[lane] = incoming[i];
    }
}

static void run_graph_block(struct graph_runner *g, uint32_t index)
{
    const struct vsir_block *block = &g->blocks[index];
    uint32_t lanes = g->states[index].arrived;

    g->states[index].arrived = 0;
    run_phis(g, block, lanes);
    lanes = run_block(g->runner, index, lanes);
    FOR_EACH_LANE(lane, block->successor_count ? lanes : 0)
    {
        const uint32_t condition = g->runner->values[block->condition].of[lane];
        uint32_t edge = block->terminator == VSIR_TERMINATOR_BRANCH && !condition;
        struct graph_block_state *next;

        for (uint32_t i = 1; block->terminator == VSIR_TERMINATOR_SWITCH && i < block->successor_count; ++i)
            edge = block->case_values[i - 1] == condition ? i : edge;
        next = &g->states[block->successors[edge]];
        *(next->defers ? &next->deferred : &next->arrived) |= 1u << lane;
        g->came_from.of[lane] = index;
    }
}

static void run_components(struct graph_runner *g, const struct component *component)
{
    for (; component; component = component->next)
    {
        if (!component->parts && g->states[component->block].arrived)
            run_graph_block(g, component->block);
        for (bool running = component->parts; running;)
        {
            running = false;
            for (uint32_t i = 0; i < component->entry_count; ++i)
            {
                struct graph_block_state *entry = &g->states[component->entries[i]];

                entry->arrived |= wave_start_iteration(&g->runner->wave, entry->deferred);
                entry->deferred = 0;
                running |= entry->arrived != 0;
            }
            for (uint32_t i = 0; i < component->entry_count; ++i)
                g->states[component->entries[i]].defers = running;
            if (running)
                run_components(g, component->parts);
        }
    }
}

static void run_graph(struct runner *w, uint32_t lanes)
{
    const uint32_t count = w->function->blocks.count;
    struct graph_runner g = {.runner = w,
            .blocks = w->function->blocks.items,
            .block_count = count,
            .states = ARENA_NEW(w->program->arena, struct graph_block_state, count),
            .stack = ARENA_NEW(w->program->arena, uint32_t, count),
            .counter = 1};
    struct component *components = NULL;

    mark_reachable(&g, 0);
    connect(&g, 0, 1, &components);
    find_loops(&g, components);
    g.states[0].arrived = lanes;
    run_components(&g, components);
}

static void run_structure(struct runner *w)
{
    const struct vsir_structure *structure = w->function->structure;
    struct arena *arena = w->program->arena;
    uint32_t *continues = ARENA_NEW(arena, uint32_t, structure->nodes.count);
    uint32_t *breaks = ARENA_NEW(arena, uint32_t, structure->nodes.count);

    w->ways = arena_calloc(arena, structure->nodes.count, sizeof(*w->ways));
    number_ways(w, continues, breaks, structure->root);
    run_list(w, ARENA_NEW(arena, struct construct_lanes, structure->nodes.count), structure->root, ALL_LANES);
}

struct wave_history interpret(const struct vsir_program *program, uint32_t fuel)
{
    const struct vsir_function *function = &program->functions[0];
    struct runner w = {.program = program,
            .function = function,
            .values = ARENA_NEW(program->arena, struct lanes, program->instructions.count),
            .temps = ARENA_NEW(program->arena, struct lanes, function->temps.count),
            .wave.fuel = fuel};

    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        for (uint32_t lane = 0; vsir_is_global(program, id) && lane < WAVE_SIZE; ++lane)
            w.values[id].of[lane] = vsir_is_constant(program, id) ? (uint32_t)vsir_get(program, id)->bits : 0xbad;
    }
    if (function->structure)
        run_structure(&w);
    else
        run_graph(&w, ALL_LANES);
    return w.wave.history;
}
