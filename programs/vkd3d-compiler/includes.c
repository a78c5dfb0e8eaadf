#include "includes.h"
#include "files.h"
#include "text.h"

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

static char *if_present(char *path)
{
    if (is_regular_file(path))
        return path;
    free(path);
    return NULL;
}

static char *find_beside(const char *neighbour, const char *name)
{
    return if_present(format_text("%.*s%s", (int)(base_name(neighbour) - neighbour), neighbour, name));
}

/* Microsoft's compilers look beside every file that is open, innermost first. */
static char *find_near_includers(
        const struct include_search *search, const struct included_file *includer, const char *name)
{
    char *path = NULL;

    for (; includer && !path; includer = includer->includer)
        path = find_beside(includer->path, name);
    return path ? path : find_beside(search->main_path, name);
}

static char *find_include(
        const struct include_search *search, const struct included_file *includer, const char *name, bool local)
{
    char *path = NULL;

    if (!is_absolute(name))
    {
        if (local)
            path = find_near_includers(search, includer, name);
        for (size_t i = 0; i < search->folder_count && !path; ++i)
            path = if_present(join_path(search->folders[i], name));
        if (!local && !path)
            path = find_near_includers(search, includer, name);
    }
    return path ? path : if_present(format_text("%s", name));
}

int open_include(const char *name, bool local, const char *parent_data, void *context, struct vkd3d_shader_code *out)
{
    struct include_search *search = context;
    const struct included_file *includer = find_by_text(search, parent_data);
    char *portable_name = format_text("%s", name), *path;
    struct included_file *file;

    for (char *c = portable_name; (c = strchr(c, '\\'));)
        *c = '/';
    path = find_include(search, includer, portable_name, local);
    free(portable_name);
    if (!path || read_file(path, out))
    {
        free(path);
        return VKD3D_ERROR;
    }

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

void end_include_search(struct include_search *search)
{
    while (search->opened)
    {
        struct included_file *file = search->opened;

        search->opened = file->older;
        free(file->path);
        free(file);
    }
}
