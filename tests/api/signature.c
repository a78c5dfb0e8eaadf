/* Input signatures, finding an element, and varying maps. */
#include "support.h"

static int parse(const char *tag, const void *data, size_t size, struct vkd3d_shader_signature *out, char **messages)
{
    const struct vkd3d_shader_code container = wrap_section(tag, data, size);
    const int result = vkd3d_shader_parse_input_signature(&container, out, messages);

    free_copy(container);
    return result;
}

static void check_elements(const struct vkd3d_shader_signature *signature, const char *expected)
{
    char text[1024];

    CHECK_STR(describe_signature(signature, text), expected);
}

/* clang-format off */
static const uint32_t plain[] = {
        2, 8,
        56, 3, 0, 3, 1, 0x0407,
        60, 0, 6, 1, 2, 0x0101,
        0x00005655, 0x00004449};

static const uint32_t with_precision[] = {
        4, 8,
        0, 136, 0, 0, 3, 0, 0x0303, 1,
        0, 136, 1, 0, 5, 1, 0x0001, 4,
        0, 136, 2, 0, 6, 2, 0x0001, 0,
        2, 136, 3, 0, 4, 3, 0x0001, 0,
        0x00000041};
/* clang-format on */

static void test_parse(void)
{
    struct vkd3d_shader_signature signature;

    REQUIRE(parse("ISGN", plain, sizeof(plain), &signature, NULL) == VKD3D_OK);
    check_elements(&signature, "UV3 float r1 7/4; ID0 uint r2 1/1 sv6; ");
    CHECK(vkd3d_shader_find_signature_element(&signature, "uV", 3, 0) == &signature.elements[0]);
    CHECK(vkd3d_shader_find_signature_element(&signature, "ID", 0, 0) == &signature.elements[1]);
    CHECK(!vkd3d_shader_find_signature_element(&signature, "UV", 0, 0));
    CHECK(!vkd3d_shader_find_signature_element(&signature, "UV", 3, 1));
    CHECK(!vkd3d_shader_find_signature_element(&signature, "U", 3, 0));
    CHECK(!vkd3d_shader_find_signature_element(&signature, "UVW", 3, 0));
    vkd3d_shader_free_shader_signature(&signature);

    REQUIRE(parse("ISG1", with_precision, sizeof(with_precision), &signature, NULL) == VKD3D_OK);
    check_elements(&signature,
            "A0 float r0 3/3 precision1; A1 int r1 1/0 precision4; A2 float16 r2 1/0; A3 uint16 r3 1/0 stream2; ");
    vkd3d_shader_free_shader_signature(&signature);

    REQUIRE(parse("OSGN", plain, sizeof(plain), &signature, NULL) == VKD3D_OK);
    CHECK_EQ(signature.element_count, 0);
    vkd3d_shader_free_shader_signature(&signature);
}

static void test_damage(void)
{
    struct vkd3d_shader_signature signature;
    uint32_t words[COUNT(plain)];
    char *messages;

    for (size_t size = 0; size < sizeof(plain) - 1; ++size)
        CHECK_REFUSED(
                parse("ISGN", plain, size, &signature, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "signature");

    memcpy(words, plain, sizeof(words));
    words[0] = 0x20000000;
    CHECK_REFUSED(parse("ISGN", words, sizeof(words), &signature, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages,
            "536870912 elements");
}

static void test_varying_map(void)
{
    struct vkd3d_shader_signature_element outputs[] = {
            {.semantic_name = "SV_Position", .sysval_semantic = VKD3D_SHADER_SV_POSITION, .mask = 0xf},
            {.semantic_name = "TEXCOORD", .semantic_index = 0, .register_index = 1, .mask = 0xf},
            {.semantic_name = "TEXCOORD", .semantic_index = 1, .register_index = 2, .mask = 0xf},
    };
    struct vkd3d_shader_signature_element inputs[] = {
            {.semantic_name = "SV_Position", .sysval_semantic = VKD3D_SHADER_SV_POSITION, .mask = 0xf},
            {.semantic_name = "texcoord", .semantic_index = 1, .register_index = 5, .mask = 0x6, .used_mask = 0x2},
            {.semantic_name = "ABSENT", .register_index = 6, .mask = 0x1},
    };
    const struct vkd3d_shader_signature output = {outputs, COUNT(outputs)}, input = {inputs, COUNT(inputs)};
    const struct vkd3d_shader_varying_map expected[] = {{2, 5, 0x6}, {COUNT(outputs), 6, 0x1}};
    struct vkd3d_shader_varying_map map[COUNT(inputs)];
    unsigned int count = 99;

    vkd3d_shader_build_varying_map(&output, &input, &count, map);
    CHECK_EQ(count, COUNT(expected));
    CHECK(!memcmp(map, expected, sizeof(expected)));
}

int main(void)
{
    test_parse();
    test_damage();
    test_varying_map();
    return check_finish();
}
