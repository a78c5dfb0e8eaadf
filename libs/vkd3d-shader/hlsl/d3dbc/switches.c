/* Turns each SWITCH into a SCOPE of IFs. Every case ends in a jump, so the default can simply follow them. */
#include "hlsl/d3dbc/backend.h"

static NEVER_INLINE void lower_switch(struct hlsl_compiler *c, struct hlsl_node *node)
{
    struct hlsl_value is_chosen = hlsl_uint(c, 0);
    struct hlsl_block fallback = {0};
    bool is_default = false;

    c->location = node->location;
    for (uint32_t i = 0; i < node->flow.block_count; ++i)
    {
        struct hlsl_node *test;

        if (i == node->immediate)
            is_default = true;
        else
            is_chosen = OP2(OR, is_chosen, OP2(IEQ, node->sources[0], hlsl_uint(c, node->flow.labels[i])));
        if (!node->flow.blocks[i].first)
            continue;
        if (is_default)
        {
            fallback = node->flow.blocks[i];
        }
        else
        {
            test = hlsl_new_flow(c, HLSL_OP_IF, 2);
            test->sources[0] = is_chosen;
            test->flow.blocks[0] = node->flow.blocks[i];
            hlsl_append(&c->code, test);
        }
        is_chosen = hlsl_uint(c, 0);
        is_default = false;
    }
    hlsl_concatenate(&c->code, &fallback);
    node->op = HLSL_OP_SCOPE;
    node->source_count = 0;
    node->flow.block_count = 1;
    node->flow.blocks = HLSL_NEW(c, struct hlsl_block, 1);
    hlsl_concatenate(node->flow.blocks, &c->code);
}

void hlsl_lower_switches(struct hlsl_compiler *c, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            hlsl_lower_switches(c, &node->flow.blocks[i]);
        if (node->op == HLSL_OP_SWITCH)
            lower_switch(c, node);
    }
}
