/* Guesses the wave size that a compute shader takes for granted. */
#ifndef VKD3D_LOWER_WAVE_SIZE_H
#define VKD3D_LOWER_WAVE_SIZE_H

#include "vsir/program.h"

/* Each is 0 if nothing speaks for a limit. */
struct wave_size_guess
{
    uint32_t minimum, maximum;
};

/* The program has lost its dead code, and is not lowered yet. */
struct wave_size_guess guess_wave_size(const struct vsir_program *program);

#endif
