/* Turns the code of a state's value into an expression.
 *
 * Once it is specialised, the code that matters must be straight. A walk backwards finds the lanes that the result
 * needs, and whether each is used as a float, since constants have no type. A walk forwards then computes those. */
#include "hlsl/effects/expression.h"

enum use
{
    USE_NONE,
    USE_AS_INTEGER,
    USE_AS_FLOAT,
    /* Only of a source: it is used as the result is. */
    USE_AS_RESULT,
};

struct lanes
{
    uint8_t uses[4];
    struct fx_operand values[4];
};

struct translation
{
    struct fx_expression e;
    /* By node, plus one. */
    struct hash_table numbers;
    VECTOR(struct lanes) lanes;
    /* Whether the source may have assigned to a uniform. */
    bool has_effects;
};

static bool is_dot(enum hlsl_op op)
{
    return op >= HLSL_OP_DOT2 && op <= HLSL_OP_DOT4;
}

static enum use use_of_source(enum hlsl_op op, uint32_t source)
{
    switch (op)
    {
        case HLSL_OP_SELECT:
            return source ? USE_AS_RESULT : USE_AS_INTEGER;
        case HLSL_OP_COMPOSE:
        case HLSL_OP_MOV:
        case HLSL_OP_PRECISE:
        case HLSL_OP_NON_UNIFORM:
        case HLSL_OP_AND:
            return USE_AS_RESULT;
        case HLSL_OP_NEG:
        case HLSL_OP_ABS:
        case HLSL_OP_SATURATE:
        case HLSL_OP_REM:
            return USE_AS_FLOAT;
        default:
            return hlsl_ops[op].traits & HLSL_TRAIT_FLOATS ? USE_AS_FLOAT : USE_AS_INTEGER;
    }
}

/* Returns NULL if no lane of the node is used. */
static struct lanes *find_lanes(const struct translation *t, const struct hlsl_node *node)
{
    const uint32_t number = hash_table_get(&t->numbers, 0, (uintptr_t)node);

    return number ? &t->lanes.items[number - 1] : NULL;
}

static void refuse(struct hlsl_compiler *c, const char *what)
{
    hlsl_error(c, HLSL_ERROR_NOT_IMPLEMENTED, "The value of a state cannot depend on %s.", what);
    hlsl_stop_on_error(c);
}

static void use_lane(struct translation *t, struct hlsl_value value, uint32_t lane, enum use use)
{
    struct hlsl_compiler *c = t->e.c;
    uint32_t *number;
    uint8_t *known;

    if (hlsl_is_constant(value))
        return;
    number = hash_table_slot(c->arena, &t->numbers, 0, (uintptr_t)value.node);
    if (!*number)
    {
        HLSL_PUSH(c, &t->lanes) = (struct lanes){0};
        *number = t->lanes.count;
    }
    known = &t->lanes.items[*number - 1].uses[value.lanes[lane]];
    /* A bool is used both ways, and means the same in each. */
    if (*known != USE_AS_FLOAT)
        *known = use;
}

static void check_node(const struct translation *t, const struct hlsl_node *node)
{
    struct hlsl_compiler *c = t->e.c;
    const struct hlsl_variable *variable = node->op == HLSL_OP_LOAD ? node->address.variable : NULL;

    if (variable && (node->flags & HLSL_NODE_OUT_OF_BOUNDS))
        hlsl_error(c, HLSL_ERROR_OUT_OF_BOUNDS, "A subscript of \"%s\" is out of bounds.", variable->name);
    if (node->flags & HLSL_NODE_DIVIDES_BY_ZERO)
        hlsl_error(c, HLSL_ERROR_DIVISION_BY_ZERO, "Integer division by zero.");
    hlsl_stop_on_error(c);
    if (variable && variable->storage == HLSL_STORAGE_LOCAL)
        refuse(c, "a loop, an early return or a local array that varies");
    if (variable && variable->is_written && t->has_effects)
        refuse(c, "a uniform that is assigned to");
    if (!variable && node->op != HLSL_OP_COMPOSE && !(hlsl_ops[node->op].traits & HLSL_TRAIT_PURE))
        refuse(c, "what only a shader can read");
}

static void use_sources(struct translation *t, const struct hlsl_node *node, uint32_t lane, enum use use)
{
    if (node->op == HLSL_OP_COMPOSE)
    {
        use_lane(t, node->sources[lane], 0, use);
        return;
    }
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        const enum use wanted = use_of_source(node->op, i);

        for (uint32_t j = 0; is_dot(node->op) && j < node->op - HLSL_OP_DOT2 + 2u; ++j)
            use_lane(t, node->sources[i], j, wanted);
        use_lane(t, node->sources[i], lane, wanted == USE_AS_RESULT ? use : wanted);
    }
}

static void find_uses(struct translation *t, const struct hlsl_block *code)
{
    for (const struct hlsl_node *node = code->last; node; node = node->previous)
    {
        if (!find_lanes(t, node))
            continue;
        check_node(t, node);
        for (uint32_t lane = 0; lane < node->width; ++lane)
        {
            const enum use use = find_lanes(t, node)->uses[lane];

            if (use)
                use_sources(t, node, lane, use);
        }
    }
}

static struct fx_operand literal(uint32_t word, enum use use)
{
    struct fx_operand operand = fx_integer(word);

    operand.is_float = use == USE_AS_FLOAT && !operand.is_bool;
    return operand;
}

static struct fx_operand operand_of(const struct translation *t, struct hlsl_value value, uint32_t lane, enum use use)
{
    if (hlsl_is_constant(value))
        return literal(hlsl_constant_lane(value, lane), use);
    return find_lanes(t, value.node)->values[value.lanes[lane]];
}

/* Not every loader has relative addressing, so a subscript selects among all of the elements. */
static struct fx_operand load(
        struct translation *t, const struct hlsl_node *node, uint32_t depth, uint32_t word, enum use use)
{
    const struct hlsl_address *address = &node->address;
    struct fx_operand index, result;

    hlsl_spend(t->e.c, 1);
    if (depth == address->subscript_count && address->variable->storage == HLSL_STORAGE_CONSTANT)
        return literal(address->variable->words[word], use);
    if (depth == address->subscript_count)
        return fx_input_operand(&t->e, address->variable, word);
    index = operand_of(t, node->sources[depth], 0, USE_AS_INTEGER);
    result = load(t, node, depth + 1, word, use);
    for (uint32_t i = 1; i < address->subscripts[depth].count; ++i)
    {
        const struct fx_operand element = load(t, node, depth + 1, word + i * address->subscripts[depth].stride, use);
        const struct fx_operand is_reached = fx_apply(&t->e, HLSL_OP_IGE, FX_OPERANDS(index, fx_integer(i)));

        result = fx_apply(&t->e, HLSL_OP_SELECT, FX_OPERANDS(is_reached, element, result));
    }
    return result;
}

static struct fx_operand dot(struct translation *t, const struct hlsl_node *node)
{
    struct fx_operand x[3] = {0};

    for (uint32_t i = 0; i < node->op - HLSL_OP_DOT2 + 2u; ++i)
    {
        x[0] = operand_of(t, node->sources[0], i, USE_AS_FLOAT);
        x[1] = operand_of(t, node->sources[1], i, USE_AS_FLOAT);
        x[2] = fx_apply(&t->e, i ? HLSL_OP_MAD : HLSL_OP_MUL, x);
    }
    return x[2];
}

static struct fx_operand compute_lane(struct translation *t, const struct hlsl_node *node, uint32_t lane, enum use use)
{
    struct fx_operand x[3] = {0};

    if (node->op == HLSL_OP_COMPOSE)
        return operand_of(t, node->sources[lane], 0, use);
    if (node->op == HLSL_OP_LOAD)
        return load(t, node, 0, node->address.word + lane, use);
    if (is_dot(node->op))
        return dot(t, node);
    for (uint32_t i = 0; i < node->source_count; ++i)
    {
        const enum use wanted = use_of_source(node->op, i);

        x[i] = operand_of(t, node->sources[i], lane, wanted == USE_AS_RESULT ? use : wanted);
    }
    return fx_apply(&t->e, node->op, x);
}

static struct vkd3d_shader_code translate(struct translation *t, const struct hlsl_block *code,
        const struct hlsl_value *values, uint32_t count, enum use use)
{
    for (uint32_t i = 0; i < count; ++i)
        use_lane(t, values[i], 0, use);
    find_uses(t, code);
    for (const struct hlsl_node *node = code->first; node; node = node->next)
    {
        struct lanes *lanes = find_lanes(t, node);

        for (uint32_t lane = 0; lanes && lane < node->width; ++lane)
        {
            if (lanes->uses[lane])
                lanes->values[lane] = compute_lane(t, node, lane, lanes->uses[lane]);
        }
    }
    for (uint32_t i = 0; i < count; ++i)
        fx_emit_result(&t->e, i, operand_of(t, values[i], 0, use));
    return fx_finish_expression(&t->e);
}

static bool may_assign(const struct hlsl_block *code)
{
    const struct hlsl_node *node = code->first;

    while (node && node->op != HLSL_OP_CALL && node->op != HLSL_OP_STORE)
        node = node->next;
    return node;
}

/* Specialises the current block, and replaces the values by what they become. */
static struct hlsl_block specialise(struct hlsl_compiler *c, struct hlsl_value *values, uint32_t count)
{
    const struct hlsl_type *type = hlsl_array_type(c, hlsl_scalar_type(c, HLSL_UINT), count);
    struct hlsl_variable *result = hlsl_new_variable(c, "<state>", type);
    const hlsl_location location = c->location;
    struct hlsl_phase phase = {0};

    hlsl_stop_on_error(c);
    result->storage = HLSL_STORAGE_OUTPUT;
    hlsl_store(c, hlsl_variable_expression(c, result), values);
    phase.code = hlsl_take_code(c);
    hlsl_specialise(c, &phase);
    hlsl_stop_on_error(c);
    c->location = location;

    for (uint32_t i = 0; i < count; ++i)
        values[i] = c->undefined;
    for (const struct hlsl_node *node = phase.code.first; node; node = node->next)
    {
        if (node->op == HLSL_OP_STORE && node->address.variable == result)
            values[node->address.word] = node->sources[0];
    }
    return phase.code;
}

struct fx_value fx_compute(struct fx_writer *w, const struct hlsl_value *values, uint32_t count, enum hlsl_base base)
{
    struct hlsl_compiler *c = w->c;
    struct translation t = {.e = {.c = c, .has_only_floats = w->version < 40}, .has_effects = may_assign(&c->code)};
    struct hlsl_value *results = hlsl_new_values(c, count);
    struct hlsl_block code = {0};
    uint32_t *words;

    /* A state's true is 1. */
    for (uint32_t i = 0; i < count; ++i)
        results[i] = base == HLSL_BOOL ? OP2(AND, values[i], hlsl_uint(c, 1)) : values[i];
    if (hlsl_all_constant(results, count))
        hlsl_take_code(c);
    else
        code = specialise(c, results, count);
    if (!hlsl_all_constant(results, count))
    {
        return (struct fx_value){.kind = FX_VALUE_EXPRESSION,
                .count = count,
                .expression = translate(&t, &code, results, count, base == HLSL_FLOAT ? USE_AS_FLOAT : USE_AS_INTEGER)};
    }
    words = HLSL_NEW(c, uint32_t, count);
    for (uint32_t i = 0; i < count; ++i)
        words[i] = hlsl_constant_lane(results[i], 0);
    return (struct fx_value){.kind = FX_VALUE_CONSTANT, .count = count, .words = words};
}
