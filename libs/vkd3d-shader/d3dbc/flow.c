/* Checks the nested flow, inlines calls, and hands both to the SSA builder. */
#include "d3dbc/reader.h"

enum loop_slot
{
    ITERATIONS_LEFT,
    COUNTER,
};

/* The components of an i register. */
enum loop_field
{
    LOOP_COUNT,
    LOOP_START,
    LOOP_STEP,
};

static void translate_routine(struct d3dbc_reader *r, uint32_t index);

static uint32_t current_index(const struct d3dbc_reader *r)
{
    return (uint32_t)(r->instruction - r->shader->instructions);
}

void d3dbc_declare_label(struct d3dbc_reader *r)
{
    const struct d3dbc_operand *label = &r->instruction->sources[0];
    uint32_t *slot = hash_table_slot(r->arena, &r->declared, D3DBC_REGISTER_LABEL, label->index);

    if (label->type != D3DBC_REGISTER_LABEL || *slot)
        d3dbc_refuse_operand(r, label, "a new label");
    *slot = current_index(r) + 1;
}

static int nesting_change(enum d3dbc_opcode opcode)
{
    if (opcode == D3DBC_OP_IF || opcode == D3DBC_OP_IFC || opcode == D3DBC_OP_LOOP || opcode == D3DBC_OP_REP)
        return 1;
    return opcode == D3DBC_OP_ENDIF || opcode == D3DBC_OP_ENDLOOP || opcode == D3DBC_OP_ENDREP ? -1 : 0;
}

static bool ends_routine(const struct d3dbc_reader *r, uint32_t index)
{
    return index == r->shader->instruction_count || r->shader->instructions[index].opcode == D3DBC_OP_LABEL;
}

/* Returns the subroutine's first instruction. */
static uint32_t find_callee(const struct d3dbc_reader *r, const struct d3dbc_instruction *call, uint32_t depth)
{
    const struct d3dbc_operand *label = &call->sources[0];
    const uint32_t first = hash_table_get(&r->declared, D3DBC_REGISTER_LABEL, label->index);

    if (label->type != D3DBC_REGISTER_LABEL || !first)
        d3dbc_fail(r->context, call, D3DBC_ERROR_UNDECLARED, "There is no label %s.",
                d3dbc_register_name(r->shader, label).text);
    if (depth >= D3DBC_MAX_CALL_DEPTH)
        d3dbc_fail(
                r->context, call, D3DBC_ERROR_LIMIT, "Calls recurse, or nest more than %u deep.", D3DBC_MAX_CALL_DEPTH);
    return first;
}

static void mark_destination(struct d3dbc_reader *r, const struct d3dbc_operand *destination)
{
    const uint32_t row = d3dbc_row_of(r, destination);

    if (row != D3DBC_NO_ROW)
        ssa_mark(&r->ssa, row, d3dbc_written_mask(destination));
    FOR_EACH_COMPONENT (number, destination->address ? r->output_registers : 0)
        ssa_mark(&r->ssa, number, destination->mask);
}

/* Marks what is written from "first" to the end of the construct or routine that it is in. */
static void mark_written(struct d3dbc_reader *r, uint32_t first, uint32_t call_depth)
{
    uint32_t index = first;

    for (int depth = 0; depth >= 0 && !ends_routine(r, index); ++index)
    {
        const struct d3dbc_instruction *instruction = &r->shader->instructions[index];

        if (instruction->destination.mask && d3dbc_opcodes[instruction->opcode].group != D3DBC_GROUP_DECLARATION)
            mark_destination(r, &instruction->destination);
        if (instruction->opcode == D3DBC_OP_CALL || instruction->opcode == D3DBC_OP_CALLNZ)
            mark_written(r, find_callee(r, instruction, call_depth), call_depth + 1);
        depth += nesting_change(instruction->opcode);
    }
    ssa_spend(&r->ssa, (index - first) / 4 + 1);
}

static void list_written(struct d3dbc_reader *r, uint32_t first)
{
    ssa_begin_marking(&r->ssa);
    mark_written(r, first, r->call_depth);
}

static vsir_id read_test(struct d3dbc_reader *r)
{
    const struct d3dbc_operand *sources = r->instruction->sources;
    vsir_id x;

    if (r->instruction->source_count == 1)
        return d3dbc_read_condition(r, &sources[0], 0);
    x = d3dbc_read_scalar(r, &sources[0], 0);
    return d3dbc_compare(r, x, d3dbc_read_scalar(r, &sources[1], 0));
}

static void open_if(struct d3dbc_reader *r, vsir_id condition, uint32_t first)
{
    list_written(r, first);
    ssa_open_if(&r->ssa, condition, true);
}

static void require_open(const struct d3dbc_reader *r, bool is_open, const char *opener)
{
    if (!is_open)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_FLOW, "It matches no \"%s\".", opener);
}

static bool is_inside(const struct d3dbc_reader *r, enum ssa_construct_kind kind)
{
    return r->ssa.construct && r->ssa.construct->kind == kind;
}

static void leave_loop_if(struct d3dbc_reader *r, vsir_id condition)
{
    struct ssa_construct *loop = r->ssa.construct->loop;

    ssa_jump_if(&r->ssa, loop, &loop->exit, condition, true);
}

static void open_loop(struct d3dbc_reader *r)
{
    const bool has_counter = r->instruction->opcode == D3DBC_OP_LOOP;
    const struct d3dbc_operand *integers = &r->instruction->sources[has_counter];
    const uint32_t row = D3DBC_ROW_FIRST_LOOP + r->loop_depth;
    vsir_id *slots = d3dbc_slots(r, row), left;

    if (r->loop_depth == D3DBC_MAX_LOOP_DEPTH)
        d3dbc_refuse(r, D3DBC_ERROR_LIMIT, "Loops nest more than %u deep.", D3DBC_MAX_LOOP_DEPTH);
    r->loops[r->loop_depth] = (struct d3dbc_loop){.has_counter = has_counter};
    slots[ITERATIONS_LEFT] = d3dbc_read_integer(r, integers, LOOP_COUNT);
    if (has_counter)
    {
        slots[COUNTER] = d3dbc_read_integer(r, integers, LOOP_START);
        r->loops[r->loop_depth].step = d3dbc_read_integer(r, integers, LOOP_STEP);
    }
    ++r->loop_depth;

    list_written(r, current_index(r) + 1);
    ssa_mark(&r->ssa, row, 1u << ITERATIONS_LEFT | (uint32_t)has_counter << COUNTER);
    ssa_open_loop(&r->ssa);
    left = ssa_as(&r->ssa, slots[ITERATIONS_LEFT], VSIR_U32);
    leave_loop_if(r, d3dbc_test(r, VSIR_OP_SLE, left, ssa_u32(&r->ssa, 0)));
}

static void close_loop(struct d3dbc_reader *r)
{
    const bool has_counter = r->instruction->opcode == D3DBC_OP_ENDLOOP;
    vsir_id *slots;

    require_open(r, is_inside(r, SSA_LOOP) && r->loops[r->loop_depth - 1].has_counter == has_counter,
            has_counter ? "loop" : "rep");
    slots = d3dbc_slots(r, D3DBC_ROW_FIRST_LOOP + --r->loop_depth);
    if (r->ssa.is_reachable)
        slots[ITERATIONS_LEFT] = vsir_build_u32_op_constant(&r->b, VSIR_OP_ISUB, slots[ITERATIONS_LEFT], 1);
    if (r->ssa.is_reachable && has_counter)
        slots[COUNTER] = vsir_build_u32_op(
                &r->b, VSIR_OP_IADD, ssa_as(&r->ssa, slots[COUNTER], VSIR_U32), r->loops[r->loop_depth].step);
    ssa_close_loop(&r->ssa);
}

static void translate_break(struct d3dbc_reader *r)
{
    struct ssa_construct *loop = r->ssa.construct ? r->ssa.construct->loop : NULL;

    if (!loop)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_FLOW, "It is outside any loop.");
    if (r->instruction->source_count)
    {
        leave_loop_if(r, read_test(r));
        return;
    }
    ssa_prepare_to_leave_loop(&r->ssa);
    ssa_jump(&r->ssa, loop, &loop->exit);
}

static void end_main_routine(struct d3dbc_reader *r)
{
    d3dbc_store_outputs(r);
    vsir_end_with_return(&r->b);
    r->ssa.is_reachable = false;
}

static void translate_return(struct d3dbc_reader *r)
{
    struct ssa_construct *routine = r->ssa.construct ? r->ssa.construct->routine : NULL;

    ssa_prepare_to_return(&r->ssa);
    if (routine)
        ssa_jump(&r->ssa, routine, &routine->exit);
    else
        end_main_routine(r);
}

static void translate_call(struct d3dbc_reader *r)
{
    const struct d3dbc_instruction *call = r->instruction;
    const uint32_t first = find_callee(r, call, r->call_depth);

    ++r->call_depth;
    if (call->opcode == D3DBC_OP_CALLNZ)
        open_if(r, d3dbc_read_condition(r, &call->sources[1], 0), first);
    list_written(r, first);
    ssa_open_routine(&r->ssa);
    translate_routine(r, first);
    ssa_close_routine(&r->ssa);
    if (call->opcode == D3DBC_OP_CALLNZ)
        ssa_close_if(&r->ssa);
    --r->call_depth;
}

static void translate_flow(struct d3dbc_reader *r)
{
    if (d3dbc_is_before(r->shader, 2, 0))
        d3dbc_refuse(r, D3DBC_ERROR_BAD_FLOW, "Model 1 has no flow control.");
    if (r->instruction->token & D3DBC_PREDICATED)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_FLOW, "Flow control cannot be predicated.");
    switch (r->instruction->opcode)
    {
        case D3DBC_OP_IF:
        case D3DBC_OP_IFC:
            open_if(r, read_test(r), current_index(r) + 1);
            break;
        case D3DBC_OP_ELSE:
            require_open(r, is_inside(r, SSA_IF), "if");
            ssa_open_else(&r->ssa);
            break;
        case D3DBC_OP_ENDIF:
            require_open(r, is_inside(r, SSA_IF) || is_inside(r, SSA_ELSE), "if");
            ssa_close_if(&r->ssa);
            break;
        case D3DBC_OP_LOOP:
        case D3DBC_OP_REP:
            open_loop(r);
            break;
        case D3DBC_OP_ENDLOOP:
        case D3DBC_OP_ENDREP:
            close_loop(r);
            break;
        case D3DBC_OP_RET:
            translate_return(r);
            break;
        case D3DBC_OP_CALL:
        case D3DBC_OP_CALLNZ:
            translate_call(r);
            break;
        default:
            translate_break(r);
            break;
    }
}

static void translate_instruction(struct d3dbc_reader *r)
{
    switch (d3dbc_opcodes[r->instruction->opcode].group)
    {
        case D3DBC_GROUP_ARITHMETIC:
            d3dbc_translate_arithmetic(r);
            break;
        case D3DBC_GROUP_FLOW:
            translate_flow(r);
            break;
        case D3DBC_GROUP_TEXTURE:
            d3dbc_translate_texture(r);
            break;
        case D3DBC_GROUP_STAGE:
            d3dbc_translate_stage(r);
            break;
        default:
            break;
    }
}

/* Stops at the routine's last "ret", so that a routine with only that one needs no block of its own. */
static void translate_routine(struct d3dbc_reader *r, uint32_t index)
{
    const struct ssa_construct *const outermost = r->ssa.construct;
    int skipped_depth = 0;

    for (; !ends_routine(r, index); ++index)
    {
        const enum d3dbc_opcode opcode = r->shader->instructions[index].opcode;

        r->instruction = &r->shader->instructions[index];
        ssa_begin_instruction(&r->ssa, r->instruction->position);
        if (opcode == D3DBC_OP_RET && r->ssa.construct == outermost && !skipped_depth)
            break;
        if (!r->ssa.is_reachable && (skipped_depth || (nesting_change(opcode) >= 0 && opcode != D3DBC_OP_ELSE)))
            skipped_depth += nesting_change(opcode);
        else
            translate_instruction(r);
    }
    r->instruction = NULL;
    if (r->ssa.construct != outermost || skipped_depth)
        d3dbc_refuse(r, D3DBC_ERROR_BAD_FLOW, "The code ends inside an \"if\", \"loop\" or \"rep\".");
}

void d3dbc_translate_main_routine(struct d3dbc_reader *r)
{
    translate_routine(r, 0);
    if (r->ssa.is_reachable)
        end_main_routine(r);
}
