/* Inlines calls, unrolls loops, folds constants and propagates copies, all in one walk that runs the source as far as
 * it can be run and writes out the rest. The source is not changed, so a function or a loop body can be walked again.
 *
 * A function, an unrolled loop and each of its iterations is a SCOPE that jumps may leave. One that is left only by
 * running off its end, or by a jump that is always taken, leaves no trace. */
#include "hlsl/passes/specialiser.h"

void hlsl_enter(struct specialiser *s)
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

void hlsl_begin_scope(struct specialiser *s, struct scope *scope)
{
    *scope = (struct scope){hlsl_new_flow(s->c, HLSL_OP_SCOPE, 1), s->c->code.last, s->memory.log.count};
}

void hlsl_end_scope(struct specialiser *s, const struct scope *scope)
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

static NEVER_INLINE void begin_function(struct specialiser *s, struct hlsl_function *function)
{
    if (!function->body)
        hlsl_error(s->c, HLSL_ERROR_NOT_DEFINED, "Function \"%s\" is declared but not defined.", function->name);
    else if (function->is_being_inlined)
        hlsl_error(s->c, HLSL_ERROR_RECURSION, "Function \"%s\" is recursive.", function->name);
    hlsl_stop_on_error(s->c);

    hlsl_begin_scope(s, &s->frame->scope);
    s->frame->source = function->body;
    s->frame->exit = s->frame->scope.node;
    function->is_being_inlined = true;
}

static void run_function(struct specialiser *s, struct hlsl_function *function)
{
    begin_function(s, function);
    hlsl_run_block(s, &function->body->flow.blocks[0]);
    function->is_being_inlined = false;
    hlsl_end_scope(s, &s->frame->scope);
}

static NEVER_INLINE void push_frame(struct specialiser *s, const struct hlsl_node *source)
{
    hlsl_enter(s);
    if (!s->frame->inner)
    {
        s->frame->inner = HLSL_NEW(s->c, struct frame, 1);
        s->frame->inner->outer = s->frame;
    }
    s->frame = s->frame->inner;
    s->frame->source = source;
    s->frame->iteration.node = NULL;
    if (source->source_count)
        s->frame->condition = translate(s->c, source->sources[0]);
}

static void run_construct(struct specialiser *s, struct hlsl_node *source)
{
    push_frame(s, source);
    if (source->op == HLSL_OP_IF)
        hlsl_run_if(s, source);
    else if (source->op == HLSL_OP_SWITCH)
        hlsl_run_switch(s, source);
    else if (source->op == HLSL_OP_LOOP)
        hlsl_run_loop(s, source);
    else
        run_function(s, source->callee);
    s->frame = s->frame->outer;
    --s->depth;
}

static void run_jump(struct specialiser *s, const struct hlsl_node *source)
{
    const struct frame *frame = s->frame;

    while (frame->source != source->target)
        frame = frame->outer;
    if (source->op == HLSL_OP_CONTINUE && !frame->iteration.node)
    {
        /* TPF's loops have no step, so each "continue" gets a copy of it. */
        hlsl_run_block(s, &source->target->flow.blocks[HLSL_LOOP_STEP]);
        if (s->is_reachable)
            hlsl_emit_jump(s->c, HLSL_OP_CONTINUE, frame->exit);
    }
    else
    {
        hlsl_emit_jump(s->c, HLSL_OP_BREAK, source->op == HLSL_OP_CONTINUE ? frame->iteration.node : frame->exit);
    }
    ++s->memory.epoch;
    s->is_reachable = false;
}

static void run_append(struct specialiser *s, const struct hlsl_node *source, struct hlsl_value stream)
{
    if (stream.node->op == HLSL_OP_HANDLE)
        hlsl_copy(&s->memory, stream.node->address.variable, &source->address, NULL, false);
    hlsl_emit(s->c, HLSL_OP_EMIT, 0, &stream, 1);
    s->size += 4;
}

static bool is_known_object(const struct hlsl_compiler *c, const struct hlsl_node *object)
{
    return object->op == HLSL_OP_LEGACY_TEXTURE
            || (object->op == HLSL_OP_HANDLE && (!object->source_count || c->model >= 51));
}

static void check_operands(struct specialiser *s, const struct hlsl_node *node)
{
    const char *letters = hlsl_source_letters(node->op);

    /* fxc refuses this even if the result is not used. */
    if (node->op >= HLSL_OP_SAMPLE && node->op <= HLSL_OP_LEVEL_OF_DETAIL
            && node->sources[2].node == s->c->undefined.node)
        hlsl_error(s->c, HLSL_ERROR_UNRESOLVED_OBJECT, "The sampler has not been assigned.");
    if (node->op >= HLSL_OP_AT_CENTROID && node->op <= HLSL_OP_AT_OFFSET)
        s->lacks_constant |=
                node->sources[0].node->op != HLSL_OP_LOAD || !node->sources[0].node->address.variable->varying;
    for (uint32_t i = 0; letters[i]; ++i)
    {
        if (hlsl_is_object_letter(letters[i]))
            s->lacks_constant |= !is_known_object(s->c, node->sources[i].node);
        else if (letters[i] == 'o')
            s->lacks_constant |= !hlsl_is_constant(node->sources[i]);
    }
}

/* A specialised BOX is in no block. Its variable only holds the type and the instance. */
static void run_box_operation(struct specialiser *s, struct hlsl_node *source, const struct hlsl_node *box)
{
    struct hlsl_variable *variable = source->address.variable;
    struct hlsl_compiler *c = s->c;

    if (source->op == HLSL_OP_BOX)
    {
        source->value = hlsl_value_of(hlsl_new_node(c, HLSL_OP_BOX, 1, 0));
        source->value.node->address.variable = hlsl_new_variable(c, variable->name, variable->type);
        source->value.node->address.variable->instance = variable->instance;
    }
    else if (source->op == HLSL_OP_UNBOX)
    {
        variable->instance = box->address.variable->instance;
    }
    else if (source->op == HLSL_OP_HAS_CLASS)
    {
        source->value =
                hlsl_uint(c, box->op == HLSL_OP_BOX && hlsl_types_equal(box->address.variable->type, variable->type));
    }
    else if (box->op != HLSL_OP_BOX)
    {
        hlsl_emit(c, HLSL_OP_REFUSAL, 0, NULL, 0)->immediate = HLSL_REFUSES_UNKNOWN_CLASS;
        s->lacks_constant = true;
    }
}

static void run_store(struct specialiser *s, const struct hlsl_node *source, const struct hlsl_value *sources)
{
    struct hlsl_value value = sources[0];
    struct hlsl_compiler *c = s->c;

    if (s->arm && hlsl_arm_of(source->address.variable) != s->arm)
        value = OP3(SELECT, s->predicate, value, hlsl_read(&s->memory, &source->address, sources + 1, value.width, 0));
    hlsl_write(&s->memory, &source->address, sources + 1, value, source->mask, source->flags);
    s->size += !!source->address.subscript_count;
}

/* Apart from hlsl_run_block(), so that its array is not on the stack once for each level of nesting. */
static NEVER_INLINE void run_operation(struct specialiser *s, struct hlsl_node *source)
{
    struct hlsl_value sources[HLSL_MAX_SUBSCRIPTS + 1];
    struct hlsl_compiler *c = s->c;
    const struct hlsl_node *last = c->code.last;
    struct hlsl_node *node;

    sources[0] = c->undefined;
    for (uint32_t i = 0; i < source->source_count; ++i)
        sources[i] = translate(c, source->sources[i]);
    switch (source->op)
    {
        case HLSL_OP_COMPOSE:
            source->value = hlsl_gather(c, sources, source->width);
            break;
        case HLSL_OP_TRANSFORM:
            source->value = hlsl_transform(c, sources[0], sources + 1, source->width);
            s->size += 2 * source->width;
            break;
        case HLSL_OP_LOAD:
            source->value = hlsl_read(&s->memory, &source->address, sources, source->width, source->flags);
            break;
        case HLSL_OP_STORE:
            run_store(s, source, sources);
            break;
        case HLSL_OP_DECLARE:
            hlsl_declare_instance(&s->memory, source->address.variable);
            source->address.variable->instance->arm = s->arm;
            break;
        case HLSL_OP_COPY:
            hlsl_copy(&s->memory, source->previous->address.variable, &source->address, sources,
                    source->flags & HLSL_NODE_STEADY);
            break;
        case HLSL_OP_SHARE:
            hlsl_share(&s->memory, source->previous->address.variable, &source->address, sources);
            break;
        case HLSL_OP_BOX:
        case HLSL_OP_UNBOX:
        case HLSL_OP_HAS_CLASS:
        case HLSL_OP_EXPECT_BOX:
            run_box_operation(s, source, sources[0].node);
            break;
        case HLSL_OP_APPEND:
            run_append(s, source, sources[0]);
            break;
        default:
            if (hlsl_ops[source->op].traits & HLSL_TRAIT_PURE)
            {
                source->value = hlsl_compute(c, source->op, sources, source->source_count);
                s->size += c->code.last == last ? 0 : 2;
                break;
            }
            if (source->op == HLSL_OP_DISCARD && s->arm)
                sources[0] = OP2(AND, sources[0], s->predicate);
            if (source->op == HLSL_OP_DISCARD && hlsl_is_constant(sources[0]) && !hlsl_constant_lane(sources[0], 0))
                break;
            node = hlsl_emit(c, source->op, source->width, sources, source->source_count);
            node->immediate = source->immediate;
            source->value = hlsl_value_of(node);
            s->size += 2;
            check_operands(s, node);
    }
}

void hlsl_run_block(struct specialiser *s, const struct hlsl_block *block)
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
    struct frame outermost = {0};
    bool unrolls_short_loops = false, must_repeat;
    struct specialiser s;

    c->may_refactor = !c->has_precise_code;
    do
    {
        s = (struct specialiser){.c = c, .memory.c = c, .frame = &outermost, .is_reachable = true};
        s.unrolls_short_loops = unrolls_short_loops;
        c->code = (struct hlsl_block){0};
        hlsl_run_block(&s, &c->static_initializers);
        hlsl_run_block(&s, &phase->code);
        unrolls_short_loops |= s.lacks_constant && s.has_kept_short_loop;
        must_repeat = s.memory.has_misjudged_loop || unrolls_short_loops != s.unrolls_short_loops;
    } while (must_repeat && !c->error_count);
    c->may_refactor = false;
    phase->tracked_word_count = s.memory.tracked_word_count;
    phase->code = s.memory.handles;
    hlsl_concatenate(&phase->code, &c->code);
    c->code = (struct hlsl_block){0};
}
