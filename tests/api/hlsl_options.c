/* The options that change what HLSL means. */
#include "support.h"

#define API VKD3D_SHADER_COMPILE_OPTION_API_VERSION
#define COMPATIBILITY VKD3D_SHADER_COMPILE_OPTION_BACKWARD_COMPATIBILITY
#define IEEE VKD3D_SHADER_COMPILE_OPTION_IEEE_754_FP
#define MAIN(statements) "float4 main(float4 v : TEXCOORD) : SV_Target { " statements " }"

static const char assigns[] = "float4 u; " MAIN("u += v; return u;");
static const char has_half[] = "half4 u; " MAIN("return u;");
static const char overlaps[] =
        "cbuffer B { float4 a : packoffset(c1); float b : packoffset(c1.z); };" MAIN("return b + a;");
static const char multiplies[] = MAIN("return v * 0;");

static const struct example
{
    const char *source, *profile;
    struct vkd3d_shader_compile_option options[2];
    bool compiles;
    /* It is in the listing, or else in the error. */
    const char *text;
} examples[] = {
        {assigns, "ps_4_0", {{0}}, true, "add"},
        {assigns, "ps_4_0", {{COMPATIBILITY, VKD3D_SHADER_COMPILE_OPTION_CONST_GLOBAL_UNIFORMS}}, false, "read-only"},
        {assigns, "ps_2_0", {{COMPATIBILITY, VKD3D_SHADER_COMPILE_OPTION_CONST_GLOBAL_UNIFORMS}}, false, "read-only"},

        {has_half, "ps_4_0", {{API, VKD3D_SHADER_API_VERSION_2_0}}, true, "cb0[0]"},
        {has_half, "ps_4_0", {{API, VKD3D_SHADER_API_VERSION_2_1}}, false, "can be a half only"},
        {has_half, "ps_4_0",
                {{API, VKD3D_SHADER_API_VERSION_2_1},
                        {COMPATIBILITY, VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_HALF_GLOBALS}},
                true, "cb0[0]"},

        {overlaps, "ps_4_0", {{0}}, false, "overlap"},
        {overlaps, "ps_4_0", {{COMPATIBILITY, VKD3D_SHADER_COMPILE_OPTION_BACKCOMPAT_ALLOW_PACKOFFSET_OVERLAP}}, true,
                "cb0[1].zzzz, cb0[1].xyzw"},

        {multiplies, "ps_4_0", {{0}}, true, "mov o0.xyzw, l(0"},
        {multiplies, "ps_4_0", {{IEEE, 1}}, true, "mul o0.xyzw, v0"},
        {multiplies, "ps_3_0", {{IEEE, 1}}, true, "mul r0, v0"},
        {multiplies, "ps_4_0", {{API, VKD3D_SHADER_API_VERSION_2_2}}, true, "mul o0.xyzw, v0"},
        {multiplies, "ps_4_0", {{API, VKD3D_SHADER_API_VERSION_2_2}, {IEEE, 0}}, true, "mov o0.xyzw, l(0"},
};

static void check_example(const struct example *example)
{
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = example->profile};
    const struct vkd3d_shader_code source = {example->source, strlen(example->source)};
    struct vkd3d_shader_compile_info info = compile_info(source, VKD3D_SHADER_SOURCE_HLSL, &hlsl);
    struct vkd3d_shader_code listing = {0};
    char *messages;
    int result;

    info.target_type = VKD3D_SHADER_TARGET_D3D_ASM;
    info.options = example->options;
    info.option_count = COUNT(example->options);
    result = vkd3d_shader_compile(&info, &listing, &messages);
    if (CHECK_EQ(result, example->compiles ? VKD3D_OK : VKD3D_ERROR_INVALID_SHADER))
        CHECK_CONTAINS(example->compiles ? listing.code : messages, example->text);
    vkd3d_shader_free_shader_code(&listing);
    vkd3d_shader_free_messages(messages);
}

int main(void)
{
    for (unsigned int i = 0; i < COUNT(examples); ++i)
        check_example(&examples[i]);
    return check_finish();
}
