/* The stack of open files: opening and closing includes, and reading located tokens from the innermost. */
#include "hlsl/preprocessor/preprocessor.h"

#include <sys/stat.h>

#define READ_SIZE 16384

static bool starts_with(const struct vkd3d_shader_code *code, const char *prefix)
{
    return code->size >= strlen(prefix) && !memcmp(code->code, prefix, strlen(prefix));
}

/* Callers often count the terminating null byte in a source's size, so it reads as a space. */
static uint32_t copy_clean_text(struct preprocessor *pp, struct pp_file *file)
{
    const char *from = file->code.code;
    const size_t size = file->code.size;
    char *to = file->text = arena_alloc(pp->arena, size + 2, 1);
    uint32_t length = 0;

    for (size_t i = starts_with(&file->code, "\xef\xbb\xbf") ? 3 : 0; i < size; ++i)
    {
        const char c = from[i];

        if (UNLIKELY(c == '\\'))
        {
            const size_t newline = i + 1 + (i + 1 < size && from[i + 1] == '\r');

            if (newline < size && from[newline] == '\n')
            {
                *VECTOR_PUSH(pp->arena, &file->continuations) = length;
                i = newline;
                continue;
            }
        }
        to[length++] = (char)(c == '\r' || !c ? ' ' : c);
    }
    to[length] = to[length + 1] = 0;
    return length;
}

/* The file is on the stack before anything can unwind, so that it is sure to be closed. */
static void push_file(struct preprocessor *pp, struct pp_file *file)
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
    push_file(pp, file);
}

void pp_pop_file(struct preprocessor *pp)
{
    const struct pp_file *file = pp->file;

    pp->file = file->parent;
    --pp->include_depth;
    if (file->needs_closing)
        pp->callbacks->pfn_close_include(&file->code, pp->callbacks->include_context);
}

static void close_stream(struct preprocessor *pp)
{
    if (pp->stream)
        (void)fclose(pp->stream);
    pp->stream = NULL;
}

void pp_close_all(struct preprocessor *pp)
{
    close_stream(pp);
    while (pp->file)
        pp_pop_file(pp);
}

static bool read_file(struct preprocessor *pp, const char *path, struct pp_file *file)
{
    struct string_buffer contents = {.arena = pp->arena};
    char chunk[READ_SIZE];
    size_t size;
    struct stat status;
    bool failed;

    /* The shader chooses the path, and a pipe or a terminal could keep the caller waiting for ever. */
    if (stat(path, &status) || !S_ISREG(status.st_mode) || !(pp->stream = fopen(path, "rb")))
        return false;
    while (contents.length <= PP_MAX_SOURCE_BYTES && (size = fread(chunk, 1, sizeof(chunk), pp->stream)))
    {
        string_buffer_append(&contents, chunk, size);
        if (size < sizeof(chunk))
            break;
    }
    failed = ferror(pp->stream);
    close_stream(pp);
    file->path = path;
    file->code = (struct vkd3d_shader_code){contents.text, contents.length};
    return !failed;
}

static const char *join_path(struct preprocessor *pp, const char *directory, size_t length, const char *name)
{
    struct string_buffer path = {.arena = pp->arena};

    string_buffer_printf(&path, "%.*s%s", (int)length, directory, name);
    for (char *c = path.text + length; *c; ++c)
    {
        if (*c == '\\')
            *c = '/';
    }
    return path.text;
}

/* As fxc does, looks beside each file that is open, from the innermost outwards, then in the working directory. */
static bool open_from_disk(struct preprocessor *pp, const char *name, bool is_local, struct pp_file *file)
{
    const bool is_absolute = name[0] == '/' || name[0] == '\\' || (name[0] && name[1] == ':');

    for (const struct pp_file *parent = pp->file; parent && is_local && !is_absolute; parent = parent->parent)
    {
        size_t length = strlen(parent->path);

        while (length && parent->path[length - 1] != '/' && parent->path[length - 1] != '\\')
            --length;
        if (length && read_file(pp, join_path(pp, parent->path, length, name), file))
            return true;
    }
    return read_file(pp, join_path(pp, "", 0, name), file);
}

static bool open_through_callback(struct preprocessor *pp, const char *name, bool is_local, struct pp_file *file)
{
    const struct vkd3d_shader_preprocess_info *callbacks = pp->callbacks;
    const char *parent_data = pp->file->parent ? pp->file->code.code : NULL;

    if (callbacks->pfn_open_include(name, is_local, parent_data, callbacks->include_context, &file->code) < 0)
        return false;
    file->needs_closing = callbacks->pfn_close_include != NULL;
    file->path = name;
    return true;
}

/* One file may have many names, and a callback does not say which file it opened; so contents are compared. */
static bool is_marked_once(const struct preprocessor *pp, const struct vkd3d_shader_code *code)
{
    for (uint32_t i = 0; i < pp->once.count; ++i)
    {
        if (pp->once.items[i].size == code->size && !memcmp(pp->once.items[i].code, code->code, code->size))
            return true;
    }
    return false;
}

void pp_mark_once(struct preprocessor *pp)
{
    const struct vkd3d_shader_code *code = &pp->file->code;

    if (!is_marked_once(pp, code))
    {
        const struct vkd3d_shader_code copy = {arena_strndup(pp->arena, code->code, code->size), code->size};

        *VECTOR_PUSH(pp->arena, &pp->once) = copy;
    }
}

void pp_include(struct preprocessor *pp, const char *name, bool is_local, const struct source_location *location)
{
    struct pp_file *file = ARENA_NEW(pp->arena, struct pp_file, 1);
    const bool has_callback = pp->callbacks && pp->callbacks->pfn_open_include;

    if (pp->include_depth > PP_MAX_INCLUDE_DEPTH)
        pp_exceed(pp, location, "nested includes", PP_MAX_INCLUDE_DEPTH);
    if (++pp->include_count > PP_MAX_INCLUDES)
        pp_exceed(pp, location, "includes", PP_MAX_INCLUDES);
    if (!(has_callback ? open_through_callback : open_from_disk)(pp, name, is_local, file))
    {
        pp_error(pp, location, PP_ERROR_INCLUDE_FAILED, "Failed to open \"%s\".", name);
        return;
    }
    push_file(pp, file);
    if (is_marked_once(pp, &file->code))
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
