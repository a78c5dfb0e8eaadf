/* Reads vsir's text form, which docs/vsir.md describes. */
#ifndef VKD3D_VSIR_PARSE_H
#define VKD3D_VSIR_PARSE_H

#include "vsir/program.h"

/* Takes any bytes. Returns a program that the validator has passed, or fails with a message. */
struct vsir_program *vsir_parse(struct shader_context *context, const char *text, size_t length);

#endif
