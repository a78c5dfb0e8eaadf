/* Translates a function body block by block, in reverse postorder. Every call is inlined, so that pointers and
 * handles are always known by their variable or resource. */
#include "dxil/debug.h"
#include "vsir/lines.h"

#define MAX_CALL_DEPTH 64

/* One LLVM block becomes several vsir blocks if it holds a call. */
struct block_state
{
    uint32_t first, last;
    /* For matching phis with predecessors. */
    uint32_t mark;
    bool is_translated;
};

struct exit
{
    uint32_t block;
    struct dxil_value value;
};

struct frame
{
    const struct dxil_function *function;
    const struct dxil_body *body;
    struct block_state *blocks;
    VECTOR(struct exit) exits;
    /* The blocks whose phis wait for a predecessor that comes later. */
    VECTOR(uint32_t) waiting;
    uint32_t next_mark;
};

/* Recursion from here on is bounded: calls nest at most MAX_CALL_DEPTH deep. */
struct dxil_value dxil_call_function(
        struct dxil_reader *r, struct dxil_function *function, struct dxil_operands operands)
{
    const uint32_t count = r->module.types.items[function->type].count;
    struct dxil_value *arguments;

    if (function->kind == DXIL_FUNCTION_IGNORED)
        return (struct dxil_value){0};
    if (function->kind == DXIL_FUNCTION_EXTERNAL)
        reader_refuse(r, "The shader calls %s, which it does not define; linking is not supported.",
                function->name ? function->name : "a function");
    arguments = ARENA_NEW_UNCLEARED(r->module.arena, struct dxil_value, count);
    for (uint32_t i = 0; i < count; ++i)
        arguments[i] = *dxil_take_value(r, &operands);
    return dxil_inline(r, function, arguments);
}

static struct dxil_value misplaced_phi(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    (void)instruction;
    reader_fail(r, DXIL_ERROR_FLOW,
            "The phi at value %" PRIu32 " is not at the start of a block that has predecessors.", r->next_value);
}

static dxil_translator *const translators[DXIL_CODE_LIMIT] = {
        [DXIL_BINARY] = dxil_translate_binary,
        [DXIL_CAST] = dxil_translate_cast,
        [DXIL_EXTRACT_ELEMENT] = dxil_translate_extract_element,
        [DXIL_INSERT_ELEMENT] = dxil_translate_insert_element,
        [DXIL_SHUFFLE] = dxil_translate_shuffle,
        [DXIL_PHI] = misplaced_phi,
        [DXIL_ALLOCA] = dxil_translate_alloca,
        [DXIL_LOAD] = dxil_translate_load,
        [DXIL_ATOMIC_LOAD] = dxil_translate_load,
        [DXIL_EXTRACT_VALUE] = dxil_translate_extract_value,
        [DXIL_INSERT_VALUE] = dxil_translate_insert_value,
        [DXIL_COMPARE] = dxil_translate_compare,
        [DXIL_SELECT] = dxil_translate_select,
        [DXIL_CALL] = dxil_translate_call,
        [DXIL_ATOMIC] = dxil_translate_atomic,
        [DXIL_COMPARE_EXCHANGE] = dxil_translate_compare_exchange,
        [DXIL_GEP] = dxil_translate_gep,
        [DXIL_STORE] = dxil_translate_store,
        [DXIL_ATOMIC_STORE] = dxil_translate_store,
};

/* Phis alone have signed operands, with the sign in the lowest bit. */
static uint32_t incoming_number(uint32_t phi_number, uint32_t encoded)
{
    return encoded & 1 ? phi_number + (encoded >> 1) : phi_number - (encoded >> 1);
}

static struct dxil_value start_phi(struct dxil_reader *r, const struct dxil_instruction *phi, uint32_t count)
{
    const struct dxil_type *type = dxil_type_at(&r->module, phi->operands[0]);
    struct dxil_value sample = {0};

    for (uint32_t i = 1; type->kind != DXIL_TYPE_SCALAR && i + 1 < phi->count; i += 2)
    {
        const uint32_t number = incoming_number(r->next_value, phi->operands[i]);

        if (number < r->value_count && r->values[number].kind && !(dxil_value_at(r, number)->flags & DXIL_UNDEF))
            sample = r->values[number];
    }
    return dxil_new_phi(r, type, sample, count);
}

static ALWAYS_INLINE void add_incoming(
        struct dxil_reader *r, const struct dxil_value *phi, uint32_t index, struct dxil_value *value, uint32_t block)
{
    const vsir_id id = value->kind == DXIL_VALUE_SCALAR ? dxil_scalar_id(r, value) : 0;

    if (LIKELY(id && phi->kind == DXIL_VALUE_SCALAR && phi->scalar.type == value->scalar.type))
        vsir_set_incoming(vsir_get(r->program, phi->id), index, id, block);
    else
        dxil_set_incoming(r, *phi, index, *value, block);
}

static NEVER_INLINE void finish_phis(struct dxil_reader *r, struct frame *f, const struct dxil_block *block)
{
    const uint32_t *predecessors = f->body->predecessors + block->first_predecessor;

    r->next_value = block->first_value;
    for (const struct dxil_instruction *phi = dxil_instruction_at(f->body, block->first); dxil_code(phi) == DXIL_PHI;
            phi = dxil_next(phi), ++r->next_value)
    {
        const uint32_t wanted = ++f->next_mark;
        uint32_t count = 0;

        if (phi->count / 2 < block->predecessor_count)
            dxil_fail_operands(r);
        for (uint32_t i = 0; i < block->predecessor_count; ++i)
            f->blocks[predecessors[i]].mark = wanted;
        /* Repeats, and blocks that cannot be reached, are passed over. */
        for (uint32_t i = 1; i + 1 < phi->count; i += 2)
        {
            const uint32_t from = phi->operands[i + 1];
            struct dxil_value *value;

            if (from >= f->body->blocks.count || f->blocks[from].mark != wanted)
                continue;
            f->blocks[from].mark = 0;
            value = dxil_value_at(r, incoming_number(r->next_value, phi->operands[i]));
            add_incoming(r, &r->values[r->next_value], count++, value, f->blocks[from].last);
        }
        if (count != block->predecessor_count)
            reader_fail(r, DXIL_ERROR_FLOW, "The phi at value %" PRIu32 " lacks a predecessor.", r->next_value);
    }
}

/* Cases usually ascend, which settles it without a table. */
static bool are_distinct(struct arena *arena, const uint64_t *values, uint32_t count)
{
    struct hash_table seen = {0};
    uint32_t ascending = 1;

    while (ascending < count && values[ascending - 1] < values[ascending])
        ++ascending;
    for (uint32_t i = 0; ascending < count && i < count; ++i)
    {
        if ((*hash_table_slot(arena, &seen, 0, values[i]))++)
            return false;
    }
    return true;
}

static void translate_switch(struct dxil_reader *r, const struct frame *f, const struct dxil_instruction *instruction)
{
    struct dxil_value *selector = dxil_value_at(r, r->next_value - instruction->operands[1]);
    const uint32_t count = dxil_successor_count(instruction) - 1;
    vsir_id id = dxil_extended_id(r, selector, false);
    struct vsir_block *block;

    if (selector->scalar.type == VSIR_BOOL)
    {
        const vsir_id one = vsir_u32(r->program, 1);

        id = vsir_build_select(&r->b, id, one, vsir_u32(r->program, 0));
    }
    else if (!vsir_type_is_integer(selector->scalar.type))
    {
        dxil_fail_scalar_type(r, selector->scalar.type, "that is an integer");
    }

    vsir_end_with_switch(&r->b, id, count);
    block = vsir_current_block(&r->b);
    for (uint32_t i = 0; i <= count; ++i)
        block->successors[i] = f->blocks[dxil_successor(instruction, i)].first;
    for (uint32_t i = 0; i < count; ++i)
    {
        const struct dxil_value *label = dxil_value_at(r, instruction->operands[3 + 2 * i]);
        const uint32_t narrow_bits = selector->scalar.narrow_bits;
        const uint64_t bits = narrow_bits ? label->bits & ((1u << narrow_bits) - 1) : label->bits;

        if (!(label->flags & DXIL_CONSTANT) || label->scalar.type != selector->scalar.type)
            reader_fail(r, DXIL_ERROR_FLOW, "Case %" PRIu32 " of a switch is not a constant of its type.", i);
        block->case_values[i] = bits;
    }
    if (!are_distinct(r->module.arena, block->case_values, count))
        reader_fail(r, DXIL_ERROR_FLOW, "The switch at value %" PRIu32 " has two cases with one value.", r->next_value);
}

static void translate_terminator(struct dxil_reader *r, struct frame *f, const struct dxil_instruction *instruction)
{
    struct dxil_operands operands = dxil_operands_of(instruction);
    const uint32_t *targets = instruction->operands;

    if (dxil_code(instruction) == DXIL_RETURN)
    {
        const struct dxil_value value =
                instruction->count ? *dxil_take_typed_value(r, &operands) : (struct dxil_value){0};

        *VECTOR_PUSH(r->module.arena, &f->exits) = (struct exit){r->b.block, value};
    }
    else if (dxil_code(instruction) == DXIL_SWITCH)
    {
        translate_switch(r, f, instruction);
    }
    else if (dxil_successor_count(instruction) == 2)
    {
        vsir_end_with_branch(&r->b, dxil_typed_id(r, dxil_value_at(r, r->next_value - targets[2]), VSIR_BOOL),
                f->blocks[targets[0]].first, f->blocks[targets[1]].first);
    }
    else if (dxil_code(instruction) == DXIL_BRANCH)
    {
        vsir_end_with_jump(&r->b, f->blocks[targets[0]].first);
    }
    vsir_current_block(&r->b)->hints = instruction->header & (DXIL_HAS_RESULT - 1);
}

static ALWAYS_INLINE void translate_instruction(struct dxil_reader *r, const struct dxil_instruction *instruction)
{
    const struct dxil_value result = translators[dxil_code(instruction)](r, instruction);

    if (instruction->header & DXIL_HAS_RESULT)
        r->values[r->next_value++] = result;
}

/* On its own, so that all it needs stays in registers across the calls. */
static NEVER_INLINE void translate_instructions(
        struct dxil_reader *r, const struct dxil_instruction *instruction, const struct dxil_instruction *end)
{
    for (; instruction < end; instruction = dxil_next(instruction))
        translate_instruction(r, instruction);
}

/* The rest of a block, from "instruction" on. It stands apart so that shaders without lines pay nothing for them. */
static NEVER_INLINE void translate_with_lines(
        struct dxil_reader *r, struct frame *f, uint32_t index, const struct dxil_instruction *instruction)
{
    const struct dxil_instruction *const terminator =
            dxil_instruction_at(f->body, f->body->blocks.items[index].terminator);
    struct dxil_line_cursor lines = dxil_lines_of_block(r, f->function, index);

    for (; instruction < terminator; instruction = dxil_next(instruction))
    {
        dxil_set_line(r, &lines, dxil_code(instruction));
        translate_instruction(r, instruction);
    }
    dxil_set_line(r, &lines, dxil_code(terminator));
    translate_terminator(r, f, terminator);
    vsir_end_block_on_line(r->program, vsir_current_block(&r->b));
    vsir_set_line(r->program, (struct source_location){0});
}

/* The phis are finished at once where they can be, while they and their values are in the cache. Predecessors are
 * listed in the order of translation. */
static void translate_phis(struct dxil_reader *r, struct frame *f, uint32_t index, const struct dxil_instruction **next)
{
    const struct dxil_block *block = &f->body->blocks.items[index];
    const uint32_t last_predecessor = f->body->predecessors[block->first_predecessor + block->predecessor_count - 1];

    for (; dxil_code(*next) == DXIL_PHI; *next = dxil_next(*next), ++r->next_value)
        r->values[r->next_value] = start_phi(r, *next, block->predecessor_count);
    if (f->blocks[last_predecessor].is_translated)
        finish_phis(r, f, block);
    else
        *VECTOR_PUSH(r->program->scratch, &f->waiting) = index;
}

static void translate_block(struct dxil_reader *r, struct frame *f, uint32_t index)
{
    const struct dxil_block *block = &f->body->blocks.items[index];
    const struct dxil_instruction *instruction = dxil_instruction_at(f->body, block->first);
    const struct dxil_instruction *const terminator = dxil_instruction_at(f->body, block->terminator);

    r->b.block = f->blocks[index].first;
    r->next_value = block->first_value;
    if (index && dxil_code(instruction) == DXIL_PHI)
        translate_phis(r, f, index, &instruction);

    if (UNLIKELY(r->lines))
    {
        translate_with_lines(r, f, index, instruction);
    }
    else
    {
        translate_instructions(r, instruction, terminator);
        translate_terminator(r, f, terminator);
    }
    f->blocks[index].last = r->b.block;
    f->blocks[index].is_translated = true;
}

/* Lanes meet again after a call, so several returns lead to one block. The entry point's simply return. */
static struct dxil_value join_exits(struct dxil_reader *r, const struct frame *f, const struct dxil_type *type)
{
    const bool ends_shader = !r->call_depth && r->program->stage != VSIR_STAGE_AMPLIFICATION;
    struct dxil_value result = {0};
    uint32_t join;

    for (uint32_t i = 0; ends_shader && i < f->exits.count; ++i)
    {
        r->b.block = f->exits.items[i].block;
        vsir_end_with_return(&r->b);
    }
    if (f->exits.count == 1 || (ends_shader && f->exits.count))
    {
        r->b.block = f->exits.items[0].block;
        return f->exits.items[0].value;
    }

    r->b.block = join = vsir_add_block(r->program, r->b.function);
    if (type->kind == DXIL_TYPE_SCALAR && !f->exits.count)
        result = dxil_scalar_constant(type->scalar, 0);
    else if (type->kind != DXIL_TYPE_VOID && f->exits.count)
        result = dxil_new_phi(r, type, f->exits.items[0].value, f->exits.count);
    for (uint32_t i = 0; i < f->exits.count; ++i)
    {
        r->b.block = f->exits.items[i].block;
        vsir_end_with_jump(&r->b, join);
        if (result.kind)
            dxil_set_incoming(r, result, i, f->exits.items[i].value, r->b.block);
    }
    r->b.block = join;
    return result;
}

static void enter_frame(struct dxil_reader *r, struct frame *f, const struct dxil_value *arguments, uint32_t count)
{
    const struct dxil_body *body = f->body;
    const uint32_t globals = r->module.values.count, known = globals + body->locals.count;
    struct arena *arena = r->module.arena;

    dxil_spend(r, body->value_count + body->blocks.count + body->words.count / 8);
    r->value_count = body->value_count;
    r->values = ARENA_NEW_UNCLEARED(r->program->scratch, struct dxil_value, body->value_count);
    memcpy(r->values, r->module.values.items, globals * sizeof(*r->values));
    memcpy(r->values + globals, body->locals.items, body->locals.count * sizeof(*r->values));
    memset(r->values + known, 0, (body->value_count - known) * sizeof(*r->values));
    for (uint32_t i = 0; arguments && i < count; ++i)
        r->values[globals + i] = arguments[i];

    r->shares_floats_as_integers |= body->exchanges_atomically;
    if (!r->call_depth)
    {
        VECTOR_RESERVE(arena, &r->program->instructions,
                (size_t)r->program->instructions.count + body->locals.count + body->instruction_count * 2
                        + (size_t)body->reachable_count * 10 + 64);
        VECTOR_RESERVE(arena, &r->b.function->blocks,
                (size_t)r->b.function->blocks.count + (size_t)body->reachable_count * 5 / 2 + 8);
    }
    f->blocks = ARENA_NEW(r->program->scratch, struct block_state, body->blocks.count);
    f->blocks[0].first = r->b.block;
    for (uint32_t i = 1; i < body->reachable_count; ++i)
        f->blocks[body->order[i]].first = vsir_add_block(r->program, r->b.function);
}

struct dxil_value dxil_inline(struct dxil_reader *r, struct dxil_function *function, const struct dxil_value *arguments)
{
    const struct dxil_type *type = &r->module.types.items[function->type];
    const uint32_t caller_count = r->value_count, caller_next = r->next_value;
    struct dxil_value *const caller_values = r->values;
    struct frame f = {.function = function, .body = dxil_decode_body(&r->module, function)};
    struct dxil_value result;

    if (function->is_running)
        reader_fail(r, DXIL_ERROR_FLOW, "Function %td calls itself.", function - r->module.functions.items);
    if (r->call_depth > MAX_CALL_DEPTH)
        fail_unsupported(r->module.context, DXIL_ERROR_LIMIT, "Calls nest more than %u deep.", MAX_CALL_DEPTH);
    enter_frame(r, &f, arguments, type->count);

    function->is_running = true;
    ++r->call_depth;
    for (uint32_t i = 0; i < f.body->reachable_count; ++i)
        translate_block(r, &f, f.body->order[i]);
    for (uint32_t i = 0; i < f.waiting.count; ++i)
        finish_phis(r, &f, &f.body->blocks.items[f.waiting.items[i]]);
    --r->call_depth;
    function->is_running = false;

    result = join_exits(r, &f, &r->module.types.items[type->element]);
    r->values = caller_values;
    r->value_count = caller_count;
    r->next_value = caller_next;
    return result;
}
