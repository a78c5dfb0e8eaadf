/* A bump allocator whose memory is freed all at once. Allocation never returns NULL: it unwinds instead. */
#ifndef VKD3D_ARENA_H
#define VKD3D_ARENA_H

#include "vkd3d-common/common.h"

#define ARENA_ALIGNMENT ((size_t)8)

struct arena
{
    char *next, *end;
    struct arena_chunk *chunks;
    struct arena_spare *spares;
    size_t next_chunk_size;
    /* Must not return. */
    void (*out_of_memory)(struct arena *arena);
};

void arena_init(struct arena *arena, size_t first_chunk_size, void (*out_of_memory)(struct arena *arena));
void arena_free(struct arena *arena);
/* The bytes that it has taken from the system. */
size_t arena_size(const struct arena *arena);
void *arena_alloc_from_new_chunk(struct arena *arena, size_t size);
/* Lets later large allocations use memory that is no longer needed. Fresh pages cost more than the work done in them.
 */
void arena_recycle(struct arena *arena, void *memory, size_t size);
char *arena_strndup(struct arena *arena, const char *text, size_t length);

/* The memory is not cleared. */
static inline void *arena_alloc(struct arena *arena, size_t count, size_t element_size)
{
    char *memory = arena->next;
    size_t size;

    if (UNLIKELY(__builtin_mul_overflow(count, element_size, &size)))
        size = SIZE_MAX;
    if (UNLIKELY(size >= (uintptr_t)arena->end - (uintptr_t)memory))
        return arena_alloc_from_new_chunk(arena, size);
    arena->next += (size + ARENA_ALIGNMENT - 1) & ~(ARENA_ALIGNMENT - 1);
    return memory;
}

static inline void *arena_calloc(struct arena *arena, size_t count, size_t element_size)
{
    return memset(arena_alloc(arena, count, element_size), 0, count * element_size);
}

#define ARENA_NEW(arena, type, count) ((type *)arena_calloc(arena, count, sizeof(type)))
#define ARENA_NEW_UNCLEARED(arena, type, count) ((type *)arena_alloc(arena, count, sizeof(type)))

/* Moves "count" elements to a new array with room for at least "wanted", and updates the capacity. */
void *arena_grow_array(
        struct arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t wanted, size_t element_size);

#endif
