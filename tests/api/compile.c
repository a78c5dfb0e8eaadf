/* The version, the supported types, and how a compile fails. */
#include "support.h"

#define SPIRV_MAGIC 0x07230203

static void test_version(void)
{
    unsigned int major = 0, minor = 0;

    CHECK(!strncmp(vkd3d_shader_get_version(NULL, NULL), "vkd3d-shader 2.2 ", 17));
    vkd3d_shader_get_version(&major, NULL);
    vkd3d_shader_get_version(NULL, &minor);
    CHECK_EQ(major, 2);
    CHECK_EQ(minor, 2);
}

static bool is_listed(unsigned int source, unsigned int target)
{
    unsigned int source_count, target_count;
    const enum vkd3d_shader_source_type *sources = vkd3d_shader_get_supported_source_types(&source_count);
    const enum vkd3d_shader_target_type *targets = vkd3d_shader_get_supported_target_types(source, &target_count);
    bool has_source = false, has_target = false;

    for (unsigned int i = 0; i < source_count; ++i)
        has_source |= sources[i] == source;
    for (unsigned int i = 0; i < target_count; ++i)
        has_target |= targets[i] == target;
    CHECK_EQ(has_source, target_count > 0);
    return has_target;
}

static void check_output(unsigned int source, unsigned int target, struct vkd3d_shader_code out)
{
    if (target == VKD3D_SHADER_TARGET_SPIRV_BINARY)
        CHECK(out.size > 20 && *(const uint32_t *)out.code == SPIRV_MAGIC);
    else if (target == VKD3D_SHADER_TARGET_D3D_BYTECODE)
        CHECK(out.size > 8 && *(const uint32_t *)out.code == 0xffff0300);
    else if (target == VKD3D_SHADER_TARGET_DXBC_TPF)
        CHECK(out.size > 32 && !memcmp(out.code, "DXBC", 4));
    else if (target == VKD3D_SHADER_TARGET_FX)
        CHECK(out.size > 96 && *(const uint32_t *)out.code == 0xfeff2001);
    else if (CHECK_EQ(strlen(out.code), out.size) && target == VKD3D_SHADER_TARGET_SPIRV_TEXT)
        CHECK_CONTAINS(out.code, "OpEntryPoint Fragment");
    else if (source == VKD3D_SHADER_SOURCE_FX || source == VKD3D_SHADER_SOURCE_TX)
        CHECK_CONTAINS(out.code, source == VKD3D_SHADER_SOURCE_FX ? "// fx_2_0" : "tx_1_0");
    else
        CHECK_CONTAINS(out.code, source == VKD3D_SHADER_SOURCE_D3D_BYTECODE ? "tex t0" : "sample");
}

static struct vkd3d_shader_code example_of(unsigned int source)
{
    /* ps_1_1; tex t0; mov r0, t0 */
    static const uint32_t d3dbc[] = {0xffff0101, 0x42, 0xb00f0000, 0x1, 0x800f0000, 0xb0e40000, 0xffff};
    static const char hlsl[] = "sampler s; float4 main(float2 uv : TEXCOORD) : SV_Target { return tex2D(s, uv); }";
    /* These two are empty. */
    static const uint32_t effect[] = {0xfeff0901, 0, 0, 0, 0, 0, 0, 0};
    static const uint32_t texture_shader[] = {0x54580100, 0x0002fffe, 0x434c5846, 0, 0xffff};

    if (source == VKD3D_SHADER_SOURCE_FX)
        return copy_of(effect, sizeof(effect));
    if (source == VKD3D_SHADER_SOURCE_TX)
        return copy_of(texture_shader, sizeof(texture_shader));
    if (source == VKD3D_SHADER_SOURCE_D3D_BYTECODE)
        return copy_of(d3dbc, sizeof(d3dbc));
    return source == VKD3D_SHADER_SOURCE_HLSL ? copy_of(hlsl, strlen(hlsl)) : load_shader("simple-ps", source);
}

/* Every listed pair of types works, and every other pair is refused. */
static void test_types(void)
{
    struct vkd3d_shader_hlsl_source_info hlsl = {.type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO};
    unsigned int listed = 0;

    for (unsigned int source = 0; source <= VKD3D_SHADER_SOURCE_TX + 1; ++source)
    {
        const struct vkd3d_shader_code code = example_of(source);
        struct vkd3d_shader_compile_info info = compile_info(code, source, &hlsl);

        for (unsigned int target = 0; target <= VKD3D_SHADER_TARGET_MSL + 1; ++target)
        {
            struct vkd3d_shader_code out;
            char *messages;
            int result;

            info.target_type = target;
            hlsl.profile = target == VKD3D_SHADER_TARGET_FX ? "fx_5_0" : "ps_5_0";
            if (target == VKD3D_SHADER_TARGET_D3D_BYTECODE)
                hlsl.profile = "ps_3_0";
            result = vkd3d_shader_compile(&info, &out, &messages);
            if (!is_listed(source, target))
            {
                CHECK_REFUSED(result, VKD3D_ERROR_INVALID_ARGUMENT, messages, " type ");
                continue;
            }
            ++listed;
            if (CHECK_MSG(result == VKD3D_OK, "source %u, target %u: %s", source, target, messages ? messages : ""))
                check_output(source, target, out);
            vkd3d_shader_free_shader_code(&out);
            vkd3d_shader_free_messages(messages);
        }
        free_copy(code);
    }
    /* TPF, DXIL, d3dbc and HLSL to binary, text and d3d-asm; HLSL to its three; effects and tx to d3d-asm. */
    CHECK_EQ(listed, 17);
}

static struct vkd3d_shader_code must_compile(const struct vkd3d_shader_compile_info *info)
{
    struct vkd3d_shader_code out;

    REQUIRE(vkd3d_shader_compile(info, &out, NULL) == VKD3D_OK);
    return out;
}

static void check_same_output(const struct vkd3d_shader_compile_info *info, struct vkd3d_shader_code expected)
{
    struct vkd3d_shader_code out = must_compile(info);

    CHECK(same_code(out, expected));
    vkd3d_shader_free_shader_code(&out);
}

static void test_what_makes_no_difference(enum vkd3d_shader_source_type type)
{
    const struct vkd3d_shader_compile_option unknown_option = {0x1234, 1};
    const struct vkd3d_shader_varying_map_info unknown_structure = {.type = 0x1234};
    const struct vkd3d_shader_compile_info plain = compile_info(load_shader("resources-cs", type), type, NULL);
    struct vkd3d_shader_code expected = must_compile(&plain);
    struct vkd3d_shader_compile_info info = plain;
    char *moved = malloc(plain.source.size + 1);

    info.source_type =
            type == VKD3D_SHADER_SOURCE_DXBC_TPF ? VKD3D_SHADER_SOURCE_DXBC_DXIL : VKD3D_SHADER_SOURCE_DXBC_TPF;
    check_same_output(&info, expected);

    info = plain;
    info.options = &unknown_option;
    info.option_count = 1;
    info.next = &unknown_structure;
    check_same_output(&info, expected);

    /* Unaligned; then with no hash, the bypass hash and the preview hash. */
    REQUIRE(moved);
    info = plain;
    info.source.code = memcpy(moved + 1, plain.source.code, plain.source.size);
    check_same_output(&info, expected);
    for (int filler = 0; filler < 3; ++filler)
    {
        memset(moved + 5, filler, 16);
        check_same_output(&info, expected);
    }

    free(moved);
    vkd3d_shader_free_shader_code(&expected);
    free_copy(plain.source);
}

static void test_failures(enum vkd3d_shader_source_type type)
{
    struct vkd3d_shader_compile_info info = compile_info(load_shader("simple-ps", type), type, NULL);
    struct vkd3d_shader_code out = info.source;
    char *messages;

    ((char *)info.source.code)[info.source.size / 2] ^= 1;
    CHECK_REFUSED(vkd3d_shader_compile(&info, &out, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages,
            "<anonymous>: E0003: ");
    CHECK(!out.code && !out.size);
    info.source_name = "game.cso";
    CHECK_REFUSED(vkd3d_shader_scan(&info, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "game.cso: E0003: ");
    CHECK_EQ(vkd3d_shader_compile(&info, &out, NULL), VKD3D_ERROR_INVALID_ARGUMENT);

    info.log_level = VKD3D_SHADER_LOG_NONE;
    CHECK_EQ(vkd3d_shader_compile(&info, &out, &messages), VKD3D_ERROR_INVALID_ARGUMENT);
    CHECK(!messages);
    free_copy(info.source);

    info = compile_info(wrap_section("RTS0", "", 0), type, NULL);
    CHECK_REFUSED(vkd3d_shader_compile(&info, &out, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "is a shader");
    info.type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO;
    CHECK_REFUSED(vkd3d_shader_scan(&info, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "structure type 0x1");
    free_copy(info.source);

    info = compile_info(wrap_section(type == VKD3D_SHADER_SOURCE_DXBC_TPF ? "SHEX" : "DXIL", "junk", 4), type, NULL);
    CHECK_REFUSED(vkd3d_shader_scan(&info, &messages), VKD3D_ERROR_INVALID_SHADER, messages, ": E");
    free_copy(info.source);

    info = compile_info((struct vkd3d_shader_code){NULL, 64}, type, NULL);
    CHECK_REFUSED(vkd3d_shader_compile(&info, &out, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "NULL");
}

static void test_preprocess(void)
{
    static const char source[] = "#if ANSWER > 40\nANSWER\n#else\nwrong\n#endif\n";
    const struct vkd3d_shader_macro macro = {"ANSWER", "42"};
    const struct vkd3d_shader_preprocess_info preprocess = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO, .macros = &macro, .macro_count = 1};
    const struct vkd3d_shader_compile_info info =
            compile_info((struct vkd3d_shader_code){source, strlen(source)}, VKD3D_SHADER_SOURCE_HLSL, &preprocess);
    struct vkd3d_shader_code out;

    REQUIRE(vkd3d_shader_preprocess(&info, &out, NULL) == VKD3D_OK);
    CHECK_EQ(strlen(out.code), out.size);
    CHECK_CONTAINS(out.code, "42");
    CHECK(!strstr(out.code, "wrong"));
    vkd3d_shader_free_shader_code(&out);
}

int main(void)
{
    test_version();
    for_each_bytecode(test_what_makes_no_difference);
    for_each_bytecode(test_failures);
    test_preprocess();
    test_types();
    return check_finish();
}
