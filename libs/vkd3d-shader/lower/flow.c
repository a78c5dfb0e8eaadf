#include "lower/flow.h"

struct flow *flow_create(const struct vsir_program *program, const struct vsir_function *function)
{
    const struct vsir_instruction *instructions = program->instructions.items;
    uint32_t *block_of = vsir_new_block_map(program->arena, program->instructions.count);
    struct flow *flow = ARENA_NEW(program->arena, struct flow, 1);

    vsir_cfg_init(&flow->cfg, program->arena, function);
    vsir_dominators_init(&flow->dominators, program->arena, &flow->cfg);
    for (uint32_t i = 0; i < flow->cfg.reachable_count; ++i)
    {
        const uint32_t block = flow->cfg.order[i];

        for (vsir_id id = function->blocks.items[block].first; id; id = instructions[id].next)
            block_of[id] = block;
    }
    flow->block_of = block_of;
    return flow;
}
