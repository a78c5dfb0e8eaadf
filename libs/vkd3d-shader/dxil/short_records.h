/* The fast way through a block, for the few loops that read most of a shader. A short record is unabbreviated with few
 * operands, or has an abbreviation of a known shape. It is read with no call and no clamp, mostly from one load. */
#ifndef VKD3D_DXIL_SHORT_RECORDS_H
#define VKD3D_DXIL_SHORT_RECORDS_H

#include "dxil/bits.h"
#include "dxil/bitstream.h"

#define BITSTREAM_SHORT_CODE_LIMIT 64
#define BITSTREAM_SHORT_ID_WIDTH 5
/* Those of the numbers before a tail. */
#define BITSTREAM_LEADING_CHUNKS 6
/* With the tail and the rest of its last window, it still fits in the room for operands. */
#define BITSTREAM_SHORT_ARRAY (BITSTREAM_MAX_FIELDS - BITSTREAM_TAIL_FIELDS - BITS_SMALL_PER_WINDOW)

_Static_assert(BITSTREAM_SHORT_ID_WIDTH + BITSTREAM_LEADING_CHUNKS * 6 + BITSTREAM_TAIL_BITS <= BITS_WINDOW,
        "one load has all of a record but its array");

static ALWAYS_INLINE struct bit_cursor bitstream_short_cursor(const struct bitstream_block *block)
{
    return (struct bit_cursor){block->bytes, SIZE_MAX, block->position};
}

static ALWAYS_INLINE struct bit_sink bitstream_operand_sink(const struct bitstream_block *block)
{
    return (struct bit_sink){block->stream->operands.items, true};
}

static ALWAYS_INLINE uint64_t bitstream_peek_id(const struct bitstream_block *block)
{
    const struct bit_cursor c = bitstream_short_cursor(block);

    return bits_peek(&c) & block->id_mask;
}

static ALWAYS_INLINE bool bitstream_is_ignored(uint64_t ignored, uint32_t code)
{
    return code < 64 && (ignored >> code & 1);
}

/* From here on, "window" is what lies at the cursor, and a function returns false if the record is not short. */

/* Takes a count of one chunk, and a code of one or two. */
static ALWAYS_INLINE bool bitstream_read_unabbreviated(
        struct bit_cursor *c, uint64_t window, uint64_t ignored, struct bit_sink sink, struct bitstream_record *record)
{
    static const uint32_t flags_of[] = {0, BITS_FLAGS_OF(1), BITS_FLAGS_OF(2), BITS_FLAGS_OF(3), BITS_FLAGS_OF(4)};

    record->code = window & 0x1f;
    if (window & BITS_FLAGS_OF(1))
    {
        if (window & 0xf80)
            return false;
        window >>= 6;
        c->position += 6;
        record->code |= (window & 1) << 5;
    }
    if (window & 0x800)
        return false;
    record->count = window >> 6 & 0x1f;
    window >>= 12;
    c->position += 12;

    if (record->count < ARRAY_SIZE(flags_of) && !(window & flags_of[record->count]))
    {
#pragma GCC unroll 4
        for (size_t i = 0; i + 1 < ARRAY_SIZE(flags_of); ++i)
            bits_store(sink, i, window >> 6 * i & 0x1f);
        c->position += (size_t)record->count * 6;
    }
    else if (bitstream_is_ignored(ignored, record->code))
    {
        bits_skip_vbr6_run(c, record->count);
    }
    else
    {
        bits_read_vbr6_run(c, sink, 0, record->count);
    }
    return true;
}

/* The tail is short only if no number of it has a second chunk. */
static ALWAYS_INLINE bool bitstream_read_tail(struct bit_cursor *c, uint64_t window,
        const struct bitstream_abbreviation *abbreviation, struct bit_sink sink, size_t index)
{
    const uint32_t tail = (uint32_t)window;

    if (UNLIKELY(tail & abbreviation->more))
        return false;
    c->position += abbreviation->tail_width;
    bits_store(sink, index, tail & abbreviation->masks[0]);
    bits_store(sink, index + 1, tail >> abbreviation->shifts[1] & abbreviation->masks[1]);
    bits_store(sink, index + 2, tail >> abbreviation->shifts[2] & abbreviation->masks[2]);
    return true;
}

static ALWAYS_INLINE bool bitstream_read_pair(
        struct bit_cursor *c, uint64_t window, const struct bitstream_abbreviation *abbreviation, struct bit_sink sink)
{
    const uint64_t ends = bits_number_ends(window, BITSTREAM_LEADING_CHUNKS), later_ends = ends & (ends - 1);

    if (UNLIKELY(!later_ends))
        return false;

    const uint64_t joined = bits_join_chunks(window & bits_up_to_lowest(later_ends), 3);
    const uint32_t width = bits_count_to_lowest(later_ends), tail = (uint32_t)(window >> width);

    c->position += width + abbreviation->tail_width;
    bits_store(sink, 0, joined & bits_up_to_lowest(ends));
    bits_store(sink, 1, joined >> bits_count_to_lowest(ends));
    bits_store(sink, 2, tail & abbreviation->masks[0]);
    bits_store(sink, 3, tail >> abbreviation->shifts[1] & abbreviation->masks[1]);
    return true;
}

static ALWAYS_INLINE bool bitstream_read_number_and_tail(
        struct bit_cursor *c, uint64_t window, const struct bitstream_abbreviation *abbreviation, struct bit_sink sink)
{
    const uint64_t ends = bits_number_ends(window, BITSTREAM_LEADING_CHUNKS);

    if (UNLIKELY(!ends))
        return false;
    c->position += bits_count_to_lowest(ends);
    bits_store(sink, 0, bits_join_chunks(window & bits_up_to_lowest(ends), 3));
    return bitstream_read_tail(c, window >> bits_count_to_lowest(ends), abbreviation, sink, 1);
}

static ALWAYS_INLINE bool bitstream_read_array(struct bit_cursor *c, const struct bitstream_abbreviation *abbreviation,
        uint64_t ignored, struct bit_sink sink, struct bitstream_record *record)
{
    const uint64_t length = bits_read_vbr(c, 6);

    if (length > BITSTREAM_SHORT_ARRAY)
        return false;
    if (abbreviation->shape == BITSTREAM_SHAPE_NUMBERS)
        bits_read_vbr6_run(c, sink, record->count, record->count + (size_t)length);
    else if (bitstream_is_ignored(ignored, record->code))
        c->position += (size_t)length * abbreviation->element_width;
    else if (abbreviation->shape == BITSTREAM_SHAPE_SMALL_ARRAY)
        bits_read_small_run(c, sink, record->count, (size_t)length, abbreviation->element_width);
    else
        return false;
    record->count += (uint32_t)length;
    return true;
}

static ALWAYS_INLINE bool bitstream_read_abbreviated(struct bit_cursor *c, uint64_t window,
        const struct bitstream_abbreviation *abbreviation, uint64_t ignored, struct bit_sink sink,
        struct bitstream_record *record)
{
    const enum bitstream_shape shape = abbreviation->shape;

    record->code = abbreviation->code;
    record->count = abbreviation->count;
    if (shape == BITSTREAM_SHAPE_PAIR)
        return bitstream_read_pair(c, window, abbreviation, sink);
    if (shape == BITSTREAM_SHAPE_WIDE_NUMBER)
    {
        c->position += 8;
        bits_store(sink, 0, bits_finish_vbr(c, 8, window & 0xff));
        return true;
    }
    if (shape == BITSTREAM_SHAPE_NUMBER_AND_TAIL)
        return bitstream_read_number_and_tail(c, window, abbreviation, sink);
    if (shape == BITSTREAM_SHAPE_OTHER || !bitstream_read_tail(c, window, abbreviation, sink, 0))
        return false;
    return shape == BITSTREAM_SHAPE_TAIL || bitstream_read_array(c, abbreviation, ignored, sink, record);
}

/* NULL if the id is of no abbreviation. */
static ALWAYS_INLINE const struct bitstream_abbreviation *bitstream_abbreviation_of(
        const struct bitstream_block *block, uint64_t id)
{
    const uint32_t index = (uint32_t)id - BITSTREAM_FIRST_DEFINED;

    return index < block->abbreviations.count ? &block->abbreviations.items[index] : NULL;
}

/* Sets the code and the count, and moves the cursor but not the block. The sink has room for BITSTREAM_MAX_FIELDS. */
static ALWAYS_INLINE bool bitstream_read_short(const struct bitstream_block *block, struct bit_cursor *c,
        uint64_t window, uint64_t ignored, struct bit_sink sink, struct bitstream_record *record)
{
    const uint32_t id = (uint32_t)(window & block->id_mask), index = id - BITSTREAM_FIRST_DEFINED;
    bool is_short = false;

    c->position += block->width;
    window >>= block->width;
    if (index < block->abbreviations.count)
        is_short = bitstream_read_abbreviated(c, window, &block->abbreviations.items[index], ignored, sink, record);
    else if (id == BITSTREAM_UNABBREVIATED)
        is_short = bitstream_read_unabbreviated(c, window, ignored, sink, record);
    return is_short && c->position <= block->end;
}

/* bitstream_next(), inlined. */
static ALWAYS_INLINE enum bitstream_entry bitstream_take(
        struct bitstream_block *block, uint64_t ignored, struct bitstream_record *record, struct bitstream_block *inner)
{
    for (;;)
    {
        const struct bit_sink sink = bitstream_operand_sink(block);
        struct bit_cursor c = bitstream_short_cursor(block);
        /* Apart from the caller's, which can then stay in registers. */
        struct bitstream_record other;
        enum bitstream_entry entry;

        if (LIKELY(bitstream_read_short(block, &c, bits_peek(&c), ignored, sink, record)))
        {
            block->position = c.position;
            record->operands = sink.values;
            if (!(ignored >> record->code & 1))
                return BITSTREAM_RECORD;
            continue;
        }
        if ((entry = bitstream_read_any(block, ignored, &other, inner)) == BITSTREAM_RECORD)
            *record = other;
        if (entry != BITSTREAM_NOTHING)
            return entry;
    }
}

/* bitstream_next_record(), inlined. */
static ALWAYS_INLINE bool bitstream_take_record(
        struct bitstream_block *block, uint64_t ignored, struct bitstream_record *record)
{
    struct bitstream_block inner;
    enum bitstream_entry entry;

    while ((entry = bitstream_take(block, ignored, record, &inner)) == BITSTREAM_BLOCK)
        ;
    return entry == BITSTREAM_RECORD;
}

/* Takes the next entry if it is abbreviated as one of the codes and an array of bytes. Gives a string, or NULL. */
static ALWAYS_INLINE char *bitstream_take_text(
        struct bitstream_block *block, uint64_t codes, struct arena *arena, struct bitstream_record *record)
{
    const struct bitstream_abbreviation *abbreviation = bitstream_abbreviation_of(block, bitstream_peek_id(block));
    struct bit_cursor c = bitstream_short_cursor(block);

    if (!abbreviation || abbreviation->shape != BITSTREAM_SHAPE_SMALL_ARRAY || abbreviation->count
            || abbreviation->element_width != 8 || !(codes >> abbreviation->code & 1))
        return NULL;
    c.position += block->width;

    const uint64_t length = bits_read_vbr(&c, 6);

    if (c.position > block->end || length > (block->end - c.position) / 8)
        return NULL;

    char *text = arena_alloc(arena, (size_t)length + sizeof(uint64_t), 1);

    *record = (struct bitstream_record){.code = abbreviation->code, .count = (uint32_t)length};
    block->position = c.position + (size_t)length * 8;
    for (size_t i = 0; i < length; i += BITS_SMALL_PER_WINDOW, c.position += (size_t)BITS_SMALL_PER_WINDOW * 8)
    {
        const uint64_t window = bits_peek(&c);

        memcpy(text + i, &window, sizeof(window));
    }
    text[length] = 0;
    return text;
}

#endif
