/* Runs one .vsir file, which holds one or more cases. A case is "--- PASS: what it shows", a program, "===", and
 * the program that the pass must make of it. There "%?" matches any value, and spaces do not count. */
#include "../check.h"

#include "pipeline/pipeline.h"
#include "vsir/parse.h"
#include "vsir/print.h"
#include "vsir/validate.h"

struct test_case
{
    const char *title, *input, *expected;
};

static const struct vsir_pass *find_pass(const char *title)
{
    const size_t length = strcspn(title, ":");
    const struct pipeline_row *row = pipeline_rows;

    while (strlen(row->pass->name) != length || memcmp(row->pass->name, title, length) != 0)
        REQUIRE(++row < pipeline_rows + pipeline_row_count);
    return row->pass;
}

static bool matches(const char *actual, const char *expected)
{
    for (;; ++expected)
    {
        actual += strspn(actual, " \n");
        expected += strspn(expected, " \n");
        if (*expected == '?' && *actual >= '0' && *actual <= '9')
            actual += strspn(actual, "0123456789");
        else if (*actual++ != *expected)
            return false;
        else if (!*expected)
            return true;
    }
}

static void run_case(struct shader_context *context, void *data)
{
    const struct test_case *test = data;
    struct vsir_program *program = vsir_parse(context, test->input, strlen(test->input));
    struct string_buffer text = {.arena = program->arena};
    const struct vsir_pass *pass = find_pass(test->title);
    struct pipeline pipeline;
    const char *body;

    pipeline_init(&pipeline, program, NULL, false);
    pipeline_run_pass(&pipeline, pass);
    vsir_print(program, &text);
    body = strstr(text.text, "\nfunction");
    CHECK_MSG(matches(body, test->expected), "%s gives%s", test->title, body);
    vsir_validate(program, "the pass");
    if (!strcmp(pass->name, "repair-values") || !strcmp(pass->name, "temps-to-joins"))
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
        CHECK_MSG(result == VKD3D_OK, "%s", messages);
        free(messages);
    }
    return check_finish();
}
