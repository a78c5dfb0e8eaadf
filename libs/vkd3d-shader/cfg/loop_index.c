#include "cfg/loop_index.h"

/* A counter is mostly scaled and offset, and little more. These bound the search. */
#define MAX_INDEX_DEPTH 5u
#define MAX_HEADER_PHIS 64u

enum source_flag
{
    FROM_COUNTER = 0x1,
    FROM_ELSEWHERE = 0x2,
};

bool vsir_has_descriptor_arrays(const struct vsir_program *program)
{
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        if (program->resources.items[i].count != 1 || (program->resources.items[i].flags & VSIR_RESOURCE_HEAP))
            return true;
    }
    return false;
}

static bool is_phi_of(const struct vsir_program *program, const struct vsir_block *header, vsir_id value)
{
    vsir_id id = header->first;

    for (uint32_t i = 0; i < MAX_HEADER_PHIS && id != value && vsir_get(program, id)->op == VSIR_OP_LOAD_TEMP; ++i)
        id = vsir_get(program, id)->next;
    return id == value;
}

static uint32_t find_sources(
        const struct vsir_program *program, const struct vsir_block *header, vsir_id id, uint32_t depth)
{
    const struct vsir_instruction *value = vsir_get(program, id);
    uint32_t sources = 0;

    if (!id || vsir_is_global(program, id))
        return 0;
    if (value->op == VSIR_OP_LOAD_TEMP)
        return is_phi_of(program, header, id) ? FROM_COUNTER : FROM_ELSEWHERE;
    /* What is read from a constant buffer is as uniform as its address. */
    if (value->op == VSIR_OP_HANDLE)
        return vsir_resource_of(program, id)->kind == VSIR_RESOURCE_CONSTANT_BUFFER ? 0 : FROM_ELSEWHERE;
    if (depth == MAX_INDEX_DEPTH || !value->operand_count || value->operand_count > 2)
        return FROM_ELSEWHERE;
    for (uint32_t i = 0; i < value->operand_count; ++i)
        sources |= find_sources(program, header, value->operands[i], depth + 1);
    return sources;
}

bool vsir_is_indexed_by_loop(const struct vsir_program *program, const struct vsir_block *header, vsir_id id)
{
    const struct vsir_instruction *handle = vsir_get(program, id);

    return handle->op == VSIR_OP_HANDLE && (handle->flags & VSIR_FLAG_NON_UNIFORM)
            && find_sources(program, header, vsir_operand(handle, 0), 0) == FROM_COUNTER;
}
