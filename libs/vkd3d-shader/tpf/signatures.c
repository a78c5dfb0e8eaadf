/* Turns a container's signatures into vsir's, and checks the declarations of inputs and outputs against them. */
#include "dxbc/signature.h"
#include "tpf/reader.h"

/* Each component of each register in each stream, and the few elements without a register. */
#define MAX_ELEMENTS (TPF_MAX_STREAMS * VSIR_MAX_REGISTERS * 4 + 8)
#define MAX_RENDER_TARGETS 8
#define MAX_DISTANCES 8

enum stage_bit
{
    PS = 1 << VSIR_STAGE_PIXEL,
    VS = 1 << VSIR_STAGE_VERTEX,
    GS = 1 << VSIR_STAGE_GEOMETRY,
    HS = 1 << VSIR_STAGE_HULL,
    DS = 1 << VSIR_STAGE_DOMAIN,
};

/* Outside the stages listed for a signature, a system value is an ordinary attribute. */
static const struct sysval_rule
{
    uint8_t semantic, sysval;
    uint8_t stages[VSIR_SIGNATURE_COUNT];
    /* What it must be; VOID and 0 allow any. */
    vsir_type type;
    uint8_t columns;
} sysval_rules[] = {
        {VKD3D_SHADER_SV_POSITION, VSIR_SYSVAL_POSITION, {PS | GS | HS | DS, VS | GS | HS | DS}, VSIR_F32, 0},
        {VKD3D_SHADER_SV_TARGET, VSIR_SYSVAL_TARGET, {0, PS}, VSIR_VOID, 0},
        {VKD3D_SHADER_SV_CLIP_DISTANCE, VSIR_SYSVAL_CLIP_DISTANCE, {PS | GS | HS | DS, VS | GS | HS | DS}, VSIR_F32, 0},
        {VKD3D_SHADER_SV_CULL_DISTANCE, VSIR_SYSVAL_CULL_DISTANCE, {PS | GS | HS | DS, VS | GS | HS | DS}, VSIR_F32, 0},
        {VKD3D_SHADER_SV_RENDER_TARGET_ARRAY_INDEX, VSIR_SYSVAL_LAYER, {PS, VS | GS | DS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_VIEWPORT_ARRAY_INDEX, VSIR_SYSVAL_VIEWPORT, {PS, VS | GS | DS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_VERTEX_ID, VSIR_SYSVAL_VERTEX_ID, {VS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_INSTANCE_ID, VSIR_SYSVAL_INSTANCE_ID, {VS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_PRIMITIVE_ID, VSIR_SYSVAL_PRIMITIVE_ID, {PS | GS | HS | DS, GS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_IS_FRONT_FACE, VSIR_SYSVAL_IS_FRONT_FACE, {PS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_SAMPLE_INDEX, VSIR_SYSVAL_SAMPLE_INDEX, {PS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_TESS_FACTOR_QUADEDGE, VSIR_SYSVAL_TESS_FACTOR, {0, 0, HS | DS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_TESS_FACTOR_TRIEDGE, VSIR_SYSVAL_TESS_FACTOR, {0, 0, HS | DS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_TESS_FACTOR_LINEDET, VSIR_SYSVAL_TESS_FACTOR, {0, 0, HS | DS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_TESS_FACTOR_LINEDEN, VSIR_SYSVAL_TESS_FACTOR, {0, 0, HS | DS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_TESS_FACTOR_QUADINT, VSIR_SYSVAL_INSIDE_TESS_FACTOR, {0, 0, HS | DS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_TESS_FACTOR_TRIINT, VSIR_SYSVAL_INSIDE_TESS_FACTOR, {0, 0, HS | DS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_DEPTH, VSIR_SYSVAL_DEPTH, {0, PS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_DEPTH_GREATER_EQUAL, VSIR_SYSVAL_DEPTH_GREATER_EQUAL, {0, PS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_DEPTH_LESS_EQUAL, VSIR_SYSVAL_DEPTH_LESS_EQUAL, {0, PS}, VSIR_F32, 1},
        {VKD3D_SHADER_SV_COVERAGE, VSIR_SYSVAL_COVERAGE, {PS, PS}, VSIR_U32, 1},
        {VKD3D_SHADER_SV_STENCIL_REF, VSIR_SYSVAL_STENCIL_REF, {0, PS}, VSIR_U32, 1},
};

static const char *const signature_names[VSIR_SIGNATURE_COUNT] = {"input", "output", "patch constant"};

static _Noreturn void fail_element(const struct tpf_reader *r, enum vsir_signature_kind kind,
        const struct vkd3d_shader_signature_element *element, const char *problem, uint32_t value)
{
    tpf_fail(r, TPF_ERROR_BAD_SIGNATURE, "The %s %s%u cannot have %s %#" PRIx32 ".", signature_names[kind],
            element->semantic_name, element->semantic_index, problem, value);
}

static const struct sysval_rule *find_rule(
        const struct tpf_reader *r, enum vsir_signature_kind kind, const struct vkd3d_shader_signature_element *stored)
{
    if (!stored->sysval_semantic)
        return NULL;
    /* An earlier stage may pass a value of its own under this name. */
    if (stored->sysval_semantic == VKD3D_SHADER_SV_PRIMITIVE_ID && kind == VSIR_SIGNATURE_INPUT
            && r->program->stage != VSIR_STAGE_PIXEL && stored->register_index != UINT32_MAX)
        return NULL;
    for (size_t i = 0; i < ARRAY_SIZE(sysval_rules); ++i)
    {
        if (sysval_rules[i].semantic == stored->sysval_semantic)
            return sysval_rules[i].stages[kind] >> r->program->stage & 1 ? &sysval_rules[i] : NULL;
    }
    fail_element(r, kind, stored, "system value", stored->sysval_semantic);
}

uint32_t tpf_slot_register(const struct vsir_element *element)
{
    switch (element->sysval)
    {
        case VSIR_SYSVAL_DEPTH:
        case VSIR_SYSVAL_DEPTH_GREATER_EQUAL:
        case VSIR_SYSVAL_DEPTH_LESS_EQUAL:
            return TPF_SLOT_DEPTH;
        case VSIR_SYSVAL_COVERAGE:
            return TPF_SLOT_COVERAGE;
        case VSIR_SYSVAL_STENCIL_REF:
            return TPF_SLOT_STENCIL_REF;
        default:
            return element->first_register;
    }
}

static void apply_rule(const struct tpf_reader *r, enum vsir_signature_kind kind,
        const struct vkd3d_shader_signature_element *stored, const struct sysval_rule *rule,
        struct vsir_element *element)
{
    element->sysval = rule->sysval;
    if (rule->type && vsir_data_scalar(element->data_type) != rule->type)
        element->data_type = rule->type == VSIR_F32 ? VSIR_DATA_FLOAT : VSIR_DATA_UINT;
    if ((rule->columns && element->columns != rule->columns)
            || (rule->sysval == VSIR_SYSVAL_POSITION && element->first_component))
        fail_element(r, kind, stored, "mask", stored->mask);
    if (rule->semantic == VKD3D_SHADER_SV_TESS_FACTOR_LINEDET || rule->semantic == VKD3D_SHADER_SV_TESS_FACTOR_LINEDEN)
        element->semantic_index = rule->semantic == VKD3D_SHADER_SV_TESS_FACTOR_LINEDET;
    if ((rule->sysval == VSIR_SYSVAL_TESS_FACTOR && element->semantic_index >= 4)
            || (rule->sysval == VSIR_SYSVAL_INSIDE_TESS_FACTOR && element->semantic_index >= 2))
        fail_element(r, kind, stored, "semantic index", stored->semantic_index);
    if (rule->sysval == VSIR_SYSVAL_TARGET && stored->register_index >= MAX_RENDER_TARGETS)
        fail_element(r, kind, stored, "register", stored->register_index);
    if (tpf_slot_register(element) != element->first_register)
        element->first_register = VSIR_NO_REGISTER;
}

static struct vsir_element convert_element(
        const struct tpf_reader *r, enum vsir_signature_kind kind, const struct vkd3d_shader_signature_element *stored)
{
    static const uint8_t data_types[] = {[VKD3D_SHADER_COMPONENT_VOID] = VSIR_DATA_FLOAT,
            [VKD3D_SHADER_COMPONENT_UINT] = VSIR_DATA_UINT,
            [VKD3D_SHADER_COMPONENT_INT] = VSIR_DATA_INT,
            [VKD3D_SHADER_COMPONENT_FLOAT] = VSIR_DATA_FLOAT};
    const bool has_streams = r->program->stage == VSIR_STAGE_GEOMETRY && kind == VSIR_SIGNATURE_OUTPUT;
    const struct sysval_rule *rule = find_rule(r, kind, stored);
    struct vsir_element element;

    if (!stored->mask || stored->mask > 0xf)
        fail_element(r, kind, stored, "mask", stored->mask);
    if ((uint32_t)stored->component_type >= ARRAY_SIZE(data_types))
        fail_element(r, kind, stored, "component type", stored->component_type);
    if (stored->stream_index >= (has_streams ? TPF_MAX_STREAMS : 1))
        fail_element(r, kind, stored, "stream", stored->stream_index);
    if (stored->register_index >= VSIR_MAX_REGISTERS && stored->register_index != UINT32_MAX)
        fail_element(r, kind, stored, "register", stored->register_index);

    element = (struct vsir_element){
            .semantic_name = stored->semantic_name,
            .semantic_index = stored->semantic_index,
            .data_type = data_types[stored->component_type],
            .stream = (uint8_t)stored->stream_index,
            .first_register = (uint8_t)stored->register_index,
            .rows = 1,
            .first_component = (uint8_t)__builtin_ctz(stored->mask),
            .columns = (uint8_t)(32 - __builtin_clz(stored->mask) - __builtin_ctz(stored->mask)),
    };
    if (rule)
        apply_rule(r, kind, stored, rule, &element);
    if (tpf_slot_register(&element) == VSIR_NO_REGISTER && kind != VSIR_SIGNATURE_INPUT)
        fail_element(r, kind, stored, "register", stored->register_index);
    return element;
}

static void map_element(struct tpf_reader *r, enum vsir_signature_kind kind, uint32_t index,
        const struct vkd3d_shader_signature_element *stored)
{
    const struct vsir_element *element = &r->program->signatures[kind].items[index];
    const uint32_t row = tpf_slot_register(element);

    if (row == VSIR_NO_REGISTER)
        return;
    for (uint32_t i = 0; i < element->columns; ++i)
    {
        uint16_t *entry = &r->maps[kind][element->stream].elements[row][element->first_component + i];

        if (*entry)
            fail_element(r, kind, stored, "components that another has, in register", stored->register_index);
        *entry = (uint16_t)(index + 1);
    }
}

static void check_system_values(
        const struct tpf_reader *r, enum vsir_signature_kind kind, const struct vkd3d_shader_signature *stored)
{
    uint32_t distances[TPF_MAX_STREAMS] = {0};
    uint64_t seen[TPF_MAX_STREAMS] = {0};

    for (uint32_t i = 0; i < stored->element_count; ++i)
    {
        const struct vsir_element *element = &r->program->signatures[kind].items[i];
        const enum vsir_sysval sysval = element->sysval;

        if (sysval == VSIR_SYSVAL_CLIP_DISTANCE || sysval == VSIR_SYSVAL_CULL_DISTANCE)
        {
            if ((distances[element->stream] += element->columns) > MAX_DISTANCES)
                tpf_fail(r, TPF_ERROR_BAD_SIGNATURE, "The %s signature has more than %u clip and cull distances.",
                        signature_names[kind], MAX_DISTANCES);
        }
        else if (sysval && sysval != VSIR_SYSVAL_TARGET && kind != VSIR_SIGNATURE_PATCH)
        {
            if (seen[element->stream] >> sysval & 1)
                fail_element(r, kind, &stored->elements[i], "a second element's system value",
                        stored->elements[i].sysval_semantic);
            seen[element->stream] |= 1ull << sysval;
        }
    }
}

static void read_signature(struct tpf_reader *r, const struct dxbc_container *container, enum vsir_signature_kind kind)
{
    const struct vkd3d_shader_signature stored = dxbc_read_signature(r->context, container, (int)kind);

    if (stored.element_count > MAX_ELEMENTS)
        tpf_fail(r, TPF_ERROR_BAD_SIGNATURE, "The %s signature has %u elements; the limit is %u.",
                signature_names[kind], stored.element_count, MAX_ELEMENTS);
    VECTOR_RESERVE(r->arena, &r->program->signatures[kind], stored.element_count);
    for (uint32_t i = 0; i < stored.element_count; ++i)
    {
        *VECTOR_PUSH(r->arena, &r->program->signatures[kind]) = convert_element(r, kind, &stored.elements[i]);
        map_element(r, kind, i, &stored.elements[i]);
    }
    check_system_values(r, kind, &stored);
}

void tpf_read_signatures(struct tpf_reader *r, const struct dxbc_container *container)
{
    const enum vsir_stage stage = r->program->stage;
    const uint32_t count = stage == VSIR_STAGE_HULL || stage == VSIR_STAGE_DOMAIN ? 3 : 2;

    for (uint32_t kind = 0; kind < count && stage != VSIR_STAGE_COMPUTE; ++kind)
    {
        r->maps[kind] =
                ARENA_NEW(r->arena, struct tpf_register_map, stage == VSIR_STAGE_GEOMETRY ? TPF_MAX_STREAMS : 1);
        read_signature(r, container, kind);
    }
}

uint32_t tpf_special_output(const struct tpf_operand *operand)
{
    switch (operand->type)
    {
        case TPF_REGISTER_DEPTH:
        case TPF_REGISTER_DEPTH_GREATER_EQUAL:
        case TPF_REGISTER_DEPTH_LESS_EQUAL:
            return TPF_SLOT_DEPTH;
        case TPF_REGISTER_OUTPUT_COVERAGE:
            return TPF_SLOT_COVERAGE;
        case TPF_REGISTER_STENCIL_REF:
            return TPF_SLOT_STENCIL_REF;
        default:
            return 0;
    }
}

enum vsir_signature_kind tpf_signature_of(const struct tpf_reader *r, const struct tpf_operand *operand)
{
    const bool makes_constants = r->phase_opcode == TPF_OP_HS_FORK_PHASE || r->phase_opcode == TPF_OP_HS_JOIN_PHASE;
    enum vsir_signature_kind kind;

    if (operand->type == TPF_REGISTER_INPUT || operand->type == TPF_REGISTER_INPUT_CONTROL_POINT)
        kind = VSIR_SIGNATURE_INPUT;
    else if (operand->type == TPF_REGISTER_OUTPUT)
        kind = makes_constants ? VSIR_SIGNATURE_PATCH : VSIR_SIGNATURE_OUTPUT;
    else if (operand->type == TPF_REGISTER_OUTPUT_CONTROL_POINT && makes_constants)
        kind = VSIR_SIGNATURE_OUTPUT;
    else if (operand->type == TPF_REGISTER_PATCH_CONSTANT
            && (makes_constants || r->program->stage == VSIR_STAGE_DOMAIN))
        kind = VSIR_SIGNATURE_PATCH;
    else if (tpf_special_output(operand) && r->program->stage == VSIR_STAGE_PIXEL)
        kind = VSIR_SIGNATURE_OUTPUT;
    else
        return VSIR_SIGNATURE_COUNT;
    return r->maps[kind] ? kind : VSIR_SIGNATURE_COUNT;
}

static uint32_t declared_register(const struct tpf_reader *r, const struct tpf_operand *operand)
{
    const uint32_t number = operand->index_count ? operand->values[operand->index_count - 1] : UINT32_MAX;

    if (tpf_special_output(operand))
        return tpf_special_output(operand);
    if (number >= VSIR_MAX_REGISTERS)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "Register %s%" PRIu32 " does not exist.",
                tpf_register_names[operand->type], number);
    return number;
}

/* Registers that stand for one system value need no declaring; reading one checks its stage. */
void tpf_declare_io(struct tpf_reader *r)
{
    const struct tpf_instruction *instruction = r->instruction;
    const struct tpf_operand *operand = &instruction->operands[0];
    const enum vsir_signature_kind kind = tpf_signature_of(r, operand);
    const uint32_t mode = tpf_get(instruction->token, TPF_OPCODE_INTERPOLATION);
    const bool is_interpolated = r->program->stage == VSIR_STAGE_PIXEL && kind == VSIR_SIGNATURE_INPUT;
    bool found = !operand->mask;
    uint32_t row;

    if (kind == VSIR_SIGNATURE_COUNT)
        return;
    if (is_interpolated && mode > VSIR_INTERPOLATION_NOPERSPECTIVE_SAMPLE)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "Interpolation mode %" PRIu32 " is unknown.", mode);
    row = declared_register(r, operand);
    for (uint32_t i = 0; i < 4; ++i)
    {
        const uint32_t index = r->maps[kind][kind == VSIR_SIGNATURE_OUTPUT ? r->stream : 0].elements[row][i];
        struct vsir_element *element = index ? &r->program->signatures[kind].items[index - 1] : NULL;

        if (!element)
            continue;
        found |= operand->mask >> i & 1;
        /* The attributes in a register are interpolated alike, whether or not they are all declared. */
        if (is_interpolated && (element->sysval ? operand->mask >> i & 1 : instruction->opcode == TPF_OP_DCL_INPUT_PS))
            element->interpolation = (uint8_t)mode;
    }
    if (!found)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "The %s signature has nothing for %s%" PRIu32 " with mask %#x.",
                signature_names[kind], tpf_register_names[operand->type], operand->index_count ? row : 0,
                operand->mask);
}

void tpf_declare_index_range(struct tpf_reader *r)
{
    const struct tpf_operand *operand = &r->instruction->operands[0];
    const enum vsir_signature_kind kind = tpf_signature_of(r, operand);
    const uint32_t count = tpf_word(r->instruction, 0);
    uint32_t first;

    if (kind == VSIR_SIGNATURE_COUNT || tpf_special_output(operand))
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "\"%s\" registers cannot form a range here.",
                tpf_register_names[operand->type]);
    first = declared_register(r, operand);
    if (count > VSIR_MAX_REGISTERS - first)
        tpf_fail(r, TPF_ERROR_BAD_DECLARATION, "There are no %" PRIu32 " registers from %" PRIu32 " on.", count, first);
    r->indexable[kind] |= (uint32_t)(((1ull << count) - 1) << first);
}
