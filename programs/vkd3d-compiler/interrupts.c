#define _XOPEN_SOURCE 700
#include "interrupts.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

static atomic_int holder_count, caught_signal;

/* By the signal itself, so that a shell can tell. */
static void end_program(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void on_signal(int number)
{
    atomic_store(&caught_signal, number);
    if (!atomic_load(&holder_count))
        end_program(number);
}

#ifdef _WIN32
static void on_console_signal(int number)
{
    (void)signal(number, on_console_signal);
    on_signal(number);
}

void catch_interrupts(void)
{
    (void)signal(SIGINT, on_console_signal);
    (void)signal(SIGBREAK, on_console_signal);
}
#else
void catch_interrupts(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};

    for (size_t i = 0; i < sizeof(numbers) / sizeof(*numbers); ++i)
    {
        struct sigaction inherited;

        /* What nohup or a shell ignores stays ignored. */
        if (!sigaction(numbers[i], NULL, &inherited) && inherited.sa_handler != SIG_IGN)
            (void)sigaction(numbers[i], &action, NULL);
    }
}
#endif

void hold_interrupts(void)
{
    atomic_fetch_add(&holder_count, 1);
    if (!atomic_load(&caught_signal))
        return;
    /* It is too late to start a file, and another thread is about to end the program. */
    release_interrupts();
    for (;;)
        sleep(1);
}

void release_interrupts(void)
{
    if (atomic_fetch_sub(&holder_count, 1) == 1 && atomic_load(&caught_signal))
        end_program(atomic_load(&caught_signal));
}
