/* The SPIR-V back end. It only encodes: what the target needs done to a shader is done by the passes of lower/. */
#ifndef VKD3D_SPIRV_SPIRV_H
#define VKD3D_SPIRV_SPIRV_H

#include "target/target.h"
#include "vsir/program.h"

struct spirv_binary
{
    /* From malloc(). */
    uint32_t *words;
    size_t count;
};

/* The program must be lowered and structured. What the target does not allow is refused by name. */
struct spirv_binary spirv_write(const struct vsir_program *program, const struct target *target);

#endif
