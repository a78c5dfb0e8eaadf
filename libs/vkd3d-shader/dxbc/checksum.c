#include "dxbc/checksum.h"

#define BLOCK_SIZE 64

/* floor(2^32 * |sin(i + 1)|) */
static const uint32_t sines[64] = {0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
        0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
        0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6,
        0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681,
        0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085,
        0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039,
        0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82,
        0xbd3af235, 0x2ad7d2bb, 0xeb86d391};

/* Keeps the compiler from regrouping a sum. */
static ALWAYS_INLINE uint32_t settled(uint32_t value)
{
    __asm__("" : "+r"(value));
    return value;
}

/* MD5 is one chain of dependencies through "b", the result of the step before. All that does not need "b" is summed
 * first, which leaves five operations on the chain in rounds 0 and 3, and four in the others. */
static ALWAYS_INLINE uint32_t step(const uint8_t *block, uint32_t i, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    static const uint8_t rotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
    static const uint8_t first_words[4] = {0, 1, 5, 0}, word_strides[4] = {1, 5, 3, 7};
    const uint32_t round = i / 16, rotation = rotations[round][i % 4];
    const size_t word = (first_words[round] + word_strides[round] * i) % 16;

    a = settled(a + sines[i] + read_u32(block + word * 4));
    if (round == 0)
        a += d ^ (b & settled(c ^ d));
    else if (round == 1)
        a = settled(a + (c & ~d)) + (b & d);
    else if (round == 2)
        a += b ^ settled(c ^ d);
    else
        a += c ^ (b | settled(~d));
    return b + (a << rotation | a >> (32 - rotation));
}

static void add_blocks(uint32_t state[4], const uint8_t *block, size_t count)
{
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];

    for (; count; --count, block += BLOCK_SIZE)
    {
        const uint32_t old_a = a, old_b = b, old_c = c, old_d = d;

#pragma GCC unroll 16
        for (uint32_t i = 0; i < 64; i += 4)
        {
            a = step(block, i, a, b, c, d);
            d = step(block, i + 1, d, a, b, c);
            c = step(block, i + 2, c, d, a, b);
            b = step(block, i + 3, b, c, d, a);
        }
        a += old_a;
        b += old_b;
        c += old_c;
        d += old_d;
    }
    memcpy(state, (const uint32_t[]){a, b, c, d}, 16);
}

/* The two digests differ only in where the last block holds the length. */
static void compute_digest(const uint8_t *data, size_t size, bool is_container, uint32_t digest[4])
{
    static const uint32_t initial_state[4] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476};
    const size_t rest = size % BLOCK_SIZE, tail_blocks = rest < BLOCK_SIZE - 8 ? 1 : 2;
    uint32_t tail[2][BLOCK_SIZE / 4] = {{0}}, *last = tail[tail_blocks - 1];
    uint8_t *rest_copy = (uint8_t *)tail + (is_container && tail_blocks == 1 ? 4 : 0);
    const uint64_t bits = (uint64_t)size * 8;

    memcpy(digest, initial_state, sizeof(initial_state));
    add_blocks(digest, data, size / BLOCK_SIZE);

    if (rest)
        memcpy(rest_copy, data + size - rest, rest);
    rest_copy[rest] = 0x80;
    last[is_container ? 0 : 14] = (uint32_t)bits;
    last[15] = is_container ? (uint32_t)bits >> 2 | 1 : (uint32_t)(bits >> 32);
    add_blocks(digest, (const uint8_t *)tail, tail_blocks);
}

void dxbc_checksum(const void *data, size_t size, uint32_t digest[4])
{
    compute_digest(data, size, true, digest);
}

void md5(const void *data, size_t size, uint32_t digest[4])
{
    compute_digest(data, size, false, digest);
}
