/* Keeps a layout shallow. Placement asks about each step, and lifts one that would lie too deep. */
#ifndef VKD3D_CFG_FLATTEN_H
#define VKD3D_CFG_FLATTEN_H

#include "cfg/layout.h"

struct vsir_flattener
{
    struct vsir_layout *layout;
    /* By site: the most constructs that can end up round it. */
    uint32_t *depths;
};

/* Is told of the step that is to be the layout's next site, as an arm or a follower of "owner". "loop" is its region
 * if it is a loop, and otherwise 0. Returns whether it must follow its region's head instead. */
bool vsir_must_lift_step(struct vsir_flattener *flattener, uint32_t owner, bool is_arm, uint32_t loop);
/* Once all is placed, leads the jumps out of each flat region to followers at the end of its row. */
void vsir_end_flat_regions(struct vsir_layout *layout);

#endif
