/* Chooses between scopes and guards. Each costs one branch. A guard lets any jump pass one follower; a scope lets
 * the jumps to one target pass any number, but costs a second branch if a longer jump has to cross it.
 *
 * Guards alone are always enough, so the choice of scopes cannot make the result wrong. */
#include "cfg/layout.h"
#include "cfg/thresholds.h"

#define NO_RANK UINT32_MAX
#define MANY_STARTS UINT32_MAX

struct traffic
{
    /* The least rank that a jump from under the site is bound for. */
    uint32_t farthest;
    /* Of the jumps to a follower that do not start right before it: the highest rank at which one starts, and the
     * follower where all start, or MANY_STARTS. */
    uint32_t earliest_rank, start;
    /* The least rank that lanes are bound for when they come to a follower. */
    uint32_t pending;
    uint32_t depth;
    uint8_t scope_depth;
    /* Under the site: a break or continue of its region; a return. */
    bool leaves_loop, returns;
    /* What passes over the follower: some jump of any kind; a break or continue of its region, or a return. */
    bool passed, passed_by_exit;
};

/* What lies round a site: the follower that ends the innermost scope, and the count of scopes. */
struct nesting
{
    uint32_t scope, scope_depth;
};

/* Sets each site's landing, "after" and rank. */
static void chain_followers(struct vsir_site *sites, struct traffic *traffic, uint32_t count)
{
    for (uint32_t i = 1; i < count; ++i)
    {
        struct vsir_site *site = &sites[i];
        uint32_t next = site->after;

        for (uint32_t follower = site->last_follower; follower; follower = sites[follower].previous_follower)
        {
            sites[follower].after = next;
            sites[follower].rank = sites[next].rank + 1;
            next = follower;
        }
        site->landing = next;
        for (uint32_t j = 0; j < 2; ++j)
        {
            if (site->ways[j] == VSIR_WAY_ARM)
                sites[site->targets[j]].after = next;
        }
        traffic[i] = (struct traffic){.farthest = NO_RANK, .pending = NO_RANK};
    }
}

static void merge_traffic(struct traffic *into, const struct traffic *from)
{
    into->farthest = min_u32(into->farthest, from->farthest);
    into->leaves_loop |= from->leaves_loop;
    into->returns |= from->returns;
}

static void note_way(const struct vsir_site *sites, struct traffic *traffic, uint32_t index, uint32_t way)
{
    const struct vsir_site *site = &sites[index];
    struct traffic *here = &traffic[index], *there = &traffic[site->targets[way]];

    here->leaves_loop |= site->ways[way] == VSIR_WAY_BREAK_LOOP || site->ways[way] == VSIR_WAY_CONTINUE;
    here->returns |= site->ways[way] == VSIR_WAY_RETURN;
    if (site->ways[way] == VSIR_WAY_ARM)
        merge_traffic(here, there);
    if (site->ways[way] != VSIR_WAY_FALL)
        return;
    here->farthest = min_u32(here->farthest, sites[site->targets[way]].rank);
    if (site->landing == site->targets[way])
        return;
    there->earliest_rank = max_u32(there->earliest_rank, sites[site->landing].rank);
    if (!there->start)
        there->start = site->landing;
    else if (there->start != site->landing)
        there->start = MANY_STARTS;
}

static bool wants_scope(
        const struct vsir_site *follower, const struct traffic *traffic, bool crossed, uint32_t row_rank)
{
    /* Where jumps cross, those in the follower's own row are likely to need their guards anyway. */
    if (crossed)
        return traffic->earliest_rank >= row_rank + VSIR_GUARDS_WORTH_A_CROSSING;
    return traffic->start == MANY_STARTS || traffic->earliest_rank > follower->rank + 1;
}

/* Works from the inside out, so that the jumps from under a site are known when its followers are weighed. */
static void propose_scopes(const struct vsir_layout *layout, struct traffic *traffic)
{
    struct vsir_site *sites = layout->sites;

    for (uint32_t i = layout->site_count - 1; i; --i)
    {
        const struct vsir_site *site = &sites[i];
        const bool is_flat_row = layout->flat[site->region] && layout->heads[site->region] == i;
        struct traffic *here = &traffic[i];

        note_way(sites, traffic, i, 0);
        note_way(sites, traffic, i, 1);
        if (site->body)
            here->returns |= traffic[site->body].returns;
        for (uint32_t follower = site->landing; follower != site->after; follower = sites[follower].after)
        {
            const bool crossed = here->farthest < sites[follower].rank;

            traffic[follower].passed_by_exit = here->leaves_loop || here->returns;
            traffic[follower].passed = !is_flat_row && (crossed || traffic[follower].passed_by_exit);
            sites[follower].ends_scope = !is_flat_row
                    && wants_scope(&sites[follower], &traffic[follower], crossed, sites[site->landing].rank);
            merge_traffic(here, &traffic[follower]);
        }
    }
}

/* A jump leaves every scope that ends at or before its target, and falls the rest of the way. */
static void route_jump(struct vsir_site *sites, struct traffic *traffic, struct vsir_site *site, uint32_t way)
{
    const uint32_t rank = sites[site->targets[way]].rank;
    uint32_t arrival = site->landing;

    ASSERT(rank && rank <= sites[site->landing].rank);
    if (sites[site->inner_scope].rank >= rank)
    {
        site->ways[way] = VSIR_WAY_BREAK_SCOPE;
        arrival = site->inner_scope;
        while (sites[sites[arrival].outer_scope].rank >= rank)
        {
            sites[arrival].relays_break = true;
            arrival = sites[arrival].outer_scope;
        }
    }
    traffic[arrival].pending = min_u32(traffic[arrival].pending, rank);
}

static void enter_site(struct vsir_site *sites, struct traffic *traffic, uint32_t index, struct nesting nesting)
{
    sites[index].outer_scope = nesting.scope;
    traffic[index].scope_depth = (uint8_t)nesting.scope_depth;
}

/* The scope that ends at the last follower is the outermost. Returns the nesting inside them all. */
static struct nesting grant_scopes(struct vsir_site *sites, struct traffic *traffic, uint32_t index)
{
    struct nesting nesting = {sites[index].outer_scope, traffic[index].scope_depth};

    for (uint32_t follower = sites[index].last_follower; follower; follower = sites[follower].previous_follower)
    {
        enter_site(sites, traffic, follower, nesting);
        if (nesting.scope_depth == VSIR_MAX_NESTED_SCOPES)
            sites[follower].ends_scope = false;
        if (sites[follower].ends_scope)
            nesting = (struct nesting){follower, nesting.scope_depth + 1};
    }
    return nesting;
}

/* Works from the outside in. */
static void open_scopes(const struct vsir_layout *layout, struct traffic *traffic)
{
    struct vsir_site *sites = layout->sites;

    for (uint32_t i = 1; i < layout->site_count; ++i)
    {
        struct vsir_site *site = &sites[i];
        const struct nesting inside = grant_scopes(sites, traffic, i);

        site->inner_scope = inside.scope;
        /* No jump leaves a loop for a scope round it. */
        if (site->body)
            enter_site(sites, traffic, site->body, (struct nesting){0, inside.scope_depth});
        for (uint32_t way = 0; way < 2; ++way)
        {
            if (site->ways[way] == VSIR_WAY_ARM)
                enter_site(sites, traffic, site->targets[way], inside);
            else if (site->ways[way] == VSIR_WAY_FALL)
                route_jump(sites, traffic, site, way);
        }
    }
}

/* A follower is guarded if lanes come to it that are bound for a later one. */
static void set_guards(const struct vsir_layout *layout, struct traffic *traffic)
{
    struct vsir_site *sites = layout->sites;

    for (uint32_t i = layout->site_count - 1; i; --i)
    {
        for (uint32_t follower = sites[i].landing; follower != sites[i].after; follower = sites[follower].after)
        {
            struct traffic *next = &traffic[sites[follower].after];

            sites[follower].guarded = traffic[follower].pending < sites[follower].rank;
            if (sites[follower].guarded)
                next->pending = min_u32(next->pending, traffic[follower].pending);
        }
    }
}

/* To a driver, each follower that a jump passes over nests the rest of its row. A relay or a guard is a level of its
 * own if another jump passes as well. Returns the depth inside all the row's scopes. */
static uint32_t set_depths_of_followers(const struct vsir_site *sites, struct traffic *traffic, uint32_t index)
{
    uint32_t inside = traffic[index].depth, passed = 0;

    for (uint32_t follower = sites[index].last_follower; follower; follower = sites[follower].previous_follower)
    {
        traffic[follower].depth = inside;
        inside += sites[follower].ends_scope;
    }
    for (uint32_t follower = sites[index].landing; follower != sites[index].after; follower = sites[follower].after)
    {
        const struct vsir_site *site = &sites[follower];
        struct traffic *here = &traffic[follower];

        passed += here->passed;
        passed += site->relays_break && here->passed_by_exit;
        here->depth += passed;
        here->depth += site->guarded && (here->passed_by_exit || site->outer_scope);
    }
    return inside;
}

/* The greatest depth, as a driver would count it. */
static uint32_t measure_depth(const struct vsir_layout *layout, struct traffic *traffic)
{
    uint32_t deepest = 0;

    for (uint32_t i = 1; i < layout->site_count; ++i)
    {
        const struct vsir_site *site = &layout->sites[i];
        const uint32_t inside = set_depths_of_followers(layout->sites, traffic, i) + 1;

        deepest = max_u32(deepest, traffic[i].depth);
        if (site->body)
            traffic[site->body].depth = inside;
        for (uint32_t way = 0; way < 2; ++way)
        {
            if (site->ways[way] == VSIR_WAY_ARM)
                traffic[site->targets[way]].depth = inside;
        }
    }
    return deepest;
}

bool vsir_route_jumps(struct vsir_layout *layout)
{
    struct arena *scratch = layout->regions->program->scratch;
    const struct arena_mark mark = arena_mark(scratch);
    struct traffic *traffic = ARENA_NEW_UNCLEARED(scratch, struct traffic, layout->site_count);
    uint32_t depth;

    traffic[0] = (struct traffic){0};
    chain_followers(layout->sites, traffic, layout->site_count);
    propose_scopes(layout, traffic);
    open_scopes(layout, traffic);
    set_guards(layout, traffic);
    depth = measure_depth(layout, traffic);
    arena_release(scratch, mark);
    return depth <= VSIR_TRUSTED_DEPTH;
}
