/* Decides which signature elements are Vulkan's built-ins, and gives the others their locations. It changes no code.
 * Every output is placed, since the next stage may read any; an input that is not used is dropped. */
#include "lower/support.h"

#define DEPTHS (VSIR_SYSVAL_BIT(DEPTH) | VSIR_SYSVAL_BIT(DEPTH_LESS_EQUAL) | VSIR_SYSVAL_BIT(DEPTH_GREATER_EQUAL))
#define DISTANCES (VSIR_SYSVAL_BIT(CLIP_DISTANCE) | VSIR_SYSVAL_BIT(CULL_DISTANCE))
#define FACTORS (VSIR_SYSVAL_BIT(TESS_FACTOR) | VSIR_SYSVAL_BIT(INSIDE_TESS_FACTOR))
#define LAYERS (VSIR_SYSVAL_BIT(LAYER) | VSIR_SYSVAL_BIT(VIEWPORT))
#define OF_VERTICES (VSIR_SYSVAL_BIT(POSITION) | VSIR_SYSVAL_BIT(POINT_SIZE) | DISTANCES)
#define OF_FLOATS (OF_VERTICES | DEPTHS | FACTORS | VSIR_SYSVAL_BIT(BARYCENTRICS))

/* Values that describe a whole primitive, in the stages that can hand them to the rasteriser. */
static uint64_t primitive_built_ins(const struct vsir_job *job)
{
    const enum vsir_stage stage = job->program->stage;
    uint64_t sysvals = stage == VSIR_STAGE_DOMAIN ? 0 : VSIR_SYSVAL_BIT(SHADING_RATE);

    if (stage == VSIR_STAGE_GEOMETRY || stage == VSIR_STAGE_MESH)
        sysvals |= LAYERS | VSIR_SYSVAL_BIT(PRIMITIVE_ID);
    if (stage == VSIR_STAGE_MESH)
        sysvals |= VSIR_SYSVAL_BIT(CULL_PRIMITIVE);
    if (target_allows(job->target, TARGET_VIEWPORT_INDEX_LAYER))
        sysvals |= LAYERS;
    return sysvals;
}

static uint64_t built_ins_of(const struct vsir_job *job, enum vsir_signature_kind signature)
{
    const enum vsir_stage stage = job->program->stage;

    if (signature == VSIR_SIGNATURE_PATCH)
        return stage == VSIR_STAGE_MESH ? primitive_built_ins(job) : FACTORS;
    if (stage == VSIR_STAGE_PIXEL && signature == VSIR_SIGNATURE_OUTPUT)
        return DEPTHS | VSIR_SYSVAL_BIT(COVERAGE) | VSIR_SYSVAL_BIT(STENCIL_REF);
    if (stage == VSIR_STAGE_PIXEL)
        return VSIR_SYSVAL_BIT(POSITION) | DISTANCES | LAYERS | VSIR_SYSVAL_BIT(SHADING_RATE)
                | VSIR_SYSVAL_BIT(BARYCENTRICS);
    if (signature == VSIR_SIGNATURE_INPUT)
        return stage == VSIR_STAGE_VERTEX ? 0 : OF_VERTICES;
    return stage == VSIR_STAGE_HULL || stage == VSIR_STAGE_MESH ? OF_VERTICES : OF_VERTICES | primitive_built_ins(job);
}

/* Vulkan has one of each built-in, so in a geometry shader the first stream to have the value gets it. */
static bool is_claimed(const struct vsir_program *program, const struct vsir_element *output)
{
    for (uint32_t i = 0; output->stream && i < program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *other = &program->signatures[VSIR_SIGNATURE_OUTPUT].items[i];

        if (other->sysval == output->sysval && other->stream < output->stream)
            return true;
    }
    return false;
}

static uint32_t count_vertices(
        const struct vsir_program *program, enum vsir_signature_kind signature, const struct vsir_element *element)
{
    const uint32_t length = vsir_signature_array_length(program, signature);
    const bool is_control_point = signature != VSIR_SIGNATURE_PATCH
            && (program->stage == VSIR_STAGE_HULL
                    || (program->stage == VSIR_STAGE_DOMAIN && signature == VSIR_SIGNATURE_INPUT));

    if (element->interpolation == VSIR_INTERPOLATION_PER_VERTEX)
        return 3;
    return is_control_point ? max_u32(length, 1) : length;
}

static void make_built_in(const struct vsir_program *program, struct vsir_element *element)
{
    const bool is_float = OF_FLOATS >> element->sysval & 1;

    if (element->interpolation == VSIR_INTERPOLATION_PER_VERTEX)
        lower_fail_element(program, element, "is a system value, which cannot be read vertex by vertex");
    if (is_float != (element->data_type == VSIR_DATA_FLOAT))
        lower_fail_element(program, element, "has the wrong type for its system value");
    element->flags |= VSIR_ELEMENT_BUILT_IN;
    element->data_type = is_float ? VSIR_DATA_FLOAT : VSIR_DATA_UINT;
}

static void place_render_target(const struct vsir_job *job, struct vsir_element *target)
{
    if (target->sysval != VSIR_SYSVAL_TARGET || target->location + target->rows > TARGET_MAX_RENDER_TARGETS)
        lower_fail_element(job->program, target, "is not a render target");
    if (!job->target->dual_source_blending)
        return;
    if (target->rows > 1)
        lower_fail_element(job->program, target, "is an array, which dual-source blending cannot use");
    /* There is then one attachment, and Vulkan forbids an output beyond it. */
    if (target->location >= 2)
        target->flags |= VSIR_ELEMENT_PRIVATE;
    else
        target->flags |= target->location ? VSIR_ELEMENT_SECOND_SOURCE : VSIR_ELEMENT_FIRST_SOURCE;
    target->location = 0;
}

static void place_by_register(
        const struct vsir_job *job, enum vsir_signature_kind signature, struct vsir_element *element)
{
    if (element->first_register == VSIR_NO_REGISTER)
        lower_fail_element(job->program, element, "has no register");
    element->location =
            layout_first_location(job->layout, job->program, signature, element->stream) + element->first_register;
    element->component = element->first_component;
    if (signature != VSIR_SIGNATURE_OUTPUT)
        return;
    if (job->program->stage == VSIR_STAGE_PIXEL)
        place_render_target(job, element);
    if (job->layout->has_varying_map)
        element->flags |= VSIR_ELEMENT_PRIVATE;
}

static void place_signature(const struct vsir_job *job, enum vsir_signature_kind signature)
{
    const uint64_t built_ins = built_ins_of(job, signature);
    struct vsir_program *program = job->program;

    for (uint32_t i = 0; i < program->signatures[signature].count; ++i)
    {
        struct vsir_element *element = &program->signatures[signature].items[i];

        if (!vsir_signature_is_output(program, signature) && !(element->flags & VSIR_ELEMENT_USED))
            element->flags |= VSIR_ELEMENT_DROPPED;
        if (element->flags & VSIR_ELEMENT_DROPPED)
            continue;
        element->vertices = count_vertices(program, signature, element);
        if (signature == VSIR_SIGNATURE_PATCH)
            element->flags |= program->stage == VSIR_STAGE_MESH ? VSIR_ELEMENT_PER_PRIMITIVE : VSIR_ELEMENT_PER_PATCH;
        if ((built_ins >> element->sysval & 1) && !is_claimed(program, element))
            make_built_in(program, element);
        else
            place_by_register(job, signature, element);
    }
}

static void place_varyings(struct vsir_job *job)
{
    for (uint32_t signature = 0; signature < VSIR_SIGNATURE_COUNT; ++signature)
        place_signature(job, signature);
    for (uint32_t i = 0; i < job->layout->placements.count; ++i)
    {
        const struct placement *placement = &job->layout->placements.items[i];
        struct vsir_element *element = &job->program->signatures[placement->signature].items[placement->element];

        element->location = placement->location;
        element->component = placement->component;
        if (placement->is_per_primitive)
            element->flags |= VSIR_ELEMENT_PER_PRIMITIVE;
    }
}

const struct vsir_pass lower_place_varyings = {.name = "place-varyings", .run = place_varyings};
