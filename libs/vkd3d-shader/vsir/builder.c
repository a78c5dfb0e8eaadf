#include "vsir/builder.h"

NEVER_INLINE vsir_id vsir_grow_and_build(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, uint32_t literal,
        const vsir_id *operands, uint32_t operand_count)
{
    const vsir_id id = vsir_create(b->program, op, type, literal, operand_count);

    for (uint32_t i = 0; i < operand_count; ++i)
        vsir_get(b->program, id)->operands[i] = operands[i];
    vsir_insert(b->program, vsir_current_block(b), vsir_current_block(b)->last, id);
    return id;
}

vsir_id vsir_build(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, uint32_t literal,
        const vsir_id *operands, uint32_t operand_count)
{
    return vsir_build_inline(b, op, type, literal, operands, operand_count);
}

vsir_id vsir_build1(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, vsir_id x)
{
    return vsir_build_inline(b, op, type, 0, WORDS(x));
}

vsir_id vsir_build2(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, vsir_id x, vsir_id y)
{
    return vsir_build_inline(b, op, type, 0, WORDS(x, y));
}

vsir_id vsir_build_select(struct vsir_builder *b, vsir_id condition, vsir_id if_true, vsir_id if_false)
{
    if (vsir_is_constant(b->program, condition))
        return vsir_get(b->program, condition)->bits ? if_true : if_false;
    return vsir_build_inline(
            b, VSIR_OP_SELECT, vsir_type_of(b->program, if_true), 0, WORDS(condition, if_true, if_false));
}

vsir_id vsir_build_phi(struct vsir_builder *b, vsir_type type, uint32_t incoming_count)
{
    const vsir_id id = vsir_create(b->program, VSIR_OP_PHI, type, 0, incoming_count * 2);

    vsir_get(b->program, id)->operand_count = incoming_count;
    vsir_insert(b->program, vsir_current_block(b), vsir_current_block(b)->last, id);
    return id;
}

vsir_id vsir_build_image_op(struct vsir_builder *b, enum vsir_opcode op, vsir_type type, uint32_t literal,
        const vsir_id operands[VSIR_IMAGE_OPERAND_COUNT])
{
    uint32_t count = VSIR_IMAGE_OPERAND_COUNT;

    while (count > 1 && !operands[count - 1])
        --count;
    if (operands[VSIR_IMAGE_OFFSET])
        b->program->properties.flags |= VSIR_PROGRAM_TEXEL_OFFSETS;
    return vsir_build(b, op, type, literal, operands, count);
}

vsir_id vsir_build_buffer_load(
        struct vsir_builder *b, vsir_type scalar, const vsir_id place[3], uint32_t mask, vsir_id components[4])
{
    const uint32_t count = 32 - (uint32_t)__builtin_clz(mask);
    const vsir_id load =
            vsir_build(b, VSIR_OP_BUFFER_LOAD, VSIR_VECTOR(scalar, count), vsir_least_alignment(scalar), place, 3);

    for (uint32_t i = 0; i < count; ++i)
    {
        if (mask >> i & 1)
            components[i] = vsir_build_extract(b, load, i);
    }
    return load;
}

void vsir_build_buffer_store(struct vsir_builder *b, const vsir_id place[3], const vsir_id components[4])
{
    vsir_id operands[7] = {place[0], place[1], place[2]};
    uint32_t count = 0;

    for (uint32_t i = 0; i < 4; ++i)
    {
        operands[3 + i] = components[i];
        count = components[i] ? 4 + i : count;
    }
    if (count)
        vsir_build(b, VSIR_OP_BUFFER_STORE, VSIR_VOID,
                vsir_least_alignment(vsir_type_of(b->program, operands[count - 1])), operands, count);
}

vsir_id vsir_add_residency(struct vsir_program *program, struct vsir_block *block, vsir_id access)
{
    vsir_id code;

    if (vsir_get(program, access)->flags & VSIR_FLAG_SPARSE)
        return vsir_get(program, access)->next;
    vsir_get(program, access)->flags |= VSIR_FLAG_SPARSE;
    code = vsir_create(program, VSIR_OP_RESIDENCY, VSIR_U32, 0, 1);
    vsir_get(program, code)->operands[0] = access;
    vsir_insert(program, block, access, code);
    return code;
}

/* The vector that the components were taken from, whole and in order, or 0. */
static vsir_id common_source(const struct vsir_program *program, const vsir_id *components, uint32_t count)
{
    vsir_id source = 0;

    for (uint32_t i = 0; i < count; ++i)
    {
        const struct vsir_instruction *component = vsir_get(program, components[i]);

        if (component->op != VSIR_OP_EXTRACT || component->literal != i || (i && component->operands[0] != source))
            return 0;
        source = component->operands[0];
    }
    if (vsir_get(program, source)->op == VSIR_OP_BUFFER_LOAD)
        return 0;
    return vsir_type_components(vsir_type_of(program, source)) == count ? source : 0;
}

vsir_id vsir_build_vector(struct vsir_builder *b, const vsir_id *components, uint32_t count)
{
    const vsir_type type = VSIR_VECTOR(vsir_type_of(b->program, components[0]), count);
    bool constant = true;
    vsir_id id;

    if (count == 1)
        return components[0];
    if ((id = common_source(b->program, components, count)))
        return id;
    for (uint32_t i = 0; i < count && constant; ++i)
        constant = vsir_is_constant(b->program, components[i]);
    if (!constant)
        return vsir_build(b, VSIR_OP_CONSTRUCT, type, 0, components, count);

    id = vsir_create(b->program, VSIR_OP_CONSTANT_VECTOR, type, 0, count);
    memcpy(vsir_get(b->program, id)->operands, components, count * sizeof(*components));
    return id;
}

vsir_id vsir_build_extract(struct vsir_builder *b, vsir_id vector, uint32_t component)
{
    const struct vsir_instruction *source = vsir_get(b->program, vector);

    if (vsir_type_components(source->type) == 1)
        return vector;
    if (source->op == VSIR_OP_CONSTRUCT || source->op == VSIR_OP_CONSTANT_VECTOR)
        return source->operands[component];
    return vsir_build_inline(b, VSIR_OP_EXTRACT, vsir_type_scalar(source->type), component, WORDS(vector));
}

vsir_id vsir_build_bitcast(struct vsir_builder *b, vsir_type type, vsir_id value)
{
    const struct vsir_instruction *source = vsir_get(b->program, value);

    if (source->type == type)
        return value;
    if (source->op == VSIR_OP_CONSTANT && vsir_type_components(type) == 1)
        return vsir_constant(b->program, type, source->bits);
    if (source->op == VSIR_OP_BITCAST && vsir_type_of(b->program, source->operands[0]) == type)
        return source->operands[0];
    return vsir_build1(b, VSIR_OP_BITCAST, type, value);
}

static uint32_t fold_u32(enum vsir_opcode op, uint32_t x, uint32_t y)
{
    switch (op)
    {
        case VSIR_OP_IADD:
            return x + y;
        case VSIR_OP_ISUB:
            return x - y;
        case VSIR_OP_IMUL:
            return x * y;
        case VSIR_OP_AND:
            return x & y;
        case VSIR_OP_OR:
            return x | y;
        case VSIR_OP_XOR:
            return x ^ y;
        case VSIR_OP_SHL:
            return x << (y & 31);
        default:
            return x >> (y & 31);
    }
}

static uint32_t right_identity(enum vsir_opcode op)
{
    if (op == VSIR_OP_AND)
        return UINT32_MAX;
    return op == VSIR_OP_IMUL;
}

vsir_id vsir_build_u32_op_constant(struct vsir_builder *b, enum vsir_opcode op, vsir_id x, uint32_t y)
{
    if (y == right_identity(op))
        return x;
    if (vsir_is_constant(b->program, x))
        return vsir_u32(b->program, fold_u32(op, (uint32_t)vsir_get(b->program, x)->bits, y));
    return vsir_build2(b, op, VSIR_U32, x, vsir_u32(b->program, y));
}

vsir_id vsir_build_u32_op(struct vsir_builder *b, enum vsir_opcode op, vsir_id x, vsir_id y)
{
    const bool commutes = op != VSIR_OP_ISUB && op != VSIR_OP_SHL && op != VSIR_OP_USHR;

    if (vsir_is_constant(b->program, y))
        return vsir_build_u32_op_constant(b, op, x, (uint32_t)vsir_get(b->program, y)->bits);
    if (commutes && vsir_is_constant(b->program, x))
        return vsir_build_u32_op_constant(b, op, y, (uint32_t)vsir_get(b->program, x)->bits);
    return vsir_build2(b, op, VSIR_U32, x, y);
}

static NEVER_INLINE vsir_id intern(struct vsir_program *program, enum vsir_opcode op, vsir_type type, uint64_t bits)
{
    uint32_t *slot = hash_table_slot(program->arena, &program->constants, vsir_constant_tag(op, type), bits);

    if (!*slot)
    {
        *VECTOR_PUSH(program->arena, &program->instructions) =
                (struct vsir_instruction){.op = (uint16_t)op, .type = type, .bits = bits};
        *slot = program->instructions.count - 1;
        program->has_op[op] = true;
    }
    return *slot;
}

static ALWAYS_INLINE vsir_id find_or_add_constant(struct vsir_program *program, vsir_type type, uint64_t bits)
{
    const vsir_id known = vsir_find_constant(program, type, bits);

    return known ? known : intern(program, VSIR_OP_CONSTANT, type, bits);
}

static NEVER_INLINE vsir_id add_small_word(struct vsir_program *program, uint32_t value)
{
    return program->small_words[value] = intern(program, VSIR_OP_CONSTANT, VSIR_U32, value);
}

vsir_id vsir_constant(struct vsir_program *program, vsir_type type, uint64_t bits)
{
    if (type != VSIR_U32 || bits >= VSIR_SMALL_WORDS)
        return find_or_add_constant(program, type, bits & vsir_type_mask(type));
    return program->small_words[bits] ? program->small_words[bits] : add_small_word(program, (uint32_t)bits);
}

vsir_id vsir_float_constant(struct vsir_program *program, vsir_type type, double value)
{
    const uint32_t single = float_bits((float)value), magnitude = single & 0x7fffffff;

    if (type == VSIR_F64)
        return vsir_constant(program, type, double_bits(value));
    if (type == VSIR_F32)
        return vsir_constant(program, type, single);
    return vsir_constant(program, type, (single >> 16 & 0x8000) | (magnitude ? (magnitude - (112u << 23)) >> 13 : 0));
}

vsir_id vsir_undef(struct vsir_program *program, vsir_type type)
{
    return intern(program, VSIR_OP_UNDEF, type, 0);
}

uint32_t vsir_add_block(struct vsir_program *program, struct vsir_function *function)
{
    *VECTOR_PUSH(program->arena, &function->blocks) = (struct vsir_block){0};
    return function->blocks.count - 1;
}

uint32_t vsir_add_temp(struct vsir_program *program, struct vsir_function *function, vsir_type type)
{
    *VECTOR_PUSH(program->arena, &function->temps) = type;
    return function->temps.count - 1;
}

uint32_t vsir_add_variable(struct vsir_program *program, enum vsir_storage storage, vsir_type type, uint32_t length)
{
    *VECTOR_PUSH(program->arena, &program->variables) =
            (struct vsir_variable){.storage = (uint8_t)storage, .type = type, .length = length};
    return program->variables.count - 1;
}

static struct vsir_block *end_block(
        struct vsir_builder *b, enum vsir_terminator terminator, vsir_id condition, uint32_t successor_count)
{
    struct vsir_block *block = vsir_current_block(b);

    block->terminator = (uint8_t)terminator;
    block->condition = condition;
    block->successor_count = successor_count;
    block->successors = ARENA_NEW_UNCLEARED(b->program->arena, uint32_t, successor_count);
    block->case_values = NULL;
    return block;
}

void vsir_end_with_return(struct vsir_builder *b)
{
    end_block(b, VSIR_TERMINATOR_RETURN, 0, 0);
}

void vsir_end_with_jump(struct vsir_builder *b, uint32_t target)
{
    end_block(b, VSIR_TERMINATOR_JUMP, 0, 1)->successors[0] = target;
}

void vsir_end_with_branch(struct vsir_builder *b, vsir_id condition, uint32_t if_true, uint32_t if_false)
{
    struct vsir_block *block = end_block(b, VSIR_TERMINATOR_BRANCH, condition, 2);

    block->successors[0] = if_true;
    block->successors[1] = if_false;
}

void vsir_end_with_switch(struct vsir_builder *b, vsir_id selector, uint32_t case_count)
{
    struct vsir_block *block = end_block(b, VSIR_TERMINATOR_SWITCH, selector, case_count + 1);

    block->case_values = ARENA_NEW_UNCLEARED(b->program->arena, uint64_t, case_count);
}
