#include "lower/lane_values.h"

/* Vulkan may run the primitives of several instances, views or rays in one wave. */
#define UNIFORM_SYSVALS \
    (VSIR_SYSVAL_BIT(GROUP_ID) | VSIR_SYSVAL_BIT(START_VERTEX) | VSIR_SYSVAL_BIT(START_INSTANCE) \
            | VSIR_SYSVAL_BIT(SAMPLE_COUNT) | VSIR_SYSVAL_BIT(LANE_COUNT) | VSIR_SYSVAL_BIT(LAUNCH_SIZE))

const uint8_t lane_values[VSIR_OP_COUNT] = {
        [VSIR_OP_PHI] = LANE_VALUE_PHI,

        [VSIR_OP_LOAD_TEMP] = LANE_VALUE_DIFFERS,
        [VSIR_OP_ATOMIC] = LANE_VALUE_DIFFERS,
        [VSIR_OP_LOAD_IO] = LANE_VALUE_DIFFERS,
        [VSIR_OP_EVAL_CENTROID] = LANE_VALUE_DIFFERS,
        [VSIR_OP_EVAL_SAMPLE] = LANE_VALUE_DIFFERS,
        [VSIR_OP_EVAL_OFFSET] = LANE_VALUE_DIFFERS,
        [VSIR_OP_IS_HELPER] = LANE_VALUE_DIFFERS,
        [VSIR_OP_BUFFER_ATOMIC] = LANE_VALUE_DIFFERS,
        [VSIR_OP_COUNTER_ADD] = LANE_VALUE_DIFFERS,
        [VSIR_OP_IMAGE_ATOMIC] = LANE_VALUE_DIFFERS,
        [VSIR_OP_WAVE_ELECT] = LANE_VALUE_DIFFERS,
        [VSIR_OP_WAVE_PREFIX] = LANE_VALUE_DIFFERS,
        [VSIR_OP_BALLOT_PREFIX] = LANE_VALUE_DIFFERS,
        [VSIR_OP_REPORT_HIT] = LANE_VALUE_DIFFERS,
        [VSIR_OP_QUERY_PROCEED] = LANE_VALUE_DIFFERS,
        [VSIR_OP_QUERY_GET] = LANE_VALUE_DIFFERS,
        [VSIR_OP_HIT_GET] = LANE_VALUE_DIFFERS,
        [VSIR_OP_READ_CLOCK] = LANE_VALUE_DIFFERS,
        [VSIR_OP_MATRIX_PRODUCT] = LANE_VALUE_DIFFERS,

        [VSIR_OP_WAVE_ANY] = LANE_VALUE_OF_WAVE,
        [VSIR_OP_WAVE_ALL] = LANE_VALUE_OF_WAVE,
        [VSIR_OP_WAVE_ALL_EQUAL] = LANE_VALUE_OF_WAVE,
        [VSIR_OP_WAVE_BALLOT] = LANE_VALUE_OF_WAVE,
        [VSIR_OP_WAVE_READ_FIRST] = LANE_VALUE_OF_WAVE,
        [VSIR_OP_WAVE_BROADCAST] = LANE_VALUE_OF_WAVE,
        [VSIR_OP_WAVE_REDUCE] = LANE_VALUE_OF_WAVE,
        /* Its first operand does not count. */
        [VSIR_OP_WAVE_SHUFFLE] = LANE_VALUE_OF_MOMENT,

        [VSIR_OP_EXTRACT] = LANE_VALUE_DEPENDS,
        [VSIR_OP_LOAD] = LANE_VALUE_DEPENDS,
        [VSIR_OP_LOAD_SYSVAL] = LANE_VALUE_DEPENDS,
        [VSIR_OP_BUFFER_LOAD] = LANE_VALUE_DEPENDS,
        [VSIR_OP_IMAGE_LOAD] = LANE_VALUE_DEPENDS,
};

static enum lane_value of_variable(const struct vsir_variable *variable)
{
    if (variable->storage == VSIR_STORAGE_PRIVATE)
        return LANE_VALUE_STORED;
    if (variable->storage == VSIR_STORAGE_GROUP_SHARED || variable->storage == VSIR_STORAGE_TASK_PAYLOAD)
        return LANE_VALUE_OF_MOMENT;
    return LANE_VALUE_DIFFERS;
}

/* A group that is one thread deep has a single z. */
static bool is_flat_axis(const struct vsir_program *program, const struct vsir_instruction *extract)
{
    const struct vsir_instruction *vector = vsir_get(program, extract->operands[0]);

    return vector->op == VSIR_OP_LOAD_SYSVAL
            && (vector->literal == VSIR_SYSVAL_THREAD_ID || vector->literal == VSIR_SYSVAL_GROUP_THREAD_ID)
            && program->properties.group_size[extract->literal] == 1;
}

enum lane_value lane_value_by_case(const struct vsir_program *program, const struct vsir_instruction *instruction)
{
    if (instruction->op == VSIR_OP_EXTRACT)
        return is_flat_axis(program, instruction) ? LANE_VALUE_FIXED : LANE_VALUE_PLAIN;
    if (instruction->op == VSIR_OP_LOAD)
        return of_variable(&program->variables.items[instruction->literal]);
    if (instruction->op == VSIR_OP_LOAD_SYSVAL)
        return UNIFORM_SYSVALS >> instruction->literal & 1 ? LANE_VALUE_FIXED : LANE_VALUE_DIFFERS;
    return vsir_resource_is_uav(vsir_resource_of(program, instruction->operands[0])) ? LANE_VALUE_OF_MOMENT
                                                                                     : LANE_VALUE_PLAIN;
}
