/* Overload resolution, and calls of functions and methods. */
#include "hlsl/syntax/syntax.h"

/* One conversion of a worse kind outweighs any number of better ones. */
#define COST_BROADCAST (1ull << 0)
#define COST_PROMOTION (1ull << 10)
#define COST_SIGN_CHANGE (1ull << 20)
#define COST_DEMOTION (1ull << 30)
#define COST_FAMILY_CHANGE (1ull << 40)
#define COST_TRUNCATION (1ull << 50)
#define NOT_VIABLE UINT64_MAX

bool hlsl_evaluate_arguments(struct hlsl_compiler *c, const struct hlsl_expressions *arguments)
{
    uint32_t last_effect = 0;
    bool is_valid = true;

    for (uint32_t i = 0; i < arguments->count; ++i)
    {
        if (arguments->items[i]->code.has_effects)
            last_effect = i;
    }
    for (uint32_t i = 0; i < arguments->count; ++i)
    {
        struct hlsl_expression *argument = hlsl_evaluate(c, arguments->items[i]);

        /* A later argument may change it. Otherwise it need not be loaded yet, nor perhaps at all. */
        if (i < last_effect && !(argument->place && argument->place->is_read_only))
            hlsl_values(c, argument);
        is_valid &= !hlsl_is_error(argument);
    }
    return is_valid;
}

bool hlsl_check_argument_count(struct hlsl_compiler *c, const char *name, uint32_t count, uint32_t least, uint32_t most)
{
    if (count >= least && count <= most)
        return true;
    if (least == most)
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "%s() takes %u argument(s), not %u.", name, least, count);
    else
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "%s() takes %u to %u arguments, not %u.", name, least, most, count);
    return false;
}

void hlsl_write_back(struct hlsl_compiler *c, struct hlsl_expression *argument, struct hlsl_expression *value)
{
    if (value->type->size.components < argument->type->size.components && !hlsl_is_error(value))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "An output of type %s cannot fill an argument of type %s.",
                hlsl_type_name(c, value->type), hlsl_type_name(c, argument->type));
    }
    else if (argument->uncast)
    {
        hlsl_assign(c, HLSL_ASSIGN, argument->uncast, hlsl_convert(c, value, argument->type));
    }
    else
    {
        hlsl_assign(c, HLSL_ASSIGN, argument, value);
    }
}

static uint64_t base_cost(enum hlsl_base from, enum hlsl_base to)
{
    if (from == to)
        return 0;
    if (from == HLSL_BOOL || to == HLSL_BOOL || hlsl_is_floating(from) != hlsl_is_floating(to))
        return COST_FAMILY_CHANGE;
    if ((from == HLSL_INT && to == HLSL_UINT) || (from == HLSL_UINT && to == HLSL_INT))
        return COST_SIGN_CHANGE;
    return to > from ? COST_PROMOTION : COST_DEMOTION;
}

static uint64_t call_cost(const struct hlsl_function *function, const struct hlsl_expressions *arguments)
{
    uint64_t cost = 0;

    if (arguments->count > function->parameters.count
            || (arguments->count < function->parameters.count
                    && !function->parameters.items[arguments->count]->default_values))
        return NOT_VIABLE;
    for (uint32_t i = 0; i < arguments->count; ++i)
    {
        const struct hlsl_type *from = arguments->items[i]->type, *to = function->parameters.items[i]->type;

        if (!hlsl_converts_implicitly(from, to))
            return NOT_VIABLE;
        if (!hlsl_is_numeric(from))
            cost += hlsl_types_equal(from, to) ? 0 : COST_BROADCAST;
        else if (from->size.components == to->size.components)
            cost += base_cost(from->base, to->base);
        else
            cost += base_cost(from->base, to->base) + (hlsl_is_single(from) ? COST_BROADCAST : COST_TRUNCATION);
    }
    return cost;
}

static struct hlsl_function *choose_overload(
        struct hlsl_compiler *c, const struct hlsl_name *name, const struct hlsl_expressions *arguments)
{
    struct hlsl_function *best = NULL;
    uint64_t best_cost = NOT_VIABLE;
    bool is_ambiguous = false;

    for (struct hlsl_function *function = name->functions; function; function = function->next_overload)
    {
        const uint64_t cost = call_cost(function, arguments);

        hlsl_spend(c, arguments->count + 1);
        if (cost > best_cost || cost == NOT_VIABLE)
            continue;
        is_ambiguous = cost == best_cost;
        best = function;
        best_cost = cost;
    }
    if (is_ambiguous)
        hlsl_error(c, HLSL_ERROR_AMBIGUOUS_CALL, "The call of \"%s\" fits several overloads equally.", name->text);
    return best;
}

struct hlsl_expression *hlsl_emit_call(struct hlsl_compiler *c, struct hlsl_function *function)
{
    struct hlsl_variable *result = function->result;

    function->is_called = true;
    hlsl_initialise(c, result, NULL);
    hlsl_emit(c, HLSL_OP_CALL, 0, NULL, 0)->callee = function;
    return hlsl_new_expression(c, result->type, hlsl_values(c, hlsl_variable_expression(c, result)));
}

static bool may_change_object(const struct hlsl_function *function, const struct hlsl_expression *object)
{
    if (!function->is_method || function->is_dispatcher || !object->place || object->place->is_read_only)
        return false;
    return !function->body || function->parameters.items[0]->is_written;
}

/* Whether nothing but this one parameter can reach the argument during the call. */
static bool is_private(struct hlsl_compiler *c, const struct hlsl_function *function,
        const struct hlsl_expressions *arguments, uint32_t index)
{
    const struct hlsl_expression *argument = arguments->items[index];
    const struct hlsl_variable *variable = argument->place ? argument->place->address.variable : NULL;
    const uint32_t modifiers = function->parameters.items[index]->modifiers;

    if (!variable || variable->storage != HLSL_STORAGE_LOCAL || (variable->modifiers & HLSL_STATIC))
        return false;
    hlsl_spend(c, arguments->count / 8);
    for (uint32_t i = 0; i < arguments->count; ++i)
    {
        const struct hlsl_place *other = arguments->items[i]->place;

        if (i != index && other && other->address.variable == variable
                && ((modifiers | function->parameters.items[i]->modifiers) & HLSL_OUT))
            return false;
    }
    return true;
}

/* An inout array that nothing else can reach is not copied in and out. Returns whether this was done. */
static bool share_argument(struct hlsl_compiler *c, struct hlsl_variable *parameter, struct hlsl_expression *argument)
{
    const struct hlsl_place *place = argument->place;

    if (parameter->type->class != HLSL_ARRAY || !(parameter->modifiers & HLSL_OUT) || place->is_read_only
            || !hlsl_can_copy(parameter, argument) || (argument->type->modifiers & HLSL_PRECISE))
        return false;
    hlsl_check_assignable(c, argument);
    hlsl_initialise(c, parameter, NULL);
    hlsl_emit(c, HLSL_OP_SHARE, 0, place->indices, place->address.subscript_count)->address = place->address;
    c->code.has_effects = true;
    return true;
}

/* Returns whether the argument must be written back. */
static bool pass_argument(struct hlsl_compiler *c, const struct hlsl_function *function,
        const struct hlsl_expressions *arguments, uint32_t index)
{
    struct hlsl_variable *parameter = function->parameters.items[index];
    struct hlsl_expression *argument = arguments->items[index];
    const bool is_steady = argument->type->class > HLSL_OBJECT && is_private(c, function, arguments, index);

    if (is_steady && share_argument(c, parameter, argument))
        return false;
    hlsl_initialise(c, parameter, parameter->modifiers & HLSL_IN ? hlsl_convert(c, argument, parameter->type) : NULL);
    if (is_steady && c->code.last->op == HLSL_OP_COPY)
        c->code.last->flags |= HLSL_NODE_STEADY;
    return (parameter->modifiers & HLSL_OUT) || (!index && may_change_object(function, argument));
}

/* Whether this changes the object is settled once the callee is defined. */
static void write_back_own_object(
        struct hlsl_compiler *c, const struct hlsl_function *callee, struct hlsl_expression *object)
{
    const bool had_changed = c->function->changes_object;

    hlsl_write_back(c, object, hlsl_variable_expression(c, callee->parameters.items[0]));
    c->function->changes_object = had_changed;
    HLSL_PUSH(c, &c->own_calls) = (struct hlsl_own_call){c->function, callee};
}

struct hlsl_expression *hlsl_call_function(
        struct hlsl_compiler *c, struct hlsl_function *function, const struct hlsl_expressions *arguments)
{
    bool *is_output = HLSL_NEW(c, bool, arguments->count);
    struct hlsl_expression *result;

    if (function->is_dispatcher)
        function = hlsl_new_dispatcher(c, function);
    for (uint32_t i = 0; i < function->parameters.count; ++i)
    {
        struct hlsl_variable *parameter = function->parameters.items[i];

        if (i < arguments->count)
            is_output[i] = pass_argument(c, function, arguments, i);
        else
            hlsl_initialise(c, parameter, hlsl_new_expression(c, parameter->type, parameter->default_values));
    }
    result = hlsl_emit_call(c, function);
    for (uint32_t i = 0; i < arguments->count; ++i)
    {
        if (is_output[i] && !i && function->is_method && hlsl_is_in_this(c, arguments->items[0]->place))
            write_back_own_object(c, function, arguments->items[0]);
        else if (is_output[i])
            hlsl_write_back(c, arguments->items[i], hlsl_variable_expression(c, function->parameters.items[i]));
    }
    return result;
}

/* Returns NULL if no overload fits. "object" is NULL outside a method. */
static struct hlsl_expression *call_overload(struct hlsl_compiler *c, const struct hlsl_name *name,
        struct hlsl_expression *object, const struct hlsl_expressions *arguments)
{
    struct hlsl_expressions with_object = {0};
    struct hlsl_function *function;

    if (object && name->functions && name->functions->is_method)
    {
        if (object->place && object->place->address.variable)
            hlsl_note_named_variable(c, object->place->address.variable);
        for (uint32_t i = 0; i <= arguments->count; ++i)
            HLSL_PUSH(c, &with_object) = i ? arguments->items[i - 1] : object;
        arguments = &with_object;
    }
    return (function = choose_overload(c, name, arguments)) ? hlsl_call_function(c, function, arguments) : NULL;
}

struct hlsl_expression *hlsl_call(
        struct hlsl_compiler *c, const struct hlsl_name *name, const struct hlsl_expressions *arguments)
{
    const struct hlsl_name *resolved = hlsl_resolve(c, name);
    struct hlsl_expression *result;

    if (!hlsl_evaluate_arguments(c, arguments))
        return hlsl_error_expression(c);
    if ((result = call_overload(c, resolved, hlsl_this(c), arguments))
            || (result = hlsl_call_elementwise(c, name->text, arguments))
            || (result = hlsl_call_intrinsic(c, name->text, arguments))
            || (result = hlsl_call_interlocked(c, name->text, arguments))
            || (result = hlsl_call_tessellation(c, name->text, arguments))
            || (result = hlsl_call_legacy_texture(c, name->text, arguments)))
        return result;
    if (resolved->functions)
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "No overload of \"%s\" takes these arguments.", name->text);
    else
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Function \"%s\" is not defined.", name->text);
    return hlsl_error_expression(c);
}

struct hlsl_expression *hlsl_call_method(struct hlsl_compiler *c, struct hlsl_expression *object,
        const struct hlsl_name *name, const struct hlsl_expressions *arguments)
{
    const struct hlsl_type *type = hlsl_evaluate(c, object)->type;
    const struct hlsl_value *handle = type->class == HLSL_OBJECT ? hlsl_values(c, object) : NULL;
    struct hlsl_expression *result = NULL;

    if (!hlsl_evaluate_arguments(c, arguments) || hlsl_is_error(object))
        return hlsl_error_expression(c);
    if (type->tag)
        result = call_overload(c, hlsl_qualify(c, type->tag, name), object, arguments);
    else if (handle && type->shape >= HLSL_SHAPE_BUFFER)
        result = hlsl_call_buffer_method(c, type, *handle, name->text, arguments);
    else if (handle && type->element)
        result = hlsl_call_texture_method(c, type, *handle, name->text, arguments);
    if (result)
        return result;
    hlsl_error(
            c, HLSL_ERROR_NOT_DEFINED, "Type %s has no method \"%s\" that fits.", hlsl_type_name(c, type), name->text);
    return hlsl_error_expression(c);
}
