/* Arithmetic on doubles, two to a register. Slots hold a double's halves; the builder folds a split and a rejoin. */
#include "tpf/reader.h"

static vsir_id read_double(struct tpf_reader *r, const struct tpf_operand *operand, uint32_t lane)
{
    vsir_id halves[2], value;

    for (uint32_t i = 0; i < 2; ++i)
        halves[i] = tpf_as(r, tpf_read_bits(r, operand, lane * 2 + i, VSIR_U32), VSIR_U32);
    if (vsir_is_constant(r->program, halves[0]) && vsir_is_constant(r->program, halves[1]))
        value = vsir_constant(
                r->program, VSIR_F64, tpf_value(r, halves[0])->bits | tpf_value(r, halves[1])->bits << 32);
    else
        value = vsir_build_bitcast(&r->b, VSIR_F64, vsir_build_vector(&r->b, halves, 2));
    return tpf_apply_modifier(r, operand, value, VSIR_F64);
}

static void split_double(struct tpf_reader *r, vsir_id value, vsir_id halves[2])
{
    if (r->instruction->token & TPF_SATURATE)
        value = vsir_d3d_saturate(&r->b, value);
    if (vsir_is_constant(r->program, value))
    {
        const uint64_t bits = tpf_value(r, value)->bits;

        halves[0] = tpf_u32(r, (uint32_t)bits);
        halves[1] = tpf_u32(r, (uint32_t)(bits >> 32));
        return;
    }
    value = vsir_build_bitcast(&r->b, VSIR_VECTOR(VSIR_U32, 2), value);
    halves[0] = vsir_build_extract(&r->b, value, 0);
    halves[1] = vsir_build_extract(&r->b, value, 1);
}

/* A 32-bit source gives its first component to the first double, and its second to the second. */
static void read_sources(struct tpf_reader *r, uint32_t lane, vsir_id in[3])
{
    const struct tpf_opcode_info *info = &tpf_opcodes[r->instruction->opcode];
    const struct tpf_operand *sources = tpf_sources(r->instruction);

    for (uint32_t i = 0; i < info->source_count; ++i)
    {
        if (info->sources[i] == 'd')
            in[i] = read_double(r, &sources[i], lane);
        else if (r->instruction->opcode == TPF_OP_DMOVC)
            in[i] = tpf_read_scalar(r, &sources[i], lane, VSIR_BOOL);
        else
            in[i] = tpf_read_scalar(r, &sources[i], lane, info->sources[i] == 'f' ? VSIR_F32 : VSIR_U32);
    }
}

static vsir_id compute(struct tpf_reader *r, uint32_t component, uint32_t lane)
{
    const enum tpf_opcode opcode = r->instruction->opcode;
    struct vsir_builder *b = &r->b;
    vsir_id in[3] = {0};

    read_sources(r, lane, in);
    switch (opcode)
    {
        case TPF_OP_DADD:
            return tpf_build_float(r, VSIR_OP_FADD, component, in, 2);
        case TPF_OP_DMUL:
            return tpf_build_float(r, VSIR_OP_FMUL, component, in, 2);
        case TPF_OP_DDIV:
            return tpf_build_float(r, VSIR_OP_FDIV, component, in, 2);
        case TPF_OP_DFMA:
            return tpf_build_float(r, VSIR_OP_FMA, component, in, 3);
        case TPF_OP_DRCP:
            return tpf_build_float(
                    r, VSIR_OP_FDIV, component, WORDS(vsir_float_constant(r->program, VSIR_F64, 1), in[0]));
        case TPF_OP_DMIN:
        case TPF_OP_DMAX:
            return vsir_build2(b, opcode == TPF_OP_DMIN ? VSIR_OP_FMIN : VSIR_OP_FMAX, VSIR_F64, in[0], in[1]);
        case TPF_OP_DEQ:
        case TPF_OP_DNE:
            return vsir_build2(b, opcode == TPF_OP_DEQ ? VSIR_OP_FOEQ : VSIR_OP_FUNE, VSIR_BOOL, in[0], in[1]);
        case TPF_OP_DLT:
            return vsir_build2(b, VSIR_OP_FOLT, VSIR_BOOL, in[0], in[1]);
        case TPF_OP_DGE:
            return vsir_build2(b, VSIR_OP_FOLE, VSIR_BOOL, in[1], in[0]);
        case TPF_OP_DMOVC:
            return vsir_build_select(b, in[0], in[1], in[2]);
        case TPF_OP_DTOF:
        case TPF_OP_FTOD:
            return vsir_build1(b, VSIR_OP_FCONVERT, opcode == TPF_OP_DTOF ? VSIR_F32 : VSIR_F64, in[0]);
        case TPF_OP_DTOI:
        case TPF_OP_DTOU:
            return vsir_d3d_float_to_integer(b, VSIR_U32, opcode == TPF_OP_DTOI, in[0]);
        case TPF_OP_ITOD:
        case TPF_OP_UTOD:
            return vsir_build1(b, opcode == TPF_OP_ITOD ? VSIR_OP_STOF : VSIR_OP_UTOF, VSIR_F64, in[0]);
        default:
            return in[0];
    }
}

void tpf_translate_double(struct tpf_reader *r)
{
    const struct tpf_operand *destination = r->instruction->operands;
    const char type = tpf_opcodes[r->instruction->opcode].destinations[0];
    const uint32_t mask = tpf_write_mask(destination);
    vsir_id results[4] = {0};
    uint32_t lane = 0;

    if (type == 'd' ? (mask ^ mask >> 1) & 0x5 : __builtin_popcount(mask) > 2)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "Write mask %#" PRIx32 " does not fit one or two results.", mask);
    if (type == 'd')
    {
        FOR_EACH_COMPONENT (i, mask & 0x5)
            split_double(r, compute(r, i, i / 2), &results[i]);
    }
    else
    {
        FOR_EACH_COMPONENT (i, mask)
            results[i] = compute(r, i, lane++);
    }
    if (type == 'f')
        tpf_write_floats(r, destination, results);
    else
        tpf_write(r, destination, results);
}
