#include "cfg/selector.h"
#include "cfg/ladder.h"

void vsir_store_selector(struct vsir_builder *b, uint32_t temp, const uint32_t values[2])
{
    vsir_id value;

    if (!values[0] && !values[1])
        return;
    ASSERT(temp != VSIR_NO_SELECTOR);
    value = vsir_u32(b->program, values[0] ? values[0] : values[1]);
    if (values[0] && values[1] && values[0] != values[1])
        value = vsir_build_select(b, vsir_current_block(b)->condition, value, vsir_u32(b->program, values[1]));
    vsir_build(b, VSIR_OP_STORE_TEMP, VSIR_VOID, temp, WORDS(value));
}

void vsir_end_with_dispatch(
        struct vsir_builder *b, uint32_t temp, uint32_t first_value, const uint32_t *targets, uint32_t count)
{
    struct vsir_block *block = vsir_current_block(b);

    ASSERT(first_value && count > 1);
    vsir_end_with_switch(b, vsir_build(b, VSIR_OP_LOAD_TEMP, VSIR_U32, temp, NULL, 0), count - 1);
    block->successors[0] = targets[count - 1];
    for (uint32_t i = 0; i + 1 < count; ++i)
    {
        block->successors[i + 1] = targets[i];
        block->case_values[i] = first_value + i;
    }
    vsir_build_ladder(b->program, b->function, b->block);
}
