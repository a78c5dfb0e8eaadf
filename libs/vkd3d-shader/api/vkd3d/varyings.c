/* What the caller says of the stages round the shader: a mesh shader before it, a varying map, and stream output. */
#include "api/vkd3d/translate.h"
#include "base/request.h"
#include "dxbc/signature.h"
#include "vkd3d_shader_ext.h"

#define MAX_STREAM_OUTPUT_BUFFERS 4
#define LAST_VERTEX_STAGES (STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY))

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

static struct placement place_mesh_input(
        const struct description *d, const struct vkd3d_shader_ext_mesh_info *mesh, const struct vsir_element *input)
{
    const struct vkd3d_shader_signature_element *output = find_output(&mesh->vertex_outputs, input);
    struct placement placement = {.signature = VSIR_SIGNATURE_INPUT};

    if (!output)
    {
        output = find_output(&mesh->primitive_outputs, input);
        placement.is_per_primitive = true;
        placement.location = count_registers(&mesh->vertex_outputs);
    }
    if (!output)
        fail_argument(d->program->context, TARGET_ERROR_BAD_SIGNATURE,
                "The mesh shader has no output that fits the pixel shader's input %s%" PRIu32 ".", input->semantic_name,
                input->semantic_index);
    placement.location += output->register_index;
    placement.component = (uint32_t)__builtin_ctz(output->mask);
    return placement;
}

/* Direct3D matches the two by semantic: the mesh shader packs its vertex and primitive attributes apart, and the pixel
 * shader packs them together. */
static void place_mesh_inputs(struct description *d, const struct vkd3d_shader_ext_mesh_info *mesh)
{
    uint8_t taken[3 * VSIR_MAX_REGISTERS] = {0};

    for (uint32_t i = 0; i < d->program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        const struct vsir_element *input = &d->program->signatures[VSIR_SIGNATURE_INPUT].items[i];
        struct placement placement;
        uint32_t mask;

        if (!(input->flags & VSIR_ELEMENT_USED) || !layout_is_pixel_varying(input))
            continue;
        placement = place_mesh_input(d, mesh, input);
        placement.element = i;
        mask = ((1u << input->columns) - 1) << placement.component;
        for (uint32_t location = placement.location; location < placement.location + input->rows; ++location)
        {
            if (taken[location] & mask)
                fail_argument(d->program->context, TARGET_ERROR_BAD_SIGNATURE,
                        "The pixel shader's input %s%" PRIu32 " reads the same output of the mesh shader as another.",
                        input->semantic_name, input->semantic_index);
            taken[location] |= (uint8_t)mask;
        }
        *VECTOR_PUSH(d->program->arena, &d->layout.placements) = placement;
    }
}

static uint32_t count_output_rows(const struct vsir_program *program)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
        count += program->signatures[VSIR_SIGNATURE_OUTPUT].items[i].rows;
    return count;
}

static void read_varying_map(struct description *d, const struct vkd3d_shader_varying_map_info *info)
{
    const uint32_t row_count = count_output_rows(d->program);
    uint8_t taken[VSIR_MAX_REGISTERS] = {0};

    if (vsir_stage_is(d->program, STAGE_BIT(HULL) | STAGE_BIT(MESH)))
        fail_unsupported(d->program->context, TARGET_ERROR_INEXPRESSIBLE,
                "A varying map cannot be applied to a %s shader.", vsir_stage_name(d->program->stage));
    d->layout.has_varying_map = vsir_stage_is(d->program, LAST_VERTEX_STAGES);
    for (unsigned int i = 0; d->layout.has_varying_map && i < info->varying_count; ++i)
    {
        const struct vkd3d_shader_varying_map *entry = &info->varying_map[i];
        struct mapped_varying varying = {entry->output_signature_index, entry->input_register_index, 0, 0};
        uint32_t span;

        if (!entry->input_mask)
            continue;
        /* Lowering adds outputs of its own, which an index that is out of range must not reach. */
        if (varying.source_row >= row_count && varying.source_row != VARYING_ADDED_FOG)
            varying.source_row = UINT32_MAX;
        varying.component = (uint32_t)__builtin_ctz(entry->input_mask);
        varying.count = 32 - (uint32_t)__builtin_clz(entry->input_mask) - varying.component;
        span = UINT32_MAX >> (32 - varying.count) << varying.component;
        if (varying.location >= VSIR_MAX_REGISTERS || span > 0xf || (taken[varying.location] & span))
            fail_argument(d->program->context, TARGET_ERROR_BAD_SIGNATURE,
                    "Entry %u of the varying map, register %u with mask %#x, is out of range or overlaps another.", i,
                    entry->input_register_index, entry->input_mask);
        taken[varying.location] |= (uint8_t)span;
        *VECTOR_PUSH(d->program->arena, &d->layout.varying_map) = varying;
    }
}

static struct captured_output find_captured(
        const struct vsir_program *program, const struct vkd3d_shader_transform_feedback_element *e)
{
    for (uint32_t i = 0; i < program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[VSIR_SIGNATURE_OUTPUT].items[i];
        const uint32_t row = e->semantic_index - element->semantic_index;

        if (element->stream == e->stream_index && row < element->rows && e->component_count
                && e->component_index + e->component_count <= element->columns
                && semantic_names_equal(element->semantic_name, e->semantic_name))
            return (struct captured_output){
                    .element = i, .row = row, .column = e->component_index, .count = e->component_count};
    }
    fail_argument(program->context, TARGET_ERROR_BAD_STREAM_OUTPUT,
            "Stream output asks for %u components from component %u of %s%u in stream %u, which the shader lacks.",
            e->component_count, e->component_index, e->semantic_name, e->semantic_index, e->stream_index);
}

static void read_stream_output(struct description *d, const struct vkd3d_shader_transform_feedback_info *info)
{
    uint32_t offsets[MAX_STREAM_OUTPUT_BUFFERS] = {0}, strides[MAX_STREAM_OUTPUT_BUFFERS] = {0};

    d->layout.has_stream_output = true;
    for (unsigned int i = 0; i < info->element_count; ++i)
    {
        if (info->elements[i].output_slot >= MAX_STREAM_OUTPUT_BUFFERS)
            fail_argument(d->program->context, TARGET_ERROR_BAD_STREAM_OUTPUT, "Stream output slot %u does not exist.",
                    info->elements[i].output_slot);
        strides[info->elements[i].output_slot] += 4u * info->elements[i].component_count;
    }
    for (uint32_t i = 0; i < min_u32(info->buffer_stride_count, MAX_STREAM_OUTPUT_BUFFERS); ++i)
        strides[i] = info->buffer_strides[i];

    for (unsigned int i = 0; i < info->element_count; ++i)
    {
        const struct vkd3d_shader_transform_feedback_element *e = &info->elements[i];

        /* An element without a name is a gap. */
        if (e->semantic_name)
        {
            struct captured_output captured = find_captured(d->program, e);

            captured.capture = (struct vsir_capture){e->output_slot, offsets[e->output_slot], strides[e->output_slot]};
            *VECTOR_PUSH(d->program->arena, &d->layout.captures) = captured;
        }
        offsets[e->output_slot] += 4u * e->component_count;
    }
}

void describe_varyings(struct description *d)
{
    const void *chain = d->info->next;
    const struct vkd3d_shader_ext_mesh_info *mesh = find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_EXT_MESH_INFO);
    const struct vkd3d_shader_varying_map_info *map = find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_VARYING_MAP_INFO);
    const struct vkd3d_shader_transform_feedback_info *stream_output =
            find_chained(chain, VKD3D_SHADER_STRUCTURE_TYPE_TRANSFORM_FEEDBACK_INFO);

    if (mesh && d->program->stage == VSIR_STAGE_PIXEL)
        place_mesh_inputs(d, mesh);
    if (map)
        read_varying_map(d, map);
    if (stream_output && vsir_stage_is(d->program, LAST_VERTEX_STAGES))
        read_stream_output(d, stream_output);
}
