/* The signatures that d3dbc does not store, made from the registers that a shader declares or uses. */
#ifndef VKD3D_D3DBC_SIGNATURE_H
#define VKD3D_D3DBC_SIGNATURE_H

#include "dxbc/d3dbc_decode.h"

/* Before model 3 a varying has a register of its own type. Callers expect these numbers for them. */
enum d3dbc_fixed_register
{
    D3DBC_FIXED_TEXCOORD = 0,
    D3DBC_FIXED_COLOUR = 8,
    D3DBC_FIXED_POSITION = 10,
    D3DBC_FIXED_FOG,
    D3DBC_FIXED_POINT_SIZE,
};

#define D3DBC_IO_REGISTER_COUNT 16
#define D3DBC_NO_IO_REGISTER UINT32_MAX
#define D3DBC_TARGET_COUNT 4

/* In the arena. A name is an entry of d3dbc_semantics, and so can be compared by its address. */
struct d3dbc_signatures
{
    struct vkd3d_shader_signature input, output;
    /* A bit for each input that is declared with "_centroid". */
    uint64_t centroid_inputs;
};

/* With "needs_fog", a pixel shader that lacks a FOG input gets one. */
struct d3dbc_signatures d3dbc_read_signatures(
        struct shader_context *context, const struct d3dbc_shader *shader, bool needs_fog);

/* The signature's register for an operand, or D3DBC_NO_IO_REGISTER. System inputs and depth have none. */
uint32_t d3dbc_input_register(const struct d3dbc_shader *shader, const struct d3dbc_operand *operand);
uint32_t d3dbc_output_register(const struct d3dbc_shader *shader, const struct d3dbc_operand *operand);

static inline enum d3dbc_usage d3dbc_usage_of(const struct vkd3d_shader_signature_element *element)
{
    return (enum d3dbc_usage)((const char(*)[16])element->semantic_name - d3dbc_semantics);
}

#endif
