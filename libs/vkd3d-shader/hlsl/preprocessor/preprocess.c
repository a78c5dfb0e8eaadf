/* The preprocessor's entry point, its messages, and the writing of tokens as text. */
#include "hlsl/preprocessor/preprocessor.h"
#include "base/request.h"

/* A longer gap gets a #line marker. */
#define MAX_BLANK_LINES 8

void pp_error(struct preprocessor *pp, const struct source_location *location, enum pp_message number,
        const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    context_vreport(pp->context, VKD3D_SHADER_LOG_ERROR, location, number, format, arguments);
    va_end(arguments);
    if (++pp->error_count == PP_MAX_MESSAGES)
        fail_invalid(pp->context, PP_ERROR_LIMIT, "Stopping after %u errors.", PP_MAX_MESSAGES);
}

void pp_warning(struct preprocessor *pp, const struct source_location *location, enum pp_message number,
        const char *format, ...)
{
    va_list arguments;

    if (++pp->warning_count == PP_MAX_MESSAGES + 1)
        context_warn(pp->context, PP_WARNING_TOO_MANY, "Only the first %u warnings are shown.", PP_MAX_MESSAGES);
    if (pp->warning_count > PP_MAX_MESSAGES)
        return;
    va_start(arguments, format);
    context_vreport(pp->context, VKD3D_SHADER_LOG_WARNING, location, number, format, arguments);
    va_end(arguments);
}

void pp_exceed(struct preprocessor *pp, const struct source_location *location, const char *what, uint32_t limit)
{
    pp_error(pp, location, PP_ERROR_LIMIT, "There are more than %" PRIu32 " %s.", limit, what);
    context_unwind(pp->context, VKD3D_ERROR_INVALID_SHADER);
}

void pp_check_memory(struct preprocessor *pp, const struct source_location *location)
{
    const uint64_t limit = hlsl_memory_limit(pp->distinct_bytes);

    if (arena_size(pp->arena) > limit)
        pp_exceed(pp, location, "MiB of memory in use", (uint32_t)(limit >> 20));
}

static void write_text(struct preprocessor *pp, const char *text, uint32_t length)
{
    string_buffer_append(&pp->output, text, length);
    pp->position.column += length;
}

static void end_line(struct preprocessor *pp)
{
    string_buffer_append(&pp->output, "\n", 1);
    ++pp->position.line;
    pp->position.column = 1;
}

static void write_line_marker(struct preprocessor *pp, const struct source_location *location)
{
    if (pp->position.column > 1)
        end_line(pp);
    /* A long name could otherwise be repeated once for every few bytes of source. */
    if ((pp->expanded_bytes += strlen(location->name)) > PP_MAX_EXPANDED_BYTES)
        pp_exceed(pp, location, "bytes of expansion", PP_MAX_EXPANDED_BYTES);
    string_buffer_printf(&pp->output, "#line %" PRIu32 " \"", location->line);
    for (const char *c = location->name; *c; ++c)
        string_buffer_append(&pp->output, (unsigned char)*c < ' ' ? "?" : c, 1);
    string_buffer_puts(&pp->output, "\"\n");
    pp->position = (struct source_location){location->name, location->line, 1};
}

static void move_to_line(struct preprocessor *pp, const struct source_location *location)
{
    if (location->name != pp->position.name || location->line - pp->position.line > MAX_BLANK_LINES)
        write_line_marker(pp, location);
    while (pp->position.line < location->line)
        end_line(pp);
}

/* This is most of the output, so it writes to the buffer directly. */
static void write_spaced(struct preprocessor *pp, uint32_t space_count, const char *text, uint32_t length)
{
    struct string_buffer *output = &pp->output;
    const size_t wanted = (size_t)output->length + space_count + length + 1;
    char *to;

    if (UNLIKELY(wanted > output->capacity))
        output->text = arena_grow_array(pp->arena, output->text, output->length, &output->capacity, wanted, 1);
    to = output->text + output->length;
    if (space_count > 1)
        memset(to, ' ', space_count);
    else
        *to = ' ';
    to += space_count;
    if (length > 1)
        memcpy(to, text, length);
    else
        *to = *text;
    to[length] = 0;
    output->length += space_count + length;
    pp->position.column += space_count + length;
}

static void write_token(struct preprocessor *pp, const struct pp_token *token)
{
    uint32_t space_count;

    if (token->location.line != pp->position.line || token->location.name != pp->position.name)
        move_to_line(pp, &token->location);
    /* Tokens that were not side by side must not run together, and a stray "#" must not start a directive. */
    space_count =
            pp->position.column > 1 ? token->follows_space || token->text != pp->previous_end : token->text[0] == '#';
    if (token->location.column > pp->position.column)
        space_count = token->location.column - pp->position.column;
    write_spaced(pp, space_count, token->text, token->length);
    pp->previous_end = token->text + token->length;
}

void pp_write_pragma(struct preprocessor *pp, const struct pp_token *tokens, uint32_t count)
{
    if (pp->position.column > 1)
        end_line(pp);
    move_to_line(pp, &tokens[0].location);
    write_text(pp, "#", 1);
    for (uint32_t i = 0; i < count; ++i)
    {
        if (i && tokens[i].follows_space)
            write_text(pp, " ", 1);
        write_text(pp, tokens[i].text, tokens[i].length);
    }
    end_line(pp);
}

static void preprocess(struct shader_context *context, void *data)
{
    struct preprocessor *pp = data;
    struct pp_token token;

    pp_define_initial_macros(pp);
    pp_push_source(pp, context->source_name, pp->source.code, pp->source.size);
    for (pp_read_expanded_token(pp, &token); token.kind != PP_END; pp_read_expanded_token(pp, &token))
    {
        if (token.kind != PP_NEWLINE)
            write_token(pp, &token);
    }
    if (pp->position.column > 1)
        end_line(pp);
    string_buffer_append(&pp->output, "", 1);
}

static void expand_string_macro(struct shader_context *context, void *data)
{
    struct preprocessor *pp = data;
    struct pp_token token;

    preprocess(context, pp);
    pp->output.length = 0;
    pp_push_source(pp, context->source_name, pp->string_macro, strlen(pp->string_macro));
    for (pp_read_expanded_token(pp, &token); token.kind == PP_STRING; pp_read_expanded_token(pp, &token))
        string_buffer_append(&pp->output, token.text + 1, token.length - 2);
    string_buffer_append(&pp->output, "", 1);
    if (token.kind != PP_NEWLINE)
        pp->output.text = NULL;
}

static struct preprocessed_text run(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, const char *string_macro)
{
    struct preprocessor pp = {
            .context = context,
            .arena = &context->arena,
            .source = info->source,
            .distinct_bytes = info->source.size,
            .callbacks = find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_PREPROCESS_INFO),
            .string_macro = string_macro,
            .output = {.arena = &context->arena},
            .position = {context->source_name, 1, 1},
    };
    const enum vkd3d_result result = context_run(context, string_macro ? expand_string_macro : preprocess, &pp);

    pp_close_all(&pp);
    if (result < 0 || pp.error_count)
        context_unwind(context, result < 0 ? result : VKD3D_ERROR_INVALID_SHADER);
    return (struct preprocessed_text){pp.output.text, pp.output.length - 1, pp.distinct_bytes};
}

struct preprocessed_text hlsl_preprocess(struct shader_context *context, const struct vkd3d_shader_compile_info *info)
{
    return run(context, info, NULL);
}

const char *hlsl_preprocess_string_macro(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info, const char *name)
{
    return run(context, info, name).text;
}
