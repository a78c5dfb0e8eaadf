/* Varyings, and what the target structures and options decide about a module. */
#define _POSIX_C_SOURCE 200809L
#include "translation.h"

#define CHECK_INPUT(location, component, expected) \
    CHECK_STR(varying(&t.module, SpvStorageClassInput, location, component, 0), expected)
#define CHECK_OUTPUT(location, component, expected) \
    CHECK_STR(varying(&t.module, SpvStorageClassOutput, location, component, 0), expected)
#define HAS_MODE(mode) (find(&t.module, SpvOpExecutionMode, 2, SpvExecutionMode##mode) != NULL)
#define HAS_BUILT_IN(name) (decorated(&t.module, SpvDecorationBuiltIn, SpvBuiltIn##name) != 0)

static const char *entry_point_name(void)
{
    return (const char *)&find(&t.module, SpvOpEntryPoint, 0, 0)[3];
}

static void test_header(void)
{
    reset();
    if (translate("simple-ps"))
    {
        CHECK_EQ(t.module.words[1], 0x10000);
        CHECK_STR(entry_point_name(), "main");
        CHECK(HAS_MODE(OriginUpperLeft));
    }
    t.target.entry_point = "shade";
    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1;
    if (translate("simple-ps"))
    {
        CHECK_EQ(t.module.words[1], 0x10300);
        CHECK_STR(entry_point_name(), "shade");
    }

    reset();
    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    SET_OPTION(FRAGMENT_COORDINATE_ORIGIN, VKD3D_SHADER_COMPILE_OPTION_FRAGMENT_COORDINATE_ORIGIN_LOWER_LEFT);
    SET_OPTION(STRIP_DEBUG, 1);
    if (translate("targets-ps"))
        CHECK(HAS_MODE(OriginLowerLeft) && !find(&t.module, SpvOpName, 0, 0));
}

static void test_vertex_varyings(void)
{
    reset();
    if (!translate("varyings-vs"))
        return;
    CHECK_INPUT(0, 0, "float4");
    CHECK_INPUT(1, 0, "float3");
    CHECK_INPUT(3, 0, "float4");
    CHECK_OUTPUT(0, 0, "none");
    CHECK_OUTPUT(1, 0, "float2");
    CHECK_OUTPUT(1, 2, "float2");
    CHECK_OUTPUT(2, 0, "float3");
    CHECK_OUTPUT(3, 0, "uint");
    CHECK(HAS_BUILT_IN(BaseVertex) && HAS_BUILT_IN(BaseInstance) && HAS_BUILT_IN(PointSize));

    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    if (translate("varyings-vs"))
        CHECK(HAS_BUILT_IN(VertexId) && HAS_BUILT_IN(InstanceId) && !HAS_BUILT_IN(BaseVertex));
}

static void test_varying_map(void)
{
    struct vkd3d_shader_scan_signature_info scanned = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};
    struct vkd3d_shader_signature_element inputs[] = {
            {.semantic_name = "NORMAL", .register_index = 5, .mask = 0x7},
            {.semantic_name = "TEXCOORD", .register_index = 2, .mask = 0x3},
            {.semantic_name = "ABSENT", .register_index = 6, .mask = 0xf},
    };
    struct vkd3d_shader_varying_map map[COUNT(inputs)];
    struct vkd3d_shader_varying_map_info map_info = {VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO, NULL, map, 0};

    reset();
    t.extra = &scanned;
    if (!translate("varyings-vs"))
        return;
    vkd3d_shader_build_varying_map(
            &scanned.output, &(struct vkd3d_shader_signature){inputs, COUNT(inputs)}, &map_info.varying_count, map);
    vkd3d_shader_free_scan_signature_info(&scanned);

    t.extra = &map_info;
    if (!translate("varyings-vs"))
        return;
    CHECK_OUTPUT(5, 0, "float3");
    CHECK_OUTPUT(2, 0, "float2");
    CHECK_OUTPUT(6, 0, "float4");
    CHECK_OUTPUT(1, 0, "none");
    CHECK_OUTPUT(1, 2, "none");
    CHECK_OUTPUT(3, 0, "none");
    CHECK(HAS_BUILT_IN(Position));

    map[1].input_register_index = 5;
    CHECK(is_refused("varyings-vs"));
}

static void test_transform_feedback(void)
{
    static const struct vkd3d_shader_transform_feedback_element elements[] = {{0, "normal", 0, 0, 3, 0},
            {0, NULL, 0, 0, 2, 0}, {0, "TEXCOORD", 1, 0, 2, 0}, {0, "SV_Position", 0, 0, 4, 0}};
    static const unsigned int strides[] = {64};
    struct vkd3d_shader_transform_feedback_info feedback = {
            VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO, NULL, elements, COUNT(elements), strides, 1};

    reset();
    t.extra = &feedback;
    if (translate("varyings-vs"))
    {
        CHECK(HAS_MODE(Xfb));
        CHECK_OUTPUT(2, 0, "float3 xfb0 stride64 offset0");
        CHECK_OUTPUT(1, 2, "float2 xfb0 stride64 offset20");
        CHECK_OUTPUT(1, 0, "float2");
        CHECK_STR(built_in(&t.module, SpvBuiltInPosition), "float4 xfb0 stride64 offset28");
    }
    /* Without a stride, the elements are packed. */
    feedback.buffer_stride_count = 0;
    if (translate("varyings-vs"))
        CHECK_OUTPUT(2, 0, "float3 xfb0 stride44 offset0");
}

static void test_render_targets(void)
{
    reset();
    if (translate("targets-ps"))
    {
        CHECK_INPUT(1, 0, "float2");
        CHECK_OUTPUT(0, 0, "float4");
        CHECK_OUTPUT(1, 0, "float4");
        CHECK(HAS_BUILT_IN(FragDepth) && HAS_MODE(DepthReplacing));
    }
    t.target.dual_source_blending = true;
    if (translate("targets-ps"))
    {
        CHECK_OUTPUT(0, 0, "float4");
        CHECK_OUTPUT(1, 0, "none");
        CHECK_STR(varying(&t.module, SpvStorageClassOutput, 0, 0, 1), "float4");
    }
}

static void test_tessellation(void)
{
    static const struct vkd3d_shader_spirv_domain_shader_target_info domain = {
            VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_DOMAIN_SHADER_TARGET_INFO, NULL,
            VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CW, VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_EVEN};

    /* OFFSET is patch register 4, after two registers for each control point. */
    reset();
    if (translate("patch-hs"))
    {
        CHECK_OUTPUT(1, 0, "float2[3]");
        CHECK_OUTPUT(2 + 4, 0, "float4 patch");
        CHECK(HAS_MODE(SpacingFractionalOdd) && HAS_MODE(VertexOrderCcw));
    }
    if (translate("patch-ds"))
    {
        CHECK_INPUT(2 + 4, 0, "float4 patch");
        CHECK(HAS_MODE(Triangles) && !HAS_BUILT_IN(PointSize));
    }
    SET_OPTION(API_VERSION, VKD3D_SHADER_API_VERSION_1_7);
    if (translate("patch-ds"))
        CHECK(HAS_BUILT_IN(PointSize));
    SET_OPTION(WRITE_TESS_GEOM_POINT_SIZE, 0);
    if (translate("patch-ds"))
        CHECK(!HAS_BUILT_IN(PointSize));

    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    t.extra = &domain;
    if (translate("patch-ds"))
        CHECK(HAS_MODE(SpacingFractionalEven) && HAS_MODE(VertexOrderCw));
    if (translate("patch-hs"))
        CHECK(HAS_MODE(OutputVertices) && !HAS_MODE(SpacingFractionalOdd));
}

static void test_extensions(void)
{
    static const struct
    {
        enum vkd3d_shader_spirv_extension extension;
        const char *shader, *name;
        bool has_fallback;
    } cases[] = {
            {VKD3D_SHADER_SPIRV_EXTENSION_EXT_DEMOTE_TO_HELPER_INVOCATION, "targets-ps",
                    "SPV_EXT_demote_to_helper_invocation", true},
            {VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING, "ranges-ps", "SPV_EXT_descriptor_indexing", false},
            {VKD3D_SHADER_SPIRV_EXTENSION_EXT_STENCIL_EXPORT, "stencil-ps", "SPV_EXT_shader_stencil_export", false},
            {VKD3D_SHADER_SPIRV_EXTENSION_EXT_VIEWPORT_INDEX_LAYER, "layer-vs", "SPV_EXT_shader_viewport_index_layer",
                    true},
            {VKD3D_SHADER_SPIRV_EXTENSION_EXT_FRAGMENT_SHADER_INTERLOCK, "ordered-ps",
                    "SPV_EXT_fragment_shader_interlock", false},
    };

    for (unsigned int i = 0; i < COUNT(cases); ++i)
    {
        reset();
        t.target.extensions = &cases[i].extension;
        t.target.extension_count = 1;
        if (translate(cases[i].shader))
            CHECK_MSG(has_extension(&t.module, cases[i].name), "%s lacks %s", cases[i].shader, cases[i].name);

        t.target.extension_count = 0;
        if (!cases[i].has_fallback)
            CHECK_MSG(is_refused(cases[i].shader), "%s does without %s", cases[i].shader, cases[i].name);
        else if (translate(cases[i].shader))
            CHECK_MSG(!has_extension(&t.module, cases[i].name), "%s still has %s", cases[i].shader, cases[i].name);
    }
    if (translate("targets-ps"))
        CHECK(find(&t.module, SpvOpKill, 0, 0));
}

static void test_features(void)
{
    const unsigned int all = VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64
            | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS;

    /* This is how libvkd3d 1.2 calls, and its Vulkan 1.0 has no wave operations. */
    reset();
    CHECK(is_refused("features-cs") && strstr(t.messages, "Vulkan 1.1"));
    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1;
    translate("features-cs");

    SET_OPTION(FEATURE, all);
    SET_OPTION(API_VERSION, VKD3D_SHADER_API_VERSION_1_17);
    translate("features-cs");
    for (unsigned int feature = 1; feature & all; feature <<= 1)
    {
        t.options[0].value = all & ~feature;
        CHECK_MSG(is_refused("features-cs"), "feature %#x is not needed", feature);
    }

    /* Callers of 1.10 and before had no way to ask for doubles. */
    t.options[0].value = all & ~VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64;
    t.options[1].value = VKD3D_SHADER_API_VERSION_1_10;
    translate("features-cs");
}

static void test_sample_count(void)
{
    struct vkd3d_shader_parameter old = {VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT,
            VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT, VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32,
            {.specialization_constant = {5}}};
    struct vkd3d_shader_parameter1 parameter = {VKD3D_SHADER_PARAMETER_NAME_RASTERIZER_SAMPLE_COUNT,
            VKD3D_SHADER_PARAMETER_TYPE_BUFFER, VKD3D_SHADER_PARAMETER_DATA_TYPE_UINT32, {.buffer = {3, 4, 8}}};
    const struct vkd3d_shader_parameter_info parameters = {
            VKD3D_SHADER_STRUCTURE_TYPE_PARAMETER_INFO, NULL, &parameter, 1};
    const uint32_t *constant;

    reset();
    if (translate("targets-ps"))
        CHECK((constant = find(&t.module, SpvOpSpecConstant, 0, 0)) && constant[3] == 1);

    t.target.parameters = &old;
    t.target.parameter_count = 1;
    if (translate("targets-ps"))
        CHECK(decorated(&t.module, SpvDecorationSpecId, 5));

    /* The newer structure hides the older. */
    t.extra = &parameters;
    if (translate("targets-ps"))
    {
        CHECK_STR(descriptor(&t.module, 3, 4), "{8: uint}");
        CHECK(!find(&t.module, SpvOpSpecConstant, 0, 0));
    }

    /* A missing parameter takes the id after the highest that is given, of which a vector has four. */
    parameter = (struct vkd3d_shader_parameter1){VKD3D_SHADER_PARAMETER_NAME_FOG_COLOUR,
            VKD3D_SHADER_PARAMETER_TYPE_SPECIALIZATION_CONSTANT, VKD3D_SHADER_PARAMETER_DATA_TYPE_FLOAT32_VEC4,
            {.specialization_constant = {10}}};
    if (translate("targets-ps"))
        CHECK(decorated(&t.module, SpvDecorationSpecId, 14));

    t.extra = NULL;
    old.type = VKD3D_SHADER_PARAMETER_TYPE_IMMEDIATE_CONSTANT;
    old.u.immediate_constant.u.u32 = 16;
    if (translate("targets-ps"))
        CHECK(find(&t.module, SpvOpConstant, 3, 16) && !find(&t.module, SpvOpSpecConstant, 0, 0));
}

static void test_all(enum vkd3d_shader_source_type type)
{
    t.type = type;
    test_header();
    test_vertex_varyings();
    test_varying_map();
    test_transform_feedback();
    test_render_targets();
    test_tessellation();
    test_extensions();
    test_sample_count();
    if (type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
        test_features();
    reset();
}

int main(void)
{
    for_each_bytecode(test_all);
    return check_finish();
}
