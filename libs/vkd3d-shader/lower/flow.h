/* A function's graph, for the analyses that seldom need it. It lasts until the function changes. */
#ifndef VKD3D_LOWER_FLOW_H
#define VKD3D_LOWER_FLOW_H

#include "cfg/cfg.h"
#include "vsir/pass.h"

struct flow
{
    struct vsir_cfg cfg;
    struct vsir_dominators dominators;
    struct vsir_loop_forest forest;
    /* By instruction; VSIR_NO_BLOCK for one that is in no reachable block of this function. */
    uint32_t *block_of;
    /* Of the program, when "block_of" was filled. */
    uint32_t instruction_count;
};

/* The job keeps it, so that only what a pass has made stale is found again. */
struct flow *flow_of(struct vsir_job *job, uint32_t index);
/* The same, but "block_of" may be stale or NULL, which saves a walk. */
struct flow *flow_graph_of(struct vsir_job *job, uint32_t index);

#endif
