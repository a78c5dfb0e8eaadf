/* A lifted step follows the head of its region, and so does whatever it leads to. The region is then "flat": a long
 * row of guarded followers. No step changes its region, so the same lanes meet as before.
 *
 * Drivers nest whatever comes after a conditional break, continue or return, which would make the row deep again. So
 * those jumps fall to the end of the row, past its guards, and leave from there. */
#include "cfg/flatten.h"
#include "cfg/thresholds.h"

/* The followers at the end of a flat region that stand for its breaks, and for its continues or returns. */
struct region_ends
{
    uint32_t breaks, ends;
};

/* Any follower may turn out to be guarded, and to come after a conditional jump, which nests the rest of its row. */
static uint32_t depth_under(const struct vsir_flattener *f, uint32_t owner, bool is_arm)
{
    const struct vsir_site *site = &f->layout->sites[owner];

    if (!is_arm && site->last_follower)
        return f->depths[site->last_follower] + 1;
    return f->depths[owner] + vsir_site_branches(site) + !is_arm;
}

bool vsir_must_lift_step(struct vsir_flattener *flattener, uint32_t owner, bool is_arm, uint32_t loop)
{
    struct vsir_layout *layout = flattener->layout;
    const uint32_t region = layout->sites[owner].region, site = layout->site_count;
    const uint32_t lifted_depth = flattener->depths[layout->heads[region]] + 1;
    const uint32_t depth = depth_under(flattener, owner, is_arm);
    const uint32_t room =
            loop ? (layout->regions->items[loop].height + 1) * VSIR_DEPTH_PER_LOOP + VSIR_DEPTH_OF_BODY : 0;
    const bool lifts = depth + room > VSIR_FLAT_DEPTH && depth > lifted_depth;

    flattener->depths[site] = lifts ? lifted_depth : depth;
    /* A loop's site is followed by that of its head. */
    if (loop)
        flattener->depths[site + 1] = flattener->depths[site] + 1;
    layout->flat[region] |= lifts;
    return lifts;
}

static void fall_to_end(
        struct vsir_layout *layout, uint32_t index, uint32_t way, enum vsir_site_kind kind, uint32_t *end)
{
    struct vsir_site *site = &layout->sites[index];

    if (!*end)
        *end = vsir_add_site(layout, kind, site->region);
    site->ways[way] = VSIR_WAY_FALL;
    site->targets[way] = *end;
}

void vsir_end_flat_regions(struct vsir_layout *layout)
{
    const struct vsir_regions *regions = layout->regions;
    struct region_ends *ends = ARENA_NEW(regions->program->scratch, struct region_ends, regions->count);
    const uint32_t count = layout->site_count;

    for (uint32_t i = 1; i < count; ++i)
    {
        const struct vsir_site *site = &layout->sites[i];
        const enum vsir_way_kind to_end = site->region ? VSIR_WAY_CONTINUE : VSIR_WAY_RETURN;

        for (uint32_t way = 0; way < 2 && layout->flat[site->region]; ++way)
        {
            if (site->ways[way] == VSIR_WAY_BREAK_LOOP)
                fall_to_end(layout, i, way, VSIR_SITE_BREAK, &ends[site->region].breaks);
            else if (site->ways[way] == to_end)
                fall_to_end(layout, i, way, VSIR_SITE_END, &ends[site->region].ends);
        }
    }
    for (uint32_t region = 0; region < regions->count; ++region)
    {
        if (ends[region].breaks)
            vsir_add_follower(layout, layout->heads[region], ends[region].breaks);
        if (ends[region].ends)
            vsir_add_follower(layout, layout->heads[region], ends[region].ends);
    }
}
