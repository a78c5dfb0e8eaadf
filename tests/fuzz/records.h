/* LLVM's bitstream as a flat list that can be edited and written again. It shares no code with the library's reader,
 * so a fault there does not limit what the mutants reach. */
#ifndef TESTS_FUZZ_RECORDS_H
#define TESTS_FUZZ_RECORDS_H

#include "vkd3d-common/vector.h"
#include "vkd3d_shader.h"

enum item_kind
{
    ITEM_ENTER_BLOCK,
    ITEM_END_BLOCK,
    ITEM_RECORD,
};

struct bitstream_item
{
    enum item_kind kind;
    /* The block that is entered or ended, or that holds the record. */
    uint32_t block;
    uint32_t code;
    uint32_t first_operand, operand_count;
};

struct record_list
{
    VECTOR(struct bitstream_item) items;
    VECTOR(uint64_t) operands;
};

/* "bitcode" starts with the magic number. Returns false if it is malformed. Abbreviations are expanded and dropped. */
bool records_read(struct arena *arena, struct vkd3d_shader_code bitcode, struct record_list *list);
/* Blocks must still be balanced. */
struct vkd3d_shader_code records_write(struct arena *arena, const struct record_list *list);

#endif
