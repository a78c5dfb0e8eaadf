/* Builds the tree of sites. Steps are placed in topological order, each under the common ancestor of its
 * predecessors. That ancestor is found in the tree as it is being built, so when a deep step is lifted to the top of
 * its region, whatever it leads to comes up after it. */
#include "cfg/flatten.h"

/* With one skew-binary link upwards for each site, a common ancestor takes logarithmic time (Myers, 1983). */
struct ancestry
{
    uint32_t parent, far_ancestor, level;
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
    /* NULL unless the layout is to be flattened. */
    struct vsir_flattener *flattener;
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
    if (classify_edge(&p->regions->items[region], target) != VSIR_WAY_FALL)
        return;
    ASSERT(vsir_region_around(p->regions, target) == region);
    ++p->steps[target].edge_count;
    ++p->steps[target].waiting;
}

static void count_edges(struct placer *p)
{
    const struct vsir_regions *regions = p->regions;

    for (uint32_t block = 0; block < regions->home.count; ++block)
    {
        if (regions->home.items[block] == VSIR_NO_BLOCK)
            continue;
        for (uint32_t i = 0; i < p->blocks[block].successor_count; ++i)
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

static uint32_t add_site(struct placer *p, enum vsir_site_kind kind, uint32_t region, uint32_t parent)
{
    const struct ancestry *above = &p->ancestry[parent], *far = &p->ancestry[above->far_ancestor];
    const bool doubles = above->level - far->level == far->level - p->ancestry[far->far_ancestor].level;
    const uint32_t site = vsir_add_site(p->layout, kind, region);

    p->ancestry[site] = (struct ancestry){parent, doubles ? far->far_ancestor : parent, above->level + 1};
    return site;
}

/* Until all is placed, a fall names a block rather than a site. */
static void add_way(struct placer *p, uint32_t site_index, uint32_t way, uint32_t target)
{
    struct vsir_site *site = &p->layout->sites[site_index];
    struct step *step = &p->steps[target];

    site->ways[way] = (uint8_t)classify_edge(&p->regions->items[site->region], target);
    if (site->ways[way] != VSIR_WAY_FALL)
        return;
    site->targets[way] = target;
    step->owner = step->owner ? common_ancestor(p->ancestry, step->owner, site_index) : site_index;
    ASSERT(step->waiting);
    if (!--step->waiting)
        p->ready[p->ready_count++] = target;
}

static void add_ways_of_block(struct placer *p, uint32_t site, uint32_t block_index)
{
    const struct vsir_block *block = &p->blocks[block_index];

    ASSERT(block->successor_count <= 2);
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
    const uint32_t body = add_site(p, VSIR_SITE_BLOCK, loop, site);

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
    uint32_t owner = step->owner;
    const uint32_t region = layout->sites[owner].region, home = p->regions->home.items[block];
    const uint32_t loop = home != region ? home : 0;
    bool is_arm = step->edge_count == 1 && vsir_site_branches(&layout->sites[owner]);

    if (p->flattener && vsir_must_lift_step(p->flattener, owner, is_arm, loop))
    {
        owner = layout->heads[region];
        is_arm = false;
    }

    step->site = add_site(p, loop ? VSIR_SITE_LOOP : VSIR_SITE_BLOCK, region, owner);
    if (is_arm)
    {
        const uint32_t way = p->blocks[layout->sites[owner].block].successors[0] == block ? 0 : 1;

        layout->sites[owner].ways[way] = VSIR_WAY_ARM;
    }
    else
    {
        vsir_add_follower(layout, owner, step->site);
    }
    if (loop)
        open_loop(p, step->site, loop);
    else
        add_ways_of_block(p, step->site, block);
}

static void resolve_targets(const struct placer *p)
{
    for (uint32_t i = 1; i < p->layout->site_count; ++i)
    {
        struct vsir_site *site = &p->layout->sites[i];

        for (uint32_t way = 0; way < 2; ++way)
        {
            if (site->ways[way] != VSIR_WAY_ARM && site->ways[way] != VSIR_WAY_FALL)
                continue;
            site->targets[way] = p->steps[site->targets[way]].site;
            /* A region has no cycles, so every step has been placed, and after its predecessors. */
            ASSERT(site->targets[way] > i);
        }
    }
}

void vsir_place_steps(struct vsir_layout *layout, const struct vsir_regions *regions, bool flatten)
{
    /* Site 0, one for each block, one for each loop, and two ends for each flat region. */
    const size_t most_sites = 1 + (size_t)regions->home.count + (size_t)regions->count * (flatten ? 3 : 1);
    struct placer p = {.layout = layout, .regions = regions, .blocks = regions->function->blocks.items};
    struct vsir_flattener flattener = {.layout = layout};
    struct arena *arena = regions->program->scratch;
    struct arena_mark mark;

    *layout = (struct vsir_layout){.regions = regions,
            .sites = ARENA_NEW_UNCLEARED(arena, struct vsir_site, most_sites),
            .flat = ARENA_NEW(arena, bool, regions->count),
            .heads = ARENA_NEW(arena, uint32_t, regions->count)};
    mark = arena_mark(arena);
    p.ancestry = ARENA_NEW_UNCLEARED(arena, struct ancestry, most_sites);
    p.steps = ARENA_NEW(arena, struct step, regions->home.count);
    p.ready = ARENA_NEW_UNCLEARED(arena, uint32_t, regions->home.count);
    if (flatten)
    {
        flattener.depths = ARENA_NEW(arena, uint32_t, most_sites);
        p.flattener = &flattener;
    }
    p.ancestry[vsir_add_site(layout, VSIR_SITE_BLOCK, 0)] = (struct ancestry){0};

    count_edges(&p);
    layout->heads[0] = add_site(&p, VSIR_SITE_BLOCK, 0, 0);
    add_ways_of_block(&p, layout->heads[0], 0);
    while (p.ready_count)
        place_step(&p, p.ready[--p.ready_count]);
    resolve_targets(&p);
    if (flatten)
        vsir_end_flat_regions(layout);
    ASSERT(layout->site_count <= most_sites);
    arena_release(arena, mark);
}
