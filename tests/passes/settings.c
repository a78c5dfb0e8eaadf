#include "settings.h"

#include "vsir/spellings.h"

#include <stdlib.h>

struct field
{
    const char *name;
    size_t offset, size;
};

#define NAMED(type, name, member) \
    { \
        name, offsetof(struct type, member), sizeof(((struct type *)0)->member) \
    }
#define FIELD(type, member) NAMED(type, #member, member)

static const struct field target_fields[] = {
        FIELD(target, highest_version),
        FIELD(target, extensions),
        FIELD(target, features),
        FIELD(target, is_opengl),
        FIELD(target, native_minimum_precision),
        FIELD(target, only_linear_derivatives),
        FIELD(target, has_waves_in_all_stages),
        FIELD(target, trusts_uav_reads),
        FIELD(target, retypes_images),
        FIELD(target, max_tess_factor),
        FIELD(target, preserves_16_bit_denormals),
        FIELD(target, preserves_special_floats),
        FIELD(target, can_truncate_halves),
        FIELD(target, position_may_vary),
        FIELD(target, dual_source_blending),
        FIELD(target, swizzled_targets),
        /* A byte for each channel, the first lowest. */
        NAMED(target, "swizzle0", swizzles[0]),
        FIELD(target, free_specialisation_id),
        NAMED(target, "views", views.kind),
        NAMED(target, "offsets_viewport", views.offsets_viewport),
        NAMED(target, "view_constant", views.view_constant),
        NAMED(target, "viewport_constant", views.viewport_constant),
        FIELD(target, has_feedback_maps),
        FIELD(target, rays_meet_micromaps),
        FIELD(target, queries_meet_micromaps),
        FIELD(target, quirks),
        FIELD(target, claimed_wave_size),
        FIELD(target, forced_hints),
        {0},
};

struct named_parameter
{
    uint32_t name;
    struct target_parameter value;
};

static const struct field parameter_fields[] = {
        FIELD(named_parameter, name),
        NAMED(named_parameter, "kind", value.kind),
        NAMED(named_parameter, "type", value.type),
        NAMED(named_parameter, "x", value.words[0]),
        NAMED(named_parameter, "y", value.words[1]),
        NAMED(named_parameter, "z", value.words[2]),
        NAMED(named_parameter, "w", value.words[3]),
        {0},
};

static const struct field layout_fields[] = {
        FIELD(layout, address_table),
        FIELD(layout, address_stride),
        FIELD(layout, address_first),
        FIELD(layout, heap_size),
        FIELD(layout, has_patch_location),
        FIELD(layout, patch_location),
        FIELD(layout, has_varying_map),
        FIELD(layout, has_stream_output),
        {0},
};

static const struct field binding_fields[] = {
        FIELD(binding, place),
        FIELD(binding, descriptor),
        FIELD(binding, set),
        FIELD(binding, binding),
        FIELD(binding, length),
        FIELD(binding, index_offset),
        FIELD(binding, block),
        FIELD(binding, word),
        FIELD(binding, shift),
        FIELD(binding, is_non_uniform),
        FIELD(binding, is_clamped),
        FIELD(binding, highest_index),
        FIELD(binding, word_count),
        FIELD(binding, byte_offset),
        FIELD(binding, offset_buffer),
        FIELD(binding, offset_stride),
        FIELD(binding, offset_first),
        FIELD(binding, counter),
        {0},
};

static const struct field combined_fields[] = {
        FIELD(combined_sampler, image),
        FIELD(combined_sampler, sampler),
        FIELD(combined_sampler, record),
        {0},
};

static const struct field placement_fields[] = {
        FIELD(placement, signature),
        FIELD(placement, is_per_primitive),
        FIELD(placement, element),
        FIELD(placement, location),
        FIELD(placement, component),
        {0},
};

static const struct field mapped_fields[] = {
        FIELD(mapped_varying, source_row),
        FIELD(mapped_varying, location),
        FIELD(mapped_varying, component),
        FIELD(mapped_varying, count),
        {0},
};

static const struct field capture_fields[] = {
        FIELD(captured_output, element),
        FIELD(captured_output, row),
        FIELD(captured_output, column),
        FIELD(captured_output, count),
        NAMED(captured_output, "buffer", capture.buffer),
        NAMED(captured_output, "offset", capture.offset),
        NAMED(captured_output, "stride", capture.stride),
        {0},
};

struct reader
{
    struct shader_context *context;
    const char *next;
};

static bool take_word(struct reader *r, const char *word, const char *followers)
{
    const size_t length = strlen(word);

    if (strncmp(r->next, word, length) != 0 || !strchr(followers, r->next[length]))
        return false;
    r->next += length;
    return true;
}

/* A number, or one of vsir's words for a descriptor, a type or a parameter. */
static uint64_t read_value(struct reader *r)
{
    const struct vsir_word *const spellings[] = {
            vsir_descriptor_words, vsir_type_words, vsir_literal_words(VSIR_OP_LOAD_PARAMETER)};
    uint64_t value;
    char *end;

    for (size_t i = 0; i < ARRAY_SIZE(spellings); ++i)
    {
        for (const struct vsir_word *word = spellings[i]; word->name; ++word)
        {
            if (take_word(r, word->name, " \n"))
                return word->value;
        }
    }
    value = strtoull(r->next, &end, 0);
    if (end == r->next)
        fail_argument(r->context, 0, "There is no such value: %.20s", r->next);
    r->next = end;
    return value;
}

static void read_fields(struct reader *r, void *structure, const struct field *fields)
{
    while (*r->next++ == ' ')
    {
        const struct field *field = fields;
        uint64_t value;

        while (field->name && !take_word(r, field->name, "="))
            ++field;
        if (!field->name)
            fail_argument(r->context, 0, "There is no such field: %.20s", r->next);
        ++r->next;
        value = read_value(r);
        memcpy((char *)structure + field->offset, &value, field->size);
    }
}

#define READ_ITEM(r, vector, fields) \
    read_fields(r, memset(VECTOR_PUSH(&(r)->context->arena, vector), 0, sizeof(*(vector)->items)), fields)

static bool read_line(struct reader *r, struct settings *settings)
{
    struct layout *layout = &settings->layout;
    struct named_parameter parameter = {0};
    struct binding binding = {0};

    if (take_word(r, "binding", " \n"))
    {
        read_fields(r, &binding, binding_fields);
        layout_add(layout, &r->context->arena, binding);
    }
    else if (take_word(r, "parameter", " "))
    {
        read_fields(r, &parameter, parameter_fields);
        settings->target.parameters[parameter.name % PARAMETER_COUNT] = parameter.value;
    }
    else if (take_word(r, "target", " "))
        read_fields(r, &settings->target, target_fields);
    else if (take_word(r, "layout", " "))
        read_fields(r, layout, layout_fields);
    else if (take_word(r, "combined", " "))
        READ_ITEM(r, &layout->combined_samplers, combined_fields);
    else if (take_word(r, "placement", " "))
        READ_ITEM(r, &layout->placements, placement_fields);
    else if (take_word(r, "mapped", " "))
        READ_ITEM(r, &layout->varying_map, mapped_fields);
    else if (take_word(r, "capture", " "))
        READ_ITEM(r, &layout->captures, capture_fields);
    else
        return false;
    return true;
}

const char *read_settings(struct shader_context *context, const char *text, struct settings *settings)
{
    struct reader r = {context, text};

    while (read_line(&r, settings))
        continue;
    return r.next;
}
