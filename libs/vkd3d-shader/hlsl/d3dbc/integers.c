/* Turns integer constants into floats. Lanes have no type, so a constant takes the type that its user reads. An
 * operation that only passes lanes on learns that from its own users, which a backward walk has seen already. */
#include "hlsl/d3dbc/backend.h"

uint32_t hlsl_as_float_word(uint32_t word, enum hlsl_base base)
{
    if (hlsl_is_floating(base))
        return word;
    return float_bits(hlsl_machine_base(base) == HLSL_UINT ? (float)word : (float)(int32_t)word);
}

static bool passes_lanes_on(const struct hlsl_node *node)
{
    return node->op == HLSL_OP_COMPOSE || (node->op >= HLSL_OP_MOV && node->op <= HLSL_OP_SELECT)
            || node->op == HLSL_OP_AND;
}

static enum hlsl_base base_of_source(const struct hlsl_node *node, uint32_t index)
{
    switch (node->op)
    {
        case HLSL_OP_STORE:
            return index ? HLSL_INT : hlsl_leaf_at_word(node->address.variable->type, node->address.word).type->base;
        case HLSL_OP_SELECT:
            return index ? node->immediate - 1 : HLSL_BOOL;
        case HLSL_OP_AND:
            return index == hlsl_mask_source(node) ? HLSL_BOOL : node->immediate - 1;
        case HLSL_OP_UTOF:
        case HLSL_OP_UDIV:
        case HLSL_OP_UREM:
        case HLSL_OP_UMIN:
        case HLSL_OP_UMAX:
        case HLSL_OP_ULT:
        case HLSL_OP_UGE:
            return HLSL_UINT;
        case HLSL_OP_ITOF:
        case HLSL_OP_LOAD:
        case HLSL_OP_IF:
        case HLSL_OP_DISCARD:
            return HLSL_INT;
        default:
            if (passes_lanes_on(node))
                return node->immediate - 1;
            return node->op >= HLSL_OP_INEG && node->op <= HLSL_OP_MSAD ? HLSL_INT : HLSL_FLOAT;
    }
}

/* Until it is visited, the immediate of a node that passes lanes on is one more than their enum hlsl_base, or
 * 0 if nothing reads them. */
static NEVER_INLINE void convert_sources(struct hlsl_compiler *c, struct hlsl_node *node)
{
    if (passes_lanes_on(node) && !node->immediate)
        return;
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        const enum hlsl_base base = base_of_source(node, i);
        struct hlsl_value *source = &node->sources[i];
        uint32_t words[4];

        if (passes_lanes_on(source->node))
            source->node->immediate = base + 1;
        if (!hlsl_is_constant(*source) || hlsl_is_floating(base) || source->node == c->undefined.node)
            continue;
        for (uint32_t lane = 0; lane < source->width; ++lane)
            words[lane] = hlsl_as_float_word(hlsl_constant_lane(*source, lane), base);
        *source = hlsl_constant(c, words, source->width);
    }
    if (passes_lanes_on(node))
        node->immediate = 0;
}

void hlsl_convert_integer_constants(struct hlsl_compiler *c, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->last; node; node = node->previous)
    {
        for (uint32_t i = hlsl_has_blocks(node) ? node->flow.block_count : 0; i--;)
            hlsl_convert_integer_constants(c, &node->flow.blocks[i]);
        convert_sources(c, node);
    }
}
