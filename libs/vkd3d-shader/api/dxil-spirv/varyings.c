/* Asks the caller where inputs and outputs go, and which are streamed out. */
#include "api/dxil-spirv/converter.h"

#define MAX_LOCATIONS (3 * VSIR_MAX_REGISTERS)
#define MAX_STREAM_OUTPUT_BUFFERS 4

static _Noreturn void fail_element(const struct description *d, const struct vsir_element *element, const char *fault)
{
    fail_argument(d->program->context, DXIL_SPIRV_ERROR_REFUSED, "%s%" PRIu32 " of this %s shader %s.",
            element->semantic_name, element->semantic_index, vsir_stage_name(d->program->stage), fault);
}

static bool is_remapped(
        const struct vsir_program *program, enum vsir_signature_kind signature, const struct vsir_element *element)
{
    if (element->first_register == VSIR_NO_REGISTER)
        return false;
    if (vsir_signature_is_output(program, signature))
        return element->sysval == VSIR_SYSVAL_NONE;
    if (!(element->flags & VSIR_ELEMENT_USED))
        return false;
    return program->stage == VSIR_STAGE_PIXEL ? layout_is_pixel_varying(element) : element->sysval == VSIR_SYSVAL_NONE;
}

static bool ask_vertex_input(const struct remappers *remappers, const struct vsir_element *input, unsigned *location)
{
    const dxil_spv_d3d_vertex_input question = {
            input->semantic_name, input->semantic_index, input->first_register, input->rows};
    dxil_spv_vulkan_vertex_input answer = {*location};
    const bool has_answer = remappers->vertex_input.ask(remappers->vertex_input.user, &question, &answer);

    *location = answer.location;
    return has_answer;
}

static bool ask(const struct description *d, enum vsir_signature_kind signature, const struct vsir_element *element,
        dxil_spv_vulkan_shader_stage_io *answer)
{
    const dxil_spv_d3d_shader_stage_io question = {
            element->semantic_name, element->semantic_index, element->first_register, element->rows};
    const struct remappers *remappers = &d->converter->remappers;

    if (vsir_signature_is_output(d->program, signature))
        return remappers->stage_output.ask(remappers->stage_output.user, &question, answer);
    if (d->program->stage == VSIR_STAGE_VERTEX)
        return ask_vertex_input(remappers, element, &answer->location);
    return remappers->stage_input.ask(remappers->stage_input.user, &question, answer);
}

static bool has_remapper(const struct description *d, enum vsir_signature_kind signature)
{
    const struct remappers *remappers = &d->converter->remappers;

    if (vsir_signature_is_output(d->program, signature))
        return remappers->stage_output.ask;
    return d->program->stage == VSIR_STAGE_VERTEX ? !!remappers->vertex_input.ask : !!remappers->stage_input.ask;
}

static void place_signature(struct description *d, enum vsir_signature_kind signature)
{
    const struct vsir_program *program = d->program;
    const bool is_per_primitive = program->stage == VSIR_STAGE_MESH && signature == VSIR_SIGNATURE_PATCH;
    uint8_t taken[MAX_LOCATIONS] = {0};

    for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &program->signatures[signature].items[i];
        dxil_spv_vulkan_shader_stage_io answer = {
                layout_first_location(&d->layout, program, signature, element->stream) + element->first_register,
                element->first_component, is_per_primitive ? DXIL_SPV_SHADER_STAGE_IO_PER_PRIMITIVE : 0};
        uint32_t mask;

        if (!is_remapped(program, signature, element))
            continue;
        if (!ask(d, signature, element, &answer))
            fail_element(d, element, "was refused by the remapper; the stage before may lack it");
        if (answer.location > MAX_LOCATIONS - (uint32_t)element->rows || answer.component > 4u - element->columns)
            fail_element(d, element, "is given a place that is out of range");
        mask = ((1u << element->columns) - 1) << answer.component;
        for (uint32_t location = answer.location; location < answer.location + element->rows; ++location)
        {
            if (taken[location] & mask)
                fail_element(d, element, "is given the same place as another");
            taken[location] |= (uint8_t)mask;
        }
        *VECTOR_PUSH(program->arena, &d->layout.placements) = (struct placement){.signature = (uint8_t)signature,
                .is_per_primitive =
                        program->stage == VSIR_STAGE_PIXEL && (answer.flags & DXIL_SPV_SHADER_STAGE_IO_PER_PRIMITIVE),
                .element = i,
                .location = answer.location,
                .component = answer.component};
    }
}

/* The question names no stream, so one buffer could be claimed by two. The first keeps it. */
static bool is_of_another_stream(const struct description *d, uint32_t buffer, uint32_t stream)
{
    for (uint32_t i = 0; i < d->layout.captures.count; ++i)
    {
        const struct captured_output *other = &d->layout.captures.items[i];

        if (other->capture.buffer == buffer)
            return d->program->signatures[VSIR_SIGNATURE_OUTPUT].items[other->element].stream != stream;
    }
    return false;
}

static void capture_row(struct description *d, uint32_t index, uint32_t row)
{
    const struct vsir_element *output = &d->program->signatures[VSIR_SIGNATURE_OUTPUT].items[index];
    const dxil_spv_d3d_stream_output question = {output->semantic_name, output->semantic_index + row};
    const struct remappers *remappers = &d->converter->remappers;
    dxil_spv_vulkan_stream_output answer = {0};

    if (!remappers->stream_output.ask(remappers->stream_output.user, &question, &answer))
        fail_element(d, output, "was refused by the stream output remapper");
    if (!answer.enable || is_of_another_stream(d, answer.buffer_index, output->stream))
        return;
    if (answer.buffer_index >= MAX_STREAM_OUTPUT_BUFFERS || answer.offset >= answer.stride
            || (answer.offset | answer.stride) % 4)
        fail_element(d, output, "is given a stream output buffer, offset or stride that is out of range");
    *VECTOR_PUSH(d->program->arena, &d->layout.captures) = (struct captured_output){.element = index,
            .row = row,
            .count = min_u32(output->columns, (answer.stride - answer.offset) / 4),
            .capture = {answer.buffer_index, answer.offset, answer.stride}};
}

/* The answer has no count, although a program may ask for fewer components than the output has. */
static void end_at_next_capture(struct description *d, struct captured_output *captured)
{
    for (uint32_t i = 0; i < d->layout.captures.count; ++i)
    {
        const struct captured_output *other = &d->layout.captures.items[i];

        if (other == captured || other->capture.buffer != captured->capture.buffer)
            continue;
        if (other->capture.offset == captured->capture.offset || other->capture.stride != captured->capture.stride)
            fail_element(d, &d->program->signatures[VSIR_SIGNATURE_OUTPUT].items[captured->element],
                    "is given a stream output offset or stride that conflicts with another's");
        if (other->capture.offset > captured->capture.offset)
            captured->count = min_u32(captured->count, (other->capture.offset - captured->capture.offset) / 4);
    }
}

static void capture_outputs(struct description *d)
{
    for (uint32_t i = 0; i < d->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        for (uint32_t row = 0; row < d->program->signatures[VSIR_SIGNATURE_OUTPUT].items[i].rows; ++row)
            capture_row(d, i, row);
    }
    for (uint32_t i = 0; i < d->layout.captures.count; ++i)
        end_at_next_capture(d, &d->layout.captures.items[i]);
    d->layout.has_stream_output = d->layout.captures.count;
}

void remap_varyings(struct description *d)
{
    const struct binding_model *model = &d->converter->model;

    d->layout.has_patch_location = model->has_patch_location && d->program->stage == VSIR_STAGE_DOMAIN;
    d->layout.patch_location = model->patch_location;
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        if (has_remapper(d, signature))
            place_signature(d, signature);
    }
    if (d->converter->remappers.stream_output.ask
            && vsir_stage_is(d->program, STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY)))
        capture_outputs(d);
}
