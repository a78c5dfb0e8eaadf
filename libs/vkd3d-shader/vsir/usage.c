#include "vsir/usage.h"

enum use
{
    USE_NOTHING,
    USE_HANDLE,
    USE_ELEMENT,
    USE_SYSVAL,
    /* The rest are of the resource that is operand 0. */
    USE_READ,
    USE_WRITE,
    USE_ATOMIC,
    USE_COUNTER,
    USE_MEASURE,
};

static const uint8_t uses[VSIR_OP_COUNT] = {
        [VSIR_OP_HANDLE] = USE_HANDLE,
        [VSIR_OP_LOAD_IO] = USE_ELEMENT,
        [VSIR_OP_STORE_IO] = USE_ELEMENT,
        [VSIR_OP_EVAL_CENTROID] = USE_ELEMENT,
        [VSIR_OP_EVAL_SAMPLE] = USE_ELEMENT,
        [VSIR_OP_EVAL_OFFSET] = USE_ELEMENT,
        [VSIR_OP_LOAD_SYSVAL] = USE_SYSVAL,
        [VSIR_OP_BUFFER_LOAD] = USE_READ,
        [VSIR_OP_IMAGE_LOAD] = USE_READ,
        [VSIR_OP_BUFFER_STORE] = USE_WRITE,
        [VSIR_OP_IMAGE_STORE] = USE_WRITE,
        [VSIR_OP_BUFFER_ATOMIC] = USE_ATOMIC,
        [VSIR_OP_IMAGE_ATOMIC] = USE_ATOMIC,
        [VSIR_OP_WRITE_FEEDBACK] = USE_ATOMIC,
        [VSIR_OP_COUNTER_ADD] = USE_COUNTER,
        [VSIR_OP_BUFFER_SIZE] = USE_MEASURE,
        [VSIR_OP_IMAGE_SIZE] = USE_MEASURE,
};

static uint32_t resource_flags(const struct vsir_instruction *instruction, enum use use)
{
    switch (use)
    {
        case USE_READ:
            return VSIR_RESOURCE_READ | (instruction->flags & VSIR_FLAG_SPARSE ? VSIR_RESOURCE_SPARSE : 0);
        case USE_WRITE:
            return VSIR_RESOURCE_WRITTEN;
        case USE_ATOMIC:
            return VSIR_RESOURCE_ATOMIC | (instruction->type == VSIR_U64 ? VSIR_RESOURCE_ATOMIC64 : 0);
        case USE_COUNTER:
            return VSIR_RESOURCE_COUNTER;
        default:
            return VSIR_RESOURCE_MEASURED;
    }
}

static void forget_usage(struct vsir_program *program)
{
    program->used_sysvals = 0;
    for (uint32_t i = 0; i < program->resources.count; ++i)
        program->resources.items[i].flags &= ~VSIR_RESOURCE_USAGE;
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
            program->signatures[signature].items[i].flags &= (uint16_t)~VSIR_ELEMENT_USED;
    }
}

void vsir_find_usage(struct vsir_program *program)
{
    const struct vsir_id_list accesses = vsir_all_accesses(program);

    forget_usage(program);
    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *instruction = vsir_get(program, accesses.ids[i]);
        const enum use use = uses[instruction->op];

        if (use == USE_NOTHING)
            continue;
        if (use == USE_HANDLE)
            program->resources.items[instruction->literal].flags |= VSIR_RESOURCE_USED;
        else if (use == USE_ELEMENT)
            vsir_element_of(program, instruction->literal)->flags |= VSIR_ELEMENT_USED;
        else if (use == USE_SYSVAL)
            program->used_sysvals |= 1ull << instruction->literal;
        else
            vsir_resource_of(program, instruction->operands[0])->flags |= resource_flags(instruction, use);
    }
}

const bool *vsir_find_written_variables(const struct vsir_program *program)
{
    static const bool writes[VSIR_OP_COUNT] = {[VSIR_OP_STORE] = true, [VSIR_OP_ATOMIC] = true};
    const struct vsir_id_list accesses = vsir_find_accesses(program, writes);
    bool *is_written = ARENA_NEW(program->arena, bool, program->variables.count);

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);

        is_written[access->op == VSIR_OP_STORE ? access->literal : vsir_atomic_variable(access->literal)] = true;
    }
    return is_written;
}

bool vsir_has_uav_fence(const struct vsir_program *program)
{
    const struct vsir_id_list accesses = vsir_all_accesses(program);

    for (uint32_t i = 0; i < accesses.count; ++i)
    {
        const struct vsir_instruction *access = vsir_get(program, accesses.ids[i]);

        if (access->op == VSIR_OP_BARRIER && (access->literal & VSIR_BARRIER_UAV))
            return true;
    }
    return false;
}
