#include "hlsl/profile.h"

#include <string.h>

static const struct hlsl_profile profiles[] = {
        {"vs_1_0", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 10},
        {"vs_1_1", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 11},
        {"vs_2_0", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 20},
        {"vs_2_a", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 21},
        {"vs_2_sw", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 21},
        {"vs_3_0", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 30},
        {"vs_3_sw", HLSL_FORMAT_D3DBC, VSIR_STAGE_VERTEX, 30},
        {"ps_1_0", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 10},
        {"ps_1_1", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 11},
        {"ps_1_2", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 12},
        {"ps_1_3", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 13},
        {"ps_1_4", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 14},
        {"ps_2_0", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 20},
        {"ps_2_a", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 21},
        {"ps_2_b", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 21},
        {"ps_2_sw", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 21},
        {"ps_3_0", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 30},
        {"ps_3_sw", HLSL_FORMAT_D3DBC, VSIR_STAGE_PIXEL, 30},

        {"vs_4_0_level_9_0", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 40},
        {"vs_4_0_level_9_1", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 40},
        {"vs_4_0_level_9_3", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 40},
        {"vs_4_0", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 40},
        {"vs_4_1", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 41},
        {"vs_5_0", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 50},
        {"vs_5_1", HLSL_FORMAT_TPF, VSIR_STAGE_VERTEX, 51},
        {"ps_4_0_level_9_0", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 40},
        {"ps_4_0_level_9_1", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 40},
        {"ps_4_0_level_9_3", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 40},
        {"ps_4_0", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 40},
        {"ps_4_1", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 41},
        {"ps_5_0", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 50},
        {"ps_5_1", HLSL_FORMAT_TPF, VSIR_STAGE_PIXEL, 51},
        {"gs_4_0", HLSL_FORMAT_TPF, VSIR_STAGE_GEOMETRY, 40},
        {"gs_4_1", HLSL_FORMAT_TPF, VSIR_STAGE_GEOMETRY, 41},
        {"gs_5_0", HLSL_FORMAT_TPF, VSIR_STAGE_GEOMETRY, 50},
        {"gs_5_1", HLSL_FORMAT_TPF, VSIR_STAGE_GEOMETRY, 51},
        {"cs_4_0", HLSL_FORMAT_TPF, VSIR_STAGE_COMPUTE, 40},
        {"cs_4_1", HLSL_FORMAT_TPF, VSIR_STAGE_COMPUTE, 41},
        {"cs_5_0", HLSL_FORMAT_TPF, VSIR_STAGE_COMPUTE, 50},
        {"cs_5_1", HLSL_FORMAT_TPF, VSIR_STAGE_COMPUTE, 51},
        {"hs_5_0", HLSL_FORMAT_TPF, VSIR_STAGE_HULL, 50},
        {"hs_5_1", HLSL_FORMAT_TPF, VSIR_STAGE_HULL, 51},
        {"ds_5_0", HLSL_FORMAT_TPF, VSIR_STAGE_DOMAIN, 50},
        {"ds_5_1", HLSL_FORMAT_TPF, VSIR_STAGE_DOMAIN, 51},

        {"fx_2_0", HLSL_FORMAT_EFFECT, VSIR_STAGE_COUNT, 20},
        {"fx_4_0", HLSL_FORMAT_EFFECT, VSIR_STAGE_COUNT, 40},
        {"fx_4_1", HLSL_FORMAT_EFFECT, VSIR_STAGE_COUNT, 41},
        {"fx_5_0", HLSL_FORMAT_EFFECT, VSIR_STAGE_COUNT, 50},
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
