#include "vsir/cursor.h"
#include "vsir/lines.h"

void vsir_rewrite(struct vsir_program *program, vsir_id id, enum vsir_opcode op, uint32_t literal,
        const vsir_id *operands, uint32_t count)
{
    struct vsir_instruction *instruction = vsir_get(program, id);

    ASSERT(!vsir_is_global(program, id));
    if (UNLIKELY(vsir_op_is_access(op) && !vsir_op_is_access(instruction->op)))
        *program->accesses = (struct vsir_access_list){0};
    if (count > instruction->operand_count)
        instruction->operands = ARENA_NEW_UNCLEARED(program->arena, vsir_id, count);
    for (uint32_t i = 0; i < count; ++i)
        instruction->operands[i] = operands[i];
    instruction->operand_count = count;
    instruction->op = (uint16_t)op;
    instruction->literal = literal;
    program->has_op[op] = true;
}

void vsir_replace(struct vsir_program *program, vsir_id id, vsir_id value)
{
    ASSERT(vsir_type_of(program, id) == vsir_type_of(program, value));
    vsir_rewrite(program, id, VSIR_OP_COPY, 0, WORDS(value));
    vsir_get(program, id)->flags = 0;
}

void vsir_remove(struct vsir_cursor *cursor)
{
    struct vsir_instruction *instruction = vsir_get(cursor->b.program, cursor->at);

    *instruction = (struct vsir_instruction){.op = VSIR_OP_NOP, .next = instruction->next};
}

static vsir_id build_copy(struct vsir_builder *b, vsir_id id)
{
    const struct vsir_instruction original = *vsir_get(b->program, id);
    const vsir_id copy =
            vsir_build(b, original.op, original.type, original.literal, original.operands, original.operand_count);

    vsir_get(b->program, copy)->flags = original.flags;
    return copy;
}

vsir_id vsir_local_handle(struct vsir_cursor *cursor, vsir_id handle)
{
    struct arena *arena = cursor->b.program->arena;
    vsir_id copy;

    if (cursor->b.block == cursor->first_piece)
        return handle;
    if (!(copy = hash_table_get(&cursor->handles, cursor->b.block, handle)))
    {
        copy = build_copy(&cursor->b, handle);
        *hash_table_slot(arena, &cursor->handles, cursor->b.block, handle) = copy;
        *hash_table_slot(arena, &cursor->handles, cursor->b.block, copy) = copy;
    }
    return copy;
}

/* Call it before the instruction goes in the builder's block. */
static void bring_handles(struct vsir_cursor *cursor, vsir_id id)
{
    const struct vsir_program *program = cursor->b.program;
    vsir_id *operands = vsir_get(program, id)->operands;

    for (uint32_t i = 0; i < vsir_get(program, id)->operand_count; ++i)
    {
        if (vsir_type_of(program, operands[i]) == VSIR_HANDLE)
            operands[i] = vsir_local_handle(cursor, operands[i]);
    }
}

vsir_id vsir_clone(struct vsir_cursor *cursor, vsir_id id)
{
    ASSERT(vsir_get(cursor->b.program, id)->op != VSIR_OP_PHI);
    if (cursor->b.block != cursor->first_piece)
        bring_handles(cursor, id);
    return build_copy(&cursor->b, id);
}

/* The block's own terminator has moved on to a later piece, and what was noted of it with it. */
static void forget_old_ending(const struct vsir_builder *b)
{
    vsir_current_block(b)->hints = 0;
    if (vsir_has_lines(b->program))
        vsir_end_block_on_line(b->program, vsir_current_block(b));
}

struct vsir_selection vsir_begin_if(struct vsir_cursor *cursor, vsir_id condition)
{
    struct vsir_builder *b = &cursor->b;
    const uint32_t arm = vsir_add_block(b->program, b->function);
    const struct vsir_selection selection = {b->block, vsir_add_block(b->program, b->function)};

    vsir_end_with_branch(b, condition, arm, selection.merge);
    forget_old_ending(b);
    b->block = arm;
    return selection;
}

vsir_id vsir_end_if(struct vsir_cursor *cursor, struct vsir_selection selection, vsir_id value, vsir_id otherwise)
{
    struct vsir_builder *b = &cursor->b;
    const uint32_t arm = b->block;
    const struct vsir_instruction *phi;
    vsir_id id;

    vsir_end_with_jump(b, selection.merge);
    b->block = selection.merge;
    if (!value)
        return 0;
    id = vsir_build_phi(b, vsir_type_of(b->program, value), 2);
    phi = vsir_get(b->program, id);
    phi->operands[0] = value;
    phi->operands[1] = otherwise;
    vsir_phi_blocks(phi)[0] = arm;
    vsir_phi_blocks(phi)[1] = selection.header;
    return id;
}

struct vsir_repetition vsir_begin_repeat(struct vsir_cursor *cursor, vsir_id first)
{
    struct vsir_builder *b = &cursor->b;
    const uint32_t before = b->block, header = vsir_add_block(b->program, b->function);
    vsir_id phi;

    vsir_end_with_jump(b, header);
    forget_old_ending(b);
    b->block = header;
    phi = vsir_build_phi(b, vsir_type_of(b->program, first), 2);
    vsir_get(b->program, phi)->operands[0] = first;
    vsir_phi_blocks(vsir_get(b->program, phi))[0] = before;
    return (struct vsir_repetition){header, phi};
}

void vsir_end_repeat(struct vsir_cursor *cursor, struct vsir_repetition repetition, vsir_id again, vsir_id next)
{
    struct vsir_builder *b = &cursor->b;
    const uint32_t after = vsir_add_block(b->program, b->function);
    const struct vsir_instruction *phi = vsir_get(b->program, repetition.value);

    phi->operands[1] = next;
    vsir_phi_blocks(phi)[1] = b->block;
    vsir_end_with_branch(b, again, repetition.header, after);
    b->block = after;
}

void vsir_guard(struct vsir_cursor *cursor, vsir_id condition)
{
    struct vsir_program *program = cursor->b.program;
    const vsir_type type = vsir_type_of(program, cursor->at);
    const struct vsir_selection selection = vsir_begin_if(cursor, condition);
    const vsir_id guarded = vsir_clone(cursor, cursor->at);

    vsir_replace(program, cursor->at, vsir_end_if(cursor, selection, guarded, vsir_constant(program, type, 0)));
}

static void append(struct vsir_cursor *cursor, vsir_id id)
{
    struct vsir_block *block = vsir_current_block(&cursor->b);

    if (vsir_get(cursor->b.program, id)->op != VSIR_OP_NOP)
        vsir_insert(cursor->b.program, block, block->last, id);
}

/* Takes the instructions after "previous" out of the builder's block. */
static void cut_after(struct vsir_cursor *cursor, vsir_id previous)
{
    struct vsir_block *block = vsir_current_block(&cursor->b);

    *(previous ? &vsir_get(cursor->b.program, previous)->next : &block->first) = 0;
    block->last = previous;
}

/* The slow way on, once a block has been split: each instruction moves, and may need its handles made again. */
static void walk_after_split(
        struct vsir_cursor *cursor, vsir_id rest, const uint8_t *wanted, vsir_visitor *visit, void *data)
{
    struct vsir_program *program = cursor->b.program;
    struct vsir_block *piece, ending = cursor->original;

    for (vsir_id id = rest; id; id = rest)
    {
        rest = vsir_get(program, id)->next;
        cursor->at = id;
        if (wanted[vsir_get(program, id)->op])
        {
            bring_handles(cursor, id);
            visit(data, id);
        }
        bring_handles(cursor, id);
        append(cursor, id);
    }

    piece = vsir_current_block(&cursor->b);
    ending.first = piece->first;
    ending.last = piece->last;
    *piece = ending;
    if (!cursor->last_pieces)
        cursor->last_pieces = ARENA_NEW(program->arena, uint32_t, cursor->original_count);
    cursor->last_pieces[cursor->first_piece] = cursor->b.block;
}

static void walk_block(struct vsir_cursor *cursor, const uint8_t *wanted, vsir_visitor *visit, void *data)
{
    const struct vsir_program *program = cursor->b.program;
    vsir_id previous = 0, rest;

    for (vsir_id id = vsir_current_block(&cursor->b)->first;; id = rest)
    {
        const struct vsir_instruction *const instructions = program->instructions.items;
        struct vsir_block *block;

        for (; id && !wanted[instructions[id].op]; id = instructions[id].next)
            previous = id;
        if (!id)
            return;

        rest = instructions[id].next;
        cursor->original = *vsir_current_block(&cursor->b);
        cursor->at = id;
        cut_after(cursor, previous);
        visit(data, id);
        if (UNLIKELY(cursor->b.block != cursor->first_piece))
        {
            bring_handles(cursor, id);
            append(cursor, id);
            walk_after_split(cursor, rest, wanted, visit, data);
            return;
        }
        append(cursor, id);

        block = vsir_current_block(&cursor->b);
        previous = block->last;
        *(previous ? &vsir_get(program, previous)->next : &block->first) = rest;
        if (rest)
            block->last = cursor->original.last;
    }
}

/* All at once, since a block with many predecessors would otherwise be searched once for each. */
static void mend_phis(const struct vsir_cursor *cursor)
{
    const struct vsir_program *program = cursor->b.program;

    for (uint32_t block = 0; block < cursor->original_count; ++block)
    {
        for (const struct vsir_instruction *phi = vsir_get(program, cursor->b.function->blocks.items[block].first);
                phi->op == VSIR_OP_PHI; phi = vsir_get(program, phi->next))
        {
            uint32_t *sources = vsir_phi_blocks(phi);

            for (uint32_t i = 0; i < phi->operand_count; ++i)
            {
                if (cursor->last_pieces[sources[i]])
                    sources[i] = cursor->last_pieces[sources[i]];
            }
        }
    }
}

struct visit_on_line
{
    struct vsir_program *program;
    vsir_visitor *visit;
    void *data;
};

/* What is built for an instruction comes from that instruction's line. */
static void visit_on_line(void *data, vsir_id id)
{
    const struct visit_on_line *inner = data;

    vsir_set_line(inner->program, vsir_line_of(inner->program, id));
    inner->visit(inner->data, id);
    vsir_set_line(inner->program, (struct source_location){0});
}

void vsir_walk_some(struct vsir_cursor *cursor, struct vsir_program *program, struct vsir_function *function,
        const bool *blocks, const uint8_t wanted[VSIR_OP_COUNT], vsir_visitor *visit, void *data)
{
    struct visit_on_line inner = {program, visit, data};

    ASSERT(!function->structure && !wanted[VSIR_OP_PHI]);
    if (UNLIKELY(vsir_has_lines(program)))
    {
        visit = visit_on_line;
        data = &inner;
    }
    *cursor = (struct vsir_cursor){.b = {program, function, 0}, .original_count = function->blocks.count};
    for (uint32_t block = 0; block < cursor->original_count; ++block)
    {
        cursor->b.block = cursor->first_piece = block;
        if (!blocks || blocks[block])
            walk_block(cursor, wanted, visit, data);
    }
    if (cursor->last_pieces)
        mend_phis(cursor);
}

void vsir_walk(struct vsir_cursor *cursor, struct vsir_program *program, struct vsir_function *function,
        const uint8_t wanted[VSIR_OP_COUNT], vsir_visitor *visit, void *data)
{
    vsir_walk_some(cursor, program, function, NULL, wanted, visit, data);
}
