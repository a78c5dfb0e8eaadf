#define _XOPEN_SOURCE 700
#include "threads.h"

#include <stdatomic.h>
#include <stdbool.h>

struct tasks
{
    size_t count;
    atomic_size_t next;
    void (*work)(void *data, size_t index);
    void (*finish)(void *data, size_t index);
    void *data;
};

static void take_tasks(struct tasks *tasks);

#ifdef _WIN32
#include <windows.h>

typedef HANDLE thread_handle;

static SRWLOCK finish_lock = SRWLOCK_INIT;

unsigned int processor_count(void)
{
    SYSTEM_INFO system;

    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static DWORD WINAPI thread_main(void *tasks)
{
    take_tasks(tasks);
    return 0;
}

static bool start_thread(thread_handle *thread, struct tasks *tasks)
{
    *thread = CreateThread(NULL, 0, thread_main, tasks, 0, NULL);
    return *thread != NULL;
}

static void join_thread(thread_handle thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static void finish_task(const struct tasks *tasks, size_t index)
{
    AcquireSRWLockExclusive(&finish_lock);
    tasks->finish(tasks->data, index);
    ReleaseSRWLockExclusive(&finish_lock);
}
#else
#include <pthread.h>
#include <unistd.h>

typedef pthread_t thread_handle;

static pthread_mutex_t finish_lock = PTHREAD_MUTEX_INITIALIZER;

unsigned int processor_count(void)
{
    const long count = sysconf(_SC_NPROCESSORS_ONLN);

    return count > 0 ? (unsigned int)count : 1;
}

static void *thread_main(void *tasks)
{
    take_tasks(tasks);
    return NULL;
}

static bool start_thread(thread_handle *thread, struct tasks *tasks)
{
    return !pthread_create(thread, NULL, thread_main, tasks);
}

static void join_thread(thread_handle thread)
{
    pthread_join(thread, NULL);
}

static void finish_task(const struct tasks *tasks, size_t index)
{
    pthread_mutex_lock(&finish_lock);
    tasks->finish(tasks->data, index);
    pthread_mutex_unlock(&finish_lock);
}
#endif

static void take_tasks(struct tasks *tasks)
{
    for (size_t index; (index = atomic_fetch_add(&tasks->next, 1)) < tasks->count;)
    {
        tasks->work(tasks->data, index);
        finish_task(tasks, index);
    }
}

void run_tasks(size_t count, unsigned int thread_count, void (*work)(void *data, size_t index),
        void (*finish)(void *data, size_t index), void *data)
{
    struct tasks tasks = {.count = count, .work = work, .finish = finish, .data = data};
    thread_handle threads[MAX_THREADS];
    unsigned int started = 0;

    /* This thread works too, so the tasks get done even if no other starts. */
    while (started + 1 < thread_count && started + 1 < count && started + 1 < MAX_THREADS
            && start_thread(&threads[started], &tasks))
        ++started;
    take_tasks(&tasks);
    while (started)
        join_thread(threads[--started]);
}
