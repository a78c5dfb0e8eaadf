/* Where a lowered program's resources and varyings are in Vulkan. docs/debugging.md describes the columns. */
#ifndef VKD3D_PIPELINE_BINDING_VIEW_H
#define VKD3D_PIPELINE_BINDING_VIEW_H

#include "target/layout.h"
#include "vkd3d-common/string_buffer.h"

/* "layout" is NULL for a program that was not lowered. The JSON is one object on one line. */
void binding_view_write_table(
        struct string_buffer *buffer, const struct vsir_program *program, const struct layout *layout);
void binding_view_write_json(
        struct string_buffer *buffer, const struct vsir_program *program, const struct layout *layout);

#endif
