/* A structured function as its temps see it: a graph of stretches, each a run of code that control enters only at the
 * start and leaves only at the end. A construct without loads or stores of temps adds none. */
#ifndef VKD3D_PASSES_STRETCHES_H
#define VKD3D_PASSES_STRETCHES_H

#include "vsir/structure.h"

/* Stretches, edges and accesses are numbered from 1 in program order; 0 is none. */
struct vsir_stretch
{
    /* The stretch that control comes from; for a join, the one in front of its construct. */
    uint32_t before;
    /* For a join, its construct and all the ways in. Otherwise 0. */
    uint32_t node, last_edge, edge_count;
    /* For the join at the head of a loop, the last stretch inside the loop. Otherwise 0. */
    uint32_t loop_end;
};

struct vsir_stretch_edge
{
    uint32_t from, previous;
};

/* A load or store of a temp. */
struct vsir_temp_access
{
    vsir_id id;
    /* What a store stores; 0 for a load. */
    vsir_id value;
    uint32_t stretch;
    /* Its block, and the instruction before it there. */
    uint32_t block;
    vsir_id previous;
    /* The same temp's next access. */
    uint32_t next;
};

struct vsir_temp_accesses
{
    uint32_t first, last;
};

struct vsir_stretches
{
    VECTOR(struct vsir_stretch) items;
    VECTOR(struct vsir_stretch_edge) edges;
    VECTOR(struct vsir_temp_access) accesses;
    /* By temp. */
    struct vsir_temp_accesses *temps;
};

void vsir_find_stretches(
        struct vsir_stretches *stretches, const struct vsir_program *program, const struct vsir_function *function);

#endif
