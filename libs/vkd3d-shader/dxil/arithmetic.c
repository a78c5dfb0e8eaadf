/* LLVM's binary operators, comparisons and casts. */
#include "dxil/reader.h"

#define UNSAFE_ALGEBRA 0x1

enum binary_operator
{
    BINARY_ADD,
    BINARY_SUB,
    BINARY_MUL,
    BINARY_UDIV,
    BINARY_SDIV,
    BINARY_UREM,
    BINARY_SREM,
    BINARY_SHL,
    BINARY_LSHR,
    BINARY_ASHR,
    BINARY_AND,
    BINARY_OR,
    BINARY_XOR,
    BINARY_COUNT,
};

enum cast_operator
{
    CAST_TRUNC,
    CAST_ZEXT,
    CAST_SEXT,
    CAST_FPTOUI,
    CAST_FPTOSI,
    CAST_UITOFP,
    CAST_SITOFP,
    CAST_FPTRUNC,
    CAST_FPEXT,
    CAST_BITCAST = 11,
    CAST_ADDRESS_SPACE,
};

enum predicate
{
    FLOAT_FALSE,
    FLOAT_ORDERED = 7,
    FLOAT_UNORDERED,
    FLOAT_TRUE = 15,
    INTEGER_EQ = 32,
    INTEGER_NE,
    INTEGER_SGT = 38,
    PREDICATE_LIMIT = 42,
};

typedef struct dxil_value scalar_operation(
        struct dxil_reader *r, struct dxil_value *a, struct dxil_value *b, uint32_t code, uint32_t extra);

/* Vectors survive only in libraries. */
static NEVER_INLINE struct dxil_value for_each_element(struct dxil_reader *r, scalar_operation *operation,
        struct dxil_value a, struct dxil_value b, uint32_t code, uint32_t extra)
{
    const struct dxil_value result = dxil_new_aggregate(r, a.count);

    for (uint32_t i = 0; i < a.count; ++i)
    {
        struct dxil_value x = dxil_part(r, a, i), y = dxil_part(r, b, i);

        dxil_set_part(r, result, i, operation(r, &x, &y, code, extra));
    }
    return result;
}

static _Noreturn void fail_operator(struct dxil_reader *r, const char *kind, uint32_t code)
{
    reader_fail(r, DXIL_ERROR_TYPE,
            "The %s at value %" PRIu32 " has code %" PRIu32 ", which does not suit its operands.", kind, r->next_value,
            code);
}

static vsir_id logical_binary(struct dxil_reader *r, vsir_id x, vsir_id y, uint32_t code)
{
    if (code == BINARY_AND || code == BINARY_MUL)
        return vsir_build2(&r->b, VSIR_OP_LOGICAL_AND, VSIR_BOOL, x, y);
    if (code == BINARY_OR)
        return vsir_build2(&r->b, VSIR_OP_LOGICAL_OR, VSIR_BOOL, x, y);
    if (code != BINARY_XOR && code != BINARY_ADD && code != BINARY_SUB)
        fail_operator(r, "operator", code);
    if (vsir_is_constant(r->program, y) && vsir_get(r->program, y)->bits)
        return vsir_build1(&r->b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, x);
    return vsir_build2(&r->b, VSIR_OP_LOGICAL_NE, VSIR_BOOL, x, y);
}

static vsir_id divide_or_shift(struct dxil_reader *r, struct dxil_value *a, struct dxil_value *b, uint32_t code)
{
    static const uint16_t ops[BINARY_COUNT] = {[BINARY_UDIV] = VSIR_OP_UDIV,
            [BINARY_SDIV] = VSIR_OP_SDIV,
            [BINARY_UREM] = VSIR_OP_UREM,
            [BINARY_SHL] = VSIR_OP_SHL,
            [BINARY_LSHR] = VSIR_OP_USHR,
            [BINARY_ASHR] = VSIR_OP_SSHR};
    const bool is_signed = code == BINARY_SDIV || code == BINARY_SREM || code == BINARY_ASHR;
    const vsir_id x = code == BINARY_SHL ? a->id : dxil_extended_id(r, a, is_signed);

    if (code >= BINARY_SHL)
        return vsir_d3d_shift(&r->b, ops[code], x, b->id);
    if (code == BINARY_SREM)
        return vsir_d3d_signed_remainder(&r->b, x, dxil_extended_id(r, b, true));
    return vsir_d3d_divide(&r->b, ops[code], x, dxil_extended_id(r, b, is_signed));
}

#define INTEGER_OPS \
    { \
        [BINARY_ADD] = VSIR_OP_IADD, [BINARY_SUB] = VSIR_OP_ISUB, [BINARY_MUL] = VSIR_OP_IMUL, \
        [BINARY_AND] = VSIR_OP_AND, [BINARY_OR] = VSIR_OP_OR, [BINARY_XOR] = VSIR_OP_XOR \
    }
#define FLOAT_OPS \
    { \
        [BINARY_ADD] = VSIR_OP_FADD, [BINARY_SUB] = VSIR_OP_FSUB, [BINARY_MUL] = VSIR_OP_FMUL, \
        [BINARY_SDIV] = VSIR_OP_FDIV, [BINARY_SREM] = VSIR_OP_FREM \
    }

/* By type: the operators that are one vsir operation. */
static const uint8_t plain_ops[VSIR_HANDLE][BINARY_COUNT] = {[VSIR_U16] = INTEGER_OPS,
        [VSIR_U32] = INTEGER_OPS,
        [VSIR_U64] = INTEGER_OPS,
        [VSIR_F16] = FLOAT_OPS,
        [VSIR_F32] = FLOAT_OPS,
        [VSIR_F64] = FLOAT_OPS};

/* LLVM writes negation as a subtraction from minus zero. */
static ALWAYS_INLINE bool is_negation(enum vsir_opcode op, const struct dxil_value *a)
{
    return op == VSIR_OP_FSUB && (a->flags & DXIL_CONSTANT) && a->bits == 1ull << (vsir_type_bits(a->scalar.type) - 1);
}

/* DXC adds 0 to the index of a resource and of each vector in an array. */
static ALWAYS_INLINE bool adds_zero(enum vsir_opcode op, const struct dxil_value *value)
{
    return op == VSIR_OP_IADD && (value->flags & DXIL_CONSTANT) && !value->bits;
}

static ALWAYS_INLINE uint8_t binary_flags(vsir_type type, uint32_t flags)
{
    return (vsir_type_is_float(type) & !(flags & UNSAFE_ALGEBRA)) ? VSIR_FLAG_PRECISE : 0;
}

static struct dxil_value binary(
        struct dxil_reader *r, struct dxil_value *a, struct dxil_value *b, uint32_t code, uint32_t flags)
{
    const vsir_id x = dxil_scalar_id(r, a), y = dxil_typed_id(r, b, a->scalar.type);
    const vsir_type type = a->scalar.type;
    const enum vsir_opcode op = code < BINARY_COUNT ? plain_ops[type][code] : VSIR_OP_NOP;
    vsir_id id;

    if (UNLIKELY(code >= BINARY_COUNT || (vsir_type_is_float(type) && !op)))
        fail_operator(r, "operator", code);
    if (UNLIKELY(type == VSIR_BOOL))
        return dxil_scalar_value(a->scalar, logical_binary(r, x, y, code));
    if (!op)
        return dxil_scalar_value(a->scalar, divide_or_shift(r, a, b, code));
    if (is_negation(op, a))
        return dxil_scalar_value(a->scalar, vsir_build1(&r->b, VSIR_OP_FNEG, type, y));
    if (adds_zero(op, a) || adds_zero(op, b))
        return dxil_scalar_value(a->scalar, adds_zero(op, a) ? y : x);

    id = vsir_build2(&r->b, op, type, x, y);
    vsir_get(r->program, id)->flags = binary_flags(type, flags);
    return dxil_scalar_value(a->scalar, id);
}

static NEVER_INLINE struct dxil_value translate_any_binary(
        struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value *a = dxil_take_typed_value(r, &operands), *b = dxil_take_value(r, &operands);
    const uint32_t code = dxil_take_word(r, &operands), flags = operands.next < operands.end ? *operands.next : 0;

    if (UNLIKELY(a->kind == DXIL_VALUE_AGGREGATE))
        return for_each_element(r, binary, *a, *b, code, flags);
    return binary(r, a, b, code, flags);
}

/* A third of a shader's instructions are one plain operation on two scalars that are in vsir already. */
struct dxil_value dxil_translate_binary(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    const uint32_t *words = instruction->operands;

    if (UNLIKELY(!dxil_refers_back(r, words[0]) || !dxil_refers_back(r, words[1]) || words[2] >= BINARY_COUNT))
        return translate_any_binary(r, instruction);

    const struct dxil_value *a = &r->values[r->next_value - words[0]], *b = &r->values[r->next_value - words[1]];

    if (UNLIKELY(!dxil_is_made_scalar(a) || !dxil_is_made_scalar(b) || a->scalar.type != b->scalar.type))
        return translate_any_binary(r, instruction);

    const struct dxil_scalar scalar = a->scalar;
    const enum vsir_opcode op = plain_ops[scalar.type][words[2]];

    if (UNLIKELY(!op || is_negation(op, a) || adds_zero(op, a) || adds_zero(op, b) || !vsir_has_room(r->b.program, 2)))
        return translate_any_binary(r, instruction);

    const uint8_t flags = binary_flags(scalar.type, instruction->count > 3 ? words[3] : 0);

    return dxil_scalar_value(scalar, vsir_build_in_room(&r->b, op, scalar.type, flags, 0, WORDS(a->id, b->id)));
}

static vsir_id compare_order(struct dxil_reader *r, vsir_id x, vsir_id y, uint32_t predicate)
{
    vsir_id unordered;

    if (predicate == FLOAT_FALSE || predicate == FLOAT_TRUE)
        return vsir_constant(r->program, VSIR_BOOL, predicate == FLOAT_TRUE);
    unordered = vsir_build1(&r->b, VSIR_OP_IS_NAN, VSIR_BOOL, x);
    unordered = vsir_build2(
            &r->b, VSIR_OP_LOGICAL_OR, VSIR_BOOL, unordered, vsir_build1(&r->b, VSIR_OP_IS_NAN, VSIR_BOOL, y));
    return predicate == FLOAT_UNORDERED ? unordered : vsir_build1(&r->b, VSIR_OP_LOGICAL_NOT, VSIR_BOOL, unordered);
}

static struct dxil_value compare(
        struct dxil_reader *r, struct dxil_value *a, struct dxil_value *b, uint32_t predicate, uint32_t unused)
{
    static const struct
    {
        uint16_t op;
        bool swaps;
    } rows[PREDICATE_LIMIT] = {[1] = {VSIR_OP_FOEQ, false},
            {VSIR_OP_FOLT, true},
            {VSIR_OP_FOLE, true},
            {VSIR_OP_FOLT, false},
            {VSIR_OP_FOLE, false},
            {VSIR_OP_FONE, false},
            [9] = {VSIR_OP_FUEQ, false},
            {VSIR_OP_FULT, true},
            {VSIR_OP_FULE, true},
            {VSIR_OP_FULT, false},
            {VSIR_OP_FULE, false},
            {VSIR_OP_FUNE, false},
            [INTEGER_EQ] = {VSIR_OP_IEQ, false},
            {VSIR_OP_INE, false},
            {VSIR_OP_ULT, true},
            {VSIR_OP_ULE, true},
            {VSIR_OP_ULT, false},
            {VSIR_OP_ULE, false},
            {VSIR_OP_SLT, true},
            {VSIR_OP_SLE, true},
            {VSIR_OP_SLT, false},
            {VSIR_OP_SLE, false}};
    const bool is_equality = predicate == INTEGER_EQ || predicate == INTEGER_NE;
    const vsir_id x = dxil_extended_id(r, a, predicate >= INTEGER_SGT);
    const vsir_id y = dxil_extended_id(r, b, predicate >= INTEGER_SGT);
    const vsir_type type = a->scalar.type;
    vsir_id id;

    (void)unused;
    if (type != b->scalar.type || predicate >= PREDICATE_LIMIT || (type == VSIR_BOOL && !is_equality)
            || (vsir_type_is_float(type) ? predicate > FLOAT_TRUE : predicate < INTEGER_EQ))
        fail_operator(r, "comparison", predicate);

    /* Folding here is what makes dx.break's test a constant. */
    if (is_equality && vsir_is_constant(r->program, x) && vsir_is_constant(r->program, y))
        id = vsir_constant(r->program, VSIR_BOOL, (x == y) == (predicate == INTEGER_EQ));
    else if (type == VSIR_BOOL)
        id = vsir_build2(&r->b, predicate == INTEGER_EQ ? VSIR_OP_LOGICAL_EQ : VSIR_OP_LOGICAL_NE, VSIR_BOOL, x, y);
    else if (!rows[predicate].op)
        id = compare_order(r, x, y, predicate);
    else
        id = vsir_build2(
                &r->b, rows[predicate].op, VSIR_BOOL, rows[predicate].swaps ? y : x, rows[predicate].swaps ? x : y);
    return dxil_scalar_value((struct dxil_scalar){VSIR_BOOL, 0}, id);
}

struct dxil_value dxil_translate_compare(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value *a = dxil_take_typed_value(r, &operands), *b = dxil_take_value(r, &operands);
    const uint32_t predicate = dxil_take_word(r, &operands);

    if (UNLIKELY(a->kind == DXIL_VALUE_AGGREGATE))
        return for_each_element(r, compare, *a, *b, predicate, 0);
    return compare(r, a, b, predicate, 0);
}

static vsir_id from_bool(struct dxil_reader *r, vsir_id condition, vsir_type to, bool is_signed)
{
    const vsir_id one = vsir_type_is_float(to) ? vsir_float_constant(r->program, to, is_signed ? -1.0 : 1.0)
                                               : vsir_constant(r->program, to, is_signed ? UINT64_MAX : 1);

    return vsir_build_select(&r->b, condition, one, vsir_constant(r->program, to, 0));
}

static vsir_id to_bool(struct dxil_reader *r, vsir_id integer)
{
    const vsir_type type = vsir_type_of(r->program, integer);
    const vsir_id low_bit = vsir_build2(&r->b, VSIR_OP_AND, type, integer, vsir_constant(r->program, type, 1));

    return vsir_build2(&r->b, VSIR_OP_INE, VSIR_BOOL, low_bit, vsir_constant(r->program, type, 0));
}

static vsir_id reinterpret(struct dxil_reader *r, struct dxil_value *value, struct dxil_scalar to)
{
    if (vsir_type_bits(value->scalar.type) != vsir_type_bits(to.type))
        fail_operator(r, "cast", CAST_BITCAST);
    return vsir_build_bitcast(&r->b, to.type, value->id);
}

static struct dxil_value cast(
        struct dxil_reader *r, struct dxil_value *value, struct dxil_value *unused, uint32_t code, uint32_t type)
{
    const struct dxil_scalar to = r->module.types.items[type].scalar;
    const bool is_signed = code == CAST_SEXT || code == CAST_FPTOSI || code == CAST_SITOFP;
    const bool from_float = code == CAST_FPTOUI || code == CAST_FPTOSI || code >= CAST_FPTRUNC;
    vsir_id id = dxil_scalar_id(r, value);

    (void)unused;
    if (code == CAST_BITCAST)
        return dxil_scalar_value(to, reinterpret(r, value, to));
    if (code > CAST_FPEXT || !to.type || from_float != vsir_type_is_float(value->scalar.type)
            || (code >= CAST_UITOFP) != vsir_type_is_float(to.type))
        fail_operator(r, "cast", code);

    if (value->scalar.type == VSIR_BOOL)
        return dxil_scalar_value(to, from_bool(r, id, to.type, is_signed));
    if (code == CAST_FPTOUI || code == CAST_FPTOSI)
        id = vsir_d3d_float_to_integer(&r->b, to.type == VSIR_BOOL ? VSIR_U32 : to.type, is_signed, id);
    else if (code != CAST_TRUNC)
        id = dxil_extended_id(r, value, is_signed);

    if (code == CAST_UITOFP || code == CAST_SITOFP)
        return dxil_scalar_value(to, vsir_build1(&r->b, is_signed ? VSIR_OP_STOF : VSIR_OP_UTOF, to.type, id));
    return dxil_scalar_value(to, to.type == VSIR_BOOL ? to_bool(r, id) : dxil_resize(r, id, to.type, is_signed));
}

struct dxil_value dxil_translate_cast(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    struct dxil_value *value = dxil_take_typed_value(r, &operands);
    const uint32_t type = dxil_take_word(r, &operands), code = dxil_take_word(r, &operands);

    /* A pointer does not know its type; each access states one. */
    if (dxil_type_at(&r->module, type)->kind == DXIL_TYPE_POINTER && code >= CAST_BITCAST)
        return *value;
    if (UNLIKELY(value->kind == DXIL_VALUE_AGGREGATE))
        return for_each_element(r, cast, *value, *value, code, type);
    return cast(r, value, NULL, code, type);
}
