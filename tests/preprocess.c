/* The preprocessor, through vkd3d_shader_preprocess(). Expected text follows C's rules, or fxc's where they differ. */
#define _POSIX_C_SOURCE 200809L
#include "check.h"
#include "vkd3d_shader.h"

#include <sys/stat.h>
#include <unistd.h>

static const struct
{
    const char *name, *text;
} files[] = {
        {"a.h", "a1\n#include <dir\\b.h>\na3"},
        {"dir\\b.h", "\xef\xbb\xbf  b1"},
        {"once.h", "#pragma once\nonce"},
        {"a/all.h", "#pragma once\nall"},
        {"b/all.h", "#pragma once\nall"},
        {"../b/../A\\all.h", "#pragma once\nall"},
        {"self.h", "#include \"self.h\"\n"},
        {"twice.h", "#if __LINE__\n#include \"twice.h\"\n#include \"twice.h\"\n#endif"},
        {"open.h", "#if 0\n"},
        {"error.h", "#error stop\n"},
};

static int open_files;
static char output[4096], messages[4096];

static int open_include(const char *name, bool local, const char *parent, void *context, struct vkd3d_shader_code *out)
{
    (void)context;
    if (!strcmp(name, "dir\\b.h"))
        CHECK(!local && parent && !strncmp(parent, "a1", 2));
    for (size_t i = 0; i < sizeof(files) / sizeof(*files); ++i)
    {
        if (strcmp(name, files[i].name))
            continue;
        out->size = strlen(files[i].text);
        out->code = memcpy(malloc(out->size), files[i].text, out->size);
        ++open_files;
        return VKD3D_OK;
    }
    return VKD3D_ERROR;
}

static void close_include(const struct vkd3d_shader_code *code, void *context)
{
    (void)context;
    free((void *)code->code);
    --open_files;
}

static int run_with(const char *source, size_t size, const char *name, const void *chain)
{
    const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
            .next = chain,
            .source = {source, size},
            .source_type = VKD3D_SHADER_SOURCE_HLSL,
            .log_level = VKD3D_SHADER_LOG_WARNING,
            .source_name = name};
    struct vkd3d_shader_code out = {0};
    char *text;
    const int result = vkd3d_shader_preprocess(&info, &out, &text);

    snprintf(output, sizeof(output), "%.*s", (int)out.size, out.code ? (const char *)out.code : "");
    snprintf(messages, sizeof(messages), "%s", text ? text : "");
    free((void *)out.code);
    free(text);
    CHECK_EQ(open_files, 0);
    return result;
}

static int run(const char *source)
{
    static const struct vkd3d_shader_macro macros[] = {
            {"GIVEN", "old"}, {"GIVEN", "1 + EMPTY 2"}, {"EMPTY", NULL}, {"BAD(x)", "ignored"}};
    static const struct vkd3d_shader_preprocess_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO,
            .macros = macros,
            .macro_count = 4,
            .pfn_open_include = open_include,
            .pfn_close_include = close_include};

    return run_with(source, strlen(source), "main", &info);
}

/* The output without markers, and with one space for each run of white space. */
static const char *words(void)
{
    static char text[sizeof(output)];
    size_t length = 0;

    for (const char *c = output; *c; ++c)
    {
        if (!strncmp(c, "#line", 5))
            c = strchr(c, '\n');
        if (*c != ' ' && *c != '\n')
            text[length++] = *c;
        else if (length && text[length - 1] != ' ')
            text[length++] = ' ';
    }
    text[length ? length - 1 : 0] = 0;
    return text;
}

static void test_expansion(void)
{
    static const char *const cases[][2] = {
            {"", ""},
            {"GIVEN BAD(x)", "1 + 2 BAD(x)"},
            {"#define A A+B\n#define B A\nA", "A+ A"},
            {"#define F(x) x F\nF(1)(2)", "1 F (2)"},
            {"#define F(x) [x]\nF(F(1))", "[ [ 1 ] ]"},
            {"#define F(a) a*G\n#define G(a) F(a)\nF(2)(9)", "2 * 9 *G"},
            {"#define F() x\nF() F( ) F", "x x F"},
            {"#define F(x) y\n#define OPEN F(\nOPEN 1)", "y"},
            {"#define N -\n-N", "- -"},
            {"#define C(a, b) a##b\n#define X x\nC(X, 1) C(, r) C(l, ) C(,) C(+, =) C(1., 5f)", "X1 r l += 1.5f"},
            {"#define C(a, b, c) s a##b##c\nC(1,,3) C(,,3)", "s 13 s 3"},
            {"#define C(a, b) a##b\n#define D(a, b) C(a, b)\n#define X x\n#define x1 ok\nD(X, 1)", "ok"},
            {"#define S(a) #a\n#define X x\nS( X  +\n\"\\n\" ) S()", "\"X + \\\"\\\\n\\\"\" \"\""},
            {"#define F(a, b) b\nF({1, 2}, [3, 4])", "[3, 4]"},
            {"#define F(x) 1.0.x\nF(y)", "1.0. y"},
            {"#define F(a, b) a\nF(1) F(1, 2, 3)", "F F"},
            {"#define F(a) a\nF(\n#ifdef F\nyes\n#else\nno\n#endif\n)", "yes"},
            {"#define F(a,b,c,d,e,f,g,h,i,j) j a\nF(0,1,2,3,4,5,6,7,8,9)", "9 0"},
            {"#define A::B x\n#define B y\nA::B C::B B", "x C::B y"},
            {"#define L __LINE__\n\nL __FILE__\n#line 40 \"a\\b\"\nL __FILE__", "3 \"main\" 40 \"a\\\\b\""},
            {"#define A 1\n#undef A\nA \"GIVEN\" a/**/b // GIVEN \\\nGIVEN\n/* open", "A \"GIVEN\" a b"},
            {"\"open GIVEN\nGIVEN", "\"open GIVEN 1 + 2"},
            {"#def\\\nine A\\\r\nB 1\nAB", "1"},
            {"#if 0\n#if 1 +\n#error\n#else\nno\n#endif\nit's\n#elif 1\nyes\n#elif 1 / 0\nno\n#else\nno\n#endif",
                    "yes"},
            {"#include \"once.h\"\n#include \"once.h\"\n", "once"},
            {"#include \"a/all.h\"\n#include \"b/all.h\"\n#include <../b/../A\\all.h>\n", "all all"},
            {"before\x1a after", "before"},
            {"#define H \"once.h\"\n#include H\n#include \"open.h\"\nafter", "once after"},
    };

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); ++i)
    {
        CHECK_MSG(run(cases[i][0]) == VKD3D_OK, "%s: %s", cases[i][0], messages);
        CHECK_STR(words(), cases[i][1]);
    }
}

static void test_conditions(void)
{
    static const char *const truths[] = {"2 + 3 * 4 == 14", "(7 - 2 - 1) == 4", "17 % 5 == 2", "1 << 4 >> 2 == 4",
            "-1 > 0", "-8 / 3 == 1431655762", "~0 == 0xFFFFFFFFul", "010 == 8", "4294967297 == 1", "'A' == 65",
            "(6 & 3 | 8 ^ 1) == 11", "!UNKNOWN", "defined GIVEN && defined(EMPTY) && !defined(BAD)", "1 || 1 / 0",
            "!(0 && 1 % 0)", "(0 ? 1 / 0 : 1 ? 2 : 3) == 2", "2 <= 2 && 2 >= 2 && 1 < 2 && 1 != 2", "GIVEN == 3"};
    char source[256];

    for (size_t i = 0; i < sizeof(truths) / sizeof(*truths); ++i)
    {
        snprintf(source, sizeof(source), "#if %s\nyes\n#endif\n#if !(%s)\nno\n#endif", truths[i], truths[i]);
        CHECK_MSG(run(source) == VKD3D_OK && !strcmp(words(), "yes"), "%s: %s%s", truths[i], output, messages);
    }
}

static void test_positions(void)
{
    static const char saved[] = "\xef\xbb\xbf"
                                "a /* \xff\r\n */ b\\\r\n c\r\n#pragma  pack_matrix(GIVEN)\r\n\td";

    CHECK_EQ(run_with(saved, sizeof(saved), "main", NULL), VKD3D_OK);
    CHECK_STR(output, "a\n    b\n c\n#pragma pack_matrix(GIVEN)\n d\n");
    CHECK_EQ(run("m1\n#include \"a.h\"\nm3"), VKD3D_OK);
    CHECK_STR(
            output, "m1\n#line 1 \"a.h\"\na1\n#line 1 \"dir\\b.h\"\n  b1\n#line 3 \"a.h\"\na3\n#line 3 \"main\"\nm3\n");
    CHECK_EQ(run("#define HASH #\nHASH line 5"), VKD3D_OK);
    CHECK_STR(output, "\n #   line 5\n");
}

static void test_errors(void)
{
    static const char *const cases[][2] = {
            {"\n #error a  b\n#error c", "main:2:3: E4001: Error directive: a b\nmain:3:2: E4001: Error directive: c"},
            {"#include \"error.h\"", "error.h:1:2: E4001"},
            {"#include \"absent\"", "main:1:2: E4002: Failed to open \"absent\"."},
            {"#include", "#include needs"},
            {"#include <a", "#include needs"},
            {"#include \"self.h\"", "more than 128 nested includes"},
            {"#include \"twice.h\"", "more than 128 nested includes"},
            {"#if 1 +", "incomplete"},
            {"#if 1.5", "malformed at \"1.5\""},
            {"#if defined(", "malformed at \"defined\""},
            {"#if 1 / 0", "divides by zero"},
            {"#define 1", "needs the name"},
            {"#define F(a b)", "parameters of \"F\""},
            {"#line x", "line number"},
            {"\xff\xfe#", "UTF-16"},
            {"#define A(x) x x x x x x x x\nA(A(A(A(A(A(A(A(A(A(A(A(1))))))))))))", "MiB of memory"},
    };
    static char source[8192];

    for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); ++i)
    {
        CHECK_EQ(run(cases[i][0]), VKD3D_ERROR_INVALID_SHADER);
        CHECK_CONTAINS(messages, cases[i][1]);
    }

    strcpy(source, "#if ");
    memset(source + 4, '(', 2000);
    CHECK_EQ(run(source), VKD3D_ERROR_INVALID_SHADER);
    CHECK_CONTAINS(messages, "levels of nesting");

    strcpy(source, "#define F(x) x\n");
    for (int i = 0; i < 600; ++i)
        strcat(source, i < 300 ? "F(" : ")");
    CHECK_EQ(run(source), VKD3D_ERROR_INVALID_SHADER);
    CHECK_CONTAINS(messages, "nested macro calls");

    CHECK_EQ(run("#define A 1\n#define A 1\n#define A 2\n#endif\n#odd\n#if 1"), VKD3D_OK);
    CHECK_STR(messages,
            "main:3:9: W4300: \"A\" is redefined.\nmain:4:2: W4301: Ignoring #endif without #if.\n"
            "main:5:2: W4303: Ignoring unknown directive #odd.\nmain:6:2: W4305: This #if has no #endif.\n");
}

static void test_files_on_disk(void)
{
    static const char source[] = "#include \"..\\Tests\\PREPROCESS-include.tmp\"\nVALUE";
    static const char path[] = "tests/preprocess-include.tmp";
    FILE *file;

    remove(path);
    REQUIRE((file = fopen(path, "wb")));
    fputs("#define VALUE 7", file);
    fclose(file);
    CHECK_EQ(run_with(source, strlen(source), "tests/main.hlsl", NULL), VKD3D_OK);
    CHECK_STR(words(), "7");
    remove(path);
    CHECK_EQ(run_with(source, strlen(source), "tests/main.hlsl", NULL), VKD3D_ERROR_INVALID_SHADER);
    CHECK_CONTAINS(messages, "Tried \"tests/../");

#ifndef _WIN32
    /* Opening a pipe would wait for a writer, so the alarm ends the test if it is tried. */
    REQUIRE(!mkfifo(path, 0600));
    alarm(60);
    CHECK_EQ(run_with(source, strlen(source), "tests/main.hlsl", NULL), VKD3D_ERROR_INVALID_SHADER);
    alarm(0);
    remove(path);
#endif
}

int main(void)
{
    test_expansion();
    test_conditions();
    test_positions();
    test_errors();
    test_files_on_disk();
    return check_finish();
}
