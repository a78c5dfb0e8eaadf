/* The front end for shader models 1 to 3. */
#ifndef VKD3D_D3DBC_H
#define VKD3D_D3DBC_H

#include "base/bytecode_lines.h"
#include "dxbc/d3dbc_signature.h"
#include "vsir/program.h"

#define D3DBC_TEXTURE_STAGE_COUNT 6

/* What Direct3D 9 takes from the device's state. */
struct d3dbc_state
{
    /* For ps_1_x, which declares no samplers. A stage that is used must not have D3DBC_TEXTURE_UNKNOWN. */
    enum d3dbc_texture_type texture_types[D3DBC_TEXTURE_STAGE_COUNT];
    /* A bit for each sampler. */
    uint32_t shadow_samplers, projected_textures;
    bool has_flat_colours;
};

/* The program's outputs are those of the signature, in its order, since a varying map counts them. */
struct vsir_program *d3dbc_read(struct shader_context *context, const struct d3dbc_shader *shader,
        const struct d3dbc_signatures *signatures, const struct d3dbc_state *state, struct bytecode_lines lines);
void d3dbc_name_resources(struct vsir_program *program, const struct d3dbc_shader *shader);

#endif
