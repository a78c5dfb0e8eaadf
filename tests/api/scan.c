/* What a scan reports. The expected values are read off the fixtures' HLSL. */
#include "support.h"

static void scan(const char *name, enum vkd3d_shader_source_type type, const void *chain, unsigned int api_version)
{
    const struct vkd3d_shader_compile_option option = {VKD3D_SHADER_COMPILE_OPTION_API_VERSION, api_version};
    struct vkd3d_shader_compile_info info = compile_info(load_shader(name, type), type, chain);

    info.target_type = VKD3D_SHADER_TARGET_NONE;
    info.options = &option;
    info.option_count = !!api_version;
    REQUIRE(vkd3d_shader_scan(&info, NULL) == VKD3D_OK);
    free_copy(info.source);
}

static void check_descriptors(const struct vkd3d_shader_scan_descriptor_info *scanned,
        const struct vkd3d_shader_descriptor_info *expected, unsigned int count)
{
    CHECK_EQ(scanned->descriptor_count, count);
    for (unsigned int i = 0; i < count; ++i)
    {
        bool found = false;

        for (unsigned int j = 0; j < scanned->descriptor_count; ++j)
            found |= !memcmp(&scanned->descriptors[j], &expected[i], sizeof(*expected));
        CHECK_MSG(found, "descriptor %u, at register %u, is missing or wrong", i, expected[i].register_index);
    }
}

#define DESCRIPTOR(type, space, index, resource, data, flags, count) \
    { \
        VKD3D_SHADER_DESCRIPTOR_TYPE_##type, space, index, VKD3D_SHADER_RESOURCE_##resource, \
                VKD3D_SHADER_RESOURCE_DATA_##data, flags, count \
    }
#define FLAG(name) VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_##name

static const struct vkd3d_shader_descriptor_info all_resources[] = {
        DESCRIPTOR(CBV, 0, 1, BUFFER, UINT, 0, 1),
        DESCRIPTOR(SAMPLER, 0, 2, NONE, UINT, 0, 1),
        DESCRIPTOR(SAMPLER, 0, 3, NONE, UINT, FLAG(SAMPLER_COMPARISON_MODE), 1),
        DESCRIPTOR(SRV, 0, 4, TEXTURE_2D, FLOAT, 0, 1),
        DESCRIPTOR(SRV, 0, 5, TEXTURE_2DARRAY, FLOAT, 0, 1),
        DESCRIPTOR(SRV, 0, 6, BUFFER, INT, 0, 1),
        DESCRIPTOR(SRV, 0, 7, BUFFER, UINT, 0, 1),
        DESCRIPTOR(SRV, 0, 8, BUFFER, UINT, FLAG(RAW_BUFFER), 1),
        DESCRIPTOR(UAV, 0, 9, TEXTURE_2D, UNORM, 0, 1),
        DESCRIPTOR(UAV, 0, 10, TEXTURE_3D, UINT, FLAG(UAV_READ) | FLAG(UAV_ATOMICS), 1),
        DESCRIPTOR(UAV, 0, 11, BUFFER, FLOAT, FLAG(UAV_READ), 1),
        DESCRIPTOR(UAV, 0, 12, BUFFER, UINT, FLAG(UAV_READ) | FLAG(UAV_COUNTER), 1),
        DESCRIPTOR(UAV, 0, 13, BUFFER, UINT, FLAG(RAW_BUFFER), 1),
};

static void test_descriptors(enum vkd3d_shader_source_type type)
{
    static const struct vkd3d_shader_descriptor_info ranges[] = {
            DESCRIPTOR(CBV, 1, 0, BUFFER, UINT, 0, 1),
            DESCRIPTOR(SAMPLER, 2, 4, NONE, NONE, 0, 2),
            DESCRIPTOR(SRV, 3, 10, TEXTURE_2D, FLOAT, 0, 8),
            DESCRIPTOR(SRV, 4, 0, TEXTURE_CUBE, FLOAT, 0, ~0u),
    };
    struct vkd3d_shader_scan_descriptor_info scanned = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO};

    scan("resources-cs", type, &scanned, 0);
    check_descriptors(&scanned, all_resources, COUNT(all_resources));
    vkd3d_shader_free_scan_descriptor_info(&scanned);

    scan("resources-cs", type, &scanned, VKD3D_SHADER_API_VERSION_1_15);
    check_descriptors(&scanned, all_resources, COUNT(all_resources));
    vkd3d_shader_free_scan_descriptor_info(&scanned);

    scan("ranges-ps", type, &scanned, VKD3D_SHADER_API_VERSION_1_16);
    check_descriptors(&scanned, ranges, COUNT(ranges));
    vkd3d_shader_free_scan_descriptor_info(&scanned);

    scan("varyings-vs", type, &scanned, 0);
    CHECK_EQ(scanned.descriptor_count, 0);
    vkd3d_shader_free_scan_descriptor_info(&scanned);
}

static void check_pairs(const char *name, enum vkd3d_shader_source_type type,
        const struct vkd3d_shader_combined_resource_sampler_info *expected, unsigned int count)
{
    struct vkd3d_shader_scan_combined_resource_sampler_info scanned = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_COMBINED_RESOURCE_SAMPLER_INFO};

    scan(name, type, &scanned, 0);
    if (CHECK_EQ(scanned.combined_sampler_count, count))
        CHECK_MSG(!memcmp(scanned.combined_samplers, expected, count * sizeof(*expected)), "wrong pairs in %s", name);
    vkd3d_shader_free_scan_combined_resource_sampler_info(&scanned);
}

static void test_combined_samplers(enum vkd3d_shader_source_type type)
{
    static const struct vkd3d_shader_combined_resource_sampler_info simple[] = {
            {0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, VKD3D_SHADER_DUMMY_SAMPLER_INDEX}};
    /* The unbounded range is indexed as the shader runs, so it has no pair. */
    static const struct vkd3d_shader_combined_resource_sampler_info ranges[] = {{3, 15, 2, 5}};

    check_pairs("simple-ps", type, simple, COUNT(simple));
    check_pairs("ranges-ps", type, ranges, COUNT(ranges));
}

static void test_signatures(enum vkd3d_shader_source_type type)
{
    struct vkd3d_shader_scan_signature_info scanned = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO};
    char text[1024];

    scan("varyings-vs", type, &scanned, 0);
    describe_signature(&scanned.input, text);
    CHECK_CONTAINS(text, "POSITION0 float r0 f/f; NORMAL0 float r1 7/7; UNUSED3 ");
    CHECK_CONTAINS(text, type == VKD3D_SHADER_SOURCE_DXBC_DXIL ? "UNUSED3 int r2 3/3; " : "UNUSED3 int r2 3/0; ");
    CHECK_CONTAINS(text, "TEXCOORD2 float r3 f/b; SV_VertexID0 uint r4 1/1 sv6; SV_InstanceID0 uint r5 1/1 sv8; ");
    describe_signature(&scanned.output, text);
    /* TPF keeps only the order of the registers; DXIL keeps that of the declarations too. */
    CHECK_CONTAINS(text, "SV_Position0 float r0 f/f sv1; TEXCOORD0 float r1 3/3; ");
    CHECK_CONTAINS(text, "TEXCOORD1 float r1 c/c; ");
    if (type == VKD3D_SHADER_SOURCE_DXBC_DXIL)
        CHECK_CONTAINS(text, "NORMAL0 float r2 7/7; TEXCOORD1 float r1 c/c; ID0 uint r3 1/1; ");
    CHECK_EQ(scanned.output.element_count, 5);
    CHECK_EQ(scanned.patch_constant.element_count, 0);
    vkd3d_shader_free_scan_signature_info(&scanned);

    scan("targets-ps", type, &scanned, 0);
    CHECK_STR(describe_signature(&scanned.output, text),
            "SV_Target0 float r0 f/f sv64; SV_Target1 float r1 f/f sv64; SV_Depth0 float r-1 1/1 sv65; ");
    vkd3d_shader_free_scan_signature_info(&scanned);

    scan("precision-vs", type, &scanned, 0);
    CHECK_STR(describe_signature(&scanned.input, text),
            "A0 float r0 1/1 precision1; B0 uint r1 1/1 precision5; C0 int r2 1/1 precision4; ");
    vkd3d_shader_free_scan_signature_info(&scanned);

    if (type != VKD3D_SHADER_SOURCE_DXBC_DXIL)
        return;
    scan("narrow-vs", type, &scanned, 0);
    CHECK_STR(describe_signature(&scanned.input, text), "A0 float16 r0 1/1; B0 uint16 r1 1/1; C0 int16 r2 1/1; ");
    vkd3d_shader_free_scan_signature_info(&scanned);
}

static void test_tessellation(enum vkd3d_shader_source_type type)
{
    struct vkd3d_shader_scan_hull_shader_tessellation_info tessellation = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_HULL_SHADER_TESSELLATION_INFO};
    struct vkd3d_shader_scan_signature_info scanned = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &tessellation};
    const struct vkd3d_shader_signature_element *offset, *inside;

    scan("patch-hs", type, &scanned, 0);
    CHECK_EQ(tessellation.output_primitive, VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CCW);
    CHECK_EQ(tessellation.partitioning, VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_ODD);
    CHECK_EQ(scanned.patch_constant.element_count, 5);
    offset = vkd3d_shader_find_signature_element(&scanned.patch_constant, "OFFSET", 0, 0);
    inside = vkd3d_shader_find_signature_element(&scanned.patch_constant, "SV_InsideTessFactor", 0, 0);
    CHECK(offset && offset->register_index == 4 && offset->used_mask == 0xf);
    CHECK(inside && inside->sysval_semantic == VKD3D_SHADER_SV_TESS_FACTOR_TRIINT);
    vkd3d_shader_free_scan_signature_info(&scanned);

    /* The same section holds the components that a hull shader leaves out, but those that a domain shader reads. */
    scan("patch-ds", type, &scanned, 0);
    offset = vkd3d_shader_find_signature_element(&scanned.patch_constant, "OFFSET", 0, 0);
    CHECK(offset && offset->used_mask == 0x5);
    vkd3d_shader_free_scan_signature_info(&scanned);
}

static void test_scan_during_compile(enum vkd3d_shader_source_type type)
{
    const struct vkd3d_shader_resource_binding unrelated = {.register_index = 99, .binding.count = 1};
    const struct vkd3d_shader_interface_info interface = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO, .bindings = &unrelated, .binding_count = 1};
    struct vkd3d_shader_scan_descriptor_info scanned = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO};
    struct vkd3d_shader_compile_info info = compile_info(load_shader("resources-cs", type), type, &scanned);
    struct vkd3d_shader_code with_scan, without;

    REQUIRE(vkd3d_shader_compile(&info, &with_scan, NULL) == VKD3D_OK);
    check_descriptors(&scanned, all_resources, COUNT(all_resources));
    vkd3d_shader_free_scan_descriptor_info(&scanned);

    /* A caller frees nothing after a failure. */
    scanned.next = &interface;
    CHECK(vkd3d_shader_compile(&info, &without, NULL) < 0);
    CHECK(!scanned.descriptors);

    info.next = NULL;
    REQUIRE(vkd3d_shader_compile(&info, &without, NULL) == VKD3D_OK);
    CHECK(same_code(with_scan, without));
    vkd3d_shader_free_shader_code(&with_scan);
    vkd3d_shader_free_shader_code(&without);
    free_copy(info.source);
}

static void test_bytecode(enum vkd3d_shader_source_type type)
{
    test_descriptors(type);
    test_combined_samplers(type);
    test_signatures(type);
    test_tessellation(type);
    test_scan_during_compile(type);
}

/* The container that the names were in is gone when the scan returns. */
static void test_hlsl(void)
{
    const struct vkd3d_shader_hlsl_source_info hlsl = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO, .profile = "ps_5_0"};
    struct vkd3d_shader_scan_signature_info scanned = {
            .type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_SIGNATURE_INFO, .next = &hlsl};
    const struct vkd3d_shader_compile_info info =
            compile_info(read_fixture("simple-ps", "hlsl"), VKD3D_SHADER_SOURCE_HLSL, &scanned);
    char text[1024];

    REQUIRE(vkd3d_shader_scan(&info, NULL) == VKD3D_OK);
    CHECK_STR(describe_signature(&scanned.input, text), "TEXCOORD0 float r0 3/3; ");
    vkd3d_shader_free_scan_signature_info(&scanned);
    free_copy(info.source);
}

int main(void)
{
    for_each_bytecode(test_bytecode);
    test_hlsl();
    return check_finish();
}
