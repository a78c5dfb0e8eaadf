/* Growable arrays in an arena. A cleared vector is empty. Growth moves the items, so hold indices across it. */
#ifndef VKD3D_VECTOR_H
#define VKD3D_VECTOR_H

#include "vkd3d-common/arena.h"

#define VECTOR(type) \
    struct \
    { \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        uint32_t count, capacity; \
    }

/* Makes room for "wanted" items in all. */
#define VECTOR_RESERVE(arena, vector, wanted) \
    (LIKELY((wanted) <= (vector)->capacity) \
                    ? (void)0 \
                    : (void)((vector)->items = arena_grow_array(arena, (vector)->items, (vector)->count, \
                                     &(vector)->capacity, wanted, sizeof(__typeof__(*(vector)->items)))))

/* Adds one uncleared item and gives its address. */
#define VECTOR_PUSH(arena, vector) \
    (VECTOR_RESERVE(arena, vector, (size_t)(vector)->count + 1), &(vector)->items[(vector)->count++])

#endif
