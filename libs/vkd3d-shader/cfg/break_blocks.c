/* In "if (c) { unlock(); break; }" the arm reaches no back edge, so it is outside the natural loop. After the loop it
 * would wait for the lanes that wait for it. So code that lanes could tell apart in the two places is tied into the
 * loop, by a back edge that is never taken, as DXC does with dx.break. No size plays a part here. A break
 * block that indexes descriptors by the loop's counter is tied in too, for speed.
 *
 * A graph does not say where the source's loop ended. One edge is taken for its end; what the other exits lead to,
 * until they meet that one, are break blocks. The end is in doubt where there are other exits, and where the loop
 * waits: "while (true) if (lock()) { unlock(); break; }" has its release after the only exit. So there, too, what is
 * needed comes inside. Memory is in no order after a loop without a barrier, so taking in too much cannot be wrong,
 * with two exceptions: a convergent operation, and a later wait for the lanes that are still in the loop. */
#include "base/budget.h"
#include "cfg/loop_index.h"
#include "cfg/structurizer.h"
#include "cfg/ties.h"
#include "cfg/waiting.h"

/* Code is walked once for each loop that it may join, and loops that join each other nest. So only a function that is
 * far beyond SPIR-V's limit on nesting, or made to be slow, costs this many steps. */
#define WORK_LIMIT 0x4000000u
#define STEPS_PER_TIE 256u

/* What the paths from a loop to a block have passed. */
enum path_flag
{
    BY_END = 0x1,
    BY_BREAK = 0x2,
    PAST_LOOP = 0x4,
    PAST_WAIT = 0x8,
    /* A write to the very address that the loop polls. */
    PAST_RELEASE = 0x10,
};

struct exit_edge
{
    uint32_t from, to;
    /* The same loop's next one; 0 is none. */
    uint32_t next;
};

/* All but "edge_count" are for the walk from loop "walk". */
struct arrival
{
    uint32_t edge_count;
    uint32_t walk, edges_seen, paths;
    /* It has a tie, or leads to a block that has. */
    bool is_tied;
};

struct tier
{
    struct vsir_program *program;
    struct vsir_function *function;
    const struct vsir_analyses *analyses;
    const struct vsir_sharing *sharing;
    struct vsir_waiting waiting;
    struct work_budget budget;
    /* By loop. */
    uint32_t *first_exit;
    VECTOR(struct exit_edge) exits;
    /* By block. */
    struct arrival *arrivals;
    VECTOR(struct vsir_tie) ties;

    /* For the loop at hand: whether it has exits beside its end, and whether the end depends on a poll. */
    uint32_t loop;
    bool has_breaks, ends_on_poll;
    /* The blocks that can be reached only through its exits, in topological order, and what they share. */
    VECTOR(uint32_t) reached;
    struct vsir_sharing exit_sharing;
    bool has_loop_index;
};

static void find_exits(struct tier *t)
{
    const struct vsir_loop_forest *forest = &t->analyses->forest;
    const struct vsir_cfg *cfg = &t->analyses->cfg;

    *VECTOR_PUSH(t->program->scratch, &t->exits) = (struct exit_edge){0};
    for (uint32_t place = 0; place < cfg->reachable_count; ++place)
    {
        const uint32_t from = cfg->order[place];

        for (uint32_t edge = cfg->successors.start[from]; edge < cfg->successors.start[from + 1]; ++edge)
        {
            const uint32_t to = cfg->successors.blocks[edge];
            const bool is_forward = !vsir_cfg_is_back_edge(cfg, from, to);
            uint32_t around = forest->innermost[to];

            t->arrivals[to].edge_count += is_forward;
            if (is_forward && forest->loops[around].header == to)
                around = forest->loops[around].parent;
            for (uint32_t loop = forest->innermost[from]; loop != around; loop = forest->loops[loop].parent)
            {
                ASSERT(loop);
                *VECTOR_PUSH(t->program->scratch, &t->exits) = (struct exit_edge){from, to, t->first_exit[loop]};
                t->first_exit[loop] = t->exits.count - 1;
            }
        }
    }
}

static bool has_several_exits(const struct tier *t, uint32_t loop)
{
    return t->exits.items[t->first_exit[loop]].next;
}

/* How like a loop's own test an exit looks. Each sign outweighs all those after it. */
static uint32_t rate_as_end(const struct tier *t, const struct exit_edge *edge)
{
    const struct vsir_block *block = &t->function->blocks.items[edge->from];
    const uint32_t header = t->analyses->forest.loops[t->loop].header;
    const bool signs[] = {
            /* dx.break ends a break block, so what follows is after the loop. */
            vsir_is_constant(t->program, block->condition),
            !vsir_branches_on_poll(&t->waiting, t->loop, edge->from),
            block->successors[0] == header || block->successors[1] == header,
            edge->from == header,
    };
    uint32_t rating = 0;

    ASSERT(block->terminator == VSIR_TERMINATOR_BRANCH);
    for (size_t i = 0; i < ARRAY_SIZE(signs); ++i)
        rating = rating * 2 + signs[i];
    return rating;
}

static uint32_t choose_end(const struct tier *t)
{
    uint32_t end = t->first_exit[t->loop];

    for (uint32_t i = t->exits.items[end].next; i; i = t->exits.items[i].next)
    {
        if (rate_as_end(t, &t->exits.items[i]) > rate_as_end(t, &t->exits.items[end]))
            end = i;
    }
    return end;
}

/* Whether a lane that has come by these paths may still be on its way to release what the loop waits for. */
static bool seeks_release(const struct tier *t, uint32_t paths)
{
    return t->waiting.waits[t->loop] && (t->ends_on_poll || !(paths & BY_BREAK));
}

static bool may_be_break_block(const struct tier *t, uint32_t paths)
{
    return !(paths & BY_END) || (t->has_breaks && !(paths & (BY_BREAK | PAST_LOOP)));
}

/* Adds to a header's paths, and returns whether the walk may go into its loop. */
static bool enter_loop(const struct tier *t, uint32_t header, uint32_t *paths)
{
    const uint32_t inner = t->analyses->forest.innermost[header];

    *paths |= t->waiting.waits[inner] ? PAST_LOOP | PAST_WAIT : PAST_LOOP;
    if (t->sharing[inner].is_convergent)
        return false;
    /* Otherwise a row of loops with early returns could become a nest, though no lane waits in any. */
    if (!t->sharing[t->loop].polls && has_several_exits(t, inner))
        return false;
    if (!t->waiting.waits[inner])
        return true;
    /* It may wait for the lanes that are still in this loop, so it comes inside only while they wait for its lane. */
    if (!t->waiting.waits[t->loop] || (*paths & PAST_RELEASE))
        return false;
    return !(*paths & BY_END) || t->waiting.last_release[t->loop] > t->analyses->cfg.order_index[header];
}

static void follow_edge(struct tier *t, uint32_t from, uint32_t to, uint32_t paths)
{
    const struct vsir_loop_forest *forest = &t->analyses->forest;
    struct arrival *arrival = &t->arrivals[to];

    if (vsir_cfg_is_back_edge(&t->analyses->cfg, from, to))
        return;
    if (arrival->walk != t->loop)
        *arrival = (struct arrival){.edge_count = arrival->edge_count, .walk = t->loop};
    arrival->paths |= paths;
    if (++arrival->edges_seen < arrival->edge_count)
        return;
    if (forest->loops[forest->innermost[to]].header == to && !enter_loop(t, to, &arrival->paths))
        return;
    if (may_be_break_block(t, arrival->paths) || seeks_release(t, arrival->paths))
        *VECTOR_PUSH(t->program->scratch, &t->reached) = to;
}

static void spend(struct tier *t, uint32_t steps)
{
    if (!budget_spend(&t->budget, steps))
        fail_unsupported(t->program->context, CFG_ERROR_NESTED_TOO_DEEPLY,
                "Too many of the %" PRIu32 " loops lie in the break blocks of others.", t->analyses->forest.count - 1);
}

static bool needs_loop_index(const struct tier *t, uint32_t paths, vsir_id id)
{
    const struct vsir_block *header = &t->function->blocks.items[t->analyses->forest.loops[t->loop].header];

    return !(paths & BY_END) && (vsir_get(t->program, id)->flags & VSIR_FLAG_NON_UNIFORM)
            && vsir_is_indexed_by_loop(t->program, header, id);
}

static void walk_block(struct tier *t, uint32_t index)
{
    const struct vsir_block *block = &t->function->blocks.items[index];
    uint32_t paths = t->arrivals[index].paths;

    spend(t, 1);
    VSIR_FOR_EACH_IN_BLOCK (id, t->program, block)
    {
        const struct vsir_sharing sharing = vsir_sharing_of(t->program, id);

        spend(t, 1);
        if (sharing.is_convergent)
            return;
        if (may_be_break_block(t, paths))
            vsir_add_sharing(&t->exit_sharing, &sharing);
        if (sharing.writes && vsir_is_polled_address(&t->waiting, t->loop, id))
            paths |= PAST_RELEASE;
        t->has_loop_index |= needs_loop_index(t, paths, id);
    }
    for (uint32_t i = 0; i < block->successor_count; ++i)
        follow_edge(t, index, block->successors[i], paths);
}

static bool is_release(const struct tier *t, uint32_t block, vsir_id id, const struct vsir_sharing *sharing)
{
    const struct vsir_loop_forest *forest = &t->analyses->forest;
    const uint32_t around = forest->innermost[block];

    if (!(sharing->writes & t->sharing[t->loop].polls))
        return false;
    /* A lane may release another word than it polls, as in a chain of flags; but not if all poll the same one. */
    if (!(t->arrivals[block].paths & PAST_WAIT)
            && (t->waiting.polls_vaguely[t->loop] || vsir_is_wide_access(t->program, id)))
        return true;
    /* An atomic that a later loop retries releases nothing. */
    if (t->waiting.waits[around] && t->arrivals[forest->loops[around].header].walk == t->loop)
        return false;
    return vsir_is_polled_address(&t->waiting, t->loop, id);
}

static bool belongs_inside(const struct tier *t, uint32_t block, vsir_id id, const struct vsir_sharing *sharing)
{
    const struct vsir_sharing *loop = &t->sharing[t->loop];
    const uint32_t paths = t->arrivals[block].paths;

    if (!sharing->reads && !sharing->writes)
        return needs_loop_index(t, paths, id);
    if (!(paths & BY_END))
        return vsir_may_release(sharing, loop) || vsir_order_matters(sharing, loop, &t->exit_sharing);
    /* Code that uses what the loop writes is more likely to be after it, and to count on all lanes being done. */
    if (may_be_break_block(t, paths) && !((sharing->reads | sharing->writes) & loop->writes)
            && vsir_order_matters(sharing, loop, &t->exit_sharing))
        return true;
    return seeks_release(t, paths) && is_release(t, block, id, sharing);
}

static bool leads_to_tie(const struct tier *t, uint32_t index)
{
    const struct vsir_block *block = &t->function->blocks.items[index];

    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        const struct arrival *next = &t->arrivals[block->successors[i]];

        if (next->walk == t->loop && next->is_tied)
            return true;
    }
    return false;
}

/* Returns whether it needs one. A break block comes inside whole. After the end, LLVM has merged what is needed with
 * all that follows. */
static bool choose_tie(struct tier *t, uint32_t block)
{
    struct vsir_tie tie = {.block = block, .header = t->analyses->forest.loops[t->loop].header};
    uint32_t length = 0;

    VSIR_FOR_EACH_IN_BLOCK (id, t->program, &t->function->blocks.items[block])
    {
        const struct vsir_sharing sharing = vsir_sharing_of(t->program, id);

        if (sharing.is_convergent)
            break;
        ++length;
        if ((tie.length && !(t->arrivals[block].paths & BY_END)) || belongs_inside(t, block, id, &sharing))
            tie.length = length;
    }
    if (!tie.length)
        return false;
    spend(t, STEPS_PER_TIE);
    *VECTOR_PUSH(t->program->scratch, &t->ties) = tie;
    return true;
}

static void examine_loop(struct tier *t, uint32_t loop)
{
    uint32_t end;

    t->loop = loop;
    t->has_breaks = has_several_exits(t, loop);
    if (!t->first_exit[loop] || (!t->has_breaks && !t->waiting.waits[loop]))
        return;
    end = choose_end(t);
    t->ends_on_poll = vsir_branches_on_poll(&t->waiting, loop, t->exits.items[end].from);
    t->exit_sharing = (struct vsir_sharing){0};
    t->has_loop_index = false;
    t->reached.count = 0;

    for (uint32_t i = t->first_exit[loop]; i; i = t->exits.items[i].next)
        follow_edge(t, t->exits.items[i].from, t->exits.items[i].to, i == end ? BY_END : BY_BREAK);
    for (uint32_t i = 0; i < t->reached.count; ++i)
        walk_block(t, t->reached.items[i]);
    if (!t->waiting.waits[loop] && !t->exit_sharing.reads && !t->exit_sharing.writes && !t->has_loop_index)
        return;
    for (uint32_t i = t->reached.count; i--;)
    {
        const uint32_t block = t->reached.items[i];

        t->arrivals[block].is_tied = leads_to_tie(t, block) || choose_tie(t, block);
    }
}

bool vsir_tie_break_blocks(
        struct vsir_program *program, struct vsir_function *function, const struct vsir_analyses *analyses)
{
    struct tier t = {.program = program, .function = function, .analyses = analyses, .budget.limit = WORK_LIMIT};

    ASSERT(!analyses->forest.irreducible);
    if (analyses->forest.count == 1 || (program->properties.flags & VSIR_PROGRAM_EXACT_LOOPS))
        return false;
    if (!vsir_has_shared_memory(program) && !vsir_has_descriptor_arrays(program))
        return false;
    t.sharing = vsir_sharing_of_loops(program, function, analyses);
    vsir_waiting_init(&t.waiting, program, function, analyses, t.sharing);
    t.first_exit = ARENA_NEW(program->scratch, uint32_t, analyses->forest.count);
    t.arrivals = ARENA_NEW(program->scratch, struct arrival, analyses->cfg.block_count);
    find_exits(&t);
    for (uint32_t loop = 1; loop < analyses->forest.count; ++loop)
        examine_loop(&t, loop);
    if (t.ties.count)
        vsir_make_ties(program, function, t.ties.items, t.ties.count);
    return t.ties.count;
}
