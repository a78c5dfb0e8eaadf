/* The section is made of words, and its offsets count bytes from its start:
 *
 *   header      version, parameter count and offset, static sampler count and offset, flags
 *   parameter   type, visibility, offset of a table, constants or a descriptor
 *   table       range count and offset
 *   range       type, count, register, space, flags (from 1.1), offset in the table
 *   constants   register, space, count
 *   descriptor  register, space, flags (from 1.1)
 *   sampler     as struct vkd3d_shader_static_sampler_desc, then flags (from 1.2) */
#include "dxbc/root_signature.h"
#include "vkd3d-common/vector.h"

#define HEADER_WORDS 6
#define PARAMETER_WORDS 3
#define SAMPLER_WORDS 13

_Static_assert(sizeof(struct vkd3d_shader_static_sampler_desc) / 4 == SAMPLER_WORDS, "samplers are copied whole");

void root_signature_check_version(struct shader_context *context, uint32_t version, uint32_t newest)
{
    if (version < VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 || version > newest)
        fail_root_signature(context, ROOT_SIGNATURE_ERROR_BAD_VERSION,
                "Root signature version %#x is not from 1.0 (0x1) to 1.%u (%#x).", version, newest - 1, newest);
}

void root_signature_check_parameter_type(struct shader_context *context, uint32_t index, uint32_t type)
{
    if (type > VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV)
        fail_root_signature(context, ROOT_SIGNATURE_ERROR_BAD_PARAMETER_TYPE,
                "Root parameter %u has the unknown type %#x.", index, type);
}

struct reader
{
    struct shader_context *context;
    const struct vkd3d_shader_code *section;
    bool has_flags;
    /* Tables could all point at the same ranges, and so take far more memory than the section has bytes. */
    size_t ranges_left;
};

static const uint8_t *locate(
        const struct reader *reader, const char *what, uint32_t offset, uint32_t count, uint32_t words_each)
{
    if (offset + (uint64_t)count * words_each * 4 > reader->section->size)
        fail_root_signature(reader->context, ROOT_SIGNATURE_ERROR_BAD_OFFSET,
                "A root signature of %zu bytes cannot hold %u %s at offset %u.", reader->section->size, count, what,
                offset);
    return (const uint8_t *)reader->section->code + offset;
}

static uint32_t next_word(const uint8_t **cursor)
{
    *cursor += 4;
    return read_u32(*cursor - 4);
}

static struct vkd3d_shader_root_descriptor_table1 read_table(struct reader *reader, uint32_t offset)
{
    const uint8_t *table = locate(reader, "descriptor table", offset, 1, 2);
    const uint32_t count = read_u32(table);
    const uint8_t *cursor = locate(reader, "descriptor ranges", read_u32(table + 4), count, 5 + reader->has_flags);
    struct vkd3d_shader_descriptor_range1 *ranges;

    if (count > reader->ranges_left)
        fail_root_signature(reader->context, ROOT_SIGNATURE_ERROR_BAD_OFFSET,
                "The descriptor tables have more ranges than a root signature of %zu bytes can hold.",
                reader->section->size);
    reader->ranges_left -= count;

    ranges = ARENA_NEW_UNCLEARED(&reader->context->arena, struct vkd3d_shader_descriptor_range1, count);
    for (uint32_t i = 0; i < count; ++i)
    {
        ranges[i].range_type = next_word(&cursor);
        ranges[i].descriptor_count = next_word(&cursor);
        ranges[i].base_shader_register = next_word(&cursor);
        ranges[i].register_space = next_word(&cursor);
        ranges[i].flags = reader->has_flags ? next_word(&cursor) : 0;
        ranges[i].descriptor_table_offset = next_word(&cursor);
    }
    return (struct vkd3d_shader_root_descriptor_table1){count, ranges};
}

static void read_parameter(
        struct reader *reader, uint32_t index, const uint8_t *stored, struct vkd3d_shader_root_parameter1 *parameter)
{
    const uint32_t type = read_u32(stored), offset = read_u32(stored + 8);
    const uint32_t descriptor_words = 2 + reader->has_flags;

    root_signature_check_parameter_type(reader->context, index, type);
    parameter->parameter_type = type;
    parameter->shader_visibility = read_u32(stored + 4);

    if (type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
        parameter->u.descriptor_table = read_table(reader, offset);
    else if (type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
        memcpy(&parameter->u.constants, locate(reader, "set of constants", offset, 1, 3), 12);
    else
        memcpy(&parameter->u.descriptor, locate(reader, "descriptor", offset, 1, descriptor_words),
                (size_t)descriptor_words * 4);
}

static void read_samplers(const struct reader *reader, uint32_t offset, struct root_signature *signature)
{
    const bool has_flags = signature->version >= ROOT_SIGNATURE_VERSION_1_2;
    const uint32_t count = signature->desc.static_sampler_count;
    const uint8_t *cursor = locate(reader, "static samplers", offset, count, SAMPLER_WORDS + has_flags);
    struct arena *arena = &reader->context->arena;
    struct vkd3d_shader_static_sampler_desc *samplers = arena_alloc(arena, count, sizeof(*samplers));
    uint32_t *flags = ARENA_NEW_UNCLEARED(arena, uint32_t, count);

    for (uint32_t i = 0; i < count; ++i)
    {
        memcpy(&samplers[i], cursor, sizeof(*samplers));
        cursor += sizeof(*samplers);
        flags[i] = has_flags ? next_word(&cursor) : 0;
    }
    signature->desc.static_samplers = samplers;
    signature->sampler_flags = flags;
}

struct root_signature root_signature_read(
        struct shader_context *context, const struct vkd3d_shader_code *section, uint32_t newest)
{
    struct reader reader = {context, section, false, section->size / sizeof(struct vkd3d_shader_descriptor_range)};
    const uint8_t *cursor = locate(&reader, "header", 0, 1, HEADER_WORDS);
    const uint32_t version = next_word(&cursor);
    const uint32_t parameter_count = next_word(&cursor), parameters_offset = next_word(&cursor);
    const uint32_t sampler_count = next_word(&cursor), samplers_offset = next_word(&cursor);
    struct root_signature signature = {.version = version,
            .desc = {.parameter_count = parameter_count,
                    .static_sampler_count = sampler_count,
                    .flags = next_word(&cursor)}};

    root_signature_check_version(context, version, newest);
    reader.has_flags = version >= VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1;

    if (parameter_count)
    {
        const uint8_t *stored = locate(&reader, "parameters", parameters_offset, parameter_count, PARAMETER_WORDS);
        struct vkd3d_shader_root_parameter1 *parameters =
                ARENA_NEW(&context->arena, struct vkd3d_shader_root_parameter1, parameter_count);

        for (uint32_t i = 0; i < parameter_count; ++i)
            read_parameter(&reader, i, stored + (size_t)i * PARAMETER_WORDS * 4, &parameters[i]);
        signature.desc.parameters = parameters;
    }
    if (sampler_count)
        read_samplers(&reader, samplers_offset, &signature);
    return signature;
}

struct writer
{
    struct shader_context *context;
    bool has_flags;
    VECTOR(uint32_t) words;
};

static void put(struct writer *writer, const void *words, size_t count)
{
    VECTOR_RESERVE(&writer->context->arena, &writer->words, writer->words.count + count);
    if (count)
        memcpy(&writer->words.items[writer->words.count], words, count * 4);
    writer->words.count += (uint32_t)count;
}

static uint32_t current_offset(const struct writer *writer)
{
    return writer->words.count * 4;
}

/* Samplers live in a heap of their own, so no table can have both kinds. */
static void check_range_types(
        struct shader_context *context, uint32_t index, const struct vkd3d_shader_root_descriptor_table1 *table)
{
    uint32_t sampler_ranges = 0;

    for (uint32_t i = 0; i < table->descriptor_range_count; ++i)
    {
        const uint32_t type = table->descriptor_ranges[i].range_type;

        if (type > VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
            fail_root_signature(context, ROOT_SIGNATURE_ERROR_BAD_RANGE_TYPE,
                    "Range %u of root parameter %u has the unknown type %#x.", i, index, type);
        sampler_ranges += type == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER;
    }
    if (sampler_ranges && sampler_ranges != table->descriptor_range_count)
        fail_root_signature(context, ROOT_SIGNATURE_ERROR_MIXED_TABLE,
                "The table of root parameter %u mixes samplers with other descriptors.", index);
}

static void write_table(struct writer *writer, uint32_t index, const struct vkd3d_shader_root_descriptor_table1 *table)
{
    check_range_types(writer->context, index, table);
    put(writer, WORDS(table->descriptor_range_count, current_offset(writer) + 8));
    for (uint32_t i = 0; i < table->descriptor_range_count; ++i)
    {
        const struct vkd3d_shader_descriptor_range1 *range = &table->descriptor_ranges[i];

        put(writer,
                WORDS(range->range_type, range->descriptor_count, range->base_shader_register, range->register_space));
        if (writer->has_flags)
            put(writer, WORDS(range->flags));
        put(writer, WORDS(range->descriptor_table_offset));
    }
}

struct vkd3d_shader_code root_signature_write(struct shader_context *context, const struct root_signature *signature)
{
    const struct vkd3d_shader_root_signature_desc1 *desc = &signature->desc;
    const uint32_t version = signature->version;
    struct writer writer = {.context = context, .has_flags = version >= VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1};
    const uint32_t samplers_offset_word = 4;

    put(&writer, WORDS(version, desc->parameter_count, HEADER_WORDS * 4, desc->static_sampler_count, 0, desc->flags));
    for (uint32_t i = 0; i < desc->parameter_count; ++i)
        put(&writer, WORDS(desc->parameters[i].parameter_type, desc->parameters[i].shader_visibility, 0));

    for (uint32_t i = 0; i < desc->parameter_count; ++i)
    {
        const struct vkd3d_shader_root_parameter1 *parameter = &desc->parameters[i];

        writer.words.items[HEADER_WORDS + i * PARAMETER_WORDS + 2] = current_offset(&writer);
        if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
            write_table(&writer, i, &parameter->u.descriptor_table);
        else if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
            put(&writer, &parameter->u.constants, 3);
        else
            put(&writer, &parameter->u.descriptor, 2 + writer.has_flags);
    }

    writer.words.items[samplers_offset_word] = current_offset(&writer);
    for (uint32_t i = 0; i < desc->static_sampler_count; ++i)
    {
        put(&writer, &desc->static_samplers[i], SAMPLER_WORDS);
        if (version >= ROOT_SIGNATURE_VERSION_1_2)
            put(&writer, &signature->sampler_flags[i], 1);
    }
    return (struct vkd3d_shader_code){writer.words.items, (size_t)writer.words.count * 4};
}
