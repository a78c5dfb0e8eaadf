/* Control flow. */
#include "hlsl/syntax/syntax.h"

#include <stdlib.h>

#define MAX_NESTED_ARMS 8u

static struct hlsl_value test_value(struct hlsl_compiler *c, struct hlsl_expression *condition)
{
    hlsl_evaluate(c, condition);
    if (hlsl_is_single(condition->type))
        return hlsl_vector(c, condition, HLSL_BOOL, 1);
    if (!hlsl_is_error(condition))
        hlsl_error(c, HLSL_ERROR_TYPE, "A condition must be a scalar, not %s.", hlsl_type_name(c, condition->type));
    return c->undefined;
}

static struct hlsl_node *emit_if(struct hlsl_compiler *c, struct hlsl_expression *condition)
{
    struct hlsl_node *node = hlsl_new_flow(c, HLSL_OP_IF, 2);

    node->sources[0] = test_value(c, condition);
    hlsl_append(&c->code, node);
    return node;
}

static void check_exclusive(
        struct hlsl_compiler *c, const struct hlsl_attribute *attributes, const char *first, const char *second)
{
    if (hlsl_find_attribute(attributes, first) && hlsl_find_attribute(attributes, second))
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "Attributes [%s] and [%s] contradict each other.", first, second);
}

struct hlsl_block hlsl_begin_arm(
        struct hlsl_compiler *c, const struct hlsl_attribute *attributes, struct hlsl_expression *condition)
{
    struct hlsl_node *node = emit_if(c, condition);

    hlsl_check_attributes(c, attributes, HLSL_ON_IF);
    check_exclusive(c, attributes, "branch", "flatten");
    if (hlsl_find_attribute(attributes, "flatten"))
        node->flags |= HLSL_NODE_FLATTEN;
    if (hlsl_find_attribute(attributes, "branch"))
        node->flags |= HLSL_NODE_KEEP;
    return hlsl_take_code(c);
}

void hlsl_end_arm(struct hlsl_compiler *c, struct hlsl_arms *arms, struct hlsl_block head, struct hlsl_block code)
{
    head.last->flow.blocks[0] = code;
    HLSL_PUSH(c, arms) = head;
}

static struct hlsl_block nest_arms(const struct hlsl_block *arms, uint32_t count, struct hlsl_block else_code)
{
    while (count--)
    {
        arms[count].last->flow.blocks[1] = else_code;
        else_code = arms[count];
    }
    return else_code;
}

static struct hlsl_block set_flag(struct hlsl_compiler *c, struct hlsl_variable *flag, bool value)
{
    const struct hlsl_value truth = hlsl_uint(c, value ? ~0u : 0);

    hlsl_store(c, hlsl_variable_expression(c, flag), &truth);
    return hlsl_take_code(c);
}

/* A long chain is cut into groups that stand side by side. The last "else" of each lets the next one run. */
struct hlsl_block hlsl_if_chain(struct hlsl_compiler *c, const struct hlsl_arms *arms, struct hlsl_block else_code)
{
    struct hlsl_variable *is_open;
    struct hlsl_block code;

    if (arms->count <= MAX_NESTED_ARMS)
        return nest_arms(arms->items, arms->count, else_code);
    is_open = hlsl_new_variable(c, "<else>", hlsl_scalar_type(c, HLSL_BOOL));
    hlsl_initialise(c, is_open, hlsl_literal(c, HLSL_BOOL, true));
    code = hlsl_take_code(c);
    for (uint32_t first = 0; first < arms->count; first += MAX_NESTED_ARMS)
    {
        const uint32_t count = min_u32(arms->count - first, MAX_NESTED_ARMS);
        const bool is_last = first + count == arms->count;
        struct hlsl_block group =
                nest_arms(arms->items + first, count, is_last ? else_code : set_flag(c, is_open, true));
        struct hlsl_block guarded = set_flag(c, is_open, false);

        hlsl_concatenate(&guarded, &group);
        emit_if(c, hlsl_variable_expression(c, is_open))->flow.blocks[0] = guarded;
        c->code.last->flags = arms->items[first].last->flags;
        hlsl_concatenate(&code, &c->code);
    }
    return code;
}

void hlsl_begin_breakable(struct hlsl_compiler *c, enum hlsl_op op)
{
    struct hlsl_node *node = hlsl_new_flow(c, op, op == HLSL_OP_LOOP ? 3 : 0);

    HLSL_PUSH(c, &c->breakables) = node;
    c->is_in_for_start = false;
    hlsl_open_scope(c);
}

static struct hlsl_node *end_breakable(struct hlsl_compiler *c)
{
    struct hlsl_node *node = c->breakables.items[--c->breakables.count];

    hlsl_close_scope(c);
    node->location = c->location;
    return node;
}

static void emit_loop_test(struct hlsl_compiler *c, struct hlsl_node *loop, struct hlsl_expression *condition)
{
    struct hlsl_node *test = emit_if(c, condition);
    const struct hlsl_block code = hlsl_take_code(c);

    hlsl_emit_jump(c, HLSL_OP_BREAK, loop);
    test->flow.blocks[1] = c->code;
    c->code = code;
}

static void apply_loop_attributes(
        struct hlsl_compiler *c, struct hlsl_node *loop, const struct hlsl_attribute *attributes)
{
    const struct hlsl_attribute *unroll = hlsl_find_attribute(attributes, "unroll");

    hlsl_check_attributes(c, attributes, HLSL_ON_LOOP);
    check_exclusive(c, attributes, "unroll", "loop");
    check_exclusive(c, attributes, "unroll", "fastopt");
    if ((hlsl_find_attribute(attributes, "loop") || hlsl_find_attribute(attributes, "fastopt"))
            && !hlsl_has_no_loops(c))
        loop->flags |= HLSL_NODE_KEEP;
    if (!unroll)
        return;
    loop->flags |= HLSL_NODE_UNROLL;
    if (unroll->argument_count && hlsl_check_argument_count(c, "unroll", unroll->argument_count, 1, 1))
        hlsl_constant_integer(c, unroll->arguments[0], &loop->immediate);
}

struct hlsl_block hlsl_end_loop(struct hlsl_compiler *c, const struct hlsl_attribute *attributes,
        struct hlsl_block start, struct hlsl_expression *head_test, struct hlsl_block body,
        struct hlsl_expression *step, struct hlsl_expression *tail_test)
{
    struct hlsl_node *loop = end_breakable(c);

    apply_loop_attributes(c, loop, attributes);
    if (head_test)
        emit_loop_test(c, loop, head_test);
    loop->flow.blocks[HLSL_LOOP_HEAD] = hlsl_take_code(c);
    loop->flow.blocks[HLSL_LOOP_BODY] = body;
    if (step)
        hlsl_evaluate(c, step);
    if (tail_test)
        emit_loop_test(c, loop, tail_test);
    loop->flow.blocks[HLSL_LOOP_STEP] = hlsl_take_code(c);
    hlsl_append(&start, loop);
    return start;
}

struct hlsl_case hlsl_case(struct hlsl_compiler *c, struct hlsl_expression *label, struct hlsl_block code)
{
    struct hlsl_case result = {.code = code, .is_default = !label, .location = c->location};

    if (label)
        hlsl_constant_integer(c, label, &result.label);
    return result;
}

static int compare_cases(const void *left, const void *right)
{
    const struct hlsl_case *a = left, *b = right;

    if (a->is_default != b->is_default)
        return a->is_default - b->is_default;
    if (a->label != b->label)
        return a->label < b->label ? -1 : 1;
    return a->location < b->location ? -1 : 1;
}

/* Sorts the cases. */
static void check_labels(struct hlsl_compiler *c, const struct hlsl_cases *cases)
{
    qsort(cases->items, cases->count, sizeof(*cases->items), compare_cases);
    for (uint32_t i = 1; i < cases->count; ++i)
    {
        const struct hlsl_case *a = &cases->items[i - 1], *b = &cases->items[i];

        c->location = b->location;
        if (a->is_default)
            hlsl_error(c, HLSL_ERROR_SWITCH, "The switch already has a default.");
        else if (!b->is_default && a->label == b->label)
            hlsl_error(c, HLSL_ERROR_SWITCH, "The switch already has case %d.", (int)b->label);
    }
}

struct hlsl_block hlsl_end_switch(struct hlsl_compiler *c, const struct hlsl_attribute *attributes,
        struct hlsl_expression *selector, const struct hlsl_cases *cases)
{
    uint32_t *labels = HLSL_NEW(c, uint32_t, cases->count);
    struct hlsl_node *node = end_breakable(c);

    hlsl_check_attributes(c, attributes, HLSL_ON_SWITCH);
    node->sources[0] = hlsl_vector(c, selector, HLSL_INT, 1);
    node->flow.blocks = HLSL_NEW(c, struct hlsl_block, cases->count);
    node->flow.labels = labels;
    node->flow.block_count = node->immediate = cases->count;
    for (uint32_t i = 0; i < cases->count; ++i)
    {
        node->flow.blocks[i] = cases->items[i].code;
        labels[i] = cases->items[i].label;
        if (cases->items[i].is_default)
            node->immediate = i;
    }
    check_labels(c, cases);
    hlsl_append(&c->code, node);
    return hlsl_take_code(c);
}

struct hlsl_block hlsl_jump(struct hlsl_compiler *c, enum hlsl_op op)
{
    struct hlsl_node *target = c->breakables.count ? c->breakables.items[c->breakables.count - 1] : NULL;

    if (op == HLSL_OP_CONTINUE && (!target || target->op != HLSL_OP_LOOP))
        hlsl_error(c, HLSL_ERROR_SYNTAX, "\"continue\" must be inside a loop, and not in a switch within it.");
    else if (!target)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "\"break\" must be inside a loop or a switch.");
    else
        hlsl_emit_jump(c, op, target);
    return hlsl_take_code(c);
}

struct hlsl_block hlsl_return(struct hlsl_compiler *c, struct hlsl_expression *value)
{
    struct hlsl_variable *result = c->function->result;

    if (value && result->type->class == HLSL_VOID)
        hlsl_error(c, HLSL_ERROR_RETURN, "A void function cannot return a value.");
    else if (!value && result->type->class < HLSL_VOID)
        hlsl_error(c, HLSL_ERROR_RETURN, "The function must return %s.", hlsl_type_name(c, result->type));
    else if (value && !hlsl_is_error(value = hlsl_convert(c, value, result->type)))
    {
        const struct hlsl_value *values = hlsl_values(c, value);

        hlsl_store(c, hlsl_variable_expression(c, result), values);
    }
    hlsl_emit_jump(c, HLSL_OP_BREAK, c->function->body);
    return hlsl_take_code(c);
}

void hlsl_discard(struct hlsl_compiler *c, struct hlsl_value condition)
{
    hlsl_emit(c, HLSL_OP_DISCARD, 0, &condition, 1);
}
