#include "base/context.h"
#include "vkd3d-common/log.h"

#include <stdio.h>
#include <stdlib.h>

#define MAX_MESSAGE_LENGTH 1024
#define SCRATCH_SHARE 3

static void arena_ran_out(struct arena *arena)
{
    _Static_assert(offsetof(struct shader_context, arena) == 0, "the arena leads back to its context");

    context_unwind((struct shader_context *)arena, VKD3D_ERROR_OUT_OF_MEMORY);
}

static void scratch_ran_out(struct arena *scratch)
{
    arena_ran_out((struct arena *)((char *)scratch - offsetof(struct shader_context, scratch)));
}

void context_init(struct shader_context *context, const char *source_name, enum vkd3d_shader_log_level log_level,
        size_t expected_memory)
{
    *context =
            (struct shader_context){.source_name = source_name ? source_name : "<anonymous>", .log_level = log_level};
    arena_init(&context->arena, expected_memory, arena_ran_out);
    arena_init(&context->scratch, expected_memory, scratch_ran_out);
}

void context_reserve_scratch(struct shader_context *context)
{
    if (context->scratch.end || context->scratch.chunks)
        return;
    arena_start_within(&context->scratch, &context->arena, context->scratch.next_chunk_size / SCRATCH_SHARE);
    context->empty_scratch = arena_mark(&context->scratch);
}

void context_finish(struct shader_context *context, char **messages)
{
    arena_free(&context->scratch);
    arena_free(&context->arena);
    if (messages)
        *messages = context->messages;
    else
        free(context->messages);
    context->messages = NULL;
    context->message_length = 0;
}

enum vkd3d_result context_run(
        struct shader_context *context, void (*work)(struct shader_context *context, void *data), void *data)
{
    jmp_buf *const outer = context->unwind;
    jmp_buf unwind;

    context->unwind = &unwind;
    if (!setjmp(unwind))
    {
        work(context, data);
        context->result = VKD3D_OK;
    }
    context->unwind = outer;
    return context->result;
}

bool context_try(struct shader_context *context, void (*work)(struct shader_context *context, void *data), void *data)
{
    const enum vkd3d_shader_log_level log_level = context->log_level;
    enum vkd3d_result result;

    context->log_level = VKD3D_SHADER_LOG_NONE;
    result = context_run(context, work, data);
    context->log_level = log_level;
    if (result == VKD3D_ERROR_OUT_OF_MEMORY)
        context_unwind(context, result);
    return result == VKD3D_OK;
}

void context_unwind(struct shader_context *context, enum vkd3d_result result)
{
    context->result = result;
    longjmp(*context->unwind, 1);
}

/* Names from a shader end up in messages; they must not add lines or steer a terminal. */
static void replace_control_characters(char *text)
{
    for (; *text; ++text)
    {
        if ((unsigned char)*text < ' ' || *text == 0x7f)
            *text = '?';
    }
}

void context_vreport(struct shader_context *context, enum vkd3d_shader_log_level level,
        const struct source_location *location, unsigned int number, const char *format, va_list arguments)
{
    const char *name = location && location->name ? location->name : context->source_name;
    const char letter = (char)(level == VKD3D_SHADER_LOG_ERROR ? 'E' : level == VKD3D_SHADER_LOG_WARNING ? 'W' : 'I');
    char text[MAX_MESSAGE_LENGTH], position[32] = "";
    char *messages, *line;
    size_t room;

    if (level > context->log_level && !log_enabled(LOG_WARN))
        return;
    if (vsnprintf(text, sizeof(text), format, arguments) < 0)
        text[0] = 0;
    if (location && location->line)
        (void)snprintf(position, sizeof(position), ":%" PRIu32 ":%" PRIu32, location->line, location->column);

    /* The log is the only way to see the messages of a caller that asks for none. */
    replace_control_characters(text);
    LOG(LOG_WARN, "%s%s: %c%04u: %s", name, position, letter, number, text);
    if (level > context->log_level)
        return;

    room = strlen(name) + strlen(position) + strlen(text) + 24;
    if (!(messages = realloc(context->messages, context->message_length + room)))
        context_unwind(context, VKD3D_ERROR_OUT_OF_MEMORY);
    context->messages = messages;
    line = messages + context->message_length;
    (void)snprintf(line, room, "%s%s: %c%04u: %s", name, position, letter, number, text);
    replace_control_characters(line);
    context->message_length += strlen(line) + 1;
    memcpy(messages + context->message_length - 1, "\n", 2);
}

void context_warn(struct shader_context *context, unsigned int number, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    context_vreport(context, VKD3D_SHADER_LOG_WARNING, NULL, number, format, arguments);
    va_end(arguments);
}

void context_fail(
        struct shader_context *context, enum vkd3d_result result, unsigned int number, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    context_vreport(context, VKD3D_SHADER_LOG_ERROR, NULL, number, format, arguments);
    va_end(arguments);
    context_unwind(context, result);
}

void *context_export(struct shader_context *context, const void *data, size_t size)
{
    void *copy = malloc(size ? size : 1);

    if (!copy)
        context_unwind(context, VKD3D_ERROR_OUT_OF_MEMORY);
    return size ? memcpy(copy, data, size) : copy;
}
