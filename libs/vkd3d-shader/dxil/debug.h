/* Names and source lines, which a container keeps in further modules beside the one that is translated. Those never
 * decide what the shader does, so a fault in them is only a warning. */
#ifndef VKD3D_DXIL_DEBUG_H
#define VKD3D_DXIL_DEBUG_H

#include "dxil/metadata_records.h"
#include "dxil/reader.h"

/* By metadata number. */
typedef VECTOR(const char *) dxil_texts;

/* Passes over a module's own records, and takes in its abbreviations. Returns false at the end. */
static inline bool dxil_next_inner_block(struct bitstream_block *module, struct bitstream_block *inner)
{
    struct bitstream_record record;
    enum bitstream_entry entry;

    while ((entry = bitstream_next(module, UINT64_MAX, &record, inner)) == BITSTREAM_RECORD)
        ;
    if (entry == BITSTREAM_BLOCK && inner->id == BITSTREAM_BLOCK_INFO)
        bitstream_read_block_info(inner);
    return entry == BITSTREAM_BLOCK;
}

/* names.c; for after the resources are declared. */
void dxil_name_resources(struct dxil_reader *r);

/* lines.c */

/* The instructions of one block that have not been translated yet. */
struct dxil_line_cursor
{
    const struct dxil_line *next, *end;
};

/* Sets the reader's "lines", if the container has any. */
void dxil_read_lines(struct dxil_reader *r);
struct dxil_line_cursor dxil_lines_of_block(
        const struct dxil_reader *r, const struct dxil_function *function, uint32_t block);
/* Call it before each instruction of the block but its phis. */
void dxil_set_line(struct dxil_reader *r, struct dxil_line_cursor *cursor, uint32_t code);

#endif
