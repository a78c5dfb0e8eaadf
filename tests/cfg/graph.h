/* Control-flow graphs for tests: described in a few fields a block, so that they can be listed, drawn at random and
 * shrunk, and then built into a vsir program. */
#ifndef TESTS_CFG_GRAPH_H
#define TESTS_CFG_GRAPH_H

#include "vsir/program.h"

#define GRAPH_MAX_BLOCKS 400
#define GRAPH_MAX_SUCCESSORS 14

enum graph_flag
{
    /* Holds a wave operation. */
    GRAPH_WAVE = 0x1,
    /* Takes its two values through phis, rather than from its immediate dominator; and hands them on swapped. */
    GRAPH_PHIS = 0x2,
    GRAPH_SWAPS = 0x4,
    /* Has no instructions. If it branches, it does so on its dominator's condition. */
    GRAPH_EMPTY = 0x8,
    /* Branches on "true", as dx.break does. */
    GRAPH_CONSTANT = 0x10,
    /* Nearly all lanes take the first successor, so that some get deep into a large graph. */
    GRAPH_BIASED = 0x20,
    /* With no successors, ends in "unreachable". With some, has one more edge to an empty such block, never taken. */
    GRAPH_UNREACHABLE = 0x40,
    /* Has an atomic on shared memory, whose result is always 0; and branches on that. */
    GRAPH_SHARES = 0x80,
    GRAPH_POLLS = 0x100,
    /* Has too many instructions to move into a loop for the sake of a selector. */
    GRAPH_LARGE = 0x200,
    GRAPH_LAST_FLAG = GRAPH_LARGE,
};

/* More than two successors make a switch. */
struct graph_block
{
    uint16_t flags, successor_count;
    uint16_t successors[GRAPH_MAX_SUCCESSORS];
};

struct graph
{
    uint32_t count;
    struct graph_block blocks[GRAPH_MAX_BLOCKS];
};

static inline uint32_t next_random(uint64_t *state, uint32_t bound)
{
    uint64_t x = *state += 0x9e3779b97f4a7c15ull;

    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ull;
    x = (x ^ x >> 27) * 0x94d049bb133111ebull;
    return (uint32_t)((x >> 32) * bound >> 32);
}

/* Blocks are separated by spaces, and their successors by commas; "-" is none. Letters before them are flags: w for
 * wave, e for empty, c for constant, u for unreachable, m for shared memory, o for polling it, l for large.
 * "1,2 w3 3 -" is a diamond. */
void graph_from_text(struct graph *graph, const char *text);
/* Acyclic, reducible or irreducible; mostly small, at times large and deep. */
void graph_random(struct graph *graph, uint64_t seed);
void graph_random_flags(struct graph *graph, uint64_t *state);
/* Visits each graph of up to "block_count" reachable blocks with up to two successors each, in one numbering. */
void graph_for_each(uint32_t block_count, void (*visit)(struct graph *graph, void *data), void *data);
/* Removes blocks, edges and flags for as long as "fails" holds. */
void graph_shrink(struct graph *graph, bool (*fails)(const struct graph *graph, void *data), void *data);

/* Each block that is not empty mixes its values into the lane's history, and branches on the result. */
struct vsir_program *graph_build(struct shader_context *context, const struct graph *graph);

#endif
