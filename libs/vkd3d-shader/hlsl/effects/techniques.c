/* Gathers annotations, groups, techniques and passes. */
#include "hlsl/syntax/syntax.h"

#include "dxbc/signature.h"

static void check_annotation(struct hlsl_compiler *c, const struct hlsl_annotations *annotations,
        const struct hlsl_variable *annotation, uint32_t modifiers)
{
    const struct hlsl_type *element = hlsl_innermost_element(annotation->type);

    if (c->function)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "Annotation \"%s\" is inside a function.", annotation->name);
    if (modifiers & ~HLSL_TYPE_MODIFIERS)
        hlsl_error(c, HLSL_ERROR_MODIFIER, "Annotation \"%s\" cannot have storage modifiers.", annotation->name);
    if (element->has_objects && !hlsl_is_object(element, HLSL_STRING))
        hlsl_error(c, HLSL_ERROR_TYPE, "Annotation \"%s\" must hold either numbers or strings.", annotation->name);
    hlsl_spend(c, annotations->count / 8);
    for (uint32_t i = 0; i < annotations->count; ++i)
    {
        if (annotations->items[i]->name == annotation->name)
            hlsl_error(c, HLSL_ERROR_REDEFINED, "Annotation \"%s\" is given twice.", annotation->name);
    }
}

void hlsl_add_annotation(struct hlsl_compiler *c, struct hlsl_annotations *annotations,
        const struct hlsl_specifier *specifier, const struct hlsl_declarator *declarator)
{
    struct hlsl_variable *annotation;
    const struct hlsl_type *type;

    if (!hlsl_is_effect(c))
        return;
    c->location = declarator->location;
    type = hlsl_declared_type(c, specifier->type, declarator, true);
    annotation = hlsl_new_variable(c, declarator->name->text, type);
    check_annotation(c, annotations, annotation, specifier->modifiers);
    annotation->default_values = hlsl_default_values(c, hlsl_initial_value(c, declarator, type));
    HLSL_PUSH(c, annotations) = annotation;
}

enum name_scope
{
    SCOPE_OF_GROUPS,
    SCOPE_OF_TECHNIQUES,
    SCOPE_OF_PASSES,
    SCOPE_KINDS,
};

/* "owner" numbers the group or the technique. Gives the text of the name, which may be NULL. */
static const char *declare(struct hlsl_compiler *c, enum name_scope kind, uint32_t owner, const struct hlsl_name *name)
{
    uint32_t *is_taken;

    if (!name)
        return NULL;
    is_taken = hash_table_slot(c->arena, &c->effect.names, owner * SCOPE_KINDS + kind, (uintptr_t)name);
    if (*is_taken && hlsl_is_effect(c))
        hlsl_error(c, HLSL_ERROR_REDEFINED, "\"%s\" is already declared in this scope.", name->text);
    *is_taken = true;
    return name->text;
}

void hlsl_begin_group(struct hlsl_compiler *c, const struct hlsl_name *name, const struct hlsl_annotations *annotations)
{
    struct hlsl_group *group = HLSL_NEW(c, struct hlsl_group, 1);

    group->name = declare(c, SCOPE_OF_GROUPS, 0, name);
    group->annotations = *annotations;
    HLSL_PUSH(c, &c->effect.groups) = c->effect.group = group;
}

static bool is_for_profile(const struct hlsl_compiler *c, uint32_t direct3d)
{
    if (c->profile->model < 40)
        return direct3d == 9;
    return c->profile->model < 50 ? direct3d == 10 && !c->effect.group : direct3d >= 10;
}

void hlsl_begin_technique(struct hlsl_compiler *c, uint32_t direct3d, const struct hlsl_name *name,
        const struct hlsl_annotations *annotations)
{
    struct hlsl_group *group = c->effect.group ? c->effect.group : &c->effect.ungrouped;
    struct hlsl_technique *technique = HLSL_NEW(c, struct hlsl_technique, 1);

    hlsl_spend(c, 2);
    ++c->effect.technique_count;
    c->effect.technique = technique;
    technique->annotations = *annotations;
    if (direct3d == 9 && c->effect.group)
        hlsl_error(c, HLSL_ERROR_SYNTAX, "A group holds only \"technique10\" and \"technique11\".");
    if (direct3d == 11 && hlsl_is_effect(c) && c->profile->model < 40)
        hlsl_error(c, HLSL_ERROR_PROFILE, "\"technique11\" is not allowed in fx_2_0.");
    if (!is_for_profile(c, direct3d))
        return;
    technique->name = declare(c, SCOPE_OF_TECHNIQUES, c->effect.group ? c->effect.groups.count : 0, name);
    HLSL_PUSH(c, &group->techniques) = technique;
}

void hlsl_add_pass(struct hlsl_compiler *c, const struct hlsl_name *word, const struct hlsl_name *name,
        const struct hlsl_annotations *annotations, const struct hlsl_states *states)
{
    const char *text = declare(c, SCOPE_OF_PASSES, c->effect.technique_count, name);

    hlsl_spend(c, 2);
    if (!semantic_names_equal(word->text, "pass"))
        hlsl_error(c, HLSL_ERROR_SYNTAX, "A technique holds only passes, not \"%s\".", word->text);
    HLSL_PUSH(c, &c->effect.technique->passes) = (struct hlsl_pass){text, *annotations, *states};
}
