/* Finds the loops in which a lane may wait for another: those that branch on what they poll. */
#ifndef VKD3D_CFG_WAITING_H
#define VKD3D_CFG_WAITING_H

#include "cfg/sharing.h"

struct vsir_waiting
{
    const struct vsir_program *program;
    const struct vsir_function *function;
    const struct vsir_analyses *analyses;
    /* By loop: some branch in it depends on a poll in it. */
    bool *waits;
    /* By loop, if any waits: the last place in the graph's order that writes an address that it polls, or 0. */
    uint32_t *last_release;
    /* By loop, if any waits: it polls more than single words at constant addresses. */
    bool *polls_vaguely;
    /* By value: one more than the place in the graph's order of the latest poll that it depends on, or 0. */
    uint32_t *latest_poll;
    /* Of a loop and an address key. */
    struct hash_table polled_addresses;
};

/* "sharing" is by loop. */
void vsir_waiting_init(struct vsir_waiting *waiting, const struct vsir_program *program,
        const struct vsir_function *function, const struct vsir_analyses *analyses, const struct vsir_sharing *sharing);
/* Whether a block of the loop branches on something that the loop has polled. */
bool vsir_branches_on_poll(const struct vsir_waiting *waiting, uint32_t loop, uint32_t block);
/* Whether an access is to the very address that the loop polls, and so is no mere neighbour of its lock. */
bool vsir_is_polled_address(const struct vsir_waiting *waiting, uint32_t loop, vsir_id access);

#endif
