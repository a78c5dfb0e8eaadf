/* A loop mostly stands in a selection, so a nest of loops is twice as deep as it needs to be. In a deep nest, the
 * selection moves inside. Its condition is an SSA value from before the loop, so it holds in every iteration:
 *
 *     if (c) { A; loop { B } C }    becomes    if (c) { A }  loop { if (!c) break; B }  if (c) { C }
 *
 * The depth is not bounded yet, so nothing here recurses. */
#include "cfg/deep_loops.h"

static uint32_t *arm_of(struct vsir_node *selection, bool if_true)
{
    return if_true ? &selection->body : &selection->otherwise;
}

static uint32_t add_selection(struct arena *arena, struct vsir_structure *structure, vsir_id condition, bool if_true,
        uint32_t arm, uint32_t next)
{
    const uint32_t index = vsir_add_node(arena, structure, VSIR_NODE_IF, condition);

    *arm_of(&structure->nodes.items[index], if_true) = arm;
    structure->nodes.items[index].next = next;
    return index;
}

static void lift_loops_from_arm(struct arena *arena, struct vsir_structure *structure,
        const struct vsir_deep_loops *deep, uint32_t selection, bool if_true)
{
    const vsir_id condition = structure->nodes.items[selection].value;

    for (uint32_t previous = 0, index = *arm_of(&structure->nodes.items[selection], if_true); index;)
    {
        const struct vsir_node node = structure->nodes.items[index];
        uint32_t rest, test;
        struct vsir_node *nodes;

        if (index >= deep->node_count || !deep->is_deep[index])
        {
            previous = index;
            index = node.next;
            continue;
        }
        test = vsir_add_node(arena, structure, VSIR_NODE_BREAK, index);
        test = add_selection(arena, structure, condition, !if_true, test, node.body);
        rest = structure->nodes.items[selection].next;
        if (node.next)
            rest = add_selection(arena, structure, condition, if_true, node.next, rest);

        nodes = structure->nodes.items;
        *(previous ? &nodes[previous].next : arm_of(&nodes[selection], if_true)) = 0;
        nodes[selection].next = index;
        nodes[index].body = test;
        nodes[index].next = rest;
        selection = rest;
        previous = 0;
        index = node.next;
    }
}

void vsir_lift_deep_loops(struct arena *arena, struct vsir_structure *structure, const struct vsir_deep_loops *deep)
{
    for (uint32_t i = 1, count = structure->nodes.count; i < count; ++i)
    {
        if (structure->nodes.items[i].kind != VSIR_NODE_IF)
            continue;
        lift_loops_from_arm(arena, structure, deep, i, true);
        lift_loops_from_arm(arena, structure, deep, i, false);
    }
}

uint32_t vsir_structure_depth(struct arena *arena, const struct vsir_structure *structure)
{
    struct open_list
    {
        uint32_t first, depth;
    };
    VECTOR(struct open_list) lists = {0};
    uint32_t deepest = 0;

    *VECTOR_PUSH(arena, &lists) = (struct open_list){structure->root, 0};
    while (lists.count)
    {
        const struct open_list list = lists.items[--lists.count];

        deepest = max_u32(deepest, list.depth);
        for (uint32_t index = list.first; index; index = structure->nodes.items[index].next)
        {
            const struct vsir_node *node = &structure->nodes.items[index];

            if (node->kind == VSIR_NODE_BLOCK || vsir_node_is_jump(node))
                continue;
            *VECTOR_PUSH(arena, &lists) = (struct open_list){node->body, list.depth + 1};
            *VECTOR_PUSH(arena, &lists) = (struct open_list){node->otherwise, list.depth + 1};
        }
    }
    return deepest;
}
