/* Runs each shader of the corpus that has a .expect file, with its buffer as a texel buffer and as a storage buffer,
 * and after spirv-opt, which some drivers run. */
#define _XOPEN_SOURCE 700
#include "fuzz/inputs.h"
#include "vulkan/pipeline.h"
#include "vkd3d_shader_ext.h"

#include <spirv/unified1/spirv.h>

#define WORD_COUNT 256
#define WAVE_SIZE 8

#define STEM "tests/corpus/execute-scratch"
/* From the folder of SPIRV_VAL. */
#define OPTIMISER "\"${SPIRV_VAL%spirv-val}spirv-opt\""

struct variant
{
    bool has_storage_buffer, is_optimised;
};

static struct vulkan_device device;

/* The buffer's first contents: the PCG hash. */
static uint32_t hash(uint32_t x)
{
    const uint32_t state = x * 747796405u + 2891336453u;
    const uint32_t word = (state >> ((state >> 28) + 4) ^ state) * 277803737u;

    return word >> 22 ^ word;
}

static bool has_opcode(struct vkd3d_shader_code module, uint32_t first, uint32_t last)
{
    const uint32_t *words = module.code;

    for (size_t i = 5; i < module.size / 4; i += words[i] >> 16)
    {
        if ((words[i] & 0xffff) >= first && (words[i] & 0xffff) <= last)
            return true;
    }
    return false;
}

static bool is_old_lavapipe(void)
{
    return device.driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE
            && strtoul(device.driver.driverInfo + strlen("Mesa "), NULL, 10) < 26;
}

/* Returns the index of the first wrong word, or WORD_COUNT. */
static uint32_t compare(const uint32_t *words, const char *expected_text, uint32_t *expected)
{
    for (uint32_t i = 0; i < WORD_COUNT; ++i)
    {
        char *end;

        *expected = (uint32_t)strtoul(expected_text, &end, 16);
        REQUIRE(end != expected_text);
        expected_text = end;
        if (words[i] != *expected)
            return i;
    }
    return WORD_COUNT;
}

static void execute(const char *name, struct vkd3d_shader_code module, VkDescriptorType type, const char *expected_text)
{
    struct vulkan_resource *buffer = vulkan_create_buffer(&device, WORD_COUNT * sizeof(uint32_t), VK_FORMAT_R32_UINT);
    const struct vulkan_resource *resources[] = {buffer};
    const struct vulkan_program program = {.shaders = {{VK_SHADER_STAGE_COMPUTE_BIT, module.code, module.size}},
            .shader_count = 1,
            .bindings = &(struct vulkan_binding){.type = type, .resources = resources, .count = 1},
            .binding_count = 1};
    uint32_t *words = buffer->mapped, wrong, expected;

    for (uint32_t i = 0; i < WORD_COUNT; ++i)
        words[i] = hash(i);
    CHECK_MSG(vulkan_dispatch(&device, &program, (const uint32_t[]){1, 1, 1}), "%s did not run", name);

    wrong = compare(words, expected_text, &expected);
    if (wrong < WORD_COUNT && is_old_lavapipe() && has_opcode(module, SpvOpLoopMerge, SpvOpLoopMerge))
        check_skip("%s: lavapipe (%s) miscomputes values that leave a divergent loop", name, device.driver.driverInfo);
    else
        CHECK_MSG(wrong == WORD_COUNT, "%s: word %u is %08x, expected %08x", name, wrong, words[wrong % WORD_COUNT],
                expected);
    vulkan_destroy_resource(&device, buffer);
}

static void execute_optimised(
        const char *name, struct vkd3d_shader_code module, VkDescriptorType type, const char *expected_text)
{
    FILE *optimiser = popen(OPTIMISER " -O - -o " STEM ".spv", "w");
    struct vkd3d_shader_code optimised;

    REQUIRE(optimiser);
    fwrite(module.code, 1, module.size, optimiser);
    if (!CHECK_MSG(!pclose(optimiser), "spirv-opt failed on %s", name))
        return;
    optimised = read_file(STEM ".spv");
    execute(name, optimised, type, expected_text);
    free_copy(optimised);
    remove(STEM ".spv");
}

static void check_shader(const char *expect_path, struct vkd3d_shader_code expected, void *data)
{
    const struct variant *variant = data;
    const VkDescriptorType type =
            variant->has_storage_buffer ? VK_DESCRIPTOR_TYPE_STORAGE_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    const struct vkd3d_shader_compile_option option = {
            VKD3D_SHADER_COMPILE_OPTION_EXT_RAW_STORAGE_BUFFERS, variant->has_storage_buffer};
    struct vkd3d_shader_compile_info info;
    struct vkd3d_shader_code module;
    char path[1024], *messages;
    int result;

    snprintf(path, sizeof(path), "%.*s.dxil", (int)(strlen(expect_path) - strlen(".expect")), expect_path);
    info = compile_info(read_file(path), VKD3D_SHADER_SOURCE_DXBC_DXIL, NULL);
    info.options = &option;
    info.option_count = 1;
    result = vkd3d_shader_compile(&info, &module, &messages);
    if (CHECK_MSG(result == VKD3D_OK, "%s: %s", path, messages))
    {
        if (device.wave_size != WAVE_SIZE
                && has_opcode(module, SpvOpGroupNonUniformElect, SpvOpGroupNonUniformQuadSwap))
            check_skip(
                    "%s: the result is for waves of %u, and the device's have %u", path, WAVE_SIZE, device.wave_size);
        else if (variant->is_optimised)
            execute_optimised(path, module, type, expected.code);
        else
            execute(path, module, type, expected.code);
        vkd3d_shader_free_shader_code(&module);
    }
    vkd3d_shader_free_messages(messages);
    free_copy(info.source);
}

int main(void)
{
    const char *problem;

    /* lavapipe's waves are as wide as its vectors. */
    setenv("LP_NATIVE_VECTOR_WIDTH", "256", 1);
    if ((problem = vulkan_device_open(&device)))
    {
        check_skip("executing the corpus: %s", problem);
        return check_finish();
    }
    CHECK_EQ(for_each_input("corpus/*/*.expect", check_shader, &(struct variant){0}), 136);
    CHECK_EQ(for_each_input("corpus/shapes/*.expect", check_shader, &(struct variant){.has_storage_buffer = true}), 16);
    if (system("command -v " OPTIMISER))
        check_skip("executing optimised shaders: spirv-opt is not installed");
    else
        CHECK_EQ(for_each_input("corpus/shapes/*.expect", check_shader, &(struct variant){.is_optimised = true}), 16);
    vulkan_device_close(&device);
    return check_finish();
}
