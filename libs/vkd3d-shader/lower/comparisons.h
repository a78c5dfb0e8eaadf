/* What the branches of a function say about its integers. */
#ifndef VKD3D_LOWER_COMPARISONS_H
#define VKD3D_LOWER_COMPARISONS_H

#include "lower/flow.h"

/* On an edge, "value op other" holds; or "other op value" if it is swapped. */
struct comparison
{
    uint8_t op; /* enum vsir_opcode */
    bool is_swapped;
    /* No other edge leads to "to", so it also holds in the blocks which that dominates. */
    bool is_only_way;
    /* A value; with AND, the bits that are clear. */
    uint32_t other;
    /* If it is not 0, the comparison is of this sum, and the value is one of its operands. */
    vsir_id sum;
    uint32_t from, to;
    /* The next of the same value, or 0. */
    uint32_t next;
};

struct comparisons
{
    /* By value: an index into "all", or 0. */
    uint32_t *first;
    VECTOR(struct comparison) all;
};

void comparisons_init(struct comparisons *comparisons, const struct vsir_program *program,
        const struct vsir_function *function, const struct flow *flow);

/* Whether it holds in a block, or if "to" is not VSIR_NO_BLOCK on the edge from there to that. */
static inline bool comparison_holds(
        const struct comparison *comparison, const struct flow *flow, uint32_t block, uint32_t to)
{
    return (comparison->from == block && comparison->to == to)
            || (comparison->is_only_way && vsir_dominates(&flow->dominators, comparison->to, block));
}

#endif
