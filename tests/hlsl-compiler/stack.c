/* Sources that nest as deeply as the limits allow compile on a thread of 64 KB. */
#include "check.h"
#include "small_stack.h"
#include "vkd3d_shader.h"

#include <pthread.h>

#define MAIN "float4 main(float4 c : C) : SV_Target {"

struct family
{
    const char *start, *opening, *middle, *closing, *end;
    unsigned int count;
};

static const struct family families[] = {
        {MAIN, "if (c.x > #) { c = c.yzwx * 2;", "c += 1;", "}", "return c; }", 199},
        {MAIN, "[flatten] if (c.x > #) {", "c += 1;", "}", "return c; }", 199},
        {MAIN, "if (c.x > #) { if (c.y > #) return c;", "c += 1;", "}", "return -c; }", 198},
        {MAIN, "[loop] while (c.x > #) {", "c -= 1;", "}", "return c; }", 198},
        {MAIN, "[unroll(1)] for (;;) { if (c.x > #) break; if (c.y > #) continue;", "c -= 1;", "c *= 2; }",
                "return c; }", 108},
        {MAIN, "switch (int(c.x)) { case #:", "c += 1;", "break; }", "return c; }", 199},
        {MAIN, "if (c.x == #) c *= #; else ", "c += 1;", "", "return c; }", 2000},
        {MAIN "return ", "(c + ", "c", ")", "; }", 1000},
        {"#define F(x) (x)\n" MAIN "return ", "F(", "c", ")", "; }", 256},
        {"float4 f0(float4 c) { return c; }", "float4 f@(float4 c) { return f#(c * c); }", MAIN, "",
                "return f198(c); }", 198},
        {"int n;" MAIN "float a", "[1]", "; a", "[n]", " = 1; return c; }", 32},
        {"struct a { float f() { return 1; } struct b { float f() { return 1; } } x; }; struct s0 { float4 c : C; };",
                "struct s@ { s# x; };", "float4 main(s31 v) : SV_Target { return (float4)v; }", "", "", 31},
};

static char source[1 << 17];

/* "#" stands for the number, and "@" for the next. */
static size_t add(size_t length, const char *text, unsigned int number)
{
    for (; *text; ++text)
    {
        if ((*text == '#' && text[1] != 'd') || *text == '@')
            length += (size_t)snprintf(source + length, sizeof(source) - length, "%u", number + (*text == '@'));
        else
            source[length++] = *text;
    }
    return length;
}

static void compile(const struct family *family, const char *profile)
{
    const unsigned int count = family->count;
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = profile};
    struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = &hlsl,
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
            .log_level = VKD3D_SHADER_LOG_ERROR};
    size_t length = add(0, family->start, 0);
    struct vkd3d_shader_code code = {0};
    char *messages;
    int result;

    for (unsigned int i = 0; i < count; ++i)
        length = add(length, family->opening, i);
    length = add(length, family->middle, 0);
    for (unsigned int i = 0; i < count; ++i)
        length = add(length, family->closing, i);
    info.source = (struct vkd3d_shader_code){source, add(length, family->end, 0)};

    result = vkd3d_shader_compile(&info, &code, &messages);
    /* The old models have lower limits, which they must come to report. */
    CHECK_MSG(result == VKD3D_OK || (strcmp(profile, "ps_5_0") && messages), "%s, %s: %s", profile, family->opening,
            messages ? messages : "");
    vkd3d_shader_free_messages(messages);
    vkd3d_shader_free_shader_code(&code);
}

static void *compile_family(void *data)
{
    compile(data, "ps_5_0");
    compile(data, "ps_3_0");
    compile(data, "ps_2_0");
    return NULL;
}

int main(void)
{
    for (size_t i = 0; i < sizeof(families) / sizeof(*families); ++i)
    {
        pthread_attr_t attributes;
        pthread_t thread;

        pthread_attr_init(&attributes);
        /* Where the least stack is larger, this fails and leaves the default. */
        pthread_attr_setstacksize(&attributes, SMALL_STACK_SIZE);
        CHECK_EQ(pthread_create(&thread, &attributes, compile_family, (void *)&families[i]), 0);
        pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
    }
    return check_finish();
}
