/* Handles that go through phis, selects or memory. Such a handle is two numbers, its index and a selector that says
 * which resource it is: 0 for a heap, or a declared resource's number plus one. In memory the selector goes to a second
 * variable, at the same place. */
#include "dxil/reader.h"

bool dxil_type_is_handle(const struct dxil_module *module, const struct dxil_type *type)
{
    return type->kind == DXIL_TYPE_STRUCT && type->count == 1
            && module->types.items[type->members[0]].kind == DXIL_TYPE_POINTER;
}

static bool is_sampler(const struct vsir_program *program, uint32_t resource)
{
    return program->resources.items[resource].kind == VSIR_RESOURCE_SAMPLER;
}

vsir_id dxil_handle_selector(struct dxil_reader *r, const struct dxil_value *handle)
{
    if (!dxil_is_handle(handle))
        return vsir_u32(r->program, 0);
    if (handle->selector)
        return handle->selector;
    if (handle->kind == DXIL_VALUE_HEAP_HANDLE
            || (r->program->resources.items[handle->index].flags & VSIR_RESOURCE_HEAP))
    {
        const bool is_typed = handle->kind == DXIL_VALUE_HANDLE;
        const uint32_t heap = is_typed ? is_sampler(r->program, handle->index) : handle->index;

        r->chooses_from_heap[heap] = true;
        return vsir_u32(r->program, 0);
    }
    r->program->resources.items[handle->index].flags |= VSIR_RESOURCE_CHOSEN;
    return vsir_u32(r->program, handle->index + 1);
}

static struct dxil_handle_memory *memory_of(struct dxil_reader *r, uint32_t variable)
{
    uint32_t *slot = hash_table_slot(r->module.arena, &r->handle_memory_indices, 0, variable);

    if (!*slot)
    {
        const struct vsir_variable indices = r->program->variables.items[variable];

        if (indices.storage != VSIR_STORAGE_PRIVATE || indices.type != VSIR_U32)
            reader_fail(r, DXIL_ERROR_MEMORY, "A resource is kept in shared memory, in a payload or among floats.");
        *VECTOR_PUSH(r->module.arena, &r->handle_memories) = (struct dxil_handle_memory){
                .selectors = vsir_add_variable(r->program, VSIR_STORAGE_PRIVATE, VSIR_U32, indices.length),
                .last = {.kind = DXIL_VALUE_HEAP_HANDLE}};
        *slot = r->handle_memories.count;
    }
    return &r->handle_memories.items[*slot - 1];
}

void dxil_store_handle(struct dxil_reader *r, uint32_t variable, vsir_id element, const struct dxil_value *handle)
{
    struct dxil_handle_memory *memory = memory_of(r, variable);

    memory->last = *handle;
    vsir_build(&r->b, VSIR_OP_STORE, VSIR_VOID, variable, WORDS(element, handle->id));
    vsir_build(&r->b, VSIR_OP_STORE, VSIR_VOID, memory->selectors, WORDS(element, dxil_handle_selector(r, handle)));
}

struct dxil_value dxil_load_handle(struct dxil_reader *r, uint32_t variable, vsir_id element)
{
    const struct dxil_handle_memory *memory = memory_of(r, variable);
    struct dxil_value handle = memory->last;

    handle.flags = DXIL_NON_UNIFORM;
    handle.id = vsir_build(&r->b, VSIR_OP_LOAD, VSIR_U32, variable, WORDS(element));
    handle.selector = vsir_build(&r->b, VSIR_OP_LOAD, VSIR_U32, memory->selectors, WORDS(element));
    return handle;
}

void dxil_finish_kept_handles(struct dxil_reader *r)
{
    struct vsir_program *program = r->program;

    if (!r->chooses_from_heap[0] && !r->chooses_from_heap[1])
        return;
    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        struct vsir_instruction *handle = vsir_get(program, id);

        if (handle->op != VSIR_OP_CHOSEN_HANDLE || !r->chooses_from_heap[is_sampler(program, handle->literal)])
            continue;
        handle->literal = dxil_heap_view_like(r, handle->literal);
        program->resources.items[handle->literal].flags |= VSIR_RESOURCE_CHOSEN;
    }
}
