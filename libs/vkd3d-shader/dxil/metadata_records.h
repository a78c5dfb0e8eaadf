/* The records of a metadata block. */
#ifndef VKD3D_DXIL_METADATA_RECORDS_H
#define VKD3D_DXIL_METADATA_RECORDS_H

#include "dxil/module.h"
#include "dxil/short_records.h"

enum dxil_metadata_record
{
    DXIL_RECORD_STRING = 1,
    DXIL_RECORD_VALUE,
    DXIL_RECORD_NODE,
    DXIL_RECORD_NAME,
    DXIL_RECORD_DISTINCT_NODE,
    DXIL_RECORD_KIND,
    DXIL_RECORD_NAMED_NODE = 10,
    DXIL_RECORD_FILE = 16,
    DXIL_RECORD_SUBPROGRAM = 21,
    DXIL_RECORD_LEXICAL_BLOCK,
    DXIL_RECORD_LEXICAL_BLOCK_FILE,
};

static inline bool dxil_record_has_number(uint32_t code)
{
    return code != DXIL_RECORD_NAME && code != DXIL_RECORD_KIND && code != DXIL_RECORD_NAMED_NODE;
}

/* Returns false at the end. A string or a name sets "text" instead of its operands; any other record clears it. */
static ALWAYS_INLINE bool dxil_take_metadata(
        struct dxil_module *module, struct bitstream_block *block, struct bitstream_record *record, const char **text)
{
    const uint64_t texts = BITSTREAM_CODE_BIT(DXIL_RECORD_STRING) | BITSTREAM_CODE_BIT(DXIL_RECORD_NAME);

    if ((*text = bitstream_take_text(block, texts, module->arena, record)))
        return true;
    if (!bitstream_take_record(block, 0, record))
        return false;
    if (UNLIKELY(record->code == DXIL_RECORD_STRING || record->code == DXIL_RECORD_NAME))
        *text = dxil_copy_text(module, record->operands, record->count);
    return true;
}

#endif
