/* Games flush denormals, change the rounding and unmask exceptions. None of that may reach folding or printing. */
#ifndef VKD3D_BASE_FLOAT_STATE_H
#define VKD3D_BASE_FLOAT_STATE_H

#include <fenv.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#define DEFAULT_SSE_CONTROL 0x1f80u

struct float_state
{
    fenv_t environment;
    /* MinGW's fesetenv() does not reset this. */
    unsigned int sse_control;
};

static inline void float_state_reset(struct float_state *saved)
{
#ifdef __SSE__
    saved->sse_control = _mm_getcsr();
#endif
    (void)fegetenv(&saved->environment);
    (void)fesetenv(FE_DFL_ENV);
#ifdef __SSE__
    _mm_setcsr(DEFAULT_SSE_CONTROL);
#endif
}

static inline void float_state_restore(const struct float_state *saved)
{
    (void)fesetenv(&saved->environment);
#ifdef __SSE__
    _mm_setcsr(saved->sse_control);
#endif
}

#endif
