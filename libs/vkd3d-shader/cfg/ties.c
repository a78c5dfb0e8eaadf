#include "cfg/ties.h"
#include "vsir/builder.h"

#include <stdlib.h>

/* A handle cannot leave its block, so each instruction that moves gets copies of its own. */
static void move_instruction(struct vsir_builder *b, vsir_id id)
{
    vsir_id *operands = vsir_get(b->program, id)->operands;

    for (uint32_t i = 0; i < vsir_get(b->program, id)->operand_count; ++i)
    {
        const struct vsir_instruction handle = *vsir_get(b->program, operands[i]);

        if (handle.type != VSIR_HANDLE)
            continue;
        operands[i] = vsir_build(b, handle.op, handle.type, handle.literal, handle.operands, handle.operand_count);
        vsir_get(b->program, operands[i])->flags = handle.flags;
    }
    vsir_insert(b->program, vsir_current_block(b), vsir_current_block(b)->last, id);
}

static void make_tie(struct vsir_program *program, struct vsir_function *function, const struct vsir_tie *tie)
{
    struct vsir_builder rest = {program, function, vsir_add_block(program, function)};
    struct vsir_builder front = {program, function, tie->block};
    struct vsir_block *block = vsir_current_block(&front);
    vsir_id last = block->first, moving;

    for (uint32_t i = 1; i < tie->length; ++i)
        last = vsir_get(program, last)->next;
    /* A sparse load and its residency code stay together. */
    if (vsir_get(program, last)->flags & VSIR_FLAG_SPARSE)
        last = vsir_get(program, last)->next;
    moving = vsir_get(program, last)->next;

    *vsir_current_block(&rest) = *block;
    vsir_current_block(&rest)->first = vsir_current_block(&rest)->last = 0;
    vsir_get(program, last)->next = 0;
    block->last = last;
    block->hints = 0;
    vsir_end_with_branch(&front, vsir_constant(program, VSIR_BOOL, 1), rest.block, tie->header);
    for (vsir_id next; moving; moving = next)
    {
        next = vsir_get(program, moving)->next;
        move_instruction(&rest, moving);
    }
}

/* A block's later cuts come first, which leaves the earlier ones where they were. */
static int compare_ties(const void *first, const void *second)
{
    const struct vsir_tie *a = first, *b = second;

    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    if (a->length != b->length)
        return a->length > b->length ? -1 : 1;
    return (a->header > b->header) - (a->header < b->header);
}

void vsir_make_ties(struct vsir_program *program, struct vsir_function *function, struct vsir_tie *ties, uint32_t count)
{
    qsort(ties, count, sizeof(*ties), compare_ties);
    for (uint32_t i = 0; i < count; ++i)
        make_tie(program, function, &ties[i]);
}
