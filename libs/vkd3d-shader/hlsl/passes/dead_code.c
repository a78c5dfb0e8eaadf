/* Finds which lanes of which nodes are used, removes the nodes that have none, and counts the uses of the rest.
 *
 * A backward walk passes the demand from each user to its sources, and carries the set of the words of variables that
 * are read before they are next written. A word that has no bit in that set is live everywhere once any live load
 * reads it. A jump is live once its target holds anything live. The walk repeats until nothing grows, which only a
 * loop or a jump can make it do. "precise" spreads along the same paths. */
#include "hlsl/program.h"

#define WORD_LIVE 1
#define WORD_PRECISE 2

struct level
{
    /* What is live after the construct, and at the start of its blocks so far. */
    uint64_t *after, *before;
};

struct liveness
{
    struct hlsl_compiler *c;
    uint32_t loop_depth;
    bool is_incomplete;
    uint32_t set_length;
    uint64_t *live;
    /* For each construct that the walk is in. */
    VECTOR(struct level) levels;
    uint32_t depth;
};

static void copy_set(const struct liveness *liveness, uint64_t *to, const uint64_t *from)
{
    for (uint32_t i = 0; i < liveness->set_length; ++i)
        to[i] = from[i];
}

/* Returns whether "to" grew. */
static bool add_set(const struct liveness *liveness, uint64_t *to, const uint64_t *from)
{
    uint64_t added = 0;

    for (uint32_t i = 0; i < liveness->set_length; ++i)
    {
        added |= from[i] & ~to[i];
        to[i] |= from[i];
    }
    return added;
}

/* Sets whether a word is live, and returns whether it was. */
static bool exchange_bit(struct liveness *liveness, const struct hlsl_variable *variable, uint32_t word, bool is_live)
{
    const uint32_t bit = variable->first_bit - 1 + word;
    const uint64_t mask = (uint64_t)1 << bit % 64;
    uint64_t *bits;
    bool was_live;

    if (!variable->first_bit)
        return true;
    bits = &liveness->live[bit / 64];
    was_live = *bits & mask;
    *bits = is_live ? *bits | mask : *bits & ~mask;
    return was_live;
}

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
        if (!node->source_count)
            exchange_bit(liveness, variable, node->address.word + i, true);
    }
    liveness->is_incomplete |= has_grown && liveness->loop_depth;
}

/* Returns the lanes that it must write. */
static uint32_t live_store_lanes(struct liveness *liveness, struct hlsl_node *node)
{
    const struct hlsl_variable *variable = node->address.variable;
    uint32_t lanes = 0;

    if (variable->storage != HLSL_STORAGE_LOCAL || (variable->live_words && node->source_count > 1))
        return node->mask;
    for (uint32_t i = 0; variable->live_words && i < 4; ++i)
    {
        uint8_t marks = variable->live_words[variable->type->size.words];

        if (!(node->mask >> i & 1))
            continue;
        if (exchange_bit(liveness, variable, node->address.word + i, false))
            marks |= variable->live_words[node->address.word + i];
        lanes |= (marks & WORD_LIVE) << i;
        if (marks & WORD_PRECISE)
            node->flags |= HLSL_NODE_PRECISE;
    }
    return lanes;
}

static bool visit_block(struct liveness *liveness, const struct hlsl_block *block);

static NEVER_INLINE void enter_construct(struct liveness *liveness, struct hlsl_node *node)
{
    struct hlsl_compiler *c = liveness->c;
    const uint32_t length = liveness->set_length;

    hlsl_spend(c, length / 16 * node->flow.block_count);
    if (liveness->depth == liveness->levels.count)
        HLSL_PUSH(c, &liveness->levels) = (struct level){HLSL_NEW(c, uint64_t, length), HLSL_NEW(c, uint64_t, length)};
    if (node->op == HLSL_OP_LOOP && !node->live_at_top)
        node->live_at_top = HLSL_NEW(c, uint64_t, length);
    copy_set(liveness, liveness->levels.items[liveness->depth].after, liveness->live);
    memset(liveness->levels.items[liveness->depth].before, 0, length * sizeof(uint64_t));
    /* No case of a switch may fit. */
    if (node->op == HLSL_OP_SWITCH)
        copy_set(liveness, liveness->levels.items[liveness->depth].before, liveness->live);
    node->flow.level = liveness->depth++;
    liveness->loop_depth += node->op == HLSL_OP_LOOP;
}

static bool visit_construct(struct liveness *liveness, struct hlsl_node *node)
{
    bool is_live = false;

    enter_construct(liveness, node);
    for (uint32_t i = node->flow.block_count; i--;)
    {
        copy_set(liveness, liveness->live,
                node->op == HLSL_OP_LOOP ? node->live_at_top : liveness->levels.items[node->flow.level].after);
        is_live |= visit_block(liveness, &node->flow.blocks[i]);
        add_set(liveness, liveness->levels.items[node->flow.level].before, liveness->live);
    }
    copy_set(liveness, liveness->live, liveness->levels.items[--liveness->depth].before);
    if (node->op == HLSL_OP_LOOP)
    {
        liveness->is_incomplete |= add_set(liveness, node->live_at_top, liveness->live);
        --liveness->loop_depth;
    }
    if (!is_live)
        return false;
    demand_rest(node, 0);
    liveness->is_incomplete |= node->op != HLSL_OP_IF && !(node->flags & HLSL_NODE_LIVE);
    return true;
}

static NEVER_INLINE bool visit_node(struct liveness *liveness, struct hlsl_node *node)
{
    const char *letters = hlsl_source_letters(node->op);

    if (hlsl_is_jump(node))
    {
        copy_set(liveness, liveness->live,
                node->op == HLSL_OP_CONTINUE ? node->target->live_at_top
                                             : liveness->levels.items[node->target->flow.level].after);
        return node->target->flags & HLSL_NODE_LIVE;
    }
    if (node->op == HLSL_OP_STORE)
    {
        if (!(node->immediate = live_store_lanes(liveness, node)))
            return false;
        demand(node, node->sources[0], node->immediate);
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
        if (!(hlsl_has_blocks(node) ? visit_construct(liveness, node) : visit_node(liveness, node)))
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
            node->mask = node->immediate;
        /* The lanes that are not used must not keep a removed node alive. */
        for (uint32_t i = 0; node->op == HLSL_OP_COMPOSE && i < node->source_count; ++i)
        {
            if (!(node->mask >> i & 1))
                node->sources[i] = node->sources[__builtin_ctz(node->mask)];
        }
        for (uint32_t i = 0; i < node->source_count; ++i)
            node->sources[i].node->use_count += node->sources[i].node->use_count < UINT8_MAX;
    }
}

void hlsl_remove_dead_code(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    struct liveness liveness = {.c = c, .set_length = (phase->tracked_word_count + 63) / 64};

    liveness.live = HLSL_NEW(c, uint64_t, liveness.set_length);
    do
    {
        liveness.is_incomplete = false;
        memset(liveness.live, 0, liveness.set_length * sizeof(*liveness.live));
        visit_block(&liveness, &phase->code);
    } while (liveness.is_incomplete);
    sweep(&phase->code);
}
