/* Checks of the library's own invariants; input is checked elsewhere, where it enters.
 * They are compiled only with VKD3D_ASSERTIONS, which the sanitizer build defines: a game must never be aborted. */
#ifndef VKD3D_BASE_INVARIANT_H
#define VKD3D_BASE_INVARIANT_H

#ifdef VKD3D_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
