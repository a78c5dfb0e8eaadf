/* Reads the words and numbers of one line of a test file. "take" functions consume something if it is there;
 * "expect" functions fail the parse if it is not. */
#ifndef SHADER_RUNNER_PARSER_H
#define SHADER_RUNNER_PARSER_H

#include "shader_runner/script.h"

#include <setjmp.h>

struct parser
{
    struct arena *arena;
    const char *path;
    jmp_buf failure;

    string_vector lines;
    /* Counted from 1, so it is also the index of the next line. */
    uint32_t line;
    const char *cursor;
};

struct keyword
{
    const char *name;
    uint32_t value;
};

_Noreturn void parser_fail(struct parser *p, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void parser_fail_expecting(struct parser *p, const char *wanted);

/* Whether nothing but a comment is left. */
bool at_end(struct parser *p);
void expect_end(struct parser *p);
/* Whole words or punctuation. A space in "words" matches any blanks. */
bool take(struct parser *p, const char *words);
void expect(struct parser *p, const char *words);
const char *expect_name(struct parser *p, const char *what);
/* The list ends with a NULL name, and has longer names before their prefixes. */
bool take_keyword(struct parser *p, const struct keyword *keywords, uint32_t *value);
uint32_t expect_keyword(struct parser *p, const struct keyword *keywords);

bool at_number(struct parser *p);
uint32_t expect_uint(struct parser *p, uint32_t min, uint32_t max);
float expect_float(struct parser *p);
/* Appends one word, or two for a 64-bit type. */
void expect_value(struct parser *p, enum value_type type, word_vector *words);

const struct format *expect_format(struct parser *p);
VkCompareOp expect_comparison(struct parser *p);
bool take_slot(struct parser *p, struct slot *slot);
/* "name" or "name(condition)". */
bool take_mark(struct parser *p, const char *name, const char **condition);

/* Moves to the next line of this section that is not blank or a comment. */
bool next_line(struct parser *p);

void parse_resource(struct parser *p, struct resource_desc *resource);
void parse_sampler(struct parser *p, struct resource_desc *resource);
void parse_scene(struct parser *p, struct resource_desc *resource);
void parse_command(struct parser *p, struct command *command);

#endif
