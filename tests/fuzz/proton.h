/* Translates a container through dxil-spirv's interface, for a random device and root signature. */
#ifndef TESTS_FUZZ_PROTON_H
#define TESTS_FUZZ_PROTON_H

#include "random.h"
#include "vkd3d_shader.h"

/* Gives a problem, whose text lasts until the next call, or NULL. */
const char *convert_and_judge(struct vkd3d_shader_code container, struct random random);

#endif
