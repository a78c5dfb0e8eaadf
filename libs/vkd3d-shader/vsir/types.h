/* The type of a vsir value: a scalar, or a vector of up to four. Integers have no sign; operations do. */
#ifndef VKD3D_VSIR_TYPES_H
#define VKD3D_VSIR_TYPES_H

#include "vkd3d-common/common.h"

typedef uint8_t vsir_type;

enum vsir_scalar_type
{
    VSIR_VOID,
    VSIR_BOOL,
    VSIR_U16,
    VSIR_U32,
    VSIR_U64,
    VSIR_F16,
    VSIR_F32,
    VSIR_F64,
    VSIR_HANDLE,
};

#define VSIR_VECTOR(scalar, components) ((vsir_type)((scalar) | ((components)-1) << 4))
#define VSIR_TYPE_LIMIT 64

static inline vsir_type vsir_type_scalar(vsir_type type)
{
    return type & 0xf;
}

static inline uint32_t vsir_type_components(vsir_type type)
{
    return (type >> 4) + 1u;
}

/* These two hold for scalars only. */
static inline bool vsir_type_is_integer(vsir_type type)
{
    return type >= VSIR_U16 && type <= VSIR_U64;
}

static inline bool vsir_type_is_float(vsir_type type)
{
    return type >= VSIR_F16 && type <= VSIR_F64;
}

/* The width of one component. */
static inline uint32_t vsir_type_bits(vsir_type type)
{
    static const uint8_t bits[16] = {0, 1, 16, 32, 64, 16, 32, 64};

    return bits[vsir_type_scalar(type)];
}

/* The bits of one component. */
static inline uint64_t vsir_type_mask(vsir_type type)
{
    static const uint64_t masks[16] = {0, 1, UINT16_MAX, UINT32_MAX, UINT64_MAX, UINT16_MAX, UINT32_MAX, UINT64_MAX};

    return masks[vsir_type_scalar(type)];
}

static inline uint32_t vsir_type_bytes(vsir_type type)
{
    return vsir_type_bits(type) / 8 * vsir_type_components(type);
}

/* All that Direct3D promises of a scalar's place in a buffer. */
static inline uint32_t vsir_least_alignment(vsir_type type)
{
    return vsir_type_bits(type) == 16 ? 2 : 4;
}

/* The integer scalar that is as wide as the given one. */
static inline vsir_type vsir_type_as_integer(vsir_type type)
{
    return vsir_type_is_float(type) ? (vsir_type)(type - VSIR_F16 + VSIR_U16) : type;
}

#endif
