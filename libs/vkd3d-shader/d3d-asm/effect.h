/* What the listings of effects and texture shaders share. They print as they read, and check every read. */
#ifndef VKD3D_D3D_ASM_EFFECT_H
#define VKD3D_D3D_ASM_EFFECT_H

#include "d3d-asm/printer.h"
#include "dxbc/fx_format.h"

enum fx_message
{
    FX_ERROR_BAD_HEADER = MESSAGE_BASE_FX,
    FX_ERROR_CUT_OFF,
    FX_ERROR_BAD_VALUE,
    FX_ERROR_LIMIT,
};

#define FX_MAX_TYPE_DEPTH 32

/* The bytes that are left to read. */
struct fx_span
{
    const char *data;
    size_t size;
    /* For messages. */
    const char *name;
};

struct fx_listing
{
    struct asm_printer p;
    struct fx_span pool;
    uint32_t depth;
    /* Offsets let a short effect use one part many times, so the work is bounded. */
    struct work_budget budget;
    /* A shader's listing, before it is indented. */
    struct string_buffer scratch;
};

/* effect.c */
struct fx_listing fx_begin(
        struct shader_context *context, size_t size, uint32_t formatting, struct string_buffer *text);
/* Charges for work that may print little. The text so far counts too. */
void fx_spend(struct fx_listing *l, uint64_t work);
_Noreturn void fx_refuse(const struct fx_listing *l, const char *what, uint32_t value);
struct fx_span fx_take(struct fx_listing *l, struct fx_span *span, uint64_t size);
uint32_t fx_word(struct fx_listing *l, struct fx_span *span);
/* A size in bytes, and that many. */
struct fx_span fx_data(struct fx_listing *l, struct fx_span *span);
/* The rest of "span" from that offset. */
struct fx_span fx_from(struct fx_listing *l, struct fx_span span, uint32_t offset);

void fx_put(struct fx_listing *l, const char *text);
void fx_print(struct fx_listing *l, const char *format, ...) PRINTF_LIKE(2, 3);
/* Ends the line, and indents the next. */
void fx_new_line(struct fx_listing *l);
/* Each of these two stands on a line of its own. */
void fx_open(struct fx_listing *l, const char *bracket);
void fx_close(struct fx_listing *l, const char *bracket);
/* Up to its null byte. What is not printable ASCII is escaped. */
void fx_put_text(struct fx_listing *l, struct fx_span text);
void fx_put_string(struct fx_listing *l, struct fx_span text);
/* "state" may be NULL. */
void fx_put_number(struct fx_listing *l, enum fx_scalar scalar, uint32_t bits, const struct fx_state *state);
/* In braces, unless there is one. */
void fx_put_numbers(struct fx_listing *l, struct fx_span *values, enum fx_scalar scalar, uint32_t count,
        const struct fx_state *state);
/* d3dbc or a container; NULL if it is empty. */
void fx_put_shader(struct fx_listing *l, struct fx_span code);

/* expression.c */
/* A token stream or a container. */
void fx_put_expression(struct fx_listing *l, struct fx_span code);
void fx_put_preshader(struct fx_listing *l, struct fx_span shader);

/* effect_2.c and effect_4.c. "effect" starts at its version. */
void fx_list_effect_2(struct fx_listing *l, struct fx_span effect);
void fx_list_effect_4(struct fx_listing *l, struct fx_span effect);

#endif
