/* A function's graph, for the analyses that seldom need it. It lasts until the function changes. */
#ifndef VKD3D_LOWER_FLOW_H
#define VKD3D_LOWER_FLOW_H

#include "cfg/cfg.h"

struct flow
{
    struct vsir_cfg cfg;
    struct vsir_dominators dominators;
    /* By instruction; VSIR_NO_BLOCK for one that is in no reachable block of this function. */
    uint32_t *block_of;
};

struct flow *flow_create(const struct vsir_program *program, const struct vsir_function *function);

#endif
