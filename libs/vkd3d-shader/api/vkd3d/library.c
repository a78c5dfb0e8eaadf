/* The entry points that concern the library as a whole. */
#include "vkd3d-common/log.h"
#include "vkd3d_shader.h"

#include <stdlib.h>

/* This is the version of vkd3d's interface; callers test it to learn what they may pass. */
const char *vkd3d_shader_get_version(unsigned int *major, unsigned int *minor)
{
    if (major)
        *major = 2;
    if (minor)
        *minor = 2;
    return "vkd3d-shader 2.2 (independent implementation)";
}

void vkd3d_shader_set_log_callback(PFN_vkd3d_log callback)
{
    log_set_callback(callback);
}

void vkd3d_shader_free_messages(char *messages)
{
    free(messages);
}

void vkd3d_shader_free_shader_code(struct vkd3d_shader_code *code)
{
    free((void *)code->code);
}
