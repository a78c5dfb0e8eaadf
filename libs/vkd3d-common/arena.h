/* A bump allocator whose memory is freed all at once. Allocation never returns NULL: it unwinds instead. */
#ifndef VKD3D_ARENA_H
#define VKD3D_ARENA_H

#include "vkd3d-common/common.h"

#define ARENA_ALIGNMENT ((size_t)8)

struct arena
{
    char *next, *end;
    struct arena_chunk *chunks;
    /* A mapped chunk that was released. Using it again saves the system from clearing new pages. */
    struct arena_chunk *spare;
    size_t next_chunk_size;
    /* The size of all chunks beyond which further ones are mapped; see allocate_chunk(). */
    size_t mapping_threshold;
    /* Must not return. */
    void (*out_of_memory)(struct arena *arena);
};

/* A state to go back to. */
struct arena_mark
{
    char *next, *end;
    struct arena_chunk *chunks;
};

void arena_init(struct arena *arena, size_t first_chunk_size, void (*out_of_memory)(struct arena *arena));
void arena_free(struct arena *arena);
/* The bytes that it has taken from the system. */
size_t arena_size(const struct arena *arena);
void *arena_alloc_from_new_chunk(struct arena *arena, size_t size);
/* Makes a new arena start in a piece of "parent", so that only a large job asks for any more memory. */
void arena_start_within(struct arena *arena, struct arena *parent, size_t size);
/* Frees all that was allocated since the mark. */
void arena_release(struct arena *arena, struct arena_mark mark);
/* Gives the system what arena_release() has kept for later. */
void arena_drop_spare(struct arena *arena);
/* For a large result that is built in place. arena_detach() gives the malloc() block that holds "memory", for the
 * caller to free, or NULL if "memory" has no such block to itself. */
void *arena_alloc_detachable(struct arena *arena, size_t size);
void *arena_detach(struct arena *arena, const void *memory);
char *arena_strndup(struct arena *arena, const char *text, size_t length);

static inline struct arena_mark arena_mark(const struct arena *arena)
{
    return (struct arena_mark){arena->next, arena->end, arena->chunks};
}

static inline bool arena_has_room(const struct arena *arena, size_t size)
{
    return size < (uintptr_t)arena->end - (uintptr_t)arena->next;
}

/* For when arena_has_room() holds. */
static inline void *arena_alloc_in_room(struct arena *arena, size_t size)
{
    char *memory = arena->next;

    arena->next += (size + ARENA_ALIGNMENT - 1) & ~(ARENA_ALIGNMENT - 1);
    return memory;
}

/* The memory is not cleared. */
static inline void *arena_alloc(struct arena *arena, size_t count, size_t element_size)
{
    size_t size;

    if (UNLIKELY(__builtin_mul_overflow(count, element_size, &size)))
        size = SIZE_MAX;
    if (UNLIKELY(!arena_has_room(arena, size)))
        return arena_alloc_from_new_chunk(arena, size);
    return arena_alloc_in_room(arena, size);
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
