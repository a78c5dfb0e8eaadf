/* SPIR-V assembly, in the syntax that spirv-as reads back to the same words. */
#ifndef VKD3D_SPIRV_TEXT_DISASSEMBLE_H
#define VKD3D_SPIRV_TEXT_DISASSEMBLE_H

#include "base/context.h"
#include "vkd3d-common/string_buffer.h"

/* "formatting_flags" are enum vkd3d_shader_compile_option_formatting_flags. What the grammar lacks is written as raw
 * words ("!123"). Control characters in strings become '?', so that a name cannot steer a terminal. */
void spirv_disassemble(struct shader_context *context, const uint32_t *words, size_t count, uint32_t formatting_flags,
        struct string_buffer *out);

#endif
