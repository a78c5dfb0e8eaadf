/* The walk that applies a target's lowerings, and what all targets lower alike.
 *
 * A lowering emits its replacement into an empty block, which apply() splices in. */
#include "hlsl/program.h"

struct hlsl_value hlsl_lower_saturate(struct hlsl_compiler *c, struct hlsl_node *node)
{
    const struct hlsl_node *source = node->sources[0].node;
    struct hlsl_value copy;

    /* Repeating the instruction just before costs no more than a move, and often leaves the first one dead. */
    if (source == node->previous && (hlsl_ops[source->op].traits & HLSL_TRAIT_CLAMPS))
        copy = hlsl_swizzle(
                hlsl_value_of(hlsl_emit(c, source->op, source->width, source->sources, source->source_count)),
                node->sources[0]);
    else
        copy = hlsl_value_of(hlsl_emit(c, HLSL_OP_MOV, node->width, node->sources, 1));
    copy.node->flags |= HLSL_NODE_SATURATED;
    return copy;
}

static bool takes_modifier(const struct hlsl_node *node, uint32_t index, const struct hlsl_node *from)
{
    /* A lowering may leave a constant under the negation, and a constant's modifier is applied as to a float. */
    if (from->op == HLSL_OP_INEG)
        return !hlsl_is_constant(from->sources[0])
                && (node->op == HLSL_OP_IADD || node->op == HLSL_OP_IMUL || node->op == HLSL_OP_IMAD
                        || node->op == HLSL_OP_IMAX);
    return from->op == HLSL_OP_MOV && from->sources[0].modifier && !from->flags && !(node->flags & HLSL_NODE_PAIRED)
            && ((hlsl_ops[node->op].traits & HLSL_TRAIT_FLOATS) || (node->op == HLSL_OP_SELECT && index));
}

/* Negations and ABS become modifiers on their users' operands where those allow it. For the other users, NEG and ABS
 * become moves. */
static NEVER_INLINE void absorb_modifiers(struct hlsl_node *node)
{
    const uint8_t op = node->op;

    if (op == HLSL_OP_NEG || op == HLSL_OP_ABS)
        node->op = HLSL_OP_MOV;
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        const struct hlsl_node *from = node->sources[i].node;

        if (node->sources[i].modifier || !takes_modifier(node, i, from))
            continue;
        node->sources[i] = hlsl_swizzle(from->sources[0], node->sources[i]);
        node->sources[i].modifier = from->op == HLSL_OP_INEG ? TPF_MODIFIER_NEGATE : from->sources[0].modifier;
    }
    if (op == HLSL_OP_NEG)
        node->sources[0].modifier ^= TPF_MODIFIER_NEGATE;
    else if (op == HLSL_OP_ABS)
        node->sources[0].modifier = TPF_MODIFIER_ABS;
}

static NEVER_INLINE void apply(
        struct hlsl_compiler *c, struct hlsl_block *block, struct hlsl_node *node, hlsl_lowering *lower)
{
    struct hlsl_value value;

    c->location = node->location;
    value = lower(c, node);
    if (c->code.first)
    {
        for (struct hlsl_node *added = c->code.first; added; added = added->next)
            absorb_modifiers(added);
        hlsl_splice(block, node, &c->code);
    }
    if (value.node == node)
        return;
    node->value = value;
    node->flags |= HLSL_NODE_REPLACED;
    hlsl_remove(block, node);
}

void hlsl_rewrite(
        struct hlsl_compiler *c, struct hlsl_block *block, hlsl_lowering *(*find)(const struct hlsl_node *node))
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        hlsl_lowering *lower = find(node);

        hlsl_follow_replacements(node);
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            hlsl_rewrite(c, &node->flow.blocks[i], find);
        if (lower)
            apply(c, block, node, lower);
        absorb_modifiers(node);
    }
}
