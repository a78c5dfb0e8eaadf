/* One wave of lanes, and the few operations that test programs use, for both interpreters.
 *
 * Variable 0 is private, and stands for a lane's history: a store is mixed into it, and a load gives the mix so far,
 * so every wrong value changes the lane's path. Variable 1 is groupshared memory, which lanes access in order. */
#ifndef TESTS_CFG_WAVE_H
#define TESTS_CFG_WAVE_H

#include "vsir/program.h"

#define WAVE_SIZE 16
#define ALL_LANES ((1u << WAVE_SIZE) - 1)
#define SHARED_WORDS 32

#define FOR_EACH_LANE(lane, lanes) \
    for (uint32_t rest = (lanes), lane; rest && (lane = (uint32_t)__builtin_ctz(rest), true); rest &= rest - 1)

enum wave_variable
{
    WAVE_HISTORY,
    WAVE_SHARED,
};

struct lanes
{
    uint32_t of[WAVE_SIZE];
};

struct wave_history
{
    /* For each lane, hashes of what it stored, and of the lanes that took part in each of its wave operations and in
     * each of its accesses to shared memory. */
    struct lanes values, companies, memory_companies;
    uint32_t memory[SHARED_WORDS];
};

/* So that endless loops end, a lane stops after "fuel" stores to its history, or "fuel" iterations without one. */
struct wave
{
    uint32_t fuel;
    struct lanes stores, idle_iterations;
    struct wave_history history;
};

/* A compute program with the two variables, and no blocks. */
struct vsir_program *wave_create_program(struct shader_context *context);
/* These return the lanes that go on. */
uint32_t wave_execute(struct wave *wave, enum vsir_opcode op, uint32_t literal, struct lanes *result,
        const struct lanes *const operands[3], uint32_t lanes);
uint32_t wave_start_iteration(struct wave *wave, uint32_t lanes);

static inline uint32_t lanes_where(const struct lanes *condition, uint32_t lanes)
{
    uint32_t taken = 0;

    FOR_EACH_LANE(lane, lanes)
    {
        taken |= condition->of[lane] ? 1u << lane : 0;
    }
    return taken;
}

#endif
