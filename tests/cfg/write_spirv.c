/* The one place where the tests of control flow reach the back end. */
#include "spirv_interpreter.h"
#include "spirv/spirv.h"

#include <stdlib.h>

struct spirv_words write_spirv(struct vsir_program *program)
{
    static const struct target target = {.entry_point = "main",
            .lowest_version = SPIRV_VERSION(3),
            .highest_version = SPIRV_VERSION(3),
            .features = TARGET_FEATURE_WAVE_OPS};
    const struct spirv_binary binary = spirv_write(program, &target);
    uint32_t *words = ARENA_NEW_UNCLEARED(program->arena, uint32_t, binary.count);

    memcpy(words, binary.words, binary.count * sizeof(*words));
    free(binary.words);
    return (struct spirv_words){words, (uint32_t)binary.count};
}
