/* Keeps Direct3D 9's rules for operands: the swizzles and modifiers that a profile has, and how many registers of one
 * type an instruction may read. A source that breaks one is copied to a scratch register first. */
#include "hlsl/d3dbc/writer.h"

#define RGB 0x7u
#define ALPHA 0x8u

/* A profile without arbitrary swizzles has the first few of these. */
static const uint8_t swizzles[][4] = {
        {0, 1, 2, 3}, {3, 3, 3, 3}, {0, 0, 0, 0}, {1, 1, 1, 1}, {2, 2, 2, 2}, {1, 2, 0, 3}, {2, 0, 1, 3}, {3, 2, 1, 0}};

static uint32_t swizzle_count(const struct hlsl_compiler *c)
{
    return c->model < 14 ? 2 : c->model < 20 ? 5 : ARRAY_SIZE(swizzles);
}

static bool has_pipes(const struct hlsl_compiler *c)
{
    return c->stage == VSIR_STAGE_PIXEL && c->model < 14;
}

/* ps_1_x has few temporaries, and the texture instructions fill some. Up to ps_1_3, t registers can serve too. */
static struct hlsl_d3dbc_destination model_1_temporary(
        const struct hlsl_d3dbc_writer *w, uint32_t number, uint32_t mask)
{
    const uint32_t first_stage = has_pipes(w->c) ? 2 : 0;

    for (uint32_t i = 0; i < HLSL_D3DBC_STAGE_COUNT; ++i)
    {
        const bool is_texture = first_stage && i >= first_stage;

        if ((i >= first_stage && (w->stage_mask >> (i - first_stage) & 1)) || number--)
            continue;
        return (struct hlsl_d3dbc_destination){.type = is_texture ? D3DBC_REGISTER_TEXTURE : D3DBC_REGISTER_TEMP,
                .mask = mask,
                .index = is_texture ? i - first_stage : i};
    }
    hlsl_error(w->c, HLSL_ERROR_LIMIT, "The shader needs more temporary registers than %s has.", w->c->profile->name);
    context_unwind(w->c->context, w->c->result);
}

struct hlsl_d3dbc_destination hlsl_temporary(const struct hlsl_d3dbc_writer *w, uint32_t number, uint32_t mask)
{
    if (hlsl_is_pixel_model_1(w->c))
        return model_1_temporary(w, number, mask);
    return (struct hlsl_d3dbc_destination){.type = D3DBC_REGISTER_TEMP, .mask = mask, .index = number};
}

struct hlsl_d3dbc_destination hlsl_scratch(struct hlsl_d3dbc_writer *w, uint32_t mask)
{
    w->temp_count = max_u32(w->temp_count, w->next_temp + 1);
    return hlsl_temporary(w, w->next_temp++, has_pipes(w->c) && (mask & RGB) ? mask | RGB : mask);
}

static uint32_t matching_components(const uint8_t *swizzle, const uint8_t *other, uint32_t mask)
{
    uint32_t matches = 0;

    for (uint32_t i = 0; i < 4; ++i)
        matches |= (uint32_t)(swizzle[i] == other[i]) << i;
    return matches & mask;
}

/* Gives the source the swizzle that serves the most components of the mask, and returns those. */
static uint32_t fit_swizzle(const struct hlsl_compiler *c, struct hlsl_d3dbc_source *source, uint32_t mask)
{
    const uint8_t first = source->swizzle[__builtin_ctz(mask)];
    const uint8_t same[4] = {first, first, first, first};
    const uint8_t *best = same;
    uint32_t served = 0;

    if (matching_components(source->swizzle, same, mask) == mask && !has_pipes(c))
    {
        memcpy(source->swizzle, same, sizeof(same));
        return mask;
    }
    for (uint32_t i = 0; i < swizzle_count(c); ++i)
    {
        const uint32_t matches = matching_components(source->swizzle, swizzles[i], mask);

        if (__builtin_popcount(matches) <= __builtin_popcount(served))
            continue;
        served = matches;
        best = swizzles[i];
    }
    if (served != mask && hlsl_can(c, HLSL_CAN_SWIZZLE))
        return mask;
    memcpy(source->swizzle, best, sizeof(source->swizzle));
    return served;
}

bool hlsl_is_plain(const struct hlsl_d3dbc_source *source, uint32_t mask)
{
    return !source->is_literal && !source->modifier && matching_components(source->swizzle, swizzles[0], mask) == mask;
}

static bool is_same_register(const struct hlsl_d3dbc_source *x, const struct hlsl_d3dbc_source *y)
{
    return x->type == y->type && x->index == y->index && !x->relative && !y->relative;
}

static void place_literal(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *source, uint32_t mask)
{
    const uint32_t first = source->words[source->swizzle[__builtin_ctz(mask)]];
    bool in_order = has_pipes(w->c);

    for (uint32_t i = 0; i < 4 && !hlsl_can(w->c, HLSL_CAN_SWIZZLE); ++i)
        in_order |= (mask >> i & 1) && source->words[source->swizzle[i]] != first;
    hlsl_place_literal(w, source, mask, in_order);
}

static void put_tokens(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode, struct hlsl_d3dbc_destination destination,
        const struct hlsl_d3dbc_source *sources, uint32_t count)
{
    hlsl_put_opcode(w, opcode, 0);
    hlsl_put_destination(w, destination);
    for (uint32_t i = 0; i < count; ++i)
        hlsl_put_source(w, &sources[i]);
}

/* Up to ps_1_3, red, green and blue are written together. So "lrp" brings back those that must keep their value. */
static void put_blended(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode,
        struct hlsl_d3dbc_destination destination, const struct hlsl_d3dbc_source *sources, uint32_t count)
{
    const uint32_t mask = destination.mask, next_temp = w->next_temp;
    const struct hlsl_d3dbc_destination result = hlsl_scratch(w, mask);
    struct hlsl_d3dbc_source blended[] = {
            hlsl_float_literal((float)(mask & 1), (float)(mask >> 1 & 1), (float)(mask >> 2 & 1), 1.0f),
            hlsl_read_back(result), hlsl_read_back(destination)};

    put_tokens(w, opcode, result, sources, count);
    hlsl_place_literal(w, &blended[0], RGB, true);
    destination.mask = RGB;
    put_tokens(w, D3DBC_OP_LRP, destination, blended, ARRAY_SIZE(blended));
    destination.mask = ALPHA;
    if (mask & ALPHA)
        put_tokens(w, D3DBC_OP_MOV, destination, &blended[1], 1);
    w->next_temp = next_temp;
}

static void put_instruction(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode,
        struct hlsl_d3dbc_destination destination, const struct hlsl_d3dbc_source *sources, uint32_t count)
{
    const bool splits_pipe = has_pipes(w->c) && (destination.mask & RGB) && (~destination.mask & RGB);

    if (splits_pipe && (w->written[hlsl_temporary_number(w, destination.type, destination.index)] & RGB))
    {
        put_blended(w, opcode, destination, sources, count);
        return;
    }
    if (splits_pipe)
        destination.mask |= RGB;
    put_tokens(w, opcode, destination, sources, count);
}

static void load_address(struct hlsl_d3dbc_writer *w, const struct hlsl_d3dbc_source *source)
{
    const struct hlsl_d3dbc_destination address = {.type = D3DBC_REGISTER_ADDRESS, .mask = 0x1};
    struct hlsl_d3dbc_source offset;

    if (!source->relative)
        return;
    offset = *source->relative;
    hlsl_prepare_sources(w, &offset, 1, 0x1);
    if (w->has_address && is_same_register(&offset, &w->address) && offset.swizzle[0] == w->address.swizzle[0])
        return;
    put_instruction(w, w->c->model < 20 ? D3DBC_OP_MOV : D3DBC_OP_MOVA, address, &offset, 1);
    w->address = offset;
    w->has_address = true;
}

/* Up to ps_1_3, only a dot product can spread red, green or blue over other components. */
static void spread_component(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination,
        const struct hlsl_d3dbc_source *source, uint32_t component)
{
    const uint32_t next_temp = w->next_temp;
    const struct hlsl_d3dbc_destination spread = destination.mask == ALPHA ? hlsl_scratch(w, 0xf) : destination;
    struct hlsl_d3dbc_source sources[] = {
            *source, hlsl_float_literal((float)(component == 0), (float)(component == 1), (float)(component == 2), 0)};

    memcpy(sources[0].swizzle, swizzles[0], sizeof(sources[0].swizzle));
    hlsl_place_literal(w, &sources[1], RGB, true);
    put_instruction(w, D3DBC_OP_DP3, spread, sources, 2);
    sources[0] = hlsl_read_back(spread);
    if (destination.mask == ALPHA)
        put_instruction(w, D3DBC_OP_MOV, destination, sources, 1);
    w->next_temp = next_temp;
}

static void move_by_pipe(
        struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination, const struct hlsl_d3dbc_source *source)
{
    for (uint32_t left = destination.mask; left; left &= ~destination.mask)
    {
        const uint32_t first = (uint32_t)__builtin_ctz(left), component = source->swizzle[first];
        struct hlsl_d3dbc_source fitted = *source;
        const uint32_t alike = matching_components(source->swizzle, hlsl_replicate(*source, first).swizzle, left);

        if (component == 3 || (component == first && alike == 1u << first))
        {
            memcpy(fitted.swizzle, swizzles[component == 3], sizeof(fitted.swizzle));
            destination.mask = matching_components(source->swizzle, fitted.swizzle, left);
            put_instruction(w, D3DBC_OP_MOV, destination, &fitted, 1);
        }
        else
        {
            destination.mask = alike;
            spread_component(w, destination, source, component);
        }
    }
}

/* The source's register is not the destination's, unless one move does it all. */
static void move_in_parts(
        struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination, const struct hlsl_d3dbc_source *source)
{
    load_address(w, source);
    if (matching_components(source->swizzle, swizzles[0], destination.mask) == destination.mask
            && !hlsl_is_scalar_output(destination))
    {
        struct hlsl_d3dbc_source plain = *source;

        memcpy(plain.swizzle, swizzles[0], sizeof(plain.swizzle));
        put_instruction(w, D3DBC_OP_MOV, destination, &plain, 1);
        return;
    }
    for (uint32_t left = destination.mask; left; left &= ~destination.mask)
    {
        struct hlsl_d3dbc_source fitted = *source;

        if (fit_swizzle(w->c, &fitted, left) != left && has_pipes(w->c))
        {
            move_by_pipe(w, destination, source);
            return;
        }
        fitted = *source;
        destination.mask = fit_swizzle(w->c, &fitted, left);
        put_instruction(w, D3DBC_OP_MOV, destination, &fitted, 1);
    }
}

/* Before model 3, the absolute value is an instruction. */
static void remove_abs(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *source, uint32_t mask)
{
    const uint8_t negation = source->modifier & TPF_MODIFIER_NEGATE;
    const struct hlsl_d3dbc_destination size = hlsl_scratch(w, mask);
    const uint32_t next_temp = w->next_temp;
    struct hlsl_d3dbc_source x[3];

    source->modifier = 0;
    hlsl_prepare_sources(w, source, 1, mask);
    x[0] = x[1] = x[2] = *source;
    x[w->c->stage == VSIR_STAGE_PIXEL ? 2 : 1].modifier = TPF_MODIFIER_NEGATE;
    if (w->c->model >= 20)
        put_instruction(w, D3DBC_OP_ABS, size, x, 1);
    else if (w->c->stage == VSIR_STAGE_VERTEX)
        put_instruction(w, D3DBC_OP_MAX, size, x, 2);
    else if (w->c->model >= 12)
        put_instruction(w, D3DBC_OP_CMP, size, x, 3);
    else
        hlsl_error(w->c, HLSL_ERROR_PROFILE, "%s has no absolute value.", w->c->profile->name);
    w->next_temp = next_temp;
    *source = hlsl_read_back(size);
    source->modifier = negation;
}

static void note_read(struct hlsl_d3dbc_writer *w, const struct hlsl_d3dbc_source *source, uint32_t mask)
{
    if (source->type != D3DBC_REGISTER_TEMP || source->index >= HLSL_D3DBC_MAX_TEMPS || hlsl_is_pixel_model_1(w->c))
        return;
    for (uint32_t i = 0; i < 4; ++i)
        w->read_early[source->index] |= (mask >> i & 1) << source->swizzle[i] & ~w->written[source->index];
}

static void settle(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *source, uint32_t mask)
{
    note_read(w, source, mask);
    if (source->is_literal)
        place_literal(w, source, mask);
    else if ((source->modifier & TPF_MODIFIER_ABS) && w->c->model < 30)
        remove_abs(w, source, mask);
}

struct hlsl_d3dbc_source hlsl_copy_source(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source source, uint32_t mask)
{
    const struct hlsl_d3dbc_destination copy = hlsl_scratch(w, mask);

    for (uint32_t i = 0; i < 4; ++i)
    {
        if (!(mask >> i & 1))
            source.swizzle[i] = source.swizzle[__builtin_ctz(mask)];
    }
    hlsl_write_move(w, copy, source);
    return hlsl_read_back(copy);
}

void hlsl_write_move(
        struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination, struct hlsl_d3dbc_source source)
{
    const struct hlsl_d3dbc_source target = hlsl_read_back(destination);
    const uint32_t mask = destination.mask, next_temp = w->next_temp;
    const bool wants_plain = destination.type == D3DBC_REGISTER_TARGET && w->c->model < 30;
    struct hlsl_d3dbc_source fitted;

    settle(w, &source, mask);
    if (is_same_register(&source, &target) && hlsl_is_plain(&source, mask) && !destination.modifiers)
        return;
    fitted = source;
    if (wants_plain ? !hlsl_is_plain(&source, mask)
                    : is_same_register(&source, &target) && fit_swizzle(w->c, &fitted, mask) != mask)
        source = hlsl_copy_source(w, source, mask);
    move_in_parts(w, destination, &source);
    w->next_temp = next_temp;
}

static bool exceeds_read_ports(const struct hlsl_compiler *c, const struct hlsl_d3dbc_source *sources, uint32_t index)
{
    const struct hlsl_d3dbc_source *source = &sources[index];
    uint32_t others = 0;

    for (uint32_t i = 0; i < index; ++i)
        others += sources[i].type == source->type && !is_same_register(&sources[i], source);
    return source->type != D3DBC_REGISTER_TEMP && others >= (hlsl_is_pixel_model_1(c) ? 2 : 1);
}

void hlsl_prepare_sources(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_source *sources, uint32_t count, uint32_t mask)
{
    for (uint32_t i = 0; i < count; ++i)
    {
        struct hlsl_d3dbc_source fitted;

        settle(w, &sources[i], mask);
        fitted = sources[i];
        if (fit_swizzle(w->c, &fitted, mask) != mask || exceeds_read_ports(w->c, sources, i))
        {
            fitted = hlsl_copy_source(w, sources[i], mask);
            fit_swizzle(w->c, &fitted, mask);
        }
        sources[i] = fitted;
    }
    /* At most one is relative by now. */
    for (uint32_t i = 0; i < count; ++i)
        load_address(w, &sources[i]);
}

void hlsl_write_instruction(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode,
        struct hlsl_d3dbc_destination destination, struct hlsl_d3dbc_source *sources, uint32_t count, uint32_t mask)
{
    const uint32_t next_temp = w->next_temp;

    hlsl_prepare_sources(w, sources, count, mask);
    put_instruction(w, opcode, destination, sources, count);
    w->next_temp = next_temp;
}
