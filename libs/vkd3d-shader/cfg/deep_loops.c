/* A loop mostly stands in a selection, so a nest of loops is twice as deep as it needs to be. In a deep nest, the
 * selection moves inside. Its condition is an SSA value from before the loop, so it holds in every iteration:
 *
 *     if (c) { A; loop { B } C }    becomes    if (c) { A }  loop { if (!c) break; B }  if (c) { C }
 *
 * The depth is not bounded yet, so nothing here recurses. */
#include "cfg/deep_loops.h"
#include "cfg/thresholds.h"

/* By node: whether it is a loop of a deep nest. The nodes from "node_count" on are not. */
struct deep_loops
{
    bool *is_deep;
    uint32_t node_count;
};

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

static void lift_loops_from_arm(struct arena *arena, struct vsir_structure *structure, const struct deep_loops *deep,
        uint32_t selection, bool if_true)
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
        if (previous)
            nodes[previous].next = 0;
        else
            *arm_of(&nodes[selection], if_true) = 0;
        nodes[selection].next = index;
        nodes[index].body = test;
        nodes[index].next = rest;
        selection = rest;
        previous = 0;
        index = node.next;
    }
}

static uint32_t tree_depth(struct arena *arena, const struct vsir_structure *structure)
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

            if (!vsir_node_is_construct(node))
                continue;
            *VECTOR_PUSH(arena, &lists) = (struct open_list){node->body, list.depth + 1};
            *VECTOR_PUSH(arena, &lists) = (struct open_list){node->otherwise, list.depth + 1};
        }
    }
    return deepest;
}

void vsir_limit_tree_depth(const struct vsir_regions *regions, const uint32_t *loop_nodes)
{
    struct vsir_structure *structure = regions->function->structure;
    struct arena *arena = regions->program->arena;
    const struct deep_loops deep = {
            ARENA_NEW(regions->program->scratch, bool, structure->nodes.count), structure->nodes.count};
    uint32_t depth;

    for (uint32_t i = 1; i < regions->count; ++i)
    {
        if (loop_nodes[i] && regions->items[i].depth + regions->items[i].height > VSIR_SHALLOW_NEST)
            deep.is_deep[loop_nodes[i]] = true;
    }
    for (uint32_t i = 1; i < deep.node_count; ++i)
    {
        if (structure->nodes.items[i].kind != VSIR_NODE_IF)
            continue;
        lift_loops_from_arm(arena, structure, &deep, i, true);
        lift_loops_from_arm(arena, structure, &deep, i, false);
    }
    depth = tree_depth(regions->program->scratch, structure);
    if (depth > VSIR_MAX_TREE_DEPTH)
        fail_unsupported(regions->program->context, CFG_ERROR_NESTED_TOO_DEEPLY,
                "Loops are nested %" PRIu32 " deep, or %" PRIu32 " with their selections, but SPIR-V's limit is %u.",
                regions->items[0].height, depth, VSIR_MAX_NESTING);
}
