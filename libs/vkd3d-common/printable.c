#include "vkd3d-common/printable.h"

/* The bytes of the character beyond ASCII that starts here, or 0 if it is malformed or a control character. */
static uint32_t wide_character_size(const unsigned char *bytes)
{
    static const uint32_t lowest_by_size[] = {[2] = 0xa0, 0x800, 0x10000};
    const uint32_t size = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    uint32_t code = bytes[0] & (0x7fu >> size);

    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return 0;
    for (uint32_t i = 1; i < size; ++i)
    {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fu);
    }

    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;

    return code < lowest_by_size[size] || code > 0x10ffff || is_surrogate ? 0 : size;
}

uint32_t printable_copy(char *to, const char *name)
{
    const unsigned char *bytes = (const unsigned char *)name;
    size_t length = 0;

    while (length < PRINTABLE_MAX_LENGTH)
    {
        if (LIKELY(bytes[length] >= ' ' && bytes[length] <= '~'))
        {
            to[length] = name[length];
            ++length;
            continue;
        }

        const uint32_t size = bytes[length] ? wide_character_size(bytes + length) : 0;

        if (!bytes[length] || length + size > PRINTABLE_MAX_LENGTH)
            break;
        to[length] = '?';
        memcpy(to + length, name + length, size);
        length += max_u32(size, 1);
    }
    to[length] = 0;
    return (uint32_t)length;
}

void printable_put(struct string_buffer *buffer, const char *name)
{
    char text[PRINTABLE_MAX_LENGTH + 1];

    string_buffer_append(buffer, text, printable_copy(text, name));
}

void printable_put_escaped(struct string_buffer *buffer, const char *text)
{
    char part[PRINTABLE_MAX_LENGTH + 1];

    while (*text)
    {
        text += printable_copy(part, text);
        for (const char *c = part; *c; ++c)
        {
            if (*c == '"' || *c == '\\')
                string_buffer_puts(buffer, "\\");
            string_buffer_append(buffer, c, 1);
        }
    }
}
