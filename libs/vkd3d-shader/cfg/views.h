/* Pictures and summaries of a function's control flow, for people. */
#ifndef VKD3D_CFG_VIEWS_H
#define VKD3D_CFG_VIEWS_H

#include "vkd3d-common/string_buffer.h"
#include "vsir/program.h"

/* In GraphViz: loops are framed, back edges are red, and blocks with convergent operations are orange. */
void vsir_draw_cfg(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function);

/* A line "Block N dominates: ..." for each block that is the immediate dominator of any. */
void vsir_list_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function);
void vsir_list_post_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function);
/* The same trees in GraphViz. */
void vsir_draw_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function);
void vsir_draw_post_dominators(
        struct string_buffer *buffer, const struct vsir_program *program, const struct vsir_function *function);

#endif
