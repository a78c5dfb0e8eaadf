/* Turns TPF's nested flow into blocks, and slots into SSA values on the way.
 *
 * Opening a construct lists the slots that are written inside it. Each edge records what those slots hold, and a
 * join gets a phi wherever its edges differ. A loop's header cannot wait for its back edges, so it gets one for each.
 */
#include "tpf/reader.h"

/* Direct3D's limit. It also stops recursion. */
#define MAX_CALL_DEPTH 32

enum construct_kind
{
    CONSTRUCT_IF,
    CONSTRUCT_ELSE,
    CONSTRUCT_LOOP,
    CONSTRUCT_SWITCH,
    /* A subroutine, or one instance of a hull shader's phase. */
    CONSTRUCT_ROUTINE,
};

struct switch_case
{
    uint32_t value, block;
};

struct tpf_construct
{
    enum construct_kind kind;
    struct tpf_construct *parent;
    /* The innermost of each, which may be this one. A routine hides the loops and switches around its call. */
    struct tpf_construct *loop, *breakable, *routine;
    uint32_t outer_scope;
    /* The reader's count when the last path that may lead to the loop's next iteration branched off. */
    uint32_t convergent_count;

    const uint32_t *written;
    uint32_t written_count;
    /* From the block in front of the construct. */
    struct tpf_edge *entry;
    struct tpf_join header, exit;

    /* Which successor of the entry block is taken when an "if" is skipped. */
    uint32_t skip_successor;

    vsir_id selector;
    uint32_t first_scope;
    VECTOR(struct switch_case) cases;
    uint32_t default_block;
};

static int nesting_change(enum tpf_opcode opcode)
{
    if (opcode == TPF_OP_IF || opcode == TPF_OP_LOOP || opcode == TPF_OP_SWITCH)
        return 1;
    return opcode == TPF_OP_ENDIF || opcode == TPF_OP_ENDLOOP || opcode == TPF_OP_ENDSWITCH ? -1 : 0;
}

static bool ends_routine(const struct tpf_reader *r, uint32_t index)
{
    return index == r->shader.instruction_count
            || tpf_opcodes[r->shader.instructions[index].opcode].group == TPF_GROUP_MARKER;
}

/* Returns the subroutine's first instruction. */
static uint32_t find_callee(struct tpf_reader *r, const struct tpf_instruction *call, uint32_t depth)
{
    const struct tpf_operand *label = &call->operands[call->opcode == TPF_OP_CALLC];

    if (label->type != TPF_REGISTER_LABEL)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "A call needs a label, not \"%s\".", tpf_register_names[label->type]);
    if (depth >= MAX_CALL_DEPTH)
        tpf_fail(r, TPF_ERROR_LIMIT, "Calls recurse, or nest more than %u deep.", MAX_CALL_DEPTH);
    return tpf_find_declared(r, label, r->phase) + 1;
}

static void mark_slots(struct tpf_reader *r, uint32_t row, uint32_t mask)
{
    TPF_FOR_EACH_COMPONENT (i, mask)
    {
        if (r->slot_marks[row * 4 + i] == r->mark)
            continue;
        r->slot_marks[row * 4 + i] = r->mark;
        r->marked_slots[r->marked_count++] = row * 4 + i;
    }
}

static void mark_destination(struct tpf_reader *r, const struct tpf_operand *operand)
{
    if (operand->type == TPF_REGISTER_TEMP)
        mark_slots(r, TPF_SLOT_FIRST_TEMP + operand->values[0], operand->mask);
    else if (operand->type == TPF_REGISTER_OUTPUT && !operand->relative)
        mark_slots(r, operand->values[0] % VSIR_MAX_REGISTERS, operand->mask);
    else if (operand->type == TPF_REGISTER_OUTPUT)
        for (uint32_t row = 0; row < VSIR_MAX_REGISTERS; ++row)
            mark_slots(r, row, operand->mask);
    else if (tpf_special_output(operand))
        mark_slots(r, tpf_special_output(operand), operand->mask);
}

/* Marks what is written from "first" to the end of the construct or routine that it is in. */
static void mark_written(struct tpf_reader *r, uint32_t first, uint32_t call_depth)
{
    uint32_t index = first;

    for (int depth = 0; depth >= 0 && !ends_routine(r, index); ++index)
    {
        const struct tpf_instruction *instruction = &r->shader.instructions[index];
        const struct tpf_opcode_info *info = &tpf_opcodes[instruction->opcode];

        for (uint32_t i = 0; i < info->destination_count && info->group != TPF_GROUP_DECLARATION; ++i)
            mark_destination(r, &instruction->operands[i]);
        if (instruction->opcode == TPF_OP_CALL || instruction->opcode == TPF_OP_CALLC)
            mark_written(r, find_callee(r, instruction, call_depth), call_depth + 1);
        depth += nesting_change(instruction->opcode);
    }
    tpf_spend(r, (index - first) / 4 + 1);
}

static struct tpf_edge *new_edge(struct tpf_reader *r, const struct tpf_construct *construct, uint32_t block)
{
    struct tpf_edge *edge = arena_alloc(r->arena, sizeof(*edge) + construct->written_count * sizeof(vsir_id), 1);

    tpf_spend(r, construct->written_count);
    edge->block = block;
    return edge;
}

/* An edge out of the current block. */
static struct tpf_edge *capture_edge(struct tpf_reader *r, const struct tpf_construct *construct)
{
    struct tpf_edge *edge = new_edge(r, construct, r->b.block);

    for (uint32_t i = 0; i < construct->written_count; ++i)
        edge->values[i] = r->slots[construct->written[i]];
    return edge;
}

static struct tpf_edge *copy_entry_edge(struct tpf_reader *r, const struct tpf_construct *construct)
{
    struct tpf_edge *edge = new_edge(r, construct, construct->entry->block);

    memcpy(edge->values, construct->entry->values, construct->written_count * sizeof(vsir_id));
    return edge;
}

static uint32_t new_block(struct tpf_reader *r)
{
    tpf_spend(r, 8);
    return vsir_add_block(r->program, r->b.function);
}

/* Returns the join's block. */
static uint32_t add_edge(struct tpf_reader *r, struct tpf_join *join, struct tpf_edge *edge)
{
    edge->next = join->edges;
    join->edges = edge;
    ++join->edge_count;
    if (!join->block)
        join->block = new_block(r);
    return join->block;
}

static void jump_to(struct tpf_reader *r, const struct tpf_construct *construct, struct tpf_join *join)
{
    if (r->is_reachable)
        vsir_end_with_jump(&r->b, add_edge(r, join, capture_edge(r, construct)));
    r->is_reachable = false;
}

static vsir_id merge_values(struct tpf_reader *r, const struct tpf_join *join, uint32_t column)
{
    const struct tpf_edge *edge = join->edges;
    vsir_type type = VSIR_VOID;
    bool are_masks = true;

    while (edge && edge->values[column] == join->edges->values[column])
        edge = edge->next;
    if (!edge)
        return join->edges->values[column];
    for (edge = join->edges; edge; edge = edge->next)
    {
        const vsir_type natural = tpf_natural_type(r, edge->values[column]);

        are_masks = are_masks && tpf_is_mask(r, edge->values[column]);
        type = natural > type ? natural : type;
    }
    if (are_masks)
        type = VSIR_BOOL;
    else if (type == VSIR_BOOL)
        type = VSIR_U32;
    return tpf_add_phi(r, join, column, type);
}

static void enter_join(struct tpf_reader *r, const struct tpf_construct *construct, const struct tpf_join *join)
{
    if (!(r->is_reachable = join->edge_count))
        return;
    r->b.block = join->block;

    for (uint32_t i = 0; i < construct->written_count; ++i)
        r->slots[construct->written[i]] = merge_values(r, join, i);
}

static struct tpf_construct *open_construct(struct tpf_reader *r, enum construct_kind kind, uint32_t first)
{
    struct tpf_construct *construct = ARENA_NEW(r->arena, struct tpf_construct, 1), *parent = r->construct;

    if (!r->slot_marks)
    {
        r->slot_marks = ARENA_NEW(r->arena, uint32_t, r->slot_count);
        r->marked_slots = ARENA_NEW_UNCLEARED(r->arena, uint32_t, r->slot_count);
    }
    ++r->mark;
    r->marked_count = 0;
    mark_written(r, first, r->call_depth);
    tpf_spend(r, sizeof(*construct) / 4);

    construct->kind = kind;
    construct->parent = parent;
    construct->outer_scope = r->scope;
    construct->convergent_count = r->convergent_count;
    if (parent && kind != CONSTRUCT_ROUTINE)
    {
        construct->loop = parent->loop;
        construct->breakable = parent->breakable;
        construct->routine = parent->routine;
        if (parent != parent->loop && kind != CONSTRUCT_LOOP)
            construct->convergent_count = parent->convergent_count;
    }
    construct->written_count = r->marked_count;
    construct->written =
            memcpy(ARENA_NEW_UNCLEARED(r->arena, uint32_t, r->marked_count), r->marked_slots, r->marked_count * 4ull);
    construct->entry = capture_edge(r, construct);
    tpf_open_scope(r);
    return r->construct = construct;
}

static void close_construct(struct tpf_reader *r)
{
    const struct tpf_construct *construct = r->construct;

    tpf_close_scope(r, construct->outer_scope);
    r->construct = construct->parent;
    enter_join(r, construct, &construct->exit);
}

static void renew_scope(struct tpf_reader *r)
{
    tpf_close_scope(r, r->construct->outer_scope);
    tpf_open_scope(r);
}

static struct tpf_construct *innermost(const struct tpf_reader *r, enum construct_kind kind, const char *opener)
{
    const bool is_else = r->construct && r->construct->kind == CONSTRUCT_ELSE && r->instruction->opcode == TPF_OP_ENDIF;

    if (!is_else && (!r->construct || r->construct->kind != kind))
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "It matches no \"%s\".", opener);
    return r->construct;
}

static vsir_id read_condition(struct tpf_reader *r)
{
    return tpf_read_scalar(r, &r->instruction->operands[0], 0, VSIR_BOOL);
}

/* Returns the number of the successor for a test that fails. */
static uint32_t end_with_test(struct tpf_reader *r, vsir_id condition, uint32_t if_passed, uint32_t if_failed)
{
    const bool tests_nonzero = r->instruction->token & TPF_TEST_NONZERO;

    vsir_end_with_branch(
            &r->b, condition, tests_nonzero ? if_passed : if_failed, tests_nonzero ? if_failed : if_passed);
    return tests_nonzero;
}

static void open_if(struct tpf_reader *r, uint32_t first)
{
    const vsir_id condition = read_condition(r);
    struct tpf_construct *construct = open_construct(r, CONSTRUCT_IF, first);
    const uint32_t block = new_block(r);

    construct->skip_successor = end_with_test(r, condition, block, 0);
    r->b.block = block;
}

static void skip_to(struct tpf_reader *r, const struct tpf_construct *construct, uint32_t block)
{
    r->b.function->blocks.items[construct->entry->block].successors[construct->skip_successor] = block;
}

static void translate_else(struct tpf_reader *r)
{
    struct tpf_construct *construct = innermost(r, CONSTRUCT_IF, "if");

    jump_to(r, construct, &construct->exit);
    renew_scope(r);
    construct->kind = CONSTRUCT_ELSE;
    r->b.block = new_block(r);
    r->is_reachable = true;
    skip_to(r, construct, r->b.block);
    for (uint32_t i = 0; i < construct->written_count; ++i)
        r->slots[construct->written[i]] = construct->entry->values[i];
}

static void close_if(struct tpf_reader *r)
{
    struct tpf_construct *construct = innermost(r, CONSTRUCT_IF, "if");

    jump_to(r, construct, &construct->exit);
    if (construct->kind == CONSTRUCT_IF)
        skip_to(r, construct, add_edge(r, &construct->exit, construct->entry));
    close_construct(r);
}

static void open_loop(struct tpf_reader *r, uint32_t first)
{
    struct tpf_construct *loop = open_construct(r, CONSTRUCT_LOOP, first);

    loop->loop = loop->breakable = loop;
    vsir_end_with_jump(&r->b, add_edge(r, &loop->header, loop->entry));
    r->b.block = loop->header.block;

    for (uint32_t i = 0; i < loop->written_count; ++i)
        r->slots[loop->written[i]] = tpf_add_phi(r, &loop->header, i, VSIR_VOID);
}

static void close_loop(struct tpf_reader *r)
{
    struct tpf_construct *loop = innermost(r, CONSTRUCT_LOOP, "loop");

    jump_to(r, loop, &loop->header);
    close_construct(r);
}

static void open_switch(struct tpf_reader *r, uint32_t first)
{
    const vsir_id selector = tpf_read_scalar(r, &r->instruction->operands[0], 0, VSIR_U32);
    struct tpf_construct *construct = open_construct(r, CONSTRUCT_SWITCH, first);

    construct->selector = selector;
    construct->first_scope = r->scope;
    construct->breakable = construct;
    r->is_reachable = false;
}

static void add_case_value(struct tpf_reader *r, struct tpf_construct *construct)
{
    const struct tpf_operand *operand = &r->instruction->operands[0];
    const uint32_t value = operand->values[tpf_swizzled(operand, 0)];
    uint32_t *seen;

    if (operand->type != TPF_REGISTER_IMMEDIATE32 || operand->modifier)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "The value must be a plain immediate.");
    /* The scope in front of a switch's first label is its own, and so identifies it. */
    seen = tpf_declared_slot(r, TPF_REGISTER_IMMEDIATE32, construct->first_scope, value);
    if (*seen)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "The switch already has case %" PRIu32 ".", value);
    *seen = 1;
    *VECTOR_PUSH(r->arena, &construct->cases) = (struct switch_case){value, r->b.block};
}

static void translate_case(struct tpf_reader *r)
{
    struct tpf_construct *construct = innermost(r, CONSTRUCT_SWITCH, "switch");
    const enum tpf_opcode previous = r->instruction[-1].opcode;

    if (previous != TPF_OP_CASE && previous != TPF_OP_DEFAULT)
    {
        struct tpf_join *join = ARENA_NEW(r->arena, struct tpf_join, 1);

        jump_to(r, construct, join);
        add_edge(r, join, copy_entry_edge(r, construct));
        renew_scope(r);
        enter_join(r, construct, join);
    }
    if (r->instruction->opcode == TPF_OP_CASE)
        add_case_value(r, construct);
    else if (construct->default_block)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "The switch already has a default.");
    else
        construct->default_block = r->b.block;
}

static void close_switch(struct tpf_reader *r)
{
    struct tpf_construct *construct = innermost(r, CONSTRUCT_SWITCH, "switch");
    struct vsir_block *header;

    jump_to(r, construct, &construct->exit);
    if (!construct->default_block)
        construct->default_block = add_edge(r, &construct->exit, construct->entry);
    r->b.block = construct->entry->block;
    vsir_end_with_switch(&r->b, construct->selector, construct->cases.count);
    header = vsir_current_block(&r->b);
    header->successors[0] = construct->default_block;
    for (uint32_t i = 0; i < construct->cases.count; ++i)
    {
        header->successors[i + 1] = construct->cases.items[i].block;
        header->case_values[i] = construct->cases.items[i].value;
    }
    close_construct(r);
}

/* A path that only leaves a loop is not part of the natural loop, and would run after it, with the lanes of all
 * iterations together. If it holds a convergent operation, a back edge that is never taken keeps it inside. */
static void keep_inside_loop(struct tpf_reader *r)
{
    struct tpf_construct *loop = r->construct ? r->construct->loop : NULL;
    uint32_t block, header;

    if (!loop || r->construct->convergent_count == r->convergent_count)
        return;
    block = new_block(r);
    header = add_edge(r, &loop->header, capture_edge(r, loop));
    vsir_end_with_branch(&r->b, vsir_constant(r->program, VSIR_BOOL, 1), block, header);
    r->b.block = block;
}

static void end_main_routine(struct tpf_reader *r)
{
    if (r->program->stage != VSIR_STAGE_GEOMETRY)
        tpf_store_outputs(r, VSIR_SIGNATURE_OUTPUT, 0);
    vsir_end_with_return(&r->b);
    r->is_reachable = false;
}

static void translate_return(struct tpf_reader *r)
{
    struct tpf_construct *routine = r->construct ? r->construct->routine : NULL;

    keep_inside_loop(r);
    if (routine)
        jump_to(r, routine, &routine->exit);
    else
        end_main_routine(r);
}

static void translate_jump(struct tpf_reader *r, bool is_break, bool is_conditional)
{
    struct tpf_construct *target = !r->construct ? NULL : is_break ? r->construct->breakable : r->construct->loop;
    struct tpf_join *join;

    if (!target)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "It is outside any loop%s.", is_break ? " or switch" : "");
    join = is_break ? &target->exit : &target->header;
    if (is_conditional)
    {
        const vsir_id condition = read_condition(r);
        const uint32_t next = new_block(r);

        end_with_test(r, condition, add_edge(r, join, capture_edge(r, target)), next);
        r->b.block = next;
        return;
    }
    if (is_break && target->kind == CONSTRUCT_LOOP)
        keep_inside_loop(r);
    jump_to(r, target, join);
}

static void translate_call(struct tpf_reader *r)
{
    const struct tpf_instruction *call = r->instruction;
    const uint32_t first = find_callee(r, call, r->call_depth);

    ++r->call_depth;
    tpf_inline_routine(r, first);
    --r->call_depth;
    r->instruction = call;
}

/* "retc" and "callc" are an "if" around the plain instruction. */
static void translate_guarded(struct tpf_reader *r, uint32_t first_written, void (*translate)(struct tpf_reader *r))
{
    open_if(r, first_written);
    translate(r);
    close_if(r);
}

static void translate_flow(struct tpf_reader *r, uint32_t index)
{
    const enum tpf_opcode opcode = r->instruction->opcode;

    switch (opcode)
    {
        case TPF_OP_IF:
            open_if(r, index + 1);
            break;
        case TPF_OP_ELSE:
            translate_else(r);
            break;
        case TPF_OP_ENDIF:
            close_if(r);
            break;
        case TPF_OP_LOOP:
            open_loop(r, index + 1);
            break;
        case TPF_OP_ENDLOOP:
            close_loop(r);
            break;
        case TPF_OP_SWITCH:
            open_switch(r, index + 1);
            break;
        case TPF_OP_CASE:
        case TPF_OP_DEFAULT:
            translate_case(r);
            break;
        case TPF_OP_ENDSWITCH:
            close_switch(r);
            break;
        case TPF_OP_BREAK:
        case TPF_OP_BREAKC:
            translate_jump(r, true, opcode == TPF_OP_BREAKC);
            break;
        case TPF_OP_CONTINUE:
        case TPF_OP_CONTINUEC:
            translate_jump(r, false, opcode == TPF_OP_CONTINUEC);
            break;
        case TPF_OP_RET:
            translate_return(r);
            break;
        case TPF_OP_RETC:
            translate_guarded(r, r->shader.instruction_count, translate_return);
            break;
        case TPF_OP_CALL:
            translate_call(r);
            break;
        case TPF_OP_CALLC:
            translate_guarded(r, find_callee(r, r->instruction, r->call_depth), translate_call);
            break;
        default:
            tpf_refuse_interfaces(r);
    }
}

static void translate_instruction(struct tpf_reader *r, uint32_t index)
{
    switch (tpf_opcodes[r->instruction->opcode].group)
    {
        case TPF_GROUP_ARITHMETIC:
            tpf_translate_arithmetic(r);
            break;
        case TPF_GROUP_FLOW:
            translate_flow(r, index);
            break;
        case TPF_GROUP_DOUBLE:
            tpf_translate_double(r);
            break;
        case TPF_GROUP_TEXTURE:
            tpf_translate_texture(r);
            break;
        case TPF_GROUP_MEMORY:
            tpf_translate_memory(r);
            break;
        case TPF_GROUP_STAGE:
            tpf_translate_stage_instruction(r);
            break;
        default:
            break;
    }
}

static bool may_be_jumped_to(enum tpf_opcode opcode)
{
    return nesting_change(opcode) < 0 || opcode == TPF_OP_ELSE || opcode == TPF_OP_CASE || opcode == TPF_OP_DEFAULT;
}

/* Stops at the routine's last "ret", so that a routine with only that one needs no block of its own. */
static void translate_routine(struct tpf_reader *r, uint32_t index)
{
    const struct tpf_construct *const outermost = r->construct;
    int skipped_depth = 0;

    for (; !ends_routine(r, index); ++index)
    {
        const enum tpf_opcode opcode = (r->instruction = &r->shader.instructions[index])->opcode;

        tpf_spend(r, (uint64_t)(1 + r->program->instructions.count - r->paid_count) * TPF_STEPS_PER_VALUE);
        r->paid_count = r->program->instructions.count;
        if (opcode == TPF_OP_RET && r->construct == outermost && !skipped_depth)
            break;
        if (!r->is_reachable && (skipped_depth || !may_be_jumped_to(opcode)))
            skipped_depth += nesting_change(opcode);
        else
            translate_instruction(r, index);
    }
    r->instruction = NULL;
    if (r->construct != outermost || skipped_depth)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "The code ends inside an \"if\", \"loop\" or \"switch\".");
}

void tpf_inline_routine(struct tpf_reader *r, uint32_t first)
{
    struct tpf_construct *routine = open_construct(r, CONSTRUCT_ROUTINE, first);

    routine->routine = routine;
    translate_routine(r, first);
    if (routine->exit.edge_count)
    {
        jump_to(r, routine, &routine->exit);
        close_construct(r);
        return;
    }
    tpf_close_scope(r, routine->outer_scope);
    r->construct = routine->parent;
}

void tpf_translate_main_routine(struct tpf_reader *r, uint32_t first)
{
    translate_routine(r, first);
    if (r->is_reachable)
        end_main_routine(r);
}
