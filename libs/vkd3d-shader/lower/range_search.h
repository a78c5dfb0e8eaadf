/* What the files of the range analysis share. Its users need only ranges.h. */
#ifndef VKD3D_LOWER_RANGE_SEARCH_H
#define VKD3D_LOWER_RANGE_SEARCH_H

#include "lower/comparisons.h"
#include "lower/ranges.h"

#define RANGE_MAX_STEPS 256
#define RANGE_CACHE_SIZE 64

/* A block, or the edge from it to "to". With VSIR_NO_BLOCK for the block, it is anywhere. */
struct place
{
    uint32_t block, to;
};

static const struct place anywhere = {VSIR_NO_BLOCK, VSIR_NO_BLOCK};

struct hypothesis
{
    vsir_id phi;
    struct interval range;
    const struct hypothesis *outer;
};

/* The value that a loop's counter is taken to have where the question is asked. */
struct iteration
{
    vsir_id counter;
    int64_t value;
};

struct answer
{
    vsir_id value;
    uint32_t block;
    struct interval range;
};

struct ranges
{
    const struct vsir_program *program;
    struct vsir_job *job;
    uint32_t function;
    /* NULL until it is needed. */
    struct flow *flow;
    struct comparisons comparisons;
    /* By variable; NULL until it is needed. */
    const bool *is_written;

    int32_t steps_left;
    uint32_t depth;
    const struct hypothesis *hypothesis;
    struct iteration iteration;
    /* Recent answers that rest on neither of those. Neighbouring accesses mostly share the better part of an index. */
    struct answer cache[RANGE_CACHE_SIZE];
};

/* ranges.c */
struct interval range_at(struct ranges *r, vsir_id id, struct place place);
/* A question of its own, with all the steps. */
bool range_is_below(struct ranges *r, vsir_id value, struct place place, uint32_t limit);

/* range_operations.c */
struct interval range_of_operation(struct ranges *r, vsir_id id, struct place place);

/* range_loops.c */
struct interval range_of_phi(struct ranges *r, vsir_id id);
/* range_is_below() for each value of a loop's counter in turn. */
bool range_is_below_by_counter(struct ranges *r, vsir_id value, struct place place, uint32_t limit);

#endif
