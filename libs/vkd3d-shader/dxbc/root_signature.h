/* The RTS0 section. Both of its versions are held in the form of 1.1, which has all that 1.0 has. */
#ifndef VKD3D_DXBC_ROOT_SIGNATURE_H
#define VKD3D_DXBC_ROOT_SIGNATURE_H

#include "dxbc/container.h"

enum root_signature_message
{
    ROOT_SIGNATURE_ERROR_BAD_VERSION = MESSAGE_BASE_ROOT_SIGNATURE + 1,
    ROOT_SIGNATURE_ERROR_BAD_PARAMETER_TYPE,
    ROOT_SIGNATURE_ERROR_BAD_RANGE_TYPE,
    ROOT_SIGNATURE_ERROR_MIXED_TABLE,
    ROOT_SIGNATURE_ERROR_BAD_OFFSET,
    ROOT_SIGNATURE_ERROR_MISSING,
    ROOT_SIGNATURE_ERROR_AMBIGUOUS,
};

#define fail_root_signature(context, ...) context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, __VA_ARGS__)

void root_signature_check_version(struct shader_context *context, uint32_t version);
void root_signature_check_parameter_type(struct shader_context *context, uint32_t index, uint32_t type);

/* Fills "desc" with arrays in the arena, and returns the stored version. Flags that it lacks are left 0. */
enum vkd3d_shader_root_signature_version root_signature_read(struct shader_context *context,
        const struct vkd3d_shader_code *section, struct vkd3d_shader_root_signature_desc1 *desc);

/* Returns the section's data in the arena. The version and the parameters' types must have been checked. */
struct vkd3d_shader_code root_signature_write(struct shader_context *context,
        enum vkd3d_shader_root_signature_version version, const struct vkd3d_shader_root_signature_desc1 *desc);

#endif
