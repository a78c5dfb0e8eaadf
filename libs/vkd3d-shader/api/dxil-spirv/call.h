/* What the entry points share: running in a context, and the caller's log. */
#ifndef VKD3D_DXIL_SPIRV_CALL_H
#define VKD3D_DXIL_SPIRV_CALL_H

#include "base/context.h"
#include "dxil_spirv_c.h"

enum dxil_spirv_message
{
    DXIL_SPIRV_ERROR_BAD_ARGUMENT = MESSAGE_BASE_API + 101,
    DXIL_SPIRV_ERROR_BAD_OPTION,
    DXIL_SPIRV_ERROR_REFUSED,
    DXIL_SPIRV_WARNING_DECLINED,
};

/* Runs "work", and logs its messages. The context stays usable. */
dxil_spv_result call_logged(
        struct shader_context *context, void (*work)(struct shader_context *context, void *data), void *data);
/* The newline is added. */
void caller_log(dxil_spv_log_level level, const char *format, ...) PRINTF_LIKE(2, 3);
dxil_spv_result log_out_of_memory(void);

#endif
