/* Moves a load from a constant buffer whose descriptor is computed down to the branch that uses it.
 *
 * Games test an index only after they have loaded through it, and count on the driver to do this. A constant buffer
 * has no bounds on some devices, so a load through a stale descriptor faults. */
#include "lower/flow.h"
#include "lower/support.h"

struct sinking
{
    struct vsir_program *program;
    struct vsir_function *function;
    struct flow *flow;
    /* By instruction: the load that it is, or is a part of and moves with; or 0. */
    vsir_id *loads;
    /* By load: a block that uses it and dominates its other uses, plus one; or 0 if none is known yet. */
    uint32_t *targets;
    /* By block: the last instruction that was moved there, or 0. */
    vsir_id *arrivals;
};

static bool is_through_computed_handle(const struct vsir_program *program, const struct vsir_instruction *load)
{
    return load->op == VSIR_OP_CBUFFER_LOAD
            && !vsir_is_constant(program, vsir_get(program, load->operands[0])->operands[0]);
}

static bool has_candidates(const struct vsir_program *program)
{
    bool has_arrays = false;

    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const struct vsir_resource *resource = &program->resources.items[i];

        has_arrays |= resource->kind == VSIR_RESOURCE_CONSTANT_BUFFER && resource->count != 1;
    }
    for (vsir_id id = 1; has_arrays && id < program->instructions.count; ++id)
    {
        if (is_through_computed_handle(program, vsir_get(program, id)))
            return true;
    }
    return false;
}

static void find_parts(const struct sinking *s, uint32_t block)
{
    VSIR_FOR_EACH_IN_BLOCK (id, s->program, &s->function->blocks.items[block])
    {
        const struct vsir_instruction *instruction = vsir_get(s->program, id);

        if (is_through_computed_handle(s->program, instruction))
            s->loads[id] = id;
        else if ((instruction->op == VSIR_OP_EXTRACT || instruction->op == VSIR_OP_BITCAST)
                && s->flow->block_of[instruction->operands[0]] == block)
            s->loads[id] = s->loads[instruction->operands[0]];
    }
}

static void note_use(const struct sinking *s, vsir_id value, uint32_t block)
{
    const vsir_id load = s->loads[value];
    uint32_t *target = &s->targets[load];

    if (!load || !vsir_cfg_is_reachable(&s->flow->cfg, block))
        return;
    if (!*target || vsir_dominates(&s->flow->dominators, block, *target - 1))
        *target = block + 1;
    else if (!vsir_dominates(&s->flow->dominators, *target - 1, block))
        *target = s->flow->block_of[load] + 1;
}

static void note_uses(const struct sinking *s, uint32_t block)
{
    VSIR_FOR_EACH_IN_BLOCK (id, s->program, &s->function->blocks.items[block])
    {
        const struct vsir_instruction *user = vsir_get(s->program, id);

        if (s->loads[id] && s->loads[id] != id)
            continue;
        for (uint32_t i = 0; i < user->operand_count; ++i)
            note_use(s, user->operands[i], user->op == VSIR_OP_PHI ? vsir_phi_blocks(user)[i] : block);
    }
    note_use(s, s->function->blocks.items[block].condition, block);
}

static void arrive(const struct sinking *s, uint32_t target, vsir_id id)
{
    struct vsir_block *block = &s->function->blocks.items[target];
    vsir_id previous = s->arrivals[target];

    for (vsir_id phi = block->first; !s->arrivals[target] && vsir_get(s->program, phi)->op == VSIR_OP_PHI;
            phi = vsir_get(s->program, phi)->next)
        previous = phi;
    vsir_insert(s->program, block, previous, id);
    s->arrivals[target] = id;
}

static void copy_handle(const struct sinking *s, vsir_id load, uint32_t target)
{
    const struct vsir_instruction handle = *vsir_get(s->program, vsir_get(s->program, load)->operands[0]);
    const vsir_id copy = vsir_create(s->program, VSIR_OP_HANDLE, VSIR_HANDLE, handle.literal, 1);

    vsir_get(s->program, copy)->operands[0] = handle.operands[0];
    vsir_get(s->program, copy)->flags = handle.flags;
    vsir_get(s->program, load)->operands[0] = copy;
    arrive(s, target, copy);
}

/* Call it for a block before any that dominates it, so that what arrives is not looked at again. */
static void move_loads(const struct sinking *s, uint32_t from)
{
    const uint32_t *loop_of = s->flow->forest.innermost;
    struct vsir_block *block = &s->function->blocks.items[from];
    vsir_id id = block->first;

    block->first = block->last = 0;
    for (vsir_id next; id; id = next)
    {
        const uint32_t target = s->targets[s->loads[id]] - 1;

        next = vsir_get(s->program, id)->next;
        if (target == VSIR_NO_BLOCK || target == from || loop_of[target] != loop_of[from])
        {
            vsir_insert(s->program, block, block->last, id);
            continue;
        }
        if (s->loads[id] == id)
            copy_handle(s, id, target);
        arrive(s, target, id);
        s->flow->block_of[id] = target;
    }
}

static void sink_constants(struct vsir_job *job, uint32_t index)
{
    struct vsir_program *program = job->program;
    struct sinking s = {.program = program, .function = &program->functions[index]};
    const struct vsir_cfg *cfg;

    if (!has_candidates(program))
        return;
    s.flow = flow_of(job, index);
    if (s.flow->forest.irreducible)
        return;
    cfg = &s.flow->cfg;
    s.loads = ARENA_NEW(program->scratch, vsir_id, program->instructions.count);
    s.targets = ARENA_NEW(program->scratch, uint32_t, program->instructions.count);
    s.arrivals = ARENA_NEW(program->scratch, vsir_id, cfg->block_count);
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
        find_parts(&s, cfg->order[i]);
    for (uint32_t i = 0; i < cfg->reachable_count; ++i)
        note_uses(&s, cfg->order[i]);
    for (uint32_t i = cfg->reachable_count; i--;)
        move_loads(&s, cfg->order[i]);
}

const struct vsir_pass lower_sink_constants = {
        .name = "sink-constants", .run_function = sink_constants, .needs_edges = true};
