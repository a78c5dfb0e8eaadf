/* Specialises a LOOP. It is unrolled on trial, and if that fails or does not pay, the trial is undone. */
#include "hlsl/passes/specialiser.h"

/* In half instructions: about what the counter and the jumps of a loop take. */
#define TINY_LOOP_SIZE 16u
#define SHORT_LOOP_ITERATIONS 64u
#define SHORT_LOOP_WORK 16384u
/* For a loop that may turn out to have no constant bound at all. */
#define SPECULATIVE_WORK (1u << 20)

/* From the weakest reason to unroll. */
enum wish
{
    IF_TINY,
    /* A store to a component that is picked at run time costs a selection for each. */
    IF_SHORT,
    ALWAYS,
};

enum unrolling
{
    UNDECIDED,
    UNROLLED,
    UNKNOWN_LENGTH,
    /* As UNKNOWN_LENGTH, but the body had to be walked to learn that. */
    UNKNOWN_EXIT,
    TOO_LONG,
};

bool hlsl_needs_constant(const struct hlsl_compiler *c, const struct hlsl_node *node)
{
    const char *letters = hlsl_source_letters(node->op);

    if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE || node->op == HLSL_OP_COPY || node->op == HLSL_OP_SHARE)
    {
        const struct hlsl_variable *variable = node->address.variable;

        return node->address.subscript_count && variable->type->has_objects
                && (c->model < 51 || variable->storage == HLSL_STORAGE_LOCAL);
    }
    return node->source_count && letters[0] && letters[node->source_count - 1] == 'o'
            && !hlsl_is_constant(node->sources[node->source_count - 1]);
}

static enum wish wish_of(const struct hlsl_compiler *c, const struct hlsl_node *node)
{
    if (hlsl_needs_constant(c, node))
        return ALWAYS;
    if (node->op != HLSL_OP_STORE || !node->address.subscript_count)
        return IF_TINY;
    return node->address.subscripts[node->address.subscript_count - 1].element ? IF_TINY : IF_SHORT;
}

static enum wish scan_nested(struct specialiser *s, const struct hlsl_node *construct, bool forgets);

/* Looks through a loop and what it calls. Either forgets what it may store, or returns the strongest wish in it. */
static enum wish scan(struct specialiser *s, const struct hlsl_node *construct, bool forgets)
{
    enum wish wish = IF_TINY;

    for (uint32_t i = 0; i < construct->flow.block_count; ++i)
    {
        for (const struct hlsl_node *node = construct->flow.blocks[i].first; node; node = node->next)
        {
            hlsl_spend(s->c, 1);
            if (hlsl_has_blocks(node))
            {
                wish = max_u32(wish, scan_nested(s, node, forgets));
            }
            else if (node->op == HLSL_OP_CALL && node->callee->body && node->callee->last_scan != s->c->scan_count)
            {
                node->callee->last_scan = s->c->scan_count;
                wish = max_u32(wish, scan_nested(s, node->callee->body, forgets));
            }
            else if (!forgets)
            {
                wish = max_u32(wish, wish_of(s->c, node));
            }
            else if (node->op == HLSL_OP_STORE || node->op == HLSL_OP_SHARE)
            {
                hlsl_forget_store(&s->memory, node);
            }
        }
    }
    return wish;
}

static enum wish scan_nested(struct specialiser *s, const struct hlsl_node *construct, bool forgets)
{
    enum wish wish;

    hlsl_enter(s);
    wish = scan(s, construct, forgets);
    --s->depth;
    return wish;
}

static bool may_limit(const struct hlsl_node *node)
{
    return node->op == HLSL_OP_AND || node->op == HLSL_OP_IMIN || node->op == HLSL_OP_UMIN || node->op == HLSL_OP_UREM
            || node->op == HLSL_OP_MIN;
}

/* Whether a test that is not known yet may become so, as "i < 4 && i < n" and "i < min(n, 4)" do. */
static bool may_have_constant_bound(const struct hlsl_node *loop)
{
    const struct hlsl_node *test = loop->flow.blocks[HLSL_LOOP_HEAD].last, *condition;

    if (!test || loop->flow.jump_count > 1)
        return true;
    condition = test->sources[0].node;
    if (condition->op == HLSL_OP_AND || condition->op == HLSL_OP_NOT)
        return true;
    condition = condition->value.node;
    return condition && condition->source_count == 2
            && (may_limit(condition->sources[0].node) || may_limit(condition->sources[1].node));
}

/* The loop's test has just been passed. */
static NEVER_INLINE enum unrolling judge(struct specialiser *s, const struct hlsl_node *source)
{
    struct frame *frame = s->frame;
    const uint64_t work = s->c->budget.spent - frame->first_work;
    const uint32_t count = frame->iteration_count;

    if (source->immediate)
        return UNDECIDED;
    if (frame->scope.node->flow.jump_count != frame->known_exits && !frame->has_unknown_bound)
    {
        if (frame->wish != ALWAYS || !may_have_constant_bound(source))
            return count ? UNKNOWN_EXIT : UNKNOWN_LENGTH;
        frame->has_unknown_bound = true;
    }
    if (frame->has_unknown_bound)
        return count == HLSL_MAX_UNROLLED_ITERATIONS || work > SPECULATIVE_WORK ? UNKNOWN_EXIT : UNDECIDED;
    if (frame->wish == ALWAYS)
        return count == HLSL_MAX_UNROLLED_ITERATIONS ? TOO_LONG : UNDECIDED;
    if (frame->wish == IF_TINY && s->size - frame->first_size > TINY_LOOP_SIZE)
    {
        s->has_kept_short_loop = true;
        return TOO_LONG;
    }
    return count == SHORT_LOOP_ITERATIONS || work > SHORT_LOOP_WORK ? TOO_LONG : UNDECIDED;
}

static NEVER_INLINE void begin_trial(struct specialiser *s, const struct hlsl_node *source)
{
    struct frame *frame = s->frame;

    ++s->c->scan_count;
    ++s->memory.epoch;
    frame->wish = source->flags & HLSL_NODE_UNROLL ? ALWAYS : scan(s, source, false);
    if (s->unrolls_short_loops || hlsl_is_d3dbc(s->c))
        frame->wish = max_u32(frame->wish, hlsl_has_no_loops(s->c) ? ALWAYS : IF_SHORT);
    hlsl_begin_scope(s, &frame->scope);
    frame->exit = frame->scope.node;
    frame->first_work = s->c->budget.spent;
    frame->first_size = s->size;
    frame->known_exits = frame->iteration_count = 0;
    frame->has_unknown_bound = false;
}

static NEVER_INLINE void undo_trial(struct specialiser *s, struct hlsl_node *source, enum unrolling outcome)
{
    struct frame *frame = s->frame;

    s->c->location = source->location;
    if (outcome == TOO_LONG && (source->flags & HLSL_NODE_UNROLL))
    {
        hlsl_error(s->c, HLSL_ERROR_UNROLL, "The loop does not end within %u iterations; use [unroll(n)] or [loop].",
                HLSL_MAX_UNROLLED_ITERATIONS);
        hlsl_stop_on_error(s->c);
    }
    /* Trying again for each iteration of each enclosing loop would take exponential time. */
    if (outcome != UNKNOWN_LENGTH)
        source->flags |= frame->wish == IF_TINY ? HLSL_NODE_NOT_TINY : HLSL_NODE_KEEP;
    hlsl_split(&s->c->code, frame->scope.previous);
    hlsl_undo_since(&s->memory, frame->scope.mark);
    frame->iteration.node = NULL;
    s->size = frame->first_size;
    s->is_reachable = true;
}

static ALWAYS_INLINE enum unrolling unroll(struct specialiser *s, const struct hlsl_node *source)
{
    struct frame *frame = s->frame;

    for (; !source->immediate || frame->iteration_count < source->immediate; ++frame->iteration_count)
    {
        enum unrolling outcome;

        hlsl_run_block(s, &source->flow.blocks[HLSL_LOOP_HEAD]);
        if (!s->is_reachable)
            break;
        if ((outcome = judge(s, source)))
            return outcome;
        hlsl_begin_scope(s, &frame->iteration);
        hlsl_run_block(s, &source->flow.blocks[HLSL_LOOP_BODY]);
        hlsl_end_scope(s, &frame->iteration);
        if (frame->wish == ALWAYS)
            frame->known_exits = frame->scope.node->flow.jump_count;
        hlsl_run_block(s, &source->flow.blocks[HLSL_LOOP_STEP]);
    }
    hlsl_end_scope(s, &frame->scope);
    return UNROLLED;
}

static NEVER_INLINE void begin_loop(struct specialiser *s, const struct hlsl_node *source)
{
    struct frame *frame = s->frame;

    frame->exit = hlsl_new_flow(s->c, HLSL_OP_LOOP, 1);
    hlsl_append(&s->c->code, frame->exit);
    ++s->c->scan_count;
    scan(s, source, true);
    frame->scope.mark = s->memory.log.count;
    frame->outer_code = s->c->code;
    s->c->code = (struct hlsl_block){0};
    ++s->memory.epoch;
    ++s->memory.loop_depth;
}

static void end_loop(struct specialiser *s)
{
    const struct frame *frame = s->frame;

    --s->memory.loop_depth;
    frame->exit->flow.blocks[0] = s->c->code;
    s->c->code = frame->outer_code;
    hlsl_forget_since(&s->memory, frame->scope.mark);
    s->is_reachable = frame->exit->flow.jump_count;
    s->size += TINY_LOOP_SIZE;
}

void hlsl_run_loop(struct specialiser *s, struct hlsl_node *source)
{
    s->has_kept_short_loop |= !!(source->flags & HLSL_NODE_NOT_TINY);
    if (!(source->flags & HLSL_NODE_KEEP) && (s->unrolls_short_loops || !(source->flags & HLSL_NODE_NOT_TINY)))
    {
        enum unrolling outcome;

        begin_trial(s, source);
        if ((outcome = unroll(s, source)) == UNROLLED)
            return;
        undo_trial(s, source, outcome);
    }
    begin_loop(s, source);
    hlsl_run_block(s, &source->flow.blocks[HLSL_LOOP_HEAD]);
    /* d3dbc has no "continue", so there it leaves a scope around the body. */
    if (hlsl_is_d3dbc(s->c))
        hlsl_begin_scope(s, &s->frame->iteration);
    hlsl_run_block(s, &source->flow.blocks[HLSL_LOOP_BODY]);
    if (hlsl_is_d3dbc(s->c))
        hlsl_end_scope(s, &s->frame->iteration);
    hlsl_run_block(s, &source->flow.blocks[HLSL_LOOP_STEP]);
    end_loop(s);
}
