/* LLVM's bitstream container: nested blocks of records, some packed by abbreviations. It knows no record's meaning. */
#ifndef VKD3D_DXIL_BITSTREAM_H
#define VKD3D_DXIL_BITSTREAM_H

#include "dxil/errors.h"
#include "vkd3d-common/vector.h"

#define BITSTREAM_BLOCK_INFO 0
/* Blocks with higher numbers can only be skipped. */
#define BITSTREAM_BLOCK_LIMIT 20

#define BITSTREAM_CODE_BIT(code) (1ull << (code))
/* A record's code and count. */
#define BITSTREAM_HEADER_WORDS 2

typedef VECTOR(struct bitstream_abbreviation) bitstream_abbreviations;
typedef VECTOR(uint32_t) bitstream_words;

struct bitstream
{
    struct shader_context *context;
    /* Followed by zeros, so that any position can be read with one load. */
    uint8_t *bytes;
    size_t size;
    bitstream_abbreviations shared[BITSTREAM_BLOCK_LIMIT];
    VECTOR(uint64_t) operands;
};

/* A place within a block. Copy it to come back later. */
struct bitstream_block
{
    struct bitstream *stream;
    uint32_t id;
    /* Of an abbreviation's id. */
    uint32_t width;
    uint64_t id_mask;
    /* In bits. */
    size_t position, end;
    bitstream_abbreviations own;
    /* The reader may set BITSTREAM_CODE_BIT() of records that it has no use for. They are passed over faster. */
    uint64_t ignored_codes;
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
};

/* Gives the first top-level block that has the given number. */
struct bitstream_block bitstream_open(
        struct bitstream *stream, struct shader_context *context, const void *data, size_t size, uint32_t id);
enum bitstream_entry bitstream_next(
        struct bitstream_block *block, struct bitstream_record *record, struct bitstream_block *inner);
/* Skips inner blocks. Returns false at the end. */
bool bitstream_next_record(struct bitstream_block *block, struct bitstream_record *record);
/* Adds records to "words", each as a header and then the operands cut to 32 bits. Returns true when it comes to an
 * inner block, and false at the end. The words grow in the scratch arena. */
bool bitstream_read_words(struct bitstream_block *block, bitstream_words *words, struct bitstream_block *inner);
void bitstream_read_block_info(struct bitstream_block *block);

static inline size_t bitstream_bits_left(const struct bitstream_block *block)
{
    return block->end - block->position;
}

#endif
