/* Text that grows in an arena. */
#ifndef VKD3D_STRING_BUFFER_H
#define VKD3D_STRING_BUFFER_H

#include "vkd3d-common/arena.h"

/* Start with {.arena = arena}. "text" is NULL until something is added, and null-terminated from then on. */
struct string_buffer
{
    struct arena *arena;
    char *text;
    uint32_t length, capacity;
};

void string_buffer_append(struct string_buffer *buffer, const char *text, size_t length);
void string_buffer_puts(struct string_buffer *buffer, const char *text);
/* Appends a finite number from snprintf() with a full stop, however the host program's locale spells the point. */
void string_buffer_put_decimal(struct string_buffer *buffer, const char *digits);
void string_buffer_printf(struct string_buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void string_buffer_vprintf(struct string_buffer *buffer, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
