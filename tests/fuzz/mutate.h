/* Damages a shader in ways that keep it well-formed enough to get past the first checks. */
#ifndef TESTS_FUZZ_MUTATE_H
#define TESTS_FUZZ_MUTATE_H

#include "random.h"
#include "vkd3d-common/arena.h"
#include "vkd3d_shader.h"

/* Edits the bitcode records of DXIL, or the tokens and signatures of TPF, "edit_count" times. Returns a signed
 * container for vkd3d_shader_free_shader_code(), or one of size 0 if the input is too broken to edit that way. */
struct vkd3d_shader_code mutate_shader(struct vkd3d_shader_code container, struct random *random, uint32_t edit_count);

/* The same, but the edit puts in instructions of another shader. Only TPF's mean anything out of their place. */
struct vkd3d_shader_code splice_shaders(
        struct vkd3d_shader_code container, struct vkd3d_shader_code donor_container, struct random *random);

/* Makes the digest fit the size in the header, if the data is that long. */
void sign_container(void *data, size_t size);

/* It aborts if memory runs out. */
void init_test_arena(struct arena *arena, size_t first_chunk_size);

#endif
