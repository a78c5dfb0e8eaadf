/* Runs numbered tasks on several threads, on POSIX and Windows. */
#ifndef VKD3D_COMPILER_THREADS_H
#define VKD3D_COMPILER_THREADS_H

#include <stddef.h>

#define MAX_THREADS 256

unsigned int processor_count(void);

/* Calls "work" once for each index below "count", and after it, one thread at a time, "finish". */
void run_tasks(size_t count, unsigned int thread_count, void (*work)(void *data, size_t index),
        void (*finish)(void *data, size_t index), void *data);

#endif
