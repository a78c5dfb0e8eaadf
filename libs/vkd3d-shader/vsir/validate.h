/* Checks what program.h, opcodes.def and structure.h promise. */
#ifndef VKD3D_VSIR_VALIDATE_H
#define VKD3D_VSIR_VALIDATE_H

#include "vsir/program.h"

enum vsir_error
{
    VSIR_ERROR_INVALID = MESSAGE_BASE_VSIR,
    VSIR_ERROR_SYNTAX,
};

/* Fails at the first fault, with a message that says it came after "step". Definitions need not dominate their uses
 * in a graph, since a shader's may not; in a structure, vsir_validate_dominance() checks that they do. */
void vsir_validate(const struct vsir_program *program, const char *step);
/* For a program that is valid otherwise. */
void vsir_validate_dominance(const struct vsir_program *program, const char *step);

#endif
