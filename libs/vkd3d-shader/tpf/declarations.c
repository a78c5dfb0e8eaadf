/* Declarations of resources, arrays and the properties of a stage. */
#include "tpf/reader.h"

#define MAX_CONTROL_POINTS 32
#define MAX_GS_INSTANCES 32
#define MAX_GS_VERTICES 1024
#define MAX_GROUP_THREADS 1024
/* Each instance has a component of the patch constants to itself. */
#define MAX_PHASE_INSTANCES (VSIR_MAX_REGISTERS * 4)
/* The key of a cached load has room for this many. */
#define MAX_RESOURCES 65536

static uint32_t in_range(const struct tpf_reader *r, const char *what, uint32_t value, uint32_t least, uint32_t most)
{
    if (value < least || value > most)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "The %s is %" PRIu32 ", but must be from %" PRIu32 " to %" PRIu32 ".",
                what, value, least, most);
    return value;
}

static uint32_t whole_words(const struct tpf_reader *r, const char *what, uint32_t bytes, uint32_t most)
{
    if (in_range(r, what, bytes, 4, most) % 4)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "The %s is %" PRIu32 ", which is no multiple of 4.", what, bytes);
    return bytes;
}

static const struct tpf_operand *declared_operand(const struct tpf_reader *r, enum tpf_register type, uint32_t indices)
{
    const struct tpf_operand *operand = &r->instruction->operands[0];

    if (operand->type != type || operand->relative)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "The operand must be a \"%s\" register with constant indices.",
                tpf_register_names[type]);
    tpf_check_index_count(r, operand, indices);
    return operand;
}

static uint32_t *declare_once(struct tpf_reader *r, enum tpf_register type, uint32_t phase, uint32_t number)
{
    uint32_t *slot = tpf_declared_slot(r, type, phase, number);

    if (*slot)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "%s%" PRIu32 " is declared twice.", tpf_register_names[type], number);
    return slot;
}

/* "space_word" is where shader model 5.1 has the register space. */
static struct vsir_resource *add_resource(
        struct tpf_reader *r, enum tpf_register type, enum vsir_resource_kind kind, uint32_t space_word)
{
    const bool has_ranges = tpf_has_ranges(&r->shader), is_constant_buffer = type == TPF_REGISTER_CONSTANT_BUFFER;
    const struct tpf_operand *operand = declared_operand(r, type, has_ranges ? 3 : 1 + is_constant_buffer);
    struct vsir_resource resource = {
            .kind = (uint8_t)kind, .data_type = VSIR_DATA_UINT, .first_register = operand->values[0], .count = 1};
    const uint32_t token = r->instruction->token;

    if (has_ranges)
    {
        const uint32_t last = in_range(r, "last register", operand->values[2], operand->values[1], UINT32_MAX);

        resource.first_register = operand->values[1];
        resource.count = last == UINT32_MAX ? VSIR_UNBOUNDED : last - resource.first_register + 1;
        resource.space = tpf_word(r->instruction, space_word);
    }
    resource.descriptor_type = is_constant_buffer ? VKD3D_SHADER_DESCRIPTOR_TYPE_CBV
            : type == TPF_REGISTER_SAMPLER        ? VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER
            : type == TPF_REGISTER_UAV            ? VKD3D_SHADER_DESCRIPTOR_TYPE_UAV
                                                  : VKD3D_SHADER_DESCRIPTOR_TYPE_SRV;
    if (type == TPF_REGISTER_UAV)
        resource.flags = (token & TPF_UAV_COHERENT ? VSIR_RESOURCE_COHERENT : 0)
                | (token & TPF_UAV_RASTERISER_ORDERED ? VSIR_RESOURCE_RASTERISER_ORDERED : 0);
    if (resource.flags & VSIR_RESOURCE_RASTERISER_ORDERED)
        tpf_require_stage(r, VSIR_STAGE_PIXEL, "A rasteriser-ordered view");

    in_range(r, "number of descriptor ranges", r->program->resources.count + 1, 1, MAX_RESOURCES);
    *declare_once(r, type, 0, operand->values[0]) = r->program->resources.count + 1;
    *VECTOR_PUSH(r->arena, &r->program->resources) = resource;
    return &r->program->resources.items[r->program->resources.count - 1];
}

static void declare_typed(struct tpf_reader *r, enum tpf_register type)
{
    static const uint8_t kinds[] = {
            [TPF_DIMENSION_BUFFER] = VSIR_RESOURCE_TYPED_BUFFER,
            [TPF_DIMENSION_1D] = VSIR_RESOURCE_TEXTURE_1D,
            [TPF_DIMENSION_2D] = VSIR_RESOURCE_TEXTURE_2D,
            [TPF_DIMENSION_2DMS] = VSIR_RESOURCE_TEXTURE_2DMS,
            [TPF_DIMENSION_3D] = VSIR_RESOURCE_TEXTURE_3D,
            [TPF_DIMENSION_CUBE] = VSIR_RESOURCE_TEXTURE_CUBE,
            [TPF_DIMENSION_1D_ARRAY] = VSIR_RESOURCE_TEXTURE_1D_ARRAY,
            [TPF_DIMENSION_2D_ARRAY] = VSIR_RESOURCE_TEXTURE_2D_ARRAY,
            [TPF_DIMENSION_2DMS_ARRAY] = VSIR_RESOURCE_TEXTURE_2DMS_ARRAY,
            [TPF_DIMENSION_CUBE_ARRAY] = VSIR_RESOURCE_TEXTURE_CUBE_ARRAY,
    };
    static const uint8_t data_types[] = {
            [TPF_RETURN_UNORM] = VSIR_DATA_UNORM,
            [TPF_RETURN_SNORM] = VSIR_DATA_SNORM,
            [TPF_RETURN_SINT] = VSIR_DATA_INT,
            [TPF_RETURN_UINT] = VSIR_DATA_UINT,
            [TPF_RETURN_FLOAT] = VSIR_DATA_FLOAT,
            [TPF_RETURN_MIXED] = VSIR_DATA_UINT,
            [TPF_RETURN_DOUBLE] = VSIR_DATA_UINT,
    };
    const uint32_t dimension = tpf_get(r->instruction->token, TPF_OPCODE_DIMENSION);
    uint32_t kind = kinds[in_range(r, "dimension", dimension, 1, ARRAY_SIZE(kinds) - 1)];
    const uint32_t returned = in_range(r, "return type", tpf_word(r->instruction, 0) & 0xf, 1, TPF_RETURN_DOUBLE);

    if (type == TPF_REGISTER_UAV && (vsir_resource_shapes[kind].cube || vsir_resource_shapes[kind].multisampled))
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "A UAV cannot be a %s.", vsir_resource_kind_name(kind));
    /* To Vulkan, an image with one sample is not multisampled. */
    if (vsir_resource_shapes[kind].multisampled && tpf_get(r->instruction->token, TPF_OPCODE_SAMPLE_COUNT) == 1)
        kind = vsir_resource_shapes[kind].arrayed ? VSIR_RESOURCE_TEXTURE_2D_ARRAY : VSIR_RESOURCE_TEXTURE_2D;
    add_resource(r, type, kind, 1)->data_type = data_types[returned];
}

static void declare_structured(struct tpf_reader *r, enum tpf_register type)
{
    const uint32_t stride = whole_words(r, "stride", tpf_word(r->instruction, 0), UINT32_MAX);

    add_resource(r, type, VSIR_RESOURCE_STRUCTURED_BUFFER, 1)->size = stride;
}

static void declare_constant_buffer(struct tpf_reader *r)
{
    struct vsir_resource *resource = add_resource(r, TPF_REGISTER_CONSTANT_BUFFER, VSIR_RESOURCE_CONSTANT_BUFFER, 1);
    const uint32_t rows =
            tpf_has_ranges(&r->shader) ? tpf_word(r->instruction, 0) : r->instruction->operands->values[1];

    /* 0 is a size that is not known. */
    resource->size =
            16 * (rows ? in_range(r, "size", rows, 1, TPF_MAX_CONSTANT_BUFFER_ROWS) : TPF_MAX_CONSTANT_BUFFER_ROWS);
}

static void declare_sampler(struct tpf_reader *r)
{
    const uint32_t mode =
            in_range(r, "mode", tpf_get(r->instruction->token, TPF_OPCODE_SAMPLER_MODE), 0, TPF_SAMPLER_MONO);

    add_resource(r, TPF_REGISTER_SAMPLER, VSIR_RESOURCE_SAMPLER, 0)->flags =
            mode == TPF_SAMPLER_COMPARISON ? VSIR_RESOURCE_COMPARISON : 0;
}

static void declare_group_shared(struct tpf_reader *r)
{
    const struct tpf_operand *operand = declared_operand(r, TPF_REGISTER_GROUP_SHARED, 1);
    const bool is_structured = r->instruction->opcode == TPF_OP_DCL_TGSM_STRUCTURED;
    const uint32_t unit = whole_words(r, "size", tpf_word(r->instruction, 0), TPF_MAX_GROUP_SHARED_BYTES);
    const uint32_t count =
            is_structured ? in_range(r, "count", tpf_word(r->instruction, 1), 1, TPF_MAX_GROUP_SHARED_BYTES) : 1;
    struct tpf_array array = {.length = unit * count / 4, .stride = is_structured ? unit : 0};

    tpf_require_stage(r, VSIR_STAGE_COMPUTE, "Group-shared memory");
    r->group_shared_bytes =
            in_range(r, "total of shared bytes", r->group_shared_bytes + unit * count, 0, TPF_MAX_GROUP_SHARED_BYTES);
    array.variables[0] = vsir_add_variable(r->program, VSIR_STORAGE_GROUP_SHARED, VSIR_U32, array.length) + 1;
    *declare_once(r, TPF_REGISTER_GROUP_SHARED, 0, operand->values[0]) = r->arrays.count + 1;
    *VECTOR_PUSH(r->arena, &r->arrays) = array;
}

static void declare_indexable_temp(struct tpf_reader *r)
{
    const uint32_t length = in_range(r, "length", tpf_word(r->instruction, 1), 0, TPF_MAX_TEMPS);

    in_range(r, "number of components", tpf_word(r->instruction, 2), 1, 4);
    *declare_once(r, TPF_REGISTER_INDEXABLE_TEMP, r->phase, tpf_word(r->instruction, 0)) = r->arrays.count + 1;
    *VECTOR_PUSH(r->arena, &r->arrays) = (struct tpf_array){.length = length};
}

static void declare_custom_data(struct tpf_reader *r)
{
    const uint32_t words = r->instruction->word_count;

    if (tpf_get(r->instruction->token, TPF_OPCODE_CUSTOM_DATA_CLASS) != TPF_CUSTOM_IMMEDIATE_CONSTANTS)
        return;
    if (r->immediate_constants)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "The immediate constant buffer is declared twice.");
    if (words % 4)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "%" PRIu32 " words of immediate constants are not whole rows.", words);
    r->immediate_constants = r->instruction;
    r->immediate_array.length = in_range(r, "number of rows", words / 4, 0, TPF_MAX_CONSTANT_BUFFER_ROWS);
}

static void declare_geometry_property(struct tpf_reader *r)
{
    static const uint8_t vertex_counts[VSIR_PRIMITIVE_PATCH_1] = {0, 1, 2, 3, 0, 0, 4, 6};
    struct vsir_properties *properties = &r->program->properties;
    const uint32_t field = tpf_get(r->instruction->token, TPF_OPCODE_PRIMITIVE), word = tpf_word(r->instruction, 0);

    tpf_require_stage(r, VSIR_STAGE_GEOMETRY, "It");
    switch (r->instruction->opcode)
    {
        case TPF_OP_DCL_INPUT_PRIMITIVE:
            properties->input_primitive = field;
            properties->input_vertices =
                    field < VSIR_PRIMITIVE_PATCH_1 ? vertex_counts[field] : field - VSIR_PRIMITIVE_PATCH_1 + 1;
            if (!properties->input_vertices || properties->input_vertices > MAX_CONTROL_POINTS)
                tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "Primitive %" PRIu32 " is unknown.", field);
            break;
        case TPF_OP_DCL_OUTPUT_TOPOLOGY:
            if (field != TPF_TOPOLOGY_POINT_LIST && field != TPF_TOPOLOGY_LINE_STRIP
                    && field != TPF_TOPOLOGY_TRIANGLE_STRIP)
                tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "Topology %" PRIu32 " is neither points nor a strip.", field);
            properties->output_primitive = (field + 1) / 2;
            break;
        case TPF_OP_DCL_MAX_OUTPUT_VERTEX_COUNT:
            /* Vulkan wants at least one. */
            properties->output_vertices = max_u32(1, in_range(r, "vertex count", word, 0, MAX_GS_VERTICES));
            break;
        case TPF_OP_DCL_GS_INSTANCE_COUNT:
            properties->instances = in_range(r, "instance count", word, 1, MAX_GS_INSTANCES);
            break;
        default:
            r->stream = tpf_read_stream(r, r->instruction->operands);
    }
}

static void declare_tessellation_property(struct tpf_reader *r)
{
    struct vsir_properties *properties = &r->program->properties;
    const enum tpf_opcode opcode = r->instruction->opcode;
    const uint32_t token = r->instruction->token;
    /* A patch may have no control points, but Vulkan's arrays cannot be empty. */
    const uint32_t points = max_u32(1, tpf_get(token, TPF_OPCODE_CONTROL_POINTS));

    if (r->program->stage != VSIR_STAGE_DOMAIN
            || (opcode != TPF_OP_DCL_INPUT_CONTROL_POINT_COUNT && opcode != TPF_OP_DCL_TESS_DOMAIN))
        tpf_require_stage(r, VSIR_STAGE_HULL, "It");
    if (opcode == TPF_OP_DCL_HS_FORK_PHASE_INSTANCE_COUNT || opcode == TPF_OP_DCL_HS_JOIN_PHASE_INSTANCE_COUNT)
        r->instance_count = in_range(r, "instance count", tpf_word(r->instruction, 0), 1, MAX_PHASE_INSTANCES);
    else if (r->phase)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "It must come before the first phase.");
    else if (opcode == TPF_OP_DCL_INPUT_CONTROL_POINT_COUNT)
        properties->input_vertices = in_range(r, "count", points, 0, MAX_CONTROL_POINTS);
    else if (opcode == TPF_OP_DCL_OUTPUT_CONTROL_POINT_COUNT)
        properties->output_vertices = in_range(r, "count", points, 0, MAX_CONTROL_POINTS);
    else if (opcode == TPF_OP_DCL_TESS_DOMAIN)
        properties->domain = in_range(r, "domain", tpf_get(token, TPF_OPCODE_DOMAIN), 1, VSIR_DOMAIN_QUAD);
    else if (opcode == TPF_OP_DCL_TESS_PARTITIONING)
        properties->partitioning = in_range(r, "partitioning", tpf_get(token, TPF_OPCODE_PARTITIONING), 1,
                VKD3D_SHADER_TESSELLATOR_PARTITIONING_FRACTIONAL_EVEN);
    else
        properties->tessellator_output = in_range(r, "primitive", tpf_get(token, TPF_OPCODE_TESSELLATOR_OUTPUT), 1,
                VKD3D_SHADER_TESSELLATOR_OUTPUT_TRIANGLE_CCW);
}

static void declare_thread_group(struct tpf_reader *r)
{
    uint32_t *size = r->program->properties.group_size;

    tpf_require_stage(r, VSIR_STAGE_COMPUTE, "It");
    for (uint32_t i = 0; i < 3; ++i)
        size[i] = in_range(r, "size", tpf_word(r->instruction, i), 1, MAX_GROUP_THREADS);
    in_range(r, "number of threads", size[0] * size[1] * size[2], 1, MAX_GROUP_THREADS);
}

void tpf_declare(struct tpf_reader *r)
{
    const enum tpf_opcode opcode = r->instruction->opcode;

    switch (opcode)
    {
        case TPF_OP_DCL_GLOBAL_FLAGS:
            r->refactoring_allowed = r->instruction->token & TPF_GLOBAL_REFACTORING_ALLOWED;
            if (r->instruction->token & TPF_GLOBAL_EARLY_DEPTH_STENCIL && r->program->stage == VSIR_STAGE_PIXEL)
                r->program->properties.flags |= VSIR_PROGRAM_EARLY_DEPTH_STENCIL;
            break;
        case TPF_OP_DCL_RESOURCE:
        case TPF_OP_DCL_UAV_TYPED:
            declare_typed(r, opcode == TPF_OP_DCL_RESOURCE ? TPF_REGISTER_RESOURCE : TPF_REGISTER_UAV);
            break;
        case TPF_OP_DCL_RESOURCE_RAW:
        case TPF_OP_DCL_UAV_RAW:
            add_resource(r, opcode == TPF_OP_DCL_UAV_RAW ? TPF_REGISTER_UAV : TPF_REGISTER_RESOURCE,
                    VSIR_RESOURCE_RAW_BUFFER, 0);
            break;
        case TPF_OP_DCL_RESOURCE_STRUCTURED:
        case TPF_OP_DCL_UAV_STRUCTURED:
            declare_structured(r, opcode == TPF_OP_DCL_UAV_STRUCTURED ? TPF_REGISTER_UAV : TPF_REGISTER_RESOURCE);
            break;
        case TPF_OP_DCL_CONSTANT_BUFFER:
            declare_constant_buffer(r);
            break;
        case TPF_OP_DCL_SAMPLER:
            declare_sampler(r);
            break;
        case TPF_OP_DCL_TGSM_RAW:
        case TPF_OP_DCL_TGSM_STRUCTURED:
            declare_group_shared(r);
            break;
        case TPF_OP_DCL_INDEXABLE_TEMP:
            declare_indexable_temp(r);
            break;
        case TPF_OP_CUSTOM_DATA:
            declare_custom_data(r);
            break;
        case TPF_OP_DCL_INDEX_RANGE:
            tpf_declare_index_range(r);
            break;
        case TPF_OP_DCL_THREAD_GROUP:
            declare_thread_group(r);
            break;
        case TPF_OP_DCL_INPUT_PRIMITIVE:
        case TPF_OP_DCL_OUTPUT_TOPOLOGY:
        case TPF_OP_DCL_MAX_OUTPUT_VERTEX_COUNT:
        case TPF_OP_DCL_GS_INSTANCE_COUNT:
        case TPF_OP_DCL_STREAM:
            declare_geometry_property(r);
            break;
        case TPF_OP_DCL_INPUT_CONTROL_POINT_COUNT:
        case TPF_OP_DCL_OUTPUT_CONTROL_POINT_COUNT:
        case TPF_OP_DCL_TESS_DOMAIN:
        case TPF_OP_DCL_TESS_PARTITIONING:
        case TPF_OP_DCL_TESS_OUTPUT_PRIMITIVE:
        case TPF_OP_DCL_HS_FORK_PHASE_INSTANCE_COUNT:
        case TPF_OP_DCL_HS_JOIN_PHASE_INSTANCE_COUNT:
            declare_tessellation_property(r);
            break;
        case TPF_OP_DCL_FUNCTION_BODY:
        case TPF_OP_DCL_FUNCTION_TABLE:
        case TPF_OP_DCL_INTERFACE:
            tpf_refuse_interfaces(r);
        case TPF_OP_DCL_HS_MAX_TESSFACTOR:
            r->program->properties.max_tess_factor = tpf_word(r->instruction, 0);
            break;
        /* The operands show which temps are used. */
        case TPF_OP_DCL_TEMPS:
            break;
        default:
            tpf_declare_io(r);
    }
}

static void require_declaration(const struct tpf_reader *r, uint32_t value, enum tpf_opcode opcode)
{
    if (!value)
        tpf_fail(r, TPF_ERROR_UNDECLARED, "A %s shader needs %s.", vsir_stage_name(r->program->stage),
                tpf_opcodes[opcode].name);
}

void tpf_check_properties(struct tpf_reader *r)
{
    struct vsir_properties *properties = &r->program->properties;

    switch (r->program->stage)
    {
        case VSIR_STAGE_COMPUTE:
            require_declaration(r, properties->group_size[0], TPF_OP_DCL_THREAD_GROUP);
            break;
        case VSIR_STAGE_GEOMETRY:
            require_declaration(r, properties->input_primitive, TPF_OP_DCL_INPUT_PRIMITIVE);
            require_declaration(r, properties->output_vertices, TPF_OP_DCL_MAX_OUTPUT_VERTEX_COUNT);
            /* A shader without streams has no topology either. */
            properties->output_primitive = max_u32(properties->output_primitive, VSIR_PRIMITIVE_POINT);
            properties->instances = max_u32(properties->instances, 1);
            break;
        case VSIR_STAGE_HULL:
            require_declaration(r, properties->output_vertices, TPF_OP_DCL_OUTPUT_CONTROL_POINT_COUNT);
            require_declaration(r, properties->partitioning, TPF_OP_DCL_TESS_PARTITIONING);
            require_declaration(r, properties->tessellator_output, TPF_OP_DCL_TESS_OUTPUT_PRIMITIVE);
            FALLTHROUGH;
        case VSIR_STAGE_DOMAIN:
            require_declaration(r, properties->domain, TPF_OP_DCL_TESS_DOMAIN);
            properties->input_vertices = max_u32(properties->input_vertices, 1);
            break;
        default:
            break;
    }
}
