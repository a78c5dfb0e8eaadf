/* Fuses an addition with a multiplication that has no other use, unless either is precise. */
#include "hlsl/program.h"

static bool can_fuse(const struct hlsl_node *sum, struct hlsl_value term)
{
    const struct hlsl_node *product = term.node;

    /* A product from outside a loop would be made again in each iteration. */
    return product->op == (sum->op == HLSL_OP_ADD ? HLSL_OP_MUL : HLSL_OP_IMUL) && product->use_count == 1
            && !(product->flags & (HLSL_NODE_PRECISE | HLSL_NODE_SATURATED)) && !(term.modifier & TPF_MODIFIER_ABS)
            && product->loop_depth == sum->loop_depth;
}

/* hlsl_new_node() has left room for the third source. */
static void fuse(struct hlsl_node *sum, uint32_t index)
{
    const struct hlsl_value term = sum->sources[index];
    struct hlsl_node *product = term.node;

    sum->sources[2] = sum->sources[!index];
    for (uint32_t i = 0; i < 2; ++i)
    {
        sum->sources[i] = hlsl_swizzle(product->sources[i], term);
        sum->sources[i].modifier = product->sources[i].modifier;
    }
    /* A constant takes no modifier if it is an integer. */
    sum->sources[hlsl_is_constant(sum->sources[0])].modifier ^= term.modifier;
    sum->op = sum->op == HLSL_OP_ADD ? HLSL_OP_MAD : HLSL_OP_IMAD;
    sum->source_count = 3;
    product->flags |= HLSL_NODE_REPLACED;
}

static void fuse_block(const struct hlsl_block *block, uint32_t loop_depth)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        node->loop_depth = loop_depth;
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            fuse_block(&node->flow.blocks[i], loop_depth + (node->op == HLSL_OP_LOOP));
        if ((node->op != HLSL_OP_ADD && node->op != HLSL_OP_IADD) || (node->flags & HLSL_NODE_PRECISE))
            continue;
        if (can_fuse(node, node->sources[1]))
            fuse(node, 1);
        else if (can_fuse(node, node->sources[0]))
            fuse(node, 0);
    }
}

static void remove_replaced(struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        if (node->flags & HLSL_NODE_REPLACED)
            hlsl_remove(block, node);
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            remove_replaced(&node->flow.blocks[i]);
    }
}

void hlsl_fuse(struct hlsl_phase *phase)
{
    fuse_block(&phase->code, 0);
    remove_replaced(&phase->code);
}
