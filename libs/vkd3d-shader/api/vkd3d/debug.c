#include "api/vkd3d/debug.h"
#include "base/request.h"
#include "base/context.h"
#include "dxbc/checksum.h"
#include "vkd3d-common/log.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_PATH_LENGTH 4096

/* The profile has not been checked yet, and must not lead out of the directory. */
static const char *profile_for_file_name(const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);

    if (info->source_type != VKD3D_SHADER_SOURCE_HLSL || !hlsl || !hlsl->profile)
        return "";
    return hlsl->profile[strspn(hlsl->profile, "abcdefghijklmnopqrstuvwxyz0123456789_.")] ? "" : hlsl->profile;
}

static bool rename_over(const char *from, const char *to)
{
#ifdef _WIN32
    (void)remove(to);
#endif
    return !rename(from, to);
}

/* The file gets its name only when it is whole. Other threads and programs may be dumping the same shader. */
static bool write_file(const char *path, struct vkd3d_shader_code contents)
{
    static atomic_uint serial;
    char temporary[MAX_PATH_LENGTH + 48];
    bool written;
    FILE *file;

    (void)snprintf(temporary, sizeof(temporary), "%s.%ld-%u.tmp", path, (long)getpid(), atomic_fetch_add(&serial, 1));
    if (!(file = fopen(temporary, "wb")))
        return false;
    written = !contents.size || fwrite(contents.code, 1, contents.size, file) == contents.size;
    if (!fclose(file) && written && rename_over(temporary, path))
        return true;
    (void)remove(temporary);
    return false;
}

void debug_dump(const struct vkd3d_shader_compile_info *info, const char *role, const char *extension,
        struct vkd3d_shader_code contents)
{
    const char *directory, *profile;
    char path[MAX_PATH_LENGTH];
    uint32_t digest[4];
    int length;

    if (LIKELY(!debug_setting(DEBUG_DUMP)) || !(directory = debug_dump_directory()))
        return;

    profile = profile_for_file_name(info);
    md5(info->source.code, info->source.size, digest);
    length = snprintf(path, sizeof(path), "%s/vkd3d-shader-%08x%08x%08x%08x%s%s-%s.%s", directory,
            __builtin_bswap32(digest[0]), __builtin_bswap32(digest[1]), __builtin_bswap32(digest[2]),
            __builtin_bswap32(digest[3]), *profile ? "-" : "", profile, role, extension);
    if (length < 0 || length >= MAX_PATH_LENGTH || !write_file(path, contents))
        LOG(LOG_ERR, "Cannot write a shader to \"%s\", which VKD3D_SHADER_DUMP_PATH names.", directory);
    else
        LOG(LOG_WARN, "Wrote %s.", path);
}
