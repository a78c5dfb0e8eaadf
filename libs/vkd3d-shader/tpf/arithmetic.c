/* Arithmetic on 32-bit components. */
#include "tpf/reader.h"

/* The instructions that are one vsir operation on each component, or that pass one to a helper. */
static const uint8_t operations[TPF_OP_COUNT] = {
        [TPF_OP_DIV] = VSIR_OP_FDIV,
        [TPF_OP_MIN] = VSIR_OP_FMIN,
        [TPF_OP_MAX] = VSIR_OP_FMAX,
        [TPF_OP_EXP] = VSIR_OP_EXP2,
        [TPF_OP_LOG] = VSIR_OP_LOG2,
        [TPF_OP_FRC] = VSIR_OP_FRACT,
        [TPF_OP_RSQ] = VSIR_OP_RSQ,
        [TPF_OP_SQRT] = VSIR_OP_SQRT,
        [TPF_OP_ROUND_NE] = VSIR_OP_ROUND_EVEN,
        [TPF_OP_ROUND_NI] = VSIR_OP_FLOOR,
        [TPF_OP_ROUND_PI] = VSIR_OP_CEIL,
        [TPF_OP_ROUND_Z] = VSIR_OP_TRUNC,
        [TPF_OP_DERIV_RTX] = VSIR_OP_DDX_COARSE,
        [TPF_OP_DERIV_RTY] = VSIR_OP_DDY_COARSE,
        [TPF_OP_DERIV_RTX_COARSE] = VSIR_OP_DDX_COARSE,
        [TPF_OP_DERIV_RTY_COARSE] = VSIR_OP_DDY_COARSE,
        [TPF_OP_DERIV_RTX_FINE] = VSIR_OP_DDX_FINE,
        [TPF_OP_DERIV_RTY_FINE] = VSIR_OP_DDY_FINE,
        [TPF_OP_ITOF] = VSIR_OP_STOF,
        [TPF_OP_UTOF] = VSIR_OP_UTOF,
        [TPF_OP_EQ] = VSIR_OP_FOEQ,
        [TPF_OP_NE] = VSIR_OP_FUNE,
        [TPF_OP_LT] = VSIR_OP_FOLT,
        [TPF_OP_GE] = VSIR_OP_FOLE,
        [TPF_OP_IEQ] = VSIR_OP_IEQ,
        [TPF_OP_INE] = VSIR_OP_INE,
        [TPF_OP_ILT] = VSIR_OP_SLT,
        [TPF_OP_IGE] = VSIR_OP_SLE,
        [TPF_OP_ULT] = VSIR_OP_ULT,
        [TPF_OP_UGE] = VSIR_OP_ULE,
        [TPF_OP_AND] = VSIR_OP_AND,
        [TPF_OP_OR] = VSIR_OP_OR,
        [TPF_OP_XOR] = VSIR_OP_XOR,
        [TPF_OP_NOT] = VSIR_OP_NOT,
        [TPF_OP_INEG] = VSIR_OP_INEG,
        [TPF_OP_IMIN] = VSIR_OP_SMIN,
        [TPF_OP_IMAX] = VSIR_OP_SMAX,
        [TPF_OP_UMIN] = VSIR_OP_UMIN,
        [TPF_OP_UMAX] = VSIR_OP_UMAX,
        [TPF_OP_ISHL] = VSIR_OP_SHL,
        [TPF_OP_ISHR] = VSIR_OP_SSHR,
        [TPF_OP_USHR] = VSIR_OP_USHR,
        [TPF_OP_COUNTBITS] = VSIR_OP_BIT_COUNT,
        [TPF_OP_BFREV] = VSIR_OP_BIT_REVERSE,
        [TPF_OP_FIRSTBIT_LO] = VSIR_OP_FIND_LSB,
        [TPF_OP_UBFE] = VSIR_OP_UBFE,
        [TPF_OP_IBFE] = VSIR_OP_SBFE,
        [TPF_OP_CHECK_ACCESS_FULLY_MAPPED] = VSIR_OP_IS_RESIDENT,
};

static bool is_precise(const struct tpf_reader *r, uint32_t component)
{
    return !r->refactoring_allowed || tpf_get(r->instruction->token, TPF_OPCODE_PRECISE_MASK) >> component & 1;
}

vsir_id tpf_build_float(
        struct tpf_reader *r, enum vsir_opcode op, uint32_t component, const vsir_id *operands, uint32_t count)
{
    const vsir_type type = vsir_type_scalar(vsir_type_of(r->program, operands[0]));
    const vsir_id id = vsir_build_inline(&r->b, op, type, 0, operands, count);

    if (is_precise(r, component))
        vsir_get(r->program, id)->flags |= VSIR_FLAG_PRECISE;
    return id;
}

static vsir_id build_unfused_mad(struct tpf_reader *r, uint32_t component, const vsir_id *in)
{
    const vsir_id product = tpf_build_float(r, VSIR_OP_FMUL, component, in, 2);
    const vsir_id sum = tpf_build_float(r, VSIR_OP_FADD, component, WORDS(product, in[2]));

    vsir_get(r->program, sum)->flags |= VSIR_FLAG_MAD;
    return sum;
}

/* TPF subtracts by adding a negated source. Reorders the pair if need be, and returns whether to subtract. */
static bool find_subtraction(const struct tpf_reader *r, enum vsir_opcode negation, vsir_id pair[2])
{
    const uint32_t negated = tpf_value(r, pair[1])->op == negation;
    const vsir_id other = pair[!negated];

    if (tpf_value(r, pair[negated])->op != negation)
        return false;
    pair[1] = tpf_value(r, pair[negated])->operands[0];
    pair[0] = other;
    return true;
}

static vsir_id compute(struct tpf_reader *r, uint32_t component, vsir_id *in)
{
    const enum tpf_opcode opcode = r->instruction->opcode;
    const struct tpf_opcode_info *info = &tpf_opcodes[opcode];
    const enum vsir_opcode op = operations[opcode];
    struct vsir_builder *b = &r->b;

    switch (opcode)
    {
        case TPF_OP_DIV:
            return tpf_build_float(r, op, component, in, 2);
        case TPF_OP_MAD:
            return build_unfused_mad(r, component, in);
        case TPF_OP_RCP:
            return tpf_build_float(
                    r, VSIR_OP_FDIV, component, WORDS(vsir_float_constant(r->program, VSIR_F32, 1), in[0]));
        case TPF_OP_EQ:
        case TPF_OP_NE:
        case TPF_OP_LT:
        case TPF_OP_IEQ:
        case TPF_OP_INE:
        case TPF_OP_ILT:
        case TPF_OP_ULT:
        case TPF_OP_CHECK_ACCESS_FULLY_MAPPED:
            return vsir_build(b, op, VSIR_BOOL, 0, in, info->source_count);
        case TPF_OP_GE:
        case TPF_OP_IGE:
        case TPF_OP_UGE:
            return vsir_build2(b, op, VSIR_BOOL, in[1], in[0]);
        case TPF_OP_IADD:
            if (find_subtraction(r, VSIR_OP_INEG, in))
                return vsir_build_u32_op(b, VSIR_OP_ISUB, in[0], in[1]);
            return vsir_build_u32_op(b, VSIR_OP_IADD, in[0], in[1]);
        case TPF_OP_AND:
        case TPF_OP_OR:
        case TPF_OP_XOR:
            return vsir_build_u32_op(b, op, in[0], in[1]);
        case TPF_OP_IMAD:
        case TPF_OP_UMAD:
            return vsir_build_u32_op(b, VSIR_OP_IADD, vsir_build_u32_op(b, VSIR_OP_IMUL, in[0], in[1]), in[2]);
        case TPF_OP_ISHL:
        case TPF_OP_ISHR:
        case TPF_OP_USHR:
            return vsir_d3d_shift(b, op, in[0], in[1]);
        case TPF_OP_FTOI:
        case TPF_OP_FTOU:
            return vsir_d3d_float_to_integer(b, VSIR_U32, opcode == TPF_OP_FTOI, in[0]);
        case TPF_OP_FIRSTBIT_HI:
        case TPF_OP_FIRSTBIT_SHI:
            return vsir_d3d_first_bit_high(b, opcode == TPF_OP_FIRSTBIT_SHI, in[0]);
        case TPF_OP_UBFE:
        case TPF_OP_IBFE:
            return vsir_d3d_bit_field_extract(b, op, in[0], in[1], in[2]);
        case TPF_OP_BFI:
            return vsir_d3d_bit_field_insert(b, in[0], in[1], in[2], in[3]);
        case TPF_OP_F32TOF16:
            return vsir_d3d_f32_to_f16(b, in[0]);
        case TPF_OP_F16TOF32:
            return vsir_d3d_f16_to_f32(b, in[0]);
        case TPF_OP_MSAD:
            return vsir_d3d_msad(b, in[0], in[1], in[2]);
        default:
            return vsir_build(b, op, info->destinations[0] == 'f' ? VSIR_F32 : VSIR_U32, 0, in, info->source_count);
    }
}

/* fxc does logic with bitwise operations on masks. Returns 0 unless a source is still a bool. */
static vsir_id compute_on_masks(struct tpf_reader *r, uint32_t component, const struct tpf_operand *sources)
{
    const enum tpf_opcode opcode = r->instruction->opcode;
    const bool is_unary = opcode == TPF_OP_NOT;
    vsir_id x, y;

    if (sources[0].modifier || (!is_unary && sources[1].modifier))
        return 0;
    x = tpf_read_bits(r, &sources[0], component, VSIR_U32);
    y = is_unary ? 0 : tpf_read_bits(r, &sources[1], component, VSIR_U32);
    if (ssa_natural_type(&r->ssa, x) != VSIR_BOOL)
    {
        const vsir_id other = x;

        if (ssa_natural_type(&r->ssa, x = y) != VSIR_BOOL)
            return 0;
        y = other;
    }
    x = tpf_as(r, x, VSIR_BOOL);
    if (is_unary)
        return ssa_not(&r->ssa, x);
    if (!ssa_is_mask(&r->ssa, y))
        return opcode == TPF_OP_AND ? ssa_select(&r->ssa, x, y, 0) : 0;

    y = tpf_as(r, y, VSIR_BOOL);
    if (opcode == TPF_OP_AND || opcode == TPF_OP_OR)
        return vsir_build2(&r->b, opcode == TPF_OP_AND ? VSIR_OP_LOGICAL_AND : VSIR_OP_LOGICAL_OR, VSIR_BOOL, x, y);
    if (vsir_is_constant(r->program, y))
        return tpf_value(r, y)->bits == (opcode == TPF_OP_IEQ) ? x : ssa_not(&r->ssa, x);
    return vsir_build2(&r->b, opcode == TPF_OP_IEQ ? VSIR_OP_LOGICAL_EQ : VSIR_OP_LOGICAL_NE, VSIR_BOOL, x, y);
}

/* Half of most shaders is these, so they skip the general path. */
static ALWAYS_INLINE void translate_float_operation(struct tpf_reader *r, enum vsir_opcode op, uint32_t source_count)
{
    const struct tpf_operand *destination = r->instruction->operands;
    const uint32_t mask = tpf_write_mask(destination);
    vsir_id sources[3][4], results[4] = {0};

    for (uint32_t i = 0; i < source_count; ++i)
        tpf_read_components(r, &destination[1 + i], mask, VSIR_F32, sources[i]);
    FOR_EACH_COMPONENT (component, mask)
    {
        vsir_id in[3] = {sources[0][component], sources[1][component], source_count > 2 ? sources[2][component] : 0};
        const bool subtracts = op == VSIR_OP_FADD && find_subtraction(r, VSIR_OP_FNEG, in);

        results[component] = vsir_build_inline(&r->b, subtracts ? VSIR_OP_FSUB : op, VSIR_F32, 0, in, source_count);
        if (is_precise(r, component))
            vsir_get(r->program, results[component])->flags |= VSIR_FLAG_PRECISE;
    }
    tpf_write_floats(r, destination, results);
}

static void translate_componentwise(struct tpf_reader *r, bool may_take_masks)
{
    const struct tpf_opcode_info *info = &tpf_opcodes[r->instruction->opcode];
    const struct tpf_operand *destination = r->instruction->operands;
    const vsir_type type = info->sources[0] == 'f' ? VSIR_F32 : VSIR_U32;
    uint32_t mask = tpf_write_mask(destination);
    vsir_id sources[4][4] = {{0}}, results[4] = {0};

    FOR_EACH_COMPONENT (i, may_take_masks ? mask : 0)
    {
        if ((results[i] = compute_on_masks(r, i, destination + 1)))
            mask &= ~(1u << i);
    }
    for (uint32_t i = 0; i < info->source_count && mask; ++i)
        tpf_read_components(r, &destination[1 + i], mask, type, sources[i]);
    FOR_EACH_COMPONENT (i, mask)
        results[i] = compute(r, i, (vsir_id[]){sources[0][i], sources[1][i], sources[2][i], sources[3][i]});
    if (info->destinations[0] == 'f')
        tpf_write_floats(r, destination, results);
    else
        tpf_write(r, destination, results);
}

/* A modifier makes a move's data floats. */
static vsir_id read_moved(struct tpf_reader *r, const struct tpf_operand *source, uint32_t component)
{
    return source->modifier ? tpf_read_scalar(r, source, component, VSIR_F32)
                            : tpf_read_bits(r, source, component, VSIR_VOID);
}

static void translate_move(struct tpf_reader *r)
{
    const struct tpf_operand *operands = r->instruction->operands;
    vsir_id results[4] = {0};

    FOR_EACH_COMPONENT (i, tpf_write_mask(&operands[0]))
        results[i] = read_moved(r, &operands[1], i);
    tpf_write_floats(r, &operands[0], results);
}

/* "movc" has one destination. "swapc" gives its second what "movc" would, and its first the other source. */
static void translate_conditional_move(struct tpf_reader *r)
{
    const struct tpf_operand *destinations = r->instruction->operands, *sources = tpf_sources(r->instruction);
    const uint32_t count = (uint32_t)(sources - destinations);
    vsir_id results[2][4] = {{0}};

    for (uint32_t d = 0; d < count; ++d)
    {
        const uint32_t swap = d + 1 < count;

        FOR_EACH_COMPONENT (i, tpf_write_mask(&destinations[d]))
        {
            const vsir_id condition = tpf_read_scalar(r, &sources[0], i, VSIR_BOOL);
            const vsir_id if_true = read_moved(r, &sources[1 + swap], i);

            results[d][i] = ssa_select(&r->ssa, condition, if_true, read_moved(r, &sources[2 - swap], i));
        }
    }
    for (uint32_t d = 0; d < count; ++d)
        tpf_write_floats(r, &destinations[d], results[d]);
}

static void translate_dot(struct tpf_reader *r, uint32_t count)
{
    const struct tpf_operand *operands = r->instruction->operands;
    const vsir_id x = tpf_read_vector(r, &operands[1], count, VSIR_F32);
    const bool is_square = !memcmp(&operands[1], &operands[2], sizeof(*operands));
    const vsir_id y = is_square ? x : tpf_read_vector(r, &operands[2], count, VSIR_F32);
    const uint32_t precise = tpf_get(r->instruction->token, TPF_OPCODE_PRECISE_MASK);
    const vsir_id dot = tpf_build_float(r, VSIR_OP_DOT, precise ? (uint32_t)__builtin_ctz(precise) : 0, WORDS(x, y));

    tpf_write_floats(r, &operands[0], (vsir_id[]){dot, dot, dot, dot});
}

static vsir_id compute_half_of_pair(struct tpf_reader *r, bool is_second, uint32_t component)
{
    const enum tpf_opcode opcode = r->instruction->opcode;
    const struct tpf_operand *sources = tpf_sources(r->instruction);
    const vsir_id x = tpf_read_scalar(r, &sources[0], component, opcode == TPF_OP_SINCOS ? VSIR_F32 : VSIR_U32);
    struct vsir_builder *b = &r->b;
    vsir_id y, result;

    if (opcode == TPF_OP_SINCOS)
        return vsir_build1(b, is_second ? VSIR_OP_COS : VSIR_OP_SIN, VSIR_F32, x);
    y = tpf_read_scalar(r, &sources[1], component, VSIR_U32);
    switch (opcode)
    {
        case TPF_OP_UDIV:
            return vsir_d3d_divide(b, is_second ? VSIR_OP_UREM : VSIR_OP_UDIV, x, y);
        case TPF_OP_UADDC:
            result = vsir_build_u32_op(b, VSIR_OP_IADD, x, y);
            if (!is_second)
                return result;
            result = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, result, x);
            return ssa_select(&r->ssa, result, tpf_u32(r, 1), 0);
        case TPF_OP_USUBB:
            if (!is_second)
                return vsir_build_u32_op(b, VSIR_OP_ISUB, x, y);
            result = vsir_build2(b, VSIR_OP_ULT, VSIR_BOOL, x, y);
            return ssa_select(&r->ssa, result, tpf_u32(r, 1), 0);
        default:
            if (is_second)
                return vsir_build_u32_op(b, VSIR_OP_IMUL, x, y);
            return vsir_build2(b, opcode == TPF_OP_IMUL ? VSIR_OP_SMUL_HIGH : VSIR_OP_UMUL_HIGH, VSIR_U32, x, y);
    }
}

static void translate_pair(struct tpf_reader *r)
{
    const struct tpf_operand *destinations = r->instruction->operands;
    vsir_id results[2][4] = {{0}};

    for (uint32_t d = 0; d < 2; ++d)
    {
        FOR_EACH_COMPONENT (i, tpf_write_mask(&destinations[d]))
            results[d][i] = compute_half_of_pair(r, d, i);
    }
    for (uint32_t d = 0; d < 2; ++d)
    {
        if (r->instruction->opcode == TPF_OP_SINCOS)
            tpf_write_floats(r, &destinations[d], results[d]);
        else
            tpf_write(r, &destinations[d], results[d]);
    }
}

void tpf_translate_arithmetic(struct tpf_reader *r)
{
    const enum tpf_opcode opcode = r->instruction->opcode;

    switch (opcode)
    {
        case TPF_OP_ADD:
            translate_float_operation(r, VSIR_OP_FADD, 2);
            break;
        case TPF_OP_MUL:
            translate_float_operation(r, VSIR_OP_FMUL, 2);
            break;
        case TPF_OP_MAD:
            /* Whether SPIR-V's Fma is fused may vary, which "precise" does not allow. */
            if (tpf_get(r->instruction->token, TPF_OPCODE_PRECISE_MASK))
                translate_componentwise(r, false);
            else
                translate_float_operation(r, VSIR_OP_FMA, 3);
            break;
        case TPF_OP_MOV:
            translate_move(r);
            break;
        case TPF_OP_MOVC:
        case TPF_OP_SWAPC:
            translate_conditional_move(r);
            break;
        case TPF_OP_DP2:
        case TPF_OP_DP3:
        case TPF_OP_DP4:
            translate_dot(r, opcode - TPF_OP_DP2 + 2);
            break;
        case TPF_OP_SINCOS:
        case TPF_OP_UDIV:
        case TPF_OP_IMUL:
        case TPF_OP_UMUL:
        case TPF_OP_UADDC:
        case TPF_OP_USUBB:
            translate_pair(r);
            break;
        case TPF_OP_AND:
        case TPF_OP_OR:
        case TPF_OP_XOR:
        case TPF_OP_NOT:
        case TPF_OP_IEQ:
        case TPF_OP_INE:
            translate_componentwise(r, true);
            break;
        default:
            if (vsir_traits[operations[opcode]] & VSIR_TRAIT_CONVERGENT)
                tpf_need_derivatives(r);
            translate_componentwise(r, false);
    }
}
