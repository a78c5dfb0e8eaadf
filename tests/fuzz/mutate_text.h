/* Edits source text a token at a time, so that most mutants still parse. It knows no grammar.
 * Results are for vkd3d_shader_free_shader_code(), and have size 0 if no edit was found. */
#ifndef TESTS_FUZZ_MUTATE_TEXT_H
#define TESTS_FUZZ_MUTATE_TEXT_H

#include "random.h"
#include "vkd3d_shader.h"

struct vkd3d_shader_code mutate_text(struct vkd3d_shader_code code, struct random *random);

/* Replaces what lies between two tokens with what lies between the same two in the donor. */
struct vkd3d_shader_code splice_text(
        struct vkd3d_shader_code code, struct vkd3d_shader_code donor_code, struct random *random);

#endif
