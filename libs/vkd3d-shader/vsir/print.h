/* Writes vsir's text form, which docs/vsir.md describes. */
#ifndef VKD3D_VSIR_PRINT_H
#define VKD3D_VSIR_PRINT_H

#include "vkd3d-common/string_buffer.h"
#include "vsir/program.h"

void vsir_print(const struct vsir_program *program, struct string_buffer *buffer);

#endif
