/* Root signatures. The expected words are laid out from the format; vkd3d 1.17 writes the same. */
#include "support.h"

#define V1_0 VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0
#define V1_1 VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1
#define TABLE VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE
#define CONSTANTS VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS
#define ROOT_UAV VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV

static const struct vkd3d_shader_static_sampler_desc sampler = {0x15, 1, 2, 3, 0.5f, 16, 4, 2, 1.0f, 2.0f, 7, 8, 5};
#define SAMPLER_WORDS 0x15, 1, 2, 3, 0x3f000000, 16, 4, 2, 0x3f800000, 0x40000000, 7, 8, 5

static const struct vkd3d_shader_descriptor_range ranges_1_0[] = {{0, 10, 11, 12, 13}, {2, ~0u, 21, 22, ~0u}};
static const struct vkd3d_shader_root_parameter parameters_1_0[] = {
        {CONSTANTS, {.constants = {31, 32, 33}}, 1},
        {TABLE, {.descriptor_table = {2, ranges_1_0}}, 5},
        {ROOT_UAV, {.descriptor = {41, 42}}, 0},
};
static const struct vkd3d_shader_versioned_root_signature_desc desc_1_0 = {
        V1_0, {.v_1_0 = {3, parameters_1_0, 1, &sampler, 0x41}}};

static const struct vkd3d_shader_descriptor_range1 ranges_1_1[] = {{0, 10, 11, 12, 8, 13}, {2, ~0u, 21, 22, 1, ~0u}};
static const struct vkd3d_shader_root_parameter1 parameters_1_1[] = {
        {CONSTANTS, {.constants = {31, 32, 33}}, 1},
        {TABLE, {.descriptor_table = {2, ranges_1_1}}, 5},
        {ROOT_UAV, {.descriptor = {41, 42, 4}}, 0},
};
static const struct vkd3d_shader_versioned_root_signature_desc desc_1_1 = {
        V1_1, {.v_1_1 = {3, parameters_1_1, 1, &sampler, 0x41}}};

/* clang-format off */
static const uint32_t words_1_0[] = {
        1, 3, 24, 1, 128, 0x41,
        1, 1, 60,   0, 5, 72,   4, 0, 120,
        31, 32, 33,
        2, 80,   0, 10, 11, 12, 13,   2, ~0u, 21, 22, ~0u,
        41, 42,
        SAMPLER_WORDS};
#define WORDS_1_1(first_range_flags, second_range_flags, descriptor_flags) { \
        2, 3, 24, 1, 140, 0x41, \
        1, 1, 60,   0, 5, 72,   4, 0, 128, \
        31, 32, 33, \
        2, 80,   0, 10, 11, 12, first_range_flags, 13,   2, ~0u, 21, 22, second_range_flags, ~0u, \
        41, 42, descriptor_flags, \
        SAMPLER_WORDS}
/* clang-format on */
static const uint32_t words_1_1[] = WORDS_1_1(8, 1, 4);
static const uint32_t words_all_volatile[] = WORDS_1_1(3, 3, 2);

#define CHECK_WORDS(desc, words) CHECK(serialises_as(desc, words, sizeof(words)))

static bool serialises_as(const struct vkd3d_shader_versioned_root_signature_desc *desc, const void *words, size_t size)
{
    const struct vkd3d_shader_code expected = wrap_section("RTS0", words, size);
    struct vkd3d_shader_code code;
    bool same;

    REQUIRE(vkd3d_shader_serialize_root_signature(desc, &code, NULL) == VKD3D_OK);
    same = same_code(code, expected);
    vkd3d_shader_free_shader_code(&code);
    free_copy(expected);
    return same;
}

static int parse(
        const void *words, size_t size, struct vkd3d_shader_versioned_root_signature_desc *desc, char **messages)
{
    const struct vkd3d_shader_code container = wrap_section("RTS0", words, size);
    const int result = vkd3d_shader_parse_root_signature(&container, desc, messages);

    free_copy(container);
    return result;
}

static void test_serialise(void)
{
    static const uint32_t empty_words[] = {2, 0, 24, 0, 24, 0};
    static const struct vkd3d_shader_versioned_root_signature_desc empty = {.version = V1_1};
    struct vkd3d_shader_versioned_root_signature_desc parsed;

    CHECK_WORDS(&desc_1_0, words_1_0);
    CHECK_WORDS(&desc_1_1, words_1_1);
    CHECK_WORDS(&empty, empty_words);
    REQUIRE(parse(empty_words, sizeof(empty_words), &parsed, NULL) == VKD3D_OK);
    CHECK(!parsed.u.v_1_1.parameters && !parsed.u.v_1_1.static_samplers);
    vkd3d_shader_free_root_signature(&parsed);
}

/* test_serialise() ties each description to its words, so the words can stand for it here. */
static void test_parse_and_convert(void)
{
    struct vkd3d_shader_versioned_root_signature_desc desc;

    REQUIRE(parse(words_1_0, sizeof(words_1_0), &desc, NULL) == VKD3D_OK);
    CHECK_WORDS(&desc, words_1_0);
    vkd3d_shader_free_root_signature(&desc);
    REQUIRE(parse(words_1_1, sizeof(words_1_1), &desc, NULL) == VKD3D_OK);
    CHECK_WORDS(&desc, words_1_1);
    vkd3d_shader_free_root_signature(&desc);

    REQUIRE(vkd3d_shader_convert_root_signature(&desc, V1_0, &desc_1_1) == VKD3D_OK);
    CHECK_WORDS(&desc, words_1_0);
    vkd3d_shader_free_root_signature(&desc);
    REQUIRE(vkd3d_shader_convert_root_signature(&desc, V1_1, &desc_1_0) == VKD3D_OK);
    CHECK_WORDS(&desc, words_all_volatile);
    CHECK(desc.u.v_1_1.static_samplers != &sampler);
    vkd3d_shader_free_root_signature(&desc);

    CHECK_EQ(vkd3d_shader_convert_root_signature(&desc, V1_0, &desc_1_0), VKD3D_ERROR_INVALID_ARGUMENT);
    CHECK_EQ(vkd3d_shader_convert_root_signature(&desc, 3, &desc_1_0), VKD3D_ERROR_INVALID_ARGUMENT);
}

static void check_not_serialised(uint32_t version, uint32_t parameter_type, uint32_t second_range, const char *text)
{
    const struct vkd3d_shader_descriptor_range ranges[] = {{.range_type = 0}, {.range_type = second_range}};
    const struct vkd3d_shader_root_parameter parameter = {parameter_type, {.descriptor_table = {2, ranges}}, 0};
    const struct vkd3d_shader_versioned_root_signature_desc desc = {version, {.v_1_0 = {1, &parameter, 0, NULL, 0}}};
    struct vkd3d_shader_code code;
    char *messages;

    CHECK_REFUSED(vkd3d_shader_serialize_root_signature(&desc, &code, &messages), VKD3D_ERROR_INVALID_ARGUMENT,
            messages, text);
}

static void test_bad_descriptions(void)
{
    check_not_serialised(3, TABLE, 0, "E3001");
    check_not_serialised(V1_0, 5, 0, "E3002");
    check_not_serialised(V1_0, TABLE, 4, "E3003");
    check_not_serialised(V1_0, TABLE, VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, "E3004");
}

static void test_bad_words(void)
{
    static const struct
    {
        unsigned int index;
        uint32_t value;
        const char *message;
    } cases[] = {
            {0, 3, "version 0x3"},
            {1, 0x55555556, "1431655766 parameters"},
            {3, 2, "2 static samplers"},
            {6, 5, "type 0x5"},
            {8, 0xfffffff8, "offset 4294967288"},
            {18, 0x80000000, "2147483648 descriptor ranges"},
    };
    const struct vkd3d_shader_code other = wrap_section("TEST", "", 0);
    struct vkd3d_shader_versioned_root_signature_desc desc;
    uint32_t words[COUNT(words_1_1)];
    char *messages;

    for (unsigned int i = 0; i < COUNT(cases); ++i)
    {
        memcpy(words, words_1_1, sizeof(words));
        words[cases[i].index] = cases[i].value;
        CHECK_REFUSED(parse(words, sizeof(words), &desc, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages,
                cases[i].message);
    }
    for (size_t size = 0; size < sizeof(words_1_1); ++size)
        CHECK_REFUSED(parse(words_1_1, size, &desc, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "cannot hold");

    CHECK_REFUSED(vkd3d_shader_parse_root_signature(&other, &desc, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages,
            "no root signature");
    free_copy(other);
}

/* A hundred tables that all point at the same hundred ranges. */
static void test_shared_ranges(void)
{
    uint32_t words[6 + 300 + 2 + 500] = {1, 100, 24};
    struct vkd3d_shader_versioned_root_signature_desc desc;
    char *messages;

    for (unsigned int i = 0; i < 100; ++i)
        words[6 + i * 3 + 2] = 306 * 4;
    words[306] = 100;
    words[307] = 308 * 4;
    CHECK_REFUSED(parse(words, sizeof(words), &desc, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "more ranges");
}

int main(void)
{
    test_serialise();
    test_parse_and_convert();
    test_bad_descriptions();
    test_bad_words();
    test_shared_ranges();
    return check_finish();
}
