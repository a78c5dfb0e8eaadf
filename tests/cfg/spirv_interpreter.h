/* Runs one wave through the SPIR-V that the back end writes for a test program. Lanes meet only at the merge blocks
 * and continue targets that the words name, as SPV_KHR_maximal_reconvergence has it. */
#ifndef TESTS_CFG_SPIRV_INTERPRETER_H
#define TESTS_CFG_SPIRV_INTERPRETER_H

#include "wave.h"

struct spirv_words
{
    const uint32_t *items;
    uint32_t count;
};

struct spirv_run
{
    struct wave_history history;
    /* NULL, or the rule of SPIR-V that the module breaks. */
    const char *fault;
    /* The most loops that nest; and the most selections, where what follows a conditional jump is inside it. */
    uint32_t loop_depth, driver_depth;
};

/* The program must have been through the pipeline. */
struct spirv_words write_spirv(struct vsir_program *program);
struct spirv_run interpret_spirv(struct arena *arena, struct spirv_words words, uint32_t fuel);
/* The most constructs that nest. */
uint32_t spirv_depth(struct arena *arena, struct spirv_words words);

#endif
