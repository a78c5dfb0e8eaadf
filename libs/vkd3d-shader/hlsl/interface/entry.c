/* Writes the code around the entry point, which feeds its parameters from inputs and uniforms, calls it, and copies
 * its results to outputs. */
#include "hlsl/program.h"

#include "hlsl/syntax/syntax.h"

#define MAX_CLIP_PLANES 6
#define MAX_CONTROL_POINTS 32
#define MAX_EMITTED_WORDS 1024

struct entry
{
    struct hlsl_compiler *c;
    struct hlsl_program *program;
    struct hlsl_function *main, *function;
    /* Of the function in hand. */
    const struct hlsl_type *input_patch, *output_patch;
    /* Of the hull shader's main function. */
    const struct hlsl_type *control_points;
    uint32_t stream_count;
    /* If an effect compiles the shader: how it does, and how many of its arguments have been used. */
    const struct hlsl_object_literal *literal;
    uint32_t argument_count;
    /* What is written to SV_Position, if anything is. */
    struct hlsl_value position;
};

struct hlsl_function *hlsl_find_function(struct hlsl_compiler *c, const char *name)
{
    struct hlsl_function *found = NULL;

    /* Overloads are listed from the last declared, and fxc takes that one. */
    for (struct hlsl_function *function = hlsl_intern(c, name, strlen(name))->functions; function && !found;
            function = function->next_overload)
        found = function->body ? function : NULL;
    if (!found)
        hlsl_error(c, HLSL_ERROR_NOT_DEFINED, "Entry point \"%s\" is not defined.", name);
    return found;
}

static void misplaced(struct hlsl_compiler *c, const struct hlsl_variable *parameter, const char *reason)
{
    hlsl_error(c, HLSL_ERROR_ENTRY_POINT, "Parameter \"%s\" %s.", parameter->name, reason);
}

static void emit_copy(struct hlsl_compiler *c, struct hlsl_variable *to, struct hlsl_variable *from)
{
    hlsl_emit(c, HLSL_OP_DECLARE, 0, NULL, 0)->address = (struct hlsl_address){.variable = to};
    hlsl_emit(c, HLSL_OP_COPY, 0, NULL, 0)->address = (struct hlsl_address){.variable = from};
}

static struct hlsl_variable *clone_variable(struct hlsl_compiler *c, const struct hlsl_variable *variable)
{
    return memcpy(HLSL_NEW(c, struct hlsl_variable, 1), variable, sizeof(*variable));
}

/* A shader may assign to a uniform. The variable then becomes a private copy, and a clone takes its place. */
static void copy_written_uniforms(struct hlsl_compiler *c)
{
    for (uint32_t i = 0; i < c->uniforms.count; ++i)
    {
        struct hlsl_variable *variable = c->uniforms.items[i], **member = variable->buffer->variables.items;

        if (!variable->is_written)
            continue;
        hlsl_spend(c, variable->buffer->variables.count / 8);
        while (*member != variable)
            ++member;
        c->location = variable->location;
        c->uniforms.items[i] = *member = clone_variable(c, variable);
        variable->storage = HLSL_STORAGE_LOCAL;
        emit_copy(c, variable, *member);
    }
    hlsl_concatenate(&c->code, &c->static_initializers);
    c->static_initializers = hlsl_take_code(c);
}

static struct hlsl_variable *add_uniform_parameter(struct entry *e, const struct hlsl_variable *parameter)
{
    struct hlsl_variable *uniform = clone_variable(e->c, parameter);

    if (e->function != e->main)
        misplaced(e->c, parameter, "of the patch constant function cannot be uniform");
    hlsl_add_uniform(e->c, uniform, e->c->buffers.items[1]);
    return uniform;
}

static uint32_t primitive_of(const struct hlsl_variable *parameter, uint32_t *vertex_count)
{
    static const uint8_t primitives[][2] = {{VSIR_PRIMITIVE_POINT, 1}, {VSIR_PRIMITIVE_LINE, 2},
            {VSIR_PRIMITIVE_TRIANGLE, 3}, {VSIR_PRIMITIVE_LINE_ADJACENCY, 4}, {VSIR_PRIMITIVE_TRIANGLE_ADJACENCY, 6}};
    const uint8_t *primitive;

    *vertex_count = parameter->type->count;
    if (!(parameter->modifiers & HLSL_PRIMITIVE))
        return VSIR_PRIMITIVE_PATCH_1 + *vertex_count - 1;
    primitive = primitives[__builtin_ctz(parameter->modifiers & HLSL_PRIMITIVE) - __builtin_ctz(HLSL_POINT)];
    *vertex_count = primitive[1];
    return primitive[0];
}

static void check_primitive(struct entry *e, const struct hlsl_variable *parameter)
{
    const struct hlsl_type *type = parameter->type;
    uint32_t vertex_count;
    const uint32_t primitive = primitive_of(parameter, &vertex_count);

    if (e->c->stage != VSIR_STAGE_GEOMETRY || type->variant == HLSL_OUTPUT_PATCH)
        misplaced(e->c, parameter, "is of a kind that this stage does not have");
    else if (type->variant == HLSL_INPUT_PATCH && e->c->model < 50)
        misplaced(e->c, parameter, "is a patch, which needs shader model 5.0");
    else if (type->class != HLSL_ARRAY || type->count != vertex_count)
        misplaced(e->c, parameter, "must be an array with an element for each vertex of its primitive");
    else if (e->program->input_primitive && e->program->input_primitive != primitive)
        misplaced(e->c, parameter, "is not of the same primitive as the one before it");
    e->program->input_primitive = primitive;
}

static void check_patch(struct entry *e, const struct hlsl_variable *parameter, struct hlsl_connection *connection)
{
    const struct hlsl_type *type = parameter->type;
    const bool is_output = type->variant == HLSL_OUTPUT_PATCH, is_hull = e->c->stage == VSIR_STAGE_HULL;
    const struct hlsl_type **seen = is_output ? &e->output_patch : &e->input_patch;

    if (*seen)
        misplaced(e->c, parameter, "is a second patch of its kind");
    *seen = type;
    if (is_hull && e->function == e->main && !is_output)
        e->control_points = type;
    else
        connection->register_type =
                is_hull && is_output ? TPF_REGISTER_OUTPUT_CONTROL_POINT : TPF_REGISTER_INPUT_CONTROL_POINT;

    if (is_hull ? is_output && e->function == e->main : !is_output)
    {
        misplaced(e->c, parameter, "is a patch of the wrong kind");
    }
    else if (is_hull && is_output)
    {
        connection->signature = DXBC_SIGNATURE_OUTPUT;
        if (type->count != e->program->output_control_points || !hlsl_types_equal(type->element, e->main->result->type))
            misplaced(e->c, parameter, "does not match what the main function returns");
    }
    else
    {
        if (e->control_points && !hlsl_types_equal(type, e->control_points))
            misplaced(e->c, parameter, "does not match the patch of the main function");
        e->program->input_control_points = type->count;
    }
}

static struct hlsl_variable *connect_input(struct entry *e, const struct hlsl_variable *parameter)
{
    static const uint16_t ports[] = {[VSIR_STAGE_PIXEL] = HLSL_PORT_PIXEL_IN,
            [VSIR_STAGE_VERTEX] = HLSL_PORT_VERTEX_IN,
            [VSIR_STAGE_GEOMETRY] = HLSL_PORT_GEOMETRY_IN,
            [VSIR_STAGE_HULL] = HLSL_PORT_HULL_IN,
            [VSIR_STAGE_DOMAIN] = HLSL_PORT_DOMAIN_IN,
            [VSIR_STAGE_COMPUTE] = HLSL_PORT_COMPUTE_IN};
    struct hlsl_connection connection = {.port = ports[e->c->stage], .register_type = TPF_REGISTER_INPUT};
    const bool is_patch = parameter->type->variant == HLSL_INPUT_PATCH || parameter->type->variant == HLSL_OUTPUT_PATCH;
    const bool is_tessellation = e->c->stage == VSIR_STAGE_HULL || e->c->stage == VSIR_STAGE_DOMAIN;

    if (is_patch || (parameter->modifiers & HLSL_PRIMITIVE))
    {
        connection.port = HLSL_PORT_POINT;
        if (is_patch && parameter->type->count > MAX_CONTROL_POINTS)
            misplaced(e->c, parameter, "has more than 32 control points");
        if (is_tessellation && !(parameter->modifiers & HLSL_PRIMITIVE))
            check_patch(e, parameter, &connection);
        else
            check_primitive(e, parameter);
        hlsl_stop_on_error(e->c);
    }
    else if (e->c->stage == VSIR_STAGE_DOMAIN)
    {
        connection.signature = DXBC_SIGNATURE_PATCH_CONSTANT;
        connection.register_type = TPF_REGISTER_PATCH_CONSTANT;
    }
    return hlsl_connect(e->c, e->program, parameter, parameter->type, &connection);
}

/* The handle of a stream is that of its output variable. Whether it may exist is checked only if it is used. */
static void connect_stream(struct entry *e, struct hlsl_variable *parameter)
{
    static const uint8_t topologies[] = {TPF_TOPOLOGY_POINT_LIST, TPF_TOPOLOGY_LINE_STRIP, TPF_TOPOLOGY_TRIANGLE_STRIP};
    const struct hlsl_connection connection = {
            HLSL_PORT_GEOMETRY_OUT, DXBC_SIGNATURE_OUTPUT, TPF_REGISTER_OUTPUT, true, e->stream_count++};
    const struct hlsl_type *type = hlsl_leaf_at_component(parameter->type, 0).type;
    struct hlsl_compiler *c = e->c;
    struct hlsl_variable *output;
    struct hlsl_value handle;

    if (c->stage != VSIR_STAGE_GEOMETRY || (~parameter->modifiers & (HLSL_IN | HLSL_OUT))
            || parameter->type->size.words > 1)
        misplaced(c, parameter, "is a stream, so it must be a single inout parameter of a geometry shader");
    hlsl_stop_on_error(c);
    output = hlsl_connect(c, e->program, parameter, type->element, &connection);
    output->index = connection.stream;
    output->varying->topology = topologies[type->shape - HLSL_SHAPE_POINTS];
    if (!connection.stream)
        e->program->output_topology = output->varying->topology;
    handle = hlsl_value_of(hlsl_emit_load(c, &(struct hlsl_address){.variable = output}, NULL, 1, HLSL_NODE_OBJECT));
    hlsl_initialise(c, parameter, hlsl_wrap(c, parameter->type, handle));
}

/* A structure that holds objects takes those from a uniform, and its numbers from inputs. */
static void feed_mixed_parameter(struct entry *e, struct hlsl_variable *parameter)
{
    struct hlsl_compiler *c = e->c;
    const struct hlsl_type *type = parameter->type;
    const struct hlsl_value *objects = hlsl_values(c, hlsl_variable_expression(c, add_uniform_parameter(e, parameter)));
    const struct hlsl_value *numbers = hlsl_values(c, hlsl_variable_expression(c, connect_input(e, parameter)));
    struct hlsl_value *values = hlsl_new_values(c, type->size.components);

    --c->buffers.items[1]->variables.count;
    for (uint32_t i = 0; i < type->size.components; ++i)
        values[i] = hlsl_is_numeric(hlsl_leaf_at_component(type, i).type) ? numbers[i] : objects[i];
    hlsl_initialise(c, parameter, hlsl_new_expression(c, type, values));
}

static bool is_stream(const struct hlsl_variable *parameter)
{
    return parameter->type->has_objects && hlsl_is_object(hlsl_leaf_at_component(parameter->type, 0).type, HLSL_STREAM);
}

/* In an effect, a uniform parameter is no variable of the shader's. */
static void feed_argument(struct entry *e, struct hlsl_variable *parameter)
{
    struct hlsl_compiler *c = e->c;

    c->location = e->literal->location;
    if (e->argument_count < e->literal->argument_count)
        hlsl_initialise(c, parameter, hlsl_convert(c, e->literal->arguments[e->argument_count++], parameter->type));
    else if (parameter->default_values)
        hlsl_initialise(c, parameter, hlsl_new_expression(c, parameter->type, parameter->default_values));
    else
        misplaced(c, parameter, "needs an argument");
}

static void feed_parameter(struct entry *e, struct hlsl_variable *parameter)
{
    struct hlsl_compiler *c = e->c;
    const struct hlsl_type *type = parameter->type;

    c->location = parameter->location;
    if (is_stream(parameter))
        connect_stream(e, parameter);
    else if (type->has_objects && (parameter->modifiers & HLSL_OUT))
        misplaced(c, parameter, "holds an object, so it cannot be an output");
    else if (e->literal && e->function == e->main && hlsl_is_uniform_parameter(parameter))
        feed_argument(e, parameter);
    else if ((parameter->modifiers & HLSL_UNIFORM) || (type->has_objects && !type->size.packed))
        emit_copy(c, parameter, add_uniform_parameter(e, parameter));
    else if (type->has_objects)
        feed_mixed_parameter(e, parameter);
    else if (parameter->modifiers & HLSL_IN)
        emit_copy(c, parameter, connect_input(e, parameter));
    else
        hlsl_initialise(c, parameter, NULL);
}

/* The declaration of the maximum is only a promise, which the code must keep. */
static const struct hlsl_value *limit_factors(
        struct entry *e, const struct hlsl_variable *output, const struct hlsl_value *values)
{
    struct hlsl_compiler *c = e->c;
    struct hlsl_value *limited = hlsl_new_values(c, output->type->size.components);

    for (uint32_t i = 0; i < output->type->size.components; ++i)
    {
        const struct hlsl_element *element =
                output->varying->words[hlsl_leaf_at_component(output->type, i).start.words].element;

        limited[i] = element && element->tpf_name
                ? OP2(MIN, values[i], hlsl_float(c, e->program->max_tessellation_factor))
                : values[i];
    }
    return limited;
}

/* [clipplanes] adds a clip distance for each plane. */
static void add_clip_distances(struct entry *e, const struct hlsl_attribute *planes, struct hlsl_value position)
{
    const struct hlsl_connection connection = {
            HLSL_PORT_VERTEX_OUT, DXBC_SIGNATURE_OUTPUT, TPF_REGISTER_OUTPUT, true, 0};
    struct hlsl_compiler *c = e->c;

    for (uint32_t i = 0; i < planes->argument_count; ++i)
    {
        const struct hlsl_variable distance = {
                .name = "clipplanes", .semantic = {.name = "SV_ClipDistance", .index = i}};
        const struct hlsl_value value = OP2(DOT4, position, hlsl_vector(c, planes->arguments[i], HLSL_FLOAT, 4));
        struct hlsl_variable *output =
                hlsl_connect(c, e->program, &distance, hlsl_scalar_type(c, HLSL_FLOAT), &connection);

        hlsl_store(c, hlsl_variable_expression(c, output), &value);
    }
}

static void apply_clip_planes(struct entry *e)
{
    const struct hlsl_attribute *planes = hlsl_find_attribute(e->main->attributes, "clipplanes");
    struct hlsl_compiler *c = e->c;

    if (!planes)
        return;
    c->location = planes->location;
    if (c->stage != VSIR_STAGE_VERTEX && c->stage != VSIR_STAGE_DOMAIN)
        hlsl_warning(c, HLSL_WARNING_UNKNOWN_ATTRIBUTE, "[clipplanes] is ignored in a shader of this stage.");
    else if (!e->position.node)
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "[clipplanes] needs an SV_Position output of four components.");
    else if (hlsl_check_argument_count(c, "clipplanes", planes->argument_count, 1, MAX_CLIP_PLANES))
        add_clip_distances(e, planes, e->position);
}

static void note_position(struct entry *e, const struct hlsl_variable *output, const struct hlsl_value *values)
{
    for (uint32_t i = 0; i < output->type->size.components;)
    {
        const struct hlsl_leaf leaf = hlsl_leaf_at_component(output->type, i);
        const struct hlsl_element *element = output->varying->words[leaf.start.words].element;

        if (element && element->tpf_name == TPF_NAME_POSITION && element->width == 4)
            e->position = hlsl_gather(e->c, values + i, 4);
        i += leaf.type->size.components;
    }
}

static void drain_output(struct entry *e, struct hlsl_variable *parameter)
{
    struct hlsl_connection connection = {HLSL_PORT_VERTEX_OUT, DXBC_SIGNATURE_OUTPUT, TPF_REGISTER_OUTPUT, true, 0};
    struct hlsl_compiler *c = e->c;
    const struct hlsl_value *values;
    struct hlsl_variable *output;

    c->location = parameter->location;
    if (c->stage == VSIR_STAGE_GEOMETRY || c->stage == VSIR_STAGE_COMPUTE || parameter->type->has_objects)
    {
        hlsl_error(c, HLSL_ERROR_ENTRY_POINT, "\"%s\" cannot be an output of this shader.", parameter->name);
        return;
    }
    if (c->stage == VSIR_STAGE_PIXEL)
    {
        connection.port = HLSL_PORT_PIXEL_OUT;
    }
    else if (e->function != e->main)
    {
        connection.port = HLSL_PORT_HULL_CONSTANT;
        connection.signature = DXBC_SIGNATURE_PATCH_CONSTANT;
    }
    else if (c->stage == VSIR_STAGE_HULL)
    {
        connection.port = HLSL_PORT_POINT;
        if (parameter != e->main->result)
            hlsl_error(c, HLSL_ERROR_ENTRY_POINT, "A hull shader must return its control point.");
    }
    output = hlsl_connect(c, e->program, parameter, parameter->type, &connection);
    values = hlsl_values(c, hlsl_variable_expression(c, parameter));
    if (connection.port == HLSL_PORT_HULL_CONSTANT && e->program->max_tessellation_factor > 0.0f)
        values = limit_factors(e, output, values);
    hlsl_store(c, hlsl_variable_expression(c, output), values);
    note_position(e, output, values);
}

static void build_phase(struct entry *e, struct hlsl_function *function)
{
    struct hlsl_compiler *c = e->c;

    e->function = function;
    e->input_patch = e->output_patch = NULL;
    for (uint32_t i = 0; i < function->parameters.count; ++i)
        feed_parameter(e, function->parameters.items[i]);
    hlsl_stop_on_error(c);
    c->location = function->location;
    hlsl_emit_call(c, function);
    if (function->result->type->class != HLSL_VOID)
        drain_output(e, function->result);
    for (uint32_t i = 0; i < function->parameters.count; ++i)
    {
        if ((function->parameters.items[i]->modifiers & HLSL_OUT) && !is_stream(function->parameters.items[i]))
            drain_output(e, function->parameters.items[i]);
    }
    if (function == e->main)
        apply_clip_planes(e);
    e->program->phases[e->program->phase_count++].code = hlsl_take_code(c);
}

static void check_geometry(struct hlsl_compiler *c, const struct hlsl_program *program)
{
    const struct hlsl_signature *outputs = &program->signatures[DXBC_SIGNATURE_OUTPUT];
    uint32_t widths[HLSL_MAX_SIGNATURE_REGISTERS] = {0}, most = 0;

    if (!program->input_primitive)
        hlsl_error(c, HLSL_ERROR_ENTRY_POINT, "A geometry shader needs a parameter for its input primitive.");
    /* The streams share their registers. */
    for (uint32_t i = 0; i < outputs->count && outputs->items[i]->register_index < ARRAY_SIZE(widths); ++i)
    {
        const struct hlsl_element *element = outputs->items[i];

        widths[element->register_index] =
                max_u32(widths[element->register_index], element->first_component + element->width);
    }
    for (size_t i = 0; i < ARRAY_SIZE(widths); ++i)
        most += widths[i];
    if (most * program->max_vertex_count > MAX_EMITTED_WORDS)
    {
        hlsl_error(c, HLSL_ERROR_ATTRIBUTE, "%u vertices of %u components exceed the limit of %u.",
                program->max_vertex_count, most, MAX_EMITTED_WORDS);
    }
}

void hlsl_build_entry(struct hlsl_compiler *c, struct hlsl_program *program, const char *entry_name)
{
    struct entry e = {.c = c, .program = program};
    struct hlsl_function *patch_function;

    c->location = HLSL_NOWHERE;
    e.literal = c->effect.entry ? c->effect.literals.items[c->effect.entry - 1] : NULL;
    e.main = e.literal ? e.literal->function : hlsl_find_function(c, entry_name);
    hlsl_stop_on_error(c);
    patch_function = hlsl_read_attributes(c, program, e.main);
    if (patch_function == e.main)
        hlsl_error(c, HLSL_ERROR_RECURSION, "The entry point cannot be its own patch constant function.");
    hlsl_stop_on_error(c);

    if (c->partitioning)
    {
        c->partitioning->storage = HLSL_STORAGE_CONSTANT;
        c->partitioning->words = &program->partitioning;
    }
    copy_written_uniforms(c);
    build_phase(&e, e.main);
    if (patch_function)
        build_phase(&e, patch_function);
    hlsl_stop_on_error(c);

    c->location = e.main->location;
    if (hlsl_is_d3dbc(c))
        return;
    hlsl_pack_signature(c, &program->signatures[DXBC_SIGNATURE_INPUT],
            c->stage == VSIR_STAGE_VERTEX ? HLSL_PORT_VERTEX_IN : HLSL_PORT_POINT);
    hlsl_pack_signature(c, &program->signatures[DXBC_SIGNATURE_OUTPUT],
            c->stage == VSIR_STAGE_PIXEL ? HLSL_PORT_PIXEL_OUT : HLSL_PORT_POINT);
    hlsl_pack_signature(c, &program->signatures[DXBC_SIGNATURE_PATCH_CONSTANT], HLSL_PORT_HULL_CONSTANT);
    if (c->stage == VSIR_STAGE_GEOMETRY)
        check_geometry(c, program);
}
