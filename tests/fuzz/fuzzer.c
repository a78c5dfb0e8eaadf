/* The libFuzzer program. "--target=NAME" picks the parser; libFuzzer leaves options with two dashes alone. */
#include "mutate.h"
#include "mutate_text.h"
#include "targets.h"
#include "validator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
        uint8_t *out, size_t max_size, unsigned int seed);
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

/* Copies and frees a mutant. Returns 0 if there is none, or if it does not fit. */
static size_t take_mutant(struct vkd3d_shader_code mutant, uint8_t *out, size_t max_size)
{
    const size_t size = mutant.size <= max_size ? mutant.size : 0;

    if (size)
        memcpy(out, mutant.code, size);
    vkd3d_shader_free_shader_code(&mutant);
    return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed)
{
    const struct vkd3d_shader_code input = {data, size};
    struct vkd3d_shader_code mutant = {0};
    struct random random = {seed};
    size_t new_size;

    /* A changed byte rarely gets past a reader or a lexer, but those need testing too. */
    if (target->form == INPUT_SHADER && random_below(&random, 8))
        mutant = mutate_shader(input, &random, 1 + random_below(&random, 4) / 3);
    else if (target->form == INPUT_TEXT && random_below(&random, 4))
        mutant = mutate_text(input, &random);
    new_size = take_mutant(mutant, data, max_size);
    return new_size ? new_size : LLVMFuzzerMutate(data, size, max_size);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other, size_t other_size,
        uint8_t *out, size_t max_size, unsigned int seed)
{
    const struct vkd3d_shader_code input = {data, size}, donor = {other, other_size};
    struct random random = {seed};

    if (target->form == INPUT_BYTES)
        return 0;
    return take_mutant(
            (target->form == INPUT_TEXT ? splice_text : splice_shaders)(input, donor, &random), out, max_size);
}
