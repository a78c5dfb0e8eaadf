#include "hlsl/compiler.h"

#include <stdlib.h>

#define WORK_BETWEEN_CHECKS 16384

static const char *find_line_end(const struct hlsl_compiler *c, const char *line)
{
    return memchr(line, '\n', c->text + c->location - line);
}

static void follow_line_marker(struct hlsl_compiler *c, const char *line, const char *end)
{
    const char *open = memchr(line, '"', end - line);

    c->last_line.line = (uint32_t)strtoul(line + strlen("#line "), NULL, 10);
    while (open && end > open && *end != '"')
        --end;
    if (open && end > open)
        c->last_line.name = arena_strndup(c->arena, open + 1, end - open - 1);
}

struct source_location hlsl_locate(struct hlsl_compiler *c)
{
    const char *line, *end;

    if (!c->text || c->location >= c->text_length + 1)
        return (struct source_location){0};
    if (!c->last_line.line || c->location < c->last_line_start)
    {
        c->last_line = (struct source_location){.line = 1};
        c->last_line_start = 0;
    }
    for (line = c->text + c->last_line_start; (end = find_line_end(c, line)); line = end + 1)
    {
        if (!strncmp(line, "#line ", strlen("#line ")))
            follow_line_marker(c, line, end);
        else
            ++c->last_line.line;
    }
    c->last_line_start = (hlsl_location)(line - c->text);
    c->last_line.column = c->location - c->last_line_start + 1;
    return c->last_line;
}

void hlsl_error(struct hlsl_compiler *c, enum hlsl_message number, const char *format, ...)
{
    const struct source_location location = hlsl_locate(c);
    va_list arguments;

    va_start(arguments, format);
    if (c->modern)
        context_vreport(c->context, VKD3D_SHADER_LOG_WARNING, &location, HLSL_WARNING_LEVEL_9, format, arguments);
    else
        context_vreport(c->context, VKD3D_SHADER_LOG_ERROR, &location, number, format, arguments);
    va_end(arguments);
    /* The shader is still good for later feature levels. */
    if (c->modern)
        context_unwind(c->context, VKD3D_ERROR_INVALID_SHADER);

    /* fxc, too, gives recursion the result of something that it lacks. */
    if (!c->error_count++)
    {
        c->result = number == HLSL_ERROR_NOT_IMPLEMENTED || number == HLSL_ERROR_RECURSION ? VKD3D_ERROR_NOT_IMPLEMENTED
                                                                                           : VKD3D_ERROR_INVALID_SHADER;
    }
    if (c->error_count == HLSL_MAX_MESSAGES)
        context_fail(c->context, c->result, HLSL_ERROR_LIMIT, "Stopping after %u errors.", HLSL_MAX_MESSAGES);
}

void hlsl_warning(struct hlsl_compiler *c, enum hlsl_message number, const char *format, ...)
{
    struct source_location location;
    va_list arguments;

    if (c->context->log_level < VKD3D_SHADER_LOG_WARNING || c->is_quiet || c->warning_count++ >= HLSL_MAX_MESSAGES)
        return;
    location = hlsl_locate(c);
    va_start(arguments, format);
    context_vreport(c->context, VKD3D_SHADER_LOG_WARNING, &location, number, format, arguments);
    va_end(arguments);
}

void hlsl_stop_on_error(struct hlsl_compiler *c)
{
    if (c->error_count)
        context_unwind(c->context, c->result);
}

void hlsl_check_limits(struct hlsl_compiler *c)
{
    c->budget.limit = c->budget.spent + WORK_BETWEEN_CHECKS;
    if (c->budget.spent <= HLSL_MAX_WORK && arena_size(c->arena) <= c->memory_limit)
        return;
    hlsl_error(c, HLSL_ERROR_LIMIT,
            "The shader is too large once its calls, loops and arrays are expanded; the limits are %u units of work "
            "and %" PRIu64 " MiB.",
            HLSL_MAX_WORK, c->memory_limit >> 20);
    hlsl_stop_on_error(c);
}
