/* The resources that lowering adds: other views of the shader's, and what the caller has for the shader's use. */
#include "lower/support.h"

void lower_declare(struct vsir_resource *resource, const struct binding *binding)
{
    const bool is_address = binding->place == BINDING_ADDRESS || binding->place == BINDING_ADDRESS_TABLE;

    resource->descriptor = is_address ? VSIR_DESCRIPTOR_ADDRESS : binding->descriptor;
    if (binding->place != BINDING_DESCRIPTOR)
        return;
    resource->set = binding->set;
    resource->binding = binding->binding;
    resource->array_length = binding->length;
    resource->byte_offset = binding->byte_offset;
}

static uint32_t find_or_add(struct vsir_job *job, enum lower_made tag, uint64_t key, const struct vsir_resource *model)
{
    struct vsir_program *program = job->program;
    uint32_t *slot = hash_table_slot(program->arena, &job->made, tag, key);

    if (!*slot)
    {
        const struct vsir_resource resource = *model;

        *VECTOR_PUSH(program->arena, &program->resources) = resource;
        *slot = program->resources.count;
    }
    return *slot - 1;
}

vsir_id lower_view_handle(
        struct vsir_job *job, vsir_id handle, enum lower_made tag, uint32_t variant, const struct vsir_resource *view)
{
    const uint64_t key = (uint64_t)vsir_get(job->program, handle)->literal << 32 | variant;
    const uint32_t resource = find_or_add(job, tag, key, view);
    const vsir_id copy = vsir_clone(&job->cursor, handle);

    vsir_get(job->program, copy)->literal = resource;
    return copy;
}

/* A uniform buffer's array must be one of rows. A lone element takes no more of the buffer than it must. */
static void choose_elements(struct vsir_resource *block, uint32_t word_count)
{
    const bool fills_one = word_count == 1 || word_count == 2 || word_count == 4;

    block->size = word_count * 4;
    if (block->descriptor == VSIR_DESCRIPTOR_STORAGE_BUFFER)
        block->element = U32X2;
    else if (block->descriptor != VSIR_DESCRIPTOR_UNIFORM_BUFFER)
        block->element = VSIR_U32;
    else
        block->element = VSIR_VECTOR(VSIR_U32, fills_one ? word_count : 4);
    if (block->descriptor == VSIR_DESCRIPTOR_UNIFORM_BUFFER && fills_one)
        block->flags |= VSIR_RESOURCE_LONE_ELEMENT;
}

static vsir_id caller_handle(struct vsir_job *job, uint32_t record)
{
    struct vsir_resource block = {.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
            .kind = VSIR_RESOURCE_CONSTANT_BUFFER,
            .role = VSIR_ROLE_SUPPORT,
            .flags = VSIR_RESOURCE_USED | VSIR_RESOURCE_READ,
            .count = 1};
    uint32_t resource;

    lower_declare(&block, lower_record(job, record));
    choose_elements(&block, lower_record(job, record)->word_count);
    resource = find_or_add(job, MADE_CALLER_RESOURCE, record, &block);
    return vsir_build(&job->cursor.b, VSIR_OP_HANDLE, VSIR_HANDLE, resource, WORDS(vsir_u32(job->program, 0)));
}

vsir_id lower_load_word(struct vsir_job *job, uint32_t block, uint32_t first, vsir_id offset)
{
    struct vsir_builder *b = &job->cursor.b;
    const vsir_id handle = caller_handle(job, block);
    const vsir_type element = vsir_resource_of(job->program, handle)->element;
    const uint32_t width = vsir_type_components(element);
    vsir_id index = vsir_u32(job->program, first / width);

    ASSERT(first < lower_record(job, block)->word_count);
    if (offset)
        index = vsir_build_u32_op(
                b, VSIR_OP_IADD, vsir_build_u32_op_constant(b, VSIR_OP_IMUL, offset, 4 / width), index);
    return vsir_build_extract(b, vsir_build2(b, VSIR_OP_BLOCK_LOAD, element, handle, index), first % width);
}

vsir_id lower_load_entry(struct vsir_job *job, uint32_t table, vsir_id index)
{
    const struct binding *binding = lower_record(job, table);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id address[2];

    if (binding->place == BINDING_DESCRIPTOR)
        return vsir_build2(b, VSIR_OP_BLOCK_LOAD, U32X2, caller_handle(job, table), index);
    for (uint32_t i = 0; i < 2; ++i)
        address[i] = lower_load_word(job, binding->block, binding->word + i, 0);
    return vsir_build(b, VSIR_OP_ADDRESS_LOAD, U32X2, vsir_type_bytes(U32X2) | VSIR_ADDRESS_READ_ONLY,
            WORDS(vsir_build_vector(b, address, 2), index));
}

vsir_id lower_count_entries(struct vsir_job *job, uint32_t table)
{
    ASSERT(lower_record(job, table)->place == BINDING_DESCRIPTOR);
    return vsir_build1(&job->cursor.b, VSIR_OP_BLOCK_SIZE, VSIR_U32, caller_handle(job, table));
}

vsir_id lower_index_in_window(struct vsir_job *job, vsir_id handle, vsir_id index, uint32_t step)
{
    const vsir_id window = vsir_operand(vsir_get(job->program, handle), 1);
    const uint32_t shift = (uint32_t)__builtin_ctz(step);
    struct vsir_builder *b = &job->cursor.b;
    vsir_id start, size, is_inside;

    if (!window)
        return index;
    start = vsir_build_u32_op_constant(b, VSIR_OP_USHR, vsir_build_extract(b, window, 0), shift);
    size = vsir_build_u32_op_constant(b, VSIR_OP_USHR, vsir_build_extract(b, window, 1), shift);
    is_inside = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, index, size);
    index = vsir_build_u32_op(b, VSIR_OP_IADD, index, start);
    /* The last element that a 32-bit offset reaches, so that a driver's multiplication cannot wrap. */
    return vsir_build_select(b, is_inside, index, vsir_u32(job->program, UINT32_MAX >> shift));
}
