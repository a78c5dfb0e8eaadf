/* For games that share group memory within a wave and have no barrier, since they take the lanes to run in step.
 *
 * Accesses are of three kinds: loads, stores and atomics. A barrier for the wave goes before each access that may
 * follow one of another kind with no barrier between. One for the whole group could hang, since the flow may have
 * diverged. */
#include "lower/support.h"

enum access_kind
{
    ACCESS_LOAD = 0x1,
    ACCESS_STORE = 0x2,
    ACCESS_ATOMIC = 0x4,
};

#define GROUP_BARRIER (VSIR_BARRIER_SYNC | VSIR_BARRIER_GROUP_SHARED)

/* 0 for anything but an access to group memory. */
static uint8_t kind_of(const struct vsir_program *program, const struct vsir_instruction *access)
{
    const bool is_atomic = access->op == VSIR_OP_ATOMIC;
    uint32_t variable;

    if (!is_atomic && access->op != VSIR_OP_LOAD && access->op != VSIR_OP_STORE)
        return 0;
    variable = is_atomic ? vsir_atomic_variable(access->literal) : access->literal;
    if (program->variables.items[variable].storage != VSIR_STORAGE_GROUP_SHARED)
        return 0;
    if (is_atomic)
        return ACCESS_ATOMIC;
    return access->op == VSIR_OP_LOAD ? ACCESS_LOAD : ACCESS_STORE;
}

/* "pending" has the kinds that no barrier has followed yet. Gives those at the end of the block. */
static uint8_t cross_block(
        const struct vsir_program *program, const struct vsir_block *block, uint8_t pending, bool *needs_barrier)
{
    VSIR_FOR_EACH_IN_BLOCK (id, program, block)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);
        const uint8_t kind = kind_of(program, instruction);

        if (instruction->op == VSIR_OP_BARRIER && (instruction->literal & GROUP_BARRIER) == GROUP_BARRIER)
            pending = 0;
        if (!kind)
            continue;
        needs_barrier[id] = pending & ~kind;
        pending = kind;
    }
    return pending;
}

/* A block is crossed once, and again for each of the three kinds that reaches it later. */
static bool prepare(struct vsir_job *job)
{
    const struct vsir_program *program = job->program;
    const struct vsir_function *function = &program->functions[VSIR_FUNCTION_MAIN];
    VECTOR(uint32_t) stack = {0};
    uint8_t *pending_at_start;

    job->state = ARENA_NEW(program->arena, bool, program->instructions.count);
    pending_at_start = ARENA_NEW(program->arena, uint8_t, function->blocks.count);
    for (uint32_t i = function->blocks.count; i; --i)
        *VECTOR_PUSH(program->arena, &stack) = i - 1;

    while (stack.count)
    {
        const uint32_t index = stack.items[--stack.count];
        const struct vsir_block *block = &function->blocks.items[index];
        const uint8_t pending = cross_block(program, block, pending_at_start[index], job->state);

        for (uint32_t i = 0; i < block->successor_count; ++i)
        {
            const uint32_t successor = block->successors[i];

            if (pending & ~pending_at_start[successor])
                *VECTOR_PUSH(program->arena, &stack) = successor;
            pending_at_start[successor] |= pending;
        }
    }
    return true;
}

static void visit(struct vsir_job *job, vsir_id id)
{
    const bool *needs_barrier = job->state;

    if (needs_barrier[id])
        vsir_build(&job->cursor.b, VSIR_OP_BARRIER, VSIR_VOID, GROUP_BARRIER | VSIR_BARRIER_WAVE_ONLY, NULL, 0);
}

const struct vsir_pass lower_wave_barriers = {.name = "wave-barriers",
        .stages = GROUP_STAGES,
        .quirks = QUIRK_WAVE_BARRIERS,
        .prepare = prepare,
        .visit = visit,
        .ops = VSIR_OPS(VSIR_OP_LOAD, VSIR_OP_STORE, VSIR_OP_ATOMIC)};
