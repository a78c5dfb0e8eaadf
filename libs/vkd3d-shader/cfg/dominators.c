/* Dominators by the simple form of Lengauer and Tarjan's algorithm (1979), which takes m log n on any graph. */
#include "cfg/cfg.h"

/* Vertices are named by their index in the walk's preorder. Vertex 0, the entry, doubles as the end of a list. */
struct vertex
{
    uint32_t semidominator, dominator;
    /* A link in the forest of finished vertices, and the vertex of least semidominator that the link passes. */
    uint32_t ancestor, least;
    /* The vertices that this one semidominates. */
    uint32_t bucket, next_in_bucket;
};

/* Finds the least semidominator on the path up from "start", and shortens the path.
 * The vertices from "finished" on have been linked to their parents. */
static uint32_t least_on_path(struct vertex *vertices, uint32_t start, uint32_t finished, uint32_t *stack)
{
    uint32_t height = 0;

    if (start < finished)
        return start;
    for (uint32_t v = start; vertices[v].ancestor >= finished; v = vertices[v].ancestor)
        stack[height++] = v;
    while (height)
    {
        struct vertex *vertex = &vertices[stack[--height]];
        const struct vertex *above = &vertices[vertex->ancestor];

        if (vertices[above->least].semidominator < vertices[vertex->least].semidominator)
            vertex->least = above->least;
        vertex->ancestor = above->ancestor;
    }
    return vertices[start].least;
}

static void find_immediate_dominators(uint32_t *immediate, struct arena *arena, const struct vsir_cfg *cfg)
{
    const struct arena_mark mark = arena_mark(arena);
    const uint32_t count = cfg->reachable_count;
    struct vertex *vertices = ARENA_NEW_UNCLEARED(arena, struct vertex, count);
    uint32_t *stack = ARENA_NEW_UNCLEARED(arena, uint32_t, count);

    for (uint32_t v = 0; v < count; ++v)
        vertices[v] = (struct vertex){.semidominator = v, .least = v};

    for (uint32_t v = count - 1; v; --v)
    {
        const uint32_t block = cfg->preorder[v], parent = cfg->preorder_index[cfg->walk_parent[block]];
        struct vertex *vertex = &vertices[v];

        for (uint32_t edge = cfg->predecessors.start[block]; edge < cfg->predecessors.start[block + 1]; ++edge)
        {
            const uint32_t least =
                    least_on_path(vertices, cfg->preorder_index[cfg->predecessors.blocks[edge]], v + 1, stack);

            vertex->semidominator = min_u32(vertex->semidominator, vertices[least].semidominator);
        }
        vertex->next_in_bucket = vertices[vertex->semidominator].bucket;
        vertices[vertex->semidominator].bucket = v;
        vertex->ancestor = parent;

        for (uint32_t w = vertices[parent].bucket; w; w = vertices[w].next_in_bucket)
        {
            const uint32_t least = least_on_path(vertices, w, v, stack);

            vertices[w].dominator = vertices[least].semidominator < parent ? least : parent;
        }
        vertices[parent].bucket = 0;
    }

    for (uint32_t v = 1; v < count; ++v)
    {
        if (vertices[v].dominator != vertices[v].semidominator)
            vertices[v].dominator = vertices[vertices[v].dominator].dominator;
        immediate[cfg->preorder[v]] = cfg->preorder[vertices[v].dominator];
    }
    arena_release(arena, mark);
}

void vsir_dominators_init(struct vsir_dominators *dominators, struct arena *arena, const struct vsir_cfg *cfg)
{
    uint32_t *immediate = vsir_new_block_map(arena, cfg->block_count);
    uint32_t *position = vsir_new_block_map(arena, cfg->block_count);
    uint32_t *size = ARENA_NEW(arena, uint32_t, cfg->block_count);
    uint32_t *tree_order = ARENA_NEW_UNCLEARED(arena, uint32_t, cfg->reachable_count);

    find_immediate_dominators(immediate, arena, cfg);

    /* A block comes after its dominator in the order. Until the second loop, "position" holds the distance from a
     * block to the end of its dominator's range. */
    for (uint32_t i = cfg->reachable_count - 1; i; --i)
    {
        const uint32_t block = cfg->order[i];

        ASSERT(cfg->order_index[immediate[block]] < i);
        ++size[block];
        size[immediate[block]] += size[block];
        position[block] = size[immediate[block]];
    }
    ++size[cfg->entry];
    position[cfg->entry] = 0;
    tree_order[0] = cfg->entry;
    for (uint32_t i = 1; i < cfg->reachable_count; ++i)
    {
        const uint32_t block = cfg->order[i];

        position[block] = position[immediate[block]] + size[immediate[block]] - position[block];
        tree_order[position[block]] = block;
    }
    *dominators = (struct vsir_dominators){immediate, tree_order, position, size};
}

uint32_t vsir_common_dominator(const struct vsir_dominators *dominators, uint32_t a, uint32_t b)
{
    while (!vsir_dominates(dominators, a, b))
        a = dominators->immediate[a];
    return a;
}
