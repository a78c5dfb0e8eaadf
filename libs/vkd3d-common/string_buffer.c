#include "vkd3d-common/string_buffer.h"

#include <stdio.h>

static void make_room(struct string_buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->length)
        buffer->text = arena_grow_array(
                buffer->arena, buffer->text, buffer->length, &buffer->capacity, buffer->length + extra + 1, 1);
}

void string_buffer_append(struct string_buffer *buffer, const char *text, size_t length)
{
    make_room(buffer, length);
    if (length)
        memcpy(buffer->text + buffer->length, text, length);
    buffer->length += (uint32_t)length;
    buffer->text[buffer->length] = 0;
}

void string_buffer_puts(struct string_buffer *buffer, const char *text)
{
    string_buffer_append(buffer, text, strlen(text));
}

void string_buffer_put_decimal(struct string_buffer *buffer, const char *digits)
{
    bool in_point = false;

    for (const char *c = digits; *c; ++c)
    {
        const bool is_point = !strchr("0123456789+-e", *c);

        if (!is_point || !in_point)
            string_buffer_append(buffer, is_point ? "." : c, 1);
        in_point = is_point;
    }
}

void string_buffer_vprintf(struct string_buffer *buffer, const char *format, va_list arguments)
{
    for (size_t wanted = 80;;)
    {
        va_list copy;
        size_t room;
        int length;

        make_room(buffer, wanted);
        room = buffer->capacity - buffer->length;
        va_copy(copy, arguments);
        length = vsnprintf(buffer->text + buffer->length, room, format, copy);
        va_end(copy);

        wanted = length < 0 ? 0 : (size_t)length;
        if (wanted < room)
        {
            buffer->length += (uint32_t)wanted;
            buffer->text[buffer->length] = 0;
            return;
        }
    }
}

void string_buffer_printf(struct string_buffer *buffer, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    string_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}
