#include "lower/comparisons.h"

/* How far a condition's ands, ors and nots are followed. */
#define MAX_DEPTH 4

struct finder
{
    struct comparisons *comparisons;
    const struct vsir_program *program;
    /* The edge that is being looked at. */
    struct comparison edge;
};

static void attach(struct finder *f, vsir_id value, struct comparison comparison)
{
    struct comparisons *comparisons = f->comparisons;

    if (vsir_is_constant(f->program, value))
        return;
    comparison.next = comparisons->first[value];
    comparisons->first[value] = comparisons->all.count;
    *VECTOR_PUSH(f->program->arena, &comparisons->all) = comparison;
}

static void add(struct finder *f, vsir_id value, enum vsir_opcode op, uint32_t other, bool is_swapped)
{
    const struct vsir_instruction *instruction = vsir_get(f->program, value);
    struct comparison comparison = f->edge;

    comparison.op = (uint8_t)op;
    comparison.is_swapped = is_swapped;
    comparison.other = other;
    attach(f, value, comparison);
    if (instruction->op != VSIR_OP_IADD || op == VSIR_OP_AND || op == VSIR_OP_INE)
        return;
    comparison.sum = value;
    attach(f, instruction->operands[0], comparison);
    attach(f, instruction->operands[1], comparison);
}

/* A reduction picks every second or fourth thread by "x & a == 0", or by "x & a == x & b". */
static void learn_clear_bits(struct finder *f, vsir_id left, vsir_id right)
{
    uint32_t left_mask = 0, right_mask = 0;
    const vsir_id value = vsir_split_constant(f->program, left, VSIR_OP_AND, &left_mask);

    if (!value)
        return;
    if (right == vsir_find_constant(f->program, vsir_type_of(f->program, left), 0)
            || vsir_split_constant(f->program, right, VSIR_OP_AND, &right_mask) == value)
        add(f, value, VSIR_OP_AND, left_mask ^ right_mask, false);
}

static void learn(struct finder *f, vsir_id id, bool is_true, uint32_t depth)
{
    /* What holds, with the operands swapped, when a comparison does not. */
    static const uint8_t opposites[VSIR_OP_COUNT] = {[VSIR_OP_IEQ] = VSIR_OP_INE,
            [VSIR_OP_INE] = VSIR_OP_IEQ,
            [VSIR_OP_ULT] = VSIR_OP_ULE,
            [VSIR_OP_ULE] = VSIR_OP_ULT,
            [VSIR_OP_SLT] = VSIR_OP_SLE,
            [VSIR_OP_SLE] = VSIR_OP_SLT};
    const struct vsir_instruction *condition = vsir_get(f->program, id);
    const vsir_id *operands = condition->operands;

    if (opposites[condition->op])
    {
        const enum vsir_opcode op = is_true ? condition->op : opposites[condition->op];

        add(f, operands[0], op, operands[1], !is_true);
        add(f, operands[1], op, operands[0], is_true);
        if (op == VSIR_OP_IEQ)
            learn_clear_bits(f, operands[0], operands[1]);
    }
    else if (depth < MAX_DEPTH && condition->op == VSIR_OP_LOGICAL_NOT)
    {
        learn(f, operands[0], !is_true, depth + 1);
    }
    else if (depth < MAX_DEPTH && condition->op == (is_true ? VSIR_OP_LOGICAL_AND : VSIR_OP_LOGICAL_OR))
    {
        learn(f, operands[0], is_true, depth + 1);
        learn(f, operands[1], is_true, depth + 1);
    }
}

void comparisons_init(struct comparisons *comparisons, const struct vsir_program *program,
        const struct vsir_function *function, const struct flow *flow)
{
    const uint32_t *predecessor_start = flow->cfg.predecessors.start;
    struct finder f = {comparisons, program, {0}};

    *comparisons = (struct comparisons){.first = ARENA_NEW(program->arena, uint32_t, program->instructions.count)};
    *VECTOR_PUSH(program->arena, &comparisons->all) = f.edge;
    for (uint32_t i = 0; i < flow->cfg.reachable_count; ++i)
    {
        const struct vsir_block *block = &function->blocks.items[flow->cfg.order[i]];

        if (block->terminator != VSIR_TERMINATOR_BRANCH || block->successors[0] == block->successors[1])
            continue;
        f.edge.from = flow->cfg.order[i];
        for (uint32_t arm = 0; arm < 2; ++arm)
        {
            f.edge.to = block->successors[arm];
            f.edge.is_only_way = predecessor_start[f.edge.to + 1] - predecessor_start[f.edge.to] == 1;
            learn(&f, block->condition, arm == 0, 0);
        }
    }
}
