#include "dxbc/local_root_signature.h"
#include "dxbc/root_signature.h"
#include "dxbc/runtime_data.h"

#include <stdlib.h>

/* How closely a signature is tied to the shader. The closest counts. */
enum tie
{
    TIE_NONE,
    /* No association names the signature, so it is a default. */
    TIE_DECLARED,
    /* By an association without exports. */
    TIE_DEFAULT,
    /* By the shader's name, or by that of a hit group that has it. */
    TIE_NAMED,
};

struct search
{
    const char *name, *mangled;
    /* Sorted by name. */
    struct subobjects subobjects;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct subobject *)a)->name, ((const struct subobject *)b)->name);
}

static const struct subobject *find(const struct search *search, const char *name, enum subobject_kind kind)
{
    const struct subobject key = {.name = name};
    const struct subobject *found =
            bsearch(&key, search->subobjects.items, search->subobjects.count, sizeof(key), compare_names);

    return found && found->kind == kind ? found : NULL;
}

static bool is_shader(const struct search *search, const char *name)
{
    return !strcmp(name, search->name) || !strcmp(name, search->mangled);
}

static enum tie tie_of(const struct search *search, const struct subobject *association)
{
    for (uint32_t i = 1; i < association->name_count; ++i)
    {
        const struct subobject *group = find(search, association->names[i], SUBOBJECT_HIT_GROUP);

        if (is_shader(search, association->names[i]))
            return TIE_NAMED;
        for (uint32_t j = 0; group && j < group->name_count; ++j)
        {
            if (is_shader(search, group->names[j]))
                return TIE_NAMED;
        }
    }
    return association->name_count == 1 ? TIE_DEFAULT : TIE_NONE;
}

/* By subobject. */
static const uint8_t *find_ties(struct arena *arena, const struct search *search)
{
    const struct subobject *items = search->subobjects.items;
    uint8_t *ties = ARENA_NEW(arena, uint8_t, search->subobjects.count);

    for (uint32_t i = 0; i < search->subobjects.count; ++i)
        ties[i] = items[i].kind == SUBOBJECT_LOCAL_ROOT_SIGNATURE ? TIE_DECLARED : TIE_NONE;
    for (uint32_t i = 0; i < search->subobjects.count; ++i)
    {
        const struct subobject *signature = items[i].kind == SUBOBJECT_ASSOCIATION && items[i].name_count
                ? find(search, items[i].names[0], SUBOBJECT_LOCAL_ROOT_SIGNATURE)
                : NULL;
        uint8_t *tie;

        if (!signature)
            continue;
        tie = &ties[signature - items];
        *tie = (uint8_t)max_u32(*tie == TIE_DECLARED ? TIE_NONE : *tie, tie_of(search, &items[i]));
    }
    return ties;
}

static bool have_same_bytes(struct vkd3d_shader_code a, struct vkd3d_shader_code b)
{
    return a.size == b.size && !memcmp(a.code, b.code, a.size);
}

struct vkd3d_shader_code dxbc_find_local_root_signature(
        struct shader_context *context, const struct dxbc_container *container, const char *name, const char *mangled)
{
    const struct search search = {name, mangled, runtime_data_read_subobjects(context, container)};
    const struct subobject *chosen = NULL;
    uint32_t closest = TIE_DECLARED;
    const uint8_t *ties;

    if (!search.subobjects.count)
        return (struct vkd3d_shader_code){0};
    qsort(search.subobjects.items, search.subobjects.count, sizeof(struct subobject), compare_names);
    ties = find_ties(&context->arena, &search);
    for (uint32_t i = 0; i < search.subobjects.count; ++i)
        closest = max_u32(closest, ties[i]);
    for (uint32_t i = 0; i < search.subobjects.count; ++i)
    {
        const struct subobject *signature = &search.subobjects.items[i];

        if (ties[i] != closest)
            continue;
        if (chosen && !have_same_bytes(chosen->root_signature, signature->root_signature))
            fail_invalid(context, ROOT_SIGNATURE_ERROR_AMBIGUOUS,
                    "The local root signatures %s and %s both apply to %s; associate one of them with it.",
                    chosen->name, signature->name, name);
        chosen = signature;
    }
    return chosen ? chosen->root_signature : (struct vkd3d_shader_code){0};
}
