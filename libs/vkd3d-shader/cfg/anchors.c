/* A break block leads to no back edge, so only maximal reconvergence binds a driver to run it inside its loop.
 * spirv-opt, which some drivers run, makes it the loop's merge block. Where lanes could tell, the jump gets an anchor:
 *
 *     { ...; break; }    becomes    { ...; if (c == c) break; continue; }
 *
 * Mesa, which keeps break blocks inside anyway, folds the test. */
#include "cfg/sharing.h"
#include "cfg/structurizer.h"
#include "vsir/builder.h"

struct list
{
    uint32_t first;
    /* The innermost loop round it, or 0. */
    uint32_t loop;
};

struct anchorer
{
    struct vsir_program *program;
    struct vsir_function *function;
    /* Each comes after the one that holds it. */
    VECTOR(struct list) lists;
    VECTOR(uint32_t) unsearched;
};

static struct vsir_node *node_at(const struct anchorer *a, uint32_t index)
{
    return &a->function->structure->nodes.items[index];
}

static void add_list(struct anchorer *a, uint32_t first, uint32_t loop)
{
    if (first)
        *VECTOR_PUSH(a->program->scratch, &a->lists) = (struct list){first, loop};
}

static void find_lists(struct anchorer *a)
{
    add_list(a, a->function->structure->root, 0);
    for (uint32_t i = 0; i < a->lists.count; ++i)
    {
        const struct list list = a->lists.items[i];

        for (uint32_t index = list.first; index; index = node_at(a, index)->next)
        {
            const struct vsir_node *node = node_at(a, index);

            add_list(a, node->body, node->kind == VSIR_NODE_LOOP ? index : list.loop);
            add_list(a, node->otherwise, list.loop);
        }
    }
}

/* Node 0 for an empty list. */
static uint32_t last_of(const struct anchorer *a, uint32_t index)
{
    while (node_at(a, index)->next)
        index = node_at(a, index)->next;
    return index;
}

static bool may_continue(const struct anchorer *a, const struct vsir_node *node)
{
    if (node->kind != VSIR_NODE_IF)
        return false;
    return node_at(a, last_of(a, node->body))->kind == VSIR_NODE_CONTINUE
            || node_at(a, last_of(a, node->otherwise))->kind == VSIR_NODE_CONTINUE;
}

/* The part of a list that follows its last way to the next iteration. */
static uint32_t tail_of(const struct anchorer *a, uint32_t first)
{
    for (uint32_t index = first; index; index = node_at(a, index)->next)
    {
        if (may_continue(a, node_at(a, index)))
            first = node_at(a, index)->next;
    }
    return first;
}

static bool depends_on_iteration(const struct vsir_program *program, vsir_id id)
{
    const struct vsir_instruction *instruction = vsir_get(program, id);
    const struct vsir_sharing sharing = vsir_sharing_of(program, id);

    /* An index that is uniform in each iteration need not be so after the loop. */
    if (instruction->op == VSIR_OP_HANDLE)
        return !(instruction->flags & VSIR_FLAG_NON_UNIFORM) && !vsir_is_global(program, instruction->operands[0]);
    return sharing.is_convergent || sharing.reads || sharing.writes;
}

static bool block_depends_on_iteration(const struct anchorer *a, uint32_t block)
{
    VSIR_FOR_EACH_IN_BLOCK (id, a->program, &a->function->blocks.items[block])
    {
        if (depends_on_iteration(a->program, id))
            return true;
    }
    return false;
}

static void search_later(struct anchorer *a, uint32_t index)
{
    if (index)
        *VECTOR_PUSH(a->program->scratch, &a->unsearched) = index;
}

static bool lanes_could_tell(struct anchorer *a, uint32_t first)
{
    a->unsearched.count = 0;
    search_later(a, first);
    while (a->unsearched.count)
    {
        const struct vsir_node *node = node_at(a, a->unsearched.items[--a->unsearched.count]);

        if (node->kind == VSIR_NODE_BLOCK && block_depends_on_iteration(a, node->value))
            return true;
        search_later(a, node->next);
        search_later(a, node->body);
        search_later(a, node->otherwise);
    }
    return false;
}

/* Every lane in the loop has passed its first selection. Gives 0 if it has none. */
static vsir_id first_condition(const struct anchorer *a, uint32_t index)
{
    while (index && node_at(a, index)->kind != VSIR_NODE_IF)
        index = node_at(a, index)->body ? node_at(a, index)->body : node_at(a, index)->next;
    return node_at(a, index)->value;
}

static void anchor(const struct anchorer *a, uint32_t jump, uint32_t loop)
{
    const vsir_id condition = first_condition(a, loop);
    struct vsir_structure *structure = a->function->structure;
    struct arena *arena = a->program->arena;

    if (!condition)
        return;

    struct vsir_builder b = {a->program, a->function, vsir_add_block(a->program, a->function)};
    const vsir_id always = vsir_build2(&b, VSIR_OP_LOGICAL_EQ, VSIR_BOOL, condition, condition);
    const uint32_t leave = vsir_add_node(arena, structure, node_at(a, jump)->kind, node_at(a, jump)->value);
    const uint32_t stay = vsir_add_node(arena, structure, VSIR_NODE_CONTINUE, loop);
    const uint32_t test = vsir_add_node(arena, structure, VSIR_NODE_IF, always);

    node_at(a, test)->body = leave;
    node_at(a, test)->next = stay;
    *node_at(a, jump) = (struct vsir_node){.kind = VSIR_NODE_BLOCK, .next = test, .value = b.block};
}

static bool leaves(const struct vsir_node *node, uint32_t loop)
{
    return node->kind == VSIR_NODE_RETURN || (node->kind == VSIR_NODE_BREAK && node->value == loop);
}

void vsir_anchor_break_blocks(struct vsir_program *program, struct vsir_function *function)
{
    struct anchorer a = {.program = program, .function = function};

    find_lists(&a);
    /* An inner anchor also holds the code that leads to it. */
    for (uint32_t i = a.lists.count; i--;)
    {
        const struct list list = a.lists.items[i];

        if (!list.loop)
            continue;

        const uint32_t last = last_of(&a, list.first);

        if (leaves(node_at(&a, last), list.loop) && lanes_could_tell(&a, tail_of(&a, list.first)))
            anchor(&a, last, list.loop);
    }
}
