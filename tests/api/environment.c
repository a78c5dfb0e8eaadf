/* The log and its callback, and the environment variables. The library reads them once, so main() sets them first. */
#define _XOPEN_SOURCE 700
#include "support.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#endif

/* Not under tests/, which the thread test may be searching for shaders. */
#define DUMP_DIRECTORY "environment-test.dump"

static char logged[16384];

static void append_to_log(const char *format, va_list arguments)
{
    const size_t length = strlen(logged);

    vsnprintf(logged + length, sizeof(logged) - length, format, arguments);
}

/* Checks a dumped file, and removes it. */
static void check_dump(const char *name, struct vkd3d_shader_code expected)
{
    struct vkd3d_shader_code dumped;
    char path[256];

    snprintf(path, sizeof(path), DUMP_DIRECTORY "/vkd3d-shader-%s", name);
    dumped = read_file(path);
    CHECK_MSG(same_code(dumped, expected), "%s has other contents", path);
    free_copy(dumped);
    remove(path);
}

/* The digests of "abc" and of the eighty digits are test vectors of RFC 1321. */
static void test_failing_shader(void)
{
    static const char digits[] = "12345678901234567890123456789012345678901234567890123456789012345678901234567890";
    struct vkd3d_shader_compile_info info =
            compile_info((struct vkd3d_shader_code){"abc", 3}, VKD3D_SHADER_SOURCE_DXBC_TPF, NULL);
    struct vkd3d_shader_code out;
    char *messages;

    info.log_level = VKD3D_SHADER_LOG_NONE;
    info.source_name = "100%s.cso";
    CHECK_EQ(vkd3d_shader_compile(&info, &out, &messages), VKD3D_ERROR_INVALID_ARGUMENT);
    CHECK(!messages);
    CHECK_CONTAINS(logged, "vkd3d:warn:");
    CHECK_CONTAINS(logged, "100%s.cso: E0001: ");
    check_dump("900150983cd24fb0d6963f7d28e17f72-source.dxbc", info.source);

    info = compile_info((struct vkd3d_shader_code){digits, 80}, VKD3D_SHADER_SOURCE_DXBC_DXIL, NULL);
    CHECK_EQ(vkd3d_shader_scan(&info, NULL), VKD3D_ERROR_INVALID_ARGUMENT);
    check_dump("57edf4a22be3c955ac49da2e2107b67a-source.dxil", info.source);
}

/* The digest is md5sum's. */
static void test_working_shader(void)
{
    static const char source[] = "float4 main():SV_Target{return 1;}\n";
    struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = "ps_5_0"};
    const struct vkd3d_shader_compile_info info =
            compile_info((struct vkd3d_shader_code){source, strlen(source)}, VKD3D_SHADER_SOURCE_HLSL, &hlsl);
    struct vkd3d_shader_code spirv, preprocessed;

    REQUIRE(vkd3d_shader_compile(&info, &spirv, NULL) == VKD3D_OK);
    CHECK_CONTAINS(logged, vkd3d_shader_get_version(NULL, NULL));
    check_dump("fec7c7a8b5408b63e148899a827f2196-ps_5_0-target.spv", spirv);
    REQUIRE(vkd3d_shader_preprocess(&info, &preprocessed, NULL) == VKD3D_OK);
    check_dump("fec7c7a8b5408b63e148899a827f2196-ps_5_0-source.hlsl", info.source);
    check_dump("fec7c7a8b5408b63e148899a827f2196-ps_5_0-preproc.hlsl", preprocessed);
    vkd3d_shader_free_shader_code(&spirv);

    hlsl.profile = "/../ps_5_0";
    CHECK(vkd3d_shader_compile(&info, &spirv, NULL) < 0);
    check_dump("fec7c7a8b5408b63e148899a827f2196-source.hlsl", info.source);
    remove(DUMP_DIRECTORY "/vkd3d-shader-fec7c7a8b5408b63e148899a827f2196-preproc.hlsl");
    vkd3d_shader_free_shader_code(&preprocessed);
}

static void test_missing_directory(void)
{
    const struct vkd3d_shader_compile_info info =
            compile_info(read_fixture("simple-ps", "dxil"), VKD3D_SHADER_SOURCE_DXBC_DXIL, NULL);

    logged[0] = 0;
    CHECK_EQ(vkd3d_shader_scan(&info, NULL), VKD3D_OK);
    CHECK_CONTAINS(logged, "vkd3d:err:");
    CHECK_CONTAINS(logged, DUMP_DIRECTORY);

    logged[0] = 0;
    vkd3d_shader_set_log_callback(NULL);
    CHECK_EQ(vkd3d_shader_scan(&info, NULL), VKD3D_OK);
    CHECK_STR(logged, "");
    free_copy(info.source);
}

int main(void)
{
    static char settings[][64] = {"VKD3D_SHADER_DEBUG=trace", "VKD3D_SHADER_CONFIG=unknown,force_validation",
            "VKD3D_SHADER_DUMP_PATH=" DUMP_DIRECTORY};

    for (unsigned int i = 0; i < COUNT(settings); ++i)
        REQUIRE(!putenv(settings[i]));
    mkdir(DUMP_DIRECTORY, 0777);
    vkd3d_shader_set_log_callback(append_to_log);

    test_failing_shader();
    test_working_shader();
    CHECK_CONTAINS(logged, "validated");
    CHECK_MSG(!rmdir(DUMP_DIRECTORY), "more was dumped than expected");
    test_missing_directory();
    return check_finish();
}
