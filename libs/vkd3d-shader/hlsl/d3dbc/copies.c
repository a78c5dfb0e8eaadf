/* A local array cannot be indexed, but the uniform that it was copied from can. fxc does that, and it changes how many
 * registers the uniform takes, and so where the next one lies. */
#include "hlsl/d3dbc/backend.h"

#include "hlsl/passes/memory.h"

/* Returns where the word was loaded from, as hlsl_register_position() does, or UINT32_MAX unless from that uniform. */
static uint32_t source_position(
        struct hlsl_compiler *c, const struct hlsl_slot *slot, const struct hlsl_variable *uniform)
{
    const struct hlsl_node *load = slot->node;

    if (!load || load->op != HLSL_OP_LOAD || load->source_count || load->flags || load->address.variable != uniform)
        return UINT32_MAX;
    return hlsl_register_position(c, uniform->type, load->address.word + slot->lane);
}

struct hlsl_value hlsl_index_copied_uniform(struct hlsl_compiler *c, const struct hlsl_slot *slots,
        const struct hlsl_subscript *subscript, struct hlsl_value index, uint32_t width)
{
    const struct hlsl_node *first = slots->node;
    struct hlsl_subscript *registers;
    struct hlsl_address address;
    uint32_t start, next;

    if (subscript->count < 2 || !first || first->op != HLSL_OP_LOAD)
        return (struct hlsl_value){0};
    address = first->address;
    if (address.variable->storage != HLSL_STORAGE_UNIFORM
            || hlsl_register_set_of(c, address.variable) != HLSL_SET_FLOAT)
        return (struct hlsl_value){0};
    start = source_position(c, slots, address.variable);
    next = source_position(c, slots + subscript->stride, address.variable);
    if (next == UINT32_MAX || next <= start || (next - start) % 4 || start % 4 + width > 4)
        return (struct hlsl_value){0};
    for (uint32_t i = 0; i < subscript->count * width; ++i)
    {
        const uint32_t element = i / width, lane = i % width;

        if (source_position(c, &slots[element * subscript->stride + lane], address.variable)
                != start + (uint64_t)element * (next - start) + lane)
            return (struct hlsl_value){0};
    }
    /* With no count, it may reach all of the uniform. */
    registers = HLSL_NEW(c, struct hlsl_subscript, 1);
    registers->element = hlsl_array_type(c, hlsl_vector_type(c, HLSL_FLOAT, 4), (next - start) / 4);
    address.word += slots->lane;
    address.subscripts = registers;
    address.subscript_count = 1;
    return hlsl_value_of(hlsl_emit_load(c, &address, &index, width, 0));
}
