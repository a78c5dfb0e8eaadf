/* Writes the code section: the declarations, and each phase after its own. */
#include "hlsl/output/writer.h"

#define PLAIN(opcode, controls) hlsl_write_plain(w, TPF_OP_##opcode, controls, NULL, 0)

enum tpf_return_type hlsl_return_type(const struct hlsl_type *element)
{
    const struct hlsl_type *leaf = hlsl_leaf_at_component(element, 0).type;

    if (leaf->modifiers & (HLSL_UNORM | HLSL_SNORM))
        return leaf->modifiers & HLSL_UNORM ? TPF_RETURN_UNORM : TPF_RETURN_SNORM;
    if (hlsl_machine_base(leaf->base) == HLSL_FLOAT)
        return TPF_RETURN_FLOAT;
    return hlsl_machine_base(leaf->base) == HLSL_INT ? TPF_RETURN_SINT : TPF_RETURN_UINT;
}

enum tpf_dimension hlsl_dimension(enum hlsl_shape shape)
{
    static const uint8_t dimensions[] = {TPF_DIMENSION_UNKNOWN, TPF_DIMENSION_1D, TPF_DIMENSION_1D_ARRAY,
            TPF_DIMENSION_2D, TPF_DIMENSION_2D_ARRAY, TPF_DIMENSION_3D, TPF_DIMENSION_CUBE, TPF_DIMENSION_CUBE_ARRAY,
            TPF_DIMENSION_2DMS, TPF_DIMENSION_2DMS_ARRAY};

    return shape < ARRAY_SIZE(dimensions) ? dimensions[shape] : TPF_DIMENSION_BUFFER;
}

/* Returns the word that follows the operand, if "has_word". */
static void begin_descriptor(struct hlsl_writer *w, const struct hlsl_binding *binding, uint32_t *word, bool *has_word)
{
    const struct hlsl_type *type = binding->type;
    const bool is_uav = binding->letter == 'u';
    uint32_t controls = 0;

    *has_word = binding->letter != 's' && (!type || type->shape != HLSL_SHAPE_RAW);
    if (binding->letter == 'b')
    {
        *word = hlsl_align4(binding->buffer->used_size) / 4;
        hlsl_begin_instruction(
                w, TPF_OP_DCL_CONSTANT_BUFFER, binding->buffer->is_indexed ? TPF_DYNAMICALLY_INDEXED : 0);
        return;
    }
    if (!type)
    {
        *word = TPF_RETURN_MIXED * 0x1111;
        hlsl_begin_instruction(w, TPF_OP_DCL_RESOURCE, tpf_put(TPF_OPCODE_DIMENSION, TPF_DIMENSION_BUFFER));
        return;
    }
    if (is_uav)
    {
        controls = (binding->is_coherent ? TPF_UAV_COHERENT : 0)
                | (type->variant == HLSL_RASTERISER_ORDERED ? TPF_UAV_RASTERISER_ORDERED : 0)
                | (binding->has_counter && type->shape == HLSL_SHAPE_STRUCTURED ? TPF_UAV_ORDERED_COUNTER : 0);
    }
    if (binding->letter == 's')
    {
        hlsl_begin_instruction(
                w, TPF_OP_DCL_SAMPLER, tpf_put(TPF_OPCODE_SAMPLER_MODE, type->variant == HLSL_COMPARISON));
    }
    else if (type->shape == HLSL_SHAPE_RAW)
    {
        hlsl_begin_instruction(w, is_uav ? TPF_OP_DCL_UAV_RAW : TPF_OP_DCL_RESOURCE_RAW, controls);
    }
    else if (type->shape >= HLSL_SHAPE_STRUCTURED)
    {
        *word = type->element->size.words * 4;
        hlsl_begin_instruction(w, is_uav ? TPF_OP_DCL_UAV_STRUCTURED : TPF_OP_DCL_RESOURCE_STRUCTURED, controls);
    }
    else
    {
        *word = hlsl_return_type(type->element) * 0x1111;
        controls |= tpf_put(TPF_OPCODE_DIMENSION, hlsl_dimension(type->shape))
                | tpf_put(TPF_OPCODE_SAMPLE_COUNT, type->count);
        hlsl_begin_instruction(w, is_uav ? TPF_OP_DCL_UAV_TYPED : TPF_OP_DCL_RESOURCE, controls);
    }
}

/* Shader model 5.1 declares a range at once, and earlier models each of its registers. */
static void declare_binding(struct hlsl_writer *w, const struct hlsl_binding *binding)
{
    const bool is_range = w->c->model >= 51;

    for (uint32_t i = 0; i < (is_range ? 1 : binding->count); ++i)
    {
        struct hlsl_operand operand = {.index_count = is_range ? 3 : 1, .indices = {binding->id + i, binding->index}};
        uint32_t word = 0;
        bool has_word;

        operand.indices[2] = binding->count ? binding->index + binding->count - 1 : UINT32_MAX;
        operand.type = binding->letter == 'b' ? TPF_REGISTER_CONSTANT_BUFFER
                : binding->letter == 's'      ? TPF_REGISTER_SAMPLER
                : binding->letter == 't'      ? TPF_REGISTER_RESOURCE
                                              : TPF_REGISTER_UAV;
        operand.size = is_range || binding->letter == 'b' ? TPF_COMPONENTS_4 : TPF_COMPONENTS_0;
        begin_descriptor(w, binding, &word, &has_word);
        if (binding->letter == 'b' && !is_range)
        {
            operand.indices[operand.index_count++] = word;
            has_word = false;
        }
        hlsl_write_operand(w, &operand, hlsl_select_swizzle(TPF_SWIZZLE_XYZW), 0);
        if (has_word)
            hlsl_put(w, word);
        if (is_range)
            hlsl_put(w, binding->space);
        hlsl_end_instruction(w);
    }
}

static void declare_shared_memory(struct hlsl_writer *w)
{
    uint64_t size = 0;

    for (uint32_t i = 0; i < w->program->shared_variables.count; ++i)
    {
        const struct hlsl_variable *variable = w->program->shared_variables.items[i];
        const struct hlsl_operand operand = {.type = TPF_REGISTER_GROUP_SHARED, .index_count = 1, .indices = {i}};
        const struct hlsl_type *type = variable->type;
        const bool is_array = type->class == HLSL_ARRAY;

        hlsl_begin_instruction(w, is_array ? TPF_OP_DCL_TGSM_STRUCTURED : TPF_OP_DCL_TGSM_RAW, 0);
        hlsl_write_operand(w, &operand, 0, 0);
        hlsl_put(w, (is_array ? type->element : type)->size.words * 4);
        if (is_array)
            hlsl_put(w, type->count);
        hlsl_end_instruction(w);
        w->c->location = variable->location;
        if ((size += type->size.words * 4) > TPF_MAX_GROUP_SHARED_BYTES)
            hlsl_error(w->c, HLSL_ERROR_LIMIT, "Group-shared memory exceeds %u bytes.", TPF_MAX_GROUP_SHARED_BYTES);
    }
}

static void declare_port(struct hlsl_writer *w, const struct hlsl_port_use *use)
{
    const struct hlsl_element *element = use->element;
    struct hlsl_operand operand = hlsl_element_operand(element, use->varying);
    const bool is_tessellation = w->c->stage == VSIR_STAGE_HULL || w->c->stage == VSIR_STAGE_DOMAIN;
    const bool is_output = use->varying->register_type == TPF_REGISTER_OUTPUT;
    enum tpf_name name = element->tpf_name;
    uint32_t opcode = is_output ? TPF_OP_DCL_OUTPUT : TPF_OP_DCL_INPUT, controls = 0;

    /* Control points are not yet what their semantics say. */
    if (is_tessellation
            && (use->varying->vertex_count || (w->c->stage == VSIR_STAGE_HULL && name < TPF_NAME_QUAD_U0_EDGE_FACTOR)))
        name = TPF_NAME_UNDEFINED;
    if (w->c->stage == VSIR_STAGE_PIXEL && operand.type == TPF_REGISTER_INPUT)
    {
        opcode = TPF_OP_DCL_INPUT_PS;
        controls = tpf_put(TPF_OPCODE_INTERPOLATION, element->interpolation);
    }
    /* Each declaration is followed by its forms for generated values and for interpreted ones. */
    if (name)
        opcode += name >= TPF_NAME_VERTEX_ID && name <= TPF_NAME_SAMPLE_INDEX ? 1 : 2;
    if (operand.size == TPF_COMPONENTS_1 && (!is_output || operand.type == TPF_REGISTER_OUTPUT_COVERAGE)
            && operand.type != TPF_REGISTER_INPUT_COVERAGE)
        operand.size = TPF_COMPONENTS_0;
    hlsl_begin_instruction(w, opcode, controls);
    hlsl_write_operand(w, &operand, hlsl_select_mask(use->mask), 0);
    if (name)
        hlsl_put(w, name);
    hlsl_end_instruction(w);
}

/* In the order of their signatures. */
static void declare_ports(struct hlsl_writer *w, bool outputs, uint32_t stream)
{
    for (uint32_t kind = 0; kind < ARRAY_SIZE(w->program->signatures); ++kind)
    {
        const struct hlsl_signature *signature = &w->program->signatures[kind];

        for (uint32_t i = 0; i < signature->count; ++i)
        {
            for (uint32_t j = 0; signature->items[i]->stream == stream && j < w->uses.count; ++j)
            {
                const struct hlsl_port_use *use = &w->uses.items[j];

                if (use->element == signature->items[i]
                        && (use->varying->register_type == TPF_REGISTER_OUTPUT) == outputs)
                    declare_port(w, use);
            }
        }
    }
}

static void declare_streams(struct hlsl_writer *w)
{
    const struct hlsl_program *program = w->program;

    if (program->instance_count && w->c->model >= 50)
        hlsl_write_plain(w, TPF_OP_DCL_GS_INSTANCE_COUNT, 0, WORDS(program->instance_count));
    PLAIN(DCL_INPUT_PRIMITIVE, tpf_put(TPF_OPCODE_PRIMITIVE, program->input_primitive));
    for (uint32_t i = 0; program->output_topology && i < TPF_MAX_STREAMS; ++i)
    {
        if (!(max_u32(program->stream_mask, 1) >> i & 1))
            continue;
        if (w->c->model >= 50)
        {
            hlsl_begin_instruction(w, TPF_OP_DCL_STREAM, 0);
            hlsl_write_operand(
                    w, &(struct hlsl_operand){.type = TPF_REGISTER_STREAM, .index_count = 1, .indices = {i}}, 0, 0);
            hlsl_end_instruction(w);
        }
        PLAIN(DCL_OUTPUT_TOPOLOGY, tpf_put(TPF_OPCODE_TOPOLOGY, program->output_topology));
        declare_ports(w, true, i);
    }
    hlsl_write_plain(w, TPF_OP_DCL_MAX_OUTPUT_VERTEX_COUNT, 0, WORDS(program->max_vertex_count));
}

static void append_words(struct hlsl_writer *w, const struct hlsl_words *words)
{
    VECTOR_RESERVE(w->c->arena, &w->words, w->words.count + words->count);
    memcpy(w->words.items + w->words.count, words->items, words->count * sizeof(*words->items));
    w->words.count += words->count;
}

/* The instructions are written first, since they show which inputs and outputs to declare. */
static void write_phase(struct hlsl_writer *w, const struct hlsl_phase *phase)
{
    struct hlsl_writer body = {.c = w->c, .program = w->program, .location = HLSL_NOWHERE};

    VECTOR_RESERVE(w->c->arena, &body.words, 256);
    hlsl_write_block(&body, &phase->code);
    hlsl_write_plain(&body, TPF_OP_RET, 0, NULL, 0);
    w->uses = body.uses;

    declare_ports(w, false, 0);
    if (w->c->stage != VSIR_STAGE_GEOMETRY)
        declare_ports(w, true, 0);
    if (phase->temp_count)
        hlsl_write_plain(w, TPF_OP_DCL_TEMPS, 0, WORDS(phase->temp_count));
    for (uint32_t i = 0; i < phase->arrays.count; ++i)
        hlsl_write_plain(w, TPF_OP_DCL_INDEXABLE_TEMP, 0, WORDS(i, phase->arrays.items[i].row_count, 4));
    if (w->c->stage == VSIR_STAGE_GEOMETRY)
        declare_streams(w);
    if (w->c->stage == VSIR_STAGE_COMPUTE)
    {
        declare_shared_memory(w);
        hlsl_write_plain(w, TPF_OP_DCL_THREAD_GROUP, 0, w->program->thread_counts, 3);
    }
    hlsl_append_origins(w->c, &w->program->origins, &body.origins, w->words.count);
    append_words(w, &body.words);
}

static void declare_tessellation(struct hlsl_writer *w)
{
    const struct hlsl_program *program = w->program;
    const bool is_hull = w->c->stage == VSIR_STAGE_HULL;

    if (is_hull)
        PLAIN(HS_DECLS, 0);
    PLAIN(DCL_INPUT_CONTROL_POINT_COUNT,
            tpf_put(TPF_OPCODE_CONTROL_POINTS, max_u32(program->input_control_points, is_hull)));
    if (is_hull)
        PLAIN(DCL_OUTPUT_CONTROL_POINT_COUNT, tpf_put(TPF_OPCODE_CONTROL_POINTS, program->output_control_points));
    PLAIN(DCL_TESS_DOMAIN, tpf_put(TPF_OPCODE_DOMAIN, program->domain));
    if (!is_hull)
        return;
    PLAIN(DCL_TESS_PARTITIONING, tpf_put(TPF_OPCODE_PARTITIONING, program->partitioning));
    PLAIN(DCL_TESS_OUTPUT_PRIMITIVE, tpf_put(TPF_OPCODE_TESSELLATOR_OUTPUT, program->tessellator_output));
    if (program->max_tessellation_factor > 0.0f)
        hlsl_write_plain(w, TPF_OP_DCL_HS_MAX_TESSFACTOR, 0, WORDS(float_bits(program->max_tessellation_factor)));
}

static uint32_t global_flags(const struct hlsl_compiler *c, const struct hlsl_program *program)
{
    static const uint32_t flags[][2] = {{HLSL_FEATURE_DOUBLES, TPF_GLOBAL_DOUBLES},
            {HLSL_FEATURE_RAW_BUFFERS_IN_MODEL_4, TPF_GLOBAL_RAW_AND_STRUCTURED_BUFFERS},
            {HLSL_FEATURE_MIN_PRECISION, TPF_GLOBAL_MIN_PRECISION},
            {HLSL_FEATURE_DOUBLE_EXTENSIONS, TPF_GLOBAL_DOUBLE_EXTENSIONS},
            {HLSL_FEATURE_SHADER_EXTENSIONS, TPF_GLOBAL_SHADER_EXTENSIONS}};
    uint32_t result = program->tests_depth_early ? TPF_GLOBAL_EARLY_DEPTH_STENCIL : 0;

    for (size_t i = 0; i < ARRAY_SIZE(flags); ++i)
        result |= program->features & flags[i][0] ? flags[i][1] : 0;
    /* Only shader model 5 can exempt single instructions. */
    return c->model >= 50 || !program->has_precise_code ? result | TPF_GLOBAL_REFACTORING_ALLOWED : result;
}

struct vkd3d_shader_code hlsl_write_code(struct hlsl_compiler *c, struct hlsl_program *program)
{
    struct hlsl_writer writer = {.c = c, .program = program}, *w = &writer;

    VECTOR_RESERVE(c->arena, &w->words, 256);
    hlsl_put(w, tpf_put(TPF_VERSION_STAGE, c->stage) | tpf_put(TPF_VERSION_MAJOR, c->model / 10) | c->model % 10);
    hlsl_put(w, 0);
    if (c->stage == VSIR_STAGE_HULL || c->stage == VSIR_STAGE_DOMAIN)
        declare_tessellation(w);
    if (global_flags(c, program))
        PLAIN(DCL_GLOBAL_FLAGS, global_flags(c, program));
    if (program->immediate_constants.count)
    {
        hlsl_put(w, TPF_OP_CUSTOM_DATA | tpf_put(TPF_OPCODE_CUSTOM_DATA_CLASS, TPF_CUSTOM_IMMEDIATE_CONSTANTS));
        hlsl_put(w, program->immediate_constants.count + 2);
        append_words(w, &program->immediate_constants);
    }
    for (int buffers = 1; buffers >= 0; --buffers)
    {
        for (uint32_t i = 0; i < program->bindings.count; ++i)
        {
            if ((program->bindings.items[i]->letter == 'b') == buffers)
                declare_binding(w, program->bindings.items[i]);
        }
    }
    for (uint32_t i = 0; i < program->phase_count; ++i)
    {
        if (c->stage == VSIR_STAGE_HULL)
            hlsl_write_plain(w, i ? TPF_OP_HS_FORK_PHASE : TPF_OP_HS_CONTROL_POINT_PHASE, 0, NULL, 0);
        write_phase(w, &program->phases[i]);
    }
    w->words.items[1] = w->words.count;
    return (struct vkd3d_shader_code){w->words.items, w->words.count * sizeof(*w->words.items)};
}
