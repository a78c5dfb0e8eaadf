#include "heap.h"

#include <malloc.h>
#include <stdbool.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void __real_free(void *memory);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);
void __wrap_free(void *memory);

struct heap_state heap;

static bool fails(void)
{
    return ++heap.allocation_count == heap.failing_allocation;
}

static void *count_in(void *memory)
{
    if (memory)
    {
        ++heap.live_count;
        heap.live_bytes += malloc_usable_size(memory);
        if (heap.live_bytes > heap.peak_bytes)
            heap.peak_bytes = heap.live_bytes;
    }
    return memory;
}

static void *count_out(void *memory)
{
    if (memory)
    {
        --heap.live_count;
        heap.live_bytes -= malloc_usable_size(memory);
    }
    return memory;
}

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : count_in(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : count_in(__real_calloc(count, size));
}

void *__wrap_realloc(void *old, size_t size)
{
    void *moved;

    if (fails())
        return NULL;
    moved = __real_realloc(count_out(old), size);
    count_in(moved || !size ? moved : old);
    return moved;
}

void __wrap_free(void *memory)
{
    __real_free(count_out(memory));
}
