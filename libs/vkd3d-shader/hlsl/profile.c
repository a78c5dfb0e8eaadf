#include "hlsl/profile.h"

#include <string.h>

enum
{
    BRANCH = HLSL_CAN_BRANCH,
    SWIZZLE = HLSL_CAN_SWIZZLE,
    DIFFERENTIATE = HLSL_CAN_DIFFERENTIATE,
};

/* clang-format off */
#define D3DBC(name, stage, model, abilities, temps, constants) \
    {name, HLSL_FORMAT_D3DBC, VSIR_STAGE_##stage, model, abilities, temps, constants, 0}
#define LEVEL_9(name, stage, model, abilities, temps, constants) \
    {name, HLSL_FORMAT_TPF, VSIR_STAGE_##stage, 40, abilities, temps, constants, model}
#define TPF(name, stage, model) {name, HLSL_FORMAT_TPF, VSIR_STAGE_##stage, model, 0, 0, 0, 0}
#define EFFECT(name, model) {name, HLSL_FORMAT_EFFECT, VSIR_STAGE_COUNT, model, 0, 0, 0, 0}
/* clang-format on */

static const struct hlsl_profile profiles[] = {
        D3DBC("vs_1_0", VERTEX, 10, SWIZZLE, 12, 96),
        D3DBC("vs_1_1", VERTEX, 11, SWIZZLE, 12, 96),
        D3DBC("vs_2_0", VERTEX, 20, SWIZZLE, 12, 256),
        D3DBC("vs_2_a", VERTEX, 21, SWIZZLE | BRANCH, 13, 256),
        D3DBC("vs_2_sw", VERTEX, 21, SWIZZLE | BRANCH, 32, 2048),
        D3DBC("vs_3_0", VERTEX, 30, SWIZZLE | BRANCH, 32, 256),
        D3DBC("vs_3_sw", VERTEX, 30, SWIZZLE | BRANCH, 32, 2048),
        D3DBC("ps_1_0", PIXEL, 10, 0, 6, 8),
        D3DBC("ps_1_1", PIXEL, 11, 0, 6, 8),
        D3DBC("ps_1_2", PIXEL, 12, 0, 6, 8),
        D3DBC("ps_1_3", PIXEL, 13, 0, 6, 8),
        D3DBC("ps_1_4", PIXEL, 14, 0, 6, 8),
        D3DBC("ps_2_0", PIXEL, 20, 0, 12, 32),
        D3DBC("ps_2_a", PIXEL, 21, SWIZZLE | DIFFERENTIATE, 22, 32),
        D3DBC("ps_2_b", PIXEL, 21, 0, 32, 32),
        D3DBC("ps_2_sw", PIXEL, 21, SWIZZLE | DIFFERENTIATE, 32, 2048),
        D3DBC("ps_3_0", PIXEL, 30, SWIZZLE | BRANCH | DIFFERENTIATE, 32, 224),
        D3DBC("ps_3_sw", PIXEL, 30, SWIZZLE | BRANCH | DIFFERENTIATE, 32, 2048),

        LEVEL_9("vs_4_0_level_9_0", VERTEX, 20, SWIZZLE, 12, 256),
        LEVEL_9("vs_4_0_level_9_1", VERTEX, 20, SWIZZLE, 12, 256),
        LEVEL_9("vs_4_0_level_9_3", VERTEX, 21, SWIZZLE | BRANCH, 32, 256),
        TPF("vs_4_0", VERTEX, 40),
        TPF("vs_4_1", VERTEX, 41),
        TPF("vs_5_0", VERTEX, 50),
        TPF("vs_5_1", VERTEX, 51),
        LEVEL_9("ps_4_0_level_9_0", PIXEL, 20, 0, 12, 32),
        LEVEL_9("ps_4_0_level_9_1", PIXEL, 20, 0, 12, 32),
        LEVEL_9("ps_4_0_level_9_3", PIXEL, 21, DIFFERENTIATE, 32, 32),
        TPF("ps_4_0", PIXEL, 40),
        TPF("ps_4_1", PIXEL, 41),
        TPF("ps_5_0", PIXEL, 50),
        TPF("ps_5_1", PIXEL, 51),
        TPF("gs_4_0", GEOMETRY, 40),
        TPF("gs_4_1", GEOMETRY, 41),
        TPF("gs_5_0", GEOMETRY, 50),
        TPF("gs_5_1", GEOMETRY, 51),
        TPF("cs_4_0", COMPUTE, 40),
        TPF("cs_4_1", COMPUTE, 41),
        TPF("cs_5_0", COMPUTE, 50),
        TPF("cs_5_1", COMPUTE, 51),
        TPF("hs_5_0", HULL, 50),
        TPF("hs_5_1", HULL, 51),
        TPF("ds_5_0", DOMAIN, 50),
        TPF("ds_5_1", DOMAIN, 51),

        EFFECT("fx_2_0", 20),
        EFFECT("fx_4_0", 40),
        EFFECT("fx_4_1", 41),
        EFFECT("fx_5_0", 50),
};

static bool is_named(const struct hlsl_profile *profile, const char *name)
{
    const char *wanted = profile->name;

    while (*wanted && (*name == *wanted || (*name == '.' && *wanted == '_' && profile->format == HLSL_FORMAT_D3DBC)))
    {
        ++name;
        ++wanted;
    }
    return !*name && !*wanted;
}

const struct hlsl_profile *hlsl_find_profile(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(profiles); ++i)
    {
        if (is_named(&profiles[i], name))
            return &profiles[i];
    }
    return NULL;
}
