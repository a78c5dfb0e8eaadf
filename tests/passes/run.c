/* Runs one .vsir file, which holds one or more cases. docs/vsir.md has their form. */
#include "../check.h"
#include "settings.h"

#include "pipeline/pipeline.h"
#include "vsir/parse.h"
#include "vsir/print.h"
#include "vsir/usage.h"
#include "vsir/validate.h"

#include <ctype.h>

#define ERROR_PREFIX "error: "

struct test_case
{
    const char *title, *input, *expected;
};

static const struct vsir_pass *find_pass(const char *name, size_t length)
{
    const struct pipeline_row *row = pipeline_rows;

    while (strlen(row->pass->name) != length || memcmp(row->pass->name, name, length) != 0)
        REQUIRE(++row < pipeline_rows + pipeline_row_count);
    return row->pass;
}

static const char *skip_space_and_comments(const char *text)
{
    text += strspn(text, " \n");
    while (*text == ';')
    {
        text += strcspn(text, "\n");
        text += strspn(text, " \n");
    }
    return text;
}

/* "%?" is any value, and "%" with a letter is the same value wherever it stands. */
static bool matches(const char *actual, const char *expected)
{
    unsigned long named['z' + 1] = {0};

    for (char previous = 0;; previous = *expected++)
    {
        actual = skip_space_and_comments(actual);
        expected = skip_space_and_comments(expected);
        if (isdigit(*actual) && (*expected == '?' || (previous == '%' && isalpha(*expected))))
        {
            char *end;
            const unsigned long number = strtoul(actual, &end, 10);

            if (*expected != '?' && named[(int)*expected] && named[(int)*expected] != number)
                return false;
            named[(int)*expected] = number;
            actual = end;
        }
        else if (*actual++ != *expected)
            return false;
        else if (!*expected)
            return true;
    }
}

/* Each line before the functions must be a part of a declaration, in order. Returns the rest. */
static const char *check_declarations(const struct test_case *test, const char *actual)
{
    const char *expected = test->expected, *rest = actual;

    while (*expected && strncmp(expected, "function", strlen("function")) != 0)
    {
        const size_t length = strcspn(expected, "\n");
        char line[256];

        snprintf(line, sizeof(line), "%.*s", (int)length, expected);
        if (rest)
            rest = strstr(rest, line);
        CHECK_MSG(rest, "%s lacks \"%s\" in\n%s", test->title, line, actual);
        expected += length + (expected[length] != 0);
    }
    return expected;
}

static void run_case(struct shader_context *context, void *data)
{
    const struct test_case *test = data;
    struct settings settings = {0};
    const char *input = read_settings(context, test->input, &settings), *functions, *body;
    struct vsir_program *program = vsir_parse(context, input, strlen(input));
    struct string_buffer text = {.arena = program->arena};
    struct pipeline pipeline;

    pipeline_init(&pipeline, program, NULL, false);
    pipeline.job.target = &settings.target;
    pipeline.job.layout = &settings.layout;
    vsir_find_usage(program);
    for (const char *name = test->title, *end = name; *end != ':'; name = end + 1)
    {
        end = name + strcspn(name, ",:");
        pipeline_run_pass(&pipeline, find_pass(name, end - name));
    }
    vsir_print(program, &text);
    functions = check_declarations(test, text.text);
    body = strstr(text.text, "\nfunction");
    if (*functions)
        CHECK_MSG(matches(body, functions), "%s gives%s", test->title, body);
    vsir_validate(program, "the pass");
    if (strstr(test->title, "repair-values:") || strstr(test->title, "temps-to-joins:"))
        vsir_validate_dominance(program, "the pass");
}

/* Ends the text at the next separator, and returns what follows that, or NULL. */
static char *cut_at(char *text, const char *separator)
{
    char *found = strstr(text, separator);

    if (!found)
        return NULL;
    *found = 0;
    return found + strlen(separator);
}

int main(int argc, char **argv)
{
    static char text[1 << 16];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;

    REQUIRE(file && fread(text, 1, sizeof(text) - 1, file) && feof(file));
    fclose(file);
    for (char *title = cut_at(text, "--- "), *next; title; title = next)
    {
        struct shader_context context;
        char *input, *expected, *messages;
        enum vkd3d_result result;

        next = cut_at(title, "\n--- ");
        REQUIRE((input = cut_at(title, "\n")) && (expected = cut_at(input, "\n===\n")));
        context_init(&context, title, VKD3D_SHADER_LOG_ERROR, 0);
        result = context_run(&context, run_case, &(struct test_case){title, input, expected});
        context_finish(&context, &messages);
        if (strncmp(expected, ERROR_PREFIX, strlen(ERROR_PREFIX)) != 0)
            CHECK_MSG(result == VKD3D_OK, "%s", messages);
        else
            CHECK_CONTAINS(messages ? messages : "", strtok(expected + strlen(ERROR_PREFIX), "\n"));
        free(messages);
    }
    return check_finish();
}
