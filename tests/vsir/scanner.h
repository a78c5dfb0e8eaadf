/* Splits vsir's text form into words, numbers and signs. A line's end is a token, and ";" starts a comment. */
#ifndef VKD3D_VSIR_SCANNER_H
#define VKD3D_VSIR_SCANNER_H

#include "base/context.h"

struct vsir_scanner
{
    struct shader_context *context;
    const char *next, *end, *line_start;
    uint32_t line;
};

_Noreturn void vsir_scan_fail(const struct vsir_scanner *s, const char *format, ...) PRINTF_LIKE(2, 3);

/* The next character that is no space, or "\n" at a comment or the end of the text. */
char vsir_scan_peek(struct vsir_scanner *s);
/* Moves to the next line that holds anything, and returns false if there is none. */
bool vsir_scan_start_line(struct vsir_scanner *s);
void vsir_scan_end_line(struct vsir_scanner *s);

/* These take the token only if it is there. */
bool vsir_scan_sign(struct vsir_scanner *s, char sign);
bool vsir_scan_word(struct vsir_scanner *s, const char *word);
/* Returns the index in a list that ends with NULL, or -1. */
int vsir_scan_one_of(struct vsir_scanner *s, const char *const *words);
/* Takes the prefix of a name such as "b7", and leaves the number. */
bool vsir_scan_prefix(struct vsir_scanner *s, char prefix);

void vsir_scan_expect(struct vsir_scanner *s, char sign);
/* Decimal, or hexadecimal after "0x". */
uint64_t vsir_scan_number(struct vsir_scanner *s, uint64_t highest);
/* In double quotes, where a backslash and two hexadecimal digits stand for a byte. */
const char *vsir_scan_string(struct vsir_scanner *s);

#endif
