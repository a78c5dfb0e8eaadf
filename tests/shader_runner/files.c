#include "shader_runner/files.h"
#include "vkd3d-common/string_buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

char *format_text(struct arena *arena, const char *format, ...)
{
    struct string_buffer buffer = {.arena = arena};
    va_list arguments;

    va_start(arguments, format);
    string_buffer_vprintf(&buffer, format, arguments);
    va_end(arguments);
    return buffer.text;
}

bool read_file(struct arena *arena, const char *path, struct vkd3d_shader_code *contents)
{
    struct string_buffer buffer = {.arena = arena};
    FILE *file = fopen(path, "rb");
    char chunk[4096];
    size_t size;

    if (!file)
        return false;
    do
    {
        size = fread(chunk, 1, sizeof(chunk), file);
        string_buffer_append(&buffer, chunk, size);
    } while (size == sizeof(chunk));

    const bool failed = ferror(file);
    *contents = (struct vkd3d_shader_code){buffer.text, buffer.length};
    return !fclose(file) && !failed;
}

bool write_file(struct arena *arena, const char *path, const void *data, size_t size)
{
    const char *temporary = format_text(arena, "%s.%ld", path, (long)getpid()), *slash = strrchr(path, '/');

    if (slash)
        mkdir(arena_strndup(arena, path, slash - path), 0777);

    FILE *file = fopen(temporary, "wb");
    if (!file)
        return false;

    const bool written = fwrite(data, 1, size, file) == size;
    return !fclose(file) && written && !rename(temporary, path);
}

/* Gives the wait status, or -1. */
static int run_program(char *const *arguments, const char *log_path)
{
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    const int error = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    errno = error;
    return error || waitpid(child, &status, 0) < 0 ? -1 : status;
}

enum compiler_status run_compiler(struct arena *arena, const char *const *arguments, size_t argument_count,
        struct vkd3d_shader_code source, struct vkd3d_shader_code *output, const char **messages)
{
    const char *parent = getenv("TMPDIR");
    char *folder = format_text(arena, "%s/shader-runner-XXXXXX", parent ? parent : "/tmp");
    const char **all = ARENA_NEW(arena, const char *, argument_count + 3);
    enum compiler_status result = COMPILER_DID_NOT_RUN;
    struct vkd3d_shader_code log;

    if (!mkdtemp(folder))
    {
        *messages = format_text(arena, "%s: %s", folder, strerror(errno));
        return result;
    }

    const char *input_path = format_text(arena, "%s/shader.hlsl", folder);
    const char *output_path = format_text(arena, "%s/output", folder), *log_path = format_text(arena, "%s/log", folder);
    memcpy(all, arguments, argument_count * sizeof(*all));
    all[argument_count] = output_path;
    all[argument_count + 1] = input_path;

    const int status =
            write_file(arena, input_path, source.code, source.size) ? run_program((char *const *)all, log_path) : -1;
    if (status < 0)
    {
        *messages = format_text(arena, "%s: %s", arguments[0], strerror(errno));
    }
    else if (WIFSIGNALED(status))
    {
        *messages = format_text(arena, "%s: %s", arguments[0], strsignal(WTERMSIG(status)));
    }
    else
    {
        *messages = read_file(arena, log_path, &log) ? log.code : "";
        result = !status && read_file(arena, output_path, output) ? COMPILER_SUCCEEDED : COMPILER_REFUSED;
    }
    unlink(input_path);
    unlink(output_path);
    unlink(log_path);
    rmdir(folder);
    return result;
}
