#include "cfg/waiting.h"

/* Returns whether a temp has come to depend on a later poll. "temps" is to temps what "latest_poll" is to values. */
static bool trace_block(const struct vsir_waiting *w, uint32_t place, uint32_t *temps)
{
    bool has_changed = false;

    VSIR_FOR_EACH_IN_BLOCK (id, w->program, &w->function->blocks.items[w->analyses->cfg.order[place]])
    {
        const struct vsir_instruction *instruction = vsir_get(w->program, id);
        uint32_t latest = instruction->op == VSIR_OP_LOAD_TEMP ? temps[instruction->literal] : 0;

        for (uint32_t i = 0; i < instruction->operand_count; ++i)
            latest = max_u32(latest, w->latest_poll[instruction->operands[i]]);
        if (vsir_sharing_of(w->program, id).polls)
            latest = place + 1;
        if (instruction->op == VSIR_OP_STORE_TEMP && latest > temps[instruction->literal])
        {
            temps[instruction->literal] = latest;
            has_changed = true;
        }
        w->latest_poll[id] = latest;
    }
    return has_changed;
}

/* "is_traced" is by loop. A second round follows what one iteration polls and the next one tests. */
static void trace_polls(struct vsir_waiting *w, const bool *is_traced)
{
    const struct vsir_cfg *cfg = &w->analyses->cfg;
    uint32_t *temps = ARENA_NEW(w->program->scratch, uint32_t, w->function->temps.count);
    bool has_changed = true;

    w->latest_poll = ARENA_NEW(w->program->scratch, uint32_t, w->program->instructions.count);
    for (uint32_t round = 0; round < 2 && has_changed; ++round)
    {
        has_changed = false;
        for (uint32_t place = 0; place < cfg->reachable_count; ++place)
        {
            if (is_traced[w->analyses->forest.innermost[cfg->order[place]]])
                has_changed |= trace_block(w, place, temps);
        }
    }
}

bool vsir_branches_on_poll(const struct vsir_waiting *waiting, uint32_t loop, uint32_t block)
{
    const uint32_t header = waiting->analyses->forest.loops[loop].header;
    const vsir_id condition = waiting->function->blocks.items[block].condition;

    return waiting->latest_poll && waiting->latest_poll[condition] > waiting->analyses->cfg.order_index[header];
}

/* Returns whether any loop waits. */
static bool find_waiting_loops(const struct vsir_waiting *w, const struct vsir_sharing *sharing)
{
    const struct vsir_loop_forest *forest = &w->analyses->forest;
    bool any = false;

    for (uint32_t block = 0; block < w->analyses->cfg.block_count; ++block)
    {
        for (uint32_t loop = forest->innermost[block]; loop; loop = forest->loops[loop].parent)
        {
            if (sharing[loop].polls && vsir_branches_on_poll(w, loop, block))
                any = w->waits[loop] = true;
        }
    }
    return any;
}

static void note_poll(struct vsir_waiting *w, uint32_t block, vsir_id poll, const struct hash_table *last_writes)
{
    const bool is_vague = !vsir_has_constant_address(w->program, poll) || vsir_is_wide_access(w->program, poll);
    const uint64_t key = vsir_address_key(w->program, poll);
    const struct vsir_loop_forest *forest = &w->analyses->forest;

    for (uint32_t loop = forest->innermost[block]; loop; loop = forest->loops[loop].parent)
    {
        *hash_table_slot(w->program->scratch, &w->polled_addresses, loop, key) = 1;
        w->polls_vaguely[loop] |= is_vague;
        w->last_release[loop] = max_u32(w->last_release[loop], hash_table_get(last_writes, 0, key));
    }
}

/* Backwards, so that each poll finds the writes that come after it. */
static void match_addresses(struct vsir_waiting *w)
{
    const struct vsir_cfg *cfg = &w->analyses->cfg;
    struct hash_table last_writes = {0};

    for (uint32_t place = cfg->reachable_count - 1; place; --place)
    {
        VSIR_FOR_EACH_IN_BLOCK (id, w->program, &w->function->blocks.items[cfg->order[place]])
        {
            const struct vsir_sharing sharing = vsir_sharing_of(w->program, id);
            const uint64_t key = sharing.writes ? vsir_address_key(w->program, id) : 0;

            if (sharing.polls)
                note_poll(w, cfg->order[place], id, &last_writes);
            if (sharing.writes && !hash_table_get(&last_writes, 0, key))
                *hash_table_slot(w->program->scratch, &last_writes, 0, key) = place;
        }
    }
}

void vsir_waiting_init(struct vsir_waiting *waiting, const struct vsir_program *program,
        const struct vsir_function *function, const struct vsir_analyses *analyses, const struct vsir_sharing *sharing)
{
    const struct vsir_loop_forest *forest = &analyses->forest;
    bool *is_traced = ARENA_NEW(program->scratch, bool, forest->count), any_polls = false;

    *waiting = (struct vsir_waiting){.program = program, .function = function, .analyses = analyses};
    waiting->waits = ARENA_NEW(program->scratch, bool, forest->count);
    for (uint32_t loop = 1; loop < forest->count; ++loop)
    {
        is_traced[loop] = sharing[loop].polls || is_traced[forest->loops[loop].parent];
        any_polls |= is_traced[loop];
    }
    if (!any_polls)
        return;
    trace_polls(waiting, is_traced);
    if (!find_waiting_loops(waiting, sharing))
        return;
    waiting->last_release = ARENA_NEW(program->scratch, uint32_t, forest->count);
    waiting->polls_vaguely = ARENA_NEW(program->scratch, bool, forest->count);
    match_addresses(waiting);
}

bool vsir_is_polled_address(const struct vsir_waiting *waiting, uint32_t loop, vsir_id access)
{
    return hash_table_get(&waiting->polled_addresses, loop, vsir_address_key(waiting->program, access));
}
