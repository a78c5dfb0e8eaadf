/* Gives inputs and outputs their usages and registers. Before model 3 the semantic decides the register, except for the
 * inputs of a vertex shader. */
#include "hlsl/d3dbc/backend.h"

#define USAGE_INDEX_COUNT 16u

static enum d3dbc_usage usage_named(const struct hlsl_compiler *c, const char *name)
{
    enum d3dbc_usage usage = 0;

    if (semantic_names_equal(name, "SV_Position"))
        return c->stage == VSIR_STAGE_PIXEL ? D3DBC_USAGE_PIXEL_POSITION : D3DBC_USAGE_POSITION;
    if (semantic_names_equal(name, "SV_Target"))
        return D3DBC_USAGE_COLOUR;
    if (semantic_names_equal(name, "SV_Depth"))
        return D3DBC_USAGE_DEPTH;
    if (semantic_names_equal(name, "SV_IsFrontFace"))
        return D3DBC_USAGE_FACE;
    while (usage < D3DBC_SEMANTIC_COUNT && !semantic_names_equal(name, d3dbc_semantics[usage]))
        ++usage;
    return usage;
}

/* A semantic may end in "_centroid" or "_pp". Partial precision is only a hint, which drivers ignore. */
static void find_usage(struct hlsl_compiler *c, struct hlsl_element *element, enum dxbc_signature_kind kind)
{
    const char *suffix = strrchr(element->name, '_');
    const bool is_centroid = suffix && semantic_names_equal(suffix, "_centroid");

    if (c->modern)
    {
        hlsl_find_level_9_usage(c, element, kind);
        return;
    }
    if (is_centroid || (suffix && semantic_names_equal(suffix, "_pp")))
    {
        const struct hlsl_semantic semantic = hlsl_parse_semantic(c, element->name, (size_t)(suffix - element->name));

        element->name = semantic.name;
        element->index += semantic.index;
    }
    if (is_centroid)
        element->interpolation = VSIR_INTERPOLATION_CENTROID;
    element->usage = usage_named(c, element->name);
}

/* Returns false if there is no such register. */
static bool place(struct hlsl_element *element, enum d3dbc_register type, uint32_t index, uint32_t count)
{
    element->register_type = type;
    element->register_index = index;
    return index < count;
}

static bool place_single(struct hlsl_element *element, enum d3dbc_register type, uint32_t index)
{
    return place(element, type, index, UINT32_MAX) && !element->index;
}

static bool place_pixel_output(const struct hlsl_compiler *c, struct hlsl_element *element)
{
    if (element->usage == D3DBC_USAGE_DEPTH)
        return c->model >= 20 && place_single(element, D3DBC_REGISTER_DEPTH, 0);
    return element->usage == D3DBC_USAGE_COLOUR
            && place(element, D3DBC_REGISTER_TARGET, element->index, c->model < 20 ? 1 : 4);
}

static bool place_vertex_output(const struct hlsl_compiler *c, struct hlsl_element *element, uint32_t number)
{
    if (c->model >= 30)
        return element->usage < D3DBC_USAGE_COUNT && element->index < USAGE_INDEX_COUNT
                && place(element, D3DBC_REGISTER_OUTPUT, number, 12);
    switch (element->usage)
    {
        case D3DBC_USAGE_POSITION:
            return place_single(element, D3DBC_REGISTER_RASTERISER_OUTPUT, D3DBC_OUTPUT_POSITION);
        case D3DBC_USAGE_FOG:
            return place_single(element, D3DBC_REGISTER_RASTERISER_OUTPUT, D3DBC_OUTPUT_FOG);
        case D3DBC_USAGE_POINT_SIZE:
            return place_single(element, D3DBC_REGISTER_RASTERISER_OUTPUT, D3DBC_OUTPUT_POINT_SIZE);
        case D3DBC_USAGE_COLOUR:
            return place(element, D3DBC_REGISTER_COLOUR_VARYING, element->index, 2);
        default:
            return element->usage == D3DBC_USAGE_TEXCOORD && place(element, D3DBC_REGISTER_OUTPUT, element->index, 8);
    }
}

static bool place_input(const struct hlsl_compiler *c, struct hlsl_element *element, uint32_t *count)
{
    const bool is_pixel = c->stage == VSIR_STAGE_PIXEL;
    const uint32_t coordinate_count = c->model < 14 ? 4 : c->model < 20 ? 6 : 8;

    if (is_pixel && c->model < 30 && element->usage == D3DBC_USAGE_COLOUR)
        return place(element, D3DBC_REGISTER_INPUT, element->index, 2);
    if (is_pixel && c->model < 30)
        return element->usage == D3DBC_USAGE_TEXCOORD
                && place(element, D3DBC_REGISTER_TEXTURE, element->index, coordinate_count);
    if (is_pixel && element->usage == D3DBC_USAGE_PIXEL_POSITION)
        return place_single(element, D3DBC_REGISTER_SYSTEM_VALUE, D3DBC_INPUT_POSITION);
    if (is_pixel && element->usage == D3DBC_USAGE_FACE)
        return place_single(element, D3DBC_REGISTER_SYSTEM_VALUE, D3DBC_INPUT_FACE);
    return element->usage < D3DBC_USAGE_COUNT && element->index < USAGE_INDEX_COUNT
            && place(element, D3DBC_REGISTER_INPUT, (*count)++, is_pixel ? 10 : 16);
}

static void refuse(struct hlsl_compiler *c, const struct hlsl_element *element, const char *direction)
{
    hlsl_error(c, HLSL_ERROR_SEMANTIC, "%s has no register for the %s %s%u.", c->profile->name, direction,
            element->name, element->index);
}

/* Returns the first element that is in use and has the same meaning, which may be the element itself. */
static struct hlsl_element *first_alike(const struct hlsl_signature *signature, const struct hlsl_element *element)
{
    struct hlsl_element *const *other = signature->items;

    while (*other != element
            && (!(*other)->is_listed || (*other)->usage != element->usage || (*other)->index != element->index))
        ++other;
    return *other;
}

static uint8_t mask_of(const struct hlsl_element *element)
{
    return (uint8_t)((1u << (element->first_component + element->width)) - 1);
}

static bool must_be_scalar(const struct hlsl_compiler *c, const struct hlsl_element *output)
{
    if (c->stage == VSIR_STAGE_PIXEL)
        return output->usage == D3DBC_USAGE_DEPTH;
    return output->usage == D3DBC_USAGE_POINT_SIZE || (output->usage == D3DBC_USAGE_FOG && c->model < 30);
}

void hlsl_place_d3dbc_outputs(struct hlsl_d3dbc *b)
{
    const struct hlsl_signature *inputs = &b->program->signatures[DXBC_SIGNATURE_INPUT];
    const struct hlsl_signature *outputs = &b->program->signatures[DXBC_SIGNATURE_OUTPUT];
    struct hlsl_compiler *c = b->c;

    for (uint32_t i = 0; i < inputs->count; ++i)
        find_usage(c, inputs->items[i], DXBC_SIGNATURE_INPUT);
    for (uint32_t i = 0; i < outputs->count; ++i)
    {
        struct hlsl_element *element = outputs->items[i];

        c->location = element->location;
        find_usage(c, element, DXBC_SIGNATURE_OUTPUT);
        element->declared_mask = mask_of(element);
        if (!(c->stage == VSIR_STAGE_PIXEL ? place_pixel_output(c, element) : place_vertex_output(c, element, i)))
            refuse(c, element, "output");
        else if (first_alike(outputs, element) != element && !c->modern)
            hlsl_error(c, HLSL_ERROR_SEMANTIC, "Semantic %s%u is already in use.", element->name, element->index);
        else if (element->width > 1 && must_be_scalar(c, element))
            hlsl_error(c, HLSL_ERROR_SEMANTIC, "The output %s must be a scalar.", element->name);
    }
}

/* Only the inputs that are read need a register. Those that are listed get a declaration. */
void hlsl_place_d3dbc_inputs(struct hlsl_d3dbc *b)
{
    const struct hlsl_signature *inputs = &b->program->signatures[DXBC_SIGNATURE_INPUT];
    uint32_t count = 0;

    for (uint32_t i = 0; i < inputs->count; ++i)
    {
        struct hlsl_element *element = inputs->items[i], *first;

        if (!element->used_mask)
            continue;
        b->c->location = element->location;
        element->declared_mask = mask_of(element);
        if ((first = first_alike(inputs, element)) != element)
        {
            first->declared_mask |= element->declared_mask;
            place(element, first->register_type, first->register_index, 0);
        }
        else if (!(element->is_listed = place_input(b->c, element, &count)))
        {
            refuse(b->c, element, "input");
        }
    }
}
