/* Small helpers that every part of the library uses. */
#ifndef VKD3D_COMMON_H
#define VKD3D_COMMON_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define FALLTHROUGH __attribute__((fallthrough))

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#else
#define PRINTF_LIKE(format_index, first) __attribute__((format(printf, format_index, first)))
#endif

/* Expands to two arguments: an array of the given words, and its length. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, (uint32_t)(sizeof((const uint32_t[]){__VA_ARGS__}) / 4)

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Direct3D's formats are little-endian, as is every host that runs its programs. */
static inline uint32_t read_u32(const void *unaligned)
{
    uint32_t value;

    memcpy(&value, unaligned, sizeof(value));
    return value;
}

static inline uint32_t float_bits(float value)
{
    return read_u32(&value);
}

static inline uint32_t half_to_float_bits(uint16_t half)
{
    const uint32_t sign = (half & 0x8000u) << 16, magnitude = half & 0x7fff;

    if (magnitude >= 0x7c00)
        return sign | 0x7f800000 | magnitude << 13;
    if (magnitude < 0x400)
        return sign | float_bits((float)magnitude / (1 << 24));
    return sign | ((magnitude << 13) + (112u << 23));
}

static inline uint64_t double_bits(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

#endif
