#include "records.h"

#define MAX_DEPTH 8
#define MAX_BLOCK_ID 32
#define BITCODE_MAGIC 0xdec04342u
#define BLOCK_INFO 0
#define BLOCK_INFO_SET_BLOCK 1

enum
{
    END_BLOCK,
    ENTER_BLOCK,
    DEFINE_ABBREVIATION,
    UNABBREVIATED,
    FIRST_ABBREVIATION
};
enum
{
    LITERAL,
    FIXED,
    VARIABLE,
    ARRAY,
    CHAR6
};

struct field
{
    uint32_t encoding;
    uint64_t value;
};

typedef VECTOR(struct field) abbreviation;
typedef VECTOR(abbreviation) abbreviation_list;

struct reader
{
    struct arena *arena;
    struct record_list *list;
    const uint8_t *bytes;
    size_t position, size_in_bits;
    bool failed;
    abbreviation_list inherited[MAX_BLOCK_ID];
};

static uint64_t read_fixed(struct reader *reader, uint64_t width)
{
    uint64_t value = 0;

    reader->failed |= width > 32 || reader->position + width > reader->size_in_bits;
    for (uint32_t i = 0; i < width && !reader->failed; ++i, ++reader->position)
        value |= (uint64_t)(reader->bytes[reader->position / 8] >> reader->position % 8 & 1) << i;
    return value;
}

static uint64_t read_variable(struct reader *reader, uint64_t width)
{
    uint64_t value = 0;

    for (uint64_t shift = 0; shift < 64 && width > 1 && !reader->failed; shift += width - 1)
    {
        value |= read_fixed(reader, width - 1) << shift;
        if (!read_fixed(reader, 1))
            return value;
    }
    reader->failed = true;
    return 0;
}

static void push_operand(struct reader *reader, uint64_t value)
{
    reader->failed |= reader->list->operands.count > reader->size_in_bits;
    *VECTOR_PUSH(reader->arena, &reader->list->operands) = value;
}

static void read_field(struct reader *reader, struct field field)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    if (field.encoding == FIXED)
        field.value = read_fixed(reader, field.value);
    else if (field.encoding == VARIABLE)
        field.value = read_variable(reader, field.value);
    else if (field.encoding == CHAR6)
        field.value = (uint8_t)char6[read_fixed(reader, 6)];
    else
        reader->failed |= field.encoding != LITERAL;
    push_operand(reader, field.value);
}

static abbreviation read_abbreviation(struct reader *reader)
{
    abbreviation fields = {0};

    for (uint64_t count = read_variable(reader, 5); count && !reader->failed; --count)
    {
        struct field field = {read_fixed(reader, 1) ? LITERAL : (uint32_t)read_fixed(reader, 3), 0};

        if (field.encoding <= VARIABLE)
            field.value = read_variable(reader, field.encoding == LITERAL ? 8 : 5);
        *VECTOR_PUSH(reader->arena, &fields) = field;
    }
    reader->failed |= !fields.count || fields.items[0].encoding == ARRAY;
    return fields;
}

/* Pushes the code, and then the operands. */
static void read_record(struct reader *reader, const abbreviation *fields)
{
    for (uint32_t i = 0; i < fields->count; ++i)
    {
        const bool is_array = fields->items[i].encoding == ARRAY && i + 1 < fields->count;

        i += is_array;
        for (uint64_t count = is_array ? read_variable(reader, 6) : 1; count && !reader->failed; --count)
            read_field(reader, fields->items[i]);
    }
}

static void add_item(struct reader *reader, struct bitstream_item item)
{
    if (item.block != BLOCK_INFO)
        *VECTOR_PUSH(reader->arena, &reader->list->items) = item;
}

static void read_block(struct reader *reader, uint32_t depth)
{
    static struct field plain_fields[] = {{VARIABLE, 6}, {ARRAY, 0}, {VARIABLE, 6}};
    const uint32_t block = (uint32_t)read_variable(reader, 8);
    const uint64_t width = read_variable(reader, 4);
    const abbreviation plain = {plain_fields, ARRAY_SIZE(plain_fields), 0};
    abbreviation_list own = {0}, *defined = &own;

    reader->position = (reader->position + 63) & ~(size_t)31;
    reader->failed |= block >= MAX_BLOCK_ID || depth == MAX_DEPTH;
    for (uint32_t i = 0; !reader->failed && i < reader->inherited[block].count; ++i)
        *VECTOR_PUSH(reader->arena, &own) = reader->inherited[block].items[i];
    add_item(reader, (struct bitstream_item){.kind = ITEM_ENTER_BLOCK, .block = block});

    for (uint64_t id; (id = read_fixed(reader, width)) != END_BLOCK && !reader->failed;)
    {
        const uint32_t start = reader->list->operands.count;

        if (id == ENTER_BLOCK)
            read_block(reader, depth + 1);
        else if (id == DEFINE_ABBREVIATION)
            *VECTOR_PUSH(reader->arena, defined) = read_abbreviation(reader);
        else if (id < FIRST_ABBREVIATION + own.count)
            read_record(reader, id == UNABBREVIATED ? &plain : &own.items[id - FIRST_ABBREVIATION]);
        else
            reader->failed = true;
        if (id < UNABBREVIATED || reader->failed)
            continue;

        const uint64_t *words = &reader->list->operands.items[start];
        const uint32_t count = reader->list->operands.count - start - 1;

        if (block == BLOCK_INFO && words[0] == BLOCK_INFO_SET_BLOCK && count)
            defined = &reader->inherited[words[1] % MAX_BLOCK_ID];
        add_item(reader, (struct bitstream_item){ITEM_RECORD, block, (uint32_t)words[0], start + 1, count});
    }
    reader->position = (reader->position + 31) & ~(size_t)31;
    add_item(reader, (struct bitstream_item){.kind = ITEM_END_BLOCK, .block = block});
}

bool records_read(struct arena *arena, struct vkd3d_shader_code bitcode, struct record_list *list)
{
    struct reader reader = {.arena = arena, .list = list, .bytes = bitcode.code, .size_in_bits = bitcode.size * 8};

    *list = (struct record_list){0};
    if (read_fixed(&reader, 32) != BITCODE_MAGIC || read_fixed(&reader, 2) != ENTER_BLOCK)
        return false;
    read_block(&reader, 0);
    return !reader.failed && list->items.count > 2;
}

struct writer
{
    struct arena *arena;
    VECTOR(uint32_t) words;
    uint64_t pending;
    uint32_t pending_bits;
};

static void write_fixed(struct writer *writer, uint32_t value, uint32_t width)
{
    writer->pending |= (uint64_t)value << writer->pending_bits;
    if ((writer->pending_bits += width) < 32)
        return;
    *VECTOR_PUSH(writer->arena, &writer->words) = (uint32_t)writer->pending;
    writer->pending >>= 32;
    writer->pending_bits -= 32;
}

static void write_variable(struct writer *writer, uint64_t value, uint32_t width)
{
    const uint32_t more = 1u << (width - 1);

    for (; value >= more; value >>= width - 1)
        write_fixed(writer, (value & (more - 1)) | more, width);
    write_fixed(writer, (uint32_t)value, width);
}

struct vkd3d_shader_code records_write(struct arena *arena, const struct record_list *list)
{
    const uint32_t id_width = 2;
    struct writer writer = {.arena = arena};
    uint32_t starts[MAX_DEPTH + 1], depth = 0;

    write_fixed(&writer, BITCODE_MAGIC, 32);
    for (const struct bitstream_item *item = list->items.items; item < list->items.items + list->items.count; ++item)
    {
        if (item->kind == ITEM_ENTER_BLOCK)
        {
            write_fixed(&writer, ENTER_BLOCK, id_width);
            write_variable(&writer, item->block, 8);
            write_variable(&writer, id_width, 4);
            write_fixed(&writer, 0, -writer.pending_bits % 32);
            write_fixed(&writer, 0, 32);
            starts[depth++] = writer.words.count;
        }
        else if (item->kind == ITEM_END_BLOCK)
        {
            write_fixed(&writer, END_BLOCK, id_width);
            write_fixed(&writer, 0, -writer.pending_bits % 32);
            --depth;
            writer.words.items[starts[depth] - 1] = writer.words.count - starts[depth];
        }
        else
        {
            write_fixed(&writer, UNABBREVIATED, id_width);
            write_variable(&writer, item->code, 6);
            write_variable(&writer, item->operand_count, 6);
            for (uint32_t i = 0; i < item->operand_count; ++i)
                write_variable(&writer, list->operands.items[item->first_operand + i], 6);
        }
    }
    return (struct vkd3d_shader_code){writer.words.items, writer.words.count * sizeof(uint32_t)};
}
