/* Buffers, and what stands around a declared name: semantics, reservations and attributes. */
#include "hlsl/syntax/syntax.h"

#include "dxbc/signature.h"

#include <stdlib.h>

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

struct hlsl_semantic hlsl_parse_semantic(struct hlsl_compiler *c, const char *text, size_t length)
{
    const char *end;

    while (length && is_digit(text[length - 1]))
        --length;
    return (struct hlsl_semantic){
            .name = arena_strndup(c->arena, text, length), .index = parse_index(text + length, &end)};
}

void hlsl_set_semantic(struct hlsl_compiler *c, struct hlsl_declarator *declarator, const struct hlsl_name *name)
{
    declarator->semantic = hlsl_parse_semantic(c, name->text, name->length);
    declarator->semantic.spelling = name->text;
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

static bool is_known_attribute(const char *name, enum hlsl_attributed place)
{
    static const char *const names[][16] = {
            [HLSL_ON_FUNCTION] = {"RootSignature", "clipplanes", "domain", "earlydepthstencil", "instance",
                    "maxtessfactor", "maxvertexcount", "numthreads", "outputcontrolpoints", "outputtopology",
                    "partitioning", "patchconstantfunc"},
            [HLSL_ON_LOOP] = {"allow_uav_condition", "fastopt", "loop", "unroll"},
            [HLSL_ON_IF] = {"branch", "flatten"},
            [HLSL_ON_SWITCH] = {"branch", "call", "flatten", "forcecase"},
            [HLSL_ON_OTHER] = {NULL},
    };
    const char *const *known = names[place];

    while (*known && strcmp(*known, name))
        ++known;
    return *known;
}

void hlsl_check_attributes(struct hlsl_compiler *c, const struct hlsl_attribute *list, enum hlsl_attributed place)
{
    const hlsl_location location = c->location;

    for (; list; list = list->next)
    {
        c->location = list->location;
        if (!is_known_attribute(list->name, place))
            hlsl_warning(
                    c, HLSL_WARNING_UNKNOWN_ATTRIBUTE, "Attribute [%s] is unknown here, and is ignored.", list->name);
    }
    c->location = location;
}
