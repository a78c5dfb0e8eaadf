/* Every item is a word and a list of arguments in any order: a register, "option = value", and in a table, ranges.
 * Words are compared without regard to case. */
#include "hlsl/root_signature.h"
#include "base/request.h"

#include "dxbc/root_signature.h"
#include "dxbc/root_signature_words.h"
#include "hlsl/compiler.h"
#include "hlsl/preprocessor/preprocess.h"

#include <math.h>
#include <stdio.h>

/* Direct3D keeps the spaces from here on for itself. */
#define FIRST_RESERVED_SPACE 0xfffffff0u
/* The least number that rounds to an infinite float. */
#define FLOAT_OVERFLOW 0x1.ffffffp127

#define ALLOW(name) (1u << OPTION_##name)

struct arguments
{
    uint32_t values[OPTION_COUNT];
    uint32_t given;
    VECTOR(struct vkd3d_shader_descriptor_range1) ranges;
};

/* Registers that one stage, or all, can see. */
struct claim
{
    uint32_t type, space, first, last, visibility;
};

struct parser
{
    struct shader_context *context;
    struct root_signature_fault *fault;
    uint32_t version;
    /* The current token: a run of letters, digits and the like, or one other character. */
    const char *token;
    size_t length;

    VECTOR(struct vkd3d_shader_root_parameter1) parameters;
    VECTOR(struct vkd3d_shader_static_sampler_desc) samplers;
    VECTOR(uint32_t) sampler_flags;
    VECTOR(struct claim) claims;
    uint32_t flags;
    bool has_flags;
};

static PRINTF_LIKE(2, 3) _Noreturn void fail(const struct parser *p, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vsnprintf(p->fault->text, sizeof(p->fault->text), format, arguments);
    va_end(arguments);
    context_unwind(p->context, VKD3D_ERROR_INVALID_SHADER);
}

static _Noreturn void fail_expecting(const struct parser *p, const char *what)
{
    if (!p->length)
        fail(p, "It ends where %s is needed.", what);
    fail(p, "It has \"%.*s\" where %s is needed.", (int)(p->length < 64 ? p->length : 64), p->token, what);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static void advance(struct parser *p)
{
    p->token += p->length;
    p->token += strspn(p->token, " \t\r\n");
    p->length = strspn(p->token, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.+-");
    p->length += !p->length && *p->token;
}

/* Moves "*at" past the text if the token goes on with it. */
static bool skip_part(const struct parser *p, size_t *at, const char *text)
{
    size_t end = *at;

    for (; *text; ++text, ++end)
    {
        if (end == p->length || lower_case(p->token[end]) != lower_case(*text))
            return false;
    }
    *at = end;
    return true;
}

static bool take_rest(struct parser *p, size_t at, const char *text)
{
    if (!skip_part(p, &at, text) || at != p->length)
        return false;
    advance(p);
    return true;
}

static bool take(struct parser *p, const char *text)
{
    return take_rest(p, 0, text);
}

static void expect(struct parser *p, const char *punctuator)
{
    const char quoted[] = {'"', punctuator[0], '"', 0};

    if (!take(p, punctuator))
        fail_expecting(p, quoted);
}

static bool take_word(struct parser *p, const char *prefix, const struct root_word *words, uint32_t *value)
{
    uint32_t reduction = 0;
    size_t at = 0;

    if (!skip_part(p, &at, prefix))
        return false;
    for (const struct root_word *word = root_reductions; words == root_filters && word->text && !reduction; ++word)
        reduction = skip_part(p, &at, word->text) ? word->value : 0;
    for (; words->text; ++words)
    {
        if (!take_rest(p, at, words->text))
            continue;
        *value = words->value | reduction;
        return true;
    }
    return false;
}

static uint32_t read_integer(struct parser *p, size_t at, const char *what)
{
    uint64_t value = 0;

    if (at == p->length)
        fail_expecting(p, what);
    for (; at < p->length; ++at)
    {
        if (!is_digit(p->token[at]) || (value = value * 10 + (uint64_t)(p->token[at] - '0')) > UINT32_MAX)
            fail_expecting(p, what);
    }
    advance(p);
    return (uint32_t)value;
}

/* strtod() would want the application's decimal point. */
static uint32_t read_real(struct parser *p)
{
    const char *c = p->token + (*p->token == '-' || *p->token == '+'), *const first = c;
    double value = 0, exponent = 0, written = 0;

    for (; is_digit(*c); ++c)
        value = value * 10 + (*c - '0');
    if (*c == '.')
    {
        for (++c; is_digit(*c); ++c)
        {
            value = value * 10 + (*c - '0');
            exponent -= 1;
        }
    }
    if (c == first + (*first == '.'))
        fail_expecting(p, "a number");
    if (lower_case(*c) == 'e')
    {
        const bool is_negative = *++c == '-';

        c += is_negative || *c == '+';
        if (!is_digit(*c))
            fail_expecting(p, "a number");
        for (; is_digit(*c); ++c)
            written = written * 10 + (*c - '0');
        exponent += is_negative ? -written : written;
    }
    value = exponent < 0 ? value / pow(10, -exponent) : value * pow(10, exponent);
    if (c + (lower_case(*c) == 'f') != p->token + p->length || !(value < FLOAT_OVERFLOW))
        fail_expecting(p, "a number that fits a float");
    if (*p->token == '-')
        value = -value;
    advance(p);
    return float_bits((float)value);
}

static uint32_t read_flags(struct parser *p, const struct root_word *words)
{
    uint32_t flags = 0, flag;

    do
    {
        if (!take_word(p, "", words, &flag))
            fail_expecting(p, "a flag");
        flags |= flag;
    } while (take(p, "|"));
    return flags;
}

static uint32_t read_value(struct parser *p, enum root_option option)
{
    const char *prefix = root_options[option].prefix;
    uint32_t value;

    if (root_options[option].form == FORM_FLAGS)
    {
        if (option == OPTION_SAMPLER_FLAGS && p->version < ROOT_SIGNATURE_VERSION_1_2)
            fail(p, "Static samplers have no flags before version 1.2.");
        if (p->version == VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0)
            fail(p, "Descriptors have no flags in version 1.0.");
        return read_flags(p, root_options[option].words);
    }
    if (root_options[option].form == FORM_REAL)
        return read_real(p);
    if (root_options[option].words && take_word(p, prefix ? prefix : "", root_options[option].words, &value))
        return value;
    if (root_options[option].form == FORM_WORD)
        fail(p, "\"%.*s\" is not a value of %s.", (int)(p->length < 64 ? p->length : 64), p->token,
                root_options[option].name);
    return read_integer(p, 0, "a 32-bit decimal number");
}

static void read_argument(struct parser *p, struct arguments *arguments, uint32_t allowed, uint32_t type)
{
    static const char *const registers[] = {"a t register", "a u register", "a b register", "an s register"};
    uint32_t option = 0;

    while (option < OPTION_COUNT && !(allowed >> option & 1 && take(p, root_options[option].name)))
        ++option;
    if (option < OPTION_COUNT)
    {
        expect(p, "=");
        arguments->values[option] = read_value(p, option);
    }
    else if (allowed & ALLOW(REGISTER) && p->length > 1 && is_digit(p->token[1]))
    {
        if (lower_case(*p->token) != "tubs"[type])
            fail_expecting(p, registers[type]);
        arguments->values[option = OPTION_REGISTER] = read_integer(p, 1, registers[type]);
    }
    else
    {
        fail_expecting(p, "an argument of this item");
    }
    if (arguments->given >> option & 1)
        fail(p, "An item is given %s twice.", root_options[option].name);
    arguments->given |= 1u << option;
}

static void read_range(struct parser *p, struct arguments *table, uint32_t type);

/* An item without a register is a table. */
static struct arguments read_arguments(struct parser *p, uint32_t allowed, uint32_t type)
{
    struct arguments arguments = {0};
    uint32_t missing, range_type;

    for (uint32_t i = 0; i < OPTION_COUNT; ++i)
        arguments.values[i] = root_options[i].if_absent;
    expect(p, "(");
    if (!take(p, ")"))
    {
        do
        {
            if (!(allowed & ALLOW(REGISTER)) && take_word(p, "", root_descriptor_types, &range_type))
                read_range(p, &arguments, range_type);
            else
                read_argument(p, &arguments, allowed, type);
        } while (take(p, ","));
        expect(p, ")");
    }
    if ((missing = allowed & ~arguments.given & (ALLOW(REGISTER) | ALLOW(CONSTANT_COUNT))))
        fail(p, "An item lacks %s.", root_options[__builtin_ctz(missing)].name);
    if (arguments.values[OPTION_SPACE] >= FIRST_RESERVED_SPACE)
        fail(p, "Space %" PRIu32 " is reserved.", arguments.values[OPTION_SPACE]);
    return arguments;
}

static void check_flags(const struct parser *p, uint32_t flags, uint32_t type)
{
    const uint32_t data = flags & 0xe, descriptors = flags & ~data;
    const bool is_volatile = flags & VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DESCRIPTORS_VOLATILE;

    if (data & (data - 1) || descriptors & (descriptors - 1) || (data && type == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
            || (is_volatile && data == VKD3D_SHADER_DESCRIPTOR_RANGE_FLAG_DATA_STATIC))
        fail(p, "Flags %#" PRIx32 " contradict each other, or do not suit a %s.", flags,
                root_descriptor_types[type].text);
}

static void read_range(struct parser *p, struct arguments *table, uint32_t type)
{
    const struct arguments range = read_arguments(
            p, ALLOW(REGISTER) | ALLOW(SPACE) | ALLOW(DESCRIPTOR_COUNT) | ALLOW(OFFSET) | ALLOW(RANGE_FLAGS), type);
    const struct vkd3d_shader_descriptor_range1 *last =
            table->ranges.count ? &table->ranges.items[table->ranges.count - 1] : NULL;
    const uint32_t *values = range.values, count = values[OPTION_DESCRIPTOR_COUNT];

    if (!count || (count != UINT32_MAX && count - 1 > UINT32_MAX - values[OPTION_REGISTER]))
        fail(p, "A range cannot have %" PRIu32 " descriptors from register %" PRIu32 " on.", count,
                values[OPTION_REGISTER]);
    if (last
            && (last->range_type == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
                    != (type == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER))
        fail(p, "A table cannot have both samplers and views.");
    if (last && last->descriptor_count == UINT32_MAX && values[OPTION_OFFSET] == UINT32_MAX)
        fail(p, "A range after an unbounded one needs an offset.");
    check_flags(p, values[OPTION_RANGE_FLAGS], type);
    *VECTOR_PUSH(&p->context->arena, &table->ranges) = (struct vkd3d_shader_descriptor_range1){type, count,
            values[OPTION_REGISTER], values[OPTION_SPACE], values[OPTION_RANGE_FLAGS], values[OPTION_OFFSET]};
}

static void claim_registers(struct parser *p, struct claim claim)
{
    if (p->claims.count == HLSL_MAX_ROOT_RANGES)
        fail(p, "It has more than %u ranges of registers.", HLSL_MAX_ROOT_RANGES);
    for (uint32_t i = 0; i < p->claims.count; ++i)
    {
        const struct claim *other = &p->claims.items[i];

        if (other->type == claim.type && other->space == claim.space && other->first <= claim.last
                && claim.first <= other->last
                && (!other->visibility || !claim.visibility || other->visibility == claim.visibility))
            fail(p, "Register %c%" PRIu32 " of space %" PRIu32 " is bound twice.", "tubs"[claim.type],
                    max_u32(claim.first, other->first), claim.space);
    }
    *VECTOR_PUSH(&p->context->arena, &p->claims) = claim;
}

/* For the items that have one register. */
static struct arguments read_binding(struct parser *p, uint32_t allowed, uint32_t type)
{
    const struct arguments arguments =
            read_arguments(p, allowed | ALLOW(REGISTER) | ALLOW(SPACE) | ALLOW(VISIBILITY), type);
    const uint32_t *values = arguments.values;

    claim_registers(p,
            (struct claim){type, values[OPTION_SPACE], values[OPTION_REGISTER], values[OPTION_REGISTER],
                    values[OPTION_VISIBILITY]});
    return arguments;
}

static struct vkd3d_shader_root_parameter1 *add_parameter(
        struct parser *p, enum vkd3d_shader_root_parameter_type type, const struct arguments *arguments)
{
    struct vkd3d_shader_root_parameter1 *parameter = VECTOR_PUSH(&p->context->arena, &p->parameters);

    *parameter = (struct vkd3d_shader_root_parameter1){
            .parameter_type = type, .shader_visibility = arguments->values[OPTION_VISIBILITY]};
    return parameter;
}

static void read_table(struct parser *p)
{
    const struct arguments table = read_arguments(p, ALLOW(VISIBILITY), 0);

    for (uint32_t i = 0; i < table.ranges.count; ++i)
    {
        const struct vkd3d_shader_descriptor_range1 *range = &table.ranges.items[i];
        const uint32_t first = range->base_shader_register, count = range->descriptor_count;

        claim_registers(p,
                (struct claim){range->range_type, range->register_space, first,
                        count == UINT32_MAX ? UINT32_MAX : first + count - 1, table.values[OPTION_VISIBILITY]});
    }
    add_parameter(p, VKD3D_SHADER_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, &table)->u.descriptor_table =
            (struct vkd3d_shader_root_descriptor_table1){table.ranges.count, table.ranges.items};
}

static void read_constants(struct parser *p)
{
    const struct arguments a = read_binding(p, ALLOW(CONSTANT_COUNT), VKD3D_SHADER_DESCRIPTOR_TYPE_CBV);

    add_parameter(p, VKD3D_SHADER_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, &a)->u.constants =
            (struct vkd3d_shader_root_constants){
                    a.values[OPTION_REGISTER], a.values[OPTION_SPACE], a.values[OPTION_CONSTANT_COUNT]};
}

static void read_descriptor(struct parser *p, uint32_t type)
{
    static const enum vkd3d_shader_root_parameter_type types[] = {VKD3D_SHADER_ROOT_PARAMETER_TYPE_SRV,
            VKD3D_SHADER_ROOT_PARAMETER_TYPE_UAV, VKD3D_SHADER_ROOT_PARAMETER_TYPE_CBV};
    struct arguments a;

    if (type == VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER)
        fail(p, "A Sampler must be in a table.");
    a = read_binding(p, ALLOW(DESCRIPTOR_FLAGS), type);
    check_flags(p, a.values[OPTION_DESCRIPTOR_FLAGS], type);
    add_parameter(p, types[type], &a)->u.descriptor = (struct vkd3d_shader_root_descriptor1){
            a.values[OPTION_REGISTER], a.values[OPTION_SPACE], a.values[OPTION_DESCRIPTOR_FLAGS]};
}

static void read_static_sampler(struct parser *p)
{
    const struct arguments arguments =
            read_binding(p, (ALLOW(REGISTER) - 1) | ALLOW(SAMPLER_FLAGS), VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER);
    struct vkd3d_shader_static_sampler_desc *sampler = VECTOR_PUSH(&p->context->arena, &p->samplers);

    _Static_assert(sizeof(*sampler) == (OPTION_VISIBILITY + 1) * sizeof(uint32_t), "an option for each field");
    memcpy(sampler, arguments.values, sizeof(*sampler));
    *VECTOR_PUSH(&p->context->arena, &p->sampler_flags) = arguments.values[OPTION_SAMPLER_FLAGS];
    if (sampler->border_colour > VKD3D_SHADER_STATIC_BORDER_COLOUR_OPAQUE_WHITE
            && p->version < ROOT_SIGNATURE_VERSION_1_2)
        fail(p, "Static samplers have no integer border colours before version 1.2.");
    if (sampler->max_anisotropy > 16 || sampler->mip_lod_bias < -16.0f || sampler->mip_lod_bias > 15.99f)
        fail(p, "Sampler s%u needs a maxAnisotropy up to 16, and a mipLODBias from -16 to 15.99.",
                sampler->shader_register);
}

static void read_root_flags(struct parser *p)
{
    if (p->has_flags)
        fail(p, "It has RootFlags twice.");
    p->has_flags = true;
    expect(p, "(");
    if (take(p, ")"))
        return;
    p->flags = read_flags(p, root_flags);
    expect(p, ")");
}

static void read_items(struct shader_context *context, void *data)
{
    struct parser *p = data;
    uint32_t type;

    (void)context;
    for (advance(p); p->length;)
    {
        if (take(p, "RootFlags"))
            read_root_flags(p);
        else if (take(p, "RootConstants"))
            read_constants(p);
        else if (take(p, "DescriptorTable"))
            read_table(p);
        else if (take(p, "StaticSampler"))
            read_static_sampler(p);
        else if (take_word(p, "", root_descriptor_types, &type))
            read_descriptor(p, type);
        else
            fail_expecting(p, "an item, such as CBV(b0),");
        if (p->length)
            expect(p, ",");
    }
}

struct vkd3d_shader_code hlsl_translate_root_signature(
        struct shader_context *context, const char *text, uint32_t version, struct root_signature_fault *fault)
{
    struct parser p = {.context = context, .fault = fault, .version = version, .token = text};
    const enum vkd3d_result result = context_run(context, read_items, &p);

    if (result == VKD3D_ERROR_OUT_OF_MEMORY)
        context_unwind(context, result);
    if (result < 0)
        return (struct vkd3d_shader_code){0};
    return root_signature_write(context,
            &(struct root_signature){.version = version,
                    .desc = {p.parameters.count, p.parameters.items, p.samplers.count, p.samplers.items, p.flags},
                    .sampler_flags = p.sampler_flags.items});
}

/* Gives 0 for any other profile. */
static uint32_t version_of_profile(const char *profile)
{
    static const char *const profiles[] = {"rootsig_1_0", "rootsig_1_1", "rootsig_1_2"};

    for (uint32_t i = 0; i < ARRAY_SIZE(profiles); ++i)
    {
        if (!strcmp(profile, profiles[i]))
            return VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_0 + i;
    }
    return 0;
}

bool hlsl_wants_root_signature(const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);

    return hlsl && hlsl->profile && version_of_profile(hlsl->profile);
}

struct vkd3d_shader_code hlsl_compile_root_signature(
        struct shader_context *context, const struct vkd3d_shader_compile_info *info)
{
    const struct vkd3d_shader_hlsl_source_info *hlsl =
            find_chained(info->next, VKD3D_SHADER_STRUCTURE_TYPE_HLSL_SOURCE_INFO);
    const char *name = hlsl->entry_point ? hlsl->entry_point : "main";
    const char *text = hlsl_preprocess_string_macro(context, info, name);
    struct vkd3d_shader_dxbc_section_desc section = {.tag = DXBC_TAG_RTS0};
    struct root_signature_fault fault;

    if (!text)
        fail_invalid(context, HLSL_ERROR_ENTRY_POINT, "\"%s\" is not a macro that expands to strings.", name);
    section.data = hlsl_translate_root_signature(context, text, version_of_profile(hlsl->profile), &fault);
    if (!section.data.code)
        fail_invalid(context, HLSL_ERROR_ATTRIBUTE, "The root signature is wrong. %s", fault.text);
    return dxbc_serialise(context, &section, 1);
}
