/* Walks a structure without recursion, since it may nest deeper than a small stack allows.
 *
 * A walk has a level for the root and for each construct that it is inside. Its own record for a level starts with a
 * struct vsir_level. Records do not move, so an inner one may point into an outer one. */
#ifndef VKD3D_VSIR_LEVELS_H
#define VKD3D_VSIR_LEVELS_H

#include "vsir/structure.h"

struct vsir_level
{
    /* The walk's own records. The inner one is kept for the next construct. */
    void *outer, *inner;
    /* The construct is 0 for the root, and the next node is 0 at the end of a list. */
    uint32_t construct, next;
    bool is_in_otherwise;
};

/* Returns a record of "size" bytes that is at the start of the construct's body. Its other fields are not cleared. */
static inline void *vsir_enter_level(
        struct arena *arena, struct vsir_level *outer, size_t size, const struct vsir_node *nodes, uint32_t construct)
{
    struct vsir_level *level = outer->inner;

    if (!level)
    {
        level = arena_alloc(arena, 1, size);
        *level = (struct vsir_level){.outer = outer};
        outer->inner = level;
    }
    level->construct = construct;
    level->next = nodes[construct].body;
    level->is_in_otherwise = false;
    return level;
}

static inline uint32_t vsir_take_node(struct vsir_level *level, const struct vsir_node *nodes)
{
    const uint32_t index = level->next;

    level->next = nodes[index].next;
    return index;
}

/* At the end of a list: moves on to a selection's second arm, or returns false if there is none to come. */
static inline bool vsir_enter_otherwise(struct vsir_level *level, const struct vsir_node *nodes)
{
    if (nodes[level->construct].kind != VSIR_NODE_IF || level->is_in_otherwise)
        return false;
    level->next = nodes[level->construct].otherwise;
    level->is_in_otherwise = true;
    return true;
}

#endif
