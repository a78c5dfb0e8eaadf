/* Finds and opens the files that #include names, and knows those that have said "#pragma once". */
#include "hlsl/preprocessor/preprocessor.h"

#include "vkd3d-common/file.h"
#include "vkd3d-common/path_case.h"

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool is_absolute(const char *name)
{
    return is_separator(name[0]) || (name[0] && name[1] == ':');
}

/* "name" in the folder of "neighbour", with slashes. */
static char *path_beside(struct preprocessor *pp, const char *neighbour, const char *name)
{
    struct string_buffer path = {.arena = pp->arena};
    size_t length = strlen(neighbour);

    while (length && !is_separator(neighbour[length - 1]))
        --length;
    string_buffer_printf(&path, "%.*s%s", (int)length, neighbour, name);
    for (char *c = path.text; *c; ++c)
    {
        if (*c == '\\')
            *c = '/';
    }
    return path.text;
}

/* Adds the path to "tried" if there is no such file. */
static bool read_file(struct preprocessor *pp, char *path, struct pp_file *file, struct string_buffer *tried)
{
    if (!find_file_in_any_case(path))
    {
        string_buffer_printf(tried, "%s\"%s\"", tried->length ? ", " : " Tried ", path);
        return false;
    }
    file->path = path;
    file->code.code = file_read(pp->arena, path, PP_MAX_SOURCE_BYTES + 1, &file->code.size);
    return file->code.code;
}

/* As fxc does, looks beside each file that is open, from the innermost outwards, then in the working directory. */
static bool open_from_disk(
        struct preprocessor *pp, const char *name, bool is_local, struct pp_file *file, struct string_buffer *tried)
{
    for (const struct pp_file *parent = pp->file; parent && is_local && !is_absolute(name); parent = parent->parent)
    {
        if (strpbrk(parent->path, "/\\") && read_file(pp, path_beside(pp, parent->path, name), file, tried))
            return true;
    }
    return read_file(pp, path_beside(pp, "", name), file, tried);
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

/* The end of a path, in lower case, that holds wherever the path starts: "../a/./b/../C.h" gives "/a/c.h". */
static struct string_buffer certain_end(struct preprocessor *pp, const char *path)
{
    struct string_buffer end = {.arena = pp->arena};

    string_buffer_puts(&end, "");
    for (size_t length; *path; path += length + !!path[length])
    {
        length = strcspn(path, "/\\");
        if (length == 2 && !strncmp(path, "..", 2))
        {
            while (end.length && end.text[--end.length] != '/')
                continue;
        }
        else if (length > 1 || (length && *path != '.'))
        {
            string_buffer_printf(&end, "/%.*s", (int)length, path);
        }
    }
    for (size_t i = 0; i < end.length; ++i)
        end.text[i] = ascii_lower(end.text[i]);
    return end;
}

static bool may_be_one_path(const struct string_buffer *a, const struct string_buffer *b)
{
    const size_t length = a->length < b->length ? a->length : b->length;

    return !length || !memcmp(a->text + a->length - length, b->text + b->length - length, length);
}

/* A callback does not say which file it opened. Two are taken for one if they have the same bytes, and names that can
 * lead to the same place. The caller's name for the main source may be anything. */
static bool is_marked_once(struct preprocessor *pp, const struct pp_file *file)
{
    for (uint32_t i = 0; i < pp->once.count; ++i)
    {
        const struct pp_once *once = &pp->once.items[i];
        struct string_buffer end;

        if (once->code.size != file->code.size || memcmp(once->code.code, file->code.code, file->code.size))
            continue;
        end = certain_end(pp, file->path);
        if (may_be_one_path(&once->path_end, &end))
            return true;
    }
    return false;
}

void pp_mark_once(struct preprocessor *pp)
{
    const struct pp_file *file = pp->file;

    if (is_marked_once(pp, file))
        return;
    *VECTOR_PUSH(pp->arena, &pp->once) =
            (struct pp_once){.code = {arena_strndup(pp->arena, file->code.code, file->code.size), file->code.size},
                    .path_end = certain_end(pp, file->parent ? file->path : "")};
}

static void report_failure(struct preprocessor *pp, const char *name, struct string_buffer *details,
        const struct source_location *location)
{
    string_buffer_puts(details, details->length ? "." : "");
    for (const struct pp_file *file = pp->file; file->parent; file = file->parent)
    {
        string_buffer_printf(details, "%s %s:%" PRIu32 "%s", file == pp->file ? " Included from" : ", from",
                file->included_at.name, file->included_at.line, file->parent->parent ? "" : ".");
    }
    pp_error(pp, location, PP_ERROR_INCLUDE_FAILED, "Failed to open \"%s\".%s", name,
            details->length ? details->text : "");
}

static void note_size(struct preprocessor *pp, size_t size)
{
    uint32_t *is_seen = hash_table_slot(pp->arena, &pp->file_sizes, 0, size);

    pp->distinct_bytes += *is_seen ? 0 : size;
    *is_seen = true;
}

void pp_include(struct preprocessor *pp, const char *name, bool is_local, const struct source_location *location)
{
    struct pp_file *file = ARENA_NEW(pp->arena, struct pp_file, 1);
    const bool has_callback = pp->callbacks && pp->callbacks->pfn_open_include;
    struct string_buffer tried = {.arena = pp->arena};

    if (pp->include_depth > PP_MAX_INCLUDE_DEPTH)
        pp_exceed(pp, location, "nested includes", PP_MAX_INCLUDE_DEPTH);
    if (++pp->include_count > PP_MAX_INCLUDES)
        pp_exceed(pp, location, "includes", PP_MAX_INCLUDES);
    pp_check_memory(pp, location);
    if (has_callback ? !open_through_callback(pp, name, is_local, file)
                     : !open_from_disk(pp, name, is_local, file, &tried))
    {
        report_failure(pp, name, &tried, location);
        return;
    }
    file->included_at = *location;
    pp_push_file(pp, file);
    note_size(pp, file->code.size);
    if (is_marked_once(pp, file))
        pp_pop_file(pp);
}
