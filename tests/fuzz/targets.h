/* One way into each parser, for libFuzzer and for the tests that run without it. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "vkd3d_shader.h"

/* Which edits, beyond those of single bytes, are worth making. */
enum input_form
{
    INPUT_BYTES,
    INPUT_SHADER,
    INPUT_TEXT,
};

struct fuzz_target
{
    const char *name;
    /* Returns NULL, or which promise the library broke; the text lasts until the next call. */
    const char *(*run)(struct vkd3d_shader_code input);
    enum input_form form;
};

/* The list ends in a NULL name. */
extern const struct fuzz_target fuzz_targets[];

/* Returns NULL for an unknown name. */
const struct fuzz_target *find_fuzz_target(const char *name);

/* How many inputs have been translated to SPIR-V. */
extern unsigned long fuzz_translation_count;

#endif
