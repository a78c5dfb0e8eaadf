/* Interfaces, where the class behind each value is known once calls are inlined.
 *
 * A value of an interface is an object: a BOX that holds a copy of a class's value. A call of its method gets a
 * body that tests for each class in turn, and hlsl_specialise() keeps only the call that fits. */
#include "hlsl/syntax/syntax.h"

bool hlsl_implements(const struct hlsl_type *type, const struct hlsl_type *interface)
{
    const struct hlsl_interfaces *link = type->class == HLSL_STRUCT ? type->interfaces : NULL;

    while (link && !hlsl_types_equal(link->type, interface))
        link = link->next;
    return link;
}

static bool has_same_signature(const struct hlsl_function *a, const struct hlsl_function *b)
{
    if (!a->is_method || a->parameters.count != b->parameters.count
            || !hlsl_types_equal(a->result->type, b->result->type))
        return false;
    for (uint32_t i = 1; i < a->parameters.count; ++i)
    {
        const struct hlsl_variable *x = a->parameters.items[i], *y = b->parameters.items[i];

        if (!hlsl_types_equal(x->type, y->type) || ((x->modifiers ^ y->modifiers) & (HLSL_IN | HLSL_OUT)))
            return false;
    }
    return true;
}

static const struct hlsl_type *interface_of(const struct hlsl_function *method)
{
    return method->parameters.items[0]->type;
}

static struct hlsl_function *find_implementation(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_function *method)
{
    const struct hlsl_name *name = hlsl_intern(c, method->name, strlen(method->name));
    struct hlsl_function *function = hlsl_qualify(c, type->tag, name)->functions;

    for (; function && !has_same_signature(function, method); function = function->next_overload)
        hlsl_spend(c, 1);
    return function;
}

void hlsl_check_implementation(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    HLSL_PUSH(c, &c->classes) = type;
    hlsl_spend(c, c->interface_methods.count);
    for (uint32_t i = 0; i < c->interface_methods.count; ++i)
    {
        const struct hlsl_function *method = c->interface_methods.items[i];

        if (hlsl_implements(type, interface_of(method)) && !find_implementation(c, type, method))
        {
            hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Class %s lacks method \"%s\" of interface %s.", type->name,
                    method->name, interface_of(method)->name);
        }
    }
}

static struct hlsl_value emit_for_variable(struct hlsl_compiler *c, enum hlsl_op op, struct hlsl_variable *variable,
        const struct hlsl_value *sources, uint32_t count)
{
    struct hlsl_node *node = hlsl_emit(c, op, 1, sources, count);

    node->address = (struct hlsl_address){.variable = variable};
    return hlsl_value_of(node);
}

struct hlsl_expression *hlsl_box(struct hlsl_compiler *c, struct hlsl_expression *object, const struct hlsl_type *to)
{
    struct hlsl_variable *copy = hlsl_new_variable(c, "<object>", object->type);

    hlsl_initialise(c, copy, object);
    return hlsl_wrap(c, to, emit_for_variable(c, HLSL_OP_BOX, copy, NULL, 0));
}

static struct hlsl_block call_implementation(struct hlsl_compiler *c, const struct hlsl_function *method,
        struct hlsl_function *implementation, struct hlsl_variable *object, struct hlsl_value box)
{
    struct hlsl_expressions arguments = {0};
    struct hlsl_expression *result;

    /* The change would be made to a copy, and lost. */
    if (implementation->changes_object)
    {
        hlsl_emit(c, HLSL_OP_REFUSAL, 0, NULL, 0)->immediate = HLSL_REFUSES_CHANGED_OBJECT;
        return hlsl_take_code(c);
    }
    emit_for_variable(c, HLSL_OP_UNBOX, object, &box, 1);
    HLSL_PUSH(c, &arguments) = hlsl_variable_expression(c, object);
    arguments.items[0]->place->is_read_only = true;
    for (uint32_t i = 1; i < method->parameters.count; ++i)
        HLSL_PUSH(c, &arguments) = hlsl_variable_expression(c, method->parameters.items[i]);
    result = hlsl_call_function(c, implementation, &arguments);
    if (result->type->class != HLSL_VOID)
        hlsl_store(c, hlsl_variable_expression(c, method->result), result->values);
    return hlsl_take_code(c);
}

static void define_dispatcher(struct hlsl_compiler *c, struct hlsl_function *method)
{
    const struct hlsl_value box = hlsl_values(c, hlsl_variable_expression(c, method->parameters.items[0]))[0];
    struct hlsl_block code;

    hlsl_emit(c, HLSL_OP_EXPECT_BOX, 0, &box, 1);
    hlsl_spend(c, c->classes.count);
    for (uint32_t i = 0; i < c->classes.count; ++i)
    {
        const struct hlsl_type *type = c->classes.items[i];
        struct hlsl_variable *object;
        struct hlsl_node *test;

        if (!hlsl_implements(type, interface_of(method)))
            continue;
        object = hlsl_new_variable(c, "<object>", type);
        test = hlsl_new_flow(c, HLSL_OP_IF, 2);
        test->sources[0] = emit_for_variable(c, HLSL_OP_HAS_CLASS, object, &box, 1);
        hlsl_append(&c->code, test);
        code = hlsl_take_code(c);
        test->flow.blocks[0] = call_implementation(c, method, find_implementation(c, type, method), object, box);
        c->code = code;
    }
    method->body = hlsl_new_flow(c, HLSL_OP_SCOPE, 1);
    method->body->flow.blocks[0] = hlsl_take_code(c);
}

static struct hlsl_variable *clone_variable(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    return memcpy(HLSL_NEW(c, struct hlsl_variable, 1), variable, sizeof(*variable));
}

struct hlsl_function *hlsl_new_dispatcher(struct hlsl_compiler *c, const struct hlsl_function *method)
{
    struct hlsl_function *copy = HLSL_NEW(c, struct hlsl_function, 1);

    *copy = (struct hlsl_function){
            .name = method->name, .location = c->location, .is_method = true, .is_dispatcher = true};
    copy->result = clone_variable(c, method->result);
    for (uint32_t i = 0; i < method->parameters.count; ++i)
        HLSL_PUSH(c, &copy->parameters) = clone_variable(c, method->parameters.items[i]);
    return HLSL_PUSH(c, &c->dispatchers) = copy;
}

static void spread_changes_to_callers(struct hlsl_compiler *c)
{
    for (bool has_spread = true; has_spread;)
    {
        has_spread = false;
        hlsl_spend(c, c->own_calls.count);
        for (uint32_t i = 0; i < c->own_calls.count; ++i)
        {
            const struct hlsl_own_call *call = &c->own_calls.items[i];

            has_spread |= call->callee->changes_object && !call->caller->changes_object;
            call->caller->changes_object |= call->callee->changes_object;
        }
    }
}

void hlsl_define_dispatchers(struct hlsl_compiler *c)
{
    if (c->dispatchers.count)
        spread_changes_to_callers(c);
    for (uint32_t i = 0; i < c->dispatchers.count && !c->error_count; ++i)
    {
        c->location = c->dispatchers.items[i]->location;
        define_dispatcher(c, c->dispatchers.items[i]);
    }
}
