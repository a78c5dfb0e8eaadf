/* Samplers, each of which is a texture and a sampler of the same number, and the instructions that every model has. */
#include "d3dbc/reader.h"

#define W 3

static uint32_t sampler_number(const struct d3dbc_reader *r, const struct d3dbc_operand *operand)
{
    if (operand->type != D3DBC_REGISTER_SAMPLER || operand->index >= D3DBC_SAMPLER_COUNT || operand->address)
        d3dbc_refuse_operand(r, operand, "a sampler");
    return operand->index;
}

/* Vulkan cannot compare with a volume, and Direct3D has no volumes of depth. */
static bool compares(const struct d3dbc_reader *r, uint32_t number)
{
    return r->state->shadow_samplers >> number & 1 && r->samplers[number].texture_type != D3DBC_TEXTURE_VOLUME;
}

static void add_resources(struct d3dbc_reader *r, uint32_t number, enum d3dbc_texture_type type)
{
    struct vsir_resource texture = {.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_SRV,
            .kind = VSIR_RESOURCE_TEXTURE_2D,
            .data_type = VSIR_DATA_FLOAT,
            .first_register = number,
            .count = 1};

    if (type == D3DBC_TEXTURE_CUBE)
        texture.kind = VSIR_RESOURCE_TEXTURE_CUBE;
    if (type == D3DBC_TEXTURE_VOLUME)
        texture.kind = VSIR_RESOURCE_TEXTURE_3D;
    *VECTOR_PUSH(r->arena, &r->program->resources) = texture;
    r->samplers[number] = (struct d3dbc_sampler){(uint8_t)type, r->program->resources.count};
    *VECTOR_PUSH(r->arena, &r->program->resources) =
            (struct vsir_resource){.descriptor_type = VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER,
                    .kind = VSIR_RESOURCE_SAMPLER,
                    .flags = compares(r, number) ? VSIR_RESOURCE_COMPARISON : 0,
                    .first_register = number,
                    .count = 1};
}

void d3dbc_declare_sampler(struct d3dbc_reader *r)
{
    const uint32_t number = sampler_number(r, &r->instruction->destination);
    const uint32_t type = d3dbc_get(r->instruction->words[0], D3DBC_DCL_TEXTURE_TYPE);

    if (type > D3DBC_TEXTURE_VOLUME)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_DECLARATION, "Texture type %" PRIu32 " is unknown.", type);
    if (r->samplers[number].resource)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_DECLARATION, "s%" PRIu32 " is declared twice.", number);
    add_resources(r, number, type);
}

static uint32_t coordinate_count(const struct d3dbc_reader *r, uint32_t number)
{
    return r->samplers[number].texture_type >= D3DBC_TEXTURE_CUBE ? 3 : 2;
}

/* The depth to compare with follows the coordinates. */
static uint32_t coordinate_mask(const struct d3dbc_reader *r, uint32_t number)
{
    return (1u << (coordinate_count(r, number) + compares(r, number))) - 1;
}

/* "operands" has the level, bias or gradients already. */
static void sample(
        struct d3dbc_reader *r, uint32_t number, const vsir_id coordinates[4], vsir_id *operands, vsir_id texel[4])
{
    const uint32_t resource = r->samplers[number].resource - 1, count = coordinate_count(r, number);
    const vsir_id index = ssa_u32(&r->ssa, number);
    vsir_id result;

    operands[VSIR_IMAGE_COORDINATES] = vsir_build_vector(&r->b, coordinates, count);
    operands[VSIR_IMAGE_RESOURCE] = vsir_build(&r->b, VSIR_OP_HANDLE, VSIR_HANDLE, resource, WORDS(index));
    operands[VSIR_IMAGE_SAMPLER] = vsir_build(&r->b, VSIR_OP_HANDLE, VSIR_HANDLE, resource + 1, WORDS(index));
    if (compares(r, number))
        operands[VSIR_IMAGE_VALUE] = coordinates[count];
    result = vsir_build_image_op(
            &r->b, VSIR_OP_SAMPLE, compares(r, number) ? VSIR_F32 : VSIR_VECTOR(VSIR_F32, 4), 0, operands);
    for (uint32_t i = 0; i < 4; ++i)
        texel[i] = vsir_build_extract(&r->b, result, i);
}

void d3dbc_sample_stage(struct d3dbc_reader *r, uint32_t stage, const vsir_id coordinates[4], vsir_id texel[4])
{
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {0};

    if (r->state->texture_types[stage] == D3DBC_TEXTURE_UNKNOWN)
        context_fail(r->context, VKD3D_ERROR_INVALID_ARGUMENT, D3DBC_ERROR_BAD_SOURCE_INFO,
                "The source info gives texture %" PRIu32 " a dimension that is not 2D, 3D or cube.", stage);
    if (!r->samplers[stage].resource)
        add_resources(r, stage, r->state->texture_types[stage]);
    sample(r, stage, coordinates, operands, texel);
}

static vsir_id read_gradient(struct d3dbc_reader *r, const struct d3dbc_operand *source, uint32_t count)
{
    vsir_id values[4];

    d3dbc_read_source(r, source, (1u << count) - 1, values);
    return vsir_build_vector(&r->b, values, count);
}

static void translate_sample(struct d3dbc_reader *r)
{
    const struct d3dbc_instruction *instruction = r->instruction;
    const struct d3dbc_operand *sources = instruction->sources;
    const uint32_t number = sampler_number(r, &sources[1]), mask = coordinate_mask(r, number);
    const uint32_t form = instruction->opcode == D3DBC_OP_TEXLD ? d3dbc_get(instruction->token, D3DBC_OPCODE_CONTROL)
                                                                : D3DBC_SAMPLE_PLAIN;
    vsir_id operands[VSIR_IMAGE_OPERAND_COUNT] = {0}, coordinates[4] = {0}, texel[4], results[4], w = 0;

    if (!r->samplers[number].resource)
        d3dbc_refuse(r, D3DBC_ERROR_UNDECLARED, "s%" PRIu32 " is not declared.", number);
    if (form > D3DBC_SAMPLE_BIASED)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_INSTRUCTION, "Its form, %" PRIu32 ", is unknown.", form);
    d3dbc_read_source(r, &sources[0], mask, coordinates);
    if (form != D3DBC_SAMPLE_PLAIN || instruction->opcode == D3DBC_OP_TEXLDL)
        w = d3dbc_read_scalar(r, &sources[0], W);

    FOR_EACH_COMPONENT (i, form == D3DBC_SAMPLE_PROJECTED ? mask & 0x7 : 0)
        coordinates[i] = d3dbc_binary(r, VSIR_OP_FDIV, coordinates[i], w);
    if (form == D3DBC_SAMPLE_BIASED)
        operands[VSIR_IMAGE_BIAS] = w;
    if (instruction->opcode == D3DBC_OP_TEXLDL)
        operands[VSIR_IMAGE_LEVEL] = w;
    if (instruction->opcode == D3DBC_OP_TEXLDD)
    {
        operands[VSIR_IMAGE_DDX] = read_gradient(r, &sources[2], coordinate_count(r, number));
        operands[VSIR_IMAGE_DDY] = read_gradient(r, &sources[3], coordinate_count(r, number));
    }
    sample(r, number, coordinates, operands, texel);
    for (uint32_t i = 0; i < 4; ++i)
        results[i] = texel[d3dbc_swizzled(&sources[1], i)];
    d3dbc_write(r, results);
}

/* The destination is really a source. Model 1 tests x, y and z, and up to ps_1_3 those of the stage's coordinates. */
static void translate_kill(struct d3dbc_reader *r)
{
    const struct d3dbc_instruction *instruction = r->instruction;
    const uint32_t mask = d3dbc_is_pixel_model_1(r) ? 0x7 : instruction->destination.mask;
    struct d3dbc_operand source = instruction->destination;
    vsir_id is_killed = 0;

    source.swizzle = D3DBC_NO_SWIZZLE;
    source.modifier = D3DBC_MODIFIER_NONE;
    FOR_EACH_COMPONENT (i, mask)
    {
        const vsir_id value = source.type == D3DBC_REGISTER_TEXTURE ? d3dbc_read_input(r, &source, i)
                                                                    : d3dbc_read_scalar(r, &source, i);
        vsir_id is_negative = d3dbc_test(r, VSIR_OP_FOLT, value, r->zero);

        if (instruction->token & D3DBC_PREDICATED)
            is_negative = d3dbc_test(
                    r, VSIR_OP_LOGICAL_AND, is_negative, d3dbc_read_condition(r, &instruction->predicate, i));
        is_killed = is_killed ? d3dbc_test(r, VSIR_OP_LOGICAL_OR, is_killed, is_negative) : is_negative;
    }
    if (is_killed)
        vsir_build1(&r->b, VSIR_OP_DISCARD, VSIR_VOID, is_killed);
}

void d3dbc_translate_texture(struct d3dbc_reader *r)
{
    if (r->instruction->opcode == D3DBC_OP_TEXKILL)
        translate_kill(r);
    else if (d3dbc_is_pixel_model_1(r) && r->instruction->opcode != D3DBC_OP_TEXLDD
            && r->instruction->opcode != D3DBC_OP_TEXLDL)
        d3dbc_translate_stage(r);
    else
        translate_sample(r);
}
