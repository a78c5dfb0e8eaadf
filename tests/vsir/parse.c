/* The parser checks only what it needs in order to build a program; the validator checks the rest.
 * Values, blocks and temps keep the numbers that the text gives them. */
#include "vsir/parse.h"
#include "vsir/builder.h"
#include "vsir/scanner.h"
#include "vsir/structure.h"
#include "vsir/text.h"
#include "vsir/validate.h"

/* Numbers may have gaps, but must not make a small text take much memory. */
#define NUMBERS_IN_ANY_TEXT 65536u
#define MAX_TEXT_LENGTH (1u << 30)

struct open_construct
{
    uint32_t node;
    /* The latest node of its current list. */
    uint32_t last;
    bool in_otherwise;
};

struct parser
{
    struct vsir_scanner scanner;
    struct vsir_program *program;
    struct arena *arena;
    struct vsir_builder builder;
    uint32_t highest_number, highest_value;
    /* The current block can take instructions. */
    bool in_block;
    /* In a graph, blocks are labelled in order. */
    uint32_t label_count;
    /* The first stands for the function. */
    VECTOR(struct open_construct) constructs;
    VECTOR(uint32_t) operands, blocks;
    VECTOR(uint64_t) case_values;
};

/* Makes an empty instruction for each numbered value, so that constants go after them. */
static void reserve_values(struct parser *p)
{
    for (const char *c = p->scanner.next; c < p->scanner.end;)
    {
        uint64_t number = 0;

        if (*c++ != '%')
            continue;
        for (; c < p->scanner.end && *c >= '0' && *c <= '9' && number <= p->highest_number; ++c)
            number = number * 10 + (uint64_t)(*c - '0');
        if (number <= p->highest_number)
            p->highest_value = max_u32(p->highest_value, (uint32_t)number);
    }
    VECTOR_RESERVE(p->arena, &p->program->instructions, (size_t)p->highest_value + 64);
    for (uint32_t i = 0; i < p->highest_value; ++i)
        vsir_create(p->program, VSIR_OP_NOP, VSIR_VOID, 0, 0);
}

static const struct vsir_word *take_word(struct parser *p, const struct vsir_word *words)
{
    for (; words && words->name; ++words)
    {
        if (vsir_scan_word(&p->scanner, words->name))
            return words;
    }
    return NULL;
}

/* Words and numbers with "|" between them. "words" may be NULL. */
static uint32_t parse_words(struct parser *p, const struct vsir_word *words, uint32_t highest)
{
    struct vsir_scanner *s = &p->scanner;
    uint32_t value = 0;

    do
    {
        const struct vsir_word *word = take_word(p, words);

        if (words && !word && (vsir_scan_peek(s) < '0' || vsir_scan_peek(s) > '9'))
            vsir_scan_fail(s, "Expected a number, or a word such as \"%s\".", words->name);
        value |= word ? word->value : (uint32_t)vsir_scan_number(s, highest);
    } while (words && vsir_scan_sign(s, '|'));
    if (value > highest)
        vsir_scan_fail(s, "The value is more than %" PRIu32 ".", highest);
    return value;
}

static vsir_type parse_type(struct parser *p)
{
    const struct vsir_word *word = take_word(p, vsir_type_words);

    if (!word || word->value == VSIR_VOID)
        vsir_scan_fail(&p->scanner, "Expected a type.");
    return (vsir_type)word->value;
}

static uint8_t parse_bits(struct parser *p, const char *const *names)
{
    uint8_t bits = 0;

    while (vsir_scan_sign(&p->scanner, '.'))
    {
        const int bit = vsir_scan_one_of(&p->scanner, names);

        if (bit < 0)
            vsir_scan_fail(&p->scanner, "Expected a word such as \"%s\" after the dot.", names[0]);
        bits |= (uint8_t)(1u << bit);
    }
    return bits;
}

static vsir_id parse_constant(struct parser *p)
{
    struct vsir_scanner *s = &p->scanner;
    const vsir_type type = parse_type(p);
    uint64_t bits;

    vsir_scan_expect(s, ':');
    if (vsir_type_scalar(type) != VSIR_HANDLE && vsir_scan_word(s, "undef"))
        return vsir_undef(p->program, type);
    if (type > VSIR_F64)
        vsir_scan_fail(s, "Only a scalar can be given by a number.");
    bits = vsir_scan_number(s, UINT64_MAX >> (64 - vsir_type_bits(type)));
    if (vsir_scan_sign(s, '('))
    {
        while (vsir_scan_peek(s) != ')' && vsir_scan_peek(s) != '\n')
            ++s->next;
        vsir_scan_expect(s, ')');
    }
    return vsir_constant(p->program, type, bits);
}

static vsir_id parse_value(struct parser *p)
{
    struct vsir_scanner *s = &p->scanner;
    vsir_id components[4];
    uint32_t count = 0;

    if (vsir_scan_sign(s, '%'))
        return (vsir_id)vsir_scan_number(s, p->highest_value);
    if (vsir_scan_word(s, "_"))
        return 0;
    if (!vsir_scan_sign(s, '<'))
        return parse_constant(p);
    do
    {
        components[count] = parse_constant(p);
        if (!vsir_is_constant(p->program, components[count]))
            vsir_scan_fail(s, "A constant vector cannot hold undef.");
    } while (++count < ARRAY_SIZE(components) && vsir_scan_sign(s, ','));
    vsir_scan_expect(s, '>');
    return vsir_build_vector(&p->builder, components, count);
}

static uint32_t parse_block_name(struct parser *p)
{
    if (!vsir_scan_prefix(&p->scanner, 'b'))
        vsir_scan_fail(&p->scanner, "Expected a block, such as \"b1\".");
    return (uint32_t)vsir_scan_number(&p->scanner, p->highest_number);
}

static void parse_fields(struct parser *p, void *declaration, const struct vsir_text_field *fields)
{
    for (const struct vsir_text_field *field = fields; field->name;)
    {
        uint32_t value;

        if (!vsir_scan_word(&p->scanner, field->name))
        {
            ++field;
            continue;
        }
        vsir_scan_expect(&p->scanner, '=');
        value = parse_words(p, field->words, field->highest);
        memcpy((char *)declaration + field->offset, &value, field->size);
        field = fields;
    }
}

static void parse_stage(struct parser *p)
{
    for (uint32_t stage = 0; stage < VSIR_STAGE_COUNT; ++stage)
    {
        if (!vsir_scan_word(&p->scanner, vsir_stage_name((enum vsir_stage)stage)))
            continue;
        p->program->stage = (enum vsir_stage)stage;
        parse_fields(p, &p->program->properties, vsir_property_fields);
        return;
    }
    vsir_scan_fail(&p->scanner, "Expected a stage, such as \"compute\".");
}

static void parse_variable(struct parser *p)
{
    struct vsir_variable variable = {.type = parse_type(p)};
    VECTOR(vsir_id) values = {0};

    parse_fields(p, &variable, vsir_variable_fields);
    if (vsir_scan_sign(&p->scanner, '<'))
    {
        do
            *VECTOR_PUSH(p->arena, &values) = parse_constant(p);
        while (vsir_scan_sign(&p->scanner, ','));
        vsir_scan_expect(&p->scanner, '>');
        if (values.count != vsir_variable_scalar_count(&variable))
            vsir_scan_fail(&p->scanner, "The variable has length %" PRIu32 ", but %" PRIu32 " initial values.",
                    variable.length, values.count);
        variable.initialiser = values.items;
    }
    *VECTOR_PUSH(p->arena, &p->program->variables) = variable;
}

static void parse_declaration(struct parser *p)
{
    struct vsir_scanner *s = &p->scanner;
    const int signature = vsir_scan_one_of(s, vsir_signature_names);

    if (signature >= 0)
    {
        struct vsir_element element = {.semantic_name = vsir_scan_string(s)};

        parse_fields(p, &element, vsir_element_fields);
        *VECTOR_PUSH(p->arena, &p->program->signatures[signature]) = element;
    }
    else if (vsir_scan_word(s, "resource"))
    {
        struct vsir_resource resource = {.name = vsir_scan_peek(s) == '"' ? vsir_scan_string(s) : NULL};

        parse_fields(p, &resource, vsir_resource_fields);
        *VECTOR_PUSH(p->arena, &p->program->resources) = resource;
    }
    else if (vsir_scan_word(s, "variable"))
    {
        parse_variable(p);
    }
    else if (vsir_scan_word(s, "stage"))
    {
        parse_stage(p);
    }
    else
    {
        vsir_scan_fail(s, "Expected a declaration or a function.");
    }
}

static void parse_temp(struct parser *p)
{
    struct vsir_function *function = p->builder.function;
    uint32_t temp;

    if (!vsir_scan_prefix(&p->scanner, 't'))
        vsir_scan_fail(&p->scanner, "Expected a temp, such as \"t0\".");
    temp = (uint32_t)vsir_scan_number(&p->scanner, p->highest_number);
    while (function->temps.count <= temp)
        vsir_add_temp(p->program, function, VSIR_VOID);
    if (function->temps.items[temp] != VSIR_VOID)
        vsir_scan_fail(&p->scanner, "t%" PRIu32 " is declared twice.", temp);
    function->temps.items[temp] = parse_type(p);
}

static uint32_t parse_literal(struct parser *p, enum vsir_opcode op)
{
    static const char *const columns[] = {"x", "y", "z", "w", NULL};
    struct vsir_scanner *s = &p->scanner;
    const int signature = vsir_has_io_literal(op) ? vsir_scan_one_of(s, vsir_signature_names) : -1;
    uint32_t index;
    int column;

    if (op != VSIR_OP_ATOMIC && signature < 0)
        return parse_words(p, vsir_literal_words(op), UINT32_MAX);
    index = (uint32_t)vsir_scan_number(s, vsir_io_element(UINT32_MAX));
    if (op == VSIR_OP_ATOMIC)
    {
        vsir_scan_expect(s, ',');
        return vsir_atomic_literal(index, parse_words(p, vsir_atomic_words, vsir_atomic_operation(UINT32_MAX)));
    }
    vsir_scan_expect(s, '.');
    if ((column = vsir_scan_one_of(s, columns)) < 0)
        vsir_scan_fail(s, "Expected x, y, z or w.");
    return vsir_io_literal((enum vsir_signature_kind)signature, index, (uint32_t)column);
}

static void parse_operation(struct parser *p, struct vsir_instruction *instruction, bool has_result)
{
    struct vsir_scanner *s = &p->scanner;
    const struct vsir_function *function = p->builder.function;

    if (vsir_scan_prefix(s, 't'))
    {
        instruction->op = has_result ? VSIR_OP_LOAD_TEMP : VSIR_OP_STORE_TEMP;
        instruction->literal = (uint32_t)vsir_scan_number(s, UINT32_MAX);
        if (instruction->literal >= function->temps.count || !function->temps.items[instruction->literal])
            vsir_scan_fail(s, "t%" PRIu32 " is not declared.", instruction->literal);
        if (has_result)
            instruction->type = function->temps.items[instruction->literal];
        else
            vsir_scan_expect(s, '=');
        return;
    }

    while (instruction->op < VSIR_OP_COUNT && !vsir_scan_word(s, vsir_opcodes[instruction->op].name))
        ++instruction->op;
    if (instruction->op == VSIR_OP_COUNT || instruction->op == VSIR_OP_NOP
            || (vsir_traits[instruction->op] & VSIR_TRAIT_GLOBAL))
        vsir_scan_fail(s, "Expected an operation.");
    instruction->flags = parse_bits(p, vsir_flag_names);
    if (vsir_traits[instruction->op] & VSIR_TRAIT_LITERAL)
    {
        vsir_scan_expect(s, '[');
        instruction->literal = parse_literal(p, instruction->op);
        vsir_scan_expect(s, ']');
    }
    if (has_result)
        instruction->type = parse_type(p);
}

static void parse_instruction(struct parser *p)
{
    struct vsir_scanner *s = &p->scanner;
    struct vsir_instruction instruction = {0};
    vsir_id id = 0;

    if (!p->in_block)
        vsir_scan_fail(s, "Expected a label, such as \"b1:\".");
    if (vsir_scan_sign(s, '%'))
    {
        if (!(id = (vsir_id)vsir_scan_number(s, p->highest_value)) || vsir_get(p->program, id)->op != VSIR_OP_NOP)
            vsir_scan_fail(s, "%%%" PRIu32 " is taken already.", id);
        vsir_scan_expect(s, '=');
    }
    parse_operation(p, &instruction, id);

    p->operands.count = p->blocks.count = 0;
    while (p->operands.count ? vsir_scan_sign(s, ',') : vsir_scan_peek(s) != '\n')
    {
        *VECTOR_PUSH(p->arena, &p->operands) = parse_value(p);
        if (instruction.op == VSIR_OP_PHI)
            *VECTOR_PUSH(p->arena, &p->blocks) = parse_block_name(p);
    }
    instruction.operand_count = p->operands.count;
    instruction.operands = ARENA_NEW_UNCLEARED(p->arena, vsir_id, (size_t)p->operands.count + p->blocks.count);
    for (uint32_t i = 0; i < p->operands.count; ++i)
        instruction.operands[i] = p->operands.items[i];
    for (uint32_t i = 0; i < p->blocks.count; ++i)
        vsir_phi_blocks(&instruction)[i] = p->blocks.items[i];

    if (!id)
        id = vsir_create(p->program, VSIR_OP_NOP, VSIR_VOID, 0, 0);
    *vsir_get(p->program, id) = instruction;
    p->program->has_op[instruction.op] = true;
    vsir_insert(p->program, vsir_current_block(&p->builder), vsir_current_block(&p->builder)->last, id);
}

static void parse_terminator(struct parser *p, enum vsir_terminator terminator)
{
    struct vsir_scanner *s = &p->scanner;
    struct vsir_block *block;

    if (!p->in_block)
        vsir_scan_fail(s, "Expected a label, such as \"b1:\".");
    block = vsir_current_block(&p->builder);
    block->terminator = (uint8_t)terminator;
    block->hints = parse_bits(p, vsir_hint_names);
    memset(&p->blocks, 0, sizeof(p->blocks));
    memset(&p->case_values, 0, sizeof(p->case_values));
    if (terminator == VSIR_TERMINATOR_JUMP)
        *VECTOR_PUSH(p->arena, &p->blocks) = parse_block_name(p);
    if (terminator >= VSIR_TERMINATOR_BRANCH)
        block->condition = parse_value(p);
    while (terminator >= VSIR_TERMINATOR_BRANCH && vsir_scan_sign(s, ','))
    {
        if (terminator == VSIR_TERMINATOR_SWITCH && p->blocks.count)
            *VECTOR_PUSH(p->arena, &p->case_values) = vsir_scan_number(s, UINT64_MAX);
        *VECTOR_PUSH(p->arena, &p->blocks) = parse_block_name(p);
    }
    /* The block keeps both arrays. */
    block->successors = p->blocks.items;
    block->successor_count = p->blocks.count;
    block->case_values = p->case_values.items;
    memset(&p->blocks, 0, sizeof(p->blocks));
    p->in_block = false;
}

static uint32_t add_node(struct parser *p, enum vsir_node_kind kind, uint32_t value)
{
    struct vsir_structure *structure = p->builder.function->structure;
    struct open_construct *open = &p->constructs.items[p->constructs.count - 1];
    const uint32_t index = structure->nodes.count;
    struct vsir_node *parent;

    *VECTOR_PUSH(p->arena, &structure->nodes) = (struct vsir_node){.kind = (uint8_t)kind, .value = value};
    parent = &structure->nodes.items[open->node];
    if (open->last)
        structure->nodes.items[open->last].next = index;
    else if (open->node)
        *(open->in_otherwise ? &parent->otherwise : &parent->body) = index;
    else
        structure->root = index;
    p->in_block = false;
    return open->last = index;
}

static void parse_label(struct parser *p)
{
    struct vsir_function *function = p->builder.function;
    const uint32_t block = (uint32_t)vsir_scan_number(&p->scanner, p->highest_number);

    vsir_scan_expect(&p->scanner, ':');
    if (function->structure)
        add_node(p, VSIR_NODE_BLOCK, block);
    else if (p->in_block)
        vsir_scan_fail(&p->scanner, "b%" PRIu32 " has no terminator.", p->builder.block);
    else if (block != p->label_count++)
        vsir_scan_fail(&p->scanner, "Expected b%" PRIu32 ", as blocks come in order.", p->label_count - 1);
    while (function->blocks.count <= block)
        vsir_add_block(p->program, function);
    p->builder.block = block;
    p->in_block = true;
}

static void open_construct(struct parser *p, enum vsir_node_kind kind)
{
    const uint8_t hints = parse_bits(p, vsir_hint_names);
    const bool negated = kind == VSIR_NODE_IF && vsir_scan_word(&p->scanner, "not");
    const uint32_t node = add_node(p, kind, kind == VSIR_NODE_IF ? parse_value(p) : 0);

    vsir_scan_expect(&p->scanner, '{');
    if (p->constructs.count > VSIR_MAX_TREE_DEPTH)
        vsir_scan_fail(&p->scanner, "Constructs nest more than %u deep.", VSIR_MAX_TREE_DEPTH);
    p->builder.function->structure->nodes.items[node].hints = hints;
    *VECTOR_PUSH(p->arena, &p->constructs) = (struct open_construct){node, 0, negated};
}

static void close_construct(struct parser *p)
{
    struct open_construct *open = &p->constructs.items[p->constructs.count - 1];

    if (!open->node)
        vsir_scan_fail(&p->scanner, "There is nothing to close.");
    p->in_block = false;
    if (p->builder.function->structure->nodes.items[open->node].kind != VSIR_NODE_IF || open->in_otherwise
            || !vsir_scan_word(&p->scanner, "else"))
    {
        --p->constructs.count;
        return;
    }
    vsir_scan_expect(&p->scanner, '{');
    *open = (struct open_construct){open->node, 0, true};
}

static uint32_t innermost(const struct parser *p, enum vsir_node_kind kind)
{
    for (uint32_t i = p->constructs.count - 1; i; --i)
    {
        if (p->builder.function->structure->nodes.items[p->constructs.items[i].node].kind == kind)
            return p->constructs.items[i].node;
    }
    vsir_scan_fail(&p->scanner, "The jump is in no %s.", kind == VSIR_NODE_LOOP ? "loop" : "scope");
}

static bool parse_node(struct parser *p)
{
    /* In the order of enum vsir_node_kind. */
    static const char *const names[] = {"if", "loop", "scope", "break", "continue", "return", "unreachable", NULL};
    const enum vsir_node_kind kind = (enum vsir_node_kind)(vsir_scan_one_of(&p->scanner, names) + 1);

    if (kind == VSIR_NODE_BLOCK)
    {
        if (!vsir_scan_sign(&p->scanner, '}'))
            return false;
        close_construct(p);
    }
    else if (kind < VSIR_NODE_BREAK)
    {
        open_construct(p, kind);
    }
    else if (kind < VSIR_NODE_RETURN)
    {
        const bool leaves_scope = kind == VSIR_NODE_BREAK && vsir_scan_word(&p->scanner, "scope");

        add_node(p, kind, innermost(p, leaves_scope ? VSIR_NODE_SCOPE : VSIR_NODE_LOOP));
    }
    else
    {
        add_node(p, kind, 0);
    }
    return true;
}

static void parse_statement(struct parser *p)
{
    const bool structured = p->builder.function->structure;
    int terminator;

    if (vsir_scan_word(&p->scanner, "temp"))
        parse_temp(p);
    else if (vsir_scan_prefix(&p->scanner, 'b'))
        parse_label(p);
    else if (!structured && (terminator = vsir_scan_one_of(&p->scanner, vsir_terminator_names)) >= 0)
        parse_terminator(p, (enum vsir_terminator)terminator);
    else if (!structured || !parse_node(p))
        parse_instruction(p);
}

static void end_function(const struct parser *p)
{
    if (p->constructs.count > 1)
        vsir_scan_fail(&p->scanner, "Expected \"}\".");
    if (p->in_block && !p->builder.function->structure)
        vsir_scan_fail(&p->scanner, "b%" PRIu32 " has no terminator.", p->builder.block);
}

static void start_function(struct parser *p)
{
    struct vsir_function *function;

    end_function(p);
    if (p->program->function_count == VSIR_MAX_FUNCTIONS)
        vsir_scan_fail(&p->scanner, "A program has at most %u functions.", VSIR_MAX_FUNCTIONS);
    p->builder.function = function = &p->program->functions[p->program->function_count++];
    p->in_block = false;
    p->label_count = p->constructs.count = 0;
    *VECTOR_PUSH(p->arena, &p->constructs) = (struct open_construct){0};
    if (!vsir_scan_word(&p->scanner, "structured"))
        return;
    function->structure = ARENA_NEW(p->arena, struct vsir_structure, 1);
    *VECTOR_PUSH(p->arena, &function->structure->nodes) = (struct vsir_node){0};
    vsir_add_block(p->program, function);
}

struct vsir_program *vsir_parse(struct shader_context *context, const char *text, size_t length)
{
    struct vsir_program *program = vsir_program_create(context, VSIR_STAGE_COMPUTE);
    struct parser p = {.scanner = {context, text, text + length, text, 1},
            .program = program,
            .arena = program->arena,
            .builder = {.program = program},
            .highest_number = NUMBERS_IN_ANY_TEXT + (uint32_t)length};

    if (length > MAX_TEXT_LENGTH)
        vsir_scan_fail(&p.scanner, "The text is longer than %u bytes.", MAX_TEXT_LENGTH);
    program->function_count = 0;
    reserve_values(&p);
    while (vsir_scan_start_line(&p.scanner))
    {
        if (vsir_scan_word(&p.scanner, "function"))
            start_function(&p);
        else if (p.builder.function)
            parse_statement(&p);
        else
            parse_declaration(&p);
        vsir_scan_end_line(&p.scanner);
    }
    end_function(&p);
    vsir_validate(program, "parsing");
    return program;
}
