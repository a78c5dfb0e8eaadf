/* Checks TPF's nested flow, inlines its calls, and hands both to the SSA builder. */
#include "tpf/reader.h"

/* Direct3D's limit. It also stops recursion. */
#define MAX_CALL_DEPTH 32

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

static void mark_destination(struct tpf_reader *r, const struct tpf_operand *operand)
{
    if (operand->type == TPF_REGISTER_TEMP)
        ssa_mark(&r->ssa, TPF_SLOT_FIRST_TEMP + operand->values[0], operand->mask);
    else if (operand->type == TPF_REGISTER_OUTPUT && !operand->relative)
        ssa_mark(&r->ssa, operand->values[0] % VSIR_MAX_REGISTERS, operand->mask);
    else if (operand->type == TPF_REGISTER_OUTPUT)
        for (uint32_t row = 0; row < VSIR_MAX_REGISTERS; ++row)
            ssa_mark(&r->ssa, row, operand->mask);
    else if (tpf_special_output(operand))
        ssa_mark(&r->ssa, tpf_special_output(operand), operand->mask);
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
    ssa_spend(&r->ssa, (index - first) / 4 + 1);
}

static void list_written(struct tpf_reader *r, uint32_t first)
{
    ssa_begin_marking(&r->ssa);
    mark_written(r, first, r->call_depth);
}

static struct ssa_construct *innermost(const struct tpf_reader *r, enum ssa_construct_kind kind, const char *opener)
{
    const bool is_else =
            r->ssa.construct && r->ssa.construct->kind == SSA_ELSE && r->instruction->opcode == TPF_OP_ENDIF;

    if (!is_else && (!r->ssa.construct || r->ssa.construct->kind != kind))
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "It matches no \"%s\".", opener);
    return r->ssa.construct;
}

static vsir_id read_condition(struct tpf_reader *r)
{
    return tpf_read_scalar(r, &r->instruction->operands[0], 0, VSIR_BOOL);
}

static bool tests_nonzero(const struct tpf_reader *r)
{
    return r->instruction->token & TPF_TEST_NONZERO;
}

static void open_if(struct tpf_reader *r, uint32_t first)
{
    const vsir_id condition = read_condition(r);

    list_written(r, first);
    ssa_open_if(&r->ssa, condition, tests_nonzero(r));
}

static void open_switch(struct tpf_reader *r, uint32_t first)
{
    const vsir_id selector = tpf_read_scalar(r, &r->instruction->operands[0], 0, VSIR_U32);

    list_written(r, first);
    ssa_open_switch(&r->ssa, selector);
}

static void add_case_value(struct tpf_reader *r, struct ssa_construct *construct)
{
    const struct tpf_operand *operand = &r->instruction->operands[0];
    const uint32_t value = operand->values[tpf_swizzled(operand, 0)];
    uint32_t *seen;

    if (operand->type != TPF_REGISTER_IMMEDIATE32 || operand->modifier)
        tpf_fail(r, TPF_ERROR_BAD_OPERAND, "The value must be a plain immediate.");
    seen = tpf_declared_slot(r, TPF_REGISTER_IMMEDIATE32, construct->first_scope, value);
    if (*seen)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "The switch already has case %" PRIu32 ".", value);
    *seen = 1;
    *VECTOR_PUSH(r->arena, &construct->cases) = (struct ssa_case){value, r->b.block};
}

static void translate_case(struct tpf_reader *r)
{
    struct ssa_construct *construct = innermost(r, SSA_SWITCH, "switch");
    const enum tpf_opcode previous = r->instruction[-1].opcode;

    if (previous != TPF_OP_CASE && previous != TPF_OP_DEFAULT)
        ssa_start_case(&r->ssa);
    if (r->instruction->opcode == TPF_OP_CASE)
        add_case_value(r, construct);
    else if (construct->default_block)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "The switch already has a default.");
    else
        construct->default_block = r->b.block;
}

static void end_main_routine(struct tpf_reader *r)
{
    if (r->program->stage != VSIR_STAGE_GEOMETRY)
        tpf_store_outputs(r, VSIR_SIGNATURE_OUTPUT, 0);
    vsir_end_with_return(&r->b);
    r->ssa.is_reachable = false;
}

static void translate_return(struct tpf_reader *r)
{
    struct ssa_construct *routine = r->ssa.construct ? r->ssa.construct->routine : NULL;

    ssa_prepare_to_return(&r->ssa);
    if (routine)
        ssa_jump(&r->ssa, routine, &routine->exit);
    else
        end_main_routine(r);
}

static void translate_jump(struct tpf_reader *r, bool is_break, bool is_conditional)
{
    struct ssa_construct *target = !r->ssa.construct ? NULL
            : is_break                               ? r->ssa.construct->breakable
                                                     : r->ssa.construct->loop;
    struct ssa_join *join;

    if (!target)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "It is outside any loop%s.", is_break ? " or switch" : "");
    join = is_break ? &target->exit : &target->header;
    if (is_conditional)
    {
        ssa_jump_if(&r->ssa, target, join, read_condition(r), tests_nonzero(r));
        return;
    }
    if (is_break && target->kind == SSA_LOOP)
        ssa_prepare_to_leave_loop(&r->ssa);
    ssa_jump(&r->ssa, target, join);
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
    ssa_close_if(&r->ssa);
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
            innermost(r, SSA_IF, "if");
            ssa_open_else(&r->ssa);
            break;
        case TPF_OP_ENDIF:
            innermost(r, SSA_IF, "if");
            ssa_close_if(&r->ssa);
            break;
        case TPF_OP_LOOP:
            list_written(r, index + 1);
            ssa_open_loop(&r->ssa);
            break;
        case TPF_OP_ENDLOOP:
            innermost(r, SSA_LOOP, "loop");
            ssa_close_loop(&r->ssa);
            break;
        case TPF_OP_SWITCH:
            open_switch(r, index + 1);
            break;
        case TPF_OP_CASE:
        case TPF_OP_DEFAULT:
            translate_case(r);
            break;
        case TPF_OP_ENDSWITCH:
            innermost(r, SSA_SWITCH, "switch");
            ssa_close_switch(&r->ssa);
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
    const struct ssa_construct *const outermost = r->ssa.construct;
    int skipped_depth = 0;

    for (; !ends_routine(r, index); ++index)
    {
        const enum tpf_opcode opcode = (r->instruction = &r->shader.instructions[index])->opcode;

        ssa_begin_instruction(&r->ssa, r->instruction->position);
        if (opcode == TPF_OP_RET && r->ssa.construct == outermost && !skipped_depth)
            break;
        if (!r->ssa.is_reachable && (skipped_depth || !may_be_jumped_to(opcode)))
            skipped_depth += nesting_change(opcode);
        else
            translate_instruction(r, index);
    }
    r->instruction = NULL;
    if (r->ssa.construct != outermost || skipped_depth)
        tpf_fail(r, TPF_ERROR_BAD_FLOW, "The code ends inside an \"if\", \"loop\" or \"switch\".");
}

void tpf_inline_routine(struct tpf_reader *r, uint32_t first)
{
    list_written(r, first);
    ssa_open_routine(&r->ssa);
    translate_routine(r, first);
    ssa_close_routine(&r->ssa);
}

void tpf_translate_main_routine(struct tpf_reader *r, uint32_t first)
{
    translate_routine(r, first);
    if (r->ssa.is_reachable)
        end_main_routine(r);
}
