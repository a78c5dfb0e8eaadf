/* Prototypes and definitions of functions. */
#include "hlsl/syntax/syntax.h"

#define MAX_PARAMETERS 256

static void add_object_parameter(struct hlsl_compiler *c, const struct hlsl_name *owner)
{
    struct hlsl_variable *object;

    if (!owner || !owner->symbol || !owner->symbol->is_struct_tag)
        return;
    object = hlsl_new_variable(c, "this", owner->symbol->type);
    object->modifiers = HLSL_IN;
    hlsl_add_symbol(c, hlsl_intern(c, "this", 4))->variable = object;
    HLSL_PUSH(c, &c->function->parameters) = object;
    c->function->is_method = true;
    c->function->is_dispatcher = hlsl_is_object(object->type, HLSL_INTERFACE);
}

void hlsl_begin_function(struct hlsl_compiler *c, struct hlsl_specifier result, const struct hlsl_name *name)
{
    struct hlsl_function *function = HLSL_NEW(c, struct hlsl_function, 1);

    if (result.modifiers & ~(HLSL_TYPE_MODIFIERS | HLSL_INTERPOLATION | HLSL_STATIC | HLSL_INLINE | HLSL_EXPORT))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Function \"%s\" has a modifier that functions cannot have.", name->text);
    if (result.type->variant >= HLSL_CONSTANT_BUFFER)
        hlsl_error(c, HLSL_ERROR_TYPE, "Function \"%s\" cannot return a buffer of constants.", name->text);
    function->name = name->text;
    function->location = c->location;
    function->result = hlsl_new_variable(c, name->text, hlsl_settle_majority(c, result.type));
    function->result->modifiers = (result.modifiers & HLSL_INTERPOLATION) | HLSL_OUT;
    function->outer_namespace = c->namespace;
    c->function = function;
    hlsl_open_scope(c);
    name = hlsl_qualify(c, c->namespace, name);
    c->namespace = name->qualifier;
    /* A definition outside its structure does not repeat "static". */
    if (name->functions ? name->functions->is_method : !(result.modifiers & HLSL_STATIC))
        add_object_parameter(c, name->qualifier);
}

void hlsl_add_parameter(struct hlsl_compiler *c, struct hlsl_specifier specifier, struct hlsl_declarator *declarator)
{
    const uint32_t count = c->function->parameters.count;
    const char *name = declarator->name->text;
    uint32_t modifiers = specifier.modifiers;
    struct hlsl_expression *initial;
    struct hlsl_variable *parameter;
    const struct hlsl_type *element;

    c->location = declarator->location;
    if (!(modifiers & HLSL_OUT))
        modifiers |= HLSL_IN;
    if ((modifiers & (HLSL_STATIC | HLSL_EXTERN | HLSL_SHARED | HLSL_GROUPSHARED | HLSL_INLINE | HLSL_EXPORT))
            || ((modifiers & HLSL_OUT) && (modifiers & HLSL_UNIFORM))
            || (!(modifiers & HLSL_IN) && (modifiers & HLSL_CONST)))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Parameter \"%s\" has a modifier that it cannot have.", name);
    if (specifier.type->class == HLSL_VOID)
        hlsl_error(c, HLSL_ERROR_TYPE, "Parameter \"%s\" cannot be void.", name);
    if (count == MAX_PARAMETERS)
        hlsl_error(c, HLSL_ERROR_LIMIT, "A function may have at most %u parameters.", MAX_PARAMETERS);
    hlsl_refuse_packoffset(c, declarator);

    element = declarator->semantic.name || (modifiers & HLSL_UNIFORM) ? hlsl_settle_majority(c, specifier.type)
                                                                      : hlsl_settle_private_majority(c, specifier.type);
    parameter = hlsl_new_variable(c, name,
            hlsl_apply_dimensions(
                    c, element, declarator->dimensions, specifier.type->class == HLSL_OBJECT && c->model >= 51));
    parameter->modifiers = modifiers;
    parameter->semantic = declarator->semantic;
    parameter->reservations = declarator->reservations;
    parameter->is_written = modifiers & HLSL_OUT;
    if ((initial = hlsl_initial_value(c, declarator, parameter->type)))
    {
        const struct hlsl_value *values = hlsl_default_values(c, initial);

        parameter->default_values = hlsl_is_error(initial) ? NULL : values;
        if ((modifiers & HLSL_OUT) || hlsl_is_object(parameter->type, HLSL_STRING))
            hlsl_error(c, HLSL_ERROR_MODIFIER, "Parameter \"%s\" cannot have a default value.", name);
    }
    if (!parameter->default_values && count && c->function->parameters.items[count - 1]->default_values)
    {
        hlsl_error(c, HLSL_ERROR_MISSING_INITIALIZER, "Parameter \"%s\" needs a default value too.", name);
        parameter->type = &hlsl_error_type;
        parameter->default_values = &c->undefined;
    }
    hlsl_add_symbol(c, declarator->name)->variable = parameter;
    HLSL_PUSH(c, &c->function->parameters) = parameter;
}

static bool same_parameters(const struct hlsl_function *a, const struct hlsl_function *b)
{
    if (a->parameters.count != b->parameters.count)
        return false;
    for (uint32_t i = 0; i < a->parameters.count; ++i)
    {
        if (!hlsl_types_equal(a->parameters.items[i]->type, b->parameters.items[i]->type))
            return false;
    }
    return true;
}

/* Calls have already been made through the first declaration's variables, so the body must use those too. */
static void redeclare(struct hlsl_compiler *c, struct hlsl_function *first)
{
    if (!hlsl_types_equal(first->result->type, c->function->result->type))
    {
        hlsl_error(c, HLSL_ERROR_REDEFINED, "\"%s\" was declared with another return type.", first->name);
        return;
    }
    first->outer_namespace = c->function->outer_namespace;
    c->redeclaration = c->function;
    c->function = first;
}

void hlsl_declare_function(
        struct hlsl_compiler *c, const struct hlsl_attribute *attributes, const struct hlsl_declarator *declarator)
{
    struct hlsl_function *function = c->function;
    struct hlsl_name *name = hlsl_qualify(c, function->outer_namespace, declarator->name);

    c->location = function->location;
    c->redeclaration = NULL;
    function->attributes = attributes;
    hlsl_check_attributes(c, attributes, HLSL_ON_FUNCTION);
    function->result->semantic = declarator->semantic;
    if (declarator->semantic.name && function->result->type->class == HLSL_VOID)
        hlsl_error(c, HLSL_ERROR_SEMANTIC, "Void function \"%s\" cannot have a semantic.", name->text);
    if (name->symbol && !name->symbol->depth)
        hlsl_error(c, HLSL_ERROR_REDEFINED, "\"%s\" is already declared, and not as a function.", name->text);
    for (struct hlsl_function *other = name->functions; other; other = other->next_overload)
    {
        hlsl_spend(c, 1);
        if (same_parameters(function, other))
        {
            redeclare(c, other);
            return;
        }
    }
    function->next_overload = name->functions;
    name->functions = function;
    if (function->is_dispatcher)
        HLSL_PUSH(c, &c->interface_methods) = function;
}

/* A definition's semantics and modifiers replace those of its prototype; default values and attributes do not. */
static void adopt_definition(struct hlsl_compiler *c, const struct hlsl_function *definition)
{
    struct hlsl_symbol *symbol = c->symbols;

    c->function->result->semantic = definition->result->semantic;
    for (uint32_t i = definition->parameters.count; i--; symbol = symbol->previous)
    {
        const struct hlsl_variable *defined = definition->parameters.items[i];
        struct hlsl_variable *parameter = c->function->parameters.items[i];

        while (symbol->variable != defined)
            symbol = symbol->previous;
        symbol->variable = parameter;
        if (((parameter->modifiers ^ defined->modifiers) & (HLSL_IN | HLSL_OUT))
                || (c->function->is_called && !hlsl_layouts_equal(parameter->type, defined->type)))
            hlsl_error(c, HLSL_ERROR_REDEFINED, "Parameter \"%s\" differs from its prototype.", defined->name);
        parameter->name = defined->name;
        parameter->type = defined->type;
        parameter->modifiers = defined->modifiers;
        parameter->semantic = defined->semantic;
    }
}

void hlsl_begin_body(struct hlsl_compiler *c)
{
    c->location = c->redeclaration ? c->redeclaration->location : c->function->location;
    if (c->function->body)
        hlsl_error(c, HLSL_ERROR_REDEFINED, "Function \"%s\" is already defined.", c->function->name);
    if (c->function->is_dispatcher)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "Method \"%s\" of an interface cannot have a body.", c->function->name);
    if (c->redeclaration)
        adopt_definition(c, c->redeclaration);
    c->function->body = hlsl_new_flow(c, HLSL_OP_SCOPE, 1);
}

void hlsl_end_function(struct hlsl_compiler *c, const struct hlsl_block *body)
{
    const struct hlsl_function *function = c->function;

    if (body)
    {
        function->body->flow.blocks[0] = *body;
        c->location = function->location;
        if (!function->body->flow.jump_count && function->result->type->class < HLSL_VOID)
            hlsl_warning(c, HLSL_WARNING_MISSING_RETURN, "Function \"%s\" returns no value.", function->name);
    }
    hlsl_close_scope(c);
    c->namespace = function->outer_namespace;
    c->function = NULL;
}
