/* Writes the STAT section, from which D3DReflect() reports instruction counts and the state of the fixed stages. */
#include "hlsl/program.h"

/* The words of the section. */
enum statistic
{
    INSTRUCTIONS,
    TEMPS,
    DECLARATIONS = 3,
    FLOAT_INSTRUCTIONS,
    INT_INSTRUCTIONS,
    UINT_INSTRUCTIONS,
    STATIC_FLOW,
    DYNAMIC_FLOW,
    INDEXABLE_TEMPS = 10,
    CUTS = 12,
    EMITS,
    SAMPLES,
    LOADS,
    COMPARISON_SAMPLES,
    BIASED_SAMPLES,
    GRADIENT_SAMPLES,
    MOVES,
    CONDITIONAL_MOVES,
    CONVERSIONS,
    INPUT_PRIMITIVE = 23,
    OUTPUT_TOPOLOGY,
    MAX_VERTICES,
    GATHERS,
    LEVELS_OF_DETAIL,
    MODEL_4_COUNT = 29,
    INSTANCES = 29,
    CONTROL_POINTS,
    TESSELLATOR_OUTPUT,
    PARTITIONING,
    TESSELLATOR_DOMAIN,
    BARRIERS,
    ATOMICS,
    STORES,
    MODEL_5_COUNT,
    UNCOUNTED = MODEL_5_COUNT,
};

static enum statistic classify_by_type(const struct tpf_opcode_info *info)
{
    const char type = info->sources[0];

    if (type == 'f' || type == 'd')
        return FLOAT_INSTRUCTIONS;
    return type == 'i' ? INT_INSTRUCTIONS : type == 'u' || info->destination_count ? UINT_INSTRUCTIONS : UNCOUNTED;
}

/* clang-format off */
static enum statistic classify(enum tpf_opcode opcode)
{
    if ((opcode >= TPF_OP_ATOMIC_AND && opcode <= TPF_OP_IMM_ATOMIC_UMIN))
        return ATOMICS;
    switch (opcode)
    {
        case TPF_OP_RET: case TPF_OP_ELSE: case TPF_OP_BREAK: case TPF_OP_CONTINUE: case TPF_OP_CASE:
        case TPF_OP_DEFAULT:
            return STATIC_FLOW;
        case TPF_OP_IF: case TPF_OP_LOOP: case TPF_OP_SWITCH: case TPF_OP_BREAKC: case TPF_OP_CONTINUEC:
            return DYNAMIC_FLOW;
        case TPF_OP_CUT: case TPF_OP_CUT_STREAM:
            return CUTS;
        case TPF_OP_EMIT: case TPF_OP_EMIT_STREAM:
            return EMITS;
        case TPF_OP_SAMPLE: case TPF_OP_SAMPLE_L:
            return SAMPLES;
        case TPF_OP_LD: case TPF_OP_LD_MS: case TPF_OP_LD_UAV_TYPED: case TPF_OP_LD_RAW: case TPF_OP_LD_STRUCTURED:
            return LOADS;
        case TPF_OP_SAMPLE_C: case TPF_OP_SAMPLE_C_LZ:
            return COMPARISON_SAMPLES;
        case TPF_OP_SAMPLE_B:
            return BIASED_SAMPLES;
        case TPF_OP_SAMPLE_D:
            return GRADIENT_SAMPLES;
        case TPF_OP_MOV:
            return MOVES;
        case TPF_OP_MOVC:
            return CONDITIONAL_MOVES;
        case TPF_OP_FTOI: case TPF_OP_FTOU: case TPF_OP_ITOF: case TPF_OP_UTOF: case TPF_OP_F32TOF16:
        case TPF_OP_F16TOF32: case TPF_OP_DTOF: case TPF_OP_FTOD: case TPF_OP_DTOI: case TPF_OP_DTOU:
        case TPF_OP_ITOD: case TPF_OP_UTOD:
            return CONVERSIONS;
        case TPF_OP_GATHER4: case TPF_OP_GATHER4_C: case TPF_OP_GATHER4_PO: case TPF_OP_GATHER4_PO_C:
            return GATHERS;
        case TPF_OP_LOD:
            return LEVELS_OF_DETAIL;
        case TPF_OP_SYNC:
            return BARRIERS;
        case TPF_OP_STORE_UAV_TYPED: case TPF_OP_STORE_RAW: case TPF_OP_STORE_STRUCTURED:
            return STORES;
        case TPF_OP_DISCARD: case TPF_OP_RESINFO: case TPF_OP_BUFINFO: case TPF_OP_SAMPLE_INFO: case TPF_OP_SAMPLE_POS:
            return UNCOUNTED;
        default:
            return classify_by_type(&tpf_opcodes[opcode]);
    }
}
/* clang-format on */

struct vkd3d_shader_code hlsl_write_statistics(struct hlsl_compiler *c, const struct hlsl_program *program)
{
    uint32_t *words = HLSL_NEW(c, uint32_t, UNCOUNTED + 1);

    for (enum tpf_opcode opcode = 0; opcode < TPF_OP_COUNT; ++opcode)
    {
        const uint32_t count = program->opcode_counts[opcode];

        if (!count)
            continue;
        if (opcode >= TPF_OP_DCL_INPUT && opcode <= TPF_OP_DCL_OUTPUT_SIV)
            words[DECLARATIONS] += count;
        if (!strncmp(tpf_opcodes[opcode].name, "dcl", 3) || !strncmp(tpf_opcodes[opcode].name, "hs_", 3))
            continue;
        words[INSTRUCTIONS] += count;
        words[classify(opcode)] += count;
    }
    for (const struct hlsl_phase *phase = program->phases; phase < program->phases + program->phase_count; ++phase)
    {
        words[TEMPS] = max_u32(words[TEMPS], phase->temp_count);
        for (uint32_t i = 0; i < phase->arrays.count; ++i)
            words[INDEXABLE_TEMPS] += phase->arrays.items[i].row_count;
    }
    words[INPUT_PRIMITIVE] = program->input_primitive;
    words[OUTPUT_TOPOLOGY] = program->output_topology;
    words[MAX_VERTICES] = program->max_vertex_count;
    words[INSTANCES] = program->instance_count;
    words[CONTROL_POINTS] =
            c->stage == VSIR_STAGE_HULL ? program->output_control_points : program->input_control_points;
    words[TESSELLATOR_OUTPUT] = program->tessellator_output;
    words[PARTITIONING] = program->partitioning;
    words[TESSELLATOR_DOMAIN] = program->domain;
    return (struct vkd3d_shader_code){words, (c->model >= 50 ? MODEL_5_COUNT : MODEL_4_COUNT) * sizeof(*words)};
}
