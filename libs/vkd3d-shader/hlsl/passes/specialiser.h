/* What the parts of hlsl_specialise() share. They call each other once for each level of nesting, and 200 levels must
 * fit in a small stack, so whatever needs room is kept out of line. */
#ifndef VKD3D_HLSL_SPECIALISER_H
#define VKD3D_HLSL_SPECIALISER_H

#include "hlsl/passes/memory.h"

/* Where a scope began. */
struct scope
{
    struct hlsl_node *node, *previous;
    uint32_t mark;
};

/* A construct of the source that is being walked, and what jumps to it become. */
struct frame
{
    struct frame *outer;
    /* The frame for the next level, once one has been needed. */
    struct frame *inner;
    const struct hlsl_node *source;
    struct hlsl_node *exit;
    /* The second is that of the current iteration, and has a node only while a loop is being unrolled. */
    struct scope scope, iteration;
    /* The code around the block that is being filled. */
    struct hlsl_block outer_code;
    struct hlsl_value condition, outer_predicate;
    /* How the unrolling of a loop is going. */
    uint64_t first_work;
    uint32_t first_size, known_exits, iteration_count;
    uint8_t wish;
    bool has_unknown_bound;
};

struct specialiser
{
    struct hlsl_compiler *c;
    struct hlsl_memory_state memory;
    struct frame *frame;
    uint32_t depth;
    bool is_reachable;
    /* In a flattened arm: its number, and the condition under which it takes effect. */
    uint32_t arm, arm_count;
    struct hlsl_value predicate;
    /* Of the code so far, in half instructions. */
    uint32_t size;
    /* If something that must be constant is not, and a short loop was kept, the walk starts again and unrolls those. */
    bool lacks_constant, has_kept_short_loop, unrolls_short_loops;
};

/* specialise.c */

void hlsl_run_block(struct specialiser *s, const struct hlsl_block *block);
/* Counts one more level of nesting. */
void hlsl_enter(struct specialiser *s);
void hlsl_begin_scope(struct specialiser *s, struct scope *scope);
void hlsl_end_scope(struct specialiser *s, const struct scope *scope);

/* branches.c and loops.c. Each works in the current frame. */

void hlsl_run_if(struct specialiser *s, const struct hlsl_node *source);
void hlsl_run_switch(struct specialiser *s, const struct hlsl_node *source);
void hlsl_run_loop(struct specialiser *s, struct hlsl_node *source);
/* Whether it has a subscript or an offset that must become constant. */
bool hlsl_needs_constant(const struct hlsl_compiler *c, const struct hlsl_node *node);

#endif
