#include "locks.h"
#include "cfg/thresholds.h"
#include "graph.h"
#include "vsir/builder.h"

#define MAX_HELD_LOCKS 3
#define MAX_PHASES 4
/* Enough tries for each lane to have its turn. */
#define TRIES (WAVE_SIZE + 1)

/* The words of shared memory. */
enum
{
    FIRST_LOCK = 0,
    COUNT = MAX_HELD_LOCKS,
    FIRST_ARRIVALS,
    FIRST_TURNS = FIRST_ARRIVALS + MAX_PHASES,
    SCRATCH = FIRST_TURNS + MAX_PHASES,
};

enum bound
{
    ENDLESS,
    TESTED_FIRST,
    TESTED_LAST,
    BOUND_COUNT,
};

struct author
{
    struct vsir_builder b;
    uint64_t random;
    vsir_id lane;
    uint32_t *expected;
};

struct loop
{
    uint32_t header, counter;
};

static bool one_in(struct author *a, uint32_t count)
{
    return !next_random(&a->random, count);
}

static vsir_id constant(const struct author *a, uint32_t value)
{
    return vsir_u32(a->b.program, value);
}

static uint32_t new_block(struct author *a)
{
    return vsir_add_block(a->b.program, a->b.function);
}

static vsir_id compare(struct author *a, enum vsir_opcode op, vsir_id x, uint32_t y)
{
    return vsir_build2(&a->b, op, VSIR_BOOL, x, constant(a, y));
}

static vsir_id load(struct author *a, uint32_t word)
{
    return vsir_build(&a->b, VSIR_OP_LOAD, VSIR_U32, WAVE_SHARED, WORDS(constant(a, word)));
}

static void store(struct author *a, uint32_t word, vsir_id value)
{
    vsir_build(&a->b, VSIR_OP_STORE, VSIR_VOID, WAVE_SHARED, WORDS(constant(a, word), value));
}

static void add_atomically(struct author *a, uint32_t word, uint32_t value)
{
    const vsir_id index = constant(a, word);

    vsir_build(&a->b, VSIR_OP_ATOMIC, VSIR_U32, vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_ADD),
            WORDS(index, constant(a, value)));
}

/* Lanes that do this together lose all but one of their additions. */
static void add_one(struct author *a, uint32_t word)
{
    store(a, word, vsir_build_u32_op_constant(&a->b, VSIR_OP_IADD, load(a, word), 1));
    a->expected[word] += WAVE_SIZE;
}

static void record(struct author *a, vsir_id value)
{
    vsir_build(&a->b, VSIR_OP_STORE, VSIR_VOID, WAVE_HISTORY, WORDS(0, value));
}

static void go_on_in(struct author *a, uint32_t block)
{
    vsir_end_with_jump(&a->b, block);
    a->b.block = block;
}

/* Goes on in a new block, with the lanes for which the condition is false. */
static void leave_if(struct author *a, vsir_id condition, uint32_t target)
{
    const uint32_t next = new_block(a);

    vsir_end_with_branch(&a->b, condition, target, next);
    a->b.block = next;
}

static struct loop begin_loop(struct author *a)
{
    const uint32_t counter = vsir_add_temp(a->b.program, a->b.function, VSIR_U32);

    vsir_build(&a->b, VSIR_OP_STORE_TEMP, VSIR_VOID, counter, WORDS(constant(a, 0)));
    go_on_in(a, new_block(a));
    return (struct loop){a->b.block, counter};
}

/* Gives the number of the iteration, from 0. */
static vsir_id count_iteration(struct author *a, struct loop loop)
{
    const vsir_id count = vsir_build(&a->b, VSIR_OP_LOAD_TEMP, VSIR_U32, loop.counter, NULL, 0);
    const vsir_id next = vsir_build_u32_op_constant(&a->b, VSIR_OP_IADD, count, 1);

    vsir_build(&a->b, VSIR_OP_STORE_TEMP, VSIR_VOID, loop.counter, WORDS(next));
    return count;
}

static void write_arithmetic(struct author *a)
{
    vsir_id value = a->lane;

    for (uint32_t i = next_random(&a->random, 2 * VSIR_MAX_EXIT_SIZE); i; --i)
        value = vsir_build_u32_op_constant(&a->b, VSIR_OP_XOR, value, i);
    record(a, value);
}

/* At times so deep that the layout is flattened. */
static void write_selections(struct author *a)
{
    const uint32_t count = one_in(a, 8) ? VSIR_TRUSTED_DEPTH + 2 : 1, first_join = a->b.function->blocks.count;

    for (uint32_t i = 0; i < count; ++i)
        new_block(a);
    for (uint32_t i = 0; i < count; ++i)
        leave_if(a, compare(a, VSIR_OP_IEQ, a->lane, next_random(&a->random, 4 * WAVE_SIZE)), first_join + i);
    for (uint32_t i = count; i--;)
    {
        record(a, constant(a, i));
        go_on_in(a, first_join + i);
    }
}

/* It may read shared memory, and even branch on that. */
static void write_plain_loop(struct author *a)
{
    const struct loop loop = begin_loop(a);
    vsir_id count = count_iteration(a, loop);

    if (one_in(a, 2))
        record(a, load(a, SCRATCH));
    else if (one_in(a, 2))
        count = vsir_build_u32_op(&a->b, VSIR_OP_IADD, count, load(a, SCRATCH));
    leave_if(a, compare(a, VSIR_OP_ULT, count, 2), loop.header);
}

static void write_work(struct author *a)
{
    if (one_in(a, 2))
        write_arithmetic(a);
    if (one_in(a, 3))
        write_selections(a);
    if (one_in(a, 3))
        write_plain_loop(a);
    if (one_in(a, 3))
        vsir_build(&a->b, VSIR_OP_BARRIER, VSIR_VOID, VSIR_BARRIER_GROUP_SHARED, NULL, 0);
}

static vsir_id try_lock(struct author *a, uint32_t lock)
{
    const vsir_id index = constant(a, lock), taken = constant(a, 1), open = constant(a, 0);
    const uint32_t literal = vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_COMPARE_EXCHANGE);

    return compare(a, VSIR_OP_IEQ, vsir_build(&a->b, VSIR_OP_ATOMIC, VSIR_U32, literal, WORDS(index, taken, open)), 0);
}

/* Leaves for "locked" from one place, from two, or from an inner loop. */
static void write_tries(struct author *a, uint32_t lock, uint32_t locked)
{
    struct loop inner = {0};

    if (one_in(a, 4))
        inner = begin_loop(a);
    leave_if(a, try_lock(a, lock), locked);
    if (one_in(a, 4))
        leave_if(a, try_lock(a, lock), locked);
    if (inner.header)
        leave_if(a, compare(a, VSIR_OP_ULT, count_iteration(a, inner), 1), inner.header);
}

static void write_lock(struct author *a, uint32_t held, bool may_return);

static void write_critical_section(struct author *a, uint32_t held)
{
    write_work(a);
    add_one(a, COUNT);
    if (held + 1 < MAX_HELD_LOCKS && one_in(a, 3))
        write_lock(a, held + 1, false);
    write_work(a);
    if (one_in(a, 2))
        store(a, FIRST_LOCK + held, constant(a, 0));
    else
        add_atomically(a, FIRST_LOCK + held, UINT32_MAX);
    if (!held && one_in(a, 4))
        record(a, vsir_build(&a->b, VSIR_OP_WAVE_REDUCE, VSIR_U32, VSIR_WAVE_ADD, WORDS(a->lane)));
}

/* With no other exit, the critical section shares a block with whatever follows the loop. */
static void write_lock(struct author *a, uint32_t held, bool may_return)
{
    const enum bound bound = (enum bound)next_random(&a->random, BOUND_COUNT);
    const uint32_t locked = new_block(a), after = new_block(a);
    const struct loop loop = begin_loop(a);

    if (bound == TESTED_FIRST)
        leave_if(a, compare(a, VSIR_OP_IEQ, count_iteration(a, loop), TRIES), after);
    write_tries(a, FIRST_LOCK + held, locked);
    if (bound == TESTED_LAST)
        vsir_end_with_branch(&a->b, compare(a, VSIR_OP_ULT, count_iteration(a, loop), TRIES), loop.header, after);
    else
        vsir_end_with_jump(&a->b, loop.header);

    a->b.block = locked;
    write_critical_section(a, held);
    if (bound == ENDLESS)
        return;
    if (may_return && one_in(a, 2))
        vsir_end_with_return(&a->b);
    else
        vsir_end_with_jump(&a->b, after);
    a->b.block = after;
}

/* No lock and no poll: each lane leaves in the iteration of its own number. */
static void write_turns(struct author *a, uint32_t word)
{
    const uint32_t turn = new_block(a), after = new_block(a);
    const struct loop loop = begin_loop(a);
    const vsir_id count = count_iteration(a, loop);

    leave_if(a, vsir_build2(&a->b, VSIR_OP_IEQ, VSIR_BOOL, count, a->lane), turn);
    vsir_end_with_branch(&a->b, compare(a, VSIR_OP_ULT, count, TRIES), loop.header, after);
    a->b.block = turn;
    write_arithmetic(a);
    add_one(a, word);
    go_on_in(a, after);
}

/* A barrier made of an atomic. It would hang inside an earlier loop. */
static void write_rendezvous(struct author *a, uint32_t word)
{
    struct loop loop;

    add_atomically(a, word, 1);
    a->expected[word] = WAVE_SIZE;
    loop = begin_loop(a);
    leave_if(a, compare(a, VSIR_OP_ULT, load(a, word), WAVE_SIZE), loop.header);
}

/* Each lane that takes one of these has nothing left to do. They use up the returns that loops may hold. */
static void write_returns(struct author *a)
{
    const struct loop loop = begin_loop(a);

    for (uint32_t i = 0; i <= VSIR_MAX_RETURNS_IN_LOOPS; ++i)
    {
        struct vsir_builder leaving = {a->b.program, a->b.function, new_block(a)};

        vsir_build(&leaving, VSIR_OP_STORE, VSIR_VOID, WAVE_HISTORY, WORDS(0, a->lane));
        vsir_end_with_return(&leaving);
        leave_if(a, compare(a, VSIR_OP_IEQ, a->lane, WAVE_SIZE + i), leaving.block);
    }
    leave_if(a, compare(a, VSIR_OP_ULT, count_iteration(a, loop), 1), loop.header);
}

struct vsir_program *locks_build(struct shader_context *context, uint64_t seed, uint32_t expected[SHARED_WORDS])
{
    struct vsir_program *program = wave_create_program(context);
    struct author a = {{program, &program->functions[0], 0}, seed * 0x2545f4914f6cdd1dull, 0, expected};
    const uint32_t phases = 1 + next_random(&a.random, MAX_PHASES);

    memset(expected, 0, SHARED_WORDS * sizeof(*expected));
    new_block(&a);
    a.lane = vsir_build(&a.b, VSIR_OP_LOAD_SYSVAL, VSIR_U32, VSIR_SYSVAL_LANE_INDEX, NULL, 0);
    if (one_in(&a, 8))
        write_returns(&a);
    for (uint32_t phase = 0; phase < phases; ++phase)
    {
        if (phase && one_in(&a, 2))
            write_rendezvous(&a, FIRST_ARRIVALS + phase);
        if (one_in(&a, 5))
            write_turns(&a, FIRST_TURNS + phase);
        else
            write_lock(&a, 0, phase + 1 == phases);
    }
    vsir_end_with_return(&a.b);
    return program;
}
