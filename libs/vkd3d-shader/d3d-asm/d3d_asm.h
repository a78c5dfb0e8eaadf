/* Direct3D assembly for shader models 1 to 5.1, in fxc's spelling, and listings of effects, texture shaders and root
 * signatures. */
#ifndef VKD3D_D3D_ASM_H
#define VKD3D_D3D_ASM_H

#include "dxbc/container.h"
#include "dxbc/d3dbc_decode.h"
#include "vkd3d-common/string_buffer.h"

/* With this among the formatting flags, a comment after each instruction gives the source's names for its registers. */
#define D3D_ASM_NAMES 0x80000000u

/* The container must have a SHEX or SHDR section. It need only decode, so a shader that cannot be translated can
 * still be read. "formatting" is enum vkd3d_shader_compile_option_formatting_flags. */
void d3d_asm_write(struct shader_context *context, const struct dxbc_container *container, uint32_t formatting,
        struct string_buffer *text);
void d3d_asm_write_d3dbc(struct shader_context *context, const struct d3dbc_shader *shader, uint32_t formatting,
        struct string_buffer *text);
/* The source is an effect, or a container with one. */
void d3d_asm_write_effect(struct shader_context *context, const struct vkd3d_shader_code *source, uint32_t formatting,
        struct string_buffer *text);
void d3d_asm_write_texture_shader(struct shader_context *context, const struct vkd3d_shader_code *source,
        uint32_t formatting, struct string_buffer *text);

/* For an RTS0 section. The first gives HLSL. The second puts "margin" before each line, writes nothing for a section
 * that is NULL or empty, and does not fail. */
void d3d_asm_write_root_signature(
        struct shader_context *context, const struct vkd3d_shader_code *section, struct string_buffer *text);
void d3d_asm_comment_root_signature(struct shader_context *context, const struct vkd3d_shader_code *section,
        const char *name, const char *margin, struct string_buffer *text);

#endif
