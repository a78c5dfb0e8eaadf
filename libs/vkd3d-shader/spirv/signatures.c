/* Declares a variable for each signature element. Outputs are all declared, since the next stage may read any;
 * inputs only when they are used. */
#include "spirv/io.h"

static bool is_without_perspective(const struct vsir_element *element)
{
    return element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE
            || element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID
            || element->interpolation == VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE;
}

static SpvBuiltIn builtin_of(const struct spirv_writer *w, const struct vsir_element *element)
{
    static const uint16_t builtins[VSIR_SYSVAL_COUNT] = {
            [VSIR_SYSVAL_POSITION] = SpvBuiltInPosition,
            [VSIR_SYSVAL_POINT_SIZE] = SpvBuiltInPointSize,
            [VSIR_SYSVAL_CLIP_DISTANCE] = SpvBuiltInClipDistance,
            [VSIR_SYSVAL_CULL_DISTANCE] = SpvBuiltInCullDistance,
            [VSIR_SYSVAL_LAYER] = SpvBuiltInLayer,
            [VSIR_SYSVAL_VIEWPORT] = SpvBuiltInViewportIndex,
            [VSIR_SYSVAL_PRIMITIVE_ID] = SpvBuiltInPrimitiveId,
            [VSIR_SYSVAL_SHADING_RATE] = SpvBuiltInPrimitiveShadingRateKHR,
            [VSIR_SYSVAL_CULL_PRIMITIVE] = SpvBuiltInCullPrimitiveEXT,
            [VSIR_SYSVAL_TESS_FACTOR] = SpvBuiltInTessLevelOuter,
            [VSIR_SYSVAL_INSIDE_TESS_FACTOR] = SpvBuiltInTessLevelInner,
            [VSIR_SYSVAL_DEPTH] = SpvBuiltInFragDepth,
            [VSIR_SYSVAL_DEPTH_LESS_EQUAL] = SpvBuiltInFragDepth,
            [VSIR_SYSVAL_DEPTH_GREATER_EQUAL] = SpvBuiltInFragDepth,
            [VSIR_SYSVAL_COVERAGE] = SpvBuiltInSampleMask,
            [VSIR_SYSVAL_STENCIL_REF] = SpvBuiltInFragStencilRefEXT,
    };
    const bool is_pixel = w->program->stage == VSIR_STAGE_PIXEL;

    if (is_pixel && element->sysval == VSIR_SYSVAL_POSITION)
        return SpvBuiltInFragCoord;
    if (is_pixel && element->sysval == VSIR_SYSVAL_SHADING_RATE)
        return SpvBuiltInShadingRateKHR;
    if (element->sysval == VSIR_SYSVAL_BARYCENTRICS)
        return is_without_perspective(element) ? SpvBuiltInBaryCoordNoPerspKHR : SpvBuiltInBaryCoordKHR;
    return builtins[element->sysval];
}

static uint32_t vector_type(struct spirv_module *m, const struct vsir_element *element, uint32_t columns)
{
    const vsir_type scalar = spirv_is_bool(element) ? VSIR_BOOL : vsir_data_scalar(element->data_type);
    const vsir_type type = VSIR_VECTOR(scalar, columns);

    return element->data_type == VSIR_DATA_INT ? spirv_signed_type(m, type) : spirv_type(m, type);
}

static uint32_t variable_type(struct spirv_module *m, const struct vsir_element *element)
{
    uint32_t type = vector_type(m, element, element->columns);

    if (spirv_has_rows(element))
        type = spirv_array_type(m, type, element->rows);
    return element->vertices ? spirv_array_type(m, type, element->vertices) : type;
}

static void decorate_interpolation(struct spirv_module *m, const struct vsir_element *element, uint32_t variable)
{
    const enum vsir_interpolation mode = element->interpolation;
    const bool is_builtin = element->flags & VSIR_ELEMENT_BUILT_IN;

    /* Even integers are not Flat then: Mesa would take them for ordinary inputs. */
    if (mode == VSIR_INTERPOLATION_PER_VERTEX)
    {
        spirv_need_extension(m, TARGET_BARYCENTRIC, "GetAttributeAtVertex");
        spirv_need_capability(m, SpvCapabilityFragmentBarycentricKHR);
        spirv_decorate(m, WORDS(variable, SpvDecorationPerVertexKHR));
        return;
    }
    if (mode == VSIR_INTERPOLATION_CONSTANT || element->data_type != VSIR_DATA_FLOAT)
    {
        if (!is_builtin)
            spirv_decorate(m, WORDS(variable, SpvDecorationFlat));
        return;
    }
    if (!is_builtin && is_without_perspective(element))
        spirv_decorate(m, WORDS(variable, SpvDecorationNoPerspective));
    if (mode == VSIR_INTERPOLATION_CENTROID || mode == VSIR_INTERPOLATION_NOPERSPECTIVE_CENTROID)
        spirv_decorate(m, WORDS(variable, SpvDecorationCentroid));
    if (vsir_interpolates_at_sample(element))
    {
        spirv_need_capability(m, SpvCapabilitySampleRateShading);
        spirv_decorate(m, WORDS(variable, SpvDecorationSample));
    }
}

static void decorate_place(struct spirv_module *m, const struct vsir_element *element, uint32_t variable)
{
    spirv_decorate(m, WORDS(variable, SpvDecorationLocation, element->location));
    if (element->flags & (VSIR_ELEMENT_FIRST_SOURCE | VSIR_ELEMENT_SECOND_SOURCE))
        spirv_decorate(m, WORDS(variable, SpvDecorationIndex, !!(element->flags & VSIR_ELEMENT_SECOND_SOURCE)));
    if (element->component)
        spirv_decorate(m, WORDS(variable, SpvDecorationComponent, element->component));
}

static void decorate_port(struct spirv_writer *w, const struct vsir_element *element, const struct spirv_port *port)
{
    const uint32_t variable = port->variable;
    struct spirv_module *m = &w->m;

    if (w->program->stage == VSIR_STAGE_PIXEL && port->storage == SpvStorageClassInput)
        decorate_interpolation(m, element, variable);
    if (element->flags & VSIR_ELEMENT_PER_PATCH)
        spirv_decorate(m, WORDS(variable, SpvDecorationPatch));
    if (element->flags & VSIR_ELEMENT_PER_PRIMITIVE)
        spirv_decorate(m, WORDS(variable, SpvDecorationPerPrimitiveEXT));
    if (element->flags & VSIR_ELEMENT_INVARIANT)
        spirv_decorate(m, WORDS(variable, SpvDecorationInvariant));
    if (w->io->has_streams && port->storage == SpvStorageClassOutput)
        spirv_decorate(m, WORDS(variable, SpvDecorationStream, element->stream));
    if (element->flags & VSIR_ELEMENT_CAPTURED)
    {
        spirv_decorate(m, WORDS(variable, SpvDecorationXfbBuffer, element->capture.buffer));
        spirv_decorate(m, WORDS(variable, SpvDecorationXfbStride, element->capture.stride));
        spirv_decorate(m, WORDS(variable, SpvDecorationOffset, element->capture.offset));
    }
}

/* Elements with the same system value share a variable. Returns whether it is new. */
static bool declare_builtin(struct spirv_writer *w, const struct vsir_element *element, struct spirv_port *port)
{
    const SpvBuiltIn builtin = builtin_of(w, element);
    const uint32_t known = w->io->builtins.count;
    struct spirv_module *m = &w->m;

    port->variable = spirv_builtin_variable(w, builtin, port->storage, variable_type(m, element));
    if (w->io->builtins.count == known)
        return false;
    if (builtin == SpvBuiltInFragDepth)
        spirv_execution_mode(m, WORDS(SpvExecutionModeDepthReplacing));
    if (element->sysval == VSIR_SYSVAL_DEPTH_LESS_EQUAL)
        spirv_execution_mode(m, WORDS(SpvExecutionModeDepthLess));
    if (element->sysval == VSIR_SYSVAL_DEPTH_GREATER_EQUAL)
        spirv_execution_mode(m, WORDS(SpvExecutionModeDepthGreater));
    return true;
}

static void declare_port(struct spirv_writer *w, const struct vsir_element *element, struct spirv_port *port)
{
    struct spirv_module *m = &w->m;

    ASSERT(!(element->flags & VSIR_ELEMENT_DROPPED));
    port->scalar_type = vector_type(m, element, 1);
    if (element->flags & VSIR_ELEMENT_BUILT_IN)
    {
        if (declare_builtin(w, element, port))
            decorate_port(w, element, port);
        return;
    }
    if (element->flags & VSIR_ELEMENT_PRIVATE)
        port->storage = SpvStorageClassPrivate;
    port->variable = spirv_variable(m, port->storage, variable_type(m, element), 0);
    if (port->storage == SpvStorageClassPrivate)
        return;
    decorate_place(m, element, port->variable);
    decorate_port(w, element, port);
}

const struct spirv_port *spirv_port(struct spirv_writer *w, enum vsir_signature_kind signature, uint32_t element)
{
    struct spirv_port *port = &w->io->ports[signature][element];

    if (UNLIKELY(!port->variable))
    {
        port->storage = vsir_signature_is_output(w->program, signature) ? SpvStorageClassOutput : SpvStorageClassInput;
        declare_port(w, &w->program->signatures[signature].items[element], port);
    }
    return port;
}

void spirv_declare_io(struct spirv_writer *w)
{
    const struct vsir_program *program = w->program;

    w->io = ARENA_NEW(w->m.arena, struct spirv_io, 1);
    w->io->has_streams = vsir_has_streams(program);
    if (w->io->has_streams)
        spirv_need_capability(&w->m, SpvCapabilityGeometryStreams);
    if (program->properties.flags & VSIR_PROGRAM_STREAM_OUTPUT)
    {
        spirv_need_capability(&w->m, SpvCapabilityTransformFeedback);
        spirv_execution_mode(&w->m, WORDS(SpvExecutionModeXfb));
    }
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
    {
        const uint32_t count = program->signatures[signature].count;

        w->io->ports[signature] = ARENA_NEW(w->m.arena, struct spirv_port, count);
        for (uint32_t i = 0; vsir_signature_is_output(program, signature) && i < count; ++i)
        {
            if (!(program->signatures[signature].items[i].flags & VSIR_ELEMENT_DROPPED))
                spirv_port(w, signature, i);
        }
    }
}
