/* Changes a function that is still a graph: a walk over its instructions, rewriting in place, and splitting blocks.
 *
 * While the cursor is at an instruction, that one and the rest of its block are set aside. So the builder, which only
 * appends, puts new instructions before it, and may end the block and go on in another. The rest then follows
 * wherever the builder stands. An instruction keeps its id when it is rewritten, so no use has to be found. */
#ifndef VKD3D_VSIR_CURSOR_H
#define VKD3D_VSIR_CURSOR_H

#include "vsir/builder.h"

struct vsir_cursor
{
    struct vsir_builder b;
    /* The instruction that the cursor is at. */
    vsir_id at;

    /* The block that the walk is in, as it was before any split. */
    uint32_t first_piece;
    struct vsir_block original;
    /* By original block: the piece that now has its terminator, or 0. NULL until a block is split. */
    uint32_t *last_pieces;
    uint32_t original_count;
    /* From a handle and a piece to the copy that the piece uses. */
    struct hash_table handles;
};

typedef void vsir_visitor(void *data, vsir_id id);

/* Stops at each instruction whose operation has a non-zero entry in "wanted". */
void vsir_walk(struct vsir_cursor *cursor, struct vsir_program *program, struct vsir_function *function,
        const uint8_t wanted[VSIR_OP_COUNT], vsir_visitor *visit, void *data);
/* The same, but only in the blocks that are marked. */
void vsir_walk_some(struct vsir_cursor *cursor, struct vsir_program *program, struct vsir_function *function,
        const bool *blocks, const uint8_t wanted[VSIR_OP_COUNT], vsir_visitor *visit, void *data);

/* Gives an instruction another operation and other operands. Its type and flags stay. */
void vsir_rewrite(struct vsir_program *program, vsir_id id, enum vsir_opcode op, uint32_t literal,
        const vsir_id *operands, uint32_t count);
/* Makes an instruction stand for another value, which must be ready by then. */
void vsir_replace(struct vsir_program *program, vsir_id id, vsir_id value);
/* Drops the instruction that the cursor is at, which nothing may use. */
void vsir_remove(struct vsir_cursor *cursor);
/* Builds a copy of an instruction other than a phi. */
vsir_id vsir_clone(struct vsir_cursor *cursor, vsir_id id);

/* The blocks round code that only some lanes run. */
struct vsir_selection
{
    uint32_t header, merge;
};

/* What is built between these two runs only if the condition holds. "value" is made there; the result is "value" for
 * the lanes that ran it and "otherwise" for the rest. Both may be 0. */
struct vsir_selection vsir_begin_if(struct vsir_cursor *cursor, vsir_id condition);
vsir_id vsir_end_if(struct vsir_cursor *cursor, struct vsir_selection selection, vsir_id value, vsir_id otherwise);
/* A loop that carries one value, which is "first" in its first iteration. */
struct vsir_repetition
{
    uint32_t header;
    vsir_id value;
};

/* What is built between these two runs once, and then again with the value "next" for as long as "again" holds. */
struct vsir_repetition vsir_begin_repeat(struct vsir_cursor *cursor, vsir_id first);
void vsir_end_repeat(struct vsir_cursor *cursor, struct vsir_repetition repetition, vsir_id again, vsir_id next);
/* Makes the instruction that the cursor is at, which has a value, run only if the condition holds, and otherwise give
 * zero. */
void vsir_guard(struct vsir_cursor *cursor, vsir_id condition);
/* A handle cannot leave its block, so this gives one that is equal to it in the builder's. */
vsir_id vsir_local_handle(struct vsir_cursor *cursor, vsir_id handle);

#endif
