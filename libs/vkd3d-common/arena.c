#define _DEFAULT_SOURCE
#include "vkd3d-common/arena.h"

#include <stdlib.h>
#ifdef __linux__
#include <sys/mman.h>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SEPARATE_ALLOCATIONS 1
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) && !defined(SEPARATE_ALLOCATIONS)
#define SEPARATE_ALLOCATIONS 1
#endif
/* AddressSanitizer sees an overrun only if each allocation comes from malloc() by itself. */
#ifndef SEPARATE_ALLOCATIONS
#define SEPARATE_ALLOCATIONS 0
#endif

#define MIN_CHUNK_SIZE ((size_t)4096)
#define MAX_CHUNK_SIZE ((size_t)16 << 20)
#define HUGE_PAGE_SIZE ((size_t)2 << 20)

struct arena_chunk
{
    struct arena_chunk *previous;
    /* Of this chunk and those before it. */
    size_t total_size;
    /* 0 if it is from malloc(). */
    size_t mapped_size;
    _Alignas(8) char data[];
};

static size_t clamp_chunk_size(size_t size)
{
    if (size < MIN_CHUNK_SIZE)
        return MIN_CHUNK_SIZE;
    return size > MAX_CHUNK_SIZE ? MAX_CHUNK_SIZE : size & ~(ARENA_ALIGNMENT - 1);
}

void arena_init(struct arena *arena, size_t first_chunk_size, void (*out_of_memory)(struct arena *arena))
{
    *arena = (struct arena){.next_chunk_size = clamp_chunk_size(first_chunk_size),
            .mapping_threshold = MAX_CHUNK_SIZE,
            .out_of_memory = out_of_memory};
}

/* malloc() keeps a small arena's pages for the next one, but gives a huge arena's back. Faulting those in again 4 KB at
 * a time costs more than translating, so what goes beyond one full chunk is mapped in huge pages where there are any.
 */
static struct arena_chunk *allocate_chunk(size_t size, size_t total_size, bool may_map)
{
    struct arena_chunk *chunk;

#if defined(MADV_HUGEPAGE) && !SEPARATE_ALLOCATIONS
    if (may_map && size >= HUGE_PAGE_SIZE)
    {
        size = (size + HUGE_PAGE_SIZE - 1) & ~(HUGE_PAGE_SIZE - 1);
        if ((chunk = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) == MAP_FAILED)
            return NULL;
        (void)madvise(chunk, size, MADV_HUGEPAGE);
        *chunk = (struct arena_chunk){.total_size = total_size, .mapped_size = size};
        return chunk;
    }
#else
    (void)may_map;
#endif
    if ((chunk = malloc(size)))
        *chunk = (struct arena_chunk){.total_size = total_size};
    return chunk;
}

static void free_chunk(struct arena_chunk *chunk)
{
#ifdef MADV_HUGEPAGE
    if (chunk->mapped_size)
    {
        munmap(chunk, chunk->mapped_size);
        return;
    }
#endif
    free(chunk);
}

void arena_drop_spare(struct arena *arena)
{
    if (arena->spare)
        free_chunk(arena->spare);
    arena->spare = NULL;
}

void arena_release(struct arena *arena, struct arena_mark mark)
{
    while (arena->chunks != mark.chunks)
    {
        struct arena_chunk *chunk = arena->chunks;

        arena->chunks = chunk->previous;
        if (!chunk->mapped_size)
        {
            free_chunk(chunk);
            continue;
        }
        arena_drop_spare(arena);
        arena->spare = chunk;
    }
    arena->next = mark.next;
    arena->end = mark.end;
}

void arena_free(struct arena *arena)
{
    arena_release(arena, (struct arena_mark){0});
    arena_drop_spare(arena);
}

size_t arena_size(const struct arena *arena)
{
    return arena->chunks ? arena->chunks->total_size : 0;
}

void arena_start_within(struct arena *arena, struct arena *parent, size_t size)
{
    size = SEPARATE_ALLOCATIONS ? 0 : size & ~(ARENA_ALIGNMENT - 1);
    arena->next = size ? arena_alloc(parent, size, 1) : NULL;
    arena->end = size ? arena->next + size : NULL;
    /* Its own chunks come and go, and only mapped ones are sure to leave the process. */
    if (arena->next_chunk_size == MAX_CHUNK_SIZE)
        arena->mapping_threshold = 0;
}

static char *add_chunk(struct arena *arena, size_t size, bool may_map)
{
    const size_t total_size = size + arena_size(arena);
    struct arena_chunk *chunk = NULL;

    if (size < SIZE_MAX / 2)
        chunk = allocate_chunk(sizeof(*chunk) + size, total_size, may_map && total_size > arena->mapping_threshold);
    if (!chunk)
    {
        arena->out_of_memory(arena);
        __builtin_unreachable();
    }
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    return chunk->data;
}

void *arena_alloc_detachable(struct arena *arena, size_t size)
{
    return add_chunk(arena, size, false);
}

void *arena_detach(struct arena *arena, const void *memory)
{
    for (struct arena_chunk **link = &arena->chunks, *chunk; (chunk = *link); link = &chunk->previous)
    {
        if (chunk->data != memory || chunk->mapped_size)
            continue;
        *link = chunk->previous;
        return chunk;
    }
    return NULL;
}

static void go_on_in_spare(struct arena *arena)
{
    struct arena_chunk *chunk = arena->spare;

    chunk->total_size = chunk->mapped_size + arena_size(arena);
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->spare = NULL;
    arena->next = chunk->data;
    arena->end = (char *)chunk + chunk->mapped_size;
}

void *arena_alloc_from_new_chunk(struct arena *arena, size_t size)
{
    const size_t chunk_size = arena->next_chunk_size;
    char *memory;

    if (arena->spare && size < arena->spare->mapped_size - sizeof(*arena->spare))
    {
        go_on_in_spare(arena);
        return arena_alloc_in_room(arena, size);
    }
    /* A large request gets a chunk to itself, so that the rest of the current one stays in use. */
    if (SEPARATE_ALLOCATIONS || size > chunk_size / 2)
        return add_chunk(arena, size, true);

    memory = add_chunk(arena, chunk_size, true);
    arena->next = memory + ((size + ARENA_ALIGNMENT - 1) & ~(ARENA_ALIGNMENT - 1));
    arena->end = memory + chunk_size;
    arena->next_chunk_size = clamp_chunk_size(chunk_size * 2);
    return memory;
}

char *arena_strndup(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1, 1);

    if (length)
        memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

void *arena_grow_array(
        struct arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t wanted, size_t element_size)
{
    size_t new_capacity = *capacity ? (size_t)*capacity * 2 : 8;
    void *moved;

    if (new_capacity < wanted)
        new_capacity = wanted;
    moved = arena_alloc(arena, new_capacity > INT32_MAX ? SIZE_MAX : new_capacity, element_size);
    if (count)
        memcpy(moved, items, count * element_size);
    *capacity = (uint32_t)new_capacity;
    return moved;
}
