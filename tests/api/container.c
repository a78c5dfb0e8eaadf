/* Parsing and serialising containers. */
#include "support.h"

static const struct vkd3d_shader_dxbc_section_desc two_sections[] = {
        {0x54535246, {"abcde", 5}},
        {0x444e4353, {"xy", 2}},
};

static struct vkd3d_shader_code two_section_container(void)
{
    struct vkd3d_shader_code container, copy;

    REQUIRE(vkd3d_shader_serialize_dxbc(COUNT(two_sections), two_sections, &container, NULL) == VKD3D_OK);
    copy = copy_of(container.code, container.size);
    vkd3d_shader_free_shader_code(&container);
    return copy;
}

/* The digests are vkd3d 1.17's. The sizes leave 24, 28, 55, 56, 63, 0, 1 and 32 bytes for the last block. */
static void test_checksums(void)
{
    static const struct
    {
        size_t size;
        uint32_t checksum[4];
    } cases[] = {
            {0, {0x38f21f24, 0xeeb6071a, 0xe6974c5d, 0xc470fe8f}},
            {4, {0xba91e2fd, 0xf33b75be, 0x0900aed6, 0xeee8ab37}},
            {31, {0xa2bda1d5, 0x701e4c6c, 0xf4502f6c, 0x9f1286a4}},
            {32, {0x69ae8771, 0xc13a57f0, 0xf85fd849, 0xab466357}},
            {39, {0x74226a04, 0xa9064bb4, 0x7eade33c, 0xb975f863}},
            {40, {0x42966bf8, 0xedda44fe, 0x3bcf7a6e, 0xa6b6dc60}},
            {41, {0xa06d5491, 0x864f94e0, 0x450b4003, 0x5ceefed0}},
            {200, {0xe72162e8, 0x3e7408d8, 0x33798e8d, 0x7a71c3fa}},
    };
    uint8_t data[200];

    for (unsigned int i = 0; i < sizeof(data); ++i)
        data[i] = (uint8_t)(i * 7 + 1);
    for (unsigned int i = 0; i < COUNT(cases); ++i)
    {
        const struct vkd3d_shader_code container = wrap_section("TEST", data, cases[i].size);
        struct vkd3d_shader_dxbc_desc desc;

        REQUIRE(vkd3d_shader_parse_dxbc(&container, 0, &desc, NULL) == VKD3D_OK);
        CHECK_MSG(!memcmp(desc.checksum, cases[i].checksum, 16), "wrong checksum for %zu bytes", cases[i].size);
        vkd3d_shader_free_dxbc(&desc);
        free_copy(container);
    }
}

static void test_layout(void)
{
    static const char after_checksum[] = "\1\0\0\0\102\0\0\0\2\0\0\0\50\0\0\0\70\0\0\0"
                                         "FRST\5\0\0\0abcde\253\253\253"
                                         "SCND\2\0\0\0xy";
    const struct vkd3d_shader_code container = two_section_container();
    const char *bytes = container.code;
    struct vkd3d_shader_dxbc_desc desc;
    char *messages = (char *)bytes;

    REQUIRE(container.size == 66);
    CHECK(!memcmp(bytes, "DXBC", 4));
    CHECK(!memcmp(bytes + 20, after_checksum, 46));

    REQUIRE(vkd3d_shader_parse_dxbc(&container, 0, &desc, &messages) == VKD3D_OK);
    CHECK(!messages);
    CHECK_EQ(desc.tag, TAG("DXBC"));
    CHECK_EQ(desc.version, 1);
    CHECK_EQ(desc.size, 66);
    REQUIRE(desc.section_count == 2);
    CHECK_EQ(desc.sections[1].tag, TAG("SCND"));
    CHECK_EQ(desc.sections[0].data.size, 5);
    CHECK(desc.sections[0].data.code == bytes + 48);
    CHECK(desc.sections[1].data.code == bytes + 64);
    vkd3d_shader_free_dxbc(&desc);
    free_copy(container);
}

static void test_no_sections(void)
{
    struct vkd3d_shader_code container;
    struct vkd3d_shader_dxbc_desc desc;

    REQUIRE(vkd3d_shader_serialize_dxbc(0, NULL, &container, NULL) == VKD3D_OK);
    CHECK_EQ(container.size, 32);
    CHECK_EQ(vkd3d_shader_parse_dxbc(&container, 0, &desc, NULL), VKD3D_OK);
    CHECK_EQ(desc.section_count, 0);
    vkd3d_shader_free_dxbc(&desc);
    vkd3d_shader_free_shader_code(&container);
}

static int parse(struct vkd3d_shader_code container, uint32_t flags, char **messages)
{
    struct vkd3d_shader_dxbc_desc desc;
    const int result = vkd3d_shader_parse_dxbc(&container, flags, &desc, messages);

    if (result == VKD3D_OK)
        vkd3d_shader_free_dxbc(&desc);
    return result;
}

static void test_signing(void)
{
    const struct vkd3d_shader_code container = two_section_container();
    char *bytes = (char *)container.code, *messages;

    CHECK_EQ(parse((struct vkd3d_shader_code){bytes, container.size + 1}, 0, NULL), VKD3D_OK);
    bytes[container.size - 1] ^= 1;
    CHECK_REFUSED(parse(container, 0, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "E0003");
    CHECK_EQ(parse(container, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, NULL), VKD3D_OK);
    memset(bytes + 4, 0, 15);
    CHECK_REFUSED(parse(container, 0, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "checksum");
    /* No hash, then the bypass and preview hashes of hlsl-specs INF-0004. */
    for (int filler = 0; filler < 3; ++filler)
    {
        memset(bytes + 4, filler, 16);
        CHECK_EQ(parse(container, 0, NULL), VKD3D_OK);
        bytes[11] = (char)((filler + 1) % 3);
        CHECK_REFUSED(parse(container, 0, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "checksum");
    }
    memset(bytes + 4, 3, 16);
    CHECK_REFUSED(parse(container, 0, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "checksum");
    free_copy(container);
}

static void test_damage(void)
{
    static const struct
    {
        size_t offset;
        uint32_t value;
        const char *message;
    } cases[] = {
            {0, 0x07230203, "0x07230203"},
            {20, 2, "version 0x2"},
            {24, 67, "67 bytes"},
            {24, 31, "31 bytes"},
            {28, 0x40000000, "1073741824 sections"},
            {36, 59, "offset 59"},
            {36, 0xfffffffc, "offset 4294967292"},
            {60, 3, "Section 1 has 3 bytes"},
            {44, 0xffffffff, "Section 0 has 4294967295 bytes"},
    };
    const struct vkd3d_shader_code whole = two_section_container();
    char *messages;

    for (unsigned int i = 0; i < COUNT(cases); ++i)
    {
        const struct vkd3d_shader_code damaged = copy_of(whole.code, whole.size);

        memcpy((char *)damaged.code + cases[i].offset, &cases[i].value, 4);
        CHECK_REFUSED(parse(damaged, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &messages), VKD3D_ERROR_INVALID_ARGUMENT,
                messages, cases[i].message);
        free_copy(damaged);
    }
    for (size_t size = 0; size < whole.size; ++size)
    {
        const struct vkd3d_shader_code start = copy_of(whole.code, size);

        CHECK_REFUSED(parse(start, 0, &messages), VKD3D_ERROR_INVALID_ARGUMENT, messages, "E0001");
        free_copy(start);
    }
    free_copy(whole);
}

static void test_too_large(void)
{
    const struct vkd3d_shader_dxbc_section_desc sections[] = {{1, {"", 0x80000000}}, {2, {"", 0x80000000}}};
    struct vkd3d_shader_code container;
    char *messages;

    CHECK_REFUSED(vkd3d_shader_serialize_dxbc(COUNT(sections), sections, &container, &messages),
            VKD3D_ERROR_INVALID_ARGUMENT, messages, "4 GiB");
}

int main(void)
{
    test_checksums();
    test_layout();
    test_no_sections();
    test_signing();
    test_damage();
    test_too_large();
    return check_finish();
}
