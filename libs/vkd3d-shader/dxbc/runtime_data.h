/* A library's RDAT section. Only its subobjects are read: the parts of a ray tracing pipeline that HLSL can declare. */
#ifndef VKD3D_DXBC_RUNTIME_DATA_H
#define VKD3D_DXBC_RUNTIME_DATA_H

#include "dxbc/container.h"

#define DXBC_TAG_RDAT DXBC_TAG('R', 'D', 'A', 'T')

/* The format's numbers. */
enum subobject_kind
{
    SUBOBJECT_STATE_OBJECT_CONFIG,
    SUBOBJECT_GLOBAL_ROOT_SIGNATURE,
    SUBOBJECT_LOCAL_ROOT_SIGNATURE,
    SUBOBJECT_ASSOCIATION = 8,
    SUBOBJECT_SHADER_CONFIG,
    SUBOBJECT_PIPELINE_CONFIG,
    SUBOBJECT_HIT_GROUP,
    SUBOBJECT_PIPELINE_CONFIG_1,
};

struct subobject
{
    enum subobject_kind kind;
    const char *name;
    /* A configuration's numbers in the order of its HLSL fields, or a hit group's type. */
    uint32_t arguments[2];
    /* An association: the subobject, then the exports, of which none means all.
     * A hit group: the any-hit, closest-hit and intersection shaders, of which an absent one is "". */
    const char **names;
    uint32_t name_count;
    /* What an RTS0 section would hold. It points into the container. */
    struct vkd3d_shader_code root_signature;
};

struct subobjects
{
    struct subobject *items;
    uint32_t count;
};

/* Names are copied to the arena. A container without the section has none, and unknown kinds are left out. */
struct subobjects runtime_data_read_subobjects(struct shader_context *context, const struct dxbc_container *container);

#endif
