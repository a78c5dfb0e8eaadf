/* Writes the instructions of a phase, whose registers have been allocated. */
#include "hlsl/output/writer.h"

/* Where a result goes: its register, and for each component of that, the lane of the result. */
struct destination
{
    struct hlsl_operand operand;
    uint8_t mask, lanes[4];
};

void hlsl_begin_instruction(struct hlsl_writer *w, enum tpf_opcode opcode, uint32_t controls)
{
    w->start = w->words.count;
    hlsl_note_origin(w->c, &w->origins, (struct hlsl_origin){w->start, w->location});
    ++w->program->opcode_counts[opcode];
    ++w->program->instruction_count;
    hlsl_put(w, opcode | controls);
}

void hlsl_end_instruction(struct hlsl_writer *w)
{
    w->words.items[w->start] |= tpf_put(TPF_OPCODE_LENGTH, w->words.count - w->start);
}

void hlsl_write_plain(
        struct hlsl_writer *w, enum tpf_opcode opcode, uint32_t controls, const uint32_t *words, uint32_t count)
{
    hlsl_begin_instruction(w, opcode, controls);
    for (uint32_t i = 0; i < count; ++i)
        hlsl_put(w, words[i]);
    hlsl_end_instruction(w);
}

static void write_scalar(struct hlsl_writer *w, struct hlsl_value value);

void hlsl_write_operand(
        struct hlsl_writer *w, const struct hlsl_operand *operand, uint32_t selection, uint32_t modifier)
{
    uint32_t token = tpf_put(TPF_OPERAND_COMPONENTS, operand->size) | tpf_put(TPF_OPERAND_REGISTER, operand->type)
            | tpf_put(TPF_OPERAND_INDEX_COUNT, operand->index_count);

    if (operand->size == TPF_COMPONENTS_4)
        token |= selection;
    for (uint32_t i = 0; i < operand->index_count; ++i)
    {
        if (operand->relative[i])
            token |= tpf_put(TPF_OPERAND_INDEX_FORM(i), TPF_INDEX_IMMEDIATE_PLUS_RELATIVE);
    }
    hlsl_put(w, token | (modifier || operand->is_non_uniform ? TPF_EXTENDED : 0));
    if (modifier || operand->is_non_uniform)
    {
        hlsl_put(w,
                tpf_put(TPF_EXTENSION_TYPE, TPF_EXTEND_MODIFIER) | tpf_put(TPF_EXTENSION_MODIFIER, modifier)
                        | tpf_put(TPF_EXTENSION_NON_UNIFORM, operand->is_non_uniform));
    }
    for (uint32_t i = 0; i < operand->index_count; ++i)
    {
        hlsl_put(w, operand->indices[i]);
        if (operand->relative[i])
            write_scalar(w, *operand->relative[i]);
    }
}

static void add_index(struct hlsl_operand *operand, uint32_t index, const struct hlsl_value *relative)
{
    if (relative && hlsl_is_constant(*relative))
        index += hlsl_constant_lane(*relative, 0);
    else
        operand->relative[operand->index_count] = relative;
    operand->indices[operand->index_count++] = index;
}

static struct hlsl_operand vector_operand(enum tpf_register type, uint32_t first_component)
{
    struct hlsl_operand operand = {.type = type, .size = TPF_COMPONENTS_4};

    for (uint32_t i = 0; i < 4; ++i)
        operand.components[i] = (first_component + i) & 3;
    return operand;
}

static struct hlsl_operand temporary_operand(const struct hlsl_interval *interval, uint32_t first_lane)
{
    struct hlsl_operand operand = {.type = TPF_REGISTER_TEMP, .size = TPF_COMPONENTS_4, .index_count = 1};

    operand.indices[0] = interval->index;
    for (uint32_t i = 0; i < 4; ++i)
        operand.components[i] = interval->components[(first_lane + i) & 3];
    return operand;
}

struct hlsl_operand hlsl_element_operand(const struct hlsl_element *element, const struct hlsl_varying *varying)
{
    struct hlsl_operand operand = vector_operand(element->register_type, 0);

    switch (element->register_type)
    {
        case TPF_REGISTER_INPUT:
            operand.type = varying->register_type;
            if (varying->vertex_count)
                add_index(&operand, varying->vertex_count, NULL);
            add_index(&operand, element->register_index, NULL);
            break;
        case TPF_REGISTER_DOMAIN_POINT:
        case TPF_REGISTER_THREAD_ID:
        case TPF_REGISTER_GROUP_ID:
        case TPF_REGISTER_GROUP_THREAD_ID:
            break;
        default:
            operand.size = TPF_COMPONENTS_1;
    }
    return operand;
}

static void note_port_use(
        struct hlsl_writer *w, struct hlsl_element *element, const struct hlsl_varying *varying, uint32_t mask)
{
    element->used_mask |= mask;
    for (uint32_t i = w->uses.count; i--;)
    {
        if (w->uses.items[i].element == element)
        {
            w->uses.items[i].mask |= mask;
            return;
        }
    }
    HLSL_PUSH(w->c, &w->uses) = (struct hlsl_port_use){element, varying, mask};
}

static const struct hlsl_value *offset_of(const struct hlsl_node *access)
{
    return access->flags & HLSL_NODE_HAS_OFFSET ? &access->sources[access->op == HLSL_OP_STORE] : NULL;
}

static const struct hlsl_value *outer_index_of(const struct hlsl_node *access)
{
    return access->flags & HLSL_NODE_HAS_OUTER ? &access->sources[access->source_count - 1] : NULL;
}

static struct hlsl_operand varying_operand(struct hlsl_writer *w, const struct hlsl_node *access)
{
    const struct hlsl_variable *variable = access->address.variable;
    const struct hlsl_varying *varying = variable->varying;
    const uint32_t vertex_words = varying->vertex_count ? variable->type->element->size.words : UINT32_MAX;
    const struct hlsl_varying_word *word = &varying->words[access->address.word % vertex_words];
    const uint32_t first = word->element->first_component + word->lane;
    struct hlsl_operand operand = hlsl_element_operand(word->element, varying);

    for (uint32_t i = 0; i < 4; ++i)
        operand.components[i] = (first + i) & 3;
    if (varying->vertex_count)
    {
        operand.indices[0] = access->address.word / vertex_words;
        operand.relative[0] = outer_index_of(access);
    }
    note_port_use(w, word->element, varying, access->mask << first);
    return operand;
}

static void add_descriptor(struct hlsl_writer *w, struct hlsl_operand *operand, const struct hlsl_binding *binding,
        uint32_t position, const struct hlsl_node *access)
{
    if (w->c->model >= 51)
        add_index(operand, binding->id, NULL);
    add_index(operand, binding->index + position, outer_index_of(access));
    operand->is_non_uniform = (access->flags & HLSL_NODE_NON_UNIFORM) && outer_index_of(access);
}

static struct hlsl_operand variable_operand(struct hlsl_writer *w, const struct hlsl_node *access)
{
    const struct hlsl_variable *variable = access->address.variable;
    const struct hlsl_type *type = variable->type;
    uint32_t word = access->address.word, position;
    struct hlsl_operand operand;

    if (variable->varying)
        return varying_operand(w, access);
    if (variable->homes)
        return temporary_operand(variable->homes[word].interval, variable->homes[word].lane);
    if (variable->storage == HLSL_STORAGE_UNIFORM)
    {
        type = variable->buffer->is_templated ? hlsl_innermost_element(type) : type;
        position = variable->offset + hlsl_packed_position(type, word % type->size.words);
        operand = vector_operand(TPF_REGISTER_CONSTANT_BUFFER, position);
        add_descriptor(w, &operand, variable->buffer->binding, word / type->size.words, access);
    }
    else if (variable->storage == HLSL_STORAGE_CONSTANT)
    {
        position = variable->index * 4 + hlsl_packed_position(type, word);
        operand = vector_operand(TPF_REGISTER_IMMEDIATE_CONSTANT_BUFFER, position);
    }
    else
    {
        position = hlsl_packed_position(type, word);
        operand = vector_operand(TPF_REGISTER_INDEXABLE_TEMP, position);
        add_index(&operand, variable->index, NULL);
    }
    add_index(&operand, position / 4, offset_of(access));
    return operand;
}

static struct hlsl_operand handle_operand(struct hlsl_writer *w, const struct hlsl_node *handle)
{
    const struct hlsl_node *object = handle->op == HLSL_OP_LEGACY_TEXTURE ? handle->sources[0].node : handle;
    const struct hlsl_variable *variable = object->address.variable;
    struct hlsl_operand operand = vector_operand(TPF_REGISTER_RESOURCE, 0);
    const struct hlsl_binding *binding;

    if (variable->storage != HLSL_STORAGE_UNIFORM)
    {
        operand.type = variable->storage == HLSL_STORAGE_SHARED ? TPF_REGISTER_GROUP_SHARED : TPF_REGISTER_STREAM;
        add_index(&operand, variable->index, NULL);
        return operand;
    }
    if (!(object->flags & HLSL_NODE_OBJECT))
    {
        add_descriptor(w, &operand, variable->buffer->binding, 0, object);
        return operand;
    }
    binding = hlsl_binding_of(w->c, w->program, handle);
    if (binding->letter != 't')
        operand.type = binding->letter == 's' ? TPF_REGISTER_SAMPLER : TPF_REGISTER_UAV;
    add_descriptor(
            w, &operand, binding, object->address.word - hlsl_binding_of(w->c, w->program, object)->word, object);
    return operand;
}

static struct hlsl_operand source_operand(struct hlsl_writer *w, const struct hlsl_node *node)
{
    if (node->op == HLSL_OP_LOAD && (node->flags & HLSL_NODE_IN_PLACE))
        return variable_operand(w, node);
    return temporary_operand(&node->interval, 0);
}

static uint32_t modified_constant(struct hlsl_value value, uint32_t lane)
{
    uint32_t word = hlsl_constant_lane(value, lane);

    if (value.modifier & TPF_MODIFIER_ABS)
        word &= 0x7fffffff;
    return value.modifier & TPF_MODIFIER_NEGATE ? word ^ 0x80000000 : word;
}

static void write_scalar(struct hlsl_writer *w, struct hlsl_value value)
{
    struct hlsl_operand operand;

    if (hlsl_is_constant(value))
    {
        hlsl_put(w,
                tpf_put(TPF_OPERAND_COMPONENTS, TPF_COMPONENTS_1)
                        | tpf_put(TPF_OPERAND_REGISTER, TPF_REGISTER_IMMEDIATE32));
        hlsl_put(w, modified_constant(value, 0));
        return;
    }
    operand = source_operand(w, value.node);
    hlsl_write_operand(w, &operand, hlsl_select_component(operand.components[value.lanes[0]]), value.modifier);
}

static uint32_t swizzle_of(const struct hlsl_operand *operand, const uint8_t *lanes)
{
    const uint8_t *components = operand->components;

    return hlsl_select_swizzle(
            TPF_SWIZZLE(components[lanes[0]], components[lanes[1]], components[lanes[2]], components[lanes[3]]));
}

/* "lanes" gives the lane of the value for each of the four components. */
static void write_vector(
        struct hlsl_writer *w, struct hlsl_value value, const uint8_t *lanes, enum tpf_register immediate)
{
    const uint8_t picked[4] = {
            value.lanes[lanes[0]], value.lanes[lanes[1]], value.lanes[lanes[2]], value.lanes[lanes[3]]};
    struct hlsl_operand operand;

    if (hlsl_is_constant(value))
    {
        hlsl_put(w, tpf_put(TPF_OPERAND_COMPONENTS, TPF_COMPONENTS_4) | tpf_put(TPF_OPERAND_REGISTER, immediate));
        for (uint32_t i = 0; i < 4; ++i)
            hlsl_put(w, modified_constant(value, lanes[i]));
        return;
    }
    operand = source_operand(w, value.node);
    hlsl_write_operand(w, &operand, swizzle_of(&operand, picked), value.modifier);
}

static void write_lanewise(struct hlsl_writer *w, struct hlsl_value value, const struct destination *destination)
{
    if (destination->mask & (destination->mask - 1))
    {
        write_vector(w, value, destination->lanes, TPF_REGISTER_IMMEDIATE32);
        return;
    }
    value.lanes[0] = value.lanes[destination->lanes[0]];
    write_scalar(w, value);
}

/* Lane i of the operand, if it is in the mask, takes lane lanes[i] of the result. */
static struct destination make_destination(struct hlsl_operand operand, uint32_t mask, const uint8_t *lanes)
{
    const uint8_t first = lanes[__builtin_ctz(mask)];
    struct destination destination = {.operand = operand, .lanes = {first, first, first, first}};

    for (uint32_t i = 0; i < 4; ++i)
    {
        if (!(mask >> i & 1))
            continue;
        destination.mask |= 1u << operand.components[i];
        destination.lanes[operand.components[i]] = lanes[i];
    }
    return destination;
}

static const uint8_t in_order[4] = {0, 1, 2, 3};

static struct destination destination_of(struct hlsl_writer *w, const struct hlsl_node *node)
{
    if (node->flags & HLSL_NODE_IN_PLACE)
        return make_destination(variable_operand(w, node->target), node->target->mask, node->target->sources[0].lanes);
    return make_destination(temporary_operand(&node->interval, 0), node->mask, in_order);
}

static void write_destination(struct hlsl_writer *w, const struct destination *destination)
{
    hlsl_write_operand(w, &destination->operand, hlsl_select_mask(destination->mask), 0);
}

static uint32_t precise_bits(const struct hlsl_writer *w, const struct hlsl_node *node, uint32_t mask)
{
    return (node->flags & HLSL_NODE_PRECISE) && w->c->model >= 50 ? tpf_put(TPF_OPCODE_PRECISE_MASK, mask) : 0;
}

static bool is_there_already(struct hlsl_writer *w, const struct destination *destination, struct hlsl_value value)
{
    struct hlsl_operand source;

    if (destination->operand.type != TPF_REGISTER_TEMP || hlsl_is_constant(value))
        return false;
    source = source_operand(w, value.node);
    if (source.type != TPF_REGISTER_TEMP || source.indices[0] != destination->operand.indices[0])
        return false;
    for (uint32_t i = 0; i < 4; ++i)
    {
        if ((destination->mask >> i & 1) && source.components[value.lanes[destination->lanes[i]]] != i)
            return false;
    }
    return true;
}

static void write_move(struct hlsl_writer *w, const struct destination *destination, struct hlsl_value value)
{
    if (is_there_already(w, destination, value))
        return;
    hlsl_begin_instruction(w, TPF_OP_MOV, 0);
    write_destination(w, destination);
    write_lanewise(w, value, destination);
    hlsl_end_instruction(w);
}

static NEVER_INLINE void write_load(struct hlsl_writer *w, const struct hlsl_node *node)
{
    const struct destination destination = destination_of(w, node);
    const struct hlsl_operand source = variable_operand(w, node);

    hlsl_begin_instruction(w, TPF_OP_MOV, 0);
    write_destination(w, &destination);
    hlsl_write_operand(w, &source, swizzle_of(&source, destination.lanes), 0);
    hlsl_end_instruction(w);
}

static NEVER_INLINE void write_store(struct hlsl_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_node *source = node->sources[0].node;
    struct destination destination;

    if (source->op != HLSL_OP_LOAD && (source->flags & HLSL_NODE_IN_PLACE))
        return;
    destination = make_destination(variable_operand(w, node), node->mask, in_order);
    write_move(w, &destination, node->sources[0]);
}

/* One move for each node that the lanes come from, and one for all the constants. */
static NEVER_INLINE void write_compose(struct hlsl_writer *w, const struct hlsl_node *node)
{
    struct hlsl_node constants = {.op = HLSL_OP_CONSTANT};

    for (uint32_t left = node->mask, taken; left; left &= ~taken)
    {
        struct destination destination;
        struct hlsl_value value;

        taken = hlsl_compose_part(node, left, &constants, &value);
        destination = make_destination(temporary_operand(&node->interval, 0), taken, in_order);
        write_move(w, &destination, value);
    }
}

/* An atomic operation whose result is not used has a shorter form. */
static enum tpf_opcode opcode_without_result(enum hlsl_op op)
{
    static const uint8_t opcodes[HLSL_OP_COUNT] = {[HLSL_OP_ATOMIC_ADD] = TPF_OP_ATOMIC_IADD,
            [HLSL_OP_ATOMIC_AND] = TPF_OP_ATOMIC_AND,
            [HLSL_OP_ATOMIC_OR] = TPF_OP_ATOMIC_OR,
            [HLSL_OP_ATOMIC_XOR] = TPF_OP_ATOMIC_XOR,
            [HLSL_OP_ATOMIC_IMIN] = TPF_OP_ATOMIC_IMIN,
            [HLSL_OP_ATOMIC_IMAX] = TPF_OP_ATOMIC_IMAX,
            [HLSL_OP_ATOMIC_UMIN] = TPF_OP_ATOMIC_UMIN,
            [HLSL_OP_ATOMIC_UMAX] = TPF_OP_ATOMIC_UMAX,
            [HLSL_OP_ATOMIC_COMPARE] = TPF_OP_ATOMIC_CMP_STORE};

    return opcodes[op];
}

static void write_object(struct hlsl_writer *w, const struct hlsl_node *node, char letter,
        const struct hlsl_node *handle, const uint8_t *lanes)
{
    struct hlsl_operand operand = handle_operand(w, handle);
    uint32_t selection = swizzle_of(&operand, lanes);

    if (letter == 'g')
        selection = hlsl_select_component(node->immediate);
    else if (node->op == HLSL_OP_WRITE_TYPED)
        selection = hlsl_select_mask(0xf);
    else if (node->op == HLSL_OP_WRITE_RAW || node->op == HLSL_OP_WRITE_ELEMENT)
        selection = hlsl_select_mask((1u << node->sources[node->source_count - 1].width) - 1);
    else if (letter != 'r')
        operand.size = TPF_COMPONENTS_0;
    hlsl_write_operand(w, &operand, selection, 0);
}

static void write_offset(struct hlsl_writer *w, struct hlsl_value offset)
{
    uint32_t nibbles = 0;

    for (uint32_t i = 0; i < offset.width; ++i)
        nibbles |= (hlsl_constant_lane(offset, i) & 0xf) << 4 * i;
    if (!nibbles)
        return;
    w->words.items[w->start] |= TPF_EXTENDED;
    hlsl_put(w, tpf_put(TPF_EXTENSION_TYPE, TPF_EXTEND_OFFSETS) | tpf_put(TPF_EXTENSION_OFFSETS, nibbles));
}

static NEVER_INLINE void write_operation(struct hlsl_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_operand null = {.type = TPF_REGISTER_NULL, .size = TPF_COMPONENTS_0};
    const char *letters = hlsl_ops[node->op].operands;
    const struct hlsl_value *source = node->sources;
    enum tpf_opcode opcode = hlsl_ops[node->op].opcode;
    struct destination destination = {.operand = null};
    uint32_t controls = strchr(letters, 'g') ? 0 : node->immediate;

    if (node->mask)
    {
        destination = destination_of(w, node);
    }
    else if (opcode_without_result(node->op))
    {
        opcode = opcode_without_result(node->op);
        ++letters;
    }
    if (node->flags & HLSL_NODE_SATURATED)
        controls |= TPF_SATURATE;
    if (node->op == HLSL_OP_DISCARD)
        controls |= TPF_TEST_NONZERO;
    hlsl_begin_instruction(w, opcode, controls | precise_bits(w, node, destination.mask));
    if (strchr(letters, 'o'))
        write_offset(w, node->sources[node->source_count - 1]);

    for (; *letters && *letters != 'o'; ++letters)
    {
        if (*letters == '=')
            write_destination(w, &destination);
        else if (*letters == '0')
            hlsl_write_operand(w, &null, 0, 0);
        else if (*letters == 'c')
            write_lanewise(w, *source++, &destination);
        else if (*letters == 's')
            write_scalar(w, *source++);
        else if (*letters == 'v')
            write_vector(w, *source++, in_order, TPF_REGISTER_IMMEDIATE32);
        else if (*letters == 'd')
            write_vector(w, *source++, (const uint8_t[]){0, 1, 0, 1}, TPF_REGISTER_IMMEDIATE64);
        else
            write_object(w, node, *letters, source++->node, destination.lanes);
    }
    hlsl_end_instruction(w);
}

static NEVER_INLINE void write_rasteriser_query(struct hlsl_writer *w, const struct hlsl_node *node)
{
    const struct hlsl_operand rasteriser = vector_operand(TPF_REGISTER_RASTERISER, 0);
    const struct destination destination = destination_of(w, node);

    if (node->source_count)
        hlsl_begin_instruction(w, TPF_OP_SAMPLE_POS, 0);
    else
        hlsl_begin_instruction(w, TPF_OP_SAMPLE_INFO, TPF_SAMPLE_INFO_UINT);
    write_destination(w, &destination);
    hlsl_write_operand(w, &rasteriser, swizzle_of(&rasteriser, destination.lanes), 0);
    if (node->source_count)
        write_scalar(w, node->sources[0]);
    hlsl_end_instruction(w);
}

static NEVER_INLINE void write_stream_operation(struct hlsl_writer *w, const struct hlsl_node *node)
{
    if (w->c->model < 50)
    {
        hlsl_write_plain(w, node->op == HLSL_OP_EMIT ? TPF_OP_EMIT : TPF_OP_CUT, 0, NULL, 0);
        return;
    }
    hlsl_begin_instruction(w, node->op == HLSL_OP_EMIT ? TPF_OP_EMIT_STREAM : TPF_OP_CUT_STREAM, 0);
    write_object(w, node, 'u', node->sources[0].node, in_order);
    hlsl_end_instruction(w);
}

static NEVER_INLINE void write_test(
        struct hlsl_writer *w, enum tpf_opcode opcode, uint32_t controls, struct hlsl_value value)
{
    hlsl_begin_instruction(w, opcode, controls);
    write_scalar(w, value);
    hlsl_end_instruction(w);
}

static void write_if(struct hlsl_writer *w, const struct hlsl_node *node)
{
    const bool is_inverted = !node->flow.blocks[0].first;
    const struct hlsl_block *first = &node->flow.blocks[is_inverted], *second = &node->flow.blocks[!is_inverted];
    const uint32_t test = is_inverted ? 0 : TPF_TEST_NONZERO;

    if (hlsl_is_jump(first->first))
    {
        write_test(w, first->first->op == HLSL_OP_BREAK ? TPF_OP_BREAKC : TPF_OP_CONTINUEC, test, node->sources[0]);
        hlsl_write_block(w, second);
        return;
    }
    write_test(w, TPF_OP_IF, test, node->sources[0]);
    hlsl_write_block(w, first);
    if (second->first)
    {
        hlsl_write_plain(w, TPF_OP_ELSE, 0, NULL, 0);
        hlsl_write_block(w, second);
    }
    hlsl_write_plain(w, TPF_OP_ENDIF, 0, NULL, 0);
}

static void write_block_and_break(struct hlsl_writer *w, const struct hlsl_block *block)
{
    hlsl_write_block(w, block);
    if (!hlsl_is_jump(block->last))
        hlsl_write_plain(w, TPF_OP_BREAK, 0, NULL, 0);
}

static void write_switch(struct hlsl_writer *w, const struct hlsl_node *node)
{
    write_test(w, TPF_OP_SWITCH, 0, node->sources[0]);
    for (uint32_t i = 0; i < node->flow.block_count; ++i)
    {
        if (i == node->immediate)
            hlsl_write_plain(w, TPF_OP_DEFAULT, 0, NULL, 0);
        else
            write_test(w, TPF_OP_CASE, 0, hlsl_uint(w->c, node->flow.labels[i]));
        if (node->flow.blocks[i].first)
            write_block_and_break(w, &node->flow.blocks[i]);
    }
    hlsl_write_plain(w, TPF_OP_ENDSWITCH, 0, NULL, 0);
}

void hlsl_write_block(struct hlsl_writer *w, const struct hlsl_block *block)
{
    const hlsl_location outer = w->location;

    for (const struct hlsl_node *node = block->first; node; node = node->next)
    {
        w->location = node->location;
        switch (node->op)
        {
            case HLSL_OP_HANDLE:
            case HLSL_OP_LEGACY_TEXTURE:
                break;
            case HLSL_OP_LOAD:
                if (!(node->flags & HLSL_NODE_IN_PLACE))
                    write_load(w, node);
                break;
            case HLSL_OP_STORE:
                write_store(w, node);
                break;
            case HLSL_OP_COMPOSE:
                write_compose(w, node);
                break;
            case HLSL_OP_IF:
                write_if(w, node);
                break;
            case HLSL_OP_SWITCH:
                write_switch(w, node);
                break;
            case HLSL_OP_LOOP:
            case HLSL_OP_SCOPE:
                hlsl_write_plain(w, TPF_OP_LOOP, 0, NULL, 0);
                (node->op == HLSL_OP_LOOP ? hlsl_write_block : write_block_and_break)(w, node->flow.blocks);
                hlsl_write_plain(w, TPF_OP_ENDLOOP, 0, NULL, 0);
                break;
            case HLSL_OP_BREAK:
            case HLSL_OP_CONTINUE:
                hlsl_write_plain(w, node->op == HLSL_OP_BREAK ? TPF_OP_BREAK : TPF_OP_CONTINUE, 0, NULL, 0);
                break;
            case HLSL_OP_TARGET_SAMPLES:
            case HLSL_OP_TARGET_SAMPLE_POSITION:
                write_rasteriser_query(w, node);
                break;
            case HLSL_OP_EMIT:
            case HLSL_OP_CUT:
                write_stream_operation(w, node);
                break;
            default:
                write_operation(w, node);
        }
    }
    w->location = outer;
}
