/* Computes the IR's operations with those that every loader of expressions has. */
#include "hlsl/effects/expression.h"

#define APPLY(op, ...) fx_apply(e, HLSL_OP_##op, FX_OPERANDS(__VA_ARGS__))
#define EMIT(opcode, ...) fx_emit(e, FX_OP_##opcode, FX_OPERANDS(__VA_ARGS__))

/* The instruction for an operation where there are only floats, and where there are words. */
static const struct direct
{
    uint16_t floats, words;
    uint8_t source_count;
} directs[HLSL_OP_COUNT] = {
        [HLSL_OP_NEG] = {FX_OP_NEG, FX_OP_NEG, 1},
        [HLSL_OP_ADD] = {FX_OP_ADD, FX_OP_ADD, 2},
        [HLSL_OP_MUL] = {FX_OP_MUL, FX_OP_MUL, 2},
        [HLSL_OP_DIV] = {0, FX_OP_DIV, 2},
        [HLSL_OP_MIN] = {FX_OP_MIN, FX_OP_MIN, 2},
        [HLSL_OP_MAX] = {FX_OP_MAX, FX_OP_MAX, 2},
        [HLSL_OP_RCP] = {FX_OP_RCP, FX_OP_RCP, 1},
        [HLSL_OP_RSQ] = {FX_OP_RSQ, FX_OP_RSQ, 1},
        [HLSL_OP_SQRT] = {0, FX_OP_SQRT, 1},
        [HLSL_OP_EXP2] = {FX_OP_EXP, FX_OP_EXP, 1},
        [HLSL_OP_LOG2] = {FX_OP_LOG, FX_OP_LOG, 1},
        [HLSL_OP_SIN] = {FX_OP_SIN, FX_OP_SIN, 1},
        [HLSL_OP_COS] = {FX_OP_COS, FX_OP_COS, 1},
        [HLSL_OP_FRACTION] = {FX_OP_FRC, FX_OP_FRC, 1},
        [HLSL_OP_FLOOR] = {0, FX_OP_FLOOR, 1},
        [HLSL_OP_CEIL] = {0, FX_OP_CEIL, 1},
        [HLSL_OP_FTOU] = {0, FX_OP_FTOU, 1},
        [HLSL_OP_ITOF] = {FX_OP_MOV, FX_OP_ITOF, 1},
        [HLSL_OP_UTOF] = {FX_OP_MOV, FX_OP_UTOF, 1},
        [HLSL_OP_SELECT] = {0, FX_OP_MOVC, 3},
        [HLSL_OP_INEG] = {FX_OP_NEG, FX_OP_INEG, 1},
        [HLSL_OP_IADD] = {FX_OP_ADD, FX_OP_IADD, 2},
        [HLSL_OP_IMUL] = {FX_OP_MUL, FX_OP_IMUL, 2},
        [HLSL_OP_UDIV] = {0, FX_OP_UDIV, 2},
        [HLSL_OP_IMIN] = {FX_OP_MIN, FX_OP_IMIN, 2},
        [HLSL_OP_IMAX] = {FX_OP_MAX, FX_OP_IMAX, 2},
        [HLSL_OP_UMIN] = {FX_OP_MIN, FX_OP_UMIN, 2},
        [HLSL_OP_UMAX] = {FX_OP_MAX, FX_OP_UMAX, 2},
        [HLSL_OP_IEQ] = {0, FX_OP_BIEQ, 2},
        [HLSL_OP_INE] = {0, FX_OP_BINE, 2},
        [HLSL_OP_ILT] = {0, FX_OP_BILT, 2},
        [HLSL_OP_IGE] = {0, FX_OP_BIGE, 2},
        [HLSL_OP_ULT] = {0, FX_OP_BULT, 2},
        [HLSL_OP_UGE] = {0, FX_OP_BUGE, 2},
        [HLSL_OP_NOT] = {0, FX_OP_NOT, 1},
        [HLSL_OP_AND] = {0, FX_OP_AND, 2},
        [HLSL_OP_OR] = {0, FX_OP_OR, 2},
        [HLSL_OP_XOR] = {0, FX_OP_XOR, 2},
        [HLSL_OP_SHL] = {0, FX_OP_ISHL, 2},
        [HLSL_OP_ISHR] = {0, FX_OP_ISHR, 2},
        [HLSL_OP_USHR] = {0, FX_OP_USHR, 2},
};

static struct fx_operand refuse(struct fx_expression *e)
{
    hlsl_error(e->c, HLSL_ERROR_PROFILE, "The value of a state in %s cannot use doubles or this operation on bits.",
            e->c->profile->name);
    hlsl_stop_on_error(e->c);
    return fx_integer(0);
}

static struct fx_operand as_bool(struct fx_operand value, bool is_bool)
{
    value.is_bool = is_bool;
    return value;
}

static struct fx_operand subtract(struct fx_expression *e, struct fx_operand x, struct fx_operand y)
{
    return APPLY(ADD, x, APPLY(NEG, y));
}

/* Halves go to the even neighbour. */
static struct fx_operand round_to_even(struct fx_expression *e, struct fx_operand x)
{
    const struct fx_operand down = APPLY(FLOOR, x), rest = APPLY(FRACTION, x), up = APPLY(ADD, down, fx_float(1.0f));
    const struct fx_operand is_odd = APPLY(LT, fx_float(0.0f), APPLY(FRACTION, APPLY(MUL, down, fx_float(0.5f))));
    const struct fx_operand is_half = APPLY(GE, rest, fx_float(0.5f)), is_more = APPLY(LT, fx_float(0.5f), rest);

    return APPLY(SELECT, APPLY(SELECT, is_odd, is_half, is_more), up, down);
}

static struct fx_operand with_sign(struct fx_expression *e, struct fx_operand size, struct fx_operand is_negative)
{
    return APPLY(SELECT, is_negative, APPLY(INEG, size), size);
}

static struct fx_operand divide_signed(struct fx_expression *e, struct fx_operand x, struct fx_operand y)
{
    const struct fx_operand x_is_negative = APPLY(ILT, x, fx_integer(0)), y_is_negative = APPLY(ILT, y, fx_integer(0));
    const struct fx_operand dividend = with_sign(e, x, x_is_negative), divisor = with_sign(e, y, y_is_negative);
    const struct fx_operand size = APPLY(UDIV, dividend, divisor);

    return with_sign(e, size, APPLY(XOR, x_is_negative, y_is_negative));
}

/* The formulas that hold for both kinds of number. */
static struct fx_operand expand(struct fx_expression *e, enum hlsl_op op, const struct fx_operand *x)
{
    struct fx_operand part;

    switch (op)
    {
        case HLSL_OP_MOV:
        case HLSL_OP_PRECISE:
        case HLSL_OP_NON_UNIFORM:
            return x[0];
        case HLSL_OP_ABS:
            return APPLY(MAX, x[0], APPLY(NEG, x[0]));
        case HLSL_OP_SATURATE:
            return APPLY(MIN, APPLY(MAX, x[0], fx_float(0.0f)), fx_float(1.0f));
        case HLSL_OP_MAD:
            return APPLY(ADD, APPLY(MUL, x[0], x[1]), x[2]);
        case HLSL_OP_REM:
            return subtract(e, x[0], APPLY(MUL, APPLY(TRUNCATE, APPLY(DIV, x[0], x[1])), x[1]));
        case HLSL_OP_ROUND:
            return round_to_even(e, x[0]);
        case HLSL_OP_TRUNCATE:
            part = APPLY(MAX, APPLY(FLOOR, x[0]), fx_float(0.0f));
            return APPLY(ADD, APPLY(MIN, APPLY(CEIL, x[0]), fx_float(0.0f)), part);
        case HLSL_OP_GE:
            return APPLY(NOT, APPLY(LT, x[0], x[1]));
        case HLSL_OP_EQ:
            return APPLY(NOT, APPLY(NE, x[0], x[1]));
        case HLSL_OP_NE:
            part = APPLY(LT, x[0], x[1]);
            return APPLY(OR, APPLY(LT, x[1], x[0]), part);
        case HLSL_OP_IMAD:
            return APPLY(IADD, APPLY(IMUL, x[0], x[1]), x[2]);
        case HLSL_OP_IDIV:
            return divide_signed(e, x[0], x[1]);
        case HLSL_OP_IREM:
            return APPLY(IMAD, APPLY(INEG, APPLY(IDIV, x[0], x[1])), x[1], x[0]);
        case HLSL_OP_UREM:
            return APPLY(IMAD, APPLY(INEG, APPLY(UDIV, x[0], x[1])), x[1], x[0]);
        default:
            return refuse(e);
    }
}

static struct fx_operand expand_in_words(struct fx_expression *e, enum hlsl_op op, const struct fx_operand *x)
{
    struct fx_operand size;

    switch (op)
    {
        case HLSL_OP_LT:
            return EMIT(FTOB, APPLY(MAX, subtract(e, x[1], x[0]), fx_float(0.0f)));
        case HLSL_OP_FTOI:
            size = APPLY(FTOU, APPLY(ABS, x[0]));
            return with_sign(e, size, APPLY(LT, x[0], fx_float(0.0f)));
        default:
            return expand(e, op, x);
    }
}

static struct fx_operand select_float(
        struct fx_expression *e, struct fx_operand condition, struct fx_operand x, struct fx_operand y)
{
    if (!condition.is_bool)
        condition = APPLY(INE, condition, fx_integer(0));
    return as_bool(EMIT(CMP, condition, y, x), x.is_bool && y.is_bool);
}

static struct fx_operand expand_in_floats(struct fx_expression *e, enum hlsl_op op, const struct fx_operand *x)
{
    switch (op)
    {
        case HLSL_OP_DIV:
            return APPLY(MUL, x[0], APPLY(RCP, x[1]));
        case HLSL_OP_SQRT:
            return APPLY(RCP, APPLY(RSQ, x[0]));
        case HLSL_OP_FLOOR:
            return subtract(e, x[0], APPLY(FRACTION, x[0]));
        case HLSL_OP_CEIL:
            return APPLY(NEG, APPLY(FLOOR, APPLY(NEG, x[0])));
        case HLSL_OP_FTOI:
        case HLSL_OP_FTOU:
            return APPLY(TRUNCATE, x[0]);
        case HLSL_OP_UDIV:
            /* The half keeps a reciprocal that was rounded down from losing an exact quotient. */
            return APPLY(FLOOR, APPLY(DIV, APPLY(ADD, x[0], fx_float(0.5f)), x[1]));
        case HLSL_OP_SELECT:
            return select_float(e, x[0], x[1], x[2]);
        case HLSL_OP_LT:
        case HLSL_OP_ILT:
        case HLSL_OP_ULT:
            return as_bool(EMIT(NEG, EMIT(LT, x[0], x[1])), true);
        case HLSL_OP_GE:
        case HLSL_OP_IGE:
        case HLSL_OP_UGE:
            return as_bool(EMIT(NEG, EMIT(GE, x[0], x[1])), true);
        case HLSL_OP_IEQ:
            return APPLY(EQ, x[0], x[1]);
        case HLSL_OP_INE:
            return APPLY(NE, x[0], x[1]);
        case HLSL_OP_NOT:
            return as_bool(subtract(e, fx_float(-1.0f), x[0]), x[0].is_bool);
        case HLSL_OP_AND:
            if (x[0].is_bool)
                return select_float(e, x[0], x[1], fx_integer(0));
            return x[1].is_bool ? select_float(e, x[1], x[0], fx_integer(0)) : refuse(e);
        case HLSL_OP_OR:
            return x[0].is_bool && x[1].is_bool ? as_bool(EMIT(MIN, x[0], x[1]), true) : refuse(e);
        case HLSL_OP_XOR:
            return x[0].is_bool && x[1].is_bool ? APPLY(NE, x[0], x[1]) : refuse(e);
        default:
            return expand(e, op, x);
    }
}

struct fx_operand fx_apply(struct fx_expression *e, enum hlsl_op op, const struct fx_operand *x)
{
    const enum fx_opcode opcode = e->has_only_floats ? directs[op].floats : directs[op].words;
    struct fx_operand sources[3] = {0};

    if (!opcode)
        return e->has_only_floats ? expand_in_floats(e, op, x) : expand_in_words(e, op, x);
    memcpy(sources, x, directs[op].source_count * sizeof(*x));
    return fx_emit(e, opcode, sources);
}
