#include "dxil/bitstream.h"

#define MAGIC 0xdec04342u
#define PADDING 8
#define MAX_ABBREVIATION_FIELDS 64

enum builtin_abbreviation
{
    END_BLOCK,
    ENTER_BLOCK,
    DEFINE_ABBREVIATION,
    UNABBREVIATED,
    FIRST_DEFINED,
};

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
    uint32_t encoding;
    /* The literal, or the width. */
    uint64_t value;
};

/* The first scalar is the record's code. An array, if there is one, follows the scalars. */
struct bitstream_abbreviation
{
    const struct field *fields;
    uint32_t scalar_count;
    bool has_array;
};

/* Kept in registers while a record is read. Past the end it reads zeros, and the record's end is checked once. */
struct cursor
{
    const uint8_t *bytes;
    size_t size, position;
};

static _Noreturn void fail(const struct bitstream_block *block, const char *fault)
{
    fail_invalid(block->stream->context, DXIL_ERROR_BITCODE, "The bitcode %s, in block %" PRIu32 " at bit %zu.", fault,
            block->id, block->position);
}

static ALWAYS_INLINE uint64_t peek(const struct cursor *c)
{
    const size_t byte = c->position >> 3;
    uint64_t bits;

    memcpy(&bits, c->bytes + (byte < c->size ? byte : c->size), sizeof(bits));
    return bits >> (c->position & 7);
}

static ALWAYS_INLINE uint64_t read_fixed(struct cursor *c, uint32_t width)
{
    const uint64_t value = peek(c) & ((1ull << width) - 1);

    c->position += width;
    return value;
}

/* Bits beyond the 64th are dropped. */
static ALWAYS_INLINE uint64_t read_vbr(struct cursor *c, uint32_t width)
{
    const uint64_t more = 1ull << (width - 1);
    uint64_t chunk = read_fixed(c, width), value = chunk & (more - 1);

    for (uint32_t shift = width - 1; (chunk & more) && shift < 64; shift += width - 1)
    {
        chunk = read_fixed(c, width);
        value |= (chunk & (more - 1)) << shift;
    }
    return value;
}

static ALWAYS_INLINE uint64_t join_four_chunks(uint64_t x)
{
    return (x & 0x1f) | (x >> 1 & 0x3e0) | (x >> 2 & 0x7c00) | (x >> 3 & 0xf8000);
}

/* Strings are such arrays. One load gives at least 57 bits. */
static ALWAYS_INLINE void read_fixed_run(struct cursor *c, uint64_t *values, uint32_t count, uint32_t width)
{
    const uint64_t mask = (1ull << width) - 1;

    for (const uint64_t *const end = values + count; values < end;)
    {
        const uint64_t window = peek(c);
        uint32_t used = 0;

        for (; values < end && used + width <= 57; used += width)
            *values++ = window >> used & mask;
        c->position += used;
    }
}

/* Most of a shader is calls, whose operands are all of this kind and of unpredictable length. Values of up to
 * four chunks are therefore decoded without a branch on their length. */
static ALWAYS_INLINE void read_vbr6_run(struct cursor *c, uint64_t *values, uint32_t count)
{
    for (const uint64_t *const end = values + count; values < end;)
    {
        const uint64_t window = peek(c);
        /* The top bit of each chunk that ends a value. */
        uint64_t ends = ~window & 0x20820820820820ull;
        uint32_t start = 0;

        while (ends)
        {
            const uint32_t stop = (uint32_t)__builtin_ctzll(ends) + 1;
            const uint64_t x = (window & (ends ^ (ends - 1))) >> start;

            *values = join_four_chunks(x);
            if (UNLIKELY(x >> 24))
                *values |= join_four_chunks(x >> 24) << 20 | (x >> 48 & 0x1f) << 40;
            ++values;
            start = stop;
            ends &= ends - 1;
            if (values == end)
                break;
        }
        c->position += start;
        if (UNLIKELY(!start))
            *values++ = read_vbr(c, 6);
    }
}

static ALWAYS_INLINE uint64_t read_field(struct cursor *c, const struct field *field)
{
    static const char char6[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

    if (field->encoding == ENCODING_FIXED)
        return read_fixed(c, (uint32_t)field->value);
    if (field->encoding == ENCODING_VBR)
        return read_vbr(c, (uint32_t)field->value);
    if (field->encoding == ENCODING_LITERAL)
        return field->value;
    return (uint64_t)char6[read_fixed(c, 6)];
}

static ALWAYS_INLINE struct cursor cursor_at(const struct bitstream_block *block)
{
    return (struct cursor){block->stream->bytes, block->stream->size, block->position};
}

static ALWAYS_INLINE void commit(struct bitstream_block *block, const struct cursor *c)
{
    if (UNLIKELY(c->position > block->end))
        fail(block, "runs past the end of its block");
    block->position = c->position;
}

static NEVER_INLINE void grow_operands(struct bitstream_block *block, uint32_t kept, uint64_t wanted)
{
    struct bitstream *stream = block->stream;

    /* Every operand of an array takes at least a bit. */
    if (wanted - kept > bitstream_bits_left(block))
        fail(block, "has a record that is longer than its block");
    stream->operands.count = kept;
    VECTOR_RESERVE(&stream->context->scratch, &stream->operands, (size_t)wanted);
}

static ALWAYS_INLINE uint64_t *reserve_operands(struct bitstream_block *block, uint32_t kept, uint64_t more)
{
    if (UNLIKELY(more > block->stream->operands.capacity - kept))
        grow_operands(block, kept, kept + (more > INT32_MAX ? INT32_MAX : more));
    return block->stream->operands.items;
}

static struct field read_field_definition(struct bitstream_block *block, struct cursor *c)
{
    struct field field = {0};

    if (read_fixed(c, 1))
        return (struct field){ENCODING_LITERAL, read_vbr(c, 8)};
    field.encoding = (uint32_t)read_fixed(c, 3);
    if (field.encoding == ENCODING_LITERAL || field.encoding >= ENCODING_BLOB)
        fail(block, "uses an encoding that DXIL does not have");
    if (field.encoding != ENCODING_FIXED && field.encoding != ENCODING_VBR)
        return field;

    field.value = read_vbr(c, 5);
    if (field.value > 32 || (field.encoding == ENCODING_VBR && field.value == 1))
        fail(block, "defines a field of impossible width");
    return field.value ? field : (struct field){ENCODING_LITERAL, 0};
}

static NEVER_INLINE void define_abbreviation(struct bitstream_block *block, bitstream_abbreviations *list)
{
    struct arena *arena = &block->stream->context->arena;
    struct cursor c = cursor_at(block);
    const uint64_t count = read_vbr(&c, 5);
    struct field *fields;
    bool has_array;

    if (!count || count > MAX_ABBREVIATION_FIELDS)
        fail(block, "defines an abbreviation of impossible length");
    fields = ARENA_NEW_UNCLEARED(arena, struct field, (size_t)count);
    for (uint32_t i = 0; i < count; ++i)
    {
        fields[i] = read_field_definition(block, &c);
        if (fields[i].encoding == ENCODING_ARRAY && (!i || i != count - 2))
            fail(block, "defines an abbreviation with a misplaced array");
    }
    commit(block, &c);
    has_array = count > 2 && fields[count - 2].encoding == ENCODING_ARRAY;
    if (has_array && fields[count - 1].encoding == ENCODING_LITERAL)
        fail(block, "defines an array whose elements take no room");
    *VECTOR_PUSH(arena, list) = (struct bitstream_abbreviation){fields, (uint32_t)count - 2 * has_array, has_array};
}

static NEVER_INLINE void enter_block(struct bitstream_block *block, struct bitstream_block *inner)
{
    struct cursor c = cursor_at(block);
    const uint64_t id = read_vbr(&c, 8), width = read_vbr(&c, 4);
    uint64_t words;

    c.position = (c.position + 31) & ~(size_t)31;
    words = read_fixed(&c, 32);
    commit(block, &c);
    if (width < 2 || width > 32 || words > bitstream_bits_left(block) / 32)
        fail(block, "has an inner block of impossible width or length");
    block->position += (size_t)words * 32;
    *inner = (struct bitstream_block){.stream = block->stream,
            .id = id < BITSTREAM_BLOCK_LIMIT ? (uint32_t)id : BITSTREAM_BLOCK_LIMIT - 1,
            .width = (uint32_t)width,
            .position = c.position,
            .end = block->position};
}

static ALWAYS_INLINE void read_unabbreviated(
        struct bitstream_block *block, struct cursor *c, struct bitstream_record *record)
{
    const uint64_t code = read_vbr(c, 6), count = read_vbr(c, 6);
    uint64_t *operands = reserve_operands(block, 0, count);

    read_vbr6_run(c, operands, (uint32_t)count);
    *record = (struct bitstream_record){(uint32_t)code, (uint32_t)count, operands};
}

static ALWAYS_INLINE void read_abbreviated(
        struct bitstream_block *block, struct cursor *c, uint64_t index, struct bitstream_record *record)
{
    const bitstream_abbreviations *list = &block->stream->shared[block->id];
    uint64_t *operands = block->stream->operands.items;
    const struct bitstream_abbreviation *abbreviation;
    uint32_t count;

    if (index >= list->count)
    {
        index -= list->count;
        list = &block->own;
        if (index >= list->count)
            fail(block, "uses an abbreviation that is not defined");
    }
    abbreviation = &list->items[index];
    for (count = 0; count < abbreviation->scalar_count; ++count)
        operands[count] = read_field(c, &abbreviation->fields[count]);

    if (abbreviation->has_array)
    {
        const struct field element = abbreviation->fields[count + 1];
        const uint64_t length = read_vbr(c, 6);

        operands = reserve_operands(block, count, length);
        if (element.encoding == ENCODING_FIXED)
        {
            read_fixed_run(c, operands + count, (uint32_t)length, (uint32_t)element.value);
        }
        else
        {
            for (uint32_t i = 0; i < length; ++i)
                operands[count + i] = read_field(c, &element);
        }
        count += (uint32_t)length;
    }
    *record = (struct bitstream_record){(uint32_t)operands[0], count - 1, operands + 1};
}

/* Abbreviations that it meets go to "defined". */
static ALWAYS_INLINE enum bitstream_entry next_entry(struct bitstream_block *block, struct bitstream_record *record,
        struct bitstream_block *inner, bitstream_abbreviations *defined)
{
    for (;;)
    {
        struct cursor c = cursor_at(block);
        const uint64_t id = read_fixed(&c, block->width);

        if (id == UNABBREVIATED)
            read_unabbreviated(block, &c, record);
        else if (id >= FIRST_DEFINED)
            read_abbreviated(block, &c, id - FIRST_DEFINED, record);
        commit(block, &c);
        if (LIKELY(id >= UNABBREVIATED))
            return BITSTREAM_RECORD;
        if (id == END_BLOCK)
            return BITSTREAM_END;
        if (id == ENTER_BLOCK)
        {
            enter_block(block, inner);
            return BITSTREAM_BLOCK;
        }
        define_abbreviation(block, defined);
    }
}

enum bitstream_entry bitstream_next(
        struct bitstream_block *block, struct bitstream_record *record, struct bitstream_block *inner)
{
    return next_entry(block, record, inner, &block->own);
}

bool bitstream_next_record(struct bitstream_block *block, struct bitstream_record *record)
{
    struct bitstream_block inner;
    enum bitstream_entry entry;

    while ((entry = bitstream_next(block, record, &inner)) == BITSTREAM_BLOCK)
        ;
    return entry == BITSTREAM_RECORD;
}

void bitstream_read_block_info(struct bitstream_block *block)
{
    enum
    {
        SET_BLOCK = 1
    };
    bitstream_abbreviations ignored = {0}, *defined = &ignored;
    struct bitstream_record record;
    struct bitstream_block inner;
    enum bitstream_entry entry;

    while ((entry = next_entry(block, &record, &inner, defined)) != BITSTREAM_END)
    {
        if (entry == BITSTREAM_RECORD && record.code == SET_BLOCK && record.count)
            defined =
                    record.operands[0] < BITSTREAM_BLOCK_LIMIT ? &block->stream->shared[record.operands[0]] : &ignored;
    }
}

struct bitstream_block bitstream_open(
        struct bitstream *stream, struct shader_context *context, const void *data, size_t size, uint32_t id)
{
    struct bitstream_block top = {.stream = stream, .width = 2, .position = 32, .end = size * 8}, inner;
    struct bitstream_record record;
    uint8_t *bytes;

    if (size < 4 || size > INT32_MAX / 8 || read_u32(data) != MAGIC)
        fail_invalid(context, DXIL_ERROR_BITCODE, "The DXIL section does not hold LLVM bitcode of at most 256 MB.");
    bytes = arena_alloc(&context->scratch, size + PADDING, 1);
    memcpy(bytes, data, size);
    memset(bytes + size, 0, PADDING);
    *stream = (struct bitstream){.context = context, .bytes = bytes, .size = size};
    VECTOR_RESERVE(&context->arena, &stream->operands, (size_t)MAX_ABBREVIATION_FIELDS * 4);

    while (bitstream_next(&top, &record, &inner) == BITSTREAM_BLOCK)
    {
        if (inner.id == id)
            return inner;
    }
    fail(&top, "has no module");
}
