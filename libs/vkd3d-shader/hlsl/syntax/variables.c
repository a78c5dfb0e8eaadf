/* The declarations of variables, and their initializers. */
#include "hlsl/syntax/syntax.h"

#define PARAMETER_MODIFIERS (HLSL_IN | HLSL_OUT | HLSL_PRIMITIVE)
#define GLOBAL_MODIFIERS (HLSL_UNIFORM | HLSL_EXTERN | HLSL_SHARED | HLSL_GROUPSHARED)

const struct hlsl_type *hlsl_declared_type(struct hlsl_compiler *c, const struct hlsl_type *type,
        const struct hlsl_declarator *declarator, bool is_uniform)
{
    const struct hlsl_expressions *items = &declarator->initializer.items;
    uint64_t components = 0;

    if (type->class == HLSL_VOID)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Variable \"%s\" cannot be void.", declarator->name->text);
        return &hlsl_error_type;
    }
    type = is_uniform ? hlsl_settle_majority(c, type) : hlsl_settle_private_majority(c, type);
    type = hlsl_apply_dimensions(c, type, declarator->dimensions, true);
    if (type->class != HLSL_ARRAY || type->count)
        return type;
    if (!items->count && is_uniform && c->model >= 51 && hlsl_is_descriptor_array(type))
        return type;
    for (uint32_t i = 0; i < items->count; ++i)
    {
        if (hlsl_is_error(items->items[i]))
            return &hlsl_error_type;
        components += hlsl_implements(items->items[i]->type, hlsl_innermost_element(type))
                ? 1
                : items->items[i]->type->size.components;
    }
    if (!components || !type->size.components || components % type->size.components
            || components / type->size.components > HLSL_MAX_ARRAY_LENGTH)
    {
        hlsl_error(c, HLSL_ERROR_SIZE, "The length of \"%s\" does not follow from its initializer.",
                declarator->name->text);
        return &hlsl_error_type;
    }
    return hlsl_array_type(c, type->element, (uint32_t)(components / type->size.components));
}

struct hlsl_expression *hlsl_initial_value(
        struct hlsl_compiler *c, const struct hlsl_declarator *declarator, const struct hlsl_type *type)
{
    if (!declarator->initializer.items.count)
        return NULL;
    if (declarator->initializer.has_braces)
        return hlsl_flatten(c, &declarator->initializer.items, type);
    return hlsl_convert(c, declarator->initializer.items.items[0], type);
}

const struct hlsl_value *hlsl_default_values(struct hlsl_compiler *c, struct hlsl_expression *initial)
{
    const struct hlsl_type *type = initial->type;
    const struct hlsl_value *values = hlsl_values(c, initial);

    hlsl_take_code(c);
    if (!hlsl_all_constant(values, type->size.components))
        hlsl_error(c, HLSL_ERROR_NOT_CONSTANT, "A default value must be constant.");
    for (uint32_t i = 0; type->class == HLSL_STRUCT && i < type->count; ++i)
    {
        if (hlsl_is_object(type->fields[i].type, HLSL_STRING))
            hlsl_error(c, HLSL_ERROR_TYPE, "A structure that holds a string cannot have a default value.");
    }
    return values;
}

static bool is_known(struct hlsl_compiler *c, struct hlsl_expression *initial)
{
    const struct hlsl_variable *source = initial->place ? initial->place->address.variable : NULL;

    if (initial->type->has_objects || (!initial->values && (!source || source->storage != HLSL_STORAGE_CONSTANT)))
        return false;
    return hlsl_all_constant(hlsl_values(c, initial), initial->type->size.components);
}

static void make_constant(struct hlsl_compiler *c, struct hlsl_variable *variable, const struct hlsl_value *values)
{
    const struct hlsl_type *type = variable->type;
    uint32_t *words;

    hlsl_spend(c, type->size.words / 4);
    variable->storage = HLSL_STORAGE_CONSTANT;
    variable->words = words = HLSL_NEW(c, uint32_t, type->size.words);
    for (uint32_t i = 0; i < type->size.components; ++i)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);
        const uint32_t word = leaf.start.words + hlsl_word_of_component(leaf.type, i - leaf.start.components);

        for (uint32_t half = 0; half < hlsl_component_words(leaf.type); ++half)
            words[word + half] = hlsl_constant_lane(values[i], half);
    }
}

/* A constant needs no code, and its value is known wherever the language wants one. An array that starts out constant
 * is a copy of such a table, which stands in for it unless it is assigned to. */
static void declare_local(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_expression *initial)
{
    const struct hlsl_type *type = variable->type;
    struct hlsl_variable *table = variable;

    if (!initial || (!(type->modifiers & HLSL_CONST) && type->class != HLSL_ARRAY) || !is_known(c, initial))
    {
        hlsl_initialise(c, variable, initial);
        return;
    }
    if (!(type->modifiers & HLSL_CONST))
        table = hlsl_new_variable(c, variable->name, type);
    make_constant(c, table, initial->values);
    if (table != variable)
        hlsl_initialise(c, variable, hlsl_variable_expression(c, table));
}

/* Returns NULL for a type that holds objects. */
static struct hlsl_expression *zero_of(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    struct hlsl_expression *zero = type->has_objects ? NULL : hlsl_cast(c, hlsl_literal(c, HLSL_INT, 0), type);

    return zero && !hlsl_is_error(zero) ? zero : NULL;
}

static void declare_static(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_expression *initial)
{
    declare_local(c, variable, initial ? initial : zero_of(c, variable->type));
    hlsl_concatenate(&c->static_initializers, &c->code);
}

/* As in C++, the initializer runs the first time that the declaration is reached. */
static void declare_late_static(
        struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_expression *initial)
{
    const struct hlsl_type *flag_type = hlsl_scalar_type(c, HLSL_BOOL);
    struct hlsl_variable *is_set = hlsl_new_variable(c, "<initialised>", flag_type);
    const struct hlsl_value *values = hlsl_values(c, initial);
    const struct hlsl_value truth = hlsl_uint(c, ~0u);
    struct hlsl_node *test = hlsl_new_flow(c, HLSL_OP_IF, 2);

    hlsl_store(c, hlsl_variable_expression(c, variable), values);
    hlsl_store(c, hlsl_variable_expression(c, is_set), &truth);
    test->flow.blocks[1] = hlsl_take_code(c);
    variable->is_written = true;

    hlsl_initialise(c, is_set, hlsl_literal(c, HLSL_BOOL, false));
    hlsl_initialise(c, variable, zero_of(c, variable->type));
    hlsl_concatenate(&c->static_initializers, &c->code);

    test->sources[0] = hlsl_values(c, hlsl_variable_expression(c, is_set))[0];
    hlsl_append(&c->code, test);
}

static void check_declaration(struct hlsl_compiler *c, uint32_t modifiers, const struct hlsl_declarator *declarator,
        const struct hlsl_type *type)
{
    const char *name = declarator->name->text;

    if ((modifiers & PARAMETER_MODIFIERS) || (c->function && (modifiers & GLOBAL_MODIFIERS))
            || ((modifiers & HLSL_STATIC) && (modifiers & (HLSL_UNIFORM | HLSL_EXTERN))))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Variable \"%s\" has a modifier that it cannot have here.", name);
    if (c->function && declarator->semantic.name)
        hlsl_error(c, HLSL_ERROR_SEMANTIC, "Local variable \"%s\" cannot have a semantic.", name);
    if (c->function || c->buffer == c->buffers.items[0])
        hlsl_refuse_packoffset(c, declarator);
    if (c->function && (type->modifiers & HLSL_CONST) && !(modifiers & HLSL_STATIC)
            && !declarator->initializer.items.count)
        hlsl_error(c, HLSL_ERROR_MISSING_INITIALIZER, "Constant \"%s\" needs an initializer.", name);
    if (declarator->initializer.has_braces && declarator->initializer.state_blocks.count
            && declarator->initializer.state_blocks.count != type->size.components)
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "\"%s\" needs one state block for each component.", name);
    if ((modifiers & HLSL_STATIC) && type->has_objects && type->size.packed)
        hlsl_error(c, HLSL_ERROR_TYPE, "Static variable \"%s\" cannot hold both numbers and objects.", name);
    if ((modifiers & HLSL_GROUPSHARED) && (type->has_objects || !type->size.words) && type->class != HLSL_ERROR)
        hlsl_error(c, HLSL_ERROR_TYPE, "Group-shared variable \"%s\" must hold numbers, and only numbers.", name);
}

/* fxc drops a list of default values that has an effect's state or shader where a number belongs. */
static bool is_dropped_default(const struct hlsl_declarator *declarator, const struct hlsl_type *type)
{
    for (uint32_t i = 0;
            declarator->initializer.has_braces && !type->has_objects && i < declarator->initializer.items.count; ++i)
    {
        const struct hlsl_expression *item = declarator->initializer.items.items[i];

        if (item->type->class == HLSL_OBJECT && !item->place && !item->string)
            return true;
    }
    return false;
}

static bool is_uniform(const struct hlsl_compiler *c, const struct hlsl_declaration *declaration)
{
    return !c->function && !(declaration->specifier.modifiers & (HLSL_STATIC | HLSL_GROUPSHARED));
}

/* Takes over the variable of a static member that is defined outside its structure. */
static void define_member(struct hlsl_compiler *c, struct hlsl_declaration *declaration, struct hlsl_symbol *member,
        const struct hlsl_type *type)
{
    if (!hlsl_layouts_equal(type, member->variable->type))
    {
        hlsl_error(c, HLSL_ERROR_REDEFINED, "\"%s\" was declared as %s.", member->name->text,
                hlsl_type_name(c, member->variable->type));
    }
    member->awaits_definition = false;
    declaration->specifier.modifiers |= HLSL_STATIC;
    declaration->symbol = member;
    declaration->variable = member->variable;
}

static const struct hlsl_type *global_element_type(struct hlsl_compiler *c, const struct hlsl_declaration *declaration)
{
    const struct hlsl_type *type = declaration->specifier.type;

    if (!hlsl_is_numeric(type) || type->base != HLSL_HALF)
        return type;
    if (c->widens_half_globals)
        return hlsl_modified_type(c, hlsl_with_base(c, type, HLSL_FLOAT), type->modifiers);
    if (c->refuses_half_globals && !declaration->declarator->dimensions)
        hlsl_error(c, HLSL_ERROR_TYPE, "Global \"%s\" can be a half only with backward compatibility.",
                declaration->declarator->name->text);
    return type;
}

static void add_variable(struct hlsl_compiler *c, struct hlsl_declaration *declaration)
{
    const struct hlsl_declarator *declarator = declaration->declarator;
    const struct hlsl_name *name = hlsl_qualify(c, c->function ? NULL : c->namespace, declarator->name);
    const struct hlsl_type *element = c->function ? declaration->specifier.type : global_element_type(c, declaration);
    const struct hlsl_type *type = hlsl_declared_type(c, element, declarator, is_uniform(c, declaration));
    struct hlsl_variable *variable;

    if (!c->function && name->symbol && name->symbol->awaits_definition)
    {
        define_member(c, declaration, name->symbol, type);
        return;
    }
    variable = hlsl_new_variable(c, name->text, type);
    variable->modifiers = declaration->specifier.modifiers;
    variable->semantic = declarator->semantic;
    variable->reservations = declarator->reservations;
    declaration->variable = variable;
    declaration->symbol = hlsl_add_symbol(c, declarator->name);
    declaration->symbol->variable = variable;
}

static bool is_unsized(const struct hlsl_dimension *dimension)
{
    while (dimension && dimension->length)
        dimension = dimension->outer;
    return dimension;
}

void hlsl_begin_variable(
        struct hlsl_compiler *c, struct hlsl_declaration *declaration, struct hlsl_declarator *declarator)
{
    *declaration = (struct hlsl_declaration){
            .specifier = declaration->specifier, .code = declaration->code, .declarator = declarator};
    c->declaration = declaration;
    c->location = declarator->location;
    /* The name waits if the initializer decides its type, or may need the type of the same name, as "S S = (S)0" does.
     */
    if (!is_unsized(declarator->dimensions) && !hlsl_named_type(c, declarator->name))
        add_variable(c, declaration);
}

void hlsl_note_named_variable(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    struct hlsl_declaration *declaration = c->declaration;
    const bool is_settled =
            (variable->modifiers & HLSL_STATIC) && (variable->type->modifiers & HLSL_CONST) && !variable->is_written;

    if (!declaration)
        return;
    declaration->names_changing_variable |= variable->storage < HLSL_STORAGE_UNIFORM && !is_settled;
    if (variable != declaration->variable || declaration->names_itself)
        return;
    declaration->names_itself = true;
    if (declaration->symbol->shadowed)
    {
        hlsl_warning(c, HLSL_WARNING_SHADOWING, "\"%s\" is the new variable in its own initializer, not the outer one.",
                variable->name);
    }
}

void hlsl_end_variable(struct hlsl_compiler *c, struct hlsl_declaration *declaration)
{
    struct hlsl_declarator *declarator = declaration->declarator;
    struct hlsl_expression *initial;
    struct hlsl_variable *variable;
    uint32_t modifiers;

    c->declaration = NULL;
    c->location = declarator->location;
    if (!declaration->symbol)
        add_variable(c, declaration);
    variable = declaration->variable;
    modifiers = declaration->specifier.modifiers;
    check_declaration(c, modifiers, declarator, variable->type);
    if (is_uniform(c, declaration) && is_dropped_default(declarator, variable->type))
        declarator->initializer.items.count = 0;
    if (declaration->names_itself && !(c->function && (modifiers & HLSL_STATIC)))
        hlsl_initialise(c, variable, NULL);
    if ((initial = hlsl_initial_value(c, declarator, variable->type)) && hlsl_is_error(initial))
        initial = NULL;
    if (initial && declaration->names_itself)
        hlsl_values(c, initial);

    if (is_uniform(c, declaration))
    {
        variable->default_values = initial ? hlsl_default_values(c, initial)
                                           : hlsl_state_block_values(c, &declarator->initializer, variable->type);
        variable->annotations = &declarator->annotations;
        hlsl_add_uniform(c, variable, c->buffer);
    }
    else if (modifiers & HLSL_GROUPSHARED)
    {
        variable->storage = HLSL_STORAGE_SHARED;
        hlsl_take_code(c);
    }
    else if (!(modifiers & HLSL_STATIC))
    {
        declare_local(c, variable, initial);
    }
    else if (c->function && initial && (declaration->names_changing_variable || declaration->names_itself)
            && !is_known(c, initial))
    {
        declare_late_static(c, variable, initial);
    }
    else if (initial || !c->structure || !(variable->type->modifiers & HLSL_CONST))
    {
        /* A constant member with no initializer gets its value from its definition. */
        declare_static(c, variable, initial);
    }
    hlsl_concatenate(&declaration->code, &c->code);
}
