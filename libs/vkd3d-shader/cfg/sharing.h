/* What code does that other lanes can notice: the memory that it shares with them, and convergent operations.
 * Only such code can tell whether it runs inside a loop, in the iteration in which its lane leaves, or after it. */
#ifndef VKD3D_CFG_SHARING_H
#define VKD3D_CFG_SHARING_H

#include "cfg/cfg.h"

/* The sets have a bit for each groupshared variable and each UAV. Objects may share a bit, which errs safely. */
struct vsir_sharing
{
    uint64_t reads, writes;
    /* The reads that are meant to see other lanes' writes: atomics, and loads of groupshared or coherent memory. */
    uint64_t polls;
    bool is_convergent;
};

/* How an operation accesses memory; all 0 if it does not. */
struct vsir_access
{
    uint8_t flags, address_operand;
};

extern const struct vsir_access vsir_accesses[VSIR_OP_COUNT];

bool vsir_has_shared_memory(const struct vsir_program *program);
struct vsir_sharing vsir_look_up_sharing(const struct vsir_program *program, vsir_id id);
/* By loop, with the loops inside it. The entry for loop 0 is empty. */
struct vsir_sharing *vsir_sharing_of_loops(
        const struct vsir_program *program, const struct vsir_function *function, const struct vsir_analyses *analyses);
/* A number that is the same for two accesses to shared memory whose addresses are computed alike. */
uint64_t vsir_address_key(const struct vsir_program *program, vsir_id id);
bool vsir_has_constant_address(const struct vsir_program *program, vsir_id id);
/* Whether an access to a buffer covers several words, so that its address does not compare with a word's. */
bool vsir_is_wide_access(const struct vsir_program *program, vsir_id id);

/* Most instructions are arithmetic, and cost no call. */
static ALWAYS_INLINE struct vsir_sharing vsir_sharing_of(const struct vsir_program *program, vsir_id id)
{
    const uint32_t op = vsir_get(program, id)->op;

    if (LIKELY(!vsir_accesses[op].flags && !(vsir_traits[op] & VSIR_TRAIT_CONVERGENT)))
        return (struct vsir_sharing){0};
    return vsir_look_up_sharing(program, id);
}

static inline void vsir_add_sharing(struct vsir_sharing *sum, const struct vsir_sharing *more)
{
    sum->reads |= more->reads;
    sum->writes |= more->writes;
    sum->polls |= more->polls;
    sum->is_convergent |= more->is_convergent;
}

/* Whether "code", which is part of a loop's "exits", could compute something else inside the loop than after it.
 * Plain stores of the exits alone cannot: where two lanes' collide, either may win in both places. */
static inline bool vsir_order_matters(
        const struct vsir_sharing *code, const struct vsir_sharing *loop, const struct vsir_sharing *exits)
{
    return (code->writes & (loop->reads | loop->writes | exits->reads))
            || (code->reads & (loop->writes | exits->writes));
}

/* Whether "code" may release what a lane in the loop waits for, perhaps by way of other memory. */
static inline bool vsir_may_release(const struct vsir_sharing *code, const struct vsir_sharing *loop)
{
    return code->writes && loop->polls;
}

#endif
