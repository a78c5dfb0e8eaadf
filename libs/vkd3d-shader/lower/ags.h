/* What the two files for AMD's AGS intrinsics share. */
#ifndef VKD3D_LOWER_AGS_H
#define VKD3D_LOWER_AGS_H

#include "lower/vendor.h"

#define AGS_VENDOR "AGS"

enum ags_opcode
{
    AGS_READ_FIRST_LANE = 0x01,
    AGS_READ_LANE,
    AGS_LANE_ID,
    AGS_SWIZZLE,
    AGS_BALLOT,
    AGS_COUNT_BELOW,
    AGS_MIN3_UINT,
    AGS_MIN3_FLOAT,
    AGS_MED3_UINT,
    AGS_MED3_FLOAT,
    AGS_MAX3_UINT,
    AGS_MAX3_FLOAT,
    AGS_BARYCENTRICS,
    AGS_VERTEX_PARAMETER,
    AGS_WAVE_REDUCE = 0x12,
    AGS_WAVE_SCAN,
    AGS_LOAD_AT_ADDRESS,
    AGS_DRAW_INDEX = 0x17,
    AGS_ATOMIC_64,
    AGS_WAVE_SIZE,
    AGS_BASE_INSTANCE,
    AGS_BASE_VERTEX,
    AGS_FLOAT_CONVERSION,
    AGS_READ_LANE_AT,
    AGS_CLOCK = 0x1f,
    AGS_REAL_TIME_CLOCK,
    AGS_MATRIX_MULTIPLY = 0x28,
    AGS_MATRIX_LOAD,
    AGS_MATRIX_STORE,
    AGS_MATRIX_LOAD_SHARED = 0x2d,
    AGS_MATRIX_STORE_SHARED,
    AGS_MATRIX_INSERT,
    AGS_MATRIX_EXTRACT,
    AGS_MATRIX_LENGTH,
    AGS_MATRIX_CONVERT,
    AGS_MATRIX_FILL,
    AGS_MATRIX_COMBINE = 0x35,
    AGS_FLOAT8_CONVERSION,
};

/* One compare-exchange. */
struct ags_phase
{
    vsir_id id;
    uint32_t opcode, number, data;
    vsir_id arguments[2];
};

struct ags_matrices *ags_begin_matrices(struct vsir_job *job);
/* Gives the phase's result. */
vsir_id ags_add_matrix_phase(struct ags_matrices *state, const struct ags_phase *phase);

#endif
