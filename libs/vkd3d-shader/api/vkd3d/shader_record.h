/* Where a local root signature puts resources in the shader record. */
#ifndef VKD3D_API_SHADER_RECORD_H
#define VKD3D_API_SHADER_RECORD_H

#include "target/layout.h"

struct shader_record
{
    struct vkd3d_shader_root_signature_desc1 signature;
    /* By parameter: where it starts. */
    uint32_t *words;
    /* The layout's record of the block. */
    uint32_t block;
};

/* Gives NULL if the program has no local root signature. */
const struct shader_record *read_shader_record(const struct vsir_program *program, struct layout *layout);
/* Returns false if the resource is not in the record. For one in a table, it sets only how the index is found. */
bool place_in_shader_record(const struct shader_record *record, const struct vsir_program *program,
        const struct vsir_resource *resource, struct binding *binding);

#endif
