/* Finds which lanes of which nodes are used, and removes the nodes that have none.
 *
 * A backward walk passes the demand from each user to its sources. A word of a variable is live once any live load
 * reads it, and a jump once its target holds anything live. The walk repeats until neither grows, which only a loop
 * or a jump can make it do. "precise" spreads along the same paths. */
#include "hlsl/program.h"

#define WORD_LIVE 1
#define WORD_PRECISE 2

struct liveness
{
    struct hlsl_compiler *c;
    uint32_t loop_depth;
    bool is_incomplete;
};

static void demand(const struct hlsl_node *user, struct hlsl_value value, uint32_t lanes)
{
    for (uint32_t i = 0; i < 4; ++i)
        value.node->mask |= (lanes >> i & 1) << value.lanes[i];
    value.node->flags |= user->flags & HLSL_NODE_PRECISE;
}

static void demand_rest(const struct hlsl_node *node, uint32_t first)
{
    for (uint32_t i = first; i < node->source_count; ++i)
        demand(node, node->sources[i], 0xf);
}

static void visit_load(struct liveness *liveness, const struct hlsl_node *node)
{
    const uint8_t marks = node->flags & HLSL_NODE_PRECISE ? WORD_LIVE | WORD_PRECISE : WORD_LIVE;
    struct hlsl_variable *variable = node->address.variable;
    const uint32_t size = variable->type->size.words;
    bool has_grown = false;

    demand_rest(node, 0);
    if (variable->storage != HLSL_STORAGE_LOCAL)
        return;
    /* The extra last word stands for all of them. */
    if (!variable->live_words)
        variable->live_words = HLSL_NEW(liveness->c, uint8_t, size + 1);
    for (uint32_t i = 0; i < 4; ++i)
    {
        uint8_t *word = &variable->live_words[node->source_count ? size : node->address.word + i];

        if (!(node->mask >> i & 1))
            continue;
        has_grown |= !!(marks & ~*word);
        *word |= marks;
    }
    liveness->is_incomplete |= has_grown && liveness->loop_depth;
}

/* Returns the lanes that it must write. */
static uint32_t live_store_lanes(struct hlsl_node *node)
{
    const struct hlsl_variable *variable = node->address.variable;
    uint32_t lanes = 0;

    if (variable->storage != HLSL_STORAGE_LOCAL || (variable->live_words && node->source_count > 1))
        return node->mask;
    for (uint32_t i = 0; variable->live_words && i < 4; ++i)
    {
        const uint8_t marks = node->mask >> i & 1
                ? variable->live_words[node->address.word + i] | variable->live_words[variable->type->size.words]
                : 0;

        lanes |= (marks & WORD_LIVE) << i;
        if (marks & WORD_PRECISE)
            node->flags |= HLSL_NODE_PRECISE;
    }
    return lanes;
}

static bool visit_block(struct liveness *liveness, const struct hlsl_block *block);

static bool visit_construct(struct liveness *liveness, const struct hlsl_node *node)
{
    bool is_live = false;

    liveness->loop_depth += node->op == HLSL_OP_LOOP;
    for (uint32_t i = node->flow.block_count; i--;)
        is_live |= visit_block(liveness, &node->flow.blocks[i]);
    liveness->loop_depth -= node->op == HLSL_OP_LOOP;
    if (!is_live)
        return false;
    demand_rest(node, 0);
    liveness->is_incomplete |= node->op != HLSL_OP_IF && !(node->flags & HLSL_NODE_LIVE);
    return true;
}

static bool visit_node(struct liveness *liveness, struct hlsl_node *node)
{
    const char *letters = hlsl_source_letters(node->op);
    uint32_t lanes;

    if (hlsl_has_blocks(node))
        return visit_construct(liveness, node);
    if (hlsl_is_jump(node))
        return node->target->flags & HLSL_NODE_LIVE;
    if (node->op == HLSL_OP_STORE)
    {
        if (!(lanes = live_store_lanes(node)))
            return false;
        demand(node, node->sources[0], lanes);
        demand_rest(node, 1);
        return true;
    }
    if (!node->mask && !(hlsl_ops[node->op].traits & HLSL_TRAIT_EFFECT))
        return false;
    if (node->op == HLSL_OP_PRECISE)
        node->flags |= HLSL_NODE_PRECISE;
    if (node->flags & HLSL_NODE_PAIRED)
        node->mask = 0x3;

    if (node->op == HLSL_OP_LOAD)
    {
        visit_load(liveness, node);
    }
    else if (node->op == HLSL_OP_COMPOSE)
    {
        for (uint32_t i = 0; i < node->source_count; ++i)
            demand(node, node->sources[i], node->mask >> i & 1);
    }
    else
    {
        for (uint32_t i = 0; i < node->source_count; ++i)
            demand(node, node->sources[i], letters[i] == 'c' ? node->mask : 0xf);
    }
    return true;
}

static bool visit_block(struct liveness *liveness, const struct hlsl_block *block)
{
    bool is_live = false;

    for (struct hlsl_node *node = block->last; node; node = node->previous)
    {
        hlsl_spend(liveness->c, 1);
        if (!visit_node(liveness, node))
            continue;
        node->flags |= HLSL_NODE_LIVE;
        is_live = true;
    }
    return is_live;
}

static void sweep(struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node; node = node->next)
    {
        if (!(node->flags & HLSL_NODE_LIVE))
        {
            hlsl_remove(block, node);
            continue;
        }
        for (uint32_t i = 0; hlsl_has_blocks(node) && i < node->flow.block_count; ++i)
            sweep(&node->flow.blocks[i]);
        if (node->op == HLSL_OP_STORE)
            node->mask = live_store_lanes(node);
        /* The lanes that are not used must not keep a removed node alive. */
        for (uint32_t i = 0; node->op == HLSL_OP_COMPOSE && i < node->source_count; ++i)
        {
            if (!(node->mask >> i & 1))
                node->sources[i] = node->sources[__builtin_ctz(node->mask)];
        }
    }
}

void hlsl_remove_dead_code(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    struct liveness liveness = {.c = c};

    do
    {
        liveness.is_incomplete = false;
        visit_block(&liveness, &phase->code);
    } while (liveness.is_incomplete);
    sweep(&phase->code);
}
