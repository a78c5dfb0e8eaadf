/* The whole unit-test framework. A test is a program whose main() ends in "return check_finish();".
 * A failed check prints its file and line and the test goes on; each macro yields whether it held. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The exit status that Automake reads as "skipped". */
#define CHECK_EXIT_SKIP 77

#ifdef __MINGW_PRINTF_FORMAT
#define CHECK_PRINTF(string, first) __attribute__((format(__MINGW_PRINTF_FORMAT, string, first)))
#else
#define CHECK_PRINTF(string, first) __attribute__((format(printf, string, first)))
#endif

#define CHECK(condition) check_that(!!(condition), __FILE__, __LINE__, "%s", #condition)
/* Explains a failure in the manner of printf(). */
#define CHECK_MSG(condition, ...) check_that(!!(condition), __FILE__, __LINE__, __VA_ARGS__)
/* For integers of any type. */
#define CHECK_EQ(actual, expected) check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_STR(actual, expected) check_text(actual, expected, true, #actual, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) check_text(actual, part, false, #actual, __FILE__, __LINE__)
/* Ends the program, for conditions that the rest of the test cannot do without. */
#define REQUIRE(condition) \
    do \
    { \
        if (!(condition)) \
        { \
            check_that(false, __FILE__, __LINE__, "%s", #condition); \
            exit(EXIT_FAILURE); \
        } \
    } while (0)

static unsigned int check_count, check_failure_count, check_skip_count;

static inline CHECK_PRINTF(4, 5) bool check_that(bool held, const char *file, int line, const char *format, ...)
{
    va_list args;

    ++check_count;
    if (held)
        return true;
    ++check_failure_count;
    printf("%s:%d: check failed: ", file, line);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    fflush(stdout);
    return false;
}

static inline bool check_equal(int64_t actual, int64_t expected, const char *name, const char *file, int line)
{
    return check_that(actual == expected, file, line,
            "%s is %" PRId64 " (%#" PRIx64 "), expected %" PRId64 " (%#" PRIx64 ")", name, actual, (uint64_t)actual,
            expected, (uint64_t)expected);
}

static inline bool check_text(
        const char *actual, const char *expected, bool whole, const char *name, const char *file, int line)
{
    bool held = actual && (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);

    return check_that(held, file, line, "%s is \"%s\", expected %s\"%s\"", name, actual ? actual : "(null)",
            whole ? "" : "it to contain ", expected);
}

/* Names a case that cannot run here, and why. "make check" repeats these lines, and CI allows none. */
static inline CHECK_PRINTF(1, 2) void check_skip(const char *format, ...)
{
    va_list args;

    ++check_skip_count;
    fputs("skipped: ", stdout);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
}

/* A test that checked nothing and skipped nothing has failed. */
static inline int check_finish(void)
{
    printf("%u checks, %u failures, %u skips\n", check_count, check_failure_count, check_skip_count);
    if (!check_count)
        return check_skip_count ? CHECK_EXIT_SKIP : EXIT_FAILURE;
    return check_failure_count ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
