/* The front end for shader models 4.0 to 5.1. */
#ifndef VKD3D_TPF_H
#define VKD3D_TPF_H

#include "base/bytecode_lines.h"
#include "dxbc/container.h"
#include "vsir/program.h"

/* The container must have a SHEX or SHDR section. "may_refactor" acts as the global flag "refactoringAllowed". */
struct vsir_program *tpf_read(struct shader_context *context, const struct dxbc_container *container, bool may_refactor,
        struct bytecode_lines lines);
void tpf_name_resources(struct vsir_program *program, const struct dxbc_container *container);

#endif
