/* Calls the library on a container, and judges what comes back. A problem's text lasts until the next call. */
#ifndef TESTS_FUZZ_TRANSLATE_H
#define TESTS_FUZZ_TRANSLATE_H

#include "vkd3d_shader.h"

/* Frees the messages. */
const char *judge_result(int result, char *messages);

/* "choices" picks the interface, the options, the pipeline's description and what is asked for besides SPIR-V. */
const char *translate_and_judge(struct vkd3d_shader_code container, uint64_t choices);
const char *translate_d3dbc_and_judge(struct vkd3d_shader_code tokens, uint64_t choices);
const char *list_and_judge(struct vkd3d_shader_code source, enum vkd3d_shader_source_type type);

#endif
