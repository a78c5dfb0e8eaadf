/* A structured function: a tree of blocks, selections, loops and jumps that obeys SPIR-V's rules as it stands.
 *
 * Nodes are named by index, and 0 is none. A list is a chain through "next"; a jump, return or unreachable node ends
 * its list. Falling off the end of an arm or a scope goes to what follows it, falling off a loop's body starts the
 * next iteration, and falling off the root returns. Every node can be reached by such flow, whatever the conditions.
 * Each block appears at most once and has no phis, and a value's definition dominates its uses in the tree.
 *
 * A join takes the place of a phi. Joins come first in a block that follows a construct or starts a loop's body, and
 * have a value for each of the two or more ways there, in program order. A way is a jump, the end of a list that
 * control comes to, or the entry to the loop. None follows a selection whose arms are both empty. */
#ifndef VKD3D_VSIR_STRUCTURE_H
#define VKD3D_VSIR_STRUCTURE_H

#include "vsir/program.h"

/* SPIR-V's limit on nested constructs. The back end checks it, on the constructs that it writes. */
#define VSIR_MAX_NESTING 1023u
/* The tree's limit is higher, since tidying removes levels, and since a conditional jump is no construct in SPIR-V. */
#define VSIR_MAX_TREE_DEPTH (VSIR_MAX_NESTING + 64u)
/* As many as fit in an OpPhi. */
#define VSIR_MAX_JOIN_VALUES 32766u

enum vsir_node_kind
{
    /* Runs the instructions of block "value". */
    VSIR_NODE_BLOCK,
    /* Runs "body" if the bool "value" is true, otherwise "otherwise". Either may be empty. */
    VSIR_NODE_IF,
    VSIR_NODE_LOOP,
    /* Runs "body" once. It exists to be broken out of. */
    VSIR_NODE_SCOPE,
    /* Leaves node "value": the innermost loop, or the innermost scope if that lies within the innermost loop. */
    VSIR_NODE_BREAK,
    /* Starts the next iteration of node "value", which is the innermost loop. */
    VSIR_NODE_CONTINUE,
    VSIR_NODE_RETURN,
    VSIR_NODE_UNREACHABLE,
};

_Static_assert(VSIR_NODE_BLOCK == 0 && VSIR_NODE_IF == 1 && VSIR_NODE_LOOP == 2 && VSIR_NODE_SCOPE == 3
                && VSIR_NODE_BREAK == 4 && VSIR_NODE_CONTINUE == 5 && VSIR_NODE_RETURN == 6,
        "blocks, constructs, jumps and the ends of the function are told apart by ranges, and named by tables");

struct vsir_node
{
    uint8_t kind;  /* enum vsir_node_kind */
    uint8_t hints; /* enum vsir_hint */
    uint32_t next;
    uint32_t value;
    uint32_t body, otherwise;
};

struct vsir_structure
{
    /* Node 0 is unused, and there may be others that are not in the tree. */
    VECTOR(struct vsir_node) nodes;
    uint32_t root;
};

static inline uint32_t vsir_add_node(
        struct arena *arena, struct vsir_structure *structure, enum vsir_node_kind kind, uint32_t value)
{
    *VECTOR_PUSH(arena, &structure->nodes) = (struct vsir_node){.kind = (uint8_t)kind, .value = value};
    return structure->nodes.count - 1;
}

static inline struct vsir_structure *vsir_create_structure(struct arena *arena, size_t expected_nodes)
{
    struct vsir_structure *structure = ARENA_NEW(arena, struct vsir_structure, 1);

    VECTOR_RESERVE(arena, &structure->nodes, expected_nodes + 1);
    vsir_add_node(arena, structure, VSIR_NODE_BLOCK, 0);
    return structure;
}

/* A selection, loop or scope. */
static inline bool vsir_node_is_construct(const struct vsir_node *node)
{
    return node->kind >= VSIR_NODE_IF && node->kind <= VSIR_NODE_SCOPE;
}

/* Anything that ends its list. */
static inline bool vsir_node_is_jump(const struct vsir_node *node)
{
    return node->kind >= VSIR_NODE_BREAK;
}

static inline bool vsir_node_ends_function(const struct vsir_node *node)
{
    return node->kind >= VSIR_NODE_RETURN;
}

static inline bool vsir_are_all_equal(const vsir_id *values, uint32_t count)
{
    for (uint32_t i = 1; i < count; ++i)
    {
        if (values[i] != values[0])
            return false;
    }
    return true;
}

#endif
