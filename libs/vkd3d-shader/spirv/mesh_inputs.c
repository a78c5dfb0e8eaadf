/* Places a pixel shader's inputs where a mesh shader puts its outputs. Direct3D matches the two by semantic: the mesh
 * shader packs its vertex and primitive attributes apart, and the pixel shader packs them together. */
#include "dxbc/signature.h"
#include "spirv/io.h"

static const struct vkd3d_shader_signature_element *find_row(
        const struct vkd3d_shader_signature *signature, const struct vsir_element *input, uint32_t row)
{
    for (unsigned int i = 0; i < signature->element_count; ++i)
    {
        const struct vkd3d_shader_signature_element *output = &signature->elements[i];

        if (output->semantic_index == input->semantic_index + row && output->register_index < VSIR_MAX_REGISTERS
                && semantic_names_equal(output->semantic_name, input->semantic_name))
            return output;
    }
    return NULL;
}

/* The output that starts a rectangle with room for the input, or NULL. */
static const struct vkd3d_shader_signature_element *find_output(
        const struct vkd3d_shader_signature *signature, const struct vsir_element *input)
{
    const struct vkd3d_shader_signature_element *first = find_row(signature, input, 0);

    if (!first || (uint32_t)__builtin_popcount(first->mask & 0xf) < input->columns)
        return NULL;
    for (uint32_t row = 1; row < input->rows; ++row)
    {
        const struct vkd3d_shader_signature_element *output = find_row(signature, input, row);

        if (!output || output->register_index != first->register_index + row || output->mask != first->mask)
            return NULL;
    }
    return first;
}

static uint32_t count_registers(const struct vkd3d_shader_signature *signature)
{
    uint32_t count = 0;

    for (unsigned int i = 0; i < signature->element_count; ++i)
    {
        if (signature->elements[i].register_index < VSIR_MAX_REGISTERS)
            count = max_u32(count, signature->elements[i].register_index + 1);
    }
    return count;
}

static void take_components(struct spirv_writer *w, const struct vsir_element *input, uint32_t location, uint32_t first)
{
    const uint32_t mask = ((1u << input->columns) - 1) << first;

    for (uint32_t i = location; i < location + input->rows; ++i)
    {
        if (w->io->mesh_input_masks[i] & mask)
            context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_SIGNATURE,
                    "The pixel shader's input %s%" PRIu32 " reads the same output of the mesh shader as another.",
                    input->semantic_name, input->semantic_index);
        w->io->mesh_input_masks[i] |= (uint8_t)mask;
    }
}

uint32_t spirv_place_mesh_input(struct spirv_writer *w, const struct vsir_element *input, struct spirv_port *port)
{
    const struct vkd3d_shader_ext_mesh_info *mesh = w->m.target.mesh;
    const struct vkd3d_shader_signature_element *output = find_output(&mesh->vertex_outputs, input);

    if (output)
    {
        port->location = output->register_index;
    }
    else if ((output = find_output(&mesh->primitive_outputs, input)))
    {
        port->location = count_registers(&mesh->vertex_outputs) + output->register_index;
        spirv_need_extension(&w->m, SPIRV_MESH_SHADER, "an input that a mesh shader gives by primitive");
        spirv_need_capability(&w->m, SpvCapabilityMeshShadingEXT);
        spirv_decorate(&w->m, WORDS(port->variable, SpvDecorationPerPrimitiveEXT));
    }
    else
    {
        context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_SIGNATURE,
                "The mesh shader has no output that fits the pixel shader's input %s%" PRIu32 ".", input->semantic_name,
                input->semantic_index);
    }
    take_components(w, input, port->location, (uint32_t)__builtin_ctz(output->mask));
    return (uint32_t)__builtin_ctz(output->mask);
}
