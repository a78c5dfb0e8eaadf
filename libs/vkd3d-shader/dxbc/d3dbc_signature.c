#include "dxbc/d3dbc_signature.h"
#include "vkd3d-common/vector.h"

#define TEXCOORD_COUNT 8
#define COLOUR_COUNT 2
#define MAX_ELEMENTS 64

struct semantic
{
    uint8_t usage; /* enum d3dbc_usage */
    uint8_t index;
};

struct signature
{
    VECTOR(struct vkd3d_shader_signature_element) elements;
    /* For each register, the components that elements have, and those that instructions use. */
    uint8_t declared[D3DBC_IO_REGISTER_COUNT], used[D3DBC_IO_REGISTER_COUNT];
};

struct scanner
{
    struct shader_context *context;
    const struct d3dbc_shader *shader;
    const struct d3dbc_instruction *instruction;
    struct signature input, output;
    uint64_t centroid_inputs;
};

static uint32_t within(uint32_t first, uint32_t index, uint32_t count)
{
    return index < count ? first + index : D3DBC_NO_IO_REGISTER;
}

uint32_t d3dbc_input_register(const struct d3dbc_shader *shader, const struct d3dbc_operand *operand)
{
    const bool is_fixed = shader->is_pixel && d3dbc_is_before(shader, 3, 0);

    if (operand->type == D3DBC_REGISTER_INPUT)
        return is_fixed ? within(D3DBC_FIXED_COLOUR, operand->index, COLOUR_COUNT)
                        : within(0, operand->index, D3DBC_IO_REGISTER_COUNT);
    if (operand->type == D3DBC_REGISTER_TEXTURE && is_fixed)
        return within(D3DBC_FIXED_TEXCOORD, operand->index, TEXCOORD_COUNT);
    return D3DBC_NO_IO_REGISTER;
}

uint32_t d3dbc_output_register(const struct d3dbc_shader *shader, const struct d3dbc_operand *operand)
{
    if (shader->is_pixel)
        return operand->type == D3DBC_REGISTER_TARGET && !d3dbc_is_before(shader, 2, 0)
                ? within(0, operand->index, D3DBC_TARGET_COUNT)
                : D3DBC_NO_IO_REGISTER;
    if (!d3dbc_is_before(shader, 3, 0))
        return operand->type == D3DBC_REGISTER_OUTPUT ? within(0, operand->index, D3DBC_IO_REGISTER_COUNT)
                                                      : D3DBC_NO_IO_REGISTER;
    switch (operand->type)
    {
        case D3DBC_REGISTER_OUTPUT:
            return within(D3DBC_FIXED_TEXCOORD, operand->index, TEXCOORD_COUNT);
        case D3DBC_REGISTER_COLOUR_VARYING:
            return within(D3DBC_FIXED_COLOUR, operand->index, COLOUR_COUNT);
        case D3DBC_REGISTER_RASTERISER_OUTPUT:
            return within(D3DBC_FIXED_POSITION, operand->index, D3DBC_OUTPUT_POINT_SIZE + 1);
        default:
            return D3DBC_NO_IO_REGISTER;
    }
}

static struct semantic fixed_varying(uint32_t number)
{
    static const uint8_t usages[] = {D3DBC_USAGE_POSITION, D3DBC_USAGE_FOG, D3DBC_USAGE_POINT_SIZE};

    if (number < D3DBC_FIXED_COLOUR)
        return (struct semantic){D3DBC_USAGE_TEXCOORD, (uint8_t)number};
    if (number < D3DBC_FIXED_POSITION)
        return (struct semantic){D3DBC_USAGE_COLOUR, (uint8_t)(number - D3DBC_FIXED_COLOUR)};
    return (struct semantic){usages[number - D3DBC_FIXED_POSITION], 0};
}

/* Direct3D 8's vertex shaders declare nothing, and its D3DVSDE_* constants give each register a meaning. */
static struct semantic fixed_attribute(uint32_t number)
{
    static const struct semantic semantics[D3DBC_IO_REGISTER_COUNT] = {{D3DBC_USAGE_POSITION, 0},
            {D3DBC_USAGE_BLEND_WEIGHT, 0}, {D3DBC_USAGE_BLEND_INDICES, 0}, {D3DBC_USAGE_NORMAL, 0},
            {D3DBC_USAGE_POINT_SIZE, 0}, {D3DBC_USAGE_COLOUR, 0}, {D3DBC_USAGE_COLOUR, 1}, {D3DBC_USAGE_TEXCOORD, 0},
            {D3DBC_USAGE_TEXCOORD, 1}, {D3DBC_USAGE_TEXCOORD, 2}, {D3DBC_USAGE_TEXCOORD, 3}, {D3DBC_USAGE_TEXCOORD, 4},
            {D3DBC_USAGE_TEXCOORD, 5}, {D3DBC_USAGE_TEXCOORD, 6}, {D3DBC_USAGE_TEXCOORD, 7}, {D3DBC_USAGE_POSITION, 1}};

    return semantics[number];
}

static enum vkd3d_shader_sysval_semantic system_value(
        const struct scanner *s, const struct signature *signature, struct semantic semantic)
{
    if (semantic.usage == D3DBC_USAGE_PIXEL_POSITION)
        return VKD3D_SHADER_SV_POSITION;
    if (semantic.usage == D3DBC_USAGE_FACE)
        return VKD3D_SHADER_SV_IS_FRONT_FACE;
    if (signature == &s->input)
        return VKD3D_SHADER_SV_NONE;
    if (s->shader->is_pixel)
        return semantic.usage == D3DBC_USAGE_DEPTH ? VKD3D_SHADER_SV_DEPTH : VKD3D_SHADER_SV_TARGET;
    return semantic.usage == D3DBC_USAGE_POSITION && !semantic.index ? VKD3D_SHADER_SV_POSITION : VKD3D_SHADER_SV_NONE;
}

static struct vkd3d_shader_signature_element *find_element(const struct signature *signature, struct semantic semantic)
{
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        struct vkd3d_shader_signature_element *element = &signature->elements.items[i];

        if (d3dbc_usage_of(element) == semantic.usage && element->semantic_index == semantic.index)
            return element;
    }
    return NULL;
}

static struct vkd3d_shader_signature_element *add_element(
        struct scanner *s, struct signature *signature, struct semantic semantic, uint32_t number, uint32_t mask)
{
    struct vkd3d_shader_signature_element *element;

    if (signature->elements.count == MAX_ELEMENTS)
        d3dbc_fail(
                s->context, s->instruction, D3DBC_ERROR_LIMIT, "A signature has more than %u elements.", MAX_ELEMENTS);
    element = VECTOR_PUSH(&s->context->arena, &signature->elements);
    *element = (struct vkd3d_shader_signature_element){.semantic_name = d3dbc_semantics[semantic.usage],
            .semantic_index = semantic.index,
            .sysval_semantic = system_value(s, signature, semantic),
            .component_type = VKD3D_SHADER_COMPONENT_FLOAT,
            .register_index = number,
            .mask = mask};
    return element;
}

/* An element that has no register is either used whole or not at all. */
static struct vkd3d_shader_signature_element *need_system_value(
        struct scanner *s, struct signature *signature, enum d3dbc_usage usage, uint32_t number, uint32_t mask)
{
    const struct semantic semantic = {(uint8_t)usage, 0};
    struct vkd3d_shader_signature_element *element = find_element(signature, semantic);

    return element ? element : add_element(s, signature, semantic, number, mask);
}

static struct vkd3d_shader_signature_element *need_system_input(struct scanner *s, uint32_t index, uint32_t mask)
{
    if (index == D3DBC_INPUT_FACE)
        return need_system_value(s, &s->input, D3DBC_USAGE_FACE, index, 0x1);
    return need_system_value(s, &s->input, D3DBC_USAGE_PIXEL_POSITION, index, mask);
}

static bool is_system_input(const struct scanner *s, const struct d3dbc_operand *operand)
{
    return operand->type == D3DBC_REGISTER_SYSTEM_VALUE && operand->index <= D3DBC_INPUT_FACE && s->shader->is_pixel;
}

static void declare_register(
        struct scanner *s, struct signature *signature, struct semantic semantic, uint32_t number, uint32_t mask)
{
    if (signature->declared[number] & mask)
        d3dbc_fail(s->context, s->instruction, D3DBC_ERROR_BAD_DECLARATION, "%s is declared twice.",
                d3dbc_register_name(s->shader, &s->instruction->destination).text);
    signature->declared[number] |= (uint8_t)mask;
    add_element(s, signature, semantic, number, mask);
}

static struct semantic declared_semantic(const struct scanner *s)
{
    const uint32_t token = s->instruction->words[0], usage = d3dbc_get(token, D3DBC_DCL_USAGE);

    if (usage >= D3DBC_USAGE_COUNT)
        d3dbc_fail(s->context, s->instruction, D3DBC_ERROR_BAD_DECLARATION, "Usage %" PRIu32 " is unknown.", usage);
    return (struct semantic){(uint8_t)usage, (uint8_t)d3dbc_get(token, D3DBC_DCL_USAGE_INDEX)};
}

static void scan_declaration(struct scanner *s)
{
    const struct d3dbc_operand *operand = &s->instruction->destination;
    const uint32_t input = d3dbc_input_register(s->shader, operand), output = d3dbc_output_register(s->shader, operand);
    const bool is_model_3 = !d3dbc_is_before(s->shader, 3, 0), is_pixel = s->shader->is_pixel;
    const uint32_t mask = operand->mask ? operand->mask : 0xf;

    if (is_system_input(s, operand))
    {
        need_system_input(s, operand->index, mask);
    }
    else if (input != D3DBC_NO_IO_REGISTER)
    {
        /* Only model 3 can put several varyings in one register. */
        declare_register(s, &s->input, is_pixel && !is_model_3 ? fixed_varying(input) : declared_semantic(s), input,
                is_pixel && is_model_3 ? mask : 0xf);
        if (operand->modifier & D3DBC_CENTROID)
            s->centroid_inputs |= 1ull << (s->input.elements.count - 1);
    }
    else if (output != D3DBC_NO_IO_REGISTER && is_model_3 && !is_pixel)
    {
        declare_register(s, &s->output, declared_semantic(s), output, mask);
    }
    else if (operand->type != D3DBC_REGISTER_SAMPLER)
    {
        d3dbc_fail(s->context, s->instruction, D3DBC_ERROR_BAD_DECLARATION, "%s cannot be declared in this shader.",
                d3dbc_register_name(s->shader, operand).text);
    }
}

/* A relative operand may be any register that is declared. */
static void use_all(struct signature *signature, uint32_t mask)
{
    for (uint32_t i = 0; i < D3DBC_IO_REGISTER_COUNT; ++i)
        signature->used[i] |= (uint8_t)mask;
}

static _Noreturn void fail_undeclared(const struct scanner *s, const struct d3dbc_operand *operand)
{
    d3dbc_fail(s->context, s->instruction, D3DBC_ERROR_UNDECLARED, "%s is not declared.",
            d3dbc_register_name(s->shader, operand).text);
}

static void use_input(struct scanner *s, const struct d3dbc_operand *operand, uint32_t mask)
{
    const uint32_t number = d3dbc_input_register(s->shader, operand);

    if (is_system_input(s, operand))
    {
        struct vkd3d_shader_signature_element *element = need_system_input(s, operand->index, 0x3);

        element->used_mask = element->mask;
    }
    if (number == D3DBC_NO_IO_REGISTER)
        return;
    if (operand->address)
    {
        use_all(&s->input, mask);
        return;
    }
    /* Callers expect a vertex attribute to be used whole or not at all. */
    s->input.used[number] |= s->shader->is_pixel ? (uint8_t)mask : 0xf;
    if (s->input.declared[number])
        return;
    if (!d3dbc_is_before(s->shader, 3, 0))
        fail_undeclared(s, operand);
    declare_register(s, &s->input, s->shader->is_pixel ? fixed_varying(number) : fixed_attribute(number), number, 0xf);
}

static void use_target(struct scanner *s, uint32_t number, uint32_t mask)
{
    s->output.used[number] |= (uint8_t)mask;
    if (!s->output.declared[number])
        declare_register(s, &s->output, (struct semantic){D3DBC_USAGE_COLOUR, (uint8_t)number}, number, 0xf);
}

static void use_fixed_output(struct scanner *s, uint32_t number, uint32_t mask)
{
    s->output.used[number] |= (uint8_t)mask;
    if (!s->output.declared[number])
        declare_register(s, &s->output, fixed_varying(number), number, number > D3DBC_FIXED_POSITION ? 0x1 : 0xf);
}

static void use_depth(struct scanner *s)
{
    need_system_value(s, &s->output, D3DBC_USAGE_DEPTH, 0, 0x1)->used_mask = 0x1;
}

static void use_output(struct scanner *s, const struct d3dbc_operand *operand)
{
    const uint32_t number = d3dbc_output_register(s->shader, operand);

    if (operand->type == D3DBC_REGISTER_DEPTH && s->shader->is_pixel)
        use_depth(s);
    if (number == D3DBC_NO_IO_REGISTER)
        return;
    if (s->shader->is_pixel)
        use_target(s, number, operand->mask);
    else if (d3dbc_is_before(s->shader, 3, 0))
        use_fixed_output(s, number, number > D3DBC_FIXED_POSITION ? 0x1 : operand->mask);
    else if (operand->address)
        use_all(&s->output, operand->mask);
    else if (s->output.declared[number])
        s->output.used[number] |= operand->mask;
    else
        fail_undeclared(s, operand);
}

static void scan_source(struct scanner *s, struct d3dbc_operand source, uint32_t rows)
{
    uint32_t mask = 0;

    for (uint32_t i = 0; i < 4; ++i)
        mask |= 1u << d3dbc_swizzled(&source, i);
    for (uint32_t i = 0; i < rows; ++i, ++source.index)
        use_input(s, &source, mask);
}

static void scan_instruction(struct scanner *s)
{
    const struct d3dbc_instruction *instruction = s->instruction;
    const struct d3dbc_operand *destination = &instruction->destination;
    const enum d3dbc_opcode opcode = instruction->opcode;
    const enum d3dbc_group group = d3dbc_opcodes[opcode].group;

    for (uint32_t i = 0; i < instruction->source_count; ++i)
    {
        const uint8_t type = instruction->sources[i].type;

        if (type != D3DBC_REGISTER_TEMP && type != D3DBC_REGISTER_CONSTANT)
            scan_source(s, instruction->sources[i], i == 1 ? d3dbc_matrix_rows(opcode) : 1);
    }
    /* These name a texture coordinate, or what "texkill" tests, as their destination. */
    if (group == D3DBC_GROUP_TEXTURE || group == D3DBC_GROUP_STAGE)
        use_input(s, destination, 0xf);
    if (opcode == D3DBC_OP_TEXDEPTH || opcode == D3DBC_OP_TEXM3X2DEPTH)
        use_depth(s);
    if (destination->type != D3DBC_REGISTER_TEMP)
        use_output(s, destination);
}

static void add_fog(struct scanner *s)
{
    const struct semantic fog = {D3DBC_USAGE_FOG, 0};
    uint32_t number = D3DBC_FIXED_FOG;

    if (find_element(&s->input, fog))
        return;
    if (!d3dbc_is_before(s->shader, 3, 0))
    {
        number = D3DBC_IO_REGISTER_COUNT;
        while (number && !s->input.declared[number - 1])
            --number;
    }
    add_element(s, &s->input, fog, number, 0x1)->used_mask = 0x1;
}

static struct vkd3d_shader_signature finish(const struct signature *signature)
{
    for (uint32_t i = 0; i < signature->elements.count; ++i)
    {
        struct vkd3d_shader_signature_element *element = &signature->elements.items[i];

        if (!element->used_mask && d3dbc_usage_of(element) < D3DBC_USAGE_COUNT)
            element->used_mask = element->mask & signature->used[element->register_index];
    }
    return (struct vkd3d_shader_signature){signature->elements.items, signature->elements.count};
}

struct d3dbc_signatures d3dbc_read_signatures(
        struct shader_context *context, const struct d3dbc_shader *shader, bool needs_fog)
{
    struct scanner s = {.context = context, .shader = shader};

    /* Model 1's colour is whatever r0 holds at the end. */
    if (shader->is_pixel && d3dbc_is_before(shader, 2, 0))
        use_target(&s, 0, 0xf);
    for (uint32_t i = 0; i < shader->instruction_count; ++i)
    {
        s.instruction = &shader->instructions[i];
        if (s.instruction->opcode == D3DBC_OP_DCL)
            scan_declaration(&s);
        else if (d3dbc_opcodes[s.instruction->opcode].group != D3DBC_GROUP_DECLARATION)
            scan_instruction(&s);
    }
    s.instruction = NULL;
    /* The diffuse colour is white unless the shader writes it. */
    if (!shader->is_pixel && d3dbc_is_before(shader, 3, 0) && !s.output.declared[D3DBC_FIXED_COLOUR])
        use_fixed_output(&s, D3DBC_FIXED_COLOUR, 0xf);
    if (shader->is_pixel && needs_fog)
        add_fog(&s);
    return (struct d3dbc_signatures){finish(&s.input), finish(&s.output), s.centroid_inputs};
}
