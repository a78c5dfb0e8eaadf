/* What the validator's files share. */
#ifndef VKD3D_VSIR_VALIDATOR_H
#define VKD3D_VSIR_VALIDATOR_H

#include "vsir/structure.h"
#include "vsir/validate.h"

struct vsir_validator
{
    const struct vsir_program *program;
    const struct vsir_function *function;
    const char *step;
    /* Where the check is; the instruction may be 0. */
    uint32_t block;
    vsir_id id;
    /* By instruction: 1 + its block in the current function, or 0; and its place in the order of all. */
    uint32_t *block_of, *place_of;
};

_Noreturn void vsir_invalid(const struct vsir_validator *v, const char *format, ...) PRINTF_LIKE(2, 3);

/* Checks that a value exists, and returns its type. */
vsir_type vsir_validate_use(const struct vsir_validator *v, vsir_id value);
/* Checks instruction v->id against its row of opcodes.def. */
void vsir_validate_instruction(const struct vsir_validator *v);
/* Returns by block whether it is in the tree. */
const bool *vsir_validate_structure(struct vsir_validator *v);

#endif
