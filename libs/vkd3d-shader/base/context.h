/* The state of one call into the library: its arena, its messages, and the way out on failure. */
#ifndef VKD3D_BASE_CONTEXT_H
#define VKD3D_BASE_CONTEXT_H

#include "base/budget.h"
#include "base/invariant.h"
#include "vkd3d-common/arena.h"
#include "vkd3d_shader.h"

#include <setjmp.h>

/* Each module numbers its own messages from its base. */
enum message_base
{
    MESSAGE_BASE_DXBC = 0,
    MESSAGE_BASE_API = 500,
    MESSAGE_BASE_TPF = 1000,
    MESSAGE_BASE_SPIRV = 2000,
    MESSAGE_BASE_ROOT_SIGNATURE = 3000,
    MESSAGE_BASE_PREPROCESSOR = 4000,
    MESSAGE_BASE_HLSL = 5000,
    MESSAGE_BASE_D3DBC = 7000,
    MESSAGE_BASE_FX = 7500,
    MESSAGE_BASE_DXIL = 8000,
    MESSAGE_BASE_VSIR = 9000,
    MESSAGE_BASE_CFG = 9500,
};

/* Line 0 stands for the source as a whole. */
struct source_location
{
    const char *name;
    uint32_t line, column;
};

struct shader_context
{
    struct arena arena;
    /* For the tables of one stage of a translation. Whoever runs the stage calls context_clear_scratch() after it. */
    struct arena scratch;
    struct arena_mark empty_scratch;
    jmp_buf *unwind;
    enum vkd3d_result result;

    const char *source_name;
    enum vkd3d_shader_log_level log_level;
    /* From malloc(), since the caller gets them, and they must survive running out of memory. */
    char *messages;
    size_t message_length;
};

/* Enough for nearly every shader to be translated in the arena's first chunk. Pages that stay untouched cost nothing.
 * With a base near its threshold of 128 KB, glibc's malloc() would shrink and grow the heap in each call. */
static inline size_t context_expected_memory(size_t source_size)
{
    const size_t base = (size_t)256 << 10, per_source_byte = 32;

    return base + (source_size < UINT32_MAX / 64 ? source_size * per_source_byte : 0);
}

/* "expected_memory" sizes the arena's first chunk. "source_name" may be NULL. */
void context_init(struct shader_context *context, const char *source_name, enum vkd3d_shader_log_level log_level,
        size_t expected_memory);
/* Frees the arena, and hands over the messages (NULL if there are none) or frees them if "messages" is NULL. */
void context_finish(struct shader_context *context, char **messages);

/* Gives the scratch arena its share of the expected memory. Until then it takes chunks of its own. */
void context_reserve_scratch(struct shader_context *context);

static inline void context_clear_scratch(struct shader_context *context)
{
    arena_release(&context->scratch, context->empty_scratch);
}

/* Calls "work", and returns VKD3D_OK or the result that it failed with. Calls may nest. */
enum vkd3d_result context_run(
        struct shader_context *context, void (*work)(struct shader_context *context, void *data), void *data);

/* For work that the call can do without: a failure gives false and no message. Running out of memory still unwinds. */
bool context_try(struct shader_context *context, void (*work)(struct shader_context *context, void *data), void *data);

/* Records a message and carries on. "location" may be NULL. */
void context_vreport(struct shader_context *context, enum vkd3d_shader_log_level level,
        const struct source_location *location, unsigned int number, const char *format, va_list arguments)
        PRINTF_LIKE(5, 0);
void context_warn(struct shader_context *context, unsigned int number, const char *format, ...) PRINTF_LIKE(3, 4);

/* Leaves the innermost context_run(). */
_Noreturn void context_unwind(struct shader_context *context, enum vkd3d_result result);
/* Records an error, then unwinds. */
_Noreturn void context_fail(struct shader_context *context, enum vkd3d_result result, unsigned int number,
        const char *format, ...) PRINTF_LIKE(4, 5) __attribute__((cold));

#define fail_argument(context, ...) context_fail(context, VKD3D_ERROR_INVALID_ARGUMENT, __VA_ARGS__)
#define fail_invalid(context, ...) context_fail(context, VKD3D_ERROR_INVALID_SHADER, __VA_ARGS__)
#define fail_unsupported(context, ...) context_fail(context, VKD3D_ERROR_NOT_IMPLEMENTED, __VA_ARGS__)

/* Copies a result out of the arena, for the caller to free. */
void *context_export(struct shader_context *context, const void *data, size_t size);

#endif
