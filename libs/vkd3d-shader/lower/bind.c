/* Gives each resource the type and place of its record in the layout. A handle's operand, which was a register,
 * becomes the index into the array of descriptors, or an address. */
#include "lower/support.h"

static bool keeps_register(const struct vsir_resource *resource, const struct binding *binding)
{
    if (binding->place == BINDING_WORDS || (binding->place == BINDING_DESCRIPTOR && !binding->length))
        return true;
    return binding->place == BINDING_DESCRIPTOR && resource->count != 1 && !binding->index_offset && !binding->block
            && !binding->is_clamped && !binding->offset_buffer;
}

static bool prepare(struct vsir_job *job)
{
    bool has_arithmetic = false;

    for (uint32_t i = 0; i < job->program->resources.count; ++i)
    {
        struct vsir_resource *resource = &job->program->resources.items[i];

        if (!resource->record)
            continue;
        lower_declare(resource, lower_record(job, resource->record));
        has_arithmetic |= !keeps_register(resource, lower_record(job, resource->record));
        if (resource->descriptor == VSIR_DESCRIPTOR_STORAGE_TEXEL_BUFFER && vsir_resource_is_raw(resource))
            resource->flags |= VSIR_RESOURCE_HAS_FORMAT;
        if (resource->kind != VSIR_RESOURCE_CONSTANT_BUFFER)
            continue;
        resource->element = F32X4;
        if (!resource->size || resource->size > MAX_CBUFFER_SIZE)
            resource->size = MAX_CBUFFER_SIZE;
    }
    return has_arithmetic;
}

static vsir_id highest_index(struct vsir_job *job, const struct binding *binding)
{
    const struct layout *layout = job->layout;
    struct vsir_builder *b = &job->cursor.b;
    vsir_id count;

    if (binding->highest_index)
        return vsir_u32(job->program, binding->highest_index);
    if (layout->heap_size)
        return lower_load_word(job, layout->heap_size, 0, 0);
    /* The caller keeps a null descriptor just after the last one that the table covers. */
    count = lower_count_entries(job, layout->address_table);
    return vsir_build2(b, VSIR_OP_UDIV, VSIR_U32, count, vsir_u32(job->program, layout->address_stride));
}

static vsir_id descriptor_index(struct vsir_job *job, const struct binding *binding, vsir_id number)
{
    struct vsir_builder *b = &job->cursor.b;
    vsir_id index = vsir_build_u32_op_constant(b, VSIR_OP_IADD, number, binding->index_offset);

    if (binding->block)
    {
        const vsir_id word = lower_load_word(job, binding->block, binding->word, 0);

        index = vsir_build_u32_op(
                b, VSIR_OP_IADD, vsir_build_u32_op_constant(b, VSIR_OP_USHR, word, binding->shift), index);
    }
    if (binding->is_clamped && !vsir_is_constant(job->program, number))
        index = vsir_build2(b, VSIR_OP_UMIN, VSIR_U32, index, highest_index(job, binding));
    return index;
}

static vsir_id load_entry(struct vsir_job *job, uint32_t table, vsir_id index, uint32_t stride, uint32_t first)
{
    index = vsir_build_u32_op_constant(&job->cursor.b, VSIR_OP_IMUL, index, stride);
    return lower_load_entry(job, table, vsir_build_u32_op_constant(&job->cursor.b, VSIR_OP_IADD, index, first));
}

static vsir_id load_address(struct vsir_job *job, const struct binding *binding)
{
    const vsir_id low = lower_load_word(job, binding->block, binding->word, 0);

    return vsir_build_vector(&job->cursor.b, WORDS(low, lower_load_word(job, binding->block, binding->word + 1, 0)));
}

static void visit(struct vsir_job *job, vsir_id id)
{
    struct vsir_program *program = job->program;
    const struct vsir_resource resource = *vsir_resource_of(program, id);
    const struct layout *layout = job->layout;
    vsir_id number = vsir_get(program, id)->operands[0], operands[2] = {0};
    const struct binding *binding;

    if (!resource.record || keeps_register(&resource, lower_record(job, resource.record)))
        return;
    binding = lower_record(job, resource.record);
    if (resource.count == 1)
        number = vsir_u32(program, resource.first_register);
    if (vsir_is_constant(program, number))
        vsir_get(program, id)->flags &= (uint8_t)~VSIR_FLAG_NON_UNIFORM;
    if (binding->is_non_uniform)
        vsir_get(program, id)->flags |= VSIR_FLAG_NON_UNIFORM;

    operands[0] =
            binding->place == BINDING_ADDRESS ? load_address(job, binding) : descriptor_index(job, binding, number);
    if (binding->offset_buffer)
        operands[1] =
                load_entry(job, binding->offset_buffer, operands[0], binding->offset_stride, binding->offset_first);
    if (binding->place == BINDING_ADDRESS_TABLE)
        operands[0] =
                load_entry(job, layout->address_table, operands[0], layout->address_stride, layout->address_first);
    vsir_rewrite(program, id, VSIR_OP_HANDLE, vsir_get(program, id)->literal, operands, operands[1] ? 2 : 1);
}

const struct vsir_pass lower_bind = {
        .name = "bind", .prepare = prepare, .visit = visit, .ops = VSIR_OPS(VSIR_OP_HANDLE)};
