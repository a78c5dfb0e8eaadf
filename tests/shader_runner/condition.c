/* Conditions: terms such as "sm<6" or "!llvmpipe", joined by "&" and then by "|". */
#include "shader_runner/script.h"

#include <ctype.h>
#include <stdlib.h>

struct evaluation
{
    const char *cursor;
    const struct environment *environment;
    bool malformed;
};

static bool take(struct evaluation *e, const char *text)
{
    e->cursor += strspn(e->cursor, " \t");
    if (strncmp(e->cursor, text, strlen(text)) != 0)
        return false;
    e->cursor += strlen(text);
    return true;
}

/* As major * 10000 + minor * 100 + patch. */
static uint32_t take_version(struct evaluation *e)
{
    uint32_t version = 0, scale = 10000;

    take(e, "");
    do
    {
        char *end;

        e->malformed |= !isdigit((unsigned char)*e->cursor);
        version += (uint32_t)strtoul(e->cursor, &end, 10) * scale;
        e->cursor = end;
        scale /= 100;
    } while (scale && take(e, "."));
    return version;
}

/* The version of what a tag names, 1 if it has none, or 0 if it is absent. Other runners' tags are absent. */
static uint32_t take_tag(struct evaluation *e)
{
    const struct environment *environment = e->environment;
    const struct
    {
        const char *name;
        uint32_t version;
    } tags[] = {
            {"sm", environment->model / 10 * 10000 + environment->model % 10 * 100},
            {"vulkan", 1},
            {"glslang", environment->glslang},
            {"proton", environment->proton},
            {"llvmpipe", environment->llvmpipe},
            {"mesa", environment->mesa},
    };
    size_t length = 0;

    take(e, "");
    while (isalnum((unsigned char)e->cursor[length]))
        ++length;
    e->malformed |= !length;
    e->cursor += length;
    for (size_t i = 0; i < ARRAY_SIZE(tags); ++i)
    {
        if (strlen(tags[i].name) == length && !strncmp(e->cursor - length, tags[i].name, length))
            return tags[i].version;
    }
    return 0;
}

static bool take_term(struct evaluation *e)
{
    const bool negated = take(e, "!");
    const uint32_t version = take_tag(e);
    bool holds = version;

    if (take(e, "<"))
        holds &= version < take_version(e);
    else if (take(e, ">="))
        holds &= version >= take_version(e);
    return holds != negated;
}

static bool evaluate(struct evaluation *e)
{
    bool any = false;

    if (!*e->cursor)
        return true;
    do
    {
        bool all = take_term(e);

        while (take(e, "&"))
            all &= take_term(e);
        any |= all;
    } while (take(e, "|"));
    e->malformed |= *e->cursor != '\0';
    return any;
}

bool condition_holds(const char *condition, const struct environment *environment)
{
    return condition && evaluate(&(struct evaluation){.cursor = condition, .environment = environment});
}

bool condition_is_valid(const char *condition)
{
    const struct environment environment = {0};
    struct evaluation e = {.cursor = condition, .environment = &environment};

    evaluate(&e);
    return !e.malformed;
}
