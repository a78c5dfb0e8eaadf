/* VKD3D_SHADER_CONFIG, VKD3D_SHADER_DUMP_PATH and VKD3D_SHADER_PDB_PATH. */
#ifndef VKD3D_BASE_DEBUG_SETTINGS_H
#define VKD3D_BASE_DEBUG_SETTINGS_H

#include "vkd3d-common/common.h"

enum debug_setting
{
    DEBUG_FORCE_VALIDATION = 0x1,
    DEBUG_DUMP = 0x2,
    DEBUG_STRIP = 0x4,
    DEBUG_PDB = 0x8,
};

/* The environment is read at the first call. */
bool debug_setting(enum debug_setting setting);
/* These may give NULL. */
const char *debug_dump_directory(void);
const char *debug_pdb_path(void);

#endif
