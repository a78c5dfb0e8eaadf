/* Declares a variable for each signature element. Outputs are all declared, since the next stage may read any;
 * inputs only when they are used. */
#include "dxbc/signature.h"
#include "spirv/io.h"

#define NO_BUILTIN UINT32_MAX
#define MAX_DISTANCES 8
#define MAX_TARGETS 8
#define VERTEX_OUTPUT_STAGES \
    (STAGE_BIT(VERTEX) | STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY) | STAGE_BIT(MESH))

/* An element on its way to a variable. */
struct declaration
{
    enum vsir_signature_kind signature;
    uint32_t index;
    const struct vsir_element *element;
    struct spirv_port *port;
    bool is_output;
};

static _Noreturn void fail_element(struct spirv_writer *w, const struct vsir_element *element, const char *fault)
{
    fail_invalid(w->m.context, SPIRV_ERROR_BAD_SIGNATURE, "Signature element %s%" PRIu32 " of this %s shader %s.",
            element->semantic_name, element->semantic_index, vsir_stage_name(w->program->stage), fault);
}

static bool is_output_signature(const struct spirv_writer *w, enum vsir_signature_kind signature)
{
    return signature == VSIR_SIGNATURE_OUTPUT
            || (signature == VSIR_SIGNATURE_PATCH && w->program->stage != VSIR_STAGE_DOMAIN);
}

/* Whether the element is an input that Vulkan supplies by itself, with no array of vertices. */
static bool is_generated(const struct spirv_writer *w, const struct declaration *d)
{
    const enum vsir_sysval sysval = d->element->sysval;

    if (d->signature != VSIR_SIGNATURE_INPUT)
        return false;
    if (sysval == VSIR_SYSVAL_VERTEX_ID || sysval == VSIR_SYSVAL_INSTANCE_ID)
        return w->program->stage == VSIR_STAGE_VERTEX;
    if (sysval == VSIR_SYSVAL_IS_FRONT_FACE || sysval == VSIR_SYSVAL_SAMPLE_INDEX)
        return w->program->stage == VSIR_STAGE_PIXEL;
    return vsir_sysval_type(sysval) == VSIR_U32 || vsir_sysval_type(sysval) == VSIR_BOOL;
}

static uint32_t pixel_builtin(const struct declaration *d)
{
    const bool noperspective = d->element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE
            || d->element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID
            || d->element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE;

    switch (d->element->sysval)
    {
        case VSIR_SYSVAL_DEPTH:
        case VSIR_SYSVAL_DEPTH_LESS_EQUAL:
        case VSIR_SYSVAL_DEPTH_GREATER_EQUAL:
            return d->is_output ? SpvBuiltInFragDepth : NO_BUILTIN;
        case VSIR_SYSVAL_COVERAGE:
            return d->is_output ? SpvBuiltInSampleMask : NO_BUILTIN;
        case VSIR_SYSVAL_STENCIL_REF:
            return d->is_output ? SpvBuiltInFragStencilRefEXT : NO_BUILTIN;
        case VSIR_SYSVAL_POSITION:
            return d->is_output ? NO_BUILTIN : SpvBuiltInFragCoord;
        case VSIR_SYSVAL_CLIP_DISTANCE:
            return d->is_output ? NO_BUILTIN : SpvBuiltInClipDistance;
        case VSIR_SYSVAL_CULL_DISTANCE:
            return d->is_output ? NO_BUILTIN : SpvBuiltInCullDistance;
        case VSIR_SYSVAL_LAYER:
            return d->is_output ? NO_BUILTIN : SpvBuiltInLayer;
        case VSIR_SYSVAL_VIEWPORT:
            return d->is_output ? NO_BUILTIN : SpvBuiltInViewportIndex;
        case VSIR_SYSVAL_SHADING_RATE:
            return d->is_output ? NO_BUILTIN : SpvBuiltInShadingRateKHR;
        case VSIR_SYSVAL_BARYCENTRICS:
            if (d->is_output)
                return NO_BUILTIN;
            return noperspective ? SpvBuiltInBaryCoordNoPerspKHR : SpvBuiltInBaryCoordKHR;
        default:
            return NO_BUILTIN;
    }
}

/* Values that describe a whole primitive, in the stages that can hand them to the rasteriser. */
static uint32_t primitive_builtin(const struct spirv_writer *w, const struct declaration *d)
{
    const bool is_late = spirv_stage_is(w, STAGE_BIT(GEOMETRY) | STAGE_BIT(MESH));
    const bool has_layers = is_late || spirv_target_allows(&w->m.target, SPIRV_VIEWPORT_INDEX_LAYER);

    switch (d->element->sysval)
    {
        case VSIR_SYSVAL_LAYER:
            return has_layers ? SpvBuiltInLayer : NO_BUILTIN;
        case VSIR_SYSVAL_VIEWPORT:
            return has_layers ? SpvBuiltInViewportIndex : NO_BUILTIN;
        case VSIR_SYSVAL_PRIMITIVE_ID:
            return is_late ? SpvBuiltInPrimitiveId : NO_BUILTIN;
        case VSIR_SYSVAL_SHADING_RATE:
            return w->program->stage != VSIR_STAGE_DOMAIN ? SpvBuiltInPrimitiveShadingRateKHR : NO_BUILTIN;
        case VSIR_SYSVAL_CULL_PRIMITIVE:
            return w->program->stage == VSIR_STAGE_MESH ? SpvBuiltInCullPrimitiveEXT : NO_BUILTIN;
        default:
            return NO_BUILTIN;
    }
}

/* Vulkan has one of each built-in, so in a geometry shader the first stream to have the value gets it. */
static bool is_claimed(const struct spirv_writer *w, const struct declaration *d)
{
    const struct vsir_element *elements = w->program->signatures[d->signature].items;

    for (uint32_t i = 0; w->io->has_streams && i < w->program->signatures[d->signature].count; ++i)
    {
        if (elements[i].sysval == d->element->sysval && elements[i].stream < d->element->stream)
            return true;
    }
    return false;
}

static uint32_t choose_builtin(const struct spirv_writer *w, const struct declaration *d)
{
    const enum vsir_sysval sysval = d->element->sysval;
    const enum vsir_stage stage = w->program->stage;

    if (stage == VSIR_STAGE_PIXEL)
        return pixel_builtin(d);
    if (!sysval || (stage == VSIR_STAGE_VERTEX && !d->is_output) || is_claimed(w, d))
        return NO_BUILTIN;
    if (d->signature == VSIR_SIGNATURE_PATCH)
    {
        if (stage == VSIR_STAGE_MESH)
            return primitive_builtin(w, d);
        if (sysval == VSIR_SYSVAL_TESS_FACTOR)
            return SpvBuiltInTessLevelOuter;
        return sysval == VSIR_SYSVAL_INSIDE_TESS_FACTOR ? SpvBuiltInTessLevelInner : NO_BUILTIN;
    }
    if (sysval == VSIR_SYSVAL_POSITION)
        return SpvBuiltInPosition;
    if (sysval == VSIR_SYSVAL_CLIP_DISTANCE || sysval == VSIR_SYSVAL_CULL_DISTANCE)
        return sysval == VSIR_SYSVAL_CLIP_DISTANCE ? SpvBuiltInClipDistance : SpvBuiltInCullDistance;
    return d->is_output && stage != VSIR_STAGE_HULL && stage != VSIR_STAGE_MESH ? primitive_builtin(w, d) : NO_BUILTIN;
}

static uint32_t over_vertices(struct spirv_writer *w, const struct declaration *d, uint32_t type)
{
    uint32_t length = vsir_signature_array_length(w->program, d->signature);

    if (d->element->interpolation == VSIR_INTERPOLATION_PER_VERTEX)
        length = 3;
    else if (d->signature != VSIR_SIGNATURE_PATCH && !length
            && (w->program->stage == VSIR_STAGE_HULL || (w->program->stage == VSIR_STAGE_DOMAIN && !d->is_output)))
        length = 1;
    d->port->has_vertices = length;
    return length ? spirv_array_type(&w->m, type, length) : type;
}

/* Clip or cull distances are numbered in the order of their registers. Returns how many there are. */
static uint32_t place_distances(struct spirv_writer *w, const struct declaration *d)
{
    const struct vsir_element *elements = w->program->signatures[d->signature].items;
    const uint32_t position = d->element->first_register * 4u + d->element->first_component;
    uint32_t total = 0, before = 0;

    for (uint32_t i = 0; i < w->program->signatures[d->signature].count; ++i)
    {
        if (elements[i].sysval != d->element->sysval || elements[i].stream != d->element->stream)
            continue;
        total += elements[i].rows * elements[i].columns;
        if (elements[i].first_register * 4u + elements[i].first_component < position)
            before += elements[i].rows * elements[i].columns;
    }
    if (total > MAX_DISTANCES)
        fail_element(w, d->element, "makes more than 8 clip or cull distances");
    d->port->first = (uint8_t)before;
    return total;
}

/* The built-in's type for one vertex. It also checks that the element fits it. */
static uint32_t builtin_type(struct spirv_writer *w, const struct declaration *d, SpvBuiltIn builtin)
{
    const struct vsir_element *element = d->element;
    vsir_type scalar = VSIR_F32;
    uint32_t length = 0, columns = 1;

    if (builtin == SpvBuiltInPosition || builtin == SpvBuiltInFragCoord)
        columns = 4;
    else if (builtin == SpvBuiltInBaryCoordKHR || builtin == SpvBuiltInBaryCoordNoPerspKHR)
        columns = 3;
    else if (builtin == SpvBuiltInClipDistance || builtin == SpvBuiltInCullDistance)
        length = place_distances(w, d);
    else if (builtin == SpvBuiltInTessLevelOuter || builtin == SpvBuiltInTessLevelInner)
        length = builtin == SpvBuiltInTessLevelOuter ? 4 : 2;
    else if (builtin != SpvBuiltInFragDepth)
        scalar = builtin == SpvBuiltInCullPrimitiveEXT ? VSIR_BOOL : VSIR_U32;

    if (builtin == SpvBuiltInSampleMask)
        length = 1;
    if (builtin == SpvBuiltInTessLevelOuter || builtin == SpvBuiltInTessLevelInner)
        d->port->first = (uint8_t)min_u32(element->semantic_index, length);
    if (length ? d->port->first + (uint32_t)element->rows * element->columns > length
               : element->rows != 1 || element->columns > columns)
        fail_element(w, element, "is too large for its system value");
    if ((scalar == VSIR_F32) != (element->data_type == VSIR_DATA_FLOAT))
        fail_element(w, element, "has the wrong type for its system value");

    d->port->scalar_type = spirv_type(&w->m, scalar);
    d->port->is_bool = scalar == VSIR_BOOL;
    d->port->is_flat = length;
    d->port->has_columns = columns > 1;
    return length ? spirv_array_type(&w->m, d->port->scalar_type, length)
                  : spirv_type(&w->m, VSIR_VECTOR(scalar, columns));
}

static void decorate_interpolation(struct spirv_writer *w, const struct declaration *d)
{
    const enum vsir_interpolation mode = d->element->interpolation;
    const uint32_t variable = d->port->variable;
    struct spirv_module *m = &w->m;

    if (mode == VSIR_INTERPOLATION_PER_VERTEX)
    {
        spirv_need_extension(m, SPIRV_BARYCENTRIC, "GetAttributeAtVertex");
        spirv_need_capability(m, SpvCapabilityFragmentBarycentricKHR);
        spirv_decorate(m, WORDS(variable, SpvDecorationPerVertexKHR));
    }
    if (mode == VSIR_INTERPOLATION_CONSTANT || d->element->data_type != VSIR_DATA_FLOAT)
    {
        if (!d->port->is_builtin)
            spirv_decorate(m, WORDS(variable, SpvDecorationFlat));
        return;
    }
    if (!d->port->is_builtin
            && (mode == VSIR_INTERPOLATION_NOPERSPECTIVE || mode == VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID
                    || mode == VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE))
        spirv_decorate(m, WORDS(variable, SpvDecorationNoPerspective));
    if (mode == VSIR_INTERPOLATION_CENTROID || mode == VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID)
        spirv_decorate(m, WORDS(variable, SpvDecorationCentroid));
    if (mode == VSIR_INTERPOLATION_SAMPLE || mode == VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE)
    {
        spirv_need_capability(m, SpvCapabilitySampleRateShading);
        spirv_decorate(m, WORDS(variable, SpvDecorationSample));
    }
}

static uint32_t element_type(struct spirv_module *m, const struct vsir_element *element, uint32_t columns)
{
    const vsir_type type = VSIR_VECTOR(vsir_data_scalar(element->data_type), columns);

    return element->data_type == VSIR_DATA_INT ? spirv_signed_type(m, type) : spirv_type(m, type);
}

uint32_t spirv_add_mirror(struct spirv_writer *w, struct spirv_mirror mirror, uint32_t location)
{
    static const struct vsir_element absent = {.data_type = VSIR_DATA_FLOAT};
    const bool has_source = mirror.element != SPIRV_NO_ELEMENT;
    const struct vsir_element *element =
            has_source ? &w->program->signatures[VSIR_SIGNATURE_OUTPUT].items[mirror.element] : &absent;
    struct spirv_module *m = &w->m;

    mirror.type = has_source && w->io->ports[VSIR_SIGNATURE_OUTPUT][mirror.element].is_signed
            ? element_type(m, element, mirror.count)
            : spirv_type(m, VSIR_VECTOR(vsir_data_scalar(element->data_type), mirror.count));
    mirror.variable = spirv_variable(m, SpvStorageClassOutput, mirror.type, 0);
    spirv_decorate(m, WORDS(mirror.variable, SpvDecorationLocation, location));
    if (w->io->has_streams)
        spirv_decorate(m, WORDS(mirror.variable, SpvDecorationStream, element->stream));
    *VECTOR_PUSH(m->arena, &w->io->mirrors) = mirror;
    return mirror.variable;
}

/* Returns whether the variable is new. */
static bool declare_builtin(struct spirv_writer *w, const struct declaration *d, SpvBuiltIn builtin)
{
    const struct vsir_element *element = d->element;
    const uint32_t known = w->io->builtins.count;
    struct spirv_module *m = &w->m;

    if (element->interpolation == VSIR_INTERPOLATION_PER_VERTEX)
        fail_element(w, element, "is a system value, which cannot be read vertex by vertex");
    d->port->is_builtin = true;
    d->port->variable =
            spirv_builtin_variable(w, builtin, d->port->storage, over_vertices(w, d, builtin_type(w, d, builtin)));
    if (w->io->builtins.count == known)
        return false;

    if (builtin == SpvBuiltInFragDepth)
        spirv_execution_mode(m, WORDS(SpvExecutionModeDepthReplacing));
    if (builtin == SpvBuiltInFragDepth && element->sysval != VSIR_SYSVAL_DEPTH)
        spirv_execution_mode(m,
                WORDS(element->sysval == VSIR_SYSVAL_DEPTH_LESS_EQUAL ? SpvExecutionModeDepthLess
                                                                      : SpvExecutionModeDepthGreater));

    /* A hull or geometry shader that follows can read these only as ordinary inputs. */
    if (spirv_stage_is(w, STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN)) && d->is_output && !w->io->has_varying_map
            && element->first_register != VSIR_NO_REGISTER && element->data_type != VSIR_DATA_FLOAT)
    {
        const uint32_t mirror =
                spirv_add_mirror(w, (struct spirv_mirror){.element = d->index, .count = 1}, element->first_register);

        if (element->first_component)
            spirv_decorate(m, WORDS(mirror, SpvDecorationComponent, element->first_component));
    }
    return true;
}

static void place_render_target(struct spirv_writer *w, const struct declaration *d)
{
    const struct vkd3d_shader_spirv_target_info *info = w->m.target.spirv;

    if (d->element->sysval != VSIR_SYSVAL_TARGET || d->port->location + d->element->rows > MAX_TARGETS)
        fail_element(w, d->element, "is not a render target");
    for (uint32_t i = d->port->location; i < min_u32(d->port->location + d->element->rows, info->output_swizzle_count);
            ++i)
        d->port->is_swizzled |= info->output_swizzles[i] != VKD3D_SHADER_NO_SWIZZLE;
    if (info->dual_source_blending && d->element->rows > 1)
        fail_element(w, d->element, "is an array, which dual-source blending cannot use");
}

static void declare_varying(struct spirv_writer *w, const struct declaration *d)
{
    const bool is_target = d->is_output && w->program->stage == VSIR_STAGE_PIXEL;
    const struct vsir_element *element = d->element;
    struct spirv_port *port = d->port;
    struct spirv_module *m = &w->m;
    uint32_t type, component = element->first_component;

    if (element->first_register == VSIR_NO_REGISTER)
        fail_element(w, element, "has no register");
    port->location = element->first_register;
    if (d->signature == VSIR_SIGNATURE_PATCH)
        port->location += w->io->patch_location;
    else if (d->is_output)
        port->location += w->io->stream_locations[element->stream];
    if (is_target)
        place_render_target(w, d);

    port->is_signed = element->data_type == VSIR_DATA_INT;
    port->scalar_type = element_type(m, element, 1);
    port->has_rows = element->rows > 1;
    port->has_columns = element->columns > 1 || port->is_swizzled;
    type = element_type(m, element, port->is_swizzled ? 4 : element->columns);
    if (port->has_rows)
        type = spirv_array_type(m, type, element->rows);
    if (d->is_output && w->io->has_varying_map)
        port->storage = SpvStorageClassPrivate;
    port->variable = spirv_variable(m, port->storage, over_vertices(w, d, type), 0);
    if (port->storage == SpvStorageClassPrivate)
        return;

    if (m->target.mesh && w->program->stage == VSIR_STAGE_PIXEL && !d->is_output)
        component = spirv_place_mesh_input(w, element, port);
    if (is_target && m->target.spirv->dual_source_blending && port->location < 2)
    {
        spirv_decorate(m, WORDS(port->variable, SpvDecorationLocation, 0));
        spirv_decorate(m, WORDS(port->variable, SpvDecorationIndex, port->location));
    }
    else
    {
        spirv_decorate(m, WORDS(port->variable, SpvDecorationLocation, port->location));
    }
    if (component && !port->is_swizzled)
        spirv_decorate(m, WORDS(port->variable, SpvDecorationComponent, component));
    if (d->signature == VSIR_SIGNATURE_PATCH && w->program->stage != VSIR_STAGE_MESH)
        spirv_decorate(m, WORDS(port->variable, SpvDecorationPatch));
}

static void declare_port(struct spirv_writer *w, const struct declaration *d)
{
    uint32_t builtin;

    if (is_generated(w, d))
    {
        if (d->element->data_type == VSIR_DATA_FLOAT)
            fail_element(w, d->element, "has the wrong type for its system value");
        d->port->sysval = d->element->sysval;
        return;
    }

    d->port->is_point_coordinate = w->io->has_point_sprites && !d->is_output && d->element->data_type == VSIR_DATA_FLOAT
            && semantic_names_equal(d->element->semantic_name, "TEXCOORD");
    if (d->port->is_point_coordinate)
        return;

    d->port->storage = d->is_output ? SpvStorageClassOutput : SpvStorageClassInput;
    if ((builtin = choose_builtin(w, d)) == NO_BUILTIN)
        declare_varying(w, d);
    else if (!declare_builtin(w, d, builtin))
        return;

    if (w->program->stage == VSIR_STAGE_PIXEL && !d->is_output)
        decorate_interpolation(w, d);
    if (w->program->stage == VSIR_STAGE_MESH && d->signature == VSIR_SIGNATURE_PATCH)
        spirv_decorate(&w->m, WORDS(d->port->variable, SpvDecorationPerPrimitiveEXT));
    if (w->io->has_streams && d->port->storage == SpvStorageClassOutput)
        spirv_decorate(&w->m, WORDS(d->port->variable, SpvDecorationStream, d->element->stream));
}

struct spirv_port *spirv_port(struct spirv_writer *w, enum vsir_signature_kind signature, uint32_t element)
{
    struct spirv_port *port = &w->io->ports[signature][element];

    if (UNLIKELY(!port->variable && !port->sysval))
        declare_port(w,
                &(struct declaration){signature, element, &w->program->signatures[signature].items[element], port,
                        is_output_signature(w, signature)});
    return port;
}

static bool forces_sample_rate(const struct vsir_element *element)
{
    return element->sysval == VSIR_SYSVAL_SAMPLE_INDEX || element->interpolation == VSIR_INTERPOLATION_SAMPLE
            || element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE;
}

bool spirv_runs_per_sample(const struct spirv_writer *w)
{
    for (uint32_t i = 0; i < w->program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        if (forces_sample_rate(&w->program->signatures[VSIR_SIGNATURE_INPUT].items[i]))
            return w->program->stage == VSIR_STAGE_PIXEL;
    }
    return false;
}

static bool centres_position(const struct spirv_writer *w)
{
    for (uint32_t i = 0; i < w->program->signatures[VSIR_SIGNATURE_INPUT].count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[VSIR_SIGNATURE_INPUT].items[i];

        if (element->sysval == VSIR_SYSVAL_POSITION)
            return !forces_sample_rate(element) && spirv_runs_per_sample(w);
    }
    return false;
}

static bool signature_applies(const struct spirv_writer *w, enum vsir_signature_kind signature)
{
    if (signature == VSIR_SIGNATURE_PATCH)
        return spirv_stage_is(w, STAGE_BIT(HULL) | STAGE_BIT(DOMAIN) | STAGE_BIT(MESH));
    return spirv_stage_is(w, VERTEX_OUTPUT_STAGES | STAGE_BIT(PIXEL))
            && (signature == VSIR_SIGNATURE_OUTPUT || w->program->stage != VSIR_STAGE_MESH);
}

/* Checks that the elements do not overlap, and counts the registers of each stream. */
static void measure_signature(struct spirv_writer *w, enum vsir_signature_kind signature, uint32_t registers[4])
{
    const bool has_streams = signature == VSIR_SIGNATURE_OUTPUT && w->program->stage == VSIR_STAGE_GEOMETRY;
    uint8_t taken[SPIRV_MAX_STREAMS][VSIR_MAX_REGISTERS] = {0};

    for (uint32_t i = 0; i < w->program->signatures[signature].count; ++i)
    {
        const struct vsir_element *element = &w->program->signatures[signature].items[i];
        const uint32_t end = element->first_register + element->rows;

        if (!signature_applies(w, signature))
            fail_element(w, element, "is in a signature that the stage does not have");
        if (!element->rows || !element->columns || element->first_component + element->columns > 4
                || element->stream >= (has_streams ? SPIRV_MAX_STREAMS : 1))
            fail_element(w, element, "has an impossible shape or stream");
        if (element->first_register == VSIR_NO_REGISTER)
            continue;
        if (end > VSIR_MAX_REGISTERS)
            fail_element(w, element, "lies beyond the last register");
        for (uint32_t row = element->first_register; row < end; ++row)
        {
            const uint32_t mask = ((1u << element->columns) - 1) << element->first_component;

            if (taken[element->stream][row] & mask)
                fail_element(w, element, "overlaps another");
            taken[element->stream][row] |= (uint8_t)mask;
        }
        registers[element->stream] = max_u32(registers[element->stream], end);
    }
}

void spirv_declare_io(struct spirv_writer *w)
{
    uint32_t registers[VSIR_SIGNATURE_COUNT][SPIRV_MAX_STREAMS] = {0};
    struct spirv_io *io = ARENA_NEW(w->m.arena, struct spirv_io, 1);

    w->io = io;
    io->centres_position = centres_position(w);
    io->has_varying_map = spirv_maps_varyings(w);
    spirv_declare_fog(w);
    for (uint32_t i = 0; i < VSIR_SIGNATURE_COUNT; ++i)
    {
        io->ports[i] = ARENA_NEW(w->m.arena, struct spirv_port, w->program->signatures[i].count);
        measure_signature(w, i, registers[i]);
    }

    /* Each Direct3D stream has registers of its own, but Vulkan's streams share the locations. */
    for (uint32_t i = 0; i < SPIRV_MAX_STREAMS; ++i)
    {
        io->stream_locations[i] = io->next_free_location;
        io->next_free_location += registers[VSIR_SIGNATURE_OUTPUT][i];
        io->has_streams |= i && registers[VSIR_SIGNATURE_OUTPUT][i];
    }
    if (io->has_streams)
        spirv_need_capability(&w->m, SpvCapabilityGeometryStreams);
    io->patch_location =
            registers[w->program->stage == VSIR_STAGE_DOMAIN ? VSIR_SIGNATURE_INPUT : VSIR_SIGNATURE_OUTPUT][0];

    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        for (uint32_t i = 0; is_output_signature(w, signature) && i < w->program->signatures[signature].count; ++i)
            spirv_port(w, signature, i);
    }
    if (io->has_varying_map)
        spirv_declare_mapped_varyings(w);
    spirv_declare_fixed_function(w);
    if (w->m.target.stream_output)
        spirv_declare_stream_output(w);
}
