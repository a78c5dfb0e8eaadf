/* Builds the tree of sites. Steps are placed in topological order, each under the common ancestor of its
 * predecessors. That ancestor is found in the tree as it is being built, so when a deep step is lifted to the top of
 * its region, whatever it leads to comes up after it. */
#include "cfg/layout.h"

/* How deep a flattened layout may place a step. Scopes come on top of it. */
#define FLAT_DEPTH 32u
/* Room that a loop needs for each level inside it (a guard and the loop), and for its innermost body. */
#define DEPTH_PER_LOOP 2u
#define DEPTH_OF_BODY 4u

/* With one skew-binary link upwards for each site, a common ancestor takes logarithmic time (Myers, 1983). */
struct ancestry
{
    uint32_t parent, far_ancestor, level;
    /* The most constructs that can end up round the site. */
    uint32_t depth;
};

struct step
{
    /* Forward edges: all of them, and those from steps that are not placed yet. */
    uint32_t edge_count, waiting;
    /* The common ancestor of the others. */
    uint32_t owner;
    uint32_t site;
};

struct placer
{
    struct vsir_layout *layout;
    const struct vsir_regions *regions;
    const struct vsir_block *blocks;
    bool flatten;
    struct ancestry *ancestry;
    /* By block. */
    struct step *steps;
    uint32_t *ready, ready_count;
};

static enum vsir_way_kind classify_edge(const struct vsir_region *region, uint32_t target)
{
    if (target == region->header)
        return VSIR_WAY_CONTINUE;
    return target == region->exit ? VSIR_WAY_BREAK_LOOP : VSIR_WAY_FALL;
}

static void count_edge(struct placer *p, uint32_t region, uint32_t target)
{
    if (classify_edge(&p->regions->items[region], target) == VSIR_WAY_FALL)
        p->steps[target].waiting = ++p->steps[target].edge_count;
}

static void count_edges(struct placer *p)
{
    const struct vsir_regions *regions = p->regions;

    for (uint32_t block = 0; block < regions->home.count; ++block)
    {
        for (uint32_t i = 0; regions->home.items[block] != VSIR_NO_BLOCK && i < p->blocks[block].successor_count; ++i)
            count_edge(p, regions->home.items[block], p->blocks[block].successors[i]);
    }
    for (uint32_t loop = 1; loop < regions->count; ++loop)
    {
        if (regions->items[loop].exit != VSIR_NO_BLOCK)
            count_edge(p, regions->items[loop].parent, regions->items[loop].exit);
    }
}

static uint32_t common_ancestor(const struct ancestry *sites, uint32_t a, uint32_t b)
{
    while (a != b)
    {
        if (sites[a].level > sites[b].level)
        {
            a = sites[sites[a].far_ancestor].level >= sites[b].level ? sites[a].far_ancestor : sites[a].parent;
        }
        else if (sites[b].level > sites[a].level)
        {
            b = sites[sites[b].far_ancestor].level >= sites[a].level ? sites[b].far_ancestor : sites[b].parent;
        }
        else
        {
            const bool far = sites[a].far_ancestor != sites[b].far_ancestor;

            a = far ? sites[a].far_ancestor : sites[a].parent;
            b = far ? sites[b].far_ancestor : sites[b].parent;
        }
    }
    return a;
}

static uint32_t add_site(struct placer *p, enum vsir_site_kind kind, uint32_t region, uint32_t parent, uint32_t depth)
{
    const struct ancestry *above = &p->ancestry[parent], *far = &p->ancestry[above->far_ancestor];
    const bool doubles = above->level - far->level == far->level - p->ancestry[far->far_ancestor].level;
    const uint32_t site = p->layout->site_count++;

    p->ancestry[site] = (struct ancestry){parent, doubles ? far->far_ancestor : parent, above->level + 1, depth};
    p->layout->sites[site] = (struct vsir_site){.kind = (uint8_t)kind, .region = region};
    return site;
}

static void add_follower(struct vsir_layout *layout, uint32_t owner, uint32_t site)
{
    layout->sites[site].previous_follower = layout->sites[owner].last_follower;
    layout->sites[owner].last_follower = site;
}

/* Until all is placed, a fall names a block rather than a site. */
static void add_way(struct placer *p, uint32_t site_index, uint32_t way, uint32_t target)
{
    struct vsir_site *site = &p->layout->sites[site_index];
    struct step *step = &p->steps[target];

    if ((site->ways[way] = (uint8_t)classify_edge(&p->regions->items[site->region], target)) != VSIR_WAY_FALL)
        return;
    site->targets[way] = target;
    step->owner = step->owner ? common_ancestor(p->ancestry, step->owner, site_index) : site_index;
    if (!--step->waiting)
        p->ready[p->ready_count++] = target;
}

static void add_ways_of_block(struct placer *p, uint32_t site, uint32_t block_index)
{
    const struct vsir_block *block = &p->blocks[block_index];

    p->layout->sites[site].block = block_index;
    if (!block->successor_count)
        p->layout->sites[site].ways[0] =
                block->terminator == VSIR_TERMINATOR_RETURN ? VSIR_WAY_RETURN : VSIR_WAY_UNREACHABLE;
    for (uint32_t i = block->successor_count; i--;)
        add_way(p, site, i, block->successors[i]);
}

static void open_loop(struct placer *p, uint32_t site, uint32_t loop)
{
    const struct vsir_region *region = &p->regions->items[loop];
    const uint32_t body = add_site(p, VSIR_SITE_BLOCK, loop, site, p->ancestry[site].depth + 1);

    p->layout->sites[site].block = region->header;
    p->layout->sites[site].body = p->layout->heads[loop] = body;
    if (region->exit != VSIR_NO_BLOCK)
        add_way(p, site, 0, region->exit);
    add_ways_of_block(p, body, region->header);
}

static void place_step(struct placer *p, uint32_t block)
{
    struct vsir_layout *layout = p->layout;
    struct step *step = &p->steps[block];
    uint32_t owner = step->owner, depth, room = 0;
    const uint32_t region = layout->sites[owner].region, home = p->regions->home.items[block];
    const uint32_t head = layout->heads[region];
    bool is_arm = step->edge_count == 1 && layout->sites[owner].ways[1];

    /* Any follower may turn out to be guarded, or to come after a conditional jump, which drivers nest. */
    if (!is_arm && layout->sites[owner].last_follower)
        depth = p->ancestry[layout->sites[owner].last_follower].depth + 1;
    else
        depth = p->ancestry[owner].depth + (layout->sites[owner].ways[1] != VSIR_WAY_NONE);
    if (home != region)
        room = (p->regions->items[home].height + 1) * DEPTH_PER_LOOP + DEPTH_OF_BODY;
    if (p->flatten && depth + room > FLAT_DEPTH && depth > p->ancestry[head].depth + 1)
    {
        layout->flat[region] = true;
        owner = head;
        depth = p->ancestry[head].depth + 1;
        is_arm = false;
    }

    step->site = add_site(p, home != region ? VSIR_SITE_LOOP : VSIR_SITE_BLOCK, region, owner, depth);
    if (is_arm)
        layout->sites[owner].ways[p->blocks[layout->sites[owner].block].successors[0] != block] = VSIR_WAY_ARM;
    else
        add_follower(layout, owner, step->site);
    if (home != region)
        open_loop(p, step->site, home);
    else
        add_ways_of_block(p, step->site, block);
}

/* The sites at the end of a flat region that stand for its breaks, and for its continues or returns. */
struct region_ends
{
    uint32_t breaks, ends;
};

static void resolve_targets(struct placer *p)
{
    struct vsir_layout *layout = p->layout;
    struct region_ends *ends =
            p->flatten ? ARENA_NEW(p->regions->program->arena, struct region_ends, p->regions->count) : NULL;

    for (uint32_t i = 1, count = layout->site_count; i < count; ++i)
    {
        struct vsir_site *site = &layout->sites[i];

        for (uint32_t j = 0; j < 2; ++j)
        {
            const enum vsir_way_kind way = site->ways[j];
            const bool breaks = way == VSIR_WAY_BREAK_LOOP;
            uint32_t *end;

            if (way == VSIR_WAY_ARM || way == VSIR_WAY_FALL)
                site->targets[j] = p->steps[site->targets[j]].site;
            if (!ends || !layout->flat[site->region]
                    || !(breaks || way == (site->region ? VSIR_WAY_CONTINUE : VSIR_WAY_RETURN)))
                continue;
            if (!*(end = breaks ? &ends[site->region].breaks : &ends[site->region].ends))
                *end = add_site(p, breaks ? VSIR_SITE_BREAK : VSIR_SITE_END, site->region, 0, 0);
            site->ways[j] = VSIR_WAY_FALL;
            site->targets[j] = *end;
        }
    }
    for (uint32_t region = 0; ends && region < p->regions->count; ++region)
    {
        if (ends[region].breaks)
            add_follower(layout, layout->heads[region], ends[region].breaks);
        if (ends[region].ends)
            add_follower(layout, layout->heads[region], ends[region].ends);
    }
}

void vsir_place_steps(struct vsir_layout *layout, const struct vsir_regions *regions, bool flatten)
{
    struct placer p = {
            .layout = layout, .regions = regions, .blocks = regions->function->blocks.items, .flatten = flatten};
    const size_t most_sites = 1 + (size_t)regions->home.count + (size_t)regions->count * (flatten ? 3 : 1);
    struct arena *arena = regions->program->arena;

    *layout = (struct vsir_layout){.regions = regions,
            .sites = ARENA_NEW_UNCLEARED(arena, struct vsir_site, most_sites),
            .site_count = 1,
            .flat = ARENA_NEW(arena, bool, regions->count),
            .heads = ARENA_NEW(arena, uint32_t, regions->count)};
    p.ancestry = ARENA_NEW_UNCLEARED(arena, struct ancestry, most_sites);
    p.steps = ARENA_NEW(arena, struct step, regions->home.count);
    p.ready = ARENA_NEW_UNCLEARED(arena, uint32_t, regions->home.count);
    layout->sites[0] = (struct vsir_site){0};
    p.ancestry[0] = (struct ancestry){0};

    count_edges(&p);
    layout->heads[0] = add_site(&p, VSIR_SITE_BLOCK, 0, 0, 0);
    add_ways_of_block(&p, layout->heads[0], 0);
    while (p.ready_count)
        place_step(&p, p.ready[--p.ready_count]);
    resolve_targets(&p);
}
