/* The profiles that the compiler knows, and what each can do. */
#ifndef VKD3D_HLSL_PROFILE_H
#define VKD3D_HLSL_PROFILE_H

#include "vsir/declarations.h"

/* What a profile compiles to. */
enum hlsl_format
{
    HLSL_FORMAT_TPF,
    HLSL_FORMAT_D3DBC,
    HLSL_FORMAT_EFFECT,
};

/* What only some of the profiles of d3dbc have. */
enum hlsl_ability
{
    /* Branches and loops on computed values. */
    HLSL_CAN_BRANCH = 1 << 0,
    /* Any swizzle, rather than a few. */
    HLSL_CAN_SWIZZLE = 1 << 1,
    HLSL_CAN_DIFFERENTIATE = 1 << 2,
};

struct hlsl_profile
{
    const char *name;
    enum hlsl_format format;
    /* VSIR_STAGE_COUNT for an effect. */
    enum vsir_stage stage;
    /* Ten times the major number, and the minor one. The 2_a and 2_b profiles are 21. */
    uint32_t model;
    /* For d3dbc: enum hlsl_ability, and the registers that every device has. */
    uint8_t abilities;
    uint16_t temp_count, constant_count;
    /* For a _level_9_ profile: the model of the d3dbc that goes beside its TPF. */
    uint8_t level_9_model;
};

/* Returns NULL if there is none of that name. Before model 4, dots may stand for the underscores. */
const struct hlsl_profile *hlsl_find_profile(const char *name);

#endif
