/* Prints a root signature as the macro that compiles to it. What has its default value is left out, and a value that
 * the language has no word for is a number. */
#include "d3d-asm/d3d_asm.h"
#include "dxbc/root_signature.h"
#include "dxbc/root_signature_words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define REDUCTION_MASK 0x180u
#define LOCAL_ROOT_SIGNATURE 0x80u

struct listing
{
    const struct vkd3d_shader_code *section;
    const char *name, *margin;
    struct string_buffer *text;
    uint32_t item_count;
};

static const char *word_for(const struct root_word *words, uint32_t value)
{
    while (words && words->text && words->value != value)
        ++words;
    return words ? words->text : NULL;
}

static void put_flags(const struct listing *l, const struct root_word *words, uint32_t flags)
{
    const char *separator = "";

    for (uint32_t bit = 1; bit; bit <<= 1)
    {
        const char *word = word_for(words, bit);

        if (!(flags & bit))
            continue;
        if (words == root_flags && bit == LOCAL_ROOT_SIGNATURE)
            word = "LOCAL_ROOT_SIGNATURE";
        if (word)
            string_buffer_printf(l->text, "%s%s", separator, word);
        else
            string_buffer_printf(l->text, "%s%#" PRIx32, separator, bit);
        separator = " | ";
    }
}

/* With the fewest digits that give the same float. */
static void put_real(const struct listing *l, uint32_t bits)
{
    char digits[32];
    float value;

    memcpy(&value, &bits, sizeof(value));
    if (!isfinite(value))
    {
        string_buffer_printf(l->text, "%#" PRIx32, bits);
        return;
    }
    for (int precision = 6; precision <= 9; ++precision)
    {
        (void)snprintf(digits, sizeof(digits), "%.*g", precision, (double)value);
        if (strtof(digits, NULL) == value)
            break;
    }
    string_buffer_put_decimal(l->text, digits);
}

static void put_word(const struct listing *l, const struct root_option_info *option, uint32_t value)
{
    const uint32_t reduction = option->words == root_filters ? value & REDUCTION_MASK : 0;
    const char *word = word_for(option->words, value & ~reduction);

    if (word)
        string_buffer_printf(l->text, "%s%s%s", option->prefix ? option->prefix : "",
                reduction ? word_for(root_reductions, reduction) : "", word);
    else
        string_buffer_printf(l->text, "%" PRIu32, value);
}

static void put_option(const struct listing *l, enum root_option index, uint32_t value)
{
    const struct root_option_info *option = &root_options[index];
    const bool is_first = l->text->text[l->text->length - 1] == '(';

    if (value == option->if_absent && index != OPTION_CONSTANT_COUNT)
        return;
    string_buffer_printf(l->text, "%s%s = ", is_first ? "" : ", ", option->name);
    if (option->form == FORM_FLAGS)
        put_flags(l, option->words, value);
    else if (option->form == FORM_REAL)
        put_real(l, value);
    else
        put_word(l, option, value);
}

static void start_line(const struct listing *l, const char *ending)
{
    string_buffer_printf(l->text, "%s \\\n%s    \"", ending, l->margin);
}

static void start_item(struct listing *l)
{
    start_line(l, l->item_count++ ? ", \"" : "");
}

/* Without "name", the item is named after its type. */
static void open_item(const struct listing *l, const char *name, uint32_t type, uint32_t number, uint32_t space)
{
    if (type <= VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        string_buffer_printf(
                l->text, "%s(%c%" PRIu32, name ? name : root_descriptor_types[type].text, "tubs"[type], number);
    else
        string_buffer_printf(l->text, "%" PRIu32 "(%" PRIu32, type, number);
    put_option(l, OPTION_SPACE, space);
}

static void put_table(const struct listing *l, const struct vkd3d_shader_root_descriptor_table1 *table)
{
    string_buffer_puts(l->text, "DescriptorTable(");
    for (uint32_t i = 0; i < table->descriptor_range_count; ++i)
    {
        const struct vkd3d_shader_descriptor_range1 *range = &table->descriptor_ranges[i];

        if (i)
        {
            start_line(l, ",\"");
            string_buffer_puts(l->text, "    ");
        }
        open_item(l, NULL, range->range_type, range->base_shader_register, range->register_space);
        put_option(l, OPTION_DESCRIPTOR_COUNT, range->descriptor_count);
        put_option(l, OPTION_OFFSET, range->descriptor_table_offset);
        put_option(l, OPTION_RANGE_FLAGS, range->flags);
        string_buffer_puts(l->text, ")");
    }
}

static void put_parameter(const struct listing *l, const struct vkd3d_shader_root_parameter1 *parameter)
{
    static const uint8_t types[] = {[VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV] = VKD3D_SHADER_DESCRIPTOR_TYPE_CBV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV] = VKD3D_SHADER_DESCRIPTOR_TYPE_SRV,
            [VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV] = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV};
    const struct vkd3d_shader_root_descriptor1 *descriptor = &parameter->u.descriptor;
    const struct vkd3d_shader_root_constants *constants = &parameter->u.constants;

    if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE)
    {
        put_table(l, &parameter->u.descriptor_table);
    }
    else if (parameter->parameter_type == VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS)
    {
        open_item(l, "RootConstants", VKD3D_SHADER_DESCRIPTOR_TYPE_CBV, constants->shader_register,
                constants->register_space);
        put_option(l, OPTION_CONSTANT_COUNT, constants->value_count);
    }
    else
    {
        open_item(l, NULL, types[parameter->parameter_type], descriptor->shader_register, descriptor->register_space);
        put_option(l, OPTION_DESCRIPTOR_FLAGS, descriptor->flags);
    }
    put_option(l, OPTION_VISIBILITY, parameter->shader_visibility);
    string_buffer_puts(l->text, ")");
}

static void put_sampler(const struct listing *l, const struct vkd3d_shader_static_sampler_desc *sampler, uint32_t flags)
{
    uint32_t values[OPTION_VISIBILITY + 1];

    memcpy(values, sampler, sizeof(values));
    open_item(l, "StaticSampler", VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER, sampler->shader_register,
            sampler->register_space);
    for (uint32_t option = 0; option < OPTION_REGISTER; ++option)
        put_option(l, option, values[option]);
    put_option(l, OPTION_SAMPLER_FLAGS, flags);
    put_option(l, OPTION_VISIBILITY, sampler->shader_visibility);
    string_buffer_puts(l->text, ")");
}

static void put_macro(struct shader_context *context, void *data)
{
    struct listing *l = data;
    const struct root_signature signature = root_signature_read(context, l->section, ROOT_SIGNATURE_VERSION_1_2);
    const struct vkd3d_shader_root_signature_desc1 desc = signature.desc;

    string_buffer_printf(
            l->text, "%s#define %s /* rootsig_1_%" PRIu32 " */", l->margin, l->name, signature.version - 1);
    if (desc.flags)
    {
        start_item(l);
        string_buffer_puts(l->text, "RootFlags(");
        put_flags(l, root_flags, desc.flags);
        string_buffer_puts(l->text, ")");
    }
    for (uint32_t i = 0; i < desc.parameter_count; ++i)
    {
        start_item(l);
        put_parameter(l, &desc.parameters[i]);
    }
    for (uint32_t i = 0; i < desc.static_sampler_count; ++i)
    {
        start_item(l);
        put_sampler(l, &desc.static_samplers[i], signature.sampler_flags[i]);
    }
    string_buffer_puts(l->text, l->item_count ? "\"\n" : " \"\"\n");
}

void d3d_asm_write_root_signature(
        struct shader_context *context, const struct vkd3d_shader_code *section, struct string_buffer *text)
{
    put_macro(context, &(struct listing){.section = section, .name = "RS", .margin = "", .text = text});
}

void d3d_asm_comment_root_signature(struct shader_context *context, const struct vkd3d_shader_code *section,
        const char *name, const char *margin, struct string_buffer *text)
{
    struct listing l = {.section = section, .name = name, .margin = margin, .text = text};

    if (section && section->size && !context_try(context, put_macro, &l))
        string_buffer_printf(text, "%sThe root signature is damaged, or newer than version 1.2.\n", margin);
}
