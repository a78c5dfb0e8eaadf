/* The methods of textures, and the tex2D() family, which samples the texture that belongs to a sampler. */
#include "hlsl/syntax/syntax.h"

#include "dxbc/d3dbc_format.h"

#include "dxbc/tpf_format.h"

static bool is_cube(enum hlsl_shape shape)
{
    return shape == HLSL_SHAPE_CUBE || shape == HLSL_SHAPE_CUBE_ARRAY;
}

/* How many coordinates address a texel within a layer. */
static uint32_t dimension_count(enum hlsl_shape shape)
{
    if (shape <= HLSL_SHAPE_1D_ARRAY || shape >= HLSL_SHAPE_BUFFER)
        return 1;
    return shape == HLSL_SHAPE_3D || is_cube(shape) ? 3 : 2;
}

uint32_t hlsl_coordinate_count(enum hlsl_shape shape)
{
    return dimension_count(shape)
            + (shape == HLSL_SHAPE_1D_ARRAY || shape == HLSL_SHAPE_2D_ARRAY || shape == HLSL_SHAPE_CUBE_ARRAY
                    || shape == HLSL_SHAPE_2DMS_ARRAY);
}

static struct hlsl_value emit_texel(
        struct hlsl_compiler *c, enum hlsl_op op, uint32_t immediate, const struct hlsl_value *sources, uint32_t count)
{
    struct hlsl_node *node = hlsl_emit(c, op, 4, sources, count);

    node->immediate = immediate;
    return hlsl_value_of(node);
}

/* Fills the lanes that the shape leaves unused with zeros, and puts "last" in the fourth. */
static struct hlsl_value pad_coordinates(struct hlsl_compiler *c, struct hlsl_value coordinates, struct hlsl_value last)
{
    struct hlsl_value lanes[4];

    for (uint32_t i = 0; i < 4; ++i)
        lanes[i] = i < coordinates.width ? hlsl_lane(coordinates, i) : last;
    return hlsl_gather(c, lanes, 4);
}

struct hlsl_value hlsl_fetch(struct hlsl_compiler *c, const struct hlsl_type *resource, struct hlsl_value handle,
        struct hlsl_value coordinates, struct hlsl_value level, struct hlsl_value offset)
{
    if (resource->object == HLSL_UAV)
        return emit_texel(c, HLSL_OP_READ_TYPED, 0, HLSL_VALUES(coordinates, handle));
    if (hlsl_is_multisampled(resource))
        return emit_texel(c, HLSL_OP_FETCH_SAMPLE, 0, HLSL_VALUES(coordinates, handle, level, offset));
    if (resource->shape != HLSL_SHAPE_BUFFER)
        coordinates = pad_coordinates(c, coordinates, level);
    return emit_texel(c, HLSL_OP_FETCH, 0, HLSL_VALUES(coordinates, handle, offset));
}

struct hlsl_expression *hlsl_texel_expression(
        struct hlsl_compiler *c, const struct hlsl_type *type, struct hlsl_value texel)
{
    struct hlsl_value *values = hlsl_new_values(c, type->size.components);

    for (uint32_t i = 0; i < type->size.components; ++i)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(type, i);

        values[i] = hlsl_lanes(texel, leaf.start.words + hlsl_word_of_component(leaf.type, i - leaf.start.components),
                hlsl_component_words(leaf.type));
        if (leaf.type->base == HLSL_BOOL)
            values[i] = OP2(INE, values[i], c->undefined);
    }
    return hlsl_new_expression(c, type, values);
}

static struct hlsl_value size_at_level(struct hlsl_compiler *c, struct hlsl_value handle, struct hlsl_value level)
{
    return emit_texel(
            c, HLSL_OP_TEXTURE_SIZE, tpf_put(TPF_OPCODE_RESINFO_TYPE, TPF_RESINFO_UINT), HLSL_VALUES(level, handle));
}

struct hlsl_expression *hlsl_texture_length(struct hlsl_compiler *c, struct hlsl_expression *texture)
{
    const enum hlsl_shape shape = texture->type->shape;
    const struct hlsl_value handle = hlsl_values(c, texture)[0];

    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_UINT, hlsl_coordinate_count(shape)),
            shape >= HLSL_SHAPE_BUFFER ? emit_texel(c, HLSL_OP_BUFFER_SIZE, 0, &handle, 1)
                                       : size_at_level(c, handle, c->undefined));
}

/* A method call, and how far its arguments have been read. */
struct call
{
    const struct hlsl_type *type;
    struct hlsl_value handle;
    const char *name;
    const struct hlsl_expressions *arguments;
    uint32_t next;
};

static struct hlsl_value next_vector(struct hlsl_compiler *c, struct call *call, enum hlsl_base base, uint32_t width)
{
    if (call->next == call->arguments->count)
        return c->undefined;
    return hlsl_vector(c, call->arguments->items[call->next++], base, width);
}

static struct hlsl_value next_offset(struct hlsl_compiler *c, struct call *call)
{
    if (is_cube(call->type->shape) || call->type->object == HLSL_UAV)
        return c->undefined;
    return next_vector(c, call, HLSL_INT, dimension_count(call->type->shape));
}

static struct hlsl_value next_sampler(struct hlsl_compiler *c, struct call *call, bool compares)
{
    struct hlsl_expression *sampler = call->arguments->items[call->next++];

    if (hlsl_is_object(sampler->type, HLSL_SAMPLER) && (sampler->type->variant == HLSL_COMPARISON) == compares)
        return hlsl_values(c, sampler)[0];
    hlsl_error(c, HLSL_ERROR_TYPE, "%s() needs a %s, not %s.", call->name,
            compares ? "SamplerComparisonState" : "SamplerState", hlsl_type_name(c, sampler->type));
    return c->undefined;
}

/* Each of these has a form that yields a status, in the same order. */
static const uint8_t reads[] = {HLSL_OP_SAMPLE_CLAMP, HLSL_OP_SAMPLE_BIAS_CLAMP, HLSL_OP_SAMPLE_GRAD_CLAMP,
        HLSL_OP_SAMPLE_CMP_CLAMP, HLSL_OP_SAMPLE_LEVEL, HLSL_OP_SAMPLE_CMP_ZERO, HLSL_OP_GATHER, HLSL_OP_GATHER_CMP,
        HLSL_OP_GATHER_AT, HLSL_OP_GATHER_CMP_AT, HLSL_OP_FETCH, HLSL_OP_FETCH_SAMPLE, HLSL_OP_READ_TYPED,
        HLSL_OP_READ_RAW, HLSL_OP_READ_ELEMENT};

/* Of several reads, the status is that of one that failed, if any did. */
static void report_status(struct hlsl_compiler *c, struct hlsl_expression *argument, uint32_t read_count)
{
    struct hlsl_value combined = {0};

    for (const struct hlsl_node *read = c->code.last; read && read_count; read = read->previous)
    {
        const uint8_t *found = memchr(reads, read->op, sizeof(reads));
        struct hlsl_value status;

        if (!found)
            continue;
        status = hlsl_value_of(
                hlsl_emit(c, HLSL_OP_SAMPLE_STATUS + (found - reads), 1, read->sources, read->source_count));
        status.node->immediate = read->immediate;
        combined = combined.node ? OP3(SELECT, OP1(IS_MAPPED, combined), status, combined) : status;
        --read_count;
    }
    if (combined.node)
        hlsl_write_back(c, argument, hlsl_wrap(c, hlsl_scalar_type(c, HLSL_UINT), combined));
}

void hlsl_report_status(struct hlsl_compiler *c, struct hlsl_expression *argument)
{
    report_status(c, argument, 1);
}

/* An argument that is left over is for the status. */
static struct hlsl_expression *finish_call(
        struct hlsl_compiler *c, const struct call *call, struct hlsl_expression *result)
{
    if (call->next < call->arguments->count)
        hlsl_report_status(c, call->arguments->items[call->next]);
    return result;
}

static struct hlsl_expression *load(struct hlsl_compiler *c, struct call *call)
{
    const struct hlsl_type *type = call->type;
    const uint32_t count = hlsl_coordinate_count(type->shape), least = 1 + hlsl_is_multisampled(type);
    const bool has_level = type->object == HLSL_SRV && !hlsl_is_multisampled(type);
    struct hlsl_value coordinates, level;

    if (!hlsl_check_argument_count(
                c, call->name, call->arguments->count, least, least + 1 + (type->object == HLSL_SRV)))
        return hlsl_error_expression(c);
    coordinates = next_vector(c, call, HLSL_INT, count + has_level);
    level = hlsl_is_multisampled(type) ? next_vector(c, call, HLSL_INT, 1) : hlsl_lane(coordinates, min_u32(count, 3));
    coordinates = hlsl_lanes(coordinates, 0, count);
    return finish_call(c, call,
            hlsl_texel_expression(
                    c, type->element, hlsl_fetch(c, type, call->handle, coordinates, level, next_offset(c, call))));
}

static struct hlsl_expression *get_dimensions(struct hlsl_compiler *c, struct call *call)
{
    const struct hlsl_type *type = call->type, *scalar = hlsl_scalar_type(c, HLSL_UINT);
    const uint32_t count = hlsl_coordinate_count(type->shape) - is_cube(type->shape), given = call->arguments->count;
    const bool has_level = given == count + 2 && type->object == HLSL_SRV && !hlsl_is_multisampled(type);
    const uint32_t plain_count = count + hlsl_is_multisampled(type);
    struct hlsl_value sizes, last;

    if (!has_level && !hlsl_check_argument_count(c, call->name, given, plain_count, plain_count))
        return hlsl_error_expression(c);
    sizes = size_at_level(c, call->handle, has_level ? next_vector(c, call, HLSL_UINT, 1) : c->undefined);
    last = hlsl_lane(sizes, 3);
    if (hlsl_is_multisampled(type))
    {
        last = c->model == 40 ? hlsl_uint(c, type->count)
                              : emit_texel(c, HLSL_OP_SAMPLE_COUNT, TPF_SAMPLE_INFO_UINT, &call->handle, 1);
    }
    for (uint32_t i = 0; call->next < given; ++i)
        hlsl_write_back(
                c, call->arguments->items[call->next++], hlsl_wrap(c, scalar, i < count ? hlsl_lane(sizes, i) : last));
    return hlsl_void_expression(c);
}

static struct hlsl_expression *sample(struct hlsl_compiler *c, struct call *call, enum hlsl_op op)
{
    static const uint8_t clamped_ops[] = {
            HLSL_OP_SAMPLE_CLAMP, HLSL_OP_SAMPLE_BIAS_CLAMP, 0, HLSL_OP_SAMPLE_GRAD_CLAMP, HLSL_OP_SAMPLE_CMP_CLAMP, 0};
    const bool compares = op == HLSL_OP_SAMPLE_CMP || op == HLSL_OP_SAMPLE_CMP_ZERO;
    const uint32_t extra_count = op == HLSL_OP_SAMPLE_GRAD ? 2 : op != HLSL_OP_SAMPLE;
    const enum hlsl_shape shape = call->type->shape;
    const uint32_t most = 3 + extra_count + !is_cube(shape) + !!clamped_ops[op - HLSL_OP_SAMPLE];
    struct hlsl_value sources[HLSL_MAX_SOURCES], texel;
    uint32_t count = 3;

    if (!hlsl_check_argument_count(c, call->name, call->arguments->count, 2 + extra_count, most))
        return hlsl_error_expression(c);
    sources[1] = call->handle;
    sources[2] = next_sampler(c, call, compares);
    sources[0] = next_vector(c, call, HLSL_FLOAT, hlsl_coordinate_count(shape));
    for (uint32_t i = 0; i < extra_count; ++i)
        sources[count++] = next_vector(c, call, HLSL_FLOAT, op == HLSL_OP_SAMPLE_GRAD ? dimension_count(shape) : 1);
    sources[count++] = next_offset(c, call);
    if (clamped_ops[op - HLSL_OP_SAMPLE] && call->next < call->arguments->count)
    {
        op = clamped_ops[op - HLSL_OP_SAMPLE];
        sources[count] = sources[count - 1];
        sources[count++ - 1] = next_vector(c, call, HLSL_FLOAT, 1);
    }
    texel = emit_texel(c, op, 0, sources, count);
    return finish_call(
            c, call, hlsl_texel_expression(c, compares ? hlsl_scalar_type(c, HLSL_FLOAT) : call->type->element, texel));
}

static struct hlsl_expression *gather(struct hlsl_compiler *c, struct call *call, bool compares, uint32_t channel)
{
    const struct hlsl_type *type = call->type, *component = hlsl_leaf_at_component(type->element, 0).type;
    const uint32_t given = call->arguments->count, least = 2 + compares;
    const uint32_t offset_count = given >= least + 4 ? 4 : 1;
    struct hlsl_value sources[5], lanes[4];

    if (!hlsl_check_argument_count(c, call->name, given, least, least + (is_cube(type->shape) ? 1 : offset_count + 1)))
        return hlsl_error_expression(c);
    if (channel && c->model < 50)
        hlsl_error(c, HLSL_ERROR_PROFILE, "%s() needs shader model 5.0.", call->name);
    sources[1] = call->handle;
    sources[2] = next_sampler(c, call, compares);
    sources[0] = next_vector(c, call, HLSL_FLOAT, hlsl_coordinate_count(type->shape));
    if (compares)
        sources[3] = next_vector(c, call, HLSL_FLOAT, 1);
    for (uint32_t i = 0; i < offset_count; ++i)
    {
        sources[3 + compares] = next_offset(c, call);
        lanes[i] = emit_texel(c, compares ? HLSL_OP_GATHER_CMP : HLSL_OP_GATHER, channel, sources, 4 + compares);
        if (offset_count > 1)
            lanes[i] = hlsl_lane(lanes[i], i);
    }
    if (call->next < given)
        report_status(c, call->arguments->items[call->next], offset_count);
    return hlsl_wrap(c, hlsl_vector_type(c, compares || component->has_doubles ? HLSL_FLOAT : component->base, 4),
            offset_count > 1 ? hlsl_gather(c, lanes, 4) : lanes[0]);
}

static struct hlsl_expression *level_of_detail(struct hlsl_compiler *c, struct call *call, bool is_unclamped)
{
    struct hlsl_value sampler, coordinates;

    if (!hlsl_check_argument_count(c, call->name, call->arguments->count, 2, 2))
        return hlsl_error_expression(c);
    sampler = next_sampler(c, call, false);
    coordinates = next_vector(c, call, HLSL_FLOAT, dimension_count(call->type->shape));
    return hlsl_wrap(c, hlsl_scalar_type(c, HLSL_FLOAT),
            hlsl_lane(emit_texel(c, HLSL_OP_LEVEL_OF_DETAIL, 0, HLSL_VALUES(coordinates, call->handle, sampler)),
                    is_unclamped));
}

static struct hlsl_expression *sample_position(struct hlsl_compiler *c, struct call *call)
{
    if (!hlsl_check_argument_count(c, call->name, call->arguments->count, 1, 1))
        return hlsl_error_expression(c);
    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_FLOAT, 2),
            emit_texel(c, HLSL_OP_SAMPLE_POSITION, 0, HLSL_VALUES(call->handle, next_vector(c, call, HLSL_INT, 1))));
}

/* Returns the index of the text, or "count". */
static uint32_t find_text(const char *text, const char *const *texts, uint32_t count)
{
    uint32_t i = 0;

    while (i < count && strcmp(text, texts[i]))
        ++i;
    return i;
}

/* Moves past the prefix if the text has it. */
static bool skip_prefix(const char **text, const char *prefix)
{
    if (strncmp(*text, prefix, strlen(prefix)))
        return false;
    *text += strlen(prefix);
    return true;
}

struct hlsl_expression *hlsl_call_texture_method(struct hlsl_compiler *c, const struct hlsl_type *type,
        struct hlsl_value handle, const char *name, const struct hlsl_expressions *arguments)
{
    /* In the order of their operations. */
    static const char *const samplings[] = {"", "Bias", "Level", "Grad", "Cmp", "CmpLevelZero"};
    static const char *const channels[] = {"Red", "Green", "Blue", "Alpha", ""};
    struct call call = {type, handle, name, arguments, 0};
    uint32_t i;

    if (!strcmp(name, "Load") && !is_cube(type->shape))
        return load(c, &call);
    if (!strcmp(name, "GetDimensions"))
        return get_dimensions(c, &call);
    if (hlsl_is_multisampled(type))
        return strcmp(name, "GetSamplePosition") ? NULL : sample_position(c, &call);
    if (type->object != HLSL_SRV)
        return NULL;
    if (skip_prefix(&name, "Sample"))
    {
        i = find_text(name, samplings, ARRAY_SIZE(samplings));
        return i < ARRAY_SIZE(samplings) ? sample(c, &call, HLSL_OP_SAMPLE + i) : NULL;
    }
    if (skip_prefix(&name, "CalculateLevelOfDetail"))
        return *name && strcmp(name, "Unclamped") ? NULL : level_of_detail(c, &call, *name);
    if (skip_prefix(&name, "Gather") && dimension_count(type->shape) > 1 && type->shape != HLSL_SHAPE_3D)
    {
        const bool compares = skip_prefix(&name, "Cmp");

        i = find_text(name, channels, ARRAY_SIZE(channels));
        return i < ARRAY_SIZE(channels) ? gather(c, &call, compares, i % 4) : NULL;
    }
    return NULL;
}

enum legacy_form
{
    LEGACY_PLAIN,
    LEGACY_BIAS,
    LEGACY_LEVEL,
    LEGACY_GRADIENTS,
    LEGACY_PROJECTED,
};

static struct hlsl_value modern_coordinates(
        struct hlsl_compiler *c, struct hlsl_value given, enum hlsl_shape shape, enum legacy_form form)
{
    struct hlsl_value coordinates = hlsl_lanes(given, 0, dimension_count(shape));

    if (form == LEGACY_PROJECTED)
        coordinates = OP2(DIV, coordinates, hlsl_lane(given, 3));
    return shape == HLSL_SHAPE_1D ? pad_coordinates(c, coordinates, hlsl_float(c, 0.5f)) : coordinates;
}

static struct hlsl_expression *sample_legacy(
        struct hlsl_compiler *c, struct call *call, enum hlsl_shape shape, enum legacy_form form)
{
    const struct hlsl_type *sampler = call->arguments->items[0]->type;
    const uint32_t width = dimension_count(shape);
    struct hlsl_value sources[HLSL_MAX_SOURCES], given, texel;
    struct hlsl_node *texture;
    uint32_t count = 3;

    if (c->model >= 51)
        hlsl_error(c, HLSL_ERROR_PROFILE, "%s() is not available from shader model 5.1 on.", call->name);
    if (sampler->shape && sampler->shape != shape)
        hlsl_error(c, HLSL_ERROR_TYPE, "%s() cannot use %s.", call->name, hlsl_type_name(c, sampler));
    sources[2] = next_sampler(c, call, false);
    texture = hlsl_emit(c, HLSL_OP_LEGACY_TEXTURE, 1, &sources[2], 1);
    /* Direct3D 9 has no 1D textures, so these are 2D with one row. */
    texture->immediate = shape == HLSL_SHAPE_1D && !hlsl_is_d3dbc(c) ? HLSL_SHAPE_2D : shape;
    sources[1] = hlsl_value_of(texture);

    given = next_vector(c, call, HLSL_FLOAT, form == LEGACY_PLAIN || form == LEGACY_GRADIENTS ? width : 4);
    /* In Direct3D 9 the instruction projects, and compares z with a depth texture. */
    sources[0] = hlsl_is_d3dbc(c) ? given : modern_coordinates(c, given, shape, form);
    if (form == LEGACY_BIAS || form == LEGACY_LEVEL)
        sources[count++] = hlsl_lane(given, 3);
    for (unsigned int i = 0; form == LEGACY_GRADIENTS && i < 2; ++i)
        sources[count++] = pad_coordinates(c, next_vector(c, call, HLSL_FLOAT, width), c->undefined);
    sources[count++] = c->undefined;
    texel = emit_texel(c, HLSL_OP_SAMPLE + form % 4, 0, sources, count);
    if (form == LEGACY_PROJECTED && hlsl_is_d3dbc(c))
        texel.node->immediate = D3DBC_SAMPLE_PROJECTED;
    return hlsl_wrap(c, hlsl_vector_type(c, HLSL_FLOAT, 4), texel);
}

struct hlsl_expression *hlsl_call_legacy_texture(
        struct hlsl_compiler *c, const char *name, const struct hlsl_expressions *arguments)
{
    static const char *const forms[] = {"", "bias", "lod", "grad", "proj"};
    struct call call = {.name = name, .arguments = arguments};
    enum legacy_form form;
    enum hlsl_shape shape;

    if (skip_prefix(&name, "tex1D"))
        shape = HLSL_SHAPE_1D;
    else if (skip_prefix(&name, "tex2D"))
        shape = HLSL_SHAPE_2D;
    else if (skip_prefix(&name, "tex3D"))
        shape = HLSL_SHAPE_3D;
    else if (skip_prefix(&name, "texCUBE"))
        shape = HLSL_SHAPE_CUBE;
    else
        return NULL;
    if ((form = find_text(name, forms, ARRAY_SIZE(forms))) == ARRAY_SIZE(forms))
        return NULL;
    if (form == LEGACY_PLAIN && arguments->count == 4)
        form = LEGACY_GRADIENTS;
    if (!hlsl_check_argument_count(
                c, call.name, arguments->count, form == LEGACY_GRADIENTS ? 4 : 2, form == LEGACY_GRADIENTS ? 4 : 2))
        return hlsl_error_expression(c);
    return sample_legacy(c, &call, shape, form);
}
