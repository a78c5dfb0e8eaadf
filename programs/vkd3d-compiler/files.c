#define _XOPEN_SOURCE 700
#include "files.h"
#include "interrupts.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#include <io.h>
#include <windows.h>

void prepare_streams(void)
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
}

bool is_terminal(FILE *stream)
{
    DWORD mode;

    /* isatty() is also true for NUL. */
    return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

bool is_absolute(const char *path)
{
    return is_separator(path[0]) || (path[0] && path[1] == ':');
}

bool is_link(const char *path)
{
    const DWORD attributes = GetFileAttributesA(path);

    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

char *resolve_path(const char *path)
{
    return _fullpath(NULL, path, 0);
}

bool is_same_file(const char *a, const char *b)
{
    char *full_a = resolve_path(a), *full_b = resolve_path(b);
    const bool same = full_a && full_b && !_stricmp(full_a, full_b);

    free(full_a);
    free(full_b);
    return same;
}

static bool is_device_name(const char *path)
{
    char *full = resolve_path(path);
    const bool device = full && !strncmp(full, "\\\\.\\", 4);

    free(full);
    return device;
}

static int make_folder(const char *path)
{
    return mkdir(path);
}

static int rename_over(const char *from, const char *to)
{
    return MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING) ? 0 : EACCES;
}
#else
#define O_BINARY 0

void prepare_streams(void)
{
    (void)signal(SIGXFSZ, SIG_IGN);
}

bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

bool is_separator(char c)
{
    return c == '/';
}

bool is_absolute(const char *path)
{
    return path[0] == '/';
}

bool is_link(const char *path)
{
    struct stat status;

    return !lstat(path, &status) && S_ISLNK(status.st_mode);
}

char *resolve_path(const char *path)
{
    return realpath(path, NULL);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat status_a, status_b;

    return !stat(a, &status_a) && !stat(b, &status_b) && status_a.st_dev == status_b.st_dev
            && status_a.st_ino == status_b.st_ino;
}

/* These name a descriptor that the shell opened, perhaps to append, even when a regular file is behind it. */
static bool is_device_name(const char *path)
{
    return !strcmp(path, "/dev/stdout") || !strcmp(path, "/dev/stderr") || !strncmp(path, "/dev/fd/", 8);
}

static int make_folder(const char *path)
{
    return mkdir(path, 0777);
}

static int rename_over(const char *from, const char *to)
{
    return rename(from, to) ? errno : 0;
}
#endif

static int last_error(void)
{
    return errno ? errno : EIO;
}

bool is_folder(const char *path)
{
    struct stat status;

    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

bool is_regular_file(const char *path)
{
    struct stat status;

    return !stat(path, &status) && S_ISREG(status.st_mode);
}

const char *base_name(const char *path)
{
    const char *name = path + strlen(path);

    while (name > path && !is_separator(name[-1]))
        --name;
    return name;
}

const char *extension_of(const char *path)
{
    const char *name = base_name(path), *dot = strrchr(name, '.');

    return dot && dot != name ? dot : name + strlen(name);
}

char *join_path(const char *folder, const char *name)
{
    return format_text("%s%s%s", folder, *base_name(folder) ? "/" : "", name);
}

int read_stream(FILE *stream, struct vkd3d_shader_code *contents)
{
    /* No container can be larger, and endless input such as /dev/zero must stop somewhere. */
    const size_t limit = (size_t)1 << 30;
    size_t size = 0;
    char *data = NULL;

    for (size_t capacity = 0x10000; !feof(stream); capacity *= 2)
    {
        data = resize_array(data, capacity, 1);
        size += fread(data + size, 1, capacity - size, stream);
        if (ferror(stream) || size >= limit)
        {
            const int error = size >= limit ? EFBIG : last_error();

            free(data);
            return error;
        }
    }
    *contents = (struct vkd3d_shader_code){resize_array(data, size, 1), size};
    return 0;
}

int read_file(const char *path, struct vkd3d_shader_code *contents)
{
    FILE *stream = fopen(path, "rb");
    int error;

    if (!stream)
        return last_error();
    error = read_stream(stream, contents);
    (void)fclose(stream);
    return error;
}

int write_stream(FILE *stream, const void *data, size_t size)
{
    return (size && fwrite(data, 1, size, stream) != size) || fflush(stream) ? last_error() : 0;
}

static int write_and_close(FILE *stream, const void *data, size_t size)
{
    int error;

    if (!stream)
        return last_error();
    error = write_stream(stream, data, size);
    return fclose(stream) && !error ? last_error() : error;
}

/* "existing" is NULL for a new file. */
static int replace_regular_file(const char *path, const struct stat *existing, const void *data, size_t size)
{
    static atomic_uint serial;
    char *temporary = NULL;
    int descriptor, error;

    hold_interrupts();
    do
    {
        free(temporary);
        temporary = format_text("%.*s.vkd3d-%ld-%u.tmp", (int)(base_name(path) - path), path, (long)getpid(),
                atomic_fetch_add(&serial, 1));
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, existing ? 0600 : 0666);
    } while (descriptor < 0 && errno == EEXIST);

    if (descriptor < 0)
    {
        error = last_error();
    }
    else
    {
        if (existing)
            (void)chmod(temporary, existing->st_mode & 0777);
        if ((error = write_and_close(fdopen(descriptor, "wb"), data, size)) || (error = rename_over(temporary, path)))
            (void)remove(temporary);
    }
    release_interrupts();
    free(temporary);
    return error;
}

int replace_file(const char *path, const void *data, size_t size)
{
    struct stat status;
    char *target;
    int error;

    if (is_device_name(path))
        return write_and_close(fopen(path, "ab"), data, size);
    if (stat(path, &status))
        return is_link(path) ? last_error() : replace_regular_file(path, NULL, data, size);
    if (!S_ISREG(status.st_mode))
        return write_and_close(fopen(path, "wb"), data, size);

    /* A rename would get past write protection, and would replace a link instead of what it points to. */
    if (access(path, W_OK) || !(target = resolve_path(path)))
        return last_error();
    error = replace_regular_file(target, &status, data, size);
    free(target);
    return error;
}

int make_parent_folders(const char *path)
{
    size_t length = (size_t)(base_name(path) - path);
    char *parent;
    int error = 0;

    while (length && is_separator(path[length - 1]))
        --length;
    if (!length)
        return 0;
    parent = format_text("%.*s", (int)length, path);
    /* Another thread may be making the same folder. */
    if (!is_folder(parent) && !(error = make_parent_folders(parent)) && make_folder(parent) && errno != EEXIST)
        error = last_error();
    free(parent);
    return error;
}
