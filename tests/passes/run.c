/* Runs one .vsir file, which holds one or more cases. A case is "--- PASS: what it shows", a program, "===", and
 * the program that the pass must make of it. There "%?" matches any value, and spaces do not count. */
#include "../check.h"

#include "cfg/structurizer.h"
#include "passes/passes.h"
#include "vsir/parse.h"
#include "vsir/print.h"
#include "vsir/validate.h"

struct test_case
{
    const char *title, *input, *expected;
};

static void remove_dead_code(struct vsir_program *program, struct vsir_function *function)
{
    (void)function;
    vsir_remove_dead_code(program);
}

static void make_reducible(struct vsir_program *program, struct vsir_function *function)
{
    struct vsir_cfg cfg;

    vsir_cfg_init(&cfg, program->arena, function);
    vsir_make_reducible(program, function, &cfg);
}

static void structurize(struct vsir_program *program, struct vsir_function *function)
{
    struct vsir_analyses analyses;

    vsir_analyse(&analyses, program->arena, function);
    vsir_structurize(program, function, &analyses);
}

static const struct pass
{
    const char *name;
    void (*run)(struct vsir_program *program, struct vsir_function *function);
} passes[] = {
        {"dead-code:", remove_dead_code},
        {"lower-switches:", vsir_lower_switches},
        {"ssa-to-temps:", vsir_ssa_to_temps},
        {"make-reducible:", make_reducible},
        {"structurize:", structurize},
        {"tidy:", vsir_tidy_structure},
        {"repair-values:", vsir_repair_values},
};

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
    const struct pass *pass = passes;
    const char *body;

    while (strncmp(test->title, pass->name, strlen(pass->name)) != 0)
        REQUIRE(++pass < passes + ARRAY_SIZE(passes));
    pass->run(program, &program->functions[0]);
    vsir_print(program, &text);
    body = strstr(text.text, "\nfunction");
    CHECK_MSG(matches(body, test->expected), "%s gives%s", test->title, body);
    vsir_validate(program, "the pass");
    if (pass->run == vsir_repair_values)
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
