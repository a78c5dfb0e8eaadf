/* Puts a shader together: the version, the constant table, definitions, declarations, then the code. */
#include "hlsl/d3dbc/writer.h"

#define MAX_REPETITIONS 255u

static struct hlsl_d3dbc_destination whole_register(enum d3dbc_register type, uint32_t index)
{
    return (struct hlsl_d3dbc_destination){.type = type, .mask = 0xf, .index = index};
}

static void define(struct hlsl_d3dbc_writer *w, enum d3dbc_register type, uint32_t index, const uint32_t *words)
{
    hlsl_put_opcode(w, type == D3DBC_REGISTER_INTEGER ? D3DBC_OP_DEFI : D3DBC_OP_DEF, 0);
    hlsl_put_destination(w, whole_register(type, index));
    for (uint32_t i = 0; i < 4; ++i)
        hlsl_put_token(w, words[i]);
}

static void declare(struct hlsl_d3dbc_writer *w, uint32_t usage, struct hlsl_d3dbc_destination destination)
{
    hlsl_put_opcode(w, D3DBC_OP_DCL, 0);
    hlsl_put_token(w, D3DBC_OPERAND_MARK | usage);
    hlsl_put_destination(w, destination);
}

static void declare_element(struct hlsl_d3dbc_writer *w, const struct hlsl_element *element)
{
    struct hlsl_d3dbc_destination destination = whole_register(element->register_type, element->register_index);
    const bool is_pixel = w->c->stage == VSIR_STAGE_PIXEL;
    const bool has_usage = !is_pixel || (w->c->model >= 30 && element->usage < D3DBC_USAGE_COUNT);
    const uint32_t usage =
            d3dbc_put(D3DBC_DCL_USAGE, element->usage) | d3dbc_put(D3DBC_DCL_USAGE_INDEX, element->index);

    if (is_pixel ? element->usage != D3DBC_USAGE_FACE
                 : destination.type == D3DBC_REGISTER_OUTPUT && element->usage != D3DBC_USAGE_POINT_SIZE)
        destination.mask = element->declared_mask;
    if (is_pixel && element->interpolation == VSIR_INTERPOLATION_CENTROID)
        destination.modifiers = D3DBC_CENTROID;
    declare(w, has_usage ? usage : 0, destination);
}

static void declare_signature(struct hlsl_d3dbc_writer *w, enum dxbc_signature_kind kind)
{
    const struct hlsl_signature *signature = &w->b->program->signatures[kind];

    for (uint32_t i = 0; i < signature->count; ++i)
    {
        if (signature->items[i]->is_listed)
            declare_element(w, signature->items[i]);
    }
}

static void declare_samplers(struct hlsl_d3dbc_writer *w)
{
    static const uint8_t types[] = {[HLSL_SHAPE_1D] = D3DBC_TEXTURE_2D,
            [HLSL_SHAPE_2D] = D3DBC_TEXTURE_2D,
            [HLSL_SHAPE_3D] = D3DBC_TEXTURE_VOLUME,
            [HLSL_SHAPE_CUBE] = D3DBC_TEXTURE_CUBE};
    uint8_t shapes[HLSL_D3DBC_MAX_SAMPLERS] = {0};

    for (uint32_t i = 0; i < w->b->uniforms.count; ++i)
    {
        const struct hlsl_d3dbc_uniform *entry = w->b->uniforms.items[i];

        if (entry->set == HLSL_SET_SAMPLER)
            memcpy(shapes + entry->index, entry->shapes, entry->count);
    }
    for (uint32_t i = 0; i < ARRAY_SIZE(shapes); ++i)
    {
        if (shapes[i])
            declare(w, d3dbc_put(D3DBC_DCL_TEXTURE_TYPE, types[shapes[i]]), whole_register(D3DBC_REGISTER_SAMPLER, i));
    }
}

/* Returns the components of a TEXCOORD that arithmetic reads. ps_1_x has no flow, so there is one block. */
static uint32_t components_read(const struct hlsl_d3dbc_writer *w, uint32_t stage)
{
    uint32_t mask = 0;

    for (const struct hlsl_node *node = w->b->phase->code.first; node; node = node->next)
    {
        for (uint32_t i = 0; node->op != HLSL_OP_SAMPLE && i < node->source_count; ++i)
        {
            const struct hlsl_node *load = node->sources[i].node;

            if (load->op == HLSL_OP_LOAD && load->address.variable->varying
                    && hlsl_element_of(load)->register_type == D3DBC_REGISTER_TEXTURE
                    && hlsl_element_of(load)->register_index == stage)
                mask |= load->mask << load->address.variable->varying->words[load->address.word].lane;
        }
    }
    return mask;
}

static void write_stage_instruction(
        struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode, struct hlsl_d3dbc_destination result, uint32_t stage)
{
    struct hlsl_d3dbc_source coordinates = hlsl_d3dbc_source(D3DBC_REGISTER_TEXTURE, stage);

    if (w->stage_mask >> result.index & 1)
        hlsl_error(
                w->c, HLSL_ERROR_PROFILE, "In %s, stage %u can be used only once.", w->c->profile->name, result.index);
    w->stage_mask |= 1u << result.index;
    hlsl_put_opcode(w, opcode, 0);
    hlsl_put_destination(w, result);
    if (w->c->model >= 14)
        hlsl_put_source(w, &coordinates);
}

static void write_samples(struct hlsl_d3dbc_writer *w, uint32_t stage)
{
    for (uint32_t i = 0; i < w->b->samples.count; ++i)
    {
        const struct hlsl_node *sample = w->b->samples.items[i];
        const struct hlsl_d3dbc_source texel = hlsl_stage_register(w, sample);

        w->c->location = sample->location;
        if (texel.index == stage)
            write_stage_instruction(w, D3DBC_OP_TEXLD, whole_register(texel.type, stage),
                    hlsl_element_of(sample->sources[0].node)->register_index);
    }
}

static void copy_coordinates(struct hlsl_d3dbc_writer *w, uint32_t stage)
{
    const uint32_t mask = components_read(w, stage);
    struct hlsl_d3dbc_destination copy = whole_register(D3DBC_REGISTER_TEXTURE, stage);

    if (!mask)
        return;
    if (mask & 0x8)
        hlsl_error(w->c, HLSL_ERROR_PROFILE, "%s cannot read w of TEXCOORD%u.", w->c->profile->name, stage);
    if (w->c->model >= 14)
        copy = hlsl_temporary(w, 0, 0x7);
    write_stage_instruction(w, D3DBC_OP_TEXCRD, copy, stage);
    w->coordinates[stage] = hlsl_read_back(copy);
}

/* ps_1_x has all of its texture instructions first. Up to ps_1_3, they go in the order of their stages. */
static void write_stages(struct hlsl_d3dbc_writer *w)
{
    for (uint32_t stage = 0; stage < HLSL_D3DBC_STAGE_COUNT; ++stage)
    {
        write_samples(w, stage);
        if (w->c->model < 14)
            copy_coordinates(w, stage);
    }
    for (uint32_t stage = 0; w->c->model >= 14 && stage < HLSL_D3DBC_STAGE_COUNT; ++stage)
        copy_coordinates(w, stage);
}

/* Devices have more than a profile promises, and Wine relies on that. */
static void check_register_counts(const struct hlsl_d3dbc_writer *w)
{
    const struct hlsl_profile *profile = w->c->profile;
    uint32_t constant_count = 0;

    for (uint32_t i = 0; i < w->literals.count; ++i)
        constant_count = max_u32(constant_count, w->literals.items[i].index + 1);
    for (uint32_t i = 0; i < w->b->uniforms.count; ++i)
    {
        const struct hlsl_d3dbc_uniform *entry = w->b->uniforms.items[i];

        if (entry->set == HLSL_SET_FLOAT)
            constant_count = max_u32(constant_count, entry->index + entry->count);
    }
    if (w->temp_count > HLSL_D3DBC_MAX_TEMPS)
        hlsl_error(w->c, HLSL_ERROR_LIMIT, "The shader needs more than %u temporary registers.", HLSL_D3DBC_MAX_TEMPS);
    else if (w->temp_count > profile->temp_count || constant_count > profile->constant_count)
        (w->c->modern ? hlsl_error : hlsl_warning)(w->c, HLSL_WARNING_REGISTER_COUNT,
                "The shader has %u temporary and %u constant registers, but %s promises only %u and %u.", w->temp_count,
                constant_count, profile->name, profile->temp_count, profile->constant_count);
}

static void write_offset_position(struct hlsl_d3dbc_writer *w)
{
    struct hlsl_d3dbc_destination output = whole_register(D3DBC_REGISTER_RASTERISER_OUTPUT, D3DBC_OUTPUT_POSITION);
    struct hlsl_d3dbc_source terms[] = {hlsl_replicate(w->position, 3),
            hlsl_d3dbc_source(D3DBC_REGISTER_CONSTANT, HLSL_POSITION_OFFSET_REGISTER), w->position};

    output.mask = 0x3;
    hlsl_write_instruction(w, D3DBC_OP_MAD, output, terms, ARRAY_SIZE(terms), output.mask);
    output.mask = 0xc;
    hlsl_write_move(w, output, w->position);
}

static bool has_position(const struct hlsl_signature *outputs)
{
    for (uint32_t i = 0; i < outputs->count; ++i)
    {
        if (outputs->items[i]->usage == D3DBC_USAGE_POSITION)
            return true;
    }
    return false;
}

/* Direct3D 9 refuses a shader that reads a temporary before any instruction has written it. */
static void clear_temporaries(struct hlsl_d3dbc_writer *w)
{
    for (uint32_t i = 0; i < HLSL_D3DBC_MAX_TEMPS; ++i)
    {
        if (w->read_early[i])
            hlsl_write_move(w, hlsl_temporary(w, i, w->read_early[i]), hlsl_float_literal(0, 0, 0, 0));
    }
}

static struct hlsl_words take_words(struct hlsl_d3dbc_writer *w)
{
    const struct hlsl_words words = w->words;

    w->words = (struct hlsl_words){0};
    return words;
}

static void write_head(struct hlsl_d3dbc_writer *w)
{
    struct hlsl_compiler *c = w->c;

    HLSL_PUSH(c, &w->words) =
            d3dbc_put(D3DBC_VERSION_TYPE, c->stage == VSIR_STAGE_PIXEL ? D3DBC_TYPE_PIXEL : D3DBC_TYPE_VERTEX)
            | D3DBC_VERSION(c->model / 10, c->model % 10);
    if (!c->modern)
        hlsl_write_constant_table(w->b, &w->words);
    for (uint32_t i = 0; i < w->literals.count; ++i)
        define(w, D3DBC_REGISTER_CONSTANT, w->literals.items[i].index, w->literals.items[i].words);
    if (w->has_repeat)
        define(w, D3DBC_REGISTER_INTEGER, w->repeat_index, (const uint32_t[]){MAX_REPETITIONS, 0, 0, 0});
    if (hlsl_is_pixel_model_1(c))
        return;
    declare_signature(w, DXBC_SIGNATURE_INPUT);
    declare_samplers(w);
    if (c->stage == VSIR_STAGE_VERTEX && c->model >= 30)
        declare_signature(w, DXBC_SIGNATURE_OUTPUT);
}

struct vkd3d_shader_code hlsl_write_d3dbc(struct hlsl_d3dbc *b)
{
    struct hlsl_compiler *c = b->c;
    struct hlsl_d3dbc_writer w = {
            .c = c, .b = b, .next_temp = b->phase->temp_count, .temp_count = b->phase->temp_count};
    const bool offsets_position = c->modern && has_position(&b->program->signatures[DXBC_SIGNATURE_OUTPUT]);
    struct hlsl_words clearing, code;
    hlsl_origins origins;

    hlsl_place_tables(&w);
    if (hlsl_is_pixel_model_1(c))
        write_stages(&w);
    if (offsets_position)
        w.position = hlsl_read_back(hlsl_scratch(&w, 0xf));
    hlsl_write_d3dbc_block(&w, &b->phase->code);
    if (offsets_position)
        write_offset_position(&w);
    c->location = HLSL_NOWHERE;
    origins = w.origins;
    code = take_words(&w);
    clear_temporaries(&w);
    clearing = take_words(&w);
    check_register_counts(&w);
    hlsl_stop_on_error(c);

    write_head(&w);
    hlsl_append_words(c, &w.words, clearing.items, clearing.count);
    hlsl_append_origins(c, &b->program->origins, &origins, w.words.count);
    hlsl_append_words(c, &w.words, code.items, code.count);
    HLSL_PUSH(c, &w.words) = D3DBC_TOKEN_END;
    return (struct vkd3d_shader_code){w.words.items, w.words.count * sizeof(*w.words.items)};
}
