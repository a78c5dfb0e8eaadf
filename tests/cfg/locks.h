/* Random programs whose lanes interact through memory: each takes locks in loops, and adds to a count while it holds
 * one. They are built as LLVM leaves them, with no mark of where a loop ended. Their result is known from the source
 * alone, since every lane must get through every critical section, and alone. */
#ifndef TESTS_CFG_LOCKS_H
#define TESTS_CFG_LOCKS_H

#include "wave.h"

/* More than any lane iterates, unless it hangs. */
#define LOCKS_FUEL 20000

/* "expected" is the shared memory after a wave has run it. */
struct vsir_program *locks_build(struct shader_context *context, uint64_t seed, uint32_t expected[SHARED_WORDS]);

#endif
