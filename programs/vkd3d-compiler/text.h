/* Strings and arrays on the heap. Running out of memory ends the program with a message. */
#ifndef VKD3D_COMPILER_TEXT_H
#define VKD3D_COMPILER_TEXT_H

#include "vkd3d-common/common.h"

#define PROGRAM_NAME "vkd3d-compiler"

void *resize_array(void *items, size_t count, size_t item_size);
/* Makes room for item number "count" in an array that has only ever grown this way. */
void *grow_array(void *items, size_t count, size_t item_size);

char *format_text(const char *format, ...) PRINTF_LIKE(1, 2);
/* "*text" may be NULL. */
void append_text(char **text, const char *format, ...) PRINTF_LIKE(2, 3);
/* Appends "name: message\n", in which no character can add a line or steer a terminal. */
void append_error(char **text, const char *name, const char *format, ...) PRINTF_LIKE(3, 4);
void replace_control_characters(char *text);

/* Prints a message under the program's name and exits with a failure. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
