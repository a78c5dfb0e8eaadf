/* Chooses between scopes and guards. Each costs one branch. A guard lets any jump pass one follower; a scope lets
 * the jumps to one target pass any number, but costs a second branch if a longer jump has to cross it.
 *
 * Guards alone are always enough, so the choice of scopes cannot make the result wrong. */
#include "cfg/layout.h"

/* lavapipe silently miscomputes beyond 80 nested selections, and adds some of its own to those counted here. */
#define TRUSTED_DEPTH 48u
#define MAX_NESTED_SCOPES 6u
/* The guards that a crossed scope has to spare in order to pay for itself. */
#define GUARDS_WORTH_A_CROSSING 3u
#define NO_RANK UINT32_MAX

struct traffic
{
    /* The least rank that a jump from under the site is bound for. */
    uint32_t farthest;
    /* Of the jumps to a follower that do not start right before it: the highest rank at which one starts, and the
     * follower where all start, or NO_RANK if they differ. */
    uint32_t earliest_rank, start;
    /* The least rank that lanes are bound for when they come to a follower. */
    uint32_t pending;
    uint32_t depth;
    uint8_t scope_depth;
    /* Under the site: a break or continue of its region; a return. */
    bool leaves_loop, returns;
    /* Some jump of any kind passes over the follower. */
    bool passed;
};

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
    there->start = !there->start || there->start == site->landing ? site->landing : NO_RANK;
}

static bool wants_scope(
        const struct vsir_site *follower, const struct traffic *traffic, bool crossed, uint32_t row_rank)
{
    /* Where jumps cross, those in the follower's own row are likely to need their guards anyway. */
    if (crossed)
        return traffic->earliest_rank >= row_rank + GUARDS_WORTH_A_CROSSING;
    return traffic->start == NO_RANK || traffic->earliest_rank > follower->rank + 1;
}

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

            traffic[follower].passed = !is_flat_row && (crossed || here->leaves_loop || here->returns);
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

    if (sites[site->inner_scope].rank >= rank)
    {
        site->ways[way] = VSIR_WAY_BREAK_SCOPE;
        for (arrival = site->inner_scope; sites[sites[arrival].outer_scope].rank >= rank;
                arrival = sites[arrival].outer_scope)
            sites[arrival].relays_break = true;
    }
    traffic[arrival].pending = min_u32(traffic[arrival].pending, rank);
}

static void enter_site(struct vsir_site *sites, struct traffic *traffic, uint32_t index, uint32_t scope,
        uint32_t scope_depth, uint32_t depth)
{
    sites[index].outer_scope = scope;
    traffic[index].scope_depth = (uint8_t)scope_depth;
    traffic[index].depth = depth;
}

/* Grants scopes from the outside in, and returns the greatest depth as a driver would count it. */
static uint32_t open_scopes(const struct vsir_layout *layout, struct traffic *traffic)
{
    struct vsir_site *sites = layout->sites;
    uint32_t deepest = 0;

    for (uint32_t i = 1; i < layout->site_count; ++i)
    {
        struct vsir_site *site = &sites[i];
        uint32_t scope = site->outer_scope, scope_depth = traffic[i].scope_depth, depth = traffic[i].depth, passed = 0;

        deepest = max_u32(deepest, depth);
        for (uint32_t follower = site->last_follower; follower; follower = sites[follower].previous_follower)
        {
            enter_site(sites, traffic, follower, scope, scope_depth, depth);
            if (!(sites[follower].ends_scope &= scope_depth < MAX_NESTED_SCOPES))
                continue;
            scope = follower;
            ++scope_depth;
            ++depth;
        }
        for (uint32_t follower = site->landing; follower != site->after; follower = sites[follower].after)
            traffic[follower].depth += passed += traffic[follower].passed;

        site->inner_scope = scope;
        if (site->body)
            enter_site(sites, traffic, site->body, 0, scope_depth, depth + 1);
        for (uint32_t j = 0; j < 2; ++j)
        {
            if (site->ways[j] == VSIR_WAY_ARM)
                enter_site(sites, traffic, site->targets[j], scope, scope_depth, depth + 1);
            else if (site->ways[j] == VSIR_WAY_FALL)
                route_jump(sites, traffic, site, j);
        }
    }
    return deepest;
}

static void set_guards(const struct vsir_layout *layout, struct traffic *traffic)
{
    struct vsir_site *sites = layout->sites;

    for (uint32_t i = layout->site_count - 1; i; --i)
    {
        for (uint32_t follower = sites[i].landing; follower != sites[i].after; follower = sites[follower].after)
        {
            struct traffic *next = &traffic[sites[follower].after];

            if ((sites[follower].guarded = traffic[follower].pending < sites[follower].rank))
                next->pending = min_u32(next->pending, traffic[follower].pending);
        }
    }
}

bool vsir_route_jumps(struct vsir_layout *layout)
{
    struct traffic *traffic = ARENA_NEW_UNCLEARED(layout->regions->program->arena, struct traffic, layout->site_count);
    uint32_t depth;

    traffic[0] = (struct traffic){0};
    chain_followers(layout->sites, traffic, layout->site_count);
    propose_scopes(layout, traffic);
    depth = open_scopes(layout, traffic);
    set_guards(layout, traffic);
    return depth <= TRUSTED_DEPTH;
}
