/* Keeps a deep nest of loops to about one construct a loop. */
#ifndef VKD3D_CFG_DEEP_LOOPS_H
#define VKD3D_CFG_DEEP_LOOPS_H

#include "cfg/structurizer.h"

/* A nest of more loops than this is deep. */
#define VSIR_SHALLOW_NEST 16u

/* By node: whether it is a loop of a deep nest. The nodes from "node_count" on are not. */
struct vsir_deep_loops
{
    bool *is_deep;
    uint32_t node_count;
};

/* Takes those loops out of every selection. A selection's index must be higher than those of the ones inside it. */
void vsir_lift_deep_loops(struct arena *arena, struct vsir_structure *structure, const struct vsir_deep_loops *deep);
/* The most constructs that nest, however many they are. */
uint32_t vsir_structure_depth(struct arena *arena, const struct vsir_structure *structure);

#endif
