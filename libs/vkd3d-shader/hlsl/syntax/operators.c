/* Unary, binary, conditional and assignment operators. */
#include "hlsl/syntax/syntax.h"

#define SIGN_BIT 0x80000000u

/* Goes by columns if that is how the first operand that is not a broadcast was loaded. */
static bool prefers_columns(const struct hlsl_value *const *operands, uint32_t count, const struct hlsl_type *type)
{
    if (type->class != HLSL_MATRIX || type->rows == 1)
        return false;
    for (uint32_t i = 0; type->columns > 1 && i < count; ++i)
    {
        const struct hlsl_node *first = operands[i][0].node;

        if ((first == operands[i][1].node) != (first == operands[i][type->columns].node))
            return first != operands[i][1].node;
    }
    return true;
}

static struct hlsl_expression *map_values(struct hlsl_compiler *c, const struct hlsl_value *const *operands,
        uint32_t count, const struct hlsl_type *type, enum hlsl_base result_base, hlsl_formula *formula,
        uint32_t parameter)
{
    const bool one_by_one = type->has_doubles || result_base == HLSL_DOUBLE;
    const bool by_columns = !one_by_one && prefers_columns(operands, count, type);
    const uint32_t width = one_by_one ? 1 : by_columns ? type->rows : type->columns;
    const uint32_t step = by_columns ? type->columns : 1;
    struct hlsl_value *values = hlsl_new_values(c, type->size.components);

    for (uint32_t part = 0; part < type->size.components / width; ++part)
    {
        const uint32_t first = by_columns ? part : part * width;
        struct hlsl_value sources[3], scalars[4], result;

        for (uint32_t i = 0; i < count; ++i)
        {
            for (uint32_t j = 0; j < width; ++j)
                scalars[j] = operands[i][first + j * step];
            sources[i] = width == 1 ? scalars[0] : hlsl_gather(c, scalars, width);
        }
        result = formula(c, sources, hlsl_machine_base(type->base), parameter);
        for (uint32_t j = 0; j < width; ++j)
            values[first + j * step] = result_base == HLSL_DOUBLE ? result : hlsl_lane(result, j);
    }
    return hlsl_new_expression(c, hlsl_with_base(c, type, result_base), values);
}

struct hlsl_expression *hlsl_map(struct hlsl_compiler *c, struct hlsl_expression *const *operands, uint32_t count,
        const struct hlsl_type *type, enum hlsl_base result_base, hlsl_formula *formula, uint32_t parameter)
{
    const struct hlsl_value *values[3];

    for (uint32_t i = 0; i < count; ++i)
    {
        if (operands[i]->type->size.components > type->size.components && c->warns_of_truncation)
        {
            hlsl_warning(c, HLSL_WARNING_TRUNCATION, "Implicit truncation of %s to %s.",
                    hlsl_type_name(c, operands[i]->type), hlsl_type_name(c, type));
        }
        values[i] = hlsl_reshape(c, operands[i], type)->values;
    }
    return map_values(c, values, count, type, result_base, formula, parameter);
}

struct hlsl_value hlsl_bitwise(struct hlsl_compiler *c, struct hlsl_value result)
{
    return hlsl_is_d3dbc(c) ? OP1(BITWISE, result) : result;
}

struct hlsl_value hlsl_negate(struct hlsl_compiler *c, struct hlsl_value x, enum hlsl_base base)
{
    if (base == HLSL_DOUBLE)
        return OP2(XOR, x, hlsl_constant(c, WORDS(0, SIGN_BIT)));
    return base == HLSL_FLOAT ? OP1(NEG, x) : OP1(INEG, x);
}

struct hlsl_value hlsl_apply_operator(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t parameter)
{
#define OPS(signed_op, unsigned_op, float_op, double_op) \
    { \
        HLSL_OP_##signed_op, HLSL_OP_##unsigned_op, HLSL_OP_##float_op, HLSL_OP_##double_op \
    }
    static const uint8_t ops[][4] = {
            [HLSL_ADD] = OPS(IADD, IADD, ADD, DADD),
            [HLSL_SUBTRACT] = OPS(IADD, IADD, ADD, DADD),
            [HLSL_MULTIPLY] = OPS(IMUL, IMUL, MUL, DMUL),
            [HLSL_DIVIDE] = OPS(IDIV, UDIV, DIV, DDIV),
            [HLSL_MODULO] = OPS(IREM, UREM, REM, REM),
            [HLSL_MINIMUM] = OPS(IMIN, UMIN, MIN, DMIN),
            [HLSL_MAXIMUM] = OPS(IMAX, UMAX, MAX, DMAX),
            [HLSL_SHIFT_LEFT] = OPS(SHL, SHL, SHL, SHL),
            [HLSL_SHIFT_RIGHT] = OPS(ISHR, USHR, USHR, USHR),
            [HLSL_BIT_AND] = OPS(AND, AND, AND, AND),
            [HLSL_BIT_OR] = OPS(OR, OR, OR, OR),
            [HLSL_BIT_XOR] = OPS(XOR, XOR, XOR, XOR),
            [HLSL_LESS] = OPS(ILT, ULT, LT, DLT),
            [HLSL_GREATER] = OPS(ILT, ULT, LT, DLT),
            [HLSL_LESS_EQUAL] = OPS(IGE, UGE, GE, DGE),
            [HLSL_GREATER_EQUAL] = OPS(IGE, UGE, GE, DGE),
            [HLSL_EQUAL] = OPS(IEQ, IEQ, EQ, DEQ),
            [HLSL_NOT_EQUAL] = OPS(INE, INE, NE, DNE),
            [HLSL_LOGIC_AND] = OPS(AND, AND, AND, AND),
            [HLSL_LOGIC_OR] = OPS(OR, OR, OR, OR),
    };
#undef OPS
    const enum hlsl_op op = ops[parameter][base == HLSL_DOUBLE ? 3 : base == HLSL_FLOAT ? 2 : base == HLSL_UINT];

    if (parameter == HLSL_BIT_AND || parameter == HLSL_BIT_OR)
        return hlsl_bitwise(c, hlsl_op2(c, op, x[0], x[1]));
    if (parameter == HLSL_GREATER || parameter == HLSL_LESS_EQUAL)
        return hlsl_op2(c, op, x[1], x[0]);
    return hlsl_op2(c, op, x[0], parameter == HLSL_SUBTRACT ? hlsl_negate(c, x[1], base) : x[1]);
}

bool hlsl_check_numeric(struct hlsl_compiler *c, const struct hlsl_expression *operand)
{
    if (!hlsl_is_numeric(operand->type) && !hlsl_is_error(operand))
        hlsl_error(c, HLSL_ERROR_TYPE, "A number is needed here, not %s.", hlsl_type_name(c, operand->type));
    return hlsl_is_numeric(operand->type);
}

static bool check_integer(struct hlsl_compiler *c, const struct hlsl_expression *operand)
{
    if (hlsl_is_floating(operand->type->base))
        hlsl_error(c, HLSL_ERROR_TYPE, "An integer is needed here, not %s.", hlsl_type_name(c, operand->type));
    return !hlsl_is_floating(operand->type->base);
}

static struct hlsl_value apply_unary(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t symbol)
{
    if (symbol == '~')
        return hlsl_bitwise(c, OP1(NOT, x[0]));
    return symbol == '+' ? x[0] : symbol == '-' ? hlsl_negate(c, x[0], base) : OP1(NOT, x[0]);
}

struct hlsl_expression *hlsl_unary(struct hlsl_compiler *c, char symbol, struct hlsl_expression *operand)
{
    enum hlsl_base base = symbol == '!' ? HLSL_BOOL : operand->type->base;

    hlsl_evaluate(c, operand);
    if (!hlsl_check_numeric(c, operand) || (symbol == '~' && !check_integer(c, operand)))
        return hlsl_error_expression(c);
    if (symbol == '-' && operand->is_literal)
    {
        if (hlsl_is_floating(base))
        {
            struct hlsl_expression *negated = hlsl_literal(c, base, -operand->literal);

            negated->has_suffix = operand->has_suffix;
            return negated;
        }
        if (base == HLSL_INT)
            return hlsl_literal(c, HLSL_INT, (int32_t)(0 - hlsl_constant_lane(operand->values[0], 0)));
    }
    if (base == HLSL_BOOL && symbol != '!')
        base = HLSL_INT;
    return hlsl_map(c, &operand, 1, hlsl_with_base(c, operand->type, base), base, apply_unary, symbol);
}

/* Returns NULL if there is none. Only the shape of the result matters. */
static const struct hlsl_type *common_shape(const struct hlsl_type *a, const struct hlsl_type *b)
{
    const struct hlsl_type *matrix = a->class == HLSL_MATRIX ? a : b;

    if (hlsl_is_single(a) || hlsl_is_single(b))
        return hlsl_is_single(a) && b->class != HLSL_SCALAR ? b : a;
    if (a->class == b->class)
    {
        if (a->rows <= b->rows && a->columns <= b->columns)
            return a;
        return b->rows <= a->rows && b->columns <= a->columns ? b : NULL;
    }
    if (a->size.components != b->size.components && matrix->rows > 1 && matrix->columns > 1)
        return NULL;
    return a->size.components <= b->size.components ? a : b;
}

enum hlsl_base hlsl_common_base(const struct hlsl_expression *a, const struct hlsl_expression *b)
{
    const enum hlsl_base x = a->type->base, y = b->type->base;

    /* A literal takes the precision of the other operand. */
    if (a->is_literal != b->is_literal && x != HLSL_DOUBLE && y != HLSL_DOUBLE && hlsl_is_floating(x)
            && hlsl_is_floating(y))
        return a->is_literal ? y : x;
    return x > y ? x : y;
}

static const struct hlsl_type *check_operands(
        struct hlsl_compiler *c, const struct hlsl_expression *a, const struct hlsl_expression *b)
{
    const struct hlsl_type *shape;

    if (!hlsl_check_numeric(c, a) || !hlsl_check_numeric(c, b))
        return NULL;
    if (!(shape = common_shape(a->type, b->type)))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Types %s and %s cannot be combined.", hlsl_type_name(c, a->type),
                hlsl_type_name(c, b->type));
    }
    return shape;
}

struct hlsl_expression *hlsl_binary(
        struct hlsl_compiler *c, enum hlsl_operator operation, struct hlsl_expression *a, struct hlsl_expression *b)
{
    const bool is_bitwise = operation >= HLSL_SHIFT_LEFT && operation <= HLSL_BIT_XOR;
    struct hlsl_expression *folded;
    const struct hlsl_type *shape;
    enum hlsl_base base;

    hlsl_values(c, a);
    hlsl_values(c, b);
    if (!(shape = check_operands(c, a, b)) || (is_bitwise && !(check_integer(c, a) && check_integer(c, b))))
        return hlsl_error_expression(c);
    base = operation == HLSL_SHIFT_LEFT || operation == HLSL_SHIFT_RIGHT ? a->type->base : hlsl_common_base(a, b);
    if (operation >= HLSL_LOGIC_AND)
        base = HLSL_BOOL;
    else if (base == HLSL_BOOL && operation != HLSL_EQUAL && operation != HLSL_NOT_EQUAL)
        base = HLSL_INT;
    if (base == HLSL_DOUBLE && operation == HLSL_MODULO)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "The remainder of doubles is not defined; cast them to float.");
        return hlsl_error_expression(c);
    }
    if ((folded = hlsl_fold_literals(c, operation, base, a, b)))
        return folded;
    return hlsl_map(c, (struct hlsl_expression *[]){a, b}, 2, hlsl_with_base(c, shape, base),
            operation >= HLSL_LESS ? HLSL_BOOL : base, hlsl_apply_operator, operation);
}

static struct hlsl_value apply_select(
        struct hlsl_compiler *c, const struct hlsl_value *x, enum hlsl_base base, uint32_t parameter)
{
    (void)base;
    (void)parameter;
    return OP3(SELECT, x[0], x[1], x[2]);
}

static struct hlsl_expression *select_aggregate(struct hlsl_compiler *c, struct hlsl_expression *condition,
        const struct hlsl_expression *a, const struct hlsl_expression *b)
{
    struct hlsl_value *values, test;

    if (!hlsl_types_equal(a->type, b->type) || !hlsl_is_single(condition->type) || a->type->class == HLSL_VOID)
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "Cannot choose between %s and %s by %s.", hlsl_type_name(c, a->type),
                hlsl_type_name(c, b->type), hlsl_type_name(c, condition->type));
        return hlsl_error_expression(c);
    }
    test = hlsl_vector(c, condition, HLSL_BOOL, 1);
    values = hlsl_new_values(c, a->type->size.components);
    for (uint32_t i = 0; i < a->type->size.components; ++i)
        values[i] = OP3(SELECT, test, a->values[i], b->values[i]);
    return hlsl_new_expression(c, a->type, values);
}

/* Both arms are always evaluated, as are both operands of && and ||. */
struct hlsl_expression *hlsl_conditional(struct hlsl_compiler *c, struct hlsl_expression *condition,
        struct hlsl_expression *a, struct hlsl_expression *b)
{
    const struct hlsl_type *shape, *type, *tests = condition->type;
    const struct hlsl_value *values[3];

    hlsl_values(c, condition);
    hlsl_values(c, a);
    hlsl_values(c, b);
    if (!hlsl_check_numeric(c, condition) || hlsl_is_error(a) || hlsl_is_error(b))
        return hlsl_error_expression(c);
    if (!hlsl_is_numeric(a->type))
        return select_aggregate(c, condition, a, b);
    if (!(shape = check_operands(c, a, b)))
        return hlsl_error_expression(c);
    if (!hlsl_is_single(tests) && hlsl_is_single(shape))
        shape = tests;
    if (!hlsl_is_single(tests) && (tests->rows != shape->rows || tests->columns != shape->columns))
    {
        hlsl_error(c, HLSL_ERROR_TYPE, "A condition of type %s cannot choose between values of type %s.",
                hlsl_type_name(c, tests), hlsl_type_name(c, shape));
        return hlsl_error_expression(c);
    }
    type = hlsl_with_base(c, shape, hlsl_common_base(a, b));
    values[0] = hlsl_reshape(c, condition, hlsl_with_base(c, shape, HLSL_BOOL))->values;
    values[1] = hlsl_reshape(c, a, type)->values;
    values[2] = hlsl_reshape(c, b, type)->values;
    return map_values(c, values, 3, type, type->base, apply_select, 0);
}

struct hlsl_expression *hlsl_assign(struct hlsl_compiler *c, enum hlsl_operator operation,
        struct hlsl_expression *target, struct hlsl_expression *source)
{
    /* Before model 4, a cast to another base type can be assigned to. */
    const bool is_cast = target->uncast && hlsl_is_d3dbc(c);

    hlsl_values(c, source);
    hlsl_evaluate(c, target);
    if (!hlsl_check_assignable(c, is_cast ? target->uncast : target))
        return hlsl_error_expression(c);
    if (operation != HLSL_ASSIGN)
        source = hlsl_binary(c, operation, target, source);
    if (hlsl_is_error(source = hlsl_convert(c, source, target->type)))
        return source;
    if (is_cast)
        hlsl_assign(c, HLSL_ASSIGN, target->uncast, source);
    else
        hlsl_store(c, target, source->values);
    return hlsl_new_expression(c, target->type, source->values);
}

struct hlsl_expression *hlsl_increment(
        struct hlsl_compiler *c, enum hlsl_operator operation, struct hlsl_expression *target, bool yields_old_value)
{
    const struct hlsl_value *old_values = hlsl_values(c, target);
    struct hlsl_expression *result = hlsl_assign(c, operation, target, hlsl_literal(c, HLSL_INT, 1));

    return yields_old_value && !hlsl_is_error(result) ? hlsl_new_expression(c, target->type, old_values) : result;
}
