/* Specialises IF and SWITCH: to one arm if the condition is known, to both arms in a row, or to a branch. */
#include "hlsl/passes/specialiser.h"

/* Specialises a block into one of its own. Returns whether its end is reached. */
static ALWAYS_INLINE bool run_nested(struct specialiser *s, const struct hlsl_block *block, struct hlsl_block *result)
{
    s->frame->outer_code = s->c->code;
    s->c->code = (struct hlsl_block){0};
    s->is_reachable = true;
    ++s->memory.epoch;
    hlsl_run_block(s, block);
    ++s->memory.epoch;
    *result = s->c->code;
    s->c->code = s->frame->outer_code;
    s->size += 2;
    return s->is_reachable;
}

/* Whether running it regardless does nothing that a condition on each store and discard cannot undo. */
static bool can_flatten(struct specialiser *s, const struct hlsl_node *construct, bool *has_derivatives)
{
    bool can = s->depth < HLSL_MAX_NESTING;

    ++s->depth;
    for (uint32_t i = 0; i < construct->flow.block_count; ++i)
    {
        for (const struct hlsl_node *node = construct->flow.blocks[i].first; node && can; node = node->next)
        {
            hlsl_spend(s->c, 1);
            *has_derivatives |= !!(hlsl_ops[node->op].traits & HLSL_TRAIT_DERIVATIVES);
            if (node->op == HLSL_OP_CALL)
                can = node->callee->body && can_flatten(s, node->callee->body, has_derivatives);
            else if (hlsl_has_blocks(node))
                can = node->op == HLSL_OP_IF && can_flatten(s, node, has_derivatives);
            else if (hlsl_is_jump(node))
                can = node->target == construct;
            else if (node->op != HLSL_OP_DISCARD)
                can = !(hlsl_ops[node->op].traits & HLSL_TRAIT_EFFECT) && !hlsl_needs_constant(s->c, node)
                        && !(node->op == HLSL_OP_STORE && (node->flags & HLSL_NODE_OBJECT));
        }
    }
    --s->depth;
    return can;
}

/* Whether it plainly follows from uniforms alone. At most "budget" nodes are looked at. */
static bool is_uniform(const struct hlsl_node *node, uint32_t *budget)
{
    if (!*budget
            || (node->op == HLSL_OP_LOAD
                            ? node->address.variable->storage != HLSL_STORAGE_UNIFORM
                            : node->op > HLSL_OP_COMPOSE && !(hlsl_ops[node->op].traits & HLSL_TRAIT_PURE)))
        return false;
    --*budget;
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        if (!is_uniform(node->sources[i].node, budget))
            return false;
    }
    return true;
}

/* A derivative is undefined where the pixels of a quad part ways, and shaders count on fxc flattening such a branch. */
static NEVER_INLINE bool should_flatten(
        struct specialiser *s, const struct hlsl_node *source, struct hlsl_value condition)
{
    bool has_derivatives = false;

    /* The expressions of an effect's states have no branches. */
    if ((source->flags & HLSL_NODE_FLATTEN) || hlsl_is_effect(s->c))
        return can_flatten(s, source, &has_derivatives);
    return s->c->stage == VSIR_STAGE_PIXEL && !(source->flags & HLSL_NODE_KEEP)
            && can_flatten(s, source, &has_derivatives) && has_derivatives
            && !is_uniform(condition.node, &(uint32_t){32});
}

static NEVER_INLINE void enter_flattened_arm(struct specialiser *s, bool is_else, bool is_nested)
{
    struct hlsl_compiler *c = s->c;

    s->predicate = is_else ? OP1(NOT, s->frame->condition) : s->frame->condition;
    if (is_nested)
        s->predicate = OP2(AND, s->predicate, s->frame->outer_predicate);
    s->arm = ++s->arm_count;
}

static ALWAYS_INLINE void run_flattened(struct specialiser *s, const struct hlsl_node *source)
{
    const uint32_t outer_arm = s->arm;

    s->frame->outer_predicate = s->predicate;
    for (uint32_t i = 0; i < 2; ++i)
    {
        enter_flattened_arm(s, i, outer_arm);
        hlsl_run_block(s, &source->flow.blocks[i]);
    }
    s->predicate = s->frame->outer_predicate;
    s->arm = outer_arm;
}

void hlsl_run_if(struct specialiser *s, const struct hlsl_node *source)
{
    const uint32_t mark = s->memory.log.count;
    bool then_ends, else_ends;
    struct hlsl_node *node;

    if (hlsl_is_constant(s->frame->condition))
    {
        hlsl_run_block(s, &source->flow.blocks[!hlsl_constant_lane(s->frame->condition, 0)]);
        return;
    }
    if (s->arm || should_flatten(s, source, s->frame->condition))
    {
        run_flattened(s, source);
        return;
    }
    node = hlsl_new_flow(s->c, HLSL_OP_IF, 2);
    node->sources[0] = s->frame->condition;
    hlsl_append(&s->c->code, node);
    then_ends = run_nested(s, &source->flow.blocks[0], &node->flow.blocks[0]);
    hlsl_undo_since(&s->memory, mark);
    else_ends = run_nested(s, &source->flow.blocks[1], &node->flow.blocks[1]);
    if (then_ends)
        hlsl_forget_since(&s->memory, mark);
    s->is_reachable = then_ends || else_ends;
}

static ALWAYS_INLINE void run_known_case(struct specialiser *s, const struct hlsl_node *source, uint32_t label)
{
    uint32_t chosen = source->immediate;

    hlsl_begin_scope(s, &s->frame->scope);
    for (uint32_t i = 0; i < source->flow.block_count; ++i)
    {
        if (i != source->immediate && source->flow.labels[i] == label)
            chosen = i;
    }
    s->frame->exit = s->frame->scope.node;
    for (; chosen < source->flow.block_count && s->is_reachable; ++chosen)
        hlsl_run_block(s, &source->flow.blocks[chosen]);
    hlsl_end_scope(s, &s->frame->scope);
}

void hlsl_run_switch(struct specialiser *s, const struct hlsl_node *source)
{
    struct frame *frame = s->frame;
    const uint32_t mark = s->memory.log.count, count = source->flow.block_count;
    struct hlsl_node *node;

    hlsl_spend(s->c, count);
    if (hlsl_is_constant(frame->condition))
    {
        run_known_case(s, source, hlsl_constant_lane(frame->condition, 0));
        return;
    }
    frame->exit = node = hlsl_new_flow(s->c, HLSL_OP_SWITCH, count);
    node->sources[0] = frame->condition;
    node->flow.labels = source->flow.labels;
    node->immediate = source->immediate;
    hlsl_append(&s->c->code, node);
    for (uint32_t i = 0; i < count; ++i)
    {
        const uint32_t case_mark = s->memory.log.count;

        if ((source->flow.blocks[i].first || i == count - 1)
                && run_nested(s, &source->flow.blocks[i], &node->flow.blocks[i]))
        {
            s->c->location = source->location;
            hlsl_error(s->c, HLSL_ERROR_SWITCH, "Each case that is not empty, and the last, must end in a jump.");
            hlsl_stop_on_error(s->c);
        }
        hlsl_undo_since(&s->memory, case_mark);
    }
    hlsl_forget_since(&s->memory, mark);
    s->is_reachable = node->flow.jump_count || source->immediate == count;
}
