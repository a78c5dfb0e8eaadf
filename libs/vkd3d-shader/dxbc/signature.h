/* The sections of a container that list a shader's inputs, outputs and patch constants, one register an element. */
#ifndef VKD3D_DXBC_SIGNATURE_H
#define VKD3D_DXBC_SIGNATURE_H

#include "dxbc/container.h"

/* In the order of enum vsir_signature_kind. */
enum dxbc_signature_kind
{
    DXBC_SIGNATURE_INPUT,
    DXBC_SIGNATURE_OUTPUT,
    DXBC_SIGNATURE_PATCH_CONSTANT,
};

/* Returns the signature in the arena, or an empty one if the container has none. Names point into the source.
 * "used_mask" has the components that are read or written, although the format stores an output's unwritten ones.
 * A pixel shader's outputs get their system values, although fxc stores only their names.
 * Only the layout is checked: registers, masks and enums may hold any value. */
struct vkd3d_shader_signature dxbc_read_signature(
        struct shader_context *context, const struct dxbc_container *container, enum dxbc_signature_kind kind);

/* The reverse, in the arena. OSG5 adds streams to ISGN, OSGN and PCSG; ISG1, OSG1 and PSG1 add precision as well.
 * "is_output" is also true of a hull shader's patch constants. */
struct vkd3d_shader_dxbc_section_desc dxbc_write_signature(
        struct shader_context *context, uint32_t tag, const struct vkd3d_shader_signature *signature, bool is_output);

/* Semantic names are compared without regard to ASCII case. */
bool semantic_names_equal(const char *a, const char *b);

#endif
