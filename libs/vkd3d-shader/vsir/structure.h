/* A structured function: a tree of blocks, selections, loops and jumps that obeys SPIR-V's rules as it stands.
 *
 * Nodes are named by index, and 0 is none. A list is a chain through "next"; a jump, return or unreachable node ends
 * its list. Falling off the end of an arm or a scope goes to what follows it, falling off a loop's body starts the
 * next iteration, and falling off the root returns. Every node can be reached by such flow, whatever the conditions.
 * Each block appears at most once and has no phis, and a value's definition dominates its uses in the tree. */
#ifndef VKD3D_VSIR_STRUCTURE_H
#define VKD3D_VSIR_STRUCTURE_H

#include "vsir/program.h"

/* SPIR-V's limit on nested constructs. It also bounds every recursion over a structure. */
#define VSIR_MAX_NESTING 1023u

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

#endif
