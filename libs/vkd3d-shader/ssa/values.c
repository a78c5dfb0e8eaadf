/* Gives a register's untyped bits a type. Values change type only when a reader needs another, and each change is made
 * once in a scope. A phi is a NOP in no block until it is first read, so dead registers get none. */
#include "ssa/ssa.h"

#define BASE_STEPS (32u << 20)
#define STEPS_PER_WORD 256
#define MIN_CACHE_SIZE 32
#define MAX_CACHE_SIZE 2048

void ssa_init(struct ssa_builder *s, struct vsir_builder *b, uint32_t register_count, uint32_t instruction_count,
        size_t word_count)
{
    uint32_t size = MIN_CACHE_SIZE;

    *s = (struct ssa_builder){.program = b->program, .arena = b->program->arena, .b = b};
    s->program->properties.flags |= VSIR_PROGRAM_EXACT_LOOPS;
    s->budget.limit = BASE_STEPS + (uint64_t)word_count * STEPS_PER_WORD;
    while (size < MAX_CACHE_SIZE && size < instruction_count * 2)
        size *= 2;
    s->cache = ARENA_NEW(s->arena, struct ssa_cached_value, size);
    s->cache_mask = size - 1;
    s->slot_count = register_count * 4;
    s->slots = ARENA_NEW_UNCLEARED(s->arena, vsir_id, s->slot_count);
    /* Empty entries belong to scope 0. */
    *VECTOR_PUSH(s->arena, &s->scope_is_open) = false;
}

void ssa_open_scope(struct ssa_builder *s)
{
    s->scope = s->scope_is_open.count;
    *VECTOR_PUSH(s->arena, &s->scope_is_open) = true;
}

void ssa_close_scope(struct ssa_builder *s, uint32_t outer)
{
    s->scope_is_open.items[s->scope] = false;
    s->scope = outer;
}

/* A key has two places. A third that wants them takes one over, which costs only a repeated instruction. */
struct ssa_cached_value *ssa_look_up(struct ssa_builder *s, uint32_t operation, uint32_t x, uint32_t y)
{
    const uint32_t hash = (operation * 0x85ebca6bu + x * 0x9e3779b1u + y * 0xc2b2ae35u) >> 20 & s->cache_mask;
    struct ssa_cached_value *entry = &s->cache[hash], *other = &s->cache[hash ^ 1];
    const bool *is_open = s->scope_is_open.items;

    if (entry->operation == operation && entry->x == x && entry->y == y && is_open[entry->scope])
        return entry;
    if (other->operation == operation && other->x == x && other->y == y && is_open[other->scope])
        return other;
    if (is_open[entry->scope] && (!is_open[other->scope] || other->value < entry->value))
        entry = other;
    *entry = (struct ssa_cached_value){operation, x, y, 0, s->scope};
    return entry;
}

vsir_id ssa_build_cached(
        struct ssa_builder *s, enum vsir_opcode op, vsir_type type, uint32_t literal, vsir_id x, vsir_id y)
{
    struct ssa_cached_value *entry = ssa_look_up(s, ssa_operation(op, type, literal), x, y);
    const vsir_id operands[] = {x, y};

    if (!entry->value)
        entry->value = vsir_build_inline(s->b, op, type, literal, operands, y ? 2 : !!x);
    return entry->value;
}

vsir_id ssa_add_phi(struct ssa_builder *s, const struct ssa_join *join, uint32_t column, vsir_type type)
{
    const vsir_id id = vsir_create(s->program, VSIR_OP_NOP, VSIR_VOID, s->phis.count, 0);

    *VECTOR_PUSH(s->arena, &s->phis) = (struct ssa_phi){id, type, join, column};
    return id;
}

static void use_phi(struct ssa_builder *s, vsir_id id, vsir_type wanted)
{
    struct vsir_instruction *instruction = vsir_get(s->program, id);
    const struct ssa_phi *phi = &s->phis.items[instruction->literal];

    *VECTOR_PUSH(s->arena, &s->used_phis) = instruction->literal;
    instruction->op = VSIR_OP_PHI;
    instruction->literal = 0;
    instruction->type = phi->type ? phi->type : wanted == VSIR_BOOL ? VSIR_U32 : wanted;
}

/* Incoming values are converted at the end of their blocks, which may bring more phis into use. */
static void finish_phis(struct ssa_builder *s)
{
    for (uint32_t i = 0; i < s->used_phis.count; ++i)
    {
        const struct ssa_phi *phi = &s->phis.items[s->used_phis.items[i]];
        const uint32_t count = phi->join->edge_count;
        vsir_id *operands = ARENA_NEW_UNCLEARED(s->arena, vsir_id, (size_t)count * 2);
        uint32_t place = count;

        /* Each incoming value becomes a store. */
        ssa_spend(s, (uint64_t)count * SSA_STEPS_PER_VALUE);
        for (const struct ssa_edge *edge = phi->join->edges; edge; edge = edge->next)
        {
            s->b->block = edge->block;
            operands[--place] = ssa_as(s, edge->values[phi->column], vsir_type_of(s->program, phi->id));
            operands[count + place] = edge->block;
        }
        vsir_get(s->program, phi->id)->operands = operands;
        vsir_get(s->program, phi->id)->operand_count = count;
        vsir_insert(s->program, &s->b->function->blocks.items[phi->join->block], 0, phi->id);
    }
    s->used_phis.count = 0;
}

void ssa_begin_function(struct ssa_builder *s, enum vsir_function_role role)
{
    s->program->function_count = role + 1;
    *s->b = (struct vsir_builder){s->program, &s->program->functions[role], 0};
    s->is_reachable = true;
    vsir_add_block(s->program, s->b->function);
    memset(s->slots, 0, s->slot_count * sizeof(*s->slots));
    ssa_open_scope(s);
}

/* Phis are finished in no scope, since their conversions go into blocks all over the function. */
void ssa_end_function(struct ssa_builder *s)
{
    ssa_end_lines(s);
    ssa_close_scope(s, 0);
    finish_phis(s);
}

static bool selects_constants(const struct ssa_builder *s, const struct vsir_instruction *value)
{
    return value->op == VSIR_OP_SELECT && value->type != VSIR_BOOL && vsir_is_constant(s->program, value->operands[1])
            && vsir_is_constant(s->program, value->operands[2]);
}

vsir_type ssa_natural_type(const struct ssa_builder *s, vsir_id value)
{
    const struct vsir_instruction *instruction = vsir_get(s->program, value);

    if (instruction->op == VSIR_OP_NOP)
        return value ? s->phis.items[instruction->literal].type : VSIR_VOID;
    if (instruction->op == VSIR_OP_CONSTANT || selects_constants(s, instruction))
        return VSIR_VOID;
    return instruction->type;
}

static uint32_t constant_bits(const struct vsir_instruction *constant)
{
    return constant->type == VSIR_BOOL ? 0 - (uint32_t)constant->bits : (uint32_t)constant->bits;
}

bool ssa_is_mask(const struct ssa_builder *s, vsir_id value)
{
    if (vsir_is_constant(s->program, value))
        return constant_bits(vsir_get(s->program, value)) + 1 <= 1;
    return !value || ssa_natural_type(s, value) == VSIR_BOOL;
}

static vsir_id retype(struct ssa_builder *s, vsir_id value, vsir_type type)
{
    const struct vsir_instruction source = *vsir_get(s->program, value);
    struct vsir_program *program = s->program;
    vsir_id if_true, if_false;

    if (type == VSIR_BOOL)
    {
        value = ssa_as(s, value, VSIR_U32);
        return vsir_build2(s->b, VSIR_OP_INE, VSIR_BOOL, value, ssa_u32(s, 0));
    }
    if (source.type == VSIR_BOOL)
    {
        if (type != VSIR_U32)
            return vsir_build_bitcast(s->b, type, ssa_as(s, value, VSIR_U32));
        if_true = ssa_u32(s, UINT32_MAX);
        return vsir_build_select(s->b, value, if_true, ssa_u32(s, 0));
    }
    if (!selects_constants(s, &source))
        return vsir_build_bitcast(s->b, type, value);
    if_true = vsir_constant(program, type, vsir_get(s->program, source.operands[1])->bits);
    if_false = vsir_constant(program, type, vsir_get(s->program, source.operands[2])->bits);
    return vsir_build_select(s->b, source.operands[0], if_true, if_false);
}

vsir_id ssa_convert(struct ssa_builder *s, vsir_id value, vsir_type type)
{
    const struct vsir_instruction *source = vsir_get(s->program, value);
    const uint32_t operation = ssa_operation(VSIR_OP_BITCAST, type, 0);
    vsir_id result;

    if (!value || source->op == VSIR_OP_CONSTANT)
    {
        const uint32_t bits = value ? constant_bits(source) : 0;

        return vsir_constant(s->program, type, type == VSIR_BOOL ? bits != 0 : bits);
    }
    if (source->op == VSIR_OP_NOP)
        use_phi(s, value, type);
    if (source->type == type)
        return value;
    if ((result = ssa_look_up(s, operation, value, 0)->value))
        return result;
    /* Retyping may use the cache too, and take the entry. */
    result = retype(s, value, type);
    return ssa_look_up(s, operation, value, 0)->value = result;
}

vsir_id ssa_select(struct ssa_builder *s, vsir_id condition, vsir_id if_true, vsir_id if_false)
{
    vsir_type type = ssa_natural_type(s, if_true);

    if (vsir_is_constant(s->program, condition))
        return vsir_get(s->program, condition)->bits ? if_true : if_false;
    if (if_true == if_false)
        return if_true;
    if (ssa_is_mask(s, if_true) && ssa_is_mask(s, if_false))
        type = VSIR_BOOL;
    else if (type <= VSIR_BOOL && (type = ssa_natural_type(s, if_false)) <= VSIR_BOOL)
        type = VSIR_U32;
    if_true = ssa_as(s, if_true, type);
    if_false = ssa_as(s, if_false, type);
    return vsir_build_select(s->b, condition, if_true, if_false);
}

vsir_id ssa_not(struct ssa_builder *s, vsir_id condition)
{
    const struct vsir_instruction *source = vsir_get(s->program, condition);

    if (source->op == VSIR_OP_CONSTANT)
        return vsir_constant(s->program, VSIR_BOOL, !source->bits);
    if (source->op == VSIR_OP_LOGICAL_NOT)
        return source->operands[0];
    if (source->op == VSIR_OP_INE)
        return vsir_build2(s->b, VSIR_OP_IEQ, VSIR_BOOL, source->operands[0], source->operands[1]);
    return vsir_build1(s->b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, condition);
}
