/* The definitions of structures, classes and interfaces. */
#include "hlsl/syntax/syntax.h"

struct hlsl_fields *hlsl_begin_struct(struct hlsl_compiler *c, struct hlsl_name *name, bool is_interface)
{
    struct hlsl_fields *fields = HLSL_NEW(c, struct hlsl_fields, 1);

    *fields = (struct hlsl_fields){.name = name, .outer = c->structure, .is_interface = is_interface};
    return c->structure = fields;
}

static void add_interface(struct hlsl_compiler *c, struct hlsl_fields *fields, const struct hlsl_type *type)
{
    struct hlsl_interfaces *link = HLSL_NEW(c, struct hlsl_interfaces, 1);

    hlsl_spend(c, 1);
    *link = (struct hlsl_interfaces){fields->interfaces, type};
    fields->interfaces = link;
}

void hlsl_add_base(struct hlsl_compiler *c, struct hlsl_fields *fields, const struct hlsl_type *base)
{
    if (hlsl_is_object(base, HLSL_INTERFACE))
    {
        add_interface(c, fields, base);
    }
    else if (base->class != HLSL_STRUCT)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "A base type must be a structure or an interface, not %s.",
                hlsl_type_name(c, base));
    }
    else if (fields->base)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Only one base type may be a structure.");
    }
    else
    {
        fields->base = base;
        for (const struct hlsl_interfaces *link = base->interfaces; link; link = link->next)
            add_interface(c, fields, link->type);
    }
}

/* It is a static global variable in the structure's namespace. */
static void add_static_member(struct hlsl_compiler *c, struct hlsl_fields *fields, struct hlsl_specifier specifier,
        struct hlsl_declarator *declarator)
{
    struct hlsl_declaration declaration = {.specifier = specifier};

    if (!fields->name || c->scope_depth)
    {
        hlsl_error(
                c, HLSL_ERROR_NOT_IMPLEMENTED, "Only a named structure outside any function can have static members.");
        return;
    }
    fields->has_static_members = true;
    declarator->name = hlsl_qualify(c, fields->name, declarator->name);
    hlsl_begin_variable(c, &declaration, declarator);
    hlsl_end_variable(c, &declaration);
    declaration.symbol->awaits_definition = !declarator->initializer.items.count;
}

const struct hlsl_name *hlsl_find_static_member(
        struct hlsl_compiler *c, const struct hlsl_type *type, const struct hlsl_name *name)
{
    for (; type; type = type->base_type)
    {
        const struct hlsl_name *member = type->tag ? hlsl_qualify(c, type->tag, name) : NULL;

        hlsl_spend(c, 1);
        if (member && member->symbol && member->symbol->variable)
            return member;
    }
    return NULL;
}

void hlsl_add_field(struct hlsl_compiler *c, struct hlsl_fields *fields, struct hlsl_specifier specifier,
        struct hlsl_declarator *declarator)
{
    struct hlsl_field field = {.name = declarator->name, .semantic = declarator->semantic};

    if (specifier.modifiers & HLSL_STATIC)
    {
        add_static_member(c, fields, specifier, declarator);
        return;
    }
    field.location = c->location = declarator->location;
    field.modifiers = specifier.modifiers;
    field.type = hlsl_apply_dimensions(c, hlsl_settle_majority(c, specifier.type), declarator->dimensions, false);
    if (specifier.modifiers & ~(HLSL_TYPE_MODIFIERS | HLSL_INTERPOLATION | HLSL_COHERENT))
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Field \"%s\" has a modifier that fields cannot have.", field.name->text);
    if (declarator->initializer.items.count)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "Field \"%s\" is not static, so it cannot have an initializer.",
                field.name->text);
    if (fields->is_interface)
        hlsl_error(c, HLSL_ERROR_TYPE, "An interface has only methods, which \"%s\" is not.", field.name->text);
    if (field.type->class == HLSL_VOID)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Field \"%s\" cannot be void.", field.name->text);
        field.type = &hlsl_error_type;
    }
    hlsl_refuse_packoffset(c, declarator);
    hlsl_spend(c, fields->count / 16);
    for (uint32_t i = 0; i < fields->count; ++i)
    {
        if (fields->items[i].name == field.name)
            hlsl_error(c, HLSL_ERROR_REDEFINED, "Field \"%s\" is already declared.", field.name->text);
    }
    HLSL_PUSH(c, fields) = field;
}

static struct hlsl_type *new_struct(struct hlsl_compiler *c, const struct hlsl_fields *fields)
{
    const char *name = fields->name ? fields->name->text : NULL;
    const struct hlsl_type *base = fields->base;
    struct hlsl_fields all = {0};
    struct hlsl_type *type;

    if (fields->is_interface)
        return hlsl_object_type(c, name, HLSL_INTERFACE, HLSL_SHAPE_NONE);
    hlsl_spend(c, base ? base->count * 2 : 0);
    for (uint32_t i = 0; base && i < base->count + fields->count; ++i)
        HLSL_PUSH(c, &all) = i < base->count ? base->fields[i] : fields->items[i - base->count];
    if (!base)
        all = *fields;
    type = hlsl_copy_type(c, hlsl_struct_type(c, name, all.items, all.count));
    type->base_type = base;
    type->interfaces = fields->interfaces;
    return type;
}

const struct hlsl_type *hlsl_define_struct(struct hlsl_compiler *c, const struct hlsl_fields *fields)
{
    struct hlsl_type *type = new_struct(c, fields);

    c->structure = fields->outer;
    if (fields->name)
    {
        struct hlsl_symbol *symbol = hlsl_add_symbol(c, fields->name);

        symbol->type = type;
        symbol->is_struct_tag = true;
        type->tag = symbol->name;
    }
    if (type->class == HLSL_ERROR)
        return type;
    if (fields->methods || (fields->base && fields->base->methods))
        hlsl_define_methods(c, type, fields->methods, fields->base);
    if (type->interfaces)
        hlsl_check_implementation(c, type);
    return type;
}

const struct hlsl_type *hlsl_tagged_struct(struct hlsl_compiler *c, const struct hlsl_name *name)
{
    for (const struct hlsl_symbol *symbol = hlsl_resolve(c, name)->symbol; symbol; symbol = symbol->shadowed)
    {
        if (symbol->is_struct_tag)
            return symbol->type;
    }
    hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Structure \"%s\" is not defined.", name->text);
    return &hlsl_error_type;
}
