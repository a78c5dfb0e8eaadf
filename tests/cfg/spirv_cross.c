/* Takes shaders through SPIRV-Cross to GLSL and through glslang back, then runs them. MoltenVK reads SPIR-V that way.
 * Usage: spirv_cross [PATTERN], where PATTERN matches .expect files under tests/. */
#define _XOPEN_SOURCE 700
#include "../fuzz/inputs.h"
#include "../vulkan/pipeline.h"

#define WORD_COUNT 256
#define STEM "tests/cfg/spirv_cross-scratch"

static struct vulkan_device device;

/* The corpus starts from the PCG hash of each word's index. */
static uint32_t first_contents(uint32_t index)
{
    const uint32_t state = index * 747796405u + 2891336453u;
    const uint32_t word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;

    return word >> 22 ^ word;
}

static void check_result(const char *name, struct vkd3d_shader_code module, const char *expected)
{
    struct vulkan_resource *buffer = vulkan_create_buffer(&device, WORD_COUNT * sizeof(uint32_t), VK_FORMAT_R32_UINT);
    const struct vulkan_resource *resources[] = {buffer};
    const struct vulkan_binding binding = {
            .type = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, .resources = resources, .count = 1};
    const struct vulkan_program program = {.shaders = {{VK_SHADER_STAGE_COMPUTE_BIT, module.code, module.size}},
            .shader_count = 1,
            .bindings = &binding,
            .binding_count = 1};
    uint32_t *words = buffer->mapped, wrong = 0;
    char *text = (char *)expected;

    for (uint32_t i = 0; i < WORD_COUNT; ++i)
        words[i] = first_contents(i);
    CHECK_MSG(vulkan_dispatch(&device, &program, (const uint32_t[]){1, 1, 1}), "%s did not run", name);
    for (uint32_t i = 0; i < WORD_COUNT; ++i)
        wrong += words[i] != strtoul(text, &text, 16);
    CHECK_MSG(!wrong, "%s: %u words are wrong", name, wrong);
    vulkan_destroy_resource(&device, buffer);
}

static void check_shader(const char *path, struct vkd3d_shader_code expected, void *data)
{
    struct vkd3d_shader_code module;
    char command[2048];

    (void)data;
    snprintf(command, sizeof(command),
            "./vkd3d-compiler '%.*s.dxil' -o " STEM ".spv && spirv-cross -V " STEM ".spv --output " STEM ".comp"
            " && glslangValidator -V --target-env vulkan1.1 " STEM ".comp -o " STEM ".spv",
            (int)(strlen(path) - strlen(".expect")), path);
    if (!CHECK_MSG(!system(command), "%s failed", command))
        return;
    module = read_file(STEM ".spv");
    check_result(path, module, expected.code);
    free_copy(module);
    remove(STEM ".spv");
    remove(STEM ".comp");
}

int main(int argc, char **argv)
{
    const char *problem;

    setenv("LP_NATIVE_VECTOR_WIDTH", "256", 1);
    if (system("command -v spirv-cross && command -v glslangValidator"))
        problem = "spirv-cross or glslangValidator is not installed";
    else
        problem = vulkan_device_open(&device);
    if (problem)
    {
        check_skip("the round trip through SPIRV-Cross: %s", problem);
        return check_finish();
    }

    if (device.driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE
            && strtoul(device.driver.driverInfo + strlen("Mesa "), NULL, 10) < 26)
    {
        check_skip("the round trip through SPIRV-Cross: lavapipe (%s) miscomputes loops", device.driver.driverInfo);
    }
    else if (argc > 1)
    {
        CHECK(for_each_input(argv[1], check_shader, NULL));
    }
    else
    {
        /* These two continue a loop from inside a scope. */
        CHECK_EQ(for_each_input("corpus/graphs/irreducible-32-[13].expect", check_shader, NULL), 2);
        CHECK_EQ(for_each_input("corpus/programs/program-24-[1-4].expect", check_shader, NULL), 4);
    }
    vulkan_device_close(&device);
    return check_finish();
}
