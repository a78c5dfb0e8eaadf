/* Which of a library's local root signatures belongs to one of its shaders. */
#ifndef VKD3D_DXBC_LOCAL_ROOT_SIGNATURE_H
#define VKD3D_DXBC_LOCAL_ROOT_SIGNATURE_H

#include "dxbc/container.h"

/* Gives what an RTS0 section would hold, or no bytes. It fails if the library's associations conflict. */
struct vkd3d_shader_code dxbc_find_local_root_signature(
        struct shader_context *context, const struct dxbc_container *container, const char *name, const char *mangled);

#endif
