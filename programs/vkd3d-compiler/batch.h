/* Translates many files on several threads, goes on past failures, and sums them up by cause. */
#ifndef VKD3D_COMPILER_BATCH_H
#define VKD3D_COMPILER_BATCH_H

#include "options.h"

/* Returns whether every shader was translated. */
bool run_batch(const struct options *options);

#endif
