#define _XOPEN_SOURCE 700
#include "output_names.h"
#include "files.h"
#include "text.h"
#include "translate.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

/* Without regard to case, since the output folder may be on a file system that has none. */
static int compare_outputs(const void *a, const void *b)
{
    const int order = strcasecmp(((const struct planned_file *)a)->output, ((const struct planned_file *)b)->output);

    return order ? order : compare_planned_files(a, b);
}

static const char *output_extension(const struct options *options)
{
    if (options->action == ACTION_PREPROCESS)
        return ".i";
    if (options->target)
        return options->target->extension;
    return find_target_format(find_source_format(expects_hlsl(options) ? "hlsl" : "dxbc-dxil")->default_target)
            ->extension;
}

/* The name comes from the shader, and must not lead to another folder. */
static void append_entry_point(char **path, const char *name)
{
    const size_t start = strlen(*path) + 1;

    append_text(path, ".%s", name);
    for (char *c = *path + start; *c; ++c)
    {
        if (!isalnum((unsigned char)*c))
            *c = '_';
    }
}

static void name_output(const struct options *options, struct planned_file *file, bool keep_extension)
{
    const char *relative = file->full_path + file->relative_start;

    free(file->output);
    file->output = join_path(options->output, relative);
    if (!keep_extension)
        file->output[strlen(file->output) - strlen(extension_of(relative))] = 0;
    if (file->entry_index)
        append_entry_point(&file->output, file->entry_point);
    append_text(&file->output, "%s", output_extension(options));
}

/* The number of files from "first" on that share its output, in a plan sorted by output. */
static size_t count_namesakes(const struct plan *plan, size_t first)
{
    size_t end = first + 1;

    while (end < plan->count && !strcasecmp(plan->files[first].output, plan->files[end].output))
        ++end;
    return end - first;
}

/* Leaves the plan sorted by output. */
static void name_all(const struct options *options, struct plan *plan)
{
    for (size_t i = 0; i < plan->count; ++i)
        name_output(options, &plan->files[i], false);

    /* a.dxil and a.dxbc become a.dxil.spv and a.dxbc.spv. */
    qsort(plan->files, plan->count, sizeof(*plan->files), compare_outputs);
    for (size_t i = 0, count; i < plan->count; i += count)
    {
        count = count_namesakes(plan, i);
        for (size_t j = i; count > 1 && j < i + count; ++j)
            name_output(options, &plan->files[j], true);
    }
    qsort(plan->files, plan->count, sizeof(*plan->files), compare_outputs);
}

static bool has_namesakes_from_two_folders(const struct plan *plan)
{
    for (size_t i = 1; i < plan->count; ++i)
    {
        const struct planned_file *a = &plan->files[i - 1], *b = &plan->files[i];

        if (!strcasecmp(a->output, b->output)
                && (a->relative_start != b->relative_start || strncmp(a->full_path, b->full_path, a->relative_start)))
            return true;
    }
    return false;
}

/* Makes every output repeat its input's path from the nearest folder that holds them all. */
static void start_at_common_folder(struct plan *plan)
{
    const char *model = NULL;
    size_t length = SIZE_MAX;

    for (const struct planned_file *file = plan->files; file < plan->files + plan->count; ++file)
    {
        size_t shared = 0;

        if (file->problem)
            continue;
        if (!model)
            model = file->full_path;
        for (size_t i = 0; i < length && i < file->relative_start && model[i] == file->full_path[i]; ++i)
        {
            if (is_separator(model[i]))
                shared = i + 1;
        }
        length = shared;
    }
    /* Two drives of Windows have no folder in common. */
    for (size_t i = 0; length && i < plan->count; ++i)
    {
        if (!plan->files[i].problem)
            plan->files[i].relative_start = length;
    }
}

void name_outputs(const struct options *options, struct plan *plan)
{
    struct planned_file *files = plan->files;

    name_all(options, plan);
    if (has_namesakes_from_two_folders(plan))
    {
        start_at_common_folder(plan);
        name_all(options, plan);
    }
    for (size_t i = 0, count; i < plan->count; i += count)
    {
        count = count_namesakes(plan, i);
        for (size_t j = i + 1; j < i + count; ++j)
        {
            if (!files[j].problem)
                append_error(&files[j].problem, files[j].name, "Its output \"%s\" is also that of \"%s\".",
                        files[j].output, files[i].name);
        }
    }
    qsort(files, plan->count, sizeof(*files), compare_planned_files);
}
