/* The libFuzzer program. "--target=NAME" picks the parser; libFuzzer leaves options with two dashes alone. */
#include "mutate.h"
#include "targets.h"
#include "validator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    const char *name = "";

    for (int i = 1; i < *argc; ++i)
    {
        if (!strncmp((*argv)[i], "--target=", strlen("--target=")))
            name = (*argv)[i] + strlen("--target=");
    }
    if (!(target = find_fuzz_target(name)))
    {
        fputs("Give --target=NAME, where NAME is one of:\n", stderr);
        for (target = fuzz_targets; target->name; ++target)
            fprintf(stderr, "%s\n", target->name);
        exit(EXIT_FAILURE);
    }
    if (!validator_is_available())
        fputs("SPIRV-Tools' shared library was not found, so output is not validated.\n", stderr);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *problem = target->run((struct vkd3d_shader_code){data, size});

    if (problem)
    {
        fprintf(stderr, "ERROR: %s\n", problem);
        abort();
    }
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
    struct random random = {seed};
    struct vkd3d_shader_code mutant = {0};
    bool fits;

    /* A changed byte rarely gets past the bitstream reader, but the reader needs testing too. */
    if (target->takes_shaders && random_below(&random, 6))
        mutant = mutate_shader((struct vkd3d_shader_code){data, size}, &random, 1 + random_below(&random, 2));
    fits = mutant.size && mutant.size <= max_size;
    if (fits)
        memcpy(data, mutant.code, size = mutant.size);
    vkd3d_shader_free_shader_code(&mutant);
    return fits ? size : LLVMFuzzerMutate(data, size, max_size);
}
