/* The stack on which every call must succeed. */
#ifndef TESTS_SMALL_STACK_H
#define TESTS_SMALL_STACK_H

/* The promise is for optimised code, and a sanitizer adds to every frame. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define HAS_LARGE_FRAMES
#endif
#endif
#if defined(HAS_LARGE_FRAMES) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || !defined(__OPTIMIZE__)
#define SMALL_STACK_SIZE (1 << 20)
#else
#define SMALL_STACK_SIZE (64 << 10)
#endif

#endif
