/* The blocks before a decision are taken from the last to the first, and each is given the outcome that its successors
 * agree on. One whose successors disagree is a decider, and is an outcome of its own to the blocks before it. So a
 * branch whose arms meet again, or whose other arm never gets there, decides nothing. */
#include "lower/deciders.h"

enum outcome
{
    OUTCOME_NONE,
    OUTCOME_REPEATS,
    OUTCOME_LEAVES,
    /* Each block has two after this: for its edge to the goal, and as a decider. */
    OUTCOME_OF_BLOCK,
};

struct search
{
    enum decision decision;
    uint32_t goal, loop;
    /* Places in the graph's order. */
    uint32_t first, last;
};

static void number_loops(struct deciders *d)
{
    const struct vsir_loop *loops = d->flow->forest.loops;
    uint32_t *positions = ARENA_NEW(d->arena, uint32_t, d->flow->forest.count);
    uint32_t *sizes = ARENA_NEW(d->arena, uint32_t, d->flow->forest.count);

    /* Positions count from the parent's until the second loop. */
    for (uint32_t loop = d->flow->forest.count - 1; loop; --loop)
    {
        positions[loop] = 1 + sizes[loops[loop].parent];
        ++sizes[loop];
        sizes[loops[loop].parent] += sizes[loop];
    }
    ++sizes[0];
    for (uint32_t loop = 1; loop < d->flow->forest.count; ++loop)
        positions[loop] += positions[loops[loop].parent];
    d->loop_positions = positions;
    d->loop_sizes = sizes;
}

void deciders_init(struct deciders *d, struct vsir_job *job, uint32_t function)
{
    struct flow *flow = flow_of(job, function);

    *d = (struct deciders){.arena = job->program->arena, .flow = flow};
    number_loops(d);
    d->outcomes = ARENA_NEW_UNCLEARED(d->arena, uint32_t, flow->cfg.block_count);
    d->loop_ends = ARENA_NEW(d->arena, uint32_t, d->flow->forest.count);
    for (uint32_t i = 0; i < flow->cfg.reachable_count; ++i)
        d->loop_ends[d->flow->forest.innermost[flow->cfg.order[i]]] = i;
    for (uint32_t loop = d->flow->forest.count - 1; loop; --loop)
    {
        uint32_t *outer_end = &d->loop_ends[d->flow->forest.loops[loop].parent];

        *outer_end = max_u32(*outer_end, d->loop_ends[loop]);
    }
}

static uint32_t outcome_of_edge(const struct deciders *d, const struct search *search, uint32_t from, uint32_t to)
{
    const bool is_back_edge = vsir_cfg_is_back_edge(&d->flow->cfg, from, to);

    if (to == search->goal && search->decision == DECISION_EXIT)
        return OUTCOME_REPEATS;
    if (to == search->goal)
        return OUTCOME_OF_BLOCK + from * 2;
    if (search->decision == DECISION_EXIT && !deciders_loop_has(d, search->loop, to))
        return OUTCOME_LEAVES;
    return is_back_edge || d->flow->cfg.order_index[to] > search->last ? OUTCOME_NONE : d->outcomes[to];
}

static uint32_t outcome_of_block(struct deciders *d, const struct search *search, uint32_t block)
{
    const struct vsir_edges *successors = &d->flow->cfg.successors;
    uint32_t agreed = OUTCOME_NONE;

    if (search->loop && !deciders_loop_has(d, search->loop, block))
        return OUTCOME_NONE;
    for (uint32_t edge = successors->start[block]; edge < successors->start[block + 1]; ++edge, ++d->work)
    {
        const uint32_t outcome = outcome_of_edge(d, search, block, successors->blocks[edge]);

        if (agreed && outcome && outcome != agreed)
        {
            *VECTOR_PUSH(d->arena, &d->blocks) = block;
            return OUTCOME_OF_BLOCK + block * 2 + 1;
        }
        agreed = outcome ? outcome : agreed;
    }
    return agreed;
}

void deciders_find(struct deciders *d, enum decision decision, uint32_t block)
{
    const struct vsir_cfg *cfg = &d->flow->cfg;
    struct search search = {.decision = decision, .goal = block};

    if (decision == DECISION_ENTRY)
    {
        search.first = cfg->order_index[d->flow->dominators.immediate[block]];
        search.last = cfg->order_index[block] - 1;
    }
    else
    {
        search.loop = d->flow->forest.innermost[block];
        search.first = cfg->order_index[block];
        search.last = d->loop_ends[search.loop];
    }
    d->blocks.count = 0;
    for (uint32_t i = search.last + 1; i-- > search.first; ++d->work)
        d->outcomes[cfg->order[i]] = outcome_of_block(d, &search, cfg->order[i]);
}
