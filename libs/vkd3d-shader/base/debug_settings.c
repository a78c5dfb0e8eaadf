#include "base/debug_settings.h"
#include "vkd3d-common/log.h"

#include <stdatomic.h>
#include <stdlib.h>

#define SETTINGS_WERE_READ 0x80000000u

static bool list_has(const char *list, const char *word)
{
    while (list && *list)
    {
        const size_t length = strcspn(list, ",;");

        if (length == strlen(word) && !memcmp(list, word, length))
            return true;
        list += length + (list[length] != 0);
    }
    return false;
}

static const char *path_in(const char *variable)
{
    const char *path = getenv(variable);

    return path && *path ? path : NULL;
}

const char *debug_dump_directory(void)
{
    return path_in("VKD3D_SHADER_DUMP_PATH");
}

const char *debug_pdb_path(void)
{
    return debug_setting(DEBUG_PDB) ? path_in("VKD3D_SHADER_PDB_PATH") : NULL;
}

bool debug_setting(enum debug_setting setting)
{
    /* Threads that race to read the environment all store the same value. */
    static atomic_uint cached;
    unsigned int settings = atomic_load_explicit(&cached, memory_order_relaxed);

    if (UNLIKELY(!settings))
    {
        settings = SETTINGS_WERE_READ;
        if (list_has(getenv("VKD3D_SHADER_CONFIG"), "force_validation"))
        {
            settings |= DEBUG_FORCE_VALIDATION;
            LOG(LOG_WARN, "Every program is validated after every pass.");
        }
        if (list_has(getenv("VKD3D_SHADER_CONFIG"), "strip_debug"))
            settings |= DEBUG_STRIP;
        if (debug_dump_directory())
            settings |= DEBUG_DUMP;
        if (path_in("VKD3D_SHADER_PDB_PATH"))
            settings |= DEBUG_PDB;
        atomic_store_explicit(&cached, settings, memory_order_relaxed);
    }
    return settings & setting;
}
