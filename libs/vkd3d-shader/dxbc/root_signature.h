/* The RTS0 section. Each version is held in the form of 1.1, to which 1.2 adds only flags for static samplers. */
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

/* vkd3d's interface ends at 1.1. */
#define ROOT_SIGNATURE_VERSION_1_2 3u

struct root_signature
{
    uint32_t version;
    struct vkd3d_shader_root_signature_desc1 desc;
    /* By static sampler. Only version 1.2 stores them. */
    const uint32_t *sampler_flags;
};

void root_signature_check_version(struct shader_context *context, uint32_t version, uint32_t newest);
void root_signature_check_parameter_type(struct shader_context *context, uint32_t index, uint32_t type);

/* The arrays are in the arena. Flags that the stored version lacks are 0. A version after "newest" is refused. */
struct root_signature root_signature_read(
        struct shader_context *context, const struct vkd3d_shader_code *section, uint32_t newest);

/* Returns the section's data in the arena. The version and the parameters' types must have been checked. */
struct vkd3d_shader_code root_signature_write(struct shader_context *context, const struct root_signature *signature);

#endif
