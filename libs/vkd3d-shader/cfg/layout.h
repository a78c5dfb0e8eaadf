/* The structurizer's second half: where each step of a region goes, and how each jump gets to its target.
 *
 * The layout is a tree of sites. A site's code is its block, then a selection over its arms, then its followers in a
 * row. An arm is a step that only this block leads to. Any other step follows the nearest site that all its
 * predecessors lie under, so unless the layout has to be flattened, this is the dominator tree.
 *
 * Falling off a site leads to the next follower of its parent, or of the nearest ancestor that has one. Every jump's
 * target lies on that chain. A jump gets past the followers before its target in one of two ways: it breaks out of a
 * scope that ends at the target, or it stores a selector, and they are guarded by tests of that.
 *
 * docs/structurizer-layout.svg draws all of these words on one example. */
#ifndef VKD3D_CFG_LAYOUT_H
#define VKD3D_CFG_LAYOUT_H

#include "cfg/regions.h"

enum vsir_site_kind
{
    VSIR_SITE_BLOCK,
    VSIR_SITE_LOOP,
    /* A flat region holds no break, continue or return on its way: it ends with these two followers instead. */
    VSIR_SITE_BREAK,
    VSIR_SITE_END,
};

enum vsir_way_kind
{
    VSIR_WAY_NONE,
    /* These three name a site. Placement makes every jump a fall; routing turns some into breaks. */
    VSIR_WAY_ARM,
    VSIR_WAY_FALL,
    VSIR_WAY_BREAK_SCOPE,

    VSIR_WAY_BREAK_LOOP,
    VSIR_WAY_CONTINUE,
    VSIR_WAY_RETURN,
    VSIR_WAY_UNREACHABLE,
};

/* Sites are named by index, and 0 is none. A site comes after its parent. */
struct vsir_site
{
    uint8_t kind; /* enum vsir_site_kind */
    /* The block's edges, or the loop's exit. */
    uint8_t ways[2]; /* enum vsir_way_kind */
    uint32_t targets[2];
    /* For a loop, its header. */
    uint32_t block;
    /* For a loop, the region round it. */
    uint32_t region;
    uint32_t body;
    uint32_t last_follower, previous_follower;

    /* Routing sets the rest. */

    /* Where falling off the arms leads, and where falling off the whole site does. */
    uint32_t landing, after;
    /* For a follower, the length of the chain from it on. That names it among all that a lane can be bound for when it
     * meets this follower's guard, so it is also the selector's value. */
    uint32_t rank;
    /* The follower that ends the innermost scope round the arms, and round the whole site. */
    uint32_t inner_scope, outer_scope;
    /* For a follower: a scope ends here; some lanes then have to leave the next scope too; some have to pass by. */
    bool ends_scope, relays_break, guarded;
};

struct vsir_layout
{
    const struct vsir_regions *regions;
    /* Site 1 is the root. */
    struct vsir_site *sites;
    uint32_t site_count;
    /* By region: its header's followers are a long row, which no jump may leave early. */
    bool *flat;
    /* By region: its head, which is the site of its header. */
    uint32_t *heads;
};

static inline bool vsir_site_branches(const struct vsir_site *site)
{
    return site->ways[1] != VSIR_WAY_NONE;
}

/* Placement has made room for it. */
static inline uint32_t vsir_add_site(struct vsir_layout *layout, enum vsir_site_kind kind, uint32_t region)
{
    layout->sites[layout->site_count] = (struct vsir_site){.kind = (uint8_t)kind, .region = region};
    return layout->site_count++;
}

static inline void vsir_add_follower(struct vsir_layout *layout, uint32_t owner, uint32_t site)
{
    ASSERT(owner < site && layout->sites[owner].region == layout->sites[site].region);
    layout->sites[site].previous_follower = layout->sites[owner].last_follower;
    layout->sites[owner].last_follower = site;
}

/* With "flatten", a step that would lie too deep follows its region's header instead. */
void vsir_place_steps(struct vsir_layout *layout, const struct vsir_regions *regions, bool flatten);
/* Returns false if the layout nests more deeply than drivers can be trusted with. */
bool vsir_route_jumps(struct vsir_layout *layout);
/* Sets the function's structure, and adds the stores and tests of the selector. */
void vsir_write_tree(const struct vsir_layout *layout);

#endif
