/* Inlines calls, unrolls loops, folds constants and propagates copies, all in one walk that runs the source as far as
 * it can be run and writes out the rest. The source is not changed, so a function or a loop body can be walked again.
 *
 * A function, an unrolled loop and each of its iterations is a SCOPE that jumps may leave. One that is left only by
 * running off its end, or by a jump that is always taken, leaves no trace. */
#include "hlsl/passes/memory.h"

/* A loop with no attribute is unrolled only if it stays within both. */
#define SHORT_LOOP_ITERATIONS 64u
#define SHORT_LOOP_WORK 16384u

/* A construct of the source that is being walked, and what jumps to it become. */
struct frame
{
    struct frame *outer;
    const struct hlsl_node *source;
    struct hlsl_node *exit;
    /* The scope of the current iteration, if a loop is being unrolled. */
    struct hlsl_node *iteration;
};

struct specialiser
{
    struct hlsl_compiler *c;
    struct hlsl_memory_state memory;
    struct frame *frame;
    uint32_t depth, loop_depth;
    bool is_reachable;
    /* In a flattened arm: its number, and the condition under which it takes effect. */
    uint32_t arm, arm_count;
    struct hlsl_value predicate;
};

/* Where a scope began. */
struct scope
{
    struct hlsl_node *node, *previous;
    uint32_t mark;
};

static void run_block(struct specialiser *s, const struct hlsl_block *block);

static void enter(struct specialiser *s)
{
    if (++s->depth <= HLSL_MAX_NESTING)
        return;
    hlsl_error(s->c, HLSL_ERROR_LIMIT, "Control flow and calls may nest at most %u deep.", HLSL_MAX_NESTING);
    hlsl_stop_on_error(s->c);
}

static struct hlsl_value translate(struct hlsl_compiler *c, struct hlsl_value source)
{
    struct hlsl_value value, lanes[4];

    if (hlsl_is_constant(source))
        return source;
    value = hlsl_swizzle(source.node->value, source);
    if (value.node->op != HLSL_OP_COMPOSE)
        return value;
    for (uint32_t i = 0; i < value.width; ++i)
        lanes[i] = hlsl_lane(value, i);
    return hlsl_gather(c, lanes, value.width);
}

static struct scope open_scope(struct specialiser *s)
{
    return (struct scope){hlsl_new_flow(s->c, HLSL_OP_SCOPE, 1), s->c->code.last, s->memory.log.count};
}

static void close_scope(struct specialiser *s, const struct scope *scope)
{
    struct hlsl_block *code = &s->c->code;
    struct hlsl_node *node = scope->node;

    if (hlsl_is_jump(code->last) && code->last->target == node)
    {
        hlsl_remove(code, code->last);
        --node->flow.jump_count;
        s->is_reachable = true;
    }
    if (!node->flow.jump_count)
        return;
    node->flow.blocks[0] = hlsl_split(code, scope->previous);
    hlsl_append(code, node);
    hlsl_forget_since(&s->memory, scope->mark);
    s->is_reachable = true;
}

/* Specialises a block into one of its own. Returns whether its end is reached. */
static bool run_nested(struct specialiser *s, const struct hlsl_block *block, struct hlsl_block *result)
{
    const struct hlsl_block outer = s->c->code;

    s->c->code = *result;
    s->is_reachable = true;
    ++s->memory.epoch;
    run_block(s, block);
    ++s->memory.epoch;
    *result = s->c->code;
    s->c->code = outer;
    return s->is_reachable;
}

static bool needs_constant(const struct hlsl_compiler *c, const struct hlsl_node *node)
{
    const char *letters = hlsl_source_letters(node->op);

    if (node->op == HLSL_OP_LOAD || node->op == HLSL_OP_STORE || node->op == HLSL_OP_COPY)
    {
        const struct hlsl_variable *variable = node->address.variable;

        return node->address.subscript_count && variable->type->has_objects
                && (c->model < 51 || variable->storage == HLSL_STORAGE_LOCAL);
    }
    return node->source_count && letters[0] && letters[node->source_count - 1] == 'o'
            && !hlsl_is_constant(node->sources[node->source_count - 1]);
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
                can = !(hlsl_ops[node->op].traits & HLSL_TRAIT_EFFECT) && !needs_constant(s->c, node)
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
static bool should_flatten(struct specialiser *s, const struct hlsl_node *source, struct hlsl_value condition)
{
    bool has_derivatives = false;

    if (source->flags & HLSL_NODE_FLATTEN)
        return can_flatten(s, source, &has_derivatives);
    return s->c->stage == VSIR_STAGE_PIXEL && !(source->flags & HLSL_NODE_KEEP)
            && can_flatten(s, source, &has_derivatives) && has_derivatives
            && !is_uniform(condition.node, &(uint32_t){32});
}

static void run_flattened(struct specialiser *s, const struct hlsl_node *source, struct hlsl_value condition)
{
    const struct hlsl_value outer = s->predicate;
    const uint32_t outer_arm = s->arm;
    struct hlsl_compiler *c = s->c;

    for (uint32_t i = 0; i < 2; ++i)
    {
        s->predicate = i ? OP1(NOT, condition) : condition;
        if (outer_arm)
            s->predicate = OP2(AND, s->predicate, outer);
        s->arm = ++s->arm_count;
        run_block(s, &source->flow.blocks[i]);
    }
    s->predicate = outer;
    s->arm = outer_arm;
}

static void run_if(struct specialiser *s, const struct hlsl_node *source)
{
    const struct hlsl_value condition = translate(s->c, source->sources[0]);
    const uint32_t mark = s->memory.log.count;
    bool then_ends, else_ends;
    struct hlsl_node *node;

    if (hlsl_is_constant(condition))
    {
        run_block(s, &source->flow.blocks[!hlsl_constant_lane(condition, 0)]);
        return;
    }
    if (s->arm || should_flatten(s, source, condition))
    {
        run_flattened(s, source, condition);
        return;
    }
    node = hlsl_new_flow(s->c, HLSL_OP_IF, 2);
    node->sources[0] = condition;
    hlsl_append(&s->c->code, node);
    then_ends = run_nested(s, &source->flow.blocks[0], &node->flow.blocks[0]);
    hlsl_undo_since(&s->memory, mark);
    else_ends = run_nested(s, &source->flow.blocks[1], &node->flow.blocks[1]);
    if (then_ends)
        hlsl_forget_since(&s->memory, mark);
    s->is_reachable = then_ends || else_ends;
}

static void run_known_case(struct specialiser *s, const struct hlsl_node *source, struct frame *frame, uint32_t label)
{
    const struct scope scope = open_scope(s);
    uint32_t chosen = source->immediate;

    for (uint32_t i = 0; i < source->flow.block_count; ++i)
    {
        if (i != source->immediate && source->flow.labels[i] == label)
            chosen = i;
    }
    frame->exit = scope.node;
    for (; chosen < source->flow.block_count && s->is_reachable; ++chosen)
        run_block(s, &source->flow.blocks[chosen]);
    close_scope(s, &scope);
}

static void run_switch(struct specialiser *s, const struct hlsl_node *source, struct frame *frame)
{
    const struct hlsl_value selector = translate(s->c, source->sources[0]);
    const uint32_t mark = s->memory.log.count, count = source->flow.block_count;
    struct hlsl_node *node;

    hlsl_spend(s->c, count);
    if (hlsl_is_constant(selector))
    {
        run_known_case(s, source, frame, hlsl_constant_lane(selector, 0));
        return;
    }
    frame->exit = node = hlsl_new_flow(s->c, HLSL_OP_SWITCH, count);
    node->sources[0] = selector;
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

/* Looks through a loop and what it calls. If "forgets", forgets what it may store; otherwise returns whether it has a
 * subscript or an offset that must become constant. */
static bool scan(struct specialiser *s, const struct hlsl_node *construct, bool forgets)
{
    bool found = false;

    enter(s);
    for (uint32_t i = 0; i < construct->flow.block_count; ++i)
    {
        for (const struct hlsl_node *node = construct->flow.blocks[i].first; node; node = node->next)
        {
            hlsl_spend(s->c, 1);
            if (hlsl_has_blocks(node))
            {
                found |= scan(s, node, forgets);
            }
            else if (node->op == HLSL_OP_CALL && node->callee->body && node->callee->last_scan != s->c->scan_count)
            {
                node->callee->last_scan = s->c->scan_count;
                found |= scan(s, node->callee->body, forgets);
            }
            else if (!forgets)
            {
                found |= needs_constant(s->c, node);
            }
            else if (node->op == HLSL_OP_STORE)
            {
                hlsl_forget_store(&s->memory, node);
            }
        }
    }
    --s->depth;
    return found;
}

enum unrolling
{
    UNROLLED,
    UNKNOWN_LENGTH,
    /* As UNKNOWN_LENGTH, but the body had to be walked to learn that. */
    UNKNOWN_EXIT,
    TOO_LONG,
};

/* "is_wanted" lifts the limit on size, and allows exits that are not known. */
static enum unrolling unroll(struct specialiser *s, const struct hlsl_node *source, struct frame *frame, bool is_wanted)
{
    const uint32_t limit = source->immediate ? source->immediate
            : is_wanted                      ? HLSL_MAX_UNROLLED_ITERATIONS
                                             : SHORT_LOOP_ITERATIONS;
    const struct hlsl_block *blocks = source->flow.blocks;
    const struct scope scope = open_scope(s);
    const uint64_t work = s->c->budget.spent;
    uint32_t *jump_count = &scope.node->flow.jump_count, old_count = 0;

    frame->exit = scope.node;
    for (uint32_t i = 0; !source->immediate || i < limit; ++i)
    {
        struct scope iteration;

        run_block(s, &blocks[HLSL_LOOP_HEAD]);
        if (!s->is_reachable)
            break;
        if (*jump_count != old_count && !source->immediate)
            return i && !is_wanted ? UNKNOWN_EXIT : UNKNOWN_LENGTH;
        if (i == limit || (!is_wanted && s->c->budget.spent - work > SHORT_LOOP_WORK))
            return TOO_LONG;
        iteration = open_scope(s);
        frame->iteration = iteration.node;
        run_block(s, &blocks[HLSL_LOOP_BODY]);
        close_scope(s, &iteration);
        if (is_wanted)
            old_count = *jump_count;
        run_block(s, &blocks[HLSL_LOOP_STEP]);
    }
    close_scope(s, &scope);
    return UNROLLED;
}

static bool try_to_unroll(struct specialiser *s, struct hlsl_node *source, struct frame *frame)
{
    struct hlsl_node *const previous = s->c->code.last;
    const uint32_t mark = s->memory.log.count;
    enum unrolling outcome;

    ++s->c->scan_count;
    ++s->memory.epoch;
    outcome = unroll(s, source, frame, (source->flags & HLSL_NODE_UNROLL) || scan(s, source, false));
    if (outcome == UNROLLED)
        return true;

    s->c->location = source->location;
    if (outcome == TOO_LONG && (source->flags & HLSL_NODE_UNROLL))
    {
        hlsl_error(s->c, HLSL_ERROR_UNROLL, "The loop does not end within %u iterations; use [unroll(n)] or [loop].",
                HLSL_MAX_UNROLLED_ITERATIONS);
        hlsl_stop_on_error(s->c);
    }
    /* Trying again for each iteration of each enclosing loop would take exponential time. */
    if (outcome != UNKNOWN_LENGTH)
        source->flags |= HLSL_NODE_KEEP;
    hlsl_split(&s->c->code, previous);
    hlsl_undo_since(&s->memory, mark);
    frame->iteration = NULL;
    s->is_reachable = true;
    return false;
}

static void run_loop(struct specialiser *s, struct hlsl_node *source, struct frame *frame)
{
    struct hlsl_block outer;
    struct hlsl_node *node;
    uint32_t mark;

    if (!(source->flags & HLSL_NODE_KEEP) && try_to_unroll(s, source, frame))
        return;
    frame->exit = node = hlsl_new_flow(s->c, HLSL_OP_LOOP, 1);
    hlsl_append(&s->c->code, node);
    ++s->c->scan_count;
    scan(s, source, true);
    mark = s->memory.log.count;

    outer = s->c->code;
    s->c->code = (struct hlsl_block){0};
    ++s->memory.epoch;
    ++s->loop_depth;
    for (uint32_t i = 0; i < source->flow.block_count; ++i)
        run_block(s, &source->flow.blocks[i]);
    --s->loop_depth;
    node->flow.blocks[0] = s->c->code;
    s->c->code = outer;
    hlsl_forget_since(&s->memory, mark);
    s->is_reachable = node->flow.jump_count;
}

static void run_function(struct specialiser *s, struct hlsl_function *function, struct frame *frame)
{
    struct scope scope;

    if (!function->body)
        hlsl_error(s->c, HLSL_ERROR_NOT_DEFINED, "Function \"%s\" is declared but not defined.", function->name);
    else if (function->is_being_inlined)
        hlsl_error(s->c, HLSL_ERROR_RECURSION, "Function \"%s\" is recursive.", function->name);
    hlsl_stop_on_error(s->c);

    scope = open_scope(s);
    frame->source = function->body;
    frame->exit = scope.node;
    function->is_being_inlined = true;
    run_block(s, &function->body->flow.blocks[0]);
    function->is_being_inlined = false;
    close_scope(s, &scope);
}

static void run_construct(struct specialiser *s, struct hlsl_node *source)
{
    struct frame frame = {.outer = s->frame, .source = source};

    enter(s);
    s->frame = &frame;
    if (source->op == HLSL_OP_IF)
        run_if(s, source);
    else if (source->op == HLSL_OP_SWITCH)
        run_switch(s, source, &frame);
    else if (source->op == HLSL_OP_LOOP)
        run_loop(s, source, &frame);
    else
        run_function(s, source->callee, &frame);
    s->frame = frame.outer;
    --s->depth;
}

static void run_jump(struct specialiser *s, const struct hlsl_node *source)
{
    const struct frame *frame = s->frame;

    while (frame->source != source->target)
        frame = frame->outer;
    if (source->op == HLSL_OP_CONTINUE && !frame->iteration)
    {
        /* TPF's loops have no step, so each "continue" gets a copy of it. */
        run_block(s, &source->target->flow.blocks[HLSL_LOOP_STEP]);
        if (s->is_reachable)
            hlsl_emit_jump(s->c, HLSL_OP_CONTINUE, frame->exit);
    }
    else
    {
        hlsl_emit_jump(s->c, HLSL_OP_BREAK, source->op == HLSL_OP_CONTINUE ? frame->iteration : frame->exit);
    }
    ++s->memory.epoch;
    s->is_reachable = false;
}

static void run_append(struct specialiser *s, const struct hlsl_node *source, struct hlsl_value stream)
{
    if (stream.node->op == HLSL_OP_HANDLE)
        hlsl_copy(&s->memory, stream.node->address.variable, &source->address, NULL);
    hlsl_emit(s->c, HLSL_OP_EMIT, 0, &stream, 1);
}

static void check_sampler(struct hlsl_compiler *c, const struct hlsl_node *node)
{
    /* fxc refuses this even if the result is not used. */
    if (node->op >= HLSL_OP_SAMPLE && node->op <= HLSL_OP_LEVEL_OF_DETAIL && node->sources[2].node == c->undefined.node)
        hlsl_error(c, HLSL_ERROR_UNRESOLVED_OBJECT, "The sampler has not been assigned.");
}

/* Apart from run_block(), so that its array is not on the stack once for each level of nesting. */
static NEVER_INLINE void run_operation(struct specialiser *s, struct hlsl_node *source)
{
    struct hlsl_value sources[HLSL_MAX_SUBSCRIPTS + 1];
    struct hlsl_compiler *c = s->c;
    struct hlsl_node *node;

    sources[0] = c->undefined;
    for (uint32_t i = 0; i < source->source_count; ++i)
        sources[i] = translate(c, source->sources[i]);
    switch (source->op)
    {
        case HLSL_OP_COMPOSE:
            source->value = hlsl_gather(c, sources, source->width);
            break;
        case HLSL_OP_LOAD:
            source->value = hlsl_read(&s->memory, &source->address, sources, source->width, source->flags);
            break;
        case HLSL_OP_STORE:
            if (s->arm && (!source->address.variable->instance || source->address.variable->instance->arm != s->arm))
                sources[0] = OP3(SELECT, s->predicate, sources[0],
                        hlsl_read(&s->memory, &source->address, sources + 1, sources[0].width, 0));
            hlsl_write(&s->memory, &source->address, sources + 1, sources[0], source->mask, source->flags);
            break;
        case HLSL_OP_DECLARE:
            hlsl_declare_instance(&s->memory, source->address.variable, s->loop_depth);
            source->address.variable->instance->arm = s->arm;
            break;
        case HLSL_OP_COPY:
            hlsl_copy(&s->memory, source->previous->address.variable, &source->address, sources);
            break;
        case HLSL_OP_APPEND:
            run_append(s, source, sources[0]);
            break;
        default:
            if (hlsl_ops[source->op].traits & HLSL_TRAIT_PURE)
            {
                source->value = hlsl_compute(c, source->op, sources, source->source_count);
                break;
            }
            if (source->op == HLSL_OP_DISCARD && s->arm)
                sources[0] = OP2(AND, sources[0], s->predicate);
            if (source->op == HLSL_OP_DISCARD && hlsl_is_constant(sources[0]) && !hlsl_constant_lane(sources[0], 0))
                break;
            node = hlsl_emit(c, source->op, source->width, sources, source->source_count);
            node->immediate = source->immediate;
            source->value = hlsl_value_of(node);
            check_sampler(c, node);
    }
}

static void run_block(struct specialiser *s, const struct hlsl_block *block)
{
    for (struct hlsl_node *node = block->first; node && s->is_reachable; node = node->next)
    {
        s->c->location = node->location;
        hlsl_spend(s->c, 1);
        if (hlsl_has_blocks(node) || node->op == HLSL_OP_CALL)
            run_construct(s, node);
        else if (hlsl_is_jump(node))
            run_jump(s, node);
        else
            run_operation(s, node);
    }
}

void hlsl_specialise(struct hlsl_compiler *c, struct hlsl_phase *phase)
{
    struct specialiser s = {.c = c, .memory.c = c, .is_reachable = true};

    c->code = (struct hlsl_block){0};
    run_block(&s, &c->static_initializers);
    run_block(&s, &phase->code);
    phase->code = c->code;
    c->code = (struct hlsl_block){0};
}
