/* Methods of structures. Each is an ordinary function in the structure's namespace, whose first parameter is "this". */
#include "hlsl/syntax/parser.tab.h"

#define MAX_METHOD_DEPTH 4

void hlsl_skip_method(struct hlsl_compiler *c, void *scanner, struct hlsl_fields *fields, hlsl_location start,
        const struct hlsl_name *name)
{
    struct hlsl_method *method = HLSL_NEW(c, struct hlsl_method, 1);
    uint32_t depth = 0;
    HLSL_YYSTYPE value;
    int token;

    *method = (struct hlsl_method){.next = fields->methods, .name = name, .start = start};
    do
    {
        token = hlsl_yylex(&value, &method->end, scanner);
        if (!depth)
            method->body = method->end;
        depth += (token == '{') - (token == '}');
    } while (token != TOKEN_END && (depth || (token != ';' && token != '}')));
    if (token != TOKEN_END)
        fields->methods = method;
}

static bool has_method(struct hlsl_compiler *c, const struct hlsl_method *list, const struct hlsl_name *name)
{
    for (; list && list->name != name; list = list->next)
        hlsl_spend(c, 1);
    return list;
}

/* Returns the methods in the order of the source, those that are inherited first. */
static struct hlsl_method *list_methods(
        struct hlsl_compiler *c, struct hlsl_method *reversed, const struct hlsl_type *base)
{
    struct hlsl_method *own = NULL, *all, **link = &all;

    for (struct hlsl_method *next; reversed; own = reversed, reversed = next)
    {
        next = reversed->next;
        reversed->next = own;
    }
    for (const struct hlsl_method *method = base ? base->methods : NULL; method; method = method->next)
    {
        if (has_method(c, own, method->name))
            continue;
        *link = memcpy(HLSL_NEW(c, struct hlsl_method, 1), method, sizeof(*method));
        link = &(*link)->next;
    }
    *link = own;
    return all;
}

void hlsl_define_methods(
        struct hlsl_compiler *c, struct hlsl_type *type, struct hlsl_method *methods, const struct hlsl_type *base)
{
    const struct hlsl_name *outer = c->namespace, *outer_owner = c->method_owner;

    if (!type->tag || c->scope_depth || c->method_depth == MAX_METHOD_DEPTH)
    {
        hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "Only a named structure outside any function can have methods.");
        return;
    }
    type->methods = list_methods(c, methods, base);
    ++c->method_depth;
    c->namespace = type->tag;
    /* All the heads come first, so that any method can call any other. */
    for (struct hlsl_method *method = type->methods; method; method = method->next)
    {
        c->method_owner = method->owner = method->owner ? method->owner : type->tag;
        hlsl_parse_part(c, method->start, method->body, ';');
    }
    for (const struct hlsl_method *method = type->methods; method; method = method->next)
    {
        c->method_owner = method->owner;
        if (method->body != method->end)
            hlsl_parse_part(c, method->start, method->end, '}');
    }
    c->namespace = outer;
    c->method_owner = outer_owner;
    --c->method_depth;
}

struct hlsl_expression *hlsl_this(struct hlsl_compiler *c)
{
    return c->function && c->function->is_method ? hlsl_variable_expression(c, c->function->parameters.items[0]) : NULL;
}

bool hlsl_is_in_this(const struct hlsl_compiler *c, const struct hlsl_place *place)
{
    return c->function && c->function->is_method && place->address.variable == c->function->parameters.items[0];
}
