/* What the two files for NVIDIA's NVAPI intrinsics share. */
#ifndef VKD3D_LOWER_NVAPI_H
#define VKD3D_LOWER_NVAPI_H

#include "lower/vendor.h"

#define NVAPI_VENDOR "NVAPI"
#define NVAPI_MAX_OUTPUTS 8

enum nvapi_opcode
{
    NVAPI_SHUFFLE = 1,
    NVAPI_SHUFFLE_UP,
    NVAPI_SHUFFLE_DOWN,
    NVAPI_SHUFFLE_XOR,
    NVAPI_ALL,
    NVAPI_ANY,
    NVAPI_BALLOT,
    NVAPI_LANE_ID,
    NVAPI_HALF_ATOMIC = 12,
    NVAPI_FLOAT_ATOMIC,
    NVAPI_SPECIAL = 19,
    NVAPI_ATOMIC_64,
    NVAPI_MATCH,
    NVAPI_FIRST_FOOTPRINT = 28,
    NVAPI_SHADING_RATE = 30,
    NVAPI_SHUFFLE_GENERIC = 33,
    NVAPI_HIT_TRACE = 67,
    NVAPI_HIT_MAKE,
    NVAPI_HIT_MAKE_WITH_RECORD,
    NVAPI_HIT_MAKE_MISS,
    NVAPI_HIT_REORDER,
    NVAPI_HIT_INVOKE,
    NVAPI_HIT_IS_MISS,
    NVAPI_HIT_INSTANCE_ID,
    NVAPI_HIT_INSTANCE_INDEX,
    NVAPI_HIT_PRIMITIVE_INDEX,
    NVAPI_HIT_GEOMETRY_INDEX,
    NVAPI_HIT_KIND,
    NVAPI_HIT_RAY,
    NVAPI_HIT_ATTRIBUTES,
    NVAPI_HIT_RECORD_INDEX,
    NVAPI_HIT_RECORD_WORD,
    NVAPI_HIT_IS_HIT,
    NVAPI_HIT_IS_EMPTY,
    NVAPI_HIT_MAKE_EMPTY,
    NVAPI_CLUSTER_ID = 93,
    NVAPI_CANDIDATE_CLUSTER_ID,
    NVAPI_COMMITTED_CLUSTER_ID,
    NVAPI_HIT_CLUSTER_ID,
    NVAPI_LAST_OF_RAYS = 119,
};

/* The words of a record. */
enum nvapi_word
{
    WORD_OPCODE = 0,
    WORD_SOURCE_0 = 19,
    WORD_SOURCE_1 = 23,
    WORD_SOURCE_2 = 27,
    WORD_RESULT = 31,
    WORD_NAMES_UAV = 35,
    WORD_COUNT = 37,
};

struct nvapi_state
{
    /* Of the latest record; 0 where nothing was stored. */
    vsir_id words[WORD_COUNT];
    /* Where it was taken. */
    uint32_t block;
    /* An opcode that comes before its arguments, and waits for the first read of the counter. */
    uint32_t announced;
    /* What the counter gives next. */
    vsir_id outputs[NVAPI_MAX_OUTPUTS];
    uint32_t output_count, outputs_taken;
    /* The UAV of atomics. */
    vsir_id target;
    bool has_used_target;
    /* From a record's index to its result, a u32 or a u32x2. */
    struct hash_table results;

    /* An opcode on hit objects that waits for a CallShader() or a TraceRay(), and its object. */
    uint32_t awaiting;
    vsir_id object;
    /* The variable that a hit is to be made with, plus one. */
    uint32_t attributes;
};

/* As a u32. */
vsir_id nvapi_argument(struct vsir_job *job, uint32_t word);
/* Otherwise 0. */
vsir_id nvapi_number_if(struct vsir_job *job, vsir_id condition, uint32_t number);
void nvapi_give(struct vsir_job *job, vsir_id output);
_Noreturn void nvapi_refuse(const struct vsir_program *program, uint32_t opcode, const char *name);

/* nvapi_rays.c */
void nvapi_execute_for_rays(struct vsir_job *job, enum nvapi_opcode opcode);
/* For the CALL_SHADER or TRACE_RAY that is awaited. */
void nvapi_take_call(struct vsir_job *job, vsir_id id);

#endif
