#include "d3d-asm/effect.h"

#define BASE_WORK (4u << 20)
#define WORK_PER_BYTE 64
/* Decoding takes about this much memory for each byte of a shader. */
#define WORK_PER_SHADER_BYTE 16

struct fx_listing fx_begin(struct shader_context *context, size_t size, uint32_t formatting, struct string_buffer *text)
{
    const uint64_t limit = BASE_WORK + (uint64_t)size * WORK_PER_BYTE;

    return (struct fx_listing){.p = {.context = context, .text = text, .formatting = formatting},
            .budget = {.limit = limit < INT32_MAX ? limit : INT32_MAX},
            .scratch = {.arena = &context->arena}};
}

void fx_spend(struct fx_listing *l, uint64_t work)
{
    if (!budget_spend(&l->budget, work) || l->budget.spent + l->p.text->length > l->budget.limit)
        fail_invalid(l->p.context, FX_ERROR_LIMIT,
                "The listing grows too large as shared parts are repeated; the limit is %" PRIu64 " bytes.",
                l->budget.limit);
}

void fx_refuse(const struct fx_listing *l, const char *what, uint32_t value)
{
    fail_invalid(l->p.context, FX_ERROR_BAD_VALUE, "%s cannot be %#" PRIx32 ".", what, value);
}

struct fx_span fx_take(struct fx_listing *l, struct fx_span *span, uint64_t size)
{
    const struct fx_span taken = {span->data, (size_t)size, span->name};

    if (size > span->size)
        fail_invalid(l->p.context, FX_ERROR_CUT_OFF, "The %s is cut off: %" PRIu64 " bytes are needed, and %zu left.",
                span->name, size, span->size);
    fx_spend(l, 1);
    span->data += size;
    span->size -= (size_t)size;
    return taken;
}

uint32_t fx_word(struct fx_listing *l, struct fx_span *span)
{
    return read_u32(fx_take(l, span, 4).data);
}

struct fx_span fx_data(struct fx_listing *l, struct fx_span *span)
{
    return fx_take(l, span, fx_word(l, span));
}

struct fx_span fx_from(struct fx_listing *l, struct fx_span span, uint32_t offset)
{
    if (offset > span.size)
        fail_invalid(l->p.context, FX_ERROR_CUT_OFF, "Offset %" PRIu32 " is outside the %zu bytes of the %s.", offset,
                span.size, span.name);
    fx_take(l, &span, offset);
    return span;
}

void fx_put(struct fx_listing *l, const char *text)
{
    asm_put(&l->p, text);
    fx_spend(l, 0);
}

void fx_print(struct fx_listing *l, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    string_buffer_vprintf(l->p.text, format, arguments);
    va_end(arguments);
}

void fx_new_line(struct fx_listing *l)
{
    fx_put(l, "\n");
    for (uint32_t i = 0; l->p.formatting & VKD3D_SHADER_COMPILE_OPTION_FORMATTING_INDENT && i < l->depth; ++i)
        fx_put(l, "    ");
}

void fx_open(struct fx_listing *l, const char *bracket)
{
    fx_new_line(l);
    fx_put(l, bracket);
    ++l->depth;
}

void fx_close(struct fx_listing *l, const char *bracket)
{
    --l->depth;
    fx_new_line(l);
    fx_put(l, bracket);
}

void fx_put_text(struct fx_listing *l, struct fx_span text)
{
    for (size_t i = 0; i < text.size && text.data[i]; ++i)
    {
        const unsigned char c = (unsigned char)text.data[i];

        if (c < ' ' || c > '~')
            fx_print(l, "\\%03o", c);
        else if (c == '"' || c == '\\')
            fx_print(l, "\\%c", c);
        else
            string_buffer_append(l->p.text, &text.data[i], 1);
    }
    fx_spend(l, 0);
}

void fx_put_string(struct fx_listing *l, struct fx_span text)
{
    fx_put(l, "\"");
    fx_put_text(l, text);
    fx_put(l, "\"");
}

void fx_put_number(struct fx_listing *l, enum fx_scalar scalar, uint32_t bits, const struct fx_state *state)
{
    const struct fx_named_value *named = state && scalar != FX_FLOAT ? state->values : NULL;

    while (named && named->name && named->value != bits)
        ++named;
    if (named && named->name)
        fx_put(l, named->name);
    else if (scalar == FX_BOOL && bits <= 1)
        fx_put(l, bits ? "true" : "false");
    else if (scalar == FX_UINT && bits > INT32_MAX)
        fx_print(l, "0x%08" PRIx32, bits);
    else
        asm_print_word(&l->p, bits, scalar == FX_FLOAT ? 'f' : 'i');
}

void fx_put_numbers(struct fx_listing *l, struct fx_span *values, enum fx_scalar scalar, uint32_t count,
        const struct fx_state *state)
{
    fx_put(l, count == 1 ? "" : "{");
    for (uint32_t i = 0; i < count; ++i)
    {
        fx_put(l, i ? ", " : "");
        fx_put_number(l, scalar, fx_word(l, values), state);
    }
    fx_put(l, count == 1 ? "" : "}");
}

static void list_shader(struct fx_listing *l, const struct vkd3d_shader_code *code)
{
    struct shader_context *context = l->p.context;
    struct dxbc_container container;
    struct d3dbc_shader shader;

    l->scratch.length = 0;
    if (code->size < 4 || read_u32(code->code) != DXBC_TAG_DXBC)
    {
        shader = d3dbc_decode(context, code);
        d3d_asm_write_d3dbc(context, &shader, l->p.formatting, &l->scratch);
        return;
    }
    dxbc_parse(context, code, VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM, &container);
    if (!dxbc_find_tpf(&container))
        fail_invalid(context, FX_ERROR_BAD_VALUE, "A shader of the effect has no SHEX or SHDR section.");
    d3d_asm_write(context, &container, l->p.formatting, &l->scratch);
}

void fx_put_shader(struct fx_listing *l, struct fx_span code)
{
    if (!code.size)
    {
        fx_put(l, "NULL");
        return;
    }
    fx_spend(l, (uint64_t)code.size * WORK_PER_SHADER_BYTE);
    list_shader(l, &(struct vkd3d_shader_code){code.data, code.size});
    fx_put(l, "asm");
    fx_open(l, "{");
    if (read_u32(code.data) != DXBC_TAG_DXBC)
        fx_put_preshader(l, code);
    for (const char *line = l->scratch.text; *line;)
    {
        const size_t length = strcspn(line, "\n");

        fx_new_line(l);
        string_buffer_append(l->p.text, line, length);
        line += length + (line[length] != 0);
    }
    fx_close(l, "}");
}

static struct fx_span find_effect(struct shader_context *context, const struct vkd3d_shader_code *source)
{
    const struct vkd3d_shader_code *section = source;
    struct dxbc_container container;

    if (source->size >= 4 && read_u32(source->code) == DXBC_TAG_DXBC)
    {
        dxbc_parse(context, source, 0, &container);
        if (!(section = dxbc_find_section(&container, DXBC_TAG_FX10)))
            fail_invalid(context, FX_ERROR_BAD_HEADER, "The container has no FX10 section, so it is not an effect.");
    }
    return (struct fx_span){section->code, section->size, "effect"};
}

void d3d_asm_write_effect(struct shader_context *context, const struct vkd3d_shader_code *source, uint32_t formatting,
        struct string_buffer *text)
{
    const struct fx_span effect = find_effect(context, source);
    struct fx_listing l = fx_begin(context, effect.size, formatting, text);
    const uint32_t version = fx_word(&l, &(struct fx_span){effect.data, effect.size, effect.name});

    if (version == FX_VERSION_2_0)
        fx_list_effect_2(&l, effect);
    else if (version == FX_VERSION_4_0 || version == FX_VERSION_4_1 || version == FX_VERSION_5_0)
        fx_list_effect_4(&l, effect);
    else
        fail_invalid(
                context, FX_ERROR_BAD_HEADER, "The source is not an effect: it starts with %#010" PRIx32 ".", version);
    fx_new_line(&l);
}
