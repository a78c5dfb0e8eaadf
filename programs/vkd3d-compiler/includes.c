#include "includes.h"
#include "files.h"
#include "text.h"

#include "vkd3d-common/path_case.h"

#include <stdlib.h>

/* Outlives its text, since the files that it includes still search its folder. */
struct included_file
{
    struct included_file *older;
    const struct included_file *includer;
    char *path;
    const void *text;
};

static struct included_file *find_by_text(const struct include_search *search, const void *text)
{
    struct included_file *file = text ? search->opened : NULL;

    while (file && file->text != text)
        file = file->older;
    return file;
}

/* One name that is being looked for. */
struct lookup
{
    const struct include_search *search;
    const char *name;
    /* The paths at which it was not. */
    char *tried;
};

static char *if_present(struct lookup *lookup, char *path)
{
    char *quoted;

    if (find_file_in_any_case(path))
        return path;
    quoted = format_text("\"%s\"", path);
    if (!lookup->tried || !strstr(lookup->tried, quoted))
        append_text(&lookup->tried, "%s%s", lookup->tried ? ", " : "", quoted);
    free(quoted);
    free(path);
    return NULL;
}

static char *find_beside(struct lookup *lookup, const char *neighbour)
{
    return if_present(lookup, format_text("%.*s%s", (int)(base_name(neighbour) - neighbour), neighbour, lookup->name));
}

/* Microsoft's compilers look beside every file that is open, innermost first. */
static char *find_near_includers(struct lookup *lookup, const struct included_file *includer)
{
    char *path = NULL;

    for (; includer && !path; includer = includer->includer)
        path = find_beside(lookup, includer->path);
    return path ? path : find_beside(lookup, lookup->search->main_path);
}

static char *find_include(struct lookup *lookup, const struct included_file *includer, bool local)
{
    const struct include_search *search = lookup->search;
    char *path = NULL;

    if (!is_absolute(lookup->name))
    {
        if (local)
            path = find_near_includers(lookup, includer);
        for (size_t i = 0; i < search->folder_count && !path; ++i)
            path = if_present(lookup, join_path(search->folders[i], lookup->name));
        if (!local && !path)
            path = find_near_includers(lookup, includer);
    }
    return path ? path : if_present(lookup, format_text("%s", lookup->name));
}

/* The library tells files apart by their bytes and their names as written, and reads no further than a Ctrl-Z. The full
 * path after one keeps "#pragma once" from taking two copies of a header for one file. */
static void append_identity(const struct include_search *search, const char *path, struct vkd3d_shader_code *code)
{
    char *full_path = is_same_file(path, search->main_path) ? NULL : resolve_path(path), *text;
    size_t length;

    if (!full_path)
        return;
    length = strlen(full_path) + 1;
    text = resize_array((void *)code->code, code->size + 1 + length, 1);
    text[code->size] = '\x1a';
    memcpy(text + code->size + 1, full_path, length);
    *code = (struct vkd3d_shader_code){text, code->size + 1 + length};
    free(full_path);
}

int open_include(const char *name, bool local, const char *parent_data, void *context, struct vkd3d_shader_code *out)
{
    struct include_search *search = context;
    const struct included_file *includer = find_by_text(search, parent_data);
    char *portable_name = format_text("%s", name), *path;
    struct lookup lookup = {.search = search, .name = portable_name};
    struct included_file *file;
    int error;

    for (char *c = portable_name; (c = strchr(c, '\\'));)
        *c = '/';
    path = find_include(&lookup, includer, local);
    error = path ? read_file(path, out) : 0;
    if (!path)
        append_error(&search->failures, search->main_path, "For \"%s\", tried %s.", name, lookup.tried);
    else if (error)
        append_error(&search->failures, path, "%s.", strerror(error));
    free(lookup.tried);
    free(portable_name);
    if (!path || error)
    {
        free(path);
        return VKD3D_ERROR;
    }

    append_identity(search, path, out);
    file = resize_array(NULL, 1, sizeof(*file));
    *file = (struct included_file){.older = search->opened, .includer = includer, .path = path, .text = out->code};
    search->opened = file;
    return VKD3D_OK;
}

void close_include(const struct vkd3d_shader_code *code, void *context)
{
    struct included_file *file = find_by_text(context, code->code);

    if (file)
        file->text = NULL;
    free((void *)code->code);
}

void end_include_search(struct include_search *search, char **messages)
{
    if (search->failures)
        append_text(messages, "%s", search->failures);
    free(search->failures);
    while (search->opened)
    {
        struct included_file *file = search->opened;

        search->opened = file->older;
        free(file->path);
        free(file);
    }
}
