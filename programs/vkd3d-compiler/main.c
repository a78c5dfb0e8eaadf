/* vkd3d-compiler: libvkd3d-shader on the command line. */
#include "config.h"
#include "batch.h"
#include "files.h"
#include "interrupts.h"
#include "text.h"
#include "translate.h"

#include <errno.h>
#include <stdlib.h>

static bool is_batch(const struct options *options)
{
    if (options->input_count != 1)
        return options->input_count;
    return is_folder(options->inputs[0])
            || (!is_standard_stream(options->output) && (is_folder(options->output) || !*base_name(options->output)));
}

static bool write_output(const struct options *options, struct translation *translation)
{
    const struct vkd3d_shader_code *output = &translation->output;
    const bool to_stream = is_standard_stream(options->output);
    int error;

    /* What was asked to be shown takes the shader's place on standard output. */
    if (options->dry_run || options->action == ACTION_LIST_ENTRY_POINTS || (options->views && !options->output))
        return true;
    if (!options->output && translation->is_binary && is_terminal(stdout))
    {
        append_error(&translation->messages, PROGRAM_NAME,
                "The output is binary, and this is a terminal. Give -o FILE, or a text target such as -b spirv-text.");
        return false;
    }
    error = to_stream ? write_stream(stdout, output->code, output->size)
                      : replace_file(options->output, output->code, output->size);
    if (error)
    {
        append_error(&translation->messages, to_stream ? "<stdout>" : options->output, "Cannot write the output: %s.",
                strerror(error));
    }
    return !error;
}

static bool run_single(const struct options *options)
{
    const bool shader_takes_stdout = options->views && options->output && is_standard_stream(options->output);
    struct translation translation;
    bool succeeded;

    if (!options->input_count && is_terminal(stdin) && !expects_hlsl(options))
        die("There is no input file, and standard input is a terminal. --help lists the options.");
    succeeded = translate(options, options->input_count ? options->inputs[0] : NULL, NULL, &translation)
            && write_output(options, &translation);
    if (translation.report)
        fputs(translation.report, shader_takes_stdout ? stderr : stdout);
    if (translation.messages)
        fputs(translation.messages, stderr);
    free_translation(&translation);
    return succeeded;
}

static void print_targets(const struct options *options)
{
    const struct source_format *source =
            options->source ? options->source : find_source_format(expects_hlsl(options) ? "hlsl" : "dxbc-tpf");

    print_target_formats(source);
}

int main(int argc, char **argv)
{
    struct options options;
    bool succeeded = true;

    prepare_streams();
    catch_interrupts();
    parse_options(argc, argv, &options);
    switch (options.action)
    {
        case ACTION_PRINT_HELP:
            print_help();
            break;
        case ACTION_PRINT_VERSION:
            printf("vkd3d shader compiler version " PACKAGE_VERSION " using %s\n",
                    vkd3d_shader_get_version(NULL, NULL));
            break;
        case ACTION_PRINT_SOURCE_TYPES:
            print_source_formats();
            break;
        case ACTION_PRINT_TARGET_TYPES:
            print_targets(&options);
            break;
        default:
            succeeded = is_batch(&options) ? run_batch(&options) : run_single(&options);
            break;
    }
    free_options(&options);

    if ((fflush(stdout) || ferror(stdout)) && succeeded)
        die("Cannot write to standard output: %s.", strerror(errno));
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
