#include "hlsl/compiler.h"

#include "dxbc/tpf_format.h"

enum
{
    PURE = HLSL_TRAIT_PURE,
    EFFECT = HLSL_TRAIT_EFFECT,
    FLOATS = HLSL_TRAIT_FLOATS,
    CLAMPS = HLSL_TRAIT_CLAMPS,
    DOUBLES = HLSL_TRAIT_DOUBLES | HLSL_TRAIT_MODEL_5,
    WIDE = HLSL_TRAIT_WIDE,
    EXTENSION = HLSL_TRAIT_EXTENSION,
    PIXEL = HLSL_TRAIT_PIXEL,
    QUAD = HLSL_TRAIT_PIXEL | HLSL_TRAIT_DERIVATIVES,
    MODEL_4_1 = HLSL_TRAIT_MODEL_4_1,
    MODEL_5 = HLSL_TRAIT_MODEL_5,
    TILED = HLSL_TRAIT_TILED | HLSL_TRAIT_MODEL_5,
};

const struct hlsl_op_info hlsl_ops[HLSL_OP_COUNT] = {
#define OP(identifier, opcode, operands, traits) {operands, TPF_OP_##opcode, traits},
#include "hlsl/ops.def"
#undef OP
};

void hlsl_append(struct hlsl_block *block, struct hlsl_node *node)
{
    node->previous = block->last;
    node->next = NULL;
    *(block->last ? &block->last->next : &block->first) = node;
    block->last = node;
}

void hlsl_concatenate(struct hlsl_block *block, struct hlsl_block *tail)
{
    if (!tail->first)
        return;
    tail->first->previous = block->last;
    *(block->last ? &block->last->next : &block->first) = tail->first;
    block->last = tail->last;
    block->has_effects |= tail->has_effects;
    *tail = (struct hlsl_block){0};
}

void hlsl_remove(struct hlsl_block *block, const struct hlsl_node *node)
{
    *(node->previous ? &node->previous->next : &block->first) = node->next;
    *(node->next ? &node->next->previous : &block->last) = node->previous;
}

struct hlsl_block hlsl_split(struct hlsl_block *block, struct hlsl_node *after)
{
    struct hlsl_node **link = after ? &after->next : &block->first;
    const struct hlsl_block tail = {.first = *link, .last = *link ? block->last : NULL};

    if (tail.first)
        tail.first->previous = NULL;
    *link = NULL;
    block->last = after;
    return tail;
}

void hlsl_splice(struct hlsl_block *block, struct hlsl_node *node, struct hlsl_block *inserted)
{
    struct hlsl_block tail = hlsl_split(block, node->previous);

    hlsl_concatenate(block, inserted);
    hlsl_concatenate(block, &tail);
}

struct hlsl_node *hlsl_new_node(struct hlsl_compiler *c, enum hlsl_op op, uint32_t width, uint32_t source_count)
{
    /* An addition may become a multiply-add. */
    const uint32_t room = source_count + (op == HLSL_OP_ADD || op == HLSL_OP_IADD);
    struct hlsl_node *node = arena_alloc(c->arena, 1, sizeof(*node) + room * sizeof(*node->sources));

    hlsl_spend(c, 4);
    *node = (struct hlsl_node){.op = op, .width = width, .source_count = source_count, .location = c->location};
    return node;
}

struct hlsl_node *hlsl_new_flow(struct hlsl_compiler *c, enum hlsl_op op, uint32_t block_count)
{
    struct hlsl_node *node = hlsl_new_node(c, op, 0, op == HLSL_OP_IF || op == HLSL_OP_SWITCH);

    node->flow.blocks = HLSL_NEW(c, struct hlsl_block, block_count);
    node->flow.labels = NULL;
    node->flow.block_count = block_count;
    node->flow.jump_count = 0;
    node->flow.exit_flag = NULL;
    return node;
}

struct hlsl_node *hlsl_emit(
        struct hlsl_compiler *c, enum hlsl_op op, uint32_t width, const struct hlsl_value *sources, uint32_t count)
{
    struct hlsl_node *node = hlsl_new_node(c, op, width, count);

    for (uint32_t i = 0; i < count; ++i)
        node->sources[i] = sources[i];
    hlsl_append(&c->code, node);
    c->code.has_effects |= !!(hlsl_ops[op].traits & HLSL_TRAIT_EFFECT);
    return node;
}

/* For d3dbc, fxc refuses that of constant floats too. */
static bool divides_by_zero(const struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources)
{
    const bool is_checked = op == HLSL_OP_DIV ? hlsl_is_d3dbc(c) && hlsl_is_constant(sources[0])
                                              : op >= HLSL_OP_IDIV && op <= HLSL_OP_UREM;

    if (!is_checked || !hlsl_is_constant(sources[1]))
        return false;
    for (uint32_t i = 0; i < sources[1].width; ++i)
    {
        if (!hlsl_constant_lane(sources[1], i))
            return true;
    }
    return false;
}

struct hlsl_value hlsl_compute(
        struct hlsl_compiler *c, enum hlsl_op op, const struct hlsl_value *sources, uint32_t count)
{
    const uint32_t traits = hlsl_ops[op].traits;
    const char *letters = hlsl_source_letters(op);
    uint32_t width = traits & HLSL_TRAIT_WIDE ? 2 : 1;
    struct hlsl_value result;

    for (uint32_t i = 0; i < count; ++i)
    {
        if (letters[i] == 'c')
            width = max_u32(width, sources[i].width);
    }
    if (divides_by_zero(c, op, sources))
    {
        result = hlsl_value_of(hlsl_emit(c, HLSL_OP_UDIV, width, sources, count));
        result.node->flags |= HLSL_NODE_DIVIDES_BY_ZERO;
    }
    else if (!(traits & HLSL_TRAIT_PURE) || !hlsl_fold(c, op, sources, count, width, &result))
    {
        result = hlsl_value_of(hlsl_emit(c, op, width, sources, count));
    }
    return result;
}

struct hlsl_value hlsl_op1(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_value x)
{
    return hlsl_compute(c, op, &x, 1);
}

struct hlsl_value hlsl_op2(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_value x, struct hlsl_value y)
{
    return hlsl_compute(c, op, HLSL_VALUES(x, y));
}

struct hlsl_value hlsl_op3(
        struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_value x, struct hlsl_value y, struct hlsl_value z)
{
    return hlsl_compute(c, op, HLSL_VALUES(x, y, z));
}

struct hlsl_node *hlsl_emit_jump(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_node *target)
{
    struct hlsl_node *node = hlsl_emit(c, op, 0, NULL, 0);

    node->target = target;
    target->flow.jump_count += op == HLSL_OP_BREAK;
    return node;
}

struct hlsl_node *hlsl_emit_load(struct hlsl_compiler *c, const struct hlsl_address *address,
        const struct hlsl_value *indices, uint32_t width, uint32_t flags)
{
    struct hlsl_node *node = hlsl_emit(c, HLSL_OP_LOAD, width, indices, address->subscript_count);

    node->address = *address;
    node->flags = flags;
    return node;
}

struct hlsl_node *hlsl_emit_store(struct hlsl_compiler *c, const struct hlsl_address *address,
        const struct hlsl_value *indices, struct hlsl_value value, uint32_t mask)
{
    struct hlsl_node *node = hlsl_new_node(c, HLSL_OP_STORE, 0, address->subscript_count + 1);

    node->address = *address;
    node->mask = mask;
    node->sources[0] = value;
    for (uint32_t i = 0; i < address->subscript_count; ++i)
        node->sources[i + 1] = indices[i];
    hlsl_append(&c->code, node);
    c->code.has_effects = true;
    return node;
}

struct hlsl_variable *hlsl_new_variable(struct hlsl_compiler *c, const char *name, const struct hlsl_type *type)
{
    struct hlsl_variable *variable = HLSL_NEW(c, struct hlsl_variable, 1);

    variable->name = name;
    variable->type = type;
    variable->location = c->location;
    return variable;
}

struct hlsl_value hlsl_constant(struct hlsl_compiler *c, const uint32_t *words, uint32_t width)
{
    struct hlsl_node *node = hlsl_new_node(c, HLSL_OP_CONSTANT, width, 0);

    for (uint32_t i = 0; i < width; ++i)
        node->constant[i] = words[i];
    return hlsl_value_of(node);
}

struct hlsl_value hlsl_uint(struct hlsl_compiler *c, uint32_t value)
{
    return hlsl_constant(c, &value, 1);
}

struct hlsl_value hlsl_float(struct hlsl_compiler *c, float value)
{
    return hlsl_uint(c, float_bits(value));
}

struct hlsl_value hlsl_double(struct hlsl_compiler *c, double value)
{
    const uint64_t bits = double_bits(value);

    return hlsl_constant(c, WORDS((uint32_t)bits, (uint32_t)(bits >> 32)));
}

struct hlsl_value hlsl_origin(struct hlsl_value scalar)
{
    return scalar.node->op == HLSL_OP_COMPOSE ? scalar.node->sources[scalar.lanes[0]] : scalar;
}

static bool join_lanes(const struct hlsl_value *scalars, uint32_t count, struct hlsl_value *vector)
{
    *vector = (struct hlsl_value){.node = scalars[0].node, .width = count};
    for (uint32_t i = 0; i < 4; ++i)
    {
        const struct hlsl_value *scalar = &scalars[min_u32(i, count - 1)];

        if (scalar->node != vector->node)
            return false;
        vector->lanes[i] = scalar->lanes[0];
    }
    return true;
}

struct hlsl_value hlsl_gather(struct hlsl_compiler *c, const struct hlsl_value *scalars, uint32_t count)
{
    struct hlsl_value origins[4] = {0}, vector;
    bool is_constant = true;
    uint32_t words[4];

    for (uint32_t i = 0; i < count; ++i)
    {
        origins[i] = hlsl_origin(scalars[i]);
        is_constant &= hlsl_is_constant(origins[i]) && origins[i].node != c->undefined.node;
    }
    if (join_lanes(origins, count, &vector))
        return vector;
    if (is_constant)
    {
        for (uint32_t i = 0; i < count; ++i)
            words[i] = hlsl_constant_lane(origins[i], 0);
        return hlsl_constant(c, words, count);
    }
    if (join_lanes(scalars, count, &vector))
        return vector;
    return hlsl_value_of(hlsl_emit(c, HLSL_OP_COMPOSE, count, origins, count));
}
