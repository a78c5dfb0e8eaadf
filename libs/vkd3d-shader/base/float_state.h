/* Games flush denormals, change the rounding and unmask exceptions. None of that may reach folding or printing. */
#ifndef VKD3D_BASE_FLOAT_STATE_H
#define VKD3D_BASE_FLOAT_STATE_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#define DEFAULT_SSE_CONTROL 0x1f80u
#define DEFAULT_X87_CONTROL 0x37fu
#define X87_EXCEPTION_FLAGS 0x3fu

struct float_state
{
    bool has_environment;
    fenv_t environment;
    /* MinGW's fesetenv() does not reset this. */
    unsigned int sse_control;
};

/* Then SSE's register is all that needs saving. The whole environment costs a small shader 6% of its time. */
static inline bool x87_state_is_default(void)
{
#if defined(__x86_64__) && !defined(_WIN32)
    uint16_t control, status;

    __asm__ volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=a"(status));
    return control == DEFAULT_X87_CONTROL && !(status & X87_EXCEPTION_FLAGS);
#else
    return false;
#endif
}

static inline void float_state_reset(struct float_state *saved)
{
#ifdef __SSE__
    saved->sse_control = _mm_getcsr();
#endif
    saved->has_environment = !x87_state_is_default();
    if (saved->has_environment)
    {
        (void)fegetenv(&saved->environment);
        (void)fesetenv(FE_DFL_ENV);
    }
#ifdef __SSE__
    _mm_setcsr(DEFAULT_SSE_CONTROL);
#endif
}

static inline void float_state_restore(const struct float_state *saved)
{
    if (saved->has_environment)
        (void)fesetenv(&saved->environment);
    else if (!x87_state_is_default())
        (void)fesetenv(FE_DFL_ENV);
#ifdef __SSE__
    _mm_setcsr(saved->sse_control);
#endif
}

#endif
