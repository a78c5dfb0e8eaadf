/* Signatures as callers get them. */
#ifndef VKD3D_API_SIGNATURE_H
#define VKD3D_API_SIGNATURE_H

#include "base/context.h"

/* Copies the elements and their names, which must all lie in one section, into one allocation. */
struct vkd3d_shader_signature export_signature(
        struct shader_context *context, const struct vkd3d_shader_signature *signature);

#endif
