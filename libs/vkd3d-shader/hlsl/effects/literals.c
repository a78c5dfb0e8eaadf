/* The objects that a source spells out: strings, state blocks and shaders. */
#include "hlsl/syntax/syntax.h"

static struct hlsl_object_literal *new_literal(struct hlsl_compiler *c, enum hlsl_literal_kind kind)
{
    struct hlsl_object_literal *literal = HLSL_NEW(c, struct hlsl_object_literal, 1);

    hlsl_spend(c, 2);
    HLSL_PUSH(c, &c->effect.literals) = literal;
    literal->kind = kind;
    literal->location = c->location;
    literal->number = c->effect.literals.count;
    return literal;
}

static struct hlsl_expression *expression_of(
        struct hlsl_compiler *c, const struct hlsl_object_literal *literal, const struct hlsl_type *type)
{
    return hlsl_wrap(c, type, hlsl_uint(c, literal->number));
}

const struct hlsl_object_literal *hlsl_literal_of(const struct hlsl_compiler *c, struct hlsl_value object)
{
    const uint32_t index = hlsl_constant_lane(object, 0) - 1;

    return index < c->effect.literals.count ? c->effect.literals.items[index] : NULL;
}

struct hlsl_expression *hlsl_string_literal(struct hlsl_compiler *c, const char *text)
{
    struct hlsl_object_literal *literal = new_literal(c, HLSL_LITERAL_STRING);
    struct hlsl_expression *expression = expression_of(c, literal, &hlsl_string_type);

    expression->string = literal->string = text;
    return expression;
}

struct hlsl_expression *hlsl_assembly_literal(struct hlsl_compiler *c)
{
    return expression_of(c, new_literal(c, HLSL_LITERAL_ASSEMBLY), &hlsl_null_type);
}

struct hlsl_expression *hlsl_states_literal(struct hlsl_compiler *c, const struct hlsl_states *states)
{
    struct hlsl_object_literal *literal = new_literal(c, HLSL_LITERAL_STATES);

    literal->states = *states;
    return expression_of(c, literal, &hlsl_null_type);
}

struct hlsl_expression *hlsl_sampler_literal(struct hlsl_compiler *c, const struct hlsl_states *states)
{
    struct hlsl_expression *expression = hlsl_states_literal(c, states);

    if (c->function)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "\"sampler_state\" may only initialise a global variable.");
    expression->type = hlsl_object_type(c, "sampler", HLSL_SAMPLER, HLSL_SHAPE_NONE);
    return expression;
}

const struct hlsl_value *hlsl_state_block_values(
        struct hlsl_compiler *c, const struct hlsl_initializer *initializer, const struct hlsl_type *type)
{
    const struct hlsl_expressions *blocks = &initializer->state_blocks;
    struct hlsl_value *values;

    if (!hlsl_is_effect(c) || !blocks->count || hlsl_innermost_element(type)->class != HLSL_OBJECT)
        return NULL;
    if (blocks->count != type->size.components)
    {
        if (!initializer->has_braces && hlsl_literal_of(c, blocks->items[0]->values[0])->states.count)
            hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "An array needs a list of state blocks, one for each element.");
        return NULL;
    }
    values = hlsl_new_values(c, blocks->count);
    for (uint32_t i = 0; i < blocks->count; ++i)
        values[i] = blocks->items[i]->values[0];
    return values;
}

bool hlsl_is_uniform_parameter(const struct hlsl_variable *parameter)
{
    const struct hlsl_type *element = hlsl_innermost_element(parameter->type);

    return (parameter->modifiers & HLSL_UNIFORM) || (element->class == HLSL_OBJECT && element->object != HLSL_STREAM);
}

/* Whether its uniform parameters take that many arguments. An object that is not marked as uniform needs none. */
static bool takes_arguments(const struct hlsl_function *function, uint32_t argument_count)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < function->parameters.count; ++i)
    {
        const struct hlsl_variable *parameter = function->parameters.items[i];

        count += hlsl_is_uniform_parameter(parameter);
        if ((parameter->modifiers & HLSL_UNIFORM) && count > argument_count && !parameter->default_values)
            return false;
    }
    return count >= argument_count;
}

static struct hlsl_function *find_entry(struct hlsl_compiler *c, const struct hlsl_name *name, uint32_t argument_count)
{
    struct hlsl_function *function = name->functions;

    for (; function && !takes_arguments(function, argument_count); function = function->next_overload)
        hlsl_spend(c, function->parameters.count + 1);
    if (!name->functions)
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Function \"%s\" is not defined.", name->text);
    else if (!function)
        hlsl_error(c, HLSL_ERROR_ARGUMENT_COUNT, "The uniform parameters of \"%s\" do not take %u argument(s).",
                name->text, argument_count);
    return function;
}

struct hlsl_expression *hlsl_shader_literal(struct hlsl_compiler *c, const struct hlsl_name *profile,
        const struct hlsl_name *function, const struct hlsl_expressions *arguments)
{
    struct hlsl_object_literal *literal = new_literal(c, HLSL_LITERAL_SHADER);

    if (c->function)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "A shader cannot be compiled inside a function.");
    literal->profile = hlsl_find_profile(profile->text);
    if (!literal->profile || literal->profile->format == HLSL_FORMAT_EFFECT)
        hlsl_error(c, HLSL_ERROR_PROFILE, "\"%s\" is not the profile of a shader.", profile->text);
    literal->function = find_entry(c, hlsl_resolve(c, function), arguments->count);
    literal->arguments = arguments->items;
    literal->argument_count = arguments->count;
    return expression_of(c, literal, &hlsl_null_type);
}

struct hlsl_expression *hlsl_stream_output_literal(struct hlsl_compiler *c, const struct hlsl_expressions *arguments)
{
    struct hlsl_object_literal *literal = new_literal(c, HLSL_LITERAL_STREAM_OUTPUT);

    if (arguments->count != 2 && arguments->count != 2 + FX_5_STREAM_COUNT)
        hlsl_error(
                c, HLSL_ERROR_ARGUMENT_COUNT, "ConstructGSWithSO() takes 2 or 6 arguments, not %u.", arguments->count);
    literal->arguments = arguments->items;
    literal->argument_count = arguments->count;
    return expression_of(c, literal, &hlsl_null_type);
}

/* Returns 16 for a character that is no digit. */
static uint32_t digit_value(char character)
{
    const char letter = (char)(character | 0x20);

    if (character >= '0' && character <= '9')
        return character - '0';
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : 16;
}

/* Reads what follows a backslash. As in fxc, a number wraps, and any other character stands for itself. */
static char read_escape(const char **text)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char *const letter = strchr(letters, **text);
    uint32_t value = 0;

    if (digit_value(**text) < 8)
    {
        for (uint32_t i = 0; i < 3 && digit_value(**text) < 8; ++i)
            value = value * 8 + digit_value(*(*text)++);
        return (char)value;
    }
    if (**text == 'x' && digit_value((*text)[1]) < 16)
    {
        for (++*text; digit_value(**text) < 16; ++*text)
            value = value * 16 + digit_value(**text);
        return (char)value;
    }
    ++*text;
    return (char)(letter ? meanings[letter - letters] : (*text)[-1]);
}

const char *hlsl_unescape(struct hlsl_compiler *c, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *const result = HLSL_NEW(c, char, size);

    hlsl_spend(c, (uint32_t)(size / 8));
    for (char *end = result; *text; ++end)
    {
        *end = *text++;
        if (*end == '\\' && *text)
            *end = read_escape(&text);
    }
    return result;
}
