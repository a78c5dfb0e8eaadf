/* The debug log. VKD3D_SHADER_DEBUG sets its level, and it goes to standard error or to the caller's callback. */
#ifndef VKD3D_LOG_H
#define VKD3D_LOG_H

#include "vkd3d-common/common.h"

/* Each level includes those before it. The default is LOG_FIXME. */
enum log_level
{
    LOG_NONE,
    LOG_MESSAGE,
    LOG_ERR,
    LOG_FIXME,
    LOG_WARN,
    LOG_TRACE,
};

typedef void (*log_callback)(const char *format, va_list arguments);

bool log_enabled(enum log_level level);
/* Writes one line, whatever the log's level; the newline is added. */
void log_line(enum log_level level, const char *function, const char *format, ...) PRINTF_LIKE(3, 4);
/* Writes each line of "text", which may be NULL, if that level is enabled. */
void log_text(enum log_level level, const char *function, const char *text);
/* NULL restores standard error. */
void log_set_callback(log_callback callback);

/* The arguments are evaluated only if the level is enabled. */
#define LOG(level, ...) (UNLIKELY(log_enabled(level)) ? log_line(level, __func__, __VA_ARGS__) : (void)0)

#endif
