#include "batch.h"
#include "files.h"
#include "plan.h"
#include "text.h"
#include "threads.h"
#include "translate.h"

#include <ctype.h>
#include <stdlib.h>

struct job
{
    struct translation translation;
    bool succeeded, finished;
};

struct cause
{
    char *pattern;
    /* The first failure of this kind. */
    char *text;
    const char *input;
    size_t count;
};

struct batch
{
    const struct options *options;
    struct plan plan;
    struct job *jobs;
    /* Results are printed in the plan's order, whichever thread finishes first. */
    size_t printed_count, finished_count, failed_count;
    struct cause *causes;
    size_t cause_count;
    bool shows_progress;
    int progress_width;
};

static bool write_output(const struct planned_file *file, struct translation *translation)
{
    int error;

    if (is_same_file(file->input, file->output))
    {
        append_error(&translation->messages, file->name, "Its output would replace it.");
        return false;
    }
    if ((error = make_parent_folders(file->output))
            || (error = replace_file(file->output, translation->output.code, translation->output.size)))
        append_error(&translation->messages, file->name, "Cannot write \"%s\": %s.", file->output, strerror(error));
    return !error;
}

static void run_job(void *data, size_t index)
{
    const struct batch *batch = data;
    const struct planned_file *file = &batch->plan.files[index];
    struct job *job = &batch->jobs[index];

    if (file->problem)
    {
        append_text(&job->translation.messages, "%s", file->problem);
        return;
    }
    job->succeeded = translate(batch->options, file->input, file->entry_point, &job->translation)
            && (!file->output || write_output(file, &job->translation));
    vkd3d_shader_free_shader_code(&job->translation.output);
    job->translation.output = (struct vkd3d_shader_code){0};
}

/* Returns the library's first error without its location, or else the last line, which is then ours. */
static char *find_cause(const char *messages, const char *input)
{
    const char *start = NULL;

    for (const char *at = messages; !start && (at = strstr(at, ": E")); ++at)
    {
        if (strspn(at + 3, "0123456789") == 4 && at[7] == ':')
            start = at + 2;
    }
    if (!start)
    {
        for (start = messages + strlen(messages) - 1; start > messages && start[-1] != '\n';)
            --start;
        if (strlen(start) > strlen(input) + 2)
            start += strlen(input) + 2;
    }
    return format_text("%.*s", (int)strcspn(start, "\n"), start);
}

/* Drops quoted names, and words that start with a digit, which differ from shader to shader. */
static char *pattern_of(const char *cause)
{
    char *pattern = format_text("%s", cause), *out = pattern;

    while (*cause)
    {
        const char *closing = *cause == '"' ? strchr(cause + 1, '"') : NULL;
        const bool is_number = isdigit((unsigned char)*cause);

        if (closing)
        {
            cause = closing + 1;
            continue;
        }
        do
        {
            if (!is_number)
                *out++ = *cause;
            ++cause;
        } while (isalnum((unsigned char)cause[-1]) && isalnum((unsigned char)*cause));
    }
    *out = 0;
    return pattern;
}

static void count_failure(struct batch *batch, const char *input, const char *messages)
{
    char *text = find_cause(messages, input), *pattern = pattern_of(text);

    ++batch->failed_count;
    for (size_t i = 0; i < batch->cause_count; ++i)
    {
        if (!strcmp(batch->causes[i].pattern, pattern))
        {
            ++batch->causes[i].count;
            free(pattern);
            free(text);
            return;
        }
    }
    batch->causes = grow_array(batch->causes, batch->cause_count, sizeof(*batch->causes));
    batch->causes[batch->cause_count++] = (struct cause){pattern, text, input, 1};
}

static void clear_progress(struct batch *batch)
{
    if (batch->progress_width)
        fprintf(stderr, "\r%*s\r", batch->progress_width, "");
    batch->progress_width = 0;
}

static void print_job(struct batch *batch, size_t index)
{
    struct translation *translation = &batch->jobs[index].translation;
    const struct planned_file *file = &batch->plan.files[index];
    /* Such a line names its own source, and a script wants nothing between the lines. */
    const bool is_json = batch->options->views && !strcmp(batch->options->views, "bindings-json");

    replace_control_characters(file->name);
    if (translation->report || translation->messages)
        clear_progress(batch);
    if (translation->report)
    {
        if (!is_json)
            printf("==> %s <==\n", file->name);
        fputs(translation->report, stdout);
        (void)fflush(stdout);
    }
    if (translation->messages)
        fputs(translation->messages, stderr);
    if (!batch->jobs[index].succeeded)
        count_failure(batch, file->name, translation->messages);
    free_translation(translation);
}

static void finish_job(void *data, size_t index)
{
    struct batch *batch = data;
    const size_t total = batch->plan.count, done = ++batch->finished_count;

    batch->jobs[index].finished = true;
    while (batch->printed_count < total && batch->jobs[batch->printed_count].finished)
        print_job(batch, batch->printed_count++);

    /* A terminal can be slower than the translation, so the line changes once a per cent. */
    if (batch->shows_progress && (!batch->progress_width || done * 100 / total != (done - 1) * 100 / total))
    {
        batch->progress_width = fprintf(
                stderr, "\r%3zu%% (%zu of %zu, %zu failed)", done * 100 / total, done, total, batch->failed_count);
    }
}

static int compare_causes(const void *first, const void *second)
{
    const struct cause *a = first, *b = second;

    return a->count != b->count ? (a->count < b->count) - (a->count > b->count) : strcmp(a->pattern, b->pattern);
}

static void print_summary(struct batch *batch)
{
    fprintf(stderr, "%zu translated, %zu failed", batch->plan.count - batch->failed_count, batch->failed_count);
    if (batch->plan.ignored_count)
        fprintf(stderr, ", %zu other file%s ignored", batch->plan.ignored_count,
                batch->plan.ignored_count > 1 ? "s" : "");
    fputs(batch->cause_count ? ". Failures by cause, each with its first example:\n" : ".\n", stderr);

    if (batch->cause_count)
        qsort(batch->causes, batch->cause_count, sizeof(*batch->causes), compare_causes);
    for (size_t i = 0; i < batch->cause_count; ++i)
    {
        fprintf(stderr, "%7zu  %s\n%9s%s\n", batch->causes[i].count, batch->causes[i].text, "", batch->causes[i].input);
        free(batch->causes[i].pattern);
        free(batch->causes[i].text);
    }
    free(batch->causes);
}

bool run_batch(const struct options *options)
{
    struct batch batch = {.options = options, .shows_progress = is_terminal(stderr)};
    const bool only_reports = options->dry_run || options->views || options->action == ACTION_LIST_ENTRY_POINTS;

    if (options->output ? is_standard_stream(options->output) : !only_reports)
        die("Several inputs, or a folder, need an output folder (-o FOLDER) or --dry-run.");
    if (options->output && is_regular_file(options->output))
        die("Several inputs, or a folder, need an output folder, and \"%s\" is a file.", options->output);
    make_plan(options, &batch.plan);
    if (!batch.plan.count)
        die(expects_hlsl(options) ? "No .hlsl file was found." : "No DXBC or DXIL file was found. For HLSL, give -p.");

    batch.jobs = resize_array(NULL, batch.plan.count, sizeof(*batch.jobs));
    memset(batch.jobs, 0, batch.plan.count * sizeof(*batch.jobs));
    run_tasks(batch.plan.count, options->jobs, run_job, finish_job, &batch);
    clear_progress(&batch);
    print_summary(&batch);

    free(batch.jobs);
    free_plan(&batch.plan);
    return !batch.failed_count;
}
