/* The one place where the tests of control flow reach the back end. */
#include "spirv_interpreter.h"
#include "spirv/spirv.h"

#include <stdlib.h>

struct spirv_words write_spirv(struct vsir_program *program)
{
    static const struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO};
    struct vkd3d_shader_code code;
    uint32_t *words;

    spirv_write(program, &info, &code);
    words = memcpy(arena_alloc(program->arena, code.size, 1), code.code, code.size);
    free((void *)code.code);
    return (struct spirv_words){words, (uint32_t)(code.size / sizeof(*words))};
}
