#include "text.h"

#include <stdio.h>
#include <stdlib.h>

void *resize_array(void *items, size_t count, size_t item_size)
{
    void *moved = count < SIZE_MAX / item_size ? realloc(items, count * item_size + !count) : NULL;

    if (!moved)
        die("Out of memory.");
    return moved;
}

void *grow_array(void *items, size_t count, size_t item_size)
{
    /* The capacity is implied: the next power of two. */
    return count & (count - 1) ? items : resize_array(items, count ? count * 2 : 1, item_size);
}

static PRINTF_LIKE(2, 0) void append_arguments(char **text, const char *format, va_list arguments)
{
    const size_t start = *text ? strlen(*text) : 0;
    va_list copy;
    int length;

    va_copy(copy, arguments);
    length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0)
        die("A message is too long.");
    *text = resize_array(*text, start + (size_t)length + 1, 1);
    (void)vsnprintf(*text + start, (size_t)length + 1, format, arguments);
}

char *format_text(const char *format, ...)
{
    va_list arguments;
    char *text = NULL;

    va_start(arguments, format);
    append_arguments(&text, format, arguments);
    va_end(arguments);
    return text;
}

void append_text(char **text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    append_arguments(text, format, arguments);
    va_end(arguments);
}

void replace_control_characters(char *text)
{
    for (; *text; ++text)
    {
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
    }
}

void append_error(char **text, const char *name, const char *format, ...)
{
    char *line = format_text("%s: ", name);
    va_list arguments;

    va_start(arguments, format);
    append_arguments(&line, format, arguments);
    va_end(arguments);
    replace_control_characters(line);
    append_text(text, "%s\n", line);
    free(line);
}

void die(const char *format, ...)
{
    va_list arguments;

    fputs(PROGRAM_NAME ": ", stderr);
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    /* Other threads may be running, so exit handlers must not. */
    _Exit(EXIT_FAILURE);
}
