/* The stack of open files: their text, and located tokens from the innermost. */
#include "hlsl/preprocessor/preprocessor.h"

#define CTRL_Z 0x1a

static bool starts_with(const struct vkd3d_shader_code *code, const char *prefix)
{
    return code->size >= strlen(prefix) && !memcmp(code->code, prefix, strlen(prefix));
}

static void replace_all(char *text, size_t length, char from, char to)
{
    for (char *const end = text + length; (text = memchr(text, from, (size_t)(end - text)));)
        *text++ = to;
}

/* Returns the length of the line end at the start of the text, or 0. */
static size_t line_end_length(const char *text, const char *end, char line_end)
{
    const size_t length = 1 + (text < end && *text == '\r' && line_end == '\n');

    return length <= (size_t)(end - text) && text[length - 1] == line_end ? length : 0;
}

/* Callers often count the terminating null byte in a source's size, so it reads as a space. Ctrl-Z ends a text file
 * on Windows. A carriage return ends a line only in a file that has no other line ends. */
static uint32_t copy_clean_text(struct preprocessor *pp, struct pp_file *file)
{
    const char *start = file->code.size ? file->code.code : "", *stop = memchr(start, CTRL_Z, file->code.size);
    const char *from = starts_with(&file->code, "\xef\xbb\xbf") ? (const char *)file->code.code + 3 : start;
    const char *const end = stop ? stop : start + file->code.size;
    const char line_end = memchr(from, '\n', (size_t)(end - from)) ? '\n' : '\r';
    char *to = file->text = arena_alloc(pp->arena, (size_t)(end - from) + 2, 1);
    uint32_t length = 0;

    while (from < end)
    {
        const char *backslash = memchr(from, '\\', (size_t)(end - from)), *next = backslash ? backslash + 1 : end;
        const size_t skipped = line_end_length(next, end, line_end);

        memcpy(to + length, from, (size_t)(next - from));
        length += (uint32_t)(next - from);
        if (skipped)
            *VECTOR_PUSH(pp->arena, &file->continuations) = --length;
        from = next + skipped;
    }
    replace_all(to, length, '\r', line_end == '\r' ? '\n' : ' ');
    replace_all(to, length, 0, ' ');
    to[length] = to[length + 1] = 0;
    return length;
}

/* The file is on the stack before anything can unwind, so that it is sure to be closed. */
void pp_push_file(struct preprocessor *pp, struct pp_file *file)
{
    const struct source_location location = {.name = file->path};
    uint32_t length;

    file->parent = pp->file;
    pp->file = file;
    ++pp->include_depth;
    file->name = file->path;
    file->line = 1;
    file->at_line_start = true;
    file->outer_conditionals = pp->conditionals.count;

    if (file->code.size > PP_MAX_SOURCE_BYTES - pp->source_bytes)
        pp_exceed(pp, &location, "bytes of source", PP_MAX_SOURCE_BYTES);
    pp->source_bytes += file->code.size;
    if (starts_with(&file->code, "\xff\xfe") || starts_with(&file->code, "\xfe\xff"))
    {
        pp_error(pp, &location, PP_ERROR_ENCODING, "The file is in UTF-16; save it as UTF-8.");
        context_unwind(pp->context, VKD3D_ERROR_INVALID_SHADER);
    }
    length = copy_clean_text(pp, file);
    file->scanner = pp_scanner_create(pp->context, file->text, length);
}

void pp_push_source(struct preprocessor *pp, const char *name, const void *text, size_t size)
{
    struct pp_file *file = ARENA_NEW(pp->arena, struct pp_file, 1);

    file->path = name;
    file->code = (struct vkd3d_shader_code){text, size};
    pp_push_file(pp, file);
}

void pp_pop_file(struct preprocessor *pp)
{
    const struct pp_file *file = pp->file;

    pp->file = file->parent;
    --pp->include_depth;
    if (file->needs_closing)
        pp->callbacks->pfn_close_include(&file->code, pp->callbacks->include_context);
}

void pp_close_all(struct preprocessor *pp)
{
    while (pp->file)
        pp_pop_file(pp);
}

static void start_line(struct pp_file *file, uint32_t offset)
{
    ++file->line;
    file->line_offset = max_u32(file->line_offset, offset);
}

static void locate(struct pp_file *file, struct pp_token *token)
{
    const uint32_t offset = (uint32_t)(token->text - file->text);

    while (file->next_continuation < file->continuations.count
            && file->continuations.items[file->next_continuation] <= offset)
        start_line(file, file->continuations.items[file->next_continuation++]);
    token->location = (struct source_location){file->name, file->line, offset - file->line_offset + 1};
}

static void pass_newlines(struct pp_file *file, const struct pp_token *token)
{
    for (uint32_t i = 0; i < token->length; ++i)
    {
        if (token->text[i] == '\n')
            start_line(file, (uint32_t)(token->text - file->text) + i + 1);
    }
}

void pp_read_token(struct preprocessor *pp, struct pp_token *token)
{
    struct pp_file *file = pp->file;

    *token = (struct pp_token){.kind = PP_END, .text = "", .location = {file->name, file->line, 1}};
    if (file->at_end)
        return;
    for (pp_scan(file->scanner, token); token->kind >= PP_SPACE; pp_scan(file->scanner, token))
    {
        if (token->kind == PP_BLOCK_COMMENT)
            pass_newlines(file, token);
        token->follows_space = true;
    }
    if (token->kind == PP_END)
    {
        file->at_end = true;
        token->kind = PP_NEWLINE;
        token->text = "";
        return;
    }
    locate(file, token);
    if (token->kind == PP_NEWLINE)
        pass_newlines(file, token);
}
