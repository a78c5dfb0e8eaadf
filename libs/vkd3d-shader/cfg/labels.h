/* What a picture of the graph says about one block. */
#ifndef VKD3D_CFG_LABELS_H
#define VKD3D_CFG_LABELS_H

#include "vkd3d-common/string_buffer.h"
#include "vsir/program.h"

/* Writes the inside of a GraphViz string: the block's name and first source line, its convergent operations, and the
 * condition of its branch. Returns whether it has any such operations. */
bool vsir_write_block_label(struct string_buffer *buffer, const struct vsir_program *program,
        const struct vsir_function *function, uint32_t index);

#endif
