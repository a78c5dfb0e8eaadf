#include "vkd3d-common/log.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_LINE_LENGTH 2048
#define LEVEL_NOT_READ (-1)

static const char *const level_names[] = {"none", "message", "err", "fixme", "warn", "trace"};

/* Threads that race to read the environment all store the same value. */
static atomic_int enabled_level = LEVEL_NOT_READ;
static _Atomic(log_callback) current_callback;

static int level_from_environment(void)
{
    const char *name = getenv("VKD3D_SHADER_DEBUG");

    for (int level = LOG_NONE; name && level <= LOG_TRACE; ++level)
    {
        if (!strcmp(name, level_names[level]))
            return level;
    }
    return LOG_FIXME;
}

bool log_enabled(enum log_level level)
{
    int enabled = atomic_load_explicit(&enabled_level, memory_order_relaxed);

    if (UNLIKELY(enabled == LEVEL_NOT_READ))
    {
        enabled = level_from_environment();
        atomic_store_explicit(&enabled_level, enabled, memory_order_relaxed);
    }
    return (int)level <= enabled;
}

void log_set_callback(log_callback callback)
{
    atomic_store(&current_callback, callback);
}

static PRINTF_LIKE(1, 2) void output(const char *format, ...)
{
    const log_callback callback = atomic_load(&current_callback);
    va_list arguments;

    va_start(arguments, format);
    if (callback)
        callback(format, arguments);
    else
        (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
}

/* The line is formatted here: one write keeps threads apart, and a callback's printf() may know only plain %s. */
void log_line(enum log_level level, const char *function, const char *format, ...)
{
    char text[MAX_LINE_LENGTH];
    va_list arguments;

    va_start(arguments, format);
    if (vsnprintf(text, sizeof(text), format, arguments) < 0)
        text[0] = 0;
    va_end(arguments);
    output("vkd3d:%s:%s %s\n", level_names[level], function, text);
}

void log_text(enum log_level level, const char *function, const char *text)
{
    if (!text || !log_enabled(level))
        return;
    while (*text)
    {
        const size_t length = strcspn(text, "\n");

        log_line(level, function, "%.*s", (int)length, text);
        text += length + (text[length] != 0);
    }
}
