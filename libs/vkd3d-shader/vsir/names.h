/* What people call a program's resources and signature elements. */
#ifndef VKD3D_VSIR_NAMES_H
#define VKD3D_VSIR_NAMES_H

#include "vkd3d-common/printable.h"
#include "vsir/declarations.h"

/* With room for a register, a space and a suffix. */
#define VSIR_NAME_SIZE (PRINTABLE_MAX_LENGTH + 32)

static inline char vsir_register_letter(const struct vsir_resource *resource)
{
    return "tubs"[resource->descriptor_type];
}

/* These write printable text, and return its length. A resource without a name is called as "t7_space2" is. */
uint32_t vsir_resource_name(const struct vsir_resource *resource, char name[VSIR_NAME_SIZE]);
uint32_t vsir_element_name(const struct vsir_element *element, char name[VSIR_NAME_SIZE]);

/* The name of one member of a named array, in the arena. */
const char *vsir_member_name(struct arena *arena, const char *array, uint32_t index);

#endif
