/* Reads the numbers of LLVM's bitstream: fixed widths, and chunks whose top bit says that more follow ("VBR"). */
#ifndef VKD3D_DXIL_BITS_H
#define VKD3D_DXIL_BITS_H

#include "vkd3d-common/common.h"

/* The bytes of zeros that must follow the input. Reading a few dozen short numbers past its end stays within them. */
#define BITS_PADDING 128
/* What one load gives at least. */
#define BITS_WINDOW 57
#define BITS_SMALL_PER_WINDOW (BITS_WINDOW / 8)

/* The lowest bit of each of the nine 6-bit chunks in a window, and the highest, which is its flag. */
#define BITS_CHUNK_STARTS 0x1041041041041ull
#define BITS_FLAGS (BITS_CHUNK_STARTS << 5)
#define BITS_FLAGS_OF(chunks) (BITS_FLAGS & ((1ull << 6 * (chunks)) - 1))

/* Kept in registers while a record is read. Past the end it reads zeros, and the record's end is checked once.
 * A reader that cannot get beyond the padding gives SIZE_MAX as the size, which takes the clamp out of each load. */
struct bit_cursor
{
    const uint8_t *bytes;
    size_t size, position;
};

/* Where numbers go. "is_wide" is a constant wherever this is used, so the test costs nothing. */
struct bit_sink
{
    void *values;
    bool is_wide;
};

static ALWAYS_INLINE void bits_store(struct bit_sink sink, size_t index, uint64_t value)
{
    if (sink.is_wide)
        ((uint64_t *)sink.values)[index] = value;
    else
        ((uint32_t *)sink.values)[index] = (uint32_t)value;
}

static ALWAYS_INLINE uint64_t bits_peek(const struct bit_cursor *c)
{
    const size_t byte = c->position >> 3;
    uint64_t bits;

    memcpy(&bits, c->bytes + (byte < c->size ? byte : c->size), sizeof(bits));
    return bits >> (c->position & 7);
}

static ALWAYS_INLINE uint64_t bits_read_fixed(struct bit_cursor *c, uint32_t width)
{
    const uint64_t value = bits_peek(c) & ((1ull << width) - 1);

    c->position += width;
    return value;
}

/* Reads what follows a number's first chunk. Bits beyond the 64th are dropped. */
static ALWAYS_INLINE uint64_t bits_finish_vbr(struct bit_cursor *c, uint32_t width, uint64_t chunk)
{
    const uint64_t more = 1ull << (width - 1);
    uint64_t value = chunk & (more - 1);

    for (uint32_t shift = width - 1; (chunk & more) && shift < 64; shift += width - 1)
    {
        chunk = bits_read_fixed(c, width);
        value |= (chunk & (more - 1)) << shift;
    }
    return value;
}

static ALWAYS_INLINE uint64_t bits_read_vbr(struct bit_cursor *c, uint32_t width)
{
    return bits_finish_vbr(c, width, bits_read_fixed(c, width));
}

/* For a width of at most 8. It stores whole windows, and so up to BITS_SMALL_PER_WINDOW - 1 numbers too many. */
static ALWAYS_INLINE void bits_read_small_run(
        struct bit_cursor *c, struct bit_sink sink, size_t index, size_t count, uint32_t width)
{
    const uint64_t mask = (1u << width) - 1;
    struct bit_cursor ahead = *c;

    for (const size_t end = index + count; index < end; ahead.position += (size_t)BITS_SMALL_PER_WINDOW * width)
    {
        uint64_t window = bits_peek(&ahead);

#pragma GCC unroll 7
        for (size_t i = 0; i < BITS_SMALL_PER_WINDOW; ++i, window >>= width)
            bits_store(sink, index++, window & mask);
    }
    c->position += count * width;
}

/* Closes the gaps that the flags leave within each number of a window, so that each can be taken with one mask and
 * shift. A number's second chunk moves down by one bit, its third by two, and so on; to move is to subtract.
 * Numbers of up to "usual_chunks", which is 3 or 4, take no branch. */
static ALWAYS_INLINE uint64_t bits_join_chunks(uint64_t window, uint32_t usual_chunks)
{
    const uint64_t flags = window & BITS_FLAGS;
    const uint64_t second_on = flags * 0x3e;
    uint64_t later = second_on & second_on << 6;
    uint64_t joined = window - flags - ((window & second_on) >> 1) - ((window & later) >> 2);

    if (usual_chunks == 4)
    {
        later &= later << 6;
        joined -= (window & later) >> 3;
    }
    for (uint32_t shift = usual_chunks; UNLIKELY(later &= later << 6); ++shift)
        joined -= (window & later) >> shift;
    return joined;
}

/* The last bit of each number that ends among the first chunks of a window. */
static ALWAYS_INLINE uint64_t bits_number_ends(uint64_t window, uint32_t chunks)
{
    return ~window & BITS_FLAGS_OF(chunks);
}

static ALWAYS_INLINE uint64_t bits_up_to_lowest(uint64_t bits)
{
    return bits ^ (bits - 1);
}

static ALWAYS_INLINE uint32_t bits_count_to_lowest(uint64_t bits)
{
    return (uint32_t)__builtin_ctzll(bits) + 1;
}

/* Most of a shader is calls, whose operands are all of this kind and of unpredictable length. They are therefore
 * decoded without a branch on their length. */
static ALWAYS_INLINE void bits_read_vbr6_run(struct bit_cursor *c, struct bit_sink sink, size_t index, size_t end)
{
    while (index < end)
    {
        const uint64_t window = bits_peek(c);
        const uint64_t joined = bits_join_chunks(window, 4);
        uint64_t ends = bits_number_ends(window, 9);
        uint32_t start = 0;

        if (UNLIKELY(!ends))
        {
            bits_store(sink, index++, bits_read_vbr(c, 6));
            continue;
        }
        do
        {
            bits_store(sink, index++, (joined & bits_up_to_lowest(ends)) >> start);
            start = bits_count_to_lowest(ends);
        } while (index != end && (ends &= ends - 1));
        c->position += start;
    }
}

/* For numbers that are mostly long, as floats are. The gaps between up to eight chunks are closed in three steps. */
static ALWAYS_INLINE uint64_t bits_read_long_vbr6(struct bit_cursor *c)
{
    const uint64_t window = bits_peek(c), ends = bits_number_ends(window, 8);
    uint64_t value = window & bits_up_to_lowest(ends);

    if (UNLIKELY(!ends))
        return bits_read_vbr(c, 6);
    c->position += bits_count_to_lowest(ends);
    value = (value & 0x01f01f01f01full) | (value >> 1 & 0x3e03e03e03e0ull);
    value = (value & 0x0003ff0003ffull) | (value >> 2 & 0x0ffc000ffc00ull);
    return (value & 0xfffff) | (value >> 4 & 0xfffff00000ull);
}

static ALWAYS_INLINE void bits_skip_vbr6_run(struct bit_cursor *c, size_t count)
{
    /* The product adds up the chunks that end a number, in the place of the ninth. */
    for (; count > 9; c->position += 54)
        count -= (size_t)((~bits_peek(c) >> 5 & BITS_CHUNK_STARTS) * BITS_CHUNK_STARTS >> 48 & 0xf);
    while (count)
    {
        uint64_t ends = bits_number_ends(bits_peek(c), 9), last = 1ull << 53;

        for (; ends && count; ends &= ends - 1, --count)
            last = ends;
        c->position += bits_count_to_lowest(last);
    }
}

#endif
