#include "lower/flow.h"

static struct flow *create(const struct vsir_program *program, const struct vsir_function *function)
{
    struct flow *flow = ARENA_NEW(program->arena, struct flow, 1);

    vsir_cfg_init(&flow->cfg, program->arena, function);
    vsir_dominators_init(&flow->dominators, program->arena, &flow->cfg);
    vsir_loop_forest_init(&flow->forest, program->arena, &flow->cfg, &flow->dominators);
    return flow;
}

static void find_blocks(struct flow *flow, const struct vsir_program *program, const struct vsir_function *function)
{
    const struct vsir_instruction *instructions = program->instructions.items;
    uint32_t *block_of = vsir_new_block_map(program->arena, program->instructions.count);

    for (uint32_t i = 0; i < flow->cfg.reachable_count; ++i)
    {
        const uint32_t block = flow->cfg.order[i];

        for (vsir_id id = function->blocks.items[block].first; id; id = instructions[id].next)
            block_of[id] = block;
    }
    flow->block_of = block_of;
    flow->instruction_count = program->instructions.count;
}

struct flow *flow_graph_of(struct vsir_job *job, uint32_t index)
{
    const struct vsir_function *function = &job->program->functions[index];

    if (!job->flows[index] || !vsir_cfg_is_current(&job->flows[index]->cfg, function))
        job->flows[index] = create(job->program, function);
    return job->flows[index];
}

struct flow *flow_of(struct vsir_job *job, uint32_t index)
{
    struct flow *flow = flow_graph_of(job, index);

    if (flow->instruction_count != job->program->instructions.count)
        find_blocks(flow, job->program, &job->program->functions[index]);
    return flow;
}
