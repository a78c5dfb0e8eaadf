/* Calls the library as libvkd3d 2.x does. The numbers and layouts are spelt out, to pin those of our header. */
#include "spirv_view.h"
#include "support.h"

enum
{
    GROUP_SIZE_INFO = 14,
    DENORMAL_MODE_INFO = 16,
    GLOBAL_FLAGS_INFO = 17,

    API_VERSION = 4,
    DENORMAL_MODE_F16 = 14,
    DENORMAL_MODE_F32 = 15,
    DENORMAL_MODE_F64 = 16,
    OVERRIDE_MASK = 17,
    OVERRIDE_VALUE = 18,

    ANY = 0,
    PRESERVE = 1,
    FLUSH = 2,
    NOT_GIVEN = -1,

    FLOAT_CONTROLS = 6,
    UNWRITTEN = 0xdead,
};

struct chained
{
    int type;
    const void *next;
    unsigned int values[3];
};

struct scanned
{
    struct chained group_size, denormal_modes, flags;
};

static struct scanned scan(struct vkd3d_shader_code code)
{
    struct scanned s = {{GROUP_SIZE_INFO, &s.denormal_modes, {UNWRITTEN, UNWRITTEN, UNWRITTEN}},
            {DENORMAL_MODE_INFO, &s.flags, {UNWRITTEN, UNWRITTEN, UNWRITTEN}},
            {GLOBAL_FLAGS_INFO, NULL, {UNWRITTEN, UNWRITTEN, UNWRITTEN}}};
    const struct vkd3d_shader_compile_info info = compile_info(code, VKD3D_SHADER_SOURCE_DXBC_TPF, &s.group_size);

    REQUIRE(vkd3d_shader_scan(&info, NULL) == VKD3D_OK);
    free_copy(code);
    return s;
}

static struct vkd3d_shader_code corpus_shader(const char *name)
{
    char path[1024];

    snprintf(path, sizeof(path), "%s/tests/corpus/features/%s.dxil", source_directory(), name);
    return read_file(path);
}

static struct vkd3d_shader_code arithmetic_shader(const char *profile)
{
    static const char source[] = "RWBuffer<float> data; float a, b, c;\n"
                                 "[numthreads(5, 3, 2)] void main() { data[0] = a * b + c; }";

    return compile_hlsl((struct vkd3d_shader_code){source, strlen(source)}, profile);
}

/* Clears "refactoringAllowed" in the shader's dcl_globalFlags. */
static struct vkd3d_shader_code without_refactoring(struct vkd3d_shader_code code)
{
    const uint32_t declaration = 0x0100086a, refactoring_allowed = 0x800;
    uint32_t *words = (uint32_t *)code.code;
    size_t i = 0;

    while (words[i] != declaration)
        REQUIRE(++i < code.size / 4);
    words[i] &= ~refactoring_allowed;
    memset(words + 1, 0, 16);
    return code;
}

static void test_scan(void)
{
    struct scanned s = scan(arithmetic_shader("cs_5_0"));

    CHECK(s.group_size.values[0] == 5 && s.group_size.values[1] == 3 && s.group_size.values[2] == 2);
    CHECK(s.flags.values[0] == 1 && s.flags.values[1] == 0 && s.flags.values[2] == UNWRITTEN);
    CHECK_EQ(scan(without_refactoring(arithmetic_shader("cs_5_0"))).flags.values[0], 0);

    s = scan(read_fixture("features-cs", "dxil"));
    CHECK(s.group_size.values[0] == 8 && s.group_size.values[1] == 1 && s.group_size.values[2] == 1);
    CHECK_EQ(s.denormal_modes.values[0], ANY);
    CHECK_EQ(s.denormal_modes.values[1], FLUSH);
    CHECK_EQ(s.denormal_modes.values[2], PRESERVE);
    CHECK_EQ(s.flags.values[0], 1);

    CHECK_EQ(scan(read_fixture("narrow-vs", "dxil")).denormal_modes.values[0], PRESERVE);
    CHECK_EQ(scan(corpus_shader("sm62-denorm-flush-cs")).denormal_modes.values[1], FLUSH);
    CHECK_EQ(scan(corpus_shader("sm62-denorm-preserve-cs")).denormal_modes.values[1], PRESERVE);
    CHECK_EQ(scan(read_fixture("simple-ps", "dxil")).group_size.values[0], 0);
}

/* Takes over the code. An option whose value is NOT_GIVEN is left out. */
static int compile(struct vkd3d_shader_code code, const int (*options)[2], unsigned int count, struct module *module)
{
    static struct vkd3d_shader_code spirv;
    const enum vkd3d_shader_spirv_extension extension = (enum vkd3d_shader_spirv_extension)FLOAT_CONTROLS;
    const struct vkd3d_shader_spirv_target_info target = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
            .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
            .extensions = &extension,
            .extension_count = 1};
    struct vkd3d_shader_compile_option given[4] = {{(enum vkd3d_shader_compile_option_name)API_VERSION, 22}};
    struct vkd3d_shader_compile_info info = compile_info(code, VKD3D_SHADER_SOURCE_DXBC_DXIL, &target);
    int result;

    info.options = given;
    info.option_count = 1;
    for (unsigned int i = 0; i < count; ++i)
    {
        if (options[i][1] != NOT_GIVEN)
            given[info.option_count++] = (struct vkd3d_shader_compile_option){options[i][0], options[i][1]};
    }
    vkd3d_shader_free_shader_code(&spirv);
    result = vkd3d_shader_compile(&info, &spirv, NULL);
    free_copy(code);
    if (result == VKD3D_OK)
        *module = (struct module){spirv.code, (const uint32_t *)spirv.code + spirv.size / 4};
    return result;
}

static int emitted_mode(const struct module *module, uint32_t bits)
{
    for (const uint32_t *i = module->words + 5; i < module->end; i += word_count(i))
    {
        if (opcode(i) != SpvOpExecutionMode || word_count(i) != 4 || i[3] != bits)
            continue;
        if (i[2] == SpvExecutionModeDenormPreserve)
            return PRESERVE;
        if (i[2] == SpvExecutionModeDenormFlushToZero)
            return FLUSH;
    }
    return ANY;
}

static void test_denormal_overrides(void)
{
    struct module module;

    for (int mode = NOT_GIVEN; mode <= FLUSH; ++mode)
    {
        const int option[][2] = {{DENORMAL_MODE_F32, mode}};

        REQUIRE(compile(corpus_shader("sm62-denorm-flush-cs"), option, 1, &module) == VKD3D_OK);
        CHECK_EQ(emitted_mode(&module, 32), mode == NOT_GIVEN ? FLUSH : mode);
        REQUIRE(compile(arithmetic_shader("cs_5_0"), option, 1, &module) == VKD3D_OK);
        CHECK_EQ(emitted_mode(&module, 32), mode == NOT_GIVEN ? ANY : mode);
    }
    for (int mode = ANY; mode <= FLUSH; ++mode)
    {
        const int options[][2] = {{DENORMAL_MODE_F16, mode}, {DENORMAL_MODE_F64, (mode + 1) % 3}};

        REQUIRE(compile(arithmetic_shader("cs_5_0"), options, 2, &module) == VKD3D_OK);
        CHECK_EQ(emitted_mode(&module, 16), mode);
        CHECK_EQ(emitted_mode(&module, 32), ANY);
        CHECK_EQ(emitted_mode(&module, 64), (mode + 1) % 3);
    }
    CHECK_EQ(compile(arithmetic_shader("cs_5_0"), (const int[][2]){{DENORMAL_MODE_F32, 3}}, 1, &module),
            VKD3D_ERROR_INVALID_ARGUMENT);
}

static bool is_precise(struct vkd3d_shader_code code, int mask, int value)
{
    const int options[][2] = {{OVERRIDE_MASK, mask}, {OVERRIDE_VALUE, value}};
    struct module module;

    REQUIRE(compile(code, options, 2, &module) == VKD3D_OK);
    return find(&module, SpvOpDecorate, 2, SpvDecorationNoContraction);
}

static void test_refactoring_overrides(void)
{
    CHECK(!is_precise(arithmetic_shader("cs_5_0"), NOT_GIVEN, NOT_GIVEN));
    CHECK(!is_precise(arithmetic_shader("cs_5_0"), 0, 0));
    CHECK(is_precise(arithmetic_shader("cs_5_0"), 1, 0));
    CHECK(is_precise(without_refactoring(arithmetic_shader("cs_5_0")), 0, 1));
    CHECK(!is_precise(without_refactoring(arithmetic_shader("cs_5_0")), 1, 1));
    CHECK(!is_precise(read_fixture("simple-ps", "dxil"), 1, 1));
    CHECK(is_precise(read_fixture("simple-ps", "dxil"), 1, 0));
}

int main(void)
{
    test_scan();
    test_denormal_overrides();
    test_refactoring_overrides();
    return check_finish();
}
