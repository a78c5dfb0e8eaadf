#include "dxil/short_records.h"

#define MAGIC 0xdec04342u
/* LLVM defines up to eight for a block. */
#define USUAL_ABBREVIATIONS 8

enum encoding
{
    ENCODING_LITERAL,
    ENCODING_FIXED,
    ENCODING_VBR,
    ENCODING_ARRAY,
    ENCODING_CHAR6,
    ENCODING_BLOB,
};

struct field
{
    uint32_t encoding, width;
    uint64_t literal;
};

static _Noreturn void fail(const struct bitstream_block *block, const char *fault)
{
    fail_invalid(block->stream->context, DXIL_ERROR_BITCODE, "The bitcode %s, in block %" PRIu32 " at bit %zu.", fault,
            block->id, block->position);
}

static ALWAYS_INLINE uint64_t read_field(struct bit_cursor *c, const struct field *field)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    if (field->encoding == ENCODING_FIXED)
        return bits_read_fixed(c, field->width);
    if (field->encoding == ENCODING_VBR)
        return bits_read_vbr(c, field->width);
    if (field->encoding == ENCODING_LITERAL)
        return field->literal;
    return (uint64_t)char6[bits_read_fixed(c, 6)];
}

static ALWAYS_INLINE struct bit_cursor cursor_at(const struct bitstream_block *block)
{
    return (struct bit_cursor){block->bytes, block->stream->size, block->position};
}

static ALWAYS_INLINE void commit(struct bitstream_block *block, const struct bit_cursor *c)
{
    if (UNLIKELY(c->position > block->end))
        fail(block, "runs past the end of its block");
    block->position = c->position;
}

static ALWAYS_INLINE struct bit_sink reserve_operands(struct bitstream_block *block, uint32_t kept, uint64_t more)
{
    struct bitstream *stream = block->stream;

    /* Every operand of an array takes at least a bit. */
    if (UNLIKELY(more > bitstream_bits_left(block)))
        fail(block, "has a record that is longer than its block");
    stream->operands.count = kept;
    VECTOR_RESERVE(&stream->context->scratch, &stream->operands, kept + (size_t)more);
    return bitstream_operand_sink(block);
}

static ALWAYS_INLINE struct field read_field_definition(const struct bitstream_block *block, struct bit_cursor *c)
{
    const uint64_t window = bits_peek(c);
    const uint32_t encoding = window >> 1 & 7;
    uint64_t width;

    if (window & 1)
    {
        c->position += 1 + 8;
        return (struct field){.encoding = ENCODING_LITERAL, .literal = bits_finish_vbr(c, 8, window >> 1 & 0xff)};
    }
    if (encoding != ENCODING_FIXED && encoding != ENCODING_VBR)
    {
        if (encoding == ENCODING_LITERAL || encoding >= ENCODING_BLOB)
            fail(block, "uses an encoding that DXIL does not have");
        c->position += 1 + 3;
        return (struct field){.encoding = encoding, .width = 6};
    }
    c->position += 1 + 3 + 5;
    width = window >> 4 & 0x1f;
    if (LIKELY(width > 1 && width < 16))
        return (struct field){.encoding = encoding, .width = (uint32_t)width};

    width = bits_finish_vbr(c, 5, width);
    if (width > 32 || (encoding == ENCODING_VBR && width == 1))
        fail(block, "defines a field of impossible width");
    return (struct field){.encoding = width ? encoding : ENCODING_LITERAL, .width = (uint32_t)width};
}

static bool is_number(struct field field)
{
    return field.encoding == ENCODING_VBR && field.width == 6;
}

/* Returns false if it does not fit. A literal of 0 is as good as a field of no width. */
static ALWAYS_INLINE bool add_to_tail(struct bitstream_abbreviation *abbreviation, uint32_t index, struct field field)
{
    const uint32_t shift = abbreviation->tail_width, end = shift + field.width;

    if (index >= BITSTREAM_TAIL_FIELDS || end > BITSTREAM_TAIL_BITS || field.encoding == ENCODING_CHAR6
            || field.literal)
        return false;
    abbreviation->masks[index] = (1u << field.width) - 1;
    if (field.encoding == ENCODING_VBR)
        abbreviation->more |= 1u << (end - 1);
    abbreviation->shifts[index] = (uint8_t)shift;
    abbreviation->tail_width = (uint8_t)end;
    return true;
}

static enum bitstream_shape shape_without_array(const struct bitstream_abbreviation *abbreviation, uint32_t numbers)
{
    if (numbers == 2)
        return abbreviation->count <= 4 && !abbreviation->more ? BITSTREAM_SHAPE_PAIR : BITSTREAM_SHAPE_OTHER;
    if (numbers)
        return BITSTREAM_SHAPE_NUMBER_AND_TAIL;
    return abbreviation->count == 1 && abbreviation->more == 0x80 ? BITSTREAM_SHAPE_WIDE_NUMBER : BITSTREAM_SHAPE_TAIL;
}

static enum bitstream_shape shape_of_array(struct field element)
{
    if (element.encoding == ENCODING_CHAR6)
        return BITSTREAM_SHAPE_CHARACTERS;
    if (element.encoding == ENCODING_FIXED && element.width <= 8)
        return BITSTREAM_SHAPE_SMALL_ARRAY;
    return is_number(element) ? BITSTREAM_SHAPE_NUMBERS : BITSTREAM_SHAPE_OTHER;
}

static _Noreturn void fail_array(const struct bitstream_block *block)
{
    fail(block, "defines an abbreviation with a misplaced array");
}

/* Checks the definitions of the fields, and gives their shape. */
static ALWAYS_INLINE enum bitstream_shape read_shape(
        const struct bitstream_block *block, struct bit_cursor *c, struct bitstream_abbreviation *abbreviation)
{
    const uint32_t count = abbreviation->field_count - 1u;
    struct field field = read_field_definition(block, c);
    bool is_short = field.encoding == ENCODING_LITERAL && field.literal < BITSTREAM_SHORT_CODE_LIMIT;
    uint32_t numbers = 0, i;

    if (field.encoding == ENCODING_ARRAY)
        fail_array(block);
    abbreviation->code = (uint8_t)field.literal;
    for (i = 0; i < count && (field = read_field_definition(block, c)).encoding != ENCODING_ARRAY; ++i)
    {
        if (i == numbers && i < 2 && is_number(field))
            ++numbers;
        else if (!add_to_tail(abbreviation, i - numbers, field))
            is_short = false;
    }
    abbreviation->count = (uint8_t)i;
    if (i == count)
        return is_short ? shape_without_array(abbreviation, numbers) : BITSTREAM_SHAPE_OTHER;

    if (i + 2 != count || (field = read_field_definition(block, c)).encoding == ENCODING_ARRAY)
        fail_array(block);
    if (field.encoding == ENCODING_LITERAL)
        fail(block, "defines an array whose elements take no room");
    abbreviation->element_width = (uint8_t)field.width;
    return is_short && !numbers ? shape_of_array(field) : BITSTREAM_SHAPE_OTHER;
}

/* Definitions come in runs, and this reads a whole one. Past the end, the first field of zeros is refused. */
static NEVER_INLINE void define_abbreviations(struct bitstream_block *block, bitstream_abbreviations *list)
{
    struct arena *arena = &block->stream->context->arena;
    struct bit_cursor c = bitstream_short_cursor(block);

    VECTOR_RESERVE(arena, list, (size_t)list->count + USUAL_ABBREVIATIONS);
    do
    {
        const uint64_t count = bits_read_vbr(&c, 5);
        struct bitstream_abbreviation *abbreviation = VECTOR_PUSH(arena, list);

        if (!count || count > BITSTREAM_MAX_FIELDS)
            fail(block, "defines an abbreviation of impossible length");
        *abbreviation = (struct bitstream_abbreviation){(uint32_t)c.position, .field_count = (uint8_t)count};
        abbreviation->shape = (uint8_t)read_shape(block, &c, abbreviation);
        commit(block, &c);
        c.position += block->width;
    } while (bitstream_peek_id(block) == BITSTREAM_DEFINE_ABBREVIATION);
}

static ALWAYS_INLINE void enter_block(
        struct bitstream_block *block, struct bit_cursor *c, struct bitstream_block *inner)
{
    const uint64_t stated_id = bits_read_vbr(c, 8), width = bits_read_vbr(c, 4);
    const uint32_t id = stated_id < BITSTREAM_BLOCK_LIMIT ? (uint32_t)stated_id : BITSTREAM_BLOCK_LIMIT - 1;
    const bitstream_abbreviations *shared = &block->stream->shared[id];
    uint64_t words;

    c->position = (c->position + 31) & ~(size_t)31;
    words = bits_read_fixed(c, 32);
    commit(block, c);
    if (width < 2 || width > 32 || words > bitstream_bits_left(block) / 32)
        fail(block, "has an inner block of impossible width or length");
    block->position += (size_t)words * 32;
    /* With no room to spare, the shared abbreviations are copied before any is added. */
    *inner = (struct bitstream_block){.stream = block->stream,
            .bytes = block->bytes,
            .id = id,
            .width = (uint32_t)width,
            .id_mask = width <= BITSTREAM_SHORT_ID_WIDTH ? (1ull << width) - 1 : 0,
            .position = c->position,
            .end = block->position,
            .abbreviations = {shared->items, shared->count, shared->count}};
}

/* A record that is too long to be short is mostly a table of constants. */
static ALWAYS_INLINE void read_numbers(struct bit_cursor *c, struct bit_sink sink, size_t count)
{
    for (size_t i = 0; i < count; ++i)
        bits_store(sink, i, bits_read_long_vbr6(c));
}

static NEVER_INLINE void read_unabbreviated(
        struct bitstream_block *block, uint64_t ignored, struct bitstream_record *record)
{
    struct bit_cursor c = cursor_at(block);
    const uint64_t code = bits_read_vbr(&c, 6), count = bits_read_vbr(&c, 6);
    const struct bit_sink sink = reserve_operands(block, 0, count);

    if (bitstream_is_ignored(ignored, (uint32_t)code))
        bits_skip_vbr6_run(&c, (size_t)count);
    else
        read_numbers(&c, sink, (size_t)count);
    commit(block, &c);
    *record = (struct bitstream_record){(uint32_t)code, (uint32_t)count, sink.values};
}

static void read_array(struct bitstream_block *block, struct bit_cursor *c, uint64_t ignored, struct field element,
        struct bitstream_record *record)
{
    const uint64_t length = bits_read_vbr(c, 6);
    const struct bit_sink sink = reserve_operands(block, record->count, length);
    const size_t first = record->count, end = first + (size_t)length;

    record->count = (uint32_t)end;
    if (element.encoding != ENCODING_VBR && bitstream_is_ignored(ignored, record->code))
    {
        const uint64_t position = c->position + length * element.width;

        c->position = position > block->end ? block->end + 1 : (size_t)position;
        return;
    }
    for (size_t i = first; i < end; ++i)
        bits_store(sink, i, read_field(c, &element));
}

static NEVER_INLINE void read_abbreviated(
        struct bitstream_block *block, uint64_t index, uint64_t ignored, struct bitstream_record *record)
{
    if (index >= block->abbreviations.count)
        fail(block, "uses an abbreviation that is not defined");

    const struct bitstream_abbreviation *abbreviation = &block->abbreviations.items[index];
    struct bit_cursor c = cursor_at(block), definition = {block->bytes, SIZE_MAX, abbreviation->definition};
    struct field field = read_field_definition(block, &definition);

    record->code = (uint32_t)read_field(&c, &field);
    record->count = abbreviation->count;
    for (size_t i = 0; i < abbreviation->count; ++i)
    {
        field = read_field_definition(block, &definition);
        block->stream->operands.items[i] = read_field(&c, &field);
    }
    if (abbreviation->element_width)
    {
        read_field_definition(block, &definition);
        read_array(block, &c, ignored, read_field_definition(block, &definition), record);
    }
    commit(block, &c);
    record->operands = block->stream->operands.items;
}

/* Abbreviations that it meets go to "defined". */
static ALWAYS_INLINE enum bitstream_entry read_any_entry(struct bitstream_block *block, uint64_t ignored,
        struct bitstream_record *record, struct bitstream_block *inner, bitstream_abbreviations *defined)
{
    struct bit_cursor c = bitstream_short_cursor(block);
    const uint64_t id = bits_read_fixed(&c, block->width);

    commit(block, &c);
    switch (id)
    {
        case BITSTREAM_END_BLOCK:
            return BITSTREAM_END;
        case BITSTREAM_ENTER_BLOCK:
            enter_block(block, &c, inner);
            return BITSTREAM_BLOCK;
        case BITSTREAM_DEFINE_ABBREVIATION:
            define_abbreviations(block, defined);
            return BITSTREAM_NOTHING;
        case BITSTREAM_UNABBREVIATED:
            read_unabbreviated(block, ignored, record);
            break;
        default:
            read_abbreviated(block, id - BITSTREAM_FIRST_DEFINED, ignored, record);
            break;
    }
    return bitstream_is_ignored(ignored, record->code) ? BITSTREAM_NOTHING : BITSTREAM_RECORD;
}

enum bitstream_entry bitstream_read_any(
        struct bitstream_block *block, uint64_t ignored, struct bitstream_record *record, struct bitstream_block *inner)
{
    return read_any_entry(block, ignored, record, inner, &block->abbreviations);
}

enum bitstream_entry bitstream_next(
        struct bitstream_block *block, uint64_t ignored, struct bitstream_record *record, struct bitstream_block *inner)
{
    return bitstream_take(block, ignored, record, inner);
}

bool bitstream_next_record(struct bitstream_block *block, struct bitstream_record *record)
{
    return bitstream_take_record(block, 0, record);
}

void bitstream_read_block_info(struct bitstream_block *block)
{
    enum
    {
        SET_BLOCK = 1
    };
    bitstream_abbreviations unused = {0}, *defined = &unused;
    struct bitstream_record record;
    struct bitstream_block inner;
    enum bitstream_entry entry;

    while ((entry = read_any_entry(block, 0, &record, &inner, defined)) != BITSTREAM_END)
    {
        if (entry == BITSTREAM_RECORD && record.code == SET_BLOCK && record.count)
            defined = record.operands[0] < BITSTREAM_BLOCK_LIMIT ? &block->stream->shared[record.operands[0]] : &unused;
    }
}

struct bitstream_block bitstream_open(
        struct bitstream *stream, struct shader_context *context, const void *data, size_t size, uint32_t id)
{
    struct bitstream_block top = {.stream = stream, .width = 2, .position = 32, .end = size * 8}, inner;
    struct bitstream_record record;
    enum bitstream_entry entry;
    uint8_t *bytes;

    if (size < 4 || size > INT32_MAX / 8 || read_u32(data) != MAGIC)
        fail_invalid(context, DXIL_ERROR_BITCODE, "The DXIL section does not hold LLVM bitcode of at most 256 MB.");
    top.bytes = bytes = arena_alloc(&context->scratch, size + BITS_PADDING, 1);
    memcpy(bytes, data, size);
    memset(bytes + size, 0, BITS_PADDING);
    *stream = (struct bitstream){.context = context, .size = size};
    stream->operands.capacity = BITSTREAM_MAX_FIELDS * 4;
    stream->operands.items = ARENA_NEW_UNCLEARED(&context->arena, uint64_t, stream->operands.capacity);

    while ((entry = bitstream_read_any(&top, 0, &record, &inner)) == BITSTREAM_BLOCK || entry == BITSTREAM_NOTHING)
    {
        if (entry == BITSTREAM_BLOCK && inner.id == id)
            return inner;
    }
    fail(&top, "has no module");
}
