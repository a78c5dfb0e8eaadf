#include "api/dxil-spirv/call.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_LINE_LENGTH 1280

static _Thread_local struct
{
    dxil_spv_log_cb callback;
    void *user;
} thread_log;

void dxil_spv_set_thread_log_callback(dxil_spv_log_cb log, void *user)
{
    thread_log.callback = log;
    thread_log.user = user;
}

void caller_log(dxil_spv_log_level level, const char *format, ...)
{
    char line[MAX_LINE_LENGTH] = "";
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(line, sizeof(line) - 1, format, arguments);
    va_end(arguments);
    line[strlen(line)] = '\n';
    if (thread_log.callback)
        thread_log.callback(thread_log.user, level, line);
    else if (level != DXIL_SPV_LOG_LEVEL_DEBUG)
        (void)fputs(line, stderr);
}

dxil_spv_result log_out_of_memory(void)
{
    caller_log(DXIL_SPV_LOG_LEVEL_ERROR, "Out of memory.");
    return DXIL_SPV_ERROR_OUT_OF_MEMORY;
}

/* An error ends the work, so it can only be the last line. */
static void log_messages(struct shader_context *context, bool ends_in_error)
{
    for (const char *line = context->messages, *next; line && *line; line = next)
    {
        const size_t length = strcspn(line, "\n");

        next = line + length + 1;
        caller_log(ends_in_error && !*next ? DXIL_SPV_LOG_LEVEL_ERROR : DXIL_SPV_LOG_LEVEL_WARN, "%.*s", (int)length,
                line);
    }
    free(context->messages);
    context->messages = NULL;
    context->message_length = 0;
}

dxil_spv_result call_logged(
        struct shader_context *context, void (*work)(struct shader_context *context, void *data), void *data)
{
    const enum vkd3d_result result = context_run(context, work, data);

    log_messages(context, result != VKD3D_OK && result != VKD3D_ERROR_OUT_OF_MEMORY);
    switch (result)
    {
        case VKD3D_OK:
            return DXIL_SPV_SUCCESS;
        case VKD3D_ERROR_OUT_OF_MEMORY:
            return log_out_of_memory();
        case VKD3D_ERROR_INVALID_ARGUMENT:
            return DXIL_SPV_ERROR_INVALID_ARGUMENT;
        case VKD3D_ERROR_INVALID_SHADER:
            return DXIL_SPV_ERROR_PARSER;
        case VKD3D_ERROR_NOT_IMPLEMENTED:
            return DXIL_SPV_ERROR_UNSUPPORTED_FEATURE;
        default:
            return DXIL_SPV_ERROR_GENERIC;
    }
}

void dxil_spv_get_version(unsigned *major, unsigned *minor, unsigned *patch)
{
    *major = DXIL_SPV_API_VERSION_MAJOR;
    *minor = DXIL_SPV_API_VERSION_MINOR;
    *patch = DXIL_SPV_API_VERSION_PATCH;
}

void dxil_spv_begin_thread_allocator_context(void)
{
}

void dxil_spv_reset_thread_allocator_context(void)
{
}

void dxil_spv_end_thread_allocator_context(void)
{
}
