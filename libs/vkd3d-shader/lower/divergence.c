/* A value differs between lanes if it depends on one that does, such as a thread's id. Besides its operands:
 *
 * - A phi depends on the branches that decide by which edge its block is entered.
 * - A value that changes as a loop repeats, if it is used after the loop, depends on the branches that decide when the
 *   loop is left. The lanes may each bring the value of another iteration.
 * - A private variable depends on what is stored to it, and on the branches round the stores.
 *
 * Those are the nodes of a graph, which grows backwards from the questions; plain arithmetic is only passed through.
 * Operands come first, and the flow graph is analysed only if they leave a node undecided. The work has a limit in
 * proportion to the program, beyond which all that is undecided counts as differing. */
#include "lower/divergence.h"
#include "lower/deciders.h"
#include "lower/lane_values.h"

#define BASE_WORK 65536
#define WORK_PER_INSTRUCTION 32
/* In "visitors": the value is plain throughout, so it is the same for all lanes at all times. */
#define CONSTANT_FOR_ALL UINT32_MAX

/* The first kinds are those of enum decision, whose subject is a block. */
enum node_kind
{
    NODE_VALUE = DECISION_EXIT + 1,
    NODE_VARIABLE,
};

struct node
{
    uint8_t kind;
    bool differs;
    uint32_t subject;
    /* A list of dependencies, from the latest to 0. */
    uint32_t first_dependent;
    /* For a node other than a value, where it is looked at from. */
    uint32_t block;
};

struct dependency
{
    uint32_t dependent, source, next;
};

struct divergence
{
    const struct vsir_program *program;
    struct vsir_job *job;
    uint32_t function;
    struct arena *arena;
    /* Entry 0 of both is unused. */
    VECTOR(struct node) nodes;
    VECTOR(struct dependency) dependencies;
    struct hash_table known_nodes;
    /* By value: the last node that passed through it. */
    uint32_t *visitors;
    VECTOR(uint32_t) queue;
    uint32_t open_questions, question_count;
    uint64_t work_limit;
    /* Its flow is NULL until that is needed. Its count of work serves for all. */
    struct deciders deciders;
};

static uint32_t add_node(struct divergence *d, uint32_t kind, uint32_t subject)
{
    *VECTOR_PUSH(d->arena, &d->nodes) = (struct node){.kind = (uint8_t)kind, .subject = subject, .block = subject};
    return d->nodes.count - 1;
}

static void settle(struct divergence *d, uint32_t index)
{
    if (d->nodes.items[index].differs)
        return;
    d->nodes.items[index].differs = true;
    d->open_questions -= index <= d->question_count;
    *VECTOR_PUSH(d->arena, &d->queue) = index;
}

/* Empties the queue. */
static void mark_differing(struct divergence *d, uint32_t index)
{
    d->queue.count = 0;
    settle(d, index);
    while (d->queue.count)
    {
        const struct node *node = &d->nodes.items[d->queue.items[--d->queue.count]];

        for (uint32_t i = node->first_dependent; i; i = d->dependencies.items[i].next)
            settle(d, d->dependencies.items[i].dependent);
    }
}

static void depend_on(struct divergence *d, uint32_t dependent, uint32_t kind, uint32_t subject)
{
    uint32_t *source = hash_table_slot(d->arena, &d->known_nodes, kind, subject);
    struct node *node;

    if (!*source)
        *source = add_node(d, kind, subject);
    node = &d->nodes.items[*source];
    if (node->differs)
    {
        mark_differing(d, dependent);
        return;
    }
    *VECTOR_PUSH(d->arena, &d->dependencies) = (struct dependency){dependent, *source, node->first_dependent};
    node->first_dependent = d->dependencies.count - 1;
}

static void enqueue(struct divergence *d, uint32_t node, const vsir_id *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        const vsir_id value = values[i];

        if (d->visitors[value] == node || d->visitors[value] == CONSTANT_FOR_ALL || vsir_is_constant(d->program, value))
            continue;
        d->visitors[value] = node;
        *VECTOR_PUSH(d->arena, &d->queue) = value;
    }
}

/* A value that is 0 is passed over. */
static void depend_on_values(struct divergence *d, uint32_t node, const vsir_id *values, uint32_t count)
{
    bool is_plain = true;

    d->queue.count = 0;
    enqueue(d, node, values, count);
    for (uint32_t i = 0; i < d->queue.count && !d->nodes.items[node].differs; ++i, ++d->deciders.work)
    {
        const struct vsir_instruction *instruction = vsir_get(d->program, d->queue.items[i]);
        const enum lane_value kind = lane_value_of(d->program, instruction);

        if (kind == LANE_VALUE_FIXED)
            continue;
        is_plain &= kind == LANE_VALUE_PLAIN;
        if (kind == LANE_VALUE_PLAIN)
            enqueue(d, node, instruction->operands, instruction->operand_count);
        else if (kind == LANE_VALUE_DIFFERS)
            mark_differing(d, node);
        else
            depend_on(d, node, NODE_VALUE, d->queue.items[i]);
    }
    /* On a node's later calls, what it has passed through before is not met again. */
    if (is_plain && d->nodes.items[node].kind == NODE_VALUE)
    {
        for (uint32_t i = 0; i < d->queue.count; ++i)
            d->visitors[d->queue.items[i]] = CONSTANT_FOR_ALL;
    }
}

static void follow_operands(struct divergence *d, uint32_t node)
{
    const struct vsir_instruction *instruction = vsir_get(d->program, d->nodes.items[node].subject);
    const enum lane_value kind = lane_value_of(d->program, instruction);
    const uint32_t skipped = instruction->op == VSIR_OP_WAVE_SHUFFLE;

    if (kind != LANE_VALUE_OF_WAVE)
        depend_on_values(d, node, instruction->operands + skipped, instruction->operand_count - skipped);
    if (kind == LANE_VALUE_STORED)
        depend_on(d, node, NODE_VARIABLE, instruction->literal);
}

/* For something that happens in one block and is seen from another. */
static void depend_on_exits(struct divergence *d, uint32_t node, uint32_t from, uint32_t to)
{
    const struct vsir_loop_forest *forest = &d->deciders.flow->forest;

    for (uint32_t loop = forest->innermost[from]; !deciders_loop_has(&d->deciders, loop, to);
            loop = forest->loops[loop].parent, ++d->deciders.work)
        depend_on(d, node, DECISION_EXIT, forest->loops[loop].header);
}

static void depend_on_branch(struct divergence *d, uint32_t node, uint32_t block)
{
    depend_on_values(d, node, &d->program->functions[d->function].blocks.items[block].condition, 1);
}

static void follow_decision(struct divergence *d, uint32_t index)
{
    const struct node node = d->nodes.items[index];

    deciders_find(&d->deciders, node.kind, node.subject);
    for (uint32_t i = 0; i < d->deciders.blocks.count && !d->nodes.items[index].differs; ++i)
    {
        const uint32_t decider = d->deciders.blocks.items[i];

        depend_on_branch(d, index, decider);
        depend_on_exits(d, index, decider, node.subject);
        if (d->deciders.work > d->work_limit)
            mark_differing(d, index);
    }
}

static uint32_t outermost_loop(struct divergence *d, uint32_t block)
{
    const struct vsir_loop_forest *forest = &d->deciders.flow->forest;
    uint32_t loop = forest->innermost[block];

    for (; forest->loops[loop].parent; ++d->deciders.work)
        loop = forest->loops[loop].parent;
    return loop;
}

/* Any branch counts from where the variable's accesses begin to its last store, and in the loops round those. */
static void follow_variable(struct divergence *d, uint32_t node)
{
    const struct flow *flow = d->deciders.flow;
    uint32_t top = VSIR_NO_BLOCK, end = 0, loop;

    d->deciders.work += d->program->instructions.count / 4;
    for (vsir_id id = 1; id < d->program->instructions.count; ++id)
    {
        const struct vsir_instruction *access = vsir_get(d->program, id);
        const uint32_t block = flow->block_of[id];

        if ((access->op != VSIR_OP_LOAD && access->op != VSIR_OP_STORE)
                || access->literal != d->nodes.items[node].subject)
            continue;
        if (block == VSIR_NO_BLOCK && access->op == VSIR_OP_STORE)
            mark_differing(d, node);
        if (block == VSIR_NO_BLOCK)
            continue;
        top = top == VSIR_NO_BLOCK ? block : vsir_common_dominator(&flow->dominators, top, block);
        if (access->op == VSIR_OP_LOAD)
            continue;
        if (d->deciders.work > d->work_limit)
        {
            mark_differing(d, node);
            return;
        }
        loop = outermost_loop(d, block);
        end = max_u32(end, loop ? d->deciders.loop_ends[loop] + 1 : flow->cfg.order_index[block]);
        depend_on_values(d, node, access->operands, access->operand_count);
    }
    if (top == VSIR_NO_BLOCK)
        top = flow->cfg.entry;
    if ((loop = outermost_loop(d, top)))
        top = d->deciders.flow->forest.loops[loop].header;
    d->nodes.items[node].block = top;
    for (uint32_t i = flow->cfg.order_index[top]; i < end; ++i, ++d->deciders.work)
        depend_on_branch(d, node, flow->cfg.order[i]);
}

static void follow_phi(struct divergence *d, uint32_t node, uint32_t block)
{
    const struct vsir_cfg *cfg = &d->deciders.flow->cfg;
    uint32_t counts[2] = {0, 0};

    for (uint32_t i = cfg->predecessors.start[block]; i < cfg->predecessors.start[block + 1]; ++i, ++d->deciders.work)
        ++counts[vsir_cfg_is_back_edge(cfg, cfg->predecessors.blocks[i], block) ? DECISION_LATCH : DECISION_ENTRY];
    if (counts[DECISION_ENTRY] > 1)
        depend_on(d, node, DECISION_ENTRY, block);
    if (counts[DECISION_LATCH] > 1)
        depend_on(d, node, DECISION_LATCH, block);
}

/* VSIR_NO_BLOCK for a value that is never made. */
static uint32_t block_of_node(const struct divergence *d, uint32_t index)
{
    const struct node *node = &d->nodes.items[index];

    return node->kind == NODE_VALUE ? d->deciders.flow->block_of[node->subject] : node->block;
}

static bool has_one_value(const struct vsir_instruction *phi)
{
    for (uint32_t i = 1; i < phi->operand_count; ++i)
    {
        if (phi->operands[i] != phi->operands[0])
            return false;
    }
    return true;
}

static void follow_flow(struct divergence *d, uint32_t index)
{
    const struct node node = d->nodes.items[index];

    if (node.kind == NODE_VARIABLE)
        follow_variable(d, index);
    else if (node.kind != NODE_VALUE)
        follow_decision(d, index);
    else if (vsir_get(d->program, node.subject)->op == VSIR_OP_PHI && block_of_node(d, index) != VSIR_NO_BLOCK
            && !has_one_value(vsir_get(d->program, node.subject)))
        follow_phi(d, index, block_of_node(d, index));
}

static void follow_out_of_loops(struct divergence *d, struct dependency dependency)
{
    const uint32_t from = block_of_node(d, dependency.source), to = block_of_node(d, dependency.dependent);

    if (d->nodes.items[dependency.source].kind == NODE_VALUE && from != VSIR_NO_BLOCK && to != VSIR_NO_BLOCK)
        depend_on_exits(d, dependency.dependent, from, to);
}

/* Whether a question that is still open depends on anything but plain arithmetic. */
static bool needs_flow(const struct divergence *d)
{
    for (uint32_t i = 1; i < d->dependencies.count; ++i)
    {
        const uint32_t dependent = d->dependencies.items[i].dependent;

        if (dependent <= d->question_count && !d->nodes.items[dependent].differs)
            return true;
    }
    return false;
}

static bool start_on_flow(struct divergence *d)
{
    const uint64_t work = d->deciders.work;

    deciders_init(&d->deciders, d->job, d->function);
    d->deciders.work = work;
    return !d->deciders.flow->forest.irreducible;
}

/* Returns false if it gives up. */
static bool explore(struct divergence *d)
{
    uint32_t by_operands = 1, by_flow = 1, by_loops = 1;

    while (d->open_questions)
    {
        if (d->deciders.work > d->work_limit && by_operands > d->question_count)
            return false;
        if (by_operands < d->nodes.count)
        {
            if (d->deciders.work > d->work_limit)
                mark_differing(d, by_operands);
            else if (d->nodes.items[by_operands].kind == NODE_VALUE)
                follow_operands(d, by_operands);
            ++by_operands;
        }
        else if (!d->deciders.flow)
        {
            if (!needs_flow(d))
                break;
            if (!start_on_flow(d))
                return false;
        }
        else if (by_flow < d->nodes.count)
        {
            if (!d->nodes.items[by_flow].differs)
                follow_flow(d, by_flow);
            ++by_flow;
        }
        else if (by_loops < d->dependencies.count)
        {
            if (!d->nodes.items[d->dependencies.items[by_loops].dependent].differs)
                follow_out_of_loops(d, d->dependencies.items[by_loops]);
            ++by_loops;
        }
        else
        {
            break;
        }
    }
    return true;
}

/* For an instruction of another function, the graph is not looked at. */
static void find_in_function(
        struct vsir_job *job, uint32_t function, const vsir_id *instructions, uint32_t count, bool *differs)
{
    const struct vsir_program *program = job->program;
    struct divergence d = {.program = program,
            .job = job,
            .function = function,
            .arena = program->arena,
            .visitors = ARENA_NEW(program->arena, uint32_t, program->instructions.count),
            .open_questions = count,
            .question_count = count,
            .work_limit = BASE_WORK + (uint64_t)program->instructions.count * WORK_PER_INSTRUCTION};

    d.visitors[0] = CONSTANT_FOR_ALL;
    VECTOR_RESERVE(d.arena, &d.nodes, count + 1);
    add_node(&d, NODE_VALUE, 0);
    *VECTOR_PUSH(d.arena, &d.dependencies) = (struct dependency){0};
    for (uint32_t i = 0; i < count; ++i)
        add_node(&d, NODE_VALUE, instructions[i]);

    if (!explore(&d))
    {
        for (uint32_t i = 1; i < d.dependencies.count; ++i)
            d.nodes.items[d.dependencies.items[i].dependent].differs = true;
    }
    for (uint32_t i = 0; i < count; ++i)
        differs[i] |= d.nodes.items[i + 1].differs;
}

const bool *divergence_find(struct vsir_job *job, struct vsir_id_list instructions)
{
    bool *differs = ARENA_NEW(job->program->arena, bool, instructions.count);

    for (uint32_t function = 0; instructions.count && function < job->program->function_count; ++function)
        find_in_function(job, function, instructions.ids, instructions.count, differs);
    return differs;
}
