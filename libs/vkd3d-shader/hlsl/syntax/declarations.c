/* Variables, buffers, and what follows their names: semantics, reservations and initializers. */
#include "hlsl/syntax/syntax.h"

#include "dxbc/signature.h"

#include <stdlib.h>

#define PARAMETER_MODIFIERS (HLSL_IN | HLSL_OUT | HLSL_PRIMITIVE)
#define GLOBAL_MODIFIERS (HLSL_UNIFORM | HLSL_EXTERN | HLSL_SHARED | HLSL_GROUPSHARED)

struct hlsl_declarator *hlsl_new_declarator(
        struct hlsl_compiler *c, struct hlsl_name *name, const struct hlsl_dimension *dimensions)
{
    struct hlsl_declarator *declarator = HLSL_NEW(c, struct hlsl_declarator, 1);

    declarator->name = name;
    declarator->location = c->location;
    declarator->dimensions = dimensions;
    return declarator;
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Sets "end" to what follows the digits, of which there need be none. */
static uint32_t parse_index(const char *text, const char **end)
{
    uint64_t index = 0;

    for (; is_digit(*text); ++text)
    {
        if ((index = index * 10 + (uint64_t)(*text - '0')) > UINT32_MAX)
            index = UINT32_MAX;
    }
    *end = text;
    return (uint32_t)index;
}

void hlsl_set_semantic(struct hlsl_compiler *c, struct hlsl_declarator *declarator, const struct hlsl_name *name)
{
    uint32_t length = name->length;
    const char *end;

    while (is_digit(name->text[length - 1]))
        --length;
    declarator->semantic.name = arena_strndup(c->arena, name->text, length);
    declarator->semantic.index = parse_index(name->text + length, &end);
}

struct hlsl_reservation *hlsl_register_word(
        struct hlsl_compiler *c, const struct hlsl_name *name, struct hlsl_expression *bracketed)
{
    struct hlsl_reservation *word = HLSL_NEW(c, struct hlsl_reservation, 1);
    const char *end;

    word->profile = name->text;
    word->letter = (char)(name->text[0] | 0x20);
    word->index = parse_index(name->text + 1, &end);
    word->is_malformed = *end;
    if (bracketed)
        hlsl_constant_integer(c, bracketed, &word->bracketed);
    word->index += word->bracketed;
    return word;
}

static bool parse_space(struct hlsl_compiler *c, const char *text, uint32_t *space)
{
    const size_t length = strlen("space");

    if (strlen(text) <= length || !semantic_names_equal(arena_strndup(c->arena, text, length), "space"))
        return false;
    *space = parse_index(text + length, &text);
    return !*text;
}

static bool is_profile(const char *text)
{
    if (!strchr("vpghdc", text[0]) || text[1] != 's')
        return false;
    return !text[2] || (strlen(text) >= 6 && text[2] == '_' && text[3] >= '1' && text[3] <= '5' && text[4] == '_');
}

void hlsl_add_register(struct hlsl_compiler *c, struct hlsl_declarator *declarator, struct hlsl_reservation *first,
        struct hlsl_reservation *second, struct hlsl_reservation *third)
{
    const struct hlsl_reservation *last = third ? third : second;
    struct hlsl_reservation *reservation = first, **link;
    const char *profile = NULL;
    uint32_t space = 0;
    const bool has_space = last && parse_space(c, last->profile, &space);

    if (third || (second && !has_space))
    {
        profile = first->profile;
        reservation = second;
    }
    if ((third && !has_space) || (profile && !is_profile(profile)) || !strchr("bcistu", reservation->letter)
            || (reservation->is_malformed && reservation->letter != 'b' && reservation->letter != 'c'))
        hlsl_error(c, HLSL_ERROR_RESERVATION, "The register of \"%s\" is malformed.", declarator->name->text);
    if (space && c->model < 51)
        hlsl_error(c, HLSL_ERROR_PROFILE, "Register spaces need shader model 5.1.");
    /* fxc takes a subscript on the profile, and then ignores the register. */
    if (profile && first->bracketed)
        return;
    reservation->profile = profile;
    reservation->space = space;
    for (link = &declarator->reservations; *link; link = &(*link)->next)
    {
        const struct hlsl_reservation *other = *link;

        hlsl_spend(c, 1);
        if (other->letter == reservation->letter && other->index != reservation->index
                && !strcmp(other->profile ? other->profile : "", profile ? profile : ""))
            hlsl_error(c, HLSL_ERROR_RESERVATION, "\"%s\" is given two registers.", declarator->name->text);
    }
    *link = reservation;
}

void hlsl_add_packoffset(struct hlsl_compiler *c, struct hlsl_declarator *declarator, const struct hlsl_name *row,
        const struct hlsl_name *component)
{
    struct hlsl_reservation *reservation = hlsl_register_word(c, row, NULL);
    const char *letters = "xyzwrgba", *letter = component ? strchr(letters, component->text[0]) : letters;

    if (reservation->letter != 'c' || reservation->is_malformed || reservation->index >= 4096 || !letter
            || (component && component->length != 1))
    {
        hlsl_error(c, HLSL_ERROR_RESERVATION, "The packoffset of \"%s\" is malformed.", declarator->name->text);
        return;
    }
    reservation->profile = NULL;
    reservation->letter = 'p';
    reservation->index = reservation->index * 4 + (letter - letters) % 4;
    reservation->next = declarator->reservations;
    declarator->reservations = reservation;
}

void hlsl_refuse_packoffset(struct hlsl_compiler *c, const struct hlsl_declarator *declarator)
{
    if (declarator->reservations && declarator->reservations->letter == 'p')
        hlsl_error(c, HLSL_ERROR_RESERVATION, "Only a variable in a buffer may have a packoffset.");
}

struct hlsl_buffer *hlsl_new_buffer(struct hlsl_compiler *c, const char *name, struct hlsl_reservation *reservations)
{
    struct hlsl_buffer *buffer = HLSL_NEW(c, struct hlsl_buffer, 1);

    buffer->name = name;
    buffer->location = c->location;
    buffer->reservations = reservations;
    return HLSL_PUSH(c, &c->buffers) = buffer;
}

static bool holds_stream(struct hlsl_compiler *c, const struct hlsl_type *type)
{
    type = hlsl_innermost_element(type);
    hlsl_spend(c, 1);
    for (uint32_t i = 0; type->class == HLSL_STRUCT && type->has_objects && i < type->count; ++i)
    {
        if (holds_stream(c, type->fields[i].type))
            return true;
    }
    return hlsl_is_object(type, HLSL_STREAM);
}

void hlsl_add_uniform(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_buffer *buffer)
{
    const enum hlsl_variant variant = hlsl_innermost_element(variable->type)->variant;

    if (holds_stream(c, variable->type))
        hlsl_error(c, HLSL_ERROR_TYPE, "A stream must be a parameter of its own, which \"%s\" is not.", variable->name);
    if (variant == HLSL_CONSTANT_BUFFER || variant == HLSL_TEXTURE_BUFFER)
    {
        buffer = hlsl_new_buffer(c, variable->name, variable->reservations);
        buffer->is_templated = true;
        buffer->is_texture = variant == HLSL_TEXTURE_BUFFER;
    }
    variable->storage = HLSL_STORAGE_UNIFORM;
    variable->buffer = buffer;
    HLSL_PUSH(c, &buffer->variables) = variable;
    HLSL_PUSH(c, &c->uniforms) = variable;
}

static const struct hlsl_type *declared_type(struct hlsl_compiler *c, const struct hlsl_type *type,
        const struct hlsl_declarator *declarator, bool is_uniform)
{
    const struct hlsl_expressions *items = &declarator->initializer;
    uint64_t components = 0;

    if (type->class == HLSL_VOID)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Variable \"%s\" cannot be void.", declarator->name->text);
        return &hlsl_error_type;
    }
    type = hlsl_apply_dimensions(c, hlsl_settle_majority(c, type), declarator->dimensions, true);
    if (type->class != HLSL_ARRAY || type->count)
        return type;
    if (!items->count && is_uniform && c->model >= 51 && hlsl_is_descriptor_array(type))
        return type;
    for (uint32_t i = 0; i < items->count; ++i)
    {
        if (hlsl_is_error(items->items[i]))
            return &hlsl_error_type;
        components += items->items[i]->type->size.components;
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
    if (!declarator->initializer.count)
        return NULL;
    if (declarator->has_braces)
        return hlsl_flatten(c, &declarator->initializer, type);
    return hlsl_convert(c, declarator->initializer.items[0], type);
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

static void declare_static(struct hlsl_compiler *c, struct hlsl_variable *variable, struct hlsl_expression *initial)
{
    const struct hlsl_type *type = variable->type;

    if (type->has_objects && type->size.packed)
        hlsl_error(c, HLSL_ERROR_TYPE, "Static variable \"%s\" cannot hold both numbers and objects.", variable->name);
    if (!initial && !type->has_objects && hlsl_is_error(initial = hlsl_cast(c, hlsl_literal(c, HLSL_INT, 0), type)))
        initial = NULL;
    declare_local(c, variable, initial);
    hlsl_concatenate(&c->static_initializers, &c->code);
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
    if (c->function && (type->modifiers & HLSL_CONST) && !(modifiers & HLSL_STATIC) && !declarator->initializer.count)
        hlsl_error(c, HLSL_ERROR_MISSING_INITIALIZER, "Constant \"%s\" needs an initializer.", name);
    if (declarator->state_block_count && declarator->state_block_count != type->size.components)
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "\"%s\" needs one state block for each component.", name);
    if ((modifiers & HLSL_GROUPSHARED) && (type->has_objects || !type->size.words) && type->class != HLSL_ERROR)
        hlsl_error(c, HLSL_ERROR_TYPE, "Group-shared variable \"%s\" must hold numbers, and only numbers.", name);
}

/* fxc drops a list of default values that has an effect's state or shader where a number belongs. */
static bool is_dropped_default(const struct hlsl_declarator *declarator, const struct hlsl_type *type)
{
    for (uint32_t i = 0; declarator->has_braces && !type->has_objects && i < declarator->initializer.count; ++i)
    {
        const struct hlsl_expression *item = declarator->initializer.items[i];

        if (item->type->class == HLSL_OBJECT && !item->place && !item->string)
            return true;
    }
    return false;
}

void hlsl_declare(struct hlsl_compiler *c, struct hlsl_specifier specifier, struct hlsl_declarator *declarator)
{
    const bool is_uniform = !c->function && !(specifier.modifiers & (HLSL_STATIC | HLSL_GROUPSHARED));
    struct hlsl_expression *initial;
    struct hlsl_variable *variable;
    const char *name;

    c->location = declarator->location;
    name = hlsl_qualify(c, c->function ? NULL : c->namespace, declarator->name)->text;
    variable = hlsl_new_variable(c, name, declared_type(c, specifier.type, declarator, is_uniform));
    variable->modifiers = specifier.modifiers;
    variable->semantic = declarator->semantic;
    variable->reservations = declarator->reservations;
    check_declaration(c, specifier.modifiers, declarator, variable->type);
    if (is_uniform && is_dropped_default(declarator, variable->type))
        declarator->initializer.count = 0;
    if ((initial = hlsl_initial_value(c, declarator, variable->type)) && hlsl_is_error(initial))
        initial = NULL;
    hlsl_add_symbol(c, declarator->name)->variable = variable;

    if (is_uniform)
    {
        variable->default_values = initial ? hlsl_default_values(c, initial) : NULL;
        hlsl_add_uniform(c, variable, c->buffer);
    }
    else if (specifier.modifiers & HLSL_GROUPSHARED)
    {
        variable->storage = HLSL_STORAGE_SHARED;
    }
    else if (specifier.modifiers & HLSL_STATIC)
    {
        declare_static(c, variable, initial);
    }
    else
    {
        declare_local(c, variable, initial);
    }
}

const struct hlsl_attribute *hlsl_find_attribute(const struct hlsl_attribute *list, const char *name)
{
    while (list && strcmp(list->name, name))
        list = list->next;
    return list;
}

struct hlsl_attribute *hlsl_add_attribute(struct hlsl_compiler *c, struct hlsl_attribute *list,
        const struct hlsl_name *name, const struct hlsl_expressions *arguments)
{
    struct hlsl_attribute *attribute = HLSL_NEW(c, struct hlsl_attribute, 1);

    for (const struct hlsl_attribute *other = list; other; other = other->next)
    {
        hlsl_spend(c, 1);
        if (other->name == name->text)
            hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "Attribute [%s] is given twice.", name->text);
    }
    *attribute = (struct hlsl_attribute){list, name->text, c->location, arguments->items, arguments->count};
    return attribute;
}

void hlsl_check_state_call(struct hlsl_compiler *c, const struct hlsl_name *name, uint32_t argument_count)
{
    static const struct
    {
        const char *name;
        uint8_t least, most;
    } calls[] = {{"SetBlendState", 3, 3}, {"SetDepthStencilState", 2, 2}, {"SetRasterizerState", 1, 1},
            {"SetVertexShader", 1, 1}, {"SetHullShader", 1, 1}, {"SetDomainShader", 1, 1}, {"SetGeometryShader", 1, 1},
            {"SetPixelShader", 1, 1}, {"SetComputeShader", 1, 1}, {"OMSetRenderTargets", 2, 9}};

    for (size_t i = 0; i < ARRAY_SIZE(calls); ++i)
    {
        if (!strcmp(name->text, calls[i].name))
        {
            hlsl_check_argument_count(c, name->text, argument_count, calls[i].least, calls[i].most);
            return;
        }
    }
    hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "\"%s\" sets no state.", name->text);
}
