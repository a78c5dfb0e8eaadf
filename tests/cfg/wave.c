#include "wave.h"
#include "vsir/builder.h"

#include <stdio.h>
#include <stdlib.h>

struct vsir_program *wave_create_program(struct shader_context *context)
{
    struct vsir_program *program = vsir_program_create(context, VSIR_STAGE_COMPUTE);

    program->properties.group_size[0] = WAVE_SIZE;
    program->properties.group_size[1] = program->properties.group_size[2] = 1;
    vsir_add_variable(program, VSIR_STORAGE_PRIVATE, VSIR_U32, 0);
    vsir_add_variable(program, VSIR_STORAGE_GROUP_SHARED, VSIR_U32, SHARED_WORDS);
    return program;
}

static uint32_t mix(uint32_t hash, uint32_t word)
{
    const uint64_t product = (((uint64_t)hash << 32 | word) + 1) * 0x9e3779b97f4a7c15ull;

    return (uint32_t)((product ^ product >> 29) * 0xbf58476d1ce4e5b9ull >> 32);
}

static uint32_t compute(enum vsir_opcode op, uint32_t x, uint32_t y, uint32_t z)
{
    switch (op)
    {
        case VSIR_OP_BARRIER:
        case VSIR_OP_COPY:
            return x;
        case VSIR_OP_SELECT:
            return x ? y : z;
        case VSIR_OP_IADD:
            return x + y;
        case VSIR_OP_ISUB:
            return x - y;
        case VSIR_OP_UREM:
            return x % y;
        case VSIR_OP_AND:
            return x & y;
        case VSIR_OP_XOR:
            return x ^ y;
        case VSIR_OP_LOGICAL_OR:
            return x | y;
        case VSIR_OP_LOGICAL_EQ:
        case VSIR_OP_IEQ:
            return x == y;
        case VSIR_OP_ULT:
            return x < y;
        case VSIR_OP_ULE:
            return x <= y;
        default:
            printf("The interpreter lacks \"%s\".\n", vsir_opcodes[op].name);
            exit(EXIT_FAILURE);
    }
}

static uint32_t use_history(
        struct wave *w, enum vsir_opcode op, struct lanes *result, const struct lanes *value, uint32_t lanes)
{
    if (op == VSIR_OP_LOAD)
    {
        FOR_EACH_LANE(lane, lanes)
        {
            result->of[lane] = w->history.values.of[lane];
        }
        return lanes;
    }
    FOR_EACH_LANE(lane, lanes)
    {
        w->history.values.of[lane] = mix(w->history.values.of[lane], value->of[lane]);
        w->idle_iterations.of[lane] = 0;
        if (++w->stores.of[lane] == w->fuel)
            lanes &= ~(1u << lane);
    }
    return lanes;
}

static void use_memory(struct wave *w, enum vsir_opcode op, uint32_t literal, struct lanes *result,
        const struct lanes *const operands[3], uint32_t lanes)
{
    const bool swaps = literal == vsir_atomic_literal(WAVE_SHARED, VSIR_ATOMIC_COMPARE_EXCHANGE);

    FOR_EACH_LANE(lane, lanes)
    {
        uint32_t *word = &w->history.memory[operands[0]->of[lane]];

        w->history.memory_companies.of[lane] = mix(w->history.memory_companies.of[lane], lanes);
        result->of[lane] = *word;
        if (op == VSIR_OP_STORE || (op == VSIR_OP_ATOMIC && swaps && *word == operands[2]->of[lane]))
            *word = operands[1]->of[lane];
        else if (op == VSIR_OP_ATOMIC && !swaps)
            *word += operands[1]->of[lane];
    }
}

static void add_across_lanes(struct wave *w, struct lanes *result, const struct lanes *value, uint32_t lanes)
{
    uint32_t sum = 0;

    FOR_EACH_LANE(lane, lanes)
    {
        sum += value->of[lane];
    }
    FOR_EACH_LANE(lane, lanes)
    {
        result->of[lane] = sum;
        w->history.companies.of[lane] = mix(w->history.companies.of[lane], lanes);
    }
}

uint32_t wave_execute(struct wave *wave, enum vsir_opcode op, uint32_t literal, struct lanes *result,
        const struct lanes *const operands[3], uint32_t lanes)
{
    if ((op == VSIR_OP_LOAD || op == VSIR_OP_STORE) && literal == WAVE_HISTORY)
        return use_history(wave, op, result, operands[1], lanes);
    if (op == VSIR_OP_LOAD || op == VSIR_OP_STORE || op == VSIR_OP_ATOMIC)
    {
        use_memory(wave, op, literal, result, operands, lanes);
        return lanes;
    }
    if (op == VSIR_OP_WAVE_REDUCE)
    {
        add_across_lanes(wave, result, operands[0], lanes);
        return lanes;
    }
    FOR_EACH_LANE(lane, lanes)
    {
        result->of[lane] = op == VSIR_OP_LOAD_SYSVAL
                ? lane
                : compute(op, operands[0]->of[lane], operands[1]->of[lane], operands[2]->of[lane]);
    }
    return lanes;
}

uint32_t wave_start_iteration(struct wave *wave, uint32_t lanes)
{
    FOR_EACH_LANE(lane, lanes)
    {
        if (++wave->idle_iterations.of[lane] > wave->fuel)
            lanes &= ~(1u << lane);
    }
    return lanes;
}
