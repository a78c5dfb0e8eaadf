#define _XOPEN_SOURCE 700
#include "plan.h"
#include "files.h"
#include "text.h"
#include "translate.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

/* Takes over "path". */
static struct planned_file *add_file(struct plan *plan, char *path, size_t relative_start)
{
    plan->files = grow_array(plan->files, plan->count, sizeof(*plan->files));
    plan->files[plan->count] = (struct planned_file){.relative_start = relative_start};
    plan->files[plan->count].input = path;
    return &plan->files[plan->count++];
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

static void add_folder(const struct options *options, struct plan *plan, const char *folder, size_t relative_start)
{
    DIR *listing = opendir(folder);
    const struct dirent *entry;

    if (!listing)
    {
        const int error = errno;

        append_error(&add_file(plan, format_text("%s", folder), 0)->problem, folder, "Cannot read the folder: %s.",
                strerror(error));
        return;
    }
    while ((entry = readdir(listing)))
    {
        char *path;

        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
            continue;
        path = join_path(folder, entry->d_name);
        if (looks_like_shader(options, path))
        {
            add_file(plan, path, relative_start);
            continue;
        }
        /* A link to a folder could lead round in a circle. */
        if (is_folder(path) && !is_link(path))
            add_folder(options, plan, path, relative_start);
        else
            ++plan->ignored_count;
        free(path);
    }
    closedir(listing);
}

static int compare_inputs(const void *a, const void *b)
{
    return strcmp(((const struct planned_file *)a)->input, ((const struct planned_file *)b)->input);
}

/* Without regard to case, since the output folder may be on a file system that has none. */
static int compare_outputs(const void *a, const void *b)
{
    const int order = strcasecmp(((const struct planned_file *)a)->output, ((const struct planned_file *)b)->output);

    return order ? order : compare_inputs(a, b);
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

static void name_output(const struct options *options, struct planned_file *file, bool keep_extension)
{
    const char *relative = file->input + file->relative_start;

    free(file->output);
    file->output = join_path(options->output, relative);
    if (!keep_extension)
        file->output[strlen(file->output) - strlen(extension_of(relative))] = 0;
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

static void name_outputs(const struct options *options, struct plan *plan)
{
    struct planned_file *files = plan->files;

    for (size_t i = 0; i < plan->count; ++i)
        name_output(options, &files[i], false);

    /* a.dxil and a.dxbc become a.dxil.spv and a.dxbc.spv. */
    qsort(files, plan->count, sizeof(*files), compare_outputs);
    for (size_t i = 0, count; i < plan->count; i += count)
    {
        count = count_namesakes(plan, i);
        for (size_t j = i; count > 1 && j < i + count; ++j)
            name_output(options, &files[j], true);
    }

    qsort(files, plan->count, sizeof(*files), compare_outputs);
    for (size_t i = 0, count; i < plan->count; i += count)
    {
        count = count_namesakes(plan, i);
        for (size_t j = i + 1; j < i + count; ++j)
        {
            append_error(&files[j].problem, files[j].input, "Its output \"%s\" is also that of \"%s\".",
                    files[j].output, files[i].input);
        }
    }
}

static void drop_repeats(struct plan *plan)
{
    size_t kept = 1;

    for (size_t i = 1; i < plan->count; ++i)
    {
        if (compare_inputs(&plan->files[kept - 1], &plan->files[i]))
        {
            plan->files[kept++] = plan->files[i];
            continue;
        }
        free(plan->files[i].input);
        free(plan->files[i].problem);
    }
    plan->count = kept;
}

void make_plan(const struct options *options, struct plan *plan)
{
    *plan = (struct plan){0};
    for (size_t i = 0; i < options->input_count; ++i)
    {
        const char *path = options->inputs[i];

        if (is_standard_stream(path))
            die("Standard input cannot be part of a batch.");
        if (is_folder(path))
            add_folder(options, plan, path, strlen(path) + (*base_name(path) != 0));
        else
            add_file(plan, format_text("%s", path), (size_t)(base_name(path) - path));
    }
    if (!plan->count)
        return;

    qsort(plan->files, plan->count, sizeof(*plan->files), compare_inputs);
    drop_repeats(plan);
    if (options->output && !options->dry_run && options->action != ACTION_LIST_ENTRY_POINTS)
        name_outputs(options, plan);
}

void free_plan(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; ++i)
    {
        free(plan->files[i].input);
        free(plan->files[i].output);
        free(plan->files[i].problem);
    }
    free(plan->files);
}
