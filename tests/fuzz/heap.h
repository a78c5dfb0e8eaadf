/* Counts the program's allocations, and can make one fail. The linker's --wrap sends them here. */
#ifndef TESTS_FUZZ_HEAP_H
#define TESTS_FUZZ_HEAP_H

#include <stddef.h>

extern struct heap_state
{
    size_t allocation_count, live_count;
    size_t live_bytes, peak_bytes;
    /* The allocation that brings allocation_count to this fails. 0 for none. */
    size_t failing_allocation;
} heap;

#endif
