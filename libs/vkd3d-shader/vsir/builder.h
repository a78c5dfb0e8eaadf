/* Adds instructions and blocks to a vsir function. It checks nothing: front ends check their input. */
#ifndef VKD3D_VSIR_BUILDER_H
#define VKD3D_VSIR_BUILDER_H

#include "vsir/program.h"

struct vsir_builder
{
    struct vsir_program *program;
    struct vsir_function *function;
    /* New instructions go at the end of this block. */
    uint32_t block;
};

static inline struct vsir_block *vsir_current_block(const struct vsir_builder *b)
{
    return &b->function->blocks.items[b->block];
}

/* Makes an instruction that is in no block yet. The caller fills the operands in. */
static ALWAYS_INLINE vsir_id vsir_create(
        struct vsir_program *program, enum vsir_opcode op, vsir_type type, uint32_t literal, uint32_t operand_count)
{
    vsir_id *operands = ARENA_NEW_UNCLEARED(program->arena, vsir_id, operand_count);

    program->has_op[op] = true;
    *VECTOR_PUSH(program->arena, &program->instructions) = (struct vsir_instruction){
            .op = (uint16_t)op, .type = type, .literal = literal, .operand_count = operand_count, .operands = operands};
    return program->instructions.count - 1;
}

/* Links "id" into a block after "previous", or at the start if that is 0. */
static inline void vsir_insert(struct vsir_program *program, struct vsir_block *block, vsir_id previous, vsir_id id)
{
    vsir_id *link = previous ? &vsir_get(program, previous)->next : &block->first;

    vsir_get(program, id)->next = *link;
    *link = id;
    if (block->last == previous)
        block->last = id;
}

/* Whether one more instruction fits without a call. A function that calls only as its last step saves no registers,
 * which would cost as much as the building itself. */
static ALWAYS_INLINE bool vsir_has_room(const struct vsir_program *program, uint32_t operand_count)
{
    return program->instructions.count < program->instructions.capacity
            && arena_has_room(program->arena, operand_count * sizeof(vsir_id));
}

/* For when vsir_has_room() holds. Bytes are stored last, since such a store may alias all that has been loaded.
 * The fields are stored one by one: a copy of the whole would wait for them to reach the stack. */
static ALWAYS_INLINE vsir_id vsir_build_in_room(struct vsir_builder *b, enum vsir_opcode op, vsir_type type,
        uint8_t flags, uint32_t literal, const vsir_id *operands, uint32_t operand_count)
{
    struct vsir_program *program = b->program;
    vsir_id *const to = arena_alloc_in_room(program->arena, operand_count * sizeof(vsir_id));

    for (size_t i = 0; i < operand_count; ++i)
        to[i] = operands[i];

    const vsir_id id = program->instructions.count++;
    struct vsir_instruction *const instruction = vsir_get(program, id);
    struct vsir_block *const block = vsir_current_block(b);

    instruction->operands = to;
    instruction->operand_count = operand_count;
    instruction->literal = literal;
    instruction->next = 0;
    *(block->last ? &vsir_get(program, block->last)->next : &block->first) = id;
    block->last = id;
    instruction->op = (uint16_t)op;
    instruction->type = type;
    instruction->flags = flags;
    program->has_op[op] = true;
    return id;
}

vsir_id vsir_grow_and_build(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, uint32_t literal,
        const vsir_id *operands, uint32_t operand_count);

static ALWAYS_INLINE vsir_id vsir_build_inline(struct vsir_builder *b, enum vsir_opcode op, vsir_type type,
        uint32_t literal, const vsir_id *operands, uint32_t operand_count)
{
    if (UNLIKELY(!vsir_has_room(b->program, operand_count)))
        return vsir_grow_and_build(b, op, type, literal, operands, operand_count);
    return vsir_build_in_room(b, op, type, 0, literal, operands, operand_count);
}

/* Usually called with WORDS(...) for the last two arguments. */
vsir_id vsir_build(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, uint32_t literal,
        const vsir_id *operands, uint32_t operand_count);
vsir_id vsir_build1(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, vsir_id x);
vsir_id vsir_build2(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, vsir_id x, vsir_id y);
vsir_id vsir_build_select(struct vsir_builder *b, vsir_id condition, vsir_id if_true, vsir_id if_false);
/* The caller fills in the values and vsir_phi_blocks(). */
vsir_id vsir_build_phi(struct vsir_builder *b, vsir_type type, uint32_t incoming_count);
/* Absent operands are 0. */
vsir_id vsir_build_image_op(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, uint32_t literal,
        const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT]);
/* "place" is the handle, the element and the offset. The load sets the components in "mask", which is not 0, and
 * returns itself. The store passes over components that are 0. */
vsir_id vsir_build_buffer_load(
        struct vsir_builder *b, vsir_type scalar, const vsir_id place[3], uint32_t mask, vsir_id components[4]);
void vsir_build_buffer_store(struct vsir_builder *b, const vsir_id place[3], const vsir_id components[4]);
/* Makes a load, sample or gather of the block sparse, if it is not yet, and gives its residency code. */
vsir_id vsir_add_residency(struct vsir_program *program, struct vsir_block *block, vsir_id access);

/* These fold what they can, so the result may be an existing value. A vector of one is its scalar. */
vsir_id vsir_build_vector(struct vsir_builder *b, const vsir_id *components, uint32_t count);
vsir_id vsir_build_extract(struct vsir_builder *b, vsir_id vector, uint32_t component);
vsir_id vsir_build_bitcast(struct vsir_builder *b, vsir_type type, vsir_id value);
/* IADD, ISUB, IMUL, AND, OR, XOR, SHL or USHR on u32s. */
vsir_id vsir_build_u32_op(struct vsir_builder *b, enum vsir_opcode op, vsir_id x, vsir_id y);
vsir_id vsir_build_u32_op_constant(struct vsir_builder *b, enum vsir_opcode op, vsir_id x, uint32_t y);

/* Equal scalar constants are one value. "bits" is cut to the type's width. */
vsir_id vsir_constant(struct vsir_program *program, vsir_type type, uint64_t bits);
/* A constant of a float type. For f16, the value must be 0 or a normal half. */
vsir_id vsir_float_constant(struct vsir_program *program, vsir_type type, double value);
vsir_id vsir_undef(struct vsir_program *program, vsir_type type);

static inline vsir_id vsir_u32(struct vsir_program *program, uint32_t value)
{
    return vsir_constant(program, VSIR_U32, value);
}

/* These return the new index. A block starts empty, and ends in "unreachable". */
uint32_t vsir_add_block(struct vsir_program *program, struct vsir_function *function);
uint32_t vsir_add_temp(struct vsir_program *program, struct vsir_function *function, vsir_type type);
uint32_t vsir_add_variable(struct vsir_program *program, enum vsir_storage storage, vsir_type type, uint32_t length);

void vsir_end_with_return(struct vsir_builder *b);
void vsir_end_with_jump(struct vsir_builder *b, uint32_t target);
void vsir_end_with_branch(struct vsir_builder *b, vsir_id condition, uint32_t if_true, uint32_t if_false);
/* The caller fills in the block's successors and case values. */
void vsir_end_with_switch(struct vsir_builder *b, vsir_id selector, uint32_t case_count);

#endif
