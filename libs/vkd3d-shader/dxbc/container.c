#include "dxbc/container.h"
#include "dxbc/checksum.h"

/* An offset for each section follows. */
struct container_header
{
    uint32_t tag;
    uint32_t checksum[4];
    /* The checksum covers everything from here on. */
    uint32_t version;
    uint32_t size;
    uint32_t section_count;
};

struct section_header
{
    uint32_t tag;
    uint32_t size;
};

/* Callers of vkd3d expect this result for a damaged container. */
#define fail_container(context, ...) context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

static void compute_checksum(const uint8_t *container, size_t size, uint32_t checksum[4])
{
    const size_t skipped = offsetof(struct container_header, version);

    dxbc_checksum(container + skipped, size - skipped, checksum);
}

/* Sixteen bytes of 0 mark an unsigned container, of 1 the bypass hash, and of 2 a preview shader model. */
static bool is_placeholder(const uint32_t checksum[4])
{
    for (uint32_t i = 1; i < 4; ++i)
    {
        if (checksum[i] != checksum[0])
            return false;
    }
    return !checksum[0] || checksum[0] == 0x01010101 || checksum[0] == 0x02020202;
}

static void verify_checksum(struct shader_context *context, const uint8_t *bytes, const struct container_header *header)
{
    const uint32_t *stated = header->checksum;
    uint32_t actual[4];

    if (is_placeholder(stated))
        return;
    compute_checksum(bytes, header->size, actual);
    if (memcmp(stated, actual, sizeof(actual)) != 0)
        fail_container(context, DXBC_ERROR_BAD_CHECKSUM,
                "The container is damaged: its checksum is %08x %08x %08x %08x, but its contents give "
                "%08x %08x %08x %08x.",
                stated[0], stated[1], stated[2], stated[3], actual[0], actual[1], actual[2], actual[3]);
}

static struct container_header read_header(struct shader_context *context, const struct vkd3d_shader_code *source)
{
    struct container_header header;

    if (!source->code || source->size < sizeof(header))
        fail_container(context, DXBC_ERROR_BAD_SIZE, "The source has %zu bytes, too few for a DXBC container.",
                source->code ? source->size : 0);
    memcpy(&header, source->code, sizeof(header));

    if (header.tag != DXBC_TAG_DXBC)
        fail_container(context, DXBC_ERROR_BAD_MAGIC, "The source is not a DXBC container: it starts with %#010x.",
                header.tag);
    /* Bytes after the container are the caller's padding. */
    if (header.size < sizeof(header) || header.size > source->size)
        fail_container(context, DXBC_ERROR_BAD_SIZE, "The container states a size of %u bytes, but the source has %zu.",
                header.size, source->size);
    return header;
}

static struct vkd3d_shader_dxbc_section_desc read_section(
        struct shader_context *context, const uint8_t *bytes, uint32_t size, uint32_t index)
{
    const uint32_t offset = read_u32(bytes + sizeof(struct container_header) + (size_t)index * 4);
    struct section_header header;

    if (offset > size - sizeof(header))
        fail_container(context, DXBC_ERROR_BAD_SECTION_OFFSET,
                "Section %u is at offset %u, outside the container's %u bytes.", index, offset, size);
    memcpy(&header, bytes + offset, sizeof(header));
    if (header.size > size - sizeof(header) - offset)
        fail_container(context, DXBC_ERROR_BAD_SECTION_SIZE,
                "Section %u has %u bytes at offset %u, outside the container's %u bytes.", index, header.size, offset,
                size);
    return (struct vkd3d_shader_dxbc_section_desc){header.tag, {bytes + offset + sizeof(header), header.size}};
}

void dxbc_parse(struct shader_context *context, const struct vkd3d_shader_code *source, uint32_t flags,
        struct dxbc_container *container)
{
    const struct container_header header = read_header(context, source);

    if (!(flags & VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM))
        verify_checksum(context, source->code, &header);
    if (header.version != DXBC_VERSION)
        fail_container(context, DXBC_ERROR_BAD_VERSION, "Container version %#x is unknown.", header.version);
    if (header.section_count > (header.size - sizeof(header)) / 4)
        fail_container(context, DXBC_ERROR_BAD_SECTION_OFFSET, "A container of %u bytes cannot hold %u sections.",
                header.size, header.section_count);

    memcpy(container->checksum, header.checksum, sizeof(header.checksum));
    container->size = header.size;
    container->section_count = header.section_count;
    container->sections =
            ARENA_NEW_UNCLEARED(&context->arena, struct vkd3d_shader_dxbc_section_desc, header.section_count);
    for (uint32_t i = 0; i < header.section_count; ++i)
        container->sections[i] = read_section(context, source->code, header.size, i);
}

const struct vkd3d_shader_code *dxbc_find_section(const struct dxbc_container *container, uint32_t tag)
{
    for (uint32_t i = 0; i < container->section_count; ++i)
    {
        if (container->sections[i].tag == tag)
            return &container->sections[i].data;
    }
    return NULL;
}

const struct vkd3d_shader_code *dxbc_find_tpf(const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *extended = dxbc_find_section(container, DXBC_TAG_SHEX);

    return extended ? extended : dxbc_find_section(container, DXBC_TAG_SHDR);
}

static uint64_t align_to_word(uint64_t offset)
{
    return (offset + 3) & ~(uint64_t)3;
}

struct vkd3d_shader_code dxbc_serialise(
        struct shader_context *context, const struct vkd3d_shader_dxbc_section_desc *sections, size_t section_count)
{
    struct container_header header = {.tag = DXBC_TAG_DXBC, .version = DXBC_VERSION};
    uint64_t size = sizeof(header) + (uint64_t)section_count * 4;
    uint32_t offset = (uint32_t)size;
    uint8_t *bytes;

    for (size_t i = 0; i < section_count; ++i)
    {
        const uint64_t section_size = sections[i].data.size;

        size = align_to_word(size) + sizeof(struct section_header) + section_size;
        if ((size | section_size) > UINT32_MAX)
            fail_container(context, DXBC_ERROR_BAD_SIZE, "Section %zu takes the container past 4 GiB.", i);
    }

    bytes = memset(arena_alloc(&context->arena, (size_t)size, 1), DXBC_PADDING, (size_t)size);
    for (size_t i = 0; i < section_count; ++i)
    {
        const struct section_header section = {sections[i].tag, (uint32_t)sections[i].data.size};

        offset = (uint32_t)align_to_word(offset);
        memcpy(bytes + sizeof(header) + i * 4, &offset, 4);
        memcpy(bytes + offset, &section, sizeof(section));
        offset += sizeof(section);
        if (section.size)
            memcpy(bytes + offset, sections[i].data.code, section.size);
        offset += section.size;
    }

    header.size = (uint32_t)size;
    header.section_count = (uint32_t)section_count;
    memcpy(bytes, &header, sizeof(header));
    compute_checksum(bytes, header.size, header.checksum);
    memcpy(bytes, &header, sizeof(header));
    return (struct vkd3d_shader_code){bytes, header.size};
}
