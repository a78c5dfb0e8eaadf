/* Checks declarations, blocks and the graph. */
#include "vkd3d-common/string_buffer.h"
#include "vsir/validator.h"

void vsir_invalid(const struct vsir_validator *v, const char *format, ...)
{
    struct string_buffer text = {.arena = v->program->arena};
    va_list arguments;

    string_buffer_printf(&text, "Invalid vsir after %s", v->step);
    if (v->function)
        string_buffer_printf(&text, ", in b%" PRIu32, v->block);
    if (v->id)
        string_buffer_printf(
                &text, " at %%%" PRIu32 " (%s)", v->id, vsir_opcodes[vsir_get(v->program, v->id)->op].name);
    string_buffer_puts(&text, ": ");
    va_start(arguments, format);
    string_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    fail_invalid(v->program->context, VSIR_ERROR_INVALID, "%s", text.text);
}

vsir_type vsir_validate_use(const struct vsir_validator *v, vsir_id value)
{
    if (!value)
        vsir_invalid(v, "An operand is missing.");
    if (value >= v->program->instructions.count || vsir_type_of(v->program, value) == VSIR_VOID
            || (!vsir_is_global(v->program, value) && !v->block_of[value]))
        vsir_invalid(v, "%%%" PRIu32 " is no value of this function.", value);
    if (vsir_type_of(v->program, value) == VSIR_HANDLE
            && (v->block_of[value] != v->block + 1 || (v->id && v->place_of[value] >= v->place_of[v->id])))
        vsir_invalid(v, "Handle %%%" PRIu32 " is not made earlier in the block.", value);
    return vsir_type_of(v->program, value);
}

static bool is_data_type(vsir_type type)
{
    return type < VSIR_TYPE_LIMIT && vsir_type_scalar(type) != VSIR_VOID && vsir_type_scalar(type) < VSIR_HANDLE;
}

static bool is_constant_of(const struct vsir_program *program, vsir_id id, vsir_type type)
{
    return id < program->instructions.count && vsir_is_global(program, id) && vsir_type_of(program, id) == type;
}

static void validate_globals(struct vsir_validator *v)
{
    const struct vsir_program *program = v->program;

    for (vsir_id id = 1; id < program->instructions.count; ++id)
    {
        const struct vsir_instruction *instruction = vsir_get(program, id);

        if (instruction->op >= VSIR_OP_COUNT)
            vsir_invalid(v, "%%%" PRIu32 " has the unknown opcode %u.", id, instruction->op);
        if (!vsir_is_global(program, id))
            continue;
        v->id = id;
        vsir_validate_instruction(v);
        v->id = 0;
    }
    for (uint32_t i = 0; i < program->variables.count; ++i)
    {
        const struct vsir_variable *variable = &program->variables.items[i];

        if (!is_data_type(variable->type)
                || (vsir_type_components(variable->type) != 1 && !(variable->initialiser && variable->length)))
            vsir_invalid(v, "Variable %" PRIu32 " is not made of scalars.", i);
        for (uint32_t j = 0; variable->initialiser && j < vsir_variable_scalar_count(variable); ++j)
        {
            if (!is_constant_of(program, variable->initialiser[j], vsir_type_scalar(variable->type)))
                vsir_invalid(v, "Initial value %" PRIu32 " of variable %" PRIu32 " is no constant of its type.", j, i);
        }
    }
    for (uint32_t i = 0; i < program->resources.count; ++i)
    {
        const uint32_t kind = program->resources.items[i].kind;

        if (!vsir_resource_kind_name(kind))
            vsir_invalid(v, "Resource %" PRIu32 " has the unknown kind %" PRIu32 ".", i, kind);
    }
}

static void find_instructions(struct vsir_validator *v, uint32_t *place)
{
    const struct vsir_block *block = &v->function->blocks.items[v->block];
    vsir_id last = 0;

    VSIR_FOR_EACH_IN_BLOCK (id, v->program, block)
    {
        if (id >= v->program->instructions.count || v->place_of[id] || vsir_is_global(v->program, id))
            vsir_invalid(v, "%%%" PRIu32 " is listed twice, or cannot be in a block.", id);
        v->block_of[id] = v->block + 1;
        v->place_of[id] = ++*place;
        last = id;
    }
    if (block->last != last)
        vsir_invalid(v, "The last instruction is %%%" PRIu32 ", not %%%" PRIu32 ".", last, block->last);
}

static void validate_instructions(struct vsir_validator *v)
{
    bool phi_allowed = !v->function->structure && v->block;

    VSIR_FOR_EACH_IN_BLOCK (id, v->program, &v->function->blocks.items[v->block])
    {
        v->id = id;
        if (vsir_get(v->program, id)->op != VSIR_OP_PHI)
            phi_allowed = false;
        else if (!phi_allowed)
            vsir_invalid(v, "A phi belongs at the start of a graph's block, other than the entry.");
        vsir_validate_instruction(v);
    }
    v->id = 0;
}

static void validate_cases(const struct vsir_validator *v, const struct vsir_block *block)
{
    const vsir_type type = vsir_validate_use(v, block->condition);
    struct hash_table seen = {0};

    if (!vsir_type_is_integer(type))
        vsir_invalid(v, "The selector is no integer.");
    for (uint32_t i = 0; i + 1 < block->successor_count; ++i)
    {
        const uint64_t value = block->case_values[i] & UINT64_MAX >> (64 - vsir_type_bits(type));

        if ((*hash_table_slot(v->program->arena, &seen, 0, value))++)
            vsir_invalid(v, "Case %" PRIu64 " is listed twice.", value);
    }
}

static void validate_terminator(const struct vsir_validator *v)
{
    static const uint8_t successor_counts[] = {[VSIR_TERMINATOR_JUMP] = 1, [VSIR_TERMINATOR_BRANCH] = 2};
    const struct vsir_block *block = &v->function->blocks.items[v->block];

    if (block->terminator > VSIR_TERMINATOR_SWITCH)
        vsir_invalid(v, "Terminator %u is unknown.", block->terminator);
    if (block->terminator == VSIR_TERMINATOR_SWITCH ? !block->successor_count
                                                    : block->successor_count != successor_counts[block->terminator])
        vsir_invalid(v, "The terminator cannot have %" PRIu32 " successors.", block->successor_count);
    for (uint32_t i = 0; i < block->successor_count; ++i)
    {
        if (!block->successors[i] || block->successors[i] >= v->function->blocks.count)
            vsir_invalid(v, "Successor b%" PRIu32 " is the entry, or does not exist.", block->successors[i]);
    }
    if (block->terminator == VSIR_TERMINATOR_BRANCH && vsir_validate_use(v, block->condition) != VSIR_BOOL)
        vsir_invalid(v, "The condition is no bool.");
    if (block->terminator == VSIR_TERMINATOR_SWITCH)
        validate_cases(v, block);
}

struct incoming_edge
{
    /* "next" is 1 + the index of another edge to the same block, or 0. */
    uint32_t source, next;
};

/* By predecessor: the latest phi that named it, and with which value. */
struct incoming_value
{
    vsir_id phi, value;
};

static void validate_phi(
        const struct vsir_validator *v, const struct incoming_edge *edges, uint32_t edge, struct incoming_value *values)
{
    const struct vsir_instruction *phi = vsir_get(v->program, v->id);

    for (uint32_t i = 0; i < phi->operand_count; ++i)
    {
        const uint32_t source = vsir_phi_blocks(phi)[i];

        if (source >= v->function->blocks.count)
            vsir_invalid(v, "b%" PRIu32 " does not exist.", source);
        if (values[source].phi == v->id && values[source].value != phi->operands[i])
            vsir_invalid(v, "b%" PRIu32 " gives two different values.", source);
        values[source] = (struct incoming_value){v->id, phi->operands[i]};
    }
    for (; edge; edge = edges[edge - 1].next)
    {
        if (values[edges[edge - 1].source].phi != v->id)
            vsir_invalid(v, "Predecessor b%" PRIu32 " gives no value.", edges[edge - 1].source);
    }
}

static void validate_graph(struct vsir_validator *v)
{
    const struct vsir_block *blocks = v->function->blocks.items;
    const uint32_t count = v->function->blocks.count;
    struct incoming_value *values = ARENA_NEW(v->program->arena, struct incoming_value, count);
    uint32_t *first_edge = ARENA_NEW(v->program->arena, uint32_t, count);
    VECTOR(struct incoming_edge) edges = {0};

    for (v->block = 0; v->block < count; ++v->block)
    {
        validate_terminator(v);
        for (uint32_t i = 0; i < blocks[v->block].successor_count; ++i)
        {
            uint32_t *first = &first_edge[blocks[v->block].successors[i]];

            *VECTOR_PUSH(v->program->arena, &edges) = (struct incoming_edge){v->block, *first};
            *first = edges.count;
        }
    }
    for (v->block = 0; v->block < count; ++v->block)
    {
        for (v->id = blocks[v->block].first; vsir_get(v->program, v->id)->op == VSIR_OP_PHI;
                v->id = vsir_get(v->program, v->id)->next)
            validate_phi(v, edges.items, first_edge[v->block], values);
        v->id = 0;
    }
}

static void validate_function(struct vsir_validator *v, uint32_t *place)
{
    const struct vsir_function *function = v->function;
    const bool *in_tree = NULL;

    v->block = 0;
    if (!function->blocks.count)
        vsir_invalid(v, "The function has no blocks.");
    for (uint32_t i = 0; i < function->temps.count; ++i)
    {
        if (!is_data_type(function->temps.items[i]))
            vsir_invalid(v, "t%" PRIu32 " has no type that a temp can have.", i);
    }
    for (; v->block < function->blocks.count; ++v->block)
        find_instructions(v, place);
    if (function->structure)
        in_tree = vsir_validate_structure(v);
    for (v->block = 0; v->block < function->blocks.count; ++v->block)
    {
        if (!in_tree || in_tree[v->block])
            validate_instructions(v);
    }
    if (!in_tree)
        validate_graph(v);
}

void vsir_validate(const struct vsir_program *program, const char *step)
{
    struct vsir_validator v = {.program = program,
            .step = step,
            .block_of = ARENA_NEW(program->arena, uint32_t, program->instructions.count),
            .place_of = ARENA_NEW(program->arena, uint32_t, program->instructions.count)};
    uint32_t place = 0;

    if (!program->function_count || program->function_count > VSIR_MAX_FUNCTIONS)
        vsir_invalid(&v, "A program cannot have %" PRIu32 " functions.", program->function_count);
    validate_globals(&v);
    for (uint32_t i = 0; i < program->function_count; ++i)
    {
        if (i)
            memset(v.block_of, 0, program->instructions.count * sizeof(*v.block_of));
        v.function = &program->functions[i];
        validate_function(&v, &place);
    }
}
