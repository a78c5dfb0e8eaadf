/* The conventions that libvkd3d never uses, run on Vulkan: fixed-function parameters, varying maps, and typed buffers
 * as storage buffers. Expected values follow from the formulas in vkd3d_shader.h. */
#define _POSIX_C_SOURCE 200809L
#include "translation.h"
#include "vulkan/pipeline.h"

#include <math.h>

#define SIDE 4
#define NAME(name) VKD3D_SHADER_PARAMETER_NAME_##name
#define IMMEDIATE(name, type, member, ...) \
    (parameters[parameter_info.parameter_count++] = \
                    (struct vkd3d_shader_parameter1){NAME(name), VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT, \
                            VKD3D_SHADER_PARAMETER_DATA_TYPE_##type, {.immediate_constant.u.member = __VA_ARGS__}})
#define SET_UINT(name, value) IMMEDIATE(name, UINT32, u32, value)
#define SET_FLOAT(name, value) IMMEDIATE(name, FLOAT32, f32, value)
#define SET_VECTOR(name, ...) IMMEDIATE(name, FLOAT32_VEC4, f32_vec4, {__VA_ARGS__})

static struct vulkan_device device;
static struct vkd3d_shader_parameter1 parameters[8];
static struct vkd3d_shader_parameter_info parameter_info = {
        VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO, NULL, parameters, 0};
static float pixels[SIDE][SIDE][4];

static const float shaded[] = {0.1f, 0.2f, 0.3f, 0.4f}, untouched[] = {0, 0, 0, 0};

static void start(void)
{
    reset();
    parameter_info.parameter_count = 0;
    parameter_info.next = NULL;
    t.extra = &parameter_info;
}

static void add_shader(struct vulkan_program *program, VkShaderStageFlagBits stage, const char *name)
{
    REQUIRE(translate(name));
    program->shaders[program->shader_count++] =
            (struct vulkan_shader){stage, copy_of(t.spirv.code, t.spirv.size).code, t.spirv.size};
}

static void free_shaders(const struct vulkan_program *program)
{
    for (uint32_t i = 0; i < program->shader_count; ++i)
        free((void *)program->shaders[i].words);
}

static void draw(const char *pixel_shader, VkPrimitiveTopology topology)
{
    const struct vulkan_image_desc desc = {VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R32G32B32A32_SFLOAT,
            VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 16, SIDE, SIDE, 1, 1, 1, 1};
    struct vulkan_resource *target = vulkan_create_image(&device, &desc, NULL, 0), *download;
    const struct vulkan_draw call = {.topology = topology,
            .vertex_count = topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ? 1 : 3,
            .instance_count = 1,
            .targets = {target},
            .sample_mask = ~0u};
    struct vulkan_program program = {0};

    add_shader(&program, VK_SHADER_STAGE_VERTEX_BIT, "legacy-vs");
    add_shader(&program, VK_SHADER_STAGE_FRAGMENT_BIT, pixel_shader);
    CHECK(vulkan_draw(&device, &program, &call));
    download = vulkan_download_image(&device, target, VK_IMAGE_ASPECT_COLOR_BIT);
    memcpy(pixels, download->mapped, sizeof(pixels));
    vulkan_destroy_resource(&device, download);
    vulkan_destroy_resource(&device, target);
    free_shaders(&program);
}

static void draw_triangle(void)
{
    draw("legacy-ps", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
}

#define CHECK_PIXEL(x, y, ...) check_pixel(__LINE__, pixels[y][x], __VA_ARGS__)

static void check_pixel(int line, const float *got, const float *expected)
{
    bool close = true;

    for (unsigned int i = 0; i < 4; ++i)
        close &= fabsf(got[i] - expected[i]) < 0.001f;
    check_that(close, __FILE__, line, "got %g %g %g %g, expected %g %g %g %g", got[0], got[1], got[2], got[3],
            expected[0], expected[1], expected[2], expected[3]);
}

static void test_fog(void)
{
    const struct
    {
        uint32_t source, mode;
        float factor;
    } cases[] = {
            {VKD3D_SHADER_FOG_SOURCE_Z, VKD3D_SHADER_FOG_FRAGMENT_NONE, 1},
            {VKD3D_SHADER_FOG_SOURCE_Z, VKD3D_SHADER_FOG_FRAGMENT_LINEAR, (1.0f - 0.5f) * 0.75f},
            {VKD3D_SHADER_FOG_SOURCE_W, VKD3D_SHADER_FOG_FRAGMENT_LINEAR, 0},
            {VKD3D_SHADER_FOG_SOURCE_FOG_OR_SPECULAR_W, VKD3D_SHADER_FOG_FRAGMENT_LINEAR, (1.0f - 0.25f) * 0.75f},
            {VKD3D_SHADER_FOG_SOURCE_W, VKD3D_SHADER_FOG_FRAGMENT_EXP, exp2f(-2 * 0.75f)},
            {VKD3D_SHADER_FOG_SOURCE_W, VKD3D_SHADER_FOG_FRAGMENT_EXP2, exp2f(-2 * 0.75f * 2 * 0.75f)},
    };

    for (unsigned int i = 0; i < COUNT(cases); ++i)
    {
        float expected[4];

        start();
        SET_UINT(FOG_SOURCE, cases[i].source);
        SET_UINT(FOG_FRAGMENT_MODE, cases[i].mode);
        SET_FLOAT(FOG_SCALE, 0.75f);
        SET_VECTOR(FOG_COLOUR, 1, 2, 3, 4);
        draw_triangle();
        for (unsigned int j = 0; j < 4; ++j)
            expected[j] = cases[i].factor * shaded[j] + (1 - cases[i].factor) * (float)(j + 1);
        CHECK_PIXEL(3, 3, expected);
    }
}

/* The shader's alpha is 0.4. */
static void test_alpha(void)
{
    static const float references[] = {0.5f, 0.4f, 0.3f};

    /* Less one, a comparison function has a bit each for less, equal and greater. */
    for (uint32_t function = VKD3D_SHADER_COMPARISON_FUNC_NEVER; function <= VKD3D_SHADER_COMPARISON_FUNC_ALWAYS;
            ++function)
    {
        for (unsigned int i = 0; i < COUNT(references); ++i)
        {
            start();
            SET_UINT(ALPHA_TEST_FUNC, function);
            SET_FLOAT(ALPHA_TEST_REF, references[i]);
            draw_triangle();
            CHECK_PIXEL(3, 3, (function - 1) >> i & 1 ? shaded : untouched);
        }
    }
}

static void test_clip_planes(void)
{
    start();
    SET_UINT(CLIP_PLANE_MASK, 0xa);
    SET_VECTOR(CLIP_PLANE_0, 0, 0, 0, -1);
    SET_VECTOR(CLIP_PLANE_1, 1, 0, 0, -0.5f);
    SET_VECTOR(CLIP_PLANE_3, 0, 1, 0, 0.5f);
    draw_triangle();
    CHECK_PIXEL(2, 2, untouched);
    CHECK_PIXEL(3, 2, shaded);
    CHECK_PIXEL(3, 3, untouched);
}

static void test_points(void)
{
    start();
    SET_FLOAT(POINT_SIZE, 64);
    SET_FLOAT(POINT_SIZE_MAX, 2);
    draw("legacy-ps", VK_PRIMITIVE_TOPOLOGY_POINT_LIST);
    CHECK_PIXEL(0, 0, untouched);
    CHECK_PIXEL(1, 1, shaded);

    start();
    SET_FLOAT(POINT_SIZE, 1);
    SET_FLOAT(POINT_SIZE_MIN, SIDE);
    SET_UINT(POINT_SPRITE, 1);
    draw("legacy-ps", VK_PRIMITIVE_TOPOLOGY_POINT_LIST);
    CHECK_PIXEL(3, 1, (const float[]){3.5f / SIDE, 1.5f / SIDE, 0, 0});
}

static void test_varying_map(void)
{
    struct vkd3d_shader_scan_signature_info vertex = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};
    struct vkd3d_shader_scan_signature_info pixel = vertex;
    struct vkd3d_shader_varying_map map[3];
    struct vkd3d_shader_varying_map_info map_info = {VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO, NULL, map, 0};

    start();
    t.extra = &vertex;
    REQUIRE(translate("legacy-vs"));
    t.extra = &pixel;
    REQUIRE(translate("reordered-ps"));
    vkd3d_shader_build_varying_map(&vertex.output, &pixel.input, &map_info.varying_count, map);
    vkd3d_shader_free_scan_signature_info(&vertex);
    vkd3d_shader_free_scan_signature_info(&pixel);

    t.extra = &map_info;
    draw("reordered-ps", VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    CHECK_PIXEL(3, 3, (const float[]){0.1f, 0.2f, 0, 0.25f});
}

static void test_typed_storage_buffers(void)
{
    struct vulkan_resource *floats = vulkan_create_buffer(&device, 40, VK_FORMAT_UNDEFINED);
    struct vulkan_resource *integers = vulkan_create_buffer(&device, 16, VK_FORMAT_UNDEFINED);
    const struct vulkan_resource *const buffers[] = {floats, integers};
    const struct vulkan_binding bindings[] = {{0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &buffers[0], 1},
            {0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, &buffers[1], 1}};
    struct vulkan_program program = {.bindings = bindings, .binding_count = COUNT(bindings)};

    start();
    SET_OPTION(BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER);
    add_shader(&program, VK_SHADER_STAGE_COMPUTE_BIT, "typed-cs");
    ((float *)floats->mapped)[2] = 0.5f;
    CHECK(vulkan_dispatch(&device, &program, (const uint32_t[]){1, 1, 1}));
    CHECK(((const float *)floats->mapped)[1] == 10.5f);
    CHECK_EQ(((const int32_t *)integers->mapped)[3], -7);
    vulkan_destroy_resource(&device, floats);
    vulkan_destroy_resource(&device, integers);
    free_shaders(&program);
}

static void test_all(enum vkd3d_shader_source_type type)
{
    t.type = type;
    test_fog();
    test_alpha();
    test_clip_planes();
    test_points();
    test_varying_map();
    test_typed_storage_buffers();
    reset();
}

int main(void)
{
    const char *failure = vulkan_device_open(&device);

    if (failure)
    {
        check_skip("api/execute: %s", failure);
        return check_finish();
    }
    for_each_bytecode(test_all);
    vulkan_device_close(&device);
    return check_finish();
}
