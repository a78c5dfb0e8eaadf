/* Adds outputs that repeat a part of another, and fills them in just before each vertex is finished. They serve
 * - a varying map, which puts each output where the next stage reads it;
 * - stream output, unless it wants all of an output, once, which is then captured as it stands;
 * - a hull or geometry shader, which can read a layer or a viewport only as an ordinary input. */
#include "lower/support.h"

/* Columns that the source lacks are zero, as is everything if it is NO_ELEMENT. */
struct copy
{
    uint32_t source, row, column, count;
    uint32_t output;
};

struct copies
{
    VECTOR(struct copy) list;
    uint32_t free_location;
};

static struct vsir_element *add_copy(struct vsir_job *job, struct copy copy, uint32_t location, uint32_t component)
{
    struct vsir_element output = {.semantic_name = "", .first_register = VSIR_NO_REGISTER, .rows = 1};
    struct copies *copies = job->state;

    if (copy.source != NO_ELEMENT)
    {
        const struct vsir_element *source = lower_output(job, copy.source);

        output.semantic_name = source->semantic_name;
        output.semantic_index = source->semantic_index + copy.row;
        output.data_type = source->data_type;
        output.stream = source->stream;
    }
    output.columns = (uint8_t)copy.count;
    output.location = location;
    output.component = component;
    copy.output = lower_add_element(job->program, VSIR_SIGNATURE_OUTPUT, &output);
    *VECTOR_PUSH(job->program->arena, &copies->list) = copy;
    copies->free_location = max_u32(copies->free_location, location + 1);
    return lower_output(job, copy.output);
}

static bool is_lowerings_own(const struct vsir_element *output)
{
    return output->sysval == VSIR_SYSVAL_POINT_SIZE
            || (output->sysval == VSIR_SYSVAL_CLIP_DISTANCE && output->first_register == VSIR_NO_REGISTER);
}

static void map_varyings(struct vsir_job *job, uint32_t output_count)
{
    for (uint32_t i = 0; i < job->layout->varying_map.count; ++i)
    {
        const struct mapped_varying *varying = &job->layout->varying_map.items[i];
        struct copy copy = {.row = varying->source_row, .count = varying->count};

        while (copy.source < output_count && copy.row >= lower_output(job, copy.source)->rows)
            copy.row -= lower_output(job, copy.source++)->rows;
        if (copy.source == output_count || is_lowerings_own(lower_output(job, copy.source)))
            copy.source = NO_ELEMENT;
        if (varying->source_row == VARYING_ADDED_FOG)
        {
            copy.source = lower_find_floats(job->program, VSIR_SIGNATURE_OUTPUT, "FOG", 0);
            copy.row = 0;
        }
        /* A column before the source's first wraps round, and so is one that it lacks. */
        if (copy.source != NO_ELEMENT && job->program->properties.flags & VSIR_PROGRAM_DIRECT3D_9)
            copy.column = varying->component - lower_output(job, copy.source)->first_component;
        add_copy(job, copy, varying->location, varying->component);
    }
}

static void pass_on_integers(struct vsir_job *job, uint32_t output_count)
{
    for (uint32_t i = 0; i < output_count; ++i)
    {
        const struct vsir_element output = *lower_output(job, i);

        if ((output.flags & VSIR_ELEMENT_BUILT_IN) && output.first_register != VSIR_NO_REGISTER
                && output.data_type != VSIR_DATA_FLOAT)
            add_copy(job, (struct copy){.source = i, .count = 1}, output.first_register, output.first_component);
    }
}

/* Built-in elements with the same system value share a variable. */
static bool is_taken(const struct vsir_job *job, const struct vsir_element *output)
{
    if (!(output->flags & VSIR_ELEMENT_BUILT_IN))
        return output->flags & VSIR_ELEMENT_CAPTURED;
    for (uint32_t i = 0; i < job->program->signatures[VSIR_SIGNATURE_OUTPUT].count; ++i)
    {
        const struct vsir_element *other = lower_output(job, i);

        if (other != output && other->sysval == output->sysval && (other->flags & VSIR_ELEMENT_BUILT_IN))
            return true;
    }
    return output->flags & VSIR_ELEMENT_CAPTURED;
}

static bool is_whole_variable(const struct vsir_element *output, uint32_t count)
{
    if ((output->flags & VSIR_ELEMENT_PRIVATE) || output->rows > 1)
        return false;
    if (!(output->flags & VSIR_ELEMENT_BUILT_IN))
        return count == output->columns;
    if (output->sysval == VSIR_SYSVAL_CLIP_DISTANCE || output->sysval == VSIR_SYSVAL_CULL_DISTANCE)
        return false;
    return count == (output->sysval == VSIR_SYSVAL_POSITION ? 4 : 1);
}

static void capture_outputs(struct vsir_job *job)
{
    const struct copies *copies = job->state;

    for (uint32_t i = 0; i < job->layout->captures.count; ++i)
    {
        const struct captured_output *wanted = &job->layout->captures.items[i];
        const struct copy copy = {wanted->element, wanted->row, wanted->column, wanted->count, 0};
        struct vsir_element *output = lower_output(job, wanted->element);

        if (!is_whole_variable(output, wanted->count) || is_taken(job, output))
            output = add_copy(job, copy, copies->free_location, 0);
        output->flags |= VSIR_ELEMENT_CAPTURED;
        output->capture = wanted->capture;
    }
}

static void write_copy(struct vsir_job *job, const struct copy *copy)
{
    const vsir_type type = vsir_data_scalar(lower_output(job, copy->output)->data_type);

    for (uint32_t i = 0; i < copy->count; ++i)
    {
        const uint32_t column = copy->column + i;
        const vsir_id value = copy->source != NO_ELEMENT && column < lower_output(job, copy->source)->columns
                ? lower_load_element(job, VSIR_SIGNATURE_OUTPUT, copy->source, copy->row, column)
                : vsir_constant(job->program, type, 0);

        lower_store_output(job, copy->output, 0, i, value);
    }
}

static void write_copies(struct vsir_job *job, vsir_id id)
{
    const struct copies *copies = job->state;

    (void)id;
    for (uint32_t i = 0; i < copies->list.count; ++i)
        write_copy(job, &copies->list.items[i]);
}

static bool prepare(struct vsir_job *job)
{
    struct vsir_program *program = job->program;
    const uint32_t output_count = program->signatures[VSIR_SIGNATURE_OUTPUT].count;
    struct copies *copies;

    job->state = copies = ARENA_NEW(program->arena, struct copies, 1);
    if (job->layout->has_varying_map)
        map_varyings(job, output_count);
    else if (program->stage != VSIR_STAGE_GEOMETRY)
        pass_on_integers(job, output_count);

    for (uint32_t stream = 0, registers = 0; !job->layout->has_varying_map && stream < VSIR_MAX_STREAMS; ++stream)
    {
        registers += vsir_register_count(program, VSIR_SIGNATURE_OUTPUT, stream);
        copies->free_location = max_u32(copies->free_location, registers);
    }
    if (job->layout->has_stream_output)
        program->properties.flags |= VSIR_PROGRAM_STREAM_OUTPUT;
    capture_outputs(job);

    if (!copies->list.count || program->stage == VSIR_STAGE_GEOMETRY)
        return copies->list.count;
    lower_go_to_epilogue(job);
    write_copies(job, 0);
    return false;
}

const struct vsir_pass lower_copy_outputs = {.name = "copy-outputs",
        .stages = STAGE_BIT(VERTEX) | STAGE_BIT(DOMAIN) | STAGE_BIT(GEOMETRY),
        .prepare = prepare,
        .visit = write_copies,
        .ops = VSIR_OPS(VSIR_OP_EMIT_VERTEX)};
