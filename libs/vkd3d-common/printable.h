/* Makes the names that a shader holds fit to be written: into SPIR-V, JSON, a listing or a terminal. */
#ifndef VKD3D_PRINTABLE_H
#define VKD3D_PRINTABLE_H

#include "vkd3d-common/string_buffer.h"

/* In bytes. A longer name is cut. */
#define PRINTABLE_MAX_LENGTH 255

/* Copies whole characters of UTF-8, with "?" for each other byte and for control characters. "to" has room for
 * PRINTABLE_MAX_LENGTH bytes and the terminator. Returns the length. */
uint32_t printable_copy(char *to, const char *name);

/* Appends such a copy. */
void printable_put(struct string_buffer *buffer, const char *name);
/* Appends a text of any length likewise, with a backslash before quotes and backslashes, as JSON and GraphViz want. */
void printable_put_escaped(struct string_buffer *buffer, const char *text);

#endif
