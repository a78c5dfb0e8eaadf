/* Which branches decide where lanes go, for the analysis of divergence. The graph must be reducible. */
#ifndef VKD3D_LOWER_DECIDERS_H
#define VKD3D_LOWER_DECIDERS_H

#include "lower/flow.h"

enum decision
{
    /* By which edge a block is entered. The edges back to a loop's header are not among them. */
    DECISION_ENTRY,
    /* By which edge a loop's header is come back to. */
    DECISION_LATCH,
    /* Whether an iteration of the loop that the block heads is the last. */
    DECISION_EXIT,
};

struct deciders
{
    struct arena *arena;
    struct flow *flow;
    /* By loop: the latest place in the graph's order that a block of it has. */
    uint32_t *loop_ends;
    /* By loop: it and the loops inside it have "size" positions, from its own on. */
    uint32_t *loop_positions, *loop_sizes;
    /* By block. */
    uint32_t *outcomes;
    /* The blocks and edges looked at so far, for the caller to set a limit to. */
    uint64_t work;
    /* The latest answer. */
    VECTOR(uint32_t) blocks;
};

void deciders_init(struct deciders *d, struct vsir_job *job, uint32_t function);
/* Lists the blocks whose terminators make the decision. Takes time in proportion to the code that it spans. */
void deciders_find(struct deciders *d, enum decision decision, uint32_t block);

static inline bool deciders_loop_has(const struct deciders *d, uint32_t loop, uint32_t block)
{
    return d->loop_positions[d->flow->forest.innermost[block]] - d->loop_positions[loop] < d->loop_sizes[loop];
}

#endif
