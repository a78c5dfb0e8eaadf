/* Validates and times the passes, and makes the views that the caller, or the trace log, asks for. */
#ifndef VKD3D_PIPELINE_INSPECT_H
#define VKD3D_PIPELINE_INSPECT_H

#include "vsir/pass.h"
#include "vkd3d_shader_ext.h"

/* Looks at the front end's program. "info" may be NULL. Returns NULL if there is nothing to do at any step. */
struct inspector *inspect_input(
        const struct vsir_job *job, const struct vkd3d_shader_ext_inspect_info *info, bool validate);
/* Call these round each pass. */
void inspect_before(struct inspector *inspector);
void inspect_after(struct inspector *inspector, uint32_t row);

#endif
