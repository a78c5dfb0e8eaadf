/* Writes the instructions of a shader whose registers have been allocated. */
#include "hlsl/d3dbc/writer.h"

#define SIGN_BIT 0x80000000u

/* Where a result goes, and for each component of that, the lane of the result. */
struct placement
{
    struct hlsl_d3dbc_destination destination;
    uint8_t lanes[4];
};

static const uint8_t in_order[4] = {0, 1, 2, 3}, reversed[4] = {3, 2, 1, 0};

static struct hlsl_d3dbc_source source_of(struct hlsl_d3dbc_writer *w, struct hlsl_value value, const uint8_t *lanes);

/* In the operands that stand for a node or a variable, the swizzle gives the component of each lane. */
static struct hlsl_d3dbc_source starting_at(struct hlsl_d3dbc_source operand, uint32_t first)
{
    const struct hlsl_d3dbc_source whole = operand;

    for (uint32_t i = 0; i < 4; ++i)
        operand.swizzle[i] = whole.swizzle[(first + i) & 3];
    return operand;
}

static struct hlsl_d3dbc_source temporary_operand(struct hlsl_d3dbc_writer *w, const struct hlsl_interval *interval)
{
    struct hlsl_d3dbc_source operand = hlsl_read_back(hlsl_temporary(w, interval->index, 0));

    memcpy(operand.swizzle, interval->components, sizeof(operand.swizzle));
    return operand;
}

static struct hlsl_d3dbc_source varying_operand(struct hlsl_d3dbc_writer *w, const struct hlsl_node *access)
{
    const struct hlsl_element *element = hlsl_element_of(access);
    struct hlsl_d3dbc_source operand = hlsl_d3dbc_source(element->register_type, element->register_index);

    if (hlsl_is_pixel_model_1(w->c) && operand.type == D3DBC_REGISTER_TARGET)
        operand.type = D3DBC_REGISTER_TEMP;
    else if (hlsl_is_pixel_model_1(w->c) && operand.type == D3DBC_REGISTER_TEXTURE)
        operand = w->coordinates[operand.index];
    else if (w->c->modern && operand.type == D3DBC_REGISTER_RASTERISER_OUTPUT)
        operand = w->position;
    if (element->is_reversed)
        memcpy(operand.swizzle, reversed, sizeof(reversed));
    else
        operand = starting_at(operand, element->first_component);
    return starting_at(operand, access->address.variable->varying->words[access->address.word].lane);
}

static struct hlsl_d3dbc_source constant_operand(struct hlsl_d3dbc_writer *w, const struct hlsl_node *load)
{
    static const uint8_t types[] = {[HLSL_SET_BOOL] = D3DBC_REGISTER_BOOL,
            [HLSL_SET_INTEGER] = D3DBC_REGISTER_INTEGER,
            [HLSL_SET_FLOAT] = D3DBC_REGISTER_CONSTANT};
    const struct hlsl_variable *variable = load->address.variable;
    const uint32_t position = hlsl_register_position(w->c, variable->type, load->address.word);
    struct hlsl_d3dbc_source operand = hlsl_d3dbc_source(D3DBC_REGISTER_CONSTANT, variable->index + position / 4);

    if (variable->storage == HLSL_STORAGE_UNIFORM)
    {
        uint32_t offset;
        const struct hlsl_d3dbc_uniform *entry = hlsl_use_numbers(w->b, load, &offset);

        operand = hlsl_d3dbc_source(types[entry->set], entry->index + offset);
    }
    if (load->source_count)
    {
        struct hlsl_d3dbc_source *relative = HLSL_NEW(w->c, struct hlsl_d3dbc_source, 1);

        *relative = source_of(w, load->sources[0], in_order);
        operand.relative = relative;
    }
    /* Only at feature level 9 has a variable an offset, and then it does not cross into the next register. */
    return starting_at(operand, (variable->offset + position) % 4);
}

static struct hlsl_d3dbc_source variable_operand(struct hlsl_d3dbc_writer *w, const struct hlsl_node *access)
{
    const struct hlsl_variable *variable = access->address.variable;
    const uint32_t word = access->address.word;

    if (variable->varying)
        return varying_operand(w, access);
    if (variable->homes)
        return starting_at(temporary_operand(w, variable->homes[word].interval), variable->homes[word].lane);
    return constant_operand(w, access);
}

static uint32_t sampler_index(struct hlsl_d3dbc_writer *w, const struct hlsl_node *sample)
{
    uint32_t offset;
    const struct hlsl_d3dbc_uniform *entry = hlsl_use_sampler(w->b, sample, &offset);

    return entry->index + offset;
}

struct hlsl_d3dbc_source hlsl_stage_register(struct hlsl_d3dbc_writer *w, const struct hlsl_node *sample)
{
    return hlsl_d3dbc_source(w->c->model < 14 ? D3DBC_REGISTER_TEXTURE : D3DBC_REGISTER_TEMP, sampler_index(w, sample));
}

static struct hlsl_d3dbc_source literal_operand(struct hlsl_value value)
{
    struct hlsl_d3dbc_source operand = hlsl_float_literal(0, 0, 0, 0);

    for (uint32_t i = 0; i < 4; ++i)
    {
        operand.words[i] = value.node->constant[i];
        if (value.modifier & TPF_MODIFIER_ABS)
            operand.words[i] &= ~SIGN_BIT;
        if (value.modifier & TPF_MODIFIER_NEGATE)
            operand.words[i] ^= SIGN_BIT;
    }
    return operand;
}

/* "lanes" gives the lane of the value for each of the four components. */
static struct hlsl_d3dbc_source source_of(struct hlsl_d3dbc_writer *w, struct hlsl_value value, const uint8_t *lanes)
{
    const struct hlsl_node *node = value.node;
    struct hlsl_d3dbc_source operand, source;

    if (hlsl_is_constant(value))
        operand = literal_operand(value);
    else if (node->op == HLSL_OP_LOAD && (node->flags & HLSL_NODE_IN_PLACE))
        operand = variable_operand(w, node);
    else if (node->op == HLSL_OP_SAMPLE && hlsl_is_pixel_model_1(w->c))
        operand = hlsl_stage_register(w, node);
    else
        operand = temporary_operand(w, &node->interval);
    source = operand;
    source.modifier = operand.is_literal ? 0 : value.modifier;
    for (uint32_t i = 0; i < 4; ++i)
        source.swizzle[i] = operand.swizzle[value.lanes[lanes[i]]];
    return source;
}

/* Lane i of the operand, if it is in the mask, takes lane lanes[i] of the result. */
static struct placement place(struct hlsl_d3dbc_source operand, uint32_t mask, const uint8_t *lanes)
{
    const uint8_t first = lanes[__builtin_ctz(mask)];
    struct placement placement = {{.type = operand.type, .index = operand.index}, {first, first, first, first}};

    for (uint32_t i = 0; i < 4; ++i)
    {
        if (!(mask >> i & 1))
            continue;
        placement.destination.mask |= 1u << operand.swizzle[i];
        placement.lanes[operand.swizzle[i]] = lanes[i];
    }
    return placement;
}

static struct placement placement_of(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    struct placement placement = node->flags & HLSL_NODE_IN_PLACE
            ? place(variable_operand(w, node->target), node->target->mask, node->target->sources[0].lanes)
            : place(temporary_operand(w, &node->interval), node->mask, in_order);

    if (node->flags & HLSL_NODE_SATURATED)
        placement.destination.modifiers = D3DBC_SATURATE;
    return placement;
}

static void write_lanes(struct hlsl_d3dbc_writer *w, struct placement placement, struct hlsl_value value)
{
    hlsl_write_move(w, placement.destination, source_of(w, value, placement.lanes));
}

static void write_load(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct placement placement = placement_of(w, node);
    const struct hlsl_d3dbc_source operand = variable_operand(w, node);
    struct hlsl_d3dbc_source source = operand;

    for (uint32_t i = 0; i < 4; ++i)
        source.swizzle[i] = operand.swizzle[placement.lanes[i]];
    hlsl_write_move(w, placement.destination, source);
}

/* It takes no mask, and one component of a temporary. */
static void write_depth(
        struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination depth, struct hlsl_d3dbc_source source)
{
    if (source.type != D3DBC_REGISTER_TEMP)
        source = hlsl_copy_source(w, source, 0x1);
    depth.mask = 0xf;
    hlsl_write_move(w, depth, hlsl_replicate(source, 0));
}

static void write_store(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_node *source = node->sources[0].node;
    struct placement placement;

    if (source->op != HLSL_OP_LOAD && (source->flags & HLSL_NODE_IN_PLACE))
        return;
    placement = place(variable_operand(w, node), node->mask, in_order);
    if (placement.destination.type == D3DBC_REGISTER_DEPTH)
        write_depth(w, placement.destination, source_of(w, node->sources[0], in_order));
    else
        write_lanes(w, placement, node->sources[0]);
}

/* One move for each node that the lanes come from, and one for all the constants. */
static void write_compose(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    struct hlsl_node constants = {.op = HLSL_OP_CONSTANT};

    for (uint32_t left = node->mask, taken; left; left &= ~taken)
    {
        struct hlsl_value value;

        taken = hlsl_compose_part(node, left, &constants, &value);
        write_lanes(w, place(temporary_operand(w, &node->interval), taken, in_order), value);
    }
}

static void write_lanewise(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node, enum d3dbc_opcode opcode)
{
    const struct placement placement = placement_of(w, node);
    struct hlsl_d3dbc_source sources[3];

    for (uint32_t i = 0; i < node->source_count; ++i)
        sources[i] = source_of(w, node->sources[i], placement.lanes);
    hlsl_write_instruction(w, opcode, placement.destination, sources, node->source_count, placement.destination.mask);
}

static void write_dot_product(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_d3dbc_destination destination = placement_of(w, node).destination;
    struct hlsl_d3dbc_source sources[] = {source_of(w, node->sources[0], in_order),
            source_of(w, node->sources[1], in_order), hlsl_float_literal(0, 0, 0, 0)};
    struct hlsl_d3dbc_destination spread;

    if (node->op == HLSL_OP_DOT2)
    {
        hlsl_prepare_sources(w, sources, 3, 0x3);
        sources[2] = hlsl_replicate(sources[2], 0);
        hlsl_write_instruction(w, D3DBC_OP_DP2ADD, destination, sources, 3, 0xf);
    }
    else if (node->op == HLSL_OP_DOT4)
    {
        hlsl_write_instruction(w, D3DBC_OP_DP4, destination, sources, 2, 0xf);
    }
    else if (!hlsl_is_pixel_model_1(w->c) || destination.mask != 0x8)
    {
        hlsl_write_instruction(w, D3DBC_OP_DP3, destination, sources, 2, 0x7);
    }
    else
    {
        /* The alpha pipe has no dot product. */
        spread = hlsl_scratch(w, 0xf);
        hlsl_write_instruction(w, D3DBC_OP_DP3, spread, sources, 2, 0x7);
        hlsl_write_move(w, destination, hlsl_read_back(spread));
    }
}

/* For the instructions that leave their result in a component of their own choice. */
static void write_in_scratch(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode, uint32_t component,
        struct hlsl_d3dbc_destination destination, struct hlsl_d3dbc_source source)
{
    const uint32_t next_temp = w->next_temp;
    const struct hlsl_d3dbc_destination result = hlsl_scratch(w, 1u << component);
    /* D3DSINCOSCONST1 and D3DSINCOSCONST2. */
    struct hlsl_d3dbc_source series[] = {
            hlsl_float_literal(-1.5500992e-6f, -2.1701389e-5f, 0.0026041667f, 0.00026041668f),
            hlsl_float_literal(-0.020833334f, -0.125f, 1.0f, 0.5f)};

    hlsl_write_instruction(w, opcode, result, &source, 1, 0x1);
    for (size_t i = 0; opcode == D3DBC_OP_SINCOS && w->c->model < 30 && i < ARRAY_SIZE(series); ++i)
    {
        hlsl_place_literal(w, &series[i], 0xf, true);
        hlsl_put_source(w, &series[i]);
    }
    hlsl_write_move(w, destination, hlsl_replicate(hlsl_read_back(result), component));
    w->next_temp = next_temp;
}

/* These take one component at a time. */
static void write_scalars(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node, enum d3dbc_opcode opcode)
{
    const struct placement placement = placement_of(w, node);
    struct hlsl_d3dbc_destination destination = placement.destination;
    struct hlsl_d3dbc_source source = source_of(w, node->sources[0], placement.lanes);
    const uint32_t mask = destination.mask;

    if ((mask & (mask - 1))
            && (source.relative || (source.type == destination.type && source.index == destination.index)))
        source = hlsl_copy_source(w, source, mask);
    for (uint32_t i = 0; i < 4; ++i)
    {
        struct hlsl_d3dbc_source scalar = hlsl_replicate(source, i);

        if (!(destination.mask = mask & 1u << i))
            continue;
        if (opcode == D3DBC_OP_SINCOS || opcode == D3DBC_OP_EXPP)
            write_in_scratch(w, opcode, node->op != HLSL_OP_COS, destination, scalar);
        else
            hlsl_write_instruction(w, opcode, destination, &scalar, 1, 0x1);
    }
}

/* A texture instruction reads a temporary or an input, with no modifier. */
static struct hlsl_d3dbc_source texture_source(struct hlsl_d3dbc_writer *w, struct hlsl_value value, bool may_be_input)
{
    struct hlsl_d3dbc_source source = source_of(w, value, in_order);
    const bool is_input = source.type == (w->c->model < 30 ? D3DBC_REGISTER_TEXTURE : D3DBC_REGISTER_INPUT);
    const uint32_t mask = (1u << max_u32(value.width, 2)) - 1;

    if (source.type != D3DBC_REGISTER_TEMP && !(is_input && may_be_input))
        return hlsl_copy_source(w, source, 0xf);
    if (!hlsl_is_plain(&source, mask))
        return w->c->model < 30 ? hlsl_copy_source(w, source, 0xf) : source;
    memcpy(source.swizzle, in_order, sizeof(in_order));
    return source;
}

static void write_sample(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct placement placement = placement_of(w, node);
    const bool is_direct = placement.destination.type == D3DBC_REGISTER_TEMP && placement.destination.mask == 0xf
            && !memcmp(placement.lanes, in_order, sizeof(in_order));
    const uint32_t count = node->op == HLSL_OP_SAMPLE_GRAD ? 4 : 2;
    const struct hlsl_d3dbc_destination texel = is_direct ? placement.destination : hlsl_scratch(w, 0xf);
    struct hlsl_d3dbc_source sources[4], result = hlsl_read_back(texel);

    sources[0] = texture_source(w, node->sources[0], true);
    sources[1] = hlsl_d3dbc_source(D3DBC_REGISTER_SAMPLER, sampler_index(w, node));
    for (uint32_t i = 2; i < count; ++i)
        sources[i] = texture_source(w, node->sources[i + 1], false);
    if (node->op == HLSL_OP_SAMPLE_GRAD || node->op == HLSL_OP_SAMPLE_LEVEL)
        hlsl_put_opcode(w, node->op == HLSL_OP_SAMPLE_GRAD ? D3DBC_OP_TEXLDD : D3DBC_OP_TEXLDL, 0);
    else
        hlsl_put_opcode(w, D3DBC_OP_TEXLD, node->op == HLSL_OP_SAMPLE_BIAS ? D3DBC_SAMPLE_BIASED : node->immediate);
    hlsl_put_destination(w, texel);
    for (uint32_t i = 0; i < count; ++i)
        hlsl_put_source(w, &sources[i]);
    memcpy(result.swizzle, placement.lanes, sizeof(result.swizzle));
    if (!is_direct)
        hlsl_write_move(w, placement.destination, result);
}

/* "texkill" looks for a negative component, which true is. */
static void write_discard(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_d3dbc_destination condition = hlsl_scratch(w, 0xf);

    hlsl_write_move(w, condition, hlsl_replicate(source_of(w, node->sources[0], in_order), 0));
    hlsl_put_opcode(w, D3DBC_OP_TEXKILL, 0);
    hlsl_put_destination(w, condition);
}

static void write_number(struct hlsl_d3dbc_writer *w, struct hlsl_d3dbc_destination destination, float number)
{
    hlsl_write_move(w, destination, hlsl_float_literal(number, number, number, number));
}

/* Only flow control can read a 'b' or an 'i' register, so its value is counted out. */
static void write_flow_constant(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_d3dbc_source constant = variable_operand(w, node->sources[0].node);
    const bool is_bool = constant.type == D3DBC_REGISTER_BOOL;
    const struct hlsl_d3dbc_destination count = hlsl_scratch(w, 0x1);
    struct hlsl_d3dbc_source terms[] = {hlsl_read_back(count), hlsl_float_literal(1, 1, 1, 1)};

    if (!is_bool && w->loop_depth == HLSL_D3DBC_MAX_LOOP_DEPTH)
        hlsl_error(w->c, HLSL_ERROR_LIMIT, "An 'i' register cannot be read inside %u loops.", w->loop_depth);
    write_number(w, count, 0.0f);
    hlsl_put_opcode(w, is_bool ? D3DBC_OP_IF : D3DBC_OP_REP, 0);
    hlsl_put_source(w, &constant);
    hlsl_write_instruction(w, D3DBC_OP_ADD, count, terms, 2, 0x1);
    hlsl_put_opcode(w, is_bool ? D3DBC_OP_ENDIF : D3DBC_OP_ENDREP, 0);
    hlsl_write_move(w, placement_of(w, node).destination, hlsl_replicate(hlsl_read_back(count), 0));
}

static NEVER_INLINE void write_operation(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    static const uint8_t opcodes[HLSL_OP_COUNT] = {[HLSL_OP_ADD] = D3DBC_OP_ADD,
            [HLSL_OP_MUL] = D3DBC_OP_MUL,
            [HLSL_OP_MAD] = D3DBC_OP_MAD,
            [HLSL_OP_MIN] = D3DBC_OP_MIN,
            [HLSL_OP_MAX] = D3DBC_OP_MAX,
            [HLSL_OP_RCP] = D3DBC_OP_RCP,
            [HLSL_OP_RSQ] = D3DBC_OP_RSQ,
            [HLSL_OP_EXP2] = D3DBC_OP_EXP,
            [HLSL_OP_LOG2] = D3DBC_OP_LOG,
            [HLSL_OP_SIN] = D3DBC_OP_SINCOS,
            [HLSL_OP_COS] = D3DBC_OP_SINCOS,
            [HLSL_OP_FRACTION] = D3DBC_OP_FRC,
            [HLSL_OP_CMP] = D3DBC_OP_CMP,
            [HLSL_OP_SLT] = D3DBC_OP_SLT,
            [HLSL_OP_SGE] = D3DBC_OP_SGE,
            [HLSL_OP_DDX] = D3DBC_OP_DSX,
            [HLSL_OP_DDY] = D3DBC_OP_DSY};
    const uint32_t next_temp = w->next_temp;
    const enum hlsl_op op = node->op;

    if (op == HLSL_OP_LOAD && !(node->flags & HLSL_NODE_IN_PLACE))
        write_load(w, node);
    else if (op == HLSL_OP_STORE)
        write_store(w, node);
    else if (op == HLSL_OP_COMPOSE)
        write_compose(w, node);
    else if (op == HLSL_OP_MOV || op == HLSL_OP_PRECISE)
        write_lanes(w, placement_of(w, node), node->sources[0]);
    else if (op >= HLSL_OP_DOT2 && op <= HLSL_OP_DOT4)
        write_dot_product(w, node);
    else if (op >= HLSL_OP_RCP && op <= HLSL_OP_COS)
        write_scalars(w, node, opcodes[op]);
    else if (op == HLSL_OP_FRACTION && w->c->model < 20)
        write_scalars(w, node, D3DBC_OP_EXPP);
    else if (hlsl_is_sampling(node) && !hlsl_is_pixel_model_1(w->c))
        write_sample(w, node);
    else if (op == HLSL_OP_DISCARD)
        write_discard(w, node);
    else if (op == HLSL_OP_FLOW_CONSTANT)
        write_flow_constant(w, node);
    else if (op == HLSL_OP_BREAK)
        hlsl_put_opcode(w, D3DBC_OP_BREAK, 0);
    else if (opcodes[op])
        write_lanewise(w, node, opcodes[op]);
    w->next_temp = next_temp;
}

static void write_comparison_with_zero(struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode,
        enum d3dbc_comparison comparison, struct hlsl_d3dbc_source x)
{
    struct hlsl_d3dbc_source sources[] = {hlsl_replicate(x, 0), hlsl_float_literal(0, 0, 0, 0)};
    const uint32_t next_temp = w->next_temp;

    hlsl_prepare_sources(w, sources, 2, 0x1);
    hlsl_put_opcode(w, opcode, comparison);
    hlsl_put_source(w, &sources[0]);
    hlsl_put_source(w, &sources[1]);
    w->next_temp = next_temp;
}

static NEVER_INLINE void write_test(
        struct hlsl_d3dbc_writer *w, enum d3dbc_opcode opcode, const struct hlsl_node *node, bool is_inverted)
{
    write_comparison_with_zero(
            w, opcode, is_inverted ? D3DBC_EQUAL : D3DBC_NOT_EQUAL, source_of(w, node->sources[0], in_order));
}

static void write_if(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const bool is_inverted = !node->flow.blocks[0].first;
    const struct hlsl_block *first = &node->flow.blocks[is_inverted], *second = &node->flow.blocks[!is_inverted];

    if (hlsl_is_jump(first->first))
    {
        write_test(w, D3DBC_OP_BREAKC, node, is_inverted);
        hlsl_write_d3dbc_block(w, second);
        return;
    }
    write_test(w, D3DBC_OP_IFC, node, is_inverted);
    hlsl_write_d3dbc_block(w, first);
    if (second->first)
    {
        hlsl_put_opcode(w, D3DBC_OP_ELSE, 0);
        hlsl_write_d3dbc_block(w, second);
    }
    hlsl_put_opcode(w, D3DBC_OP_ENDIF, 0);
}

/* How many levels of "rep" the blocks of a construct need at least. */
static uint32_t levels_within(struct hlsl_compiler *c, const struct hlsl_node *construct)
{
    uint32_t most = 0;

    for (uint32_t i = 0; i < construct->flow.block_count; ++i)
    {
        for (const struct hlsl_node *node = construct->flow.blocks[i].first; node; node = node->next)
        {
            hlsl_spend(c, 1);
            if (hlsl_has_blocks(node))
                most = max_u32(most, levels_within(c, node) + (node->op != HLSL_OP_IF));
            else
                most = max_u32(most, node->op == HLSL_OP_FLOW_CONSTANT);
        }
    }
    return most;
}

static NEVER_INLINE void begin_repeat(struct hlsl_d3dbc_writer *w)
{
    struct hlsl_d3dbc_source count;

    if (!w->has_repeat)
        w->repeat_index = hlsl_take_registers(w->b, HLSL_SET_INTEGER, 1);
    w->has_repeat = true;
    count = hlsl_d3dbc_source(D3DBC_REGISTER_INTEGER, w->repeat_index);
    hlsl_put_opcode(w, D3DBC_OP_REP, 0);
    hlsl_put_source(w, &count);
    ++w->loop_depth;
}

static void end_repeat(struct hlsl_d3dbc_writer *w)
{
    hlsl_put_opcode(w, D3DBC_OP_ENDREP, 0);
    --w->loop_depth;
}

/* "rep" ends after 255 iterations, so a loop takes two where there is room. A flag tells the outer one whether the
 * inner one was left early. */
static NEVER_INLINE void write_long_loop(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_d3dbc_destination is_in_body = hlsl_scratch(w, 0x1);

    begin_repeat(w);
    begin_repeat(w);
    write_number(w, is_in_body, 1.0f);
    hlsl_write_d3dbc_block(w, node->flow.blocks);
    write_number(w, is_in_body, 0.0f);
    end_repeat(w);
    write_comparison_with_zero(w, D3DBC_OP_BREAKC, D3DBC_NOT_EQUAL, hlsl_read_back(is_in_body));
    end_repeat(w);
    --w->next_temp;
}

static void write_loop(struct hlsl_d3dbc_writer *w, const struct hlsl_node *node)
{
    if (node->op == HLSL_OP_LOOP && w->loop_depth + 2 + levels_within(w->c, node) <= HLSL_D3DBC_MAX_LOOP_DEPTH)
    {
        write_long_loop(w, node);
        return;
    }
    begin_repeat(w);
    hlsl_write_d3dbc_block(w, node->flow.blocks);
    if (node->op == HLSL_OP_SCOPE && !hlsl_is_jump(node->flow.blocks->last))
        hlsl_put_opcode(w, D3DBC_OP_BREAK, 0);
    end_repeat(w);
}

void hlsl_write_d3dbc_block(struct hlsl_d3dbc_writer *w, const struct hlsl_block *block)
{
    const hlsl_location outer = w->c->location;

    for (const struct hlsl_node *node = block->first; node; node = node->next)
    {
        w->c->location = node->location;
        if (node->op == HLSL_OP_IF)
            write_if(w, node);
        else if (hlsl_has_blocks(node))
            write_loop(w, node);
        else
            write_operation(w, node);
    }
    w->c->location = outer;
}
