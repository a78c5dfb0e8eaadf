/* The state that a game keeps its processor in must not change a result, and must be the same afterwards. */
#include "support.h"

#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#define FLUSH_DENORMALS 0x8040u
/* The masks of invalid operations, division by zero and overflow. */
#define SOME_EXCEPTION_MASKS 0x0680u

static const struct
{
    const char *expression;
    /* By IEEE 754, rounding to nearest. */
    uint32_t bits;
} cases[] = {
        {"1.0 / 3.0", 0x3eaaaaab},
        {"0.1", 0x3dcccccd},
        {"float(16777219u)", 0x4b800002},
        {"1e-30 * 1e-10", 0x000116c2},
        {"1e30 * 1e30", 0x7f800000},
        {"rcp(0.0)", 0x7f800000},
        /* Platforms differ in the NaN that they make, and in which zero is the lesser. */
        {"sqrt(-1.0)", 0xffc00000},
        {"log2(-1.0)", 0xffc00000},
        {"asfloat(0x7fc00123) + 1.0", 0xffc00000},
        {"float(0.0L / 0.0L)", 0xffc00000},
        {"min(0.0, -0.0)", 0x80000000},
        {"min(-0.0, 0.0)", 0x80000000},
        {"max(0.0, -0.0)", 0},
        {"max(-0.0, 0.0)", 0},
        {"min(asfloat(0x7f800001), 2.0)", 0x40000000},
        /* A fused multiplication would leave 2^-24. */
        {"dot(float2(-1.00048828125, 1.000244140625), float2(1, 1.000244140625))", 0},
};

static void check_cases(void)
{
    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); ++i)
    {
        const uint32_t marker = 0x12345678;
        struct vkd3d_shader_code code;
        const uint32_t *words;
        char source[256];
        size_t at = 0;

        snprintf(source, sizeof(source), "uint2 main() : SV_Target { return uint2(%" PRIu32 ", asuint(%s)); }", marker,
                cases[i].expression);
        code = compile_hlsl((struct vkd3d_shader_code){source, strlen(source)}, "ps_5_0");
        for (words = code.code; at + 2 < code.size / 4 && words[at] != marker;)
            ++at;
        CHECK_MSG(words[at] == marker && words[at + 1] == cases[i].bits, "%s gave %#" PRIx32, cases[i].expression,
                words[at + 1]);
        free_copy(code);
    }
}

int main(void)
{
    REQUIRE(!feclearexcept(FE_ALL_EXCEPT));
    check_cases();
    CHECK_EQ(fetestexcept(FE_ALL_EXCEPT), 0);

    REQUIRE(!fesetround(FE_DOWNWARD) && !feclearexcept(FE_ALL_EXCEPT));
    check_cases();
    CHECK_EQ(fegetround(), FE_DOWNWARD);
    CHECK_EQ(fetestexcept(FE_ALL_EXCEPT), 0);

#ifdef __SSE__
    const unsigned int state = (_mm_getcsr() | FLUSH_DENORMALS) & ~SOME_EXCEPTION_MASKS;

    fflush(stdout);
    _mm_setcsr(state);
    check_cases();
    CHECK_EQ(_mm_getcsr(), state);
#endif
    return check_finish();
}
