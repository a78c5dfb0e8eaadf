/* The section is a version, a count and the offsets of parts. A part is its type, its size and its bytes. */
#include "dxbc/runtime_data.h"

#define NO_REFERENCE UINT32_MAX
#define RECORD_WORDS 6
#define HIT_GROUP_SHADERS 3
/* Associations may share one list of exports, so the section's size does not bound their sum. */
#define MAX_NAMES (1u << 22)

enum part_type
{
    PART_STRINGS = 1,
    /* Lists of words, each of which starts with its length. */
    PART_LISTS,
    PART_BYTES = 5,
    PART_SUBOBJECTS,
    PART_COUNT,
};

struct reader
{
    struct shader_context *context;
    struct vkd3d_shader_code parts[PART_COUNT];
    const char *strings;
    uint32_t name_count;
};

static struct vkd3d_shader_code slice(
        const struct reader *r, struct vkd3d_shader_code whole, uint64_t offset, uint64_t size)
{
    if (offset > whole.size || size > whole.size - offset)
        fail_invalid(r->context, DXBC_ERROR_BAD_SECTION_SIZE, "The RDAT section refers to data beyond its end.");
    return (struct vkd3d_shader_code){size ? (const char *)whole.code + offset : NULL, (size_t)size};
}

static uint32_t word_at(const struct reader *r, struct vkd3d_shader_code whole, uint64_t index)
{
    return read_u32(slice(r, whole, index * 4, 4).code);
}

static const char *string_at(const struct reader *r, uint32_t offset)
{
    if (offset == NO_REFERENCE)
        return "";
    if (offset >= r->parts[PART_STRINGS].size)
        fail_invalid(r->context, DXBC_ERROR_BAD_NAME, "The RDAT section has no string at %" PRIu32 ".", offset);
    return r->strings + offset;
}

static void find_parts(struct reader *r, struct vkd3d_shader_code section)
{
    for (uint32_t i = 0; i < word_at(r, section, 1); ++i)
    {
        const uint64_t offset = word_at(r, section, 2 + (uint64_t)i);
        const struct vkd3d_shader_code header = slice(r, section, offset, 8);
        const uint32_t type = word_at(r, header, 0);

        if (type < PART_COUNT)
            r->parts[type] = slice(r, section, offset + header.size, word_at(r, header, 1));
    }
}

static void allocate_names(struct reader *r, struct subobject *subobject, uint64_t count)
{
    if (count > MAX_NAMES - r->name_count)
        fail_invalid(r->context, DXBC_ERROR_BAD_SECTION_SIZE, "The subobjects name more than %u exports.", MAX_NAMES);
    subobject->name_count = (uint32_t)count;
    subobject->names = ARENA_NEW(&r->context->arena, const char *, subobject->name_count);
    r->name_count += subobject->name_count;
}

static void read_association(struct reader *r, struct subobject *subobject, uint32_t target, uint32_t list)
{
    const uint64_t count = list == NO_REFERENCE ? 0 : word_at(r, r->parts[PART_LISTS], list);
    const struct vkd3d_shader_code exports =
            count ? slice(r, r->parts[PART_LISTS], (list + 1ull) * 4, count * 4) : (struct vkd3d_shader_code){0};

    allocate_names(r, subobject, count + 1);
    subobject->names[0] = string_at(r, target);
    for (uint32_t i = 0; i < count; ++i)
        subobject->names[i + 1] = string_at(r, word_at(r, exports, i));
}

static bool read_subobject(struct reader *r, struct vkd3d_shader_code record, struct subobject *subobject)
{
    const uint32_t first = word_at(r, record, 2), second = word_at(r, record, 3);

    *subobject = (struct subobject){.kind = word_at(r, record, 0), .name = string_at(r, word_at(r, record, 1))};
    switch (subobject->kind)
    {
        case SUBOBJECT_SHADER_CONFIG:
        case SUBOBJECT_PIPELINE_CONFIG_1:
            subobject->arguments[1] = second;
            FALLTHROUGH;
        case SUBOBJECT_STATE_OBJECT_CONFIG:
        case SUBOBJECT_PIPELINE_CONFIG:
            subobject->arguments[0] = first;
            return true;
        case SUBOBJECT_GLOBAL_ROOT_SIGNATURE:
        case SUBOBJECT_LOCAL_ROOT_SIGNATURE:
            subobject->root_signature = slice(r, r->parts[PART_BYTES], first, second);
            return true;
        case SUBOBJECT_ASSOCIATION:
            read_association(r, subobject, first, second);
            return true;
        case SUBOBJECT_HIT_GROUP:
            subobject->arguments[0] = first;
            allocate_names(r, subobject, HIT_GROUP_SHADERS);
            for (uint32_t i = 0; i < HIT_GROUP_SHADERS; ++i)
                subobject->names[i] = string_at(r, word_at(r, record, 3 + i));
            return true;
        default:
            return false;
    }
}

/* The table is a count, a stride and the records. */
static struct subobjects read_table(struct reader *r, struct vkd3d_shader_code table)
{
    const uint64_t count = word_at(r, table, 0), stride = word_at(r, table, 1);
    const struct vkd3d_shader_code records = slice(r, table, 8, count * stride);
    struct subobjects subobjects = {0};

    if (count && stride < RECORD_WORDS * sizeof(uint32_t))
        fail_invalid(r->context, DXBC_ERROR_BAD_SECTION_SIZE, "The RDAT section's subobjects are too short.");
    subobjects.items = ARENA_NEW(&r->context->arena, struct subobject, (size_t)count);
    for (uint32_t i = 0; i < count; ++i)
        subobjects.count +=
                read_subobject(r, slice(r, records, i * stride, stride), &subobjects.items[subobjects.count]);
    return subobjects;
}

struct subobjects runtime_data_read_subobjects(struct shader_context *context, const struct dxbc_container *container)
{
    const struct vkd3d_shader_code *section = dxbc_find_section(container, DXBC_TAG_RDAT);
    struct reader r = {.context = context};
    const struct vkd3d_shader_code *strings = &r.parts[PART_STRINGS];

    if (section)
        find_parts(&r, *section);
    if (!r.parts[PART_SUBOBJECTS].size)
        return (struct subobjects){0};
    r.strings = strings->size ? arena_strndup(&context->arena, strings->code, strings->size) : "";
    return read_table(&r, r.parts[PART_SUBOBJECTS]);
}
