/* Transform feedback. An output is captured directly if the caller wants all of it, once; otherwise through a mirror.
 */
#include "dxbc/signature.h"
#include "spirv/io.h"

#define MAX_BUFFERS 4

static struct spirv_mirror find_source(struct spirv_writer *w, const struct vkd3d_shader_transform_feedback_element *e)
{
    for (uint32_t i = 0; i < w->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[i];
        const uint32_t row = e->semantic_index - element->semantic_index;

        if (element->stream == e->stream_index && row < element->rows && e->component_count
                && e->component_index + e->component_count <= element->columns
                && semantic_names_equal(element->semantic_name, e->semantic_name))
            return (struct spirv_mirror){
                    .element = i, .row = row, .column = e->component_index, .count = e->component_count};
    }
    context_fail(w->m.context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_STREAM_OUTPUT,
            "Stream output asks for %u components from component %u of %s%u in stream %u, which the shader lacks.",
            e->component_count, e->component_index, e->semantic_name, e->semantic_index, e->stream_index);
}

/* Elements with the same system value share a variable. */
static bool is_captured(const struct spirv_writer *w, uint32_t variable)
{
    const struct spirv_port *ports = w->io->ports[VSIR_SIGNATURE_OUTPUT];

    for (uint32_t i = 0; i < w->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        if (ports[i].variable == variable && ports[i].is_captured)
            return true;
    }
    return false;
}

static uint32_t captured_variable(struct spirv_writer *w, const struct vkd3d_shader_transform_feedback_element *e)
{
    const struct spirv_mirror source = find_source(w, e);
    const struct vsir_element *element = &w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[source.element];
    struct spirv_port *port = spirv_port(w, VSIR_SIGNATURE_OUTPUT, source.element);
    const uint32_t width = port->is_builtin && port->has_columns ? 4 : element->columns;

    if (port->storage != SpvStorageClassOutput || is_captured(w, port->variable) || port->is_flat || port->has_rows
            || source.count != width)
        return spirv_add_mirror(w, source, w->io->next_free_location++);
    port->is_captured = true;
    return port->variable;
}

void spirv_declare_stream_output(struct spirv_writer *w)
{
    const struct vkd3d_shader_transform_feedback_info *info = w->m.target.stream_output;
    uint32_t offsets[MAX_BUFFERS] = {0}, strides[MAX_BUFFERS] = {0};
    struct spirv_module *m = &w->m;

    if (!spirv_stage_is(w, STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY)))
        return;
    for (unsigned int i = 0; i < info->element_count; ++i)
    {
        if (info->elements[i].output_slot >= MAX_BUFFERS)
            context_fail(m->context, VKD3D_ERROR_INVALID_ARGUMENT, SPIRV_ERROR_BAD_STREAM_OUTPUT,
                    "Stream output slot %u does not exist.", info->elements[i].output_slot);
        strides[info->elements[i].output_slot] += 4u * info->elements[i].component_count;
    }
    for (uint32_t i = 0; i < min_u32(info->buffer_stride_count, MAX_BUFFERS); ++i)
        strides[i] = info->buffer_strides[i];

    spirv_need_capability(m, SpvCapabilityTransformFeedback);
    spirv_execution_mode(m, WORDS(SpvExecutionModeXfb));
    for (unsigned int i = 0; i < info->element_count; ++i)
    {
        const struct vkd3d_shader_transform_feedback_element *e = &info->elements[i];

        /* An element without a name is a gap. */
        if (e->semantic_name)
        {
            const uint32_t variable = captured_variable(w, e);

            spirv_decorate(m, WORDS(variable, SpvDecorationXfbBuffer, e->output_slot));
            spirv_decorate(m, WORDS(variable, SpvDecorationXfbStride, strides[e->output_slot]));
            spirv_decorate(m, WORDS(variable, SpvDecorationOffset, offsets[e->output_slot]));
        }
        offsets[e->output_slot] += 4u * e->component_count;
    }
}
