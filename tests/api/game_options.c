/* The options of dxil-spirv's interface that games and devices need, by their mark on the SPIR-V. */
#include "spirv_view.h"
#include "support.h"

#include "dxil_spirv_c.h"

#define OPTION(name, type, ...) (&(const dxil_spv_option_##name){{DXIL_SPV_OPTION_##type}, __VA_ARGS__}.base)
#define QUIRK(name) OPTION(shader_quirk, SHADER_QUIRK, DXIL_SPV_SHADER_QUIRK_##name)

#define CAPABILITY_MICROMAP 5381
#define CAPABILITY_MICROMAP_MODE 6032
#define MODE_MICROMAP 6031
#define GLSL_UMIN 38
#define OP_MATRIX_PRODUCT ((SpvOp)4459)
#define DRIVER_RADV 3
#define DRIVER_NVIDIA 4

/* The last translation. */
static dxil_spv_parsed_blob blob;
static dxil_spv_converter converter;
static struct module module;

static void release(void)
{
    dxil_spv_converter_free(converter);
    dxil_spv_parsed_blob_free(blob);
}

static const struct module *run(void)
{
    dxil_spv_compiled_spirv spirv;

    REQUIRE(dxil_spv_converter_run(converter) == DXIL_SPV_SUCCESS);
    REQUIRE(dxil_spv_converter_get_compiled_spirv(converter, &spirv) == DXIL_SPV_SUCCESS);
    module = (struct module){spirv.data, (const uint32_t *)spirv.data + spirv.size / 4};
    return &module;
}

/* "option" may be NULL. */
static const struct module *translate(struct vkd3d_shader_code code, const dxil_spv_option_base *option)
{
    release();
    REQUIRE(dxil_spv_parse_dxil_blob(code.code, code.size, &blob) == DXIL_SPV_SUCCESS);
    REQUIRE(dxil_spv_create_converter(blob, &converter) == DXIL_SPV_SUCCESS);
    REQUIRE(!option || dxil_spv_converter_add_option(converter, option) == DXIL_SPV_SUCCESS);
    return run();
}

static struct vkd3d_shader_code feature(const char *name)
{
    char path[1024];

    snprintf(path, sizeof(path), "%s/tests/corpus/features/%s.dxil", source_directory(), name);
    return read_file(path);
}

static struct vkd3d_shader_code hlsl(const char *profile, const char *source)
{
    return compile_hlsl((struct vkd3d_shader_code){source, strlen(source)}, profile);
}

/* An instruction whose word "index" has that value. Index 0 takes any. */
struct mark
{
    SpvOp op;
    uint32_t index, value;
};

static bool has_mark(struct vkd3d_shader_code code, const dxil_spv_option_base *option, struct mark mark)
{
    return find(translate(code, option), mark.op, mark.index, mark.value);
}

/* These free the shader. */
#define CHECK_ADDS(code, option, ...) check_change(code, option, (struct mark){__VA_ARGS__}, true, __LINE__)
#define CHECK_REMOVES(code, option, ...) check_change(code, option, (struct mark){__VA_ARGS__}, false, __LINE__)

static void check_change(
        struct vkd3d_shader_code code, const dxil_spv_option_base *option, struct mark mark, bool adds, int line)
{
    CHECK_MSG(has_mark(code, NULL, mark) != adds, "line %d, without the option", line);
    CHECK_MSG(has_mark(code, option, mark) == adds, "line %d, with the option", line);
    free_copy(code);
}

static void test_quirks(void)
{
    static const char barrier[] = "RWBuffer<uint> u; [numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex)"
                                  "{ u[i] = 1; GroupMemoryBarrierWithGroupSync(); u[2] = u[i ^ 1]; }";
    static const char racing[] = "RWBuffer<uint> u; groupshared uint g[2]; [numthreads(2, 1, 1)]"
                                 "void main(uint i : SV_GroupIndex) { g[i] = i; u[i] = g[i ^ 1]; }";
    static const char pixel[] = "TextureCube t; Texture2D a[4]; SamplerState s; uint i; float k;"
                                "float4 main(float4 v : V) : SV_Target { while (v.x < v.y) v.x *= v.z;"
                                "return t.SampleLevel(s, v.xyz, v.w) + a[i].Load(0) * rsqrt(v.x); }";
    static const char gradients[] = "Texture2D t; SamplerState s; float k; float4 main(float2 v : V) : SV_Target"
                                    "{ return t.SampleGrad(s, v, ddx(v) * k, ddy(v) * k); }";
    static const char mad[] =
            "float main(float3 v : V) : SV_Target { precise float x = mad(v.x, v.y, v.z); return x; }";

    CHECK_ADDS(hlsl("cs_5_0", barrier), QUIRK(PROMOTE_GROUP_TO_DEVICE_MEMORY_BARRIER), SpvOpDecorate, 2,
            SpvDecorationCoherent);
    CHECK_ADDS(hlsl("cs_5_0", racing), QUIRK(GROUP_SHARED_AUTO_BARRIER), SpvOpControlBarrier, 0, 0);
    CHECK_ADDS(hlsl("ps_5_1", pixel), QUIRK(ASSUME_BROKEN_SUB_8x8_CUBE_MIPS), SpvOpImageQueryLevels, 0, 0);
    CHECK_ADDS(hlsl("ps_5_1", pixel), QUIRK(FORCE_NONUNIFORM), SpvOpDecorate, 2, SpvDecorationNonUniform);
    CHECK_ADDS(hlsl("ps_5_1", pixel), QUIRK(FIXUP_RSQRT_INF_NAN), SpvOpConstant, 3, 0x7f7fffff);
    CHECK_ADDS(hlsl("ps_5_1", pixel), OPTION(branch_control, BRANCH_CONTROL, .force_loop = 1), SpvOpLoopMerge, 3,
            SpvLoopControlDontUnrollMask);
    CHECK_ADDS(hlsl("ps_5_1", pixel), OPTION(precise_control, PRECISE_CONTROL, 1, 0), SpvOpDecorate, 2,
            SpvDecorationNoContraction);
    CHECK_ADDS(hlsl("ps_5_0", gradients),
            OPTION(sample_grad_optimization_control, SAMPLE_GRAD_OPTIMIZATION_CONTROL, 1, 1),
            SpvOpImageSampleImplicitLod, 0, 0);
    CHECK_REMOVES(hlsl("ps_5_0", mad), QUIRK(PRECISE_FMA), SpvOpFAdd, 0, 0);
    CHECK_REMOVES(feature("sm64-shading-rate-vs"), QUIRK(IGNORE_PRIMITIVE_SHADING_RATE), SpvOpCapability, 1,
            SpvCapabilityFragmentShadingRateKHR);
    CHECK_ADDS(feature("sm66-derivatives-1d-cs"), QUIRK(ROBUST_COMPUTE_QUAD_BROADCAST),
            SpvOpGroupNonUniformBallotBitExtract, 0, 0);
    CHECK_ADDS(feature("sm66-derivatives-2d-cs"),
            OPTION(compute_shader_derivatives_quad, COMPUTE_SHADER_DERIVATIVES_QUAD, 1), SpvOpExecutionMode, 2,
            SpvExecutionModeDerivativeGroupQuadsNV);
    CHECK_REMOVES(feature("sm60-wave-ops-cs"), OPTION(force_subgroup_size, FORCE_SUBGROUP_SIZE, 1, 0), SpvOpDecorate, 3,
            SpvBuiltInSubgroupSize);
}

static void test_every_quirk_is_known(void)
{
    const struct vkd3d_shader_code code = feature("sm60-empty-ps");
    dxil_spv_option_shader_quirk option = {{DXIL_SPV_OPTION_SHADER_QUIRK}, DXIL_SPV_SHADER_QUIRK_NONE};

    for (; option.quirk <= DXIL_SPV_SHADER_QUIRK_FORCE_NONUNIFORM; ++option.quirk)
        translate(code, &option.base);
    CHECK(dxil_spv_converter_add_option(converter, &option.base) != DXIL_SPV_SUCCESS);
    free_copy(code);
}

static void test_wave_sizes(void)
{
    const struct vkd3d_shader_code code = hlsl("cs_5_1",
            "RWByteAddressBuffer ags : register(u0, space2147420894); RWBuffer<uint> u; [numthreads(32, 1, 1)]"
            "void main() { uint sum; ags.InterlockedCompareExchange(0x50000312, u[0], 0, sum); u[1] = sum; }");
    unsigned int size;

    translate(code, NULL);
    CHECK(!dxil_spv_converter_get_compute_heuristic_min_wave_size(converter, &size) && size == 32);
    CHECK(!dxil_spv_converter_get_compute_heuristic_max_wave_size(converter, &size) && size == 32);
    CHECK(!dxil_spv_converter_get_compute_required_wave_size(converter, &size) && size == 0);
    translate(code, OPTION(force_subgroup_size, FORCE_SUBGROUP_SIZE, 16, 1));
    CHECK(!dxil_spv_converter_get_compute_required_wave_size(converter, &size) && size == 16);
    free_copy(code);
}

static void test_devices(void)
{
    static const char lane[] =
            "struct r { uint opcode; uint rest[63]; }; RWStructuredBuffer<r> nv : register(u7, space2);"
            "RWBuffer<uint> u; [numthreads(1, 1, 1)] void main()"
            "{ nv[nv.IncrementCounter()].opcode = 8; u[0] = nv.IncrementCounter(); }";

    CHECK_ADDS(hlsl("cs_5_1", lane), OPTION(nvapi, NVAPI, .enabled = 1, .register_index = 7, .register_space = 2),
            SpvOpDecorate, 3, SpvBuiltInSubgroupLocalInvocationId);
    CHECK_ADDS(feature("sm60-clip-planes-vs"), OPTION(invariant_position, INVARIANT_POSITION, 1), SpvOpDecorate, 2,
            SpvDecorationInvariant);
    CHECK_ADDS(feature("sm60-double-cs"), OPTION(denorm_preserve_support, DENORM_PRESERVE_SUPPORT, 0, 1),
            SpvOpExecutionMode, 2, SpvExecutionModeDenormPreserve);
    CHECK_ADDS(feature("sm64-packed-dot-cs"), OPTION(shader_i8_dot, SHADER_I8_DOT, 1), SpvOpSDot, 0, 0);
    CHECK_ADDS(feature("sm64-packed-dot-cs"), OPTION(shader_i8_dot, SHADER_I8_DOT, 1), SpvOpUDot, 0, 0);
    CHECK_ADDS(feature("sm65-ray-query-cs"), OPTION(opacity_micromap, OPACITY_MICROMAP, 0, 1), SpvOpExecutionModeId, 2,
            MODE_MICROMAP);
    CHECK_ADDS(feature("sm65-ray-query-cs"), OPTION(opacity_micromap, OPACITY_MICROMAP, 0, 1), SpvOpCapability, 1,
            CAPABILITY_MICROMAP_MODE);
    CHECK_ADDS(read_fixture("ray-flags-lib", "dxil"), OPTION(opacity_micromap, OPACITY_MICROMAP, 1, 0), SpvOpCapability,
            1, CAPABILITY_MICROMAP);
    CHECK_ADDS(read_fixture("ray-flags-lib", "dxil"),
            OPTION(shader_ray_tracing_primitive_culling, SHADER_RAY_TRACING_PRIMITIVE_CULLING, 1), SpvOpCapability, 1,
            SpvCapabilityRayTraversalPrimitiveCullingKHR);
}

/* Every resource is in the heap, and its acceleration structures are a table of addresses if "user" is not NULL. */
static dxil_spv_bool remap_to_heap(
        void *user, const dxil_spv_d3d_binding *question, dxil_spv_srv_vulkan_binding *answer)
{
    const bool is_scene = question->kind == DXIL_SPV_RESOURCE_KIND_RT_ACCELERATION_STRUCTURE;

    answer->buffer_binding = (dxil_spv_vulkan_binding){.set = is_scene ? 5 : 1, .root_constant_index = UINT32_MAX};
    answer->buffer_binding.bindless.use_heap = true;
    answer->buffer_binding.descriptor_type = is_scene ? DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO : 0;
    return !is_scene || user;
}

static void test_heap_clamp(void)
{
    const struct vkd3d_shader_code code =
            hlsl("ps_5_1", "Texture2D t[4]; float4 main(uint i : I) : SV_Target { return t[i].Load(0); }");
    const uint32_t *length;

    translate(code, OPTION(descriptor_heap_robustness, DESCRIPTOR_HEAP_ROBUSTNESS, 1));
    dxil_spv_converter_set_srv_remapper(converter, remap_to_heap, NULL);
    CHECK(!find(run(), SpvOpExtInst, 4, GLSL_UMIN));

    /* The null descriptor is the one after the table's last. */
    dxil_spv_converter_set_srv_remapper(converter, remap_to_heap, &module);
    REQUIRE((length = find(run(), SpvOpArrayLength, 0, 0)));
    CHECK(is_bound_at(&module, definition(&module, length[3]), 5, 0));
    CHECK(find(&module, SpvOpExtInst, 4, GLSL_UMIN) && !find(&module, SpvOpISub, 0, 0));
    free_copy(code);
}

/* Only a driver whose layout is known gets them, and they need Vulkan's memory model. */
static void test_cooperative_matrices(void)
{
    const struct vkd3d_shader_code code = read_fixture("matrices-cs", "dxil");

    CHECK(!find(translate(code, OPTION(driver_version, DRIVER_VERSION, DRIVER_RADV, 1)), OP_MATRIX_PRODUCT, 0, 0));
    REQUIRE(!dxil_spv_converter_add_option(converter, OPTION(float8_support, FLOAT8_SUPPORT, 1, 0)));
    CHECK(find(run(), OP_MATRIX_PRODUCT, 0, 0) && !find(&module, SpvOpLoopMerge, 0, 0));
    CHECK(find(&module, SpvOpTypeFloat, 2, 8) && find(&module, SpvOpTypeFloat, 2, 16));
    CHECK(find(&module, SpvOpMemoryModel, 2, SpvMemoryModelVulkan));
    CHECK(find(&module, SpvOpLoad, 4, SpvMemoryAccessNonPrivatePointerMask));
    CHECK(find(&module, SpvOpStore, 3, SpvMemoryAccessNonPrivatePointerMask));

    REQUIRE(!dxil_spv_converter_add_option(converter, OPTION(driver_version, DRIVER_VERSION, DRIVER_NVIDIA, 1)));
    CHECK(!find(run(), OP_MATRIX_PRODUCT, 0, 0) && find(&module, SpvOpMemoryModel, 2, SpvMemoryModelGLSL450));
    free_copy(code);
}

static dxil_spv_bool remap_to_storage_buffer(
        void *context, const dxil_spv_uav_d3d_binding *d3d, dxil_spv_uav_vulkan_binding *vulkan)
{
    (void)context;
    *vulkan = (dxil_spv_uav_vulkan_binding){.buffer_binding = {.binding = d3d->d3d_binding.register_index,
                                                    .descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO}};
    return DXIL_SPV_TRUE;
}

/* The loop has a wave operation, which not every driver allows in a vertex shader. */
static void test_vertex_atomics(void)
{
    const struct vkd3d_shader_code code = hlsl("vs_5_1",
            "RWByteAddressBuffer b[4]; float4 main(uint i : SV_VertexID) : SV_Position"
            "{ uint old; b[NonUniformResourceIndex(i & 3)].InterlockedAdd(0, 1, old); return old; }");

    translate(code, OPTION(driver_version, DRIVER_VERSION, DRIVER_NVIDIA, 1));
    dxil_spv_converter_set_uav_remapper(converter, remap_to_storage_buffer, NULL);
    CHECK(!find(run(), SpvOpGroupNonUniformBroadcastFirst, 0, 0) && find(&module, SpvOpAtomicIAdd, 0, 0));
    REQUIRE(!dxil_spv_converter_add_option(converter, OPTION(driver_version, DRIVER_VERSION, DRIVER_RADV, 1)));
    CHECK(find(run(), SpvOpGroupNonUniformBroadcastFirst, 0, 0) && find(&module, SpvOpLoopMerge, 0, 0));
    free_copy(code);
}

/* No option names the rounding mode, so it takes both the driver and the signs that the device has halves. */
static void test_truncation_mode(void)
{
    const dxil_spv_option_base *const options[] = {OPTION(driver_version, DRIVER_VERSION, DRIVER_RADV, 1),
            OPTION(min_precision_native_16bit, MIN_PRECISION_NATIVE_16BIT, 1),
            OPTION(denorm_preserve_support, DENORM_PRESERVE_SUPPORT, 1, 1)};
    const struct vkd3d_shader_code code = hlsl("ps_5_0", "uint main(float v : V) : SV_Target { return f32tof16(v); }");

    for (size_t last = 0; last < COUNT(options); ++last)
    {
        translate(code, options[(last + 1) % COUNT(options)]);
        REQUIRE(!dxil_spv_converter_add_option(converter, options[(last + 2) % COUNT(options)]));
        CHECK(!find(run(), SpvOpCapability, 1, SpvCapabilityRoundingModeRTZ) && find(&module, SpvOpISub, 0, 0));

        REQUIRE(!dxil_spv_converter_add_option(converter, options[last]));
        CHECK(find(run(), SpvOpCapability, 1, SpvCapabilityRoundingModeRTZ) && !find(&module, SpvOpISub, 0, 0));
        CHECK(find(&module, SpvOpExecutionMode, 2, SpvExecutionModeRoundingModeRTZ));
        CHECK(find(&module, SpvOpExecutionMode, 2, SpvExecutionModeDenormPreserve));
    }
    REQUIRE(!dxil_spv_converter_add_option(converter, OPTION(driver_version, DRIVER_VERSION, DRIVER_NVIDIA, 1)));
    CHECK(!find(run(), SpvOpCapability, 1, SpvCapabilityRoundingModeRTZ));
    free_copy(code);
}

int main(void)
{
    test_quirks();
    test_every_quirk_is_known();
    test_wave_sizes();
    test_devices();
    test_heap_clamp();
    test_cooperative_matrices();
    test_vertex_atomics();
    test_truncation_mode();
    release();
    return check_finish();
}
