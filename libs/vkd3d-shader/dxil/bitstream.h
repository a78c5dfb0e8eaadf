/* LLVM's bitstream container: nested blocks of records, some packed by abbreviations. It knows no record's meaning. */
#ifndef VKD3D_DXIL_BITSTREAM_H
#define VKD3D_DXIL_BITSTREAM_H

#include "dxil/errors.h"
#include "vkd3d-common/vector.h"

#define BITSTREAM_BLOCK_INFO 0
/* Blocks with higher numbers can only be skipped. */
#define BITSTREAM_BLOCK_LIMIT 20

#define BITSTREAM_CODE_BIT(code) (1ull << (code))
/* There is always room for this many operands. */
#define BITSTREAM_MAX_FIELDS 64

enum bitstream_id
{
    BITSTREAM_END_BLOCK,
    BITSTREAM_ENTER_BLOCK,
    BITSTREAM_DEFINE_ABBREVIATION,
    BITSTREAM_UNABBREVIATED,
    BITSTREAM_FIRST_DEFINED,
};

/* What nearly every abbreviation comes to: a literal code, numbers of 6-bit chunks, a tail of up to three short fields,
 * and perhaps an array. Records of these shapes are read by short_records.h. */
enum bitstream_shape
{
    BITSTREAM_SHAPE_OTHER,
    /* Two numbers, and a tail of up to two fixed fields. */
    BITSTREAM_SHAPE_PAIR,
    BITSTREAM_SHAPE_NUMBER_AND_TAIL,
    BITSTREAM_SHAPE_TAIL,
    /* One number of 8-bit chunks. */
    BITSTREAM_SHAPE_WIDE_NUMBER,
    /* A tail, then an array: of fixed fields of up to 8 bits, of characters, or of numbers. */
    BITSTREAM_SHAPE_SMALL_ARRAY,
    BITSTREAM_SHAPE_CHARACTERS,
    BITSTREAM_SHAPE_NUMBERS,
};

#define BITSTREAM_TAIL_FIELDS 3
#define BITSTREAM_TAIL_BITS 16

struct bitstream_abbreviation
{
    /* The place of its fields' definitions, in bits. A record of no known shape is read by reading those again. */
    uint32_t definition;
    uint8_t field_count;
    uint8_t shape; /* enum bitstream_shape */
    /* The count leaves out the array. */
    uint8_t code, count;
    uint8_t tail_width, element_width;
    uint8_t shifts[BITSTREAM_TAIL_FIELDS];
    uint32_t masks[BITSTREAM_TAIL_FIELDS];
    /* The flags of the tail's VBR chunks. */
    uint32_t more;
};

typedef VECTOR(struct bitstream_abbreviation) bitstream_abbreviations;

struct bitstream
{
    struct shader_context *context;
    size_t size;
    bitstream_abbreviations shared[BITSTREAM_BLOCK_LIMIT];
    VECTOR(uint64_t) operands;
};

/* A place within a block. Copy it to come back later. */
struct bitstream_block
{
    struct bitstream *stream;
    /* The whole stream's. Zeros follow, so that any position can be read with one load. */
    const uint8_t *bytes;
    uint32_t id;
    /* Of an abbreviation's id. */
    uint32_t width;
    /* 0 if ids are too wide for short records, so that none seems to be one. */
    uint64_t id_mask;
    /* In bits. */
    size_t position, end;
    bitstream_abbreviations abbreviations;
};

/* The operands last until the next record is read. */
struct bitstream_record
{
    uint32_t code, count;
    const uint64_t *operands;
};

enum bitstream_entry
{
    BITSTREAM_END,
    BITSTREAM_RECORD,
    /* The outer block has already moved past it, so to skip a block is to ignore it. */
    BITSTREAM_BLOCK,
    /* Definitions of abbreviations, or an ignored record. Only bitstream_read_any() gives this. */
    BITSTREAM_NOTHING,
};

/* Gives the first top-level block that has the given number. */
struct bitstream_block bitstream_open(
        struct bitstream *stream, struct shader_context *context, const void *data, size_t size, uint32_t id);
/* "ignored" has BITSTREAM_CODE_BIT() of the records that the caller has no use for. They are passed over faster. */
enum bitstream_entry bitstream_next(struct bitstream_block *block, uint64_t ignored, struct bitstream_record *record,
        struct bitstream_block *inner);
/* One entry of any kind, the slow way. */
enum bitstream_entry bitstream_read_any(struct bitstream_block *block, uint64_t ignored,
        struct bitstream_record *record, struct bitstream_block *inner);
/* Skips inner blocks. Returns false at the end. */
bool bitstream_next_record(struct bitstream_block *block, struct bitstream_record *record);
void bitstream_read_block_info(struct bitstream_block *block);

static inline size_t bitstream_bits_left(const struct bitstream_block *block)
{
    return block->end - block->position;
}

#endif
