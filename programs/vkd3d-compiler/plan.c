#define _XOPEN_SOURCE 700
#include "plan.h"
#include "files.h"
#include "output_names.h"
#include "text.h"
#include "translate.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

/* A folder that was named, or that holds a file that was. */
struct root
{
    /* The length of its path as given, with the separator after it; and its full path, likewise. */
    size_t given_length;
    char *full_path;
};

static struct planned_file *add_empty_file(struct plan *plan)
{
    plan->files = grow_array(plan->files, plan->count, sizeof(*plan->files));
    plan->files[plan->count] = (struct planned_file){0};
    return &plan->files[plan->count++];
}

static struct planned_file *add_file(struct plan *plan, const struct root *root, const char *path)
{
    struct planned_file *file = add_empty_file(plan);

    file->input = format_text("%s", path);
    file->full_path = format_text("%s%s", root->full_path, path + root->given_length);
    file->relative_start = strlen(root->full_path);
    return file;
}

static void add_unreadable(struct plan *plan, const char *path, const char *what, int error)
{
    struct planned_file *file = add_empty_file(plan);

    file->input = format_text("%s", path);
    file->full_path = format_text("%s", path);
    append_error(&file->problem, path, "Cannot read the %s: %s.", what, strerror(error));
}

/* Dumps name their files in many ways, so the contents decide. A shader's extension is enough as well, so that a
 * damaged file is reported and not passed over. */
static bool looks_like_shader(const struct options *options, const char *path)
{
    const char *extension = extension_of(path);
    char magic[4];
    FILE *stream;
    bool found;

    if (expects_hlsl(options))
        return !strcasecmp(extension, ".hlsl") && is_regular_file(path);
    if (!is_regular_file(path))
        return false;
    if (!strcasecmp(extension, ".dxil") || !strcasecmp(extension, ".dxbc") || !strcasecmp(extension, ".cso")
            || !strcasecmp(extension, ".d3dbc") || !strcasecmp(extension, ".vso") || !strcasecmp(extension, ".pso")
            || !(stream = fopen(path, "rb")))
        return true;
    found = fread(magic, 1, sizeof(magic), stream) == sizeof(magic)
            && (!memcmp(magic, "DXBC", sizeof(magic)) || is_d3dbc_version(read_u32(magic)));
    (void)fclose(stream);
    return found;
}

static void add_folder(const struct options *options, struct plan *plan, const struct root *root, const char *folder)
{
    DIR *listing = opendir(folder);
    const struct dirent *entry;

    if (!listing)
    {
        add_unreadable(plan, folder, "folder", errno);
        return;
    }
    while ((entry = readdir(listing)))
    {
        char *path;

        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        path = join_path(folder, entry->d_name);
        if (looks_like_shader(options, path))
            add_file(plan, root, path);
        /* A link to a folder could lead round in a circle. */
        else if (is_folder(path) && !is_link(path))
            add_folder(options, plan, root, path);
        else
            ++plan->ignored_count;
        free(path);
    }
    closedir(listing);
}

static void add_input(const struct options *options, struct plan *plan, const char *path)
{
    const bool names_folder = is_folder(path);
    char *folder = names_folder ? join_path(path, "") : format_text("%.*s", (int)(base_name(path) - path), path);
    char *resolved = resolve_path(*folder ? folder : ".");
    const int error = errno;
    const struct root root = {strlen(folder), resolved ? join_path(resolved, "") : NULL};

    if (!resolved)
        add_unreadable(plan, path, names_folder ? "folder" : "file", error);
    else if (names_folder)
        add_folder(options, plan, &root, path);
    else
        add_file(plan, &root, path);
    free(root.full_path);
    free(resolved);
    free(folder);
}

int compare_planned_files(const void *first, const void *second)
{
    const struct planned_file *a = first, *b = second;
    const int order = strcmp(a->full_path, b->full_path);

    if (order)
        return order;
    if (a->entry_index != b->entry_index)
        return a->entry_index < b->entry_index ? -1 : 1;
    if (a->relative_start != b->relative_start)
        return a->relative_start < b->relative_start ? -1 : 1;
    return strcmp(a->input, b->input);
}

static void free_file(const struct planned_file *file)
{
    free(file->input);
    free(file->name);
    free(file->full_path);
    free(file->entry_point);
    free(file->output);
    free(file->problem);
}

static void drop_repeats(struct plan *plan)
{
    size_t kept = 1;

    for (size_t i = 1; i < plan->count; ++i)
    {
        if (strcmp(plan->files[kept - 1].full_path, plan->files[i].full_path) != 0)
            plan->files[kept++] = plan->files[i];
        else
            free_file(&plan->files[i]);
    }
    plan->count = kept;
}

/* The file itself stands for the first entry point, and a copy for each of the others. */
static void add_entry_points(struct plan *plan, size_t index)
{
    const struct entry_points list = list_entry_points(plan->files[index].input);

    for (size_t i = 1; i < list.count; ++i)
    {
        struct planned_file *file = add_empty_file(plan);

        file->input = format_text("%s", plan->files[index].input);
        file->full_path = format_text("%s", plan->files[index].full_path);
        file->relative_start = plan->files[index].relative_start;
        file->entry_point = list.names[i];
        file->entry_index = i;
    }
    if (list.count > 1)
        plan->files[index].entry_point = list.names[0];
    else if (list.count)
        free(list.names[0]);
    free(list.names);
}

void make_plan(const struct options *options, struct plan *plan)
{
    *plan = (struct plan){0};
    for (size_t i = 0; i < options->input_count; ++i)
    {
        if (is_standard_stream(options->inputs[i]))
            die("Standard input cannot be part of a batch.");
        add_input(options, plan, options->inputs[i]);
    }
    if (!plan->count)
        return;

    qsort(plan->files, plan->count, sizeof(*plan->files), compare_planned_files);
    drop_repeats(plan);
    if (options->action == ACTION_COMPILE && !options->entry_point && !expects_hlsl(options))
    {
        for (size_t i = plan->count; i--;)
            add_entry_points(plan, i);
        qsort(plan->files, plan->count, sizeof(*plan->files), compare_planned_files);
    }
    for (struct planned_file *file = plan->files; file < plan->files + plan->count; ++file)
        file->name = name_source(file->input, file->entry_point);
    if (options->output && !options->dry_run && options->action != ACTION_LIST_ENTRY_POINTS)
        name_outputs(options, plan);
}

void free_plan(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; ++i)
        free_file(&plan->files[i]);
    free(plan->files);
}
