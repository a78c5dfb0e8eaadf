/* How registers become descriptors and push constants. The descriptor types and indices are those of vkd3d 1.17. */
#define _POSIX_C_SOURCE 200809L
#include "translation.h"

#define BUFFER VKD3D_SHADER_BINDING_FLAG_BUFFER
#define IMAGE VKD3D_SHADER_BINDING_FLAG_IMAGE
#define ALL VKD3D_SHADER_VISIBILITY_ALL
#define VERTEX VKD3D_SHADER_VISIBILITY_VERTEX
#define PIXEL VKD3D_SHADER_VISIBILITY_PIXEL
#define CBV VKD3D_SHADER_DESCRIPTOR_TYPE_CBV
#define SRV VKD3D_SHADER_DESCRIPTOR_TYPE_SRV
#define UAV VKD3D_SHADER_DESCRIPTOR_TYPE_UAV
#define SAMPLER VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER

#define CHECK_DESCRIPTOR(set, binding, expected) CHECK_STR(descriptor(&t.module, set, binding), expected)

static const enum vkd3d_shader_spirv_extension indexing[] = {VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING};

/* Each register of resources-cs goes to the binding with its number, in set 1. */
static const struct vkd3d_shader_resource_binding by_register[] = {
        {CBV, 0, 1, ALL, BUFFER, {1, 1, 1}},
        {SAMPLER, 0, 2, ALL, IMAGE, {1, 2, 1}},
        {SAMPLER, 0, 3, ALL, IMAGE, {1, 3, 1}},
        {SRV, 0, 4, ALL, IMAGE, {1, 4, 1}},
        {SRV, 0, 5, ALL, IMAGE, {1, 5, 1}},
        {SRV, 0, 6, ALL, BUFFER, {1, 6, 1}},
        {SRV, 0, 7, ALL, BUFFER, {1, 7, 1}},
        {SRV, 0, 8, ALL, BUFFER, {1, 8, 1}},
        {UAV, 0, 9, ALL, IMAGE, {1, 9, 1}},
        {UAV, 0, 10, ALL, IMAGE, {1, 10, 1}},
        {UAV, 0, 11, ALL, BUFFER, {1, 11, 1}},
        {UAV, 0, 12, ALL, BUFFER, {1, 12, 1}},
        {UAV, 0, 13, VKD3D_SHADER_VISIBILITY_COMPUTE, BUFFER, {1, 13, 1}},
};
static const struct vkd3d_shader_uav_counter_binding counters[] = {
        {1, 12, ALL, {9, 9, 1}, 0}, {0, 12, PIXEL, {9, 9, 1}, 0}, {0, 12, ALL, {2, 0, 1}, 0}};

static void bind_by_register(void)
{
    reset();
    SET_ARRAY(t.interface.bindings, t.interface.binding_count, by_register);
    SET_ARRAY(t.interface.uav_counters, t.interface.uav_counter_count, counters);
}

static void test_descriptor_types(void)
{
    bind_by_register();
    if (!translate("resources-cs"))
        return;
    CHECK_DESCRIPTOR(1, 1, "{0: float4[3]}");
    CHECK_DESCRIPTOR(1, 2, "sampler");
    CHECK_DESCRIPTOR(1, 3, "sampler");
    CHECK_DESCRIPTOR(1, 4, "float 2d");
    CHECK_DESCRIPTOR(1, 5, "float 2d-array");
    CHECK_DESCRIPTOR(1, 6, "int buffer");
    CHECK_CONTAINS(descriptor(&t.module, 1, 7), "uint buffer");
    CHECK_CONTAINS(descriptor(&t.module, 1, 8), "uint buffer");
    CHECK_DESCRIPTOR(1, 9, "float storage-2d unread");
    CHECK_DESCRIPTOR(1, 10, "uint storage-3d r32ui");
    CHECK_DESCRIPTOR(1, 11, "float storage-buffer r32f");
    CHECK_DESCRIPTOR(1, 12, "uint storage-buffer r32ui unread");
    CHECK_DESCRIPTOR(1, 13, "uint storage-buffer r32ui unread");
    CHECK_DESCRIPTOR(2, 0, "uint storage-buffer r32ui");
}

static void test_uav_options(void)
{
    bind_by_register();
    SET_OPTION(TYPED_UAV, VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN);
    if (translate("resources-cs"))
    {
        CHECK_DESCRIPTOR(1, 10, "uint storage-3d r32ui");
        CHECK_DESCRIPTOR(1, 11, "float storage-buffer");
    }

    bind_by_register();
    SET_OPTION(BUFFER_UAV, VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER);
    if (translate("resources-cs"))
    {
        CHECK_CONTAINS(descriptor(&t.module, 1, 8), "uint buffer");
        CHECK_DESCRIPTOR(1, 9, "float storage-2d unread");
        CHECK_CONTAINS(descriptor(&t.module, 1, 11), "storage {0: ");
        CHECK_CONTAINS(descriptor(&t.module, 1, 12), "storage {0: uint[]}");
        CHECK_CONTAINS(descriptor(&t.module, 1, 13), "storage {0: uint[]}");
        CHECK_CONTAINS(descriptor(&t.module, 2, 0), "storage {0: uint");
    }
}

static void test_counters(void)
{
    static const struct vkd3d_shader_uav_counter_binding with_offset[] = {{0, 12, ALL, {2, 0, 1}, 4}};

    bind_by_register();
    t.interface.uav_counter_count = 2;
    CHECK(is_refused("resources-cs"));
    SET_ARRAY(t.interface.uav_counters, t.interface.uav_counter_count, with_offset);
    CHECK(is_refused("resources-cs"));

    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    if (translate("resources-cs"))
    {
        CHECK_DESCRIPTOR(2, 0, "uint offset4");
        CHECK(find(&t.module, SpvOpAtomicIIncrement, 0, 0));
    }
}

/* A caller that gives no bindings finds them by walking the scan's list. */
static void test_default_bindings(void)
{
    struct vkd3d_shader_scan_descriptor_info scanned = {.type = VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO};
    char expected[14][128];
    unsigned int binding = 0;

    bind_by_register();
    if (!translate("resources-cs"))
        return;
    for (unsigned int i = 1; i < COUNT(expected); ++i)
        snprintf(expected[i], sizeof(*expected), "%.100s", descriptor(&t.module, 1, i));

    reset();
    t.extra = &scanned;
    if (!translate("resources-cs"))
        return;
    for (unsigned int i = 0; i < scanned.descriptor_count; ++i)
    {
        CHECK_DESCRIPTOR(0, binding++, expected[scanned.descriptors[i].register_index]);
        if (scanned.descriptors[i].flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER)
            CHECK_DESCRIPTOR(0, binding++, "uint storage-buffer r32ui");
    }
    CHECK_EQ(binding, 14);
    vkd3d_shader_free_scan_descriptor_info(&scanned);
}

static void test_matching(void)
{
    static const struct vkd3d_shader_resource_binding bindings[] = {
            {CBV, 0, 0, ALL, BUFFER, {0, 0, 1}},
            {CBV, 0, 1, ALL, BUFFER, {0, 1, 1}},
            {SAMPLER, 0, 0, ALL, IMAGE, {0, 2, 1}},
            {SAMPLER, 0, 1, PIXEL, IMAGE, {0, 3, 1}},
            /* Each of these differs from the last entry in one way. */
            {UAV, 0, 0, PIXEL, IMAGE, {9, 0, 1}},
            {SRV, 1, 0, PIXEL, IMAGE, {9, 1, 1}},
            {SRV, 0, 1, PIXEL, IMAGE, {9, 2, 1}},
            {SRV, 0, 0, VERTEX, IMAGE, {9, 3, 1}},
            {SRV, 0, 0, PIXEL, BUFFER, {9, 4, 1}},
            {SRV, 0, 0, PIXEL, IMAGE, {3, 7, 1}},
    };

    reset();
    SET_ARRAY(t.interface.bindings, t.interface.binding_count, bindings);
    if (translate("simple-ps"))
    {
        CHECK_DESCRIPTOR(3, 7, "float 2d");
        CHECK(!decorated(&t.module, SpvDecorationDescriptorSet, 9));
    }
    --t.interface.binding_count;
    CHECK(is_refused("simple-ps"));
}

static void test_push_constants(void)
{
    static const struct vkd3d_shader_resource_binding bindings[] = {
            {CBV, 0, 0, ALL, BUFFER, {0, 0, 1}},
            {CBV, 0, 1, ALL, BUFFER, {0, 1, 1}},
            {SAMPLER, 0, 0, ALL, IMAGE, {0, 2, 1}},
            {SAMPLER, 0, 1, ALL, IMAGE, {0, 3, 1}},
            {SRV, 0, 0, ALL, IMAGE, {0, 4, 1}},
    };
    static const struct vkd3d_shader_push_constant_buffer pushed[] = {
            {0, 1, VERTEX, 0, 16}, {0, 0, PIXEL, 16, 32}, {0, 7, ALL, 48, 16}, {0, 1, ALL, 64, 16}};

    reset();
    SET_ARRAY(t.interface.bindings, t.interface.binding_count, bindings);
    SET_ARRAY(t.interface.push_constant_buffers, t.interface.push_constant_buffer_count, pushed);
    if (translate("simple-ps"))
    {
        CHECK_STR(push_constants(&t.module), "{16: uint[8], 64: uint[4]}");
        CHECK_DESCRIPTOR(0, 0, "none");
        CHECK_DESCRIPTOR(0, 1, "none");
    }
    --t.interface.push_constant_buffer_count;
    if (translate("simple-ps"))
    {
        CHECK_STR(push_constants(&t.module), "{16: uint[8]}");
        CHECK_DESCRIPTOR(0, 1, "{0: float4[1]}");
    }
}

static void test_ranges(void)
{
    struct vkd3d_shader_resource_binding bindings[] = {
            {CBV, 1, 0, ALL, BUFFER, {0, 0, 1}},
            {SAMPLER, 2, 3, ALL, IMAGE, {1, 0, 3}},
            {SRV, 3, 8, ALL, IMAGE, {2, 0, 10}},
            {SRV, 4, 0, ALL, IMAGE, {2, 0, ~0u}},
    };
    static const struct vkd3d_shader_descriptor_offset offsets[] = {{7, 0}, {20, ~0u}, {100, 1}, {200, 2}};
    static const struct vkd3d_shader_descriptor_offset_info offset_info = {
            VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO, NULL, 16, 3, offsets, NULL};

    reset();
    SET_ARRAY(t.interface.bindings, t.interface.binding_count, bindings);
    SET_ARRAY(t.target.extensions, t.target.extension_count, indexing);
    if (translate("ranges-ps"))
    {
        CHECK_DESCRIPTOR(0, 0, "{0: float4[1]}");
        CHECK_DESCRIPTOR(1, 0, "sampler[]");
        CHECK(selects(&t.module, 1, 0, 4 - 3) && selects(&t.module, 1, 0, 5 - 3));
        CHECK(selects(&t.module, 2, 0, 15 - 8) && selects(&t.module, 2, 0, 0));
    }

    t.extra = &offset_info;
    if (translate("ranges-ps"))
    {
        CHECK_STR(push_constants(&t.module), "{16: uint[3]}");
        CHECK_DESCRIPTOR(0, 0, "{0: float4[1]}[]");
        CHECK(selects(&t.module, 0, 0, 7 + 16000));
        CHECK(selects(&t.module, 1, 0, 5 - 3 + 20));
        CHECK(selects(&t.module, 2, 0, 15 - 8 + 100 + 20000));
        CHECK(selects(&t.module, 2, 0, 200 + 24000));
    }

    /* The binding now ends just before the register that the shader uses. */
    bindings[2].binding.count = 7;
    CHECK(is_refused("ranges-ps"));
}

/* libvkd3d 1.2 binds a range in this way. */
static void test_range_bound_by_register(void)
{
    static const struct vkd3d_shader_resource_binding bindings[] = {
            {SRV, 0, 4, ALL, IMAGE, {0, 0, 1}}, {SRV, 0, 5, ALL, IMAGE, {0, 1, 1}}, {SRV, 0, 6, ALL, IMAGE, {0, 2, 1}}};

    reset();
    SET_ARRAY(t.interface.bindings, t.interface.binding_count, bindings);
    if (!translate("array-ps"))
        return;
    CHECK_DESCRIPTOR(0, 0, "float 2d");
    CHECK_DESCRIPTOR(0, 1, "none");
    CHECK_DESCRIPTOR(0, 2, "float 2d");
    --t.interface.binding_count;
    CHECK(is_refused("array-ps"));
}

static void test_counter_offsets(void)
{
    static const struct vkd3d_shader_uav_counter_binding ranges[] = {
            {0, 0, ALL, {9, 9, 4}, 0}, {0, 10, ALL, {2, 0, 4}, 0}};
    static const struct vkd3d_shader_descriptor_offset offsets[] = {{0, 0}, {30, 1}};
    static const struct vkd3d_shader_descriptor_offset_info offset_info = {
            VKD3D_SHADER_STRUCTURE_TYPE_DESCRIPTOR_OFFSET_INFO, NULL, 0, 2, NULL, offsets};

    bind_by_register();
    SET_ARRAY(t.interface.uav_counters, t.interface.uav_counter_count, ranges);
    SET_ARRAY(t.target.extensions, t.target.extension_count, indexing);
    t.extra = &offset_info;
    if (!translate("resources-cs"))
        return;
    CHECK_DESCRIPTOR(2, 0, "uint storage-buffer r32ui[]");
    CHECK(selects(&t.module, 2, 0, 12 - 10 + 30 + 4000));
    CHECK_DESCRIPTOR(1, 4, "float 2d");
}

static void test_combined_samplers(void)
{
    static const struct vkd3d_shader_resource_binding bindings[] = {
            {CBV, 0, 0, ALL, BUFFER, {0, 0, 1}}, {CBV, 0, 1, ALL, BUFFER, {0, 1, 1}}};
    static const struct vkd3d_shader_combined_resource_sampler pairs[] = {
            {0, 0, 0, 0, VERTEX, IMAGE, {0, 9, 1}},
            {0, 0, 0, 0, ALL, IMAGE, {0, 2, 1}},
            {0, 0, 0, 1, PIXEL, IMAGE, {0, 3, 1}},
            {0, 0, 0, VKD3D_SHADER_DUMMY_SAMPLER_INDEX, ALL, IMAGE, {0, 4, 1}},
    };
    static const struct vkd3d_shader_combined_resource_sampler buffer[] = {
            {0, 6, 0, VKD3D_SHADER_DUMMY_SAMPLER_INDEX, ALL, BUFFER, {3, 0, 1}}};

    reset();
    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    SET_ARRAY(t.interface.bindings, t.interface.binding_count, bindings);
    SET_ARRAY(t.interface.combined_samplers, t.interface.combined_sampler_count, pairs);
    if (!translate("simple-ps"))
        return;
    for (unsigned int binding = 2; binding <= 4; ++binding)
        CHECK_DESCRIPTOR(0, binding, "combined float 2d");
    CHECK_DESCRIPTOR(0, 9, "none");
    CHECK(!find(&t.module, SpvOpTypeSampler, 0, 0));

    bind_by_register();
    SET_ARRAY(t.interface.combined_samplers, t.interface.combined_sampler_count, buffer);
    if (translate("resources-cs"))
        CHECK_DESCRIPTOR(3, 0, "int buffer");
    t.target.environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_OPENGL_4_5;
    if (translate("resources-cs"))
        CHECK_DESCRIPTOR(3, 0, "combined int buffer");
}

static void test_all(enum vkd3d_shader_source_type type)
{
    t.type = type;
    test_descriptor_types();
    test_uav_options();
    test_counters();
    test_default_bindings();
    test_matching();
    test_push_constants();
    test_ranges();
    test_range_bound_by_register();
    test_counter_offsets();
    test_combined_samplers();
    reset();
}

int main(void)
{
    for_each_bytecode(test_all);
    return check_finish();
}
