/* What the entry points share. */
#ifndef VKD3D_API_CALL_H
#define VKD3D_API_CALL_H

#include "base/context.h"

enum api_message
{
    API_ERROR_BAD_STRUCTURE_TYPE = MESSAGE_BASE_API + 1,
    API_ERROR_UNSUPPORTED_SOURCE,
    API_ERROR_UNSUPPORTED_TARGET,
    API_ERROR_MISSING_ARGUMENT,
    API_ERROR_BAD_OPTION,
    API_WARNING_OPTION_DOES_NOT_APPLY,
};

/* Runs "work" in a context of its own, for a function that takes neither a source name nor a log level. */
static inline int call_in_context(void (*work)(struct shader_context *context, void *data), void *data, char **messages)
{
    struct shader_context context;
    enum vkd3d_result result;

    context_init(&context, NULL, VKD3D_SHADER_LOG_INFO, 0);
    result = context_run(&context, work, data);
    context_finish(&context, messages);
    return result;
}

/* Like context_export(), but an empty array is NULL. */
static inline void *export_array(struct shader_context *context, const void *items, size_t count, size_t item_size)
{
    return count ? context_export(context, items, count * item_size) : NULL;
}

static inline struct vkd3d_shader_code export_code(struct shader_context *context, struct vkd3d_shader_code code)
{
    return (struct vkd3d_shader_code){context_export(context, code.code, code.size), code.size};
}

#endif
