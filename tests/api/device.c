/* What a module may ask of the device, and what it must ask for where lavapipe would not show the difference. */
#define _POSIX_C_SOURCE 200809L
#include "translation.h"

#include <vkd3d_shader_ext.h>

static struct vkd3d_shader_ext_target_info device;

/* As libvkd3d describes a device. */
static void describe_plainly(void)
{
    reset();
    t.has_default_bindings = true;
    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1;
    SET_OPTION(FEATURE,
            VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 | VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64
                    | VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS);
}

static void describe_fully(uint32_t extensions)
{
    describe_plainly();
    device = (struct vkd3d_shader_ext_target_info){
            VKD3D_SHADER_STRUCTURE_TYPE_EXT_TARGET_INFO, NULL, VKD3D_SHADER_EXT_VULKAN_AS_NEEDED, extensions};
    t.extra = &device;
}

static bool has_capability(SpvCapability capability)
{
    return find(&t.module, SpvOpCapability, 1, capability);
}

static bool has_mode(SpvExecutionMode mode, uint32_t bits)
{
    FOR_EACH_INSTRUCTION(i, &t.module)
    {
        if (opcode(i) == SpvOpExecutionMode && i[2] == mode && i[3] == bits)
            return true;
    }
    return false;
}

static bool is_refused_for(const char *name, const char *lack)
{
    return is_refused(name) && strstr(t.messages, lack);
}

static void test_unlisted_features(void)
{
    describe_plainly();
    if (translate("flush-cs"))
        CHECK(!has_extension(&t.module, "SPV_KHR_float_controls"));
    if (translate("halves-cs"))
    {
        CHECK(!has_capability(SpvCapabilityFloat16) && !has_capability(SpvCapabilityInt16));
        CHECK(!has_extension(&t.module, "SPV_KHR_float_controls"));
    }
    if (translate("quad-cs"))
        CHECK(!has_extension(&t.module, "SPV_KHR_compute_shader_derivatives"));
    CHECK(is_refused_for("query-cs", "SPV_KHR_ray_query"));
    CHECK(is_refused_for("wide-atomic-cs", "shaderSharedInt64Atomics"));
    CHECK(is_refused_for("wide-wave-cs", "shaderSubgroupExtendedTypes"));
    CHECK(is_refused_for("shared-halves-cs", "65536 bytes"));

    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_0;
    CHECK(is_refused_for("wide-wave-cs", "Vulkan 1.1"));
}

static void test_listed_features(void)
{
    describe_fully(VKD3D_SHADER_EXT_KHR_FLOAT_CONTROLS);
    if (translate("flush-cs"))
        CHECK(has_mode(SpvExecutionModeDenormFlushToZero, 32) && !has_capability(SpvCapabilityDenormPreserve));
    if (translate("wide-atomic-cs"))
        CHECK(has_capability(SpvCapabilityInt64Atomics));
    if (translate("shared-halves-cs"))
        CHECK(has_capability(SpvCapabilityFloat16));
    translate("wide-wave-cs");
}

static void test_denormals(void)
{
    describe_fully(VKD3D_SHADER_EXT_KHR_FLOAT_CONTROLS);
    if (translate("halves-cs"))
        CHECK(has_mode(SpvExecutionModeDenormPreserve, 16) && has_mode(SpvExecutionModeDenormPreserve, 64));
    SET_OPTION(DENORMAL_MODE_F64, VKD3D_SHADER_DENORMAL_MODE_ANY);
    if (translate("halves-cs"))
        CHECK(has_mode(SpvExecutionModeDenormPreserve, 16) && !has_mode(SpvExecutionModeDenormPreserve, 64));
    SET_OPTION(DENORMAL_MODE_F16, VKD3D_SHADER_DENORMAL_MODE_FLUSH_TO_ZERO);
    if (translate("halves-cs"))
        CHECK(has_mode(SpvExecutionModeDenormFlushToZero, 16) && !has_capability(SpvCapabilityDenormPreserve));

    describe_fully(0);
    if (translate("halves-cs"))
        CHECK(has_capability(SpvCapabilityFloat16) && !has_capability(SpvCapabilityDenormPreserve));
}

static bool is_precise(SpvOp op)
{
    const uint32_t *instruction = find(&t.module, op, 0, 0);

    return instruction && decoration(&t.module, instruction[2], SpvDecorationNoContraction) != ABSENT;
}

static void test_precise_position(void)
{
    describe_fully(VKD3D_SHADER_EXT_KHR_FLOAT_CONTROLS);
    if (translate("precise-vs"))
    {
        const uint32_t position = decorated(&t.module, SpvDecorationBuiltIn, SpvBuiltInPosition);

        CHECK(decoration(&t.module, position, SpvDecorationInvariant) != ABSENT);
        CHECK(is_precise(SpvOpFMul) && is_precise(SpvOpFAdd));
        CHECK(has_mode(SpvExecutionModeSignedZeroInfNanPreserve, 32));
    }
    if (translate("simple-ps"))
        CHECK(!has_extension(&t.module, "SPV_KHR_float_controls"));
    describe_plainly();
    if (translate("precise-vs"))
        CHECK(is_precise(SpvOpFMul) && !has_extension(&t.module, "SPV_KHR_float_controls"));
}

static void test_unmarked_indices(void)
{
    static const enum vkd3d_shader_spirv_extension indexing[] = {VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING};

    describe_plainly();
    if (translate("varying-index-ps"))
        CHECK(!has_capability(SpvCapabilityShaderNonUniform));
    SET_ARRAY(t.target.extensions, t.target.extension_count, indexing);
    if (translate("varying-index-ps"))
    {
        const uint32_t image = find(&t.module, SpvOpImageFetch, 0, 0)[3];

        CHECK(decoration(&t.module, image, SpvDecorationNonUniform) != ABSENT);
    }
    if (translate("uniform-index-ps"))
        CHECK(!has_capability(SpvCapabilityShaderNonUniform));
}

static void test_all(enum vkd3d_shader_source_type type)
{
    t.type = type;
    test_precise_position();
    test_unmarked_indices();
    if (type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
    {
        test_unlisted_features();
        test_listed_features();
        test_denormals();
    }
    reset();
}

int main(void)
{
    for_each_bytecode(test_all);
    return check_finish();
}
