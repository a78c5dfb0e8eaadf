/* Gives TPF's untyped bits a type. Values change type only when a reader needs another, and each change is made
 * once in a scope. A phi is a NOP in no block until it is first read, so dead registers get none. */
#include "tpf/reader.h"

#define MIN_CACHE_SIZE 32
#define MAX_CACHE_SIZE 2048

void tpf_init_values(struct tpf_reader *r)
{
    uint32_t size = MIN_CACHE_SIZE;

    while (size < MAX_CACHE_SIZE && size < r->shader.instruction_count * 2)
        size *= 2;
    r->cache = ARENA_NEW(r->arena, struct tpf_cached_value, size);
    r->cache_mask = size - 1;
    r->slot_count = (TPF_SLOT_FIRST_TEMP + r->shader.temp_count) * 4;
    r->slots = ARENA_NEW(r->arena, vsir_id, r->slot_count);
    /* Empty entries belong to scope 0. */
    *VECTOR_PUSH(r->arena, &r->scope_is_open) = false;
}

void tpf_open_scope(struct tpf_reader *r)
{
    r->scope = r->scope_is_open.count;
    *VECTOR_PUSH(r->arena, &r->scope_is_open) = true;
}

void tpf_close_scope(struct tpf_reader *r, uint32_t outer)
{
    r->scope_is_open.items[r->scope] = false;
    r->scope = outer;
}

/* A key has two places. A third that wants them takes one over, which costs only a repeated instruction. */
struct tpf_cached_value *tpf_look_up(struct tpf_reader *r, uint32_t operation, uint32_t x, uint32_t y)
{
    const uint32_t hash = (operation * 0x85ebca6bu + x * 0x9e3779b1u + y * 0xc2b2ae35u) >> 20 & r->cache_mask;
    struct tpf_cached_value *entry = &r->cache[hash], *other = &r->cache[hash ^ 1];
    const bool *is_open = r->scope_is_open.items;

    if (entry->operation == operation && entry->x == x && entry->y == y && is_open[entry->scope])
        return entry;
    if (other->operation == operation && other->x == x && other->y == y && is_open[other->scope])
        return other;
    if (is_open[entry->scope] && (!is_open[other->scope] || other->value < entry->value))
        entry = other;
    *entry = (struct tpf_cached_value){operation, x, y, 0, r->scope};
    return entry;
}

vsir_id tpf_build_cached(
        struct tpf_reader *r, enum vsir_opcode op, vsir_type type, uint32_t literal, vsir_id x, vsir_id y)
{
    struct tpf_cached_value *entry = tpf_look_up(r, tpf_operation(op, type, literal), x, y);
    const vsir_id operands[] = {x, y};

    if (!entry->value)
        entry->value = vsir_build_inline(&r->b, op, type, literal, operands, y ? 2 : !!x);
    return entry->value;
}

vsir_id tpf_add_phi(struct tpf_reader *r, const struct tpf_join *join, uint32_t column, vsir_type type)
{
    const vsir_id id = vsir_create(r->program, VSIR_OP_NOP, VSIR_VOID, r->phis.count, 0);

    *VECTOR_PUSH(r->arena, &r->phis) = (struct tpf_phi){id, type, join, column};
    return id;
}

static void use_phi(struct tpf_reader *r, vsir_id id, vsir_type wanted)
{
    struct vsir_instruction *instruction = vsir_get(r->program, id);
    const struct tpf_phi *phi = &r->phis.items[instruction->literal];

    *VECTOR_PUSH(r->arena, &r->used_phis) = instruction->literal;
    instruction->op = VSIR_OP_PHI;
    instruction->literal = 0;
    instruction->type = phi->type ? phi->type : wanted == VSIR_BOOL ? VSIR_U32 : wanted;
}

/* Incoming values are converted at the end of their blocks, which may bring more phis into use. */
void tpf_finish_phis(struct tpf_reader *r)
{
    for (uint32_t i = 0; i < r->used_phis.count; ++i)
    {
        const struct tpf_phi *phi = &r->phis.items[r->used_phis.items[i]];
        const uint32_t count = phi->join->edge_count;
        vsir_id *operands = ARENA_NEW_UNCLEARED(r->arena, vsir_id, (size_t)count * 2);
        uint32_t place = count;

        /* Each incoming value becomes a store. */
        tpf_spend(r, (uint64_t)count * TPF_STEPS_PER_VALUE);
        for (const struct tpf_edge *edge = phi->join->edges; edge; edge = edge->next)
        {
            r->b.block = edge->block;
            operands[--place] = tpf_as(r, edge->values[phi->column], vsir_type_of(r->program, phi->id));
            operands[count + place] = edge->block;
        }
        vsir_get(r->program, phi->id)->operands = operands;
        vsir_get(r->program, phi->id)->operand_count = count;
        vsir_insert(r->program, &r->b.function->blocks.items[phi->join->block], 0, phi->id);
    }
    r->used_phis.count = 0;
}

static bool selects_constants(const struct tpf_reader *r, const struct vsir_instruction *value)
{
    return value->op == VSIR_OP_SELECT && value->type != VSIR_BOOL && vsir_is_constant(r->program, value->operands[1])
            && vsir_is_constant(r->program, value->operands[2]);
}

vsir_type tpf_natural_type(const struct tpf_reader *r, vsir_id value)
{
    const struct vsir_instruction *instruction = tpf_value(r, value);

    if (instruction->op == VSIR_OP_NOP)
        return value ? r->phis.items[instruction->literal].type : VSIR_VOID;
    if (instruction->op == VSIR_OP_CONSTANT || selects_constants(r, instruction))
        return VSIR_VOID;
    return instruction->type;
}

static uint32_t constant_bits(const struct vsir_instruction *constant)
{
    return constant->type == VSIR_BOOL ? 0 - (uint32_t)constant->bits : (uint32_t)constant->bits;
}

bool tpf_is_mask(const struct tpf_reader *r, vsir_id value)
{
    if (vsir_is_constant(r->program, value))
        return constant_bits(tpf_value(r, value)) + 1 <= 1;
    return !value || tpf_natural_type(r, value) == VSIR_BOOL;
}

static vsir_id retype(struct tpf_reader *r, vsir_id value, vsir_type type)
{
    const struct vsir_instruction source = *tpf_value(r, value);
    struct vsir_program *program = r->program;
    vsir_id if_true, if_false;

    if (type == VSIR_BOOL)
    {
        value = tpf_as(r, value, VSIR_U32);
        return vsir_build2(&r->b, VSIR_OP_INE, VSIR_BOOL, value, tpf_u32(r, 0));
    }
    if (source.type == VSIR_BOOL)
    {
        if (type != VSIR_U32)
            return vsir_build_bitcast(&r->b, type, tpf_as(r, value, VSIR_U32));
        if_true = tpf_u32(r, UINT32_MAX);
        return vsir_build_select(&r->b, value, if_true, tpf_u32(r, 0));
    }
    if (!selects_constants(r, &source))
        return vsir_build_bitcast(&r->b, type, value);
    if_true = vsir_constant(program, type, tpf_value(r, source.operands[1])->bits);
    if_false = vsir_constant(program, type, tpf_value(r, source.operands[2])->bits);
    return vsir_build_select(&r->b, source.operands[0], if_true, if_false);
}

vsir_id tpf_convert(struct tpf_reader *r, vsir_id value, vsir_type type)
{
    const struct vsir_instruction *source = tpf_value(r, value);
    const uint32_t operation = tpf_operation(VSIR_OP_BITCAST, type, 0);
    vsir_id result;

    if (!value || source->op == VSIR_OP_CONSTANT)
    {
        const uint32_t bits = value ? constant_bits(source) : 0;

        return vsir_constant(r->program, type, type == VSIR_BOOL ? bits != 0 : bits);
    }
    if (source->op == VSIR_OP_NOP)
        use_phi(r, value, type);
    if (source->type == type)
        return value;
    if ((result = tpf_look_up(r, operation, value, 0)->value))
        return result;
    /* Retyping may use the cache too, and take the entry. */
    result = retype(r, value, type);
    return tpf_look_up(r, operation, value, 0)->value = result;
}

vsir_id tpf_select(struct tpf_reader *r, vsir_id condition, vsir_id if_true, vsir_id if_false)
{
    vsir_type type = tpf_natural_type(r, if_true);

    if (vsir_is_constant(r->program, condition))
        return tpf_value(r, condition)->bits ? if_true : if_false;
    if (if_true == if_false)
        return if_true;
    if (tpf_is_mask(r, if_true) && tpf_is_mask(r, if_false))
        type = VSIR_BOOL;
    else if (type <= VSIR_BOOL && (type = tpf_natural_type(r, if_false)) <= VSIR_BOOL)
        type = VSIR_U32;
    if_true = tpf_as(r, if_true, type);
    if_false = tpf_as(r, if_false, type);
    return vsir_build_select(&r->b, condition, if_true, if_false);
}

vsir_id tpf_not(struct tpf_reader *r, vsir_id condition)
{
    const struct vsir_instruction *source = tpf_value(r, condition);

    if (source->op == VSIR_OP_CONSTANT)
        return vsir_constant(r->program, VSIR_BOOL, !source->bits);
    if (source->op == VSIR_OP_LOGICAL_NOT)
        return source->operands[0];
    if (source->op == VSIR_OP_INE)
        return vsir_build2(&r->b, VSIR_OP_IEQ, VSIR_BOOL, source->operands[0], source->operands[1]);
    return vsir_build1(&r->b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, condition);
}
