/* Finds a file as Windows would, whatever the case of the letters in its path. The library and the tool both use it. */
#ifndef VKD3D_PATH_CASE_H
#define VKD3D_PATH_CASE_H

#include "vkd3d-common/common.h"

#include <dirent.h>
#include <sys/stat.h>

/* tolower() would follow the application's locale. */
static inline char ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool equal_but_for_case(const char *a, const char *b)
{
    for (; *a && ascii_lower(*a) == ascii_lower(*b); ++a)
        ++b;
    return *a == *b;
}

/* "name" is the end of "path". Of several spellings, the first in byte order is taken, so that runs agree. */
static inline void match_name_case(char *path, char *name)
{
    const char initial = *name;
    bool is_found = false;
    DIR *folder;

    *name = 0;
    folder = opendir(name == path ? "." : path);
    *name = initial;
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
    {
        if (!equal_but_for_case(entry->d_name, name) || (is_found && strcmp(entry->d_name, name) > 0))
            continue;
        memcpy(name, entry->d_name, strlen(name));
        is_found = true;
    }
    closedir(folder);
}

/* Respells each part of the path that does not exist as it is written. Returns whether the result is a regular file:
 * a shader chooses the path, and a pipe or a terminal could keep the caller waiting for ever. */
static inline bool find_file_in_any_case(char *path)
{
    struct stat status;

    if (!stat(path, &status))
        return S_ISREG(status.st_mode);
    for (char *name = path + strspn(path, "/"); *name; name += strspn(name, "/"))
    {
        char *end = name + strcspn(name, "/");
        const char separator = *end;
        bool exists;

        *end = 0;
        if (stat(path, &status))
            match_name_case(path, name);
        exists = !stat(path, &status);
        *end = separator;
        if (!exists)
            return false;
        name = end;
    }
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

#endif
