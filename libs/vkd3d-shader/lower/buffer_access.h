/* One piece of a raw or structured buffer, whatever the buffer is to the target: texels, a block or an address. */
#ifndef VKD3D_LOWER_BUFFER_ACCESS_H
#define VKD3D_LOWER_BUFFER_ACCESS_H

#include "lower/support.h"

enum buffer_form
{
    BUFFER_TEXELS,
    BUFFER_BLOCK,
    BUFFER_ADDRESS,
};

/* The place is element * stride + offset + bytes, where "element" and "offset" may be 0. */
struct buffer_access
{
    struct vsir_job *job;
    vsir_id handle;
    enum buffer_form form;
    vsir_id element, offset;
    uint32_t stride, bytes;
    /* A power of two that divides all of the place but "bytes". */
    uint32_t alignment;
    /* That part, in steps of 2 to the power of the index; 0 until it is needed. */
    vsir_id starts[5];
};

/* From the first three operands of an instruction, whose offset has at least the given alignment. */
struct buffer_access buffer_access_of(struct vsir_job *job, const vsir_id place[3], uint32_t alignment);

/* Whether one piece can be this many words, at "at" bytes beyond the place. */
bool buffer_takes_words(const struct buffer_access *access, uint32_t at, uint32_t count);
/* Whether it can be 16 bits. */
bool buffer_takes_halves(const struct buffer_access *access);
/* 0 or 16: where the 16 bits at "at" lie in their word. */
vsir_id buffer_half_shift(struct buffer_access *access, uint32_t at);

/* "type" is u16, u64 for an atomic, or one to four u32s. A word starts at the multiple of 4 at or before "at".
 * With "residency", the load is sparse and its code is stored there. */
vsir_id buffer_load(struct buffer_access *access, uint32_t at, vsir_type type, vsir_id *residency);
void buffer_store(struct buffer_access *access, uint32_t at, vsir_id value);
vsir_id buffer_atomic(
        struct buffer_access *access, uint32_t at, enum vsir_atomic_op op, vsir_id value, vsir_id comparand);
vsir_id buffer_size_in_bytes(struct vsir_job *job, vsir_id handle);

#endif
