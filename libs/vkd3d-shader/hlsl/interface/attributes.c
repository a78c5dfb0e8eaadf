/* The attributes of the entry point. */
#include "hlsl/program.h"

#include "hlsl/root_signature.h"
#include "hlsl/syntax/syntax.h"

/* Returns NULL, and reports it if the attribute is required or has the wrong number of arguments. */
static const struct hlsl_attribute *find(
        struct hlsl_compiler *c, const struct hlsl_function *entry, const char *name, uint32_t count, bool is_required)
{
    const struct hlsl_attribute *attribute = hlsl_find_attribute(entry->attributes, name);

    c->location = attribute ? attribute->location : entry->location;
    if (!attribute && is_required)
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "Entry point \"%s\" needs a [%s] attribute.", entry->name, name);
    return attribute && hlsl_check_argument_count(c, name, attribute->argument_count, count, count) ? attribute : NULL;
}

static uint32_t read_integer(
        struct hlsl_compiler *c, const struct hlsl_attribute *attribute, uint32_t index, uint32_t least, uint32_t most)
{
    struct hlsl_expression *argument = attribute ? attribute->arguments[index] : NULL;
    uint32_t value = least;

    if (!argument)
        return 0;
    if (argument->type->class != HLSL_SCALAR || hlsl_is_floating(argument->type->base))
        hlsl_error(c, HLSL_ERROR_TYPE, "[%s] takes integers.", attribute->name);
    else if (hlsl_constant_integer(c, argument, &value) && (value < least || value > most))
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "[%s] takes %u to %u, not %d.", attribute->name, least, most, (int)value);
    return value;
}

static const char *read_string(struct hlsl_compiler *c, const struct hlsl_function *entry, const char *name)
{
    const struct hlsl_attribute *attribute = find(c, entry, name, 1, true);

    if (attribute && !attribute->arguments[0]->string)
        hlsl_error(c, HLSL_ERROR_TYPE, "[%s] takes a string.", name);
    return attribute ? attribute->arguments[0]->string : NULL;
}

/* The choices are numbered from 1, as in TPF, and end with NULL. */
static uint32_t read_choice(
        struct hlsl_compiler *c, const struct hlsl_function *entry, const char *name, const char *const *choices)
{
    const char *text = read_string(c, entry, name);

    for (uint32_t i = 0; text && choices[i]; ++i)
    {
        if (!strcmp(text, choices[i]))
            return i + 1;
    }
    if (text)
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "\"%s\" is not a value of [%s].", text, name);
    return 0;
}

static void read_thread_counts(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_function *entry)
{
    const struct hlsl_attribute *attribute = find(c, entry, "numthreads", 3, true);
    const uint32_t most = c->model < 50 ? 768 : 1024, most_deep = c->model < 50 ? 1 : 64;
    uint32_t *counts = program->thread_counts;

    for (uint32_t i = 0; i < 3; ++i)
        counts[i] = read_integer(c, attribute, i, 1, i == 2 ? most_deep : most);
    if (!c->error_count && counts[0] * counts[1] * counts[2] > most)
        hlsl_error(c, HLSL_ERROR_THREAD_COUNT, "A group may have at most %u threads.", most);
}

static void read_max_factor(struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_function *entry)
{
    const struct hlsl_attribute *attribute = find(c, entry, "maxtessfactor", 1, false);
    struct hlsl_value factor;

    if (!attribute)
        return;
    factor = hlsl_vector(c, attribute->arguments[0], HLSL_FLOAT, 1);
    hlsl_take_code(c);
    if (hlsl_is_constant(factor))
        memcpy(&program->max_tessellation_factor, &factor.node->constant[factor.lanes[0]], sizeof(float));
    if (!(program->max_tessellation_factor >= 1.0f && program->max_tessellation_factor <= 64.0f))
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "[maxtessfactor] takes a constant from 1 to 64.");
}

static struct hlsl_function *read_hull_attributes(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_function *entry)
{
    static const char *const partitionings[] = {"integer", "pow2", "fractional_odd", "fractional_even", NULL};
    static const char *const topologies[] = {"point", "line", "triangle_cw", "triangle_ccw", NULL};
    const char *name;

    program->output_control_points = read_integer(c, find(c, entry, "outputcontrolpoints", 1, true), 0, 0, 32);
    program->partitioning = read_choice(c, entry, "partitioning", partitionings);
    program->tessellator_output = read_choice(c, entry, "outputtopology", topologies);
    if (program->domain && program->tessellator_output > VKD3D_SHADER_TESSELLATOR_OUTPUT_POINT
            && (program->tessellator_output == VKD3D_SHADER_TESSELLATOR_OUTPUT_LINE)
                    != (program->domain == VSIR_DOMAIN_ISOLINE))
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "The domain cannot be cut into this topology.");
    read_max_factor(c, program, entry);
    return (name = read_string(c, entry, "patchconstantfunc")) ? hlsl_find_function(c, name) : NULL;
}

static void read_root_signature(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_function *entry)
{
    struct root_signature_fault fault;
    const char *text;

    if (!hlsl_find_attribute(entry->attributes, "RootSignature") || !(text = read_string(c, entry, "RootSignature")))
        return;
    program->root_signature =
            hlsl_translate_root_signature(c->context, text, VKD3D_SHADER_ROOT_SIGNATURE_VERSION_1_1, &fault);
    if (!program->root_signature.code)
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "The root signature is wrong. %s", fault.text);
}

struct hlsl_function *hlsl_read_attributes(
        struct hlsl_compiler *c, struct hlsl_program *program, const struct hlsl_function *entry)
{
    static const char *const domains[] = {"isoline", "tri", "quad", NULL};

    read_root_signature(c, program, entry);
    switch (c->stage)
    {
        case VSIR_STAGE_COMPUTE:
            read_thread_counts(c, program, entry);
            return NULL;
        case VSIR_STAGE_PIXEL:
            program->tests_depth_early = c->model >= 50 && find(c, entry, "earlydepthstencil", 0, false);
            return NULL;
        case VSIR_STAGE_GEOMETRY:
            program->max_vertex_count = read_integer(c, find(c, entry, "maxvertexcount", 1, true), 0, 1, 1024);
            program->instance_count =
                    read_integer(c, find(c, entry, "instance", 1, false), 0, 1, c->model < 50 ? 1 : 32);
            return NULL;
        case VSIR_STAGE_HULL:
        case VSIR_STAGE_DOMAIN:
            program->domain = read_choice(c, entry, "domain", domains);
            return c->stage == VSIR_STAGE_HULL ? read_hull_attributes(c, program, entry) : NULL;
        default:
            return NULL;
    }
}
